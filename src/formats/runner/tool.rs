//! How a tool, a task runner and a launcher are described.

use serde::{Deserialize, Serialize};

use super::selection::Rewrite;
use crate::domain::{
    checks::report::{Subject, ToolReport},
    path::Ecosystem,
};

/// What a flag or an operand does to a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// A flag with no value, after which nothing is checked.
    Idle,
    /// A flag with no value, after which this subject is left out.
    Skips(Subject),
    /// A flag with no value that picks a part: `--lib`, `--last-failed`.
    Part,
    /// Its value picks a part: `--shard 1/4`.
    NamedPart,
    /// Its value picks tests by name or mark.
    Filter,
    Package,
    /// A file or folder to check.
    Path,
    /// A path, or else a part of a name.
    Pattern,
    /// A project's folder, or its project file.
    Project,
    /// The folder to run in.
    Folder,
    /// Settings, whose name may show a suite that is run apart: `-tags integration`.
    Suite,
    /// One of several things to do, of which any may name the tool: `xcodebuild clean test`.
    Action,
    /// Any other value.
    Value,
    /// A program's source text.
    Code,
    /// PowerShell statements.
    Statements,
}

impl Role {
    pub fn takes_value(self) -> bool {
        !matches!(self, Self::Idle | Self::Skips(_) | Self::Part)
    }
}

/// Flags that share a role, with spaces between them. `-x=test` stands for that value alone, and
/// a word with no dash for a subcommand. A flag that has no value and no effect is not listed.
pub type Flags = (Role, &'static str);

pub fn role_of(flags: &[Flags], word: &str) -> Option<Role> {
    // PowerShell's parameters have no fixed case, and short flags do.
    let is_it = |name: &str| name == word || (name.len() > 3 && name.eq_ignore_ascii_case(word));
    flags.iter().find(|(_, names)| names.split_ascii_whitespace().any(is_it)).map(|(role, _)| *role)
}

/// Fills in a blank report from the lines of some output, which may be any program's.
pub type Reader = fn(ToolReport, &[&str]) -> ToolReport;

pub struct Tool {
    pub name: &'static str,
    pub subject: Subject,
    pub ecosystem: Ecosystem,
    /// The words that start it. Flags may stand between them.
    pub commands: &'static [&'static str],
    /// The other subjects that it must get through to pass.
    pub implies: &'static [Subject],
    pub flags: &'static [Flags],
    pub operands: Role,
    /// The flag without which it names no passing test, where a script can be given one.
    pub naming_flag: Option<&'static str>,
    /// For those that a proof can run test by test.
    pub rewrite: Option<Rewrite>,
    pub reader: Option<Reader>,
    /// Shapes of lines that other programs print too, and that mean failure if this tool ran.
    pub failure_lines: &'static [&'static str],
}

impl Tool {
    pub const fn new(name: &'static str, subject: Subject, ecosystem: Ecosystem) -> Self {
        Self {
            name,
            subject,
            ecosystem,
            commands: &[],
            implies: &[],
            flags: &[],
            operands: Role::Path,
            naming_flag: None,
            rewrite: None,
            reader: None,
            failure_lines: &[],
        }
    }

    pub fn read(&self, lines: &[&str]) -> Option<ToolReport> {
        let blank = ToolReport::new(self.name, self.subject, self.ecosystem);
        self.reader.map(|read| read(ToolReport { implies: self.implies, ..blank }, lines))
    }
}

/// A program that runs tasks by name.
pub struct TaskRunner {
    pub programs: &'static [&'static str],
    /// `None` if its tasks may be in any language.
    pub ecosystem: Option<Ecosystem>,
    pub flags: &'static [Flags],
    /// Whether the operands after a task are more tasks, and not that task's arguments.
    pub chains_tasks: bool,
    /// Whether it runs some task when it is given none.
    pub has_default: bool,
    /// Its built-in tasks, with all that each checks. Any other task is judged by its name.
    pub tasks: &'static [(&'static str, &'static [Subject])],
    /// Shapes of the line by which it names a task that failed.
    pub failure_lines: &'static [&'static str],
}

impl TaskRunner {
    pub const fn new(programs: &'static [&'static str], ecosystem: Option<Ecosystem>) -> Self {
        Self {
            programs,
            ecosystem,
            flags: &[],
            chains_tasks: false,
            has_default: false,
            tasks: &[],
            failure_lines: &[],
        }
    }
}

/// Words that only start the command after them.
pub struct Launcher {
    pub commands: &'static [&'static str],
    pub flags: &'static [Flags],
    /// How many operands of its own come first: a time limit, a container.
    pub operands: usize,
}
