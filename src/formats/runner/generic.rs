//! The forms that many tools share. They could stand in any output, so they are read only from a
//! command that is known to be a check, and that no other parser answered to.

use regex::regex;

use super::{place, scan::groups};
use crate::domain::{
    checks::report::{Diagnostic, Subject, ToolReport},
    path::Ecosystem,
};

/// A line that names no level is an error if the command `failed`, and else a warning.
pub fn parse(output: &str, subject: Subject, failed: bool) -> ToolReport {
    let mut report = ToolReport::new("the tool", subject, Ecosystem::Other);
    let complaint = regex!(
        r"^(\S+\.\w+):(\d+)(?::\d+)?:? +(?:(?i:(error|fatal error|warning|note|info))\b:? *)?(\S.*)$"
    );
    let no_files = regex!(
        r"(?i)\b(?:checked|linted|scanned|analy[sz]ed|inspecting|on) 0 (?:source )?files\b|\b0 (?:source )?files (?:checked|linted|scanned|analy[sz]ed|inspected)|no files (?:matching the pattern|to (?:lint|check|analy[sz]e)|found)|all of the files matching the glob pattern"
    );
    for line in output.lines() {
        if let Some(parts) = groups(complaint, line) {
            let level = parts.get(3).map(|level| level.as_str().to_lowercase());
            let is_error = match level.as_deref() {
                Some("note" | "info") => continue,
                Some(level) => level != "warning",
                None => failed,
            };
            let location = place::at(&parts[1], &parts[2]);
            report.saw_diagnostic(Diagnostic {
                location,
                code: None,
                message: parts[4].to_owned(),
                is_error,
            });
        } else if no_files.is_match(line) {
            report.saw_files(0);
        }
    }
    report
}
