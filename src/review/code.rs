//! The code side of a review: base, config, diff, spec and traces.

use std::{
    borrow::Cow,
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::notice::Arrivals;
pub use super::spec::SpecChoice;

/// Enough to fill a screen.
const PREVIEW_FILES: usize = 16;
use super::{
    Context, check_commands, checkpoints, files::FileCache, grades::Signalled, logs,
    spec::SpecFinder,
};
use crate::{
    analysis::{rules::Inspector, trace},
    domain::{
        change::{Base, Change, Commit, HunkId},
        digest::Digest,
        error::{Error, Result},
        finding::Finding,
        not_read::NotRead,
        path::within,
        requirement::Spec,
        trace::{Attachment, Tracings},
        verification::{Binding, CheckCommand, Verification},
    },
    formats::text,
    syntax::secrets,
    system::{
        config::{Config, PROJECT_FILE},
        files,
        git::{CommitCache, CommitId, Git, base::RunSpan},
    },
};

#[derive(Debug, Default)]
pub struct Code {
    /// `None` on a detached head, or when a commit is reviewed by name.
    pub branch: Option<String>,
    /// `None` until the repository has been read.
    pub base: Option<Base>,
    pub config: Config,
    /// With its secrets masked.
    pub change: Change,
    pub digest: Digest,
    pub choice: SpecChoice,
    pub tracings: Tracings,
    /// The names of the tests that each hunk adds or edits.
    pub tests: HashMap<HunkId, Vec<String>>,
    pub findings: Vec<Finding>,
    pub not_read: Vec<NotRead>,
    pub is_merged: bool,
    pub arrivals: Arrivals,
    pub records: Records,
    /// The checks that the gate asks for.
    pub required: Vec<CheckCommand>,
}

impl Code {
    /// Stands in while the repository has not been read, or cannot be.
    pub fn unread(root: &Path, why: &str, config: Config) -> Self {
        Self { not_read: vec![NotRead::decisive(root.display(), why)], config, ..Self::default() }
    }

    /// `None` before the first commit.
    pub fn base_id(&self) -> Option<&String> {
        self.base.as_ref()?.commit.as_ref()
    }

    pub fn base_commit(&self, git: &Git) -> Result<Option<CommitId>> {
        self.base_id().map(|base| git.resolve(base)).transpose()
    }

    /// Whether a result is about exactly this content.
    pub fn is_bound_by(&self, binding: &Binding) -> bool {
        self.base.is_some()
            && self.base_id() == binding.base.as_ref()
            && binding.changes.contains(&self.digest)
    }

    /// A required check that `run` did not include.
    pub fn lacking_in(&self, run: &Verification) -> Option<&CheckCommand> {
        self.required.iter().find(|wanted| {
            let line = secrets::mask(&wanted.command);
            !run.commands.iter().any(|ran| ran.phase == wanted.phase && ran.command == line)
        })
    }

    pub fn spec(&self) -> Option<&Spec> {
        self.choice.spec.as_ref()
    }
}

/// What the rest of the review knows that bears on the base and the traces.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct BaseHints {
    pub newest_run: Option<RunSpan>,
    pub picked: HashMap<String, String>,
    pub signalled: HashMap<String, Signalled>,
    pub attached: HashMap<HunkId, Attachment>,
}

pub struct CodeReader {
    context: Arc<Context>,
    root: PathBuf,
    main_root: PathBuf,
    /// The spec named by flag, which holds only for the worktree that was pointed at.
    spec: Option<PathBuf>,
    files: FileCache,
    inspector: Inspector,
    commits: CommitCache,
    last: Option<Arc<Code>>,
    last_attached: HashMap<HunkId, Attachment>,
}

impl CodeReader {
    pub fn new(
        context: Arc<Context>,
        root: &Path,
        main_root: &Path,
        spec: Option<PathBuf>,
    ) -> Self {
        let (root, main_root) = (root.to_owned(), main_root.to_owned());
        Self {
            context,
            root,
            main_root,
            spec,
            files: FileCache::default(),
            inspector: Inspector::default(),
            commits: CommitCache::new(),
            last: None,
            last_attached: HashMap::new(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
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
        self.read_with_preview(hints, drop)
    }

    /// As [`Self::read`]. The first time, and if the change is large, `show` gets its first files.
    pub fn read_with_preview(
        &mut self,
        hints: &BaseHints,
        show: impl FnOnce(Code),
    ) -> Result<Arc<Code>> {
        let git = Git::open(&self.root)?;
        let ends = self.ends(&git, hints)?;
        let config = self.config(&git, ends.base)?;
        let signalled = ends.branch.as_ref().and_then(|branch| hints.signalled.get(branch));
        let mut records = Records::of(&self.root, &config, &self.context);
        records.logs.extend(signalled.map(|last| last.note.clone()));
        let is_tracked = |log: &&String| ends.tip.is_some_and(|tip| git.holds(tip, log));
        records.tracked_logs = records.logs.iter().filter(is_tracked).cloned().collect();
        if ends.named_head.is_none() {
            git.suspect_unsized_files();
        }
        let mut listed = git.changed_files(ends.base, ends.named_head)?;
        listed.retain(|file| !(file.is_untracked && records.hold(&file.path)));
        if self.last.is_none() && listed.len() > 4 * PREVIEW_FILES {
            let (files, _) = self.files.compare(&git, &listed[..PREVIEW_FILES])?;
            let change = self.masked(&Change { files, commits: Vec::new() });
            show(Code {
                change,
                branch: ends.branch.clone(),
                ..Code::unread(&self.root, "still being read", config.clone())
            });
        }
        let (files, not_read) = self.files.compare(&git, &listed)?;
        let commits = ends.tip.map(|tip| git.commits_between(ends.base, tip, &mut self.commits));
        let raw = Change { files, commits: commits.unwrap_or_default() };
        let change = self.masked(&raw);
        let finder = SpecFinder { git: &git, head: ends.named_head };
        let choice = self
            .named_spec(&git, &ends, &config)
            .or_else(|| {
                finder.named(Path::new(&signalled?.spec), "named by the signal note").ok().map(Ok)
            })
            .unwrap_or_else(|| Ok(finder.detect(ends.branch.as_deref(), &change)))?;
        let is_merged = ends
            .branch
            .as_ref()
            .zip(ends.base)
            .is_some_and(|(branch, base)| git.has_landed(branch, base, &raw));
        let (base, digest) = (Some(git.describe_base(ends.base, ends.reason)), change.digest());

        let is_same = |last: &&Arc<Code>| {
            (last.digest, last.is_merged, &last.branch, &last.base)
                == (digest, is_merged, &ends.branch, &base)
                && (&last.change.commits, &last.choice, &last.config)
                    == (&change.commits, &choice, &config)
        };
        if let Some(last) =
            self.last.as_ref().filter(|last| is_same(last) && self.last_attached == hints.attached)
        {
            return Ok(last.clone());
        }
        let spec = choice.spec.as_ref().filter(|spec| !spec.requirements.is_empty());
        self.last_attached.clone_from(&hints.attached);
        let mut tracings = spec
            .map(|spec| trace::trace(&change, spec, |path| records.hold(path)))
            .unwrap_or_default();
        spec.iter().for_each(|spec| tracings.attach(spec, &hints.attached));
        let (mut findings, not_inspected) = self.inspector.inspect(&raw);
        findings.extend(trace::untraced_findings(&change, &tracings));
        findings.extend(finder.edits(ends.base, &change, spec));
        let not_read = [not_read, not_inspected, choice.not_read.clone()].concat();
        let code = Code {
            arrivals: Arrivals::of(&change),
            required: check_commands::required(&git, ends.base, &config.checks),
            branch: ends.branch,
            base,
            config,
            change,
            digest,
            choice,
            tracings,
            tests: self.inspector.tests_by_hunk(),
            findings,
            not_read,
            is_merged,
            records,
        };
        Ok(self.last.insert(Arc::new(code)).clone())
    }

    fn masked(&self, raw: &Change) -> Change {
        let commit = |commit: &Arc<Commit>| match secrets::mask(&commit.message) {
            Cow::Borrowed(_) => commit.clone(),
            Cow::Owned(message) => Arc::new(Commit { message, ..Commit::clone(commit) }),
        };
        Change {
            files: raw.files.iter().map(|file| self.files.masked(file)).collect(),
            commits: raw.commits.iter().map(commit).collect(),
        }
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
        let picked = branch.as_ref().and_then(|branch| git.resolve(hints.picked.get(branch)?).ok());
        let (base, reason) = match (&request.base, picked, tip) {
            (Some(named), ..) => (Some(git.resolve(named)?), "--base".to_owned()),
            (None, Some(picked), _) => (Some(picked), "picked".to_owned()),
            (None, None, Some(tip)) => {
                let (base, reason) = git.default_base(tip, branch.as_deref(), hints.newest_run);
                (Some(base), reason)
            }
            (None, None, None) => (None, "no commits yet".to_owned()),
        };
        Ok(Ends { base, reason, tip, named_head, branch })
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
        Some(SpecFinder { git, head: ends.named_head }.named(&folder, reason))
    }
}

/// The two ends of the change.
struct Ends {
    base: Option<CommitId>,
    reason: String,
    tip: Option<CommitId>,
    /// Set when a commit is reviewed in place of the working tree.
    named_head: Option<CommitId>,
    branch: Option<String>,
}

/// The files that a harness keeps about the work. They are read as input, not reviewed as code.
#[derive(Debug, Default)]
pub struct Records {
    logs: Vec<String>,
    pub(super) tracked_logs: Vec<String>,
    checkpoint_folders: Vec<String>,
}

impl Records {
    fn of(root: &Path, config: &Config, context: &Context) -> Self {
        let inside =
            |paths: Vec<PathBuf>| paths.iter().map(|path| files::display(path, root)).collect();
        let mut logs: Vec<String> = inside(logs::paths(root, config, &context.environment));
        logs.push(logs::SPRINT_STATE.to_owned());
        logs.extend(context.request.signal.iter().map(|note| files::display(note, root)));
        Self {
            logs,
            tracked_logs: Vec::new(),
            checkpoint_folders: inside(checkpoints::folders(root, config, &context.environment)),
        }
    }

    pub fn hold(&self, path: &str) -> bool {
        self.logs.iter().any(|log| log == path)
            || (path.ends_with(".md")
                && self.checkpoint_folders.iter().any(|folder| within(path, folder).is_some()))
    }
}
