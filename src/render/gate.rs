//! The gate, its receipts and the recovery of its record, in words and as JSON.

use serde::Serialize;
use serde_json::{Value, json};

use super::{clock::Clock, json, phrases, text};
use crate::{
    domain::{
        error::Result,
        finding::Finding,
        gate::Verdict,
        journal::Via,
        receipt::{Holding, NOTES_REF, Receipt, Relaxed, Verification, Void, Waiver},
        text::counted,
    },
    review::{quiz_status, snapshot::Snapshot},
    system::journal::Recovery,
};

const NO_SIGNATURE: &str = "A receipt is not a signature: whoever can write notes can make one.";

pub struct Answer<'a> {
    pub snapshot: &'a Snapshot,
    pub verdict: Verdict,
    pub findings: &'a [Finding],
    pub receipt: Option<&'a Result<Receipt>>,
}

impl Answer<'_> {
    pub fn lines(&self, clock: &Clock) -> Vec<String> {
        let missing: Vec<_> = self.findings.iter().filter(|found| found.blocks()).collect();
        let answer = match self.verdict {
            Verdict::Clear => "may merge".to_owned(),
            Verdict::Block => {
                format!("may not merge: {} open", counted(missing.len(), "blocking finding"))
            }
            Verdict::Undecided => {
                "cannot be cleared: something that it rests on was not read".to_owned()
            }
        };
        let mut lines = vec![
            format!("{}  {} {answer}", self.verdict, self.snapshot.name()),
            phrases::footing(self.snapshot),
        ];
        let described = missing.iter().map(|found| text::finding(found, clock));
        lines.extend(text::section("Missing", described.flatten().collect()));
        match self.receipt {
            None => lines.extend(text::not_read(&self.snapshot.not_read)),
            Some(Err(error)) => {
                lines.extend(text::not_read(&self.snapshot.not_read));
                lines.extend(text::section(
                    "No receipt",
                    vec![format!("{error}; {}", error.next_step)],
                ));
            }
            Some(Ok(made)) => {
                lines.extend(receipt(made, clock));
                lines.extend([String::new(), NO_SIGNATURE.to_owned()]);
                lines.extend(whereabouts(made));
            }
        }
        let advice = quiz_status::suggestion(self.snapshot)
            .map(|why| format!("Consider the quiz, `dawnwatch quiz`: {why}."));
        lines.extend(advice.into_iter().flat_map(|advice| [String::new(), advice]));
        lines
    }

    pub fn json(&self) -> impl Serialize {
        let mut fields = json::check_fields(self.snapshot);
        let missing = self.findings.iter().filter(|found| found.blocks());
        fields["verdict"] = json!(self.verdict);
        fields["findings"] = self.findings.iter().map(json::finding).collect();
        fields["missing"] = missing.map(|found| found.id.to_string()).collect();
        fields["quiz_suggested"] = json!(quiz_status::suggestion(self.snapshot));
        fields["receipt"] = Value::Null;
        match self.receipt {
            Some(Ok(receipt)) => fields["receipt"] = receipt.sealed(),
            Some(Err(error)) => {
                fields["no_receipt"] = json!(format!("{error}; {}", error.next_step))
            }
            None => {}
        }
        json::document(fields)
    }
}

fn whereabouts(receipt: &Receipt) -> Vec<String> {
    match &receipt.commit {
        None => vec!["To store it on the commit: dawnwatch gate --note".to_owned()],
        Some(commit) => vec![
            format!("Stored as a note on {commit:.7}. Git moves notes only when asked:"),
            format!("  git push origin {NOTES_REF}"),
            format!("  {}", fetch()),
        ],
    }
}

fn fetch() -> String {
    format!("git fetch origin {NOTES_REF}:{NOTES_REF}")
}

fn receipt(receipt: &Receipt, clock: &Clock) -> Vec<String> {
    let or_none =
        |list: &[String]| if list.is_empty() { "none".to_owned() } else { list.join(", ") };
    let facts = [
        ("base", or_none(receipt.base.as_slice())),
        ("tree", receipt.tree.clone()),
        ("made", format!("{} by {}", clock.full(receipt.time), receipt.who)),
        ("spec", or_none(&receipt.specs)),
        ("read", counted(receipt.transcripts, "transcript")),
        ("checks", or_none(receipt.checks.as_slice())),
        ("quiz", or_none(receipt.quiz.as_slice())),
    ];
    let facts = text::table(facts.into_iter().map(|(name, value)| vec![name.to_owned(), value]));
    let decisions = receipt.decisions.iter().flat_map(|decided| waiver(decided, clock));
    [
        text::section("Receipt", facts),
        text::section("Decisions in force", decisions.collect()),
        text::section("Relaxed by config", receipt.relaxed.iter().map(relaxed).collect()),
        text::section(
            "Left out: a commit that holds these is not covered",
            receipt.left_out.clone(),
        ),
        text::not_read(&receipt.not_read),
    ]
    .concat()
}

fn waiver(waiver: &Waiver, clock: &Clock) -> Vec<String> {
    let Waiver { id, rule, severity, location, message, state, who, .. } = waiver;
    let how = match waiver.via {
        Some(Via::Dashboard) => " in the dashboard",
        Some(Via::Terminal) => " at a terminal",
        Some(Via::Script) => " from a script",
        None => "",
    };
    let heading = [
        format!("{severity}  {id}  {rule}  {location}"),
        format!("  {message}"),
        format!("  {state} by {who}{how}, {}:", clock.full(waiver.time)),
    ];
    heading.into_iter().chain(waiver.reason.lines().map(|line| format!("    {line}"))).collect()
}

fn relaxed(Relaxed { rule, usual_severity, severity, allow }: &Relaxed) -> String {
    let milder = (severity < usual_severity).then(|| format!("{severity}, not {usual_severity}"));
    let allowed = (!allow.is_empty()).then(|| format!("allowed on {}", allow.join(", ")));
    format!("{rule}: {}", milder.into_iter().chain(allowed).collect::<Vec<_>>().join("; "))
}

pub fn verification(Verification { commit, outcome }: &Verification, clock: &Clock) -> Vec<String> {
    let Holding { receipt: held, forks_from, has_later_changes } = match outcome {
        Ok(holding) => holding,
        Err(void) => {
            let again = "review this commit with `dawnwatch gate --note`";
            let (label, next_step) = match void {
                Void::Absent => ("NONE", format!("fetch the notes with `{}`, or {again}", fetch())),
                Void::Newer(_) => ("VOID", "upgrade dawnwatch".to_owned()),
                _ => ("VOID", again.to_owned()),
            };
            return vec![format!("{label}  {commit:.7}: {void}"), format!("next: {next_step}")];
        }
    };
    let mut lines = vec![match forks_from {
        Some(from) => format!(
            "HOLDS  {commit:.7} has the content that was reviewed, and forks from {from} at the receipt's base"
        ),
        None => format!(
            "HOLDS  {commit:.7} has the content that was reviewed, and the receipt's base in its history"
        ),
    }];
    if forks_from.is_none() {
        lines.push(
            "Where it forks was not checked: no default branch lacks it. Name one with --base REV."
                .to_owned(),
        );
    }
    if *has_later_changes {
        lines.push(
            "The working tree has changed since, and the receipt does not cover that.".to_owned(),
        );
    }
    [lines, receipt(held, clock), vec![String::new(), NO_SIGNATURE.to_owned()]].concat()
}

pub fn verification_json(Verification { commit, outcome }: &Verification) -> impl Serialize {
    let holding = outcome.as_ref().ok();
    json::document(json!({
        "verdict": if outcome.is_ok() { Verdict::Clear } else { Verdict::Block },
        "commit": commit,
        "holds": outcome.is_ok(),
        "why": outcome.as_ref().err().map(Void::to_string),
        "forks_from": holding.and_then(|holding| holding.forks_from.as_ref()),
        "receipt": holding.map(|holding| holding.receipt.sealed()),
    }))
}

pub fn recovery(recovery: Option<&Recovery>, clock: &Clock) -> Vec<String> {
    let Some(Recovery { damage, set_aside, kept, to_decide_again }) = recovery else {
        return vec!["The journal is sound, and was left as it is.".to_owned()];
    };
    let told = vec![
        format!("The journal was damaged: {damage}."),
        format!("It is set aside, unchanged, in {}", set_aside.display()),
        format!(
            "Entries kept: {kept}. Decisions from before the damage hold no longer, since a lost entry may have undone them."
        ),
    ];
    let next_step = vec![String::new(), "`dawnwatch gate` shows what is open now.".to_owned()];
    [told, text::section("To decide again", text::log(to_decide_again, &[], clock)), next_step]
        .concat()
}

pub fn recovery_json(recovery: Option<&Recovery>) -> impl Serialize {
    json::document(json!({
        "recovered": recovery.is_some(),
        "damage": recovery.map(|done| &done.damage),
        "set_aside": recovery.map(|done| done.set_aside.to_string_lossy()),
        "kept": recovery.map(|done| done.kept),
        "to_decide_again": recovery.map_or(&[][..], |done| &done.to_decide_again),
    }))
}
