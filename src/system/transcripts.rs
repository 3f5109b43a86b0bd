//! Finds the transcripts that may be about a repository. Their records settle whether they are.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    environment::Environment,
    files::{self, Listing},
};

/// Claude Code cuts a longer folder name, and adds a hash.
const LONGEST_NAME: usize = 200;

/// Where Claude Code keeps the sessions that were started in `folder`.
pub fn claude_project(claude_dir: &Path, folder: &Path) -> PathBuf {
    claude_dir.join("projects").join(project_name(&folder.to_string_lossy()))
}

fn project_name(path: &str) -> String {
    let letter = |unit: u16| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric);
    path.encode_utf16()
        .map(|unit| letter(unit).map_or('-', char::from))
        .take(LONGEST_NAME)
        .collect()
}

/// The transcripts of sessions started in any of `roots` or below, and those in `extra` folders.
pub fn find(environment: &Environment, roots: &[String], extra: &[PathBuf]) -> Listing {
    let projects = environment.claude_dir.join("projects");
    let wanted: Vec<String> = roots.iter().map(|root| project_name(root)).collect();
    let is_wanted = |entry: &fs::DirEntry| {
        let name = project_name(&entry.file_name().to_string_lossy());
        let mut rests = wanted.iter().filter_map(|root| name.strip_prefix(root));
        rests.any(|rest| rest.is_empty() || rest.starts_with('-'))
    };
    let named = fs::read_dir(&projects).into_iter().flatten().flatten().filter(is_wanted);
    let fixed = environment.claude_project.iter().map(|name| projects.join(name));
    let mut found = Listing { files: Vec::new(), folders: vec![projects.clone()] };
    for folder in named.map(|entry| entry.path()).chain(fixed).chain(extra.iter().cloned()) {
        let listing = files::list(&folder, 3, &|path| {
            path.ends_with("tool-results") || path.ends_with("memory")
        });
        found.files.extend(listing.files.into_iter().filter(|path| is_transcript(path)));
        found.folders.extend(listing.folders);
    }
    found
}

/// The files that may hold the subagents of the session in `transcript`. Those that lie beside
/// it can be any session's.
pub fn subagents_of(transcript: &Path) -> Vec<PathBuf> {
    if is_subagent(transcript) {
        return Vec::new();
    }
    let beside = transcript.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."));
    let folders = [(transcript.with_extension("").join("subagents"), 1), (beside.to_owned(), 0)];
    let found =
        folders.iter().flat_map(|(folder, depth)| files::list(folder, *depth, &|_| false).files);
    found.filter(|path| is_subagent(path) && is_transcript(path)).collect()
}

fn is_subagent(path: &Path) -> bool {
    name_starts_with(path, "agent-")
}

fn is_transcript(path: &Path) -> bool {
    // These hold compaction summaries, not work.
    files::has_extension(path, "jsonl") && !name_starts_with(path, "agent-acompact")
}

fn name_starts_with(path: &Path, start: &str) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(start))
}
