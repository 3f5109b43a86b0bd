//! The whole account of one worktree's run: what the brief has no room for.

use std::sync::Arc;

use crate::{
    domain::{
        agent::{
            effort::TaskStatus,
            state::{AgentState, Hold},
        },
        text::{clipped, counted},
    },
    render::view::{
        overview::{self, WorktreeRow},
        phrases,
    },
    review::snapshot::Snapshot,
    tui::{
        view::View,
        widgets::{page::Page, row::Row},
    },
};

/// Of an ask or a reply. Its line in the brief opens all of it.
const LONGEST_QUOTE: usize = 700;

pub fn write(page: &mut Page, snapshot: &Snapshot, view: &View) {
    let WorktreeRow { verdict, name, program, state, tests, .. } =
        WorktreeRow::of(snapshot, &view.clock);
    let (code, ui) = (&snapshot.code, &view.theme.ui);
    page.row(Row::new().put(name.text, ui.heading).text("  ").toned(&verdict, &view.theme));
    page.gap();
    let spec =
        code.spec().map(|spec| format!("{} ({})", spec.folders.join(", "), code.choice.reason));
    let commits = counted(code.change.commits.len(), "commit");
    let facts = [
        ("Folder", snapshot.places.root.clone()),
        ("Base", code.base.as_ref().map(ToString::to_string).unwrap_or_default()),
        ("Change", format!("{}, {commits}", phrases::size(&code.change))),
        ("Spec", spec.unwrap_or_else(|| "none".to_owned())),
        (
            "Agent",
            [program.text, state.text, tests.text].join(", ").trim_matches([',', ' ']).to_owned(),
        ),
    ];
    for (label, value) in facts {
        page.field(label, 6, &value);
    }
    let Some(agent) = &snapshot.agent else {
        page.heading("No transcript belongs to this change", "");
        return page.note(&format!("Looked in {}", snapshot.places.transcripts.join(" and ")));
    };
    if let Some(tokens) = agent.tokens {
        let [input, output, cached] =
            [tokens.input, tokens.output, tokens.cached].map(overview::rounded);
        let spent = format!("{input} in, {output} out, and {cached} read from the cache");
        page.field("Tokens", 6, &spent);
    }
    if let Some(holdup) = agent.state.holdup() {
        let title = match holdup.kind {
            Hold::Waiting => "Waiting for you",
            Hold::RateLimited | Hold::CutOff => "Cut off by its provider",
            Hold::Stalled | Hold::Looping => "Getting nowhere",
        };
        page.heading(title, &view.clock.short(agent.last_heard));
        page.quote(&holdup.why);
    }
    for ask in &agent.brief.asks {
        page.heading("Asked", &counted(ask.changed_lines, "line"));
        page.text(&clipped(&ask.text, LONGEST_QUOTE));
        ask.reply.iter().for_each(|reply| page.quote(&clipped(&reply.text, LONGEST_QUOTE)));
    }
    let is_shown = |text: &&Arc<str>| {
        agent
            .brief
            .asks
            .iter()
            .any(|ask| ask.reply.as_ref().is_some_and(|reply| reply.text == **text))
    };
    if let Some(text) = agent.last_message.as_ref().filter(|text| !is_shown(text)) {
        let title =
            if agent.state == AgentState::Finished { "Closing message" } else { "Latest message" };
        page.heading(title, "");
        page.quote(text);
    }
    if !agent.brief.notes.is_empty() {
        page.heading("Notes", "");
    }
    for note in &agent.brief.notes {
        page.field(&view.clock.short(note.time), 6, &note.text);
    }
    if !agent.tasks.is_empty() {
        page.heading("Tasks", "the agent's word");
    }
    for task in &agent.tasks {
        let mark = match task.status {
            TaskStatus::Completed => "[x]",
            TaskStatus::InProgress => "[>]",
            TaskStatus::Pending => "[ ]",
        };
        page.field(mark, 3, &task.title);
    }
    page.heading("Left the machine", "");
    if agent.outbound.is_empty() {
        page.note("No push, pull request or deploy is in the transcript.");
    }
    for (time, sent) in &agent.outbound {
        let lead = Row::new().cell(view.clock.short(*time), 6, ui.muted).phrase(
            &phrases::departure(sent.kind),
            12,
            &view.theme,
        );
        page.beside(lead, &sent.text);
    }
}
