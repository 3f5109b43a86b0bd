//! One repository: its worktrees, and the transcripts and journal that they share.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use jiff::Timestamp;
use rayon::prelude::*;

use super::worktree::{Shared, WorktreeReview};
use crate::{
    domain::error::{Error, Result},
    review::{
        Context,
        code::{
            Code,
            reader::{BaseHints, CodeReader},
            records::SESSION_STATE,
        },
        history::History,
        overview::removed::RemovedWorktrees,
        sessions::{
            candidate::Candidate,
            catalog::{Catalog, Scope},
        },
        snapshot::Snapshot,
        worktree::Worktree,
    },
    system::{
        config::{Config, Watch},
        files::Stamp,
        git::{Git, Worktrees},
        state::Sessions,
    },
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    OneWorktree,
    AllWorktrees,
}

pub struct RepoReview {
    context: Arc<Context>,
    extent: Extent,
    /// The worktree that the person pointed at, as a pattern for the others.
    start: Worktree,
    main_root: PathBuf,
    list: Worktrees,
    /// Every worktree, reviewed or not: a transcript must not be taken for a neighbour's.
    roots: Vec<PathBuf>,
    pub(super) worktrees: Vec<WorktreeReview>,
    catalog: Catalog,
    pub rows: RemovedWorktrees,
    /// Where the hooks leave word of permission prompts.
    sessions: PathBuf,
    history: Arc<History>,
    journal_stamp: Option<[Stamp; 2]>,
}

impl RepoReview {
    /// Reads all but the diffs, and fails on a wrong request or config.
    pub fn open(
        context: &Arc<Context>,
        folder: &Path,
        extent: Extent,
        now: Timestamp,
    ) -> Result<Self> {
        let git = Git::discover(folder)?;
        let start = Worktree::of(&git, context);
        let mut review = Self {
            context: context.clone(),
            extent: if context.request.head.is_some() { Extent::OneWorktree } else { extent },
            start,
            main_root: git.main_root(),
            list: git.worktrees(),
            roots: Vec::new(),
            worktrees: Vec::new(),
            catalog: Catalog::new(&context.request, &context.environment.cache())?,
            rows: RemovedWorktrees::default(),
            sessions: Sessions::new(&context.environment.state_dir).folder,
            history: Arc::default(),
            journal_stamp: None,
        };
        review.refresh(now);
        let start = review
            .worktrees
            .iter()
            .find(|tree| tree.root() == review.start.root)
            .or(review.worktrees.first());
        let start = start.ok_or_else(|| {
            let message = format!("{} has no worktree", folder.display());
            Error::usage(message, "name the commit to review with --head REV")
        })?;
        review.start.root = start.root().to_owned();
        review.code_reader(start.root()).read_config(&start.hints)?;
        Ok(review)
    }

    /// Reviews the one worktree that holds `folder`, to the end.
    pub fn snapshot_of(
        context: &Arc<Context>,
        folder: &Path,
        now: Timestamp,
    ) -> Result<Arc<Snapshot>> {
        let mut review = Self::open(context, folder, Extent::OneWorktree, now)?;
        review.read_code(now)?;
        let snapshot = review.snapshots().next();
        snapshot.ok_or_else(|| {
            Error::unavailable(format!("{} was removed", folder.display()), "try again")
        })
    }

    /// Reads every diff here and now. Only the worktree that was pointed at can fail this; any
    /// other shows its failure under "Not read".
    pub fn read_code(&mut self, now: Timestamp) -> Result<()> {
        let mut readers: Vec<_> =
            self.worktrees.iter().map(|tree| self.code_reader(tree.root())).collect();
        let mut last_asked = HashMap::new();
        // The project's config may name further transcripts, those may move the base, and
        // the sessions that then belong may have hidden files.
        for _ in 0..3 {
            let asked = self.hints();
            let read: Vec<_> = (readers.par_iter_mut())
                .filter_map(|reader| {
                    let hints = asked.get(reader.root())?;
                    let is_due = last_asked.get(reader.root()) != Some(hints);
                    is_due.then(|| (reader.root().to_owned(), reader.read(hints)))
                })
                .collect();
            for (root, result) in read {
                match result {
                    Err(error) if root == self.start.root => return Err(error),
                    result => self.set_code(&root, result),
                }
            }
            self.refresh(now);
            if asked == self.hints() {
                break;
            }
            last_asked = asked;
        }
        Ok(())
    }

    fn hints(&self) -> HashMap<PathBuf, BaseHints> {
        self.worktrees.iter().map(|tree| (tree.root().to_owned(), tree.hints.clone())).collect()
    }

    pub fn start(&self) -> &Worktree {
        &self.start
    }

    /// The settings in force for the worktree that was pointed at.
    pub fn config(&self) -> Result<Config> {
        let tree = self.worktrees.iter().find(|tree| tree.root() == self.start.root);
        self.code_reader(&self.start.root)
            .read_config(&tree.map(|tree| tree.hints.clone()).unwrap_or_default())
    }

    /// Whether or not they belong to a change.
    pub fn transcript_count(&self) -> usize {
        self.catalog.candidates.len()
    }

    pub fn snapshots(&self) -> impl Iterator<Item = Arc<Snapshot>> {
        self.worktrees.iter().filter_map(|tree| tree.snapshot.clone())
    }

    pub(super) fn code_reader(&self, root: &Path) -> CodeReader {
        let spec = self.context.request.spec.clone().filter(|_| root == self.start.root);
        CodeReader::new(
            self.context.clone(),
            root,
            &self.main_root,
            spec,
            self.start.state.store(root),
        )
    }

    pub(super) fn set_code(&mut self, root: &Path, result: Result<Arc<Code>>) {
        let Some(tree) = self.worktrees.iter_mut().find(|tree| tree.root() == root) else { return };
        let failed = |error: Error| {
            Code::unread(root, &format!("{error}; {}", error.next_step), tree.config().clone())
                .into()
        };
        let code = result.unwrap_or_else(failed);
        tree.set_code(code);
    }

    /// The folders in which anything but code can change.
    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        let of_harness = self.worktrees.iter().flat_map(|tree| &tree.folders);
        of_harness.chain(&self.catalog.folders).chain([self.start.state.folder(), &self.sessions])
    }

    /// Looks at everything but the code. Returns whether any snapshot is new.
    pub fn refresh(&mut self, now: Timestamp) -> bool {
        let mut changed = self.refresh_worktrees();
        if changed && self.extent == Extent::AllWorktrees {
            self.rows.update(&self.start, &self.roots, now);
        }
        self.refresh_history();
        let mut grown = self.refresh_catalog(now);
        let mut has_news = std::mem::take(&mut self.catalog.has_new_links) || !grown.is_empty();
        while self.want_what_belongs(has_news) {
            grown.extend(self.refresh_catalog(now));
            has_news = true;
        }
        let sessions =
            self.catalog.candidates.values().filter(|found| found.transcript.record.has_main_voice);
        let session_folders: Vec<_> = sessions
            .filter_map(|found| {
                let folder = self
                    .main_root
                    .join(SESSION_STATE)
                    .join("sessions")
                    .join(found.transcript.session()?);
                Some((folder, found.home.as_ref()?))
            })
            .collect();
        for tree in &mut self.worktrees {
            let folders = |are_own: bool| {
                let chosen =
                    session_folders.iter().filter(|(_, home)| (*home == tree.root()) == are_own);
                chosen.map(|(folder, _)| folder.clone()).collect()
            };
            let is_main = tree.root() == self.main_root;
            let shared = Shared {
                history: &self.history,
                catalog: &self.catalog,
                grown: &grown,
                borrowed_folders: if is_main { Vec::new() } else { folders(true) },
                lent_folders: if is_main { folders(false) } else { Vec::new() },
            };
            changed |= tree.refresh(&shared, now);
            if let Some(snapshot) =
                tree.snapshot.as_ref().filter(|_| self.extent == Extent::AllWorktrees)
            {
                self.rows.keep(snapshot, now);
            }
        }
        changed
    }

    /// Returns whether any transcript belongs to a change, of which only the summary has been read.
    fn want_what_belongs(&mut self, has_news: bool) -> bool {
        if !self.catalog.candidates.values().any(Candidate::is_summarised) {
            return false;
        }
        let affected = self.worktrees.iter().filter(|tree| has_news || tree.has_new_code());
        let wanted: Vec<_> =
            affected.flat_map(|tree| tree.summarised_sessions(&self.catalog)).collect();
        wanted.iter().for_each(|path| {
            self.catalog.candidates.get_mut(path).into_iter().for_each(Candidate::want)
        });
        !wanted.is_empty()
    }

    fn refresh_worktrees(&mut self) -> bool {
        let roots = self.list.roots();
        if roots == self.roots && !self.worktrees.is_empty() {
            return false;
        }
        let reviewed = match self.extent {
            Extent::OneWorktree => vec![self.start.root.clone()],
            Extent::AllWorktrees => roots.clone(),
        };
        let mut known = std::mem::take(&mut self.worktrees);
        for root in reviewed {
            let position = known.iter().position(|tree| tree.root() == root);
            let review = position.map(|position| known.remove(position)).unwrap_or_else(|| {
                let config = self.context.config.around(
                    &Config::default(),
                    &self.main_root,
                    &self.context.environment,
                );
                let mut worktree = Worktree { root, ..self.start.clone() };
                if worktree.root != self.start.root {
                    // These were named for the worktree that was pointed at.
                    let request = &mut Arc::make_mut(&mut worktree.context).request;
                    (request.spec, request.transcripts) = (None, Vec::new());
                }
                WorktreeReview::new(self.context.clone(), worktree, config)
            });
            self.worktrees.push(review);
        }
        self.roots = roots;
        true
    }

    fn refresh_history(&mut self) {
        let journal = self.start.state.journal();
        let stamp = journal.stamps();
        if stamp.is_some() && stamp == self.journal_stamp {
            return;
        }
        self.journal_stamp = stamp;
        if self.history.sound.as_ref().is_some_and(|sound| journal.is_still(sound)) {
            return;
        }
        let contents = journal.read();
        if contents.entries != self.history.entries || contents.damage != self.history.damage {
            self.history = History::of(contents).into();
        }
    }

    /// Returns the transcripts that have news.
    fn refresh_catalog(&mut self, now: Timestamp) -> HashSet<PathBuf> {
        let mut watch = Watch::default();
        for config in self.worktrees.iter().map(WorktreeReview::config) {
            watch.paths.extend(config.watch.paths.clone());
            watch.transcripts.extend(config.watch.transcripts.iter().cloned());
        }
        let lineages = self.worktrees.iter().map(WorktreeReview::lineage);
        let periods =
            lineages.clone().flat_map(|lineage| lineage.names.iter().chain(&lineage.sources));
        let scope = Scope {
            worktree: &self.start,
            main_root: &self.main_root,
            roots: &self.roots,
            watch,
            branches: periods.map(|period| period.name.clone()).collect(),
            committed: self.worktrees.iter().flat_map(WorktreeReview::committed_sessions).collect(),
            since: lineages.filter_map(|lineage| lineage.since).min(),
        };
        self.catalog.refresh(&scope, now)
    }
}
