//! What `check`, `claims` and `log` print.

use std::{borrow::Cow, sync::Arc};

use jiff::Timestamp;
use serde::Serialize;

use super::{checks::CheckpointJson, proof::ProofJson};
use crate::{
    domain::{
        agent::{
            brief::{Brief, Note},
            claim::Claim,
            effort::{Task, Tokens},
        },
        change::{Hunk, Size},
        findings::verdict::Verdict,
        harness::{che::CheRecord, verdict::HarnessVerdict},
        journal::entry::Entry,
        not_read::NotRead,
        path::RepoPath,
        spec::{
            requirement::RequirementId,
            trace::{BuildState, Part, Trace},
        },
    },
    render::view::finding::FindingView,
    render::view::sent_review::SentReview,
    review::{sessions::agent::Agent, snapshot::Snapshot},
};

#[derive(Serialize)]
pub struct Check<'a> {
    #[serde(flatten)]
    pub(super) worktree: Worktree<'a>,
    brief: Brief,
    pub(super) findings: Vec<FindingView<'a>>,
    requirements: Vec<RequirementJson<'a>>,
    hunks: Vec<TracedHunk<'a>>,
    slices: Vec<SliceSummary<'a>>,
    checkpoints: Vec<CheckpointJson<'a>>,
    /// Of the present content.
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<ProofJson<'a>>,
    harness_verdicts: &'a [HarnessVerdict],
    not_read: &'a [NotRead],
}

#[derive(Serialize)]
pub(super) struct HunkRange {
    old_start: u32,
    old_lines: u32,
    new_start: u32,
    new_lines: u32,
}

#[derive(Serialize)]
struct TracedHunk<'a> {
    file: &'a RepoPath,
    #[serde(flatten)]
    range: HunkRange,
    symbol: Option<&'a str>,
    state: &'static str,
    traces: &'a [Trace],
    parts: Vec<PartJson<'a>>,
    reviewed: bool,
    moved_lines: usize,
    uncovered: Vec<u32>,
}

#[derive(Serialize)]
struct PartJson<'a> {
    new_start: u32,
    new_lines: u32,
    symbol: Option<&'a str>,
    state: &'static str,
    traces: &'a [Trace],
}

impl<'a> PartJson<'a> {
    fn of(Part { new, symbol, tracing, .. }: &'a Part) -> Self {
        Self {
            new_start: new.start,
            new_lines: new.count,
            symbol: symbol.as_deref(),
            state: tracing.name(),
            traces: tracing.traces(),
        }
    }
}

#[derive(Serialize)]
struct RequirementJson<'a> {
    id: &'a RequirementId,
    state: BuildState,
    reason: Option<&'a str>,
}

#[derive(Serialize)]
struct SliceSummary<'a> {
    id: &'a str,
    rounds: u8,
    state: &'static str,
    report: &'a str,
}

pub fn check(snapshot: &Snapshot) -> Check<'_> {
    let hunks = snapshot.code.change.hunks().map(|(file, hunk)| {
        let tracing = snapshot.code.tracings.of(hunk.id);
        let uncovered = snapshot.verified.uncovered(file.digest).iter().copied();
        TracedHunk {
            file: &file.path,
            range: HunkRange::of(hunk),
            symbol: hunk.symbol.as_deref(),
            state: tracing.name(),
            traces: tracing.traces(),
            parts: snapshot.code.tracings.parts(hunk.id).iter().map(PartJson::of).collect(),
            reviewed: snapshot.history.decisions.is_reviewed(hunk.id),
            moved_lines: snapshot.code.moves.in_hunk(hunk.id).added,
            uncovered: uncovered.filter(|line| hunk.new.contains(*line)).collect(),
        }
    });
    let tracings = &snapshot.code.tracings;
    let requirements =
        snapshot.code.spec().into_iter().flat_map(|spec| &spec.requirements).map(|found| {
            RequirementJson {
                id: &found.id,
                state: tracings.state(&found.id),
                reason: tracings.progress(&found.id).map(|progress| &*progress.reason),
            }
        });
    let slices = snapshot.slices.iter().map(|slice| SliceSummary {
        id: slice.id(),
        rounds: slice.pass.round,
        state: slice.state().name(),
        report: &slice.pass.report,
    });
    Check {
        worktree: Worktree::of(snapshot),
        brief: snapshot.agent.as_ref().map(|agent| agent.brief.clone()).unwrap_or_default(),
        findings: FindingView::all(&snapshot.findings),
        requirements: requirements.collect(),
        hunks: hunks.collect(),
        slices: slices.collect(),
        checkpoints: snapshot.checkpoints.iter().map(|one| CheckpointJson::of(one, None)).collect(),
        proof: snapshot
            .verified
            .proof
            .as_ref()
            .map(|proof| ProofJson::of(proof, &snapshot.findings)),
        harness_verdicts: &snapshot.harness_verdicts,
        not_read: &snapshot.not_read,
    }
}

impl HunkRange {
    pub(super) fn of(Hunk { old, new, .. }: &Hunk) -> Self {
        Self {
            old_start: old.start,
            old_lines: old.count,
            new_start: new.start,
            new_lines: new.count,
        }
    }
}

#[derive(Serialize)]
pub(super) struct Worktree<'a> {
    pub(super) verdict: Verdict,
    path: Cow<'a, str>,
    repository: &'a str,
    branch: Option<&'a str>,
    merged: bool,
    base: Option<&'a String>,
    base_reason: Option<&'a str>,
    specs: &'a [String],
    size: Size,
    agent: Option<AgentJson<'a>>,
    sent_review: Option<SentReview<'a>>,
    progress: Option<Progress>,
    new_migrations: &'a [RepoPath],
    new_dependencies: Vec<Dependency<'a>>,
}

#[derive(Serialize)]
struct Progress {
    built: usize,
    unsure: usize,
    requirements: usize,
}

#[derive(Serialize)]
struct Dependency<'a> {
    name: &'a str,
    file: &'a RepoPath,
}

impl<'a> Worktree<'a> {
    pub(super) fn of(snapshot: &'a Snapshot) -> Self {
        let code = &snapshot.code;
        let dependencies = code.arrivals.dependencies.iter();
        Self {
            verdict: snapshot.verdict,
            path: snapshot.worktree.root.to_string_lossy(),
            repository: &snapshot.worktree.repository,
            branch: code.branch.as_deref(),
            merged: code.is_merged,
            base: code.base_id(),
            base_reason: code.base.as_ref().map(|base| &*base.reason),
            specs: code.spec().map_or(&[], |spec| &spec.folders),
            size: code.change.size(),
            agent: snapshot.agent.as_deref().map(AgentJson::of),
            sent_review: SentReview::of(snapshot),
            progress: snapshot.progress().map(|(built, requirements)| Progress {
                built,
                unsure: code.requirements_in(BuildState::Unsure).count(),
                requirements,
            }),
            new_migrations: &code.arrivals.migrations,
            new_dependencies: dependencies.map(|(name, file)| Dependency { name, file }).collect(),
        }
    }
}

#[derive(Serialize)]
struct AgentJson<'a> {
    state: &'static str,
    condition: &'static str,
    why: Option<&'a str>,
    program: &'static str,
    committed_sessions: usize,
    tokens: Option<Tokens>,
    tasks: &'a [Task],
    last_heard: Timestamp,
    tests: &'static str,
    transcripts: &'a [Arc<str>],
    first_prompt: Option<&'a str>,
    last_message: Option<&'a str>,
    outbound: Vec<Outbound<'a>>,
}

#[derive(Serialize)]
struct Outbound<'a> {
    time: Timestamp,
    kind: &'static str,
    text: &'a str,
}

impl<'a> AgentJson<'a> {
    fn of(agent: &'a Agent) -> Self {
        let outbound = agent.outbound.iter().map(|(time, sent)| Outbound {
            time: *time,
            kind: sent.kind.name(),
            text: &sent.text,
        });
        Self {
            state: agent.state.name(),
            condition: agent.state.condition(),
            why: agent.state.holdup().map(|holdup| &*holdup.why),
            program: agent.program.command(),
            committed_sessions: agent.committed,
            tokens: agent.tokens,
            tasks: &agent.tasks,
            last_heard: agent.last_heard,
            tests: agent.tests.name(),
            transcripts: &agent.transcripts,
            first_prompt: agent.first_prompt.as_deref(),
            last_message: agent.last_message.as_deref(),
            outbound: outbound.collect(),
        }
    }
}

#[derive(Serialize)]
pub struct Claims<'a> {
    pub claims: &'a [Claim],
    pub notes: &'a [Note],
    pub not_read: &'a [NotRead],
}

#[derive(Serialize)]
pub struct Log<'a> {
    pub entries: &'a [Entry],
    pub che: &'a [CheRecord],
    pub not_read: &'a [NotRead],
}
