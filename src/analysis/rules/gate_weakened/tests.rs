use super::check;
use crate::analysis::rules::support::testing::*;

const CI: &str = ".github/workflows/ci.yml";
const STEPS: &str = "jobs:\n  all:\n    steps:\n      - run: cargo clippy -- -D warnings\n      - run: cargo test\n      - run: gh release delete old\n";

#[test]
fn a_step_that_is_removed_or_may_fail_blocks() {
    let cases = [
        ("      - run: cargo test\n", ""),
        ("- run: cargo test", "# - run: cargo test"),
        ("cargo test", "cargo test || true"),
        ("cargo test\n", "cargo test\n        continue-on-error: true\n"),
        ("  all:\n", "  all:\n    if: false\n"),
        (" -- -D warnings", ""),
    ];
    assert_snapshot!(flagged(check, cases.map(|(from, to)| replaced((CI, STEPS, from, to)))));
    let cases = [
        (CI, "run: mvn verify\n", "verify", "verify -DskipTests"),
        ("package.json", "{\n\"test\": \"jest --ci\"\n}", "jest --ci", "exit 0"),
    ];
    assert_snapshot!(flagged(check, cases.map(replaced)));
}

#[test]
fn other_steps_and_other_runners_are_no_finding() {
    let cases = [
        ("delete old", "delete old || true"),
        ("delete old\n", "delete old\n        continue-on-error: true\n"),
        ("cargo test", "cargo nextest run"),
    ];
    assert_quiet(check, cases.map(|(from, to)| replaced((CI, STEPS, from, to))));
    assert_quiet(check, [change_of(&[(CI, STEPS, ""), (".github/workflows/all.yml", "", STEPS)])]);
}

#[test]
fn a_script_is_read_as_a_command() {
    let script = |to| replaced(("package.json", "{\n\"test\": \"jest --ci\"\n}", "jest --ci", to));
    assert_quiet(check, ["node --import tsx --test", "echo start && jest"].map(script));
    let first = ("pytest.ini", "[pytest]\naddopts = --deselect tests/test_a.py::test_b\n");
    assert_snapshot!(flagged(check, [script("echo jest is off"), first.into()]));
}

#[test]
fn settings_are_judged_by_their_direction() {
    let coverage = "[tool.coverage.report]\nfail_under = 90\nprecision = 1\n";
    let eslint = "export default {\n  rules: {\n    'eqeqeq': 'error',\n  },\n}\n";
    let cases = [
        ("pyproject.toml", coverage, "90", "60"),
        ("pyproject.toml", coverage, "fail_under = 90\n", ""),
        ("ruff.toml", "ignore = ['E1']\n", "'E1'", "'E1', 'F8'"),
        ("ruff.toml", "exclude = ['a']\n", "'a'", "'a', 'src/pay.py'"),
        ("eslint.config.js", eslint, "error", "warn"),
        ("tsconfig.json", "{\n  \"strict\": true\n}\n", "true", "false"),
        ("Cargo.toml", "[lints.clippy]\npanic = 'deny'\n", "deny", "allow"),
        ("Makefile", "t:\n\tpytest --cov-fail-under=90\n", "90", "9"),
    ];
    assert_snapshot!(flagged(check, cases.map(replaced)));
    let lookalikes = [
        ("pyproject.toml", coverage, "90", "95"),
        ("ruff.toml", "ignore = ['E1', 'F8']\n", ", 'F8'", ""),
        ("eslint.config.js", eslint, "  },", "    curly: 'warn',\n  },"),
    ];
    assert_quiet(check, lookalikes.map(replaced));
}

#[test]
fn a_first_config_loosens_nothing_unless_it_is_ours() {
    assert_quiet(check, [("ruff.toml", "ignore = ['E1']\n")]);
    let ours = "[rules.stub]\nseverity = 'LOW'\nallow = ['**']\n";
    assert_snapshot!(flagged(check, [(".dawnwatch.toml", ours)]));
}

#[test]
fn the_floor_of_a_file_goes_with_that_file_and_with_no_other() {
    let config = |floor: &str| {
        format!(
            "module.exports = {{\n  coverageThreshold: {{\n    global: {{\n      branches: 70,\n    }},\n{floor}  }},\n}}\n"
        )
    };
    let without_floor = |paths: &str, deleted: &str| {
        let old = config(&format!("    '{paths}': {{\n      lines: 90,\n    }},\n"));
        change_of(&[
            ("web/jest.config.js", &old, &config("")),
            (deleted, "export const a = 1\n", ""),
        ])
    };
    let card = "web/src/pay/card.ts";
    assert_quiet(
        check,
        ["**/pay/card.ts", "./src/pay/card.ts"].map(|paths| without_floor(paths, card)),
    );
    let cases = [without_floor("**/gift/card.ts", card), without_floor("./src/pay/**/*.ts", card)];
    assert_snapshot!(flagged(check, cases));
}
