//! Findings, and rows of them, as lines of plain text.

use crate::{
    domain::findings::{finding::Finding, row::FindingRow},
    render::{clock::Clock, view::finding::FindingView},
};

pub fn lines(finding: &Finding, clock: &Clock) -> Vec<String> {
    let shown = FindingView::of(finding);
    let FindingView { id, rule, severity, message, location, .. } = &shown;
    let heading = format!("{severity}  {id}  {rule}  {location} {}", shown.reporter_suffix());
    let mut lines = vec![heading.trim_end().to_owned(), format!("  {message}")];
    lines.extend(grounds(&shown, clock));
    lines
}

/// Each row after an empty line. One of several members lists them, and gives its lead in full.
pub fn rows<'a>(findings: impl IntoIterator<Item = &'a Finding>, clock: &Clock) -> Vec<String> {
    let described = |row: FindingRow| match row.members[..] {
        [only] => lines(only, clock),
        _ => several(&row, clock),
    };
    let rows = FindingRow::all(findings).into_iter().map(described);
    rows.flat_map(|lines| [String::new()].into_iter().chain(lines)).collect()
}

fn several(row: &FindingRow, clock: &Clock) -> Vec<String> {
    let lead = FindingView::of(row.lead);
    let FindingView { id, rule, severity, .. } = &lead;
    let mut lines =
        vec![format!("{severity}  {rule}  {}{}", row.headline(), lead.reporter_suffix())];
    for member in &row.members {
        let (Finding { id, severity, location, .. }, message) = (member, member.summary());
        let own = if *severity == lead.severity { String::new() } else { format!("{severity}  ") };
        lines.push(format!("  {id}  {own}{message}  ({location})"));
        let closure = FindingView::of(member).closure(clock);
        lines.extend(closure.iter().flat_map(|(how, why)| quote(how, why)).map(indented));
    }
    if row.lead.is_open() {
        lines.push(format!("  The first in full (`{id} --group` names them all):"));
        lines.extend(grounds(&lead, clock).into_iter().map(indented));
    }
    lines
}

/// How it was closed, else its evidence and notes.
fn grounds(shown: &FindingView, clock: &Clock) -> Vec<String> {
    if let Some((how, why)) = shown.closure(clock) {
        return quote(&how, why);
    }
    let evidence =
        shown.evidence.iter().flat_map(|evidence| quote(&evidence.label, &evidence.text));
    evidence.chain(shown.notes().iter().flat_map(|note| quote(note.label, note.text))).collect()
}

fn quote(label: &str, text: &str) -> Vec<String> {
    match text.lines().collect::<Vec<_>>().as_slice() {
        [line] => vec![format!("  {label}: {line}")],
        several => {
            let quoted = several.iter().map(|line| format!("    {line}"));
            [format!("  {label}:")].into_iter().chain(quoted).collect()
        }
    }
}

fn indented(line: String) -> String {
    format!("  {line}")
}
