use super::*;
use crate::domain::checks::report::Subject::{self, Build, Lint, Tests, Types};

fn intent(line: &str) -> Intent {
    Intent::of(&shlex::split(line).unwrap())
}

fn check(line: &str) -> Invocation {
    let Intent::Check(found) = intent(line) else { panic!("{line}: {:?}", intent(line)) };
    found
}

fn subjects(line: &str) -> Vec<Subject> {
    let found = check(line);
    [vec![found.subject], found.implies].concat()
}

#[test]
fn every_command_in_the_table_starts_its_own_tool() {
    for tool in tools::all() {
        for command in tool.commands {
            assert_eq!(check(command).tool.as_deref(), Some(tool.name), "{command}");
        }
    }
}

#[test]
fn checks_are_found_behind_launchers_and_task_runners() {
    for (line, subject) in [
        ("timeout 60 uv run --with x python3.12 -m pytest -q", Tests),
        ("cargo +nightly --locked test --workspace", Tests),
        ("pnpm --filter web run test:unit", Tests),
        ("pnpm vitest run list", Tests),
        ("cargo test clean", Tests),
        ("bun --env-file .env test", Tests),
        ("node --import tsx --test", Tests),
        ("docker compose -f ci.yml run --rm web .venv/bin/pytest", Tests),
        ("doppler run -- npm test", Tests),
        ("mise exec node@22 -- vitest", Tests),
        ("yarn workspace web test", Tests),
        ("nx run-many --target=test", Tests),
        ("./gradlew :app:test", Tests),
        ("bash scripts/run-tests.sh", Tests),
        ("php artisan test", Tests),
        ("xcodebuild -scheme Shop clean build test", Tests),
        (r"pwsh -NoProfile -Command 'Import-Module Pester; invoke-pester -Path .\tests'", Tests),
        ("xcodebuild -scheme test clean build", Build),
        ("make lint", Lint),
        ("npx -p typescript tsc@5 --noEmit", Types),
        ("yarn check-types", Types),
    ] {
        assert_eq!(check(line).subject, subject, "{line}");
    }
}

#[test]
fn a_pass_shows_what_the_tool_had_to_get_through() {
    for (line, expected) in [
        ("cargo test", &[Tests, Build, Types][..]),
        ("dotnet test --no-build", &[Tests]),
        ("deno test --no-check", &[Tests]),
        ("vitest run", &[Tests]),
        ("next build", &[Build, Types]),
        ("vite build", &[Build]),
        ("bun build cli.ts", &[Build]),
        ("npm run build", &[Build]),
        ("tsc -b", &[Types, Build]),
        ("tsc --noEmit", &[Types, Build]),
        ("make lint test", &[Tests, Lint]),
        ("mvn verify -DskipTests=false", &[Tests, Build, Types]),
    ] {
        assert_eq!(subjects(line), expected, "{line}");
    }
}

#[test]
fn compiling_tests_is_a_build() {
    for line in [
        "cargo test --no-run",
        "go test -c ./...",
        "go test -run '^$' ./...",
        "go test -list . ./...",
        "mvn -q clean install -DskipTests",
        "./gradlew check -x test",
        "dotnet test --list-tests",
        "swift test list",
        "xcodebuild build-for-testing -scheme Shop",
    ] {
        assert_eq!(subjects(line), [Build, Types], "{line}");
    }
}

#[test]
fn naming_a_tool_is_not_running_it() {
    for line in [
        "echo cargo test",
        "grep -r pytest .",
        "pytest --version",
        "git log --grep test",
        "command -v pytest",
        "pytest --co -q",
        "npm test -- --listTests",
        "pnpm vitest list",
        "ctest -N",
        "make -n test",
        "bash -n test.sh",
        "xcodebuild -scheme Shop clean",
    ] {
        assert_eq!(intent(line), Intent::Inert, "{line}");
    }
    for line in [
        "pip install pytest",
        "npm install jest",
        "npm ci",
        "ruff format --check src",
        "pgrep vitest",
        "python app.py",
        "uv run --with pytest python app.py",
        "bun -e 'test()'",
    ] {
        assert_eq!(intent(line), Intent::Other, "{line}");
    }
    for line in
        ["make", "npm run verify", "./scripts/ci.sh", "pwsh -c '$r = Invoke-Pester; $r.Result'"]
    {
        assert_eq!(intent(line), Intent::Wrapper, "{line}");
    }
}

#[test]
fn a_last_line_shows_the_failure_of_the_tool_that_is_known_to_have_run() {
    let uncompiled = "error: could not compile `shop` (lib) due to 1 previous error";
    for (line, output) in [
        ("cargo build", uncompiled),
        ("cargo clippy", uncompiled),
        ("make build", uncompiled),
        ("npm run build", "1 error"),
        ("dotnet build", "Build FAILED."),
        ("./gradlew assemble", "BUILD FAILED in 3s"),
        ("ruff check", "Found 2 errors."),
    ] {
        assert!(check(line).failed_in(output), "{line}");
    }
    assert!(!check("pytest").failed_in(uncompiled));
    assert!(!check("cargo build").failed_in("warning: unused import"));
}

#[test]
fn launchers_without_end_are_not_followed() {
    assert_eq!(Intent::of(&vec!["env".to_owned(); 100_000]), Intent::Wrapper);
}
