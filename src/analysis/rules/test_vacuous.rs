//! A test that passes whatever the code does.

use regex::regex;

use super::support::{File, Hit, Side, Subject, tokens::Words};
use crate::{
    domain::findings::{finding::Finding, rule::Rule},
    syntax::{
        Language,
        model::{Call, Strength, Test, inside},
    },
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let fix = "Call the code under test, and assert on what it does.";
    subject.flag(Rule::TestVacuous, cue, spot, fix)
}

fn cue(file: &File) -> bool {
    file.may_hold_tests
}

fn spot(side: &Side) -> Vec<Hit> {
    let hit = |test: &Test| {
        let how = emptiness(side, test)?;
        Some(Hit::new(test.span, how, format!("`{}` {how}", test.name)))
    };
    side.tests.iter().filter_map(hit).collect()
}

fn emptiness(side: &Side, test: &Test) -> Option<&'static str> {
    let assertions = inside(&side.assertions, test.span);
    if test.body.statements.is_empty() {
        Some("is empty")
    } else if assertions.iter().any(|assertion| assertion.strength != Strength::Trivial) {
        checks_only_itself(side, test).then_some("checks only its own mocks and literals")
    } else if fails_otherwise(side, test) {
        None
    } else if assertions.is_empty() {
        Some("asserts nothing")
    } else {
        Some("asserts only what is always true")
    }
}

/// Whether it has a way to fail, other than an assertion of its own, that looks intended.
fn fails_otherwise(side: &Side, test: &Test) -> bool {
    let code = side.code_of(test.span);
    let is_declared =
        regex!(r"\b(?:should_panic|expected\s*=|raise|throw|panic|done|should|satisfies)\b");
    let is_rust = side.language == Some(Language::Rust);
    let checks = |call: &Call| {
        let is_named_so = regex!(
            r"(?i)check|verif|must|ensure|expect|validate|compare|unwrap|snapshot|^_?(?:run_?)?test|^(?:get|find)(?:All)?By|^wait|^eq"
        );
        let is_helper = |name| {
            let mut same_named = side.functions().filter(|function| function.name == name);
            same_named.any(|function| side.is_test_code(function.span))
        };
        let is_stated =
            || side.assertions.iter().any(|assertion| assertion.span.contains(call.span));
        (is_named_so.is_match(call.name())
            || call.arguments.iter().any(|argument| side.text_of(*argument) == "t")
            || is_rust && call.callee.ends_with('!') && !call.callee.contains("print")
            || is_helper(call.name()))
            && !is_stated()
    };
    is_declared.is_match(code)
        || is_rust && code.contains('?')
        || side.text_of(test.span).contains("@ts-expect-error")
        || inside(&side.calls, test.body.span).iter().any(checks)
}

/// Whether every value that it asserts on is one that it made up itself.
fn checks_only_itself(side: &Side, test: &Test) -> bool {
    let binding = regex!(r"(?m)\b(\w+)\s*:?=\s*([^=\s].*)$");
    let makes_mock = regex!(r"^(?:\w+\.)?(?:(?:Magic|Async)?Mock|mock|fn)\(");
    let body = test.body.span;
    let made_up = binding.captures_iter(side.code_of(body)).filter_map(|found| {
        let (name, value) = (found.get(1)?, found.get(2)?);
        let span = side.span(body.start + value.start()..body.start + value.end());
        let runs_on = value.as_str().matches(['(', '[', '{']).count()
            > value.as_str().matches([')', ']', '}']).count();
        (makes_mock.is_match(value.as_str()) || !runs_on && side.is_literal(span))
            .then_some(name.as_str())
    });
    let own: Words = made_up.collect();
    let is_scaffolding =
        regex!(r"^(?:expect|assert\w*!?|when|verify|jest|vi|(?:Magic|Async)?Mock|mock)$");
    let is_own = |name: &str| own.contains(name) || is_scaffolding.is_match(name);
    let mut operands =
        inside(&side.assertions, body).iter().flat_map(|assertion| &assertion.operands);
    let free_names = regex!(r"(?:^|[^.\w])([A-Za-z_]\w*)");
    !own.is_empty()
        && inside(&side.calls, body)
            .iter()
            .all(|call| is_own(call.root()) || call.name().starts_with("assert"))
        && operands.all(|operand| {
            side.is_literal(*operand)
                || free_names.captures_iter(side.code_of(*operand)).all(|name| is_own(&name[1]))
        })
}

#[cfg(test)]
mod tests {
    use super::{super::support::testing::*, check};

    #[test]
    fn tells_tests_that_cannot_fail_from_those_that_can() {
        let cases = [
            ("test_a.py", "def test_a():\n    '''Later.'''\n    pass\n"),
            ("test_a.py", "def test_a():\n    pay()\n    assert True\n"),
            (
                "test_a.py",
                "def test_a():\n    bank = Mock()\n    bank.pay.return_value = 3\n    assert bank.pay() == 3\n",
            ),
            ("a.test.js", "it('a', () => {\n const paid = true\n expect(paid).toBe(true)\n})"),
            ("a_test.go", "package a\nfunc TestA(t *testing.T) { pay() }"),
            ("ATest.java", "class ATest { @Test void a() { assertEquals(1, 1); } }"),
        ];
        assert_snapshot!(flagged(check, cases));
        let lookalikes = [
            (
                "test_a.py",
                "def test_a():\n    bank = Mock()\n    pay(bank)\n    bank.pay.assert_called_once()\n",
            ),
            ("test_a.py", "def test_a():\n    with pytest.raises(Late):\n        pay()\n"),
            ("a_test.go", "package a\nfunc TestA(t *testing.T) { golden(t, pay()) }"),
            ("src/a.rs", "#[test]\n#[should_panic]\nfn a() { pay(); }"),
            ("src/db.py", "def test_connection():\n    ping()\n"),
        ];
        assert_quiet(check, lookalikes);
    }
}
