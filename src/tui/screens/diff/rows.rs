//! The rows of the continuous diff, and how a row is found again when the diff changes.

use std::{collections::HashMap, sync::Arc};

use crate::{
    domain::{
        change::{DiffLine, FileChange, Hunk, HunkId, LineKind},
        decision::comment::{PlacedComment, Side},
        finding::{FindingId, FindingState},
        location::Location,
        path::RepoPath,
        requirement::RequirementId,
        trace::Tracing,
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
    Line(u32),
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
}

pub struct Rows {
    pub snapshot: Arc<Snapshot>,
    pub rows: Vec<DiffRow>,
    pub comments: Vec<PlacedComment>,
}

/// What a row showed, in terms that outlast a change to the diff.
pub struct Anchor {
    path: RepoPath,
    hunk: Option<HunkId>,
    part: Part,
    finding: Option<FindingId>,
    comment: Option<String>,
    line: u32,
}

impl Rows {
    pub fn new(snapshot: Arc<Snapshot>, filter: &Filter, comments: Vec<PlacedComment>) -> Self {
        let mut inline: HashMap<HunkId, Vec<u32>> = HashMap::new();
        for (finding, index) in snapshot.findings.iter().zip(0..) {
            if let Some(hunk) =
                finding.hunk.filter(|_| !matches!(finding.state, FindingState::Resolved(_)))
            {
                inline.entry(hunk).or_default().push(index);
            }
        }
        let mut rows = Vec::new();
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
            let first = shown.first().map_or(0, |(_, index)| *index);
            rows.push(DiffRow { file, hunk: first, part: Part::FileHeader });
            let here: Vec<_> = comments
                .iter()
                .zip(0..)
                .filter(|(placed, _)| *placed.at.file == *change.path)
                .collect();
            // One whose line is not in the diff stands under the file's name.
            let lines = || change.hunks.iter().flat_map(|hunk| &hunk.lines);
            let adrift = here.iter().filter(|(placed, _)| !lines().any(|line| is_on(placed, line)));
            rows.extend(adrift.map(|(_, index)| DiffRow {
                file,
                hunk: first,
                part: Part::Comment(*index),
            }));

            for (found, hunk) in shown {
                let findings =
                    inline.get(&found.id).into_iter().flatten().map(|index| Part::Finding(*index));
                let lines = found.lines.iter().zip(0..).flat_map(|(line, index)| {
                    let below = here.iter().filter(|(placed, _)| is_on(placed, line));
                    [Part::Line(index)]
                        .into_iter()
                        .chain(below.map(|(_, index)| Part::Comment(*index)))
                });
                let parts = [Part::HunkHeader].into_iter().chain(findings).chain(lines);
                rows.extend(parts.map(|part| DiffRow { file, hunk, part }));
            }
            rows.push(DiffRow { file, hunk: first, part: Part::Gap });
        }
        rows.pop();
        Self { snapshot, rows, comments }
    }

    pub fn file(&self, row: DiffRow) -> &Arc<FileChange> {
        &self.snapshot.code.change.files[row.file as usize]
    }

    /// For a file's header, its first hunk.
    pub fn hunk(&self, row: DiffRow) -> Option<&Hunk> {
        self.file(row).hunks.get(row.hunk as usize)
    }

    pub fn location(&self, row: DiffRow) -> Location {
        let line = match (row.part, self.hunk(row)) {
            (Part::Line(index), Some(hunk)) => hunk.lines[index as usize].new_number,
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
                part => row.part == part && self.hunk(row).map(|hunk| hunk.id) == anchor.hunk,
            }
        };
        self.of_file(&anchor.path).find(is_same).or_else(|| self.at(&anchor.path.at(anchor.line)))
    }

    /// The row of this line, or of the nearest after it that is shown.
    pub fn at(&self, location: &Location) -> Option<usize> {
        let reaches = |&index: &usize| {
            let row = self.rows[index];
            let Some((Part::Line(line), hunk)) = self.hunk(row).map(|hunk| (row.part, hunk)) else {
                return false;
            };
            let line = &hunk.lines[line as usize];
            line.new_number >= location.line
                && (line.kind != LineKind::Removed || line.new_number == hunk.first_changed_line())
        };
        let mut rows = self.of_file(&location.file);
        rows.clone().find(reaches).or(rows.next())
    }

    fn of_file(&self, path: &str) -> std::ops::Range<usize> {
        let start = self.rows.partition_point(|row| *self.file(*row).path < *path);
        start..start + self.rows[start..].partition_point(|row| *self.file(*row).path == *path)
    }
}

fn is_on(placed: &PlacedComment, line: &DiffLine) -> bool {
    let (side, number) = match line.kind {
        LineKind::Removed => (Side::Old, line.old_number),
        LineKind::Added | LineKind::Context => (Side::New, line.new_number),
    };
    !placed.is_outdated && (placed.comment.anchor.side, placed.at.line) == (side, number)
}
