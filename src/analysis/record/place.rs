//! Where a step took place, and which branch or pull request it was for.

use std::{collections::VecDeque, sync::Arc};

use regex::regex;
use serde::{Deserialize, Serialize};

use crate::{
    analysis::intent::Intent,
    domain::{agent::transcript::StatedBranch, path::home_in},
    formats::shell::Command,
};

/// Where the agent stood. Steps in a row share one.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    pub cwd: Arc<str>,
    pub branch: Option<StatedBranch>,
}

/// What a step names for itself.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// A file or a folder.
    pub path: String,
    pub target: Option<Target>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    Branch(Arc<str>),
    PullRequest(u32),
    /// A list of CI runs, which are of several branches.
    Several,
}

/// Gives `command` the folder that it works in, as far as that shows. `cwd` is where its line began.
pub fn settle(command: &mut Command, cwd: &str) {
    if let Some(named) = relocate(command) {
        command.setting.folder = command.setting.path(&named);
    }
    let folder = &mut command.setting.folder;
    *folder = folder.replace("${HOME}", home_in(cwd).unwrap_or("~"));
    if folder.contains('$') {
        cwd.clone_into(folder);
    }
}

/// Takes out the option that sends a command to another folder, and returns that folder.
fn relocate(command: &mut Command) -> Option<String> {
    const FOLDER_FLAGS: [&str; 6] =
        ["-C", "--directory", "--dir", "--cwd", "--prefix", "--project"];
    let argv = &command.argv;
    let (start, end, flag, value) = argv
        .iter()
        .enumerate()
        .take_while(|(_, word)| *word != "--")
        .find_map(|(index, word)| {
        let (flag, inline) =
            word.split_once('=').map_or((&**word, None), |(flag, value)| (flag, Some(value)));
        // After the name of a tool, these two are its own: a project of tests, or of TypeScript.
        let is_ours = FOLDER_FLAGS.contains(&flag)
            && (flag != "--project" || argv[0] == "uv")
            && (flag != "--dir" || argv[0] == "pnpm");
        let value = inline.or(argv.get(index + 1).map(String::as_str))?;
        (is_ours || flag == "--manifest-path")
            .then(|| (index, index + 1 + usize::from(inline.is_none()), flag, value))
    })?;
    let folder = if flag == "--manifest-path" { format!("{value}/..") } else { value.to_owned() };
    let rest = [&argv[..start], &argv[end..]].concat();
    // `git commit -C` takes a commit, and `ctest -C` a configuration.
    let applies = match argv[0].as_str() {
        "git" => start == 1,
        "ctest" => false,
        _ => Intent::of(&rest).may_check(),
    };
    applies.then(|| {
        command.argv = rest;
        folder
    })
}

/// The branch that a command switches to, if git's `output` confirms that.
pub fn switches_to(command: &Command, output: &str) -> Option<Arc<str>> {
    let is_switch = matches!(command.argv.as_slice(), [git, verb, ..] if git == "git" && (verb == "checkout" || verb == "switch"));
    let confirmed =
        regex!(r"(?m)^Switched to (?:a new |and reset )?branch '([^']+)'").captures_iter(output);
    let mut names = confirmed.take_while(|_| is_switch).map(|found| found.extract::<1>().1[0]);
    names.find(|name| command.argv.iter().any(|word| word == name || word == "-")).map(Arc::from)
}

/// Remembers what CI runs were for, since later commands name them by number alone.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct CiRuns(VecDeque<(String, Target)>);

impl CiRuns {
    const REMEMBERED: usize = 64;

    /// What a command of `gh` or `glab` is about. `None` if that is the branch at hand.
    pub fn target(&mut self, command: &Command, output: &str) -> Option<Target> {
        let words: Vec<&str> = command.argv.iter().map(String::as_str).collect();
        let value_of = |flags: [&str; 2]| {
            let apart = words
                .array_windows()
                .find(|[flag, _]| flags.contains(flag))
                .map(|[_, value]| *value);
            apart.or_else(|| {
                words.iter().find_map(|word| word.strip_prefix(flags[0])?.strip_prefix('='))
            })
        };
        let branch = |name: &str| (!name.contains('$')).then(|| Target::Branch(name.into()));
        let target = match words.as_slice() {
            [_, "pr" | "mr", "create", ..] => branch(value_of(["--head", "-H"])?),
            [_, "pr" | "mr", _, named, ..] if !named.starts_with('-') => {
                pull_request(named).map(Target::PullRequest).or_else(|| branch(named))
            }
            [_, "run", "list", ..] => {
                let rows = output.lines().filter_map(|row| row.split('\t').nth(4));
                let mut names =
                    value_of(["--branch", "-b"]).map_or(rows.collect(), |name| vec![name]);
                names.dedup();
                match names.as_slice() {
                    [] => None,
                    [name] => branch(name),
                    _ => Some(Target::Several),
                }
            }
            [_, "run", _, number, ..] => {
                self.0.iter().find(|(known, _)| known == number).map(|(_, target)| target.clone())
            }
            _ => None,
        }?;
        let numbers = regex!(r"\b\d{8,}\b").find_iter(output).take(Self::REMEMBERED);
        numbers.for_each(|number| self.0.push_front((number.as_str().to_owned(), target.clone())));
        self.0.truncate(Self::REMEMBERED);
        Some(target)
    }
}

/// From its number, or a text that ends in its address.
pub fn pull_request(text: &str) -> Option<u32> {
    regex!(r"(?:^#?|/pull/|/merge_requests/)(\d+)$").captures(text)?[1].parse().ok()
}
