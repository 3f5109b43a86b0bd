//! The sessions of one worktree's change, kept up to date.

use std::{
    collections::{BTreeSet, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use jiff::Timestamp;

use super::{
    agent::{self, Agent},
    belonging::{Chooser, Selection},
    catalog::Catalog,
    links,
};
use crate::{
    domain::{
        findings::finding::{Finding, FindingState},
        harness::verdict::HarnessVerdict,
        not_read::NotRead,
        path::{FileKind, RepoPath, within},
    },
    review::{code::Code, worktree::Worktree},
    system::{
        git::{Git, base::RunSpan},
        state::links::Link,
        transcripts::feed,
    },
};

#[derive(Default)]
pub struct Followed {
    pub agent: Option<Arc<Agent>>,
    /// The transcripts that belong to the change, and those that were linked to it and are gone.
    pub paths: Vec<PathBuf>,
    pub expired: Vec<Link>,
    /// The harness's verdicts in the transcripts.
    pub verdicts: Vec<HarnessVerdict>,
    /// Source files that the agent wrote, and that `.git/info/exclude` hides.
    pub hidden: BTreeSet<RepoPath>,
    pub not_read: Vec<NotRead>,
}

/// What one refresh has to go by.
pub struct Inputs<'a> {
    pub catalog: &'a Catalog,
    pub worktree: &'a Worktree,
    pub code: &'a Code,
}

impl<'a> Inputs<'a> {
    pub fn chooser(&self) -> Chooser<'a> {
        let Self { catalog, worktree, code } = *self;
        Chooser {
            catalog,
            code,
            root: &worktree.root,
            is_checked_out: worktree.context.request.head.is_none(),
        }
    }
}

impl Followed {
    /// Whether any of the transcripts that have `grown` may bear on this change.
    pub fn is_affected_by(
        &self,
        grown: &HashSet<PathBuf>,
        Inputs { catalog, worktree, code }: &Inputs,
    ) -> bool {
        let is_another = |name: &str| {
            code.lineage.others.iter().any(|other| other == name)
                && code.lineage.sources.iter().all(|source| source.name != name)
        };
        grown.iter().filter_map(|path| catalog.candidates.get(path)).any(|candidate| {
            self.paths.contains(&candidate.transcript.path)
                || candidate.home.as_ref() == Some(&worktree.root)
                || candidate
                    .segments
                    .iter()
                    .any(|segment| !segment.branch.as_deref().is_some_and(is_another))
        })
    }

    /// Returns whether anything may have changed. Without news, only time can change the agent's state.
    pub fn refresh(&mut self, inputs: &Inputs, has_news: bool, now: Timestamp) -> bool {
        let Inputs { catalog, worktree, code } = *inputs;
        let environment = &worktree.context.environment;
        let known =
            self.paths.iter().filter_map(|path| Some(&catalog.candidates.get(path)?.transcript));
        if !has_news
            && agent::state(&known.collect::<Vec<_>>(), now, environment).as_ref()
                == self.agent.as_ref().map(|agent| &agent.state)
        {
            return false;
        }
        let chooser = inputs.chooser();
        let selection = chooser.select();
        let transcripts = selection.transcripts();
        self.paths = transcripts.iter().map(|transcript| transcript.path.clone()).collect();
        let is_expired = |link: &&Link| {
            !link.findings.is_empty() && chooser.holds(link) && !feed::exists(&link.transcript)
        };
        self.expired = catalog.links.iter().filter(is_expired).cloned().collect();
        let records = transcripts.iter().flat_map(|transcript| transcript.records());
        self.verdicts = records.flat_map(|record| record.harness_verdicts.clone()).collect();
        // A subagent's verdict stands in its own transcript, in its report, and often in the answer.
        self.verdicts.sort_by_key(|stated| stated.time);
        self.verdicts.dedup_by(|later, earlier| later.text == earlier.text);
        self.not_read = transcripts.iter().flat_map(|transcript| transcript.not_read()).collect();
        self.find_hidden(&selection, inputs);
        self.agent =
            agent::review(&selection, code, &worktree.root, now, environment).map(Arc::new);
        true
    }

    fn find_hidden(&mut self, selection: &Selection, Inputs { worktree, code, .. }: &Inputs) {
        let is_checked_out = worktree.context.request.head.is_none();
        let segments = selection.sessions.iter().flat_map(|(_, segments)| segments);
        let roots: BTreeSet<_> = segments
            .filter(|segment| is_checked_out && *segment.place.checkout.root() == worktree.root)
            .map(|segment| &*segment.place.spelled)
            .collect();
        let timeline = selection.timeline();
        let edited = timeline
            .all()
            .edits()
            .filter_map(|placed| roots.iter().find_map(|root| within(&placed.edit.path, root)));
        let mut unseen: BTreeSet<_> = edited.map(RepoPath::from).collect();
        unseen.retain(|path| {
            (code.change.file(path).is_none() || self.hidden.contains(path))
                && worktree.root.join(&**path).is_file()
        });
        let git = (!unseen.is_empty()).then(|| Git::open(&worktree.root).ok()).flatten();
        let hidden = git.into_iter().flat_map(|git| git.excluded_locally(&unseen));
        // People list their own settings there, with keys that are never committed.
        let (source, other): (BTreeSet<_>, BTreeSet<_>) =
            hidden.partition(|path| path.kind().is_source() || path.kind() == FileKind::Manifest);
        self.not_read.extend(other.iter().map(|path| {
            NotRead::minor(path, "the agent wrote it, and .git/info/exclude hides it")
        }));
        self.hidden = source;
    }

    /// What the transcripts raise, and what the expired ones did.
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        let of_agent = self.agent.iter().flat_map(|agent| agent.findings.iter().cloned());
        of_agent.chain(self.expired.iter().flat_map(links::restored))
    }

    /// `outcome` shows which findings a run has resolved.
    pub fn keep_links(&mut self, inputs: &Inputs, outcome: &[Finding]) -> Option<NotRead> {
        let Inputs { catalog, worktree, code } = *inputs;
        let resolved =
            outcome.iter().filter(|finding| matches!(finding.state, FindingState::Resolved(_)));
        let resolved: HashSet<_> = resolved.map(|finding| finding.id).collect();
        let raised = self.agent.iter().flat_map(|agent| &agent.findings);
        let open: Vec<_> =
            raised.filter(|finding| finding.is_open() && !resolved.contains(&finding.id)).collect();
        let mut changed =
            links::changed(&inputs.chooser().select(), &code.lineage, &open, &catalog.links);
        // The run that resolved it will expire too.
        for link in &self.expired {
            let findings: Vec<_> = link
                .findings
                .iter()
                .filter(|kept| !resolved.contains(&kept.finding.id))
                .cloned()
                .collect();
            changed.extend((findings != link.findings).then(|| Link { findings, ..link.clone() }));
        }
        let store = worktree.state.links();
        let kept = changed.iter().try_for_each(|link| store.keep(link));
        changed.first().inspect(|_| worktree.state.remember_place());
        let why = |error| {
            format!("{error}; findings will not outlive their transcripts until it can be written")
        };
        kept.err().map(|error| NotRead::minor(store.folder.display(), why(error)))
    }
}

/// The newest run on each branch in the worktree at `root`. A session that only talked does not
/// move the base: asking a question in the morning must not empty the night's review.
pub fn newest_runs(catalog: &Catalog, root: &Path) -> Vec<(Option<Arc<str>>, RunSpan)> {
    let working = catalog
        .candidates
        .values()
        .map(|candidate| &candidate.transcript)
        .filter(|transcript| transcript.record.did_work);
    let working: HashSet<_> = working.map(|transcript| transcript.session()).collect();
    let mut runs = Vec::new();
    for candidate in catalog.candidates.values() {
        let record = &candidate.transcript.record;
        if !record.has_main_voice
            || candidate.transcript.is_committed()
            || !working.contains(&candidate.transcript.session())
        {
            continue;
        }
        if candidate.is_named && candidate.home.as_deref() == Some(root) {
            runs.extend(
                record
                    .first
                    .map(|first| (None, RunSpan { began: first.time, ended: record.last.time })),
            );
        }
        let here =
            candidate.segments.iter().filter(|segment| segment.place.checkout.root() == root);
        runs.extend(here.map(|segment| {
            (segment.branch.clone(), RunSpan { began: segment.began(), ended: segment.ended() })
        }));
    }
    let expired = catalog.links.iter().filter(|link| {
        !link.findings.is_empty() && !catalog.candidates.contains_key(&link.transcript)
    });
    runs.extend(expired.map(|link| {
        (Some((*link.branch).into()), RunSpan { began: link.began, ended: link.ended })
    }));
    runs.sort_by_key(|(branch, run)| (branch.clone(), std::cmp::Reverse(run.ended)));
    runs.dedup_by(|older, newer| older.0 == newer.0);
    runs
}
