//! The reasons that the change's own comments give, and the expectations of its tests.

use regex::regex;

use super::{
    changed::{Changed, MOST_PER_FILE},
    draft::Draft,
    wording::{prose_without, title},
};
use crate::{
    domain::{quiz::question::QuestionKind, text::one_line},
    syntax::{
        model::{Span, Test, inside},
        words::stems,
    },
};

/// Lines of comment that follow each other inside a function, each with nothing before it.
fn remarks(file: &Changed) -> Vec<Span> {
    let source = file.source();
    let is_alone = |comment: &&Span| {
        file.is_added(comment.line)
            && file.code_at(comment.line).is_empty()
            && file.ships(**comment)
    };
    let mut remarks = Vec::<Span>::new();
    for comment in source.comments.iter().filter(is_alone) {
        match remarks.last_mut() {
            Some(last) if last.last_line + 1 == comment.line => *last = last.through(*comment),
            _ => remarks.push(*comment),
        }
    }
    remarks
}

/// "Which line is there for this reason?"
pub fn commented_lines(file: &Changed) -> Vec<Draft> {
    let source = file.source();
    let draft = |remark: Span| {
        // A comment's own span may take in the end of its line.
        let line = (remark.last_line..=remark.last_line + 1)
            .find(|line| !file.code_at(*line).is_empty())?;
        let right = file.line(line).filter(|_| {
            file.function_at(remark).is_some() && file.statements(line).any(|other| other == line)
        })?;
        let text =
            regex!(r"(?m)^\s*(?://+|#+|/?\*+/?|--)|\*/").replace_all(source.text_of(remark), "");
        let text = one_line(&text, 400);
        let sentence =
            regex!(r"^.{30,}?[.;] |.*").find(&text)?.as_str().trim_end_matches([' ', ';']);
        let is_prose = !regex!(r#"^["']|\b(?:TODO|FIXME|eslint|noqa|type:|pylint)|@ts-|[;{]$"#)
            .is_match(sentence);
        let quoted = prose_without(sentence, &right.text)
            .filter(|quoted| is_prose && stems(quoted).len() >= 3)?;
        let gives_reason = regex!(r"(?i)\b(?:because|since|so|otherwise|avoid\w*|prevent\w*|must|would|could|never|cannot|instead|unless|even)\b").is_match(sentence);
        let explanation = format!(
            "The comment above line {line} says so: “{}” Whether the code lives up to that is for you to judge.",
            one_line(&text, 240)
        );
        // A comment at the head of a branch speaks of its check too.
        let head = file
            .statements(line)
            .filter(|above| *above < line)
            .last()
            .filter(|above| file.code_at(*above).ends_with([':', '{']));
        let wrong = file.around(source.line(line), |other| Some(other) != head);
        let topic = file.subject(source.line(line), if gives_reason { 2 } else { -5 }).topic(
            QuestionKind::Why,
            sentence,
            explanation,
        );
        topic.point(
            [format!("Where does the code begin that is there for this reason? “{quoted}”")],
            right,
            wrong,
        )
    };
    remarks(file).into_iter().filter_map(draft).take(MOST_PER_FILE).collect()
}

/// "Which of these checks that …?", for a test that the change wrote.
pub fn expectations(file: &Changed) -> Vec<Draft> {
    let source = file.source();
    let draft = |test: &Test| {
        let is_sole = source.tests.iter().filter(|other| other.name == test.name).count() == 1;
        // Of several expectations, it is a guess which one the title is about.
        let [check] = inside(&source.assertions, test.span) else { return None };
        let check = Some(check.span).filter(|check| is_sole && file.is_added(check.line))?;
        let quoted = prose_without(&title(&test.name), file.code_at(check.line))?;
        let explanation = format!(
            "That test expects `{}`. What it does not check can break unseen.",
            one_line(source.uncommented_of(check), 110)
        );
        let is_like_it = |line| file.code_at(line) == file.code_at(check.line);
        file.subject(check, -2).topic(QuestionKind::Why, &test.name, explanation).point(
            [format!("Which assertion shows this? “{quoted}”")],
            file.line(check.line)?,
            file.around(check, |line| !is_like_it(line)),
        )
    };
    source
        .tests
        .iter()
        .filter(|test| file.is_added(test.body.span.line))
        .filter_map(draft)
        .take(MOST_PER_FILE)
        .collect()
}
