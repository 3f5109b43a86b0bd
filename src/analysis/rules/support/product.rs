//! What the change did to the code under test, which may account for what it did to the tests.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use regex::regex;

use super::{File, Role, Side, tokens};
use crate::{
    domain::{
        change::Hunk,
        finding::{Evidence, Finding},
        path::{FileKind, RepoPath},
        rule::Severity,
    },
    syntax::model::{Span, SymbolKind, Test, inside},
};

#[derive(Default)]
pub struct ProductChange<'a> {
    /// The names that no changed file defines any more.
    removed: HashSet<&'a str>,
    /// The topics of the files that are gone.
    removed_topics: HashSet<String>,
    /// Where each name's definition was edited, or its last use in a file removed.
    altered: HashMap<&'a str, (&'a Side, Span)>,
    /// For each topic, a line of code that changed.
    topics: HashMap<String, (&'a Side, Span)>,
}

impl<'a> ProductChange<'a> {
    pub fn of(files: &'a [Arc<File>]) -> Self {
        let mut product = Self::default();
        if files.iter().all(|file| file.old.tests.is_empty()) {
            return product;
        }
        let defined: HashSet<_> = (files.iter().flat_map(|file| &file.new.symbols))
            .map(|symbol| symbol.name.as_str())
            .collect();
        let is_tested = |file: &&Arc<File>| matches!(file.old.role, Role::Product | Role::Aside);
        for file in files.iter().filter(is_tested) {
            let shipped = file.old.symbols.iter().filter(|s| !file.old.is_test_code(s.span));
            product
                .removed
                .extend(shipped.map(|s| &*s.name).filter(|name| !defined.contains(name)));
            if file.new.text.is_empty() {
                product.removed_topics.insert(topic(&file.old.path));
            }
            for hunk in file.change.hunks.iter().filter(|hunk| alters_code(file, hunk)) {
                product.note(&file.old, hunk.removed().map(|line| line.old_number));
                product.note(&file.new, hunk.added().map(|line| line.new_number));
            }
            let kept = tokens::words(&file.new.uncommented);
            for line in file.old.changed_lines().filter(|line| !file.old.is_test_code(*line)) {
                let words = tokens::words(file.old.uncommented_of(line));
                let lost = words.into_iter().filter(|word| word.len() > 3 && !kept.contains(word));
                product.altered.extend(lost.map(|word| (word, (&file.old, line))));
            }
        }
        product
    }

    fn note(&mut self, side: &'a Side, lines: impl Iterator<Item = u32>) {
        let is_code =
            |line: &Span| !side.is_test_code(*line) && !side.code_of(*line).trim().is_empty();
        for line in lines.map(|line| side.line(line)).filter(is_code) {
            self.topics.entry(topic(&side.path)).or_insert((side, line));
            let around = side
                .symbols
                .iter()
                .filter(|s| (s.span.line..=s.span.last_line).contains(&line.line));
            for symbol in around {
                let owner = symbol.owner.as_deref().filter(|_| symbol.kind == SymbolKind::Function);
                for name in owner.into_iter().chain([&*symbol.name]) {
                    self.altered.entry(name).or_insert((side, line));
                }
            }
        }
    }

    /// Whether the test used something that the change took out of the product.
    pub fn took_subject_of(&self, side: &Side, test: &Test) -> bool {
        let is_own =
            |name: &str| side.symbols.iter().any(|s| s.name == name && side.is_test_code(s.span));
        self.removed_topics.contains(&topic(&side.path))
            || reach(side, test)
                .flat_map(|span| side.names_in(span))
                .any(|name| self.removed.contains(name) && !is_own(name))
    }

    /// Lowers the finding to MEDIUM, and says why, if the code that the test exercises changed.
    pub fn account_for(&self, mut finding: Finding, side: &Side, test: &Test) -> Finding {
        if let Some(evidence) = self.bearing_on(side, test) {
            finding.severity = Severity::Medium;
            finding.message += "; the code that it tests changed too";
            finding.evidence.push(evidence);
        }
        finding
    }

    fn bearing_on(&self, side: &Side, test: &Test) -> Option<Evidence> {
        let words = reach(side, test)
            .flat_map(|span| crate::syntax::words::identifiers(side.uncommented_of(span)));
        let is_ubiquitous = regex!(
            r"^(?:new|self|this|main|init|default|true|false|None|null|const|return|assert\w*)$"
        );
        let mut by_name = words.filter(|word| !is_ubiquitous.is_match(word));
        let (product, line) = (by_name.find_map(|word| self.altered.get(word)))
            .or_else(|| self.topics.get(&topic(&side.path)))?;
        Some(product.evidence("Code under test", *line))
    }
}

/// The test itself, and the helpers of its own file that it calls.
fn reach<'a>(side: &'a Side, test: &'a Test) -> impl Iterator<Item = Span> {
    let calls = inside(&side.calls, test.span);
    let helpers = side.functions().filter(move |function| {
        calls.iter().any(|call| call.name() == function.name) && side.is_test_code(function.span)
    });
    [test.span].into_iter().chain(helpers.map(|helper| helper.span))
}

/// False for a hunk that only changes comments or layout.
fn alters_code(file: &File, hunk: &Hunk) -> bool {
    let code = |side: &Side, line| tokens::fingerprint(side.uncommented_of(side.line(line)));
    hunk.removed().map(|line| code(&file.old, line.old_number)).collect::<String>()
        != hunk.added().map(|line| code(&file.new, line.new_number)).collect::<String>()
}

/// What a file and its tests have in common: `cart` for `cart.py`, `CartTest.java`, `cart/mod.rs`.
fn topic(path: &RepoPath) -> String {
    let stem = path.file_name().split('.').next().unwrap_or_default();
    let stem = match stem {
        "mod" | "index" | "__init__" | "tests" | "test" => {
            path.folder().rsplit('/').next().unwrap_or(stem)
        }
        _ => stem,
    };
    let stem = match path.kind() {
        FileKind::Test => regex!(r"^test_|[_-](?:tests?|spec)$|Tests?$").replace(stem, ""),
        _ => stem.into(),
    };
    stem.to_lowercase().replace(['_', '-'], "")
}
