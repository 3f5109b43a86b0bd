//! Our own run of the checks, or a proof: first what will run, then its progress and output.

use std::{collections::VecDeque, sync::Arc};

use ratatui::{buffer::Buffer, layout::Rect};

use super::proof::{self, Proving};
use crate::{
    domain::{
        checks::verification::{Step, StepResult},
        text::clipped,
    },
    render::{text::verify, view::phrases},
    review::{code::commands::Plan, snapshot::Snapshot},
    system::command::Cancel,
    tui::{
        keymap::Action,
        messages::{Effect, RunKind},
        screens::Hints,
        view::View,
        widgets::{page::Page, row::Row, split_above},
    },
    workflows::verify::running::Progress,
};

/// More than a tall terminal shows. The whole output is kept in the store.
const MOST_LINES: usize = 200;

pub struct Run {
    pub snapshot: Arc<Snapshot>,
    kind: RunKind,
    plan: Plan,
    /// `None` until the person has agreed.
    cancel: Option<Cancel>,
    running: Option<Step>,
    ended: Vec<StepResult>,
    output: VecDeque<String>,
    pub proving: Proving,
}

impl Run {
    pub fn offered(snapshot: Arc<Snapshot>, kind: RunKind, plan: Plan) -> Self {
        let (cancel, running, ended, output, proving) = Default::default();
        Self { snapshot, kind, plan, cancel, running, ended, output, proving }
    }

    pub fn start(&mut self) -> Option<Effect> {
        if self.is_started() {
            return None;
        }
        let cancel = self.cancel.insert(Cancel::default()).clone();
        let effect = if self.kind == RunKind::Proof { Effect::Prove } else { Effect::RunChecks };
        Some(effect(self.snapshot.clone(), self.plan.clone(), cancel))
    }

    /// Returns whether there is anything to wait for.
    pub fn cancel(&self) -> bool {
        self.cancel.iter().for_each(Cancel::set);
        self.is_started()
    }

    pub fn is_started(&self) -> bool {
        self.cancel.is_some()
    }

    pub fn take(&mut self, progress: Progress) {
        match progress {
            Progress::Round(..) => {}
            Progress::Began(check) => {
                self.running = Some(check.phase);
                self.output = [format!("$ {}", check.command)].into();
            }
            Progress::Output(lines) => {
                let last: Vec<_> = lines.lines().rev().take(MOST_LINES).collect();
                self.output.extend(last.into_iter().rev().map(|line| clipped(line, 400)));
                self.output.drain(..self.output.len().saturating_sub(MOST_LINES));
            }
            Progress::Ended(result) => self.ended.push(result),
        }
    }

    pub fn hints(&self) -> Hints {
        if self.is_started() {
            vec![(Action::Back, "cancel")]
        } else {
            vec![(Action::Open, "run"), (Action::Back, "cancel")]
        }
    }

    pub fn draw(&self, view: &View, area: Rect, buffer: &mut Buffer) {
        let mut page = Page::new(area, &view.theme);
        if self.kind == RunKind::Proof {
            match &self.cancel {
                None => proof::offer(&mut page, &self.snapshot, &self.plan),
                Some(cancel) => {
                    page.heading(
                        &format!("Proving {}", self.snapshot.name()),
                        if cancel.is_set() { "cancelling" } else { "" },
                    );
                    self.proving.describe(&mut page, area.height.into());
                }
            }
            return page.draw(area, buffer);
        }
        if self.is_started() {
            self.progress(&mut page)
        } else {
            self.offer(&mut page)
        }
        let height = if self.is_started() { page.height() as u16 } else { area.height };
        let (above, below) = split_above(area, height, buffer, view.theme.ui.border);
        page.draw(above, buffer);
        let shown = self.output.iter().skip(self.output.len().saturating_sub(below.height.into()));
        shown.enumerate().for_each(|(index, line)| {
            Row::new().text(" ").text(line.replace('\t', "    ")).draw(below, index, buffer)
        });
    }

    fn offer(&self, page: &mut Page) {
        let ui = &page.theme.ui;
        page.heading(&format!("Run the checks of {}?", self.snapshot.name()), "");
        page.note("These run as you, and run the agent's code. Our own rules then scan the diff.");
        page.gap();
        for [phase, command, source] in verify::plan_rows(&self.plan) {
            page.field(&phase, 13, &format!("{command}  [{source}]"));
        }
        page.gap();
        for input in &self.plan.not_read {
            page.styled(&phrases::not_read(input), ui.warn);
        }
    }

    fn progress(&self, page: &mut Page) {
        let theme = page.theme;
        let steps: Vec<_> = Step::COMMANDS
            .into_iter()
            .filter(|step| self.plan.of_step(*step).next().is_some())
            .collect();
        let state = match self.running {
            _ if self.cancel.as_ref().is_some_and(Cancel::is_set) => "cancelling".to_owned(),
            None => "starting, or waiting for another run to end".to_owned(),
            Some(_) => format!("{} of {} done", self.ended.len(), steps.len()),
        };
        page.heading(&format!("Checking {}", self.snapshot.name()), &state);
        for step in steps {
            let row = Row::new().cell(step.name(), 13, theme.ui.muted);
            let command = self.plan.of_step(step).next().map_or("", |check| &check.command);
            page.row(match self.ended.iter().find(|result| result.name == step) {
                Some(result) => {
                    row.phrase(&phrases::phase(result.status), 9, theme).text(&result.details)
                }
                None if self.running == Some(step) => {
                    row.cell("▸ running", 9, theme.ui.accent).text(command)
                }
                None => row.cell("", 9, theme.ui.muted).put(command, theme.ui.muted),
            });
        }
    }
}
