//! What a shell command did, with what earlier commands left behind for it.

use std::{collections::VecDeque, sync::Arc};

use super::{
    outbound::{self, Outbound},
    place::{self, CiRuns, Place, Target},
    runs::{self, Asked, CheckRun},
    shell_edits,
};
use crate::{
    analysis::intent::Intent,
    domain::{
        agent::transcript::{Edit, Exit, Run},
        checks::report::Outcome,
        path::{self, FileKind},
    },
    formats::shell::{Command, Script},
};

/// How many drafts, and how many log files, are remembered.
const REMEMBERED: usize = 8;

pub enum ShellStep {
    Check(CheckRun),
    Edit(Edit),
    /// The text of a commit or a pull request.
    Published(String),
    Outbound(Outbound, Place),
    CiStatus(Place),
    Unseen,
}

impl ShellStep {
    pub fn check(&self) -> Option<&CheckRun> {
        if let Self::Check(check) = self { Some(check) } else { None }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Shell {
    stashed: bool,
    ci_runs: CiRuns,
    /// The branch that the last command line ended on, if it switched to one.
    pub switched: Option<Arc<str>>,
    /// Documents lately written, by path: one may become a pull request's description.
    drafts: VecDeque<(String, String)>,
    /// Runs that sent their output to a file, by path: reading it tells how they went.
    logged: VecDeque<(String, Logged)>,
}

#[derive(Debug, Clone)]
struct Logged {
    run: Run,
    asked: Vec<Asked>,
    folder: String,
}

impl Shell {
    pub fn read(&mut self, run: &Run, cwd: &str) -> Vec<ShellStep> {
        let mut script = parse_nested(&run.command);
        let elsewhere: Vec<_> = script.commands.iter_mut().map(place::relocate).collect();
        self.switched = None;
        let intents: Vec<Intent> =
            script.commands.iter().map(|command| Intent::of(&command.argv)).collect();
        let acting = intents.iter().filter(|intent| **intent != Intent::Inert).count();
        let (mut steps, mut asked, mut logs, mut folder) =
            (Vec::new(), Vec::new(), Vec::new(), cwd.to_owned());
        for (index, (command, intent)) in script.commands.iter().zip(&intents).enumerate() {
            self.follow(command, &mut folder);
            self.switched = place::switches_to(command, &run.output).or(self.switched.take());
            let folder = elsewhere[index]
                .as_ref()
                .map_or(folder.clone(), |named| place::resolve(&folder, named));
            let is_forge =
                command.argv.first().is_some_and(|program| program == "gh" || program == "glab");
            let named = is_forge.then(|| self.ci_runs.target(command, &run.output)).flatten();
            let here = || Place {
                path: folder.clone(),
                target: named.clone().or(self.switched.clone().map(Target::Branch)),
            };
            let outbound = Outbound::of(command, intent, run, index).into_iter();
            let outbound: Vec<_> = outbound.map(|left| ShellStep::Outbound(left, here())).collect();
            let status = (*intent == Intent::CiStatus).then(|| ShellStep::CiStatus(here()));
            let edits = shell_edits::of(command, &folder);
            edits.iter().for_each(|edit| self.note_edit(edit));
            // An edit that comes before a check on the same line is part of what was checked.
            if run.exit == Exit::Success && !intents[index..].iter().any(Intent::may_check) {
                steps.extend(
                    edits
                        .into_iter()
                        .filter(|edit| FileKind::of(&edit.path).is_source())
                        .map(ShellStep::Edit),
                );
            }
            if !matches!(run.exit, Exit::Failure(_)) {
                steps.extend(
                    outbound::published(command, |file| self.draft(&folder, file))
                        .map(ShellStep::Published),
                );
            }
            steps.extend(outbound.into_iter().chain(status));
            logs.extend(
                command
                    .writes
                    .iter()
                    .filter(|_| intent.may_check())
                    .map(|file| path::resolve(&folder, file)),
            );
            match intent {
                Intent::Check(invocation) => {
                    let vouched = script.success_vouches_for(index);
                    let keeps_the_end = |filter: &Command| {
                        filter
                            .argv
                            .first()
                            .is_some_and(|name| ["tail", "tee", "cat"].contains(&name.as_str()))
                    };
                    let is_shown = command.writes.is_empty()
                        && script.filters_of(index).iter().all(keeps_the_end);
                    let blamed = vouched && acting == 1 && index + 1 == script.commands.len();
                    let (invocation, folder, of_base) =
                        (invocation.clone(), folder.clone(), self.stashed);
                    asked.push(Asked {
                        invocation,
                        folder,
                        vouched,
                        blamed,
                        is_shown,
                        of_base,
                        branch: self.switched.clone(),
                    });
                }
                Intent::CiStatus
                | Intent::Wrapper
                | Intent::Hooked
                | Intent::Inert
                | Intent::Other => {}
            }
        }
        // A script's command that could not be read may have been anything.
        // And a stash that is still in place may only have put other work aside.
        let is_set_aside = self.stashed && !asked.is_empty();
        if intents.contains(&Intent::Wrapper) || run.command.is_empty() || is_set_aside {
            steps.insert(0, ShellStep::Unseen);
        }
        let is_wrapped = intents.iter().any(Intent::runs_steps);
        let only_prints = !intents.is_empty()
            && intents.iter().all(|intent| matches!(intent, Intent::Inert | Intent::CiStatus));
        let checks = if only_prints {
            self.read_back(&script, run, &folder)
        } else {
            runs::checks(run, &asked, &folder, is_wrapped)
        };
        for log in logs.into_iter().filter(|log| !log.starts_with("/dev/")) {
            let logged = Logged {
                run: Run { output: String::new(), ..run.clone() },
                asked: asked.clone(),
                folder: folder.clone(),
            };
            remember(&mut self.logged, log, logged);
        }
        checks.into_iter().map(ShellStep::Check).chain(steps).collect()
    }

    /// `tail out.log` after `pytest > out.log` is news of that run.
    fn read_back(&self, script: &Script, reading: &Run, folder: &str) -> Vec<CheckRun> {
        let mut words = script
            .commands
            .iter()
            .flat_map(|command| &command.argv)
            .filter(|_| !self.logged.is_empty());
        let logged = words.find_map(|word| {
            self.logged.iter().find(|(log, _)| *log == path::resolve(folder, word))
        });
        let Some((_, Logged { run, asked, folder })) = logged else { return Vec::new() };
        let mut checks = runs::checks(
            &Run { output: reading.output.clone(), ..run.clone() },
            asked,
            folder,
            true,
        );
        checks.retain(|check| check.outcome != Outcome::Unknown);
        checks
    }

    pub fn note_edit(&mut self, edit: &Edit) {
        // What is edited after a stash is new work, and no longer the base.
        self.stashed &= !FileKind::of(&edit.path).is_source();
        if FileKind::of(&edit.path) == FileKind::Docs && edit.removed.is_empty() {
            remember(&mut self.drafts, edit.path.clone(), edit.added.join("\n"));
        }
    }

    fn draft(&self, folder: &str, file: &str) -> Option<String> {
        let file = path::resolve(folder, file);
        self.drafts.iter().find(|(path, _)| *path == file).map(|(_, text)| text.clone())
    }

    fn follow(&mut self, command: &Command, folder: &mut String) {
        match command.argv.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
            ["cd" | "pushd", target] if !target.contains('$') && !matches!(*target, "-" | "~") => {
                *folder = place::resolve(folder, target);
            }
            ["git", "stash", "pop" | "apply" | "drop", ..]
            | ["git", "commit" | "pull" | "merge" | "rebase", ..] => self.stashed = false,
            ["git", "stash", "list" | "show", ..] => {}
            ["git", "stash", ..] => self.stashed = true,
            _ => {}
        }
    }
}

fn remember<T>(recent: &mut VecDeque<(String, T)>, path: String, value: T) {
    recent.push_front((path, value));
    recent.truncate(REMEMBERED);
}

/// Looks inside `bash -c '…'`.
fn parse_nested(line: &str) -> Script {
    let mut script = Script::parse(line);
    let inner = |command: Command| match command.argv.as_slice() {
        [shell, flag, inner] if shell.ends_with("sh") && flag.ends_with('c') => {
            let mut commands = Script::parse(inner).commands;
            commands.last_mut().into_iter().for_each(|last| last.link = command.link);
            commands
        }
        _ => vec![command],
    };
    script.commands = script.commands.into_iter().flat_map(inner).collect();
    script
}
