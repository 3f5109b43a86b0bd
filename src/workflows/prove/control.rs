//! The control: a file is broken on purpose, to see whether the tests run the copy's own code.

use super::{
    lab::{Round, Tried},
    study::Study,
};
use crate::{
    analysis::{
        proof::{
            results::Tests,
            sides::{self, Variant},
        },
        reading_order::module_name,
    },
    domain::{
        change::FileStatus,
        checks::{phase_status::PhaseStatus, proof::Experiment},
        path::{Ecosystem, FileKind, RepoPath},
        text::{counted, one_line},
    },
};

/// Which tests can reach a file.
pub enum Reach {
    Tests(Tests),
    /// None loads it, though they load the code beside it.
    Nothing,
    Unknown,
}

impl<'a> Study<'a> {
    /// Returns whether it held. `builds` are the commands that build the project.
    pub fn control(&mut self, builds: &[String]) -> Tried<bool> {
        let shown = self.try_control(builds)?;
        let is_controlled = shown.is_some();
        let status = if is_controlled { PhaseStatus::Pass } else { PhaseStatus::Fail };
        self.end(Experiment::Control, status, shown.unwrap_or_else(|| self.why_uncontrolled()));
        Ok(is_controlled)
    }

    /// Returns how it was shown.
    fn try_control(&mut self, builds: &[String]) -> Tried<Option<String>> {
        let change = self.subject.snapshot.code.change.files.iter();
        let changed: Vec<_> = change
            .filter(|file| {
                !file.new_text.is_empty() && sides::is_product(&file.path, file.first_text())
            })
            .map(|file| &file.path)
            .collect();
        let own: Vec<_> = changed.iter().map(|path| path.to_string()).collect();
        // The tests may run what was built from the source, and not the source.
        let plain = self.lab.setup.commands.clone();
        let built =
            plain.iter().map(|tests| format!("{} && {tests}", builds.join(" && "))).collect();
        let ways = [Some(plain), Some(built).filter(|_| !builds.is_empty())];
        let mut first = None;
        // No test may load a new file, and yet the copy is sound if they load those beside it.
        for files in [own, self.neighbours(&changed)].iter().filter(|files| !files.is_empty()) {
            for commands in ways.iter().flatten() {
                if first.is_none() || self.lab.setup.commands != *commands {
                    self.lab.setup.commands.clone_from(commands);
                    self.lab.began("running the tests in a scratch copy");
                    self.now = self.lab.run_change()?;
                    first.get_or_insert_with(|| self.now.clone());
                }
                if self.now.has_timed_out {
                    return Ok(None);
                } else if let Some(how) = self.notices(files)? {
                    return Ok(Some(how));
                }
            }
            if self.now.is_red && self.now.passed.is_empty() {
                break;
            }
        }
        self.now = first.unwrap_or_default();
        Ok(None)
    }

    /// How the tests show that they run these files of the copy.
    fn notices(&mut self, files: &[String]) -> Tried<Option<String>> {
        let (sides, now) = (&self.subject.sides, self.now.clone());
        let loads_nothing = now.is_red && now.passed.is_empty() && now.failed.is_empty();
        let what = if let [file] = files { file.clone() } else { counted(files.len(), "file") };
        self.lab.began(format!("breaking {what} on purpose"));
        // The change may have dropped every test that loads its code.
        if !loads_nothing
            && (self.a_few_notice(files)?
                || self.reach(&Variant::new(), files)?.is_some()
                || self.reach(&sides.old_tests_on_new_code(), files)?.is_some())
        {
            return Ok(Some(format!("the tests fail with {what} broken")));
        }
        // Where nothing passes, only the old code can show a difference.
        let differs = now.passed.is_empty()
            && !self.lab.run(&sides.new_tests_on_old_code(), None, Round::First)?.passed.is_empty();
        Ok(differs.then(|| "tests pass on the old code, and none does on the new".to_owned()))
    }

    /// It is measured, and not guessed from imports: a test may start the code as a program.
    pub fn reach_of(&mut self, path: &str) -> Tried<Reach> {
        let (change, file) = (Variant::new(), [path.to_owned()]);
        if self.lab.is_quick() && self.a_few_notice(&file)? {
            return Ok(Reach::Tests(self.now.passed.clone()));
        }
        if let Some(tests) = self.reach(&change, &file)? {
            return Ok(Reach::Tests(tests));
        }
        let beside = self.neighbours(&[&RepoPath::from(path)]);
        Ok(if self.reach(&change, &beside)?.is_some() { Reach::Nothing } else { Reach::Unknown })
    }

    /// An edited file that the tests may load from the worktree, where the base is not. One is
    /// tried in each folder.
    pub fn uncontrolled_file(&mut self) -> Tried<Option<&'a RepoPath>> {
        let change = self.subject.snapshot.code.change.files.iter();
        let mut edited: Vec<_> = change
            .filter(|file| {
                file.status == FileStatus::Modified && sides::is_product(&file.path, &file.old_text)
            })
            .collect();
        edited.dedup_by_key(|file| file.path.folder().to_owned());
        for file in edited {
            if let Reach::Unknown = self.reach_of(&file.path)? {
                return Ok(Some(&file.path));
            }
        }
        Ok(None)
    }

    /// Those that pass, and whose file is named after this one.
    pub fn namesakes(&self, path: &str) -> Tests {
        let module = module_name(&path.into());
        let is_named_so = |test: &&String| {
            self.now.files_of(test).any(|file| module_name(&file.into()) == module)
        };
        self.now.passed.iter().filter(is_named_so).cloned().collect()
    }

    /// Most files are loaded by the first test that one would think of, which saves a run of all.
    fn a_few_notice(&mut self, files: &[String]) -> Tried<bool> {
        let namesake = files.iter().find_map(|path| self.namesakes(path).pop_first());
        let test = Tests::from_iter(namesake.or(self.now.passed.last().cloned()));
        let (only, variant) = (self.now.selection(&test), self.broken(&Variant::new(), files));
        Ok(!test.is_empty()
            && self.lab.run(&variant, only.as_ref(), Round::First)?.shows_breakage(&self.now))
    }

    fn broken(&mut self, tests: &Variant, files: &[String]) -> Variant {
        let mut variant = tests.clone();
        for path in files {
            let content = tests.get(path).cloned().unwrap_or_else(|| self.lab.content(path));
            variant.insert(path.clone(), content.and_then(|text| sides::broken(path, &text)));
        }
        variant
    }

    /// The tests that stop passing when these files are broken, or `None` if nothing notices.
    fn reach(&mut self, tests: &Variant, files: &[String]) -> Tried<Option<Tests>> {
        let variant = self.broken(tests, files);
        let (sound, broken) =
            (self.lab.run(tests, None, Round::First)?, self.lab.run(&variant, None, Round::First)?);
        let lost: Tests = sound.passed.difference(&broken.passed).cloned().collect();
        // With no sign of the cause, a flaky test could have failed.
        let is_sure = broken.shows_breakage(&sound)
            || (broken.is_red
                && !lost.is_empty()
                && !self.lab.run(&variant, None, Round::Second)?.passed.is_superset(&lost));
        Ok(is_sure.then_some(lost))
    }

    /// The code of the same language in the same folders. For none, all the project's code.
    fn neighbours(&self, files: &[&RepoPath]) -> Vec<String> {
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
        // A runner loads `__init__.py` as it looks for tests, and a script may be what starts it.
        let code = code.filter(|path| !path.ends_with("__init__.py"));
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
            true if self.now.is_red => format!("no test passes in the copy: {}; install the project's dependencies, or set `tests` under [checks] in the config", one_line(last.unwrap_or("they print nothing"), 160)),
            true if self.lab.runs == 0 => "the project has no code to break".to_owned(),
            true => "no test ran in the copy".to_owned(),
            false => "the tests pass with the changed code broken: none loads it, or they load the worktree's".to_owned(),
        }
    }
}
