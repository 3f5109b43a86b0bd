//! Works out the edit that installs or removes a hook, and makes it.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use super::host::{self, Holding};
use crate::{
    domain::{
        agent::program::Program,
        error::{Error, Result},
    },
    formats::hooks,
    system::{files, platform},
};

pub struct Edit {
    pub holding: Holding,
    pub file: PathBuf,
    pub old: String,
    /// Empty if the file is to go.
    pub new: String,
}

impl Edit {
    /// `program` is our own file. With none, our hooks are taken out.
    pub fn plan(holding: Holding, file: PathBuf, program: Option<&str>) -> Result<Self> {
        let refused = |why: String| {
            Error::usage(
                format!("cannot edit {}: {why}", file.display()),
                "nothing was changed; correct that file, and try again",
            )
        };
        let old = read(&file).map_err(|error| refused(error.to_string()))?;
        let text = old.trim_start_matches('\u{feff}');
        let command = program.and_then(|path| shlex::try_quote(path).ok());
        let new = match holding {
            Holding::Gate => hooks::with_pre_push(
                text,
                command.map(|ours| format!("{ours} hook pre-push")).as_deref(),
            ),
            Holding::CallToGate => {
                hooks::with_pre_push(text, command.map(|_| host::call_to_gate()).as_deref())
            }
            Holding::DoomedGate => hooks::with_pre_push(text, None),
            Holding::Plugin(plugin) => plugin.text(text, program),
            Holding::Settings(agent) => {
                let wanted =
                    command.map(|ours| host::agent_hooks(agent, &ours)).unwrap_or_default();
                // Codex's file holds nothing but hooks, so an empty one was ours alone.
                let is_spent = |new: &str| {
                    agent == Program::Codex && new != text && new.split_whitespace().eq(["{}"])
                };
                hooks::with_agent_hooks(text, &wanted)
                    .map(|new| if is_spent(&new) { String::new() } else { new })
            }
        };
        let new = format!("{}{}", &old[..old.len() - text.len()], new.map_err(refused)?);
        Ok(Self { holding, file, old, new })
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
        if hooks::pre_push_command(&self.new).is_some() {
            platform::make_executable(&file)
        } else {
            Ok(())
        }
    }
}

/// Empty if there is no such file.
pub fn read(file: &Path) -> io::Result<String> {
    match files::read(file) {
        Err(error) if files::is_absent(&error) => Ok(String::new()),
        bytes => String::from_utf8(bytes?).map_err(|_| io::Error::other("it is not UTF-8")),
    }
}
