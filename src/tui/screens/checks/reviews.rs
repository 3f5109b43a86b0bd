//! A review pass in full, with the menu at a stop, and what che wrote of its own.

use crate::{
    domain::{
        findings::{finding::Finding, rule::Lens},
        harness::che::CheRecord,
        reviews::{
            pair::{Choice, Pass},
            slice::Slice,
        },
    },
    render::{
        text::pair,
        view::{finding::FindingView, phrases},
    },
    tui::{
        keymap::Action,
        view::View,
        widgets::{page::Page, row::Row},
    },
};

pub fn hint_for(choice: Choice) -> (Action, &'static str) {
    match choice {
        Choice::Rerun => (Action::Answer(0), "rerun"),
        Choice::Override => (Action::Answer(1), "override"),
        Choice::BackToSpec => (Action::Answer(2), "back to the spec"),
    }
}

pub fn pass(page: &mut Page, slice: &Slice, pass: &Pass, view: &View) {
    let (theme, ui, is_latest) = (&view.theme, &view.theme.ui, *pass == slice.pass);
    let verdict = phrases::verdict(pass.verdict);
    page.row(
        Row::new().toned(&verdict, theme).text("  ").put(phrases::pass_headline(pass), ui.heading),
    );
    page.note(if is_latest { pair::next_step(slice) } else { "A later pass has taken its place." });
    if is_latest && slice.choices().next().is_some() {
        for choice in Choice::ALL {
            let key = Row::new()
                .text(" ")
                .put(format!("{}  ", view.keys.of(hint_for(choice).0)), ui.accent);
            match slice.check(choice) {
                Ok(()) => page.beside(key, choice.meaning()),
                Err(why) => page.hanging(
                    Row::new().text(" –  "),
                    &format!("{}: {why}", choice.meaning()),
                    ui.muted,
                ),
            }
        }
    }
    let recorded: Vec<Finding> =
        pass.findings.iter().map(|kept| kept.restore(slice.time)).collect();
    page.gap();
    for lens in Lens::ALL {
        let findings = pair::through(if is_latest { &slice.findings } else { &recorded }, lens);
        page.row(
            Row::new().cell(lens.name(), 12, ui.heading).put(pair::tally(&findings), ui.muted),
        );
        for finding in findings {
            let shown = FindingView::of(finding);
            let (place, state) =
                (shown.location.to_string(), (!finding.is_open()).then_some(shown.state));
            let notes: Vec<_> =
                [Some(&*place), shown.reporter(), state].into_iter().flatten().collect();
            let lead = Row::new().text("  ").phrase(&shown.label, 8, theme);
            page.beside(lead, &format!("{} ({})", shown.message, notes.join(", ")));
        }
    }
    page.gap();
    let deferred = pass.set_aside.iter().map(|text| ("Deferred", text.clone()));
    let not_read = pass.not_read.iter().map(|input| ("Not read", phrases::not_read(input)));
    for (label, text) in pair::facts(pass)
        .into_iter()
        .chain(deferred)
        .chain(not_read)
        .chain([("Report", pass.report.clone())])
    {
        page.field(label, 8, &text);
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
