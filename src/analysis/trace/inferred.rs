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
    let of_whole = index.rank(&stems, &[]).into_iter().filter(|found| !found.words.is_empty());
    // One hunk, such as a new file, can define something for each of several requirements.
    let of_symbol = |name: &&str| {
        let stems = words::stems(name);
        let [best] = <[_; 1]>::try_from(index.rank(&stems, &[])).ok()?;
        (stems.len() > 1 && best.words.len() == stems.len()).then_some(best)
    };
    of_whole
        .chain(subject.symbols.iter().filter_map(of_symbol))
        .map(|found| {
            let reason = format!("shares its words: {}", found.words.join(", "));
            Trace { id: found.id.clone(), basis: Basis::Inferred, reason }
        })
        .collect()
}
