//! The code beside a question.

use crate::{
    domain::{
        change::LineKind,
        quiz::question::{Exhibit, Question},
    },
    review::snapshot::Snapshot,
    tui::{
        screens::details,
        view::View,
        widgets::{page::Page, row::Row},
    },
};

const MOST_LINES: usize = 60;
const MOST_FILES: usize = 200;

pub fn write(
    page: &mut Page,
    question: &Question,
    is_answered: bool,
    snapshot: &Snapshot,
    view: &View,
) {
    let ui = &view.theme.ui;
    if is_answered && !question.excerpt.is_empty() {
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
        (side, Some((_, code))) => {
            let is_before = side == Exhibit::Before;
            let absent = if is_before { LineKind::Added } else { LineKind::Removed };
            let lines = code.file.hunks[code.hunk].lines.iter().enumerate();
            let lines: Vec<_> =
                lines.filter(|(_, line)| line.kind != absent).take(MOST_LINES).collect();
            if lines.is_empty() {
                return files(page, snapshot);
            }
            page.heading(
                &code.file.path,
                if is_before { "before the change" } else { "as it is now" },
            );
            for (index, line) in lines {
                page.row(code.line_of_version(
                    index,
                    if is_before { line.old_number } else { line.new_number },
                ));
            }
        }
    }
}

fn files(page: &mut Page, snapshot: &Snapshot) {
    page.heading("Changed files", "");
    for file in snapshot.code.change.files.iter().take(MOST_FILES) {
        page.row(Row::new().cell(file.size.to_string(), 10, page.theme.ui.muted).text(&*file.path));
    }
}
