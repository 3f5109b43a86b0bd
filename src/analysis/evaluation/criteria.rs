//! A criterion needs code that implements it and a test that passed, and both are cited.

use std::collections::HashSet;

use regex::regex;

use super::examination::Examination;
use crate::{
    analysis::scenarios::{Case, Shown},
    domain::{
        change::{FileChange, Hunk},
        path::FileKind,
        reviews::evaluation::{Item, Mark},
        spec::{requirement::Requirement, trace::Basis},
    },
    syntax::{Source, model::Span, words},
};

impl Examination<'_> {
    pub fn criterion(&self, criterion: &Requirement) -> Item {
        let Requirement { id, text, location } = criterion;
        let tests = self.tests_of(criterion);
        let advice = format!("add one that has {id} in its name or in a comment above it");
        let mut item = self.held_by(id.as_str(), &tests, &advice).at(location);
        let passed = self.with_result(&tests, Shown::Passed);
        item.code = self.code_called_by(&passed);
        if item.code.is_empty() {
            item.code = self.code_traced_to(criterion);
        }
        let unseen = self.unseen_values(text, &passed);
        match item.mark {
            Mark::Fail if item.code.is_empty() => {
                item.text.insert_str(0, "no changed code implements it, and ")
            }
            _ if item.code.is_empty() => item.set(Mark::Fail, "no changed code implements it"),
            Mark::Pass if !unseen.is_empty() => {
                item.set(
                    Mark::NotJudged,
                    format!(
                        "{}, but neither it nor the changed code has {}",
                        item.text,
                        unseen.join(", ")
                    ),
                );
            }
            Mark::Pass => item.text = format!("{}; {}", item.code.join(", "), item.text),
            _ => {}
        }
        item
    }

    /// Its own, and those of the scenarios that are about it alone.
    pub(super) fn tests_of(&self, criterion: &Requirement) -> Vec<Case> {
        let tests = self.bound(criterion, |bindings| {
            let own = self
                .spec
                .scenarios
                .iter()
                .filter(|scenario| scenario.requirements == [criterion.id.clone()]);
            let mut tests = bindings.named_after_target();
            for test in own.flat_map(|scenario| bindings.own_tests_of(scenario)) {
                tests.extend((!tests.contains(&test)).then_some(test));
            }
            tests.into_iter().cloned().collect()
        });
        tests.unwrap_or_default()
    }

    /// The changed functions and types that these tests name.
    fn code_called_by(&self, tests: &[Case]) -> Vec<String> {
        let named: HashSet<&str> =
            tests.iter().flat_map(|test| words::identifiers(&test.text)).collect();
        let mut cited = Vec::new();
        for file in self.change.files.iter().filter(|file| file.path.kind() == FileKind::Code) {
            let source = Source::parse(&file.path, &file.new_text);
            let is_changed = |span: Span| {
                let mut changed = file.hunks.iter().flat_map(|hunk| hunk.changed());
                changed.any(|line| (span.line..=span.last_line).contains(&line.new_number))
            };
            let is_test = |span| {
                source.test_at(span).is_some()
                    || source.test_regions.iter().any(|region| region.contains(span))
            };
            let called =
                source.symbols.iter().filter(|symbol| named.contains(symbol.name.as_str()));
            let own = called.filter(|symbol| is_changed(symbol.span) && !is_test(symbol.span));
            cited.extend(
                own.map(|symbol| format!("{} ({})", symbol.name, file.path.at(symbol.span.line))),
            );
        }
        cited
    }

    /// A test is no implementation, and neither are docs or a manifest that only follow from one.
    fn code_traced_to(&self, criterion: &Requirement) -> Vec<String> {
        let implements = |file: &FileChange, hunk: &Hunk| {
            let mut traces = self.tracings.of(hunk.id).traces().iter();
            let is_code = file.path.kind() == FileKind::Code;
            file.path.kind() != FileKind::Test
                && traces.any(|trace| {
                    trace.id == criterion.id && (is_code || trace.basis != Basis::Follows)
                })
        };
        let hunks = self.change.hunks().filter(|(file, hunk)| implements(file, hunk));
        hunks.map(|(file, hunk)| file.path.at(hunk.first_changed_line()).to_string()).collect()
    }

    /// The numbers and quoted texts of a criterion that stand nowhere in the work. Close is not
    /// enough, but five minutes may be written as 300, so these are left to a judge.
    fn unseen_values(&self, criterion: &str, tests: &[Case]) -> Vec<String> {
        let values =
            regex!(r#"["“]([^"”]{2,})["”]|(?:^|[\s(`])(\d{2,})\b"#).captures_iter(criterion);
        let values = values.filter_map(|value| Some(value.get(1).or(value.get(2))?.as_str()));
        let files = self.change.files.iter().filter(|file| file.path.kind() != FileKind::Docs);
        let texts: Vec<&String> =
            files.map(|file| &file.new_text).chain(tests.iter().map(|test| &test.text)).collect();
        let stands_in = |value: &str, text: &str| {
            let is_digit = |c: char| c.is_ascii_digit();
            text.match_indices(value).any(|(at, _)| {
                !text[..at].ends_with(is_digit) && !text[at + value.len()..].starts_with(is_digit)
            })
        };
        values
            .filter(|value| !texts.iter().any(|text| stands_in(value, text)))
            .map(|value| format!("“{value}”"))
            .collect()
    }
}
