//! The journal's verifications, baselines and evaluations, as they bear on one worktree now.

use std::{collections::HashMap, sync::Arc};

use jiff::{Timestamp, tz::TimeZone};

use super::{
    code::Code,
    snapshot::{History, Worktree},
};
use crate::{
    analysis::checks::{findings::contradictions, settle::OwnWord},
    domain::{
        baseline::{Baseline, Known},
        checkpoint::Checkpoint,
        digest::Digest,
        evaluation::Evaluation,
        finding::Finding,
        journal::Act,
        not_read::NotRead,
        reliability::FlakyTest,
        verification::{Observed, Verification},
    },
    system::git::Git,
};

/// Older checkpoints are listed without their tests and issues.
const MOST_IN_DETAIL: usize = 50;

#[derive(Debug, Clone, Default)]
pub struct Verified {
    /// On this branch, oldest first.
    pub checkpoints: Vec<Checkpoint>,
    /// The latest run on exactly the present content.
    pub current: Option<Checkpoint>,
    pub baseline: Option<Arc<Baseline>>,
    /// On this branch, oldest first.
    pub evaluations: Vec<(Timestamp, Evaluation)>,
    pub not_read: Vec<NotRead>,
    flaky: Vec<FlakyTest>,
}

/// Keeps what it has read from the store, which never changes.
#[derive(Default)]
pub struct VerifiedReader {
    observed: HashMap<Digest, Option<Arc<Observed>>>,
    known: Option<Arc<Baseline>>,
}

impl VerifiedReader {
    pub fn read(&mut self, history: &History, worktree: &Worktree, code: &Code) -> Verified {
        let branch = worktree.name_on(code.branch.as_deref());
        let (mut verified, mut earlier) = (Verified::default(), std::mem::take(&mut self.observed));
        let mut checkpoint = |time, run: &Verification, is_wanted: bool| {
            let load = || {
                earlier
                    .remove(&run.observed)
                    .unwrap_or_else(|| worktree.state.record(run.observed).ok().map(Arc::new))
            };
            let observed =
                is_wanted.then(|| self.observed.entry(run.observed).or_insert_with(load).clone());
            Checkpoint::of_run(time, run.clone(), observed.flatten())
        };
        for entry in history.entries.iter().rev() {
            let is_here = worktree.is_place_of(entry) && entry.branch == branch;
            match &entry.act {
                Act::Verify(run) => {
                    // A run with other commands does not take the place of one with the right ones.
                    let is_better = |known: &Checkpoint| {
                        known.run().is_some_and(|known| code.lacking_in(known).is_some())
                            && code.lacking_in(run).is_none()
                    };
                    if code.is_bound_by(&run.binding)
                        && verified.current.as_ref().is_none_or(is_better)
                    {
                        verified.current = Some(checkpoint(entry.time, run, true));
                    }
                    let is_recent = verified.checkpoints.len() < MOST_IN_DETAIL;
                    verified
                        .checkpoints
                        .extend(is_here.then(|| checkpoint(entry.time, run, is_recent)));
                    verified
                        .flaky
                        .extend(run.reliability.iter().flat_map(|measured| measured.flaky.clone()));
                }
                Act::Evaluate(evaluation) if is_here => {
                    verified.evaluations.push((entry.time, (**evaluation).clone()))
                }
                _ => {}
            }
        }
        verified.checkpoints.reverse();
        verified.evaluations.reverse();
        match self.baseline(history, worktree, code) {
            Some(Ok(baseline)) => verified.baseline = Some(baseline),
            Some(Err(unread)) => verified.not_read.push(unread),
            None => {}
        }
        verified
    }

    /// The newest that was taken of the base or of a commit before it. One of a later commit
    /// could hold the change's own errors.
    fn baseline(
        &mut self,
        history: &History,
        worktree: &Worktree,
        code: &Code,
    ) -> Option<Result<Arc<Baseline>, NotRead>> {
        let base = code.base.as_ref()?.commit.as_deref()?;
        let is_behind = |commit: &str| {
            let leads =
                |git: Git| Some(git.leads_to(git.resolve(commit).ok()?, git.resolve(base).ok()?));
            commit == base || Git::open(&worktree.root).ok().and_then(leads).unwrap_or(false)
        };
        let (time, mark) = history.entries.iter().rev().find_map(|entry| match &entry.act {
            Act::Baseline(mark) if is_behind(&mark.commit) => Some((entry.time, mark)),
            _ => None,
        })?;
        if let Some(baseline) = self.known.as_ref().filter(|known| known.time == time) {
            return Some(Ok(baseline.clone()));
        }
        let unread = |error| {
            let why =
                format!("{error}; no error is excused until you run `dawnwatch baseline` again");
            NotRead::minor(worktree.state.record_path(mark.issues).display(), why)
        };
        Some(worktree.state.record(mark.issues).map_err(unread).map(|Known { issues }| {
            let baseline = Arc::new(Baseline { time, commit: mark.commit.clone(), issues });
            self.known.insert(baseline).clone()
        }))
    }
}

impl Verified {
    pub fn current_run(&self) -> Option<&Verification> {
        self.current.as_ref()?.run()
    }

    pub fn word<'a>(&'a self, zone: &'a TimeZone) -> OwnWord<'a> {
        OwnWord {
            checkpoints: &self.checkpoints,
            baseline: self.baseline.as_deref(),
            flaky: &self.flaky,
            zone,
        }
    }

    /// What our runs of the present content found. `theirs` are the harness's checkpoints.
    pub fn findings(&self, code: &Code, theirs: &[Checkpoint]) -> Vec<Finding> {
        let mut findings = Vec::new();
        if let Some((checkpoint, run)) = self.current.as_ref().zip(self.current_run()) {
            findings.extend(run.findings.iter().map(|kept| kept.revive(checkpoint.time)));
            let latest = theirs
                .iter()
                .filter(|said| !said.phases.is_empty())
                .max_by_key(|said| (said.written, said.time));
            let contradicted = latest.into_iter().flat_map(|said| contradictions(said, run));
            findings.extend(
                contradicted.map(|finding| Finding { time: Some(checkpoint.time), ..finding }),
            );
        }
        let mut seen = std::collections::HashSet::new();
        let current = self
            .evaluations
            .iter()
            .rev()
            .filter(|(_, evaluation)| code.is_bound_by(&evaluation.binding));
        for (time, evaluation) in
            current.filter(|(_, evaluation)| seen.insert((&evaluation.contract, evaluation.task)))
        {
            findings.extend(evaluation.findings.iter().map(|kept| kept.revive(*time)));
        }
        findings
    }

    /// The added lines of a file that no test reached, by the latest run that saw it as it is.
    pub fn uncovered(&self, file: Digest) -> &[u32] {
        let latest =
            self.current.as_ref().or(self.checkpoints.last()).and_then(Checkpoint::observed);
        latest.and_then(|observed| observed.uncovered.get(&file)).map_or(&[], Vec::as_slice)
    }

    /// The newest on this branch that was READY.
    pub fn last_good(&self) -> Option<&Checkpoint> {
        self.checkpoints
            .iter()
            .rfind(|checkpoint| checkpoint.run().is_some_and(Verification::is_ready))
    }
}
