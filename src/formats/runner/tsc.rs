//! The TypeScript compiler, which prints nothing when all is well unless it is watching.

use regex::regex;

use super::{place, scan::groups};
use crate::domain::{
    checks::report::{Diagnostic, Subject, ToolReport},
    path::Ecosystem,
};

pub fn parse(lines: &[&str]) -> ToolReport {
    let mut report = ToolReport::new("tsc", Subject::Types, Ecosystem::JavaScript);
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
