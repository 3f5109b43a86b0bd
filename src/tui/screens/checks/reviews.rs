//! A review pass in full, with the menu at a stop, and what che wrote of its own.

use ratatui::style::Style;

use crate::{
    domain::{
        che::CheRecord,
        finding::Finding,
        pair::{Choice, Pass},
        rule::Lens,
        slice::Slice,
    },
    render::{pair, phrases},
    tui::{
        keymap::Action,
        screens::View,
        widgets::{page::Page, row::Row},
    },
};

pub fn action_for(choice: Choice) -> Action {
    Action::Answer(choice as usize)
}

pub fn pass(page: &mut Page, slice: &Slice, pass: &Pass, view: &View) {
    let (theme, ui, is_latest) = (&view.theme, &view.theme.ui, *pass == slice.pass);
    let verdict = phrases::verdict(pass.verdict);
    page.row(
        Row::new()
            .put(verdict.text, theme.tone(verdict.tone))
            .text("  ")
            .put(pair::headline(pass), ui.heading),
    );
    page.note(if is_latest { pair::next_step(slice) } else { "A later pass has taken its place." });
    if is_latest && slice.choices().next().is_some() {
        for choice in Choice::ALL {
            let key = Row::new()
                .text(" ")
                .put(format!("{}  ", view.keys.of(action_for(choice))), ui.accent);
            match slice.check(choice) {
                Ok(()) => page.hanging(key, choice.meaning(), Style::new()),
                Err(why) => page.hanging(
                    Row::new().text(" –  "),
                    &format!("{}: {why}", choice.meaning()),
                    ui.muted,
                ),
            }
        }
    }
    let recorded: Vec<Finding> = pass.findings.iter().map(|kept| kept.revive(slice.time)).collect();
    page.gap();
    for lens in Lens::ALL {
        let findings = pair::through(if is_latest { &slice.findings } else { &recorded }, lens);
        page.row(
            Row::new().cell(lens.name(), 12, ui.heading).put(pair::tally(&findings), ui.muted),
        );
        for finding in findings {
            let state = Some(finding.state.name()).filter(|_| !finding.is_open());
            let notes: Vec<_> =
                [Some(&*finding.location.to_string()), phrases::source(finding), state]
                    .into_iter()
                    .flatten()
                    .map(str::to_owned)
                    .collect();
            let lead = Row::new().text("  ").phrase(&phrases::severity(finding), 8, theme);
            page.hanging(
                lead,
                &format!("{} ({})", finding.message, notes.join(", ")),
                Style::new(),
            );
        }
    }
    page.gap();
    let deferred = pass.set_aside.iter().map(|text| ("Deferred", text.clone()));
    let not_read =
        pass.not_read.iter().map(|input| ("Not read", format!("{}: {}", input.what, input.why)));
    for (label, text) in pair::facts(pass)
        .into_iter()
        .chain(deferred)
        .chain(not_read)
        .chain([("Report", pass.report.clone())])
    {
        page.hanging(Row::new().cell(label, 8, ui.muted), &text, Style::new());
    }
}

pub fn che(page: &mut Page, record: &CheRecord, view: &View) {
    page.heading(&format!("che {}", record.event), &view.clock.full(record.time));
    page.note("The harness's word.");
    page.gap();
    page.quote(&record.text);
    page.gap();
    page.note(&record.location.to_string());
}
