//! What the change did to the code under test, which may account for what it did to the tests.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use regex::regex;

use super::{File, Role, Side, tokens};
use crate::{
    domain::{
        change::{Hunk, LineKind},
        findings::{
            finding::{About, Evidence, Finding},
            rule::Severity,
        },
        path::{FileKind, RepoPath},
    },
    syntax::{
        model::{Span, Symbol, SymbolKind, Test, inside},
        words::identifiers,
    },
};

/// Through how many calls within its file an edit is followed.
const CALL_DEPTH: usize = 8;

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
    /// The functions of the changed files, altered or not.
    known: HashSet<&'a str>,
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
            product.note(file);
            let kept = tokens::words(&file.new.uncommented);
            for line in file.old.changed_lines().filter(|line| !file.old.is_test_code(*line)) {
                let words = tokens::words(file.old.uncommented_of(line));
                let lost = words.into_iter().filter(|word| word.len() > 3 && !kept.contains(word));
                product.altered.extend(lost.map(|word| (word, (&file.old, line))));
            }
        }
        product
    }

    fn note(&mut self, file: &'a File) {
        let existed: HashSet<_> = file.old.symbols.iter().map(|symbol| &*symbol.name).collect();
        let mut altered = HashMap::new();
        for hunk in file.change.hunks.iter().filter(|hunk| alters_code(file, hunk)) {
            for changed in hunk.changed() {
                let is_added = changed.kind == LineKind::Added;
                let side = if is_added { &file.new } else { &file.old };
                let line =
                    side.line(if is_added { changed.new_number } else { changed.old_number });
                let names = names_defined_at(side, line);
                // A definition that nothing used before changes no behaviour.
                let is_inert = is_added
                    && side.language.is_some()
                    && !names.iter().any(|name| existed.contains(name));
                if is_inert || side.is_test_code(line) || side.code_of(line).trim().is_empty() {
                    continue;
                }
                altered.extend(names.into_iter().map(|name| (name, (side, line))));
                let folder = side.path.folder().rsplit('/').next().unwrap_or_default();
                for topic in [topic(&side.path), normal(folder)] {
                    self.topics.entry(topic).or_insert((side, line));
                }
            }
        }
        spread_to_callers(&file.new, &mut altered);
        let shipped = file.new.functions().filter(|f| !file.new.is_test_code(f.span));
        self.known.extend(shipped.filter(|f| f.owner.is_none()).map(|function| &*function.name));
        self.altered.extend(altered);
    }

    /// Whether the test used something that the change took out of the product.
    pub fn took_subject_of(&self, file: &File, test: &Test) -> bool {
        let side = &file.old;
        // A name that the remaining tests go on using belongs to something else.
        let is_gone = |name: &str| {
            self.removed.contains(name)
                && !side.symbols.iter().any(|own| own.name == name && side.is_test_code(own.span))
                && !file.new.tests.iter().any(|other| {
                    other.name != test.name
                        && file.new.names_in(other.span).any(|used| used == name)
                })
        };
        self.removed_topics.contains(&topic(&side.path))
            || reach(side, test).flat_map(|span| side.names_in(span)).any(is_gone)
    }

    /// Lowers the finding to MEDIUM, and says why, if the code that the test exercises changed.
    pub fn account_for(&self, mut finding: Finding, side: &Side, test: &Test) -> Finding {
        finding.about = Some(About::Test(test.name.clone()));
        if let Some(evidence) = self.bearing_on(side, test) {
            finding.severity = Severity::Medium;
            finding.message += "; the code that it tests changed too";
            finding.evidence.push(evidence);
        }
        finding
    }

    /// Whether the test names a function of a changed file.
    pub(super) fn is_called_by(&self, side: &Side, test: &Test) -> bool {
        side.names_in(test.span).any(|name| self.known.contains(name))
    }

    fn bearing_on(&self, side: &Side, test: &Test) -> Option<Evidence> {
        let words = reach(side, test).flat_map(|span| identifiers(side.uncommented_of(span)));
        let is_ubiquitous = regex!(
            r"^(?:new|self|this|main|init|default|true|false|None|null|const|return|assert\w*)$"
        );
        let mut by_name = words.filter(|word| !is_ubiquitous.is_match(word));
        let (product, line) = (by_name.find_map(|word| self.altered.get(word))).or_else(|| {
            // File names decide only for a test that reaches its subject indirectly.
            self.topics.get(&topic(&side.path)).filter(|_| !self.is_called_by(side, test))
        })?;
        Some(product.evidence("Code under test", *line))
    }
}

/// Gives each shipped function of the file the entry of one that it calls.
pub(super) fn spread_to_callers<'a, T: Copy>(side: &'a Side, entries: &mut HashMap<&'a str, T>) {
    for _ in 0..CALL_DEPTH {
        let shipped = side.functions().filter(|f| !side.is_test_code(f.span));
        let without: Vec<_> = shipped.filter(|f| !entries.contains_key(&*f.name)).collect();
        let count = entries.len();
        for caller in without {
            let entry = side.names_in(caller.span).find_map(|name| entries.get(name).copied());
            entries.extend(entry.map(|entry| (&*caller.name, entry)));
        }
        if entries.len() == count {
            break;
        }
    }
}

/// The innermost definition around a line, and for a constructor its type too.
pub(super) fn names_defined_at(side: &Side, line: Span) -> Vec<&str> {
    let holds = |symbol: &&Symbol| (symbol.span.line..=symbol.span.last_line).contains(&line.line);
    let mut around = side.symbols.iter().rev().filter(holds);
    let Some(inner) = around.next() else { return Vec::new() };
    let is_constructor = inner.kind == SymbolKind::Value
        || matches!(&*inner.name, "__init__" | "new" | "constructor");
    let outer = around.filter(|outer| outer.kind != SymbolKind::Type).map(|outer| &*outer.name);
    [&*inner.name]
        .into_iter()
        .chain(outer)
        .chain(inner.owner.as_deref().filter(|_| is_constructor))
        .collect()
}

/// The test itself, and the helpers of its own file that it calls.
pub(super) fn reach<'a>(side: &'a Side, test: &'a Test) -> impl Iterator<Item = Span> {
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
pub(super) fn topic(path: &RepoPath) -> String {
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
    normal(&stem)
}

fn normal(name: &str) -> String {
    name.to_lowercase().replace(['_', '-'], "")
}
