//! A regression guard names what must go on working.

use regex::regex;

use super::examination::Examination;
use crate::{
    analysis::scenarios::Case,
    domain::{
        reviews::evaluation::{Item, Mark},
        spec::{contract::Task, envelope::Term},
    },
    formats::markdown::code_spans,
    syntax::words,
};

impl Examination<'_> {
    /// Asked only once the suite as a whole has passed.
    pub fn guard(&self, Term { text, location }: &Term, tasks: &[Task]) -> Item {
        let mut criteria = self.spec.mentioned_in(text);
        for number in
            regex!(r"(?i)\btask\s*(\d+)").captures_iter(text).map(|found| found[1].parse().ok())
        {
            criteria.extend(
                tasks
                    .iter()
                    .filter(|task| task.number == number)
                    .flat_map(|task| task.criteria.clone()),
            );
        }
        let of_criteria = criteria.iter().filter_map(|id| self.spec.requirement(id));
        let mut tests = self.tests_named_in(text);
        let is_test = |name: &&str| {
            regex!(r"^test_\w+$|::test|[._/]test|\.spec\.").is_match(name) && !name.contains(' ')
        };
        let missing = code_spans(text)
            .filter(is_test)
            .find(|name| self.tests_named_in(&format!("`{name}`")).is_empty());
        tests.extend(of_criteria.flat_map(|criterion| self.tests_of(criterion)));
        if tests.is_empty() {
            tests = self.tests_worded_like(text);
        }
        let is_whole_suite =
            regex!(r"(?i)\b(?:tests?|suite|pytest|vitest|jest)\b.*\b(?:pass|green|succeed|break)")
                .is_match(text);
        let item = match missing {
            _ if self.results.is_none() => self.held_by(text, &[], ""),
            Some(name) => Item::new(text, Mark::Fail, format!("there is no test `{name}`")),
            None if !tests.is_empty() => self.held_by(text, &tests, ""),
            None if is_whole_suite => {
                Item::new(text, Mark::Pass, "the tests pass, and none was deleted")
            }
            None => Item::new(text, Mark::NotJudged, "it names no test"),
        };
        item.at(location)
    }

    /// Those whose name has two words or more, all of them in `text`.
    fn tests_worded_like(&self, text: &str) -> Vec<Case> {
        let stems = words::stems(text);
        let is_alike = |case: &&Case| {
            let name = words::stems(&case.name);
            name.len() >= 2 && name.keys().all(|stem| stems.contains_key(stem))
        };
        self.results.iter().flat_map(|results| &results.cases).filter(is_alike).cloned().collect()
    }
}
