//! Tells a line from identical ones in its file, by what stands around it.

use serde::{Deserialize, Serialize};

use crate::domain::digest::Digest;

/// How many lines on each side are looked at.
const REACH: usize = 3;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineContext {
    /// Hashes of the runs of lines next to it, less those that a duplicate has too.
    marks: Vec<String>,
    /// How many duplicates there were, itself included.
    among: usize,
}

impl LineContext {
    /// Lines count from 1.
    pub fn take(text: &[&str], line: u32, duplicates: &[u32]) -> Self {
        let mut own = marks(text, line);
        for duplicate in duplicates.iter().filter(|duplicate| **duplicate != line) {
            let shared = marks(text, *duplicate);
            own.retain(|mark| !shared.contains(mark));
        }
        Self { marks: own, among: duplicates.len() }
    }

    /// Zero if nothing says that this is the line.
    pub fn likeness(&self, text: &[&str], line: u32) -> usize {
        marks(text, line).iter().filter(|mark| self.marks.contains(mark)).count()
    }

    /// Whether a line that cannot be recognised among the duplicates that are `left` is one that went.
    pub fn may_be_gone(&self, left: usize) -> bool {
        left < self.among && !self.marks.is_empty()
    }
}

fn marks(text: &[&str], line: u32) -> Vec<String> {
    let (above, rest) = text.split_at((line as usize).saturating_sub(1).min(text.len()));
    [runs("above", above.iter().rev()), runs("below", rest.iter().skip(1))].concat()
}

fn runs<'a>(side: &str, outwards: impl Iterator<Item = &'a &'a str>) -> Vec<String> {
    let mut run = Digest::of(side);
    let lines = outwards.map(|line| line.trim()).filter(|line| !line.is_empty());
    let extend = |line: &str| {
        run = Digest::of_parts([run.as_ref(), line.as_bytes()]);
        format!("{run:.8}")
    };
    lines.take(REACH).map(extend).collect()
}
