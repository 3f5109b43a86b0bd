//! The hunk's identifiers and strings match a requirement's words.

use super::{
    index::Index,
    subject::{Subject, file_stem},
};
use crate::{
    domain::trace::{Basis, Trace},
    syntax::words,
};

pub fn traces(subject: &Subject, index: &Index) -> Vec<Trace> {
    let mut stems = subject.stems.clone();
    stems.extend(words::stems(&format!(
        "{} {}",
        file_stem(subject.file),
        subject.hunk.symbol.as_deref().unwrap_or("")
    )));
    let matches = index.rank(&stems, &[]).into_iter().filter(|found| !found.words.is_empty());
    matches
        .map(|found| {
            let reason = format!("shares its words: {}", found.words.join(", "));
            Trace { id: found.id.clone(), basis: Basis::Inferred, reason }
        })
        .collect()
}
