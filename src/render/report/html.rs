//! The report as one page that needs nothing from anywhere else.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{
    code::HunkWriter,
    content::{Report, safe},
    elements::{headline, nothing, prose, quoted, toned},
    picture, quiz,
};
use crate::{
    domain::{
        agent::claim::ClaimVerdict,
        digest::Digest,
        text::{counted, one_line},
    },
    render::{
        text::verify,
        view::{
            brief::{self, Opens, Room},
            phrases::{self, Phrase, Tone},
            requirements::{self, PartView},
        },
    },
    review::overview::{feed, night::Night},
};

const STYLE: &str = include_str!("report.css");
const SCRIPT: &str = include_str!("quiz.js");
/// Of a requirement's code, and of its tests.
const MOST_UNFOLDED: usize = 4;

pub fn page(report: &Report) -> Markup {
    let mut writer = HunkWriter::new(report.snapshot);
    let mut sections = vec![
        ("brief", "The brief", brief(report)),
        ("idea", "The idea", idea(report)),
        ("findings", "Open findings", findings(report)),
        ("changes", "What changed", changes(report, &mut writer)),
        ("reach", "What reaches it", picture::section(&report.briefing.reach)),
        ("night", "The night", night(report)),
        ("claims", "Claims", claims(report)),
        ("checks", "Checks", checks(report)),
        ("decisions", "Decisions", decisions(report)),
    ];
    if report.snapshot.code.spec().is_some() {
        sections.insert(3, ("requirements", "Requirements", requirements(report, &writer)));
    }
    let unread = html! { ul { @for input in &report.not_read { li { (safe(&input.what)) ": " (safe(&input.why)) } } } };
    sections.extend((!report.not_read.is_empty()).then_some(("unread", "Not read", unread)));
    sections.push(("quiz", "Quiz", quiz::section(report)));
    // It is a hash of all the outside text, so none of that can hold it.
    let nonce = format!("{:.24}", Digest::of_parts(sections.iter().map(|(.., body)| &body.0)));
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content={ "default-src 'none'; style-src 'nonce-" (nonce) "'; script-src 'nonce-" (nonce) "'" };
                title { (safe(&report.title())) }
                style nonce=(nonce) { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    p.muted { "dawnwatch report" }
                    h1 { (safe(&report.title())) " " (toned(&phrases::verdict(report.verdict()))) }
                    dl { @for (name, text) in report.context() { dt { (name) } dd { (safe(&text)) } } }
                    nav aria-label="Sections" { @for (id, title, _) in &sections { a href={ "#" (id) } { (title) } } }
                }
                main { @for (id, title, body) in &sections { section id=(id) { h2 { (title) } (body) } } }
                script nonce=(nonce) { (PreEscaped(SCRIPT)) }
            }
        }
    }
}

fn brief(report: &Report) -> Markup {
    let lines = brief::lines(report.snapshot, Room::LARGE);
    html! {
        dl {
            @for section in lines.chunk_by(|one, next| one.section == next.section) {
                dt { (section[0].section.name()) }
                dd {
                    @for line in section {
                        div {
                            @if let Some(label) = &line.label { (toned(label)) " " }
                            @if let Opens::Finding(id) = line.opens { a href={ "#finding-" (id) } { (prose(&line.text.text)) } } @else { (prose(&line.text.text)) }
                            " " span.muted { (safe(&line.aside)) }
                        }
                    }
                }
            }
        }
    }
}

fn idea(report: &Report) -> Markup {
    let closing = report.snapshot.agent.as_ref().and_then(|agent| agent.last_message.as_deref());
    html! {
        @if report.briefing.purpose.is_empty() { (nothing("No prompt, spec or commit says what this change is for.")) }
        dl { @for (source, text) in &report.briefing.purpose { dt { (source) } dd { (prose(text)) } } }
        @if let Some(text) = closing { h3 { "The agent's last word, which is no evidence" } (quoted(text)) }
        @if !report.briefing.reading.is_empty() {
            h3 { "Read in this order" }
            ol { @for stop in &report.briefing.reading { li { code { (safe(&stop.at.to_string())) } " " (prose(&stop.why)) } } }
        }
    }
}

fn findings(report: &Report) -> Markup {
    let open = report.open_findings();
    html! {
        @if open.is_empty() { (nothing("None is open.")) }
        @for finding in open {
            details id={ "finding-" (finding.id) } {
                summary { (headline(&finding)) }
                p.muted { (finding.rule.id()) " · " (finding.id) " · " (safe(&finding.code_place)) }
                @for evidence in finding.evidence { h4 { (safe(&evidence.label)) } (quoted(&evidence.text)) }
                @for note in finding.notes() { p { b { (note.label) ". " } (prose(note.text)) } }
            }
        }
    }
}

fn requirements(report: &Report, writer: &HunkWriter) -> Markup {
    let linked =
        |part: &PartView| html! { a href=[writer.link(part.hunk)] { (safe(&part.title())) } };
    let folded = |items: Vec<Markup>| {
        let (shown, rest) = items.split_at(items.len().min(MOST_UNFOLDED));
        html! {
            @for item in shown { p { (item) } }
            @if !rest.is_empty() { details { summary { (rest.len()) " more" } @for item in rest { p { (item) } } } }
        }
    };
    let test = |test: &PartView| html! { (linked(test)) " " (toned(&test.result())) };
    html! {
        table.requirements {
            tr { @for name in ["Requirement", "State", "Code", "Tests and their last result"] { th.muted scope="col" { (name) } } }
            @for row in requirements::table(report.snapshot) {
                tr {
                    th scope="row" { p { b { (safe(row.requirement.id.as_str())) } " " (prose(&one_line(&row.requirement.text, 200))) } }
                    td { p { (toned(&row.state)) " " (prose(&row.reason)) } @if let Some(grade) = &row.grade { p { "Graded " (toned(grade)) } } }
                    td { (folded(row.code.iter().map(linked).collect())) @if row.held.all > 0 { p { (row.held) } } }
                    td { (folded(row.tests.iter().map(test).collect())) }
                }
            }
        }
    }
}

fn changes(report: &Report, writer: &mut HunkWriter) -> Markup {
    let groups = report.groups();
    let without_lines =
        report.snapshot.code.change.files.iter().filter(|file| file.hunks.is_empty());
    html! {
        @if report.snapshot.code.change.files.is_empty() { (nothing("Nothing has changed.")) }
        @for group in &groups {
            h3 { (safe(&group.title)) " " span.muted { (counted(group.hunks.len(), "hunk")) } }
            p { (prose(group.text)) }
            @for (file, hunk) in &group.hunks { (writer.hunk(file, hunk)) }
        }
        @for file in without_lines { p { code { (safe(&file.path)) } " " span.muted { (safe(&file.notes.join(", "))) } } }
    }
}

fn night(report: &Report) -> Markup {
    let night = Night { worktrees: vec![report.snapshot.clone()], ..Night::default() };
    let items = feed::folded(&night);
    html! {
        @if items.is_empty() { (nothing("No transcript, checkpoint or decision covers it.")) }
        ol.timeline {
            @for item in items.iter().rev() {
                @let (label, text) = phrases::feed_item(item);
                li { time datetime=(item.time) { (report.clock.short(item.time)) } span { (toned(&label)) " " (prose(&text)) } }
            }
        }
    }
}

fn claims(report: &Report) -> Markup {
    html! {
        @if report.claims().is_empty() { (nothing("No transcript of this change claims that a check passed.")) }
        @for claim in report.claims() {
            @let tone = match claim.verdict { ClaimVerdict::Supported => Tone::Good, ClaimVerdict::Unclear => Tone::Muted, _ => Tone::Bad };
            details {
                summary { (toned(&Phrase { text: claim.verdict.to_string(), tone })) " “" (safe(&claim.text)) "”" }
                p { (prose(&claim.reason)) " " span.muted { (safe(claim.location.file_name())) ":" (claim.location.line) } }
                @if let Some(run) = &claim.run { (quoted(run)) }
            }
        }
    }
}

fn checks(report: &Report) -> Markup {
    let (checks, verified) = (report.checks(), &report.snapshot.verified);
    html! {
        @if verified.checkpoints.is_empty() && verified.current.is_none() { (nothing("dawnwatch has not run the checks itself.")) }
        @for (checkpoint, whose) in checks {
            h3 { (whose) " " span.muted { (safe(&checkpoint.name)) ", " (report.clock.full(checkpoint.time)) } }
            table {
                @for phase in &checkpoint.phases {
                    tr { th scope="row" { (safe(&phase.name)) } td { (toned(&phrases::phase(phase.status))) } td { (prose(&phase.details)) } }
                }
            }
            @for test in checkpoint.run().iter().flat_map(|run| &run.reliability).flat_map(|measured| &measured.flaky) {
                p { "Flaky: " (safe(&verify::flaky_line(test))) }
            }
        }
        @if let Some((_, latest)) = verified.evaluations.last() {
            h3 { (latest.outcome()) " for " (latest.subject()) " " span.muted { (safe(&latest.contract)) } }
            ul { @for item in latest.layers.items() { li { (toned(&phrases::mark(item.mark))) " " (prose(&format!("{}: {}", item.name, item.text))) } } }
        }
    }
}

fn decisions(report: &Report) -> Markup {
    html! {
        @if report.decisions().next().is_none() { (nothing("No finding was overridden or dismissed.")) }
        @for ((by, reason), finding) in report.decisions() {
            p { (headline(&finding)) " " span.muted { (safe(&by)) } }
            (quoted(reason))
        }
    }
}
