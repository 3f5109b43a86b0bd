//! The files that a harness keeps about the work. They are read as input, not reviewed as code.

use std::path::{Path, PathBuf};

use crate::{
    domain::path::within,
    review::Context,
    system::{config::Config, environment::Environment, files},
};

const HONESTY_LOG: &str = ".sprints/active/honesty-warnings.log";
const SPRINT_STATE: &str = ".sprints/active/_state.json";

pub fn logs(root: &Path, config: &Config, environment: &Environment) -> Vec<PathBuf> {
    let named = config.watch.logs.iter().map(|path| environment.expand(path, root));
    [root.join(HONESTY_LOG)].into_iter().chain(named).collect()
}

pub const SESSION_STATE: &str = ".claude/session-state";

pub fn checkpoint_folders(root: &Path, config: &Config, environment: &Environment) -> Vec<PathBuf> {
    let named = config.watch.checkpoints.iter().map(|path| environment.expand(path, root));
    [root.join(SESSION_STATE)].into_iter().chain(named).collect()
}

#[derive(Debug, Default)]
pub struct Records {
    /// The signal note that the branch was last graded with.
    pub note: Option<String>,
    pub logs: Vec<String>,
    pub tracked_logs: Vec<String>,
    checkpoint_folders: Vec<String>,
}

impl Records {
    pub fn of(root: &Path, config: &Config, context: &Context) -> Self {
        let inside =
            |paths: Vec<PathBuf>| paths.iter().map(|path| files::display(path, root)).collect();
        let mut logs: Vec<String> = inside(logs(root, config, &context.environment));
        logs.push(SPRINT_STATE.to_owned());
        logs.extend(context.request.signal.iter().map(|note| files::display(note, root)));
        Self {
            logs,
            note: None,
            tracked_logs: Vec::new(),
            checkpoint_folders: inside(checkpoint_folders(root, config, &context.environment)),
        }
    }

    pub fn hold(&self, path: &str) -> bool {
        self.logs.iter().any(|log| log == path)
            || (path.ends_with(".md")
                && self.checkpoint_folders.iter().any(|folder| within(path, folder).is_some()))
    }
}
