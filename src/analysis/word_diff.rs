//! Which words differ between a removed line and the added line that replaced it.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use regex::regex;

use crate::domain::change::{DiffLine, LineKind};

const LONGEST_LINE: usize = 2000;
/// How far into a run of added lines a removed line's replacement is looked for.
const REACH: usize = 8;

/// The line on the other side that line `index` is a rewording of.
pub fn counterpart(lines: &[DiffLine], index: usize) -> Option<usize> {
    let kind = lines.get(index)?.kind;
    let run_start =
        |end: usize, kind| end - lines[..end].iter().rev().take_while(|l| l.kind == kind).count();
    let run_end =
        |start: usize, kind| start + lines[start..].iter().take_while(|l| l.kind == kind).count();
    let (offset, others) = match kind {
        LineKind::Context => return None,
        LineKind::Removed => {
            let end = run_end(index, kind);
            (index - run_start(index, kind), end..run_end(end, LineKind::Added))
        }
        LineKind::Added => {
            let start = run_start(index, kind);
            (index - start, run_start(start, LineKind::Removed)..start)
        }
    };
    let opposite = others.start + offset;
    let near = others.start.max(opposite.saturating_sub(REACH))..others.end.min(opposite + REACH);
    let alike = near.filter_map(|other| {
        let differing = changed_words(&lines[index].text, &lines[other].text)?;
        let bytes: usize = differing.iter().map(Range::len).sum();
        Some((bytes, other.abs_diff(opposite), other))
    });
    alike.min().map(|(_, _, other)| other)
}

/// The byte ranges of `line` that `other` lacks. `None` if the two have too little in common for
/// marks to help.
pub fn changed_words(line: &str, other: &str) -> Option<Vec<Range<usize>>> {
    if line.len().max(other.len()) > LONGEST_LINE {
        return None;
    }
    let token = regex!(r"\w+|\s+|.");
    let tokens: Vec<_> = token.find_iter(line).collect();
    let mut input = InternedInput::default();
    input.update_before(tokens.iter().map(|token| token.as_str()));
    input.update_after(token.find_iter(other).map(|token| token.as_str()));
    let diff = Diff::compute(Algorithm::Myers, &input);
    let removed = diff.hunks().map(|hunk| hunk.before).filter(|range| !range.is_empty());
    let ranges: Vec<_> = removed
        .map(|range| tokens[range.start as usize].start()..tokens[range.end as usize - 1].end())
        .collect();

    let ink = |text: &str| text.bytes().filter(|byte| !byte.is_ascii_whitespace()).count();
    let shared = ink(line) - ranges.iter().map(|range| ink(&line[range.clone()])).sum::<usize>();
    (shared > 0 && shared * 4 >= ink(line) + ink(other)).then_some(ranges)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::diff::change_of;

    #[test]
    fn marks_whole_words_and_nothing_in_unrelated_lines() {
        let line = "limit = days(30) # 期限";
        let marked = changed_words(line, "limit = days(14) # 期限").unwrap();
        assert_eq!(marked.iter().map(|range| &line[range.clone()]).collect::<Vec<_>>(), ["30"]);
        assert_eq!(changed_words(line, "return None"), None);
    }

    #[test]
    fn a_line_is_paired_with_its_rewording_and_not_its_neighbour() {
        let change = change_of(&[("a.py", "pay(order, total)\n", "check()\npay(order, amount)\n")]);
        let lines = &change.files[0].hunks[0].lines;
        assert_eq!([0, 1, 2].map(|index| counterpart(lines, index)), [Some(2), None, Some(0)]);
    }
}
