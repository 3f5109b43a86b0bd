//! New public functions in a change that touches no test.

use std::collections::HashSet;

use super::support::{File, Subject};
use crate::{
    domain::{finding::Finding, path::FileKind, rule::Rule},
    syntax::model::{Symbol, Visibility},
};

/// A shorter function is mostly plumbing.
const FEWEST_LINES: u32 = 5;

pub fn check(subject: &Subject) -> Vec<Finding> {
    let touches_tests = subject.files.iter().any(|file| {
        file.change.path.kind() == FileKind::Test && !file.new.changed.is_empty()
            || file.new.changed_lines().any(|line| file.new.is_test_code(line))
    });
    if touches_tests {
        return Vec::new();
    }
    let known: HashSet<_> = subject
        .files
        .iter()
        .flat_map(|file| file.old.functions())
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
    subject.files.iter().filter_map(|file| finding(file)).collect()
}

#[cfg(test)]
mod tests {
    use super::{super::support::verdict, check};

    const PAY: &str =
        "def pay(order):\n    if order.paid:\n        return\n    send(order)\n    log(order)\n";

    #[test]
    fn a_new_function_wants_a_test_and_a_moved_or_renamed_one_does_not() {
        assert_eq!(verdict(check, &[("a.py", "", PAY)]), "LOW");
        assert_eq!(verdict(check, &[("a.py", "", PAY), ("test_a.py", "", "pay(1)\n")]), "");
        assert_eq!(verdict(check, &[("a.py", "", PAY), ("b.py", PAY, "")]), "");
        assert_eq!(verdict(check, &[("a.py", PAY, &PAY.replace("pay(", "settle("))]), "");
        let inline = "pub fn pay() {\n a();\n b();\n c();\n}\n#[test]\nfn pays() { pay() }\n";
        assert_eq!(verdict(check, &[("a.rs", "", inline)]), "");
    }
}
