//! The lines of a transcript or a log, as hashes by which a later loss shows.

use std::path::Path;

use jiff::Timestamp;

pub fn hash(line: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(line)
}

/// A transcript or a log, as it is now.
pub struct LinesRead<'a> {
    pub file: &'a Path,
    pub is_log: bool,
    /// A file that the person named may be one into which a script writes each new session.
    pub may_be_reused: bool,
    /// `None` where the file no longer shows it.
    pub edition: Option<String>,
    pub lines: &'a [u64],
    /// When its last record says that it was written.
    pub last_record: Option<Timestamp>,
}
