//! The sessions that Entire copies into a repository's own objects, and that commits name in
//! `Entire-Checkpoint` trailers.

use std::io;

use git2::Tree;
use regex::regex;
use serde::Deserialize;

use super::Git;
use crate::system::files;

pub const BRANCH: &str = "entire/checkpoints/v1";
const TRANSCRIPT: &str = "full.jsonl";

/// One session, as one checkpoint has it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct SessionCopy {
    pub session_id: String,
    pub branch: Option<String>,
    /// How many lines it had before this checkpoint's work.
    #[serde(rename = "checkpoint_transcript_start")]
    pub start: u32,
    /// These name their objects as `git show` takes them.
    #[serde(skip)]
    pub transcript: String,
    #[serde(skip)]
    pub subagents: Vec<String>,
    #[serde(skip)]
    pub length: u64,
}

pub fn named_in(message: &str) -> impl Iterator<Item = &str> {
    let trailer = regex!(r"(?mi)^\s*Entire-Checkpoint: *([0-9a-f]{12}|[0-9A-Z]{26})\s*$");
    trailer.captures_iter(message).map(|found| found.extract::<1>().1[0])
}

impl Git {
    /// Each place that holds a branch of checkpoints: one's own, and those of the remotes.
    pub fn checkpoint_branches(&self) -> Vec<String> {
        let remotes = self.repo.remotes().ok();
        let remotes = remotes.iter().flat_map(|names| names.iter_bytes());
        let fetched =
            remotes.map(|name| format!("refs/remotes/{}/{BRANCH}", String::from_utf8_lossy(name)));
        let all = [format!("refs/heads/{BRANCH}")].into_iter().chain(fetched);
        all.filter(|name| self.find(name).is_some()).collect()
    }

    /// The sessions of a checkpoint. `None` if it has not been fetched.
    pub fn checkpoint(&self, id: &str, branches: &[String]) -> Option<Vec<SessionCopy>> {
        let own_ref = format!("refs/entire/checkpoints/{}/{id}:", id.get(id.len() - 2..)?);
        let in_branch = branches.iter().map(|name| format!("{name}:{}/{}/", &id[..2], &id[2..]));
        let (folder, tree) =
            in_branch.chain([own_ref]).find_map(|at| Some((at.clone(), self.folder(&at)?)))?;
        let numbered = names(&tree).into_iter().filter(|name| name.parse::<u32>().is_ok());
        // Early versions kept the newest session's files at the top.
        let folders = numbered.map(|number| format!("{folder}{number}/")).chain([folder.clone()]);
        let copy = |at: String| {
            let transcript = format!("{at}{TRANSCRIPT}");
            let length = self.chunks(&transcript).filter_map(|id| self.length_of(id)).sum();
            self.chunks(&transcript).next()?;
            let metadata = self.committed_file(&format!("{at}metadata.json"), files::LARGEST_FILE);
            let stated = metadata.ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
            let subagents = [&folder, &at].into_iter().flat_map(|at| self.subagents(at)).collect();
            Some(SessionCopy { transcript, subagents, length, ..stated.unwrap_or_default() })
        };
        Some(folders.filter_map(copy).collect())
    }

    /// With the files that a very large one goes on in.
    pub fn committed_file(&self, object: &str, most: u64) -> io::Result<Vec<u8>> {
        let absent = || io::Error::other("this clone lacks its content; fetch it in full");
        let mut whole = Vec::new();
        for id in self.chunks(object) {
            files::check_limit(whole.len() as u64 + self.length_of(id).ok_or_else(absent)?, most)?;
            whole.extend(whole.last().is_some_and(|last| *last != b'\n').then_some(b'\n'));
            whole.extend_from_slice(self.repo.find_blob(id).map_err(|_| absent())?.content());
        }
        Ok(whole)
    }

    fn subagents(&self, folder: &str) -> Vec<String> {
        let below = |at: String| {
            let all = self.folder(&at).map(|tree| names(&tree)).unwrap_or_default();
            all.into_iter().map(move |name| format!("{at}{name}"))
        };
        let files = below(format!("{folder}tasks/")).flat_map(|task| below(task + "/"));
        files.filter(|file| regex!(r"/agent-[^/]+\.jsonl$").is_match(file)).collect()
    }

    fn chunks(&self, object: &str) -> impl Iterator<Item = git2::Oid> {
        let (folder, name) = object.split_at(object.rfind(['/', ':']).map_or(0, |end| end + 1));
        let tree = self.folder(folder);
        let names =
            [name.to_owned()].into_iter().chain((1..).map(move |n| format!("{name}.{n:03}")));
        names.map_while(move |name| Some(tree.as_ref()?.get_name(&name)?.id()))
    }

    fn folder(&self, object: &str) -> Option<Tree<'_>> {
        let (name, path) = object.split_once(':')?;
        let root = self.repo.find_commit(self.find(name)?.0).ok()?.tree().ok()?;
        match path.trim_end_matches('/') {
            "" => Some(root),
            path => self.repo.find_tree(root.get_path(path.as_ref()).ok()?.id()).ok(),
        }
    }

    fn length_of(&self, id: git2::Oid) -> Option<u64> {
        Some(self.repo.odb().ok()?.read_header(id).ok()?.0 as u64)
    }
}

fn names(tree: &Tree) -> Vec<String> {
    tree.iter().map(|entry| String::from_utf8_lossy(entry.name_bytes()).into_owned()).collect()
}
