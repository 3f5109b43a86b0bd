//! Checks: checkpoints, test runs, evaluations and review rounds, on one timeline.

mod automatic;
mod proof;
mod results;
mod reviews;
mod run;
mod timeline;

use std::path::PathBuf;

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
};
use regex::Regex;

pub use self::timeline::{id_of_pass, id_of_run};
use self::{
    automatic::Automatic,
    run::Run,
    timeline::{Kind, Line},
};
use super::{Hints, Reply, Screen, Target, details};
use crate::{
    domain::{
        checks::{
            checkpoint::{Checkpoint, PHASES},
            verification::Verification,
        },
        digest::Digest,
        error::Result,
        reviews::{
            pair::{Choice, Pass},
            slice::Slice,
        },
    },
    render::{
        text::checkpoint,
        view::{
            checkpoint::restore_command,
            phrases::{self, Phrase},
            proof::{headline, id as id_of_proof},
        },
    },
    review::{since_review::Interval, snapshot::Snapshot},
    tui::{
        keymap::{Action, Direction},
        messages::{ChecksUpdate, Effect, RunKind},
        overlay::prompt::Purpose,
        view::View,
        widgets::{master_detail::MasterDetail, page::Page, row::Row, take_line},
    },
};

const PHASE_WIDTH: usize = 6;

#[derive(Default)]
pub struct ChecksScreen {
    /// Newest first.
    lines: Vec<Line>,
    panes: MasterDetail,
    /// The checkpoint that others are compared with, in place of the one before them.
    pinned: Option<Digest>,
    run: Option<Run>,
    /// A checkpoint or a proof to open as soon as the journal has it.
    awaited: Option<Digest>,
    pub automatic: Automatic,
}

fn pass_with(id: Digest, snapshot: &Snapshot) -> Option<(&Slice, &Pass)> {
    let mut all =
        snapshot.slices.iter().flat_map(|slice| slice.passes().map(move |(_, pass)| (slice, pass)));
    all.find(|(_, pass)| id_of_pass(pass) == id)
}

/// A checkpoint, and the one that it is held against.
fn compared(
    id: Digest,
    pinned: Option<Digest>,
    snapshot: &Snapshot,
) -> Option<(&Checkpoint, Option<&Checkpoint>)> {
    let with = |id| snapshot.checkpoints.iter().find(|checkpoint| checkpoint.id == id);
    let checkpoint = with(id)?;
    let pinned = pinned.filter(|pinned| *pinned != id).and_then(with);
    Some((checkpoint, pinned.or_else(|| snapshot.before(checkpoint))))
}

pub fn describe(
    page: &mut Page,
    id: Digest,
    pinned: Option<Digest>,
    snapshot: &Snapshot,
    view: &View,
) {
    let mut evaluations = snapshot.verified.evaluations.iter();
    let mut agent_runs = snapshot.agent.iter().flat_map(|agent| &agent.test_runs);
    if let Some((checkpoint, earlier)) = compared(id, pinned, snapshot) {
        results::checkpoint(page, checkpoint, earlier, snapshot, view);
        let is_red = checkpoint.run().is_some_and(|run| !run.is_ready());
        if let Some(good) = snapshot.verified.last_good().filter(|_| is_red) {
            results::restore(page, good, snapshot);
        }
    } else if let Some((_, evaluation)) =
        evaluations.find(|(time, _)| timeline::id_of_evaluation(*time) == id)
    {
        results::evaluation(page, evaluation, snapshot);
    } else if let Some((time, shown)) =
        snapshot.verified.proofs.iter().find(|(time, _)| id_of_proof(*time) == id)
    {
        proof::result(page, *time, shown, snapshot, view);
    } else if let Some(reported) =
        snapshot.harness_verdicts.iter().find(|reported| reported.id == id)
    {
        results::harness_verdict(page, reported, view);
    } else if let Some((_, run)) = agent_runs.find(|(_, run)| id_of_run(run) == id) {
        details::test_run(page, run, view);
    } else if let Some((slice, pass)) = pass_with(id, snapshot) {
        reviews::pass(page, slice, pass, view);
    } else if let Some(record) = snapshot.che.iter().find(|record| record.id == id) {
        reviews::che(page, record, view);
    }
}

impl ChecksScreen {
    pub fn reveal(&mut self, id: Digest) {
        if let Some(index) = self.lines.iter().position(|line| line.id == id) {
            self.panes.open(index);
        }
    }

    /// Nothing runs before the person has seen the commands, and agreed.
    pub fn plan(&self, kind: RunKind, view: &View) -> Option<Effect> {
        let snapshot =
            view.current().filter(|snapshot| !snapshot.is_loading && self.run.is_none())?;
        Some(Effect::PlanChecks(snapshot.clone(), kind))
    }

    /// Returns what there is to say of it, on whichever screen is in front.
    pub fn receive(&mut self, update: ChecksUpdate, view: &View) -> Result<Option<Phrase>> {
        match update {
            ChecksUpdate::Planned(snapshot, kind, plan) => {
                self.run = self.run.take().or(Some(Run::offered(snapshot, kind, plan?)));
            }
            ChecksUpdate::Progress(progress) => {
                self.run.iter_mut().for_each(|run| run.take(progress.clone()))
            }
            ChecksUpdate::Proving(progress) => {
                self.run.iter_mut().for_each(|run| run.proving.take(progress.clone()))
            }
            ChecksUpdate::Proved(proved) => {
                let name = self.run.take().map(|run| run.snapshot.name()).unwrap_or_default();
                let (time, shown) = *proved?;
                self.awaited = Some(id_of_proof(time));
                self.sync(view);
                let Phrase { text, tone } = headline(&shown);
                return Ok(Some(Phrase { text: format!("Proof of {name}: {text}"), tone }));
            }
            ChecksUpdate::ProvedAutomatically(proved) => {
                self.automatic.is_running = false;
                proved?;
            }
            ChecksUpdate::Ended(checkpoint) => {
                let name = self.run.take().map(|run| run.snapshot.name()).unwrap_or_default();
                let checkpoint = checkpoint?;
                self.awaited = Some(checkpoint.id);
                self.sync(view);
                let notice = |run: &Verification| Phrase {
                    text: format!("{}: {name}, {}", run.overall(), checkpoint.summary()),
                    ..phrases::verdict(run.verdict())
                };
                return Ok(checkpoint.run().map(notice));
            }
        }
        Ok(None)
    }

    fn checkpoints<'v>(&self, view: &'v View) -> Option<(&'v Checkpoint, Option<&'v Checkpoint>)> {
        compared(self.selected()?.id, self.pinned, view.current()?)
    }

    /// The older of the two is always on the left. With no other, the working tree is the newer.
    fn diff(&self, view: &View) -> Option<Reply> {
        let ((one, other), snapshot) = (self.checkpoints(view)?, view.current()?);
        let (from, to) = match other {
            Some(other) if other.time < one.time => (other, Some(one)),
            other => (one, other),
        };
        let title = format!(
            "From “{}” to {}",
            from.name,
            to.map_or("now".to_owned(), |to| format!("“{}”", to.name))
        );
        let to = match to {
            Some(to) => Some(to.run()?.tree),
            None => None,
        };
        let interval = Interval::kept(from.run()?.tree, to, title);
        Some(Reply::Go(snapshot.worktree.root.clone(), Target::Span(interval.into())))
    }

    fn selected(&self) -> Option<&Line> {
        self.lines.get(self.panes.cursor.index)
    }

    /// The slice whose latest pass is selected.
    fn slice<'v>(&self, view: &'v View) -> Option<&'v Slice> {
        let (slice, pass) = pass_with(self.selected()?.id, view.current()?)?;
        (*pass == slice.pass).then_some(slice)
    }

    fn choose(&self, choice: Choice, view: &View) -> Option<Reply> {
        let (slice, snapshot) = (self.slice(view)?, view.current()?);
        Some(match slice.check(choice) {
            Ok(()) => {
                Reply::Ask(Purpose::Escalate(snapshot.clone(), slice.id().to_owned(), choice))
            }
            Err(error) => Reply::Refuse(error),
        })
    }

    fn row(&self, index: usize, name_width: usize, view: &View) -> Row {
        let (line, theme) = (&self.lines[index], &view.theme);
        let name = if self.pinned == Some(line.id) {
            format!("◉ {}", line.name)
        } else {
            line.name.clone()
        };
        let row = Row::item(index == self.panes.cursor.index, theme).cell(
            view.clock.short(line.time),
            6,
            theme.ui.muted,
        );
        let row = row.cell(
            name,
            name_width,
            if matches!(line.kind, Kind::AgentRun(_)) { theme.ui.muted } else { theme.ui.heading },
        );
        let phases = match &line.kind {
            Kind::Checkpoint(phases) | Kind::AgentRun(phases) => phases,
            Kind::Review(result) => return row.toned(result, theme),
        };
        let row = phases.iter().fold(row, |row, status| match status {
            Some(status) => row.phrase(&phrases::phase(*status), PHASE_WIDTH, theme),
            None => row.cell("·", PHASE_WIDTH, theme.ui.border),
        });
        row.trimmed()
    }
}

impl Screen for ChecksScreen {
    fn worktree(&self) -> Option<PathBuf> {
        self.run.as_ref().map(|run| run.snapshot.worktree.root.clone())
    }

    fn sync(&mut self, view: &View) {
        let lines = view.current().map_or(Vec::new(), |snapshot| timeline::of(snapshot));
        let found = self.selected().and_then(|old| lines.iter().position(|line| line.id == old.id));
        self.panes.restore(found.or(Some(0)), found.is_some(), lines.len(), |_| true);
        self.lines = lines;
        if let Some(id) = self.awaited.take_if(|id| self.lines.iter().any(|line| line.id == *id)) {
            self.reveal(id);
        }
    }

    fn act(&mut self, action: Action, view: &View) -> Reply {
        if let Some(run) = &mut self.run {
            return match action {
                Action::Open => run.start().map_or(Reply::Handled, Reply::Do),
                Action::Back => {
                    self.run.take_if(|run| !run.cancel());
                    Reply::Handled
                }
                _ => Reply::Ignored,
            };
        }
        if let Some(choice) =
            Choice::ALL.into_iter().find(|choice| reviews::hint_for(*choice).0 == action)
        {
            return self.choose(choice, view).unwrap_or(Reply::Ignored);
        }

        match action {
            Action::Mark => {
                let selected =
                    self.selected().filter(|line| matches!(line.kind, Kind::Checkpoint(_)));
                self.pinned = selected.map(|line| line.id).filter(|id| Some(*id) != self.pinned);
                Reply::Handled
            }
            Action::Compare => (self.diff(view)).unwrap_or_else(|| {
                Reply::refuse(
                    "only our own checkpoints keep their content",
                    "select or pin those marked ★",
                )
            }),
            Action::Export => match self.checkpoints(view) {
                Some((selected, earlier)) => Reply::Copy(
                    "the checkpoint as Markdown",
                    checkpoint::markdown(selected, earlier),
                ),
                None => Reply::refuse("this is no checkpoint", "select one"),
            },
            Action::Restore => {
                match view.current().and_then(|now| Some((now.verified.last_good()?, now))) {
                    Some((good, now)) => Reply::Copy(
                        "the command that restores the last good checkpoint",
                        restore_command(good, now),
                    ),
                    None => Reply::refuse(
                        "no run of ours has been READY on this branch",
                        "there is nothing to restore",
                    ),
                }
            }
            _ => self.panes.act(action, self.lines.len(), |_| true),
        }
    }

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        if let Some(run) = &self.run {
            return run.draw(view, area, buffer);
        }
        if view.is_loading() && self.lines.is_empty() {
            return view.explain_loading(area, buffer);
        }
        let Some((id, snapshot)) = self.selected().map(|line| line.id).zip(view.current()) else {
            return view.explain(area, buffer, "No checkpoints or test runs yet", |page| {
                page.text("A harness's checkpoints, the agent's test runs and review rounds would be listed here over time, with the result of each phase and what changed between any two.");
                page.text(&format!("Press {} to see the project's checks, and to run them. {} proves the change by running its tests in a copy.", view.keys.of(Action::Verify), view.keys.of(Action::Prove)));
                page.heading("Looked in", "");
                let places = view.current().map(|snapshot| &snapshot.places);
                places.iter().flat_map(|places| places.checkpoints.iter().chain(&places.transcripts)).for_each(|place| page.note(place));
            });
        };
        let detail_width = area.width.saturating_sub(80).min(area.width * 9 / 20);
        let (list, detail) =
            self.panes.split(area, self.lines.len() + 1, detail_width, &view.theme, buffer);
        let name_width =
            usize::from(list.width).saturating_sub(12 + PHASES.len() * (PHASE_WIDTH + 2)).min(40);
        let header = Row::new().padded(13 + name_width);
        let header = PHASES
            .iter()
            .fold(header, |row, (_, title)| row.cell(title, PHASE_WIDTH, view.theme.ui.muted));
        let grid = take_line(header.trimmed(), list, buffer);
        for (line, index) in self.panes.cursor.window(grid, self.lines.len()).enumerate() {
            self.row(index, name_width, view).draw(grid, line, buffer);
        }
        let mut page = Page::new(detail, &view.theme);
        describe(&mut page, id, self.pinned, snapshot, view);
        self.panes.scroll.draw(page, detail, buffer);
    }

    fn hints(&self, view: &View) -> Hints {
        if let Some(run) = &self.run {
            return run.hints();
        }
        let always = [
            (Action::Verify, "run checks"),
            (Action::Prove, "prove"),
            (Action::Worktree, "worktree"),
        ];
        let Some(line) = self.selected() else { return always.into() };
        let open =
            if self.panes.is_open() { (Action::Back, "list") } else { (Action::Open, "read") };
        let pin =
            matches!(line.kind, Kind::Checkpoint(_)).then_some((Action::Mark, "pin to compare"));
        let choices = self.slice(view).into_iter().flat_map(Slice::choices);
        let menu = choices.map(reviews::hint_for);
        let own = self.checkpoints(view).filter(|(selected, _)| selected.own.is_some());
        let own = own.into_iter().flat_map(|_| {
            [(Action::Compare, "diff"), (Action::Export, "copy"), (Action::Restore, "restore")]
        });
        menu.chain([open, always[0], always[1]]).chain(pin).chain(own).chain([always[2]]).collect()
    }

    fn point(&mut self, at: Position, _: &View) {
        self.panes.point(at, self.lines.len(), |_| true);
    }

    fn seek(&mut self, query: &Regex, direction: Direction, _: &View) -> bool {
        self.panes
            .seek(direction, self.lines.len(), |index| query.is_match(&self.lines[index].name))
    }
}
