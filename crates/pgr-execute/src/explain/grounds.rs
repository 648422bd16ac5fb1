//! Puts stored facts in a proof's evidence, in place of those that were inferred from them.

use std::collections::HashMap;

use pgr_graph::{NodeId, Triple};

use super::proof::{Distinct, Proof};
use crate::RunError;
use crate::resolve::{End, Resolved, Steps};
use crate::store::Store;

/// A step keeps the triple that it found, and lists the stored ones beside it.
pub(crate) fn replace_inferred(
    proof: &mut Proof,
    store: &mut Store<'_>,
    steps: &Steps,
) -> Result<(), RunError> {
    let Some(inference) = store.graph.inference() else { return Ok(()) };
    let all_names: Vec<&[NodeId]> = steps.iter().flat_map(names).collect();
    let mut stored: HashMap<Triple, Vec<Triple>> = HashMap::new();
    for (shown, step) in proof.steps.iter_mut().zip(steps) {
        let own: Vec<&[NodeId]> = names(step).collect();
        let others = all_names.iter().copied().filter(|nodes| !own.contains(nodes));
        let named: Vec<&[NodeId]> = own.iter().copied().chain(others).collect();
        for triple in std::mem::take(&mut shown.triples).items {
            let (as_named, grounds) = inference.grounds(triple, &named)?;
            store.spend(grounds.len())?;
            stored.entry(triple).or_default().extend(&grounds);
            shown.triples.add([as_named]);
            if grounds != [as_named] {
                shown.inferred.push((as_named, grounds));
            }
        }
    }
    for list in [&mut proof.foremost, &mut proof.evidence] {
        for triple in std::mem::take::<Distinct<Triple>>(list).items {
            match stored.get(&triple) {
                Some(grounds) => list.add(grounds.iter().copied()),
                None => {
                    let (_, grounds) = inference.grounds(triple, &all_names)?;
                    store.spend(grounds.len())?;
                    list.add(grounds);
                }
            }
        }
    }
    Ok(())
}

fn names(step: &Resolved) -> impl Iterator<Item = &[NodeId]> {
    step.ends()
        .filter_map(|end| if let End::Constant(constant) = end { Some(&constant.named[..]) } else { None })
}
