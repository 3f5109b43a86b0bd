//! Whether an agent's program still has a session open. A second process on it would be a second
//! agent in the same worktree, so any doubt counts as a yes.

use std::{ffi::OsStr, path::Path};

use serde::Deserialize;
use sysinfo::{
    Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind,
};

use super::{environment::Environment, files};
use crate::domain::agent::program::Program;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Running {
    Interactive,
    /// It exits when its turn ends.
    Headless,
}

/// What Claude Code keeps for each of its processes.
#[derive(Deserialize)]
struct Registered {
    #[serde(rename = "sessionId")]
    session: String,
}

/// `folder` is where the session was started.
pub fn find(
    program: Program,
    session: &str,
    folder: &Path,
    environment: &Environment,
) -> Option<Running> {
    let Ok(mut system) = System::new() else { return Some(Running::Headless) };
    let always = UpdateKind::Always;
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_cmd(always).with_cwd(always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
    let real = folder.canonicalize().ok();
    let holds_it = |process: &&Process| match stated(program, process.pid(), session, environment) {
        _ if process.status() == ProcessStatus::Zombie => false,
        Some(holds) => holds,
        None => {
            let names_it =
                process.cmd().iter().any(|word| word.to_string_lossy().contains(session));
            is_of(program, process) && (names_it || process.cwd() == real.as_deref())
        }
    };
    let kind = |process: &Process| {
        let is_headless = |word: &str| {
            matches!(word, "exec" | "e" | "run" | "--print" | "--prompt")
            // To Codex, that flag names a profile.
            || (word == "-p" && program != Program::Codex)
        };
        // The server that it is attached to stays.
        let is_attached = process.cmd().iter().any(|word| word == "--attach");
        match !is_attached && process.cmd().iter().any(|word| is_headless(&word.to_string_lossy()))
        {
            true => Running::Headless,
            false => Running::Interactive,
        }
    };
    system.processes().values().filter(holds_it).map(kind).max()
}

/// Whether a process has this session, where its program says so itself.
fn stated(
    program: Program,
    process: Pid,
    session: &str,
    environment: &Environment,
) -> Option<bool> {
    let own = environment.agent_folder(program);
    match program {
        Program::Claude => {
            let bytes = files::read(&own.join(format!("sessions/{process}.json"))).ok()?;
            Some(serde_json::from_slice::<Registered>(&bytes).ok()?.session == session)
        }
        Program::Copilot => own
            .join(format!("session-state/{session}/inuse.{process}.lock"))
            .exists()
            .then_some(true),
        _ => None,
    }
}

/// It may be a script, and so second to its interpreter.
fn is_of(program: Program, process: &Process) -> bool {
    let is_named = |word: &OsStr| Path::new(word).file_stem() == Some(program.command().as_ref());
    let is_interpreter = |word: &OsStr| {
        ["node", "bun", "sh", "bash"].iter().any(|name| Path::new(word).ends_with(name))
    };
    let mut words = process.cmd().iter().filter(|word| !word.to_string_lossy().starts_with('-'));
    let started = words.find(|word| !is_interpreter(word));
    is_named(process.name()) || started.is_some_and(|word| is_named(word))
}
