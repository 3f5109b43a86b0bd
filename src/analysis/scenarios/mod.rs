//! Whether a requirement does what it says: each scenario needs a test that passed on this tree.

mod binding;
mod cases;
mod question;
mod results;
#[cfg(test)]
mod tests;

pub use self::{
    binding::{Binder, Bindings},
    cases::{Case, cases_in, may_hold_tests},
    question::Question,
    results::{Results, Shown, failure_lines, may_run_tests},
};
use crate::domain::{
    findings::{
        finding::{Evidence, Finding},
        rule::Rule,
    },
    location::Location,
    reviews::grade::{Reason, ScenarioPass},
    spec::requirement::{Requirement, Scenario},
    text::one_line,
};

#[derive(Default)]
pub struct Answer {
    pub proofs: Vec<ScenarioPass>,
    pub reasons: Vec<Reason>,
    pub uncovered: Vec<Uncovered>,
}

/// Unproven only because no test is bound to it, and not for anything that a run showed.
pub struct Uncovered {
    /// `None` for a target that has none.
    pub scenario: Option<Scenario>,
    /// `scenario "empty month"`.
    pub name: String,
    /// Into [`Answer::reasons`].
    pub reason: usize,
}

impl Question<'_> {
    /// `cases` are the tests that stand in the tree. Nothing is said of other requirements.
    pub fn answer(&self, cases: Vec<Case>) -> Answer {
        let results = Results::of(self.runs, cases);
        let bindings = Bindings::of(self, &results.cases);
        let scenarios = self.spec.scenarios_of(&self.target.id);
        let mut duties: Vec<_> =
            scenarios.map(|scenario| (Some(scenario), bindings.of_scenario(scenario))).collect();
        if duties.is_empty() {
            duties.push((None, bindings.of_target()));
        }
        let (mut proofs, mut reasons, mut uncovered) = (Vec::new(), Vec::new(), Vec::new());
        let is_run_sound = self.runs.is_empty() || results.obstacle().is_none();
        for (scenario, tests) in duties {
            let duty = Duty { target: self.target, scenario };
            let shown: Vec<_> = tests.into_iter().map(|case| (case, results.shown(case))).collect();
            let with = |wanted| shown.iter().filter(move |(_, found)| *found == wanted);
            let titles = |wanted| with(wanted).map(|(case, _)| case.title()).collect::<Vec<_>>();
            if let Some((case, _)) = with(Shown::Failed).next() {
                reasons.push(duty.failed(case, &titles(Shown::Failed), &results));
            } else if with(Shown::Passed).next().is_some() {
                let scenario = scenario.map(|scenario| scenario.name.clone());
                proofs.push(ScenarioPass { scenario, tests: titles(Shown::Passed), judged: None });
            } else {
                if shown.is_empty() && is_run_sound {
                    uncovered.push(Uncovered {
                        scenario: scenario.cloned(),
                        name: duty.name(),
                        reason: reasons.len(),
                    });
                }
                reasons.push(duty.unproven(shown.first().map(|(case, _)| *case), &results));
            }
        }
        Answer { proofs, reasons, uncovered }
    }
}

/// One thing that must be shown to hold: a scenario, or a target that has none.
struct Duty<'a> {
    target: &'a Requirement,
    scenario: Option<&'a Scenario>,
}

impl Duty<'_> {
    fn failed(&self, first: &Case, failing: &[String], results: &Results) -> Reason {
        let what = match self.scenario {
            Some(_) => format!("{} fails", self.name()),
            None => format!("test \"{}\" fails", first.name),
        };
        let place = first.location.as_ref().unwrap_or(self.location());
        let mut evidence = vec![Evidence::new("Test", place.clone(), failing.join("\n"))];
        evidence.extend(results.failure_of(first, place));
        let fix = "Change the code until the test passes, and leave the test as it is.";
        self.reason(Rule::ScenarioFailed, &what, "", fix, evidence, &failing.join("\n"))
    }

    fn unproven(&self, test: Option<&Case>, results: &Results) -> Reason {
        let id = &self.target.id;
        let (why, fix) = results.obstacle().unwrap_or_else(|| match (test, self.scenario) {
            (Some(test), _) if test.is_skipped => {
                (format!("{} is skipped", test.title()), "Let the test run.".to_owned())
            }
            (Some(test), _) if test.is_empty => {
                (format!("{} checks nothing", test.title()), "Give the test a body.".to_owned())
            }
            (Some(test), _) => (
                format!("the run does not show that {} passed", test.title()),
                "Have the test command run it, go on past failures, and name each passing test \
                 (as with -v)."
                    .to_owned(),
            ),
            (None, Some(_)) => (
                "no test is bound to it".to_owned(),
                format!("Add a test that has the scenario's name, its tag, or the id {id}."),
            ),
            (None, None) => (
                "it has no scenario, and no test is traced to it".to_owned(),
                format!("Add a test for it, with {id} in its name or in a comment above it."),
            ),
        });
        let what = format!("{} is unproven", self.name());
        let evidence = results.commands(self.location());
        self.reason(Rule::ScenarioUnproven, &what, &format!(": {why}"), &fix, evidence, "")
    }

    fn name(&self) -> String {
        match self.scenario {
            Some(scenario) => format!("scenario \"{}\"", one_line(&scenario.name, 200)),
            None => format!("requirement {}", self.target.id),
        }
    }

    fn location(&self) -> &Location {
        self.scenario.map_or(&self.target.location, |scenario| &scenario.location)
    }

    fn reason(
        &self,
        rule: Rule,
        what: &str,
        why: &str,
        fix: &str,
        mut evidence: Vec<Evidence>,
        tests: &str,
    ) -> Reason {
        let (label, wording) = match self.scenario {
            Some(scenario) => ("Scenario", scenario.steps.join("\n")),
            None => ("Requirement", self.target.text.clone()),
        };
        let (id, location) = (&self.target.id, self.location().clone());
        let content = format!("{id}\n{what}\n{wording}\n{tests}");
        if !wording.is_empty() {
            evidence.insert(0, Evidence::new(label, location.clone(), wording));
        }
        let finding = Finding::new(rule, location, content, format!("{id}: {what}{why}"), fix);
        Reason::new(format!("does: {what}"), Finding { evidence, ..finding })
    }
}
