//! Which tests speak for which scenario: by its name, by its own id or tag, or by a requirement's id.

use std::collections::BTreeSet;

use regex::regex;

use super::{Case, question::Question};
use crate::{
    domain::spec::requirement::{RequirementId, Scenario, Spec},
    syntax::words,
};

pub struct Bindings<'a> {
    question: &'a Question<'a>,
    tests: Vec<Bound<'a>>,
}

struct Bound<'a> {
    case: &'a Case,
    /// Those that it fits best, by name or tag.
    scenarios: Vec<&'a Scenario>,
    /// The requirements whose ids it carries.
    ids: Vec<RequirementId>,
}

/// Text in the two forms in which it is compared.
struct Wording {
    phrase: String,
    stems: BTreeSet<String>,
}

impl Wording {
    fn of(text: &str) -> Self {
        Self { phrase: phrase(text), stems: words::stems(text).into_keys().collect() }
    }
}

/// Lower-case words, each between spaces, so that `emptyMonth` holds "Empty month".
fn phrase(text: &str) -> String {
    let parted = regex!(r"([\p{Ll}\d])(\p{Lu})").replace_all(text, "$1 $2").to_lowercase();
    let words = parted.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |phrase, word| phrase + word + " ")
}

/// A scenario, and the ids and tags that no other has.
struct Named<'a> {
    scenario: &'a Scenario,
    name: Wording,
    marks: Vec<String>,
}

impl Named<'_> {
    /// Greater is closer.
    fn fit(&self, name: &Wording, full: &Wording, labels: &str) -> Option<(u8, usize)> {
        let holds = |part: &String| full.phrase.contains(part) || labels.contains(part);
        let own = &self.name;
        let is_wordy = own.phrase.trim().contains(' ') || !own.phrase.is_ascii();
        // "does not refund" has the same stems as "does refund".
        let is_negated =
            |phrase: &str| regex!(r" (?:not?|never|without|cannot|t) ").is_match(phrase);
        let agrees = is_negated(&own.phrase) == is_negated(&full.phrase);
        let shared = own.stems.intersection(&full.stems).count();
        let is_part = name.stems.is_subset(&own.stems) && shared * 2 > own.stems.len();
        if self.marks.iter().any(holds) {
            Some((3, 0))
        } else if own.phrase.len() > 1 && full.phrase.contains(&own.phrase)
            || is_wordy && labels.contains(&own.phrase)
        {
            Some((2, own.phrase.len()))
        } else {
            (agrees && shared >= 2 && (shared == own.stems.len() || is_part)).then_some((1, shared))
        }
    }
}

/// Binds one test at a time.
pub struct Binder<'a> {
    spec: &'a Spec,
    named: Vec<Named<'a>>,
}

impl<'a> Binder<'a> {
    pub fn of(spec: &'a Spec) -> Self {
        Self { spec, named: named(spec) }
    }

    /// The scenarios that it fits best, and the requirements whose ids it carries.
    pub fn bind(&self, case: &Case) -> (Vec<&'a Scenario>, Vec<RequirementId>) {
        let full = Wording::of(&format!("{} {}", case.suite, case.name));
        let (name, labels) = (Wording::of(&case.name), phrase(&case.labels));
        let ids = ids_of(self.spec, case, &full.phrase);
        let may_serve = |named: &&Named| {
            let served = &named.scenario.requirements;
            ids.is_empty() || served.iter().any(|id| ids.contains(id))
        };
        let fits: Vec<_> = (self.named.iter().filter(may_serve))
            .filter_map(|named| Some((named.fit(&name, &full, &labels)?, named.scenario)))
            .collect();
        let best = fits.iter().map(|(fit, _)| *fit).max();
        let closest = fits.into_iter().filter(|(fit, _)| Some(*fit) == best);
        (closest.map(|(_, scenario)| scenario).collect(), ids)
    }
}

impl<'a> Bindings<'a> {
    pub fn of(question: &'a Question<'a>, cases: &'a [Case]) -> Self {
        let binder = Binder::of(question.spec);
        let bind = |case: &'a Case| {
            let (scenarios, ids) = binder.bind(case);
            Bound { case, scenarios, ids }
        };
        Self { question, tests: cases.iter().map(bind).collect() }
    }

    /// A test that carries only the target's id stands in where the scenario has none of its own.
    pub fn of_scenario(&self, scenario: &Scenario) -> Vec<&'a Case> {
        let own = self.own_tests_of(scenario);
        if !own.is_empty() {
            return own;
        }
        self.select(|test| test.scenarios.is_empty() && test.ids.contains(&self.question.target.id))
    }

    pub fn of_target(&self) -> Vec<&'a Case> {
        self.select(|test| {
            let is_claimed = test.scenarios.iter().any(|other| !other.requirements.is_empty());
            test.ids.contains(&self.question.target.id)
                || (test.ids.is_empty() && !is_claimed && self.is_traced(test.case))
        })
    }

    /// Stricter than [`Self::of_target`]: a test must carry the id, or have a name that shares two
    /// words with the target, and no more with any other requirement.
    pub fn named_after_target(&self) -> Vec<&'a Case> {
        let Question { spec, target, .. } = self.question;
        let by_id = self.select(|test| test.ids.contains(&target.id));
        if !by_id.is_empty() {
            return by_id;
        }
        let wanted: Vec<_> = spec.requirements.iter().map(|any| Wording::of(&any.text)).collect();
        let own = Wording::of(&target.text);
        self.select(|test| {
            let name = Wording::of(&test.case.name);
            let shared = |text: &Wording| text.stems.intersection(&name.stems).count();
            let enough = own.stems.len().clamp(1, 2);
            test.ids.is_empty()
                && shared(&own) >= enough
                && wanted.iter().all(|any| shared(any) <= shared(&own))
        })
    }

    pub fn own_tests_of(&self, scenario: &Scenario) -> Vec<&'a Case> {
        self.select(|test| test.scenarios.contains(&scenario))
    }

    fn select(&self, keep: impl Fn(&Bound) -> bool) -> Vec<&'a Case> {
        self.tests.iter().filter(|test| keep(test)).map(|test| test.case).collect()
    }

    /// One hunk can hold the tests of several requirements, so a test whose name is closer to
    /// another requirement's words is left to that one.
    fn is_traced(&self, case: &Case) -> bool {
        let Question { spec, target, traced, .. } = self.question;
        let Some(location) = &case.location else { return false };
        let is_in_hunk = traced.iter().any(|(change, tracings)| {
            change.hunks().any(|(file, hunk)| {
                *file.path == *location.file
                    && tracings.serves(hunk.id, &target.id)
                    && hunk.first_changed_line() <= case.last_line
                    && location.line < hunk.new.start + hunk.new.count
            })
        });
        let name = words::stems(&case.name);
        let shared =
            |text: &str| words::stems(text).keys().filter(|stem| name.contains_key(*stem)).count();
        is_in_hunk && spec.requirements.iter().all(|any| shared(&any.text) <= shared(&target.text))
    }
}

fn named<'a>(spec: &'a Spec) -> Vec<Named<'a>> {
    let leading_id = regex!(r"^\W*([A-Z]{1,4}-?\d+(?:[.-]\d+)*)\b\W*");
    let marks = |scenario: &Scenario| -> Vec<String> {
        let id = leading_id.captures(&scenario.name).map(|id| id[1].to_owned());
        let tags = scenario.tags.iter().cloned();
        // These say how a scenario is run, not which one it is.
        let is_common = regex!(r"^(?:smoke|slow|fast|wip|skip|unit|e2e|integration|regression)$");
        let own = tags.chain(id).filter(|mark| spec.mentioned_in(mark).is_empty());
        let own = own.filter(|mark| !is_common.is_match(mark)).map(|mark| phrase(&mark));
        own.filter(|mark| mark.len() > 1).collect()
    };
    let all: Vec<_> = spec.scenarios.iter().map(marks).collect();
    let is_unique = |mark: &&String| all.iter().filter(|marks| marks.contains(mark)).count() == 1;
    let name = |(scenario, marks): (&'a Scenario, &Vec<String>)| Named {
        scenario,
        name: Wording::of(&leading_id.replace(&scenario.name, "")),
        marks: marks.iter().filter(is_unique).cloned().collect(),
    };
    spec.scenarios.iter().zip(&all).map(name).collect()
}

/// In a name, `F1.2` has to be written `f1_2`, and that is not `F1`.
fn ids_of(spec: &Spec, case: &Case, name: &str) -> Vec<RequirementId> {
    let forms = |id: &RequirementId| {
        let spaced = phrase(id.as_str());
        let joined = regex!(r"(\p{L}) (\d)").replace(&spaced, "$1$2").into_owned();
        [spaced, joined]
    };
    let found: Vec<(&RequirementId, String)> = (spec.requirements.iter())
        .filter(|requirement| requirement.id.as_str().contains(char::is_alphabetic))
        .filter_map(|requirement| {
            let form = forms(&requirement.id).into_iter().find(|form| name.contains(form))?;
            Some((&requirement.id, form))
        })
        .collect();
    let is_longest =
        |form: &String| !found.iter().any(|(_, other)| other != form && other.contains(form));
    let in_name = found.iter().filter(|(_, form)| is_longest(form)).map(|(id, _)| (*id).clone());
    let description = format!("{}\n{}\n{}", case.suite, case.name, case.labels).replace('#', "# ");
    in_name.chain(spec.mentioned_in(&description)).collect()
}
