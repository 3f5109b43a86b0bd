//! The hunk's identifiers and strings match a requirement's words.

use super::{
    index::Index,
    subject::{Subject, file_stem},
};
use crate::{
    domain::spec::trace::{Basis, Trace},
    syntax::words,
};

pub fn traces(subject: &Subject, index: &Index) -> Vec<Trace> {
    let matches = |more: &str| {
        let mut stems = subject.stems.clone();
        stems.extend(words::stems(subject.hunk.symbol.as_deref().unwrap_or("")));
        stems.extend(words::stems(more));
        let mut matches = index.rank(&stems, &[]);
        matches.retain(|found| !found.words.is_empty());
        matches
    };
    // The file's name is the same for all of its hunks, so it speaks only where they say nothing.
    let mut of_whole = matches("");
    if of_whole.is_empty() {
        of_whole = matches(file_stem(subject.file));
    }
    // One hunk, such as a new file, can define something for each of several requirements.
    let of_symbol = |name: &&str| {
        let stems = words::stems(name);
        let [best] = <[_; 1]>::try_from(index.rank(&stems, &[])).ok()?;
        (stems.len() > 1 && best.words.len() == stems.len()).then_some(best)
    };
    of_whole
        .into_iter()
        .chain(subject.symbols.iter().filter_map(of_symbol))
        .map(|found| {
            let reason = format!("shares its words: {}", found.words.join(", "));
            Trace { sure: false, id: found.id.clone(), basis: Basis::Inferred, reason }
        })
        .collect()
}
