//! The files of the diff, under their folders.

use ratatui::{buffer::Buffer, layout::Rect};

use super::rows::{Part, Rows};
use crate::{
    domain::change::FileStatus,
    tui::{
        screens::View,
        widgets::{cursor::Cursor, row::Row},
    },
};

struct Node {
    depth: usize,
    name: String,
    /// For a file, the row of its header in the diff.
    header: Option<usize>,
}

#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    cursor: Cursor,
}

impl Tree {
    pub fn rebuild(&mut self, rows: &Rows) {
        self.nodes.clear();
        let mut open: Vec<&str> = Vec::new();
        for (index, row) in
            rows.rows.iter().enumerate().filter(|(_, row)| row.part == Part::FileHeader)
        {
            let path = &rows.file(*row).path;
            let folder = path.folder();
            while open
                .last()
                .is_some_and(|last| crate::domain::path::within(folder, last).is_none())
            {
                open.pop();
            }
            // Folders with nothing of their own share a line with the one below.
            let rest = folder[open.last().map_or(0, |last| last.len())..].trim_start_matches('/');
            if !rest.is_empty() {
                self.nodes.push(Node { depth: open.len(), name: format!("{rest}/"), header: None });
                open.push(folder);
            }
            self.nodes.push(Node {
                depth: open.len(),
                name: path.file_name().to_owned(),
                header: Some(index),
            });
        }
    }

    /// The header row of the file under the mouse.
    pub fn point(&mut self, at: ratatui::layout::Position) -> Option<usize> {
        self.cursor
            .point(at, self.nodes.len(), |index| self.nodes[index].header.is_some())
            .then_some(())?;
        self.nodes[self.cursor.index].header
    }

    /// The selected file is the one that holds row `selected` of the diff.
    pub fn draw(
        &mut self,
        rows: &Rows,
        selected: usize,
        view: &View,
        area: Rect,
        buffer: &mut Buffer,
    ) {
        let ui = &view.theme.ui;
        self.cursor.index = self
            .nodes
            .iter()
            .rposition(|node| node.header.is_some_and(|header| header <= selected))
            .unwrap_or(0);
        for (line, index) in self.cursor.window(area, self.nodes.len()).enumerate() {
            let node = &self.nodes[index];
            let row =
                Row::item(index == self.cursor.index, &view.theme).text(" ".repeat(node.depth * 2));
            let Some(file) = node.header.map(|header| rows.file(rows.rows[header])) else {
                row.put(&node.name, ui.muted).draw(area, line, buffer);
                continue;
            };
            let snapshot = &rows.snapshot;
            let blocks = snapshot
                .findings
                .iter()
                .any(|finding| finding.blocks() && *finding.location.file == *file.path);
            let is_reviewed = !file.hunks.is_empty()
                && file.hunks.iter().all(|hunk| snapshot.history.decisions.is_reviewed(hunk.id));
            let mark = match (blocks, is_reviewed) {
                (true, _) => Row::new().put("✖ ", ui.bad),
                (false, true) => Row::new().put("✔ ", ui.good),
                (false, false) => Row::new(),
            };
            let letter = match file.status {
                FileStatus::Added => "A",
                FileStatus::Modified => "M",
                FileStatus::Deleted => "D",
                FileStatus::Renamed { .. } => "R",
            };
            row.text(&node.name)
                .with_right(mark.put(letter, ui.muted), area.width.into())
                .draw(area, line, buffer);
        }
    }
}
