//! The rows of the continuous diff, and how a row is found again when the diff changes.

use std::{collections::HashMap, sync::Arc};

use super::layout::{Layout, Shown};
use crate::{
    analysis::generated,
    domain::{
        change::{DiffLine, FileChange, Hunk, HunkId, LineKind},
        decision::comment::{PlacedComment, Side},
        findings::finding::{FindingId, FindingState},
        location::Location,
        path::RepoPath,
        spec::{requirement::RequirementId, trace::Tracing},
    },
    review::snapshot::Snapshot,
};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Filter {
    #[default]
    All,
    Untraced,
    Unreviewed,
    Requirement(RequirementId),
}

impl Filter {
    pub fn admits(&self, hunk: HunkId, snapshot: &Snapshot) -> bool {
        match self {
            Self::All => true,
            Self::Untraced => *snapshot.code.tracings.of(hunk) == Tracing::Untraced,
            Self::Unreviewed => !snapshot.history.decisions.is_reviewed(hunk),
            Self::Requirement(id) => snapshot.code.tracings.of(hunk).serves(id),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    FileHeader,
    HunkHeader,
    /// By its place among the snapshot's findings.
    Finding(u32),
    Line(Shown),
    /// A line of the new text outside any hunk: its number, and the byte at which it starts.
    Context(u32, u32),
    /// By its place among the comments of the rows.
    Comment(u32),
    /// The blank line before the next file.
    Gap,
}

/// Indices, not references: there can be a few hundred thousand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DiffRow {
    pub file: u32,
    pub hunk: u32,
    pub part: Part,
    /// Which piece of a wrapped line.
    pub piece: u16,
}

pub struct Rows {
    pub snapshot: Arc<Snapshot>,
    pub rows: Vec<DiffRow>,
    pub comments: Vec<PlacedComment>,
    /// Why each folded file is, by its place in the change.
    pub folded: HashMap<u32, &'static str>,
}

/// What a row showed, in terms that outlast a change to the diff.
pub struct Anchor {
    path: RepoPath,
    hunk: Option<HunkId>,
    part: Part,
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
        let mut inline: HashMap<HunkId, Vec<u32>> = HashMap::new();
        for (finding, index) in snapshot.findings.iter().zip(0..) {
            if let Some(hunk) =
                finding.hunk.filter(|_| !matches!(finding.state, FindingState::Resolved(_)))
            {
                inline.entry(hunk).or_default().push(index);
            }
        }
        let (mut rows, mut folded) = (Vec::new(), HashMap::new());
        for (change, file) in snapshot.code.change.files.iter().zip(0..) {
            let shown: Vec<_> = change
                .hunks
                .iter()
                .zip(0..)
                .filter(|(hunk, _)| filter.admits(hunk.id, &snapshot))
                .collect();
            if shown.is_empty() && *filter != Filter::All {
                continue;
            }
            let here: Vec<_> = comments
                .iter()
                .zip(0..)
                .filter(|(placed, _)| *placed.at.file == *change.path)
                .collect();
            // Nothing that a finding or a comment is about is hidden unasked.
            let is_remarked =
                !here.is_empty() || shown.iter().any(|(hunk, _)| inline.contains_key(&hunk.id));
            let usual = generated::sort_of(change).filter(|_| !is_remarked);
            let fold = layout
                .folds
                .get(&change.path)
                .map_or(usual, |is_folded| is_folded.then_some(usual.unwrap_or_default()));
            let fold = fold.filter(|_| !shown.is_empty());
            let first =
                shown.first().filter(|_| fold.is_none()).map_or(u32::MAX, |(_, index)| *index);
            let mut put = |hunk, part, pieces: u16| {
                rows.extend((0..pieces).map(|piece| DiffRow { file, hunk, part, piece }))
            };
            put(first, Part::FileHeader, 1);
            folded.extend(fold.map(|why| (file, why)));
            // One whose line is not in the diff goes under the file's name.
            let lines = || change.hunks.iter().flat_map(|hunk| &hunk.lines);
            let unplaced =
                here.iter().filter(|(placed, _)| !lines().any(|line| is_on(placed, line)));
            unplaced.for_each(|(_, index)| put(first, Part::Comment(*index), 1));
            let mut outside = Outside::of(change, layout);
            for (found, hunk) in shown.into_iter().filter(|_| fold.is_none()) {
                put(hunk, Part::HunkHeader, 1);
                inline
                    .get(&found.id)
                    .into_iter()
                    .flatten()
                    .for_each(|index| put(hunk, Part::Finding(*index), 1));
                let [above, below] = outside.around(hunk as usize);
                above.into_iter().for_each(|(part, pieces)| put(hunk, part, pieces));
                for shown in layout.arrange(found) {
                    let lines = || shown.lines(found);
                    put(
                        hunk,
                        Part::Line(shown),
                        lines().map(|line| layout.pieces(change, &line.text)).max().unwrap_or(1),
                    );
                    let on_it =
                        here.iter().filter(|(placed, _)| lines().any(|line| is_on(placed, line)));
                    on_it.for_each(|(_, index)| put(hunk, Part::Comment(*index), 1));
                }
                below.into_iter().for_each(|(part, pieces)| put(hunk, part, pieces));
            }
            put(first, Part::Gap, 1);
        }
        rows.pop();
        Self { snapshot, rows, comments, folded }
    }

    pub fn file(&self, row: DiffRow) -> &Arc<FileChange> {
        &self.snapshot.code.change.files[row.file as usize]
    }

    /// For the header of a file that is not folded, its first hunk.
    pub fn hunk(&self, row: DiffRow) -> Option<&Hunk> {
        self.file(row).hunks.get(row.hunk as usize)
    }

    pub fn location(&self, row: DiffRow) -> Location {
        let line = match (row.part, self.hunk(row)) {
            (Part::Line(shown), Some(hunk)) => hunk.lines[shown.line as usize].new_number,
            (Part::Context(number, _), _) => number,
            (Part::Comment(index), _) => self.comments[index as usize].at.line,
            (_, hunk) => hunk.map_or(1, Hunk::first_changed_line),
        };
        self.file(row).path.at(line)
    }

    pub fn anchor(&self, index: usize) -> Option<Anchor> {
        let row = *self.rows.get(index)?;
        Some(Anchor {
            path: self.file(row).path.clone(),
            hunk: self.hunk(row).map(|hunk| hunk.id),
            part: row.part,
            piece: row.piece,
            finding: self.finding_at(row),
            comment: self.comment_at(row).map(str::to_owned),
            line: self.location(row).line,
        })
    }

    fn finding_at(&self, row: DiffRow) -> Option<FindingId> {
        let Part::Finding(index) = row.part else { return None };
        Some(self.snapshot.findings[index as usize].id)
    }

    fn comment_at(&self, row: DiffRow) -> Option<&str> {
        let Part::Comment(index) = row.part else { return None };
        Some(&self.comments[index as usize].comment.id)
    }

    /// The same row if its hunk is unchanged, else the same line of its file.
    pub fn find(&self, anchor: &Anchor) -> Option<usize> {
        let is_same = |&index: &usize| {
            let row = self.rows[index];
            match anchor.part {
                Part::FileHeader => true,
                Part::Comment(_) => self.comment_at(row) == anchor.comment.as_deref(),
                Part::Finding(_) => self.finding_at(row) == anchor.finding,
                part => {
                    row.part == part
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
            if let Part::Context(number, _) = row.part {
                return number >= location.line;
            }
            let Some((Part::Line(Shown { line, .. }), hunk)) =
                self.hunk(row).map(|hunk| (row.part, hunk))
            else {
                return false;
            };
            let line = &hunk.lines[line as usize];
            line.new_number >= location.line
                && (line.kind != LineKind::Removed || line.new_number == hunk.first_changed_line())
        };
        let mut rows = self.of_file(&location.file);
        let last = || rows.clone().rfind(|index| matches!(self.rows[*index].part, Part::Line(_)));
        rows.clone().find(reaches).or_else(last).or(rows.next())
    }

    fn of_file(&self, path: &str) -> std::ops::Range<usize> {
        let start = self.rows.partition_point(|row| *self.file(*row).path < *path);
        start..start + self.rows[start..].partition_point(|row| *self.file(*row).path == *path)
    }
}

/// Hands out the lines between a file's hunks, each at most once.
struct Outside<'a> {
    file: &'a FileChange,
    layout: &'a Layout,
    starts: Vec<usize>,
    /// The first line that no row has had.
    next: u32,
}

impl<'a> Outside<'a> {
    fn of(file: &'a FileChange, layout: &'a Layout) -> Self {
        let text = if layout.context > 0 { file.new_text.as_str() } else { "" };
        let starts = text
            .split_inclusive('\n')
            .scan(0, |at, line| Some(std::mem::replace(at, *at + line.len())));
        Self { file, layout, starts: starts.collect(), next: 1 }
    }

    /// The rows above and below a hunk, each with its number of pieces.
    fn around(&mut self, index: usize) -> [Vec<(Part, u16)>; 2] {
        let (hunks, more) = (&self.file.hunks, self.layout.context);
        let end_of = |hunk: &Hunk| hunk.new.start + hunk.new.count;
        let (start, end) = (hunks[index].new.start, end_of(&hunks[index]));
        let floor =
            index.checked_sub(1).map_or(1, |earlier| end_of(&hunks[earlier])).max(self.next);
        self.next = hunks.get(index + 1).map_or(u32::MAX, |later| later.new.start).min(end + more);
        let row = |number: u32| {
            let at = *self.starts.get((number as usize).checked_sub(1)?)?;
            Some((
                Part::Context(number, at as u32),
                self.layout.pieces(self.file, line_from(self.file, at as u32)),
            ))
        };
        [start.saturating_sub(more).max(floor)..start, end..self.next]
            .map(|lines| lines.map_while(row).collect())
    }
}

/// The line of the new text that starts at byte `at`.
pub fn line_from(file: &FileChange, at: u32) -> &str {
    file.new_text[at as usize..].lines().next().unwrap_or_default()
}

fn is_on(placed: &PlacedComment, line: &DiffLine) -> bool {
    let (side, number) = match line.kind {
        LineKind::Removed => (Side::Old, line.old_number),
        LineKind::Added | LineKind::Context => (Side::New, line.new_number),
    };
    !placed.is_outdated && (placed.comment.anchor.side, placed.at.line) == (side, number)
}
