//! The gate, its receipts and the recovery of its record, as text.

use super::{
    finding,
    layout::{not_read_section, section, table},
    review,
};
use crate::{
    domain::{
        error::Result,
        findings::{finding::Finding, row::FindingRow, verdict::Verdict},
        journal::{
            entry::Via,
            receipt::{
                Holding, NOTES_REF, Receipt, Relaxed, Unsure, Verification, Void, Waiver, Warning,
            },
        },
        text::counted,
    },
    render::{
        clock::Clock,
        view::phrases::{self, list_or_none},
    },
    review::{results::quiz_status, snapshot::Snapshot},
    system::journal::salvage::Recovery,
};

const NOT_BLOCKING: &str = "Open, and not blocking";
const UNSURE: &str = "Unsure whether built, and not confirmed";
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
            phrases::base_and_spec(self.snapshot),
        ];
        let described = missing.iter().map(|found| finding::lines(found, clock));
        lines.extend(section("Missing", described.flatten()));
        let to_confirm = self.snapshot.code.to_confirm();
        match self.receipt {
            Some(Ok(made)) => lines.extend([receipt(made, clock), storage_hint(made)].concat()),
            none => {
                let row = |row: &FindingRow| {
                    format!("{}  {}  {}", row.lead.severity, row.lead.rule, row.headline())
                };
                lines.extend(section(NOT_BLOCKING, self.snapshot.warnings().iter().map(row)));
                lines.extend(section(UNSURE, to_confirm.iter().flat_map(unsure)));
                lines.extend(not_read_section(&self.snapshot.not_read));
                let error = none.and_then(|made| made.as_ref().err());
                lines.extend(section("No receipt", error.map(phrases::error)));
            }
        }
        let advice = quiz_status::suggestion(self.snapshot)
            .map(|why| format!("Consider the quiz, `dawnwatch quiz`: {why}."));
        let confirm =
            "To confirm that a requirement is built: dawnwatch attach FILE:LINE --to ID --also";
        let confirm = (!to_confirm.is_empty()).then(|| confirm.to_owned());
        lines.extend(confirm.into_iter().chain(advice).flat_map(|advice| [String::new(), advice]));
        lines
    }
}

fn storage_hint(receipt: &Receipt) -> Vec<String> {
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

pub fn receipt(receipt: &Receipt, clock: &Clock) -> Vec<String> {
    let failed = receipt.failed_quiz.as_ref().map(|attempt| format!("failed, {attempt}"));
    let facts = [
        ("base", list_or_none(receipt.base.as_slice())),
        ("tree", receipt.tree.clone()),
        ("made", format!("{} by {}", clock.full(receipt.time), receipt.who)),
        ("spec", list_or_none(&receipt.specs)),
        ("read", counted(receipt.transcripts, "transcript")),
        ("checks", list_or_none(receipt.checks.as_slice())),
        ("proof", list_or_none(receipt.proof.as_slice())),
        ("quiz", failed.unwrap_or_else(|| list_or_none(receipt.quiz.as_slice()))),
    ];
    let facts = table(facts.into_iter().map(|(name, value)| vec![name.to_owned(), value]));
    let decisions = receipt.decisions.iter().flat_map(|decided| waiver(decided, clock));
    [
        section("Receipt", facts),
        section(NOT_BLOCKING, receipt.not_blocking.iter().flatten().flat_map(warning)),
        section(UNSURE, receipt.unsure.iter().flatten().flat_map(unsure)),
        section("Decisions in force", decisions),
        section("Relaxed by config", receipt.relaxed.iter().map(relaxed)),
        section("Left out: a commit that holds these is not covered", &receipt.left_out),
        not_read_section(&receipt.not_read),
        vec![String::new(), NO_SIGNATURE.to_owned()],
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

fn warning(Warning { rule, severity, location, message, .. }: &Warning) -> [String; 2] {
    [format!("{severity}  {rule}  {location}"), format!("  {message}")]
}

fn unsure(Unsure { id, text, likely }: &Unsure) -> [String; 2] {
    let place = likely.as_ref().map(|at| format!("  likely at {at}")).unwrap_or_default();
    [format!("{id}?{place}"), format!("  {text}")]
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
    let holds = format!("HOLDS  {commit:.7} has the content that was reviewed");
    let mut lines = match forks_from {
        Some(from) => vec![format!("{holds}, and forks from {from} at the receipt's base")],
        None => vec![
            format!("{holds}, and the receipt's base in its history"),
            "Where it forks was not checked: no default branch lacks it. Name one with --base REV."
                .to_owned(),
        ],
    };
    let changed = "The working tree has changed since, and the receipt does not cover that.";
    lines.extend(has_later_changes.then(|| changed.to_owned()));
    [lines, receipt(held, clock)].concat()
}

pub fn recovery(recovery: Option<&Recovery>, clock: &Clock) -> Vec<String> {
    let Some(Recovery { damage, set_aside, kept, to_decide_again }) = recovery else {
        return vec!["The journal is sound, and was left as it is.".to_owned()];
    };
    let rows = vec![
        format!("The journal was damaged: {damage}."),
        format!("It is set aside, unchanged, in {}", set_aside.display()),
        format!(
            "Entries kept: {kept}. Decisions from before the damage hold no longer, since a lost entry may have undone them."
        ),
    ];
    let next_step = vec![String::new(), "`dawnwatch gate` shows what is open now.".to_owned()];
    [rows, section("To decide again", review::log(to_decide_again, &[], clock)), next_step].concat()
}
