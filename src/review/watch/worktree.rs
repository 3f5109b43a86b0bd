//! One worktree's inputs, gathered into snapshots.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use jiff::Timestamp;

use crate::{
    analysis::checks::known,
    domain::{
        findings::finding::{Finding, FindingId},
        harness::verdict::HarnessVerdict,
        ledger::Outcome,
        not_read::NotRead,
    },
    review::{
        Context,
        code::{Code, reader::BaseHints, records},
        harness::{
            che::Che, checkpoints::Checkpoints, logs::Logs, verdicts, verdicts::HarnessVerdicts,
        },
        history::History,
        results::{
            assessments,
            assessments::Assessor,
            before_merge,
            verified::{Verified, VerifiedReader},
        },
        rewrites::RewriteDetector,
        sessions::{
            agent,
            agent::{Agent, Candidate},
        },
        snapshot::{Places, Sighting, Snapshot},
        worktree::Worktree,
    },
    system::{config::Config, files, git::base::RunSpan},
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
    /// The harness's verdicts in the transcripts.
    spoken_verdicts: Vec<HarnessVerdict>,
    agent: Option<Arc<Agent>>,
    /// The transcripts that belong to the change.
    belonging: Vec<PathBuf>,
    transcripts_not_read: Vec<NotRead>,
    /// `None` where history is not held to account: for a named commit, and in the stop hook.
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
    pub candidates: Vec<Candidate<'a>>,
    pub transcripts_grew: bool,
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
            spoken_verdicts: Vec::new(),
            agent: None,
            belonging: Vec::new(),
            transcripts_not_read: Vec::new(),
            rewrites: context.request.is_open_ended().then(|| {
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
            self.hints = BaseHints::of(shared.history, self.hints.newest_run);
        }
        self.hints.newest_run = newest_run(&shared.candidates, &self.hints);
        let changed = [
            self.refresh_harness(shared, now),
            self.refresh_agent(shared, now),
            history_is_new,
            self.code_is_new,
        ]
        .contains(&true);
        self.code_is_new = false;
        if changed {
            self.compare_with_what_was_read(shared, now);
            self.snapshot = Some(self.assemble(shared.history, now).into());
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
        let has_news = shared.transcripts_grew || self.code_is_new;
        let transcripts = if has_news {
            agent::belonging(&shared.candidates, &self.code)
        } else {
            let all = shared.candidates.iter().map(|candidate| candidate.transcript);
            all.filter(|transcript| self.belonging.contains(&transcript.path)).collect()
        };
        if !has_news
            && agent::state(&transcripts, now, &self.context.environment).as_ref()
                == self.agent.as_ref().map(|agent| &agent.state)
        {
            return false;
        }
        self.belonging = transcripts.iter().map(|transcript| transcript.path.clone()).collect();
        let records = transcripts.iter().flat_map(|transcript| transcript.records());
        self.spoken_verdicts = records.flat_map(|record| record.harness_verdicts.clone()).collect();
        // A subagent's verdict stands in its own transcript, in its report, and often in the answer.
        self.spoken_verdicts.sort_by_key(|said| said.time);
        self.spoken_verdicts.dedup_by(|later, earlier| later.text == earlier.text);
        self.transcripts_not_read = agent::not_read(&transcripts);
        self.agent =
            agent::review(&transcripts, &self.code, now, &self.context.environment).map(Arc::new);
        true
    }

    fn compare_with_what_was_read(&mut self, shared: &Shared, now: Timestamp) {
        let (Some(rewrites), Some(base)) = (&mut self.rewrites, &self.code.base) else { return };
        let (ours, others): (Vec<&Candidate>, Vec<_>) = (shared.candidates.iter())
            .partition(|candidate| self.belonging.contains(&candidate.transcript.path));
        let sources: Vec<_> =
            (ours.iter().filter_map(|ours| ours.transcript.lines_read(ours.is_named)))
                .chain(self.logs.sources(&self.code, &self.worktree.root))
                .collect();
        let others: Vec<_> = others.iter().filter_map(|other| other.transcript.lines()).collect();
        self.rewritten = rewrites.compare(&sources, &others, base.time, now);
    }

    fn assemble(&mut self, history: &Arc<History>, now: Timestamp) -> Snapshot {
        let verified = self.verified.read(history, &self.worktree, &self.code);
        let raised = self.raised(history, &verified);
        let (code, mut checkpoints) = (&self.code, self.checkpoints.all());
        let ledger = code.ledger(&history.decisions, &self.context.environment.zone);
        let assessor = Assessor { history, code, verified: &verified, harness: &checkpoints };
        let assessments = assessor.all(self.agent.as_deref(), &self.root().to_string_lossy());
        let grades = assessor.grades(&ledger);
        checkpoints.extend(verified.checkpoints.iter().cloned());
        checkpoints.sort_by_key(|checkpoint| checkpoint.time);
        let not_read: Vec<NotRead> = (self.code.not_read.iter())
            .chain(&self.transcripts_not_read)
            .chain(self.logs.not_read())
            .chain(self.che.not_read())
            .chain(self.checkpoints.not_read.values())
            .chain(&verified.not_read)
            .chain(&history.damage)
            .cloned()
            .collect();
        let Outcome { findings, verdict } = ledger.review(raised, &assessments, &not_read);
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
            agent: self.agent.clone(),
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
                &self.spoken_verdicts,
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
        let of_agent = self.agent.iter().flat_map(|agent| &agent.findings);
        let all = self
            .code
            .findings
            .iter()
            .chain(of_agent)
            .chain(self.logs.findings())
            .chain(&self.rewritten);
        let known = |found: &Finding| {
            known::apply(found.clone(), verified.baseline.as_deref(), &verified.flaky)
        };
        let mut findings: Vec<Finding> = all.map(known).collect();
        history.decisions.occurrences.restore_ids(&mut findings, &self.code.change);
        let mut earlier = std::mem::take(&mut self.first_seen);
        for finding in &mut findings {
            if finding.time.is_none() {
                // A hunk's time is that of the step that wrote it, else of its file when first seen.
                let written =
                    self.agent.as_ref().and_then(|agent| agent.authors.get(&finding.hunk?));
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
                .map(|folder| environment.abbreviate(&folder))
                .into(),
            logs: shown(records::logs(root, &self.code.config, environment)),
            checkpoints: shown(records::checkpoint_folders(root, &self.code.config, environment)),
        }
    }
}

/// A session that only talked does not move the base: asking a question in the morning must not
/// empty the night's review.
fn newest_run(candidates: &[Candidate], known: &BaseHints) -> Option<RunSpan> {
    let has_worked = |session: Option<&str>| {
        candidates
            .iter()
            .any(|other| other.transcript.session() == session && other.transcript.record.did_work)
    };
    let sessions = candidates
        .iter()
        .map(|candidate| candidate.transcript)
        .filter(|found| found.record.has_main_voice && has_worked(found.session()));
    let newest = sessions.map(|found| &found.record).max_by_key(|record| record.last.time)?;
    let run = RunSpan { began: newest.first?.time, ended: newest.last.time };
    // Each new line would otherwise be new hints, and a new look at the repository.
    let is_same_run = |known: &RunSpan| {
        known.began == run.began && run.ended.duration_since(known.ended).as_hours() == 0
    };
    Some(known.newest_run.filter(is_same_run).unwrap_or(run))
}
