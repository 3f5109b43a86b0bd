//! The test commands, and their results for one tree.

use std::{collections::BTreeSet, env, time::Duration};

use super::OldNote;
use crate::{
    analysis::proof,
    domain::{
        digest::Digest,
        error::{Error, Result},
        not_read::NotRead,
        path::FileKind,
        run::{Ending, OwnRun},
    },
    formats::{harness::lsa_config, text},
    review::{code::Code, increment::IncrementReader},
    system::{
        command::{Cancel, Job, MOST_OUTPUT},
        git::{
            Git,
            trees::{Capture, Tree, Trees},
        },
    },
};

#[derive(Debug)]
pub struct TestCommands {
    lines: Vec<String>,
    time_limit: Duration,
}

pub struct Tested {
    pub runs: Vec<OwnRun>,
    /// Of the tree with what the runs left in it, unless they disturbed it.
    pub content_after: Digest,
    pub remarks: Vec<NotRead>,
}

impl TestCommands {
    /// From config, else from the harness's gate as of the base commit.
    pub fn of(git: &Git, code: &Code) -> Result<Self> {
        let checks = &code.config.checks;
        let lines = match checks.tests.as_deref().map(str::trim).filter(|line| !line.is_empty()) {
            Some(line) => vec![line.to_owned()],
            None => gate(git, code)?,
        };
        Ok(Self { lines, time_limit: checks.time_limit() })
    }

    /// Runs only those that have no stored result for this very content.
    pub fn results(
        &self,
        reader: &IncrementReader,
        present: &Capture,
        old_note: OldNote,
        cancel: &Cancel,
    ) -> Result<Tested> {
        let state = reader.trees.state;
        let mut tested =
            Tested { runs: Vec::new(), content_after: present.content, remarks: Vec::new() };
        for line in &self.lines {
            if let Some(stored) = state.run(present.content, line)
                && old_note != OldNote::GradeAfresh
            {
                tested.runs.push(stored);
                continue;
            }
            let mut run = self.run(line, reader.trees.git, cancel)?;
            let after = reader.capture()?;
            if after.content != present.content {
                run.disturbed = disturbed(&reader.trees, &present.tree, &after.tree)?;
            }
            if run.disturbed.is_empty() {
                tested.content_after = after.content;
                if matches!(run.ending, Ending::Exited(_)) {
                    let contents = BTreeSet::from([present.content, after.content]);
                    contents.into_iter().try_for_each(|tree| state.keep_run(tree, line, &run))?;
                }
            }
            tested.runs.push(run);
        }
        tested.remarks.extend(tested.runs.iter().filter(|run| run.is_cut).map(|run| {
            let why = format!("only the last {} MiB are kept", MOST_OUTPUT >> 20);
            NotRead::minor(format!("the start of the output of `{}`", run.command), why)
        }));
        Ok(tested)
    }

    fn run(&self, command: &str, git: &Git, cancel: &Cancel) -> Result<OwnRun> {
        // Unasked, pytest names no passing test, and one failure elsewhere would hide them all.
        let pytest = format!("{} -rpfE", env::var("PYTEST_ADDOPTS").unwrap_or_default());
        let variables = [("PYTEST_ADDOPTS", pytest), ("PYTHONDONTWRITEBYTECODE", "1".to_owned())];
        let job =
            Job { command, folder: git.root(), variables: &variables, time_limit: self.time_limit };
        let run = job.run(cancel).map_err(|error| {
            let message = format!("cannot run the test command `{command}`: {error}");
            Error::unavailable(message, "check that `sh` is on PATH")
        })?;
        if run.ending == Ending::Cancelled {
            let message = "the test run was interrupted, and nothing was graded";
            return Err(Error::unavailable(message, "run the same command again"));
        }
        Ok(run)
    }
}

fn gate(git: &Git, code: &Code) -> Result<Vec<String>> {
    let base = code.base.as_ref().and_then(|base| base.commit.as_deref());
    let Some(base) = base.map(|base| git.resolve(base)).transpose()? else { return Ok(Vec::new()) };
    let Some(bytes) = git.read_at(base, lsa_config::FILE) else { return Ok(Vec::new()) };
    let unreadable = |why: String| {
        Error::usage(
            format!("{} as of the base commit {base:.7}: {why}", lsa_config::FILE),
            "commit a corrected file to the base branch, or set `tests` under [checks]",
        )
    };
    let text = text::decode(&bytes.map_err(|error| unreadable(error.to_string()))?);
    let mut lines = lsa_config::gate(&text).map_err(|error| unreadable(error.to_string()))?;
    lines.retain(|line| proof::may_run_tests(line));
    Ok(lines)
}

/// Caches, reports and lock files are what a run leaves behind. Any other change may have
/// altered its result.
fn disturbed(trees: &Trees, before: &Tree, after: &Tree) -> Result<Vec<String>> {
    let matters = |path: &String| match FileKind::of(path) {
        FileKind::Code | FileKind::Test | FileKind::Manifest => true,
        FileKind::Docs | FileKind::Other => trees.is_committed(before, path),
        FileKind::Lock => false,
    };
    let paths = trees.between(before, after)?.into_iter().map(|file| file.path.to_string());
    Ok(paths.filter(|path| matters(path) && trees.differ_in(before, after, path)).collect())
}
