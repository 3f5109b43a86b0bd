//! Lays out the rows of one file.

use std::collections::HashMap;

use super::{
    gutter::Gutter,
    layout::Layout,
    row::{DiffRow, Filter, RowKind, is_on, line_from},
};
use crate::{
    analysis::generated,
    domain::{
        change::{FileChange, Hunk, HunkId},
        decision::comment::PlacedComment,
        findings::finding::FindingState,
        spec::trace::{Part, Tracing},
    },
    render::view::phrases,
    review::snapshot::Snapshot,
};

pub struct Builder<'a> {
    snapshot: &'a Snapshot,
    filter: &'a Filter,
    layout: &'a Layout,
    comments: &'a [PlacedComment],
    /// The findings that stand in each hunk, by their places in the snapshot.
    findings: HashMap<HunkId, Vec<u32>>,
}

pub struct FileRows {
    pub rows: Vec<DiffRow>,
    /// Why it is folded, if it is.
    pub fold: Option<&'static str>,
}

impl<'a> Builder<'a> {
    pub fn new(
        snapshot: &'a Snapshot,
        filter: &'a Filter,
        layout: &'a Layout,
        comments: &'a [PlacedComment],
    ) -> Self {
        let mut findings: HashMap<HunkId, Vec<u32>> = HashMap::new();
        for (finding, index) in snapshot.findings.iter().zip(0..) {
            if let Some(hunk) =
                finding.hunk.filter(|_| !matches!(finding.state, FindingState::Resolved(_)))
            {
                findings.entry(hunk).or_default().push(index);
            }
        }
        Self { snapshot, filter, layout, comments, findings }
    }

    /// `None` if the filter leaves nothing of the file at this place in the change.
    pub fn file(&self, file: u32) -> Option<FileRows> {
        let change = &self.snapshot.code.change.files[file as usize];
        let mut shown: Vec<_> = change.hunks.iter().zip(0..).collect();
        shown.retain(|(hunk, _)| self.filter.admits(hunk.id, self.snapshot));
        if shown.is_empty() && *self.filter != Filter::All {
            return None;
        }
        let mut comments: Vec<_> = self.comments.iter().zip(0..).collect();
        comments.retain(|(placed, _)| *placed.at.file == *change.path);
        // Nothing that a finding or a comment is about is hidden unasked.
        let is_remarked = !comments.is_empty()
            || shown.iter().any(|(hunk, _)| self.findings.contains_key(&hunk.id));
        let usual = generated::sort_of(change).filter(|_| !is_remarked);
        let chosen = self.layout.folds.get(&change.path);
        let fold = chosen.map_or(usual, |is_folded| is_folded.then_some(usual.unwrap_or_default()));
        let fold = fold.filter(|_| !shown.is_empty());
        shown.retain(|_| fold.is_none());

        let first = shown.first().map_or(u32::MAX, |(_, index)| *index);
        let header = DiffRow { file, hunk: first, kind: RowKind::FileHeader, piece: 0 };
        let (mut rows, mut outside) = (vec![header], Outside::of(change, self.layout));
        for (found, hunk) in shown {
            for (kind, pieces) in self.kinds(change, found, outside.around(hunk as usize)) {
                rows.extend((0..pieces).map(|piece| DiffRow { file, hunk, kind, piece }));
            }
        }
        for (placed, index) in comments.into_iter().rev() {
            if let Some(above) = row_above(placed, &rows, change) {
                let comment = DiffRow { kind: RowKind::Comment(index), piece: 0, ..rows[above] };
                rows.insert(above + 1, comment);
            }
        }
        rows.push(DiffRow { kind: RowKind::Gap, ..header });
        Some(FileRows { rows, fold })
    }

    /// What a hunk shows, each with its number of pieces.
    fn kinds(
        &self,
        file: &FileChange,
        hunk: &Hunk,
        [above, below]: [Vec<(RowKind, u16)>; 2],
    ) -> Vec<(RowKind, u16)> {
        let findings = self.findings.get(&hunk.id).into_iter().flatten();
        let mut kinds = vec![(RowKind::HunkHeader, 1)];
        kinds.extend(findings.map(|index| (RowKind::Finding(*index), 1)).chain(above));
        let moves = &self.snapshot.code.moves;
        let starts_move = |place: &u32| {
            let place = *place as usize;
            moves.block_at(hunk, place).is_some_and(|block| block.lines.start == place)
        };
        let parts = self.snapshot.code.tracings.parts(hunk.id);
        let part_at = |place: u32| parts.partition_point(|part| part.lines.end <= place as usize);
        let is_hidden =
            |place| parts.get(part_at(place)).is_some_and(|part| !self.filter.admits_part(part));
        let mut proved: Vec<_> = self.snapshot.verified.parts().iter().zip(0..).collect();
        proved.retain(|(part, _)| part.hunk == hunk.id);
        for shown in self.layout.arrange(hunk) {
            if shown.places().all(is_hidden) {
                match kinds.last_mut() {
                    Some((RowKind::Hidden(_, count), _)) => *count += 1,
                    _ => kinds.push((RowKind::Hidden(shown.line, 1), 1)),
                }
                continue;
            }
            let is_headed = |place: &u32| self.is_headed(parts, part_at(*place), *place);
            kinds.extend(
                shown.places().filter(is_headed).map(|place| (RowKind::PartHeader(place), 1)),
            );
            let begun =
                proved.extract_if(.., |(part, _)| shown.lines(hunk).any(|line| part.has(line)));
            kinds.extend(begun.map(|(_, index)| (RowKind::Held(index), 1)));
            kinds.extend(shown.places().filter(starts_move).map(|place| (RowKind::Move(place), 1)));
            let is_moved = |place: u32| moves.block_at(hunk, place as usize).is_some();
            if self.layout.folds_moves && shown.places().all(is_moved) {
                continue;
            }
            let pieces = shown.lines(hunk).map(|line| self.layout.pieces(file, &line.text));
            kinds.push((RowKind::Line(shown), pieces.max().unwrap_or(1)));
        }
        kinds.extend(below);
        kinds
    }

    /// Whether a part begins at `place` that needs more said of it than the gutter can.
    fn is_headed(&self, parts: &[Part], index: usize, place: u32) -> bool {
        let begins =
            |part: &&Part| part.lines.start == place as usize && self.filter.admits_part(part);
        let Some(part) = parts.get(index).filter(begins) else { return false };
        let differs =
            |other: &Part| phrases::tracing(&other.tracing) != phrases::tracing(&part.tracing);
        let before = index.checked_sub(1).map(|index| &parts[index]);
        let needs_words = self.layout.gutter == Gutter::Marks || part.tracing == Tracing::Untraced;
        before.is_some_and(|before| !self.filter.admits_part(before))
            || needs_words && before.map_or_else(|| parts.iter().any(differs), differs)
    }
}

/// A comment goes under the last of its lines that is shown. One that is on no hunk goes under the
/// file's name, and one on a hidden hunk is hidden with it.
fn row_above(placed: &PlacedComment, rows: &[DiffRow], file: &FileChange) -> Option<usize> {
    rows.iter().rposition(|row| row.is_under(placed, file)).or_else(|| {
        let mut lines = file.hunks.iter().flat_map(|hunk| &hunk.lines);
        (!lines.any(|line| is_on(placed, line))).then_some(0)
    })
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
    fn around(&mut self, index: usize) -> [Vec<(RowKind, u16)>; 2] {
        let (hunks, more) = (&self.file.hunks, self.layout.context);
        let end_of = |hunk: &Hunk| hunk.new.start + hunk.new.count;
        let (start, end) = (hunks[index].new.start, end_of(&hunks[index]));
        let floor =
            index.checked_sub(1).map_or(1, |earlier| end_of(&hunks[earlier])).max(self.next);
        self.next = hunks.get(index + 1).map_or(u32::MAX, |later| later.new.start).min(end + more);
        let row = |number: u32| {
            let at = *self.starts.get((number as usize).checked_sub(1)?)?;
            Some((
                RowKind::Context(number, at as u32),
                self.layout.pieces(self.file, line_from(self.file, at as u32)),
            ))
        };
        [start.saturating_sub(more).max(floor)..start, end..self.next]
            .map(|lines| lines.map_while(row).collect())
    }
}
