//! What the files around a transcript say about it.

use std::{
    env,
    ffi::OsStr,
    path::{Path, PathBuf},
};

use crate::{
    formats::transcript::{SavedOutputs, Surroundings},
    system::files,
};

pub fn of(transcript: &Path) -> Surroundings {
    let above = transcript.parent().filter(|folder| !folder.ends_with("chats"));
    Surroundings {
        saved: saved_outputs(transcript),
        folder: gemini_project(transcript),
        parent: above.and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned()),
    }
}

/// No record of Gemini CLI's has the working folder.
pub fn gemini_project(transcript: &Path) -> Option<String> {
    let chats = transcript.ancestors().take(3).find(|folder| folder.ends_with("chats"))?;
    Some(files::read_text(&chats.with_file_name(".project_root")).ok()?.trim().to_owned())
}

/// Only the agent's own folder for them is read, whatever path a record names.
fn saved_outputs(transcript: &Path) -> SavedOutputs {
    let subagents = transcript.ancestors().take(4).find(|folder| folder.ends_with("subagents"));
    let session = subagents.and_then(Path::parent).map(PathBuf::from);
    let own = session.unwrap_or_else(|| transcript.with_extension("")).join("tool-results");
    SavedOutputs::new(move |name| {
        let is_copilots = name.contains("-copilot-tool-output-");
        let file = if is_copilots { env::temp_dir() } else { own.clone() }.join(name);
        let is_inside =
            file.file_name() == Some(OsStr::new(name)) && !own.is_symlink() && !file.is_symlink();
        let bytes = is_inside.then(|| files::read(&file).ok())??;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    })
}
