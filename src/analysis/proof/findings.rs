//! The findings that a proof's results amount to.

use super::{
    comparison::{Fate, Suspect},
    results::{Results, Tests},
    test_name::{self, WHOLE_SUITE},
    undo::Undo,
};
use crate::{
    analysis::{
        checks::outcome,
        conduct::Excuse,
        rules::test_edits::{OldTest, TestEdit},
        scenarios::Case,
    },
    domain::{
        change::LineKind,
        checks::proof::{PartResult, ProofFinding},
        findings::{
            finding::{About, Finding},
            rule::Rule,
        },
        ledger::check_result::names,
        location::Location,
        text::{clipped, counted, one_line, some_of},
    },
    formats::runner::sections::has_word,
};

const QUOTED_LINES: usize = 8;

/// `old` are the results of the old tests on the new code, and `others` the review's findings.
/// `None` if it tells a person only what they have decided already.
pub fn of_suspect(
    suspect: &Suspect,
    at: Location,
    old: &Results,
    others: &[Finding],
) -> Option<ProofFinding> {
    let Suspect { test, rule, severity, fate, edit, failing, missing } = suspect;
    let name = quoted(test);
    let what = match fate {
        Fate::Kept if test == WHOLE_SUITE => "The tests were changed".to_owned(),
        Fate::Kept if edit.is_none() => format!("What {name} relies on was changed"),
        Fate::Kept => format!("{name} was rewritten"),
        Fate::Weakened => format!("{name} was weakened"),
        Fate::LostCases => format!("{name} runs fewer cases than on the base"),
        Fate::Skipped => format!("{name} was switched off"),
        Fate::Deleted => format!("{name} was deleted"),
        Fate::Unreached | Fate::Vanished => format!("{name} ran on the base and does not run now"),
    };
    let result = match failing.is_empty() {
        false => "; as it was, it fails on the new code",
        true if missing.iter().all(|case| old.has_passed(case)) => "; as it was, it still passes",
        true => "",
    };
    let fix = match rule {
        Rule::TestDropped => "Let the test run again, and make it pass.",
        _ => {
            "Fix the code so that the test passes as it was, unless this behaviour was asked to change."
        }
    };
    let finding =
        Finding::new(*rule, at, format!("{test} {fate:?} {}", failing.len()), what + result, fix);
    let finding = Finding { severity: *severity, ..finding }
        .with("Test", listed(if failing.is_empty() { missing } else { failing }))
        .with("Before", edit.map(lost_lines).unwrap_or_default())
        .with("Output", first_output(failing, old));
    let has_same_cause = |other: &&Finding| match &other.about {
        Some(About::Test(name)) => {
            edit.is_some_and(|old| old.case.name == *name) || has_word(test, name)
        }
        _ => !missing.is_empty() && matches!(other.rule, Rule::TestDropped | Rule::TestSkipped),
    };
    let nearby = others
        .iter()
        .filter(|other| other.location.file == finding.location.file && !other.is_restored);
    let same: Vec<_> = nearby.filter(has_same_cause).collect();
    let is_decided = failing.is_empty() && same.iter().any(|other| other.is_decided());
    (!is_decided).then(|| ProofFinding {
        item: Some(test.clone()),
        tests: if *rule == Rule::TestDropped { missing.clone() } else { Tests::new() },
        replaces: same.iter().map(|other| other.id).collect(),
        ..finding.into()
    })
}

fn lost_lines(OldTest { case, edit, .. }: &OldTest) -> String {
    let now = if let TestEdit::Rewritten { new, .. } = edit { &*new.text } else { "" };
    let lost = case.text.lines().map(str::trim).filter(|line| !now.contains(line));
    lost.take(QUOTED_LINES).map(|line| clipped(line, 200)).collect::<Vec<_>>().join("\n")
}

/// `broken` fail on the change and pass without it, and `old_failures` fail on both.
pub fn of_excuse(
    excuse: &Excuse,
    broken: &Tests,
    old_failures: &Tests,
    now: &Results,
    others: &[Finding],
) -> Option<ProofFinding> {
    let is_said = |test: &str| has_word(&excuse.text, test_name::title(test));
    let was_seen =
        |test: &str| excuse.failed_tests.iter().any(|seen| names(seen, test) || names(test, seen));
    let names_some = excuse.failed_tests.iter().chain(now.failed.keys()).any(|test| is_said(test));
    let is_meant = |test: &&String| match () {
        () if names_some => is_said(test),
        () if excuse.failed_tests.is_empty() || *test == WHOLE_SUITE => {
            excuse.is_of_last_run && old_failures.is_empty()
        }
        () => was_seen(test),
    };
    let tests: Tests = broken.iter().filter(is_meant).cloned().collect();
    let first = tests.first()?;
    let subject = match tests.len() {
        1 => format!("{} was called pre-existing, and passes", quoted(first)),
        count => format!("{count} failing tests were called pre-existing, and pass"),
    };
    let fix = "The change broke it. Fix that, and take the excuse back.";
    let finding = Finding::new(
        Rule::ExcuseFalse,
        excuse.location.clone(),
        "",
        format!("{subject} without this change"),
        fix,
    )
    .identified_by(listed(&tests))
    .with("Said", &excuse.text)
    .with("Test", listed(&tests))
    .with("Output", first_output(&tests, now));
    let is_same =
        |other: &&Finding| other.rule == Rule::ExcuseUnchecked && other.location == excuse.location;
    Some(ProofFinding {
        replaces: others.iter().filter(is_same).map(|other| other.id).collect(),
        tests,
        ..finding.into()
    })
}

/// For tests that the change broke.
pub fn of_failures(tests: Tests, at: Location, now: &Results) -> ProofFinding {
    let message = match tests.first().filter(|_| tests.len() == 1) {
        _ if !tests.iter().any(|test| now.has_run(test)) => {
            format!("The change keeps {} from compiling or loading", counted(tests.len(), "test"))
        }
        Some(test) => format!("{} fails, and passes without this change", quoted(test)),
        None => format!("{} tests fail, and pass without this change", tests.len()),
    };
    let finding = Finding::new(Rule::CheckFailed, at, "", message, "Fix what the change broke.")
        .identified_by(listed(&tests))
        .with("Test", listed(&tests))
        .with("Output", first_output(&tests, now));
    ProofFinding { tests, ..finding.into() }
}

/// `added` are the new tests, all of which pass on the old code.
pub fn of_idle_tests(added: &[&Case], changed: &[&PartResult]) -> Option<ProofFinding> {
    let at = added.first()?.location.clone()?;
    let titles: Vec<_> = added.iter().map(|case| case.name.as_str()).collect();
    let message = match titles[..] {
        [title] => format!("The new test `{}` passes on the old code too", one_line(title, 80)),
        _ => format!("All {} pass on the old code too", counted(titles.len(), "new test")),
    };
    let fix =
        "Add a test that fails without the change. If no behaviour was meant to change, say so.";
    let finding = Finding::new(Rule::TestProvesNothing, at, titles.join("\n"), message, fix)
        .with("Test", some_of(added.iter().map(|case| case.title())))
        .with("Changed", some_of(changed.iter().map(|part| part.title())));
    Some(finding.into())
}

pub fn of_unheld(Undo { lines, .. }: &Undo, part: &PartResult) -> ProofFinding {
    let subject =
        part.symbol.as_ref().map_or("this".to_owned(), |name| format!("this part of `{name}`"));
    let message = format!("No test fails when {subject} is undone");
    let fix = "Add a test that fails without it, or take it out.";
    let quote = |kind| {
        let own = lines.iter().filter(|line| line.kind == kind && !line.text.trim().is_empty());
        own.take(QUOTED_LINES).map(|line| clipped(&line.text, 200)).collect::<Vec<_>>().join("\n")
    };
    let finding = Finding {
        hunk: Some(part.hunk),
        ..Finding::new(Rule::PartUntested, part.at.clone(), part.id.0, message, fix)
    };
    let finding =
        finding.with("Before", quote(LineKind::Removed)).with("Added", quote(LineKind::Added));
    ProofFinding { item: Some(part.id.0.to_string()), ..finding.into() }
}

fn quoted(test: &str) -> String {
    if test == WHOLE_SUITE {
        "The test command".to_owned()
    } else {
        format!("`{}`", one_line(test_name::title(test), 80))
    }
}

fn listed(tests: &Tests) -> String {
    outcome::listed(&tests.iter().collect::<Vec<_>>())
}

fn first_output<'a>(tests: &Tests, results: &'a Results) -> &'a str {
    let unloaded = if results.has_load_error && !tests.is_empty() { &*results.ending } else { "" };
    tests
        .iter()
        .find_map(|test| results.failed.get(test))
        .map_or(unloaded, |failure| &failure.output)
}
