//! Cargo's compilations, which `build`, `check`, `clippy` and `test` all print alike.

use regex::regex;

use crate::{
    domain::{
        checks::report::{
            Diagnostic,
            Subject::{self, Build, Lint, Tests, Types},
            ToolReport,
        },
        path::Ecosystem::Rust,
    },
    formats::runner::{
        place,
        scan::groups,
        tool::{Flags, Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[
    Tool {
        commands: &["cargo build", "cargo b", "cargo check", "cargo c", "cross build"],
        implies: &[Types],
        flags: &[PACKAGES, TARGETS, NAMED_TARGETS, FEATURES, MANIFEST, VALUES],
        operands: Value,
        reader: Some(with_compilations),
        failure_lines: FAILURE_LINES,
        ..Tool::new("rustc", Build, Rust)
    },
    // A run with nothing to say is, word for word, a `cargo check`.
    Tool {
        commands: &["cargo clippy"],
        implies: &[Build, Types],
        flags: &[
            PACKAGES,
            TARGETS,
            NAMED_TARGETS,
            FEATURES,
            MANIFEST,
            VALUES,
            (Value, "-D -W -A -F"),
        ],
        operands: Value,
        reader: Some(with_compilations),
        failure_lines: FAILURE_LINES,
        ..Tool::new("clippy", Lint, Rust)
    },
];

pub const PACKAGES: Flags = (Package, "-p --package");
pub const TARGETS: Flags = (Part, "--lib --bins --doc --examples --benches");
pub const NAMED_TARGETS: Flags = (NamedPart, "--test --bin --example --bench");
pub const FEATURES: Flags = (Suite, "--features -F");
pub const MANIFEST: Flags = (Folder, "--manifest-path");
pub const VALUES: Flags = (
    Value,
    "-j --jobs --target --target-dir --profile --config --exclude --color --message-format -Z",
);
/// By itself, this line does not say whether a build or a lint failed.
pub const FAILURE_LINES: &[&str] = &["error: could not compile {}"];

/// What one Cargo command printed while compiling.
#[derive(Default)]
struct Compilation {
    diagnostics: Vec<Diagnostic>,
    finished: bool,
    /// It printed `Checking`, which `cargo test` never does.
    only_checks: bool,
    /// It printed `Compiling`.
    generates_code: bool,
    names_clippy: bool,
    denies_warnings: bool,
    /// Something went wrong that is no mere lint.
    is_broken: bool,
    failed_in_tests: bool,
    failed_outside_tests: bool,
}

impl Compilation {
    fn failed(&self) -> bool {
        self.failed_in_tests || self.failed_outside_tests
    }

    fn stopped_a_test_run(&self) -> bool {
        self.failed_in_tests && !self.only_checks && (self.is_broken || self.generates_code)
    }

    /// The output never names the command, so its subject is told from what went wrong.
    fn subject(&self) -> Subject {
        if !self.is_broken && (self.names_clippy || self.denies_warnings) {
            Lint
        } else if self.stopped_a_test_run() && !self.failed_outside_tests {
            Tests
        } else {
            Build
        }
    }

    /// Errors that could as well be a denied lint's as a failed build's.
    fn is_ambiguous(&self) -> bool {
        let builds = self.generates_code && !self.only_checks;
        self.subject() == Build && !(self.finished || self.is_broken || builds)
    }

    fn read(&mut self, line: &str, next: &str) {
        let text = line.trim_start();
        if let Some(diagnostic) = diagnostic(line, next) {
            self.is_broken |= diagnostic.is_error && is_no_lint(&diagnostic);
            self.diagnostics.push(diagnostic);
        } else if let Some(rest) = line.strip_prefix("error: could not compile `") {
            let is_test = regex!(r#"^[^`]+` \((?:test "|[^)]* test\))"#).is_match(rest);
            self.failed_in_tests |= is_test;
            self.failed_outside_tests |= !is_test;
        } else if line.starts_with("error: failed to run custom build command for `") {
            (self.failed_outside_tests, self.is_broken) = (true, true);
        } else if line.starts_with("error: linking with `") {
            self.is_broken = true;
        } else if line.starts_with("For more information about") {
            self.is_broken |= line.contains("`rustc --explain E");
        } else if line.starts_with("warning: `") {
            self.names_clippy |= line.contains("`cargo clippy --fix");
        } else if text.starts_with("= ") {
            self.read_note(text);
        } else if let Some(status) = status(text) {
            self.only_checks |= status == "Checking";
            self.generates_code |= status == "Compiling";
        } else if text.starts_with("Finished ") {
            self.finished =
                regex!(r"^Finished \S+ (?:profile )?\[.+\] target\(s\) in ").is_match(text);
        }
    }

    /// rustc names a lint of its own only where it first fires. Taking that name would change a
    /// diagnostic when another is fixed, so only Clippy's, which come every time, are taken.
    fn read_note(&mut self, note: &str) {
        self.denies_warnings |= note.contains("`-D warnings`");
        if let Some(lint) = groups(regex!(r"/rust-clippy/\S*#(\w+)$"), note) {
            self.names_clippy = true;
            if let Some(last) = self.diagnostics.last_mut() {
                last.code.get_or_insert_with(|| format!("clippy::{}", &lint[1]));
            }
        }
    }
}

/// Adds to `report` the compilations that are about its subject.
pub fn with_compilations(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    for compilation in compilations(lines) {
        if compilation.subject() != report.subject {
            let broke_both = compilation.is_broken && compilation.stopped_a_test_run();
            if broke_both && report.subject == Tests {
                report.saw(false);
            }
            continue;
        }
        if compilation.is_ambiguous() {
            report.diagnostics.extend(compilation.diagnostics);
            continue;
        }
        if compilation.finished || compilation.failed() {
            report.saw(!compilation.failed());
        }
        compilation.diagnostics.into_iter().for_each(|found| report.saw_diagnostic(found));
    }
    report
}

fn compilations(lines: &[&str]) -> Vec<Compilation> {
    let (mut all, mut current) = (Vec::new(), Compilation::default());
    // A test may run a compiler and expect it to fail.
    let mut in_tests = false;
    for (index, line) in lines.iter().enumerate() {
        if ["running ", "test result: ", "error: test failed"]
            .iter()
            .any(|start| line.starts_with(start))
        {
            in_tests = regex!(r"^running \d+ tests?$").is_match(line);
        }
        if current.finished || (current.failed() && status(line.trim_start()).is_some()) {
            all.push(std::mem::take(&mut current));
        }
        if !in_tests {
            current.read(line, lines.get(index + 1).unwrap_or(&""));
        }
    }
    all.push(current);
    all
}

/// Of the compiler's own errors, those about syntax and macros have no code.
fn is_no_lint(error: &Diagnostic) -> bool {
    let uncoded = regex!(
        r"^(?:expected |cannot find |unknown start of token|unterminated )|(?:unclosed|closing) delimiter"
    );
    error.code.is_some() || uncoded.is_match(&error.message)
}

fn status(text: &str) -> Option<&'static str> {
    let status = ["Checking", "Compiling"].into_iter().find(|word| text.starts_with(word))?;
    regex!(r"^\w+ [\w-]+ v\d").is_match(text).then_some(status)
}

fn diagnostic(line: &str, next: &str) -> Option<Diagnostic> {
    let (location, heading) = if line.starts_with("error") || line.starts_with("warning") {
        (place::after_arrow(next), line)
    } else {
        // `--message-format short`
        let end = regex!(r"\.rs:\d+:\d+: ").find(line)?.end();
        (Some(place::parse(&line[..end - 2])?), &line[end..])
    };
    let parts = groups(regex!(r"^(error|warning)(?:\[(E\d{4})\])?: (.+)$"), heading)?;
    let code = parts.get(2).map(|code| code.as_str().to_owned());
    let is_rust = code.is_some() || location.as_ref().is_some_and(|at| at.file.ends_with(".rs"));
    let (message, is_error) = (parts[3].to_owned(), &parts[1] == "error");
    is_rust.then_some(Diagnostic { location, code, message, is_error })
}
