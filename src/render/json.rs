//! The JSON documents that scripts depend on. A field may be added, but never renamed or removed.

use std::{path::Path, sync::Arc};

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use super::{checkpoint, phrases};
use crate::review::night::Removed;
use crate::review::notice::{self, Overlap};
use crate::{
    analysis::record::outbound::Outbound,
    domain::{
        che::CheRecord,
        claim::Claim,
        finding::{Finding, FindingState},
        grade::Grade,
        journal::Entry,
        not_read::NotRead,
        slice::Slice,
    },
    review::{
        feed::{FeedItem, Happening},
        night::{Cause, Need, Night},
        snapshot::Snapshot,
    },
};

#[derive(Serialize)]
struct Document {
    version: u32,
    #[serde(flatten)]
    fields: Value,
}

pub(super) fn document(fields: Value) -> impl Serialize {
    Document { version: 1, fields }
}

pub fn check(snapshot: &Snapshot) -> impl Serialize {
    document(check_fields(snapshot))
}

pub(super) fn check_fields(snapshot: &Snapshot) -> Value {
    let code = &snapshot.code;
    let hunks = code.change.hunks().map(|(file, hunk)| {
        let tracing = code.tracings.of(hunk.id);
        let uncovered: Vec<_> = snapshot
            .verified
            .uncovered(file.digest)
            .iter()
            .filter(|line| hunk.new.contains(**line))
            .collect();
        json!({
            "file": file.path,
            "old_start": hunk.old.start,
            "old_lines": hunk.old.count,
            "new_start": hunk.new.start,
            "new_lines": hunk.new.count,
            "symbol": hunk.symbol,
            "state": tracing.name(),
            "traces": tracing.traces(),
            "reviewed": snapshot.history.decisions.is_reviewed(hunk.id),
        "uncovered": uncovered,
        })
    });
    let mut fields = worktree(snapshot);
    fields["findings"] = snapshot.findings.iter().map(finding).collect();
    fields["hunks"] = hunks.collect();
    let slice = |slice: &Slice| json!({ "id": slice.id(), "rounds": slice.pass.round, "state": slice.standing().name(), "report": slice.pass.report });
    fields["slices"] = snapshot.slices.iter().map(slice).collect();
    fields["checkpoints"] =
        snapshot.checkpoints.iter().map(|found| checkpoint::fields(found, None)).collect();
    fields["harness_verdicts"] = json!(snapshot.harness_verdicts);
    fields["not_read"] = json!(snapshot.not_read);
    fields
}

fn worktree(snapshot: &Snapshot) -> Value {
    let (code, base) = (&snapshot.code, snapshot.code.base.as_ref());
    let outbound = |(time, left): &(Timestamp, Arc<Outbound>)| json!({ "time": time, "kind": left.kind.name(), "text": left.text });
    let dependency = |(name, file): &(String, _)| json!({ "name": name, "file": file });
    let agent = snapshot.agent.as_ref().map(|agent| {
        json!({
            "state": agent.state.name(),
            "condition": agent.state.condition(),
            "why": agent.state.holdup().map(|holdup| &holdup.why),
            "program": agent.program,
            "tokens": agent.tokens,
            "tasks": agent.tasks,
            "last_heard": agent.last_heard,
            "tests": agent.tests.name(),
            "transcripts": agent.transcripts,
            "first_prompt": agent.first_prompt,
            "last_message": agent.last_message,
            "outbound": agent.outbound.iter().map(outbound).collect::<Value>(),
        })
    });
    json!({
        "verdict": snapshot.verdict,
        "path": snapshot.worktree.root.to_string_lossy(),
        "repository": snapshot.worktree.repository,
        "branch": code.branch,
        "merged": code.is_merged,
        "base": base.and_then(|base| base.commit.as_ref()),
        "base_reason": base.map(|base| &base.reason),
        "specs": code.spec().map_or(&[][..], |spec| &spec.folders),
        "size": code.change.size(),
        "agent": agent,
        "progress": snapshot.progress().map(|(built, total)| json!({ "built": built, "requirements": total })),
        "new_migrations": code.arrivals.migrations,
        "new_dependencies": code.arrivals.dependencies.iter().map(dependency).collect::<Value>(),
    })
}

pub(super) fn finding(finding: &Finding) -> Value {
    let mut fields = json!({
        "id": finding.id.to_string(),
        "rule": finding.rule,
        "severity": finding.severity,
        "lens": finding.rule.lens().name(),
        "file": finding.location.file,
        "line": finding.location.line,
        "time": finding.time,
        "message": finding.message,
        "cited_rule": finding.citation(),
        "suggested_fix": finding.suggested_fix,
        "auto_fixable": false,
        "source": finding.source,
        "state": finding.state.name(),
        "evidence": finding.evidence,
        "group": finding.group.map(|group| format!("{:.12}", group.0)),
    });
    match &finding.state {
        FindingState::Open => {}
        FindingState::Resolved(how) => fields["resolution"] = json!(how),
        FindingState::Decided(decision) => {
            fields["decision"] =
                json!({ "reason": decision.reason, "who": decision.who, "time": decision.time });
        }
    }
    fields
}

pub fn grade(grade: &Grade, is_repeat: bool) -> impl Serialize {
    let grading = &grade.grading;
    document(json!({
        "verdict": grade.verdict,
        "line": grade.line(),
        "target": grading.target,
        "spec": grading.spec,
        "since": grading.since,
        "time": grade.time,
        "content": grading.content,
        "checkpoint": grading.checkpoint,
        "repeat": is_repeat,
        "proofs": grading.proofs, "judged_hunks": grading.judged_hunks,
        "findings": grade.findings.iter().map(finding).collect::<Value>(),
        "not_read": grading.not_read,
    }))
}

pub fn status(night: &Night) -> impl Serialize {
    let need = |need: &Need| {
        let headline = phrases::need(need.cause).1;
        let (finding, message) = match need.cause {
            Cause::Finding(found, _) | Cause::Blocked(_, found) => {
                (Some(finding(found)), found.message.as_str())
            }
            Cause::Held(holdup) => (None, holdup.why.as_str()),
            Cause::Stopped(slice) => (slice.blocking().next().map(finding), &*headline),
        };
        let path = need.snapshot.worktree.root.to_string_lossy();
        json!({ "path": path, "time": need.time, "message": message, "finding": finding })
    };
    let overlap = |overlap: &Overlap| {
        let paths =
            overlap.worktrees.iter().map(|snapshot| snapshot.worktree.root.to_string_lossy());
        json!({ "worktrees": paths.collect::<Value>(), "files": overlap.files })
    };
    document(json!({
        "verdict": night.verdict(),
        "removed": night.removed.iter().map(|removed| json!(removed.row)).collect::<Value>(),
        "overlaps": notice::overlaps(night).iter().map(overlap).collect::<Value>(),
        "worktrees": night.worktrees.iter().map(|snapshot| worktree(snapshot)).collect::<Value>(),
        "needs_you": night.needs_you().iter().map(need).collect::<Value>(),
        "not_read": night.not_read(),
    }))
}

pub fn feed_item(item: &FeedItem) -> impl Serialize {
    let (kind, detail) = match item.happening {
        Happening::Finding(found) => ("finding", finding(found)),
        Happening::Checkpoint(found) => ("checkpoint", checkpoint::fields(found, None)),
        Happening::Entry(entry) => ("entry", json!(entry)),
        Happening::TestRun(_) => ("test-run", Value::Null),
        Happening::Outbound(left) => ("outbound", json!({ "kind": left.kind.name() })),
        Happening::HarnessVerdict(said) => ("harness-verdict", json!(said)),
        Happening::Che(record) => ("che", json!(record)),
        Happening::Held(holdup) => ("notice", json!({ "condition": holdup.kind.name() })),
        Happening::Sighting(_) => ("notice", Value::Null),
    };
    let (path, message) =
        (item.snapshot.worktree.root.to_string_lossy(), phrases::happening(item.happening).1);
    document(
        json!({ "time": item.time, "path": path, "kind": kind, "message": message, "detail": detail }),
    )
}

/// In the form of a feed item.
pub fn removed(gone: &Removed, message: &str) -> impl Serialize {
    let (row, path) = (&gone.row, gone.row.path.to_string_lossy());
    document(
        json!({ "time": row.removed, "path": path, "kind": "removed", "message": message, "detail": row }),
    )
}

pub fn claims(claims: &[Claim], not_read: &[NotRead]) -> impl Serialize {
    document(json!({ "claims": claims, "not_read": not_read }))
}

pub fn log(entries: &[Entry], che: &[CheRecord], not_read: &[NotRead]) -> impl Serialize {
    document(json!({ "entries": entries, "che": che, "not_read": not_read }))
}

pub fn demo(repository: &Path, claude_dir: &Path, state_dir: &Path) -> impl Serialize {
    let [repository, claude_dir, state_dir] =
        [repository, claude_dir, state_dir].map(Path::to_string_lossy);
    document(
        json!({ "repository": repository, "claude_config_dir": claude_dir, "state_dir": state_dir }),
    )
}

pub fn report(file: &str) -> impl Serialize {
    document(json!({ "file": file }))
}
