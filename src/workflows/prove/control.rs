//! The control: a file is broken on purpose, to see whether the tests run the copy's own code.

use super::{
    lab::{Round, Tried},
    study::Study,
};
use crate::{
    analysis::proof::{
        results::Tests,
        sides::{self, Variant},
    },
    domain::{
        checks::{phase_status::PhaseStatus, proof::Experiment},
        path::{Ecosystem, FileKind, RepoPath},
        text::{counted, one_line},
    },
};

impl Study<'_> {
    /// Returns whether it held. `builds` are the commands that build the project.
    pub fn control(&mut self, builds: &[String]) -> Tried<bool> {
        let mut shown = self.try_control()?;
        // The tests may run what was built from the source, and not the source.
        if shown.is_none() && !builds.is_empty() && !self.now.has_timed_out {
            let (tests, before) = (self.lab.setup.commands.clone(), self.now.clone());
            self.lab.setup.commands =
                tests.iter().map(|tests| format!("{} && {tests}", builds.join(" && "))).collect();
            shown = self.try_control()?.map(|how| how + ", once it is built");
            if shown.is_none() {
                self.now = before;
            }
        }
        let is_controlled = shown.is_some();
        let status = if is_controlled { PhaseStatus::Pass } else { PhaseStatus::Fail };
        self.end(Experiment::Control, status, shown.unwrap_or_else(|| self.why_uncontrolled()));
        Ok(is_controlled)
    }

    /// Returns how it was shown.
    fn try_control(&mut self) -> Tried<Option<String>> {
        self.lab.began("running the tests in a scratch copy");
        self.now = self.lab.run_change()?;
        if self.now.has_timed_out || (self.now.has_load_error && self.now.passed.is_empty()) {
            return Ok(None);
        }
        let Self { subject, .. } = *self;
        let change = subject.snapshot.code.change.files.iter();
        let changed: Vec<_> = change
            .filter(|file| {
                !file.new_text.is_empty() && sides::is_product(&file.path, file.first_text())
            })
            .map(|file| &file.path)
            .collect();
        let own = changed.iter().map(|path| path.to_string()).collect();
        // The change may have dropped every test that loads its code.
        let tests = [Variant::new(), subject.sides.old_tests_on_new_code()];
        self.lab.began("breaking the changed code on purpose");
        for files in [own, self.neighbours(&changed)] {
            for tests in tests.iter().filter(|_| !files.is_empty()) {
                if self.reach(tests, &files)?.is_some() {
                    let what = match &files[..] {
                        [file] => file.clone(),
                        files => counted(files.len(), "file"),
                    };
                    return Ok(Some(format!("the tests fail with {what} broken")));
                }
            }
        }
        // Where nothing passes, the old code is the only other variant that can show a difference.
        let old_code = subject.sides.new_tests_on_old_code();
        let differs = self.now.is_red
            && self.now.passed.is_empty()
            && !self.lab.run(&old_code, None, Round::First)?.passed.is_empty();
        Ok(differs.then(|| "the tests fail on the new code, and pass on the old".to_owned()))
    }

    /// The tests that stop passing when these files are broken, or `None` if nothing notices.
    pub fn reach(&mut self, tests: &Variant, files: &[String]) -> Tried<Option<Tests>> {
        let mut variant = tests.clone();
        for path in files {
            let content = tests.get(path).cloned().unwrap_or_else(|| self.lab.content(path));
            variant.insert(path.clone(), content.and_then(|text| sides::broken(path, &text)));
        }
        let (sound, broken) =
            (self.lab.run(tests, None, Round::First)?, self.lab.run(&variant, None, Round::First)?);
        let lost: Tests = sound.passed.difference(&broken.passed).cloned().collect();
        if !broken.is_red || (lost.is_empty() && !broken.has_control_mark) {
            return Ok(None);
        }
        // With no sign of the cause, a flaky test could have failed.
        let is_plain = broken.has_control_mark || (broken.has_load_error && !sound.has_load_error);
        let is_sure =
            is_plain || !self.lab.run(&variant, None, Round::Second)?.passed.is_superset(&lost);
        Ok(is_sure.then_some(lost))
    }

    /// The code of the same language in the same folders. For none, all the project's code.
    pub fn neighbours(&self, files: &[&RepoPath]) -> Vec<String> {
        let is_beside = |path: &RepoPath| {
            files.is_empty()
                || files.iter().any(|file| {
                    file.folder() == path.folder() && Ecosystem::of(file) == Ecosystem::of(path)
                })
        };
        let code = self
            .subject
            .paths
            .iter()
            .filter(|path| FileKind::of(path) == FileKind::Code && sides::is_product(path, ""));
        // A script may be what starts the tests.
        code.filter(|path| {
            is_beside(&path.as_str().into())
                && (!files.is_empty() || Ecosystem::of(path) != Some(Ecosystem::Other))
        })
        .cloned()
        .collect()
    }

    fn why_uncontrolled(&self) -> String {
        let last = self
            .now
            .ending
            .lines()
            .rfind(|line| line.to_lowercase().contains("error"))
            .or(self.now.ending.lines().last());
        match self.now.passed.is_empty() {
            _ if self.now.has_timed_out => "the tests ran out of time in the copy".to_owned(),
            true if self.now.is_red => format!("no test passes in the copy: {}", one_line(last.unwrap_or("they print nothing"), 160)),
            true => "no test ran in the copy".to_owned(),
            false => "the tests pass with the changed code broken: none loads it, or they load the worktree's".to_owned(),
        }
    }
}
