//! What a piece of the change is for: the test that calls for it, or the requirement or request
//! that it serves. A guess at that is never asked.

use super::{
    changed::Changed,
    draft::Draft,
    guards::{self, Outcome},
    wording::{prose_without, title},
};
use crate::{
    analysis::reach::{File, Site},
    domain::{quiz::question::QuestionKind, spec::trace::Basis, text::one_line},
    syntax::{
        model::{Test, inside},
        words::stems,
    },
};

const SHORTEST_TEXT: usize = 10;

/// "Which line makes this test pass?", where the test expects a text that only one check leads to.
pub fn tested_failures(file: &Changed) -> Vec<Draft> {
    let (source, codebase) = (file.source(), file.material.codebase);
    let homes =
        codebase.files.iter().filter(|other| other.change.is_some() && other.is_like(file.file));
    let mut expected: Vec<(&File, &Test, &str)> = Vec::new();
    for home in homes.clone() {
        for test in &home.source().tests {
            let checks = inside(&home.source().assertions, test.span);
            let texts = home.source().strings.iter().filter(|text| {
                checks.iter().any(|check| !check.is_negated && check.span.contains(**text))
            });
            let texts =
                texts.map(|text| home.source().text_of(*text).trim_matches(['"', '\'', '`']));
            expected.extend(
                texts
                    .filter(|text| text.len() >= SHORTEST_TEXT && text.contains(' '))
                    .map(|text| (home, test, text)),
            );
        }
    }
    let is_said_once = |text: &str| {
        let uses = homes.clone().flat_map(|other| {
            other.source().uncommented.match_indices(text).map(move |(at, _)| (other, at))
        });
        uses.filter(|(other, at)| !other.is_test_at(other.source().span(*at..at + 1))).count() == 1
    };
    let draft = |outcome: Outcome| {
        let said = source.text_of(outcome.fact.span);
        let (_, test, _) =
            expected.iter().find(|(_, _, text)| said.contains(text) && is_said_once(text))?;
        let right = file.line(outcome.guard.span.line)?;
        let prompt = format!(
            "Which check makes the decision that the test “{}” is about?",
            prose_without(&title(&test.name), &right.text)?
        );
        outcome.topic(file, QuestionKind::Why, 5).point(
            [prompt],
            right,
            outcome.lines_but_checks(file),
        )
    };
    guards::outcomes(file).into_iter().filter_map(draft).collect()
}

/// A line of a changed function that stands for it: not its signature, which has its name.
fn line_in(file: &Changed, site: &Site) -> impl Iterator<Item = u32> {
    let span = site.function.symbol.span;
    let is_own = move |line: &u32| {
        file.function_at(file.source().line(*line)).is_some_and(|inner| inner.symbol.span == span)
    };
    file.statements(span.line).filter(|line| file.is_added(*line)).filter(is_own)
}

/// `others` are the changed functions that are plainly not meant. The line must share no word with
/// `text`, which the prompt quotes.
fn point_at(
    file: &Changed,
    site: &Site,
    others: Vec<&Site>,
    text: &str,
    ask: fn(&str) -> String,
    why: (String, i32),
) -> Option<Draft> {
    let (line, quoted) = line_in(file, site).find_map(|line| {
        Some((
            line,
            prose_without(text, file.code_at(line)).filter(|quoted| stems(quoted).len() >= 3)?,
        ))
    })?;
    let (explanation, more) = why;
    let wrong: Vec<_> = others.iter().flat_map(|other| line_in(file, other)).collect();
    let topic = file.subject(file.source().line(line), more).topic(
        QuestionKind::Why,
        "purpose",
        explanation,
    );
    topic.point(
        [ask(&quoted)],
        file.line(line)?,
        file.around(file.source().line(line), |line| wrong.contains(&line)),
    )
}

/// "Which of these was written for this requirement?", or for this request.
pub fn purposes(file: &Changed) -> Vec<Draft> {
    let material = file.material;
    // What a person, a comment or a commit said, or else what the agent was answering.
    let purposes = |site: &Site| -> Vec<(String, bool)> {
        let traces = site
            .function
            .parts(material.tracings)
            .into_iter()
            .flat_map(|part| part.tracing.traces());
        let required = traces.filter_map(|trace| {
            let is_stated = trace.sure && matches!(trace.basis, Basis::Manual | Basis::Declared);
            Some((material.spec?.requirement(&trace.id)?.text.replace('`', ""), is_stated))
        });
        let requested = site
            .function
            .hunks()
            .into_iter()
            .filter_map(|hunk| material.authors.get(&hunk.id)?.prompt.as_ref());
        let all: Vec<_> = required.collect();
        if all.is_empty() {
            requested.map(|request| (request.to_string(), true)).collect()
        } else {
            all
        }
    };
    let draft = |site: &Site| {
        let own = purposes(site);
        let (text, _) = own
            .first()
            .filter(|_| own.iter().all(|(text, is_stated)| *is_stated && *text == own[0].0))?;
        let is_apart = |other: &&Site| {
            let theirs = purposes(other);
            theirs.iter().any(|(_, is_stated)| *is_stated)
                && theirs.iter().all(|(other, _)| other != text)
        };
        let explanation = format!(
            "`{}` was written for “{}”. The others serve something else.",
            site.function.name(),
            one_line(text, 200)
        );
        let ask = |text: &str| format!("Which of these lines was written for this? “{text}”");
        point_at(file, site, file.sites().filter(is_apart).collect(), text, ask, (explanation, 3))
    };
    file.sites().filter_map(draft).collect()
}
