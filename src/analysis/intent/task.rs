//! What a task runner was asked for.

use super::{
    invocation::{Effect, Invocation, effect_of_flag, likely_role, without},
    names::{is_chore, subject_of_name},
};
use crate::{
    domain::{checks::report::Subject, path::Ecosystem},
    formats::runner::{
        arguments::{self, Argument},
        tool::{Role, TaskRunner, role_of},
    },
};

/// Words that may stand before a task's name.
const VERBS: [&str; 9] =
    ["run", "run-script", "run-many", "r", "clean", "task", "workspaces", "foreach", "recursive"];
/// How many of a command's tasks are looked at.
const TASKS: usize = 16;
/// Variables by which a Makefile is commonly told what to run.
const PICKERS: [&str; 7] = ["TEST", "TESTS", "FILTER", "RUN", "SPEC", "FILE", "PKG"];

pub(super) struct Request<'a> {
    runner: &'a TaskRunner,
    words: &'a [String],
    /// Each task, with its place among the words.
    pub tasks: Vec<(usize, &'a str)>,
    /// Those of the runner's own arguments.
    pub effects: Vec<Effect>,
    /// The words that are handed on to the task.
    handed_on: Vec<String>,
}

impl<'a> Request<'a> {
    pub fn read(runner: &'a TaskRunner, words: &'a [String]) -> Self {
        let (tasks, effects, handed_on) = Default::default();
        let mut request = Self { runner, words, tasks, effects, handed_on };
        let role = |word: &str| role_of(runner.flags, word);
        // A subcommand's value is the next operand: `yarn workspace web test`.
        let mut pending = None;
        for (index, argument) in arguments::read(words, role) {
            let has_task = !request.tasks.is_empty();
            match argument {
                Argument::Flag { name: "--", .. } if has_task => {
                    request.handed_on.extend_from_slice(&words[index + 1..]);
                    break;
                }
                Argument::Flag { role: None | Some(Role::Code), .. } | Argument::Operand(_)
                    if has_task && !runner.chains_tasks =>
                {
                    request.handed_on.push(words[index].clone());
                }
                Argument::Flag { name: "--target" | "--targets", value: Some(task), .. }
                    if !has_task =>
                {
                    request.tasks.push((index, task));
                }
                Argument::Flag { .. } => request.effects.extend(effect_of_flag(argument)),
                Argument::Operand(word) => match (pending.take(), role(word), word.split_once('='))
                {
                    (Some(role), ..) => request.effects.push((role, word.to_owned())),
                    (_, Some(role), _) if role.takes_value() => pending = Some(role),
                    (_, Some(role), _) => request.effects.push((role, word.to_owned())),
                    (.., Some((name, value))) if PICKERS.contains(&name) => {
                        request.effects.push((Role::Pattern, value.to_owned()));
                    }
                    (.., None) if !VERBS.contains(&word) && request.tasks.len() < TASKS => {
                        request.tasks.push((index, word))
                    }
                    _ => {}
                },
            }
        }
        request
    }

    pub fn has(&self, wanted: Role) -> bool {
        self.effects.iter().any(|(role, _)| *role == wanted)
    }

    /// The task that says most, with all that the tasks check. Tests come first.
    pub fn checked(&self) -> Option<(usize, &'a str, Vec<Subject>)> {
        let of_each = self.tasks.iter().map(|&(index, task)| (index, task, self.subjects(task)));
        let checks: Vec<_> = of_each.filter(|(.., subjects)| !subjects.is_empty()).collect();
        let (index, task, mut all) =
            checks.iter().min_by_key(|(.., subjects)| subjects[0])?.clone();
        for subject in checks.into_iter().flat_map(|(.., subjects)| subjects) {
            if !all.contains(&subject) {
                all.push(subject);
            }
        }
        Some((index, task, all))
    }

    /// `None` if its flags leave nothing to check.
    pub fn invocation(&self, index: usize, task: &str, subjects: &[Subject]) -> Option<Invocation> {
        let ecosystem = self.runner.ecosystem;
        let mut effects = self.effects.clone();
        effects.extend(handed_on(&self.handed_on, subjects[0], ecosystem));
        // `:shop:cart:test`
        let project = project_and_task(task).0;
        effects.extend(project.map(|project| (Role::Package, project.to_owned())));
        let found = Invocation::new(subjects, effects, without(self.words, &[index]))?;
        Some(Invocation { ecosystem, task: Some(task.to_owned()), ..found })
    }

    pub fn is_chore(&self) -> bool {
        self.tasks.iter().all(|(_, task)| self.built_in(task).is_some() || is_chore(task))
    }

    fn subjects(&self, task: &str) -> Vec<Subject> {
        let name = project_and_task(task).1;
        self.built_in(name).map_or_else(|| Vec::from_iter(subject_of_name(name)), <[_]>::to_vec)
    }

    fn built_in(&self, task: &str) -> Option<&'static [Subject]> {
        let found =
            self.runner.tasks.iter().find(|(names, _)| names.split(' ').any(|name| name == task));
        found.map(|(_, subjects)| *subjects)
    }
}

/// Gradle and Turborepo put a project before the name of its task.
fn project_and_task(task: &str) -> (Option<&str>, &str) {
    let split = task
        .strip_prefix(':')
        .map_or(task.split_once('#'), |path| path.rsplit_once(':').or(Some(("", path))));
    split.map_or((None, task), |(project, name)| {
        (Some(project).filter(|project| !project.is_empty()), name)
    })
}

/// What the arguments of a script most likely do.
pub(super) fn handed_on(
    words: &[String],
    subject: Subject,
    ecosystem: Option<Ecosystem>,
) -> Vec<Effect> {
    let read = arguments::read(words, |flag| likely_role(subject, ecosystem, flag));
    let effects = read.filter_map(|(_, argument)| match argument {
        Argument::Operand(word) if VERBS.contains(&word) || word.contains('=') => None,
        Argument::Operand(word) => Some((Role::Pattern, word.to_owned())),
        Argument::Flag { .. } => effect_of_flag(argument),
    });
    effects.collect()
}
