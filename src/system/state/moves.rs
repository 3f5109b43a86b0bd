//! Finds the state of a repository that has moved. Its folder is named after its path, and
//! nothing may be written into the repository itself, so it is known by its commits.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{
    domain::journal::entry::{Act, Entry},
    system::{files::Stamp, git::Git, journal::Journal, versioned},
};

const FILE: &str = "repository.json";
const ENTRIES_LOOKED_AT: usize = 100;

/// A stored format: see `docs/state.md`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Place {
    /// Where the main worktree has stood, the first place first.
    roots: Vec<PathBuf>,
    /// Its head and the tips of its default branch, when it was last seen.
    commits: Vec<String>,
    /// The name of the folder that holds the state, if that is not this one.
    state: Option<String>,
}

impl Place {
    /// Folders from before this file was kept have their journal to go by.
    fn of(folder: &Path) -> Option<Self> {
        versioned::load(&folder.join(FILE)).ok().or_else(|| {
            let journal = fs::read_to_string(Journal::new(folder).path()).ok()?;
            let latest = journal.lines().rev().take(ENTRIES_LOOKED_AT);
            let entries: Vec<Entry> =
                latest.filter_map(|line| serde_json::from_str(line).ok()).collect();
            let roots = entries.iter().map(|entry| PathBuf::from(&entry.worktree));
            let is_main = |root: &PathBuf| {
                let hash = format!("-{:.12}", versioned::digest_of(&root.join(".git")));
                folder.to_string_lossy().ends_with(&hash)
            };
            let roots = vec![roots.clone().find(is_main).or(roots.min())?];
            Some(Self {
                roots,
                commits: entries.iter().filter_map(base_of).take(3).collect(),
                state: None,
            })
        })
    }

    fn is_known_to(&self, git: &Git) -> bool {
        self.commits.iter().any(|commit| git.resolve(commit).is_ok())
    }
}

/// What was found out about a repository's place.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Located {
    /// The folder that is named after its present path.
    own: PathBuf,
    place: Place,
}

impl Located {
    /// The folder that holds its state.
    pub fn folder(&self) -> PathBuf {
        self.place.state.as_ref().map_or(self.own.clone(), |name| self.own.with_file_name(name))
    }

    pub fn roots(&self) -> &[PathBuf] {
        &self.place.roots
    }

    /// A repository of which nothing is stored has nothing to find again.
    pub fn save(&self) {
        let is_saved = || {
            versioned::load(&self.own.join(FILE)).is_ok_and(|stored: Place| stored == self.place)
        };
        if !self.place.roots.is_empty() && self.folder().exists() && !is_saved() {
            // Without it, the search is made again at the next start.
            let _ = versioned::store(&self.own, FILE, &self.place);
        }
    }
}

pub fn locate(own: &Path, git: &Git) -> Located {
    let stored: Option<Place> = versioned::load(&own.join(FILE)).ok();
    let is_settled = stored
        .as_ref()
        .map_or_else(|| Journal::new(own).path().exists(), |place| place.is_known_to(git));
    let root = git.main_root();
    let mut place =
        (!is_settled).then(|| left_behind(own, git)).flatten().or(stored).unwrap_or_default();
    if place.roots.last() != Some(&root) {
        place.roots.push(root);
    }
    // Each worktree has a head of its own, and they would keep overwriting one another's.
    if git.root() == git.main_root() || place.commits.is_empty() {
        let tips = git.default_branch().into_iter().flat_map(|branch| branch.tips);
        place.commits = git.head().into_iter().chain(tips).map(|id| id.to_string()).collect();
    }
    Located { own: own.to_owned(), place }
}

/// The state, last used, of a repository that is no longer where it was and that had our commits.
fn left_behind(own: &Path, git: &Git) -> Option<Place> {
    let folders = fs::read_dir(own.parent()?).ok()?.flatten().map(|entry| entry.path());
    let related = folders.filter(|folder| folder != own).filter_map(|folder| {
        let place = Place::of(&folder).filter(|place| place.is_known_to(git))?;
        let state =
            place.state.clone().or(Some(folder.file_name()?.to_string_lossy().into_owned()));
        Some((Stamp::of(&folder).ok()?.modified(), Place { state, ..place }))
    });
    let (in_use, gone): (Vec<_>, Vec<_>) = related.partition(|(_, place)| {
        place
            .roots
            .last()
            .is_some_and(|root| Git::open(root).is_ok_and(|there| place.is_known_to(&there)))
    });
    let free = gone
        .into_iter()
        .filter(|(_, place)| in_use.iter().all(|(_, other)| other.state != place.state));
    free.max_by_key(|(time, place)| (place.roots.len(), *time)).map(|(_, place)| place)
}

fn base_of(entry: &Entry) -> Option<String> {
    match &entry.act {
        Act::Verify(run) => run.binding.base.clone(),
        Act::Prove(proof) => proof.binding.base.clone(),
        Act::Evaluate(evaluation) => evaluation.binding.base.clone(),
        Act::PairReview(pass) => pass.binding.base.clone(),
        Act::Grade(grading) => Some(grading.since.clone())
            .filter(|since| since.len() >= 7 && since.chars().all(|c| c.is_ascii_hexdigit())),
        Act::Baseline(mark) => Some(mark.commit.clone()),
        act => act.review_mark()?.base.clone(),
    }
}
