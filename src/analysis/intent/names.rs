//! What the name of a program, task or script says.

use regex::regex;

use crate::{
    domain::{
        checks::report::Subject::{self, Build, Lint, Tests, Types},
        path::file_name,
    },
    formats::runner::{task_runners::TASK_RUNNERS, tool::TaskRunner, tools},
};

/// `python3.12` and `C:\Python\python.exe` are both `python`, and `tsc@5` is `tsc`.
pub(super) fn program_name(word: &str) -> &str {
    let name = file_name(word).rsplit('\\').next().unwrap_or(word);
    let name = name.split('@').next().unwrap_or(name);
    let endings = [".exe", ".cmd", ".bat", ".phar", ".js", ".mjs", ".cjs"];
    let name = endings.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    if matches!(unversioned, "python" | "py") { "python" } else { name }
}

/// The rest of a command's words, if `program` is its first.
pub(super) fn after_program<'a>(command: &'a str, program: &str) -> Option<&'a str> {
    let (first, rest) = command.split_at_checked(program.len())?;
    // PowerShell's commands have no fixed case.
    let is_it = first == program || (first.contains('-') && first.eq_ignore_ascii_case(program));
    (is_it && (rest.is_empty() || rest.starts_with(' '))).then_some(rest)
}

pub(super) fn task_runner(program: &str) -> Option<&'static TaskRunner> {
    TASK_RUNNERS.iter().find(|runner| runner.programs.contains(&program))
}

/// What each of the tools that this program starts checks.
pub(super) fn subjects_of_program(program: &str) -> impl Iterator<Item = Subject> {
    let is_it = move |command: &&str| after_program(command, program).is_some();
    tools::all().filter(move |tool| tool.commands.iter().any(is_it)).map(|tool| tool.subject)
}

/// What a tool checks, where prose names it without its subcommand.
pub fn subject_of_tool(name: &str) -> Option<Subject> {
    let mut subjects = subjects_of_program(name);
    let first = subjects.next()?;
    (subjects.all(|subject| subject == first) && task_runner(name).is_none()).then_some(first)
}

/// What the name of a task or script says that it checks.
pub fn subject_of_name(name: &str) -> Option<Subject> {
    let patterns = [
        (
            regex!(
                r"(?i)type-?check|check[-:_]types|(?:^|[:_-])(?:tsc|types|mypy|pyright)(?:$|[:_-])"
            ),
            Types,
        ),
        (regex!(r"(?i)(?:^|[:_-])(?:e?s?lint|clippy|vet|ruff)(?:$|[:_-])"), Lint),
        (regex!(r"(?i)^(?:build|compile|assemble)(?:$|[:_-])|:build$"), Build),
        (regex!(r"(?:^|[:_-]|run)(?i:tests?|e2e|coverage)(?:$|[:_A-Z-])|[a-z]Test$"), Tests),
    ];
    patterns.into_iter().find(|(pattern, _)| pattern.is_match(name)).map(|(_, subject)| subject)
}

/// Whether a task's name shows that it is for something other than a check.
pub(super) fn is_chore(task: &str) -> bool {
    const COMMANDS: [&str; 19] = [
        "install", "i", "add", "remove", "update", "view", "info", "ls", "why", "which", "use",
        "list", "outdated", "audit", "dev", "start", "init", "link", "pm",
    ];
    COMMANDS.contains(&task)
        || regex!(r"(?i)fmt|format|gen|setup|deploy|release|migrat|render|doc|serve|bump|sync|seed|bench|preview").is_match(task)
}
