//! One repository: its worktrees, and the transcripts and journal that they share.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use jiff::Timestamp;

use super::worktree::{Shared, WorktreeReview};
use crate::{
    domain::{
        error::{Error, Result},
        path::{resolve, within},
    },
    review::{
        Context,
        code::{
            Code,
            reader::{BaseHints, CodeReader},
            records::SESSION_STATE,
        },
        history::History,
        overview::removed::RemovedWorktrees,
        sessions::{agent::Candidate, transcripts, transcripts::Transcript},
        snapshot::Snapshot,
        worktree::Worktree,
    },
    system,
    system::{
        config::{Config, Watch},
        files::Stamp,
        git::{Git, Worktrees},
        state::Sessions,
        transcripts::Finder,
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
    transcripts: BTreeMap<PathBuf, Transcript>,
    finder: Finder,
    named: HashSet<PathBuf>,
    /// The worktree that each transcript is about.
    homes: HashMap<PathBuf, PathBuf>,
    transcript_folders: Vec<PathBuf>,
    watch: Watch,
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
        let mut named = BTreeMap::new();
        for path in &context.request.transcripts {
            let session = transcripts::named_in(path, &context.request)?;
            named.extend(session.into_iter().map(|found| (found.path.clone(), found)));
        }
        let mut review = Self {
            context: context.clone(),
            extent: if context.request.head.is_some() { Extent::OneWorktree } else { extent },
            start,
            main_root: git.main_root(),
            list: git.worktrees(),
            roots: Vec::new(),
            worktrees: Vec::new(),
            named: named.keys().cloned().collect(),
            transcripts: named,
            finder: Finder::default(),
            homes: HashMap::new(),
            transcript_folders: Vec::new(),
            watch: Watch::default(),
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
        // The project's config may name further transcripts, and those may move the base.
        for _ in 0..2 {
            let asked = self.hints();
            for reader in &mut readers {
                let Some(tree) = self.worktrees.iter().find(|tree| tree.root() == reader.root())
                else {
                    continue;
                };
                match reader.read(&tree.hints) {
                    Err(error) if reader.root() == self.start.root => return Err(error),
                    result => self.set_code(reader.root(), result),
                }
            }
            self.refresh(now);
            if asked == self.hints() {
                break;
            }
        }
        Ok(())
    }

    fn hints(&self) -> Vec<BaseHints> {
        self.worktrees.iter().map(|tree| tree.hints.clone()).collect()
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
        self.transcripts.len()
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
        of_harness
            .chain(&self.transcript_folders)
            .chain([self.start.state.folder(), &self.sessions])
    }

    /// Looks at everything but the code. Returns whether any snapshot is new.
    pub fn refresh(&mut self, now: Timestamp) -> bool {
        let mut changed = self.refresh_worktrees();
        if changed && self.extent == Extent::AllWorktrees {
            self.rows.update(&self.start, &self.roots, now);
        }
        self.refresh_history();
        let grown = self.refresh_transcripts(changed);
        let session_folder = |transcript: &Transcript| {
            Some(self.main_root.join(SESSION_STATE).join("sessions").join(transcript.session()?))
        };
        for tree in &mut self.worktrees {
            let homed = self
                .transcripts
                .values()
                .filter_map(|found| Some((found, self.homes.get(&found.path)?)));
            let (ours, others): (Vec<_>, Vec<_>) =
                homed.partition(|(_, home)| *home == tree.root());
            let folders = |found: &[(&Transcript, _)]| -> Vec<PathBuf> {
                found
                    .iter()
                    .filter(|(found, _)| found.record.has_main_voice)
                    .filter_map(|(found, _)| session_folder(found))
                    .collect()
            };
            let is_main = tree.root() == self.main_root;

            let shared = Shared {
                history: &self.history,
                candidates: ours
                    .iter()
                    .map(|&(transcript, _)| Candidate {
                        transcript,
                        is_named: self.named.contains(&transcript.path),
                    })
                    .collect(),
                transcripts_grew: grown.contains(tree.root()),
                borrowed_folders: if is_main { Vec::new() } else { folders(&ours) },
                lent_folders: if is_main { folders(&others) } else { Vec::new() },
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
        let contents = journal.read();
        if contents.entries != self.history.entries || contents.damage != self.history.damage {
            self.history = History::of(contents).into();
        }
    }

    /// Returns the worktrees that have news.
    fn refresh_transcripts(&mut self, roots_changed: bool) -> HashSet<PathBuf> {
        let mut watch = Watch::default();
        for config in self.worktrees.iter().map(WorktreeReview::config) {
            watch.paths.extend(config.watch.paths.clone());
            watch.transcripts.extend(config.watch.transcripts.iter().cloned());
        }
        let rehome_all = roots_changed || watch != self.watch;
        self.watch = watch;
        let environment = &self.context.environment;
        let local =
            |path: &Path| resolve("", &environment.expand(path, &self.main_root).to_string_lossy());
        let aliases: Vec<(&String, String)> =
            self.watch.paths.iter().map(|(from, to)| (from, local(to))).collect();
        let roots: Vec<(String, &PathBuf)> =
            self.roots.iter().map(|root| (local(root), root)).collect();

        if self.context.request.is_open_ended() {
            let started_in =
                roots.iter().map(|(root, _)| root).chain(aliases.iter().map(|(from, _)| *from));
            let extra: Vec<_> =
                self.watch.transcripts.iter().map(|folder| PathBuf::from(local(folder))).collect();
            let found =
                self.finder.find(environment, &started_in.cloned().collect::<Vec<_>>(), &extra);
            for path in found.files {
                self.transcripts.entry(path).or_insert_with_key(|path| Transcript::new(path));
            }
            self.transcript_folders = found.folders;
        }
        self.transcript_folders
            .extend(self.named.iter().filter_map(|path| Some(path.parent()?.to_owned())));
        self.transcript_folders.sort();
        self.transcript_folders.dedup();

        // Worktrees can lie inside one another, so the longest root wins.
        let locate = |path: &str| {
            let mapped =
                aliases.iter().find_map(|(from, to)| Some(resolve(to, within(path, from)?)));
            let holding = roots
                .iter()
                .filter(|(root, _)| within(mapped.as_deref().unwrap_or(path), root).is_some());
            holding.max_by_key(|(root, _)| root.len()).map(|(_, root)| *root)
        };
        let mut grown = HashSet::new();
        for transcript in self.transcripts.values_mut() {
            if !transcript.refresh() && !rehome_all {
                continue;
            }
            let said_where = transcript.records().any(|record| record.launched_in.is_some());
            let by_folder = || {
                self.roots.iter().find(|root| {
                    transcript.path.starts_with(system::transcripts::claude_project(
                        &environment.claude_dir,
                        root,
                    ))
                })
            };
            let home = match transcript.records().find_map(|record| record.home(locate)) {
                _ if self.named.contains(&transcript.path) => Some(&self.start.root),
                None if !said_where => by_folder(),
                home => home,
            };
            grown.extend(self.homes.remove(&transcript.path).into_iter().chain(home.cloned()));
            self.homes.extend(home.map(|home| (transcript.path.clone(), home.clone())));
        }
        grown
    }
}
