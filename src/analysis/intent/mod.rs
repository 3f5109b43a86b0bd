//! What a command is for, judged by its words alone.

mod invocation;
mod names;
mod task;
#[cfg(test)]
mod tests;

use regex::regex;

pub use self::{
    invocation::Invocation,
    names::{subject_of_name, subject_of_tool},
};
use self::{
    invocation::{Effect, effect_of_flag},
    names::{after_program, program_name, subjects_of_program, task_runner},
    task::Request,
};
use crate::formats::runner::{
    arguments::{self, Argument},
    launchers::LAUNCHERS,
    tool::{Flags, Launcher, Role, TaskRunner, role_of},
    tools,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Intent {
    Check(Invocation),
    /// A script, task or hook that may well run checks. Its output has to tell.
    Wrapper,
    /// A git command whose hooks may run checks. Most have none, so silence means nothing ran.
    Hooked,
    /// Asks a CI service how things stand.
    CiStatus,
    /// Prints text that it was given or found in a file, or says what it would do.
    Inert,
    /// Any other program.
    Other,
}

/// How many commands deep a check is looked for.
const DEPTH: u8 = 8;
/// How far into the arguments of an unknown program a check is looked for.
const CARRIER_WORDS: usize = 24;

const INERT: &[&str] = &[
    "echo", "printf", "cat", "head", "tail", "less", "grep", "rg", "sed", "awk", "tee", "sort",
    "uniq", "wc", "cut", "tr", "jq", "ls", "find", "cd", "pwd", "diff", "true", "sleep", "source",
    ".", "set", "export", "test", "[", "which", "mkdir", "rm", "cp", "mv", "touch", "chmod",
    "curl", "git", "gh", "nl", "date",
];

impl Intent {
    /// Whether it runs other commands, and may report them.
    pub fn runs_steps(&self) -> bool {
        matches!(self, Self::Wrapper | Self::Hooked | Self::Check(Invocation { task: Some(_), .. }))
    }

    pub fn may_check(&self) -> bool {
        matches!(self, Self::Check(_) | Self::Wrapper)
    }

    pub fn of(argv: &[String]) -> Self {
        let asks_only = |word: &String| {
            matches!(word.as_str(), "--help" | "--version" | "--list" | "--dry-run")
        };
        // With a value, `-h` names a host.
        if argv.iter().any(asks_only) || argv.last().is_some_and(|word| word == "-h") {
            return Self::Inert;
        }
        Self::within(argv, DEPTH)
    }

    fn within(argv: &[String], depth: u8) -> Self {
        let Some((program, words)) = argv.split_first() else { return Self::Inert };
        let Some(depth) = depth.checked_sub(1) else { return Self::Wrapper };
        let program = program_name(program);
        // `cargo +nightly test`
        let words = &words[usize::from(words.first().is_some_and(|word| word.starts_with('+')))..];
        let has =
            |wanted: &[&str]| words.iter().take(4).any(|word| wanted.contains(&word.as_str()));
        match program {
            "git" if has(&["commit", "push"]) => Self::Hooked,
            "gh" | "glab" if has(&["checks", "run", "ci"]) => Self::CiStatus,
            "gh" if words.iter().any(|word| word.contains("statusCheckRollup")) => Self::CiStatus,
            "act" | "pre-commit" | "prek" | "lefthook" | "hk" if !has(&["install", "-l"]) => {
                Self::Wrapper
            }
            _ if INERT.contains(&program) => Self::Inert,
            _ => Self::tool(program, words)
                .or_else(|| Self::launcher(program, words, depth))
                .or_else(|| Some(Self::task(task_runner(program)?, words, depth)))
                .or_else(|| Self::carried(words, depth))
                .unwrap_or_else(|| Self::script(program, words)),
        }
    }

    fn tool(program: &str, words: &[String]) -> Option<Self> {
        let calls =
            tools::all().flat_map(|tool| tool.commands.iter().map(move |command| (tool, command)));
        let matches = calls.filter_map(|(tool, command)| {
            Some((
                tool,
                places(
                    after_program(command, program)?,
                    words,
                    tool.flags,
                    tool.operands == Role::Action,
                )?,
            ))
        });
        let (tool, own) = matches.min_by_key(|(_, own)| std::cmp::Reverse(own.len()))?;
        Some(Invocation::of_tool(tool, words, &own).map_or(Self::Inert, Self::Check))
    }

    fn launcher(program: &str, words: &[String], depth: u8) -> Option<Self> {
        let calls = LAUNCHERS
            .iter()
            .flat_map(|launcher| launcher.commands.iter().map(move |command| (launcher, command)));
        let matches = calls.filter_map(|(launcher, command)| {
            Some((
                launcher,
                places(after_program(command, program)?, words, launcher.flags, false)?,
            ))
        });
        let (launcher, own) = matches.max_by_key(|(_, own)| own.len())?;
        Some(Self::launched(launcher, words, own.len(), depth))
    }

    /// `own` is how many of the operands name the launcher.
    fn launched(launcher: &Launcher, words: &[String], own: usize, depth: u8) -> Self {
        let (mut skipped, mut effects) = (0, Vec::new());
        for (index, argument) in arguments::read(words, |flag| role_of(launcher.flags, flag)) {
            match argument {
                Argument::Flag { role: Some(Role::Idle), .. } => return Self::Inert,
                Argument::Flag { role: Some(Role::Code), .. } => return Self::Other,
                Argument::Flag { role: Some(Role::Statements), .. } => {
                    return Self::statements(&words[index + 1..].join(" "), depth).with(effects);
                }
                Argument::Flag { .. } => effects.extend(effect_of_flag(argument)),
                Argument::Operand(word) if word.contains('=') => {}
                Argument::Operand(_) if skipped < own + launcher.operands => skipped += 1,
                Argument::Operand(_) => return Self::within(&words[index..], depth).with(effects),
            }
        }
        Self::Other
    }

    /// Takes in the arguments of the program that started it.
    fn with(mut self, outer: Vec<Effect>) -> Self {
        if let Self::Check(invocation) = &mut self {
            invocation.effects.splice(..0, outer);
        }
        self
    }

    /// PowerShell's exit status is that of its last statement.
    fn statements(text: &str, depth: u8) -> Self {
        let text = text.replace('\\', "/");
        let statements =
            text.split([';', '\n', '|', '&', '{', '}', '(', ')']).filter_map(shlex::split);
        let intents: Vec<_> = statements
            .filter(|words| !words.is_empty())
            .map(|words| {
                let is_assigned = words.get(1).is_some_and(|word| word == "=");
                Self::within(&words[if is_assigned { 2 } else { 0 }..], depth)
            })
            .collect();
        match intents.split_last() {
            Some((last @ Self::Check(_), _)) => last.clone(),
            _ if intents.iter().any(Self::may_check) => Self::Wrapper,
            _ => Self::Other,
        }
    }

    /// A check that a program we do not know is asked to run: `doppler run -- npm test`.
    fn carried(words: &[String], depth: u8) -> Option<Self> {
        let is_program = |word: &String| {
            let name = program_name(word);
            task_runner(name).is_some() || subjects_of_program(name).next().is_some()
        };
        let (before, command) =
            words.split_at(words.iter().take(CARRIER_WORDS).position(is_program)?);
        let has = |wanted: &[&str]| before.iter().any(|word| wanted.contains(&word.as_str()));
        // A bare name is more often a thing to look up, install or stop.
        let is_run = has(&["--", "run", "exec"]) || command.len() > 1;
        let installs = has(&["install", "add", "remove", "show", "uninstall", "upgrade", "-f"]);
        (is_run && !installs).then(|| Self::within(command, depth)).filter(Self::may_check)
    }

    fn task(runner: &TaskRunner, words: &[String], depth: u8) -> Self {
        let request = Request::read(runner, words);
        let first = match request.tasks.first() {
            _ if request.has(Role::Idle) => return Self::Inert,
            _ if request.has(Role::Code) => return Self::Other,
            None => return if runner.has_default { Self::Wrapper } else { Self::Other },
            // `mise exec node@22 -- vitest`
            Some(&(index, "exec" | "x")) => {
                let start = words.iter().position(|word| word == "--").unwrap_or(index) + 1;
                return Self::within(&words[start..], depth).with(request.effects);
            }
            Some(&(index, _)) => index,
        };
        // A package manager runs an installed tool as it does a script.
        if !runner.chains_tasks
            && let Some(direct) = Self::tool(program_name(&words[first]), &words[first + 1..])
        {
            return direct.with(Request::read(runner, &words[..first]).effects);
        }
        match request.checked() {
            Some((index, task, subjects)) => {
                request.invocation(index, task, &subjects).map_or(Self::Inert, Self::Check)
            }
            None if request.is_chore() => Self::Other,
            None => Self::Wrapper,
        }
    }

    fn script(program: &str, words: &[String]) -> Self {
        let stem = program.split('.').next().unwrap_or(program);
        match subject_of_name(stem) {
            // Another of a tool's commands: `ruff format`.
            Some(_) if subjects_of_program(program).next().is_some() => Self::Other,
            // `test_parser.py` may be a throwaway probe; `run-tests.sh` is the suite.
            Some(subject) if regex!(r"^(?:run[-_]?)?(?:all[-_])?[a-z]+$").is_match(stem) => {
                let found = Invocation::new(
                    &[subject],
                    task::handed_on(words, subject, None),
                    words.to_vec(),
                );
                found.map_or(Self::Inert, |found| {
                    Self::Check(Invocation { task: Some(stem.to_owned()), ..found })
                })
            }
            Some(_) => Self::Wrapper,
            None if regex!(r"(?i)check|verify|validate|gate|\bci\b").is_match(program) => {
                Self::Wrapper
            }
            None if words.first().is_some_and(|word| subject_of_name(word).is_some()) => {
                Self::Wrapper
            }
            None => Self::Other,
        }
    }
}

/// Where each word of `subcommand` stands among `words`. Only flags may come before it, unless the
/// operands are in no order.
fn places(
    subcommand: &str,
    words: &[String],
    flags: &[Flags],
    is_unordered: bool,
) -> Option<Vec<usize>> {
    let mut read = arguments::read(words, |flag| role_of(flags, flag));
    let find = |wanted: &str| {
        let is_next = |(index, argument): &(usize, Argument)| {
            words[*index] == wanted || (!is_unordered && matches!(argument, Argument::Operand(_)))
        };
        read.find(is_next).map(|(index, _)| index).filter(|index| words[*index] == wanted)
    };
    subcommand.split_whitespace().map(find).collect()
}
