//! Keeps reviews fresh. A file event is a hint to look; a slow poll catches what events miss.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use jiff::Timestamp;

use super::repo::RepoReview;
use crate::{
    domain::error::Result,
    review::{
        code::{
            Code,
            reader::{BaseHints, CodeReader},
        },
        overview::{
            alerts::{Alert, Alerts},
            night::Night,
        },
    },
    system::{
        git::Git,
        watch::{Hint, Watcher},
    },
};

const POLL: Duration = Duration::from_secs(1);
/// Looking at a whole worktree costs more than looking at a few logs.
const CODE_POLL: Duration = Duration::from_secs(30);
const CODE_POLL_WITHOUT_EVENTS: Duration = Duration::from_secs(2);
/// Between two looks at the code, so that a burst of writes is read once.
const CODE_PAUSE: Duration = Duration::from_millis(25);

pub enum News {
    Night(Night),
    Alert(Alert),
}

enum Wake {
    Hint(Hint),
    CodeRead(Box<Job>, Result<Arc<Code>>),
    Preview(PathBuf, Arc<Code>),
    Poke,
    Stop,
}

struct Job {
    reader: CodeReader,
    hints: BaseHints,
    /// Set to ask for the folders to watch, and filled with them.
    folders: Option<Vec<PathBuf>>,
}

/// Stops the work when it is dropped.
pub struct Live(Sender<Wake>);

impl Live {
    /// `publish` is called, on another thread, with each new state of things.
    pub fn start(repos: Vec<RepoReview>, publish: impl Fn(News) + Send + 'static) -> Self {
        let (wake, wakes) = mpsc::channel();
        let (jobs, queue) = mpsc::channel();
        let (for_hints, for_results) = (wake.clone(), wake.clone());
        thread::spawn(move || read_code(&queue, &for_results));
        thread::spawn(move || {
            let watcher = Watcher::new(move |hint| drop(for_hints.send(Wake::Hint(hint))));
            Engine { repos, watcher, jobs, slots: HashMap::new() }.run(&wakes, &publish);
        });
        Self(wake)
    }

    /// Asks for a look now, as after writing to the journal.
    pub fn poke(&self) {
        let _ = self.0.send(Wake::Poke);
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.0.send(Wake::Stop);
    }
}

fn read_code(queue: &Receiver<Box<Job>>, results: &Sender<Wake>) {
    for mut job in queue {
        let root = job.reader.root().to_owned();
        let show = |code: Code| drop(results.send(Wake::Preview(root.clone(), code.into())));
        let result = job.reader.read_with_preview(&job.hints, Some(&show));
        job.reader.keep_no_more();
        if let Some(folders) = &mut job.folders {
            *folders = Git::open(job.reader.root()).map(|git| git.folders()).unwrap_or_default();
        }
        let _ = results.send(Wake::CodeRead(job, result));
        thread::sleep(CODE_PAUSE);
    }
}

/// The state of one worktree's code reading.
struct Slot {
    /// `None` while it is away at work.
    reader: Option<CodeReader>,
    hints: BaseHints,
    folders: Vec<PathBuf>,
    is_dirty: bool,
    folders_are_stale: bool,
    last_read: Instant,
}

struct Engine {
    repos: Vec<RepoReview>,
    watcher: Watcher,
    jobs: Sender<Box<Job>>,
    slots: HashMap<PathBuf, Slot>,
}

impl Engine {
    fn run(mut self, wakes: &Receiver<Wake>, publish: &impl Fn(News)) {
        let mut changed = true;
        let mut alerts = Alerts::starting_with(&Night::of(&self.repos));
        loop {
            let now = Timestamp::now();
            changed |=
                self.repos.iter_mut().fold(false, |changed, repo| repo.refresh(now) | changed);
            if changed || alerts.due().is_some_and(|due| due <= now) {
                let night = Night {
                    is_polling: self.watcher.is_short_of_watches(),
                    ..Night::of(&self.repos)
                };
                let alert = alerts.observe(&night, now);
                if std::mem::take(&mut changed) {
                    publish(News::Night(night));
                }
                alert.map(News::Alert).into_iter().for_each(publish);
            }
            let has_new_watches = self.watch();
            self.send_jobs();
            // What was written before a watch began has raised no event.
            let first =
                match wakes.recv_timeout(if has_new_watches { Duration::ZERO } else { POLL }) {
                    Err(RecvTimeoutError::Disconnected) => return,
                    first => first.ok(),
                };
            for wake in first.into_iter().chain(wakes.try_iter().take(10_000)) {
                match wake {
                    Wake::Hint(hint) => self.take_hint(&hint),
                    Wake::CodeRead(job, result) => self.take_code(*job, result),
                    Wake::Preview(root, code) => {
                        let trees = self.repos.iter_mut().flat_map(|repo| &mut repo.worktrees);
                        trees
                            .filter(|tree| tree.root() == root)
                            .for_each(|tree| tree.preview(code.clone()));
                    }
                    Wake::Poke => {}
                    Wake::Stop => return,
                }
            }
        }
    }

    fn watch(&mut self) -> bool {
        let of_code = self.slots.values().flat_map(|slot| &slot.folders);
        let added =
            self.watcher.watch_only(self.repos.iter().flat_map(RepoReview::folders).chain(of_code));
        for slot in self.slots.values_mut() {
            slot.is_dirty |= added.iter().any(|folder| slot.holds(folder));
        }
        !added.is_empty()
    }

    fn take_hint(&mut self, hint: &Hint) {
        let mut folders_changed = hint.paths.is_empty();
        for path in hint.paths.iter().filter(|_| hint.is_structural) {
            folders_changed |= self.watcher.forget(path) | path.is_dir();
        }
        for slot in self.slots.values_mut() {
            let is_ours = |path: &PathBuf| path.parent().is_some_and(|parent| slot.holds(parent));
            if hint.paths.is_empty() || hint.paths.iter().any(is_ours) {
                slot.is_dirty = true;
                slot.folders_are_stale |= folders_changed;
            }
        }
    }

    fn take_code(&mut self, job: Job, result: Result<Arc<Code>>) {
        let root = job.reader.root().to_owned();
        let Some(slot) = self.slots.get_mut(&root) else { return };
        if let Some(mut folders) = job.folders {
            folders.sort();
            slot.folders = folders;
        }
        slot.reader = Some(job.reader);
        slot.last_read = Instant::now();
        self.repos.iter_mut().for_each(|repo| repo.set_code(&root, result.clone()));
    }

    fn send_jobs(&mut self) {
        let poll =
            if self.watcher.is_short_of_watches() { CODE_POLL_WITHOUT_EVENTS } else { CODE_POLL };
        let mut slots = HashMap::new();
        for repo in &self.repos {
            // The worktree that was pointed at is the one that is on screen first.
            let mut trees: Vec<_> = repo.worktrees.iter().collect();
            trees.sort_by_key(|tree| tree.root() != repo.start().root);
            for tree in trees {
                let mut slot = self
                    .slots
                    .remove(tree.root())
                    .unwrap_or_else(|| Slot::new(repo.code_reader(tree.root())));
                let is_due =
                    slot.is_dirty || slot.hints != tree.hints || slot.last_read.elapsed() >= poll;
                if let Some(reader) = slot.reader.take_if(|_| is_due) {
                    let folders = std::mem::take(&mut slot.folders_are_stale).then(Vec::new);
                    (slot.is_dirty, slot.hints) = (false, tree.hints.clone());
                    let _ = self.jobs.send(Box::new(Job {
                        reader,
                        hints: tree.hints.clone(),
                        folders,
                    }));
                }
                slots.insert(tree.root().to_owned(), slot);
            }
        }
        self.slots = slots;
    }
}

impl Slot {
    fn new(reader: CodeReader) -> Self {
        Self {
            reader: Some(reader),
            hints: BaseHints::default(),
            folders: Vec::new(),
            is_dirty: true,
            folders_are_stale: true,
            last_read: Instant::now(),
        }
    }

    fn holds(&self, folder: &Path) -> bool {
        self.folders.binary_search_by(|known| known.as_path().cmp(folder)).is_ok()
    }
}
