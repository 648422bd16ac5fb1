//! A proportion and its uncertainty.

use serde::ser::{Serialize, SerializeStruct, Serializer};

/// The normal quantile for a two-sided 95% interval.
const Z: f64 = 1.959_964;

/// So many out of so many. In JSON it has its `rate` and `interval` too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    /// The cases that count.
    pub count: u64,
    /// All cases.
    pub total: u64,
}

impl Share {
    pub(super) fn add(&mut self, counts: bool) {
        self.count += u64::from(counts);
        self.total += 1;
    }

    /// The proportion, if there are any cases.
    pub fn rate(self) -> Option<f64> {
        (self.total > 0).then(|| self.count as f64 / self.total as f64)
    }

    /// The Wilson score interval at 95%.
    ///
    /// ```
    /// let [low, high] = pgr::eval::Share { count: 8, total: 10 }.interval().unwrap();
    /// assert_eq!(format!("{low:.3} {high:.3}"), "0.490 0.943");
    /// ```
    pub fn interval(self) -> Option<[f64; 2]> {
        let (rate, total) = (self.rate()?, self.total as f64);
        let weight = Z * Z / total;
        let centre = rate + weight / 2.0;
        let radius = Z * ((rate * (1.0 - rate) + weight / 4.0) / total).sqrt();
        Some([centre - radius, centre + radius].map(|end| (end / (1.0 + weight)).clamp(0.0, 1.0)))
    }
}

impl Serialize for Share {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Share", 4)?;
        fields.serialize_field("count", &self.count)?;
        fields.serialize_field("total", &self.total)?;
        fields.serialize_field("rate", &self.rate())?;
        fields.serialize_field("interval", &self.interval())?;
        fields.end()
    }
}
