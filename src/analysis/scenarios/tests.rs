use super::*;
use crate::domain::{
    checks::run::{Ending, OwnRun},
    spec::requirement::Spec,
};

const TEST: &str = "def test_empty_month():\n    assert export([]) == ''\n";
const GREEN: &str = "1 passed in 0.01s";
const UNPROVEN: &str = "does: scenario \"Empty month\" is unproven";
const FAILS: &str = "does: scenario \"Empty month\" fails";

fn run(command: &str, output: &str) -> OwnRun {
    OwnRun {
        command: command.to_owned(),
        ending: Ending::Exited(output.contains("failed").into()),
        output: output.to_owned(),
        is_cut: false,
        disturbed: Vec::new(),
    }
}

/// The summaries for F1, whose one scenario is "Empty month", tagged `@no-rows`.
fn reasons(file: &str, source: &str, command: &str, output: &str) -> Vec<String> {
    let place = |line| Location::new("spec.md", line);
    let requirement =
        |id: &str| Requirement { id: id.into(), text: String::new(), location: place(1) };
    let scenario = |name: &str, id: &str, line| Scenario {
        name: name.to_owned(),
        steps: Vec::new(),
        tags: vec![id.to_owned()],
        requirements: vec![id.into()],
        location: place(line),
    };
    let mut spec = Spec {
        requirements: ["F1", "F1.2", "F2"].map(requirement).into(),
        scenarios: vec![scenario("Empty month", "F1", 2), scenario("Empty month as PDF", "F2", 3)],
        ..Spec::default()
    };
    spec.scenarios[0].tags.push("no-rows".to_owned());
    let question = Question {
        spec: &spec,
        target: &spec.requirements[0],

        traced: &[],
        runs: &[run(command, output)],
    };
    question
        .answer(cases_in(file, source))
        .reasons
        .into_iter()
        .map(|reason| reason.summary)
        .collect()
}

fn pytest(source: &str, command: &str, output: &str) -> Vec<String> {
    reasons("tests/test_a.py", source, command, output)
}

#[test]
fn a_test_is_bound_by_name_tag_or_id() {
    for head in [
        "def test_empty_month():",
        "def test_month_is_empty():",
        "def test_f1_export():",
        "# F1\ndef test_a():",
        "@pytest.mark.no_rows\ndef test_a():",
        "def test_a():\n    \"\"\"Scenario: empty month\"\"\"",
    ] {
        assert_eq!(
            pytest(&format!("{head}\n    assert a()\n"), "pytest", GREEN),
            [""; 0],
            "{head}"
        );
    }
}

#[test]
fn another_requirements_test_neither_proves_nor_fails_it() {
    for name in ["test_empty_month_as_pdf", "test_f1_2_export", "test_f2_empty_month", "test_f10"] {
        let other = format!("def {name}():\n    assert a()\n");
        assert_eq!(pytest(&other, "pytest", GREEN), [UNPROVEN], "{name}");
        let output = format!(
            "PASSED tests/test_a.py::test_empty_month\nFAILED tests/test_a.py::{name}\n\
             1 failed, 1 passed in 0.01s"
        );
        assert_eq!(pytest(&format!("{TEST}{other}"), "pytest", &output), [""; 0], "{name}");
    }
}

#[test]
fn a_green_run_proves_only_what_it_must_have_run() {
    assert_eq!(pytest(TEST, "make test", GREEN), [""; 0]);
    let two = format!("{TEST}def test_b():\n    assert b()\n");
    let skipped = format!("@pytest.mark.skip\n{TEST}");
    for (source, command, output) in [
        (TEST, "pytest -k other", GREEN),
        (TEST, "pytest tests/test_b.py", GREEN),
        (TEST, "cd web && pytest", GREEN),
        (TEST, "pytest", "no tests ran in 0.01s"),
        (TEST, "pytest", "1 passed, 1 skipped in 0.01s"),
        (TEST, "pytest", "PASSED tests/test_b.py::test_b\n1 passed in 0.01s"),
        (TEST, "true", ""),
        (TEST, "cargo test", "test result: ok. 4 passed; 0 failed; 0 ignored"),
        (&two, "make test", GREEN),
        (&skipped, "pytest", "3 passed, 1 skipped in 0.01s"),
        ("def test_empty_month():\n    pass\n", "pytest", GREEN),
    ] {
        assert_eq!(pytest(source, command, output), [UNPROVEN], "{source} {command} {output}");
    }
}

#[test]
fn a_failure_is_found_under_each_runners_name_for_it() {
    let rust = "mod tests {\n#[test]\nfn empty_month() { assert!(a()); }\n}";
    for (file, source, output) in [
        ("tests/test_a.py", TEST, "FAILED tests/test_a.py::test_empty_month[0]\n1 failed in 0.01s"),
        ("src/a.rs", rust, "test a::tests::empty_month ... FAILED"),
        ("a.test.ts", "it('empty month', () => { a() })", " FAIL  a.test.ts > empty month"),
        ("run.sh", "", "TAP version 13\n1..1\nnot ok 1 - empty month"),
    ] {
        assert_eq!(reasons(file, source, "make test", output), [FAILS], "{file}");
    }
}

#[test]
fn only_the_failing_tests_own_section_is_quoted() {
    let output = "___ test_empty_month ___\n    def test_empty_month():\n>   assert a\nE   assert 0\n\
        ___ test_other ___\nE   other\nFAILED tests/test_a.py::test_empty_month\n2 failed in 0.01s";
    let runs = [run("pytest", output)];
    let results = Results::of(&runs, cases_in("tests/test_a.py", TEST));
    let quoted = results.failure_of(&results.cases[0], &Location::new("spec.md", 1));
    assert_eq!(quoted[1].text, ">   assert a\nE   assert 0");
}
