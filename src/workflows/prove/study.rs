//! One proof as it goes along: what the experiments start from, and what they have shown.

use std::{cell::OnceCell, rc::Rc};

use super::lab::{Lab, Progress};
use crate::{
    analysis::{
        proof::{
            results::{Results, Words},
            sides::{self, Sides},
            test_name,
        },
        rules::test_edits::TestEdits,
        scenarios::{cases_in, may_hold_tests},
    },
    domain::{
        change::LineKind,
        checks::{
            phase_status::PhaseStatus,
            proof::{Experiment, ExperimentResult, Proof},
        },
        location::Location,
    },
    review::snapshot::Snapshot,
    syntax::words::identifiers,
    system::{
        git::{CommitId, Git},
        scratch::Scratch,
    },
};

/// What is known before anything runs.
pub struct Subject<'a> {
    pub snapshot: &'a Snapshot,
    pub sides: Sides,
    pub edits: TestEdits,
    /// The words of the lines of code that the change removed, and of those that it added.
    pub removed: Words,
    pub added: Words,
    /// Every file of the worktree that git knows of, or that the change adds.
    pub paths: Vec<String>,
    test_files: OnceCell<Vec<(String, String)>>,
}

pub struct Study<'a> {
    pub subject: &'a Subject<'a>,
    pub lab: Lab<'a>,
    /// Of the change's own tests on its own code.
    pub now: Rc<Results>,
    pub proof: Proof,
}

impl<'a> Subject<'a> {
    pub fn of(snapshot: &'a Snapshot, git: &Git, base: CommitId, scratch: &Scratch) -> Self {
        let change = &snapshot.code.change;
        let mut sides = Sides::default();
        for file in &change.files {
            for path in [file.old_path(), &file.path] {
                let new = scratch.read(path);
                // A link, a submodule or a file that is too large stays as the worktree has it.
                if let Ok(old) = git.read_at(base, path).transpose()
                    && new.is_some() == scratch.has(path)
                {
                    sides.old.insert(path.to_string(), old.map(Into::into));
                    sides.new.insert(path.to_string(), new.map(Into::into));
                }
            }
        }
        let words = |kind| {
            let code = change.hunks().filter(|(file, _)| !sides::serves_tests(&file.path));
            let lines = code.flat_map(|(_, hunk)| hunk.changed()).filter(|line| line.kind == kind);
            lines.flat_map(|line| identifiers(&line.text)).map(str::to_owned).collect()
        };
        let mut paths = git.tracked(None, |path| change.file(path).is_none());
        paths.extend(change.files.iter().map(|file| file.path.to_string()));
        Self {
            snapshot,
            sides,
            edits: TestEdits::of(change),
            removed: words(LineKind::Removed),
            added: words(LineKind::Added),
            paths,
            test_files: OnceCell::new(),
        }
    }

    /// Where the test that a runner calls `name` is written.
    pub fn locate(&self, name: &str, lab: &Lab) -> Option<Location> {
        let files = self.test_files.get_or_init(|| {
            let paths = self.paths.iter().filter(|path| may_hold_tests(path));
            paths.filter_map(|path| Some((path.clone(), lab.text(path)?))).collect()
        });
        let likely = files.iter().filter(|(path, text)| {
            test_name::file(name).is_none_or(|file| path.ends_with(file))
                && text.contains(test_name::title(name))
        });
        let cases = likely.flat_map(|(path, text)| cases_in(path, text));
        cases
            .filter_map(|case| Some((case.fit(name)?, case)))
            .max_by_key(|(fit, _)| *fit)?
            .1
            .location
    }
}

impl Study<'_> {
    pub fn end(&mut self, name: Experiment, status: PhaseStatus, details: impl Into<String>) {
        let result = ExperimentResult { name, status, details: details.into() };
        (self.lab.tell)(Progress::Ended(result.clone()));
        self.proof.experiments.push(result);
    }

    /// Where to show a finding on this test.
    pub fn place_of(&self, test: &str) -> Location {
        let files = &self.subject.snapshot.code.change.files;
        let changed = files.iter().find(|file| sides::serves_tests(&file.path)).or(files.first());
        let file = || test_name::file(test).or(changed.map(|file| &*file.path)).unwrap_or(".");
        self.subject.locate(test, &self.lab).unwrap_or_else(|| Location::new(file(), 1))
    }
}
