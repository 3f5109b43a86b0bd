//! Reads the code side of a review, again and again as the worktree changes.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
    thread,
};

use super::{
    Code,
    arrivals::Arrivals,
    commands,
    committed::Committed,
    inspection::{self, Inspection, Inspections},
    range::{Compared, Range},
    records::Records,
    spec::{SpecChoice, SpecFinder},
};
use crate::{
    analysis::trace::{self, assigned::Assignment},
    domain::{
        branch::{Lineage, Origin, Period},
        change::HunkId,
        error::{Error, Result},
        journal::entry::{Act, Entry},
        not_read::NotRead,
        path::RepoPath,
        reviews::grade::Grading,
        spec::trace::Attachment,
    },
    formats::text,
    review::{Context, history::History},
    system::{
        cache::Cache,
        config::{Config, PROJECT_FILE},
        git::{
            CommitId, Git,
            base::{ChosenBase, RunSpan, Runs},
            trees::Trees,
        },
        state::Store,
    },
};

/// Enough to fill a screen.
const PREVIEW_FILES: usize = 16;

/// What the rest of the review knows that bears on the base and the traces.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct BaseHints {
    /// The newest run on each branch in this worktree.
    pub runs: Vec<(Option<Arc<str>>, RunSpan)>,
    /// Files that belong to the change, though git ignores them.
    pub hidden: BTreeSet<RepoPath>,
    /// What the agent was working on when it wrote each line.
    pub assignments: Vec<Assignment>,
    /// The journal's picked bases and gradings, oldest first.
    entries: Vec<Entry>,
    attached: HashMap<HunkId, Attachment>,
}

impl BaseHints {
    pub fn note_history(&mut self, history: &History) {
        let entries = history
            .entries
            .iter()
            .filter(|entry| matches!(entry.act, Act::Base { .. } | Act::Grade(_)));
        (self.entries, self.attached) =
            (entries.cloned().collect(), history.decisions.attachments().clone());
    }

    /// Each new line would otherwise be new hints, and a new look at the repository.
    pub fn note_runs(&mut self, runs: Vec<(Option<Arc<str>>, RunSpan)>) {
        let is_same = |((_, new), (_, old)): (&(_, RunSpan), &(_, RunSpan))| {
            new.began == old.began && new.ended.duration_since(old.ended).as_hours() == 0
        };
        if runs.len() != self.runs.len() || !runs.iter().zip(&self.runs).all(is_same) {
            self.runs = runs;
        }
    }

    fn runs(&self, branch: &Lineage) -> Runs {
        let is_own = |name: &Option<Arc<str>>| {
            name.as_ref().is_none_or(|name| branch.names.iter().any(|own| *own.name == **name))
        };
        let newest = |only_own: bool| {
            let runs = self.runs.iter().filter(|(name, _)| !only_own || is_own(name));
            runs.map(|(_, run)| *run).max_by_key(|run| run.ended)
        };
        Runs { on_branch: newest(true), in_worktree: newest(false) }
    }

    fn latest<'a, T>(&'a self, branch: &Lineage, read: impl Fn(&'a Act) -> Option<T>) -> Option<T> {
        let own =
            self.entries.iter().rev().filter(|entry| entry.origin(branch) == Some(Origin::Own));
        own.map(|entry| &entry.act).find_map(read)
    }

    fn picked_base(&self, branch: &Lineage) -> Option<&str> {
        self.latest(branch, |act| if let Act::Base { commit } = act { Some(commit) } else { None })?
            .as_deref()
    }

    fn last_grading(&self, branch: &Lineage) -> Option<&Grading> {
        self.latest(
            branch,
            |act| if let Act::Grade(grading) = act { Some(&**grading) } else { None },
        )
    }
}

pub struct CodeReader {
    context: Arc<Context>,
    root: PathBuf,
    main_root: PathBuf,
    /// The spec named by flag, which holds only for the worktree that was pointed at.
    spec: Option<PathBuf>,
    store: Store,
    compared: Compared,
    inspections: Inspections,
    cache: Cache,
    last: Option<Arc<Code>>,
    last_hints: BaseHints,
    last_not_read: Vec<NotRead>,
}

impl CodeReader {
    pub fn new(
        context: Arc<Context>,
        root: &Path,
        main_root: &Path,
        spec: Option<PathBuf>,
        store: Store,
    ) -> Self {
        let (root, main_root) = (root.to_owned(), main_root.to_owned());
        Self {
            cache: context.environment.cache(),
            context,
            root,
            main_root,
            spec,
            store,
            compared: Compared::default(),
            inspections: Inspections::default(),
            last: None,
            last_hints: BaseHints::default(),
            last_not_read: Vec::new(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// For one that follows a worktree, where most states of the change are soon gone.
    pub fn keep_no_more(&mut self) {
        self.cache = self.cache.read_only();
    }

    /// Finds what is wrong with the request or the config, without the cost of a diff.
    pub fn read_config(&self, hints: &BaseHints) -> Result<Config> {
        let git = Git::open(&self.root)?;
        let ends = self.ends(&git, hints)?;
        let config = self.config(&git, ends.base)?;
        self.named_spec(&git, &ends, &config).transpose()?;
        Ok(config)
    }

    /// Returns the very same value as last time if nothing has changed.
    pub fn read(&mut self, hints: &BaseHints) -> Result<Arc<Code>> {
        self.read_with_preview(hints, None)
    }

    /// As [`Self::read`]. The first time, and if the change is large, `show` gets its first files.
    pub fn read_with_preview(
        &mut self,
        hints: &BaseHints,
        show: Option<&dyn Fn(Code)>,
    ) -> Result<Arc<Code>> {
        let git = Git::open(&self.root)?;
        let ends = self.ends(&git, hints)?;
        let config = self.config(&git, ends.base)?;
        let signalled = hints.last_grading(&ends.lineage);
        let mut records = Records::of(&self.root, &config, &self.context);
        records.note = signalled.map(|last| last.note.clone());
        records.logs.extend(records.note.clone());
        let is_tracked = |log: &&String| ends.tip.is_some_and(|tip| git.holds(tip, log));
        records.tracked_logs = records.logs.iter().filter(is_tracked).cloned().collect();
        if ends.named_head.is_none() {
            git.suspect_unsized_files();
        }
        let trees = Trees { git: &git, state: &self.store };
        let range = Range::of_commits(ends.base, ends.tip, ends.named_head.is_none());
        let mut listed = range.files(&trees)?;
        listed.retain(|file| !(file.is_untracked && records.hold(&file.path)));
        listed.extend(hints.hidden.iter().filter_map(|path| git.as_added(path)));
        listed.sort_by(|a, b| a.path.cmp(&b.path));
        listed.dedup_by(|a, b| a.path == b.path);
        if let Some(show) = show.filter(|_| self.last.is_none() && listed.len() > 4 * PREVIEW_FILES)
        {
            let (first, no_commits) =
                (&listed[..PREVIEW_FILES], Range::of_commits(None, None, false));
            show(Code {
                change: no_commits
                    .diff_of(first, &trees, &mut self.compared, &Cache::default())?
                    .change,
                branch: ends.branch.clone(),
                ..Code::unread(&self.root, "still being read", config.clone())
            });
        }
        let (root, walks) = (self.root.clone(), range.ends_at_worktree);
        let unlisted = thread::spawn(move || {
            walks.then(|| Git::open(&root).map(|git| git.unlisted_folders())).transpose()
        });
        let diff = range.diff_of(&listed, &trees, &mut self.compared, &self.cache)?;
        let (change, mut not_read) = (diff.change.clone(), diff.not_read.clone());
        not_read.extend(ends.doubt.clone());
        let finder = SpecFinder { git: &git, head: ends.named_head, cache: &self.cache };
        let choice = self
            .named_spec(&git, &ends, &config)
            .or_else(|| {
                finder.named(Path::new(&signalled?.spec), "named by the signal note").ok().map(Ok)
            })
            .unwrap_or_else(|| Ok(finder.detect(ends.own_branch.as_deref(), &change)))?;
        let is_merged = ends
            .branch
            .as_ref()
            .zip(ends.base)
            .is_some_and(|(branch, base)| git.has_landed(branch, base, &diff.unmasked));
        let lineage =
            git.with_history(ends.lineage, ends.own_branch.as_deref(), ends.base, ends.tip);
        let (base, digest) = (Some(git.describe_base(ends.base, ends.reason)), change.digest());

        let committed = Committed::of(&git, &change);
        let unlisted = unlisted.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        not_read.extend(unlisted.into_iter().flatten());
        not_read.extend(committed.not_read.clone());

        let is_same = |last: &&Arc<Code>| {
            (last.digest, last.is_merged, &last.branch, &last.base)
                == (digest, is_merged, &ends.branch, &base)
                && (&last.change.commits, &last.choice, &last.config, &last.lineage)
                    == (&change.commits, &choice, &config, &lineage)
        };
        if let Some(last) = self.last.as_ref().filter(|last| {
            is_same(last)
                && self.last_not_read == not_read
                && (&self.last_hints.attached, &self.last_hints.assignments)
                    == (&hints.attached, &hints.assignments)
        }) {
            return Ok(last.clone());
        }
        let spec = choice.spec.as_ref().filter(|spec| !spec.requirements.is_empty());
        self.last_hints.clone_from(hints);
        self.last_not_read.clone_from(&not_read);
        let Inspection { mut findings, spec_edits, mut tracings, moves, not_read: not_inspected } =
            self.inspections.inspect(&inspection::Inputs {
                finder: &finder,
                base: ends.base,
                tip: ends.tip,
                diff: &diff,
                spec,
                assignments: &hints.assignments,
                records: &records,
            });
        spec.iter().for_each(|spec| tracings.attach(spec, &hints.attached));
        findings.extend(trace::untraced_findings(&change, &tracings));
        findings.extend(spec_edits);
        let (required, unknown) = commands::required(&git, ends.base, &config.checks);
        let mut not_read = [not_read, not_inspected, choice.not_read.clone()].concat();
        not_read.extend(unknown);
        let code = Code {
            arrivals: Arrivals::of(&change),
            moves,
            hunks_written: Default::default(),
            required,
            branch: ends.branch,
            lineage,
            base,
            config,
            change,
            digest,
            choice,
            tracings,
            findings,
            not_read,
            is_merged,
            records,
            committed,
        };
        Ok(self.last.insert(Arc::new(code)).clone())
    }

    fn ends(&self, git: &Git, hints: &BaseHints) -> Result<Ends> {
        let request = &self.context.request;
        let named_head = request.head.as_deref().map(|head| git.resolve(head)).transpose()?;
        if named_head.is_none() && git.is_bare() {
            let message =
                format!("{} is a bare repository, with no working tree", self.root.display());
            return Err(Error::usage(message, "name the commit to review with --head REV"));
        }
        let tip = named_head.or_else(|| git.head());
        let branch = git.branch().filter(|_| named_head.is_none());
        let own_branch = match named_head.zip(request.head.as_deref()) {
            Some((head, named)) => git.branch_at(head, named),
            None => branch.clone().or_else(|| git.detached_from()),
        };
        let mut lineage = own_branch.as_deref().map(|name| git.lineage(name)).unwrap_or_default();
        if own_branch.is_none() && named_head.is_none() {
            lineage.names.extend(
                git.checkouts()
                    .0
                    .pop()
                    .map(|(since, name)| Period { from: Some(since), ..Period::always(&name) }),
            );
        }
        if branch.is_none() {
            let index = if own_branch.is_none() { 0 } else { lineage.names.len() };
            lineage.names.insert(
                index,
                Period::always(&self.root.file_name().unwrap_or_default().to_string_lossy()),
            );
        }
        let picked = hints.picked_base(&lineage).and_then(|commit| git.resolve(commit).ok());
        let chosen =
            |commit, reason: &str| ChosenBase { commit, reason: reason.to_owned(), doubt: None };
        // What a base has gained since the branch left it is no part of the change.
        let forked = |base, reason: &str| match tip.and_then(|tip| git.merge_base(base, tip)) {
            Some(fork) if fork != base => chosen(
                fork,
                &format!(
                    "merge base with {}",
                    request.base.as_deref().unwrap_or("the picked commit")
                ),
            ),
            _ => chosen(base, reason),
        };
        let base = match (&request.base, picked, tip) {
            (Some(named), ..) => Some(forked(git.resolve(named)?, "--base")),
            (None, Some(picked), _) => Some(forked(picked, "picked")),
            (None, None, tip) => {
                tip.map(|tip| git.default_base(tip, own_branch.as_deref(), hints.runs(&lineage)))
            }
        };
        let doubt = base.as_ref().and_then(|base| {
            Some(NotRead::decisive(format!("the commits up to {:.7}", base.commit), base.doubt?))
        });
        let (base, reason) = base
            .map_or((None, "no commits yet".to_owned()), |base| (Some(base.commit), base.reason));
        Ok(Ends { base, reason, doubt, tip, named_head, branch, own_branch, lineage })
    }

    /// The project's file is read from the base, so that a change cannot loosen its own gate.
    fn config(&self, git: &Git, base: Option<CommitId>) -> Result<Config> {
        let project = match base.and_then(|base| Some((base, git.read_at(base, PROJECT_FILE)?))) {
            Some((base, bytes)) => {
                let name = format!("{PROJECT_FILE} as of the base commit {base:.7}");
                let next_step =
                    "commit a corrected file to the base branch, or name another base with --base";
                let bytes = bytes.map_err(|error| {
                    Error::usage(format!("cannot read {name}: {error}"), next_step)
                })?;
                Config::parse(&text::decode(&bytes), &name, next_step)?
            }
            None => Config::default(),
        };
        Ok(self.context.config.around(&project, &self.main_root, &self.context.environment))
    }

    fn named_spec(&self, git: &Git, ends: &Ends, config: &Config) -> Option<Result<SpecChoice>> {
        let by_flag = self.spec.as_ref().map(|folder| (folder, "named by --spec"));
        let (folder, reason) =
            by_flag.or(config.spec.as_ref().map(|folder| (folder, "named in config")))?;
        let folder: PathBuf =
            self.context.environment.expand(folder, &self.root).components().collect();
        Some(SpecFinder { git, head: ends.named_head, cache: &self.cache }.named(&folder, reason))
    }
}

/// How the two ends of the change were chosen.
struct Ends {
    base: Option<CommitId>,
    reason: String,
    doubt: Option<NotRead>,
    tip: Option<CommitId>,
    /// Set when a commit is reviewed in place of the working tree.
    named_head: Option<CommitId>,
    /// The one that is checked out, and the one whose work this is.
    branch: Option<String>,
    own_branch: Option<String>,
    lineage: Lineage,
}
