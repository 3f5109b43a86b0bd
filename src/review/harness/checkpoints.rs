//! A worktree's checkpoints: each shown once, and kept after the harness deletes it.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use crate::{
    domain::{checks::checkpoint::Checkpoint, digest::Digest, not_read::NotRead},
    formats::harness::checkpoint,
    review::code::records::SESSION_STATE,
    syntax::secrets,
    system::{
        environment::Environment,
        files::{self, Stamp},
        state::{KeptCheckpoint, RepoState},
    },
};

pub struct Checkpoints {
    root: PathBuf,
    state: RepoState,
    known: BTreeMap<Digest, Checkpoint>,
    /// What each file held when it was last read. `None` for a file that is no checkpoint.
    files: HashMap<PathBuf, (Option<Stamp>, Option<Digest>)>,
    pub not_read: BTreeMap<PathBuf, NotRead>,
}

impl Checkpoints {
    pub fn load(root: &Path, state: &RepoState, environment: &Environment) -> Self {
        let (mut known, mut not_read) = (BTreeMap::new(), BTreeMap::new());
        for (path, kept) in state.kept_checkpoints(root) {
            match kept {
                Ok(KeptCheckpoint { file, modified, text }) => {
                    let parsed = checkpoint::parse(&file, &text, modified, &environment.zone);
                    known.insert(parsed.id, Checkpoint { deleted: true, ..parsed });
                }
                Err(error) => {
                    drop(not_read.insert(path.clone(), NotRead::minor(path.display(), error)))
                }
            }
        }
        Self { root: root.to_owned(), state: state.clone(), known, files: HashMap::new(), not_read }
    }

    /// `found` are the files now in the checkpoint folders. Returns whether anything changed.
    pub fn refresh(&mut self, found: &[PathBuf], environment: &Environment) -> bool {
        let before = (self.known.len(), self.not_read.len());
        let mut earlier = std::mem::take(&mut self.files);
        let mut changed = false;
        for path in found.iter().filter(|path| files::has_extension(path, "md")) {
            let Ok(stamp) = Stamp::of(path) else { continue };
            let known = earlier.remove(path);
            let id = match known {
                Some((Some(settled), id)) if settled == stamp => id,
                _ => self.read(path, stamp, environment),
            };
            changed |= known.map(|(_, known)| known) != Some(id);
            self.files.insert(path.clone(), (stamp.settled(), id));
        }
        changed |= !earlier.is_empty();
        if changed {
            self.settle();
        }
        changed || before != (self.known.len(), self.not_read.len())
    }

    fn read(&mut self, path: &Path, stamp: Stamp, environment: &Environment) -> Option<Digest> {
        let file = files::display(path, &self.root);
        let text = files::read_text(path).inspect_err(|error| {
            self.not_read.extend(
                (!files::is_absent(error)).then(|| (path.to_owned(), NotRead::minor(&file, error))),
            );
        });
        let text = text.ok().filter(|text| is_checkpoint(&file, text))?;
        let text = secrets::mask(&text).into_owned();
        self.not_read.remove(path);
        let parsed = checkpoint::parse(&file, &text, stamp.modified(), &environment.zone);
        let id = parsed.id;
        // `latest.md` only repeats a checkpoint that has a name of its own.
        if self.known.get(&id).is_none_or(|known| is_latest(&known.file) && !is_latest(&file)) {
            let kept = KeptCheckpoint { file: file.clone(), modified: stamp.modified(), text };
            if let Err(error) = self.state.keep_checkpoint(&self.root, id, &kept) {
                let why =
                    format!("cannot keep a copy in {}: {error}", self.state.folder().display());
                self.not_read.insert(path.to_owned(), NotRead::minor(&file, why));
            }
            self.known.insert(id, parsed);
        }
        Some(id)
    }

    /// Marks those whose file is gone, and drops what proves to be the first half of another.
    fn settle(&mut self) {
        for (id, checkpoint) in &mut self.known {
            checkpoint.deleted = !self.files.values().any(|(_, held)| *held == Some(*id));
        }
        let is_fragment = |part: &&Checkpoint| {
            let start = part.text.trim_end_matches('\u{fffd}');
            part.deleted
                && self
                    .known
                    .values()
                    .any(|whole| whole.id != part.id && whole.text.starts_with(start))
        };
        let fragments: Vec<Digest> =
            self.known.values().filter(is_fragment).map(|part| part.id).collect();
        for id in fragments {
            self.known.remove(&id);
            // A copy that stays behind is dropped again at the next start.
            let _ = self.state.drop_checkpoint(&self.root, id);
        }
    }

    /// One for each checkpoint, however many copies it has.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.known.values().map(|checkpoint| checkpoint.file.as_str())
    }

    /// Oldest first.
    pub fn all(&self) -> Vec<Checkpoint> {
        let mut all: Vec<_> = self.known.values().cloned().collect();
        all.sort_by(|a, b| (a.time, &a.file).cmp(&(b.time, &b.file)));
        all
    }
}

fn is_latest(file: &str) -> bool {
    file.to_lowercase().ends_with("latest.md")
}

/// The harness keeps other notes in its folder too; `current.md` is rewritten all the time.
fn is_checkpoint(file: &str, text: &str) -> bool {
    let file = file.to_lowercase();
    let is_placed =
        file.split_once(SESSION_STATE).is_none_or(|(_, inner)| inner.contains("checkpoint"));
    !text.trim().is_empty()
        && !file.ends_with("/current.md")
        && (is_placed || checkpoint::has_title(text))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use jiff::tz::TimeZone;

    use super::*;

    #[test]
    fn copies_and_fragments_are_one_checkpoint_that_outlives_its_files() {
        let folder = tempfile::tempdir().unwrap();
        let environment = Environment::contained_in(folder.path(), TimeZone::UTC);
        let state = RepoState::new(&environment.state_dir, "shop", folder.path());
        let paths = ["latest.md", "phase1-cart.md"].map(|name| folder.path().join(name));
        let seen = |checkpoints: &Checkpoints| -> Vec<_> {
            checkpoints
                .all()
                .into_iter()
                .map(|found| (found.name, found.file, found.deleted))
                .collect()
        };

        let mut checkpoints = Checkpoints::load(folder.path(), &state, &environment);
        fs::write(&paths[0], "# Checkpoint: ca").unwrap();
        assert!(checkpoints.refresh(&paths, &environment));
        fs::write(&paths[0], "# Checkpoint: cart\n").unwrap();
        fs::write(&paths[1], "\u{feff}# Checkpoint: cart\r\n").unwrap();
        assert!(checkpoints.refresh(&paths, &environment));
        assert!(!checkpoints.refresh(&paths, &environment));
        assert_eq!(seen(&checkpoints), [("cart".into(), "phase1-cart.md".into(), false)]);

        let mut restarted = Checkpoints::load(folder.path(), &state, &environment);
        restarted.refresh(&[], &environment);
        assert_eq!(seen(&restarted), [("cart".into(), "phase1-cart.md".into(), true)]);
    }
}
