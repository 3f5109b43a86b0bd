//! Which worktree to prove next, unasked, where config says to.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use crate::{
    domain::digest::Digest,
    review::{overview::night::Night, snapshot::Snapshot},
    system::command::Cancel,
    tui::messages::Effect,
    workflows::prove::automatic,
};

#[derive(Default)]
pub struct Automatic {
    /// The content of each worktree that was last tried, so that an error is not met over and over.
    tried: HashMap<PathBuf, Digest>,
    pub is_running: bool,
}

impl Automatic {
    /// One at a time, since each runs a whole suite.
    pub fn next(&mut self, night: &Night) -> Option<Effect> {
        let is_due = |snapshot: &&Arc<Snapshot>| {
            automatic::is_due(snapshot)
                && self.tried.get(&snapshot.worktree.root) != Some(&snapshot.code.digest)
        };
        let snapshot = night.worktrees.iter().filter(|_| !self.is_running).find(is_due)?;
        self.tried.insert(snapshot.worktree.root.clone(), snapshot.code.digest);
        self.is_running = true;
        Some(Effect::ProveAutomatically(snapshot.clone(), Cancel::default()))
    }
}
