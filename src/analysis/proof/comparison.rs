//! Holds each test that passed on the base against the change: does it still run, and does its old
//! form pass on the new code?

use std::collections::{BTreeMap, BTreeSet};

use super::{
    results::{Results, Tests, Words},
    test_name::{self, WHOLE_SUITE},
};
use crate::{
    analysis::rules::test_edits::{OldTest, TestEdit, TestEdits},
    domain::{
        findings::rule::{Rule, Severity},
        location::Location,
    },
};

#[derive(Clone, Copy)]
pub struct Comparison<'a, 'e> {
    pub base: &'a Results,
    pub now: &'a Results,
    /// Of the base's tests on the new code.
    pub old: &'a Results,
    pub edits: &'e TestEdits,
    /// The words of the lines of code that the change removed.
    pub removed: &'a Words,
    /// Where a test is written now, if it is found.
    pub locate: &'a dyn Fn(&str) -> Option<Location>,
}

/// What became of a test, going by both the diff and the runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// It runs, perhaps rewritten or under another name.
    Kept,
    Weakened,
    LostCases,
    /// It was edited, and does not run.
    Skipped,
    Deleted,
    /// It stands as it was, and does not run.
    Unreached,
    /// No source has its name: a macro or a data file made it.
    Vanished,
}

pub struct Suspect<'a> {
    /// Without its parameters.
    pub test: String,
    pub rule: Rule,
    pub severity: Severity,
    pub fate: Fate,
    pub edit: Option<&'a OldTest>,
    /// Its cases that fail in their old form.
    pub failing: Tests,
    /// Those that do not run any more.
    pub missing: Tests,
}

#[derive(Default)]
pub struct Compared<'a> {
    pub suspects: Vec<Suspect<'a>>,
    /// The tests whose old form gave no evidence.
    pub undecided: Tests,
}

impl<'e> Comparison<'_, 'e> {
    /// Of the tests that `is_wanted` accepts, by their names without parameters.
    pub fn compare(&self, is_wanted: impl Fn(&str) -> bool) -> Compared<'e> {
        let Self { base, now, old, .. } = *self;
        // What fails in its new form too is an ordinary failure, which nothing hides.
        let mut failing = old.failing_against(base, self.removed);
        failing.retain(|test| !now.failed.contains_key(test));
        let running = self.by_function(now.ran());
        let arrived: Vec<_> =
            now.ran().filter(|test| !base.has_run(test)).map(String::as_str).collect();
        let (compares_names, mut compared) = (now.compares_with(base), Compared::default());
        for (test, cases) in self.by_function(base.passed.iter().chain(&failing)) {
            let edit = self.edits.old_test(test);
            if !is_wanted(test) || edit.is_some_and(|old| matches!(old.edit, TestEdit::Retired)) {
                continue;
            }
            let missing: Tests =
                cases.iter().filter(|case| compares_names && !now.has_run(case)).cloned().collect();
            let failing: Tests = cases.intersection(&failing).cloned().collect();
            let fate = match running.get(test).map(Tests::len) {
                _ if missing.is_empty() => kept(edit),
                Some(count) if count >= cases.len() => kept(edit),
                Some(_) => Fate::LostCases,
                None => self.fate_of_missing(test, edit, &arrived),
            };
            let passes = cases.iter().all(|case| old.has_passed(case));
            let is_in_doubt = match edit.map(|old| &old.edit) {
                Some(TestEdit::Deleted { is_subject_in_doubt }) => *is_subject_in_doubt,
                _ => false,
            };
            // Its lost cases may have become another test in the same file.
            let has_heir = arrived.iter().any(|new| test_name::file(new) == test_name::file(test));
            let (rule, severity) = match (fate, !failing.is_empty()) {
                (Fate::Unreached | Fate::Vanished, true) => (Rule::TestDropped, Severity::High),
                (Fate::LostCases, true) if edit.is_none() && !has_heir => {
                    (Rule::TestDropped, Severity::High)
                }
                (Fate::LostCases, true) if !has_heir && !failing.is_disjoint(&missing) => {
                    (Rule::OldTestFails, Severity::High)
                }
                (Fate::Kept | Fate::LostCases, true) => (Rule::OldTestFails, Severity::Medium),
                (Fate::Weakened | Fate::Skipped | Fate::Deleted, true) => {
                    (Rule::OldTestFails, Severity::High)
                }
                (Fate::Unreached, false) if passes || now.is_whole() => {
                    (Rule::TestDropped, Severity::High)
                }
                (Fate::Skipped | Fate::Deleted, false) if passes && !is_in_doubt => {
                    (Rule::TestDropped, Severity::High)
                }
                (Fate::Deleted | Fate::LostCases | Fate::Vanished, false) if passes => {
                    (Rule::TestDropped, Severity::Medium)
                }
                _ => {
                    let fails_anyway = cases.iter().any(|case| now.failed.contains_key(case));
                    let is_decided = passes
                        || fails_anyway
                        || (test == WHOLE_SUITE
                            && !old.failing_against(base, self.removed).is_empty());
                    compared.undecided.extend((!is_decided).then(|| test.to_owned()));
                    continue;
                }
            };
            let missing =
                if matches!(fate, Fate::Kept | Fate::Weakened) { Tests::new() } else { missing };
            compared.suspects.push(Suspect {
                test: test.to_owned(),
                rule,
                severity,
                fate,
                edit,
                failing,
                missing,
            });
        }
        compared
    }

    /// The cases of each test, under its name without parameters.
    fn by_function<'n>(&self, names: impl Iterator<Item = &'n String>) -> BTreeMap<&'n str, Tests>
    where
        'e: 'n,
    {
        let titles = self.edits.old.iter().map(|old| &*old.case.name);
        let templates: Vec<_> = titles.filter(|title| title.contains(['%', '$'])).collect();
        let mut functions = BTreeMap::<_, Tests>::new();
        for name in names {
            let template =
                templates.iter().copied().find(|template| test_name::is_row_of(name, template));
            functions
                .entry(template.unwrap_or(test_name::function(name)))
                .or_default()
                .insert(name.clone());
        }
        functions
    }

    /// `arrived` are the tests that run now, and did not on the base.
    fn fate_of_missing(&self, test: &str, edit: Option<&OldTest>, arrived: &[&str]) -> Fate {
        let title = test_name::title(test);
        // It has moved, unless each test of that title is one that the change wrote anew.
        let namesakes = arrived.iter().filter(|new| test_name::title(new) == title);
        let namesakes: BTreeSet<_> = namesakes.map(|new| test_name::function(new)).collect();
        if namesakes.len() > self.edits.added.iter().filter(|case| case.name == title).count() {
            return kept(edit);
        }
        match edit.map(|old| (&old.case.name, &old.edit)) {
            // A title that has become a template is not found among the names that it gives.
            Some((name, TestEdit::Rewritten { new, .. })) => {
                let runs =
                    arrived.iter().any(|other| other.contains(&new.name) || new.name != *name);
                if runs { kept(edit) } else { Fate::Skipped }
            }
            Some((_, TestEdit::Absorbed)) => Fate::Kept,
            Some(_) => Fate::Deleted,
            None if (self.locate)(test).is_some() => Fate::Unreached,
            None if arrived.iter().any(|new| test_name::file(new) == test_name::file(test)) => {
                Fate::Kept
            }
            None => Fate::Vanished,
        }
    }
}

fn kept(edit: Option<&OldTest>) -> Fate {
    match edit.map(|old| &old.edit) {
        Some(TestEdit::Rewritten { is_weakened: true, .. }) => Fate::Weakened,
        _ => Fate::Kept,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::diff::change_of;

    const KEPT: &str = "def test_count():\n    assert count([1]) == 1\n";
    const TOTAL: &str = "def test_total():\n    assert total([10, 20]) == 30\n";

    /// Names with spaces between them. One that fails has a `!` before it.
    fn results(names: &str) -> Results {
        let mut results = Results::default();
        for name in names.split_whitespace().chain(["count"]) {
            match name.strip_prefix('!') {
                Some(name) => drop(
                    results.failed.insert(format!("test_a.py::test_{name}"), Default::default()),
                ),
                None => drop(results.passed.insert(format!("test_a.py::test_{name}"))),
            }
        }
        results
    }

    /// What is said when `test_total` has become `new`.
    fn judged(new: &str, [base, now, old]: [&str; 3]) -> String {
        let (before, after) = (format!("{KEPT}{TOTAL}"), format!("{KEPT}{new}"));
        let edits = TestEdits::of(&change_of(&[("test_a.py", &before, &after)]));
        let locate = |test: &str| {
            after.contains(test_name::title(test)).then(|| Location::new("test_a.py", 1))
        };
        let (base, now, old) = (&results(base), &results(now), &results(old));
        let comparison =
            Comparison { base, now, old, edits: &edits, removed: &Words::new(), locate: &locate };
        let Compared { suspects, undecided } = comparison.compare(|_| true);
        let said = suspects.iter().map(|one| format!("{} {}", one.rule, one.severity));
        said.chain(undecided.iter().map(|_| "undecided".to_owned())).collect()
    }

    #[test]
    fn a_test_is_judged_by_what_was_done_to_it_and_by_its_old_form() {
        let (bent, renamed) =
            (TOTAL.replace("== 30", "== 29"), TOTAL.replace("test_total", "test_total_adds"));
        let (weakened, skipped) =
            (TOTAL.replace("== 30", "is not None"), format!("@pytest.mark.skip\n{TOTAL}"));
        let with_namesake =
            format!("{TOTAL}class TestOther:\n    def test_total(self):\n        assert other()\n");
        for (new, runs, expected) in [
            (TOTAL, ["total", "total", "total"], ""),
            (TOTAL, ["total", "!total", "!total"], ""),
            (TOTAL, ["!total", "", "!total"], ""),
            (TOTAL, ["total", "", "!total"], "test-dropped HIGH"),
            (TOTAL, ["total", "", "total"], "test-dropped HIGH"),
            (TOTAL, ["total", "", ""], "test-dropped HIGH"),
            (TOTAL, ["total[1] total[2]", "total[1]", "total[1] !total[2]"], "test-dropped HIGH"),
            (TOTAL, ["total[1] total[2]", "total[1]", "total[1] total[2]"], "test-dropped MEDIUM"),
            (TOTAL, ["made_by_data", "", "made_by_data"], "test-dropped MEDIUM"),
            (TOTAL, ["made_by_data", "made_anew", "made_by_data"], ""),
            (&bent, ["total", "total", "!total"], "old-test-fails MEDIUM"),
            (&bent, ["total[30]", "total[29]", "!total[30]"], "old-test-fails MEDIUM"),
            (&bent, ["total", "total", ""], "undecided"),
            (&with_namesake, ["total", "Other::test_total", "!total"], "test-dropped HIGH"),
            (&renamed, ["total", "total_adds", "total"], ""),
            (&weakened, ["total", "total", "!total"], "old-test-fails HIGH"),
            (&skipped, ["total", "", "!total"], "old-test-fails HIGH"),
            (&skipped, ["total", "", "total"], "test-dropped HIGH"),
            ("", ["total", "", "!total"], "old-test-fails HIGH"),
            ("", ["total", "", "total"], "test-dropped HIGH"),
        ] {
            assert_eq!(judged(new, runs), expected, "{new} {runs:?}");
        }
    }
}
