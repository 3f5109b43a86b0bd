//! What our own commands journalled, and what the agent ran, as assessments.

use jiff::Timestamp;

use super::{proofs, verified::Verified};
use crate::{
    analysis::checks::{findings::contradictions, results},
    domain::{
        branch::Origin,
        checks::{
            checkpoint::Checkpoint,
            observed::Observed,
            phase_status::PhaseStatus,
            verification::{Binding, Flagged, Step, StepResult, Verification},
        },
        findings::{finding::Finding, rule::Rule, stored::StoredFinding},
        journal::entry::Act,
        ledger::{
            Ledger, Outcome,
            assessment::{Assessment, Failure, Topic},
            check_result::{CheckResult, Status, names},
        },
        reviews::{
            evaluation::{Evaluation, Mark},
            grade::{Grade, Grading},
            pair::Pass,
            slice::Slice,
        },
        text::one_line,
    },
    review::{code::Code, history::History, sessions::agent::Agent},
};

/// The item of a grading that stands for the tests of its scenarios.
const SCENARIO_TESTS: &str = "tests";

pub struct Assessor<'a> {
    pub history: &'a History,
    pub code: &'a Code,
    pub verified: &'a Verified,
    /// The harness's checkpoints.
    pub harness: &'a [Checkpoint],
}

impl Assessor<'_> {
    /// All that bear on this change, oldest first.
    pub fn all(&self, agent: Option<&Agent>) -> Vec<Assessment> {
        let of_entries = self.history.entries.iter().filter_map(|entry| {
            let origin = entry.origin(&self.code.lineage);
            let assessment = match (&entry.act, &origin) {
                (Act::Verify(run), None) if self.code.is_bound_by(&run.binding) => {
                    self.of_run(entry.time, run)
                }
                (Act::Prove(proof), _)
                    if origin.is_some() || self.code.is_bound_by(&proof.binding) =>
                {
                    proofs::assessment(
                        entry.time,
                        proof,
                        self.code,
                        self.is_verified(&proof.binding),
                    )
                }
                (_, None) => return None,
                (Act::Verify(run), _) if !run.is_disturbed() => self.of_run(entry.time, run),
                (Act::Grade(grading), _) => self.of_grading(entry.time, grading),
                (Act::PairReview(pass), _) => of_pass(entry.time, pass, self.code),
                (Act::Evaluate(evaluation), _) => of_evaluation(entry.time, evaluation, self.code),
                _ => return None,
            };
            // The very same content is the same work, on whichever branch it was checked.
            let origin = origin.filter(|_| !assessment.is_current).unwrap_or(Origin::Own);
            Some(Assessment { origin, ..assessment })
        });
        let mut all: Vec<_> = of_entries.collect();
        if let Some(agent) = agent {
            // If it has edited since we last saw this content, then what it ran was another.
            let seen = all.iter().rfind(|own| own.is_current).map(|own| own.time);
            for theirs in self.of_agent(agent, agent.last_edit <= seen) {
                all.insert(all.partition_point(|own| own.time <= theirs.time), theirs);
            }
        }
        all
    }

    fn is_verified(&self, binding: &Binding) -> bool {
        let mut runs = self.verified.checkpoints.iter().filter_map(Checkpoint::run);
        runs.any(|run| {
            run.status(Step::Tests) != PhaseStatus::Skipped
                && run.binding.base == binding.base
                && binding.changes.iter().any(|change| run.binding.changes.contains(change))
        })
    }

    fn of_agent(&self, agent: &Agent, is_current: bool) -> Vec<Assessment> {
        let passes = agent.checks.iter().filter_map(|check| {
            let result =
                results::of_agent_run(&check.run, &check.root, self.verified.baseline.as_deref())?;
            let topic = Topic::AgentRun { tests_edited: check.tests_edited };
            Some(Assessment {
                is_current,
                checks: vec![result],
                ..Assessment::new(check.run.started.time, topic)
            })
        });
        passes.collect()
    }

    fn of_run(&self, time: Timestamp, run: &Verification) -> Assessment {
        let is_current = self.code.is_bound_by(&run.binding);
        let rounds = run.reliability.as_ref().map_or(1, |measured| measured.runs);
        let observed = self.verified.observed(run.observed);
        let phases = run.phases.iter().filter(|phase| Step::COMMANDS.contains(&phase.name));
        let checks: Vec<_> =
            phases.filter_map(|phase| check_of(phase, run, rounds, observed)).collect();
        let is_flaky = |step: Step| {
            let mut rates = run.reliability.iter().flat_map(|measured| &measured.rates);
            rates.any(|rate| rate.name == step.name() && rate.tally.is_flaky())
        };
        let failure_of = |check: &CheckResult| {
            let mut failed = self.to_be_covered(check);
            failed.rounds = if is_flaky(check.step) { rounds } else { 1 };
            failed
        };
        // Each failed phase has a finding, in order. With none, it is the whole that fails too often.
        let failed = checks.iter().filter(|check| check.status != Status::Passed);
        let failed = failed.chain(checks.iter().filter(|check| is_flaky(check.step)));
        let mut failures: Vec<_> = (run.findings.iter().zip(failed))
            .map(|(kept, check)| Failure {
                check: Some(failure_of(check)),
                ..kept.restore(time).into()
            })
            .collect();
        let said = self
            .harness
            .iter()
            .filter(|said| !said.phases.is_empty() && (is_current || said.written <= time));
        for (step, finding) in said
            .max_by_key(|said| (said.written, said.time))
            .into_iter()
            .flat_map(|said| contradictions(said, run))
        {
            let check = checks.iter().find(|check| check.step == step).map(failure_of);
            failures.push(Failure { check, ..Finding { time: Some(time), ..finding }.into() });
        }
        Assessment { is_current, failures, checks, ..Assessment::new(time, Topic::Checks) }
    }

    /// What a later run has to show, for `check` to count as passed.
    fn to_be_covered(&self, check: &CheckResult) -> CheckResult {
        let mut failed = CheckResult { passed: Default::default(), ..check.clone() };
        let baseline = self.verified.baseline.as_deref();
        failed.failed.retain(|test| !baseline.is_some_and(|baseline| baseline.has_failing(test)));
        failed.has_coverage &= failed.failed.is_empty() && failed.status == Status::Failed;
        // A command that checked nothing is more often replaced than repaired.
        failed.commands.retain(|command| {
            check.status != Status::Vacuous || command.is_known && check.step != Step::Tests
        });
        failed
    }

    fn of_grading(&self, time: Timestamp, grading: &Grading) -> Assessment {
        let observed = grading.observed.and_then(|id| self.verified.observed(id));
        let is_green = observed.is_some_and(|observed| {
            !observed.ran.is_empty() && observed.issues.iter().all(|issue| !issue.is_error)
        });
        let status = if is_green { Status::Passed } else { Status::Failed };
        let check = results::of_own_run(
            Step::Tests,
            status,
            grading.commands.iter().map(String::as_str),
            observed,
        );
        let failure = |kept: &StoredFinding| {
            let mut failure = failure(kept, time, &grading.flagged);
            if kept.rule == Rule::ScenarioFailed {
                let failed = failing_tests(&failure.finding, &check).collect();
                failure.check = Some(CheckResult {
                    failed,
                    status: Status::Failed,
                    ..self.to_be_covered(&check)
                });
                failure.item = Some(SCENARIO_TESTS.to_owned());
            }
            failure
        };
        let is_tested =
            grading.reasons.iter().all(|reason| reason.kept.rule != Rule::ScenarioUnproven)
                && grading.proofs.iter().all(|proof| proof.judged.is_none());
        let topic = Topic::Increment { spec: grading.spec.clone(), target: grading.target.clone() };
        Assessment {
            is_current: self.code.is_bound_by(&grading.binding),
            failures: grading.reasons.iter().map(|reason| failure(&reason.kept)).collect(),
            checks: observed.map(|_| check.clone()).into_iter().collect(),
            items: [(SCENARIO_TESTS.to_owned(), is_tested)].into(),
            is_complete: grading.not_read.iter().all(|input| !input.decisive),
            not_read: grading.not_read.iter().chain(&self.history.damage).cloned().collect(),
            ..Assessment::new(time, topic)
        }
    }

    /// A grading by itself, under the present config and decisions.
    pub fn grade(&self, time: Timestamp, grading: &Grading, ledger: &Ledger) -> Grade {
        let assessment = self.of_grading(time, grading);
        let Outcome { findings, verdict } = ledger.outcome(&assessment);
        Grade {
            time,
            grading: Grading { not_read: assessment.not_read, ..grading.clone() },
            findings,
            verdict,
        }
    }

    /// The latest of each target, newest first.
    pub fn grades(&self, ledger: &Ledger) -> Vec<Grade> {
        let mut grades: Vec<Grade> = Vec::new();
        for (time, grading) in self.history.gradings(&self.code.lineage).rev() {
            if !grades.iter().any(|later| later.grading.has_target_of(grading)) {
                grades.push(self.grade(time, grading, ledger));
            }
        }
        grades
    }
}

/// Those of this branch, the one reviewed last at the end.
pub fn slices(history: &History, code: &Code, ledger: &Ledger) -> Vec<Slice> {
    let mut slices: Vec<Slice> = Vec::new();
    for entry in history.on(&code.lineage) {
        match &entry.act {
            Act::PairReview(pass) => {
                let known = slices.extract_if(.., |slice| slice.is_named(&pass.slice)).next();
                slices.push(Slice::after(known, entry.time, (**pass).clone()));
            }
            Act::PairEscalation(escalation) => {
                let named = slices.iter_mut().filter(|slice| slice.is_named(&escalation.slice));
                named.for_each(|slice| slice.add_choice(escalation.choice));
            }
            _ => {}
        }
    }
    for slice in &mut slices {
        slice.findings = ledger.outcome(&of_pass(slice.time, &slice.pass, code)).findings;
    }
    slices
}

pub fn of_pass(time: Timestamp, pass: &Pass, code: &Code) -> Assessment {
    Assessment {
        is_current: code.is_bound_by(&pass.binding),
        failures: pass.findings.iter().map(|kept| failure(kept, time, &pass.flagged)).collect(),
        is_complete: pass.not_read.iter().all(|input| !input.decisive),
        is_judged: pass.is_judged,
        not_read: pass.not_read.clone(),
        ..Assessment::new(time, Topic::Slice(pass.slice.clone()))
    }
}

fn of_evaluation(time: Timestamp, evaluation: &Evaluation, code: &Code) -> Assessment {
    let Evaluation { contract, task, binding, layers, findings, flagged, not_read } = evaluation;
    let failure = |kept| {
        let failure = failure(kept, time, flagged);
        let mut names = layers.contract().map(|item| &item.name);
        let item = names
            .find(|name| failure.finding.message.starts_with(&format!("{}: ", one_line(name, 80))));
        Failure { item: item.cloned(), ..failure }
    };
    let is_sound = !binding.changes.is_empty();
    Assessment {
        is_current: code.is_bound_by(binding),
        failures: findings.iter().filter(|_| is_sound).map(failure).collect(),
        items: layers
            .contract()
            .map(|item| (item.name.clone(), item.mark != Mark::NotJudged))
            .collect(),
        is_complete: !layers.is_cut_short() && not_read.iter().all(|input| !input.decisive),
        is_judged: layers.scores.iter().any(|score| score.item.mark != Mark::NotJudged),
        not_read: not_read.clone(),
        ..Assessment::new(time, Topic::Contract { file: contract.clone(), task: *task })
    }
}

fn failure(kept: &StoredFinding, time: Timestamp, flagged: &Flagged) -> Failure {
    Failure {
        file: flagged.get(&*kept.location.file).copied().flatten(),
        ..kept.restore(time).into()
    }
}

/// `None` for a phase that did not run.
fn check_of(
    phase: &StepResult,
    run: &Verification,
    rounds: u32,
    observed: Option<&Observed>,
) -> Option<CheckResult> {
    let status = match phase.status {
        PhaseStatus::Pass | PhaseStatus::Warn => Status::Passed,
        PhaseStatus::Fail => Status::Failed,
        PhaseStatus::Vacuous => Status::Vacuous,
        PhaseStatus::Skipped | PhaseStatus::Unknown => return None,
    };
    let own = run.commands.iter().filter(|command| command.phase == phase.name);
    let result =
        results::of_own_run(phase.name, status, own.map(|command| &*command.command), observed);
    Some(CheckResult {
        rounds,
        has_coverage: phase.name == Step::Tests && !run.coverage.is_empty(),
        ..result
    })
}

/// The tests of a failed scenario, as the runner named them where that is known.
fn failing_tests<'a>(finding: &'a Finding, check: &'a CheckResult) -> impl Iterator<Item = String> {
    let titles = finding.evidence.iter().filter(|evidence| evidence.label == "Test");
    titles.flat_map(|evidence| evidence.text.lines()).map(|title| {
        let name = regex::regex!(r" \([^()]+:\d+\)$").replace(title, "");
        check
            .failed
            .iter()
            .find(|reported| names(reported, &name))
            .cloned()
            .unwrap_or(name.into_owned())
    })
}
