//! Works out the edit that installs or removes a hook, and makes it.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use crate::{
    domain::error::{Error, Result},
    formats::hooks::{self, AgentHook},
    system::{environment::Environment, files, git::Git, platform},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Host {
    /// Claude Code's stop and notification hooks
    #[value(alias = "claude-code")]
    Claude,
    /// Codex's stop and permission hooks
    Codex,
    /// This repository's git hook, which runs `gate` on pushes to the default branch
    PrePush,
}

impl Host {
    pub const AGENTS: [Self; 2] = [Self::Claude, Self::Codex];

    pub fn file(self, environment: &Environment, folder: &Path) -> Result<PathBuf> {
        Ok(match self {
            Self::Claude => environment.claude_dir.join("settings.json"),
            Self::Codex => environment.codex_dir.join("hooks.json"),
            Self::PrePush => Git::discover(folder)?.hooks_folder().join("pre-push"),
        })
    }

    fn hooks(self, program: &str) -> [AgentHook; 2] {
        let hook = |event, matcher, name, timeout_seconds| AgentHook {
            event,
            matcher,
            command: format!("{program} hook {name}"),
            timeout_seconds,
        };
        let (event, matcher) = match self {
            Self::Codex => ("PermissionRequest", None),
            Self::Claude | Self::PrePush => {
                ("Notification", Some("permission_prompt|elicitation_dialog"))
            }
        };
        [hook("Stop", None, "stop", 60), hook(event, matcher, "notification", 10)]
    }
}

pub struct Edit {
    pub host: Host,
    pub file: PathBuf,
    pub old: String,
    /// Empty if the file is to go.
    pub new: String,
}

impl Edit {
    /// `program` is how a shell starts us. With none, our hooks are taken out.
    pub fn plan(host: Host, file: PathBuf, program: Option<&str>) -> Result<Self> {
        let refused = |why: String| {
            Error::usage(
                format!("cannot edit {}: {why}", file.display()),
                "nothing was changed; correct that file, and try again",
            )
        };
        let old = read(&file).map_err(|error| refused(error.to_string()))?;
        let text = old.trim_start_matches('\u{feff}');
        let new = match host {
            Host::PrePush => hooks::with_pre_push(
                text,
                program.map(|program| format!("{program} hook pre-push")).as_deref(),
            ),
            Host::Claude | Host::Codex => {
                let wanted: Vec<_> =
                    program.into_iter().flat_map(|program| host.hooks(program)).collect();
                // Codex's file holds nothing but hooks, so an empty one was ours alone.
                let is_spent = |new: &str| {
                    host == Host::Codex && new != text && new.split_whitespace().eq(["{}"])
                };
                hooks::with_agent_hooks(text, &wanted)
                    .map(|new| if is_spent(&new) { String::new() } else { new })
            }
        };
        let new = format!("{}{}", &old[..old.len() - text.len()], new.map_err(refused)?);
        Ok(Self { host, file, old, new })
    }

    pub fn apply(&self) -> Result<()> {
        self.write().map_err(|error| {
            Error::unavailable(
                format!("cannot write {}: {error}", self.file.display()),
                "that file is as it was; try again",
            )
        })
    }

    fn write(&self) -> io::Result<()> {
        if read(&self.file)? != self.old {
            return Err(io::Error::other("it changed after the edit was shown"));
        }
        if self.new.is_empty() {
            return fs::remove_file(&self.file);
        }
        // Settings are often a link into a repository of dotfiles, and must stay one.
        let file = self.file.canonicalize().unwrap_or_else(|_| self.file.clone());
        let permissions = fs::metadata(&file).map(|metadata| metadata.permissions());
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        files::replace(&file, self.new.as_bytes())?;
        permissions.map_or(Ok(()), |kept| fs::set_permissions(&file, kept))?;
        if hooks::has_pre_push(&self.new) { platform::make_executable(&file) } else { Ok(()) }
    }
}

/// Empty if there is no such file.
pub fn read(file: &Path) -> io::Result<String> {
    match files::read(file) {
        Err(error) if files::is_absent(&error) => Ok(String::new()),
        bytes => String::from_utf8(bytes?).map_err(|_| io::Error::other("it is not UTF-8")),
    }
}
