//! Which of our hooks are installed, and whether they will run.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{
    host::{self, Holding, Host},
    install,
};
use crate::{
    domain::agent::program::Program,
    formats::hooks::{self, Obstacle},
    system::{environment::Environment, git::Git, platform},
};

const AGAIN: &str = "run `dawnwatch hook install pre-push` again";
const GONE: &str = ", whose program is gone; run `dawnwatch hook install` again";

pub struct Hook {
    pub event: String,
    pub is_stop: bool,
    /// What keeps it from running, to follow the event's name.
    pub obstacle: Option<String>,
}

/// Whether the agent will call us at its next stop.
pub fn stops_here(program: Program, environment: &Environment) -> bool {
    let files = Host::of(program).files(environment, &environment.home).unwrap_or_default();
    let mut hooks =
        files.iter().flat_map(|(file, holding)| of_agent(*holding, file).unwrap_or_default());
    hooks.any(|hook| hook.is_stop && hook.obstacle.is_none())
}

pub fn of_agent(holding: Holding, file: &Path) -> Result<Vec<Hook>, String> {
    let text = install::read(file).map_err(|error| error.to_string())?;
    let text = text.trim_start_matches('\u{feff}');
    let Holding::Settings(program) = holding else {
        let hook = |ours: String| Hook {
            event: "plugin".to_owned(),
            is_stop: true,
            obstacle: (!Path::new(&ours).exists()).then(|| GONE.to_owned()),
        };
        return Ok(Vec::from_iter(hooks::plugin_program(text).map(hook)));
    };
    let described = hooks::installed(text)?.into_iter().map(|hook| {
        let obstacle = match program {
            Program::Codex => hooks::codex_obstacle(&hook, &spellings(file), &codex_config(file)),
            _ => hooks::settings_obstacle(&hook, text),
        };
        let why = obstacle.map(|obstacle| {
            let state = match obstacle {
                Obstacle::AllOff => return "the agent's settings switch all hooks off".to_owned(),
                Obstacle::Off => "switched off",
                Obstacle::NotTrusted => "not trusted",
                Obstacle::ChangedSinceTrusted => "not trusted since it changed",
            };
            format!("it is {state}; type /hooks in {}", program.title())
        });
        Hook {
            is_stop: hook.command.trim_end().ends_with("stop"),
            obstacle: is_gone(&hook.command)
                .then(|| GONE.to_owned())
                .or(why.map(|why| format!(" does not run: {why}"))),
            event: hook.event,
        }
    });
    Ok(described.collect())
}

/// The gate, if it is in any of `files` or where git looks by default.
pub fn of_git(git: &Git, files: &[(PathBuf, Holding)]) -> Option<Hook> {
    let command =
        |file: &Path| Some(hooks::pre_push_command(&install::read(file).ok()?)?.to_owned());
    let gates = files.iter().filter(|(_, holding)| *holding != Holding::CallToGate);
    let mut installed =
        gates.map(|(file, _)| file.clone()).chain([git.common_dir().join("hooks/pre-push")]);
    let ours = installed.find_map(|file| command(&file))?;
    let hook = git.hooks_folder().join("pre-push");
    let may_run = hook.metadata().map(|metadata| platform::is_executable(&metadata) != Some(false));
    let is_huskys = host::husky_folder(git).is_some_and(|husky| hook.starts_with(husky));
    let mut needed = files.iter().filter(|(_, holding)| *holding != Holding::DoomedGate);
    let why = match may_run {
        _ if is_huskys && needed.any(|(file, _)| command(file).is_none()) => {
            Some(format!("Husky has taken over this repository's hooks; {AGAIN}"))
        }
        Err(_) if is_huskys => {
            Some("Husky is not set up in this worktree; install its packages".to_owned())
        }
        _ if is_huskys && std::env::var_os("HUSKY").is_some_and(|value| value == "0") => {
            Some("HUSKY=0 switches Husky's hooks off".to_owned())
        }
        _ if !is_huskys && command(&hook).is_none() => {
            Some(format!("core.hooksPath names another folder; {AGAIN}"))
        }
        Ok(false) => Some(format!("{} is not executable", hook.display())),
        _ => None,
    };
    let gone = is_gone(&ours).then(|| format!(", whose program is gone; {AGAIN}"));
    Some(Hook {
        event: "pre-push".to_owned(),
        is_stop: false,
        obstacle: gone.or(why.map(|why| format!(" does not run: {why}"))),
    })
}

/// One that cannot be read trusts nothing.
fn codex_config(hooks: &Path) -> Value {
    let text = install::read(&hooks.with_file_name("config.toml")).unwrap_or_default();
    toml::from_str(&text).unwrap_or_default()
}

/// Codex resolves links in the path of its folder, if a variable names that.
fn spellings(file: &Path) -> Vec<PathBuf> {
    let real = || Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?));
    real().into_iter().chain([file.to_owned()]).collect()
}

fn is_gone(command: &str) -> bool {
    let program =
        shlex::split(command).and_then(|words| words.into_iter().next()).map(PathBuf::from);
    program.is_some_and(|program| program.is_absolute() && !program.exists())
}
