//! File events, as hints to look. Folders are watched one by one, so that ignored ones cost nothing.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use notify::{
    Config, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
    event::ModifyKind,
};

#[derive(Debug)]
pub struct Hint {
    /// Empty if events were lost, so that anything may have changed.
    pub paths: Vec<PathBuf>,
    /// Whether something was created, removed or renamed, as opposed to written.
    pub is_structural: bool,
}

pub struct Watcher {
    inner: Option<RecommendedWatcher>,
    watched: HashSet<PathBuf>,
    is_short_of_watches: bool,
}

impl Watcher {
    pub fn new(on_hint: impl Fn(Hint) + Send + 'static) -> Self {
        let handler = move |event: notify::Result<notify::Event>| {
            let event = event.unwrap_or_default();
            let is_structural = !matches!(
                event.kind,
                EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Metadata(_))
            );
            on_hint(Hint { paths: event.paths, is_structural });
        };
        // Our own reads must not wake us.
        let config =
            Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let inner = RecommendedWatcher::new(handler, config).ok();
        Self { is_short_of_watches: inner.is_none(), inner, watched: HashSet::new() }
    }

    /// Watches exactly these folders; for one that does not exist yet, the nearest above it that
    /// does. Returns those that are new, in which something may have been missed.
    pub fn watch_only<'a>(
        &mut self,
        folders: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Vec<PathBuf> {
        let Some(inner) = &mut self.inner else { return Vec::new() };
        let existing = |folder: &'a PathBuf| {
            folder.ancestors().find(|at| self.watched.contains(*at) || at.is_dir())
        };
        let wanted: HashSet<&Path> = folders.into_iter().filter_map(existing).collect();
        for stale in self.watched.extract_if(|folder| !wanted.contains(folder.as_path())) {
            // It fails if the folder is gone, which ended the watch anyway.
            let _ = inner.unwatch(&stale);
        }
        let mut added = Vec::new();
        for folder in wanted.into_iter().filter(|folder| !self.watched.contains(*folder)) {
            match inner.watch(folder, RecursiveMode::NonRecursive) {
                Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                    self.is_short_of_watches = true;
                    break;
                }
                // One that cannot be watched is left to the poll, and not tried again.
                _ => added.push(folder.to_owned()),
            }
        }
        self.watched.extend(added.iter().cloned());
        added
    }

    /// A folder that was removed or replaced needs a new watch. Returns whether it was one of ours.
    pub fn forget(&mut self, path: &Path) -> bool {
        self.watched.remove(path)
    }

    pub fn is_short_of_watches(&self) -> bool {
        self.is_short_of_watches
    }
}
