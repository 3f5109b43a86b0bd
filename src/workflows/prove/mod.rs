//! Proof by running: experiments on the change in a scratch copy. See `docs/proof.md`.

pub mod automatic;
mod control;
mod lab;
mod new_tests;
mod old_tests;
mod parts;
mod study;

use std::time::{Duration, Instant};

use jiff::Timestamp;

pub use self::lab::Progress;
use self::{
    lab::{Lab, Round, Setup, Stop, Tried},
    study::{Study, Subject},
};
use super::{
    record,
    verify::{Verifier, running},
};
use crate::{
    analysis::proof::undo::Undo,
    domain::{
        checks::{
            phase_status::PhaseStatus,
            proof::{Experiment, ExperimentResult, PartState, Proof},
            verification::Step,
        },
        digest::Digest,
        error::{Error, Result},
        journal::entry::Act,
        text::{one_line, some_of},
    },
    review::{code::commands::Plan, snapshot::Snapshot},
    syntax::secrets,
    system::{scratch::Scratch, state::Work},
};

const OUT_OF_TIME: &str = "the time budget ran out";

#[derive(Default)]
pub struct Order {
    /// In place of config's.
    pub budget: Option<Duration>,
    /// The commands that the person was shown.
    pub agreed: Option<Plan>,
}

impl Verifier {
    /// Whatever goes wrong, the copy is removed and nothing is recorded.
    pub fn prove(
        &self,
        order: &Order,
        tell: &mut dyn FnMut(Progress),
    ) -> Result<(Timestamp, Proof)> {
        let (began, (git, store)) = (Instant::now(), self.place()?);
        let _lock = store.lock(Work::Proving, &self.cancel)?;
        let snapshot = self.review()?;
        record::require_sound_journal(&snapshot)?;
        let (code, plan) = (&snapshot.code, Plan::of(&git, &snapshot.code)?);
        plan.require_agreed(order.agreed.as_ref())?;
        let lines =
            |step| plan.of_step(step).map(|check| check.command.clone()).collect::<Vec<_>>();
        let base = match (code.base_commit(&git)?, lines(Step::Tests).is_empty()) {
            (Some(base), false) if !code.change.files.is_empty() => base,
            (_, true) => return self.keep(&snapshot, impossible("no test command is configured, and none was detected; set `tests` under [checks]")),
            (None, _) => return self.keep(&snapshot, impossible("there is no base, since nothing is committed yet")),
            _ => return self.keep(&snapshot, impossible("nothing has changed")),
        };

        tell(Progress::Began(format!(
            "copying the worktree, to run the agent's code there: {}",
            secrets::mask(&lines(Step::Tests).join("; "))
        )));
        let changed: Vec<&str> = code.change.files.iter().map(|file| &*file.path).collect();
        let scratch = Scratch::of(&git, &changed, store.id(), &self.cancel)?;
        if self.review()?.code.digest != code.digest {
            return Err(Error::unavailable(
                "the worktree changed while it was copied",
                "try again once the agent has stopped",
            ));
        }
        let subject = Subject::of(&snapshot, &git, base, &scratch);
        let undos = parts::undos(&subject);
        let budget = order.budget.unwrap_or(code.config.proof.budget());
        let setup = Setup {
            commands: lines(Step::Tests),
            variables: [
                running::variables(),
                vec![running::extended("GOFLAGS", "-v")],
                scratch.variables(&changed),
            ]
            .concat(),
            wrapper: code.config.proof.wrapper(),
            time_limit: code.config.checks.time_limit(),
            deadline: began + budget.min(Duration::from_hours(24 * 365)),
            cancel: &self.cancel,
            base: Digest::of(base.to_string()),
        };
        let lab =
            Lab::new(setup, scratch, &subject.sides, store.proof_cache().unwrap_or_default(), tell);
        let proof = Proof {
            parts: undos.iter().map(|undo| undo.part.clone()).collect(),
            ..Proof::default()
        };
        let mut study = Study { subject: &subject, lab, now: Default::default(), proof };
        let why = match study.experiments(&undos, &lines(Step::Build)) {
            Ok(()) => "the control failed",
            Err(Stop::OutOfTime) => OUT_OF_TIME,
            Err(Stop::Failed(error)) => return Err(error),
        };
        study.close(why);

        let Study { lab, mut proof, .. } = study;
        let Lab { setup, used, runs, scratch, .. } = lab;
        drop(scratch);
        if proof.is_controlled() {
            store.keep_proof_cache(&used.lasting())?;
        }
        proof.commands =
            setup.commands.iter().map(|line| secrets::mask(line).into_owned()).collect();
        self.keep(
            &snapshot,
            Proof { runs, milliseconds: began.elapsed().as_millis() as u64, ..proof },
        )
    }

    fn keep(&self, snapshot: &Snapshot, proof: Proof) -> Result<(Timestamp, Proof)> {
        let flagged =
            snapshot.code.flagged(proof.findings.iter().map(|found| &found.finding.location));
        let proof = Proof { binding: snapshot.code.binding(), flagged, ..proof };
        let now = Timestamp::now();
        record::append(snapshot, vec![Act::Prove(proof.clone().into())], self.via, now)?;
        Ok((now, proof))
    }
}

fn impossible(why: &str) -> Proof {
    let control = ExperimentResult {
        name: Experiment::Control,
        status: PhaseStatus::Fail,
        details: why.to_owned(),
    };
    Proof { experiments: vec![control], ..Proof::default() }
}

impl Study<'_> {
    fn experiments(&mut self, undos: &[Undo], builds: &[String]) -> Tried<()> {
        if !self.control(builds)? {
            return Ok(());
        }
        self.proof.test_count = self.now.ran().count() as u32;
        self.lab.began("running the base's tests on the base");
        let base = self.lab.run(&self.subject.sides.old, None, Round::First)?;
        let hidden = self.old_tests(&base)?;
        self.new_tests(&base, undos, hidden)?;
        self.proof.is_complete = !(self.now.has_crashed || (base.passed.is_empty() && base.is_red));
        self.parts(undos, &self.fresh_tests(&base))
    }

    /// Lists what was not tried. `why` is the reason for all that has none yet.
    fn close(&mut self, why: &str) {
        for part in self.proof.parts.iter_mut().filter(|part| part.state == PartState::NotTried) {
            part.why.get_or_insert_with(|| why.to_owned());
            self.proof.undecided.insert(part.id.0.to_string());
        }
        let tally = self.proof.tally();
        for name in Experiment::ALL {
            match name {
                _ if self.proof.experiment(name).is_some() => {}
                Experiment::Control => self.end(name, PhaseStatus::Fail, why),
                Experiment::Parts if self.proof.is_controlled() => {
                    let status = match tally.all {
                        0 => PhaseStatus::Skipped,
                        all if tally.held == all => PhaseStatus::Pass,
                        _ => PhaseStatus::Warn,
                    };
                    self.end(name, status, tally.to_string());
                }
                _ => self.end(name, PhaseStatus::Skipped, why),
            }
        }
        let left_out = &self.lab.scratch.left_out;
        let stopped = self
            .now
            .ending
            .lines()
            .last()
            .filter(|_| !self.now.is_whole() && self.proof.is_controlled());
        let remarks = [
            stopped.map(|line| format!("Not all tests get to run in the copy, which ends with: {}", one_line(line, 120))),
            (why == OUT_OF_TIME).then(|| "The time budget ran out. A second proof goes on from there, and `--budget` gives more.".to_owned()),
            (!left_out.is_empty()).then(|| format!("Too large to copy, so the tests ran without it: {}.", some_of(left_out.iter()))),
        ];
        self.proof.not_tried.extend(remarks.into_iter().flatten());
    }
}
