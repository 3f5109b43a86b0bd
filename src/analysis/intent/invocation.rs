//! A check that a command asks for, and what its arguments make of it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{
    domain::{checks::report::Subject, path::Ecosystem},
    formats::runner::{
        arguments::{self, Argument},
        scan::fits_any,
        tool::{Role, Tool, role_of},
        tools,
    },
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invocation {
    pub subject: Subject,
    /// The other subjects that a pass got through. Empty where a script hides the tool.
    pub implies: Vec<Subject>,
    /// `None` where a task runner hides the language.
    pub ecosystem: Option<Ecosystem>,
    /// The name of the tool, unless a task hides it.
    pub tool: Option<Cow<'static, str>>,
    /// The task's name, if a task runner was asked for it.
    pub task: Option<String>,
    pub arguments: Vec<String>,
    pub effects: Vec<Effect>,
}

/// An argument's role, and its value. A flag that picks a part is its own value.
pub type Effect = (Role, String);

impl Invocation {
    /// `subjects` are all that it checks as a rule, the main one first. `None` if it checks nothing.
    pub(super) fn new(
        subjects: &[Subject],
        effects: Vec<Effect>,
        arguments: Vec<String>,
    ) -> Option<Self> {
        let has = |wanted| effects.iter().any(|(role, _)| *role == wanted);
        // A compiler that does not run checks no types.
        let reuses_build =
            subjects.first() == Some(&Subject::Tests) && has(Role::Skips(Subject::Build));
        let is_left = |subject: &Subject| {
            !(has(Role::Idle)
                || has(Role::Skips(*subject))
                || (reuses_build && *subject == Subject::Types))
        };
        let mut left = subjects.iter().copied().filter(is_left);
        let (subject, implies) = (left.next()?, left.collect());
        Some(Self { subject, implies, ecosystem: None, tool: None, task: None, arguments, effects })
    }

    /// `own` are the places, among `words`, of those that name the tool.
    pub(super) fn of_tool(tool: &Tool, words: &[String], own: &[usize]) -> Option<Self> {
        let role = |word: &str| role_of(tool.flags, word);
        // `vitest list` lists, and `vitest run list` runs the files of that name.
        let mut may_be_subcommand =
            tool.commands.first().is_some_and(|first| own.len() < first.split(' ').count());
        let effects = arguments::read(words, role).filter_map(|(index, argument)| match argument {
            Argument::Operand(word) if own.contains(&index) => {
                role(word).map(|role| (role, String::new()))
            }
            // `xcodebuild clean` checks nothing, and `xcodebuild clean build` does.
            Argument::Operand(word) if own.iter().all(|named| *named < index) => {
                let subcommand =
                    std::mem::take(&mut may_be_subcommand).then(|| role(word)).flatten();
                Some((subcommand.unwrap_or(tool.operands), word.to_owned()))
            }
            _ => effect_of_flag(argument),
        });
        let subjects: Vec<_> =
            [tool.subject].into_iter().chain(tool.implies.iter().copied()).collect();
        let found = Self::new(&subjects, effects.collect(), without(words, own))?;
        Some(Self { ecosystem: Some(tool.ecosystem), tool: Some(tool.name.into()), ..found })
    }

    /// Whether `output` has a line by which this check's tool says that it failed. It tells of
    /// output that is cut too short to be known by itself.
    pub fn failed_in(&self, output: &str) -> bool {
        let is_ours = |tool: &&Tool| match self.tool.as_deref() {
            Some(name) => tool.name == name,
            None => {
                tool.subject == self.subject
                    && self.ecosystem.is_none_or(|ours| ours == tool.ecosystem)
            }
        };
        let mut ours = tools::all().filter(is_ours);
        ours.any(|tool| output.lines().any(|line| fits_any(line, tool.failure_lines)))
    }
}

pub(super) fn effect_of_flag(argument: Argument) -> Option<Effect> {
    let Argument::Flag { name, role, value } = argument else { return None };
    Some(match (role, value) {
        (Some(role @ Role::NamedPart), Some(value)) => (role, format!("{name}={value}")),
        (Some(role), Some(value)) if role.takes_value() => (role, value.to_owned()),
        (Some(role), _) if !role.takes_value() => (role, name.to_owned()),
        // A project's own flag may ask for a suite: `--integration`.
        (None, None) => (Role::Suite, name.to_owned()),
        _ => return None,
    })
}

/// The role that a flag has for the tools that a script may hide.
pub(super) fn likely_role(
    subject: Subject,
    ecosystem: Option<Ecosystem>,
    flag: &str,
) -> Option<Role> {
    let is_likely = |tool: &&Tool| {
        tool.subject == subject && ecosystem.is_none_or(|ours| ours == tool.ecosystem)
    };
    let role = tools::all().filter(is_likely).find_map(|tool| role_of(tool.flags, flag))?;
    // Across languages, a short flag means too many things to show that nothing ran.
    (role.takes_value() || ecosystem.is_some() || flag.starts_with("--")).then_some(role)
}

pub(super) fn without(words: &[String], places: &[usize]) -> Vec<String> {
    let rest = words.iter().enumerate().filter(|(index, _)| !places.contains(index));
    rest.map(|(_, word)| word.clone()).collect()
}
