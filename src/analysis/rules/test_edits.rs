//! What the change did to each test, for a proof to hold against its runs.

use std::{cell::LazyCell, sync::Arc};

use super::{
    assertion_weakened,
    support::{Fate, File, PlacedTest, Side, Subject, behaviour::Removals},
    test_deleted,
};
use crate::{
    analysis::scenarios::Case,
    domain::{
        change::Change,
        findings::{finding::About, rule::Rule},
        location::Location,
    },
    syntax::model::Test,
};

#[derive(Default)]
pub struct TestEdits {
    /// The base's tests that did not stay as they were.
    pub old: Vec<OldTest>,
    /// Those that have no earlier form.
    pub added: Vec<Case>,
}

pub struct OldTest {
    /// As it was.
    pub case: Case,
    /// Where it stands now, or stood.
    pub at: Location,
    pub edit: TestEdit,
}

pub enum TestEdit {
    Rewritten {
        new: Case,
        is_weakened: bool,
    },
    /// Other tests took its place.
    Absorbed,
    Deleted {
        is_subject_in_doubt: bool,
    },
    /// Deleted together with what it tested.
    Retired,
}

impl TestEdits {
    pub fn of(change: &Change) -> Self {
        let files: Vec<_> = change.files.iter().map(|file| Arc::new(File::of(file))).collect();
        let subject = Subject::new(&files);
        let removals = LazyCell::new(|| Removals::of(&subject));
        let weakened = assertion_weakened::check(&subject);
        let old = subject.lineage.fates.iter().map(|(old @ PlacedTest { file, test }, fate)| {
            let mut at = file.loss(Rule::TestDeleted, test.span, "", "").location;
            let edit = match fate {
                Fate::Became(new) => {
                    at = new.file.new.path.at(new.test.span.line);
                    let about = Some(About::Test(test.name.clone()));
                    let is_weakened = weakened
                        .iter()
                        .any(|found| found.about == about && found.location.file == at.file);
                    TestEdit::Rewritten { new: case(&new.file.new, new.test), is_weakened }
                }
                Fate::Absorbed => TestEdit::Absorbed,
                Fate::Gone => test_deleted::judge(&subject, &removals, *old)
                    .map_or(TestEdit::Retired, |found| TestEdit::Deleted {
                        is_subject_in_doubt: !found.severity.blocks(),
                    }),
            };
            OldTest { case: case(&file.old, test), at, edit }
        });
        let mut added = Vec::new();
        for file in &subject.tested {
            let was_there = |test: &Test| {
                file.old
                    .tests
                    .iter()
                    .any(|old| file.old.text_of(old.span) == file.new.text_of(test.span))
            };
            let is_added = |test: &&Test| {
                file.new.is_changed(test.span)
                    && subject.lineage.ancestor(test).is_none()
                    && !was_there(test)
            };
            added.extend(file.new.tests.iter().filter(is_added).map(|test| case(&file.new, test)));
        }
        Self { old: old.collect(), added }
    }

    /// The one that a runner's name for a test of the base fits best.
    pub fn old_test(&self, reported: &str) -> Option<&OldTest> {
        let fitting = self.old.iter().filter_map(|old| Some((old.case.fit(reported)?, old)));
        fitting.max_by_key(|(fit, _)| *fit).map(|(_, old)| old)
    }

    /// Each rewritten test, before and after.
    pub fn rewritten(&self) -> impl Iterator<Item = (&Case, &Case)> {
        self.old.iter().filter_map(|old| match &old.edit {
            TestEdit::Rewritten { new, .. } => Some((&old.case, new)),
            _ => None,
        })
    }
}

fn case(side: &Side, test: &Test) -> Case {
    Case {
        name: test.name.clone(),
        suite: test.suite.clone(),
        location: Some(side.path.at(test.span.line)),
        last_line: test.span.last_line,
        text: side.text_of(test.span).to_owned(),
        ..Case::default()
    }
}
