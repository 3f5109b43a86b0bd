//! The `file.go:line:column: message` that Go's compiler, `vet` and linters all print.

use regex::regex;

use crate::{
    domain::{
        checks::report::{
            Diagnostic,
            Subject::{Build, Lint, Types},
            ToolReport,
        },
        path::Ecosystem::Go,
    },
    formats::runner::{
        place,
        scan::groups,
        tool::{Flags, Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[
    Tool {
        commands: &["go build"],
        implies: &[Types],
        flags: FLAGS,
        reader: Some(read),
        failure_lines: FAILURE_LINES,
        ..Tool::new("go build", Build, Go)
    },
    Tool {
        commands: &["go vet"],
        implies: &[Build, Types],
        flags: FLAGS,
        reader: Some(read),
        failure_lines: FAILURE_LINES,
        ..Tool::new("go vet", Lint, Go)
    },
];

const FLAGS: &[Flags] = &[PRINTS_ONLY, FOLDER, TAGS, VALUES];
pub const PRINTS_ONLY: Flags = (Idle, "-n");
pub const FOLDER: Flags = (Folder, "-C");
pub const TAGS: Flags = (Suite, "-tags --tags");
pub const VALUES: Flags = (Value, "-o -p -ldflags -gcflags -mod -modfile -buildmode -overlay");
const FAILURE_LINES: &[&str] = &["{}.go:{#}:{#}: {}"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Compiler,
    /// The compiler, on a package together with its tests.
    TestCompiler,
    Vet,
    Linter,
}

/// Both print nothing when all is well.
fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let source = if report.subject == Build { Source::Compiler } else { Source::Vet };
    diagnostics(lines, source).into_iter().for_each(|found| report.saw_diagnostic(found));
    report
}

/// The diagnostics that came from `wanted`.
pub fn diagnostics(lines: &[&str], wanted: Source) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut announced = None;
    for line in lines {
        if line.starts_with("# ") {
            announced = heading(line);
        } else if let Some((source, diagnostic)) = diagnostic(line, announced) {
            found.extend((source == wanted).then_some(diagnostic));
        } else if !line.starts_with('\t') {
            announced = None;
        }
    }
    found
}

/// `# shop/cart`, `# shop/cart [shop/cart.test]` or `# [shop/cart]`.
fn heading(line: &str) -> Option<Source> {
    match line.split(' ').collect::<Vec<_>>().as_slice() {
        [_, package] if package.starts_with('[') => Some(Source::Vet),
        [_, _] => Some(Source::Compiler),
        [_, _, binary] if binary.ends_with(".test]") => Some(Source::TestCompiler),
        _ => None,
    }
}

fn diagnostic(line: &str, announced: Option<Source>) -> Option<(Source, Diagnostic)> {
    if !line.contains(".go:") {
        return None;
    }
    let parts = groups(regex!(r"^(vet(?:\.exe)?: )?(\S+\.go):(\d+)(:\d+)?: (\S.*)$"), line)?;
    let location = place::at(&parts[2], &parts[3])?;
    let (mut code, mut message) = (None, &parts[5]);
    let linted = groups(regex!(r"^(.+) \(([a-z][a-z0-9_]+)\)$"), message);
    let source = if let Some(linted) = linted.filter(|_| announced.is_none()) {
        (code, message) = (Some(linted[2].to_owned()), linted.get(1)?.as_str());
        Source::Linter
    } else if parts.get(4).is_none() {
        // Without a column it is a program's log, or `grep -n`.
        return None;
    } else if parts.get(1).is_some() || is_worded_by_vet(message) {
        Source::Vet
    } else {
        match announced.or(is_worded_by_compiler(message).then_some(Source::Compiler))? {
            Source::Compiler if location.file.ends_with("_test.go") => Source::TestCompiler,
            source => source,
        }
    };
    let (location, message) = (Some(location), message.to_owned());
    Some((source, Diagnostic { location, code, message, is_error: true }))
}

/// Recent versions of `vet` print no heading, and name neither themselves nor the analyser.
fn is_worded_by_vet(message: &str) -> bool {
    regex!(
        r"(?x)
          \ format\ %.*(?:wrong\ type|reads\ arg|unknown\ verb|unrecognized\ flag)
        | \ call\ (?:needs\ \d|has\ (?:possible|arguments\ but))
        | \ arg\ list\ ends\ with\ redundant | does\ not\ support\ error-wrapping
        | (?:passes|copies|contains)\ lock | \ copies\ lock | lock\ by\ value
        | struct\ literal\ uses\ unkeyed | ^struct\ field\ .*\ tag | ^struct\ field\ tag
        | ^(?:unreachable\ code|self-assignment\ of|possible\ misuse\ of|non-constant\ format\ string)
        | ^(?:the\ cancel\w*\ function|this\ return\ statement\ may\ be\ reached|loop\ variable\ )
        | ^(?:result\ of\ .*\ call\ not\ used|(?:redundant|suspect)\ (?:or|and):|impossible\ type\ assertion)
        | ^(?:second\ argument\ to\ errors\.As|using\ \w+\ before\ checking|call\ of\ \S+\ passes\ non-pointer)
        | should\ have\ signature | yields\ a\ string\ of\ one\ rune | from\ a\ non-test\ goroutine"
    )
    .is_match(message)
}

/// For output whose heading was cut off.
fn is_worded_by_compiler(message: &str) -> bool {
    regex!(
        r"(?x)
          ^(?:undefined:|cannot\ use\ |syntax\ error:|missing\ return|invalid\ operation:)
        | ^(?:too\ many|not\ enough)\ (?:errors|arguments|return\ values)
        | ^(?:assignment\ mismatch:|unknown\ field\ |no\ required\ module\ provides)
        | (?:declared|imported)\ and\ not\ used | \ undefined\ \(type\  | \ redeclared\ in\ this\ block"
    )
    .is_match(message)
}
