//! How each row of the diff looks.

use super::{
    gutter::{self, Gutter},
    layout::{Layout, Shown},
    row::{DiffRow, RowKind, line_from},
    rows::Rows,
};
use crate::{
    analysis::moved::{Block, Moves},
    domain::{
        change::{FileStatus, Hunk, LineKind},
        checks::proof::PartResult,
        decision::comment::{PlacedComment, numbers},
        path::{RepoPath, within},
        spec::trace::Tracing,
        text::{counted, one_line},
    },
    render::view::{phrases, proof},
    review::snapshot::Snapshot,
    tui::{
        keymap::Action,
        view::View,
        widgets::{
            code::{CodeView, Line, Place, Wrap},
            row::Row,
        },
    },
};

/// `above` is the row over it on the screen.
pub fn row(
    rows: &Rows,
    row: DiffRow,
    above: Option<DiffRow>,
    layout: &Layout,
    shift: usize,
    view: &View,
) -> Row {
    if !matches!(
        row.kind,
        RowKind::Line(_) | RowKind::Context(..) | RowKind::Move(_) | RowKind::Held(_)
    ) {
        return content(rows, row, layout, layout.width, shift, view);
    }
    let part = rows.part(row);
    let above = above.filter(|above| !matches!(above.kind, RowKind::PartHeader(_)));
    let is_first =
        above.and_then(|above| rows.part(above)).map(|part| part.id) != part.map(|part| part.id);
    let mut gutter = layout.gutter.draw(part, is_first, &view.theme);
    if layout.marks_proof {
        gutter = gutter.then(gutter::proof_mark(proved(rows, row), &view.theme));
    }
    gutter.then(content(rows, row, layout, layout.code_width(), shift, view))
}

fn proved(rows: &Rows, row: DiffRow) -> Option<&PartResult> {
    let (parts, hunk) = (rows.snapshot.verified.parts(), rows.hunk(row)?);
    match row.kind {
        RowKind::Held(index) => parts.get(index as usize),
        RowKind::Line(shown) => parts
            .iter()
            .find(|part| part.hunk == hunk.id && shown.lines(hunk).any(|line| part.has(line))),
        _ => None,
    }
}

fn content(
    rows: &Rows,
    row: DiffRow,
    layout: &Layout,
    width: usize,
    shift: usize,
    view: &View,
) -> Row {
    let code = CodeView {
        file: rows.file(row),
        hunk: row.hunk as usize,
        highlights: &view.highlights,
        theme: &view.theme,
        query: view.query.as_ref(),
        shift,
        width: layout.pane(),
        wrap: layout
            .wraps
            .then(|| Wrap { piece: row.piece.into(), stride: layout.stride(rows.file(row)) }),
    };
    let (file, snapshot, ui) = (rows.file(row), &rows.snapshot, &view.theme.ui);
    match (row.kind, rows.hunk(row)) {
        (RowKind::FileHeader, _) => file_header(rows, row, view, width),
        (RowKind::HunkHeader, Some(hunk)) => hunk_header(hunk, snapshot, view, layout),
        (RowKind::PartHeader(_), _) if let Some(part) = rows.part(row) => {
            let ids = phrases::tracing(&part.tracing);
            let ids = Row::new().put(format!("┌ {}", ids.text), view.theme.tone(ids.tone).bold());
            ids.put(format!("  {}", part.symbol.as_deref().unwrap_or("")), ui.muted)
        }
        (RowKind::Held(_), _) => proved(rows, row)
            .map_or(Row::new(), |part| Row::new().toned(&proof::state(part), &view.theme)),
        (RowKind::Hidden(_, count), _) => Row::new()
            .put(format!("  … {} of other parts", counted(count as usize, "line")), ui.muted),
        (RowKind::Finding(index), _) => {
            let finding = &snapshot.findings[index as usize];
            let severity = phrases::severity(finding);
            let state = Some(snapshot.history.decisions.state_name(finding))
                .filter(|state| *state != "open");
            let row =
                Row::new().put(format!("  ◆ {}  ", severity.text), view.theme.tone(severity.tone));
            row.text(&finding.message)
                .with_right(Row::new().put(state.unwrap_or_default(), ui.good), width)
        }
        (RowKind::Comment(index), _) => {
            let placed @ PlacedComment { comment, is_outdated, .. } =
                &rows.comments[index as usize];
            let plural = if placed.lines().count() > 1 { "s" } else { "" };
            let lines = format!("line{plural} {}", numbers(placed.lines()));
            let (state, style) = match (is_outdated, comment.is_sent) {
                (true, _) => (format!("outdated, was {lines}"), ui.muted),
                (false, true) => (format!("sent, {lines}"), ui.accent),
                (false, false) => (lines, ui.accent),
            };
            Row::new()
                .put(format!("  ✎ {}", one_line(comment.text.as_str(), 300)), style)
                .with_right(Row::new().put(state, ui.muted), width)
        }
        (RowKind::Move(_), Some(hunk)) if let Some(block) = rows.block(row) => {
            let state = if layout.folds_moves { ", folded" } else { "" };
            Row::new().put(move_header(block, hunk, &file.path), ui.accent).put(state, ui.muted)
        }
        (RowKind::Line(shown), Some(hunk)) => {
            let (line, drawn) = (
                &hunk.lines[shown.line as usize],
                changed_line(&code, hunk, shown, layout, &snapshot.code.moves),
            );
            let uncovered = snapshot.verified.uncovered(file.digest);
            match line.kind == LineKind::Added
                && uncovered.binary_search(&line.new_number).is_ok()
                && row.piece == 0
            {
                true if layout.wraps => drawn.padded(width.saturating_sub(1)).put("○", ui.warn),
                true => drawn.with_right(Row::new().put("○ not covered", ui.warn), width),
                false => drawn,
            }
        }
        (RowKind::Context(number, at), Some(Hunk { old, new, .. })) => {
            let old_number = if number < new.start {
                number + old.start - new.start
            } else {
                number + old.start + old.count - new.start - new.count
            };
            let (text, place) = (line_from(file, at), Place::InText(number as usize - 1));
            let draw = |numbers: &[_]| {
                code.draw(&Line { text, place, kind: LineKind::Context, is_moved: false, numbers })
            };
            match [Some(old_number), Some(number)] {
                numbers if layout.is_side_by_side => {
                    beside(numbers.map(|number| draw(&[number])), &code)
                }
                numbers => draw(&numbers),
            }
        }
        (
            RowKind::Gap
            | RowKind::HunkHeader
            | RowKind::PartHeader(_)
            | RowKind::Move(_)
            | RowKind::Line(_)
            | RowKind::Context(..),
            _,
        ) => Row::new(),
    }
}

fn move_header(block: &Block, hunk: &Hunk, path: &RepoPath) -> String {
    let (lines, other) = (counted(block.count_in(hunk), "line"), &block.other_end);
    let place = match within(&other.file, path.folder()) {
        Some(name) if name == path.file_name() => format!("line {}", other.line),
        Some(name) if !name.contains('/') => format!("{name}:{}", other.line),
        _ => other.to_string(),
    };
    match block.kind {
        LineKind::Added => format!("  ← {lines} moved from {place}"),
        _ => format!("  → {lines} moved to {place}"),
    }
}

fn changed_line(code: &CodeView, hunk: &Hunk, shown: Shown, layout: &Layout, moves: &Moves) -> Row {
    let draw = |index: u32, numbers: &[_]| {
        let line = &hunk.lines[index as usize];
        let kind = if shown.is_respaced { LineKind::Context } else { line.kind };
        let is_moved = !shown.is_respaced && moves.block_at(hunk, index as usize).is_some();
        code.draw(&Line {
            text: &line.text,
            place: Place::InHunk(index as usize),
            kind,
            is_moved,
            numbers,
        })
    };
    let kind = hunk.lines[shown.line as usize].kind;
    let (old, new) = (
        shown.old.or((kind != LineKind::Added).then_some(shown.line)),
        (kind != LineKind::Removed).then_some(shown.line),
    );
    let numbers = [
        old.map(|old| hunk.lines[old as usize].old_number),
        new.map(|new| hunk.lines[new as usize].new_number),
    ];
    if !layout.is_side_by_side {
        return draw(shown.line, &numbers);
    }
    let half =
        |index: Option<u32>, number| index.map_or(Row::new(), |index| draw(index, &[number]));
    beside([half(old, numbers[0]), half(new, numbers[1])], code)
}

fn beside([old, new]: [Row; 2], code: &CodeView) -> Row {
    old.boxed(code.width).put("│", code.theme.ui.border).then(new.boxed(code.width))
}

/// Names the file that has scrolled past, and the part too where the gutter cannot.
pub fn title(rows: &Rows, row: DiffRow, layout: &Layout, view: &View) -> Row {
    let Some(part) = rows.part(row).filter(|_| layout.gutter == Gutter::Marks) else {
        return file_header(rows, row, view, layout.width);
    };
    let ids = Row::new().toned(&phrases::tracing(&part.tracing), &view.theme);
    Row::new().on(view.theme.diff.file).text(&*rows.file(row).path).with_right(ids, layout.width)
}

fn file_header(rows: &Rows, row: DiffRow, view: &View, width: usize) -> Row {
    let file = rows.file(row);
    let fold = rows.folded.get(&row.file).map(|why| {
        format!("{why} folded, {} opens", view.keys.of(Action::Fold)).trim_start().to_owned()
    });
    let status = match &file.status {
        FileStatus::Added => Some("new".to_owned()),
        FileStatus::Deleted => Some("deleted".to_owned()),
        FileStatus::Renamed { from } => Some(format!("renamed from {from}")),
        FileStatus::Modified => None,
    };
    let moved = rows.snapshot.code.moves.in_file(file);
    let size = (!file.hunks.is_empty()).then(|| match moved.added + moved.removed {
        0 => file.size.to_string(),
        moved => format!("{}, {moved} moved", file.size),
    });
    let facts: Vec<String> =
        status.into_iter().chain(file.notes.iter().cloned()).chain(fold).chain(size).collect();
    Row::new()
        .on(view.theme.diff.file)
        .text(&*file.path)
        .with_right(Row::new().put(facts.join(" · "), view.theme.ui.muted), width)
}

fn hunk_header(hunk: &Hunk, snapshot: &Snapshot, view: &View, layout: &Layout) -> Row {
    // With more context, the hunk's own numbers are not those of the lines below.
    let title = if layout.context == 0 {
        range(hunk)
    } else {
        format!("@@ {}", hunk.symbol.as_deref().unwrap_or(""))
    };
    let ui = &view.theme.ui;
    let tracing = snapshot.code.tracings.of(hunk.id);
    let author = snapshot.agent.as_ref().and_then(|agent| agent.authors.get(&hunk.id));
    let belonging = match (tracing, author.and_then(|author| author.prompt.as_ref())) {
        (Tracing::NoSpec, Some(prompt)) => {
            Row::new().put(format!("“{}”", one_line(prompt, 200)), ui.muted)
        }
        (Tracing::NoSpec, None) => Row::new(),
        _ => {
            let phrase = phrases::hunk_tracing(hunk.id, &snapshot.code.tracings);
            Row::new().put(phrase.text, view.theme.tone(phrase.tone).bold())
        }
    };
    let reviewed =
        if snapshot.history.decisions.is_reviewed(hunk.id) { "✔ reviewed  " } else { "" };

    Row::new()
        .on(view.theme.diff.hunk)
        .text(title)
        .with_right(Row::new().put(reviewed, ui.good).then(belonging), layout.width)
}

pub fn range(hunk: &Hunk) -> String {
    format!("{} {}", phrases::hunk_range(hunk), hunk.symbol.as_deref().unwrap_or(""))
}
