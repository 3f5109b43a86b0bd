//! Where this user's files are. Nothing else looks these up, so a test or the demo can move them all.

use std::{
    env,
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;
use jiff::tz::TimeZone;

use crate::domain::error::{Error, Result};

const AGENT_VARIABLES: [&str; 3] = ["CLAUDECODE", "CODEX_THREAD_ID", "CODEX_SANDBOX"];

#[derive(Debug, Clone)]
pub struct Environment {
    pub home: PathBuf,
    pub claude_dir: PathBuf,
    /// The name of Claude Code's project folder, where the user has fixed it.
    pub claude_project: Option<PathBuf>,
    pub codex_dir: PathBuf,
    /// The first that exists is che's.
    pub che_roots: Vec<PathBuf>,
    pub state_dir: PathBuf,
    pub config_file: PathBuf,
    pub login: Option<String>,
    /// The variable that shows that a coding agent started this process.
    pub agent_variable: Option<&'static str>,
    pub zone: TimeZone,
}

impl Environment {
    pub fn of_process() -> Result<Self> {
        let platform = etcetera::choose_base_strategy()
            .map_err(|_| Error::usage("cannot find the home folder", "set HOME"))?;
        let path =
            |name: &str| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let absolute = |name| path(name).map(|path| std::path::absolute(&path).unwrap_or(path));
        let state = platform.state_dir().unwrap_or_else(|| platform.data_dir());
        Ok(Self {
            home: platform.home_dir().to_owned(),
            claude_dir: absolute("CLAUDE_CONFIG_DIR")
                .unwrap_or_else(|| platform.home_dir().join(".claude")),
            claude_project: path("CLAUDE_CODE_PROJECT_DIR_NAME"),
            codex_dir: absolute("CODEX_HOME").unwrap_or_else(|| platform.home_dir().join(".codex")),
            che_roots: absolute("CHE_WORKSPACES_ROOT")
                .or_else(|| absolute("HARNESS_SESSIONS_ROOT"))
                .map_or_else(
                    || {
                        [".che-workspaces", "code/harness-sessions"]
                            .map(|name| platform.home_dir().join(name))
                            .into()
                    },
                    |root| vec![root],
                ),
            state_dir: absolute("DAWNWATCH_STATE_DIR").unwrap_or_else(|| state.join("dawnwatch")),
            config_file: platform.config_dir().join("dawnwatch").join("config.toml"),
            login: env::var("USER").or_else(|_| env::var("USERNAME")).ok(),
            agent_variable: AGENT_VARIABLES.into_iter().find(|name| path(name).is_some()),
            zone: TimeZone::system(),
        })
    }

    /// One in which everything lies inside `home`.
    pub fn contained_in(home: &Path, zone: TimeZone) -> Self {
        Self {
            home: home.to_owned(),
            claude_dir: home.join(".claude"),
            claude_project: None,
            codex_dir: home.join(".codex"),
            che_roots: Vec::new(),
            state_dir: home.join("state"),
            config_file: home.join(".config/dawnwatch/config.toml"),
            login: None,
            agent_variable: None,
            zone,
        }
    }

    pub fn themes_folder(&self) -> PathBuf {
        self.config_file.with_file_name("themes")
    }

    /// The variables that make another process see this environment.
    pub fn variables(&self) -> [(&'static str, PathBuf); 5] {
        [
            ("HOME", self.home.clone()),
            ("XDG_CONFIG_HOME", self.home.join(".config")),
            ("CLAUDE_CONFIG_DIR", self.claude_dir.clone()),
            ("CODEX_HOME", self.codex_dir.clone()),
            ("DAWNWATCH_STATE_DIR", self.state_dir.clone()),
        ]
    }

    /// Resolves a path typed in a config file, which may start with `~`.
    pub fn expand(&self, typed: &Path, relative_to: &Path) -> PathBuf {
        typed
            .strip_prefix("~")
            .map_or_else(|_| relative_to.join(typed), |rest| self.home.join(rest))
    }

    /// A path for people to read, with `~` for the home folder.
    pub fn abbreviate(&self, path: &Path) -> String {
        path.strip_prefix(&self.home)
            .map_or_else(|_| path.to_owned(), |rest| Path::new("~").join(rest))
            .display()
            .to_string()
    }
}
