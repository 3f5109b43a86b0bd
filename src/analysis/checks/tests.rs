use super::{
    detect::{self, Project},
    harness,
    outcome::{Place, Shown},
};
use crate::domain::checks::{
    coverage::Percent,
    report::{
        Subject,
        Subject::{Build, Lint, Tests, Types},
    },
    run::{Ending, OwnRun},
};

type Files<'a> = &'a [(&'a str, &'a str)];

fn reader<'a>(files: Files<'a>) -> impl Fn(&str) -> Option<String> + 'a {
    |path| files.iter().find(|(name, _)| *name == path).map(|(_, text)| (*text).to_owned())
}

fn shown(subject: Subject, command: &str, status: i32, output: &str, files: Files) -> Shown {
    let (command, output) = (command.to_owned(), output.to_owned());
    let run = OwnRun {
        command,
        ending: Ending::Exited(status),
        output,
        is_cut: false,
        disturbed: Vec::new(),
    };
    Shown::of(subject, vec![run], &Place { root: "/w", read: &reader(files) })
}

fn judged(now: &Shown, before: Option<&Shown>) -> String {
    let result = now.judge(before.map_or(&[], |before| &before.issues), Percent::whole(80));
    format!("{}: {}", result.status.name(), result.details)
}

#[test]
fn the_output_decides_before_the_exit_status() {
    let cases = [
        (
            Tests,
            0,
            "FAILED t.py::a\n1 failed, 2 passed in 0.10s",
            "fail: 2 passed, 1 failed; despite exit status 0",
        ),
        (Tests, 0, "3 passed in 0.10s", "pass: 3 passed; coverage not measured"),
        (Tests, 1, "3 passed in 0.10s", "fail: 3 passed; exit status 1"),
        (
            Tests,
            0,
            "a.ts(1,1): error TS1: meant\n3 passed in 0.10s",
            "pass: 3 passed; coverage not measured",
        ),
        (Tests, 5, "no tests ran in 0.01s", "vacuous: no test ran"),
        (Tests, 0, "4 skipped in 0.01s", "vacuous: no test ran"),
        (Tests, 0, "test result: ok. 0 passed; 0 failed; 0 ignored", "vacuous: no test ran"),
        (Tests, 1, "No test files found, exiting with code 1", "vacuous: no test ran"),
        (
            Tests,
            127,
            "sh: 1: pytest: not found",
            "fail: could not be run: sh: 1: pytest: not found",
        ),
        (
            Lint,
            0,
            "warning: No Python files found under the given path(s)\nAll checks passed!",
            "vacuous: no file was checked",
        ),
        (
            Lint,
            2,
            "No files matching the pattern \"src\" were found.",
            "vacuous: no file was checked",
        ),
        (Lint, 0, "run.sh:3:1: error: quote this", "fail: 1 error; despite exit status 0"),
        (Lint, 0, "run.sh:3:1: warning: quote this", "warn: 1 warning"),
        (Types, 0, "Success: no issues found in 4 source files", "pass: 4 files checked"),
        (Build, 0, "", "pass: clean"),
    ];
    for (subject, status, output, expected) in cases {
        assert_eq!(
            judged(&shown(subject, "check", status, output, &[]), None),
            expected,
            "{output}"
        );
    }
}

#[test]
fn a_solution_tsconfig_is_vacuous_without_build_even_behind_a_script() {
    let files = [
        ("tsconfig.json", r#"{"files": [], "references": [{"path": "app"}]}"#),
        ("app/tsconfig.json", "{}"),
        (
            "package.json",
            r#"{"scripts": {"types": "npm run -s tsc", "tsc": "tsc --noEmit", "all": "tsc -b"}}"#,
        ),
    ];
    let is_vacuous = |command| shown(Types, command, 0, "", &files).vacuity.is_some();
    assert!(["npx tsc --noEmit", "pnpm types", "tsc -p ."].into_iter().all(is_vacuous));
    assert!(
        !["npm run all", "tsc -p app", "cd app && tsc", "tsc && tsc -p app", "mypy"]
            .into_iter()
            .any(is_vacuous)
    );
}

#[test]
fn a_baseline_excuses_its_own_errors_wherever_they_stand_and_nothing_else() {
    let error = |line: u32| {
        format!("a.py:{line}: error: Name \"x\" already defined on line {line}  [no-redef]\n")
    };
    let run = |output: &str, text| shown(Types, "mypy", 1, output, &[("a.py", text)]);
    let before = run(&error(2), "def f():\n    x = 1\n");
    let moved = "def g():\n    x = 2\ndef f():\n    x = 1\n";
    assert_eq!(judged(&run(&error(4), moved), Some(&before)), "pass: 1 known from the baseline");
    assert_eq!(judged(&run(&error(2), moved), Some(&before)), "fail: 1 new error");
    let both = run(&(error(2) + &error(4)), moved);
    assert_eq!(judged(&both, Some(&before)), "fail: 1 new error; 1 known from the baseline");
    assert_eq!(judged(&run("Traceback", moved), Some(&before)), "fail: exit status 1");
}

#[test]
fn a_failure_without_a_name_is_never_known() {
    let run = |summary: &str| {
        shown(Tests, "pytest", 1, &format!("FAILED t.py::a\n{summary} in 0.10s"), &[])
    };
    let before = run("1 failed, 2 passed");
    assert!(judged(&before, Some(&before)).starts_with("pass: 2 passed, 1 failed; 1 known"));
    assert!(judged(&run("2 failed, 1 passed"), Some(&before)).starts_with("fail"));
}

#[test]
fn each_toolchain_is_detected_and_make_fills_the_rest() {
    let package = r#"{"scripts": {"test": "vitest", "lint": "eslint"}, "devDependencies": {"typescript": "5"}}"#;
    let cases: [(Files, &str); 7] = [
        (
            &[("package.json", package), ("pnpm-lock.yaml", ""), ("tsconfig.json", "{}")],
            "pnpm exec tsc --noEmit|pnpm run lint|pnpm run test --reporter=verbose",
        ),
        (&[("package.json", "{}"), ("bun.lock", "")], "bun test"),
        (&[("package.json", r#"{"scripts": {"test": "echo no test specified && exit 1"}}"#)], ""),
        (
            &[
                ("pyproject.toml", "[tool.ruff.lint]\n[tool.mypy]\nstrict = true\nfiles = ['a']\n"),
                ("uv.lock", ""),
            ],
            "uv run mypy|uv run ruff check --no-fix .|uv run python -m pytest",
        ),
        (
            &[("pom.xml", ""), ("Makefile", "CC := cc\ntest lint: x\n\ttrue\n")],
            "mvn -B compile|mvn -B --fail-at-end test|make lint",
        ),
        (
            &[("build.gradle", ""), ("gradlew", "")],
            "./gradlew --console=plain assemble|./gradlew --console=plain --continue test",
        ),
        (&[("go.mod", "")], "go build -o /dev/null ./...|go vet ./...|go test -v ./..."),
    ];
    for (files, expected) in cases {
        let found = detect::commands(&Project { read: &reader(files), has_tool: &|_| false });
        assert_eq!(
            found.iter().map(|found| &*found.command).collect::<Vec<_>>().join("|"),
            expected
        );
    }
}

#[test]
fn a_gate_s_checks_find_their_phase_by_command_or_by_name() {
    let gate = "gate:\n  quick: cargo test\n  unit: sh run.sh\n  typecheck: sh t.sh\n  links: sh links.sh\n";
    let found = harness::commands(&reader(&[(".lsa.yaml", gate)])).unwrap().concat();
    assert_eq!(
        found.iter().map(|found| found.phase.name()).collect::<Vec<_>>(),
        ["tests", "tests", "types", "lint"]
    );
}
