//! A scenario must pass, and by the method that it names.

use regex::regex;

use super::examination::{Examination, Surface};
use crate::{
    analysis::scenarios::{Case, Shown},
    domain::{
        reviews::evaluation::{Item, Mark},
        spec::requirement::{Requirement, RequirementId, Scenario, Spec},
    },
    syntax::words,
};

/// A scenario that names no criterion stands for its whole task. Here it is tied to those that it
/// shares most words with, so that one scenario cannot pass for all.
pub fn narrowed(mut spec: Spec) -> Spec {
    let mut scenarios = std::mem::take(&mut spec.scenarios);
    for scenario in &mut scenarios {
        let text = format!("{}\n{}", scenario.name, scenario.steps.join("\n"));
        if !spec.mentioned_in(&text).is_empty() {
            continue;
        }
        let stems = words::stems(&text);
        let shared = |id: &RequirementId| {
            let own = words::stems(spec.requirement(id).map_or("", |found| &found.text));
            (own.keys().filter(|stem| stems.contains_key(*stem)).count(), own.len())
        };
        let most = scenario.requirements.iter().map(|id| shared(id).0).max();
        scenario.requirements.retain(|id| {
            let (shared, all) = shared(id);
            Some(shared) == most || shared * 3 > all * 2
        });
    }
    Spec { scenarios, ..spec }
}

impl Examination<'_> {
    /// `criterion` is one that it serves.
    pub fn scenario(&self, name: &str, scenario: &Scenario, criterion: &Requirement) -> Item {
        let named = regex!(r"(?i)^\W*verification(?: method)?\W*(.*)");
        let method = scenario.steps.iter().find_map(|step| named.captures(step)?.get(1));
        let method = method.map_or("", |method| method.as_str());
        let mut tests = self.tests_named_in(method);
        let bound = self.bound(criterion, |bindings| {
            let is_its_only = scenario.requirements.len() == 1;
            let tests = if is_its_only {
                bindings.of_scenario(scenario)
            } else {
                bindings.own_tests_of(scenario)
            };
            tests.into_iter().cloned().collect::<Vec<_>>()
        });
        let bound = bound.unwrap_or_default();
        // A method that names a whole file still needs this scenario's own test in it.
        if !tests.iter().any(|test| method.contains(&test.name)) {
            tests =
                bound.into_iter().filter(|test| tests.is_empty() || tests.contains(test)).collect();
        }
        let mut item = self
            .held_by(name, &tests, "add one that has the scenario's name")
            .at(&scenario.location);
        let passed = self.with_result(&tests, Shown::Passed);
        if regex!(r"(?i)\b(?:manual|by hand|inspect|review|visual)").is_match(method)
            && tests.is_empty()
        {
            item.set(Mark::NotJudged, format!("its method is “{method}”, which no command runs"));
        } else if let Some(surface) = Surface::of(method).filter(|_| item.mark == Mark::Pass)
            && !passed.iter().any(|test| self.exercises(test, surface))
        {
            item.set(
                Mark::Fail,
                format!("{}, but its method is “{method}”, and that is no such test", item.text),
            );
        }
        item
    }

    /// It passed in the command for that surface or, with no such command, is written like one.
    fn exercises(&self, test: &Case, surface: Surface) -> bool {
        if let Some((_, results)) = self.by_surface.iter().find(|(of, _)| *of == surface) {
            return results.shown(test) == Shown::Passed;
        }
        let signs = match surface {
            Surface::Page => regex!(r"\b(?:page|cy|browser|driver|screen)\."),
            Surface::Api => regex!(
                r"(?i)request|fetch\(|client|http|urlopen|\.(?:get|post|put|delete)\(\W{1,2}/"
            ),
        };
        signs.is_match(&test.text)
    }
}
