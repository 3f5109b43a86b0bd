//! What `gate` and `recover` print.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

use super::review::{self, Check};
use crate::{
    domain::{
        findings::verdict::Verdict,
        journal::{
            entry::Entry,
            receipt::{Receipt, Verification, Void},
        },
    },
    render::{
        text::gate::Answer,
        view::{finding::FindingView, phrases},
    },
    review::results::quiz_status,
    system::journal::salvage::Recovery,
};

#[derive(Serialize)]
struct Gate<'a> {
    #[serde(flatten)]
    check: Check<'a>,
    missing: Vec<String>,
    quiz_suggested: Option<String>,
    receipt: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    no_receipt: Option<String>,
}

pub fn gate(&Answer { snapshot, verdict, findings, receipt }: &Answer) -> impl Serialize {
    let mut check = review::check(snapshot);
    (check.worktree.verdict, check.findings) = (verdict, FindingView::all(findings));
    let missing = findings.iter().filter(|found| found.blocks());
    Gate {
        check,
        missing: missing.map(|found| found.id.to_string()).collect(),
        quiz_suggested: quiz_status::suggestion(snapshot),
        receipt: receipt.and_then(|made| made.as_ref().ok()).map(Receipt::sealed),
        no_receipt: receipt.and_then(|made| made.as_ref().err()).map(phrases::error),
    }
}

#[derive(Serialize)]
struct Verified<'a> {
    verdict: Verdict,
    commit: &'a str,
    holds: bool,
    why: Option<String>,
    forks_from: Option<&'a str>,
    receipt: Option<Value>,
}

pub fn verification(Verification { commit, outcome }: &Verification) -> impl Serialize {
    let holding = outcome.as_ref().ok();
    Verified {
        verdict: if outcome.is_ok() { Verdict::Clear } else { Verdict::Block },
        commit,
        holds: outcome.is_ok(),
        why: outcome.as_ref().err().map(Void::to_string),
        forks_from: holding.and_then(|holding| holding.forks_from.as_deref()),
        receipt: holding.map(|holding| holding.receipt.sealed()),
    }
}

#[derive(Serialize)]
struct Recovered<'a> {
    recovered: bool,
    damage: Option<&'a str>,
    set_aside: Option<Cow<'a, str>>,
    kept: Option<usize>,
    to_decide_again: &'a [Entry],
}

pub fn recovery(recovery: Option<&Recovery>) -> impl Serialize {
    Recovered {
        recovered: recovery.is_some(),
        damage: recovery.map(|done| &*done.damage),
        set_aside: recovery.map(|done| done.set_aside.to_string_lossy()),
        kept: recovery.map(|done| done.kept),
        to_decide_again: recovery.map_or(&[], |done| &done.to_decide_again),
    }
}
