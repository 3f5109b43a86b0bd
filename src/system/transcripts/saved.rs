//! The files in which Claude Code saves output that is too long for a transcript.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

use crate::{formats::transcript::SavedOutputs, system::files};

/// Only the session's own folder is read, whatever path a record names.
pub fn beside(transcript: &Path) -> SavedOutputs {
    let subagents = transcript.ancestors().take(4).find(|folder| folder.ends_with("subagents"));
    let session = subagents.and_then(Path::parent).map(PathBuf::from);
    let folder = session.unwrap_or_else(|| transcript.with_extension("")).join("tool-results");
    SavedOutputs::new(move |name| {
        let file = folder.join(name);
        let is_inside = file.file_name() == Some(OsStr::new(name))
            && !folder.is_symlink()
            && !file.is_symlink();
        let bytes = is_inside.then(|| files::read(&file).ok())??;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    })
}
