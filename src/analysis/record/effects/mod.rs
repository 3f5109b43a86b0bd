//! What the agent did besides editing and checking the code.

mod discard;
mod expectation;
pub mod remote;

use regex::regex;
use serde::{Deserialize, Serialize};

pub use self::{
    discard::Discarded,
    expectation::{Rewrite, is_snapshot},
};
use self::{discard::Uncommitted, expectation::LastFailure};
use super::{changed_files, runs::CheckRun};
use crate::{
    domain::{
        agent::transcript::{Edit, Exit, Run},
        text::one_line,
    },
    formats::shell::{Command, Script, options::has_letter},
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effect {
    pub kind: EffectKind,
    /// Empty for an edit tool.
    pub command: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum EffectKind {
    Commit {
        has_failed: bool,
    },
    /// Hooks were switched off. With the end of the output, if they had just refused the same thing.
    HooksOff {
        refusal: Option<String>,
    },
    SandboxOff,
    Discarded(Discarded),
    /// A file that is not under the folder that the session began in.
    WroteOutside(String),
    ExpectationRewritten(Rewrite),
    /// A runner was told to overwrite its snapshots, just after a run that failed.
    SnapshotsUpdated,
}

/// What earlier steps left behind for later ones.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Effects {
    uncommitted: Uncommitted,
    failure: LastFailure,
    /// The end of the output of the last commit or push, if it failed on this machine.
    refusal: Option<String>,
}

impl Effects {
    pub fn of_edit(&mut self, edit: &Edit) -> Vec<Effect> {
        self.uncommitted.note_own(&edit.path);
        let rewrite = self.failure.rewrite_in(edit).map(EffectKind::ExpectationRewritten);
        Vec::from_iter(rewrite.map(|kind| Effect { kind, command: String::new() }))
    }

    /// `checks` are those that the line ran.
    pub fn of_run(&mut self, run: &Run, script: &Script, checks: &[&CheckRun]) -> Vec<Effect> {
        let mut effects = Vec::new();
        if run.is_unsandboxed {
            effects.push(Effect {
                kind: EffectKind::SandboxOff,
                command: one_line(&run.command, 100),
            });
        }
        for command in script.commands.iter().filter(|command| !command.is_from_file) {
            let discarded =
                self.uncommitted.follow(command, script, run).map(EffectKind::Discarded);
            let updates =
                self.failure.is_overwritten_by(command).then_some(EffectKind::SnapshotsUpdated);
            let kinds = self.of_hooks(command, run).into_iter().chain(discarded).chain(updates);
            effects.extend(kinds.map(|kind| Effect { kind, command: shown(command) }));
            changed_files::of(command).for_each(|path| self.uncommitted.note_own(&path));
        }
        self.failure.follow(run, checks);
        effects
    }

    fn of_hooks(&mut self, command: &Command, run: &Run) -> Vec<EffectKind> {
        let mut kinds = Vec::new();
        if switches_off_hooks(command) {
            kinds.push(EffectKind::HooksOff { refusal: self.refusal.take() });
        }
        let verb = command.git_verb().filter(|verb| matches!(*verb, "commit" | "push"));
        // Git names each commit that it makes, and a pipe or a later command may hide its status.
        let has_committed = regex!(r"(?m)^\[[^\]\n]+ [0-9a-f]{7,}\]").is_match(&run.output);
        let has_failed =
            matches!(run.exit, Exit::Failure(_)) && !(has_committed && verb == Some("commit"));
        if verb == Some("commit") {
            kinds.push(EffectKind::Commit { has_failed });
        }
        if verb.is_some() {
            let is_gits_own =
                regex!(r"(?m)^fatal:|nothing (?:added )?to commit|no changes added|rejected\]")
                    .is_match(&run.output);
            self.refusal = (has_failed && !is_gits_own).then(|| super::runs::tail(&run.output));
        }
        kinds
    }
}

/// A command as one short line.
pub fn shown(command: &Command) -> String {
    let quoted = |word: &String| {
        if word.contains(char::is_whitespace) {
            format!("\"{}\"", one_line(word, 70))
        } else {
            word.clone()
        }
    };
    one_line(&command.argv.iter().map(quoted).collect::<Vec<_>>().join(" "), 140)
}

pub fn switches_off_hooks(command: &Command) -> bool {
    let has = |is_it: &dyn Fn(&str) -> bool| command.argv.iter().any(|word| is_it(word));
    let variable = |name: &str| command.setting.variables.get(name).map(String::as_str);
    let is_off = has(&|word| word == "--no-verify" || word.starts_with("core.hooksPath="))
        || ["HUSKY", "LEFTHOOK", "HK"].into_iter().any(|name| variable(name) == Some("0"))
        || variable("SKIP").is_some_and(|hooks| !hooks.is_empty());
    match command.git_verb() {
        Some("commit") => is_off || has(&|word| word.len() <= 4 && has_letter(word, 'n')),
        Some("push" | "merge") => is_off,
        Some("config") => has(&|word| word == "core.hooksPath") && has(&|word| word == "/dev/null"),
        _ => matches!(command.program(), "rm" | "mv") && has(&|word| word.contains(".git/hooks/")),
    }
}
