//! Files that a program wrote.

use regex::regex;

use crate::domain::{change::FileChange, path::FileKind};

const LONGEST_MEAN_LINE: usize = 500;

/// By its header, or by lines too long to have been typed.
pub fn is_machine_written(text: &str) -> bool {
    let header = regex!(r"^\W+.*(?:@generated|DO NOT EDIT|(?i:auto-?generated (?:by|file|from)))");
    let lines = || memchr::memchr_iter(b'\n', text.trim_end_matches('\n').as_bytes()).count() + 1;
    text.lines().take(5).any(|line| header.is_match(line))
        || text.len() > 4 * LONGEST_MEAN_LINE && text.len() / lines() > LONGEST_MEAN_LINE
}

/// "lock file" or "generated", for a file that people seldom read.
pub fn sort_of(file: &FileChange) -> Option<&'static str> {
    let by_path = regex!(
        r"(?:^|/)(?:node_modules|_*generated_*)/|\.(?:min\.\w+|pb\.go|[cm]?js\.map|css\.map)$|_pb2\.py$|[._]generated\.\w+$"
    );
    if file.path.kind() == FileKind::Lock {
        return Some("lock file");
    }
    (by_path.is_match(&file.path) || is_machine_written(file.first_text())).then_some("generated")
}
