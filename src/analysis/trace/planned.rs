//! The spec's folder names the hunk's file or one of its symbols.

use super::{
    index::{Index, Mention},
    subject::Subject,
};
use crate::{
    domain::{
        change::FileStatus,
        spec::trace::{Basis, Trace},
    },
    syntax::words,
};

/// A name that the spec gives and this hunk brings into being. Nothing unrelated does that.
pub fn by_new_name(subject: &Subject, index: &Index) -> Vec<Trace> {
    let is_new_file = subject.file.status == FileStatus::Added;
    let of_file = if is_new_file { index.mentions_of_file(&subject.file.path) } else { Vec::new() };
    let own = subject
        .novelties
        .iter()
        .filter(|name| subject.symbols.contains(name) || !words::is_everyday(name));
    let of_names = own.flat_map(|name| index.mentions_of_symbol(name));
    traces(
        subject,
        of_file.into_iter().filter(|found| !found.is_report).chain(of_names).collect(),
        index,
    )
}

/// A file or function that the spec names can still receive an unrelated hunk.
pub fn by_place(subject: &Subject, index: &Index) -> Vec<Trace> {
    let of_symbols = subject.symbols.iter().flat_map(|name| index.mentions_of_symbol(name));
    traces(
        subject,
        index.mentions_of_file(&subject.file.path).into_iter().chain(of_symbols).collect(),
        index,
    )
}

fn traces(subject: &Subject, mentions: Vec<Mention>, index: &Index) -> Vec<Trace> {
    let Some(first) = mentions.first() else { return Vec::new() };
    let named: Vec<_> = mentions.iter().flat_map(|found| found.requirements).collect();
    let mut stems = subject.stems.clone();
    if named.is_empty() {
        stems.extend(words::stems(first.context));
    }
    let trace = |id| {
        let citing = mentions.iter().find(|found| found.requirements.contains(id));
        let Mention { name, location, is_report, .. } = citing.unwrap_or(first);
        let closest =
            if citing.is_some() { "" } else { ", and this requirement is closest in wording" };
        let reason = format!("{}:{} names {name}{closest}", location.file_name(), location.line);
        Trace {
            sure: false,
            id: id.clone(),
            basis: if *is_report { Basis::Declared } else { Basis::Planned },
            reason,
        }
    };
    index.rank(&stems, &named).iter().map(|found| trace(found.id)).collect()
}
