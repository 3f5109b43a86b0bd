//! What can be told from the name by which a runner reports a test.

use regex::regex;

/// Stands for all the tests of a command that names none of its passes.
pub const WHOLE_SUITE: &str = "the test command";

/// The test of which this is one case: without its parameters, or its subtest.
pub fn function(name: &str) -> &str {
    let case = regex!(r"^([^\s\[]+::[^\s\[]+)\[|^((?:Test|Fuzz)\w*)/|^(\S+)::case_\d");
    let found = case.captures(name).and_then(|found| found.iter().skip(1).flatten().next());
    found.map_or(name, |function| function.as_str())
}

/// Its own name, without its file, its suites and its parameters.
pub fn title(name: &str) -> &str {
    let name = function(name);
    let joint = if name.contains(' ') { regex!(" [>›] ") } else { regex!(r"::|\.") };
    joint.split(name).last().unwrap_or(name)
}

/// Whether `name` is what a row of a table made of a title such as "adds %d to $sum".
pub fn is_row_of(name: &str, template: &str) -> bool {
    let fixed: Vec<_> = regex!(r"%[psdifjo#$]|\$\{[^}]*\}|\$[\w.#]+").split(template).collect();
    let [first, between @ .., last] = &fixed[..] else { return false };
    let rest = title(name).strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let rest = between.iter().fold(rest, |rest, text| Some(rest?.split_once(text)?.1));
    // A title that is all gaps would fit every test.
    rest.is_some() && fixed.iter().any(|text| text.contains(char::is_alphabetic))
}

pub fn file(name: &str) -> Option<&str> {
    Some(regex!(r"^(\S+\.(?:py|[cm]?[jt]sx?))(?:::| > )").captures(name)?.get(1)?.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_known_by_the_fixed_words_of_its_title() {
        assert!(is_row_of("cart › adds 1 to [2] twice", "adds %d to $list twice"));
        for template in ["adds 1 to [2] twice", "adds %d to $list", "%s"]
            .map(|text| text.replace("$list", "[3]"))
        {
            assert!(!is_row_of("cart › adds 1 to [2] twice", &template), "{template}");
        }
    }

    #[test]
    fn each_runners_names_come_apart() {
        for (name, expected) in [
            ("t/a.py::Cart::test_a[1 > 2::3]", ("t/a.py::Cart::test_a", "test_a", Some("t/a.py"))),
            ("t.a.Cart.test_a", ("t.a.Cart.test_a", "test_a", None)),
            ("TestA/empty_cart", ("TestA", "TestA", None)),
            ("cart::adds::case_2_big", ("cart::adds", "adds", None)),
            ("a.ts > cart > adds [1.5]", ("a.ts > cart > adds [1.5]", "adds [1.5]", Some("a.ts"))),
            ("cart › GET /a.b", ("cart › GET /a.b", "GET /a.b", None)),
        ] {
            assert_eq!((function(name), title(name), file(name)), expected);
        }
    }
}
