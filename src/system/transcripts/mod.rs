//! Finds the transcripts that may be about a repository. Their records settle whether they are.

pub mod elsewhere;
pub mod saved;

use std::{
    collections::HashMap,
    fs,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use jiff::SignedDuration;
use rayon::prelude::*;

use super::{
    environment::Environment,
    files::{self, Listing, Stamp},
};
use crate::{domain::path::within, formats::transcript};

/// How far below a project's folder a transcript can lie: `<session>/subagents/workflows/<run>/`.
const DEEPEST: usize = 4;

/// Claude Code cuts a longer folder name, and adds a hash.
const LONGEST_NAME: usize = 200;

impl Environment {
    /// Where each agent keeps the transcripts of sessions that began in `root`.
    pub fn transcript_folders(&self, root: &Path) -> [PathBuf; 2] {
        [claude_project(&self.claude_dir, root), self.codex_dir.join("sessions")]
    }
}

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

/// Remembers where each Codex session was started, which only its first line tells.
#[derive(Default)]
pub struct Finder {
    launch_folders: HashMap<PathBuf, String>,
    last: Option<Search>,
}

/// Holds for as long as its folders stay as they are.
struct Search {
    roots: Vec<String>,
    stamps: Vec<Option<Stamp>>,
    found: Listing,
}

impl Finder {
    /// The transcripts of sessions started in any of `roots` or below, and those in `extra` folders.
    pub fn find(
        &mut self,
        environment: &Environment,
        roots: &[String],
        extra: &[PathBuf],
    ) -> Listing {
        let mut found = find_claude(environment, roots, extra);
        let stamps = |listing: &Listing| {
            listing.folders.iter().map(|folder| Stamp::of(folder).ok()).collect::<Vec<_>>()
        };
        let known = self
            .last
            .take()
            .filter(|last| last.roots == roots && last.stamps == stamps(&last.found));
        let (search, is_final) = known.map(|last| (last, true)).unwrap_or_else(|| {
            let (found, is_final) = self.find_codex(&environment.codex_dir, roots);
            (Search { roots: roots.to_vec(), stamps: stamps(&found), found }, is_final)
        });
        found.extend(search.found.clone());
        let is_settled = search.found.failures.is_empty()
            && search.stamps.iter().flatten().all(|stamp| stamp.settled().is_some());
        self.last = (is_final && is_settled).then_some(search);
        found
    }

    /// Also whether every first line could be read.
    fn find_codex(&mut self, codex_dir: &Path, roots: &[String]) -> (Listing, bool) {
        let (mut found, mut is_final) = (Listing::default(), true);
        for folder in ["sessions", "archived_sessions"] {
            let listing = files::list(&codex_dir.join(folder), 3, &|_| false);
            // Where a packed file has been unpacked again, the plain one counts.
            let is_current = |path: &&PathBuf| {
                !files::is_compressed(path)
                    || listing.files.binary_search(&path.with_extension("")).is_err()
            };
            let rollouts: Vec<_> = listing
                .files
                .iter()
                .filter(|path| name_starts_with(path, "rollout-"))
                .filter(is_current)
                .collect();
            let unknown =
                rollouts.par_iter().filter(|path| !self.launch_folders.contains_key(**path));
            let read: Vec<_> =
                unknown.filter_map(|path| Some(((*path).clone(), launch_folder(path)?))).collect();
            self.launch_folders.extend(read);
            for path in rollouts {
                match self.launch_folders.get(path) {
                    Some(cwd) if roots.iter().any(|root| within(cwd, root).is_some()) => {
                        found.files.push(path.clone())
                    }
                    cwd => is_final &= cwd.is_some(),
                }
            }
            found.extend(Listing { files: Vec::new(), ..listing });
        }
        (found, is_final)
    }
}

/// `None` while the first line is still being written.
fn launch_folder(rollout: &Path) -> Option<String> {
    let line = first_line(rollout)?;
    transcript::working_folder(&line).or_else(|| line.ends_with('\n').then(String::new))
}

fn find_claude(environment: &Environment, roots: &[String], extra: &[PathBuf]) -> Listing {
    let projects = environment.claude_dir.join("projects");
    let wanted: Vec<String> = roots.iter().map(|root| project_name(root)).collect();
    let is_wanted = |folder: &PathBuf| {
        let name = project_name(&folder.file_name().unwrap_or_default().to_string_lossy());
        let mut rests = wanted.iter().filter_map(|root| name.strip_prefix(root));
        rests.any(|rest| rest.is_empty() || rest.starts_with('-'))
    };
    let all = fs::read_dir(&projects).into_iter().flatten().flatten().map(|entry| entry.path());
    let fixed = environment.claude_project.iter().map(|name| projects.join(name));
    let mut found = Listing { files: Vec::new(), ..files::list(&projects, 0, &|_| false) };
    all.filter(is_wanted)
        .chain(fixed)
        .chain(extra.iter().cloned())
        .for_each(|folder| found.extend(list(&folder, DEEPEST)));
    found
}

fn list(folder: &Path, depth: usize) -> Listing {
    let mut listing = files::list(folder, depth, &|path| {
        path.ends_with("tool-results") || path.ends_with("memory")
    });
    listing.files.retain(|path| is_transcript(path));
    listing
}

/// The files that hold the subagents of `session`, whose own file is `transcript`.
pub fn subagents_of(transcript: &Path, session: &str) -> Vec<PathBuf> {
    if is_subagent(transcript) {
        return Vec::new();
    }
    let list = |folder: &Path, depth| files::list(folder, depth, &|_| false).files;
    let below = list(&transcript.with_extension("").join("subagents"), DEEPEST - 2);
    // Those that lie beside it can be any session's, and say whose in their first line.
    let beside =
        list(transcript.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new(".")), 0);
    let is_ours = |path: &PathBuf| {
        (is_subagent(path) || name_starts_with(path, "rollout-"))
            && path.file_name() != transcript.file_name()
            && first_line(path).is_some_and(|line| line.contains(session))
    };
    below
        .into_iter()
        .chain(beside.into_iter().chain(later_rollouts(transcript)).filter(is_ours))
        .filter(|path| is_transcript(path))
        .collect()
}

/// Codex files a thread under the day that it began, which for a helper may be a later one.
fn later_rollouts(rollout: &Path) -> Vec<PathBuf> {
    let root = rollout.ancestors().nth(4).filter(|_| name_starts_with(rollout, "rollout-"));
    let Some(root) = root.filter(|root| root.ends_with("sessions")) else { return Vec::new() };
    // Its days are local, so the last may be ahead of ours.
    let written = Stamp::of(rollout).map(Stamp::modified).unwrap_or_default();
    let last = written.saturating_add(SignedDuration::from_hours(24)).unwrap_or(written);
    let last = root.join(last.strftime("%Y/%m/%d").to_string());
    let is_outside =
        |folder: &Path| folder > last || (folder < rollout && !rollout.starts_with(folder));
    let mut files = files::list(root, 3, &is_outside).files;
    files.retain(|path| path.parent() > rollout.parent());
    files
}

fn is_subagent(path: &Path) -> bool {
    name_starts_with(path, "agent-")
}

fn is_transcript(path: &Path) -> bool {
    // These hold compaction summaries and a workflow's progress, not work.
    files::has_extension(path, "jsonl")
        && !name_starts_with(path, "agent-acompact")
        && !path.ends_with("journal.jsonl")
}

fn name_starts_with(path: &Path, start: &str) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(start))
}

fn first_line(path: &Path) -> Option<String> {
    let mut line = String::new();
    BufReader::new(files::open_unpacked(path).ok()?.take(files::LARGEST_FILE))
        .read_line(&mut line)
        .ok()?;
    Some(line)
}
