//! Undoes one part of the change at a time, to see which test holds it in place.

use std::collections::HashMap;

use super::{
    control::Reach,
    lab::{Progress, Round, Tried},
    study::{Study, Subject},
};
use crate::{
    analysis::{
        proof::{
            findings,
            results::{Results, Tests, Words},
            sides::{self, Variant},
            test_name::WHOLE_SUITE,
            undo::{self, Undo},
        },
        reading_order,
    },
    domain::{
        change::FileChange,
        checks::proof::{PartResult, PartState},
    },
};

const MOST_NAMED: usize = 5;
const MOST_PASSING: usize = 12;
const SOME_DO_NOT_RUN: &str = "no test that runs fails without it, but not all of them run";

/// What the tests make of one variant.
enum Shown {
    /// With those that pass.
    Fails(Tests, Tests),
    Passes,
    /// Another way of undoing the part may yet load.
    Unloaded,
    Unclear(String),
}

/// The riskiest first.
pub fn undos(Subject { snapshot, sides, .. }: &Subject) -> Vec<Undo> {
    let code = &snapshot.code;
    let order = reading_order::of(&code.change, &code.moves, &snapshot.findings);
    let files = order.into_iter().map(|place| &code.change.files[place]);
    let of_file = |file: &FileChange| {
        let new = sides::text_in(&sides.new, &file.path)?;
        Some(undo::of(file, sides::text_in(&sides.old, file.old_path()).unwrap_or_default(), new))
    };
    files
        .filter(|file| sides::is_product(&file.path, file.first_text()))
        .filter_map(|file| of_file(file))
        .flatten()
        .collect()
}

impl Study<'_> {
    /// `fresh` are the tests that the change wrote.
    pub fn parts(&mut self, undos: &[Undo], fresh: &Tests) -> Tried<()> {
        let mut reaches = HashMap::new();
        for (index, undo) in undos.iter().enumerate() {
            self.lab.began(format!("undoing {}", undo.part.title()));
            let part = self.try_part(undo, fresh, &mut reaches)?;
            if part.state == PartState::Unheld {
                self.proof.findings.push(findings::of_unheld(undo, &part));
            }
            (self.lab.tell)(Progress::Part(part.clone(), index + 1, undos.len()));
            self.proof.parts[index] = part;
        }
        Ok(())
    }

    fn try_part(
        &mut self,
        undo: &Undo,
        fresh: &Tests,
        reaches: &mut HashMap<String, Reach>,
    ) -> Tried<PartResult> {
        let without_tests = |state, why: &str| {
            Ok(PartResult { state, why: Some(why.to_owned()), ..undo.part.clone() })
        };
        let path = undo.part.at.file.to_string();
        let new = sides::text_in(&self.subject.sides.new, &path).unwrap_or_default();
        let likely = self.likely_tests(&path, fresh);
        for (text, words) in undo.texts(new) {
            let variant = Variant::from([(path.clone(), sides::content(&text))]);
            let mut shown = match reaches.get(&path) {
                Some(Reach::Nothing | Reach::Unknown) => Shown::Passes,
                _ if likely.is_empty() => Shown::Passes,
                _ => self.try_variant(&variant, &likely, &words)?,
            };
            if let Shown::Passes = shown {
                if !reaches.contains_key(&path) {
                    reaches.insert(path.clone(), self.reach_of(&path)?);
                }
                shown = match &reaches[&path] {
                    Reach::Tests(tests) => self.try_variant(&variant, tests, &words)?,
                    Reach::Nothing if !self.now.is_whole() => Shown::Passes,
                    Reach::Nothing => {
                        return without_tests(PartState::Unheld, "no test loads this file");
                    }
                    Reach::Unknown => {
                        return without_tests(
                            PartState::NotTried,
                            "the tests pass with its whole folder broken: none loads it, or they load the worktree's",
                        );
                    }
                };
            }
            match shown {
                Shown::Passes if !self.now.is_whole() => {
                    return without_tests(PartState::NotTried, SOME_DO_NOT_RUN);
                }
                Shown::Fails(tests, passing) => {
                    let why =
                        tests.contains(WHOLE_SUITE).then(|| "by the exit status alone".to_owned());
                    let (own, others): (Vec<_>, Vec<_>) =
                        tests.into_iter().partition(|test| fresh.contains(test));
                    let named = own.into_iter().chain(others).filter(|test| test != WHOLE_SUITE);
                    return Ok(PartResult {
                        state: PartState::Held,
                        tests: named.take(MOST_NAMED).collect(),
                        passing: passing.intersection(fresh).take(MOST_PASSING).cloned().collect(),
                        why,
                        ..undo.part.clone()
                    });
                }
                Shown::Passes => {
                    return Ok(PartResult { state: PartState::Unheld, ..undo.part.clone() });
                }
                Shown::Unclear(why) => return without_tests(PartState::NotTried, &why),
                Shown::Unloaded => {}
            }
        }
        without_tests(
            PartState::NotTried,
            "without it, the code or its tests do not compile or load",
        )
    }

    /// Those to try first: the change's own, and the ones that are named after the file.
    fn likely_tests(&self, path: &str, fresh: &Tests) -> Tests {
        if self.lab.is_quick() { fresh.clone() } else { &self.namesakes(path) | fresh }
    }

    fn try_variant(&mut self, variant: &Variant, tests: &Tests, words: &Words) -> Tried<Shown> {
        let now = self.now.clone();
        if tests.is_empty() {
            return Ok(Shown::Unclear("no test that loads it passes as it is".to_owned()));
        }
        let only = now.selection(tests);
        let results = self.lab.run(variant, only.as_ref(), Round::First)?;
        if results.has_timed_out {
            let limit = self.lab.time_limit().as_secs();
            return Ok(Shown::Unclear(format!("without it, the tests did not end in {limit} s")));
        }
        let mut failing = results.failing_against(&now, words);
        if failing.is_empty() {
            let passes = !results.is_red || tests.iter().all(|test| results.has_passed(test));
            return Ok(if passes { Shown::Passes } else { Shown::Unloaded });
        }
        // A test that needs the others to have run fails in a narrow run whatever the code is.
        let is_narrow = |run: &Results| run.ran().count() < now.ran().count();
        if only.is_some() && is_narrow(&results) {
            let unchanged = self.lab.run(&Variant::new(), only.as_ref(), Round::Second)?;
            failing.retain(|test| unchanged.has_passed(test));
        }
        if !failing.is_empty() {
            let few = failing.iter().take(MOST_NAMED).cloned().collect();
            let again = self.lab.run(variant, now.selection(&few).as_ref(), Round::Second)?;
            failing.retain(|test| again.failed.contains_key(test));
        }
        Ok(match failing.is_empty() {
            true => {
                Shown::Unclear("the tests that failed without it do not do so reliably".to_owned())
            }
            false => Shown::Fails(failing, results.passed.clone()),
        })
    }
}
