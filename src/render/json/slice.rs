//! What `grade` and `pair` print about one part of the work.

use jiff::Timestamp;
use serde::Serialize;

use crate::{
    domain::{
        digest::Digest,
        findings::{rule::Lens, verdict::Verdict},
        not_read::NotRead,
        reviews::{
            grade::{Grade, JudgedHunk, ScenarioPass},
            pair::{Choice, Stop},
            slice::Slice,
        },
    },
    render::{text::pair::through, view::finding::FindingView},
};

#[derive(Serialize)]
struct Graded<'a> {
    verdict: Verdict,
    line: String,
    target: &'a str,
    spec: &'a str,
    since: &'a str,
    time: Timestamp,
    content: Digest,
    checkpoint: Digest,
    repeat: bool,
    proofs: &'a [ScenarioPass],
    judged_hunks: &'a [JudgedHunk],
    findings: Vec<FindingView<'a>>,
    not_read: &'a [NotRead],
}

pub fn grade(grade @ Grade { grading, .. }: &Grade, repeat: bool) -> impl Serialize {
    Graded {
        verdict: grade.verdict,
        line: grade.line(),
        target: &grading.target,
        spec: &grading.spec,
        since: &grading.since,
        time: grade.time,
        content: grading.content,
        checkpoint: grading.checkpoint,
        repeat,
        proofs: &grading.proofs,
        judged_hunks: &grading.judged_hunks,
        findings: FindingView::all(&grade.findings),
        not_read: &grading.not_read,
    }
}

#[derive(Serialize)]
struct Reviewed<'a> {
    verdict: Verdict,
    slice: &'a str,
    rounds: u8,
    state: &'static str,
    stop: Option<Stop>,
    choices: Vec<Choice>,
    start: &'a str,
    base: Option<&'a str>,
    specs: &'a [String],
    envelopes: &'a [String],
    lenses: Vec<LensResult>,
    blocking_findings: Vec<FindingView<'a>>,
    findings: Vec<FindingView<'a>>,
    set_aside: &'a [String],
    report: &'a str,
    not_read: &'a [NotRead],
}

#[derive(Serialize)]
struct LensResult {
    name: Lens,
    judged: bool,
    findings: Vec<String>,
}

pub fn pair(slice @ Slice { pass, findings, .. }: &Slice) -> impl Serialize {
    let lens = |name: Lens| {
        let ids = through(findings, name).into_iter().map(|found| found.id.to_string());
        LensResult { name, judged: pass.is_judged, findings: ids.collect() }
    };
    Reviewed {
        verdict: pass.verdict,
        slice: &pass.slice,
        rounds: pass.round,
        state: slice.state().name(),
        stop: pass.stop,
        choices: slice.choices().collect(),
        start: &pass.start,
        base: pass.binding.base.as_deref(),
        specs: &pass.terms.specs,
        envelopes: &pass.terms.envelopes,
        lenses: Lens::ALL.map(lens).into(),
        blocking_findings: FindingView::all(slice.blocking()),
        findings: FindingView::all(findings),
        set_aside: &pass.set_aside,
        report: &pass.report,
        not_read: &pass.not_read,
    }
}
