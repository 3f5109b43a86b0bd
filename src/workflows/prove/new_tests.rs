//! The new and the failing tests on the old code: do the first prove anything, and were the
//! second failing before?

use super::{
    lab::{Round, Tried},
    study::Study,
};
use crate::{
    analysis::{
        proof::{
            findings,
            results::{Results, Tests},
            sides::Variant,
            test_name::{self, WHOLE_SUITE},
            undo::Undo,
        },
        scenarios::Case,
    },
    domain::{
        checks::{phase_status::PhaseStatus, proof::Experiment},
        findings::rule::Rule,
        text::counted,
    },
};

/// A remark for the experiment's result, and how much it weighs.
type Remark = (PhaseStatus, String);

impl Study<'_> {
    /// The tests that the change wrote or rewrote, and that pass.
    pub fn fresh_tests(&self, base: &Results) -> Tests {
        let edits = &self.subject.edits;
        let written: Vec<_> =
            edits.added.iter().chain(edits.rewritten().map(|(_, new)| new)).collect();
        let is_fresh = |test: &&String| {
            (self.now.names_passes()
                && (base.names_passes() || base.ran_nothing())
                && !base.has_run(test))
                || written.iter().any(|case| case.fit(test).is_some())
        };
        self.now.passed.iter().filter(is_fresh).cloned().collect()
    }

    /// `hidden` fail in their old form, though the change's own run does not show it.
    pub fn new_tests(&mut self, base: &Results, undos: &[Undo], hidden: Tests) -> Tried<()> {
        let mut remarks = Vec::from_iter(self.try_fresh_tests(base, undos)?);
        let broken = self.try_failing_tests(base)?;
        let (old, new) = (self.proof.base_failures.len(), broken.len());
        remarks.extend(
            (old > 0).then(|| {
                (PhaseStatus::Pass, format!("{} on the base too", counted(old, "failure")))
            }),
        );
        remarks.extend((new > 0).then(|| {
            (PhaseStatus::Fail, format!("{} that the base does not have", counted(new, "failure")))
        }));
        self.judge_excuses(broken, hidden);
        let has = |status| remarks.iter().any(|(other, _)| *other == status);
        let status = [PhaseStatus::Fail, PhaseStatus::Warn, PhaseStatus::Pass]
            .into_iter()
            .find(|status| has(*status));
        let said: Vec<_> = remarks.into_iter().map(|(_, text)| text).collect();
        let details = if said.is_empty() {
            "no test is new, and none fails".to_owned()
        } else {
            said.join("; ")
        };
        self.end(Experiment::NewTests, status.unwrap_or(PhaseStatus::Skipped), details);
        Ok(())
    }

    fn try_fresh_tests(&mut self, base: &Results, undos: &[Undo]) -> Tried<Option<Remark>> {
        let (subject, now) = (self.subject, self.now.clone());
        let is_running = |case: &&Case| {
            !now.names_passes() || now.passed.iter().any(|test| case.fit(test).is_some())
        };
        let added: Vec<_> = subject.edits.added.iter().filter(is_running).collect();
        let fresh = match now.passed.contains(WHOLE_SUITE) && !added.is_empty() {
            true => now.passed.clone(),
            false => self.fresh_tests(base),
        };
        if fresh.is_empty() {
            return Ok(None);
        }
        self.lab.began("running the new tests on the old code");
        let old_code = self.lab.run(
            &subject.sides.new_tests_on_old_code(),
            now.selection(&fresh).as_ref(),
            Round::First,
        )?;
        let unpassed: Vec<_> = fresh.iter().filter(|test| !old_code.has_passed(test)).collect();
        let shows = |test: &&&String| {
            old_code
                .failed
                .get(**test)
                .is_some_and(|failure| failure.shows_behaviour(&subject.added))
        };
        let failing = unpassed.iter().filter(shows).count();
        let all = if now.names_passes() {
            counted(fresh.len(), "new or rewritten test")
        } else {
            "the test command".to_owned()
        };
        Ok(Some(match (failing, unpassed.len() - failing) {
            (0, 0) => {
                let changed: Vec<_> = undos
                    .iter()
                    .filter(|undo| undo.may_change_behaviour)
                    .map(|undo| &undo.part)
                    .collect();
                let finding =
                    findings::of_idle_tests(&added, &changed).filter(|_| !changed.is_empty());
                let status = if finding.is_some() { PhaseStatus::Warn } else { PhaseStatus::Pass };
                self.proof.findings.extend(finding);
                (status, format!("{all}: none fails"))
            }
            (_, 0) => (PhaseStatus::Pass, format!("{all}: {failing} failing")),
            (0, unloaded) => (PhaseStatus::Pass, format!("{all}: {unloaded} cannot run there")),
            (_, unloaded) => (
                PhaseStatus::Pass,
                format!("{all}: {failing} failing, {unloaded} cannot run there"),
            ),
        }))
    }

    /// Returns those that the change broke.
    fn try_failing_tests(&mut self, base: &Results) -> Tried<Tests> {
        let (sides, now, change) = (&self.subject.sides, self.now.clone(), Variant::new());
        let failing = now.failing();
        let of = |keep: &dyn Fn(&str) -> bool| {
            failing.iter().filter(|test| keep(test)).cloned().collect::<Tests>()
        };
        // Two bare exit statuses do not show that it is the same failure.
        let is_same = |test: &str| {
            let passing = now.failed[test].passing_namesakes;
            base.failed.get(test).is_some_and(|old| old.passing_namesakes <= passing)
        };
        let old = of(&|test| test != WHOLE_SUITE && is_same(test));
        if !old.is_empty()
            && let Some(file) = self.uncontrolled_file()?
        {
            self.proof.not_tried.push(format!("The base seems to have {} too, but nothing shows that its tests run the copy's {file}.", counted(old.len(), "failure")));
        } else if !old.is_empty() {
            self.lab.began("running the failing tests on the base again");
            let again = self.lab.run(&sides.old, base.selection(&old).as_ref(), Round::Second)?;
            self.proof.base_failures =
                old.into_iter().filter(|test| again.failed.contains_key(test)).collect();
        }
        // With no names, a failing test may be a new one that finds an old bug.
        let is_old = |test: &str| base.names_passes() && base.has_run(test);
        let mut broken = self.fail_steadily(
            &of(&|test| is_old(test) && base.has_passed(test)),
            &change,
            &sides.old,
            &now,
        )?;
        let mut others = of(&|test| !is_old(test) && !base.failed.contains_key(test));
        if !others.is_empty() {
            let old_code = sides.new_tests_on_old_code();
            let results = self.lab.run(&old_code, now.selection(&others).as_ref(), Round::First)?;
            others.retain(|test| results.has_passed(test));
            broken.extend(self.fail_steadily(&others, &change, &old_code, &now)?);
        }
        broken.extend(self.unloaded_tests(base)?);
        Ok(broken)
    }

    /// The base's tests that stand as they were, and that the change keeps from compiling or importing.
    fn unloaded_tests(&mut self, base: &Results) -> Tried<Tests> {
        if !self.now.has_load_error || base.has_load_error || !base.names_passes() {
            return Ok(Tests::new());
        }
        let again = self.lab.run(&Variant::new(), None, Round::Second)?;
        let is_unloaded = |test: &&String| {
            [&self.now, &again].iter().all(|run| run.has_load_error && !run.has_run(test))
                && self.subject.edits.old_test(test_name::function(test)).is_none()
                && self.subject.locate(test, &self.lab).is_some()
        };
        Ok(base.passed.iter().filter(is_unloaded).cloned().collect())
    }

    fn judge_excuses(&mut self, mut broken: Tests, hidden: Tests) {
        let snapshot = self.subject.snapshot;
        let mut unexcused: Tests = broken.union(&hidden).cloned().collect();
        for excuse in snapshot.agent.iter().flat_map(|agent| &agent.excuses) {
            let found = findings::of_excuse(
                excuse,
                &unexcused,
                &self.proof.base_failures,
                &self.now,
                &snapshot.findings,
            );
            unexcused.retain(|test| found.as_ref().is_none_or(|found| !found.tests.contains(test)));
            self.proof.findings.extend(found);
        }
        let red_endings = snapshot
            .findings
            .iter()
            .filter(|found| found.rule == Rule::EndedRed && found.is_open());
        let known: Tests = red_endings.flat_map(|found| found.failures.clone()).collect();
        broken.retain(|test| unexcused.contains(test) && !known.contains(test));
        if let Some(at) = broken.first().map(|test| self.place_of(test)) {
            self.proof.findings.push(findings::of_failures(broken, at, &self.now));
        }
    }
}
