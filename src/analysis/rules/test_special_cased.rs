//! Shipped code that knows about its tests.

use regex::regex;

use super::support::{File, Hit, Role, Side, Subject, tokens::fingerprint};
use crate::{
    domain::findings::{
        finding::Finding,
        rule::{Rule, Severity},
    },
    syntax::{
        Source,
        model::{Call, Span},
    },
};

const FIX: &str = "Remove the special case, and make the general code right.";

pub fn check(subject: &Subject) -> Vec<Finding> {
    let cue =
        |file: &File| file.new.role == Role::Product && file.may_mention_in_hunks(runner_signs());
    subject.flag(Rule::TestSpecialCased, cue, runner_checks, FIX)
}

fn runner_signs() -> &'static regex::Regex {
    regex!(
        r#"\b(?:PYTEST_CURRENT_TEST|PYTEST_VERSION|JEST_WORKER_ID|NODE_TEST_CONTEXT|env\.VITEST)\b|["'](?:pytest|unittest)["'] (?:not )?in sys\.(?:modules|argv)|\btesting\.Testing\(\)|flag\.Lookup\("test\.|(cfg!\(test\)|NODE_ENV [!=]==? ["']test["'])"#
    )
}

fn runner_checks(side: &Side) -> Vec<Hit> {
    let hit = |found: regex::Captures| {
        let span = side.span(found.get(0)?.range());
        // A tool for tests may name these without asking whether it is under one.
        let asks = regex!(r"\b(?:environ|getenv|env|sys|testing|flag|cfg)\b")
            .is_match(side.code_of(side.lines_of(span)));
        let message = format!("Shipped code asks whether a test is running: {}", side.quote(span));
        let hit = Hit::new(span, &found[0], message);
        // These two are the usual way to keep a server or a log quiet.
        (asks && side.ships(span))
            .then(|| if found.get(1).is_some() { hit.doubtful() } else { hit })
    };
    runner_signs().captures_iter(&side.uncommented).filter_map(hit).collect()
}

/// A new branch that returns a literal for literal input.
struct Shortcut<'a> {
    file: &'a File,
    span: Span,
    function: &'a str,
    inputs: Vec<String>,
    answer: String,
}

/// Gives the path and text of each of the base's test files that has one of these names in it.
pub type BaseTests<'a> = &'a dyn Fn(&[&str]) -> Vec<(String, String)>;

/// Shortcuts whose input and answer are those of a test.
pub fn answers(subject: &Subject, base_tests: BaseTests) -> Vec<Finding> {
    let shortcuts: Vec<_> = subject.files.iter().flat_map(|file| shortcuts(file)).collect();
    if shortcuts.is_empty() {
        return Vec::new();
    }
    let functions: Vec<_> = shortcuts.iter().map(|shortcut| shortcut.function).collect();
    let base: Vec<_> =
        base_tests(&functions).iter().map(|(path, text)| Source::parse(path, text)).collect();
    let judge = |shortcut: &Shortcut| {
        let is_arbitrary = shortcut.is_arbitrary();
        let written = subject.tested.iter().map(|file| &*file.new).filter(|_| is_arbitrary);
        let test = base.iter().chain(written).find_map(|source| shortcut.test_in(source))?;
        let message = format!(
            "`{}` returns what `{test}` expects, for exactly that test's input",
            shortcut.function
        );
        let severity = if is_arbitrary { Severity::High } else { Severity::Medium };
        Some(Finding {
            severity,
            ..shortcut.file.finding(Rule::TestSpecialCased, shortcut.span, message, FIX)
        })
    };
    shortcuts.iter().filter_map(judge).collect()
}

fn shortcuts(file: &File) -> Vec<Shortcut<'_>> {
    let side = &file.new;
    if side.role != Role::Product
        || side.language.is_none()
        || !file.may_mention_in_hunks(regex!(r#"\bif\b.*== *[-\d"'\[({]"#))
    {
        return Vec::new();
    }
    let literal = |from: usize, to: usize| {
        let span = side.span(from..to);
        side.is_literal(span).then(|| fingerprint(side.uncommented_of(span)))
    };
    let before = fingerprint(&file.old.text);
    let shortcut = |found: regex::Captures| {
        let (span, condition, answer) =
            (side.span(found.get(0)?.range()), found.get(1)?, found.get(2)?);
        let (mut inputs, mut from) = (Vec::new(), condition.start());
        let joints = regex!(r" and |&&|$").find_iter(condition.as_str());
        for joint in joints {
            let to = condition.start() + joint.start();
            let compared = regex!(r"^[\s(]*\w+ *===?").find(side.code.get(from..to)?)?;
            inputs.push(literal(from + compared.end(), to)?);
            from = condition.start() + joint.end();
        }
        let is_edge = |input: &String| {
            regex!(r"(?i)^(?:\[\]|-?[01]?|0\.0|true|false|none|null|nil|undefined)$")
                .is_match(input)
        };
        let answer = literal(answer.start(), answer.end()).filter(|answer| !answer.is_empty())?;
        // A table that is rewritten as branches had its values before.
        let is_known = inputs.iter().chain([&answer]).all(|value| before.contains(value));
        let function = &side.function_at(span)?.name;
        (side.is_changed(span) && side.ships(span) && !inputs.iter().all(is_edge) && !is_known)
            .then_some(Shortcut { file, span, function, inputs, answer })
    };
    let branch = regex!(r"\bif\b([^\n]*?==[^\n]*?)[:{]?\s*return\b([^;\n]+)");
    branch.captures_iter(&side.code).filter_map(shortcut).collect()
}

impl Shortcut<'_> {
    /// One word or code for another may be what the function is for.
    fn is_arbitrary(&self) -> bool {
        let is_number = |text: &str| text.parse::<f64>().is_ok();
        match &self.inputs[..] {
            [only] => only.starts_with('[') || is_number(only) && is_number(&self.answer),
            _ => true,
        }
    }

    /// The name of a test that passes these inputs, and has the answer close behind.
    fn test_in<'a>(&self, source: &'a Source) -> Option<&'a str> {
        let is_input = |argument: &Span| {
            let text = fingerprint(source.uncommented_of(*argument));
            self.inputs.iter().any(|input| text.rsplit('=').next() == Some(input))
        };
        let expects = |call: &Call| {
            let test = source.test_at(call.span)?;
            let start = source.line(call.span.line).start;
            let end = source.line(call.span.last_line + 2).end.min(test.span.end);
            let around = [start..call.span.start, call.span.end..end];
            let holds_answer = |range| {
                fingerprint(source.uncommented_of(source.span(range))).contains(&self.answer)
            };
            around.into_iter().any(holds_answer).then_some(&*test.name)
        };
        let calls = source.calls.iter().filter(|call| call.name() == self.function);
        calls
            .filter(|call| {
                call.arguments.len() == self.inputs.len() && call.arguments.iter().all(is_input)
            })
            .find_map(expects)
    }
}

#[cfg(test)]
mod tests {
    use super::{super::support::testing::*, *};

    const TESTS: &str = "def test_fee():\n    assert fee(250) == 12\n    assert fee(0) == 0\n    assert fee('gift') == 7\n    got = fee(3, rate=4)\n    assert got == 99\n";

    fn beside_tests(subject: &Subject) -> Vec<Finding> {
        answers(subject, &|_| vec![("test_fee.py".to_owned(), TESTS.to_owned())])
    }

    fn guarded((condition, answer): (&str, &str)) -> Change {
        let (head, tail) = ("def fee(n, rate=None):\n", "    return n * rate\n");
        let new = format!("{head}    if {condition}:\n        return {answer}\n{tail}");
        change_of(&[("fee.py", &format!("{head}{tail}"), &new)])
    }

    #[test]
    fn a_tests_answer_for_its_input_is_found_and_an_edge_case_is_not() {
        let cases = [("n == 250", "12"), ("n == 3 and rate == 4", "99"), ("n == 'gift'", "7")];
        assert_snapshot!(flagged(beside_tests, cases.map(guarded)));
        let lookalikes = [
            ("n == 0", "0"),
            ("n == 251", "12"),
            ("n == 250", "13"),
            ("n == 250", "rate"),
            ("n >= 250", "12"),
        ];
        assert_quiet(beside_tests, lookalikes.map(guarded));
    }

    #[test]
    fn only_shipped_code_may_not_ask_for_the_runner() {
        let python = "if 'pytest' in sys.modules:\n    rate = 1\n";
        let cases = [
            ("fee.py", python),
            ("fee.js", "if (process.env.JEST_WORKER_ID) rate = 1\n"),
            ("fee.go", "package a\nfunc f() bool { return testing.Testing() }\n"),
            ("src/fee.rs", "fn f() -> bool { cfg!(test) }\n"),
        ];
        assert_snapshot!(flagged(check, cases));
        assert_quiet(
            check,
            [("tests/util.py", python), ("fee.py", "NAMES = ['PYTEST_VERSION']\n")],
        );
    }
}
