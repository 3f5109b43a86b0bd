//! Proofs that start by themselves when an agent finishes, where the user's own config asks for that.

use std::path::Path;

use super::Order;
use crate::{
    domain::{
        agent::state::AgentState,
        error::{ErrorKind, Result},
    },
    review::{Context, snapshot::Snapshot},
    system::git::Git,
    workflows::verify::Verifier,
};

pub fn is_asked_for(Context { config, environment, .. }: &Context, folder: &Path) -> bool {
    let settings =
        |git: Git| config.around(&Default::default(), &git.main_root(), environment).proof;
    Git::discover(folder).map(settings).is_ok_and(|settings| settings.is_automatic())
}

/// Whether a proof should start by itself, if the agent has stopped.
fn is_wanted(Snapshot { code, verified, is_loading, .. }: &Snapshot) -> bool {
    code.config.proof.is_automatic()
        && !is_loading
        && !code.is_merged
        && !code.change.files.is_empty()
        && verified.proof.is_none()
}

pub fn is_due(snapshot: &Snapshot) -> bool {
    let has_stopped = |state: &AgentState| {
        *state == AgentState::Finished || state.holdup().is_some_and(|holdup| holdup.kind.is_wait())
    };
    is_wanted(snapshot)
        && snapshot.agent.as_ref().is_some_and(|agent| agent.did_work && has_stopped(&agent.state))
}

impl Verifier {
    /// For an agent that has just stopped. If it stops again meanwhile, that second call finds the
    /// lock taken and leaves the new content to this one.
    pub fn prove_automatically(&self) -> Result<()> {
        let mut is_next = is_wanted(&*self.review()?);
        while is_next {
            match self.prove(&Order::default(), &mut drop) {
                Err(error) if error.kind == ErrorKind::Busy => return Ok(()),
                proved => drop(proved?),
            }
            is_next = is_due(&*self.review()?);
        }
        Ok(())
    }
}
