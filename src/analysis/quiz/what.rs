//! What the code does now, against what it did.

use fastrand::Rng;
use regex::regex;

use super::{Draft, Material, Topic};
use crate::{
    analysis::word_diff,
    domain::{
        change::DiffLine,
        path::extension,
        quiz::{Exhibit, QuestionKind},
    },
    syntax::outline,
};

/// Wrong options are lines of the same language that this hunk does not hold.
pub fn added_line(_: &Material, topics: &[Topic], rng: &mut Rng) -> Vec<Draft> {
    let draft = |topic: &Topic| {
        let line = most_telling(topic.hunk.added(), rng)
            .filter(|line| !is_in(&topic.file.old_text, line))?;
        let name = topic.name();
        let same_name = |other: &&Topic| other.name() == name;
        let is_here = |text: &str| {
            topics
                .iter()
                .filter(same_name)
                .flat_map(|t| t.hunk.added())
                .any(|line| line.text.trim() == text)
        };
        Some(Draft {
            kind: QuestionKind::What,
            prompt: format!("Which of these lines does the change add to {name}?"),
            right: line.text.trim().to_owned(),
            wrong: lines_like(topic, topics).filter(|text| !is_here(text)).collect(),
            explanation: format!(
                "It is new at line {}. The change adds none of the others there.",
                line.new_number
            ),
            location: topic.file.path.at(line.new_number),
            hunk: Some(topic.hunk.id),
            exhibit: Exhibit::Before,
        })
    };
    topics.iter().filter_map(draft).collect()
}

/// Asks for a line that is gone, which the code as it stands cannot show.
pub fn replaced_line(_: &Material, topics: &[Topic], rng: &mut Rng) -> Vec<Draft> {
    let draft = |topic: &Topic| {
        let gone = topic.hunk.removed().filter(|line| !is_in(&topic.file.new_text, line));
        let line = most_telling(gone, rng)?;
        let index = topic.hunk.lines.iter().position(|other| other == line)?;
        let explanation = match word_diff::counterpart(&topic.hunk.lines, index) {
            Some(new) => format!("It now reads: {}", topic.hunk.lines[new].text.trim()),
            None => {
                format!("It stood at line {}, and nothing like it took its place.", line.old_number)
            }
        };
        let is_gone = |text: &str| {
            topic
                .file
                .hunks
                .iter()
                .flat_map(|hunk| hunk.removed())
                .any(|line| line.text.trim() == text)
        };
        Some(Draft {
            kind: QuestionKind::What,
            prompt: format!(
                "Which line did {} have before this change, and has no longer?",
                topic.name()
            ),
            right: line.text.trim().to_owned(),
            wrong: lines_like(topic, topics)
                .filter(|text| !is_gone(text) && !topic.file.new_text.contains(text))
                .collect(),
            explanation,
            location: topic.location(),
            hunk: Some(topic.hunk.id),
            exhibit: Exhibit::After,
        })
    };
    topics.iter().filter_map(draft).collect()
}

fn is_in(text: &str, line: &DiffLine) -> bool {
    text.contains(line.text.trim())
}

/// Lines of the change's files in the same language, other than those shown in this hunk.
fn lines_like<'a>(topic: &'a Topic, topics: &'a [Topic]) -> impl Iterator<Item = String> + 'a {
    let alike = topics.iter().filter(|other| {
        extension(&other.file.path) == extension(&topic.file.path) && other.hunk.id != topic.hunk.id
    });
    let lines = alike
        .flat_map(|other| other.hunk.lines.iter().filter(|line| is_statement(&line.text)).take(40));
    lines.map(|line| line.text.trim().to_owned())
}

fn is_statement(line: &str) -> bool {
    (12..=110).contains(&line.trim().len())
        && line.split_whitespace().count() > 1
        && !outline::is_comment(line)
        && !outline::is_import(line)
        && outline::defined_name(line).is_none()
}

/// A condition, an error or a result says most about behaviour.
fn most_telling<'a>(
    lines: impl Iterator<Item = &'a DiffLine>,
    rng: &mut Rng,
) -> Option<&'a DiffLine> {
    let decides = regex!(r"^\s*(?:\} )?(?:if|elif|else if|while|match|case|raise|throw|return)\b");
    let (telling, rest): (Vec<_>, Vec<_>) = lines
        .filter(|line| is_statement(&line.text))
        .partition(|line| decides.is_match(&line.text));
    rng.choice(if telling.is_empty() { rest } else { telling })
}
