//! The code beside a question.

use crate::render::view::listing::{self, Listed, Stretch};
use crate::{
    domain::quiz::question::{Exhibit, Question},
    review::snapshot::Snapshot,
    tui::{
        screens::details,
        view::View,
        widgets::{page::Page, row::Row},
    },
};

const MOST_FILES: usize = 200;

pub fn write(
    page: &mut Page,
    question: &Question,
    is_answered: bool,
    snapshot: &Snapshot,
    view: &View,
) {
    let ui = &view.theme.ui;
    if is_answered && question.location != question.changed && !question.excerpt.is_empty() {
        page.heading(&question.location.file, "where the answer is");
        for (number, text) in &question.excerpt {
            let style = if *number == question.location.line { ui.accent } else { ui.muted };
            page.row(Row::new().put(format!("{number:>5}  "), style).text(text));
        }
    }
    let code =
        question.hunk.and_then(|id| Some((id, details::code_of(id, snapshot, view, page.width)?)));
    match (if is_answered { Exhibit::Hunk } else { question.exhibit }, code) {
        (Exhibit::Files, _) | (_, None) => files(page, snapshot),
        (Exhibit::Hunk, Some((id, code))) => {
            page.heading(&code.file.path, "the change");
            details::hunk_lines(page, id, Some(question.changed.line), snapshot, view);
        }
    }
}

/// The diff, with the lines that may be picked. Returns the row of each.
pub fn places(
    page: &mut Page,
    question: &Question,
    highlighted: usize,
    choice: Option<usize>,
    snapshot: &Snapshot,
    view: &View,
) -> Vec<usize> {
    let (ui, mut rows, mut above) = (&view.theme.ui, Vec::new(), None);
    for Stretch { file, hunk, lines } in listing::stretches(question, &snapshot.code.change) {
        let Some(code) =
            details::code_of(file.hunks[hunk].id, snapshot, view, page.width.saturating_sub(2))
        else {
            continue;
        };
        match above.replace(&file.path) == Some(&file.path) {
            true => page.row(Row::new().put("…", ui.muted)),
            false => page.heading(&file.path, ""),
        }
        for Listed { index, option, .. } in lines {
            let (mark, style) = match (option, choice) {
                (None, _) => (" ", ui.muted),
                (Some(option), None) if option == highlighted => ("▸", ui.accent.reversed()),
                (Some(option), Some(_)) if question.accepts(option) => ("✔", ui.good.reversed()),
                (Some(_), _) if option == choice => ("✖", ui.bad.reversed()),
                (Some(_), _) => ("○", ui.accent),
            };
            rows.extend(option.map(|_| page.height()));
            page.row(Row::new().put(mark, style).text(" ").then(code.line(index)));
        }
    }
    rows
}

fn files(page: &mut Page, snapshot: &Snapshot) {
    page.heading("Changed files", "");
    for file in snapshot.code.change.files.iter().take(MOST_FILES) {
        page.row(Row::new().cell(file.size.to_string(), 10, page.theme.ui.muted).text(&*file.path));
    }
}
