//! New public functions in a change that touches no test.

use std::collections::HashSet;

use rayon::prelude::*;

use super::support::{File, Role, Subject};
use crate::{
    domain::{
        change::Hunk,
        findings::{finding::Finding, rule::Rule},
        path::FileKind,
    },
    syntax::{
        model::{Symbol, Visibility},
        prefilter,
        words::identifiers,
    },
};

/// A shorter function is mostly plumbing.
const FEWEST_LINES: u32 = 5;

pub fn check(subject: &Subject) -> Vec<Finding> {
    let touches_tests = subject.tested.iter().any(|file| {
        file.change.path.kind() == FileKind::Test && !file.new.changed.is_empty()
            || file.new.changed_lines().any(|line| file.new.is_test_code(line))
    });
    if touches_tests {
        return Vec::new();
    }
    let candidates: Vec<_> =
        subject.files.par_iter().filter(|file| may_gain_function(file)).collect();
    if candidates.is_empty() {
        return Vec::new();
    }
    let names: HashSet<&str> = candidates
        .par_iter()
        .flat_map_iter(|file| file.new.functions())
        .map(|function| &*function.name)
        .collect();
    let same_named = subject
        .files
        .par_iter()
        .filter(|file| identifiers(&file.old.text).any(|word| names.contains(word)));
    let known: HashSet<_> = same_named
        .flat_map_iter(|file| file.old.functions())
        .map(|function| &function.name)
        .collect();
    let finding = |file: &File| {
        let is_new = |function: &&Symbol| {
            function.visibility == Visibility::Public
                && function.span.last_line - function.span.line + 1 >= FEWEST_LINES
                && !function.name.starts_with('_') && file.new.ships(function.span)
                && !known.contains(&function.name)
                // A renamed function keeps its body.
                && (function.span.line..function.span.last_line).take(3).all(|line| file.new.is_changed(file.new.line(line)))
        };
        let mut functions = file.new.functions().filter(is_new);
        let first = functions.next()?;
        let message = match functions.count() {
            0 => format!("`{}` is new, and the change touches no test", first.name),
            more => {
                format!("`{}` and {more} more are new, and the change touches no test", first.name)
            }
        };
        Some(file.finding(
            Rule::UntestedChange,
            file.new.line(first.span.line),
            message,
            "Add a test that fails without it.",
        ))
    };
    candidates.iter().filter_map(|file| finding(file)).collect()
}

fn may_gain_function(file: &File) -> bool {
    let mut added = file.change.hunks.iter().flat_map(Hunk::added);
    file.new.role == Role::Product
        && file.new.language.is_some_and(|language| {
            added.any(|line| prefilter::may_open_public_function(language, &line.text))
        })
}

#[cfg(test)]
mod tests {
    use super::{super::support::testing::*, check};

    const PAY: &str =
        "def pay(order):\n    if order.paid:\n        return\n    send(order)\n    log(order)\n";

    #[test]
    fn a_new_function_wants_a_test_and_a_moved_or_renamed_one_does_not() {
        let added = ("a.py", "", PAY);
        assert_snapshot!(flagged(check, [added]));
        assert_quiet(
            check,
            [("test_a.py", "", "pay(1)\n"), ("b.py", PAY, "")]
                .map(|other| change_of(&[added, other])),
        );
        assert_quiet(check, [("a.py", PAY, &*PAY.replace("pay(", "settle("))]);
        let inline = "pub fn pay() {\n a();\n b();\n c();\n}\n#[test]\nfn pays() { pay() }\n";
        assert_quiet(check, [("a.rs", inline)]);
    }
}
