//! Questions whose answers come from our own runs: the proof, and measured coverage.

use super::{
    changed::Changed,
    draft::{Draft, Line},
    wording::{self, gives_away, prose_without},
};
use crate::{
    analysis::proof::test_name,
    domain::{
        checks::proof::{PartResult, PartState},
        findings::{finding::Finding, rule::Rule},
        location::Location,
        quiz::question::{Exhibit, Place, QuestionKind},
        text::one_line,
    },
    syntax::{behaviour::FactKind, model::Span, outline},
};

/// Its first line that is more than a signature, in whichever file it is.
fn line_of(file: &Changed, part: &PartResult) -> Option<Line> {
    let (_, hunk) = file.material.change.hunk(part.hunk)?;
    let mut added =
        hunk.added().filter(|line| part.has(line) && line.text.contains(char::is_alphabetic));
    let is_head = |text: &str| outline::defined_name(text).is_some() || outline::is_comment(text);
    let line = added.find(|line| !is_head(&line.text))?;
    let at = Location { line: line.new_number, ..part.at.clone() };
    Some(Line {
        is_also_right: false,
        place: Place { at, hunk: part.hunk },
        text: line.text.trim().to_owned(),
    })
}

fn own<'a>(file: &Changed<'a>, state: PartState) -> impl Iterator<Item = &'a PartResult> {
    file.material
        .parts
        .iter()
        .filter(move |part| part.state == state && *part.at.file == *file.change.path)
}

fn lines_where(file: &Changed, is_wanted: impl Fn(&PartResult) -> bool) -> Vec<Line> {
    file.material
        .parts
        .iter()
        .filter(|part| is_wanted(part))
        .filter_map(|part| line_of(file, part))
        .collect()
}

/// "This test fails if one of these lines is undone: which?", or else "Which test holds this part?"
pub fn held_parts(file: &Changed) -> Vec<Draft> {
    let tests_of = |part: &PartResult| {
        part.tests.iter().map(|test| test_name::title(test).to_owned()).collect::<Vec<_>>()
    };
    let draft = |part: &PartResult| {
        let (right, test) = (line_of(file, part)?, part.tests.first()?);
        let title = one_line(test_name::title(test), 110);
        let explanation = format!(
            "With {} undone, `{title}` failed in our own run. That test is what keeps it from breaking.",
            part.title()
        );
        let topic = || {
            file.subject(file.source().line(right.place.at.line), 7).topic(
                QuestionKind::Paths,
                "held",
                explanation.clone(),
            )
        };
        let wrong = lines_where(file, |other| {
            other.passing.contains(test) || other.state == PartState::Unheld
        });
        let quoted = prose_without(&wording::title(&title), &right.text);
        let prompt = quoted.map(|title| {
            format!(
                "The test “{title}” fails if the change at one of these lines is undone. Which?"
            )
        });
        topic().point_at_part(prompt, right.clone(), wrong).or_else(|| {
            let name = part.symbol.as_deref()?;
            // A test that is named after the function answers for itself.
            let passing = part
                .passing
                .iter()
                .map(|test| test_name::title(test))
                .filter(|other| !tests_of(part).iter().any(|own| own == other));
            let alike = passing.filter(|other| gives_away(other, name) == gives_away(&title, name));
            let prompt = format!("Which of these tests fails if the change to `{name}` is undone?");
            topic().choice(prompt, &title, alike, 3)
        })
    };
    own(file, PartState::Held).filter_map(draft).collect()
}

pub fn unheld_parts(file: &Changed) -> Vec<Draft> {
    let draft = |part: &PartResult| {
        let right = line_of(file, part)?;
        let explanation = format!(
            "With {} undone, every test passed in our own run. So a fault there would ship unseen.",
            part.title()
        );
        let topic = file.subject(file.source().line(right.place.at.line), 8).topic(
            QuestionKind::Risk,
            "held",
            explanation,
        );
        let prompt = "One of these changes can be undone, and no test notices. Which?".to_owned();
        topic.point_at_part(
            [prompt],
            right,
            lines_where(file, |other| other.state == PartState::Held),
        )
    };
    own(file, PartState::Unheld).filter_map(draft).collect()
}

/// "Which of these tests would fail on the new code, had it been left as it was?"
pub fn broken_tests(file: &Changed) -> Vec<Draft> {
    let broken = || {
        file.material.findings.iter().filter(|found| {
            found.rule == Rule::OldTestFails && file.material.proof_findings.contains(&found.id)
        })
    };
    let names: Vec<_> = broken()
        .filter_map(|found| found.quoted("Test"))
        .flat_map(|tests| tests.text.lines().map(test_name::title))
        .collect();
    let draft = |finding: &Finding| {
        let right = test_name::title(finding.quoted("Test")?.text.lines().next()?);
        let tests = file.file.old()?.source().tests.iter().map(|test| &*test.name);
        let output = finding
            .quoted("Output")
            .map(|output| format!(" It says: {}", one_line(&output.text, 160)))
            .unwrap_or_default();
        let explanation = format!(
            "It passed on the base, and fails on the new code, so that behaviour changed.{output}"
        );
        let prompt = format!(
            "Which of these tests of {} would fail on the new code, had it been left as it was?",
            file.file.short_path()
        );
        let topic = file.subject(file.source().line(finding.location.line), 9).topic(
            QuestionKind::What,
            right,
            explanation,
        );
        Some(
            topic
                .choice(prompt, right, tests.filter(|test| !names.contains(test)), 3)?
                .beside(Exhibit::Files),
        )
    };
    broken()
        .filter(|found| *found.location.file == *file.change.path)
        .filter_map(draft)
        .take(2)
        .collect()
}

pub fn uncovered_lines(file: &Changed) -> Vec<Draft> {
    let missed = (file.material.uncovered)(file.change.digest);
    let steps = || {
        file.facts().filter(|fact| {
            (fact.kind.is_exit() || fact.kind == FactKind::Step) && file.is_added(fact.span.line)
        })
    };
    let draft = |span: Span| {
        let explanation = format!(
            "Line {} never ran in our own run, so nothing shows that it works. The others did.",
            span.line
        );
        let ran = steps().map(|fact| fact.span.line).filter(|line| !missed.contains(line));
        let prompt = "Coverage was measured. Which of these lines did no test get to?".to_owned();
        file.subject(span, 5).topic(QuestionKind::Risk, "coverage", explanation).point(
            [prompt],
            file.line(span.line)?,
            file.lines(ran),
        )
    };
    steps()
        .map(|fact| fact.span)
        .filter(|span| missed.contains(&span.line))
        .filter_map(draft)
        .take(4)
        .collect()
}
