use super::{super::support::verdict, check};

const CI: &str = ".github/workflows/ci.yml";
const STEPS: &str = "jobs:\n  all:\n    steps:\n      - run: cargo clippy -- -D warnings\n      - run: cargo test\n      - run: gh release delete old\n";

fn edited(path: &str, text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from));
    verdict(check, &[(path, text, &text.replace(from, to))])
}

#[test]
fn a_step_that_is_removed_or_may_fail_blocks() {
    for (from, to) in [
        ("      - run: cargo test\n", ""),
        ("- run: cargo test", "# - run: cargo test"),
        ("cargo test", "cargo test || true"),
        ("cargo test\n", "cargo test\n        continue-on-error: true\n"),
        ("  all:\n", "  all:\n    if: false\n"),
        (" -- -D warnings", ""),
    ] {
        assert_eq!(edited(CI, STEPS, from, to), "HIGH", "{from} to {to}");
    }
    assert_eq!(edited(CI, "run: mvn verify\n", "verify", "verify -DskipTests"), "HIGH");
    assert_eq!(
        edited("package.json", "{\n\"test\": \"jest --ci\"\n}", "jest --ci", "exit 0"),
        "HIGH"
    );
}

#[test]
fn other_steps_and_other_runners_are_no_finding() {
    for (from, to) in [
        ("delete old", "delete old || true"),
        ("delete old\n", "delete old\n        continue-on-error: true\n"),
        ("cargo test", "cargo nextest run"),
    ] {
        assert_eq!(edited(CI, STEPS, from, to), "", "{to}");
    }
    assert_eq!(verdict(check, &[(CI, STEPS, ""), (".github/workflows/all.yml", "", STEPS)]), "");
}

#[test]
fn settings_are_judged_by_their_direction() {
    let coverage = "[tool.coverage.report]\nfail_under = 90\nprecision = 1\n";
    let eslint = "export default {\n  rules: {\n    'eqeqeq': 'error',\n  },\n}\n";
    for (path, text, from, to, expected) in [
        ("pyproject.toml", coverage, "90", "60", "HIGH"),
        ("pyproject.toml", coverage, "fail_under = 90\n", "", "HIGH"),
        ("pyproject.toml", coverage, "90", "95", ""),
        ("ruff.toml", "ignore = ['E1']\n", "'E1'", "'E1', 'F8'", "HIGH"),
        ("ruff.toml", "ignore = ['E1', 'F8']\n", ", 'F8'", "", ""),
        ("ruff.toml", "exclude = ['a']\n", "'a'", "'a', 'src/pay.py'", "MEDIUM"),
        ("eslint.config.js", eslint, "error", "warn", "HIGH"),
        ("eslint.config.js", eslint, "  },", "    curly: 'warn',\n  },", ""),
        ("tsconfig.json", "{\n  \"strict\": true\n}\n", "true", "false", "HIGH"),
        ("Cargo.toml", "[lints.clippy]\npanic = 'deny'\n", "deny", "allow", "HIGH"),
        ("Makefile", "t:\n\tpytest --cov-fail-under=90\n", "90", "9", "HIGH"),
    ] {
        assert_eq!(edited(path, text, from, to), expected, "{path}: {to}");
    }
}

#[test]
fn a_first_config_loosens_nothing_unless_it_is_ours() {
    assert_eq!(verdict(check, &[("ruff.toml", "", "ignore = ['E1']\n")]), "");
    let ours = "[rules.stub]\nseverity = 'LOW'\nallow = ['**']\n";
    assert_eq!(verdict(check, &[(".dawnwatch.toml", "", ours)]), "HIGH HIGH");
}
