//! Checks a person's decision against what now stands, and journals it.

use jiff::Timestamp;

use super::{pair, record};
use crate::{
    domain::{
        change::HunkId,
        decision::Ruling,
        error::{Error, Result},
        finding::{Finding, FindingId, FindingState},
        journal::{Act, Attached, Entry, Via},
        pair::Choice,
        quiz::Attempt,
        requirement::RequirementId,
        rule::Severity,
    },
    review::snapshot::Snapshot,
    system::git::Git,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Deed {
    Rule {
        finding: FindingId,
        ruling: Ruling,
        reason: String,
    },
    Undo(FindingId),
    SendBack {
        finding: FindingId,
        comment: String,
    },
    MarkReviewed {
        hunk: HunkId,
        reviewed: bool,
    },
    /// A blank revision returns to the default base.
    PickBase(String),
    /// `None` takes an attachment back.
    Attach {
        hunk: HunkId,
        requirement: Option<RequirementId>,
    },
    FinishQuiz(Attempt),
    /// A way on from a stopped slice. It is recorded by itself.
    Escalate {
        slice: String,
        choice: Choice,
        reason: String,
    },
    /// If any is refused, none is recorded.
    Together(Vec<Deed>),
}

/// Returns the last entry that it wrote.
pub fn record(snapshot: &Snapshot, deed: Deed, via: Via, now: Timestamp) -> Result<Entry> {
    let mut entries = match deed {
        Deed::Escalate { slice, choice, reason } => {
            pair::escalate(snapshot, &slice, choice, &reason, via, now)
        }
        deed => record::append(snapshot, acts(snapshot, deed)?, via, now),
    }?;
    let last = entries.pop();
    last.ok_or_else(|| Error::usage("there is nothing to record", "select something first"))
}

fn acts(snapshot: &Snapshot, deed: Deed) -> Result<Vec<Act>> {
    let changed = |what| {
        Error::usage(
            format!("that {what} has changed, or is gone"),
            "look at it again before deciding",
        )
    };
    let current = |id| snapshot.finding(id).ok_or_else(|| changed("finding"));
    let act = match deed {
        Deed::Together(deeds) => {
            let each = deeds.into_iter().map(|deed| acts(snapshot, deed));
            return Ok(each.collect::<Result<Vec<_>>>()?.concat());
        }
        Deed::Attach { hunk, requirement } => {
            let (file, found) = snapshot.code.change.hunk(hunk).ok_or_else(|| changed("hunk"))?;
            let attached = |id| {
                let defined = snapshot
                    .code
                    .spec()
                    .and_then(|spec| spec.requirement(&id))
                    .ok_or_else(|| changed("requirement"))?;
                Ok(Attached { id: id.to_string(), file: defined.location.file.to_string() })
            };
            Act::Attach {
                hunk,
                at: file.path.at(found.first_changed_line()),
                requirement: requirement.map(attached).transpose()?,
            }
        }
        Deed::Rule { finding, ruling, reason } => {
            let finding = current(finding)?;
            check_decidable(finding)?;
            let (covers, reason) = (finding.into(), reason.try_into()?);
            match ruling {
                Ruling::Override => Act::Override { covers, reason },
                Ruling::Dismiss => Act::Dismiss { covers, reason },
            }
        }
        Deed::Undo(finding) => match current(finding)? {
            decided @ Finding { state: FindingState::Decided(_), .. } => {
                Act::Undo { covers: decided.into() }
            }
            _ => {
                return Err(Error::usage(
                    "there is no decision on this finding to undo",
                    "select one that is overridden or dismissed",
                ));
            }
        },
        Deed::SendBack { finding, comment } => {
            Act::SendBack { covers: current(finding)?.into(), comment }
        }
        Deed::MarkReviewed { hunk, reviewed } => {
            let (file, found) = snapshot.code.change.hunk(hunk).ok_or_else(|| changed("hunk"))?;
            Act::Reviewed { hunk, at: file.path.at(found.first_changed_line()), reviewed }
        }
        Deed::PickBase(_) if snapshot.code.branch.is_none() => {
            return Err(Error::usage(
                "a base is remembered for a branch, and there is none here",
                "start again with --base REV",
            ));
        }
        Deed::PickBase(revision) => {
            let revision = Some(revision.trim()).filter(|revision| !revision.is_empty());
            let commit = revision
                .map(|revision| Git::open(&snapshot.worktree.root)?.resolve(revision))
                .transpose()?;
            Act::Base { commit: commit.map(|commit| commit.to_string()) }
        }
        Deed::FinishQuiz(attempt) => Act::Quiz(attempt),
        Deed::Escalate { .. } => {
            return Err(Error::usage("a choice at a stop stands alone", "make it by itself"));
        }
    };
    Ok(vec![act])
}

/// Lets the dashboard refuse before a reason is typed.
pub fn check_decidable(finding: &Finding) -> Result<()> {
    let Finding { id, rule, .. } = finding;
    if finding.severity == Severity::Critical {
        return Err(Error::usage(
            format!("{id} is CRITICAL, and cannot be overridden or dismissed"),
            format!("fix it, or change [rules.{rule}] in the config if the rule is wrong here"),
        ));
    }
    if !finding.is_open() {
        return Err(Error::usage(
            format!("{id} is already {}", finding.state.name()),
            "it needs no further decision",
        ));
    }
    Ok(())
}

/// The finding whose id begins with what was typed.
pub fn find<'a>(snapshot: &'a Snapshot, typed: &str) -> Result<&'a Finding> {
    const SHORTEST: usize = 4;
    let start = typed.trim().to_lowercase();
    let mut matching = snapshot
        .decidable()
        .filter(|finding| start.len() >= SHORTEST && finding.id.to_string().starts_with(&start));
    match (matching.next(), matching.next()) {
        (Some(finding), None) => Ok(finding),
        (Some(_), Some(_)) => {
            Err(Error::usage(format!("several findings begin with `{typed}`"), "give the whole id"))
        }
        (None, _) => Err(Error::usage(
            format!("there is no finding `{typed}` in {}", snapshot.worktree.root.display()),
            "run `dawnwatch check` with the same options for the present ids",
        )),
    }
}
