//! Files that git stores through a filter, which we never run.

use std::{fs::Metadata, io::Read, path::Path};

use git2::IndexEntry;
use sha2::{Digest, Sha256};

use super::Git;
use crate::system::files::{self, Stamp};

/// The format's own limit.
const LONGEST_POINTER: usize = 1024;

impl Git {
    /// Whether the file at `path` is filtered, and is known to be what `entry` holds.
    pub(super) fn is_filtered_as(
        &self,
        entry: &IndexEntry,
        path: &Path,
        metadata: &Metadata,
    ) -> bool {
        // The index keeps only the low half of a length.
        let is_same_length = entry.file_size == metadata.len() as u32;
        let modified = Stamp::from(metadata).modified();
        let is_same_time = (modified.as_second(), modified.subsec_nanosecond().cast_unsigned())
            == (entry.mtime.seconds().into(), entry.mtime.nanoseconds());
        (is_same_length || entry.file_size == 0)
            && self.has_attribute(path, "filter")
            && ((is_same_length && is_same_time)
                || self.matches_pointer(entry, path).unwrap_or(false))
    }

    /// Git LFS stores a pointer that names the content by its SHA-256.
    fn matches_pointer(&self, entry: &IndexEntry, path: &Path) -> Option<bool> {
        let pointer =
            self.repo.find_blob(entry.id).ok().filter(|blob| blob.size() <= LONGEST_POINTER)?;
        let named = str::from_utf8(pointer.content())
            .ok()?
            .lines()
            .find_map(|line| line.strip_prefix("oid sha256:"))?;
        let (mut file, mut hasher) = (files::open(&self.root.join(path)).ok()?, Sha256::new());
        let mut buffer = vec![0; 1 << 16];
        while let length @ 1.. = file.read(&mut buffer).ok()? {
            hasher.update(&buffer[..length]);
        }
        Some(
            hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect::<String>() == named,
        )
    }
}
