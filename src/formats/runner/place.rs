//! Where a diagnostic points.

use regex::regex;

use super::scan::{groups, holes};
use crate::domain::{checks::report::Diagnostic, location::Location, path::Ecosystem};

/// Reads `file:line` or `file:line:column`.
pub fn parse(text: &str) -> Option<Location> {
    let parts = groups(regex!(r"^(.+?):(\d+)(?::\d+)?$"), text)?;
    at(&parts[1], &parts[2])
}

/// Reads the ` --> file:line:column` that stands under a heading.
pub fn after_arrow(line: &str) -> Option<Location> {
    parse(line.trim_start().strip_prefix("--> ")?)
}

pub fn at(file: &str, line: &str) -> Option<Location> {
    let line = line.parse().ok().filter(|_| is_path(file))?;
    Some(Location::new(file.strip_prefix("./").unwrap_or(file), line))
}

/// False for a path with anything before it, as when `grep`, a diff or source code quotes a
/// diagnostic. That is why only an absolute path may hold spaces.
pub fn is_path(text: &str) -> bool {
    regex!(r#"^(?:(?:/[^/\s]|[A-Za-z]:[\\/])[^:"'`\t]*|[\w.@][^\s:"'`→]*)$"#).is_match(text)
}

/// Reads the `file:line:column: error: message` of GCC, Clang and Swift.
pub fn compiler_line(line: &str, ecosystem: Ecosystem) -> Option<Diagnostic> {
    let (place, rest) =
        line.split_once(": ").filter(|(place, _)| place.matches(':').count() > 1)?;
    let (level, message) = rest.split_once(": ")?;
    let is_error = matches!(level, "error" | "fatal error");
    let location = (is_error || level == "warning").then(|| parse(place))??;
    (Ecosystem::of(&location.file) == Some(ecosystem))
        .then(|| Diagnostic::new(location, None, message, is_error))
}

/// Reads `error[rule]: message`, and the arrow on the `next` line.
pub fn ruled_heading(line: &str, next: &str, ecosystem: Ecosystem) -> Option<Diagnostic> {
    let [rule, message] =
        holes(line, "error[{}]: {}").or_else(|| holes(line, "warning[{}]: {}"))?;
    let location = after_arrow(next).filter(|at| Ecosystem::of(&at.file) == Some(ecosystem))?;
    Some(Diagnostic::new(location, Some(rule), message, line.starts_with("error")))
}
