//! What could break with no test to say so, and which test would.

use super::{
    draft::{Draft, Subject, named},
    flow::similar_functions,
    material::Material,
    what::is_informative,
};
use crate::{
    analysis::reach::{File, Function, Site, Uses},
    domain::{
        quiz::question::{Exhibit, QuestionKind},
        text::one_line,
    },
    syntax::{behaviour::FactKind, model::Test, words},
};

/// Whether no test names it, or anything that is known to lead to it.
fn is_out_of_reach(material: &Material, site: &Site) -> bool {
    let is_named_in_tests = |name: &&str| {
        let files = material.codebase.naming(name, site.function.file);
        material.codebase.is_named_by_test_file(name)
            || files.iter().any(|file| {
                let mut mentions = file
                    .source()
                    .references
                    .iter()
                    .filter(|word| file.source().text_of(**word) == *name);
                mentions.any(|word| file.is_test_at(*word))
            })
    };
    site.uses.as_ref().is_some_and(|uses| {
        !uses.is_named_in_tests
            && uses.leads.len() <= 6
            && !uses.leads.iter().any(is_named_in_tests)
    })
}

pub fn functions(material: &Material) -> Vec<Draft> {
    let is_tested = |uses: &Uses| !uses.tests.is_empty();
    let tested: Vec<_> =
        material.sites.iter().filter(|site| site.uses.as_ref().is_some_and(is_tested)).collect();
    let draft = |site: &Site| {
        let is_far = is_out_of_reach(material, site);
        let mut wrong: Vec<_> = tested.iter().map(|other| other.function.label()).collect();
        if wrong.len() < 3 {
            let near = material
                .codebase
                .near(site.function.file)
                .flat_map(File::functions)
                .filter(|other| !other.is_changed())
                .take(24);
            let tested =
                near.filter(|other| material.codebase.uses(*other).as_ref().is_some_and(is_tested));
            wrong.extend(tested.take(6).map(|other| other.label()));
        }
        let (ask, told) = match is_far {
            true => (
                "does no test call, either itself or through a caller",
                "No test names it or a function that calls it",
            ),
            false => (
                "does no test call itself",
                "No test names it, so it is tested only through its callers, if at all",
            ),
        };
        let prompt = format!(
            "A fault is easiest to miss where no test looks. Which of these functions {ask}?"
        );
        let subject = Subject::function(site).weighing(if is_far { 2 } else { -2 });
        Draft::new(QuestionKind::Risk, subject, "tests", prompt).answered(
            site.function.label(),
            wrong,
            format!("{told}. A test calls each of the others."),
        )
    };
    material
        .sites
        .iter()
        .filter(|site| site.uses.as_ref().is_some_and(|uses| !uses.is_named_in_tests))
        .take(6)
        .map(draft)
        .collect()
}

/// By the coverage that our own run measured.
pub fn lines(material: &Material) -> Vec<Draft> {
    let draft = |site: &Site| {
        let missed = (material.uncovered)(site.change.digest);
        let is_added = |line: u32| {
            site.change
                .hunks
                .iter()
                .flat_map(|hunk| hunk.added())
                .any(|added| added.new_number == line)
        };
        let file = site.function.file;
        let steps = || {
            file.facts().iter().filter(|fact| {
                (fact.kind.is_exit() || fact.kind == FactKind::Step)
                    && is_informative(fact)
                    && !file.is_test_at(fact.span)
            })
        };
        let right = steps()
            .find(|fact| site.function.holds(fact.span.line) && missed.contains(&fact.span.line))?;
        let ran = |text: &str| {
            steps()
                .filter(|fact| fact.text == text)
                .all(|fact| is_added(fact.span.line) && !missed.contains(&fact.span.line))
        };
        let prompt = format!(
            "Coverage was measured. Which of these new lines of {} did no test run?",
            file.path
        );
        let explanation = format!("Line {} never ran. The others did.", right.span.line);
        let draft = Draft::new(
            QuestionKind::Risk,
            Subject::inside(site, right.span.line).weighing(4),
            "coverage",
            prompt,
        );
        Some(draft.answered(
            &right.text,
            steps().filter(|fact| ran(&fact.text)).map(|fact| fact.text.clone()),
            explanation,
        ))
    };
    material.sites.iter().filter_map(draft).collect()
}

/// The tests that call a changed function, asked from either end. An old test is existing code
/// that reaches the change, and a new one is what guards it.
pub fn guarding_tests(material: &Material) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for site in material.sites {
        let Some(uses) = &site.uses else { continue };
        let further = site.further.iter().flat_map(|(_, uses)| &uses.leads);
        let leads: Vec<&str> = uses
            .leads
            .iter()
            .chain(further)
            .copied()
            .chain([&*site.function.symbol.name])
            .collect();
        let own = words::stems(&site.function.symbol.name);
        // A test that is named after the function would answer the question itself.
        let mut tests = uses.tests.clone();
        tests.sort_by_cached_key(|(_, test)| {
            words::stems(&test.name).keys().filter(|stem| own.contains_key(*stem)).count()
        });
        let (old, new): (Vec<_>, Vec<_>) = tests
            .into_iter()
            .partition(|(file, test)| site.before.is_some() && is_untouched(file, test));
        let numbered = |tests: Vec<_>, is_old| {
            tests.into_iter().take(2).enumerate().map(move |(index, test)| (is_old, index, test))
        };
        let is_spare = new.is_empty();
        for (is_old, index, (file, test)) in numbered(old, true).chain(numbered(new, false)) {
            let kind = if is_old && !(is_spare && index == 1) {
                QuestionKind::Paths
            } else {
                QuestionKind::Risk
            };
            let more = if words::stems(&test.name).keys().any(|stem| own.contains_key(stem)) {
                -9
            } else {
                -4
            };
            let new = |prompt| {
                Draft::new(kind, Subject::function(site).weighing(more), &test.name, prompt)
            };
            let explanation = format!(
                "The test at {} calls it, so a fault in it would show there.",
                file.path.at(test.span.line)
            );
            let draft = if index == 0 {
                let prompt = match is_old {
                    true => format!(
                        "Which of these tests, which the change left alone, calls the changed {}?",
                        named(site)
                    ),
                    false => format!(
                        "If {} were wrong, a test that calls it should notice. Which of these calls it itself?",
                        named(site)
                    ),
                };
                let wrong = material
                    .codebase
                    .near(file)
                    .flat_map(|other| tests_apart(material, other, &leads, is_old))
                    .take(40);
                new(prompt).answered(label(file, test), wrong, explanation).beside(Exhibit::Hunk)
            } else {
                let names: Vec<_> = file.source().names_in(test.span).collect();
                let called: Vec<_> = similar_functions(material, site)
                    .filter(|other| names.contains(&&*other.symbol.name))
                    .chain([site.function])
                    .collect();
                let is_apart = |other: &Function| {
                    !names.contains(&&*other.symbol.name)
                        && !called.iter().any(|called| called.mentions(&other.symbol.name))
                };
                let prompt = format!(
                    "Which of these does the test “{}” call, so that a fault there would fail it?",
                    one_line(&test.name, 110)
                );
                new(prompt).answered(
                    site.function.label(),
                    similar_functions(material, site).filter(is_apart).map(Function::label),
                    explanation,
                )
            };
            let call = file.source().calls.iter().find(|call| {
                test.span.contains(call.span) && call.name() == site.function.symbol.name
            });
            let line = call.map_or(test.span.line, |call| call.span.line);
            drafts.push(draft.located(file, line));
        }
    }
    drafts
}

fn label(file: &File, test: &Test) -> String {
    format!("{} ({})", one_line(&test.name, 110), file.path.file_name())
}

fn is_untouched(file: &File, test: &Test) -> bool {
    file.old().is_none_or(|old| old.source().text.contains(file.source().text_of(test.span)))
}

/// Those of a file's tests that name none of `leads`.
fn tests_apart(material: &Material, file: &File, leads: &[&str], only_old: bool) -> Vec<String> {
    let source = file.source();
    let is_led = |test: &Test| source.names_in(test.span).any(|name| leads.contains(&name));
    let is_apart = |test: &&Test| {
        source
            .tests
            .iter()
            .filter(|duplicate| duplicate.name == test.name)
            .all(|duplicate| !is_led(duplicate))
    };
    // A new test is likely to reach the change somehow, unless it is plainly about another part.
    let is_for_another = |test: &Test| {
        source
            .names_in(test.span)
            .any(|name| material.sites.iter().any(|site| site.function.symbol.name == name))
    };
    let alike = source
        .tests
        .iter()
        .filter(|test| is_untouched(file, test) || (!only_old && is_for_another(test)));
    alike.filter(is_apart).take(12).map(|test| label(file, test)).collect()
}
