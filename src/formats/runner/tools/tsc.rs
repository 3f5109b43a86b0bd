//! The TypeScript compiler, which prints nothing when all is well unless it is watching.

use regex::regex;

use crate::{
    domain::{
        checks::report::{
            Diagnostic,
            Subject::{Build, Types},
            ToolReport,
        },
        path::Ecosystem::JavaScript,
    },
    formats::runner::{
        place,
        scan::groups,
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["tsc", "tsgo", "vue-tsc"],
    implies: &[Build],
    flags: &[
        (Idle, "--init --showConfig --listFilesOnly --clean --dry -v"),
        (Skips(Types), "--noCheck"),
        (Project, "-p --project"),
        (
            Value,
            "-t --target -m --module --moduleResolution --lib --jsx --outDir --rootDir \
             --types",
        ),
    ],
    operands: Project,
    reader: Some(read),
    failure_lines: &["Found {#} error{}"],
    ..Tool::new("tsc", Types, JavaScript)
}];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    for line in lines {
        if line.starts_with("error TS18003: No inputs were found") {
            report.saw_files(0);
        } else if let Some(diagnostic) = diagnostic(line) {
            report.saw_diagnostic(diagnostic);
        } else if regex!(r"^Found \d+ errors? in (?:the same file, |\d+ files\.$|\S+:\d+$)")
            .is_match(line)
        {
            report.saw(false);
        } else if line.ends_with(" Found 0 errors. Watching for file changes.") {
            report.saw(true);
        }
    }
    report
}

fn diagnostic(line: &str) -> Option<Diagnostic> {
    let (before, rest) = line.split_at(regex!(r"error TS\d+: ").find(line)?.start());
    let (code, message) = rest.strip_prefix("error ")?.split_once(": ")?;
    let location = match before.strip_suffix(" - ") {
        Some(pretty) => Some(place::parse(pretty)?),
        None if before.is_empty() => None,
        None => {
            let parts = groups(regex!(r"^(.+)\((\d+),\d+\): $"), before)?;
            Some(place::at(&parts[1], &parts[2])?)
        }
    };
    let (code, message) = (Some(code.to_owned()), message.to_owned());
    Some(Diagnostic { location, code, message, is_error: true })
}
