//! Which commands check a project, and where each came from.

use std::path::Path;

use super::Code;
use crate::{
    analysis::checks::{
        detect::{self, Project},
        harness,
    },
    domain::{
        checks::verification::{CheckCommand, Step},
        error::{Error, Result},
        not_read::NotRead,
    },
    formats::{
        harness::{lsa_config, profile},
        text,
    },
    system::{
        config::{Checks, PROJECT_FILE},
        files,
        git::{CommitId, Git},
    },
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Plan {
    /// In running order.
    pub commands: Vec<CheckCommand>,
    pub not_read: Vec<NotRead>,
}

impl Plan {
    pub fn of(git: &Git, code: &Code) -> Result<Self> {
        let (root, base) = (git.root(), code.base_commit(git)?);
        let has_tool = &|path: &str| root.join(path).exists();
        let at_base = |path: &str| read_at(git, base, path);
        let mut sources = configured(git, base)?;
        // The base comes first, so that a change cannot drop a check by deleting its script.
        sources.push(detect::commands(&Project { read: &at_base, has_tool }));
        sources.push(detect::commands(&Project { read: &|path| read_in(root, path), has_tool }));
        let named = [lsa_config::FILE, PROJECT_FILE].into_iter().chain(profile::FILES);
        let unseen = named.filter(|file| has_tool(file) && at_base(file).is_none());
        let why = "it counts only as of the base commit, which lacks it; commit it there, or use --config";
        Ok(Self {
            commands: choose(&code.config.checks, &sources),
            not_read: unseen.map(|file| NotRead::minor(file, why)).collect(),
        })
    }

    /// `agreed` is the plan that a person was shown, if any.
    pub fn require_agreed(&self, agreed: Option<&Self>) -> Result<()> {
        if agreed.is_some_and(|agreed| agreed != self) {
            return Err(Error::usage(
                "the commands have changed since they were shown",
                "start again, and read them",
            ));
        }
        Ok(())
    }

    pub fn of_step(&self, step: Step) -> impl Iterator<Item = &CheckCommand> {
        self.commands.iter().filter(move |command| command.phase == step)
    }
}

/// Those that somebody chose, which the gate then asks for.
pub fn required(
    git: &Git,
    base: Option<CommitId>,
    checks: &Checks,
) -> (Vec<CheckCommand>, Option<NotRead>) {
    // A harness's file that does not parse is an error only where its commands would be run.
    match configured(git, base) {
        Ok(sources) => (choose(checks, &sources), None),
        Err(error) => (choose(checks, &[]), Some(NotRead::minor("the harness's checks", error))),
    }
}

fn configured(git: &Git, base: Option<CommitId>) -> Result<Vec<Vec<CheckCommand>>> {
    harness::commands(&|path| read_at(git, base, path)).map_err(|why| {
        Error::usage(
            format!("as of the base commit, {why}"),
            "commit a corrected file to the base branch",
        )
    })
}

/// Each phase takes its commands from config, else from the first source that has any.
fn choose(checks: &Checks, sources: &[Vec<CheckCommand>]) -> Vec<CheckCommand> {
    let of_step = |phase: Step| match checks.command(phase) {
        Some("") => Vec::new(),
        Some(line) => {
            vec![CheckCommand { phase, command: line.to_owned(), source: "config".to_owned() }]
        }
        None => {
            let own = |source: &Vec<CheckCommand>| {
                source.iter().filter(|found| found.phase == phase).cloned().collect::<Vec<_>>()
            };
            sources.iter().map(own).find(|found| !found.is_empty()).unwrap_or_default()
        }
    };
    Step::COMMANDS.into_iter().flat_map(of_step).collect()
}

fn read_at(git: &Git, commit: Option<CommitId>, path: &str) -> Option<String> {
    // A lock file may be too large to read, and it is enough that it is there.
    Some(git.read_at(commit?, path)?.map(|bytes| text::decode(&bytes)).unwrap_or_default())
}

pub fn read_in(folder: &Path, path: &str) -> Option<String> {
    let path = folder.join(path);
    path.is_file().then(|| files::read_text(&path).unwrap_or_default())
}
