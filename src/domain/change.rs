//! The change under review: files, hunks and lines.

use std::{fmt, iter::Sum, sync::Arc};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{digest::Digest, path::RepoPath};

/// The commit that a change is measured from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Base {
    /// `None` in a repository that has no commits yet.
    pub commit: Option<String>,
    pub time: Option<Timestamp>,
    /// Why this commit: "merge base with main".
    pub reason: String,
}

impl fmt::Display for Base {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.commit {
            Some(commit) => write!(f, "{commit:.7} ({})", self.reason),
            None => write!(f, "none ({})", self.reason),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commit {
    pub id: String,
    pub time: Timestamp,
    pub message: String,
    pub files: Vec<RepoPath>,
}

#[derive(Debug, Clone, Default)]
pub struct Change {
    /// In path order.
    pub files: Vec<Arc<FileChange>>,
    /// The commits between the base and the head, newest first.
    pub commits: Vec<Arc<Commit>>,
}

impl Change {
    /// Differs whenever the content on either side does.
    pub fn digest(&self) -> Digest {
        Digest::of_parts(self.files.iter().map(|file| file.digest))
    }

    pub fn hunks(&self) -> impl Iterator<Item = (&Arc<FileChange>, &Hunk)> {
        self.files.iter().flat_map(|file| file.hunks.iter().map(move |hunk| (file, hunk)))
    }

    pub fn file(&self, path: &str) -> Option<&Arc<FileChange>> {
        let found = self.files.binary_search_by(|file| (*file.path).cmp(path));
        found.ok().map(|index| &self.files[index])
    }

    pub fn hunk(&self, id: HunkId) -> Option<(&Arc<FileChange>, &Hunk)> {
        self.hunks().find(|(_, hunk)| hunk.id == id)
    }

    pub fn size(&self) -> Size {
        self.files.iter().map(|file| file.size).sum()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub added: usize,
    pub removed: usize,
}

impl Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), |total, size| Self {
            added: total.added + size.added,
            removed: total.removed + size.removed,
        })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("+{} −{}", self.added, self.removed))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FileStatus {
    Added,
    Modified,
    Deleted,
    Renamed { from: RepoPath },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileChange {
    pub path: RepoPath,
    pub status: FileStatus,
    /// What the hunks do not show: "binary file", "now executable".
    pub notes: Vec<String>,
    /// The whole text on each side; empty where the file is absent or is not text.
    pub old_text: String,
    pub new_text: String,
    pub hunks: Vec<Hunk>,
    pub size: Size,
    pub digest: Digest,
}

impl FileChange {
    pub fn old_path(&self) -> &RepoPath {
        if let FileStatus::Renamed { from } = &self.status { from } else { &self.path }
    }

    /// In bytes, of both sides.
    pub fn text_length(&self) -> u64 {
        (self.old_text.len() + self.new_text.len()) as u64
    }

    /// What to judge the file's sort by, so that a change cannot exempt it by calling it generated.
    pub fn first_text(&self) -> &str {
        if self.old_text.is_empty() { &self.new_text } else { &self.old_text }
    }

    /// The hunk that shows this line of the new text.
    pub fn hunk_at(&self, new_line: u32) -> Option<&Hunk> {
        self.hunks.iter().find(|hunk| hunk.new.contains(new_line))
    }
}

/// Comes from the file's path and the hunk's changed lines, so it survives edits elsewhere.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct HunkId(pub Digest);

/// One side of a hunk, numbered as in a unified diff.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineSpan {
    pub start: u32,
    pub count: u32,
}

impl LineSpan {
    /// Counted from 0.
    pub fn indexes(self) -> std::ops::Range<usize> {
        let start = (self.start - u32::from(self.count > 0)) as usize;
        start..start + self.count as usize
    }

    pub fn contains(self, line: u32) -> bool {
        (self.start..self.start + self.count).contains(&line)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hunk {
    pub id: HunkId,
    pub old: LineSpan,
    pub new: LineSpan,
    pub lines: Vec<DiffLine>,
    /// The function or type that the first changed line belongs to.
    pub symbol: Option<String>,
}

impl Hunk {
    pub fn changed(&self) -> impl Iterator<Item = &DiffLine> {
        self.lines.iter().filter(|line| line.kind != LineKind::Context)
    }

    pub fn added(&self) -> impl Iterator<Item = &DiffLine> {
        self.lines.iter().filter(|line| line.kind == LineKind::Added)
    }

    pub fn removed(&self) -> impl Iterator<Item = &DiffLine> {
        self.lines.iter().filter(|line| line.kind == LineKind::Removed)
    }

    /// Where the change begins in the new text.
    pub fn first_changed_line(&self) -> u32 {
        self.changed().next().map_or(self.new.start, |line| line.new_number).max(1)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum LineKind {
    Context,
    Added,
    Removed,
}

impl LineKind {
    pub fn sign(self) -> &'static str {
        match self {
            Self::Context => " ",
            Self::Added => "+",
            Self::Removed => "-",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum LineEnding {
    Lf,
    CrLf,
    Missing,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffLine {
    pub kind: LineKind,
    /// On the side where the line is absent, this is the number of the line that follows.
    pub old_number: u32,
    pub new_number: u32,
    pub text: Box<str>,
    pub ending: LineEnding,
}
