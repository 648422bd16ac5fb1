//! A graph pickled as `{entity: {relation: [tails]}}`, where `~relation` lists heads instead.

use std::borrow::Cow;
use std::io::BufReader;

use super::input::Stream;
use super::reading::Reading;
use super::sink::Sink;
use crate::name::is_blank;
use crate::syntax::pickle::{Object, Pickle};
use crate::{GraphError, limits};

/// Shared containers could make a small pickle unfold without end. Without sharing, an item takes a byte.
const STEPS_A_BYTE: usize = 16;

/// A fact with long names counts as several.
const BYTES_A_STEP: usize = 256;

const SHAPE: &str = "a pickled graph is {entity: {relation: [tails]}}";

pub(super) fn read(file: &Reading, stream: Stream) -> Result<(), GraphError> {
    let pickle = Pickle::read(BufReader::new(stream)).map_err(|cause| GraphError::read(file.path, cause))?;
    let Object::Dictionary(entities) = pickle.root() else {
        return Err(GraphError::bad_file(file.path, SHAPE));
    };
    let mut steps = pickle.bytes().saturating_mul(STEPS_A_BYTE).max(1 << 20);
    file.with_sink(|sink| {
        for (entry, (entity, relations)) in (1..).zip(entities.pairs()) {
            let is_understood = read_entity(entity, relations, &mut steps, sink).is_some();
            if steps == 0 {
                let problem =
                    format!("its shared objects unfold {}", limits::past(STEPS_A_BYTE, "facts a byte"));
                return Err(GraphError::bad_file(file.path, problem));
            }
            if !is_understood {
                let problem = format!("entry {entry} has another shape; {SHAPE}");
                file.bad_entry(entry, problem).map_err(|problem| GraphError::bad_file(file.path, problem))?;
            }
        }
        Ok(())
    })
}

fn read_entity(entity: Object, relations: Object, steps: &mut usize, sink: &mut Sink) -> Option<()> {
    let Object::Dictionary(relations) = relations else { return None };
    let entity = text(entity)?;
    for (relation, ends) in relations.pairs() {
        spend(steps, 0)?;
        let (Object::Text(relation), Object::List(ends)) = (relation, ends) else { return None };
        for end in ends.iter() {
            let end = text(end)?;
            spend(steps, entity.len() + relation.len() + end.len())?;
            let triple = relation
                .strip_prefix('~')
                .map_or([&entity, relation, &end], |relation| [&end, relation, &entity]);
            if is_blank(triple[0]) || triple[1].is_empty() {
                return None;
            }
            sink.text_triple(triple);
        }
    }
    Some(())
}

fn spend(steps: &mut usize, bytes: usize) -> Option<()> {
    *steps = steps.saturating_sub(1 + bytes / BYTES_A_STEP);
    (*steps > 0).then_some(())
}

fn text(object: Object<'_>) -> Option<Cow<'_, str>> {
    Some(match object {
        Object::Text(text) => text.into(),
        Object::Integer(number) => number.to_string().into(),
        Object::Float(number) if number.is_finite() => number.to_string().into(),
        // pandas writes a missing value as NaN.
        Object::None | Object::Float(_) => "".into(),
        _ => return None,
    })
}
