//! The lines that a pointing question offers. They follow each other with no gap, blank lines and
//! comments included: gaps show where functions and blocks end, and a good guess needs no more.

use regex::regex;

use super::{
    changed::Changed,
    draft::{Answers, Draft, Line},
};
use crate::domain::quiz::question::PLACES;

/// With fewer wrong lines than this, a guess would be too good.
const FEWEST_WRONG: usize = 3;
/// How many lines on either side of the answer may count as right with it.
const MOST_BESIDE: usize = 3;

/// Fills in the lines between a draft's statements, as far as the first that could be argued for.
pub fn close_gaps(file: &Changed, mut draft: Draft) -> Option<Draft> {
    let (Answers::Point { right, others }, false) = (&mut draft.answers, draft.is_among_parts)
    else {
        return Some(draft);
    };
    let at = Some(right.place.at.line).filter(|_| *right.place.at.file == *file.file.path)?;
    let is_wrong = |line: u32| {
        let says_nothing = !regex!(r"\w").is_match(file.code_at(line));
        let statement = file.statement_of(line).filter(|_| !says_nothing);
        statement.is_none_or(|start| others.iter().any(|other| other.place.at.line == start))
    };
    let side = |numbers: &mut dyn Iterator<Item = u32>| {
        let mut lines = numbers.take(PLACES - 1).map_while(|number| file.line(number)).peekable();
        let doubtful = std::iter::from_fn(|| lines.next_if(|line| !is_wrong(line.place.at.line)));
        let mut found: Vec<_> =
            doubtful.take(MOST_BESIDE).map(|line| Line { is_also_right: true, ..line }).collect();
        found.extend(lines.take_while(|line| is_wrong(line.place.at.line)));
        found
    };
    *others = [side(&mut (1..at).rev()), side(&mut (at + 1..))].concat();
    let wrong = others.iter().filter(|line| !line.is_also_right).count();
    (wrong >= FEWEST_WRONG.max(others.len() - wrong)).then_some(draft)
}
