//! `evaluate`, on a small task with a contract.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::{
    screens::Dashboard,
    support::{column, session::Session, world::World},
    verify::with_checks,
};

const FILE: &str = "docs/plans/2026-03-01-export-contract.md";
const EVALUATE: &str = "evaluate --contract docs/plans/2026-03-01-export-contract.md --task 2";
const CONTRACT: &str = "# Export\n\n## Task 1: Rows\n### Acceptance Criteria\n- [x] AC-1.1: rows are sorted by date\n\n\
    ## Task 2: CSV writer\n### Acceptance Criteria\n- [ ] AC-2.1: an empty month yields only the header row\n\
    - [ ] AC-2.2: a field with a comma is quoted\n### Architectural Constraints\n\
    - Code in `src/export/` must not import from `src/ui/`\n### Regression Guard\n- AC-1.1 still holds\n";
const CODE: &str = "def write_csv(rows):\n    return [HEADER] + [quote(row) for row in rows]\n\n\n\
    def quote(field):\n    return f'\"{field}\"' if ',' in field else field\n";
const TESTS: &str = "def test_empty_month_yields_header():\n    assert write_csv([]) == [HEADER]\n\n\n\
    def test_comma_is_quoted():\n    assert quote('a,b') == '\"a,b\"'\n";
/// Passes each test that stands in the tree.
const SUITE: &str = r#"tests = '''grep -o '^def test_[a-z_]*' tests/*.py /dev/null | sed 's/^/PASSED /;s/:def /::/' > ../named
cat ../named; echo "$(wc -l < ../named | tr -d ' ') passed in 0.10s"'''"#;

fn task(contract: &str, more_checks: &str, more_files: &[(&str, &str)]) -> World {
    let sorted = "def test_rows_sorted_by_date():\n    assert order([2, 1]) == [1, 2]\n";
    let files = [
        (FILE, contract),
        ("tests/test_rows.py", sorted),
        ("src/rows.py", "def order(rows):\n    return sorted(rows)\n"),
    ];
    let world = with_checks(&format!("{SUITE}\n{more_checks}"), &[&files, more_files].concat());
    world.write("src/export/writer.py", CODE);
    world.write("tests/test_writer.py", TESTS);
    world
}

fn compliance<'a>(report: &'a Value, name: &str) -> &'a Value {
    &report["layer_results"]["contract_compliance"][name]
}

/// A judge that gives these scores, and has nothing to say on any other question.
fn with_judge(world: &World, scores: [&str; 4]) -> String {
    let aspects =
        ["functionality", "regression", "code_quality", "test_coverage"].into_iter().zip(scores);
    let answer = |(aspect, score)| json!({"file": "src/export/writer.py", "line": 1, "quote": "def write_csv(rows):", "reason": "As read.", "aspect": aspect, "score": score});
    world.write("../scores.json", aspects.map(answer).collect::<Value>().to_string());
    let script = format!(
        r#"answers=[]; if grep -q 'four aspects'; then answers=$(cat {}/scores.json); fi; echo "{{\"token\":\"$DAWNWATCH_JUDGE_TOKEN\",\"answers\":$answers}}" # {scores:?}"#,
        world.home.display()
    );
    world.write("../judge.toml", format!("[judge]\ncommand = '''{script} '''\n"));
    format!("{EVALUATE} --config ../judge.toml")
}

#[test]
fn sound_work_is_cited_and_undecided_until_a_judge_scores_it() {
    let world = task(CONTRACT, "", &[]);
    let before = world.git("status --porcelain");
    let report = world.json(EVALUATE);
    assert_eq!(
        (&report["verdict"], world.run(EVALUATE).status),
        (&json!("UNDECIDED"), 3),
        "{report}"
    );
    assert_eq!(
        compliance(&report, "AC-2.2")["evidence"],
        "quote (src/export/writer.py:5); test_comma_is_quoted (tests/test_writer.py:5) passed"
    );
    assert_eq!(
        (compliance(&report, "AC-1.1"), &compliance(&report, "constraints")["status"]),
        (&Value::Null, &json!("PASS"))
    );
    assert_eq!(report["regression_guards"]["status"], "PASS");
    assert_eq!(report["layer_results"]["automated_checks"]["tests"]["count"], 3);
    assert_eq!(report["layer_results"]["quality_scores"]["functionality"], Value::Null);
    assert_eq!(world.git("status --porcelain"), before);

    assert_eq!(world.run(&with_judge(&world, ["8", "9", "6", "PASS"])).status, 0);
    assert_eq!(world.run(&with_judge(&world, ["8", "great", "6", "PASS"])).status, 3);
    let low = world.json(&with_judge(&world, ["10", "8", "10", "PASS"]));
    assert_eq!(
        (&low["verdict"], &low["layer_results"]["quality_scores"]["regression"]),
        (&json!("FAIL"), &json!(8))
    );
    let frame = Dashboard::on(world, (100, 50)).press("4⏎");
    assert!(
        frame.contains("FAIL for task 2") && frame.contains("regression: 8, and the floor is 9"),
        "{frame}"
    );
}

#[test]
fn a_hard_check_that_fails_skips_the_rest() {
    let world = task(CONTRACT, "lint = 'false'", &[]);
    let report = world.json(EVALUATE);
    assert_eq!(
        (&report["verdict"], &report["blocking_issues"]),
        (&json!("FAIL"), &json!(["lint: exit status 1"]))
    );
    assert_eq!(report["layer_results"]["stub_detection"]["status"], "skipped");

    let world = task(CONTRACT, "", &[]);
    world.write("tests/test_rows.py", "");
    assert_eq!(
        world.json(EVALUATE)["layer_results"]["automated_checks"]["regression"]["status"],
        "failed"
    );
}

#[test]
fn a_stub_a_missing_test_and_a_broken_constraint_each_fail_with_their_place() {
    let world = task(CONTRACT, "", &[]);
    world.write(
        "src/export/writer.py",
        format!(
            "from ui import theme\n{CODE}\n\ndef flush(rows):\n    raise NotImplementedError\n"
        ),
    );
    world.write(
        "tests/test_writer.py",
        TESTS.replace("test_comma_is_quoted", "test_something_else"),
    );
    world.write(
        "src/colours.py",
        "def dark_palette(hue):\n    return invert_brightness(hue, contrast, saturation)\n",
    );
    let report = world.json(&with_judge(&world, ["10", "10", "10", "PASS"]));
    assert_eq!(
        report["layer_results"]["stub_detection"]["findings"],
        json!(["src/export/writer.py:11 - `flush` fails as not implemented"])
    );
    assert!(compliance(&report, "AC-2.2")["reason"].as_str().unwrap().contains("no test is bound"));
    assert_eq!(column(&compliance(&report, "constraints")["items"], "line"), ["1"]);
    assert_eq!(column(&report["unasked"], "file"), ["src/colours.py"]);
    assert_eq!(report["blocking_issues"].as_array().unwrap().len(), 3);

    assert_eq!(world.run("override --rule constraint-broken --reason agreed").status, 0);
    assert_eq!(compliance(&world.json(EVALUATE), "constraints")["status"], "PASS");
}

#[test]
fn what_rules_cannot_settle_is_not_judged() {
    let contract = CONTRACT
        .replace("must not import from `src/ui/`", "stays easy to read")
        .replace("the header row", "the header row of 12 columns");
    let report = task(&contract, "", &[]).json(EVALUATE);
    assert_eq!(
        ["constraints", "AC-2.1"].map(|name| compliance(&report, name)["status"].clone()),
        ["not judged"; 2]
    );
}

#[test]
fn each_criterion_needs_a_scenario_that_passed_by_its_own_method() {
    let scenario = |number, name: &str, method: &str| {
        format!(
            "### Scenario 2.{number}: {name}\n- **When** it is written\n- **Verification method:** {method}\n\n"
        )
    };
    let first = scenario(1, "empty month yields header", "unit test");
    let statuses = |second: &str| {
        let report = task(
            CONTRACT,
            "",
            &[("docs/plans/2026-03-01-export-sdd-spec.md", &format!("## Task 2\n{first}{second}"))],
        )
        .json(EVALUATE);
        let scenarios = compliance(&report, "sdd_compliance");
        [&scenarios["scenario-2.1"], &scenarios["scenario-2.2"], compliance(&report, "AC-2.2")]
            .map(|result| result["status"].as_str().unwrap_or("none").to_owned())
    };
    assert_eq!(statuses(""), ["PASS", "none", "FAIL"]);
    assert_eq!(statuses(&scenario(2, "comma is quoted", "unit test")), ["PASS"; 3]);
    assert_eq!(statuses(&scenario(2, "comma is quoted", "browser test")), ["PASS", "FAIL", "FAIL"]);
}

#[test]
fn a_wrong_contract_or_task_is_refused_before_anything_runs() {
    let world = task(CONTRACT, "", &[]);
    for (line, told) in [
        (EVALUATE.replace("task 2", "task 7"), "name one of 1, 2"),
        ("evaluate --contract README.md".into(), "no acceptance criterion"),
        ("evaluate --contract no.md".into(), "cannot read"),
    ] {
        let outcome = world.run(&line);
        assert!(outcome.status == 2 && outcome.stderr.contains(told), "{}", outcome.stderr);
    }
    assert!(!world.home.join("named").exists());
}

/// Checks the report on a criterion about a page, whose server is gone afterwards.
fn served(check: impl Fn(&serde_json::Value)) {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    let server = format!(
        "[checks.server]\ncommand = 'python3 -m http.server {} --bind 127.0.0.1'\nurl = 'http://{address}/'\n\
         browser_tests = 'echo 1 passed in 0.10s'\n",
        address.port()
    );
    let world = task(
        &CONTRACT.replace("is quoted", "is quoted on the page `/report.html`"),
        &server,
        &[("report.html", "<h1>Report</h1>")],
    );
    assert!(
        world.json(EVALUATE)["server"]["dev_server"]["reason"]
            .as_str()
            .unwrap()
            .contains("something else already listens")
    );
    drop(taken);
    let report = world.json(EVALUATE);
    assert_eq!(report["server"]["browser_tests"]["status"], "PASS", "{report}");
    check(&report);
    assert!(std::net::TcpStream::connect(address).is_err());
}

#[test]
fn a_page_gets_a_server_and_a_missing_screenshot_is_explained() {
    served(|report| {
        let is_taken = compliance(report, "AC-2.2")["screenshots"][0].is_string();
        assert_ne!(is_taken, report["not_read"].to_string().contains("on PATH"), "{report}");
    });
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_gets_a_screenshot() {
    served(|report| {
        let path = compliance(report, "AC-2.2")["screenshots"][0].clone();
        let path = path.as_str().expect("install Chromium, and put it on PATH");
        assert!(std::fs::read(path).unwrap().starts_with(b"\x89PNG"));
    });
}

#[test]
fn a_harness_s_own_evaluations_are_shown_and_count_for_nothing() {
    let world = task(CONTRACT, "", &[]);
    world.commit("task-2: CSV writer — attempt 1 checkpoint");
    Session::new(&world).finish("```json\n{\"verdict\": \"PASS\", \"blocking_issues\": []}\n```");
    let report = world.json("check");
    assert_eq!(
        column(&report["harness_verdicts"], "text"),
        ["evaluator PASS", "task-2: CSV writer — attempt 1 checkpoint (its evaluation failed)"]
    );
    assert_eq!(report["verdict"], "CLEAR");
}
