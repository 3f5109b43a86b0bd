//! How much of the code a test run reached.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

/// A share in hundredths of a percent, which compares exactly. In JSON it is a plain percentage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "f64", try_from = "f64")]
pub struct Percent(u16);

impl Percent {
    pub const fn whole(percent: u16) -> Self {
        Self(percent * 100)
    }

    /// Rounded down, so that nothing short of a target reads as meeting it.
    pub fn of_chance(chance: f64) -> Self {
        Self((chance.clamp(0.0, 1.0) * 10_000.0 + 1e-6) as u16)
    }

    /// `None` if there is nothing to cover.
    pub fn of(part: u64, all: u64) -> Option<Self> {
        (all > 0).then(|| Self::of_chance(part as f64 / all as f64))
    }
}

impl TryFrom<f64> for Percent {
    type Error = String;

    fn try_from(percent: f64) -> Result<Self, String> {
        ((0.0..=100.0).contains(&percent).then(|| Self::of_chance(percent / 100.0)))
            .ok_or_else(|| format!("{percent} is not a percentage from 0 to 100"))
    }
}

impl From<Percent> for f64 {
    fn from(percent: Percent) -> Self {
        Self::from(percent.0) / 100.0
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}%", f64::from(self.0 / 10) / 10.0))
    }
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Measure {
    Lines,
    Statements,
    Regions,
    Functions,
    Branches,
}

impl Measure {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Empty where nothing was measured.
pub type Measures = BTreeMap<Measure, Percent>;

/// "lines 91.2%, branches 80%"
pub fn describe<'a>(measures: impl IntoIterator<Item = (&'a Measure, &'a Percent)>) -> String {
    let each = measures.into_iter().map(|(measure, share)| format!("{} {share}", measure.name()));
    each.collect::<Vec<_>>().join(", ")
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Coverage {
    pub measures: Measures,
    /// The lines that never ran, by the path that the report gives.
    pub missed: BTreeMap<String, Vec<u32>>,
}

impl Coverage {
    /// Of two figures for one measure the lower holds, since each suite must meet the floor.
    pub fn merge(&mut self, other: Self) {
        for (measure, share) in other.measures {
            let known = self.measures.entry(measure).or_insert(share);
            *known = share.min(*known);
        }
        self.missed.extend(other.missed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_just_short_of_the_floor_does_not_round_up_to_it() {
        let short = Percent::of(79_999, 100_000).unwrap();
        assert!(short < Percent::whole(80));
        assert_eq!(short.to_string(), "79.9%");
        assert_eq!(Percent::of(4, 5), Some(Percent::whole(80)));
        assert_eq!(Percent::try_from(57.35).map(f64::from), Ok(57.35));
        assert!(Percent::try_from(180.0).is_err());
    }
}
