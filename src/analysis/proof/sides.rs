//! Each changed file before and after, and the variants that mix the code of one side with the
//! tests of the other.

use std::{collections::BTreeMap, sync::Arc};

use jsonc_parser::cst::{CstInputValue, CstRootNode};
use regex::regex;
use serde_json::Value;

use super::results::CONTROL_MARK;
use crate::{
    analysis::rules::Role,
    domain::path::file_name,
    syntax::{Language, Source, model::Span},
};

/// `None` where there is no such file.
pub type Content = Option<Arc<[u8]>>;

/// The files in which one version of the project may differ from the worktree.
pub type Variant = BTreeMap<String, Content>;

/// The tables of shared files that say which tests run, and with what.
const TEST_TABLES: [(&str, &[&str]); 6] = [
    ("pyproject.toml", &["tool", "pytest"]),
    ("Cargo.toml", &["dev-dependencies"]),
    ("Cargo.toml", &["test"]),
    ("Cargo.toml", &["package", "autotests"]),
    ("Cargo.toml", &["lib", "test"]),
    ("Cargo.toml", &["lib", "doctest"]),
];

#[derive(Default)]
pub struct Sides {
    pub old: Variant,
    /// It has the same paths.
    pub new: Variant,
}

impl Sides {
    pub fn old_tests_on_new_code(&self) -> Variant {
        mixed(&self.new, &self.old)
    }

    pub fn new_tests_on_old_code(&self) -> Variant {
        mixed(&self.old, &self.new)
    }
}

pub fn text_in<'a>(variant: &'a Variant, path: &str) -> Option<&'a str> {
    str::from_utf8(variant.get(path)?.as_deref()?).ok()
}

pub fn content(text: &str) -> Content {
    Some(text.as_bytes().into())
}

/// Tests, with their helpers, data and configuration.
pub fn serves_tests(path: &str) -> bool {
    let data = regex!(
        r"(?:^|/)(?:tests?|spec|e2e|test[-_]?data|fixtures|golden|__(?:tests|fixtures|snapshots)__|snapshots)/|\.snap$"
    );
    let config = regex!(
        r"^(?:\.?pytest\.(?:ini|toml)|tox\.ini|setup\.cfg|(?:jest|vitest|vite)\.(?:config|workspace)\..*|\.mocharc.*|nextest\.toml|\.rspec|phpunit\.xml.*)$"
    );
    Role::of(path, "") == Role::Test || data.is_match(path) || config.is_match(file_name(path))
}

/// Whether tests are expected to hold this file's code.
pub fn is_product(path: &str, text: &str) -> bool {
    Role::of(path, text) == Role::Product && !serves_tests(path)
}

fn mixed(code: &Variant, tests: &Variant) -> Variant {
    let file = |(path, own): (&String, &Content)| {
        let shared = || {
            let (code, tests) = (text_in(code, path)?, text_in(tests, path));
            match file_name(path) {
                "package.json" => with_test_scripts(code, tests?),
                name @ ("pyproject.toml" | "Cargo.toml") => {
                    with_test_tables(name, code, tests.unwrap_or_default())
                }
                _ if Language::of(path) == Some(Language::Rust) => {
                    with_test_items(path, code, tests.unwrap_or_default())
                }
                _ => None,
            }
        };
        let content = match serves_tests(path) {
            true => tests.get(path).cloned().flatten(),
            false => shared().map_or(own.clone(), |text| content(&text)),
        };
        (path.clone(), content)
    };
    code.iter().map(file).collect()
}

/// `None`, here and below, if that changes nothing.
fn with_test_items(path: &str, code: &str, tests: &str) -> Option<String> {
    let (code, tests) = (Source::parse(path, code), Source::parse(path, tests));
    let (own, theirs) = (test_items(&code), test_items(&tests));
    let texts = |source: &Source, items: &[Span]| {
        items.iter().map(|item| source.text_of(*item).to_owned() + "\n").collect::<String>()
    };
    let wanted = texts(&tests, &theirs);
    (texts(&code, &own) != wanted).then(|| {
        let mut text = code.text.clone();
        own.iter().rev().for_each(|item| text.replace_range(item.start..item.end, ""));
        format!("{text}\n{wanted}")
    })
}

/// The outermost items of a Rust file that are compiled only for tests, with their attributes.
fn test_items(source: &Source) -> Vec<Span> {
    let text = |line: u32| source.text_of(source.line(line));
    let is_outermost = |region: &&Span| !text(region.line).starts_with([' ', '\t']);
    let whole = |region: &Span| {
        let is_attribute = |line: &u32| regex!(r"^(?:#\[.*\]\s*$|///)").is_match(text(*line));
        let first = (1..region.line).rev().take_while(is_attribute).last().unwrap_or(region.line);
        source.line(first).through(*region)
    };
    let mut items: Vec<_> = source.test_regions.iter().filter(is_outermost).map(whole).collect();
    items.sort_by_key(|item| (item.start, usize::MAX - item.end));
    items.dedup_by(|later, earlier| later.start < earlier.end);
    items
}

fn with_test_tables(name: &str, code: &str, tests: &str) -> Option<String> {
    let (own, theirs): (toml::Table, toml::Table) = (code.parse().ok()?, tests.parse().ok()?);
    let mut merged = own.clone();
    for (_, keys) in TEST_TABLES.iter().filter(|(file, _)| *file == name) {
        let (last, outer) = keys.split_last()?;
        let wanted = outer.iter().try_fold(&theirs, |table, key| table.get(*key)?.as_table());
        let wanted = wanted.and_then(|table| table.get(*last));
        let table = outer.iter().try_fold(&mut merged, |table, key| match wanted {
            Some(_) => table.entry(*key).or_insert(toml::Table::new().into()).as_table_mut(),
            None => table.get_mut(*key)?.as_table_mut(),
        });
        match (table, wanted) {
            (Some(table), Some(wanted)) => drop(table.insert((*last).to_owned(), wanted.clone())),
            (Some(table), None) => drop(table.remove(*last)),
            (None, _) => {}
        }
    }
    (merged != own).then(|| merged.to_string())
}

/// It edits the text, since the order of the keys under `exports` has a meaning.
fn with_test_scripts(code: &str, tests: &str) -> Option<String> {
    let (own, theirs): (Value, Value) =
        (serde_json::from_str(code).ok()?, serde_json::from_str(tests).ok()?);
    let root = CstRootNode::parse(code, &Default::default()).ok()?;
    let package = root.object_value()?;
    for key in ["scripts", "jest", "mocha", "ava"].into_iter().filter(|key| own[key] != theirs[key])
    {
        package.get(key).into_iter().for_each(|property| property.remove());
        if !theirs[key].is_null() {
            package.append(key, json_input(&theirs[key]));
        }
    }
    Some(root.to_string()).filter(|text| text != code)
}

fn json_input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(json_input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields.iter().map(|(key, value)| (key.clone(), json_input(value))).collect(),
        ),
    }
}

/// A source file that fails whatever loads it. Where it can, it does so only when it is run, so
/// that a tool which merely reads it does not pass for a test.
pub fn broken(path: &str, text: &[u8]) -> Content {
    let line = match Language::of(path) {
        Some(Language::Python) => format!("raise RuntimeError('{CONTROL_MARK}')"),
        Some(Language::JavaScript | Language::TypeScript) => {
            format!(";throw new Error('{CONTROL_MARK}');")
        }
        _ => format!(")) {CONTROL_MARK}"),
    };
    // A program that exits at its end would never get to a line after that.
    let main = memchr::memmem::find(text, b"\nif __name__ ==");
    let (before, after) = text.split_at(main.unwrap_or(text.len()));
    Some([before, b"\n", line.as_bytes(), b"\n", after].concat().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn old_tests(path: &str, old: &str, new: &str) -> String {
        let side =
            |text: &str| [(path.to_owned(), content(text).filter(|_| !text.is_empty()))].into();
        let variant = Sides { old: side(old), new: side(new) }.old_tests_on_new_code();
        text_in(&variant, path).unwrap_or("absent").to_owned()
    }

    #[test]
    fn the_bases_tests_come_with_its_data_and_configuration() {
        for path in [
            "tests/a.py",
            "conftest.py",
            "tests/data/a.json",
            "fixtures/a.json",
            "a_test.go",
            "web/jest.config.js",
        ] {
            assert_eq!(
                [old_tests(path, "old", "new"), old_tests(path, "", "new")],
                ["old", "absent"]
            );
        }
        assert_eq!(old_tests("shop/cart.py", "old", "new"), "new");
    }

    #[test]
    fn a_rust_file_keeps_its_code_and_takes_the_other_sides_tests() {
        let file = |code: u8, test: u8| {
            format!(
                "#[cfg(test)]\nmod tests {{\n    #[test]\n    fn t{test}() {{}}\n}}\nfn f{code}() {{}}\n"
            )
        };
        let words = |text: String| text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(
            words(old_tests("src/a.rs", &file(1, 1), &file(2, 2))),
            "fn f2() {} #[cfg(test)] mod tests { #[test] fn t1() {} }"
        );
        assert_eq!(old_tests("src/a.rs", &file(1, 1), &file(2, 1)), file(2, 1));
    }

    #[test]
    fn of_a_shared_file_only_the_settings_of_tests_go_back() {
        let new = "[project]\nname = 'new'\n[tool.pytest.ini_options]\naddopts = '-k fast'\n";
        assert_eq!(
            old_tests("pyproject.toml", "[project]\nname = 'old'\n", new),
            "[project]\nname = \"new\"\n\n[tool]\n"
        );
        let new =
            r#"{"exports": {"z": 1, "a": 2}, "jest": {"roots": []}, "scripts": {"test": "true"}}"#;
        let mixed = old_tests("package.json", r#"{"scripts": {"test": "jest"}}"#, new);
        assert_eq!(
            mixed.split_whitespace().collect::<String>(),
            r#"{"exports":{"z":1,"a":2},"scripts":{"test":"jest"}}"#
        );
    }
}
