//! Untraced hunks, as findings.

use std::sync::Arc;

use crate::domain::{
    change::{Change, FileChange, Hunk},
    findings::{
        finding::{Evidence, Finding},
        rule::Rule,
    },
    spec::trace::{Tracing, Tracings},
};

pub fn untraced_findings(change: &Change, tracings: &Tracings) -> Vec<Finding> {
    let untraced = change.hunks().filter(|(_, hunk)| *tracings.of(hunk.id) == Tracing::Untraced);
    let finding = |(file, hunk): (&Arc<FileChange>, &Hunk)| {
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
