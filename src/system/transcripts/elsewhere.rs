//! Finds sessions that were started outside a repository, and may have worked in it all the same.
//! Their text is searched and not parsed, and only as far as it is new.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use jiff::Timestamp;
use rayon::prelude::*;
use regex::{Regex, regex};
use serde::{Deserialize, Serialize};

use super::{
    feed::Feed,
    opencode,
    places::{DEEPEST, list_claude},
    surroundings,
};
use crate::{
    domain::path::{file_name, within},
    formats::transcript,
    system::{environment::Environment, files::Stamp, tail::Growth},
};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wanted {
    /// The worktrees.
    pub roots: Vec<String>,
    pub branches: Vec<String>,
}

/// What a transcript has been seen to hold.
#[derive(Default, Serialize, Deserialize)]
pub struct Traces {
    #[serde(skip)]
    feed: Feed,
    /// Set if these were found by an earlier process, in the file as it then was.
    #[serde(skip)]
    recalled: Option<Stamp>,
    pub launched_in: Option<String>,
    /// A path of a worktree, as it reads from anywhere or from a folder beside it.
    pub has_path: bool,
    /// The name of a worktree's folder, which is its path from above.
    pub has_folder_name: bool,
    pub has_branch: bool,
}

#[derive(Default)]
pub struct Search {
    wanted: Wanted,
    seen: HashMap<PathBuf, Traces>,
}

impl Search {
    /// Every transcript that was written `since`, less those that are `known`.
    pub fn run(
        &mut self,
        environment: &Environment,
        wanted: Wanted,
        since: Timestamp,
        is_known: impl Fn(&Path) -> bool,
    ) -> impl Iterator<Item = (&PathBuf, &Traces)> {
        let mut earlier = std::mem::take(&mut self.seen);
        earlier.retain(|_, _| wanted == self.wanted);
        let mut all = list_claude(&environment.claude_dir.join("projects"), DEEPEST + 1).files;
        all.extend(environment.unsorted_transcripts().files);
        all.retain(|path| Stamp::of(path).is_ok_and(|stamp| stamp.modified() >= since));
        let databases = environment.opencode_databases().files;
        let sessions =
            databases.iter().flat_map(|file| opencode::sessions(file).unwrap_or_default());
        all.extend(sessions.filter(|session| session.updated >= since).map(|session| session.path));
        all.retain(|path| !is_known(path));
        self.seen = all
            .into_iter()
            .map(|path| (path.clone(), earlier.remove(&path).unwrap_or_default()))
            .collect();
        self.wanted = wanted;
        let (wanted, cache) = (&self.wanted, environment.cache());
        let patterns = LazyLock::new(|| patterns(wanted, environment));
        self.seen.par_iter_mut().for_each(|(path, traces)| {
            let stamp = Stamp::of(path).ok().and_then(Stamp::settled);
            let (key, is_new) =
                (("traces", path, stamp, wanted), matches!(traces.feed, Feed::Unknown));
            let cache =
                cache.for_input(stamp.filter(|_| is_new).map_or(0, |stamp| stamp.length / 8));
            if stamp.is_some() && traces.recalled == stamp {
                return;
            }
            if let Some(known) = cache.get(&key) {
                *traces = Traces { recalled: stamp, ..known };
            } else if let Some(patterns) = &*patterns {
                traces.read(path, patterns);
                cache.put(&key, traces);
            }
        });
        self.seen.iter()
    }
}

impl Traces {
    fn read(&mut self, path: &Path, [paths, names, branches]: &[Regex; 3]) {
        self.launched_in = self.launched_in.take().or_else(|| surroundings::gemini_project(path));
        let growth = self.feed.poll(path, |_, line| {
            let Some(line) = line else { return };
            self.launched_in = self.launched_in.take().or_else(|| transcript::working_folder(line));
            self.has_path = self.has_path || paths.is_match(line);
            self.has_folder_name = self.has_folder_name || names.is_match(line);
            self.has_branch = self.has_branch || branches.is_match(line);
        });
        if matches!(growth, Ok(Growth::Rewritten)) {
            *self = Self::default();
        }
    }
}

fn patterns(Wanted { roots, branches }: &Wanted, environment: &Environment) -> Option<[Regex; 3]> {
    let home = environment.home.to_string_lossy().replace('\\', "/");
    let spellings = roots.iter().flat_map(|root| {
        let from_home = within(root, &home).map(|inner| format!("~/{inner}"));
        [root.clone(), format!("../{}", file_name(root))].into_iter().chain(from_home)
    });
    let any = |texts: Vec<String>| {
        texts.iter().map(|text| as_written(text)).collect::<Vec<_>>().join("|")
    };
    let names = roots.iter().map(|root| file_name(root).to_owned());
    let [paths, names] = [spellings.collect(), names.collect()]
        .map(|texts| Regex::new(&format!(r"(?:{})[^A-Za-z0-9_-]", any(texts))));
    let branches = Regex::new(&format!(r#"ranch": ?"(?:{})""#, any(branches.clone())));
    Some([paths.ok()?, names.ok()?, branches.ok()?])
}

/// In JSON a separator may be a doubled backslash, and a letter beyond ASCII may be escaped or
/// come in either normal form.
fn as_written(text: &str) -> String {
    let pieces = regex!(r"[A-Za-z]?[^\x00-\x7f]+")
        .split(text)
        .map(|piece| regex::escape(piece).replace('/', r"(?:/|\\\\)"));
    pieces.collect::<Vec<_>>().join(r#"[^/"]+"#)
}
