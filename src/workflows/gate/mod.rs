//! May this merge?

pub mod verify;

use std::{path::Path, sync::Arc};

use jiff::Timestamp;

use super::record;
use crate::{
    domain::{
        error::{Error, Result},
        findings::{
            finding::{Finding, FindingState},
            row::FindingRow,
            verdict::Verdict,
        },
        journal::{
            entry::Entry,
            receipt::{Receipt, Relaxed, Waiver, Warning},
        },
        ledger::Outcome,
        location::Location,
        not_read::NotRead,
        quiz::question::Attempt,
    },
    review::{
        Context, results::quiz_status, snapshot::Snapshot, watch::repo::RepoReview,
        worktree::Worktree,
    },
    system::git::{
        CommitId, Git,
        content::{Content, Listing},
    },
};

pub struct Gated {
    pub snapshot: Arc<Snapshot>,
    pub outcome: Outcome,
    /// Only on CLEAR, and an error where the content could not be identified.
    pub receipt: Option<Result<Receipt>>,
}

/// Reviews the worktree that holds `folder`. Its content is identified before and after, so that
/// a receipt never names what was not reviewed.
pub fn review(context: &Arc<Context>, folder: &Path, now: Timestamp) -> Result<Gated> {
    let identify = || Reviewed::at(&Git::discover(folder)?, context.request.head.as_deref());
    let before = identify();
    let snapshot = RepoReview::snapshot_of(context, folder, now)?;
    let content = || {
        let (before, after) = (before?.content(&snapshot)?, identify()?.content(&snapshot)?);
        (before.tree == after.tree).then_some(after).ok_or_else(|| {
            Error::unavailable(
                "the content changed while it was reviewed",
                "run this again when the agent has stopped",
            )
        })
    };
    let outcome = snapshot.gate();
    let target = Git::discover(folder)?.default_branch().map(|branch| branch.name);
    let receipt = (outcome.verdict == Verdict::Clear)
        .then(|| content().map(|content| receipt(&snapshot, content, target, now)));
    Ok(Gated { snapshot, outcome, receipt })
}

/// What is under review, at one moment.
enum Reviewed {
    Commit(Content),
    WorkingTree(Listing),
}

impl Reviewed {
    fn at(git: &Git, head: Option<&str>) -> Result<Self> {
        match head {
            Some(head) => git.content_of(git.resolve(head)?).map(Self::Commit),
            None => git.listing().map(Self::WorkingTree),
        }
    }

    fn content(self, snapshot: &Snapshot) -> Result<Content> {
        match self {
            Self::Commit(content) => Ok(content),
            Self::WorkingTree(listing) => listing.content(|path| snapshot.code.records.hold(path)),
        }
    }
}

/// What git holds of the content that a snapshot shows.
#[derive(Debug, Clone)]
pub enum Stored {
    /// No commit has this content, so there is nothing to store a receipt on.
    Uncommitted,
    NoReceipt,
    Receipt(Box<Receipt>),
}

pub fn stored(snapshot: &Snapshot) -> Result<Stored> {
    let (git, request) = (Git::open(&snapshot.worktree.root)?, &snapshot.worktree.context.request);
    let head = request.head.as_deref();
    let reviewed = Reviewed::at(&git, head)?.content(snapshot)?;
    let Some(commit) = commit_with(&git, &reviewed.tree, head)? else {
        return Ok(Stored::Uncommitted);
    };
    let (revision, base) = (&commit.to_string(), request.base.as_deref());
    let outcome = verify::verify(&git, &verify::Question { revision, base, file: None })?.outcome;
    Ok(outcome.map_or(Stored::NoReceipt, |holding| Stored::Receipt(holding.receipt.into())))
}

/// `gate --note` for what a person is looking at. It is reviewed afresh, and must not differ.
pub fn note_shown(shown: &Snapshot, now: Timestamp) -> Result<Receipt> {
    let Worktree { context, root, .. } = &*shown.worktree;
    let Gated { snapshot, outcome, receipt } = review(context, root, now)?;
    let (now, then) = (&snapshot.code, &shown.code);
    if (now.digest, now.base_id(), now.spec()) != (then.digest, then.base_id(), then.spec()) {
        return Err(Error::usage(
            "no receipt was written: the change is no longer as it was shown",
            "look at it again, or run `dawnwatch gate --note` in its worktree",
        ));
    }
    let receipt = receipt.ok_or_else(|| {
        let message = format!("no receipt was written: the gate now says {}", outcome.verdict);
        Error::usage(message, "`dawnwatch gate` names what is missing")
    })?;
    note(&snapshot, &receipt?, context.request.head.as_deref())
}

/// `head`, else `HEAD`, if its content is `tree`.
fn commit_with(git: &Git, tree: &str, head: Option<&str>) -> Result<Option<CommitId>> {
    let commit = head.map(|head| git.resolve(head)).transpose()?.or_else(|| git.head());
    Ok(commit.filter(|commit| git.content_of(*commit).is_ok_and(|its| its.tree == tree)))
}

/// Stores the receipt on `head`, else on `HEAD`, and returns it as stored.
pub fn note(snapshot: &Snapshot, receipt: &Receipt, head: Option<&str>) -> Result<Receipt> {
    record::require_person(&snapshot.worktree)?;
    let git = Git::open(&snapshot.worktree.root)?;
    let commit = commit_with(&git, &receipt.tree, head)?.ok_or_else(|| {
        Error::usage(
            "no note was stored: there are uncommitted changes, so no commit has the content that was reviewed",
            "commit them and run this again, or gate the last commit alone with --head HEAD",
        )
    })?;
    let noted = Receipt { commit: Some(commit.to_string()), ..receipt.clone() };
    git.attach_note(commit, &format!("{:#}\n", noted.sealed())).map(|()| noted)
}

fn receipt(
    snapshot: &Snapshot,
    content: Content,
    target: Option<String>,
    now: Timestamp,
) -> Receipt {
    let code = &snapshot.code;
    let relaxed = code.config.rules.iter().map(|(rule, settings)| Relaxed {
        rule: rule.id().to_owned(),
        usual_severity: rule.usual_severity(),
        severity: settings.severity.unwrap_or(rule.usual_severity()),
        allow: settings.allowed().to_vec(),
    });
    let unread = |input: &NotRead| NotRead { what: shareable(&input.what), ..input.clone() };
    let scored =
        |(entry, attempt): (&Entry, &Attempt)| format!("{}, by {}", attempt.score(), entry.who);
    Receipt {
        base: code.base.as_ref().and_then(|base| base.commit.clone()),
        tree: content.tree,
        commit: None,
        target,
        time: now,
        who: snapshot.worktree.person.clone(),
        specs: code
            .spec()
            .iter()
            .flat_map(|spec| &spec.folders)
            .map(|folder| shareable(folder))
            .collect(),
        transcripts: snapshot.agent.as_ref().map_or(0, |agent| agent.transcripts.len()),
        checks: snapshot
            .verified
            .current
            .as_ref()
            .and_then(|run| Some(format!("{}: {}", run.run()?.overall(), run.summary()))),
        proof: (snapshot.verified.proof.as_ref()).map(|proof| match proof.is_controlled() {
            true => proof.tally().to_string(),
            false => "tried, and its control failed".to_owned(),
        }),
        quiz: quiz_status::pass(&snapshot.history, code).map(scored),
        failed_quiz: quiz_status::failure(&snapshot.history, code).map(scored),
        not_blocking: Some(snapshot.warnings().iter().map(|row| warning(row, snapshot)).collect()),
        unsure: Some(snapshot.code.to_confirm()),
        decisions: snapshot.decidable().filter_map(|finding| waiver(finding, snapshot)).collect(),
        relaxed: relaxed
            .filter(|rule| rule.severity < rule.usual_severity || !rule.allow.is_empty())
            .collect(),
        not_read: snapshot.not_read.iter().map(unread).collect(),
        left_out: content.left_out,
    }
}

fn waiver(finding: &Finding, snapshot: &Snapshot) -> Option<Waiver> {
    let FindingState::Decided(decision) = &finding.state else { return None };
    let mut entries = snapshot.history.entries.iter();
    let entry = entries.rfind(|entry| (entry.time, &entry.who) == (decision.time, &decision.who));
    Some(Waiver {
        id: finding.id.to_string(),
        rule: finding.rule.id().to_owned(),
        severity: finding.severity,
        location: Location::new(shareable(&finding.location.file), finding.location.line),
        message: finding.message.clone(),
        state: finding.state.name().to_owned(),
        reason: decision.reason.as_str().to_owned(),
        who: decision.who.clone(),
        via: entry.map(|entry| entry.via),
        time: decision.time,
    })
}

fn warning(row: &FindingRow, snapshot: &Snapshot) -> Warning {
    let (lead, home) = (row.lead, &snapshot.worktree.context.environment.home);
    let message = match home.to_str().filter(|_| home.parent().is_some()) {
        Some(home) => row.headline().replace(home, "~"),
        None => row.headline(),
    };
    Warning {
        ids: row.members.iter().map(|member| member.id.to_string()).collect(),
        rule: lead.rule.id().to_owned(),
        severity: lead.severity,
        location: Location::new(shareable(&lead.location.file), lead.location.line),
        message,
    }
}

/// A receipt travels, so a file outside the repository goes by its name alone.
fn shareable(text: &str) -> String {
    regex::regex!(r"(^| )(?:[A-Za-z]:)?[/\\].*[/\\]").replace(text, "$1").into_owned()
}
