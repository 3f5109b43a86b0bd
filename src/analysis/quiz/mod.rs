//! Questions about a change. Each kind is one file, and each option is a real thing from the
//! change that was checked to be right or wrong.

mod risk;
#[cfg(test)]
mod tests;
mod what;
mod why;

use std::collections::{HashMap, HashSet};

use fastrand::Rng;

use super::record::authorship::Author;
use crate::domain::{
    change::{Change, FileChange, Hunk, HunkId},
    digest::Digest,
    location::Location,
    path::FileKind,
    quiz::{Exhibit, OPTIONS, Question, QuestionKind, Quiz},
    requirement::{RequirementId, Spec},
    trace::{Tracing, Tracings},
};
use crate::syntax::words;

const QUESTIONS: usize = 5;
/// With fewer, guessing passes too often for the result to mean anything.
const FEWEST_QUESTIONS: usize = 3;
/// Questions are drawn from this many hunks, the weightiest first.
const HUNKS_CONSIDERED: usize = 60;

pub struct Material<'a> {
    pub change: &'a Change,
    pub spec: Option<&'a Spec>,
    pub tracings: &'a Tracings,
    pub authors: &'a HashMap<HunkId, Author>,
}

/// A hunk that questions may be about.
struct Topic<'a> {
    file: &'a FileChange,
    hunk: &'a Hunk,
    tracing: &'a Tracing,
    /// How many words it shares with each requirement.
    affinities: HashMap<&'a RequirementId, usize>,
}

impl Topic<'_> {
    /// "refund in src/refund.py", or "src/refund.py near line 12".
    fn name(&self) -> String {
        match &self.hunk.symbol {
            Some(symbol) => format!("{symbol} in {}", self.file.path),
            None if self.file.hunks.len() == 1 => self.file.path.to_string(),
            None => format!("{} near line {}", self.file.path, self.hunk.first_changed_line()),
        }
    }

    fn location(&self) -> Location {
        self.file.path.at(self.hunk.first_changed_line())
    }
}

/// A question before its wrong options are chosen.
struct Draft {
    kind: QuestionKind,
    prompt: String,
    right: String,
    wrong: Vec<String>,
    explanation: String,
    location: Location,
    hunk: Option<HunkId>,
    exhibit: Exhibit,
}

type Asker = fn(&Material, &[Topic], &mut Rng) -> Vec<Draft>;

const ASKERS: [Asker; 7] = [
    why::requirement_of_hunk,
    what::added_line,
    risk::untraced_change,
    what::replaced_line,
    why::hunk_of_requirement,
    risk::unbuilt_requirement,
    why::request_of_hunk,
];

/// `None` if the change is too small for a fair quiz. Questions whose prompts are in `asked`
/// come last, so that a further attempt gets new ones while there are any.
pub fn generate(material: &Material, asked: &HashSet<&str>, attempt: usize) -> Option<Quiz> {
    let content = material.change.digest();
    let mut rng =
        Rng::with_seed(Digest::of_parts([content.as_ref(), &attempt.to_le_bytes()]).short());
    let topics = topics(material);
    let mut ranked = Vec::new();
    for (order, ask) in ASKERS.iter().enumerate() {
        let drafts = ask(material, &topics, &mut rng);
        let questions: Vec<_> =
            drafts.into_iter().filter_map(|draft| finish(draft, &mut rng)).collect();
        ranked.extend(
            questions.into_iter().enumerate().map(|(round, question)| ((round, order), question)),
        );
    }

    let mut questions: Vec<Question> = Vec::new();
    let mut uses = [0; ASKERS.len()];
    while questions.len() < QUESTIONS {
        ranked.retain(|(_, next)| !questions.iter().any(|taken| repeats(next, taken)));
        let preference = |((round, order), next): &((usize, usize), Question)| {
            let on_same_hunk = questions.iter().filter(|taken| taken.hunk == next.hunk).count();
            (
                asked.contains(next.prompt.as_str()),
                round + 2 * on_same_hunk + 3 * uses[*order],
                *order,
            )
        };
        let Some(((_, order), best)) = ranked.iter().min_by_key(|ranked| preference(ranked)) else {
            break;
        };
        uses[*order] += 1;
        questions.push(best.clone());
    }
    (questions.len() >= FEWEST_QUESTIONS).then_some(Quiz { content, questions })
}

/// Whether answering one would give the other away.
fn repeats(a: &Question, b: &Question) -> bool {
    a.prompt == b.prompt || (a.kind == b.kind && a.hunk == b.hunk && a.hunk.is_some())
}

/// Code comes before tests and prose, and a larger hunk before a smaller one.
fn topics<'a>(material: &Material<'a>) -> Vec<Topic<'a>> {
    let all = material.change.hunks().map(|(file, hunk)| Topic {
        file,
        hunk,
        tracing: material.tracings.of(hunk.id),
        affinities: HashMap::new(),
    });
    let mut topics: Vec<_> = all
        .filter(|topic| {
            *topic.tracing != Tracing::Exempt && topic.file.path.kind() != FileKind::Lock
        })
        .collect();
    topics.sort_by_cached_key(|topic| {
        let kind = topic.file.path.kind();
        (
            kind != FileKind::Code,
            kind != FileKind::Test,
            std::cmp::Reverse(topic.hunk.changed().count()),
        )
    });
    topics.truncate(HUNKS_CONSIDERED);
    let requirements = material.spec.iter().flat_map(|spec| &spec.requirements);
    let wanted: Vec<_> = requirements.map(|found| (&found.id, words::stems(&found.text))).collect();
    for topic in &mut topics {
        let own = words::stems(
            &topic.hunk.changed().map(|line| &*line.text).collect::<Vec<_>>().join(" "),
        );
        let shared = wanted
            .iter()
            .map(|(id, stems)| (*id, stems.keys().filter(|stem| own.contains_key(*stem)).count()));
        topic.affinities = shared.collect();
    }
    topics
}

/// Picks wrong options of about the right one's length, so that length gives nothing away.
fn finish(draft: Draft, rng: &mut Rng) -> Option<Question> {
    let Draft { kind, prompt, right, mut wrong, explanation, location, hunk, exhibit } = draft;
    wrong.sort();
    wrong.dedup();
    wrong.retain(|option| *option != right);
    wrong.sort_by_key(|option| option.len().abs_diff(right.len()));
    wrong.truncate(2 * OPTIONS);
    rng.shuffle(&mut wrong);
    wrong.truncate(OPTIONS - 1);
    let answer = rng.usize(..=wrong.len());
    wrong.insert(answer, right);
    let options = wrong.try_into().ok()?;
    Some(Question { kind, prompt, options, answer, explanation, location, hunk, exhibit })
}
