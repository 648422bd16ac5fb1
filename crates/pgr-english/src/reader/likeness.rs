//! A table's columns, and how like each is to a unit's words, piece by piece.

use super::text::words;
use crate::encoder::{END, START, UNKNOWN};
use crate::network::reader::{FROZEN, Network, mean};
use crate::network::{WIDTH, add_scaled, dot};
use crate::{Encoder, ModelError};

const TITLE_PIECES: usize = 12;
const SAMPLE_PIECES: usize = 6;

/// Whether two pieces are the same, and their cosines below and above the tuned layers.
type Alike = [f32; 3];
/// For each column, how like its title is to any word of a unit.
pub(super) type Topic = Vec<Alike>;

/// A table's columns, as the reader sees them.
pub struct Columns(Vec<Column>);

struct Column {
    /// `title: sample; sample`, framed.
    pieces: Pieces,
    title_length: usize,
    /// A unit vector.
    meaning: Vec<f32>,
    target: Vec<f32>,
}

/// Pieces with their states as unit vectors.
struct Pieces {
    numbers: Vec<u32>,
    lower: Vec<f32>,
    top: Vec<f32>,
}

impl Pieces {
    fn new(numbers: &[u32], lower: &[f32], top: &[f32]) -> Self {
        Self { numbers: numbers.into(), lower: normalised(lower), top: normalised(top) }
    }

    fn alike(&self, own: usize, others: &Self, other: usize) -> Alike {
        let cosine = |a: &[f32], b: &[f32]| dot(&a[own * WIDTH..][..WIDTH], &b[other * WIDTH..][..WIDTH]);
        let is_same = self.numbers[own] == others.numbers[other];
        [f32::from(u8::from(is_same)), cosine(&self.lower, &others.lower), cosine(&self.top, &others.top)]
    }
}

impl Columns {
    pub(super) fn encode<'a>(
        network: &Network,
        encoder: &Encoder,
        columns: impl IntoIterator<Item = (&'a str, &'a [String])>,
    ) -> Result<Self, ModelError> {
        let pieces = |text: &str, most: usize| -> Vec<u32> {
            words(text).into_iter().flat_map(|word| encoder.word_pieces(&text[word])).take(most).collect()
        };
        let encoded = columns.into_iter().map(|(title, samples)| {
            let mut numbers = [vec![START], pieces(&spaced(title), TITLE_PIECES)].concat();
            numbers.resize(numbers.len().max(2), UNKNOWN);
            let title_length = numbers.len() - 1;
            for (mark, sample) in [":", ";", ";"].into_iter().zip(samples) {
                numbers.extend([pieces(mark, 1), pieces(sample, SAMPLE_PIECES)].concat());
            }
            numbers.push(END);
            let lower = encoder.lower_states(&numbers, FROZEN)?;
            let top = network.tuned(lower.clone());
            let mean = mean(&top, WIDTH);
            let (meaning, target) = (normalised(&mean), network.column.target(&mean));
            Ok(Column { pieces: Pieces::new(&numbers, &lower, &top), title_length, meaning, target })
        });
        encoded.collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn targets(&self) -> Vec<&[f32]> {
        self.0.iter().map(|column| &*column.target).collect()
    }
}

/// A title's words: `unitPrice_USD` is "unit Price USD".
pub fn spaced(title: &str) -> String {
    let letters: Vec<char> = title.chars().collect();
    let mut words = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let opens_word =
            || letters[at + 1..].iter().take(2).filter(|next| next.is_ascii_lowercase()).count() == 2;
        let is_hump = letter.is_ascii_uppercase()
            && letters[..at].last().is_some_and(|before| {
                before.is_ascii_alphanumeric() && (!before.is_ascii_uppercase() || opens_word())
            });
        words.extend(is_hump.then_some(' '));
        words.push(if letter.is_alphanumeric() || "%$€£".contains(letter) { letter } else { ' ' });
    }
    words
}

/// One unit beside each column.
pub(super) struct Likeness(Vec<Beside>);

struct Beside {
    /// For each of the unit's pieces, its best match in the title and in the samples.
    pieces: Vec<[Alike; 2]>,
    /// How well the unit matches the title's pieces, on average.
    covered: Alike,
}

impl Likeness {
    pub(super) fn new(columns: &Columns, numbers: &[u32], lower: &[f32], top: &[f32]) -> Self {
        let text = Pieces::new(numbers, lower, top);
        let beside = |column: &Column| {
            let mut pieces = vec![[Alike::default(); 2]; numbers.len()];
            let mut title = vec![Alike::default(); column.title_length];
            for own in (0..numbers.len()).filter(|&own| numbers[own] > END) {
                for (at, best) in title.iter_mut().enumerate() {
                    let alike = text.alike(own, &column.pieces, 1 + at);
                    *best = greater(*best, alike);
                    pieces[own][0] = greater(pieces[own][0], alike);
                }
                let samples = column.title_length + 2..column.pieces.numbers.len() - 1;
                pieces[own][1] =
                    samples.map(|at| text.alike(own, &column.pieces, at)).fold([0.0; 3], greater);
            }
            let mean = mean(title.as_flattened(), 3);
            Beside { pieces, covered: [mean[0], mean[1], mean[2]] }
        };
        Self(columns.0.iter().map(beside).collect())
    }

    pub(super) fn topic(&self) -> Topic {
        self.0
            .iter()
            .map(|beside| beside.pieces.iter().map(|piece| piece[0]).fold([0.0; 3], greater))
            .collect()
    }

    /// A row of features for each column. `topics` are those of the unit, its context and the unit before.
    pub(super) fn of_span(
        &self,
        columns: &Columns,
        views: &[Vec<f32>],
        top: &[f32],
        topics: [Option<&Topic>; 3],
    ) -> Vec<f32> {
        let meanings: Vec<Vec<f32>> = views.iter().map(|view| normalised(&seen(view, top, WIDTH))).collect();
        let mut features = Vec::new();
        for (at, (beside, column)) in self.0.iter().zip(&columns.0).enumerate() {
            features.extend(
                views.iter().flat_map(|view| seen(view, beside.pieces.as_flattened().as_flattened(), 6)),
            );
            features.extend(beside.covered);
            features.extend(topics.iter().flat_map(|topic| topic.map_or([0.0; 3], |topic| topic[at])));
            features.extend(meanings.iter().map(|meaning| dot(meaning, &column.meaning)));
        }
        features
    }
}

/// The sum of the rows, each weighted by its share of a view.
fn seen(view: &[f32], rows: &[f32], width: usize) -> Vec<f32> {
    let mut sum = vec![0.0; width];
    view.iter().zip(rows.chunks(width)).for_each(|(&share, row)| add_scaled(&mut sum, share, row));
    sum
}

fn greater(a: Alike, b: Alike) -> Alike {
    std::array::from_fn(|at| a[at].max(b[at]))
}

fn normalised(vectors: &[f32]) -> Vec<f32> {
    let scaled = vectors.chunks(WIDTH).flat_map(|vector| {
        let scale = dot(vector, vector).sqrt().max(f32::EPSILON).recip();
        vector.iter().map(move |value| value * scale)
    });
    scaled.collect()
}
