//! What a shell command did, with what earlier commands left behind for it.

use std::{collections::VecDeque, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    changed_files,
    outbound::{self, Outbound},
    place::{self, CiRuns, Place, Target},
    runs::{
        self, CheckRun, Line,
        asked::{self, Asked, Part},
        signs,
        view::{self, View},
    },
};
use crate::{
    analysis::intent::Intent,
    domain::{
        agent::transcript::{Edit, Exit, Run},
        checks::report::Outcome,
        path::{FileKind, file_name},
    },
    formats::shell::{Command, Script},
};

/// How many drafts, and how many log files, are remembered.
const REMEMBERED: usize = 8;
/// Each is looked for in the whole output.
const MOST_CHECKS: usize = 64;

pub enum ShellStep {
    Check(Box<CheckRun>),
    Edit(Edit),
    /// A file that is not source code.
    Wrote(String),
    /// The text of a commit or a pull request.
    Published(String),
    Outbound(Outbound, Place),
    CiStatus(Place),
    Unseen,
    /// With the source file's path.
    ProgramRun(String),
}

impl ShellStep {
    pub fn check(&self) -> Option<&CheckRun> {
        if let Self::Check(check) = self
            && !check.is_of_base
        {
            Some(check)
        } else {
            None
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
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

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Logged {
    run: Run,
    line: Line,
}

impl Shell {
    pub fn read(&mut self, run: &Run, script: &mut Script, cwd: &str) -> Vec<ShellStep> {
        self.switched = None;
        if script.is_unread {
            return vec![ShellStep::Unseen];
        }
        script.commands.iter_mut().for_each(|command| place::settle(command, cwd));
        let script = &*script;
        // Much of a script's text may never run, so there only its output tells.
        let intent_of = |command: &Command| {
            if command.is_from_file { Intent::Inert } else { Intent::of(&command.argv) }
        };
        let intents: Vec<Intent> = script.commands.iter().map(intent_of).collect();
        let mut acting = script
            .commands
            .iter()
            .zip(&intents)
            .filter(|(_, intent)| !matches!(intent, Intent::Inert | Intent::CiStatus));
        let (main, is_alone) = (acting.next_back(), acting.next().is_none());
        let mut line =
            Line { is_wrapped: intents.iter().any(Intent::runs_steps), ..Line::default() };
        let last_check = intents.iter().rposition(Intent::may_check);
        let (mut steps, mut logs) = (Vec::new(), Vec::new());
        for (index, (command, intent)) in script.commands.iter().zip(&intents).enumerate() {
            if command.is_from_file {
                continue;
            }
            self.follow_stash(command);
            self.switched = place::switches_to(command, &run.output).or(self.switched.take());
            let edits = changed_files::edits(command, script);
            edits.iter().for_each(|edit| self.note_edit(edit));
            // An edit that comes before a check on the same line is part of what was checked.
            let is_kept = |edit: &&Edit| {
                !matches!(run.exit, Exit::Failure(_)) && !FileKind::of(&edit.path).is_source()
            };
            steps.extend(
                edits.iter().filter(is_kept).map(|edit| ShellStep::Wrote(edit.path.clone())),
            );
            if run.exit == Exit::Success && last_check.is_none_or(|check| check < index) {
                let of_source =
                    edits.into_iter().filter(|edit| FileKind::of(&edit.path).is_source());
                steps.extend(of_source.map(ShellStep::Edit));
            }
            if !matches!(run.exit, Exit::Failure(_)) {
                let draft = |file: &str| self.draft(&command.setting.path(file));
                steps.extend(outbound::published(command, script, draft).map(ShellStep::Published));
            }
            steps.extend(self.outbound(command, intent, run, index));
            if *intent == Intent::Other && run.exit == Exit::Success {
                steps.extend(program_run(command).map(ShellStep::ProgramRun));
            }
            if intent.may_check() {
                let tees = script.filters_of(command).filter(|filter| filter.program() == "tee");
                logs.extend(
                    command.writes.iter().cloned().chain(tees.take(1).flat_map(changed_files::of)),
                );
            }
            if let Intent::Check(invocation) = intent
                && line.asked.len() < MOST_CHECKS
            {
                line.asked.push(Asked {
                    invocation: invocation.clone(),
                    folder: command.setting.folder.clone(),
                    status: asked::status(script, index, is_alone, run),
                    view: View::of(command, script),
                    part: Part::of(script, index),
                    of_base: self.stashed,
                    branch: self.switched.clone(),
                });
            }
        }
        let main =
            last_check.map(|index| &script.commands[index]).or(main.map(|(command, _)| command));
        line.folder = main.map_or(cwd, |command| &command.setting.folder).to_owned();
        line.view = main.map(|command| View::of(command, script)).unwrap_or_default();
        let checks = if main.is_none() && !run.command.is_empty() {
            self.read_back(script, run)
        } else {
            runs::checks(run, &line)
        };
        // A stash that is still in place may only have put other work aside.
        let is_set_aside = self.stashed && !line.asked.is_empty();
        let is_unknown_check = checks.is_empty()
            && intents.contains(&Intent::Other)
            && signs::looks_like_results(&run.command, &run.output);
        // A script's command that could not be read may have been anything.
        if intents.contains(&Intent::Wrapper)
            || run.command.is_empty()
            || is_set_aside
            || is_unknown_check
        {
            steps.insert(0, ShellStep::Unseen);
        }
        for log in logs.into_iter().filter(|log| !log.starts_with("/dev/")).take(REMEMBERED) {
            let run = Run { output: String::new(), ..run.clone() };
            remember(&mut self.logged, log, Logged { run, line: line.clone() });
        }
        checks.into_iter().map(Box::new).map(ShellStep::Check).chain(steps).collect()
    }

    /// What left the machine, and what was asked of CI.
    fn outbound(
        &mut self,
        command: &Command,
        intent: &Intent,
        run: &Run,
        index: usize,
    ) -> Vec<ShellStep> {
        let is_forge = ["gh", "glab"].contains(&command.program());
        let named = is_forge.then(|| self.ci_runs.target(command, &run.output)).flatten();
        let here = || Place {
            path: command.setting.folder.clone(),
            target: named.clone().or(self.switched.clone().map(Target::Branch)),
        };
        let left = Outbound::of(command, intent, run, index).into_iter();
        let status = (*intent == Intent::CiStatus).then(|| ShellStep::CiStatus(here()));
        left.map(|left| ShellStep::Outbound(left, here())).chain(status).collect()
    }

    /// `tail out.log` after `pytest > out.log` is news of that run.
    fn read_back(&self, script: &Script, reading: &Run) -> Vec<CheckRun> {
        let read = self.logged.iter().find_map(|(log, logged)| {
            let mut commands = script.commands.iter();
            Some((commands.find(|command| view::names(command, |path| path == log))?, logged))
        });
        let Some((reader, Logged { run, line })) = read else { return Vec::new() };
        let view = View::through(reader, script);
        let seen_anew = |asked: &Asked| Asked { view: view.clone(), ..asked.clone() };
        let asked = line.asked.iter().map(seen_anew).collect();
        let line = Line { asked, folder: line.folder.clone(), view, is_wrapped: true };
        // The command may be running still, so silence shows nothing.
        let exit = if reading.output.trim().is_empty() { Exit::Unknown } else { run.exit };
        let mut checks =
            runs::checks(&Run { output: reading.output.clone(), exit, ..run.clone() }, &line);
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

    fn draft(&self, file: &str) -> Option<String> {
        self.drafts.iter().find(|(path, _)| path == file).map(|(_, text)| text.clone())
    }

    fn follow_stash(&mut self, command: &Command) {
        match command.argv.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
            ["git", "stash", "pop" | "apply" | "drop", ..]
            | ["git", "commit" | "pull" | "merge" | "rebase", ..] => self.stashed = false,
            ["git", "stash", "list" | "show", ..] => {}
            ["git", "stash", ..] => self.stashed = true,
            _ => {}
        }
    }
}

/// The source file that an interpreter was given.
fn program_run(command: &Command) -> Option<String> {
    const INTERPRETERS: [&str; 7] = ["python", "node", "bun", "deno", "tsx", "ruby", "php"];
    let is_interpreter =
        |word: &&String| INTERPRETERS.iter().any(|name| file_name(word).starts_with(name));
    let mut rest = command.argv.iter().take(6).skip_while(|word| !is_interpreter(word)).skip(1);
    let file = rest.find(|word| !word.starts_with('-') && *word != "run")?;
    (!file.contains(char::is_whitespace) && FileKind::of(file).is_source())
        .then(|| command.setting.path(file))
}

fn remember<T>(recent: &mut VecDeque<(String, T)>, path: String, value: T) {
    recent.push_front((path, value));
    recent.truncate(REMEMBERED);
}
