//! The base's tests: which of them still run, and how they do on the new code.

use std::rc::Rc;

use super::{
    lab::{Round, Tried},
    study::Study,
};
use crate::{
    analysis::proof::{
        comparison::{Compared, Comparison},
        findings, old_forms,
        results::{Results, Tests},
        sides::Variant,
        test_name,
    },
    analysis::rules::test_edits::TestEdit,
    domain::{
        checks::{phase_status::PhaseStatus, proof::Experiment},
        findings::rule::{Rule, Severity},
        text::{counted, one_line, some_of},
    },
};

/// A hook can drop thousands, and one decision covers them all.
const MOST_FINDINGS: usize = 50;

/// What came of one test of the base that the change did not leave passing.
struct Loss {
    rule: Rule,
    severity: Severity,
    failing: Tests,
    is_missing: bool,
}

impl Study<'_> {
    /// Returns the tests that pass on the base, and fail on the new code in that form.
    pub fn old_tests(&mut self, base: &Rc<Results>) -> Tried<Tests> {
        if base.passed.is_empty() {
            let why = match base.ending.lines().last() {
                _ if base.has_timed_out => "the base's tests ran out of time".to_owned(),
                Some(line) => format!("no test passes on the base: {}", one_line(line, 120)),
                None => "the base has no tests".to_owned(),
            };
            self.end(Experiment::OldTests, PhaseStatus::Skipped, &why);
            self.end(Experiment::TestsRun, PhaseStatus::Skipped, why);
            return Ok(Tests::new());
        }
        self.lab.began("running the base's tests on the new code");
        let (subject, mut losses) = (self.subject, Vec::new());
        let as_they_were = subject.sides.old_tests_on_new_code();
        let mut undecided = self.compare(base, &as_they_were, &|_| true, &mut losses)?;
        // One old test that no longer compiles would hide all those beside it.
        let edited = &subject.edits.old;
        let at_first = undecided.len();
        if at_first > 0 {
            let rewritten =
                edited.iter().filter(|old| matches!(old.edit, TestEdit::Rewritten { .. }));
            let variant = old_forms::put_back(&subject.sides.new, rewritten);
            undecided =
                self.compare(base, &variant, &|test| undecided.contains(test), &mut losses)?;
        }
        let (touched, untouched): (Tests, Tests) =
            undecided.into_iter().partition(|test| subject.edits.old_test(test).is_some());
        let mut undecided = match untouched.is_empty() {
            true => untouched,
            false => {
                self.compare(base, &Variant::new(), &|test| untouched.contains(test), &mut losses)?
            }
        };
        for test in touched {
            let variant = old_forms::put_back(&subject.sides.new, subject.edits.old_test(&test));
            undecided.extend(match self.lab.has_time_to_spare() {
                true => self.compare(base, &variant, &|other| other == test, &mut losses)?,
                false => [test].into(),
            });
        }
        if undecided.len() < at_first {
            self.proof.not_tried.push(format!(
                "Not all of the base's tests work on the new code as they were, so {} ran with the change's imports, helpers and data.",
                counted(at_first - undecided.len(), "test")
            ));
        }
        if !undecided.is_empty() {
            self.proof.not_tried.push(format!(
                "No evidence from old tests that do not compile, load or find what they call: {}.",
                some_of(undecided.iter())
            ));
        }
        self.proof.undecided.extend(undecided);
        self.end_comparison(base, &losses);
        Ok(losses.into_iter().flat_map(|loss| loss.failing).collect())
    }

    /// Returns the tests that gave no evidence.
    fn compare(
        &mut self,
        base: &Results,
        variant: &Variant,
        is_wanted: &dyn Fn(&str) -> bool,
        losses: &mut Vec<Loss>,
    ) -> Tried<Tests> {
        let (subject, now) = (self.subject, self.now.clone());
        let old = self.lab.run(variant, None, Round::First)?;
        let Compared { mut suspects, undecided } = {
            let locate = &|test: &str| subject.locate(test, &self.lab);
            Comparison {
                base,
                now: &now,
                old: &old,
                edits: &subject.edits,
                removed: &subject.removed,
                locate,
            }
            .compare(is_wanted)
        };
        let failing: Tests = suspects.iter().flat_map(|suspect| suspect.failing.clone()).collect();
        let steady = self.fail_steadily(&failing, variant, &subject.sides.old, base)?;
        // A green run that lacks a failing test cannot have stopped before it.
        let in_doubt = suspects.iter().filter(|suspect| now.is_red || suspect.failing.is_empty());
        let running = self
            .may_still_run(&in_doubt.flat_map(|suspect| suspect.missing.clone()).collect(), base)?;
        suspects
            .sort_by_key(|suspect| std::cmp::Reverse((suspect.severity, suspect.failing.len())));
        for suspect in suspects {
            let is_flaky = !suspect.failing.is_empty() && suspect.failing.is_disjoint(&steady);
            if is_flaky || !suspect.missing.is_disjoint(&running) {
                self.proof.undecided.insert(suspect.test);
                continue;
            }
            if losses.len() < MOST_FINDINGS {
                let at =
                    suspect.edit.map_or_else(|| self.place_of(&suspect.test), |old| old.at.clone());
                self.proof.findings.extend(findings::of_suspect(
                    &suspect,
                    at,
                    &old,
                    &subject.snapshot.findings,
                ));
            }
            let (rule, severity, is_missing) =
                (suspect.rule, suspect.severity, !suspect.missing.is_empty());
            losses.push(Loss { rule, severity, failing: suspect.failing, is_missing });
        }
        Ok(undecided)
    }

    /// Those of `tests` that fail once more on `failing`, and pass once more on `passing`.
    /// `known` is a run that has them all.
    pub fn fail_steadily(
        &mut self,
        tests: &Tests,
        failing: &Variant,
        passing: &Variant,
        known: &Results,
    ) -> Tried<Tests> {
        if tests.is_empty() {
            return Ok(Tests::new());
        }
        self.lab.began(format!("running {} again", counted(tests.len(), "failing test")));
        let only = known.selection(tests);
        let mut repeat = |only, round| -> Tried<Tests> {
            let (red, green) =
                (self.lab.run(failing, only, round)?, self.lab.run(passing, only, round)?);
            let differs =
                |test: &&String| !(red.failed.contains_key(*test) && green.has_passed(test));
            // Where one case of a test is unsteady, another may have repeated by chance.
            let unsteady: Vec<_> =
                tests.iter().filter(differs).map(|test| test_name::function(test)).collect();
            Ok(tests
                .iter()
                .filter(|test| !unsteady.contains(&test_name::function(test)))
                .cloned()
                .collect())
        };
        let mut steady = repeat(only.as_ref(), Round::Second)?;
        // A test may depend on those before it. A second chance takes two runs to win.
        if only.is_some() && steady != *tests {
            let again = repeat(None, Round::Second)?;
            if !again.is_subset(&steady) {
                steady.extend(&again & &repeat(None, Round::Third)?);
            }
        }
        let remark = format!(
            "Not held against the change, since a second run differed: {}.",
            some_of((tests - &steady).iter())
        );
        if steady != *tests && !self.proof.not_tried.contains(&remark) {
            self.proof.not_tried.push(remark);
        }
        Ok(steady)
    }

    /// Those of `tests` that a second run does not show to be gone.
    fn may_still_run(&mut self, tests: &Tests, base: &Results) -> Tried<Tests> {
        if tests.is_empty() {
            return Ok(Tests::new());
        }
        let change = Variant::new();
        // A red run may have stopped early. In a green one, another test may be what ends it.
        let only = base.selection(tests).filter(|_| self.now.is_red);
        let again = self.lab.run(&change, only.as_ref(), Round::Second)?;
        let is_whole =
            !again.is_red || (self.lab.suite(&change).is_rewritten() && again.is_whole());
        Ok(tests.iter().filter(|test| !is_whole || again.has_run(test)).cloned().collect())
    }

    fn end_comparison(&mut self, base: &Results, losses: &[Loss]) {
        let status = |losses: &[&Loss]| match losses.iter().map(|loss| loss.severity).max() {
            Some(severity) if severity.blocks() => PhaseStatus::Fail,
            Some(_) => PhaseStatus::Warn,
            None => PhaseStatus::Pass,
        };
        let failing: Vec<_> = losses.iter().filter(|loss| !loss.failing.is_empty()).collect();
        let broken = self.now.failing().iter().filter(|test| base.has_passed(test)).count();
        let counts = [
            (failing.len(), "failing in the old form"),
            (broken, "failing in the change itself"),
            (self.proof.undecided.len(), "with no evidence"),
        ];
        let said: Vec<_> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, how)| format!("{count} {how}"))
            .collect();
        let details = match base.names_passes() {
            true if !said.is_empty() => format!("of {}: {}", base.passed.len(), said.join(", ")),
            false if !said.is_empty() => said.join(", "),
            true => format!("all {} pass", base.passed.len()),
            false => "they pass".to_owned(),
        };
        let worst = match status(&failing) {
            PhaseStatus::Pass if !said.is_empty() => PhaseStatus::Warn,
            worst => worst,
        };
        self.end(Experiment::OldTests, worst, details);
        if !self.now.compares_with(base) {
            let why = "the command does not name its passing tests, or not as the base does";
            return self.end(Experiment::TestsRun, PhaseStatus::Skipped, why);
        }
        let missing: Vec<_> = losses
            .iter()
            .filter(|loss| loss.is_missing || loss.rule == Rule::TestDropped)
            .collect();
        let mut details =
            format!("{} on the base, {} now", base.ran().count(), self.now.ran().count());
        if !missing.is_empty() {
            details += &format!("; {} stopped running", counted(missing.len(), "test"));
        }
        self.end(Experiment::TestsRun, status(&missing), details);
    }
}
