//! A finding as lines of plain text.

use crate::{
    domain::findings::finding::Finding,
    render::{clock::Clock, view::finding::FindingView},
};

pub fn lines(finding: &Finding, clock: &Clock) -> Vec<String> {
    let shown = FindingView::of(finding);
    let FindingView { id, rule, severity, message, location, .. } = &shown;
    let heading = format!("{severity}  {id}  {rule}  {location} {}", shown.reporter_suffix());
    let mut lines = vec![heading.trim_end().to_owned(), format!("  {message}")];
    let mut quote = |label: &str, text: &str| match text.lines().collect::<Vec<_>>().as_slice() {
        [line] => lines.push(format!("  {label}: {line}")),
        several => {
            lines.push(format!("  {label}:"));
            lines.extend(several.iter().map(|line| format!("    {line}")));
        }
    };
    match shown.closure(clock) {
        Some((how, why)) => quote(&how, why),
        None => {
            shown.evidence.iter().for_each(|evidence| quote(&evidence.label, &evidence.text));
            shown.notes().iter().for_each(|note| quote(note.label, note.text));
        }
    }
    lines
}
