//! What is shown before a quiz, and the callers that can be looked up during one.

use super::state::QuizState;
use crate::{
    domain::{
        quiz::{
            briefing::{Briefing, Caller},
            question::PASS_PERCENT,
        },
        text::counted,
    },
    render::view::{
        entry,
        phrases::{self, Phrase},
    },
    review::{results::quiz_status, snapshot::Snapshot},
    tui::{
        keymap::Action,
        view::View,
        widgets::{page::Page, row::Row},
    },
};

pub fn write(page: &mut Page, state: &QuizState, snapshot: &Snapshot, view: &View) {
    let ui = &view.theme.ui;
    page.heading("Do you understand this change?", "");
    if snapshot.code.change.files.is_empty() {
        page.text("Questions about the change would be asked here, but nothing has changed yet.");
        return page.note(&format!(
            "Looked at {}: {}",
            snapshot.name(),
            phrases::base_and_spec(snapshot)
        ));
    }
    if let Some((entry, attempt)) = quiz_status::standing(snapshot) {
        let (Phrase { text, tone }, time) = (phrases::quiz(snapshot), view.clock.short(entry.time));
        let mark = if attempt.passed { "✔" } else { "✖" };
        page.styled(&format!("{mark} Quiz {text}, at {time}."), view.theme.tone(tone).bold());
    }
    let extent = match quiz_status::outdated_pass(snapshot) {
        Some((entry, _)) => format!(
            "Only what changed since the pass at {} is asked about",
            view.clock.short(entry.time)
        ),
        None => "Five to eight questions".to_owned(),
    };
    page.note(&format!(
        "{extent}. It is open book, {PASS_PERCENT}% passes, and the result goes into the journal."
    ));
    match &state.error {
        Some(error) => page.styled(&format!("No quiz: {error}; {}.", error.next_step), ui.warn),
        None if state.is_generating => page.styled("Setting the questions…", ui.accent),
        None => page.styled(&format!("Press {} to begin.", view.keys.of(Action::Open)), ui.accent),
    }
    missed(page, snapshot);
    attempts(page, snapshot, view);
    let Briefing { purpose, shape, reading, .. } = &*state.briefing;
    page.gap();
    if shape.is_empty() {
        return page.note("Looking for the callers…");
    }
    let shape = shape
        .iter()
        .map(|(kind, files, size)| format!("{kind} {}, {size}", counted(*files, "file")));
    for (source, text) in purpose.iter().chain([&("Shape", shape.collect::<Vec<_>>().join(" · "))])
    {
        page.field(source, 6, text);
    }
    page.heading("Read in this order", "");
    for (stop, number) in reading.iter().zip(1..) {
        page.beside(
            Row::new().put(format!("{number} "), ui.accent),
            &format!("{}  {}", stop.at, stop.why),
        );
    }
}

/// Where the answers stand that the last attempt got wrong.
fn missed(page: &mut Page, snapshot: &Snapshot) {
    let Some((_, failed)) = quiz_status::failure(&snapshot.history, &snapshot.code) else { return };
    let wrong = failed.answers.iter().filter(|answer| !answer.correct);
    let mut places: Vec<_> = wrong.map(|answer| answer.at.to_string()).collect();
    places.sort();
    places.dedup();
    if !places.is_empty() {
        page.field("Missed", 6, &places.join(", "));
    }
}

pub fn attempts(page: &mut Page, snapshot: &Snapshot, view: &View) {
    for (count, (entry, _)) in snapshot.attempts().rev().take(3).enumerate() {
        if count == 0 {
            page.heading("In the journal, for this very content", "");
        }
        page.note(&format!(
            "{}  {}  {}",
            view.clock.short(entry.time),
            entry.who,
            entry::summary(entry).1
        ));
    }
}

pub fn callers(page: &mut Page, briefing: &Briefing) {
    let ui = &page.theme.ui;
    let row = |indent: &str, Caller { name, at, is_changed, .. }: &Caller| {
        let state = if *is_changed { "  changed" } else { "" };
        Row::new()
            .put(format!("{indent}← "), ui.accent)
            .text(name)
            .put(format!("  {at}{state}"), ui.muted)
    };
    if briefing.reach.is_empty() {
        page.text("No function has changed, in a language that is parsed.");
    }
    for function in &briefing.reach {
        page.heading(
            &format!("{}{}", function.name, if function.is_new { " (new)" } else { "" }),
            &function.at.to_string(),
        );
        let Some(callers) = &function.callers else {
            page.note("Not followed: its name is ambiguous.");
            continue;
        };
        for caller in callers {
            page.row(row("", caller));
            caller.callers.iter().for_each(|outer| page.row(row("  ", outer)));
        }
        page.note(&format!(
            "Called by {} and {}.",
            counted(callers.len(), "function"),
            counted(function.tests, "test")
        ));
    }
}
