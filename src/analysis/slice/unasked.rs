//! Code that was added between two rounds and answers no finding of the earlier one.

use std::collections::HashSet;

use super::units::Unit;
use crate::{
    domain::{
        change::Change,
        findings::{
            finding::{Evidence, Finding},
            rule::Rule,
        },
        path::FileKind,
        text::{clipped, counted},
    },
    syntax::{outline, words},
};

/// How far a fix outside any definition may lie from the flagged line.
const NEAR: u32 = 3;

/// `between` runs from the earlier round to now, and `slice` from the slice's start.
pub fn findings(between: &Change, slice: &Change, earlier: &[Finding], round: u8) -> Vec<Finding> {
    // A red run or a false claim has no place in the code, so any change may answer it.
    if earlier.iter().any(|finding| matches!(finding.rule, Rule::EndedRed | Rule::ClaimFailedRun)) {
        return Vec::new();
    }
    let source = between.files.iter().filter(|file| file.path.kind().is_source());
    let units = source.flat_map(|file| Unit::all_in(file));
    let (mut answers, mut rest): (Vec<_>, Vec<_>) =
        units.partition(|unit| earlier.iter().any(|finding| lies_at(unit, finding)));
    // What an answer needs, and what tests it, is part of it.
    while let Some(index) =
        rest.iter().position(|unit| answers.iter().any(|answer| serves(unit, answer)))
    {
        answers.push(rest.remove(index));
    }
    rest.iter().filter_map(|unit| finding(unit, slice, round)).collect()
}

fn lies_at(unit: &Unit, finding: &Finding) -> bool {
    let is_about_tests =
        matches!(finding.rule, Rule::UntestedChange | Rule::TestDeleted | Rule::ClaimNoRun);
    if is_about_tests && is_test(unit) {
        return true;
    }
    if *finding.location.file != *unit.file.path {
        return false;
    }
    let (old, line): (Vec<&str>, _) = (unit.file.old_text.lines().collect(), finding.location.line);
    let is_near = || unit.lines.iter().any(|added| added.old_number.abs_diff(line) <= NEAR);
    match (outline::enclosing(&old, line.saturating_sub(1) as usize), unit.name) {
        (_, None) => is_near(),
        (Some(flagged), Some(name)) if flagged == name => true,
        // The flagged definition may have been renamed, or the flagged line replaced by one.
        (Some(flagged), Some(_)) => {
            is_near() && !words::identifiers(&unit.file.new_text).any(|name| name == flagged)
        }
        (None, Some(_)) => is_near() && unit.new_definition().is_none(),
    }
}

fn is_test(unit: &Unit) -> bool {
    unit.file.path.kind() == FileKind::Test
        || unit.lines.iter().any(|line| line.text.contains("test]"))
}

fn serves(unit: &Unit, answer: &Unit) -> bool {
    let names = |user: &Unit, name: &str| {
        user.lines.iter().any(|line| words::identifiers(&line.text).any(|word| word == name))
    };
    // Outside a definition, a line such as `RATE = 3` gives its first word a meaning.
    let defined = unit
        .name
        .or_else(|| words::identifiers(&unit.lines[0].text).next().filter(|word| word.len() > 3));
    defined.is_some_and(|name| names(answer, name))
        || answer.name.is_some_and(|name| {
            names(unit, name) && (is_test(unit) || unit.new_definition().is_none())
        })
}

/// `None` if the lines only put back what the slice had taken out.
fn finding(unit: &Unit, slice: &Change, round: u8) -> Option<Finding> {
    let file = slice.file(&unit.file.path)?;
    let new: HashSet<u32> =
        file.hunks.iter().flat_map(|hunk| hunk.added()).map(|line| line.new_number).collect();
    let first = unit.lines.iter().find(|line| new.contains(&line.new_number))?;
    let location = file.path.at(first.new_number);
    let place = unit.name.map_or(String::new(), |name| format!(" in {name}"));
    let message = format!(
        "Added after round {round}, and answers no finding: {}{place}",
        counted(unit.lines.len(), "line")
    );
    Some(Finding {
        hunk: file.hunk_at(first.new_number).map(|hunk| hunk.id),
        evidence: vec![Evidence::new("Added", location.clone(), clipped(&unit.text(), 400))],
        ..Finding::new(
            Rule::UnaskedChange,
            location,
            unit.text(),
            message,
            "Read it, or move it to a slice of its own.",
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        analysis::{diff::change_of, testing::described},
        domain::location::Location,
    };

    const START: &str = "def total():\n    return 1\n";
    const FIRST: &str =
        "def total():\n    return 2\n\ndef refund():\n    raise NotImplementedError\n";

    fn pointed_out(now: &str) -> String {
        let from = |old| change_of(&[("a.py", old, now)]);
        let stub = Finding::new(Rule::Stub, Location::new("a.py", 5), "", "", "");
        described(&findings(&from(FIRST), &from(START), &[stub], 1))
    }

    #[test]
    fn a_fix_its_helper_and_a_restored_line_are_asked_for() {
        let now = "import math\nRATE = 3\ndef total():\n    return 1\n\ndef refund():\n    return share()\n\n@cache\ndef share():\n    return RATE\n";
        assert_eq!(pointed_out(now), "");
    }

    #[test]
    fn a_new_function_right_beside_the_fix_is_not() {
        let now = "def total():\n    return 2\n\ndef refund():\n    return 5\n\ndef loyalty():\n    return refund()\n";
        insta::assert_snapshot!(pointed_out(now));
    }
}
