//! The test commands, and their results for one tree.

use std::{collections::BTreeSet, time::Duration};

use super::OldNote;
use crate::{
    analysis::proof,
    domain::{
        digest::Digest,
        error::{Error, Result},
        not_read::NotRead,
        run::{Ending, OwnRun},
        verification::Step,
    },
    formats::{harness::lsa_config, text},
    review::{code::Code, increment::IncrementReader},
    system::{
        command::{Cancel, Job},
        git::{Git, trees::Capture},
    },
    workflows::verify::{drift::Drift, running},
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
        let lines = match checks.command(Step::Tests).filter(|line| !line.is_empty()) {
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
            run.disturbed = Drift::between(&reader.trees, present, &after)?.disturbed;
            if run.disturbed.is_empty() {
                tested.content_after = after.content;
                if matches!(run.ending, Ending::Exited(_)) {
                    let contents = BTreeSet::from([present.content, after.content]);
                    contents.into_iter().try_for_each(|tree| state.keep_run(tree, line, &run))?;
                }
            }
            tested.runs.push(run);
        }
        tested.remarks.extend(tested.runs.iter().filter_map(running::cut_output));
        Ok(tested)
    }

    fn run(&self, command: &str, git: &Git, cancel: &Cancel) -> Result<OwnRun> {
        let variables = running::variables();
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
    let Some(base) = code.base_commit(git)? else { return Ok(Vec::new()) };
    let Some(bytes) = git.read_at(base, lsa_config::FILE) else { return Ok(Vec::new()) };
    let unreadable = |why: String| {
        Error::usage(
            format!("{} as of the base commit {base:.7}: {why}", lsa_config::FILE),
            "commit a corrected file to the base branch, or set `tests` under [checks]",
        )
    };
    let text = text::decode(&bytes.map_err(|error| unreadable(error.to_string()))?);
    let gate = lsa_config::gate(&text).map_err(|error| unreadable(error.to_string()))?;
    Ok(gate.into_iter().map(|(_, line)| line).filter(|line| proof::may_run_tests(line)).collect())
}
