//! Which requirements each hunk serves. Each basis is one file.

mod declared;
mod follows;
mod inferred;
mod planned;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use rayon::prelude::*;

use self::inferred::Vocabulary;
use crate::{
    domain::{
        change::{Change, FileChange, Hunk},
        finding::{Evidence, Finding},
        requirement::Spec,
        rule::Rule,
        trace::{Trace, Tracing, Tracings},
    },
    formats::spec::belongs_to,
    syntax::words,
};

/// A hunk, with the words that it is made of.
struct Subject<'a> {
    file: &'a FileChange,
    hunk: &'a Hunk,
    /// The changed lines and the enclosing symbol.
    text: String,
    /// Of `text` and the file's name.
    stems: BTreeMap<String, String>,
}

impl<'a> Subject<'a> {
    fn new(file: &'a FileChange, hunk: &'a Hunk) -> Self {
        let lines = hunk.changed().map(|line| &*line.text).chain(hunk.symbol.as_deref());
        let text = lines.collect::<Vec<_>>().join("\n");
        let name = file.path.file_name().split('.').next().unwrap_or_default();
        let stems = words::stems(&format!("{text} {name}"));
        Self { file, hunk, text, stems }
    }
}

/// `is_record` tells the files that a harness keeps about the work, which are no part of it.
pub fn trace(change: &Change, spec: &Spec, is_record: impl Fn(&str) -> bool) -> Tracings {
    let is_exempt =
        |path: &str| spec.folders.iter().any(|folder| belongs_to(folder, path)) || is_record(path);
    let (exempt, hunks): (Vec<_>, Vec<_>) =
        change.hunks().partition(|(file, _)| is_exempt(&file.path));
    let subjects: Vec<_> = hunks.par_iter().map(|(file, hunk)| Subject::new(file, hunk)).collect();
    let vocabulary = Vocabulary::of(spec);
    let direct = |subject: &Subject| {
        // What is said of a whole file need not hold for each of its hunks.
        let of_file =
            [declared::for_file(subject, spec, &change.commits), planned::traces(subject, spec)];
        let named = [
            vocabulary.sift(subject, declared::in_hunk(subject, spec), 0.0),
            vocabulary.sift(subject, of_file.concat(), 0.6),
        ];
        let named = named.concat();
        one_each(if named.is_empty() { vocabulary.traces(subject) } else { named }, spec)
    };
    let mut traces: Vec<Vec<Trace>> = subjects.par_iter().map(direct).collect();
    follows::extend(&subjects, &mut traces);

    let traced = subjects.iter().zip(traces).map(|(subject, traces)| {
        (
            subject.hunk.id,
            if traces.is_empty() { Tracing::Untraced } else { Tracing::Traced(traces) },
        )
    });
    traced.chain(exempt.iter().map(|(_, hunk)| (hunk.id, Tracing::Exempt))).collect()
}

/// The most direct trace to each requirement, in the spec's order.
fn one_each(mut traces: Vec<Trace>, spec: &Spec) -> Vec<Trace> {
    let position = |trace: &Trace| spec.requirements.iter().position(|known| known.id == trace.id);
    traces.sort_by_key(|trace| (position(trace), trace.basis));
    traces.dedup_by(|later, earlier| later.id == earlier.id);
    traces
}

pub fn untraced_findings(change: &Change, tracings: &Tracings) -> Vec<Finding> {
    let untraced = change.hunks().filter(|(_, hunk)| *tracings.of(hunk.id) == Tracing::Untraced);
    let finding = |(file, hunk): (&std::sync::Arc<FileChange>, &Hunk)| {
        let location = file.path.at(hunk.first_changed_line());
        let message = match &hunk.symbol {
            Some(symbol) => format!("Hunk in {symbol} traces to no requirement"),
            None => "Hunk traces to no requirement".to_owned(),
        };
        let lines =
            hunk.changed().take(8).map(|line| format!("{}{:.200}", line.kind.sign(), line.text));
        let fix = "Take it out of this change, or add the requirement that it serves to the spec.";
        Finding {
            hunk: Some(hunk.id),
            evidence: vec![Evidence::new(
                "Hunk",
                location.clone(),
                lines.collect::<Vec<_>>().join("\n"),
            )],
            ..Finding::new(Rule::UntracedHunk, location, hunk.id.0, message, fix)
        }
    };
    untraced.map(finding).collect()
}
