//! The diff as the judge sees it, and the check of a citation against just that.

use std::{ops::Range, sync::Arc};

use regex::regex;
use serde::Deserialize;

use super::field::{self, Field, Kind, folded};
use crate::{
    analysis::diff::masked,
    domain::{
        change::{Change, DiffLine, FileChange, FileStatus, Hunk, HunkId, LineKind},
        location::Location,
        not_read::NotRead,
        path::FileKind,
        text::{counted, one_line},
    },
};

/// The hunks that a question is about, with secrets masked.
pub struct Diff {
    hunks: Vec<Piece>,
    left_out: Vec<NotRead>,
}

/// Lines that follow each other in one hunk.
#[derive(Clone)]
struct Piece {
    file: Arc<FileChange>,
    hunk: usize,
    lines: Range<usize>,
}

/// As much of a [`Diff`] as one prompt holds.
#[derive(Default)]
pub struct Part {
    pieces: Vec<Piece>,
    size: usize,
}

/// Where the judge says that it saw something.
#[derive(Debug, Deserialize)]
pub struct Citation {
    file: String,
    #[serde(deserialize_with = "field::number")]
    line: u32,
    quote: String,
}

/// A line that the judge was shown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cited {
    pub location: Location,
    pub hunk: HunkId,
    /// Ours, and not the judge's quotation of it.
    pub text: String,
}

impl Citation {
    pub(super) const FIELDS: &[Field] = &[
        Field {
            name: "file",
            kind: Kind::Text,
            meaning: "a path that follows `File:` in the diff",
        },
        Field { name: "line", kind: Kind::Number, meaning: "the number printed before the line" },
        Field { name: "quote", kind: Kind::Text, meaning: "the text of that line, copied exactly" },
    ];
}

impl Diff {
    pub fn of(change: &Change, is_wanted: impl Fn(&Hunk) -> bool) -> Self {
        let (mut hunks, mut left_out) = (Vec::new(), Vec::new());
        for file in change.files.iter().filter(|file| file.hunks.iter().any(&is_wanted)) {
            if file.path.kind() == FileKind::Lock {
                left_out.push(NotRead::minor(&file.path, "not judged: it is a lock file"));
                continue;
            }
            let file = masked(file).map_or_else(|| file.clone(), Arc::new);
            let wanted = file.hunks.iter().enumerate().filter(|(_, hunk)| is_wanted(hunk));
            hunks.extend(wanted.map(|(hunk, Hunk { lines, .. })| Piece {
                file: file.clone(),
                hunk,
                lines: 0..lines.len(),
            }));
        }
        Self { hunks, left_out }
    }

    /// With the files that have no lines to show listed as left out.
    pub fn whole(change: &Change) -> Self {
        let mut diff = Self::of(change, |_| true);
        let unseen =
            change.files.iter().filter(|file| file.hunks.is_empty() && !file.notes.is_empty());
        diff.left_out.extend(unseen.map(|file| {
            NotRead::minor(&file.path, format!("not judged: {}", file.notes.join(", ")))
        }));
        diff
    }

    /// Parts of at most `room` bytes, and what is in none of them.
    pub(super) fn split(&self, room: usize, keeps_hunks_whole: bool) -> (Vec<Part>, Vec<NotRead>) {
        let (mut pieces, mut left_out) = (Vec::new(), self.left_out.clone());
        for hunk in &self.hunks {
            if hunk.text().len() <= room {
                pieces.push(hunk.clone());
            } else if keeps_hunks_whole {
                let why = "not judged: it is larger than one prompt";
                left_out.push(NotRead::minor(format!("the hunk at {}", hunk.start()), why));
            } else {
                let (cut, too_long) = hunk.cut(room);
                pieces.extend(cut);
                left_out.extend((too_long > 0).then(|| {
                    let what =
                        format!("{} of the hunk at {}", counted(too_long, "line"), hunk.start());
                    NotRead::minor(what, "not judged: longer than one prompt")
                }));
            }
        }
        let mut parts: Vec<Part> = Vec::new();
        for piece in pieces {
            let size = piece.text().len();
            match parts.last_mut().filter(|part| part.size + size <= room) {
                Some(part) => {
                    part.pieces.push(piece);
                    part.size += size;
                }
                None => parts.push(Part { pieces: vec![piece], size }),
            }
        }
        (parts, left_out)
    }
}

impl Piece {
    fn hunk(&self) -> &Hunk {
        &self.file.hunks[self.hunk]
    }

    fn lines(&self) -> &[DiffLine] {
        &self.hunk().lines[self.lines.clone()]
    }

    fn start(&self) -> Location {
        self.file.path.at(self.lines().first().map_or(1, |line| line.new_number.max(1)))
    }

    fn heading(&self) -> String {
        let status = match &self.file.status {
            FileStatus::Added => " (new)".to_owned(),
            FileStatus::Modified => String::new(),
            FileStatus::Deleted => " (deleted)".to_owned(),
            FileStatus::Renamed { from } => format!(" (was {from})"),
        };
        folded(&format!("File: {}{status}", self.file.path)) + "\n"
    }

    fn text(&self) -> String {
        [self.heading()].into_iter().chain(self.lines().iter().map(row)).collect()
    }

    /// Pieces that each fit `room`, and how many lines are too long for any.
    fn cut(&self, room: usize) -> (Vec<Self>, usize) {
        let room = room.saturating_sub(self.heading().len());
        let (mut pieces, mut size, mut too_long) = (Vec::<Self>::new(), 0, 0);
        for (index, line) in self.lines.clone().zip(self.lines()) {
            let length = row(line).len();
            size += length;
            match pieces.last_mut() {
                _ if length > room => too_long += 1,
                Some(piece) if size <= room => piece.lines.end += 1,
                _ => {
                    pieces.push(Self { lines: index..index + 1, ..self.clone() });
                    size = length;
                }
            }
        }
        (pieces, too_long)
    }
}

/// A removed line has only its old number.
fn number(line: &DiffLine) -> u32 {
    if line.kind == LineKind::Removed { line.old_number } else { line.new_number }
}

fn row(line: &DiffLine) -> String {
    format!("{}{} | {}\n", line.kind.sign(), number(line), line.text)
}

impl Part {
    pub(super) fn text(&self) -> String {
        self.pieces.iter().map(Piece::text).collect()
    }

    pub(super) fn start(&self) -> Option<Location> {
        self.pieces.first().map(Piece::start)
    }

    pub fn check(&self, Citation { file, line, quote }: &Citation) -> Result<Cited, String> {
        let in_file = |name: &str| -> Vec<&Piece> {
            self.pieces.iter().filter(|piece| folded(&piece.file.path) == folded(name)).collect()
        };
        let unprefixed = ["./", "a/", "b/"].into_iter().filter_map(|lead| file.strip_prefix(lead));
        let pieces = ([file.as_str()].into_iter().chain(unprefixed).map(in_file))
            .find(|pieces| !pieces.is_empty())
            .ok_or_else(|| format!("it cites {}, which is not in the diff", one_line(file, 120)))?;
        let place = pieces[0].file.path.at(*line);
        let mut numbered: Vec<(&Piece, usize)> = (pieces.into_iter())
            .flat_map(|piece| (0..piece.lines.len()).map(move |index| (piece, index)))
            .filter(|(piece, index)| number(&piece.lines()[*index]) == *line)
            .collect();
        if numbered.is_empty() {
            return Err(format!("it cites {place}, which is not in the diff"));
        }
        // Where an old and a new line share the number and the words, the new one is meant.
        numbered.sort_by_key(|(piece, index)| piece.lines()[*index].kind == LineKind::Removed);
        let (piece, index) = (numbered.into_iter())
            .find(|(piece, index)| begins_in_first(quote, &piece.lines()[*index..]))
            .ok_or_else(|| {
                format!("it quotes “{}”, which is not at {place}", one_line(quote, 80))
            })?;
        let line = &piece.lines()[index];
        Ok(Cited {
            location: piece.file.path.at(line.new_number.max(1)),
            hunk: piece.hunk().id,
            text: line.text.to_string(),
        })
    }
}

/// A quotation may go on over the next lines, and may include the margin that we print.
fn begins_in_first(quote: &str, lines: &[DiffLine]) -> bool {
    let Some(first) = lines.first() else { return false };
    let other_side =
        if first.kind == LineKind::Removed { LineKind::Added } else { LineKind::Removed };
    let side = lines.iter().filter(|line| line.kind != other_side);
    let text = folded(&side.map(|line| &*line.text).collect::<Vec<_>>().join("\n"));
    let bare = regex!(r"(?m)^\s*(?:[+-]?[0-9]+ \||[+-])").replace_all(quote, "");
    [folded(quote), folded(&bare)].iter().any(|quote| {
        !quote.is_empty() && text.find(quote).is_some_and(|at| at < folded(&first.text).len())
    })
}
