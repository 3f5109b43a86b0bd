//! The test commands, and their results for one tree.

use std::{collections::BTreeSet, time::Duration};

use crate::{
    analysis::scenarios,
    domain::{
        checks::{
            run::{Ending, OwnRun},
            verification::Step,
        },
        digest::Digest,
        error::{Error, Result},
        not_read::NotRead,
    },
    formats::harness::lsa_config,
    review::{
        code::{Code, commands::Plan},
        increment::IncrementReader,
    },
    system::{
        command::{Cancel, Job},
        git::{Git, trees::Capture},
    },
    workflows::verify::{drift::Drift, running},
};

pub struct TestCommands {
    pub lines: Vec<String>,
    pub time_limit: Duration,
}

pub struct Tested {
    pub runs: Vec<OwnRun>,
    /// Of the tree with what the runs left in it, unless they disturbed it.
    pub content_after: Digest,
    pub remarks: Vec<NotRead>,
}

impl TestCommands {
    /// Those of `verify`. A harness's check of no known kind may be a test too.
    pub fn of(git: &Git, code: &Code) -> Result<Self> {
        let plan = Plan::of(git, code)?;
        let lines = plan.of_step(Step::Tests).map(|check| check.command.clone());
        let unknown = plan.of_step(Step::Lint).filter(|check| {
            check.source == lsa_config::FILE
                && code.config.checks.command(Step::Tests).is_none()
                && scenarios::may_run_tests(&check.command)
        });
        let lines = lines.chain(unknown.map(|check| check.command.clone())).collect();
        Ok(Self { lines, time_limit: code.config.checks.time_limit() })
    }

    /// Runs only those that have no stored result for this very content.
    pub fn results(
        &self,
        reader: &IncrementReader,
        present: &Capture,
        is_afresh: bool,
        cancel: &Cancel,
    ) -> Result<Tested> {
        let state = reader.trees.state;
        let mut tested =
            Tested { runs: Vec::new(), content_after: present.content, remarks: Vec::new() };
        for line in &self.lines {
            if let Some(stored) = state.run(present.content, line)
                && !is_afresh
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
