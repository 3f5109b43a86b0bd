//! What an evaluation looks at, and which tests speak for a term of the contract.

use regex::regex;

use crate::{
    analysis::scenarios::{Bindings, Case, Question, Results, Shown},
    domain::{
        change::Change,
        reviews::evaluation::{Item, Mark},
        spec::{
            requirement::{Requirement, Spec},
            trace::Tracings,
        },
    },
};

pub struct Examination<'a> {
    pub spec: &'a Spec,
    pub change: &'a Change,
    pub tracings: &'a Tracings,
    /// Of every run of tests. `None` if no test command is configured.
    pub results: Option<&'a Results<'a>>,
    /// Of the browser tests alone, and of the API tests alone, where they are configured.
    pub by_surface: &'a [(Surface, Results<'a>)],
}

/// Something that only a running server shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Surface {
    Page,
    Api,
}

impl Surface {
    pub fn of(text: &str) -> Option<Self> {
        let api = regex!(
            r"\b(?:GET|POST|PUT|PATCH|DELETE) `?/|\bAPI\b|\bHTTP\b|(?i:\bendpoint|\bcurl\b)"
        );
        let page = regex!(
            r"(?i)\b(?:pages?|screens?|screenshots?|browser|buttons?|ui|e2e|end-to-end|playwright|cypress|clicks?)\b"
        );
        // A page of results is no web page, so an API comes first.
        [(api, Self::Api), (page, Self::Page)]
            .into_iter()
            .find(|(words, _)| words.is_match(text))
            .map(|(_, surface)| surface)
    }
}

impl Examination<'_> {
    pub(super) fn bound<T>(
        &self,
        target: &Requirement,
        pick: impl FnOnce(&Bindings) -> T,
    ) -> Option<T> {
        let question = Question { spec: self.spec, target, traced: &[], runs: &[] };
        Some(pick(&Bindings::of(&question, &self.results?.cases)))
    }

    pub(super) fn with_result(&self, tests: &[Case], wanted: Shown) -> Vec<Case> {
        let has_it =
            |case: &&Case| self.results.is_some_and(|results| results.shown(case) == wanted);
        tests.iter().filter(has_it).cloned().collect()
    }

    /// Passes if one of `tests` passed and none failed. `advice` is for when there is none.
    pub(super) fn held_by(&self, name: &str, tests: &[Case], advice: &str) -> Item {
        let titles =
            |wanted| self.with_result(tests, wanted).iter().map(Case::title).collect::<Vec<_>>();
        let (failed, passed) = (titles(Shown::Failed), titles(Shown::Passed));
        let (mark, text) = match tests.first() {
            _ if self.results.is_none() => {
                (Mark::NotJudged, "no test command is configured".to_owned())
            }
            _ if !failed.is_empty() => (Mark::Fail, format!("{} fails", failed.join(", "))),
            _ if !passed.is_empty() => (Mark::Pass, format!("{} passed", passed.join(", "))),
            Some(test) if test.is_skipped => (Mark::Fail, format!("{} is skipped", test.title())),
            Some(test) if test.is_empty => (Mark::Fail, format!("{} checks nothing", test.title())),
            Some(test) => {
                (Mark::Fail, format!("the run does not show that {} passed", test.title()))
            }
            None => (Mark::Fail, format!("no test is bound to it; {advice}")),
        };
        Item { tests: passed, ..Item::new(name, mark, text) }
    }

    /// Those that a sentence names, in code spans, by their name or their file.
    pub(super) fn tests_named_in(&self, text: &str) -> Vec<Case> {
        let words = regex!(r"[\w./-]+(?:::[\w./-]+)*")
            .find_iter(text)
            .map(|word| word.as_str().trim_end_matches('.'));
        let spans: Vec<&str> = crate::formats::markdown::code_spans(text).collect();
        let names: Vec<&str> =
            words.filter(|word| word.contains(['_', '/', '.', ':'])).chain(spans).collect();
        let is_named = |case: &&Case| {
            let file = case.location.as_ref().map_or("", |at| &at.file);
            let holds_it = |name: &str| {
                format!("/{file}").ends_with(&format!("/{name}"))
                    || (name.ends_with('/') && file.starts_with(name))
            };
            names
                .iter()
                .any(|name| !name.is_empty() && (case.fit(name).is_some() || holds_it(name)))
        };
        self.results.iter().flat_map(|results| &results.cases).filter(is_named).cloned().collect()
    }
}
