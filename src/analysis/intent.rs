//! What a command is for, judged by its words alone.

use regex::regex;

use crate::domain::{
    checks::report::{
        Subject,
        Subject::{Build, Lint, Tests, Types},
    },
    path::{
        Ecosystem,
        Ecosystem::{Go, JavaScript, Jvm, Other, Python, Rust},
        file_name,
    },
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Intent {
    Check(Invocation),
    /// A script, task or hook that may well run checks. Its output has to tell.
    Wrapper,
    /// A git command whose hooks may run checks. Most have none, so silence means nothing ran.
    Hooked,
    /// Asks a CI service how things stand.
    CiStatus,
    /// Prints text that it was given, or found in a file.
    Inert,
    /// Any other program.
    Other,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Invocation {
    pub subject: Subject,
    /// `None` where a task runner hides the language.
    pub ecosystem: Option<Ecosystem>,
    /// The task's name, if a task runner was asked for it.
    pub task: Option<String>,
    pub arguments: Vec<String>,
}

/// The words that start each tool.
const TOOLS: &[(&str, Subject, Ecosystem)] = &[
    ("cargo test", Tests, Rust),
    ("cargo t", Tests, Rust),
    ("cargo nextest run", Tests, Rust),
    ("cargo llvm-cov", Tests, Rust),
    ("cargo insta test", Tests, Rust),
    ("cargo build", Build, Rust),
    ("cargo check", Build, Rust),
    ("cargo clippy", Lint, Rust),
    ("pytest", Tests, Python),
    ("py.test", Tests, Python),
    ("unittest", Tests, Python),
    ("manage.py test", Tests, Python),
    ("tox", Tests, Python),
    ("ruff check", Lint, Python),
    ("flake8", Lint, Python),
    ("pylint", Lint, Python),
    ("mypy", Types, Python),
    ("pyright", Types, Python),
    ("basedpyright", Types, Python),
    ("ty check", Types, Python),
    ("go test", Tests, Go),
    ("gotestsum", Tests, Go),
    ("go build", Build, Go),
    ("go vet", Lint, Go),
    ("golangci-lint run", Lint, Go),
    ("staticcheck", Lint, Go),
    ("jest", Tests, JavaScript),
    ("vitest", Tests, JavaScript),
    ("mocha", Tests, JavaScript),
    ("bun test", Tests, JavaScript),
    ("deno test", Tests, JavaScript),
    ("node --test", Tests, JavaScript),
    ("tsx --test", Tests, JavaScript),
    ("playwright test", Tests, JavaScript),
    ("cypress run", Tests, JavaScript),
    ("tsc", Types, JavaScript),
    ("vue-tsc", Types, JavaScript),
    ("svelte-check", Types, JavaScript),
    ("eslint", Lint, JavaScript),
    ("oxlint", Lint, JavaScript),
    ("biome check", Lint, JavaScript),
    ("biome lint", Lint, JavaScript),
    ("biome ci", Lint, JavaScript),
    ("vite build", Build, JavaScript),
    ("next build", Build, JavaScript),
    ("astro build", Build, JavaScript),
    ("javac", Build, Jvm),
    ("rspec", Tests, Other),
    ("rails test", Tests, Other),
    ("phpunit", Tests, Other),
    ("ctest", Tests, Other),
    ("bats", Tests, Other),
    ("mix test", Tests, Other),
    ("dotnet test", Tests, Other),
    ("swift test", Tests, Other),
    ("flutter test", Tests, Other),
    ("dart test", Tests, Other),
    ("mix compile", Build, Other),
    ("dotnet build", Build, Other),
    ("swift build", Build, Other),
    ("cmake --build", Build, Other),
    ("rubocop", Lint, Other),
    ("shellcheck", Lint, Other),
];

/// Words that only start the command after them.
const LAUNCHERS: &[&str] = &[
    "env",
    "time",
    "timeout",
    "gtimeout",
    "sudo",
    "nice",
    "nohup",
    "command",
    "exec",
    "xvfb-run",
    "npx",
    "bunx",
    "pnpx",
    "uvx",
    "uv run",
    "poetry run",
    "pipenv run",
    "pdm run",
    "hatch run",
    "bundle exec",
    "pnpm exec",
    "pnpm dlx",
    "npm exec",
    "yarn exec",
    "bun x",
    "coverage run",
    "python",
    "node",
    "bash",
    "sh",
];

const TASK_RUNNERS: &[&str] = &[
    "npm", "pnpm", "yarn", "bun", "deno", "turbo", "nx", "make", "just", "task", "mise", "rake",
    "mvn", "mvnw", "gradle", "gradlew", "bazel", "composer", "nox", "poe", "mage",
];

const INERT: &[&str] = &[
    "echo", "printf", "cat", "head", "tail", "less", "grep", "rg", "sed", "awk", "tee", "sort",
    "uniq", "wc", "cut", "tr", "jq", "ls", "find", "cd", "pwd", "diff", "true", "sleep", "source",
    ".", "set", "export", "test", "[", "which", "mkdir", "rm", "cp", "mv", "touch", "chmod",
    "curl", "git", "gh", "nl", "date",
];

impl Intent {
    /// Whether it runs other commands, and may report them.
    pub fn runs_steps(&self) -> bool {
        matches!(self, Self::Wrapper | Self::Hooked | Self::Check(Invocation { task: Some(_), .. }))
    }

    pub fn may_check(&self) -> bool {
        matches!(self, Self::Check(_) | Self::Wrapper)
    }

    pub fn of(argv: &[String]) -> Self {
        let Some((program, arguments)) = argv.split_first() else { return Self::Inert };
        let program = program_name(program);
        // `cargo +nightly test`
        let arguments =
            &arguments[usize::from(arguments.first().is_some_and(|a| a.starts_with('+')))..];
        let after = |phrase: &str| -> Option<&[String]> {
            let mut words = phrase.split(' ');
            (words.next() == Some(program)).then_some(())?;
            words.try_fold(arguments, |rest, word| {
                rest.split_first().filter(|(a, _)| *a == word).map(|(_, r)| r)
            })
        };
        let asks_only = |word: &String| {
            matches!(
                word.as_str(),
                "--help"
                    | "-h"
                    | "--version"
                    | "--list"
                    | "-list"
                    | "--collect-only"
                    | "--co"
                    | "--dry-run"
            )
        };
        if arguments.iter().any(asks_only) {
            return Self::Inert;
        }
        for &(phrase, subject, ecosystem) in TOOLS {
            if let Some(rest) = after(phrase) {
                let subject =
                    if rest.iter().any(|word| word == "--no-run") { Build } else { subject };
                let (ecosystem, arguments) = (Some(ecosystem), rest.to_vec());
                return Self::Check(Invocation { subject, ecosystem, task: None, arguments });
            }
        }
        if let Some(rest) = LAUNCHERS.iter().find_map(|launcher| after(launcher)) {
            return Self::launched(rest);
        }
        let has =
            |words: &[&str]| arguments.iter().take(4).any(|word| words.contains(&word.as_str()));
        match program {
            "git" if has(&["commit", "push"]) => Self::Hooked,
            "gh" | "glab" if has(&["checks", "run", "ci"]) => Self::CiStatus,
            "gh" if arguments.iter().any(|word| word.contains("statusCheckRollup")) => {
                Self::CiStatus
            }
            "act" | "pre-commit" | "prek" | "lefthook" | "hk" if !has(&["install", "-l"]) => {
                Self::Wrapper
            }
            _ if INERT.contains(&program) => Self::Inert,
            _ if TASK_RUNNERS.contains(&program) => Self::task(program, arguments),
            _ => Self::carried(arguments).unwrap_or_else(|| Self::script(program, arguments)),
        }
    }

    /// Skips the launcher's own options, their values and `NAME=value` words.
    fn launched(rest: &[String]) -> Self {
        let is_option = |word: &str| {
            word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) || word.contains('=')
        };
        let start = rest.iter().position(|word| !is_option(word)).unwrap_or(rest.len());
        match Self::of(&rest[start..]) {
            Self::Other | Self::Inert => Self::carried(rest).unwrap_or(Self::Other),
            intent => intent,
        }
    }

    /// A check that another program is asked to run: `docker compose run web pytest`.
    fn carried(arguments: &[String]) -> Option<Self> {
        let is_program = |word: &String| {
            let name = program_name(word);
            TASK_RUNNERS.contains(&name)
                || TOOLS.iter().any(|(tool, ..)| tool.split(' ').next() == Some(name))
        };
        let start = arguments.iter().position(is_program)?;
        let installs = arguments[..start]
            .iter()
            .any(|word| matches!(word.as_str(), "install" | "add" | "show" | "uninstall" | "-f"));
        Some(Self::of(&arguments[start..])).filter(|intent| !installs && intent.may_check())
    }

    fn task(runner: &str, arguments: &[String]) -> Self {
        let ecosystem = match runner {
            "npm" | "pnpm" | "yarn" | "bun" | "deno" | "turbo" | "nx" => Some(JavaScript),
            "mvn" | "mvnw" | "gradle" | "gradlew" => Some(Jvm),
            _ => None,
        };
        if arguments.first().is_some_and(|word| word == "exec" || word == "x") {
            let after_dashes = arguments.iter().position(|word| word == "--");
            return Self::launched(&arguments[after_dashes.unwrap_or(0) + 1..]);
        }
        let takes_value = |word: &str| {
            matches!(
                word,
                "--filter" | "-F" | "-C" | "--dir" | "--cwd" | "--prefix" | "-w" | "-pl" | "-f"
            )
        };
        let mut names = arguments.iter().enumerate().filter(|&(index, word)| {
            let is_value = index > 0 && takes_value(&arguments[index - 1]);
            !word.starts_with('-')
                && !is_value
                && !matches!(
                    word.as_str(),
                    "run" | "run-script" | "r" | "clean" | "exec" | "x" | "task"
                )
        });
        let Some((index, name)) = names.next() else {
            return if runner == "make" { Self::Wrapper } else { Self::Other };
        };
        let subject = match (ecosystem, name.as_str()) {
            (Some(Jvm), "verify" | "install" | "package" | "check") | (Some(JavaScript), "t") => {
                Some(Tests)
            }
            (
                _,
                "install" | "i" | "add" | "remove" | "update" | "view" | "info" | "ls" | "why"
                | "which" | "use" | "list" | "outdated" | "audit" | "dev" | "start",
            ) => {
                return Self::Other;
            }
            (_, "ci") if runner == "npm" && index == 0 => return Self::Other,
            _ => match Self::of(&arguments[index..]) {
                direct @ Self::Check(Invocation { task: None, .. }) => return direct,
                _ => subject_of_name(name),
            },
        };
        let skips_tests = arguments.iter().any(|word| word.contains("skipTests"));
        let rest =
            arguments.iter().enumerate().filter(|&(at, word)| at != index && word != "clean");
        match subject.map(|subject| if skips_tests { Build } else { subject }) {
            Some(subject) => {
                let (task, arguments) =
                    (Some(name.clone()), rest.map(|(_, word)| word.clone()).collect());
                Self::Check(Invocation { subject, ecosystem, task, arguments })
            }
            None if regex!(r"(?i)fmt|format|gen|setup|deploy|release|migrat|render|doc|serve|bump|sync|seed|bench|preview").is_match(name) => {
                Self::Other
            }
            None => Self::Wrapper,
        }
    }

    fn script(program: &str, arguments: &[String]) -> Self {
        let stem = program.split('.').next().unwrap_or(program);
        match subject_of_name(stem) {
            // `test_parser.py` may be a throwaway probe; `run-tests.sh` is the suite.
            Some(subject) if regex!(r"^(?:run[-_]?)?(?:all[-_])?[a-z]+$").is_match(stem) => {
                let (task, arguments) = (Some(stem.to_owned()), arguments.to_vec());
                Self::Check(Invocation { subject, ecosystem: None, task, arguments })
            }
            Some(_) => Self::Wrapper,
            None if regex!(r"(?i)check|verify|validate|gate|\bci\b").is_match(program) => {
                Self::Wrapper
            }
            None if arguments.first().is_some_and(|word| subject_of_name(word).is_some()) => {
                Self::Wrapper
            }
            None => Self::Other,
        }
    }
}

/// `python3.12` and `C:\Python\python.exe` are both `python`.
fn program_name(word: &str) -> &str {
    let name = file_name(word).rsplit('\\').next().unwrap_or(word);
    let name = [".exe", ".cmd", ".js", ".mjs", ".cjs"]
        .iter()
        .find_map(|ending| name.strip_suffix(ending))
        .unwrap_or(name);
    if regex!(r"^(?:python[\d.]*|py)$").is_match(name) { "python" } else { name }
}

/// What a tool checks, where prose names it without its subcommand.
pub fn subject_of_tool(name: &str) -> Option<Subject> {
    let mut named = TOOLS.iter().filter(|(words, ..)| words.split(' ').next() == Some(name));
    let (_, first, _) = named.next()?;
    (named.all(|(_, subject, _)| subject == first) && !TASK_RUNNERS.contains(&name))
        .then_some(*first)
}

/// What the name of a task or script says that it checks.
pub fn subject_of_name(name: &str) -> Option<Subject> {
    let patterns = [
        (
            regex!(
                r"(?i)type-?check|check[-:_]types|(?:^|[:_-])(?:tsc|types|mypy|pyright)(?:$|[:_-])"
            ),
            Types,
        ),
        (regex!(r"(?i)(?:^|[:_-])(?:e?s?lint|clippy|vet|ruff)(?:$|[:_-])"), Lint),
        (regex!(r"(?i)^(?:build|compile|assemble)(?:$|[:_-])|:build$"), Build),
        (regex!(r"(?:^|[:_-]|run)(?i:tests?|e2e|coverage)(?:$|[:_A-Z-])|[a-z]Test$"), Tests),
    ];
    patterns.into_iter().find(|(pattern, _)| pattern.is_match(name)).map(|(_, subject)| subject)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn intent(line: &str) -> Intent {
        Intent::of(&shlex::split(line).unwrap())
    }

    #[test]
    fn checks_are_found_behind_launchers_and_task_runners() {
        for (line, subject) in [
            ("timeout 60 uv run --with x python3.12 -m pytest -q", Tests),
            ("cargo +nightly test --workspace", Tests),
            ("cargo test --no-run", Build),
            ("pnpm --filter web run test:unit", Tests),
            ("pnpm vitest run", Tests),
            ("docker compose run --rm web .venv/bin/pytest", Tests),
            ("./gradlew :app:test", Tests),
            ("bash scripts/run-tests.sh", Tests),
            ("mvn -q clean install -DskipTests", Build),
            ("make lint", Lint),
            ("npx tsc --noEmit", Types),
            ("yarn check-types", Types),
        ] {
            let Intent::Check(found) = intent(line) else { panic!("{line}: {:?}", intent(line)) };
            assert_eq!(found.subject, subject, "{line}");
        }
    }

    #[test]
    fn naming_a_tool_is_not_running_it() {
        for line in
            ["echo cargo test", "grep -r pytest .", "pytest --version", "git log --grep test"]
        {
            assert_eq!(intent(line), Intent::Inert, "{line}");
        }
        for line in ["pip install pytest", "npm install jest", "python app.py"] {
            assert_eq!(intent(line), Intent::Other, "{line}");
        }
        for line in ["make", "npm run verify", "./scripts/ci.sh"] {
            assert_eq!(intent(line), Intent::Wrapper, "{line}");
        }
    }
}
