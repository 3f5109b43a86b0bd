//! Where a diagnostic points.

use regex::regex;

use super::scan::groups;
use crate::domain::location::Location;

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
