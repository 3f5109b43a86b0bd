//! The report for a pull request, which has the diff itself. All but the brief is folded away.

use super::content::{Report, safe};
use crate::{
    domain::{
        checks::checkpoint::Phase,
        text::{clipped, counted, one_line, some_of},
    },
    render::{
        style::markup,
        view::{
            brief::{self, BriefLine, Room, Section},
            finding::FindingView,
            phrases,
            requirements::{self, PartView},
        },
    },
};

/// A pull request's description may have 65,536 characters.
const MOST_ROWS: usize = 30;

/// In a code span nothing is a link or a mention, either.
fn span(text: &str) -> String {
    markup::code_span(&one_line(&safe(text), 240))
}

/// A bar ends a cell even inside a code span.
fn cell(text: &str) -> String {
    span(text).replace('|', "\\|")
}

fn section(title: &str, header: &[&str], mut rows: Vec<String>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let more = rows.len().saturating_sub(MOST_ROWS);
    rows.truncate(MOST_ROWS);
    rows.extend((more > 0).then(|| format!("\nAnd {more} more.")));
    let head = if header.is_empty() {
        String::new()
    } else {
        format!("| {} |\n|{}\n", header.join(" | "), "---|".repeat(header.len()))
    };
    format!("\n## {title}\n\n{head}{}\n", rows.join("\n"))
}

/// One item for each section, with its lines under it if it has several.
fn brief(report: &Report) -> String {
    let line = |line: &BriefLine| {
        let label =
            line.label.as_ref().map(|label| format!("**{}** ", label.text)).unwrap_or_default();
        let text = if line.section == Section::Next {
            markup::plain(&line.text.text)
        } else {
            markup::code_span(&one_line(&safe(&line.text.text), 180))
        };
        let aside = if line.aside.is_empty() {
            String::new()
        } else {
            format!(" ({})", markup::plain(&safe(&line.aside)))
        };
        format!("{label}{text}{aside}")
    };
    let lines = brief::lines(report.snapshot, Room::SMALL);
    let sections = lines.chunk_by(|one, next| one.section == next.section).map(|lines| {
        let lead = if lines.len() == 1 { " " } else { "\n  - " };
        let body: String = lines.iter().map(|one| format!("{lead}{}", line(one))).collect();
        format!("**{}**{body}", lines[0].section.name())
    });
    markup::bullets(sections)
}

fn requirements(report: &Report) -> String {
    let listed = |parts: &[PartView]| match parts {
        [] => String::new(),
        _ => cell(&some_of(parts.iter().map(PartView::title))),
    };
    let mut rows = requirements::table(report.snapshot);
    // What is in doubt comes first, so that no limit hides it.
    if rows.len() > MOST_ROWS {
        rows.sort_by_key(|row| row.state.tone == phrases::Tone::Good);
    }
    let rows = rows.iter().map(|row| {
        let (id, state, result) =
            (cell(row.requirement.id.as_str()), &row.state.text, row.result().text);
        let (code, tests) = (listed(&row.code), listed(&row.tests));
        let held = if row.held.all > 0 { format!("; {}", row.held) } else { String::new() };
        format!("| {id} | {state}: {} | {code} | {tests} | {result}{held} |", cell(&row.reason))
    });
    section(
        "Requirements",
        &["Requirement", "State", "Code", "Tests", "Last result"],
        rows.collect(),
    )
}

pub fn text(report: &Report) -> String {
    let list = |facts: &[(&str, String)]| {
        facts.iter().map(|(name, text)| format!("- {name}: {}", span(text))).collect::<Vec<_>>()
    };
    let findings = report.open_findings().into_iter().map(|finding| {
        let FindingView { severity, rule, code_place, message, .. } = finding;
        let place = if code_place.is_empty() { code_place } else { cell(&code_place) };
        format!("| {severity} | {rule} | {place} | {} |", cell(message))
    });
    let groups = report.groups().into_iter().map(|group| {
        let mut files: Vec<_> = group.hunks.iter().map(|(file, _)| &*file.path).collect();
        files.dedup();
        let files = if files.is_empty() { String::new() } else { cell(&files.join(", ")) };
        format!(
            "| {} | {} | {files} |",
            cell(format!("{} {}", group.title, group.text).trim()),
            group.hunks.len()
        )
    });
    let reach = report.briefing.reach.iter().filter_map(|function| {
        let callers = function.callers.iter().flatten().filter(|caller| !caller.is_changed);
        let callers: Vec<_> = callers
            .take(6)
            .map(|caller| span(&format!("{} ({})", caller.name, caller.at)))
            .collect();
        (!callers.is_empty()).then(|| {
            format!(
                "- {} from {}; {}",
                span(&function.name),
                callers.join(", "),
                counted(function.tests, "test")
            )
        })
    });
    // The unsupported come first, so that no limit hides them.
    let (unsupported, sound): (Vec<_>, Vec<_>) =
        report.claims().iter().partition(|claim| claim.is_unsupported());
    let claims = unsupported.into_iter().chain(sound).map(|claim| {
        format!("| {} | {} | {} |", claim.verdict, cell(&claim.text), cell(&claim.reason))
    });
    let checks = report.checks().into_iter().map(|(checkpoint, whose)| {
        let rows = checkpoint.phases.iter().map(|Phase { name, status, details }| {
            format!("| {} | {} | {} |", cell(name), status.name(), cell(details))
        });
        section(&format!("Checks. {whose}"), &["Phase", "Status", "Details"], rows.collect())
    });
    let decisions = report.decisions().map(|((by, reason), finding)| {
        format!(
            "{} {}, {}\n\n{}\n",
            finding.severity,
            span(finding.message),
            span(&by),
            markup::fenced(&clipped(&safe(reason), 1000))
        )
    });
    let unread =
        report.not_read.iter().map(|input| format!("- {}", span(&phrases::not_read(input))));
    [
        format!("# {}: {}\n\n{}\n", report.verdict(), span(&report.title()), brief(report)),
        "\n<details>\n<summary>Findings, changes, claims and decisions in full</summary>\n\n"
            .to_owned(),
        list(&report.context()).join("\n") + "\n",
        section("The idea", &[], list(&report.briefing.purpose)),
        section("Open findings", &["Severity", "Rule", "Place", "Finding"], findings.collect()),
        requirements(report),
        section("What changed", &["For", "Hunks", "Files"], groups.collect()),
        section("Unchanged code that reaches it", &[], reach.collect()),
        section("Claims", &["Verdict", "Said", "Seen"], claims.collect()),
        checks.collect(),
        section("Decisions", &[], decisions.collect()),
        section("Not read", &[], unread.collect()),
        "\n</details>\n".to_owned(),
    ]
    .concat()
}
