//! A checkpoint, an evaluation or a harness's verdict in full.

use crate::{
    domain::{
        checks::{checkpoint::Checkpoint, phase_status::PhaseStatus, verification::Verification},
        harness::verdict::HarnessVerdict,
        reviews::evaluation::Evaluation,
    },
    render::{
        text::{evaluation, verify},
        view::{
            checkpoint::{changes, restore_command},
            phrases,
        },
    },
    review::snapshot::Snapshot,
    tui::{
        view::View,
        widgets::{page::Page, row::Row},
    },
};

pub fn checkpoint(
    page: &mut Page,
    checkpoint: &Checkpoint,
    earlier: Option<&Checkpoint>,
    snapshot: &Snapshot,
    view: &View,
) {
    let theme = &view.theme;
    let label = |text: &str| Row::new().cell(text, 13, theme.ui.muted);
    page.heading(&checkpoint.name, &view.clock.full(checkpoint.time));
    let trigger = checkpoint
        .trigger
        .as_ref()
        .map_or(String::new(), |trigger| format!(" Trigger: {trigger}."));
    match checkpoint.run() {
        Some(run) => {
            let content = if snapshot.code.is_bound_by(&run.binding) {
                "the present content"
            } else {
                "earlier content"
            };
            let stage =
                run.stage.as_ref().map_or(String::new(), |stage| format!(" Phase: {stage}."));
            let overall = Row::new()
                .put(run.overall(), theme.tone(phrases::verdict(run.verdict()).tone))
                .text("  ");
            page.hanging(
                overall,
                &format!("Our own run, of {content}.{stage}{trigger}"),
                theme.ui.muted,
            );
        }
        None => page.note(&format!("The harness's word.{trigger}")),
    }
    page.gap();
    if checkpoint.phases.is_empty() {
        page.quote(&checkpoint.text);
    }
    for phase in &checkpoint.phases {
        let status = label(&phase.name).phrase(&phrases::phase(phase.status), 6, theme);
        page.beside(status, if phase.details.is_empty() { " " } else { &phase.details });
    }
    checkpoint.run().into_iter().for_each(|run| own(page, run));
    if let Some(earlier) = earlier.filter(|_| !checkpoint.phases.is_empty()) {
        page.heading(&format!("Against “{}”", earlier.name), &view.clock.short(earlier.time));
        let changes = changes(checkpoint, earlier);
        if changes.is_empty() {
            page.note("Nothing differs.");
        }
        changes.iter().for_each(|(name, text)| page.field(name, 13, text));
    }
    page.gap();
    if checkpoint.own.is_none() {
        page.note(&format!(
            "{}{}",
            checkpoint.file,
            if checkpoint.deleted { " (since deleted; this is our copy)" } else { "" }
        ));
    }
    for check in checkpoint.run().iter().flat_map(|run| &run.commands) {
        page.note(&format!("$ {}  [{}]", check.command, check.source));
    }
}

fn own(page: &mut Page, run: &Verification) {
    let warn = page.theme.ui.warn;
    page.gap();
    verify::remarks(run).iter().for_each(|remark| page.styled(remark, warn));
    for result in run
        .phases
        .iter()
        .filter(|result| result.status != PhaseStatus::Pass && !result.excerpt.is_empty())
    {
        page.heading(result.name.name(), &verify::duration(result.milliseconds));
        page.quote(&result.excerpt);
        result.output.iter().take(1).for_each(|path| page.note(&format!("Whole output: {path}")));
    }
    if let Some(reliability) = &run.reliability {
        page.heading(&format!("Over {} runs", reliability.runs), "");
        verify::rates(reliability).iter().for_each(|line| page.row(Row::new().text(line)));
        for test in &reliability.flaky {
            page.gap();
            page.styled(&format!("Flaky: {}", verify::flaky_line(test)), warn);
            page.quote(&test.output);
        }
    }
}

pub fn restore(page: &mut Page, checkpoint: &Checkpoint, snapshot: &Snapshot) {
    page.heading(&format!("To restore “{}”, the last good one", checkpoint.name), "");
    page.text(&restore_command(checkpoint, snapshot));
    page.note(
        "It rewrites the working tree and makes no commit. Commit first what you want to keep.",
    );
}

pub fn evaluation(page: &mut Page, evaluation: &Evaluation, snapshot: &Snapshot) {
    let theme = page.theme;
    page.heading(
        &format!("{} for {}", evaluation.outcome(), evaluation.subject()),
        &evaluation.contract,
    );
    if !snapshot.code.is_bound_by(&evaluation.binding) {
        page.note("Of earlier content.");
    }
    for (title, items) in evaluation::layers(&evaluation.layers) {
        page.heading(title, "");
        for item in items {
            let lead = || Row::new().phrase(&phrases::mark(item.mark), 12, theme);
            page.beside(lead(), &format!("{}: {}", item.name, item.text));
            item.screenshots.iter().for_each(|path| {
                page.hanging(Row::new().padded(lead().width()), path, theme.ui.muted)
            });
        }
    }
    page.gap();
    for input in &evaluation.not_read {
        page.note(&format!("Not read: {}", phrases::not_read(input)));
    }
}

pub fn harness_verdict(page: &mut Page, reported: &HarnessVerdict, view: &View) {
    page.heading("The harness's word", &view.clock.full(reported.time));
    page.text(&reported.text);
    page.gap();
    page.quote(&reported.details.join("\n"));
    page.gap();
    page.note(&reported.location.to_string());
}
