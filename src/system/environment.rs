//! Where this user's files are. Nothing else looks these up, so a test or the demo can move them all.

use std::{
    env,
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;
use jiff::tz::TimeZone;
use strum::VariantArray;

use super::cache::Cache;
use crate::domain::{
    agent::program::Program,
    error::{Error, Result},
};

#[derive(Debug, Clone)]
pub struct Environment {
    pub home: PathBuf,
    pub claude_dir: PathBuf,
    /// The name of Claude Code's project folder, where the user has fixed it.
    pub claude_project: Option<PathBuf>,
    pub codex_dir: PathBuf,
    /// Its data, and its settings.
    pub opencode_dir: PathBuf,
    pub opencode_config: PathBuf,
    /// Where the user has moved it to, from `opencode_dir`.
    pub opencode_database: Option<PathBuf>,
    pub copilot_dir: PathBuf,
    pub gemini_dir: PathBuf,
    pub pi_dir: PathBuf,
    /// Where the user has moved them to.
    pub pi_sessions: Option<PathBuf>,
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
        let named_or =
            |name, usual| absolute(name).unwrap_or_else(|| platform.home_dir().join(usual));
        let mut variables =
            Program::VARIANTS.iter().flat_map(|program| program.variables()).copied();
        Ok(Self {
            home: platform.home_dir().to_owned(),
            claude_dir: named_or("CLAUDE_CONFIG_DIR", ".claude"),
            claude_project: path("CLAUDE_CODE_PROJECT_DIR_NAME"),
            codex_dir: named_or("CODEX_HOME", ".codex"),
            opencode_dir: named_or("XDG_DATA_HOME", ".local/share").join("opencode"),
            opencode_config: named_or("XDG_CONFIG_HOME", ".config").join("opencode"),
            opencode_database: path("OPENCODE_DB"),
            copilot_dir: named_or("COPILOT_HOME", ".copilot"),
            gemini_dir: named_or("GEMINI_CLI_HOME", "").join(".gemini"),
            pi_dir: named_or("PI_CODING_AGENT_DIR", ".pi/agent"),
            pi_sessions: absolute("PI_CODING_AGENT_SESSION_DIR"),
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
            agent_variable: variables.find(|name| path(name).is_some()),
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
            opencode_dir: home.join(".local/share/opencode"),
            opencode_config: home.join(".config/opencode"),
            opencode_database: None,
            copilot_dir: home.join(".copilot"),
            gemini_dir: home.join(".gemini"),
            pi_dir: home.join(".pi/agent"),
            pi_sessions: None,
            che_roots: Vec::new(),
            state_dir: home.join("state"),
            config_file: home.join(".config/dawnwatch/config.toml"),
            login: None,
            agent_variable: None,
            zone,
        }
    }

    pub fn agent_folder(&self, program: Program) -> &Path {
        match program {
            Program::Claude => &self.claude_dir,
            Program::Codex => &self.codex_dir,
            Program::OpenCode => &self.opencode_dir,
            Program::Copilot => &self.copilot_dir,
            Program::Gemini => &self.gemini_dir,
            Program::Pi => &self.pi_dir,
        }
    }

    pub fn cache(&self) -> Cache {
        Cache::new(&self.state_dir)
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
