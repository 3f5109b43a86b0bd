//! What stays the same about a worktree.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::Context;
use crate::{
    domain::{error::Result, journal::entry::Entry},
    system::{git::Git, state::RepoState},
};

#[derive(Debug, Clone)]
pub struct Worktree {
    pub root: PathBuf,
    pub repository: String,
    pub state: RepoState,
    /// What reviews it anew, as it is reviewed here.
    pub context: Arc<Context>,
    /// Who decisions made here are signed by.
    pub person: String,
    /// Set if a coding agent started this process, which may then decide nothing.
    pub agent_variable: Option<&'static str>,
}

impl Worktree {
    pub fn of(git: &Git, context: &Arc<Context>) -> Self {
        let repository =
            git.main_root().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let environment = &context.environment;
        Self {
            root: git.root().to_owned(),
            context: context.clone(),
            state: RepoState::of(&environment.state_dir, &repository, git),
            person: git
                .identity()
                .or_else(|| environment.login.clone())
                .unwrap_or_else(|| "unknown".to_owned()),
            agent_variable: environment.agent_variable,
            repository,
        }
    }

    /// The branch, else the folder.
    pub fn name_on(&self, branch: Option<&str>) -> String {
        let folder = || self.root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        branch.map_or_else(folder, str::to_owned)
    }

    pub fn is_place_of(&self, entry: &Entry) -> bool {
        let place = Path::new(&entry.worktree);
        place == self.root || self.state.paths_of(&self.root).iter().any(|former| former == place)
    }
}

/// The state of the repository that holds `folder`, without a review.
pub fn state_of(context: &Arc<Context>, folder: &Path) -> Result<RepoState> {
    Ok(Worktree::of(&Git::discover(folder)?, context).state)
}
