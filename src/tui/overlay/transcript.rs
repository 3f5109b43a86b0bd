//! A stretch of a transcript, written to be read.

use crate::{
    domain::{
        agent::transcript::{Edit, EventKind, Exit, Run, Voice},
        path::within,
        text::{clipped, counted},
    },
    formats::runner,
    review::sessions::excerpt::Excerpt,
    tui::{
        view::View,
        widgets::{page::Page, row::Row},
    },
};

const MOST_LINES: usize = 8;
const LONGEST_TEXT: usize = 3000;

pub fn write(page: &mut Page, excerpt: &Excerpt, view: &View) {
    let ui = &view.theme.ui;
    for (index, event) in excerpt.events.iter().enumerate() {
        let speaker = match event.voice {
            Voice::Main => "Agent",
            Voice::Subagent => "Subagent",
            Voice::Person => "You",
        };
        let title = match &event.kind {
            EventKind::Prompt(_) => "You".to_owned(),
            EventKind::Feedback(_) => "A hook said".to_owned(),
            EventKind::Message(_) => speaker.to_owned(),
            EventKind::Report(_) => "A subagent reported".to_owned(),
            EventKind::Recap => "The conversation was summarised".to_owned(),
            EventKind::Run(run) => format!("{speaker} ran, {}", ending(run.exit)),
            EventKind::Edit(edit) => {
                format!("{speaker} edited {}", within(&edit.path, &event.cwd).unwrap_or(&edit.path))
            }
            EventKind::PullRequest(_) => format!("{speaker} opened a pull request"),
            EventKind::Refused(_) => format!("{speaker} asked for this, which did not take place"),
            EventKind::UnreadTool(name) => format!("{speaker} used {name}, which cannot be read"),
            EventKind::TurnEnded => continue,
        };
        page.gap();
        let is_focus = index == excerpt.focus;
        if is_focus {
            page.focus_here();
        }
        let heading =
            if is_focus { Row::new().on(ui.selection).put("▸ ", ui.accent) } else { Row::new() };
        let place = Row::new()
            .put(format!("{} · line {}", view.clock.short(event.at.time), event.at.line), ui.muted);
        page.row(heading.put(title, ui.heading).with_right(place, page.width + 1));
        match &event.kind {
            EventKind::Prompt(text)
            | EventKind::Feedback(text)
            | EventKind::Message(text)
            | EventKind::Report(text)
            | EventKind::PullRequest(text) => {
                page.text(&clipped(text, LONGEST_TEXT));
            }
            EventKind::Run(run) => command(page, run),
            EventKind::Edit(edit) => changed_lines(page, edit),
            EventKind::Refused(asked) => match &**asked {
                EventKind::Run(run) => command(page, run),
                EventKind::Edit(edit) => {
                    page.text(&edit.path);
                }
                _ => {}
            },
            EventKind::Recap | EventKind::UnreadTool(_) | EventKind::TurnEnded => {}
        }
    }
}

fn ending(exit: Exit) -> String {
    match exit {
        Exit::Success => "exit status 0".to_owned(),
        Exit::Failure(Some(code)) => format!("exit status {code}"),
        Exit::Failure(None) => "and it failed".to_owned(),
        Exit::Unknown => "exit status not known".to_owned(),
    }
}

fn command(page: &mut Page, run: &Run) {
    let ui = &page.theme.ui;
    page.hanging(Row::new().put("$ ", ui.accent), &clipped(&run.command, 400), ui.accent);
    let end = runner::plain(
        &run.output[run.output.floor_char_boundary(run.output.len().saturating_sub(4000))..],
    );
    let lines: Vec<_> = end.lines().filter(|line| !line.trim().is_empty()).collect();
    for line in &lines[lines.len().saturating_sub(MOST_LINES)..] {
        page.row(Row::new().put("│ ", ui.border).put(clipped(line, 300), ui.muted));
    }
}

fn changed_lines(page: &mut Page, edit: &Edit) {
    let ui = &page.theme.ui;
    for (sign, lines, style) in [("- ", &edit.removed, ui.bad), ("+ ", &edit.added, ui.good)] {
        for line in lines.iter().take(MOST_LINES) {
            page.row(Row::new().put(sign, style).put(clipped(line, 300), style));
        }
        if lines.len() > MOST_LINES {
            page.note(&format!("{sign}and {}", counted(lines.len() - MOST_LINES, "more line")));
        }
    }
}
