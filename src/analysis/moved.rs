//! Code that left one place in a change and arrived, the same, in another.

use std::{
    collections::{HashMap, VecDeque},
    ops::Range,
};

use serde::{Deserialize, Serialize};

use super::generated;
use crate::domain::{
    change::{Change, DiffLine, FileChange, Hunk, HunkId, LineKind, Size},
    location::Location,
};

/// Fewer telling lines than this are alike by chance.
const FEWEST_LINES: usize = 3;
/// How many of the places that start alike are compared. The limit keeps the search linear.
const MOST_TRIED: usize = 8;

/// One end of a move.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    /// `Added` where it arrived, `Removed` where it left. Only lines of this kind belong to it.
    pub kind: LineKind,
    /// Places among the lines of its hunk.
    pub lines: Range<usize>,
    /// Where the other end starts, numbered as on its own side.
    pub other_end: Location,
    /// What the two ends of one move share.
    pub id: usize,
}

impl Block {
    pub fn count_in(&self, hunk: &Hunk) -> usize {
        hunk.lines[self.lines.clone()].iter().filter(|line| line.kind == self.kind).count()
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Moves {
    /// In the order of kind, then of place.
    blocks: HashMap<HunkId, Vec<Block>>,
    sizes: HashMap<HunkId, Size>,
}

impl Moves {
    /// Each removed line accounts for one added line at most, so a second copy is new code.
    pub fn of(change: &Change) -> Self {
        let (mut moves, size) = (Self::default(), change.size());
        if size.added.min(size.removed) < FEWEST_LINES {
            return moves;
        }
        let files = change.files.iter().map(|file| &**file);
        let files: Vec<_> = files.filter(|file| generated::sort_of(file).is_none()).collect();
        let (removed, added) = (side(&files, LineKind::Removed), side(&files, LineKind::Added));
        let mut sources = Sources::new(&removed);
        let mut at = 0;
        while at < added.len() {
            let Some(from) = sources.take(&added[at..]) else {
                at += 1;
                continue;
            };
            let to = &added[at..at + from.len()];
            at += from.len();
            // Indenting code where it stands puts it under another condition, which is a change.
            if from[0].hunk.id != to[0].hunk.id || from[0].indent == to[0].indent {
                moves.note(at, LineKind::Removed, from, &to[0]);
                moves.note(at, LineKind::Added, to, &from[0]);
            }
        }
        for blocks in moves.blocks.values_mut() {
            blocks.sort_by_key(|block| (block.kind == LineKind::Added, block.lines.start));
        }
        moves
    }

    fn note(&mut self, id: usize, kind: LineKind, lines: &[Line], other: &Line) {
        let [first, .., last] = lines else { return };
        let (hunk, lines) = (first.hunk, first.place..last.place + 1);
        let (size, there) =
            (self.sizes.entry(hunk.id).or_default(), &other.hunk.lines[other.place]);
        let (count, number) = match kind {
            LineKind::Added => (&mut size.added, there.old_number),
            _ => (&mut size.removed, there.new_number),
        };
        let block = Block { kind, lines, other_end: other.file.path.at(number), id };
        *count += block.count_in(hunk);
        self.blocks.entry(hunk.id).or_default().push(block);
    }

    /// The added lines of the whole change that were only moved.
    pub fn total(&self) -> usize {
        self.sizes.values().map(|size| size.added).sum()
    }

    /// The lines of one hunk that were only moved.
    pub fn in_hunk(&self, hunk: HunkId) -> Size {
        self.sizes.get(&hunk).copied().unwrap_or_default()
    }

    pub fn in_file(&self, file: &FileChange) -> Size {
        file.hunks.iter().map(|hunk| self.in_hunk(hunk.id)).sum()
    }

    /// The block that holds the line at `place` in `hunk`.
    pub fn block_at(&self, hunk: &Hunk, place: usize) -> Option<&Block> {
        let (blocks, kind) = (self.blocks.get(&hunk.id)?, hunk.lines.get(place)?.kind);
        let found = blocks.partition_point(|block| {
            (block.kind == LineKind::Added, block.lines.end) <= (kind == LineKind::Added, place)
        });
        blocks.get(found).filter(|block| block.kind == kind && block.lines.contains(&place))
    }
}

/// A line that is not blank, on one side of the change.
struct Line<'a> {
    file: &'a FileChange,
    hunk: &'a Hunk,
    place: usize,
    text: &'a str,
    indent: usize,
    is_telling: bool,
    /// Whether it directly follows the line before it in the list.
    follows: bool,
}

/// A bracket or an `end` stands everywhere, and says nothing of where code came from.
fn is_telling(text: &str) -> bool {
    text.chars().filter(|character| character.is_alphanumeric()).nth(4).is_some()
}

/// The lines of one kind, with the trivial ones that the diff happened to match between them.
fn side<'a>(files: &[&'a FileChange], kind: LineKind) -> Vec<Line<'a>> {
    let mut lines = Vec::new();
    for (file, hunk) in files.iter().flat_map(|file| file.hunks.iter().map(move |h| (*file, h))) {
        let mut follows = false;
        for (place, DiffLine { kind: own, text: whole, .. }) in hunk.lines.iter().enumerate() {
            let text = whole.trim();
            if text.is_empty() || ![kind, LineKind::Context].contains(own) {
                continue;
            }
            let (indent, is_telling) = (whole.len() - whole.trim_start().len(), is_telling(text));
            let belongs = *own == kind || follows && !is_telling;
            if belongs {
                lines.push(Line { file, hunk, place, text, indent, is_telling, follows });
            }
            follows = belongs;
        }
    }
    lines
}

/// The removed lines that no move has claimed yet.
struct Sources<'a> {
    lines: &'a [Line<'a>],
    by_opening: HashMap<[&'a str; FEWEST_LINES], VecDeque<usize>>,
    is_taken: Vec<bool>,
}

impl<'a> Sources<'a> {
    fn new(lines: &'a [Line<'a>]) -> Self {
        let mut by_opening: HashMap<_, VecDeque<_>> = HashMap::new();
        for start in 0..lines.len() {
            if let Some(opening) = opening(&lines[start..]) {
                by_opening.entry(opening).or_default().push_back(start);
            }
        }
        Self { lines, by_opening, is_taken: vec![false; lines.len()] }
    }

    /// Claims the longest block that `added` starts with.
    fn take(&mut self, added: &[Line<'a>]) -> Option<&'a [Line<'a>]> {
        let starts = self.by_opening.get_mut(&opening(added)?)?;
        let free = std::iter::from_fn(|| starts.pop_front()).filter(|at| !self.is_taken[*at]);
        let tried: Vec<usize> = free.take(MOST_TRIED).collect();
        tried.iter().rev().for_each(|start| starts.push_front(*start));
        let blocks = tried.into_iter().rev().map(|at| at..at + self.shared_length(at, added));
        let block = blocks.max_by_key(Range::len)?;
        let lines = &self.lines[block.clone()];
        lines.iter().filter(|line| line.is_telling).nth(FEWEST_LINES - 1)?;
        self.is_taken[block].fill(true);
        Some(lines)
    }

    /// A block may be indented as a whole, but a line that changes its nesting ends it.
    fn shared_length(&self, start: usize, added: &[Line]) -> usize {
        let nesting = |pair: &[Line]| pair[1].indent.cmp(&pair[0].indent);
        let pairs = self.lines[start..].windows(2).zip(added.windows(2));
        let same = pairs.zip(&self.is_taken[start + 1..]).take_while(|((old, new), is_taken)| {
            !**is_taken
                && old[1].follows
                && new[1].follows
                && old[1].text == new[1].text
                && nesting(old) == nesting(new)
        });
        1 + same.count()
    }
}

/// What a block that started here would be looked up by.
fn opening<'a>(lines: &[Line<'a>]) -> Option<[&'a str; FEWEST_LINES]> {
    let first = lines.first_chunk::<FEWEST_LINES>()?;
    (first[0].is_telling && first[1..].iter().all(|line| line.follows))
        .then(|| first.each_ref().map(|line| line.text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::diff::change_of;

    const SHIP: &str = "def ship(parcel):\n    label = print_label(parcel)\n\n    \
                        if parcel.is_heavy:\n        book_freight(label)\n    notify(parcel.owner)\n";

    fn total(files: &[(&str, &str, &str)]) -> usize {
        Moves::of(&change_of(files)).total()
    }

    fn indented(text: &str) -> String {
        text.lines().map(|line| format!("    {line}\n")).collect()
    }

    #[test]
    fn each_end_of_a_move_names_the_other() {
        let change = change_of(&[("a.py", SHIP, ""), ("b.py", "", &format!("LIMIT = 3\n{SHIP}"))]);
        let moves = Moves::of(&change);
        let (left, arrived) = (&change.files[0].hunks[0], &change.files[1].hunks[0]);
        assert_eq!(
            [left, arrived].map(|hunk| moves.in_hunk(hunk.id).to_string()),
            ["+0 −6", "+6 −0"]
        );
        let other_end = |hunk, place| moves.block_at(hunk, place).map(|b| b.other_end.to_string());
        assert_eq!(other_end(left, 5).as_deref(), Some("b.py:2"));
        assert_eq!(other_end(arrived, 1).as_deref(), Some("a.py:1"));
        assert_eq!(other_end(arrived, 0), None);
    }

    #[test]
    fn a_block_may_be_indented_on_its_way_but_not_where_it_stands() {
        let nested = format!("class Depot:\n{}", indented(SHIP));
        assert_eq!(total(&[("a.py", SHIP, ""), ("b.py", "", &nested)]), 6);
        assert_eq!(total(&[("a.py", SHIP, &nested)]), 0);
    }

    #[test]
    fn a_line_that_was_edited_or_nested_on_the_way_is_new() {
        for edited in
            [SHIP.replace("owner", "sender"), SHIP.replace("    notify", "        notify")]
        {
            assert_eq!(total(&[("a.py", SHIP, ""), ("b.py", "", &edited)]), 5, "{edited}");
        }
    }

    #[test]
    fn a_second_copy_is_new() {
        assert_eq!(total(&[("a.py", SHIP, ""), ("b.py", "", SHIP), ("c.py", "", SHIP)]), 6);
    }

    #[test]
    fn brackets_and_stray_lines_are_no_move() {
        let tail = "        return None;\n      }\n    }\n  }\n}\n";
        let (old, new) = (format!("fn first() {{\n{tail}"), format!("fn second() {{\n{tail}"));
        assert_eq!(total(&[("a.rs", &old, ""), ("b.rs", "", &new)]), 0);
    }

    #[test]
    fn one_line_repeated_many_times_is_matched_in_one_pass() {
        let many = "retry(request)\n".repeat(50_000);
        let broken_up = "retry(request)\nretry(request)\nretry(request)\npause()\n".repeat(10_000);
        assert_eq!(total(&[("a.py", &many, ""), ("b.py", "", &broken_up)]), 30_000);
    }
}
