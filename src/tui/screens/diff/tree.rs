//! The files of the diff: as a list in reading order, or under their folders in path order.

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
};

use super::{row::RowKind, rows::Rows};
use crate::{
    domain::{change::FileStatus, path::file_name},
    tui::{
        view::View,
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
    is_nested: bool,
    cursor: Cursor,
}

impl Tree {
    pub fn rebuild(&mut self, rows: &Rows, is_nested: bool) {
        let headers =
            rows.rows.iter().enumerate().filter(|(_, row)| row.kind == RowKind::FileHeader);
        let files: Vec<_> = headers.map(|(index, row)| (&*rows.file(*row).path, index)).collect();
        self.nodes.clear();
        self.is_nested = is_nested;
        if is_nested {
            return self.add(&files, 0);
        }
        let node = |&(path, header): &(&str, usize)| Node {
            depth: 0,
            name: file_name(path).to_owned(),
            header: Some(header),
        };
        self.nodes.extend(files.iter().map(node));
    }

    /// `files` are sorted paths, relative to the folder being filled, each with its header row.
    fn add(&mut self, files: &[(&str, usize)], depth: usize) {
        let top = |path: &str| path.find('/').map(|slash| path[..slash].to_owned());
        for group in files.chunk_by(|a, b| top(a.0).is_some() && top(a.0) == top(b.0)) {
            let (first, header) = group[0];
            // A folder that holds only another folder shares its line.
            let folders = first.match_indices('/').map(|(slash, _)| &first[..=slash]);
            match folders
                .rev()
                .find(|folder| group.iter().all(|(path, _)| path.starts_with(folder)))
            {
                None => {
                    self.nodes.push(Node { depth, name: first.to_owned(), header: Some(header) })
                }
                Some(folder) => {
                    self.nodes.push(Node { depth, name: folder.to_owned(), header: None });
                    let inside: Vec<_> =
                        group.iter().map(|&(path, row)| (&path[folder.len()..], row)).collect();
                    self.add(&inside, depth + 1);
                }
            }
        }
    }

    /// The header row of the file under the mouse.
    pub fn point(&mut self, at: Position) -> Option<usize> {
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
            let folder = file_name(file.path.folder());
            let folder = if self.is_nested || folder.is_empty() {
                String::new()
            } else {
                format!("  {folder}/")
            };
            row.text(&node.name)
                .put(folder, ui.muted)
                .with_right(mark.put(letter, ui.muted), area.width.into())
                .draw(area, line, buffer);
        }
    }
}
