//! One worktree's inputs, gathered into snapshots.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use jiff::Timestamp;

use crate::{
    analysis::checks::known,
    domain::{
        branch::Lineage,
        findings::finding::{Finding, FindingId},
        ledger::Outcome,
        not_read::NotRead,
    },
    review::{
        Context,
        code::{Code, reader::BaseHints, records},
        harness::{
            che::Che,
            checkpoints::Checkpoints,
            logs::Logs,
            verdicts::{self, HarnessVerdicts},
        },
        history::History,
        results::{
            assessments::{self, Assessor},
            before_merge,
            verified::{Verified, VerifiedReader},
        },
        rewrites::RewriteDetector,
        sessions::{
            catalog::Catalog,
            followed::{self, Followed, Inputs},
        },
        snapshot::{Places, Sighting, Snapshot},
        worktree::Worktree,
    },
    system::{config::Config, files},
};

pub struct WorktreeReview {
    context: Arc<Context>,
    pub worktree: Arc<Worktree>,
    code: Arc<Code>,
    is_loading: bool,
    logs: Logs,
    che: Che,
    checkpoints: Checkpoints,
    verified: VerifiedReader,
    written_verdicts: HarnessVerdicts,
    sessions: Followed,
    /// Of the repository as a whole, and of its links.
    shared_not_read: Vec<NotRead>,
    /// `None` where history is not held to account: in the stop hook.
    rewrites: Option<RewriteDetector>,
    rewritten: Vec<Finding>,
    code_is_new: bool,
    first_seen: HashMap<FindingId, Timestamp>,
    verdicts: Vec<(Timestamp, Sighting)>,
    pub hints: BaseHints,
    /// The folders in which its logs and checkpoints appear.
    pub folders: Vec<PathBuf>,
    pub snapshot: Option<Arc<Snapshot>>,
}

/// What the repository as a whole has read, as it bears on one worktree.
pub struct Shared<'a> {
    pub history: &'a Arc<History>,
    pub catalog: &'a Catalog,
    /// The transcripts that have news.
    pub grown: &'a HashSet<PathBuf>,
    /// The main worktree's checkpoint folders for sessions that ran in this one.
    pub borrowed_folders: Vec<PathBuf>,
    /// This worktree's checkpoint folders for sessions that ran in another.
    pub lent_folders: Vec<PathBuf>,
}

impl WorktreeReview {
    pub fn new(context: Arc<Context>, worktree: Worktree, config: Config) -> Self {
        Self {
            code: Code::unread(&worktree.root, "not read yet", config).into(),
            is_loading: true,
            logs: Logs::default(),
            che: Che::default(),
            checkpoints: Checkpoints::load(&worktree.root, &worktree.state, &context.environment),
            verified: VerifiedReader::default(),
            written_verdicts: HarnessVerdicts::default(),
            sessions: Followed::default(),
            shared_not_read: Vec::new(),
            rewrites: context.request.stop.is_none().then(|| {
                RewriteDetector::load(
                    &worktree.root,
                    worktree.state.notebook(&worktree.root),
                    Timestamp::now(),
                )
            }),
            rewritten: Vec::new(),
            code_is_new: true,
            first_seen: HashMap::new(),
            verdicts: Vec::new(),
            hints: BaseHints::default(),
            folders: Vec::new(),
            snapshot: None,
            worktree: worktree.into(),
            context,
        }
    }

    pub fn root(&self) -> &Path {
        &self.worktree.root
    }

    pub fn config(&self) -> &Config {
        &self.code.config
    }

    pub fn lineage(&self) -> &Lineage {
        &self.code.lineage
    }

    pub fn committed_sessions(&self) -> impl Iterator<Item = &PathBuf> {
        self.code.committed.sessions.keys()
    }

    pub fn has_new_code(&self) -> bool {
        self.code_is_new
    }

    /// Those that belong to its change, and have not been read in full.
    pub fn summarised_sessions(&self, catalog: &Catalog) -> Vec<PathBuf> {
        if self.is_loading {
            return Vec::new();
        }
        let selection =
            Inputs { catalog, worktree: &self.worktree, code: &self.code }.chooser().select();
        let unread = selection.sessions.iter().filter(|(candidate, _)| candidate.is_summarised());
        unread.map(|(candidate, _)| candidate.transcript.path.clone()).collect()
    }

    pub fn set_code(&mut self, code: Arc<Code>) {
        let is_same_failure = code.base.is_none() && code.not_read == self.code.not_read;
        self.code_is_new |= !Arc::ptr_eq(&code, &self.code) && !is_same_failure;
        self.code = code;
        self.is_loading = false;
    }

    /// Shows part of the change while the rest is being read.
    pub fn preview(&mut self, code: Arc<Code>) {
        if self.is_loading {
            (self.code, self.code_is_new) = (code, true);
        }
    }

    /// Returns whether there is a new snapshot.
    pub fn refresh(&mut self, shared: &Shared, now: Timestamp) -> bool {
        let history_is_new =
            self.snapshot.as_ref().is_none_or(|last| !Arc::ptr_eq(&last.history, shared.history));
        if history_is_new {
            self.hints.note_history(shared.history);
        }
        self.hints.note_runs(followed::newest_runs(shared.catalog, &self.worktree.root));
        let changed = [
            self.refresh_harness(shared, now),
            self.refresh_agent(shared, now),
            history_is_new,
            self.code_is_new,
        ]
        .contains(&true);
        self.code_is_new = false;
        self.hints.hidden.clone_from(&self.sessions.hidden);
        self.hints.assignments =
            self.sessions.agent.as_ref().map(|agent| agent.assignments.clone()).unwrap_or_default();
        if changed {
            self.compare_with_what_was_read(shared, now);
            self.snapshot = Some(self.assemble(shared, now).into());
        }
        changed
    }

    fn refresh_harness(&mut self, shared: &Shared, now: Timestamp) -> bool {
        if self.context.request.head.is_some() {
            return false;
        }
        let (root, environment) = (&self.worktree.root, &self.context.environment);
        let logs = records::logs(root, &self.code.config, environment);
        self.folders = logs.iter().filter_map(|log| Some(log.parent()?.to_owned())).collect();
        let mut found = Vec::new();
        for folder in records::checkpoint_folders(root, &self.code.config, environment)
            .iter()
            .chain(&shared.borrowed_folders)
        {
            let listing = files::list(folder, 4, &|folder| {
                shared.lent_folders.iter().any(|lent| lent == folder)
            });
            found.extend(listing.files);
            self.folders.extend(listing.folders);
        }
        let che_has_news = self.che.refresh(root, environment, now);
        self.folders.extend(self.che.folders.iter().cloned());
        let has_new_checkpoints = self.checkpoints.refresh(&found, environment);
        let reports = (verdicts::beside_spec(root, &self.code).into_iter())
            .chain(self.code.records.note.iter().map(|note| root.join(note)))
            .chain(logs.iter().cloned())
            .chain(found.into_iter().filter(|path| files::has_extension(path, "json")))
            .chain(self.checkpoints.files().map(|file| root.join(file)))
            .collect();
        self.logs.refresh(&logs, root, environment, now)
            | self.written_verdicts.refresh(reports, root, &environment.zone)
            | has_new_checkpoints
            | che_has_news
    }

    fn refresh_agent(&mut self, shared: &Shared, now: Timestamp) -> bool {
        if self.is_loading {
            return false;
        }
        let inputs = Inputs { catalog: shared.catalog, worktree: &self.worktree, code: &self.code };
        let has_new_doubts = self.shared_not_read != shared.catalog.not_read;
        self.shared_not_read.clone_from(&shared.catalog.not_read);
        let has_news = self.code_is_new
            || has_new_doubts
            || self.sessions.is_affected_by(shared.grown, &inputs);
        self.sessions.refresh(&inputs, has_news, now)
    }

    fn compare_with_what_was_read(&mut self, Shared { catalog, .. }: &Shared, now: Timestamp) {
        let (Some(rewrites), Some(_)) = (&mut self.rewrites, &self.code.base) else { return };
        let (ours, others): (Vec<_>, Vec<_>) = catalog
            .candidates
            .values()
            .partition(|found| self.sessions.paths.contains(&found.transcript.path));
        let sources: Vec<_> =
            (ours.iter().filter_map(|ours| ours.transcript.lines_read(ours.is_named)))
                .chain(self.logs.sources(&self.code, &self.worktree.root))
                .collect();
        let others: Vec<_> = others.iter().filter_map(|other| other.transcript.lines()).collect();
        let chooser = Inputs { catalog, worktree: &self.worktree, code: &self.code }.chooser();
        // One that was read before links were kept goes by when that was.
        let belonged = |file: &Path, read: Timestamp| {
            let mut links = catalog.links.iter().filter(|link| link.transcript == file).peekable();
            if links.peek().is_none() {
                Some(read) >= self.code.lineage.since
            } else {
                links.any(|link| chooser.holds(link))
            }
        };
        self.rewritten = rewrites.compare(&sources, &others, belonged, now);
    }

    fn assemble(&mut self, &Shared { history, catalog, .. }: &Shared, now: Timestamp) -> Snapshot {
        let verified = self.verified.read(history, &self.worktree, &self.code);
        let raised = self.raised(history, &verified);
        let (code, mut checkpoints) = (&self.code, self.checkpoints.all());
        let ledger = code.ledger(&history.decisions, &self.context.environment.zone);
        let assessor = Assessor { history, code, verified: &verified, harness: &checkpoints };
        let assessments = assessor.all(self.sessions.agent.as_deref());
        let grades = assessor.grades(&ledger);
        checkpoints.extend(verified.checkpoints.iter().cloned());
        checkpoints.sort_by_key(|checkpoint| checkpoint.time);
        let mut not_read: Vec<NotRead> = (self.code.not_read.iter())
            .chain(&self.sessions.not_read)
            .chain(&self.shared_not_read)
            .chain(self.logs.not_read())
            .chain(self.che.not_read())
            .chain(self.checkpoints.not_read.values())
            .chain(&verified.not_read)
            .chain(&history.damage)
            .cloned()
            .collect();
        let Outcome { findings, verdict } = ledger.review(raised, &assessments, &not_read);
        if code.base.is_some() && self.context.request.stop.is_none() {
            not_read.extend(
                self.sessions
                    .keep_links(&Inputs { catalog, worktree: &self.worktree, code }, &findings),
            );
        }
        let before_merge = before_merge::findings(code, history, &verified, &findings);
        if self.snapshot.as_ref().is_some_and(|last| !last.is_loading && last.verdict != verdict) {
            self.verdicts.push((now, Sighting::Verdict(verdict)));
        }
        let rewrites =
            self.logs.rewrites.iter().map(|(time, text)| (*time, Sighting::Rewrite(text.clone())));
        Snapshot {
            worktree: self.worktree.clone(),
            code: self.code.clone(),
            is_loading: self.is_loading,
            agent: self.sessions.agent.clone(),
            history: history.clone(),
            before_merge: before_merge
                .into_iter()
                .filter_map(|found| ledger.decide(found))
                .collect(),
            findings,
            grades,
            slices: assessments::slices(history, code, &ledger),
            che: self.che.records(),
            harness_verdicts: [
                &*self.written_verdicts.seen,
                &self.sessions.verdicts,
                &verdicts::in_commits(&self.code),
            ]
            .concat(),
            checkpoints,
            verified: verified.into(),
            sightings: self.verdicts.iter().cloned().chain(rewrites).collect(),
            not_read,
            verdict,
            places: self.places(),
        }
    }

    /// What the rules find in the change, the transcripts and the logs.
    fn raised(&mut self, history: &History, verified: &Verified) -> Vec<Finding> {
        let all = self.code.findings.iter().cloned().chain(self.sessions.findings());
        let all = all.chain(self.logs.findings().chain(&self.rewritten).cloned());
        let known = |found| known::apply(found, verified.baseline.as_deref(), &verified.flaky);
        let mut findings: Vec<Finding> = all.map(known).collect();
        history.decisions.occurrences.restore_ids(&mut findings, &self.code.change);
        let mut earlier = std::mem::take(&mut self.first_seen);
        for finding in &mut findings {
            if finding.time.is_none() {
                // A hunk's time is that of the step that wrote it, else of its file when first seen.
                let written = self
                    .sessions
                    .agent
                    .as_ref()
                    .and_then(|agent| agent.authors.get(&finding.hunk?));
                let saved = || {
                    files::Stamp::of(&self.worktree.root.join(&*finding.location.file))
                        .ok()
                        .map(files::Stamp::modified)
                };
                finding.time = written
                    .map(|author| author.time)
                    .or(earlier.remove(&finding.id))
                    .or_else(saved);
                self.first_seen.extend(finding.time.map(|time| (finding.id, time)));
            }
        }
        findings
    }

    fn places(&self) -> Places {
        let (root, environment) = (self.root(), &self.context.environment);
        let shown =
            |paths: Vec<PathBuf>| paths.iter().map(|path| files::display(path, root)).collect();
        Places {
            root: environment.abbreviate(root),
            transcripts: environment
                .transcript_folders(root)
                .iter()
                .map(|folder| environment.abbreviate(folder))
                .collect(),
            logs: shown(records::logs(root, &self.code.config, environment)),
            checkpoints: shown(records::checkpoint_folders(root, &self.code.config, environment)),
        }
    }
}
