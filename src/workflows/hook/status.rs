//! Which of our hooks a file holds, and whether they will run.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::install::{self, Host};
use crate::formats::hooks::{self, Obstacle};

/// Each hook's event, with what keeps it from running.
pub fn of(host: Host, file: &Path) -> Result<Vec<String>, String> {
    let text = install::read(file).map_err(|error| error.to_string())?;
    let text = text.trim_start_matches('\u{feff}');
    if host == Host::PrePush {
        return Ok(Vec::from_iter(hooks::has_pre_push(text).then(|| "pre-push".to_owned())));
    }
    let described = hooks::installed(text)?.into_iter().map(|hook| {
        let obstacle = match host {
            Host::Codex => hooks::codex_obstacle(&hook, &spellings(file), &codex_config(file)),
            Host::Claude | Host::PrePush => hooks::claude_obstacle(text),
        };
        let note = match obstacle {
            _ if is_gone(&hook.command) => {
                ", whose program is gone; run `dawnwatch hook install` again"
            }
            Some(Obstacle::AllOff) => " does not run: the agent's settings switch all hooks off",
            Some(Obstacle::Off) => " does not run: it is switched off; type /hooks in Codex",
            Some(Obstacle::NotTrusted) => " does not run: it is not trusted; type /hooks in Codex",
            Some(Obstacle::ChangedSinceTrusted) => {
                " does not run: it is not trusted since it changed; type /hooks in Codex"
            }
            None => "",
        };
        format!("{}{note}", hook.event)
    });
    Ok(described.collect())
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
