//! Syntax trees, within a budget of work.

use std::ops::{ControlFlow, Range};

use tree_sitter::{InputEdit, ParseOptions, Parser, Point, Tree};

use super::Language;

/// The parser reports after each hundred of its steps. Real code stays far below this. It
/// counts steps and not time, so that every machine gives the same verdict.
const REPORTS_PER_KIB: usize = 200;

/// Lines of the old text, counted from 0, and those of the new that took their place.
pub type Replaced = (Range<usize>, Range<usize>);

/// `None` if no grammar reads it, or not within the budget.
pub fn of(path: &str, text: &str) -> Option<Tree> {
    parse(path, text, None)
}

/// As [`of`], for less work where `tree` is that of `old`, and only the `replaced` lines differ.
pub fn after(
    path: &str,
    mut tree: Tree,
    (old, new): (&str, &str),
    replaced: &[Replaced],
) -> Option<Tree> {
    // How errors are recovered from depends on the earlier tree, and the result must not.
    if tree.root_node().has_error() || !old.ends_with('\n') || !new.ends_with('\n') {
        return of(path, new);
    }
    let [old_starts, new_starts] = [old, new].map(line_starts);
    for (before, after) in replaced {
        let (start, row) = (*new_starts.get(after.start)?, after.start);
        let removed = old_starts.get(before.end)? - old_starts.get(before.start)?;
        tree.edit(&InputEdit {
            start_byte: start,
            old_end_byte: start + removed,
            new_end_byte: *new_starts.get(after.end)?,
            start_position: Point::new(row, 0),
            old_end_position: Point::new(row + before.len(), 0),
            new_end_position: Point::new(after.end, 0),
        });
    }
    parse(path, new, Some(&tree))
        .filter(|tree| !tree.root_node().has_error())
        .or_else(|| of(path, new))
}

pub fn line_starts(text: &str) -> Vec<usize> {
    [0].into_iter()
        .chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|offset| offset + 1))
        .collect()
}

fn parse(path: &str, text: &str, earlier: Option<&Tree>) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&Language::of(path)?.grammar(path)).ok()?;
    let mut reports = 0..REPORTS_PER_KIB * (text.len() / 1024 + 8);
    let mut report =
        |_: &_| reports.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()));
    let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
    parser.parse_with_options(
        &mut read,
        earlier,
        Some(ParseOptions::new().progress_callback(&mut report)),
    )
}
