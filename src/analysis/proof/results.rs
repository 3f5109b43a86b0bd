//! What one run of the tests on one variant showed, test by test.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use regex::regex;
use serde::{Deserialize, Serialize};

use super::test_name::{self, WHOLE_SUITE};
use crate::{
    analysis::checks::{
        issues,
        outcome::{self, last_lines},
        results::is_no_test,
    },
    domain::{
        checks::{
            report::{Outcome, Subject, ToolReport},
            run::{Ending, OwnRun},
        },
        digest::Digest,
        text::clipped,
    },
    formats::runner::{
        generic,
        sections::{self, Section},
        selection::Selection,
    },
};

/// What a file that was broken on purpose says.
pub const CONTROL_MARK: &str = "dawnwatch broke this file on purpose";
const QUOTED_LINES: usize = 6;

pub type Tests = BTreeSet<String>;
pub type Words = HashSet<String>;

/// It is kept in the cache of runs: see `docs/state.md`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Results {
    pub passed: Tests,
    pub failed: BTreeMap<String, Failure>,
    /// The files of the tests whose names do not have them.
    files: BTreeMap<String, BTreeSet<String>>,
    /// Those that named tests.
    runners: BTreeSet<String>,
    /// Whether a command failed, with or without a test to show for it.
    pub is_red: bool,
    /// Whether some code did not compile or import, so that its tests have no result.
    pub has_load_error: bool,
    /// Whether a runner died part of the way, so that later tests never started.
    pub has_crashed: bool,
    pub has_timed_out: bool,
    has_control_mark: bool,
    /// The end of what a failing command printed.
    pub ending: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub output: String,
    /// Go does not name a test's package, so other tests may go by the same name.
    pub passing_namesakes: usize,
    is_import_error: bool,
    /// What it says is not defined, or cannot be called that way.
    missing: BTreeSet<String>,
}

impl Failure {
    fn of(lines: &[&str]) -> Self {
        // What the runner quotes of a test's source may have any of these words.
        let errors =
            lines.iter().filter(|line| regex!(r"Error(?::| \[)|^\s*error: ").is_match(line));
        let errors: Vec<_> = errors.filter(|line| !line.contains("AssertionError")).collect();
        let import = regex!(
            r"ImportError|ModuleNotFoundError|SyntaxError|IndentationError|Cannot find (?:module|package)|Failed to (?:load url|resolve import)"
        );
        let missing = regex!(
            r"(?:name|variable|has no attribute|does not have the attribute|keyword argument) '(\w+)'|(\w+)\(\) (?:takes|missing) |([\w$]+)\)? is not (?:defined|a function|a constructor)"
        );
        let names = errors.iter().filter(|line| !line.contains("'NoneType' object"));
        let names =
            names.filter_map(|line| missing.captures(line)?.iter().skip(1).flatten().next());
        // A traceback ends in its cause, and other reports begin with theirs.
        let start = match lines.iter().position(|line| regex!(r"^(?:E |\s+error: )").is_match(line))
        {
            None if lines.first().is_some_and(|line| line.starts_with("Traceback")) => {
                lines.len().saturating_sub(QUOTED_LINES)
            }
            cause => cause.unwrap_or(0),
        };
        let quoted = lines.iter().skip(start).take(QUOTED_LINES).map(|line| clipped(line, 200));
        Self {
            output: quoted.collect::<Vec<_>>().join("\n"),
            passing_namesakes: 0,
            is_import_error: errors.iter().any(|line| import.is_match(line)),
            missing: names.map(|name| name.as_str().to_owned()).collect(),
        }
    }

    /// A test that cannot find what it calls says nothing of behaviour. `lacking` are the words of
    /// the lines that the test was written for, and that the code under it does not have.
    pub fn shows_behaviour(&self, lacking: &Words) -> bool {
        !self.is_import_error && !self.missing.iter().any(|name| lacking.contains(name))
    }
}

impl Results {
    /// `names_all` if the runner was asked to name every test, so that silence means that none ran.
    pub fn of(runs: &[OwnRun], names_all: bool) -> Self {
        let mut results = Self::default();
        runs.iter().for_each(|run| results.take(run, names_all));
        // Of two tests with one name, it takes both to pass.
        results.passed.retain(|name| !results.failed.contains_key(name));
        results
    }

    fn take(&mut self, run: &OwnRun, names_all: bool) {
        let has_failed = run.ending != Ending::Exited(0);
        let mut reports = outcome::reports(run, Subject::Tests, has_failed);
        let is_vacuous = !reports.is_empty() && reports.iter().all(ToolReport::is_vacuous);
        let is_red = (has_failed && !is_vacuous)
            || reports.iter().any(|report| report.outcome == Outcome::Red);
        if reports.is_empty() {
            reports.push(generic::parse(&run.output, Subject::Build, false));
        }
        let (unloaded, failed): (Vec<_>, Vec<_>) = (reports.iter())
            .flat_map(|report| &report.failed_tests)
            .partition(|name| is_no_test(name) || (name.ends_with(".py") && !name.contains(' ')));
        let has_errors =
            reports.iter().flat_map(|report| &report.diagnostics).any(|one| one.is_error);
        let mut totals = reports.iter().filter_map(ToolReport::total).peekable();
        let counts_none =
            totals.peek().is_some() && totals.all(|total| total.passed == 0 && total.failed == 0);
        let has_load_error = is_red && (has_errors || counts_none || !unloaded.is_empty());
        let sections = sections::all(&run.output);
        let passed: Vec<_> = reports.iter().flat_map(|report| &report.passed_tests).collect();
        for name in failed {
            let passing_namesakes = passed.iter().filter(|other| **other == name).count();
            let failure = Failure { passing_namesakes, ..failure(name, &sections) };
            self.failed.insert(issues::test_name(name), failure);
        }
        let counts_passes =
            reports.iter().filter_map(ToolReport::total).any(|total| total.passed > 0);
        let is_silent = names_all && !counts_passes && !run.is_cut;
        let has_summary = reports.iter().any(|report| report.total().is_some());
        let has_died =
            regex!(r"(?m)^panic: |^fatal error: |\(signal: \d+, SIG").is_match(&run.output);
        self.has_crashed |= is_red && (has_died || (!passed.is_empty() && !has_summary));
        // With the start of the output lost, a test that is not named may well have run.
        if !passed.is_empty() && !run.is_cut {
            self.passed.extend(passed.into_iter().map(|name| issues::test_name(name)));
            let naming = reports.iter().filter(|report| !report.passed_tests.is_empty());
            self.runners.extend(naming.map(|report| report.tool.to_string()));
        } else if !is_red && !is_vacuous && !is_silent {
            self.passed.insert(WHOLE_SUITE.to_owned());
        } else if is_red && !has_load_error && matches!(run.ending, Ending::Exited(..126)) {
            let failure = Failure::of(&run.output.lines().collect::<Vec<_>>());
            self.failed.insert(
                WHOLE_SUITE.to_owned(),
                Failure { output: last_lines(&run.output), ..failure },
            );
        }
        for (name, file) in reports.into_iter().flat_map(|report| report.test_files) {
            self.files.entry(name).or_default().insert(file);
        }
        if is_red && !self.is_red {
            self.ending = last_lines(&run.output);
        }
        self.is_red |= is_red;
        self.has_load_error |= has_load_error;
        self.has_timed_out |= run.ending == Ending::TimedOut;
        self.has_control_mark |= run.output.contains(CONTROL_MARK);
    }

    /// Whether it says which tests ran, so that one that is missing did not.
    pub fn names_passes(&self) -> bool {
        !self.passed.contains(WHOLE_SUITE) && !self.passed.is_empty()
    }

    /// Whether it plainly failed on a file that was broken on purpose.
    pub fn shows_breakage(&self, sound: &Self) -> bool {
        self.is_red && (self.has_control_mark || (self.has_load_error && !sound.has_load_error))
    }

    pub fn ran_nothing(&self) -> bool {
        !self.is_red && self.passed.is_empty()
    }

    /// Whether every test had its turn.
    pub fn is_whole(&self) -> bool {
        !(self.has_load_error || self.has_crashed || self.has_timed_out)
    }

    /// Whether both name their tests, and in the same way.
    pub fn compares_with(&self, earlier: &Self) -> bool {
        earlier.names_passes()
            && (self.ran_nothing()
                || self.runners == earlier.runners
                || earlier.ran().any(|test| self.has_run(test)))
    }

    pub fn ran(&self) -> impl Iterator<Item = &String> {
        self.passed.iter().chain(self.failed.keys()).filter(|name| *name != WHOLE_SUITE)
    }

    pub fn has_run(&self, test: &str) -> bool {
        self.passed.contains(test) || self.failed.contains_key(test)
    }

    /// Whether `test` passed: by its name, or with all the others of a command that names no passes.
    pub fn has_passed(&self, test: &str) -> bool {
        self.passed.contains(test) || (!self.is_red && self.passed.contains(WHOLE_SUITE))
    }

    /// By name where the runner gives any.
    pub fn failing(&self) -> Tests {
        let mut failing: Tests = self.failed.keys().cloned().collect();
        if failing.len() > 1 {
            failing.remove(WHOLE_SUITE);
        }
        failing
    }

    /// The tests that pass in `reference`, and fail here for what the code does.
    pub fn failing_against(&self, reference: &Self, lacking: &Words) -> Tests {
        let mut failing = self.failing();
        failing.retain(|test| {
            reference.has_passed(test) && self.failed[test].shows_behaviour(lacking)
        });
        failing
    }

    pub fn files_of<'a>(&'a self, test: &'a str) -> impl Iterator<Item = &'a str> {
        let listed = self.files.get(test).into_iter().flatten().map(String::as_str);
        test_name::file(test).into_iter().chain(listed)
    }

    /// How to run these again. `None` where only a run of all will do.
    pub fn selection(&self, tests: &Tests) -> Option<Selection> {
        if tests.contains(WHOLE_SUITE) || self.ran().all(|name| tests.contains(name)) {
            return None;
        }
        let titles = tests.iter().map(|name| test_name::title(name).to_owned()).collect();
        if tests.iter().any(|name| self.files_of(name).next().is_none()) {
            return Some(Selection { titles, ..Selection::default() });
        }
        let files: BTreeSet<_> =
            tests.iter().flat_map(|name| self.files_of(name)).map(str::to_owned).collect();
        let others =
            self.ran().flat_map(|name| self.files_of(name)).filter(|file| !files.contains(*file));
        Some(Selection { titles, other_files: others.map(str::to_owned).collect(), files })
    }

    /// Differs when other tests run or pass, as they do once a dependency has been installed.
    pub fn digest(&self) -> Digest {
        Digest::of_parts([Digest::of_parts(&self.passed), Digest::of_parts(self.failed.keys())])
    }
}

fn failure(name: &str, sections: &[Section]) -> Failure {
    let (function, title) = (test_name::function(name), test_name::title(name));
    let with_case = format!("{title}{}", &name[function.len()..]);
    let about = |name| sections.iter().find(|section| section.is_about(name));
    let found = [name, &with_case, title].into_iter().find_map(about);
    found.map(|section| Failure::of(&section.lines)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(status: i32, output: &str) -> Results {
        Results::of(&[run(status, output)], false)
    }

    fn run(status: i32, output: &str) -> OwnRun {
        let (command, output) = (String::new(), output.to_owned());
        OwnRun {
            command,
            ending: Ending::Exited(status),
            output,
            is_cut: false,
            disturbed: Vec::new(),
        }
    }

    #[test]
    fn a_runner_that_was_asked_for_names_and_ends_well_without_any_ran_nothing() {
        for output in ["", "collected 2 items", "ok  \tshop\t0.002s"] {
            assert!(Results::of(&[run(0, output)], true).ran_nothing(), "{output}");
        }
        assert!(Results::of(&[run(0, "2 passed in 0.01s")], true).has_passed("any test"));
    }

    #[test]
    fn a_failure_knows_of_a_passing_test_with_its_name() {
        let package = |end: &str| format!("=== RUN   TestNew\n--- {end}: TestNew (0.00s)\n");
        let output = format!(
            "{}FAIL\tshop/a\t0.002s\n{}ok  \tshop/b\t0.002s",
            package("FAIL"),
            package("PASS")
        );
        assert_eq!(results(1, &output).failed["TestNew"].passing_namesakes, 1);
    }

    fn pytest(error: &str) -> Failure {
        let output = format!(
            "____ test_a[1] ____\nt.py:3: in test_a\n    raise ImportError\nE   {error}\n\
             === short test summary info ===\nPASSED t.py::test_b\nFAILED t.py::test_a[1] - x\n\
             1 failed, 1 passed in 0.01s"
        );
        results(1, &output).failed["t.py::test_a[1]"].clone()
    }

    #[test]
    fn a_test_that_cannot_find_what_changed_shows_no_behaviour() {
        let changed = HashSet::from(["refund".to_owned()]);
        for (error, expected) in [
            ("assert 1 == 2", true),
            ("AssertionError: name 'refund' is not defined", true),
            ("AttributeError: 'NoneType' object has no attribute 'refund'", true),
            ("AttributeError: 'Order' object has no attribute 'other'", true),
            ("AttributeError: 'Order' object has no attribute 'refund'", false),
            ("NameError: name 'refund' is not defined", false),
            ("TypeError: refund() takes 1 positional argument but 2 were given", false),
            ("TypeError: (0 , pay.refund) is not a function", false),
            ("ModuleNotFoundError: No module named 'pay'", false),
        ] {
            assert_eq!(pytest(error).shows_behaviour(&changed), expected, "{error}");
        }
    }

    #[test]
    fn a_file_that_does_not_load_is_no_failing_test() {
        let shown = results(1, "=== short test summary info ===\nERROR t.py\n1 error in 0.01s");
        assert!(shown.has_load_error && shown.failed.is_empty() && shown.passed.is_empty());
        assert!(results(2, "a.c:3:1: error: expected ';'").failed.is_empty());
    }

    #[test]
    fn a_runner_that_dies_has_not_run_every_test() {
        let died = "PASS a.test.js\n  ✓ adds (1 ms)\n\n  ●  process.exit called with \"1\"";
        assert!(!results(1, died).is_whole());
        assert!(results(1, &format!("{died}\nTests: 1 failed, 1 passed, 2 total")).is_whole());
    }

    #[test]
    fn a_command_that_names_nothing_is_one_test() {
        assert!(results(0, "fine").has_passed("any test") && !results(0, "fine").names_passes());
        assert_eq!(results(1, "no").failing(), [WHOLE_SUITE.to_owned()].into());
        assert_eq!(results(5, "no tests ran in 0.01s"), Results::default());
    }
}
