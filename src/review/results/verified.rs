//! The journal's verifications, proofs, baselines and evaluations, as they bear on one worktree now.

use std::{collections::HashMap, sync::Arc};

use jiff::Timestamp;

use crate::{
    domain::{
        branch::Origin,
        change::HunkId,
        checks::{
            baseline::{Baseline, Issue, Known},
            checkpoint::Checkpoint,
            observed::Observed,
            proof::{PartResult, Proof},
            reliability::FlakyTest,
            verification::Verification,
        },
        digest::Digest,
        journal::entry::Act,
        not_read::NotRead,
        reviews::evaluation::Evaluation,
    },
    review::{code::Code, history::History, worktree::Worktree},
    system::git::Git,
};

/// Of older runs, the tests and issues are read only where a failure depends on them.
const MOST_IN_DETAIL: usize = 50;

#[derive(Debug, Clone, Default)]
pub struct Verified {
    /// On this branch, oldest first.
    pub checkpoints: Vec<Checkpoint>,
    /// The latest run on exactly the present content.
    pub current: Option<Checkpoint>,
    /// On this branch, oldest first.
    pub proofs: Vec<(Timestamp, Proof)>,
    /// The latest of exactly the present content.
    pub proof: Option<Proof>,
    pub baseline: Option<Arc<Baseline>>,
    /// On this branch, oldest first.
    pub evaluations: Vec<(Timestamp, Evaluation)>,
    pub not_read: Vec<NotRead>,
    /// From any branch of the repository.
    pub flaky: Vec<FlakyTest>,
    observed: HashMap<Digest, Option<Arc<Observed>>>,
}

/// Keeps what it has read from the store, which never changes.
#[derive(Default)]
pub struct VerifiedReader {
    observed: HashMap<Digest, Option<Arc<Observed>>>,
    known: Option<Arc<Baseline>>,
}

impl VerifiedReader {
    pub fn read(&mut self, history: &History, worktree: &Worktree, code: &Code) -> Verified {
        let (mut verified, mut earlier) = (Verified::default(), std::mem::take(&mut self.observed));
        let mut load = |id: Digest| {
            let read = || {
                earlier.remove(&id).unwrap_or_else(|| worktree.state.record(id).ok().map(Arc::new))
            };
            self.observed.entry(id).or_insert_with(read).clone()
        };
        let runs = history.on(&code.lineage).filter(|entry| matches!(entry.act, Act::Verify(_)));
        let (older, mut has_failed) = (runs.count().saturating_sub(MOST_IN_DETAIL), false);
        for entry in &history.entries {
            let origin = entry.origin(&code.lineage);
            match &entry.act {
                Act::Verify(run) => {
                    verified
                        .flaky
                        .extend(run.reliability.iter().flat_map(|measured| measured.flaky.clone()));
                    let is_current = code.is_bound_by(&run.binding);
                    if origin.is_none() && !is_current {
                        continue;
                    }
                    let follows_failure =
                        std::mem::replace(&mut has_failed, !run.findings.is_empty());
                    let is_wanted = is_current
                        || has_failed
                        || follows_failure
                        || verified.checkpoints.len() >= older;
                    let observed = is_wanted.then(|| load(run.observed)).flatten();
                    let checkpoint = Checkpoint::of_run(entry.time, (**run).clone(), observed);
                    // A run with other commands does not take the place of one with the right ones.
                    let is_whole = |run: &Verification| code.lacking_in(run).is_none();
                    if is_current
                        && (is_whole(run) || !verified.current_run().is_some_and(is_whole))
                    {
                        verified.current = Some(checkpoint.clone());
                    }
                    verified
                        .checkpoints
                        .extend((origin == Some(Origin::Own)).then_some(checkpoint));
                }
                Act::Prove(proof) => {
                    if code.is_bound_by(&proof.binding) {
                        verified.proof = Some((**proof).clone());
                    }
                    verified.proofs.extend(
                        (origin == Some(Origin::Own)).then(|| (entry.time, (**proof).clone())),
                    );
                }
                Act::Grade(grading) if origin.is_some() => drop(grading.observed.map(&mut load)),
                Act::Evaluate(evaluation) if origin == Some(Origin::Own) => {
                    verified.evaluations.push((entry.time, (**evaluation).clone()));
                }
                _ => {}
            }
        }
        verified.observed.clone_from(&self.observed);
        match self.baseline(history, worktree, code) {
            Some(Ok(baseline)) => verified.baseline = Some(baseline),
            Some(Err(unread)) => verified.not_read.push(unread),
            None => {}
        }
        verified.baseline = with_proved_failures(verified.baseline, history, code);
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

/// A test that a proof saw failing on this base needs no baseline that a person took.
fn with_proved_failures(
    baseline: Option<Arc<Baseline>>,
    history: &History,
    code: &Code,
) -> Option<Arc<Baseline>> {
    let proved = history.entries.iter().rev().find_map(|entry| match &entry.act {
        Act::Prove(proof)
            if proof.binding.base.as_ref() == code.base_id() && !proof.base_failures.is_empty() =>
        {
            Some((entry.time, proof.binding.base.clone()?, &proof.base_failures))
        }
        _ => None,
    });
    let Some((time, commit, tests)) = proved else { return baseline };
    let mut merged =
        baseline.map_or(Baseline { time, commit, issues: Vec::new() }, Arc::unwrap_or_clone);
    let unknown =
        tests.iter().filter(|test| !merged.has_failing(test)).map(|test| Issue::failing_test(test));
    merged.issues.extend(unknown.collect::<Vec<_>>());
    Some(merged.into())
}

impl Verified {
    pub fn current_run(&self) -> Option<&Verification> {
        self.current.as_ref()?.run()
    }

    /// By the proof of the present content.
    pub fn parts(&self) -> &[PartResult] {
        self.proof.as_ref().filter(|proof| proof.is_controlled()).map_or(&[], |proof| &proof.parts)
    }

    pub fn proof_of(&self, part: HunkId) -> Option<&PartResult> {
        self.parts().iter().find(|proved| proved.id == part)
    }

    /// `None` if the store has lost it, or nothing depends on it.
    pub fn observed(&self, id: Digest) -> Option<&Observed> {
        self.observed.get(&id)?.as_deref()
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
