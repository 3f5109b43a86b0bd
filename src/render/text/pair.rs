//! A slice's latest pass, as text and as its Markdown report.

use super::{
    finding,
    layout::{not_read_section, section, table},
};
use crate::{
    domain::{
        findings::{finding::Finding, rule::Lens},
        reviews::{
            pair::{Choice, Pass},
            slice::{Slice, SliceState},
        },
        text::counted,
    },
    render::{
        clock::Clock,
        style::markup::{bullets, code_span, fenced, plain},
        view::{finding::FindingView, phrases},
    },
};

/// What was reviewed, and what it was held to.
pub fn facts(pass: &Pass) -> [(&'static str, String); 4] {
    let judge = if pass.is_judged {
        "asked; its findings are marked as a model's"
    } else {
        "none, so what rules cannot see is not judged"
    };
    [
        ("Change", format!("{}, since {}", pass.size, pass.start)),
        ("Spec", phrases::list_or_none(&pass.terms.specs)),
        ("Envelope", phrases::list_or_none(&pass.terms.envelopes)),
        ("Judge", judge.to_owned()),
    ]
}

pub fn through(findings: &[Finding], lens: Lens) -> Vec<&Finding> {
    findings.iter().filter(|finding| finding.rule.lens() == lens).collect()
}

/// "2 findings, 1 blocking"
pub fn tally(findings: &[&Finding]) -> String {
    match (findings.len(), findings.iter().filter(|finding| finding.blocks()).count()) {
        (0, _) => "nothing found".to_owned(),
        (all, blocking) => format!("{}, {blocking} blocking", counted(all, "finding")),
    }
}

pub fn next_step(slice: &Slice) -> &'static str {
    match slice.state() {
        SliceState::Cleared => "The next slice starts where this one ends.",
        SliceState::Undecided => "Fix what was not read, and run the pass again.",
        SliceState::Fixing if slice.pass.stop.is_some() => {
            "Fix what blocks, change nothing else, and run the one rerun."
        }
        SliceState::Fixing => "Fix what blocks, change nothing else, and run round two.",
        SliceState::Stopped(_) => "There is no further pass until a person chooses.",
        SliceState::Closed => "It is closed until its spec or its envelope has changed.",
    }
}

fn command_for(slice: &Slice, choice: Choice) -> String {
    let reason = if choice == Choice::Override { " --reason TEXT" } else { "" };
    format!(
        "dawnwatch escalate --slice {} {}{reason}",
        shlex::try_quote(slice.id()).unwrap_or_default(),
        choice.letter()
    )
}

pub fn lines(slice: &Slice, clock: &Clock) -> Vec<String> {
    let pass = &slice.pass;
    let mut lines = vec![format!("{}  {}", pass.verdict, phrases::pass_headline(pass))];
    lines.extend(table(facts(pass).map(|(label, value)| [label.to_owned(), value])));
    lines.push(String::new());
    for lens in Lens::ALL {
        let findings = through(&slice.findings, lens);
        lines.push(format!("{:<14}{}", lens.name(), tally(&findings)));
        let described = findings.iter().flat_map(|found| finding::lines(found, clock));
        lines.extend(described.map(|line| format!("  {line}")));
    }
    lines.extend(section("Deferred, so no findings", pass.set_aside.clone()));
    lines.extend(not_read_section(&pass.not_read));
    lines.extend([String::new(), format!("Report: {}", pass.report), next_step(slice).to_owned()]);
    let choice = |choice: Choice| {
        let (letter, meaning) = (choice.letter(), choice.meaning());
        [format!("  {letter}"), meaning.to_owned(), command_for(slice, choice)]
    };
    lines.extend(table(slice.choices().map(choice)));
    lines
}

pub fn report(slice: &Slice, clock: &Clock) -> String {
    let pass = &slice.pass;

    let facts = [("Time", clock.full(slice.time))].into_iter().chain(facts(pass));
    let mut parts = vec![
        "<!-- dawnwatch pair review, version 1 -->".to_owned(),
        format!("# Pair review: {}", plain(&phrases::pass_headline(pass))),
        format!("**Verdict: {}**", pass.verdict),
        bullets(facts.map(|(label, value)| format!("{label}: {}", plain(&value)))),
    ];
    for (lens, number) in Lens::ALL.into_iter().zip(1..) {
        let findings = through(&slice.findings, lens);
        parts.push(format!("## {number}. {}: {}", lens.name(), tally(&findings)));
        parts.extend(findings.iter().flat_map(|found| reported(found, clock)));
    }
    let not_read = pass.not_read.iter().map(phrases::not_read);
    for (title, items) in
        [("Deferred, so no findings", pass.set_aside.clone()), ("Not read", not_read.collect())]
    {
        if !items.is_empty() {
            parts.extend([format!("## {title}"), bullets(items.iter().map(|item| plain(item)))]);
        }
    }
    let choice = |choice: Choice| {
        let command = code_span(&command_for(slice, choice));
        format!("**{}** {}: {command}", choice.letter(), choice.meaning())
    };
    let choices = bullets(slice.choices().map(choice));
    parts.extend(["## Next".to_owned(), next_step(slice).to_owned(), choices]);
    format!("{}\n", parts.join("\n\n").trim_end())
}

fn reported(finding: &Finding, clock: &Clock) -> Vec<String> {
    let shown = FindingView::of(finding);
    let FindingView { id, rule, severity, message, location, evidence, .. } = &shown;
    let mut parts = vec![
        format!("### {severity} {rule} `{id}`{}", shown.reporter_suffix()),
        format!("{}: {}", code_span(&location.to_string()), plain(message)),
    ];
    parts.extend(
        evidence.iter().map(|one| format!("{}:\n\n{}", plain(&one.label), fenced(&one.text))),
    );
    parts.push(bullets(
        shown.notes().iter().map(|note| format!("{}: {}", note.label, plain(note.text))),
    ));
    let closure = shown.closure(clock);
    parts.extend(closure.map(|(how, why)| format!("Already {}: {}", plain(&how), plain(why))));
    parts
}
