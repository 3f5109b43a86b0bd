//! A proof: what it will run, how far it has got, and what it showed.

use jiff::Timestamp;

use crate::{
    domain::{
        checks::{
            proof::{Experiment, ExperimentResult, PartResult, Proof},
            verification::Step,
        },
        findings::{row::FindingRow, rule::Rule},
    },
    render::view::{phrases, proof},
    review::{code::commands::Plan, snapshot::Snapshot},
    tui::{
        view::View,
        widgets::{page::Page, row::Row},
    },
    workflows::prove::Progress,
};

const TITLE_WIDTH: usize = 19;

#[derive(Default)]
pub struct Proving {
    doing: Option<String>,
    experiments: Vec<ExperimentResult>,
    parts: Vec<PartResult>,
    part_count: usize,
}

impl Proving {
    pub fn take(&mut self, progress: Progress) {
        match progress {
            Progress::Began(doing) => self.doing = Some(doing),
            Progress::Ended(result) => self.experiments.push(result),
            Progress::Part(part, _, all) => {
                self.parts.push(part);
                self.part_count = all;
            }
        }
    }

    /// In `height` rows, with the latest parts in sight.
    pub fn describe(&self, page: &mut Page, height: usize) {
        let ui = &page.theme.ui;
        self.experiments.iter().for_each(|result| experiment(page, result));
        let mut waiting = Experiment::ALL.into_iter().skip(self.experiments.len());
        let label = |name: Experiment| Row::new().cell(name.title(), TITLE_WIDTH, ui.muted);
        if let Some((name, doing)) = waiting.next().zip(self.doing.as_ref()) {
            let done = if self.parts.is_empty() {
                String::new()
            } else {
                format!("{} of {} done; ", self.parts.len(), self.part_count)
            };
            page.row(label(name).cell("▸", 6, ui.accent).text(done + doing));
        }
        waiting.for_each(|name| page.row(label(name)));
        page.gap();
        let room = height.saturating_sub(page.height()) / 2;
        self.parts
            .iter()
            .skip(self.parts.len().saturating_sub(room))
            .for_each(|one| part(page, one));
    }
}

pub fn offer(page: &mut Page, snapshot: &Snapshot, plan: &Plan) {
    let settings = &snapshot.code.config.proof;
    page.heading(&format!("Prove {} by running its tests?", snapshot.name()), "");
    page.text("This runs the agent's code as you, many times, in a scratch copy. The worktree is not touched.");
    page.gap();
    for check in plan.of_step(Step::Tests).chain(plan.of_step(Step::Build)) {
        let when = if check.phase == Step::Build { ", only if the tests need it" } else { "" };
        page.field(check.phase.name(), 8, &format!("{}  [{}{when}]", check.command, check.source));
    }
    if plan.of_step(Step::Tests).next().is_none() {
        page.field("tests", 8, "(none): set `tests` under [checks]");
    }
    page.field(
        "wrapper",
        8,
        settings.wrapper().unwrap_or("(none): `wrapper` under [proof] can name a sandbox"),
    );
    page.field("budget", 8, &format!("{} s", settings.budget().as_secs()));
}

pub fn result(page: &mut Page, time: Timestamp, shown: &Proof, snapshot: &Snapshot, view: &View) {
    let content = if snapshot.code.is_bound_by(&shown.binding) {
        "the present content"
    } else {
        "earlier content"
    };
    page.heading("proof", &view.clock.full(time));
    page.note(&format!("Of {content}: {}.", proof::cost(shown)));
    page.gap();
    shown.experiments.iter().for_each(|result| experiment(page, result));
    page.gap();
    let found = shown
        .own(&snapshot.findings)
        .filter(|found| found.rule != Rule::PartUntested && found.is_open());
    for row in FindingRow::all(found) {
        page.beside(
            Row::new().phrase(&phrases::severity(row.lead), 6, &view.theme),
            &row.headline(),
        );
    }
    page.gap();
    shown.parts.iter().filter(|_| shown.is_controlled()).for_each(|one| part(page, one));
    page.gap();
    shown.not_tried.iter().for_each(|remark| page.note(remark));
}

fn experiment(page: &mut Page, result: &ExperimentResult) {
    let label = Row::new().cell(result.name.title(), TITLE_WIDTH, page.theme.ui.muted);
    page.beside(label.phrase(&phrases::phase(result.status), 6, page.theme), &result.details);
}

fn part(page: &mut Page, part: &PartResult) {
    let state = proof::state(part);
    page.row(Row::new().toned(&proof::mark(part.state), page.theme).text(" ").text(part.title()));
    page.hanging(Row::new().padded(2), &state.text, page.theme.tone(state.tone));
}
