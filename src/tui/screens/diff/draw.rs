//! How each row of the diff looks.

use super::rows::{DiffRow, Part, Rows};
use crate::{
    domain::{
        change::{FileChange, FileStatus, Hunk, LineKind},
        decision::comment::PlacedComment,
        text::one_line,
        trace::Tracing,
    },
    render::phrases,
    review::snapshot::Snapshot,
    tui::{
        screens::View,
        widgets::{code::CodeView, row::Row},
    },
};

/// `width` leaves out the column of the cursor's mark.
pub fn row(rows: &Rows, row: DiffRow, shift: usize, view: &View, width: usize) -> Row {
    let (file, snapshot, ui) = (rows.file(row), &rows.snapshot, &view.theme.ui);
    match (row.part, rows.hunk(row)) {
        (Part::FileHeader, _) => file_header(file, view, width),
        (Part::HunkHeader, Some(hunk)) => hunk_header(hunk, snapshot, view, width),
        (Part::Finding(index), _) => {
            let finding = &snapshot.findings[index as usize];
            let severity = phrases::severity(finding);
            let state =
                Some(snapshot.history.decisions.standing(finding)).filter(|state| *state != "open");
            let row =
                Row::new().put(format!("  ◆ {}  ", severity.text), view.theme.tone(severity.tone));
            row.text(&finding.message)
                .with_right(Row::new().put(state.unwrap_or_default(), ui.good), width)
        }
        (Part::Comment(index), _) => {
            let PlacedComment { comment, at, is_outdated } = &rows.comments[index as usize];
            let (state, style) = match (is_outdated, comment.is_sent) {
                (true, _) => (format!("outdated, was line {}", at.line), ui.muted),
                (false, true) => (format!("sent, line {}", at.line), ui.accent),
                (false, false) => (format!("line {}", at.line), ui.accent),
            };
            Row::new()
                .put(format!("  ✎ {}", one_line(comment.text.as_str(), 300)), style)
                .with_right(Row::new().put(state, ui.muted), width)
        }
        (Part::Line(index), _) => {
            let (looks, theme, query) = (&view.looks, &view.theme, view.query.as_ref());
            let code =
                CodeView { file, hunk: row.hunk as usize, looks, theme, query, shift, width };
            let line = &file.hunks[code.hunk].lines[index as usize];
            let uncovered = snapshot.verified.uncovered(file.digest);
            match line.kind == LineKind::Added && uncovered.binary_search(&line.new_number).is_ok()
            {
                true => code
                    .line(index as usize)
                    .with_right(Row::new().put("○ not covered", ui.warn), width),
                false => code.line(index as usize),
            }
        }
        (Part::Gap | Part::HunkHeader, _) => Row::new(),
    }
}

pub fn file_header(file: &FileChange, view: &View, width: usize) -> Row {
    let status = match &file.status {
        FileStatus::Added => Some("new".to_owned()),
        FileStatus::Deleted => Some("deleted".to_owned()),
        FileStatus::Renamed { from } => Some(format!("renamed from {from}")),
        FileStatus::Modified => None,
    };
    let size = (!file.hunks.is_empty()).then(|| file.size.to_string());
    let facts: Vec<String> =
        status.into_iter().chain(file.notes.iter().cloned()).chain(size).collect();
    Row::new()
        .on(view.theme.diff.file)
        .text(&*file.path)
        .with_right(Row::new().put(facts.join(" · "), view.theme.ui.muted), width)
}

fn hunk_header(hunk: &Hunk, snapshot: &Snapshot, view: &View, width: usize) -> Row {
    let ui = &view.theme.ui;
    let tracing = snapshot.code.tracings.of(hunk.id);
    let author = snapshot.agent.as_ref().and_then(|agent| agent.authors.get(&hunk.id));
    let belonging = match (tracing, author.and_then(|author| author.prompt.as_ref())) {
        (Tracing::NoSpec, Some(prompt)) => {
            Row::new().put(format!("“{}”", one_line(prompt, 200)), ui.muted)
        }
        (Tracing::NoSpec, None) => Row::new(),
        _ => {
            let phrase = phrases::tracing(tracing);
            Row::new().put(phrase.text, view.theme.tone(phrase.tone).bold())
        }
    };
    let reviewed =
        if snapshot.history.decisions.is_reviewed(hunk.id) { "✔ reviewed  " } else { "" };
    let Hunk { old, new, symbol, .. } = hunk;
    let range = format!(
        "@@ -{},{} +{},{} @@ {}",
        old.start,
        old.count,
        new.start,
        new.count,
        symbol.as_deref().unwrap_or("")
    );
    Row::new()
        .on(view.theme.diff.hunk)
        .text(range)
        .with_right(Row::new().put(reviewed, ui.good).then(belonging), width)
}
