//! The full account of one thing, written onto a page. Panes and overlays share these.

use std::sync::Arc;

use ratatui::style::Style;

use crate::{
    analysis::{claims::status::TestStatus, record::runs::CheckRun},
    domain::{
        change::{FileChange, HunkId},
        findings::{finding::Finding, row::FindingRow},
        spec::{
            requirement::{Requirement, Spec},
            trace::{Trace, Tracing},
        },
        text::{counted, one_line},
    },
    render::view::{
        finding::{FindingView, Note},
        phrases,
    },
    review::{sessions::agent::Agent, snapshot::Snapshot},
    tui::{
        view::View,
        widgets::{caption::Caption, code::CodeView, page::Page, row::Row},
    },
};

const MOST_HUNK_LINES: usize = 40;
const MOST_MEMBERS: usize = 8;

/// With the others of its row, which a decision on it is about too.
pub fn finding(page: &mut Page, finding: &Finding, snapshot: &Snapshot, view: &View) {
    let row = FindingRow::all(finding.group(&snapshot.findings)).pop();
    let members = row.map_or(vec![finding], |row| row.members);
    finding_row(page, &FindingRow { lead: finding, members }, snapshot, view);
}

/// Its members in brief, if it has several, and then its lead in full.
pub fn finding_row(page: &mut Page, row: &FindingRow, snapshot: &Snapshot, view: &View) {
    let (ui, finding) = (&view.theme.ui, row.lead);
    let shown = FindingView::of(finding);
    let title =
        Row::new().toned(&shown.label, &view.theme).text("  ").put(shown.rule.id(), ui.heading);
    let title =
        title.put(shown.reporter().map_or(String::new(), |who| format!("  {who}")), ui.muted);
    let count = row.members.len();
    let name = if count > 1 { counted(count, "finding") } else { shown.id.clone() };
    page.row(title.with_right(Row::new().put(name, ui.muted), page.width + 1));
    if count > 1 {
        page.text(&row.headline());
        members(page, &row.members, view);
        page.heading("One in full", &shown.id);
    }
    page.text(shown.message);
    if let Some((how, why)) = shown.closure(&view.clock) {
        page.gap();
        page.styled(&format!("✔ {how}"), ui.good);
        page.quote(why);
    }
    if let Some(remarks) = snapshot.history.decisions.sent_back(finding) {
        page.gap();
        page.styled("↩ Sent back. It stays open until it is fixed.", ui.warn);
        remarks.iter().for_each(|remark| page.quote(remark));
    }
    // The hunk itself says more than a quotation from it.
    for evidence in shown.evidence.iter().filter(|evidence| evidence.label != "Hunk") {
        page.heading(
            &evidence.label,
            &format!("{}:{}", evidence.location.file_name(), evidence.location.line),
        );
        page.quote(if evidence.text.is_empty() { "(nothing)" } else { &evidence.text });
    }
    if let Some(id) = finding.hunk {
        page.heading("Hunk", &finding.location.to_string());
        hunk_lines(page, id, Some(finding.location.line), snapshot, view);
        let belongs = |other: &&&Finding| other.hunk_group.is_some() && other.id != finding.id;
        for other in row.members.iter().filter(belongs).take(MOST_MEMBERS) {
            page.heading("Belongs with it", &other.location.to_string());
            other.hunk.into_iter().for_each(|id| hunk_lines(page, id, None, snapshot, view));
        }
        let part = snapshot.code.tracings.part_at(id, finding.location.line);
        tracing(page, id, part.map(|part| part.id).as_slice(), snapshot, view);
    }
    for Note { heading: (title, aside), text, .. } in shown.notes() {
        page.heading(title, &aside);
        page.text(text);
    }
}

fn members(page: &mut Page, members: &[&Finding], view: &View) {
    let listed = &members[..members.len().min(MOST_MEMBERS)];
    let captions = Caption::all(listed.iter().map(|one| (one.summary(), *one)), &view.clock);
    page.gap();
    for (member, caption) in listed.iter().zip(captions) {
        let lead = Row::new().phrase(&phrases::severity(member), 8, &view.theme);
        let place = Row::new().put(&caption.place, view.theme.ui.muted);
        page.row(caption.after(lead, Style::new(), place, page.width + 1));
    }
    if let more @ 1.. = members.len() - listed.len() {
        page.note(&format!("and {more} more"));
    }
}

/// A hunk's code, to be drawn at a page's width.
pub fn code_of<'a>(
    id: HunkId,
    snapshot: &'a Snapshot,
    view: &'a View,
    width: usize,
) -> Option<CodeView<'a>> {
    let holding =
        |file: &'a Arc<FileChange>| Some((file, file.hunks.iter().position(|hunk| hunk.id == id)?));
    let (file, hunk) = snapshot.code.change.files.iter().find_map(holding)?;
    Some(CodeView {
        file,
        hunk,
        highlights: &view.highlights,
        theme: &view.theme,
        query: None,
        shift: 0,
        wrap: None,
        width,
    })
}

/// A long hunk is cut down to the part around `focus`, a line of the new text.
pub fn hunk_lines(
    page: &mut Page,
    id: HunkId,
    focus: Option<u32>,
    snapshot: &Snapshot,
    view: &View,
) {
    let Some(code) = code_of(id, snapshot, view, page.width) else { return };
    let lines = &code.file.hunks[code.hunk].lines;
    let focus = focus.and_then(|number| lines.iter().position(|line| line.new_number >= number));
    let start = focus.filter(|_| lines.len() > MOST_HUNK_LINES).unwrap_or(0).saturating_sub(3);
    let shown = start..lines.len().min(start + MOST_HUNK_LINES);
    let hidden = lines.len() - shown.len();
    shown.for_each(|index| page.row(code.line(index)));
    if hidden > 0 {
        page.note(&format!("and {} on the Diff screen", counted(hidden, "more line")));
    }
}

/// Why these parts of a hunk carry the ids that they do, and what the agent was answering when it
/// wrote them. With none, it is about the hunk as a whole.
pub fn tracing(page: &mut Page, id: HunkId, parts: &[HunkId], snapshot: &Snapshot, view: &View) {
    let tracings = &snapshot.code.tracings;
    let shown: Vec<_> = tracings.parts(id).iter().filter(|part| parts.contains(&part.id)).collect();
    match shown[..] {
        [] => reasons(page, tracings.of(id), snapshot, view),
        [part] => reasons(page, &part.tracing, snapshot, view),
        _ => {
            for part in shown {
                let place = format!("line {}", part.first_changed_line);
                page.heading(part.symbol.as_deref().unwrap_or("Outside any definition"), &place);
                part.tracing.traces().iter().for_each(|trace| reason(page, trace, view));
                if part.tracing.traces().is_empty() {
                    page.row(Row::new().toned(&phrases::tracing(&part.tracing), &view.theme));
                }
            }
        }
    }
    snapshot.agent.iter().for_each(|agent| authorship(page, id, agent, view));
}

fn reason(page: &mut Page, trace: &Trace, view: &View) {
    let id = phrases::trace(trace);
    let lead = Row::new().toned(&id, &view.theme).clipped(page.width / 3);
    page.beside(
        lead.put(format!("  {}: ", trace.basis.name()), view.theme.ui.muted),
        &trace.reason,
    );
}

fn reasons(page: &mut Page, tracing: &Tracing, snapshot: &Snapshot, view: &View) {
    let spec = snapshot.code.spec();
    match tracing {
        Tracing::Traced(traces) => {
            for trace in traces {
                let Some((spec, found)) =
                    spec.and_then(|spec| Some((spec, spec.requirement(&trace.id)?)))
                else {
                    continue;
                };
                page.heading(&phrases::trace(trace).text, &found.location.to_string());
                let doubt = if trace.sure { "" } else { ", unsure" };
                let basis = format!("{}{doubt}: ", trace.basis.name());
                let style = view.theme.tone(phrases::trace(trace).tone);
                page.beside(Row::new().put(basis, style), &trace.reason);
                wording(page, found, spec);
            }
        }
        Tracing::Untraced => {
            page.heading(
                "Requirement",
                &spec.map(|spec| spec.folders.join(", ")).unwrap_or_default(),
            );
            page.text(
                "None. No id, planned file, shared wording or traced hunk ties it to the spec.",
            );
        }
        Tracing::Exempt => {
            page.heading("Exempt", "");
            page.text(
                "This is the spec itself, or a harness's record, so it needs no requirement.",
            );
        }
        Tracing::NoSpec => no_spec(page, snapshot),
    }
}

fn authorship(page: &mut Page, hunk: HunkId, agent: &Agent, view: &View) {
    let Some(author) = agent.authors.get(&hunk) else {
        page.heading("Written by", "");
        return page.text(
            "No edit in the transcript matches it: a script, a formatter or a person wrote it.",
        );
    };
    let step = format!("{}:{}", author.step.file_name(), author.step.line);
    page.heading(&format!("Written at {}, answering", view.clock.short(author.time)), &step);
    page.quote(author.prompt.as_deref().unwrap_or("(no prompt is in the transcript)"));
    page.gap();
    match agent.test_runs.iter().rfind(|(_, run)| run.started.time >= author.time) {
        None => page.styled("No test has run since.", view.theme.ui.warn),
        Some((time, run)) => {
            let status = phrases::tests(TestStatus::of(run));
            let text = format!(
                "The last test run since, at {}: {} ({})",
                view.clock.short(*time),
                status.text,
                one_line(&run.command, 60)
            );
            page.styled(&text, view.theme.tone(status.tone));
        }
    }
}

pub fn no_spec(page: &mut Page, snapshot: &Snapshot) {
    page.heading("No spec is in use", "");
    page.text("None is named after the branch or edited by the change, so hunks are not traced.");
    let offered = &snapshot.code.choice.offered;
    if !offered.is_empty() {
        page.note("To use one of these, start with --spec DIR:");
        offered.iter().take(8).for_each(|folder| page.note(&format!("  {folder}")));
    }
}

pub fn requirement(page: &mut Page, requirement: &Requirement, spec: &Spec) {
    page.heading(requirement.id.as_str(), &requirement.location.to_string());
    wording(page, requirement, spec);
}

fn wording(page: &mut Page, requirement: &Requirement, spec: &Spec) {
    page.text(&requirement.text);
    spec.scenarios_of(&requirement.id)
        .for_each(|scenario| page.note(&format!("Scenario: {}", scenario.name)));
}

pub fn test_run(page: &mut Page, run: &CheckRun, view: &View) {
    let status = phrases::tests(TestStatus::of(run));
    page.heading("The agent's test run", &view.clock.full(run.started.time));
    page.styled(&status.text, view.theme.tone(status.tone));
    page.heading("Command", "");
    page.quote(&run.command);
    page.heading("End of its output", "");
    page.quote(&run.output_tail);
}
