//! A slice's latest pass: as lines, as JSON, and as its Markdown report.

use serde::Serialize;
use serde_json::{Value, json};

use super::{
    clock::Clock,
    json::{document, finding},
    markup::{code_span, fenced, plain},
    phrases, text,
};
use crate::domain::{
    finding::Finding,
    pair::{Choice, Pass},
    rule::Lens,
    slice::{ROUNDS, Slice, Standing},
    text::counted,
};

/// "slice T1, round 2 of 2, stopped: no progress"
pub fn headline(pass: &Pass) -> String {
    format!("slice {}, {}", pass.slice, round(pass))
}

pub fn round(pass: &Pass) -> String {
    let round = match pass.round {
        round @ ..=ROUNDS => format!("round {round} of {ROUNDS}"),
        _ => "the one rerun".to_owned(),
    };
    let stop = pass.stop.map_or(String::new(), |stop| format!(", stopped: {}", stop.name()));
    format!("{round}{stop}")
}

/// What was reviewed, and what it was held to.
pub fn facts(pass: &Pass) -> [(&'static str, String); 4] {
    let list =
        |places: &[String]| if places.is_empty() { "none".to_owned() } else { places.join(", ") };
    let judge = if pass.is_judged {
        "asked; its findings are marked as a model's"
    } else {
        "none, so what rules cannot see is not judged"
    };
    [
        ("Change", format!("{}, since {}", pass.size, pass.start)),
        ("Spec", list(&pass.terms.specs)),
        ("Envelope", list(&pass.terms.envelopes)),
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
    match slice.standing() {
        Standing::Cleared => "The next slice starts where this one ends.",
        Standing::Undecided => "Mend what was not read, and run the pass again.",
        Standing::Fixing if slice.pass.stop.is_some() => {
            "Fix what blocks, change nothing else, and run the one rerun."
        }
        Standing::Fixing => "Fix what blocks, change nothing else, and run round two.",
        Standing::Stopped(_) => "There is no further pass until a person chooses.",
        Standing::Closed => "It is closed until its spec or its envelope has changed.",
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
    let mut lines = vec![format!("{}  {}", pass.verdict, headline(pass))];
    lines.extend(text::table(
        facts(pass).into_iter().map(|(label, value)| vec![label.to_owned(), value]),
    ));
    lines.push(String::new());
    for lens in Lens::ALL {
        let findings = through(&slice.findings, lens);
        lines.push(format!("{:<14}{}", lens.name(), tally(&findings)));
        lines.extend(
            findings
                .iter()
                .flat_map(|found| text::finding(found, clock))
                .map(|line| format!("  {line}")),
        );
    }
    lines.extend(text::section("Deferred, so no findings", pass.set_aside.clone()));
    lines.extend(text::not_read(&pass.not_read));
    lines.extend([String::new(), format!("Report: {}", pass.report), next_step(slice).to_owned()]);
    let choice = |choice: Choice| {
        vec![
            format!("  {}", choice.letter()),
            choice.meaning().to_owned(),
            command_for(slice, choice),
        ]
    };
    lines.extend(text::table(slice.choices().map(choice)));
    lines
}

pub fn json(slice: &Slice) -> impl Serialize {
    let pass = &slice.pass;
    let lens = |lens: Lens| {
        let ids: Vec<_> =
            through(&slice.findings, lens).iter().map(|found| found.id.to_string()).collect();
        json!({ "name": lens, "judged": pass.is_judged, "findings": ids })
    };
    document(json!({
        "verdict": pass.verdict,
        "slice": pass.slice,
        "rounds": pass.round,
        "state": slice.standing().name(),
        "stop": pass.stop,
        "choices": slice.choices().collect::<Vec<_>>(),
        "start": pass.start,
        "base": pass.base,
        "specs": pass.terms.specs,
        "envelopes": pass.terms.envelopes,
        "lenses": Lens::ALL.map(lens),
        "blocking_findings": slice.blocking().map(finding).collect::<Value>(),
        "findings": slice.findings.iter().map(finding).collect::<Value>(),
        "set_aside": pass.set_aside,
        "report": pass.report,
        "not_read": pass.not_read,
    }))
}

pub fn report(slice: &Slice, clock: &Clock) -> String {
    let pass = &slice.pass;
    let list = |items: Vec<String>| {
        items.iter().map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
    };
    let facts = [("Time", clock.full(slice.time))].into_iter().chain(facts(pass));
    let mut parts = vec![
        "<!-- dawnwatch pair review, version 1 -->".to_owned(),
        format!("# Pair review: {}", plain(&headline(pass))),
        format!("**Verdict: {}**", pass.verdict),
        list(facts.map(|(label, value)| format!("{label}: {}", plain(&value))).collect()),
    ];
    for (lens, number) in Lens::ALL.into_iter().zip(1..) {
        let findings = through(&slice.findings, lens);
        parts.push(format!("## {number}. {}: {}", lens.name(), tally(&findings)));
        parts.extend(findings.iter().flat_map(|found| reported(found, clock)));
    }
    let not_read = pass.not_read.iter().map(|input| format!("{}: {}", input.what, input.why));
    for (title, items) in
        [("Deferred, so no findings", pass.set_aside.clone()), ("Not read", not_read.collect())]
    {
        if !items.is_empty() {
            parts.extend([
                format!("## {title}"),
                list(items.iter().map(|item| plain(item)).collect()),
            ]);
        }
    }
    let choice = |choice: Choice| {
        format!(
            "**{}** {}: {}",
            choice.letter(),
            choice.meaning(),
            code_span(&command_for(slice, choice))
        )
    };
    parts.extend([
        "## Next".to_owned(),
        next_step(slice).to_owned(),
        list(slice.choices().map(choice).collect()),
    ]);
    format!("{}\n", parts.join("\n\n").trim_end())
}

fn reported(finding: &Finding, clock: &Clock) -> Vec<String> {
    let Finding { id, rule, severity, message, location, suggested_fix, .. } = finding;
    let whose = phrases::source(finding).map_or(String::new(), |whose| format!(" ({whose})"));
    let mut parts = vec![
        format!("### {severity} {rule} `{id}`{whose}"),
        format!("{}: {}", code_span(&location.to_string()), plain(message)),
    ];
    parts.extend(
        finding
            .evidence
            .iter()
            .map(|evidence| format!("{}:\n\n{}", plain(&evidence.label), fenced(&evidence.text))),
    );
    parts.push(format!(
        "- Rule: {}\n- Fix: {}",
        plain(phrases::rule_of(finding)),
        plain(suggested_fix)
    ));
    parts.extend(
        phrases::closure(finding, clock)
            .map(|(how, why)| format!("Already {}: {}", plain(&how), plain(&why))),
    );
    parts
}
