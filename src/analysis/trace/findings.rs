//! Hunks with untraced parts, as findings. One is named by its hunk, so that a decision on it holds
//! whichever of its parts are untraced.

use std::sync::Arc;

use crate::domain::{
    change::{Change, FileChange, Hunk, LineKind},
    findings::{
        finding::{Evidence, Finding},
        rule::Rule,
    },
    spec::trace::{Tracing, Tracings},
    text::some_of,
};

pub fn untraced_findings(change: &Change, tracings: &Tracings) -> Vec<Finding> {
    let untraced = change.hunks().filter(|(_, hunk)| *tracings.of(hunk.id) == Tracing::Untraced);
    let finding = |(file, hunk): (&Arc<FileChange>, &Hunk)| {
        let parts = tracings.parts(hunk.id);
        let strays: Vec<_> =
            parts.iter().filter(|part| part.tracing == Tracing::Untraced).collect();
        let is_whole = strays.len() == parts.len();
        let line = strays.first().filter(|_| !is_whole).map(|part| part.first_changed_line);
        let location = file.path.at(line.unwrap_or(hunk.first_changed_line()));
        let message = match &hunk.symbol {
            _ if !is_whole => {
                let names: Vec<_> =
                    strays.iter().filter_map(|part| part.symbol.as_deref()).collect();
                format!(
                    "No requirement accounts for {}, in a hunk that is otherwise traced",
                    some_of(names.iter())
                )
            }
            Some(symbol) => format!("Hunk in {symbol} traces to no requirement"),
            None => "Hunk traces to no requirement".to_owned(),
        };
        let lines = strays
            .iter()
            .flat_map(|part| &hunk.lines[part.lines.clone()])
            .filter(|line| line.kind != LineKind::Context);
        let lines = lines.take(8).map(|line| format!("{}{:.200}", line.kind.sign(), line.text));
        let fix = "Take it out of this change, or add the requirement that it serves to the spec.";
        Finding {
            hunk: Some(hunk.id),
            hunk_group: tracings.group_of(hunk.id),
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
