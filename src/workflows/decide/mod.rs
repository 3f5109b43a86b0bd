//! Checks a person's decision against what now stands, and journals it.

pub mod escalate;
pub mod parts;
pub mod select;
pub mod send_back;

use std::cell::LazyCell;

use jiff::Timestamp;

use self::select::covered;
use super::record;
use crate::{
    domain::{
        change::HunkId,
        decision::comment::LineAnchor,
        digest::Digest,
        error::{Error, Result},
        findings::{
            finding::{Finding, FindingId, FindingState},
            ruling::{Justification, Ruling},
        },
        journal::{
            entry::{Act, Entry, Via},
            review_mark::ReviewMark,
        },
        quiz::question::{Attempt, Flag},
        reviews::pair::Choice,
        spec::{requirement::RequirementId, trace::Attached},
    },
    review::{since_review, snapshot::Snapshot},
    syntax::secrets,
    system::git::Git,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum UserAction {
    Rule {
        finding: FindingId,
        ruling: Ruling,
        reason: String,
    },
    /// Takes back a ruling, else a sending back.
    Undo(FindingId),
    SendBack {
        finding: FindingId,
        comment: String,
    },
    Comment {
        anchor: LineAnchor,
        text: String,
    },
    /// These two take a comment's id.
    Uncomment(String),
    SendComment(String),
    MarkReviewed {
        hunk: HunkId,
        reviewed: bool,
    },
    /// A blank revision returns to the default base.
    PickBase(String),
    /// `hunk` may be a part's id. `None` takes an attachment back.
    Attach {
        hunk: HunkId,
        requirement: Option<RequirementId>,
    },
    /// Attaches a part, and keeps what it was attached to before.
    Confirm {
        part: HunkId,
        requirement: RequirementId,
    },
    FinishQuiz(Attempt),
    FlagQuestion(Flag),
    /// A way on from a stopped slice. It is recorded by itself.
    Escalate {
        slice: String,
        choice: Choice,
        reason: String,
    },
    /// If any is refused, none is recorded.
    Together(Vec<UserAction>),
}

impl FromIterator<Self> for UserAction {
    fn from_iter<I: IntoIterator<Item = Self>>(actions: I) -> Self {
        Self::Together(actions.into_iter().collect())
    }
}

/// Returns the entries that it wrote, of which there is at least one.
pub fn record(
    snapshot: &Snapshot,
    action: UserAction,
    via: Via,
    now: Timestamp,
) -> Result<Vec<Entry>> {
    record::require_person(&snapshot.worktree)?;
    if let UserAction::Escalate { slice, choice, reason } = action {
        return escalate::escalate(snapshot, &slice, choice, &reason, via, now);
    }
    let mark = LazyCell::new(|| since_review::keep(snapshot));
    let acts = acts(snapshot, action, &|| (*mark).clone(), now)?;
    if acts.is_empty() {
        return Err(Error::usage("there is nothing to record", "select something first"));
    }
    record::append(snapshot, acts, via, now)
}

fn acts(
    snapshot: &Snapshot,
    action: UserAction,
    mark: &dyn Fn() -> Option<ReviewMark>,
    now: Timestamp,
) -> Result<Vec<Act>> {
    let current = |id| snapshot.finding(id).ok_or_else(|| changed("finding"));
    let act = match action {
        UserAction::Together(actions) => {
            let each = actions.into_iter().map(|action| acts(snapshot, action, mark, now));
            return Ok(each.collect::<Result<Vec<_>>>()?.concat());
        }
        UserAction::Attach { hunk, requirement } => attach(snapshot, hunk, requirement, false)?,
        UserAction::Confirm { part, requirement } => {
            attach(snapshot, part, Some(requirement), true)?
        }
        UserAction::Rule { finding, ruling, reason } => {
            let finding = current(finding)?;
            check_decidable(finding)?;
            let (covers, reason) =
                (covered(finding, snapshot), secrets::mask(&reason).into_owned().try_into()?);
            match ruling {
                Ruling::Override => Act::Override { covers, reason },
                Ruling::Dismiss => Act::Dismiss { covers, reason },
            }
        }
        UserAction::Undo(id) if can_undo(current(id)?, snapshot) => {
            Act::Undo { covers: covered(current(id)?, snapshot) }
        }
        UserAction::Undo(id) => {
            return Err(Error::usage(
                format!("there is no decision on {id} to undo"),
                "select one that is overridden, dismissed or sent back",
            ));
        }
        UserAction::SendBack { finding, comment } => {
            let finding = current(finding)?;
            check_open(finding)?;
            let comment = secrets::mask(&comment).into_owned();
            Act::SendBack { covers: covered(finding, snapshot), comment, look: mark() }
        }
        UserAction::Comment { mut anchor, text } => {
            anchor.at = anchor.find(&snapshot.code.change).ok_or_else(|| changed("line"))?;
            let text = secrets::mask(&text).into_owned();
            let id = format!("{:.8}", Digest::of(format!("{now} {} {text}", anchor.at)));
            let blank =
                |_| Error::usage("a blank comment is not accepted", "say what should change");
            Act::Comment { id, anchor, text: Justification::try_from(text).map_err(blank)? }
        }
        UserAction::Uncomment(id) => Act::Uncomment { at: select::comment(snapshot, &id)?.at, id },
        UserAction::SendComment(id) => {
            Act::SendComment { at: select::comment(snapshot, &id)?.at, id, look: mark() }
        }
        UserAction::MarkReviewed { hunk, reviewed } => {
            let (file, found) = snapshot.code.change.hunk(hunk).ok_or_else(|| changed("hunk"))?;
            let at = file.path.at(found.first_changed_line());
            Act::Reviewed { hunk, at, reviewed, look: reviewed.then(mark).flatten() }
        }
        UserAction::PickBase(_) if snapshot.code.branch.is_none() => {
            return Err(Error::usage(
                "a base is remembered for a branch, and there is none here",
                "start again with --base REV",
            ));
        }
        UserAction::PickBase(revision) => {
            let revision = Some(revision.trim()).filter(|revision| !revision.is_empty());
            let commit = revision
                .map(|revision| Git::open(&snapshot.worktree.root)?.resolve(revision))
                .transpose()?;
            Act::Base { commit: commit.map(|commit| commit.to_string()) }
        }
        UserAction::FinishQuiz(attempt) => Act::Quiz(attempt),
        UserAction::FlagQuestion(flag) => Act::QuizFlag(flag),
        UserAction::Escalate { .. } => {
            return Err(Error::usage("a choice at a stop stands alone", "make it by itself"));
        }
    };
    Ok(vec![act])
}

fn attach(snapshot: &Snapshot, hunk: HunkId, to: Option<RequirementId>, also: bool) -> Result<Act> {
    let at = snapshot.code.place_of(hunk).ok_or_else(|| changed("hunk"))?;
    let attached = |id| {
        let defined = snapshot.code.spec().and_then(|spec| spec.requirement(&id));
        let file = &defined.ok_or_else(|| changed("requirement"))?.location.file;
        Ok(Attached { id: id.to_string(), file: file.to_string() })
    };
    Ok(Act::Attach { hunk, at, requirement: to.map(attached).transpose()?, also })
}

fn changed(what: &str) -> Error {
    Error::usage(format!("that {what} has changed, or is gone"), "look at it again before deciding")
}

pub fn can_undo(finding: &Finding, snapshot: &Snapshot) -> bool {
    matches!(finding.state, FindingState::Decided(_))
        || snapshot.history.decisions.sent_back(finding).is_some()
}

/// Lets the dashboard refuse before a reason is typed.
pub fn check_decidable(finding: &Finding) -> Result<()> {
    let Finding { id, rule, .. } = finding;
    if !finding.can_be_decided() {
        return Err(Error::usage(
            format!("{id} is CRITICAL, and cannot be overridden or dismissed"),
            format!("fix it, or change [rules.{rule}] in the config if the rule is wrong here"),
        ));
    }
    check_open(finding)
}

pub fn check_open(finding: &Finding) -> Result<()> {
    let refusal = || {
        let message = format!("{} is already {}", finding.id, finding.state.name());
        Error::usage(message, "it needs no further decision")
    };
    finding.is_open().then_some(()).ok_or_else(refusal)
}
