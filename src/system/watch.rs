//! File events, as hints to look. Folders are watched one by one, so that ignored ones cost nothing.
//! Where watches are scarce, folders share one further up.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::{Arc, PoisonError, RwLock},
};

use notify::{
    Config, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
    event::ModifyKind,
};

use super::platform;

#[derive(Debug)]
pub struct Hint {
    /// Empty if events were lost, so that anything may have changed.
    pub paths: Vec<PathBuf>,
    /// Whether something was created, removed or renamed, as opposed to written.
    pub is_structural: bool,
}

pub struct Watcher {
    inner: Option<RecommendedWatcher>,
    most_watches: Option<usize>,
    /// Those whose events are passed on.
    folders: Arc<RwLock<HashSet<PathBuf>>>,
    watches: HashSet<PathBuf>,
    is_short_of_watches: bool,
}

impl Watcher {
    pub fn new(on_hint: impl Fn(Hint) + Send + 'static) -> Self {
        Self::with_limit(platform::MOST_WATCHES, on_hint)
    }

    fn with_limit(most_watches: Option<usize>, on_hint: impl Fn(Hint) + Send + 'static) -> Self {
        let folders = Arc::<RwLock<HashSet<PathBuf>>>::default();
        let filter = most_watches.map(|_| folders.clone());
        let handler = move |event: notify::Result<notify::Event>| {
            let event = event.unwrap_or_default();
            let is_wanted = filter.as_ref().is_none_or(|folders| {
                let folders = folders.read().unwrap_or_else(PoisonError::into_inner);
                let mut near = event.paths.iter().flat_map(|path| path.ancestors().take(2));
                event.paths.is_empty() || near.any(|path| folders.contains(path))
            });
            let is_structural = !matches!(
                event.kind,
                EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Metadata(_))
            );
            if is_wanted {
                on_hint(Hint { paths: event.paths, is_structural });
            }
        };
        // Our own reads must not wake us.
        let config =
            Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let inner = RecommendedWatcher::new(handler, config).ok();
        let is_short_of_watches = inner.is_none();
        Self { inner, most_watches, folders, watches: HashSet::new(), is_short_of_watches }
    }

    /// Watches exactly these folders; for one that does not exist yet, the nearest above it that
    /// does. Returns those that are new, in which something may have been missed.
    pub fn watch_only<'a>(
        &mut self,
        folders: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Vec<PathBuf> {
        let mut known = self.folders.write().unwrap_or_else(PoisonError::into_inner);
        let existing =
            |folder: &'a PathBuf| folder.ancestors().find(|at| known.contains(*at) || at.is_dir());
        let wanted: HashSet<&Path> = folders.into_iter().filter_map(existing).collect();
        let added = wanted.iter().filter(|folder| !known.contains(**folder));
        let added: Vec<_> = added.map(PathBuf::from).collect();
        if added.is_empty() && wanted.len() == known.len() {
            return added;
        }
        known.retain(|folder| wanted.contains(folder.as_path()));
        known.extend(added.iter().cloned());
        // Changing a watch waits for the thread that reads this.
        drop(known);
        match self.most_watches {
            Some(most) => self.set_watches(&shared(wanted, most), RecursiveMode::Recursive),
            None => self.set_watches(&wanted, RecursiveMode::NonRecursive),
        }
        added
    }

    fn set_watches(&mut self, wanted: &HashSet<&Path>, mode: RecursiveMode) {
        let Some(inner) = &mut self.inner else { return };
        for stale in self.watches.extract_if(|folder| !wanted.contains(folder.as_path())) {
            // It fails if the folder is gone, which ended the watch anyway.
            let _ = inner.unwatch(&stale);
        }
        for folder in wanted {
            if self.watches.contains(*folder) {
                continue;
            }
            match inner.watch(folder, mode) {
                Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                    self.is_short_of_watches = true;
                    break;
                }
                // One that cannot be watched is left to the poll, and not tried again.
                _ => self.watches.insert(folder.into()),
            };
        }
    }

    /// A folder that was removed or replaced needs a new watch. Returns whether it was one of ours.
    pub fn forget(&mut self, path: &Path) -> bool {
        self.watches.remove(path);
        self.folders.write().unwrap_or_else(PoisonError::into_inner).remove(path)
    }

    pub fn is_short_of_watches(&self) -> bool {
        self.is_short_of_watches
    }
}

/// At most so many folders that hold all of these, each as deep as it can be.
fn shared(folders: HashSet<&Path>, most: usize) -> HashSet<&Path> {
    let is_topmost = |folder: &&Path| !folder.ancestors().skip(1).any(|at| folders.contains(at));
    let mut roots: Vec<_> = folders.iter().copied().filter(is_topmost).collect();
    while roots.len() > most {
        roots.sort();
        let common = roots
            .windows(2)
            .filter_map(|pair| pair[0].ancestors().find(|above| pair[1].starts_with(above)));
        let Some(deepest) = common.max_by_key(|folder| folder.components().count()) else { break };
        roots.retain(|root| !root.starts_with(deepest));
        roots.push(deepest);
    }
    roots.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use std::{fs, sync::mpsc, time::Duration};

    use super::*;

    #[test]
    fn fifty_worktrees_share_a_watch_that_passes_on_only_what_is_wanted() {
        let home = tempfile::tempdir().unwrap();
        let home = home.path().canonicalize().unwrap();
        let trees = (0..50).flat_map(|tree| [format!("trees/{tree}"), format!("trees/{tree}/src")]);
        let folders: Vec<_> = trees.chain(["logs".into()]).map(|name| home.join(name)).collect();
        let ignored = home.join("trees/7/target");
        folders.iter().chain([&ignored]).for_each(|folder| fs::create_dir_all(folder).unwrap());

        let (sender, hints) = mpsc::channel();
        let mut watcher = Watcher::with_limit(Some(16), move |hint| drop(sender.send(hint.paths)));
        assert_eq!(watcher.watch_only(&folders).len(), folders.len());
        assert_eq!(watcher.watches, [home.join("trees"), home.join("logs")].into());
        assert_eq!(watcher.watch_only(&folders), [] as [PathBuf; 0]);

        fs::write(ignored.join("a.o"), "").unwrap();
        fs::write(home.join("trees/7/src/a.rs"), "").unwrap();
        let first = hints.recv_timeout(Duration::from_mins(1)).unwrap();
        assert_eq!(first, [home.join("trees/7/src/a.rs")]);
    }
}
