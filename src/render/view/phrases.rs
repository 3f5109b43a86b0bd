//! Wording that the dashboard and the commands share.

use regex::regex;

use super::entry;
use crate::{
    analysis::{claims::status::TestStatus, record::outbound::Departure},
    domain::{
        agent::state::{Hold, Holdup},
        change::{Change, Hunk, HunkId},
        checks::{checkpoint::Checkpoint, phase_status::PhaseStatus, report::Outcome},
        error::Error,
        findings::{finding::Finding, row::FindingRow, rule::Severity, verdict::Verdict},
        journal::entry::{Act, Via},
        not_read::NotRead,
        reviews::{evaluation::Mark, pair::Pass, slice::ROUNDS},
        spec::trace::{BuildState, Trace, Tracing, Tracings},
        text::{counted, one_line},
    },
    review::{
        code::Code,
        overview::{
            feed::{FeedItem, Happening},
            night::{Cause, Night},
        },
        results::quiz_status,
        snapshot::{Sighting, Snapshot},
    },
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Muted,
    Good,
    Warn,
    Bad,
}

/// Words that carry their meaning without their colour.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Phrase {
    pub text: String,
    pub tone: Tone,
}

pub fn phrase(text: impl ToString, tone: Tone) -> Phrase {
    Phrase { text: text.to_string(), tone }
}

pub fn worktree_verdict(snapshot: &Snapshot) -> Phrase {
    let is_waiting = snapshot
        .agent
        .as_ref()
        .is_some_and(|agent| agent.state.holdup().is_some_and(|holdup| holdup.kind.is_wait()));
    match snapshot.verdict {
        _ if snapshot.is_loading => phrase("… reading", Tone::Muted),
        _ if snapshot.code.is_merged => phrase("✔ merged", Tone::Muted),
        Verdict::Clear if is_waiting => phrase("◆ CLEAR", Tone::Warn),
        other => verdict(other),
    }
}

pub fn verdict(verdict: Verdict) -> Phrase {
    match verdict {
        Verdict::Block => phrase("✖ BLOCK", Tone::Bad),
        Verdict::Undecided => phrase("? UNDECIDED", Tone::Warn),
        Verdict::Clear => phrase("✔ CLEAR", Tone::Good),
    }
}

pub fn tests(status: TestStatus) -> Phrase {
    let tone = match status {
        TestStatus::Green { .. } => Tone::Good,
        TestStatus::Red { .. } => Tone::Bad,
        TestStatus::Stale | TestStatus::Unknown => Tone::Warn,
        TestStatus::NotRun => Tone::Muted,
    };
    phrase(status, tone)
}

pub fn severity(finding: &Finding) -> Phrase {
    let tone = match finding.severity {
        _ if !finding.is_open() => Tone::Muted,
        Severity::Critical | Severity::High => Tone::Bad,
        Severity::Medium => Tone::Warn,
        Severity::Low => Tone::Muted,
    };
    phrase(finding.severity, tone)
}

/// "failed, 2 of 5 right"
pub fn quiz(snapshot: &Snapshot) -> Phrase {
    let Some((_, attempt)) = quiz_status::standing(snapshot) else {
        return phrase("not taken", Tone::Muted);
    };
    match (attempt.passed, attempt.content == snapshot.code.digest) {
        (true, true) => phrase(format!("passed, {}", attempt.score()), Tone::Good),
        (false, true) => phrase(format!("failed, {}", attempt.score()), Tone::Bad),
        (true, false) => phrase("passed on earlier content", Tone::Warn),
        (false, false) => phrase("failed on earlier content", Tone::Warn),
    }
}

/// `None` while they cannot be counted, or if there are none.
pub fn hunks_read(snapshot: &Snapshot) -> Option<Phrase> {
    let (read, all) =
        Some(snapshot.hunks_read()).filter(|(_, all)| *all > 0 && !snapshot.is_loading)?;
    let tone = if read == all { Tone::Good } else { Tone::Muted };
    Some(phrase(format!("{read} of {} read", counted(all, "hunk")), tone))
}

pub fn via(via: Via) -> &'static str {
    match via {
        Via::Dashboard => "dashboard",
        Via::Terminal => "terminal",
        Via::Script => "script",
    }
}

pub fn phase_mark(status: PhaseStatus) -> &'static str {
    match status {
        PhaseStatus::Pass => "✔",
        PhaseStatus::Warn => "!",
        PhaseStatus::Fail => "✖",
        PhaseStatus::Vacuous => "∅",
        PhaseStatus::Skipped => "–",
        PhaseStatus::Unknown => "?",
    }
}

/// At most six columns wide.
pub fn phase(status: PhaseStatus) -> Phrase {
    let (word, tone) = match status {
        PhaseStatus::Pass => ("pass", Tone::Good),
        PhaseStatus::Warn => ("warn", Tone::Warn),
        PhaseStatus::Fail => ("fail", Tone::Bad),
        PhaseStatus::Vacuous => ("void", Tone::Bad),
        PhaseStatus::Skipped => ("skip", Tone::Muted),
        PhaseStatus::Unknown => ("?", Tone::Warn),
    };
    phrase(format!("{} {word}", phase_mark(status)), tone)
}

/// "F3", or "F3?" where it is not sure.
pub fn trace(trace: &Trace) -> Phrase {
    if trace.sure {
        phrase(&trace.id, Tone::Good)
    } else {
        phrase(format!("{}?", trace.id), Tone::Warn)
    }
}

pub fn build_state(state: BuildState) -> Phrase {
    match state {
        BuildState::Built => phrase("✔ built", Tone::Good),
        BuildState::Unsure => phrase("? unsure", Tone::Warn),
        BuildState::Unbuilt => phrase("○ unbuilt", Tone::Muted),
    }
}

pub fn hunk_tracing(hunk: HunkId, tracings: &Tracings) -> Phrase {
    let has_trace = tracings.parts(hunk).iter().any(|part| !part.tracing.traces().is_empty());
    match tracings.of(hunk) {
        Tracing::Untraced if has_trace => phrase("partly untraced", Tone::Bad),
        whole => tracing(whole),
    }
}

pub fn tracing(tracing: &Tracing) -> Phrase {
    match tracing {
        Tracing::Traced(traces) => {
            let ids: Vec<_> = traces.iter().map(|one| trace(one).text).collect();
            phrase(
                ids.join(if ids.iter().any(|id| id.contains(' ')) { ", " } else { " " }),
                if tracing.is_unsure() { Tone::Warn } else { Tone::Good },
            )
        }
        Tracing::Untraced => phrase("untraced", Tone::Bad),
        Tracing::Exempt => phrase("exempt", Tone::Muted),
        Tracing::NoSpec => phrase("no spec", Tone::Muted),
    }
}

/// "3 worktrees · 2 need you"
pub fn tally(night: &Night) -> String {
    let is_loading = night.worktrees.iter().any(|snapshot| snapshot.is_loading);
    let in_need = match night.worktrees_in_need() {
        _ if is_loading => "reading".to_owned(),
        0 => "none needs you".to_owned(),
        1 => "1 needs you".to_owned(),
        count => format!("{count} need you"),
    };
    format!("{} · {in_need}", counted(night.worktrees.len(), "worktree"))
}

/// "base 1a2b3c4 (merge base with main) · spec specs/refunds"
pub fn base_and_spec(snapshot: &Snapshot) -> String {
    let base =
        snapshot.code.base.as_ref().map_or_else(|| "not known".to_owned(), ToString::to_string);
    let spec = snapshot.code.spec().map(|spec| format!("spec {}", spec.folders.join(", ")));
    format!("base {base} · {}", spec.as_deref().unwrap_or("no spec"))
}

/// Its label, its message and, for a finding in the code, its place.
pub fn need(cause: &Cause) -> (Phrase, String, String) {
    match cause {
        Cause::Held(holdup) => (hold(holdup), holdup.why.clone(), String::new()),
        Cause::Blocked(grade, finding) => (severity(finding), grade.line(), String::new()),
        Cause::Stopped(slice) => (
            phrase("stop", Tone::Bad),
            format!("Choose how to go on: {}", pass_headline(&slice.pass)),
            String::new(),
        ),
        Cause::Findings(row) => {
            let place = if row.members.len() == 1 { code_place(row.lead) } else { String::new() };
            (severity(row.lead), row.headline(), place)
        }
    }
}

pub fn hold(holdup: &Holdup) -> Phrase {
    let label = match holdup.kind {
        Hold::Waiting => "wait",
        Hold::RateLimited => "limit",
        Hold::CutOff => "error",
        Hold::Stalled => "stall",
        Hold::Looping => "loop",
    };
    phrase(label, Tone::Warn)
}

pub fn code_place(finding: &Finding) -> String {
    finding.hunk.map(|_| finding.location.to_string()).unwrap_or_default()
}

/// Its label and its message.
pub fn happening(happening: Happening) -> (Phrase, String) {
    match happening {
        Happening::Finding(finding) if finding.is_open() => {
            (severity(finding), finding.summary().to_string())
        }
        Happening::Finding(finding) => {
            (severity(finding), format!("({}) {}", finding.state.name(), finding.summary()))
        }
        Happening::Checkpoint(found) => (
            phrase("checkpoint", checkpoint_tone(found)),
            format!("{}: {}", found.name, found.summary()),
        ),
        Happening::TestRun(run) => {
            let Phrase { text, tone } = tests(TestStatus::of(run));
            (phrase("ran", tone), format!("{text}: {}", command(&run.command)))
        }
        Happening::Outbound(sent) => (departure(sent.kind), sent.text.clone()),
        Happening::Entry(found) => {
            let (label, text) = entry::summary(found);
            let has_failed = matches!(&found.act, Act::Quiz(attempt) if !attempt.passed);
            (phrase(label, if has_failed { Tone::Bad } else { Tone::Plain }), text)
        }
        // Never in the colour of a pass: it is only the harness's word.
        Happening::HarnessVerdict(reported) => (
            phrase("harness", if reported.passes { Tone::Muted } else { Tone::Warn }),
            format!("says: {}", reported.text),
        ),
        Happening::Held(holdup) => (hold(holdup), holdup.why.clone()),
        Happening::Che(record) => {
            (phrase("che", Tone::Muted), format!("{} {}", record.event, record.summary))
        }
        Happening::Sighting(Sighting::Verdict(now)) => {
            (phrase("verdict", verdict(*now).tone), format!("now {now}"))
        }
        Happening::Sighting(Sighting::Rewrite(text)) => {
            (phrase("rewritten", Tone::Warn), text.clone())
        }
    }
}

/// As [`happening`], for an item that may stand for several.
pub fn feed_item(item: &FeedItem) -> (Phrase, String) {
    let (label, text) = happening(item.happening);
    let count = item.earlier.len() + 1;
    let text = match item.happening {
        _ if count == 1 => text,
        Happening::TestRun(last) => {
            let mut colours: Vec<_> = (item.earlier.iter().rev().chain([&item.happening]))
                .filter_map(|one| match one {
                    Happening::TestRun(run) if run.outcome == Outcome::Green => Some("green"),
                    Happening::TestRun(run) if run.outcome == Outcome::Red => Some("red"),
                    _ => None,
                })
                .collect();
            let are_all_read = colours.len() == count;
            colours.dedup();
            let course = match colours[..] {
                [] => "no result".to_owned(),
                [only] if are_all_read => format!("all {only}"),
                [only] => format!("{only} where read"),
                [first, last] => format!("{first} then {last}"),
                [.., last] => format!("red and green, {last} last"),
            };
            format!("{} (×{count}, {course}): {}", TestStatus::of(last), command(&last.command))
        }
        Happening::Finding(lead) => {
            let members = (item.earlier.iter().chain([&item.happening])).filter_map(|one| {
                if let Happening::Finding(found) = one { Some(*found) } else { None }
            });
            let row =
                FindingRow::all(members).first().map(FindingRow::headline).unwrap_or_default();
            if lead.is_open() { row } else { format!("({}) {row}", lead.state.name()) }
        }
        _ => format!("{text} (×{count})"),
    };
    (label, text)
}

/// Without the `cd` before it, and the redirection and filters after it.
fn command(line: &str) -> String {
    one_line(&regex!(r"^(?:cd \S+ && )+| 2>&1(?: \|[^&;]*)?$").replace_all(line.trim(), ""), 80)
}

pub fn departure(kind: Departure) -> Phrase {
    let is_risky = matches!(
        kind,
        Departure::ForcePush
            | Departure::Bypass
            | Departure::Merge
            | Departure::Deploy
            | Departure::Remote
    );
    phrase(kind.name(), if is_risky { Tone::Warn } else { Tone::Plain })
}

fn checkpoint_tone(checkpoint: &Checkpoint) -> Tone {
    let tones = || checkpoint.phases.iter().map(|found| phase(found.status).tone);
    [Tone::Bad, Tone::Warn, Tone::Good]
        .into_iter()
        .find(|worst| tones().any(|tone| tone == *worst))
        .unwrap_or(Tone::Plain)
}

/// "slice T1, round 2 of 2, stopped: no progress"
pub fn pass_headline(pass: &Pass) -> String {
    format!("slice {}, {}", pass.slice, pass_round(pass))
}

pub fn pass_round(pass: &Pass) -> String {
    let round = match pass.round {
        round @ ..=ROUNDS => format!("round {round} of {ROUNDS}"),
        _ => "the one rerun".to_owned(),
    };
    let stop = pass.stop.map_or(String::new(), |stop| format!(", stopped: {}", stop.name()));
    format!("{round}{stop}")
}

pub fn not_read(input: &NotRead) -> String {
    format!("{}: {}", input.what, input.why)
}

pub fn error(error: &Error) -> String {
    format!("{error}; {}", error.next_step)
}

pub fn list_or_none(items: &[String]) -> String {
    if items.is_empty() { "none".to_owned() } else { items.join(", ") }
}

/// "+170 −682, 40 moved"
pub fn lines(code: &Code) -> String {
    match code.moved_lines() {
        0 => code.change.size().to_string(),
        moved => format!("{}, {moved} moved", code.change.size()),
    }
}

/// "3 files, +40 −2"
pub fn size(change: &Change) -> String {
    format!("{}, {}", counted(change.files.len(), "file"), change.size())
}

/// A hunk's header in a patch, less its symbol.
pub fn hunk_range(Hunk { old, new, .. }: &Hunk) -> String {
    format!("@@ -{},{} +{},{} @@", old.start, old.count, new.start, new.count)
}

/// A hunk's lines in a patch.
pub fn hunk_lines(hunk: &Hunk) -> impl Iterator<Item = String> {
    hunk.lines.iter().map(|line| format!("{}{}", line.kind.sign(), line.text))
}

pub fn mark(mark: Mark) -> Phrase {
    match mark {
        Mark::Pass => phrase("✔ PASS", Tone::Good),
        Mark::Fail => phrase("✖ FAIL", Tone::Bad),
        Mark::NotJudged => phrase("? not judged", Tone::Warn),
        Mark::Skipped => phrase("–", Tone::Muted),
    }
}
