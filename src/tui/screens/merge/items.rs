//! What stands between a change and its merge, as a list.

use crate::{
    domain::{
        findings::{
            finding::{FindingId, FindingState},
            row::FindingRow,
            rule::Rule,
        },
        location::Location,
        spec::{
            requirement::{Requirement, RequirementId},
            trace::BuildState,
        },
        text::{counted, one_line},
    },
    render::view::{
        phrases::{self, Phrase, Tone, phrase},
        proof,
    },
    review::snapshot::Snapshot,
    workflows::{decide::select, gate::Stored},
};

/// In the order of the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Missing,
    NotBlocking,
    Done,
}

impl Section {
    pub fn title(self) -> &'static str {
        match self {
            Self::Missing => "Missing",
            Self::NotBlocking => "Not blocking",
            Self::Done => "Done",
        }
    }
}

/// What an item is about. It stays the same while the item's state changes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Subject {
    Finding(FindingId),
    NotRead(String),
    /// One that may be built, for a person to confirm.
    Unsure(RequirementId),
    Hunks,
    Checks,
    Proof,
    Quiz,
    /// With the place of the first that is not sent.
    Comments(Location),
    /// With the first of them.
    Decisions(FindingId),
    Commit,
    Receipt,
}

pub struct Item {
    pub section: Section,
    pub subject: Subject,
    pub label: Phrase,
    pub text: String,
    /// What a decision here is about.
    pub finding: Option<FindingId>,
}

impl Item {
    fn new(section: Section, subject: Subject, label: Phrase, text: impl Into<String>) -> Self {
        Self { section, subject, label, text: text.into(), finding: None }
    }

    /// A step that the gate does not ask for. Its tone says whether it is done.
    fn step(subject: Subject, label: &str, Phrase { text, tone }: Phrase) -> Self {
        let section = if tone == Tone::Good { Section::Done } else { Section::NotBlocking };
        let tone = if tone == Tone::Muted { Tone::Plain } else { tone };
        Self::new(section, subject, phrase(label, tone), text)
    }

    fn of_row(section: Section, row: &FindingRow) -> Self {
        let severity = phrases::severity(row.lead);
        let (subject, label) = match row.lead.rule {
            Rule::VerifyMissing => (Subject::Checks, phrase("checks", severity.tone)),
            Rule::QuizMissing => (Subject::Quiz, phrase("quiz", severity.tone)),
            _ => (Subject::Finding(row.lead.id), severity),
        };
        Self { finding: Some(row.lead.id), ..Self::new(section, subject, label, row.headline()) }
    }
}

pub fn all(snapshot: &Snapshot, stored: Option<&Stored>) -> Vec<Item> {
    let blocking = snapshot.open_rows().into_iter().filter(|row| row.lead.blocks());
    let mut items: Vec<_> = blocking.map(|row| Item::of_row(Section::Missing, &row)).collect();
    items.extend(snapshot.not_read.iter().filter(|input| input.decisive).map(|input| {
        let (subject, label) =
            (Subject::NotRead(input.what.clone()), phrase("not read", Tone::Warn));
        Item::new(Section::Missing, subject, label, phrases::not_read(input))
    }));
    let warnings = snapshot.warnings();
    let warnings: Vec<_> =
        warnings.iter().map(|row| Item::of_row(Section::NotBlocking, row)).collect();
    // Where the gate asks for a step, its finding stands for it.
    let mut steps = steps(snapshot);
    steps.retain(|step| items.iter().chain(&warnings).all(|item| item.subject != step.subject));
    items.extend(steps.into_iter().chain(stored.and_then(storage)).chain(warnings));
    items.extend(snapshot.code.requirements_in(BuildState::Unsure).map(unsure));
    items.sort_by_key(|item| item.section);
    items
}

fn unsure(Requirement { id, text, .. }: &Requirement) -> Item {
    let text = format!("{id}? {}", one_line(text, 200));
    Item::new(Section::NotBlocking, Subject::Unsure(id.clone()), phrase("unsure", Tone::Warn), text)
}

fn steps(snapshot: &Snapshot) -> Vec<Item> {
    if snapshot.code.change.files.is_empty() {
        return Vec::new();
    }
    let steps = [
        phrases::hunks_read(snapshot).map(|read| Item::step(Subject::Hunks, "diff", read)),
        Some(Item::step(Subject::Checks, "checks", checks(snapshot))),
        Some(Item::step(
            Subject::Proof,
            "proof",
            proof::status(snapshot).unwrap_or(phrase("not run", Tone::Muted)),
        )),
        Some(Item::step(Subject::Quiz, "quiz", phrases::quiz(snapshot))),
        comments(snapshot),
        decisions(snapshot),
    ];
    steps.into_iter().flatten().collect()
}

/// Only our own run counts here.
fn checks(snapshot: &Snapshot) -> Phrase {
    let verified = &snapshot.verified;
    match verified.current.as_ref().zip(verified.current_run()) {
        Some((checkpoint, run)) => {
            let tone = phrases::verdict(run.verdict()).tone;
            phrase(format!("{}: {}", run.overall(), checkpoint.summary()), tone)
        }
        None if verified.checkpoints.is_empty() => phrase("not run", Tone::Muted),
        None => phrase("not run on this content", Tone::Warn),
    }
}

fn comments(snapshot: &Snapshot) -> Option<Item> {
    let mut standing = select::comments(snapshot);
    standing.retain(|placed| !(placed.is_outdated && placed.comment.is_sent));
    standing.sort_by_key(|placed| placed.comment.is_sent);
    let subject = Subject::Comments(standing.first()?.at.clone());
    let text = match standing.iter().filter(|placed| !placed.comment.is_sent).count() {
        0 => format!("{} sent back, on lines that have not changed", standing.len()),
        unsent => format!("{unsent} not sent back"),
    };
    Some(Item::step(subject, "comments", phrase(text, Tone::Warn)))
}

fn decisions(snapshot: &Snapshot) -> Option<Item> {
    let decided =
        snapshot.decidable().filter(|found| matches!(found.state, FindingState::Decided(_)));
    let text =
        format!("{}; the receipt gives each reason", counted(decided.clone().count(), "finding"));
    let subject = Subject::Decisions(decided.clone().next()?.id);
    Some(Item::step(subject, "decided", phrase(text, Tone::Good)))
}

fn storage(stored: &Stored) -> Option<Item> {
    match stored {
        Stored::Uncommitted => {
            let text = "Some work is not committed, and a receipt needs a commit";
            Some(Item::new(Section::Missing, Subject::Commit, phrase("commit", Tone::Warn), text))
        }
        Stored::NoReceipt => None,
        Stored::Receipt(receipt) => {
            let text = format!("stored on {:.7} by {}", receipt.commit.as_ref()?, receipt.who);
            Some(Item::step(Subject::Receipt, "receipt", phrase(text, Tone::Good)))
        }
    }
}
