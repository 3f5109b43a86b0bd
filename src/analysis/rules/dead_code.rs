//! A new import or private symbol that nothing uses.

use std::collections::HashMap;

use regex::regex;

use super::support::{File, Hit, Side, Subject};
use crate::{
    domain::findings::{finding::Finding, rule::Rule},
    syntax::{
        Language,
        model::{Import, Symbol, SymbolKind, Visibility},
        prefilter,
        words::identifiers,
    },
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let hits = subject.introduced(Rule::DeadCode, cue, spot).into_iter();
    // Privacy is loose in most languages: a test, a subclass or a sibling file may reach in.
    let is_used_elsewhere = |side: &Side, hit: &Hit| {
        let symbol = side.symbols.iter().find(|symbol| symbol.span == hit.span);
        let others = || subject.files.iter().filter(|other| other.new.path != side.path);
        symbol.is_some_and(|symbol| {
            others().any(|other| {
                other.new.text.contains(&symbol.name)
                    && other.new.uncommented.contains(&symbol.name)
            })
        })
    };
    hits.filter(|(file, hit)| !is_used_elsewhere(&file.new, hit))
        .map(|(file, hit)| hit.finding(file, Rule::DeadCode, "Use it or remove it."))
        .collect()
}

fn cue(file: &File) -> bool {
    file.may_show(prefilter::may_have_unused_name)
}

fn spot(side: &Side) -> Vec<Hit> {
    if side.language.is_none() || side.has_errors {
        return Vec::new();
    }
    // Strings and comments count: format strings, type hints and doc links name things there.
    let mut mentions: HashMap<&str, usize> = HashMap::new();
    identifiers(&side.text).for_each(|word| *mentions.entry(word).or_default() += 1);
    let count =
        |name: &str| mentions.get(name.trim_start_matches('#')).copied().unwrap_or(usize::MAX);
    let imports = side.imports.iter().filter(|import| {
        let in_statement =
            identifiers(side.text_of(import.span)).filter(|word| *word == import.name);
        count(&import.name) <= in_statement.count() && must_be_named(side, import)
    });
    let symbols =
        side.symbols.iter().filter(|symbol| count(&symbol.name) == 1 && is_private(side, symbol));
    let imports = imports
        .map(|i| Hit::new(i.span, &i.name, format!("`{}` is imported and never used", i.name)));
    imports
        .chain(symbols.map(|s| Hit::new(s.span, &s.name, format!("`{}` is never used", s.name))))
        .collect()
}

/// False for an import that can do its work without its name being written.
fn must_be_named(side: &Side, import: &Import) -> bool {
    let is_implicit = match side.language {
        // It may be a trait.
        Some(Language::Rust) => import.name.starts_with(char::is_uppercase),
        // The compiler refuses an unused import, so the package must have another name.
        Some(Language::Go) => true,
        Some(Language::Python) => {
            matches!(side.path.file_name(), "__init__.py" | "conftest.py")
                || regex!("noqa|__future__").is_match(side.text_of(side.lines_of(import.span)))
        }
        _ => matches!(&*import.name, "React" | "h" | "jsx" | "Fragment"),
    };
    !is_implicit && !import.is_reexport && !import.name.starts_with('_')
}

fn is_private(side: &Side, symbol: &Symbol) -> bool {
    let is_called_by_runtime = regex!(
        r"^(?:_|main|init|constructor|serialVersionUID|(?:read|write)(?:Object|Resolve|Replace))$"
    );
    let is_private = match side.language {
        // Go has nothing narrower than the package.
        Some(Language::Go) => {
            symbol.visibility == Visibility::Package && symbol.kind == SymbolKind::Function
        }
        Some(Language::Python) => symbol.visibility == Visibility::File,
        _ => symbol.visibility == Visibility::File && !symbol.name.starts_with('_'),
    };
    is_private
        && side.ships(symbol.span)
        && symbol.attributes.is_empty()
        && !symbol.is_override
        && !is_called_by_runtime.is_match(&symbol.name)
}

#[cfg(test)]
mod tests {
    use super::{super::support::testing::*, check};

    #[test]
    fn finds_what_nothing_names() {
        let cases = [
            ("a.py", "import os, sys\nsys.exit()\n"),
            ("a.ts", "import { a, b } from './c'\nexport const d = a\nfunction e() {}\n"),
            ("a.rs", "fn round() {}\npub fn pay() {}\n"),
            ("A.java", "import java.util.List;\nclass A { private void round() {} }\n"),
        ];
        assert_snapshot!(flagged(check, cases));
        let lookalikes = [
            ("a.rs", "use std::io::Write;\npub use b::c;\nfn main() {}\n"),
            ("shop/__init__.py", "from .cart import Cart\n"),
        ];
        assert_quiet(check, lookalikes);
    }

    #[test]
    fn a_use_in_another_changed_file_counts() {
        let helper = ("a.go", "", "package a\nfunc round() {}\n");
        let user = ("b.go", "", "package a\nfunc B() { round() }\n");
        assert_snapshot!(flagged(check, [helper]));
        assert_quiet(check, [change_of(&[helper, user])]);
    }
}
