//! Two versions of a file, cut into hunks as git would cut them.

use std::{borrow::Cow, collections::HashMap, ops::Range};

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::{
    domain::{
        change::{
            DiffLine, FileChange, FileStatus, Hunk, HunkId, LineEnding, LineKind, LineSpan, Size,
        },
        digest::Digest,
        path::{FileKind, RepoPath},
    },
    syntax::{outline, secrets},
};

const CONTEXT: u32 = 3;

pub fn compare(
    path: RepoPath,
    status: FileStatus,
    old_text: String,
    new_text: String,
) -> FileChange {
    let input = InternedInput::new(old_text.as_str(), new_text.as_str());
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let size =
        Size { added: diff.count_additions() as usize, removed: diff.count_removals() as usize };

    let sides = Sides {
        old: old_text.split_inclusive('\n').collect(),
        new: new_text.split_inclusive('\n').collect(),
    };
    let edits: Vec<_> = diff.hunks().collect();
    let mut occurrences = HashMap::new();
    let hunks = edits
        .chunk_by(|earlier, later| later.before.start - earlier.before.end <= 2 * CONTEXT)
        .filter_map(|group| sides.hunk(&path, group, &mut occurrences))
        .collect();
    let digest = Digest::of_parts([&*path, &old_text, &new_text]);
    FileChange { path, status, notes: Vec::new(), old_text, new_text, hunks, size, digest }
}

/// The same change with its secrets hidden, or `None` if it holds none. Ids stay as they are.
pub fn masked(file: &FileChange) -> Option<FileChange> {
    let (old_text, new_text) = match (secrets::mask(&file.old_text), secrets::mask(&file.new_text))
    {
        (Cow::Borrowed(_), Cow::Borrowed(_)) => return None,
        (old, new) => (old.into_owned(), new.into_owned()),
    };
    let (old, new): (Vec<_>, Vec<_>) = (old_text.lines().collect(), new_text.lines().collect());
    let mut hunks = file.hunks.clone();
    for line in hunks.iter_mut().flat_map(|hunk| &mut hunk.lines) {
        let before = old.get(line.old_number as usize - 1).filter(|_| line.kind != LineKind::Added);
        let after =
            new.get(line.new_number as usize - 1).filter(|_| line.kind != LineKind::Removed);
        // A row of a key may be recognisable on one side only.
        if let Some(hidden) = before.into_iter().chain(after).find(|text| ***text != *line.text) {
            line.text = (*hidden).into();
        }
    }
    Some(FileChange { old_text, new_text, hunks, ..file.clone() })
}

struct Sides<'a> {
    old: Vec<&'a str>,
    new: Vec<&'a str>,
}

impl Sides<'_> {
    fn hunk(
        &self,
        path: &RepoPath,
        edits: &[imara_diff::Hunk],
        occurrences: &mut HashMap<Digest, u32>,
    ) -> Option<Hunk> {
        let (first, last) = (edits.first()?, edits.last()?);
        let leading = first.before.start.min(CONTEXT);
        let trailing = (self.old.len() as u32 - last.before.end).min(CONTEXT);
        let old = first.before.start - leading..last.before.end + trailing;
        let new = first.after.start - leading..last.after.end + trailing;

        let mut lines = Vec::new();
        let (mut old_at, mut new_at) = (old.start, new.start);
        let mut take = |kind, count: u32| {
            for _ in 0..count {
                let raw = match kind {
                    LineKind::Added => self.new[new_at as usize],
                    _ => self.old[old_at as usize],
                };
                lines.push(diff_line(kind, raw, old_at + 1, new_at + 1));
                old_at += u32::from(kind != LineKind::Added);
                new_at += u32::from(kind != LineKind::Removed);
            }
        };
        let mut shown_to = old.start;
        for edit in edits {
            take(LineKind::Context, edit.before.start - shown_to);
            take(LineKind::Removed, edit.before.len() as u32);
            take(LineKind::Added, edit.after.len() as u32);
            shown_to = edit.before.end;
        }
        take(LineKind::Context, trailing);

        let changed = || lines.iter().filter(|line| line.kind != LineKind::Context);
        let content = Digest::of_parts(changed().flat_map(|line| [line.kind.sign(), &line.text]));
        let occurrence = occurrences.entry(content).and_modify(|count| *count += 1).or_insert(0);
        let id = Digest::of_parts([path.as_bytes(), content.as_ref(), &occurrence.to_le_bytes()]);
        let symbol = matches!(path.kind(), FileKind::Code | FileKind::Test)
            .then(|| self.symbol(changed()))
            .flatten();
        Some(Hunk { id: HunkId(id), old: span(old), new: span(new), lines, symbol })
    }

    /// Imports and blank lines often open a hunk, so a few lines are tried.
    fn symbol<'l>(&self, changed: impl Iterator<Item = &'l DiffLine>) -> Option<String> {
        let mut tried = changed.filter(|line| !line.text.trim().is_empty()).take(12);
        let name = tried.find_map(|line| match line.kind {
            LineKind::Removed => outline::enclosing(&self.old, line.old_number as usize - 1),
            _ => outline::enclosing(&self.new, line.new_number as usize - 1),
        });
        name.map(str::to_owned)
    }
}

fn diff_line(kind: LineKind, raw: &str, old_number: u32, new_number: u32) -> DiffLine {
    let (text, ending) = match (raw.strip_suffix("\r\n"), raw.strip_suffix('\n')) {
        (Some(text), _) => (text, LineEnding::CrLf),
        (_, Some(text)) => (text, LineEnding::Lf),
        _ => (raw, LineEnding::Missing),
    };
    DiffLine { kind, old_number, new_number, text: text.into(), ending }
}

/// An empty side is numbered by the line before it.
fn span(range: Range<u32>) -> LineSpan {
    LineSpan { start: range.start + u32::from(!range.is_empty()), count: range.len() as u32 }
}

/// A change of the given `(path, old, new)` texts, for tests of what builds on it.
#[cfg(test)]
pub fn change_of(files: &[(&str, &str, &str)]) -> crate::domain::change::Change {
    let file = |&(path, old, new): &(&str, &str, &str)| {
        let status = match (old, new) {
            ("", _) => FileStatus::Added,
            (_, "") => FileStatus::Deleted,
            _ => FileStatus::Modified,
        };
        compare(path.into(), status, old.into(), new.into()).into()
    };
    crate::domain::change::Change { files: files.iter().map(file).collect(), commits: Vec::new() }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn hunks(old: &str, new: &str) -> Vec<Hunk> {
        change_of(&[("a.py", old, new)]).files[0].hunks.clone()
    }

    fn numbered(range: Range<u32>) -> String {
        range.map(|number| format!("line {number}\n")).collect()
    }

    #[test]
    fn spans_are_numbered_as_git_numbers_them() {
        let spans = |old: &str, new: &str| -> Vec<_> {
            hunks(old, new)
                .iter()
                .map(|h| (h.old.start, h.old.count, h.new.start, h.new.count))
                .collect()
        };
        let old = numbered(1..21);
        assert_eq!(spans("", "a\nb\n"), [(0, 0, 1, 2)]);
        assert_eq!(
            spans(&old, &old.replace("line 5\n", "").replace("line 12", "x")),
            [(2, 14, 2, 13)]
        );
        let apart = old.replace("line 5\n", "").replace("line 13", "x");
        assert_eq!(spans(&old, &apart), [(2, 7, 2, 6), (10, 7, 9, 7)]);
    }

    #[test]
    fn a_hunk_keeps_its_id_when_lines_move_and_loses_it_when_it_changes() {
        let old = numbered(1..21);
        let edited = old.replace("line 15", "x");
        let id = hunks(&old, &edited)[0].id;
        assert_eq!(hunks(&old, &format!("top\n{edited}"))[1].id, id);
        assert_ne!(hunks(&old, &old.replace("line 15", "y"))[0].id, id);
    }

    #[test]
    fn masking_hides_a_row_of_a_key_whose_header_is_outside_the_hunk() {
        let mark = |word| format!("-----{word} PRIVATE KEY-----\n");
        let rows = format!("{}\n", "q7Lm2Zr9Tb4Kx8Wc1N".repeat(3)).repeat(9);
        let key = |last: &str| [&mark("BEGIN"), &rows, last, &mark("END")].concat();
        let change = change_of(&[("id.pem", &key("Zq9=\n"), &key("Yp8=\n"))]);
        let (raw, hidden) = (&change.files[0].hunks[0], masked(&change.files[0]).unwrap());
        let shown: String = hidden.hunks[0].lines.iter().map(|line| &*line.text).collect();
        assert_eq!(shown.trim_start_matches('*'), mark("END").trim_end());
        assert_eq!(hidden.hunks[0].id, raw.id);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn applying_the_hunks_gives_the_new_text(old in "([abc]\n){0,30}", new in "([abc]\n){0,30}") {
            let mut lines: Vec<&str> = old.lines().collect();
            let hunks = hunks(&old, &new);
            for hunk in hunks.iter().rev() {
                let start = hunk.lines[0].old_number as usize - 1;
                let kept = hunk.lines.iter().filter(|line| line.kind != LineKind::Removed);
                lines.splice(start..start + hunk.old.count as usize, kept.map(|line| &*line.text));
            }
            prop_assert_eq!(lines, new.lines().collect::<Vec<_>>());
        }
    }
}
