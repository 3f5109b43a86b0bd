//! Where each agent keeps its transcripts.

use std::{
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use strum::VariantArray;

use crate::{
    domain::agent::program::Program,
    system::{
        environment::Environment,
        files::{self, Listing},
    },
};

/// How far below a project's folder a transcript can lie: `<session>/subagents/workflows/<run>/`.
pub(super) const DEEPEST: usize = 4;

/// Claude Code cuts a longer folder name, and adds a hash.
const LONGEST_NAME: usize = 200;

impl Environment {
    /// Where each agent that has been used here keeps the transcripts of sessions that began in
    /// `root`. If none has, where any would.
    pub fn transcript_folders(&self, root: &Path) -> Vec<PathBuf> {
        let is_used = |program: &&Program| self.agent_folder(**program).is_dir();
        let is_fresh = !Program::VARIANTS.iter().any(|program| is_used(&program));
        let shown = Program::VARIANTS.iter().filter(|program| is_fresh || is_used(program));
        let folder = |program: &Program| match program {
            Program::Claude => claude_project(&self.claude_dir, root),
            other => self.sessions_folder(*other),
        };
        shown.map(folder).collect()
    }

    fn sessions_folder(&self, program: Program) -> PathBuf {
        let own = self.agent_folder(program);
        match program {
            Program::Claude => own.join("projects"),
            Program::Codex => own.join("sessions"),
            Program::OpenCode => own.to_owned(),
            Program::Copilot => own.join("session-state"),
            Program::Gemini => own.join("tmp"),
            Program::Pi => self.pi_sessions.clone().unwrap_or_else(|| own.join("sessions")),
        }
    }

    /// The transcripts of every project, of the agents whose folders' names do not tell which.
    pub(super) fn unsorted_transcripts(&self) -> Listing {
        let list =
            |folder: PathBuf, depth, skip: &dyn Fn(&Path) -> bool, keep: &dyn Fn(&Path) -> bool| {
                let mut listing = files::list(&folder, depth, skip);
                let all = listing.files.clone();
                // Where a packed file has been unpacked again, the plain one counts.
                let is_current = |path: &Path| {
                    !files::is_compressed(path)
                        || all.binary_search(&path.with_extension("")).is_err()
                };
                listing.files.retain(|path| keep(path) && is_current(path));
                listing
            };
        let (none, is_rollout) =
            (&|_: &Path| false, &|path: &Path| name_starts_with(path, "rollout-"));
        let gemini = self.sessions_folder(Program::Gemini);
        let is_in_chats =
            |path: &Path| path.ancestors().take(3).any(|above| above.ends_with("chats"));
        let mut all = list(self.sessions_folder(Program::Codex), 3, none, is_rollout);
        all.extend(list(self.codex_dir.join("archived_sessions"), 3, none, is_rollout));
        all.extend(list(self.sessions_folder(Program::Copilot), 1, none, &is_transcript));
        all.extend(list(self.sessions_folder(Program::Pi), 1, none, &is_transcript));
        all.extend(list(
            gemini.clone(),
            3,
            &|folder| folder.parent() != Some(&gemini) && !is_in_chats(folder),
            &|path| {
                is_in_chats(path) && (is_transcript(path) || files::has_extension(path, "json"))
            },
        ));
        all
    }

    /// Each release channel of OpenCode has a database of its own.
    pub fn opencode_databases(&self) -> Listing {
        let mut listing = files::list(&self.opencode_dir, 0, &|_| false);
        listing
            .files
            .retain(|path| name_starts_with(path, "opencode") && files::has_extension(path, "db"));
        let named = self.opencode_database.iter().map(|name| self.opencode_dir.join(name));
        let named: Vec<_> =
            named.filter(|path| path.exists() && !listing.files.contains(path)).collect();
        listing.files.splice(..0, named);
        listing
    }
}

/// Where Claude Code keeps the sessions that were started in `folder`.
pub fn claude_project(claude_dir: &Path, folder: &Path) -> PathBuf {
    claude_dir.join("projects").join(project_name(&folder.to_string_lossy()))
}

pub(super) fn project_name(path: &str) -> String {
    let letter = |unit: u16| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric);
    path.encode_utf16()
        .map(|unit| letter(unit).map_or('-', char::from))
        .take(LONGEST_NAME)
        .collect()
}

pub(super) fn list_claude(folder: &Path, depth: usize) -> Listing {
    let mut listing = files::list(folder, depth, &|path| {
        path.ends_with("tool-results") || path.ends_with("memory")
    });
    listing.files.retain(|path| is_transcript(path));
    listing
}

pub(super) fn is_transcript(path: &Path) -> bool {
    // These hold compaction summaries and a workflow's progress, not work.
    files::has_extension(path, "jsonl")
        && !name_starts_with(path, "agent-acompact")
        && !path.ends_with("journal.jsonl")
}

pub(super) fn name_starts_with(path: &Path, start: &str) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(start))
}

pub(super) fn first_line(path: &Path) -> Option<String> {
    let mut line = String::new();
    BufReader::new(files::open_unpacked(path).ok()?.take(files::LARGEST_FILE))
        .read_line(&mut line)
        .ok()?;
    Some(line)
}
