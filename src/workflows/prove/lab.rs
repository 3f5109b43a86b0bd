//! Runs the tests on variants of the change in the scratch copy, once each, and within the budget.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use crate::{
    analysis::proof::{
        results::Results,
        sides::{Content, Sides, Variant},
        suite::Suite,
    },
    domain::{
        checks::{
            proof::{ExperimentResult, PartResult},
            run::Ending,
        },
        digest::Digest,
        error::Error,
    },
    formats::{runner::selection::Selection, text},
    system::{
        command::{self, Cancel, Job},
        scratch::{self, Scratch},
    },
};

/// A variant may take this many times as long as the change did, and no less than the floor.
const PATIENCE: u32 = 4;
const LEAST_TIME: Duration = Duration::from_secs(15);
const QUICK: Duration = Duration::from_secs(4);

#[derive(Debug, Clone)]
pub enum Progress {
    /// What it has begun to do.
    Began(String),
    Ended(ExperimentResult),
    /// With how many are done, and how many there are.
    Part(PartResult, usize, usize),
}

/// Why a proof cannot go on.
pub enum Stop {
    OutOfTime,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub type Tried<T> = Result<T, Stop>;

/// A deciding result is sought twice, so that a flaky test accuses nobody.
#[derive(Debug, Clone, Copy)]
pub enum Round {
    First = 1,
    Second,
    Third,
}

/// The runs of the last proof, by content and command. It is a stored format: see `docs/state.md`.
#[derive(Default, Serialize, Deserialize)]
pub struct Cache {
    runs: BTreeMap<Digest, Rc<Results>>,
}

pub struct Setup<'a> {
    pub commands: Vec<String>,
    pub variables: Vec<(&'static str, String)>,
    pub wrapper: Option<&'a str>,
    /// For one command.
    pub time_limit: Duration,
    pub deadline: Instant,
    pub cancel: &'a Cancel,
    /// Stands for all of the project that the change leaves alone.
    pub base: Digest,
}

pub struct Lab<'a> {
    pub setup: Setup<'a>,
    pub scratch: Scratch,
    pub tell: &'a mut dyn FnMut(Progress),
    /// Those of the worktree and the base, for each file that a variant has touched.
    originals: Sides,
    earlier: Cache,
    pub used: Cache,
    /// Of how the change's own tests went, which stands in for the installed dependencies.
    environment: Digest,
    /// How long they took.
    suite_time: Option<Duration>,
    began: Instant,
    pub runs: u32,
}

impl<'a> Lab<'a> {
    pub fn new(
        setup: Setup<'a>,
        scratch: Scratch,
        sides: &Sides,
        earlier: Cache,
        tell: &'a mut dyn FnMut(Progress),
    ) -> Self {
        let originals = Sides { old: sides.old.clone(), new: sides.new.clone() };
        let (used, environment) = Default::default();
        Self {
            setup,
            scratch,
            tell,
            originals,
            earlier,
            used,
            environment,
            suite_time: None,
            began: Instant::now(),
            runs: 0,
        }
    }

    pub fn began(&mut self, what: impl Into<String>) {
        (self.tell)(Progress::Began(what.into()));
    }

    /// All the tests on the change as it is. This one is never taken from the cache.
    pub fn run_change(&mut self) -> Tried<Rc<Results>> {
        let (change, began) = (Variant::new(), Instant::now());
        let lines = self.suite(&change).lines(None);
        self.suite_time = None;
        let results = Rc::new(self.execute(&change, &lines)?);
        (self.suite_time, self.environment) = (Some(began.elapsed()), results.digest());
        self.used.runs.insert(self.key(&change, &lines, Round::First), results.clone());
        Ok(results)
    }

    /// `variant` has the files that differ from the worktree's.
    pub fn run(
        &mut self,
        variant: &Variant,
        only: Option<&Selection>,
        round: Round,
    ) -> Tried<Rc<Results>> {
        for path in variant.keys() {
            self.content(path);
        }
        let suite = self.suite(variant);
        let lines = suite.lines(only);
        // A run of all answers for a run of some.
        let keys = [&lines, &suite.lines(None)].map(|lines| self.key(variant, lines, round));
        let known = keys.iter().find_map(|key| {
            Some((*key, self.used.runs.get(key).or(self.earlier.runs.get(key))?.clone()))
        });
        let (key, results) = match known {
            Some(known) => known,
            None => (keys[0], Rc::new(self.execute(variant, &lines)?)),
        };
        self.used.runs.insert(key, results.clone());
        Ok(results)
    }

    /// A file as the worktree has it.
    pub fn content(&mut self, path: &str) -> Content {
        let Sides { old, new } = &mut self.originals;
        let untouched = || {
            let content: Content = self.scratch.read(path).map(Into::into);
            old.insert(path.to_owned(), content.clone());
            content
        };
        new.entry(path.to_owned()).or_insert_with(untouched).clone()
    }

    /// As [`Self::content`], for files that no variant will touch.
    pub fn text(&self, path: &str) -> Option<String> {
        match self.originals.new.get(path) {
            Some(content) => content.as_deref().map(text::decode),
            None => self.scratch.read(path).as_deref().map(text::decode),
        }
    }

    pub fn suite(&self, variant: &Variant) -> Suite {
        let read = |path: &str| {
            variant
                .get(path)
                .map_or_else(|| self.text(path), |content| content.as_deref().map(text::decode))
        };
        Suite::of(&self.setup.commands, &read)
    }

    /// Whether finding out which tests to run would cost more than running all.
    pub fn is_quick(&self) -> bool {
        self.suite_time.is_some_and(|time| time < QUICK)
    }

    /// Whether half of the budget is left, for what is worth trying but not at the cost of the parts.
    pub fn has_time_to_spare(&self) -> bool {
        self.began.elapsed() < self.setup.deadline.saturating_duration_since(Instant::now())
    }

    pub fn time_limit(&self) -> Duration {
        let patience = self.suite_time.map(|time| (time * PATIENCE).max(LEAST_TIME));
        patience.map_or(self.setup.time_limit, |patience| patience.min(self.setup.time_limit))
    }

    fn files<'v>(
        &'v self,
        variant: &'v Variant,
    ) -> impl Iterator<Item = (&'v String, &'v Content)> {
        self.originals.new.iter().map(|(path, own)| (path, variant.get(path).unwrap_or(own)))
    }

    fn key(&self, variant: &Variant, lines: &[String], round: Round) -> Digest {
        let differing = self
            .files(variant)
            .filter(|(path, content)| self.originals.old.get(*path) != Some(content));
        let files = differing.flat_map(|(path, content)| {
            [Digest::of(path), content.as_ref().map(Digest::of).unwrap_or_default()]
        });
        let how =
            Digest::of_parts([env!("CARGO_PKG_VERSION"), self.setup.wrapper.unwrap_or_default()]);
        let rest = [
            self.setup.base,
            self.environment,
            how,
            Digest::of_parts(lines),
            Digest::of([round as u8]),
        ];
        Digest::of_parts(files.chain(rest))
    }

    fn execute(&mut self, variant: &Variant, lines: &[String]) -> Tried<Results> {
        let files: BTreeSet<_> =
            self.files(variant).map(|(path, content)| (content.clone(), path.clone())).collect();
        // Removals sort first, so a folder can take the place of a file.
        for (content, path) in files {
            self.scratch.write(&path, content.as_deref())?;
        }
        let Setup { variables, wrapper, cancel, deadline, .. } = &self.setup;
        let (worktree, root) =
            (self.scratch.worktree.to_string_lossy(), self.scratch.root.to_string_lossy());
        let (contents, mut runs) = (self.scratch.contents(), Vec::new());
        for line in lines {
            let left = deadline.saturating_duration_since(Instant::now());
            // A git hook's variables would lead git back to the worktree.
            let line = format!(
                "unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE; {}",
                line.replace(&format!("{worktree}/"), &format!("{root}/"))
            );
            let command = &command::wrapped(*wrapper, &line, variables);
            let job = Job {
                command,
                folder: &self.scratch.root,
                variables,
                time_limit: self.time_limit().min(left),
            };
            let mut run = job.run(cancel).map_err(|error| {
                Error::unavailable(
                    format!("cannot run the tests: {error}"),
                    "check that `sh` is on PATH",
                )
            })?;
            match run.ending {
                Ending::Cancelled => return Err(scratch::interrupted().into()),
                Ending::TimedOut if left <= self.time_limit() => return Err(Stop::OutOfTime),
                Ending::Exited(0) => {}
                _ => self.scratch.require_room(&run.output)?,
            }
            run.output = run.output.replace(&format!("{root}/"), "");
            runs.push(run);
        }
        self.runs += 1;
        self.scratch.restore(&contents)?;
        Ok(Results::of(&runs, self.suite(variant).is_rewritten()))
    }
}

impl Cache {
    /// A run that hung may have done so because the machine was busy.
    pub fn lasting(mut self) -> Self {
        self.runs.retain(|_, results| !results.has_timed_out);
        self
    }
}
