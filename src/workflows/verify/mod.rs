//! Runs the phases, and saves a checkpoint of what they showed.

pub mod baseline;
pub mod checkpoints;
pub mod drift;
mod order;
mod phases;
pub mod running;
mod summary;

use std::{path::PathBuf, sync::Arc};

use jiff::Timestamp;

pub use self::order::Order;
use self::{
    drift::Drift,
    running::{Progress, Runner},
    summary::Summary,
};
use super::record;
use crate::{
    analysis::checks::repeat::Round,
    domain::{
        checks::{
            checkpoint::Checkpoint,
            verification::{Binding, Step},
        },
        error::{Error, Result},
        findings::{finding::Finding, rule::Rule},
        journal::entry::{Act, Via},
        not_read::NotRead,
    },
    review::{
        Context, code::commands::Plan, snapshot::Snapshot, watch::repo::RepoReview,
        worktree::state_of,
    },
    system::{
        command::Cancel,
        git::{
            Git,
            trees::{Capture, Trees},
        },
        lock::Lock,
        state::{Store, Work},
    },
};

#[derive(Clone)]
pub struct Verifier {
    pub context: Arc<Context>,
    /// Inside the worktree to check.
    pub folder: PathBuf,
    pub via: Via,
    pub cancel: Cancel,
}

pub struct Checked {
    pub checkpoint: Checkpoint,
    /// The work that was checked, before this run was journalled.
    pub snapshot: Arc<Snapshot>,
    /// The tree as the run left it.
    pub capture: Capture,
    pub rounds: Vec<Round>,
    pub not_read: Vec<NotRead>,
    /// Earlier failures of the checks that this run did not cover.
    pub still_open: Vec<Finding>,
}

/// A worktree in which nobody else runs checks for as long as this lives.
pub struct Turn {
    pub git: Git,
    pub store: Store,
    _lock: Lock,
}

impl Turn {
    pub fn trees(&self) -> Trees<'_> {
        Trees { git: &self.git, state: &self.store }
    }
}

pub fn plan(snapshot: &Snapshot) -> Result<Plan> {
    Plan::of(&Git::open(&snapshot.worktree.root)?, &snapshot.code)
}

impl Verifier {
    pub fn turn(&self) -> Result<Turn> {
        let (git, store) = self.place()?;
        Ok(Turn { _lock: store.lock(Work::RunningChecks, &self.cancel)?, git, store })
    }

    pub(super) fn place(&self) -> Result<(Git, Store)> {
        if self.context.request.head.is_some() {
            let message = "checks run on the working tree, so they cannot take --head";
            return Err(Error::usage(message, "check that commit out, and leave --head away"));
        }
        let git = Git::discover(&self.folder)?;
        let store = state_of(&self.context, &self.folder)?.store(git.root());
        Ok((git, store))
    }

    pub fn review(&self) -> Result<Arc<Snapshot>> {
        RepoReview::snapshot_of(&self.context, &self.folder, Timestamp::now())
    }

    pub fn verify(
        &self,
        turn: &Turn,
        order: &Order,
        tell: &mut dyn FnMut(Progress),
    ) -> Result<Checked> {
        let (trees, first) = (turn.trees(), self.review()?);
        record::require_sound_journal(&first)?;
        let mut plan = Plan::of(&turn.git, &first.code)?;
        plan.require_agreed(order.agreed.as_ref())?;
        plan.commands.retain(|command| !order.is_read_only || command.phase != Step::ContractSync);
        let mut runner =
            Runner::new(turn.git.root(), &first.code.config.checks, &self.cancel, tell);
        runner.wrapper = first.code.config.proof.wrapper().filter(|_| order.is_wrapped);
        let delivered = first.capture(&trees)?;
        let (sync, before) = phases::sync(&mut runner, &plan, &trees, &first, &delivered)?;
        let start =
            if before.content == delivered.content { first.clone() } else { self.review()? };
        let rounds = phases::rounds(&mut runner, &plan, &turn.store, &first, order.repeat)?;

        // The review comes before the second look, so that it is known to be of the same tree.
        let end = self.review()?;
        let after = end.capture(&trees)?;
        let drift = Drift::between(&trees, &before, &after)?;
        let snapshot = if before.content == after.content { &end } else { &start };
        let mut changes = vec![snapshot.code.digest, end.code.digest];
        changes.dedup();
        changes.retain(|_| drift.disturbed.is_empty());
        let binding = Binding { base: snapshot.code.base_id().cloned(), changes };

        let summary =
            Summary { snapshot, plan: &plan, order, rounds: &rounds, trees, capture: &before };
        let observed = summary.observed();
        let run = summary.verification(
            sync,
            drift,
            binding,
            snapshot.worktree.state.keep_record(&observed)?,
        )?;
        let now = Timestamp::now();
        record::append(snapshot, vec![Act::Verify(run.clone().into())], self.via, now)?;
        let not_read =
            [plan.not_read, runner.not_read, snapshot.verified.not_read.clone()].concat();
        let is_left = |found: &&Finding| {
            matches!(found.rule, Rule::CheckFailed | Rule::CheckVacuous | Rule::ScenarioFailed)
                && found.blocks()
                && run.findings.iter().all(|own| own.id != found.id)
        };
        let left_in = |snapshot: &Snapshot| {
            snapshot.findings.iter().filter(is_left).cloned().collect::<Vec<_>>()
        };
        let still_open =
            if left_in(&end).is_empty() { Vec::new() } else { left_in(&*self.review()?) };
        let checkpoint = Checkpoint::of_run(now, run, Some(observed.into()));
        Ok(Checked {
            checkpoint,
            snapshot: snapshot.clone(),
            capture: after,
            rounds,
            not_read,
            still_open,
        })
    }
}
