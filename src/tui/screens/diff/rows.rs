//! The rows of the continuous diff, and how a row is found again when the diff changes.

use std::{collections::HashMap, ops::Range, sync::Arc};

use super::{
    build::Builder,
    layout::{Layout, Shown},
    row::{DiffRow, Filter, RowKind},
};
use crate::{
    analysis::{moved::Block, reading_order},
    domain::{
        change::{FileChange, Hunk, HunkId, LineKind},
        decision::comment::PlacedComment,
        findings::finding::FindingId,
        location::Location,
        path::RepoPath,
        spec::trace::Part,
    },
    review::snapshot::Snapshot,
};

pub struct Rows {
    pub snapshot: Arc<Snapshot>,
    pub rows: Vec<DiffRow>,
    pub comments: Vec<PlacedComment>,
    /// Why each folded file is, by its place in the change.
    pub folded: HashMap<u32, &'static str>,
    /// The rows of each file that has any.
    by_file: HashMap<Arc<str>, Range<usize>>,
}

/// What a row showed, in terms that outlast a change to the diff.
pub struct Anchor {
    path: RepoPath,
    hunk: Option<HunkId>,
    kind: RowKind,
    piece: u16,
    finding: Option<FindingId>,
    comment: Option<String>,
    line: u32,
}

impl Rows {
    pub fn new(
        snapshot: Arc<Snapshot>,
        filter: &Filter,
        layout: &Layout,
        comments: Vec<PlacedComment>,
    ) -> Self {
        let code = &snapshot.code;
        let order = if layout.is_in_path_order {
            (0..code.change.files.len()).collect()
        } else {
            reading_order::of(&code.change, &code.moves, &snapshot.findings)
        };
        let builder = Builder::new(&snapshot, filter, layout, &comments);
        let (mut rows, mut folded, mut by_file) = (Vec::new(), HashMap::new(), HashMap::new());
        for file in order {
            let Some(built) = builder.file(file as u32) else { continue };
            // The gap that ends a file's rows is no part of it.
            let own = rows.len()..rows.len() + built.rows.len() - 1;
            by_file.insert(Arc::from(&*code.change.files[file].path), own);
            folded.extend(built.fold.map(|why| (file as u32, why)));
            rows.extend(built.rows);
        }
        rows.pop();
        Self { snapshot, rows, comments, folded, by_file }
    }

    pub fn file(&self, row: DiffRow) -> &Arc<FileChange> {
        &self.snapshot.code.change.files[row.file as usize]
    }

    /// For the header of a file that is not folded, its first hunk.
    pub fn hunk(&self, row: DiffRow) -> Option<&Hunk> {
        self.file(row).hunks.get(row.hunk as usize)
    }

    /// The part that this row shows a line of, or heads.
    pub fn part(&self, row: DiffRow) -> Option<&Part> {
        let (RowKind::Line(Shown { line, .. }) | RowKind::Move(line) | RowKind::PartHeader(line)) =
            row.kind
        else {
            return None;
        };
        let parts = self.snapshot.code.tracings.parts(self.hunk(row)?.id);
        parts.get(parts.partition_point(|part| part.lines.end <= line as usize))
    }

    /// The moved code that this row heads.
    pub fn block(&self, row: DiffRow) -> Option<&Block> {
        let RowKind::Move(place) = row.kind else { return None };
        self.snapshot.code.moves.block_at(self.hunk(row)?, place as usize)
    }

    /// Whether it shows moved code, or heads some.
    pub fn is_moved(&self, row: DiffRow) -> bool {
        let (RowKind::Line(Shown { line, .. }) | RowKind::Move(line)) = row.kind else {
            return false;
        };
        let moves = &self.snapshot.code.moves;
        self.hunk(row).is_some_and(|hunk| moves.block_at(hunk, line as usize).is_some())
    }

    /// The row that heads the other end of a move, if that is shown.
    pub fn other_end(&self, block: &Block) -> Option<usize> {
        let is_it = |other: &Block| other.id == block.id && other.kind != block.kind;
        self.of_file(&block.other_end.file).find(|at| self.block(self.rows[*at]).is_some_and(is_it))
    }

    pub fn is_commented(&self, row: DiffRow) -> bool {
        let file = self.file(row);
        self.comments
            .iter()
            .any(|placed| *placed.at.file == *file.path && row.is_under(placed, file))
    }

    pub fn location(&self, row: DiffRow) -> Location {
        let line = match (row.kind, self.hunk(row)) {
            (
                RowKind::Line(Shown { line, .. })
                | RowKind::Move(line)
                | RowKind::PartHeader(line)
                | RowKind::Hidden(line, _),
                Some(hunk),
            ) => hunk.lines[line as usize].new_number,
            (RowKind::Context(number, _), _) => number,
            (RowKind::Comment(index), _) => self.comments[index as usize].at.line,
            (_, hunk) => hunk.map_or(1, Hunk::first_changed_line),
        };
        self.file(row).path.at(line)
    }

    pub fn anchor(&self, index: usize) -> Option<Anchor> {
        let row = *self.rows.get(index)?;
        Some(Anchor {
            path: self.file(row).path.clone(),
            hunk: self.hunk(row).map(|hunk| hunk.id),
            kind: row.kind,
            piece: row.piece,
            finding: self.finding_at(row),
            comment: self.comment_at(row).map(str::to_owned),
            line: self.location(row).line,
        })
    }

    fn finding_at(&self, row: DiffRow) -> Option<FindingId> {
        let RowKind::Finding(index) = row.kind else { return None };
        Some(self.snapshot.findings[index as usize].id)
    }

    fn comment_at(&self, row: DiffRow) -> Option<&str> {
        let RowKind::Comment(index) = row.kind else { return None };
        Some(&self.comments[index as usize].comment.id)
    }

    /// The same row if its hunk is unchanged, else the same line of its file.
    pub fn find(&self, anchor: &Anchor) -> Option<usize> {
        let is_same = |&index: &usize| {
            let row = self.rows[index];
            match anchor.kind {
                RowKind::FileHeader => true,
                RowKind::Comment(_) => self.comment_at(row) == anchor.comment.as_deref(),
                RowKind::Finding(_) => self.finding_at(row) == anchor.finding,
                kind => {
                    row.kind == kind
                        && row.piece == anchor.piece
                        && self.hunk(row).map(|hunk| hunk.id) == anchor.hunk
                }
            }
        };
        self.of_file(&anchor.path).find(is_same).or_else(|| self.at(&anchor.path.at(anchor.line)))
    }

    /// The row of this line, or of the nearest after it that is shown, or else the file's last.
    pub fn at(&self, location: &Location) -> Option<usize> {
        let reaches = |&index: &usize| {
            let row = self.rows[index];
            if let RowKind::Context(number, _) = row.kind {
                return number >= location.line;
            }
            let Some((RowKind::Line(Shown { line, .. }), hunk)) =
                self.hunk(row).map(|hunk| (row.kind, hunk))
            else {
                return false;
            };
            let line = &hunk.lines[line as usize];
            line.new_number >= location.line
                && (line.kind != LineKind::Removed || line.new_number == hunk.first_changed_line())
        };
        let mut rows = self.of_file(&location.file);
        let last =
            || rows.clone().rfind(|index| matches!(self.rows[*index].kind, RowKind::Line(_)));
        rows.clone().find(reaches).or_else(last).or(rows.next())
    }

    fn of_file(&self, path: &str) -> Range<usize> {
        self.by_file.get(path).cloned().unwrap_or_default()
    }
}
