//! Checks: checkpoints and the agent's test runs over time, as a grid of phases.

use std::cmp::Reverse;

use jiff::Timestamp;
use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
};
use regex::Regex;

use super::{Hints, Reply, Screen, View, details};
use crate::{
    analysis::record::runs::CheckRun,
    domain::{
        check::Outcome,
        checkpoint::{PHASES, PhaseStatus},
        digest::Digest,
        text::one_line,
    },
    render::phrases,
    review::snapshot::Snapshot,
    tui::{
        keymap::{Action, Direction},
        widgets::{master_detail::MasterDetail, page::Page, row::Row},
    },
};

const PHASE_WIDTH: usize = 6;

struct Line {
    id: Digest,
    time: Timestamp,
    name: String,
    is_checkpoint: bool,
    phases: [Option<PhaseStatus>; PHASES.len()],
}

#[derive(Default)]
pub struct ChecksScreen {
    /// Newest first.
    lines: Vec<Line>,
    panes: MasterDetail,
    /// The checkpoint that others are compared with, in place of the one before them.
    pinned: Option<Digest>,
}

pub fn id_of(run: &CheckRun) -> Digest {
    Digest::of(run.id.0.to_le_bytes())
}

pub fn describe(
    page: &mut Page,
    id: Digest,
    pinned: Option<Digest>,
    snapshot: &Snapshot,
    view: &View,
) {
    let all = &snapshot.checkpoints;
    if let Some(position) = all.iter().position(|checkpoint| checkpoint.id == id) {
        let pinned = all.iter().find(|other| Some(other.id) == pinned && other.id != id);
        let earlier = all[..position].iter().rfind(|other| !other.phases.is_empty());
        details::checkpoint(page, &all[position], pinned.or(earlier), view);
    } else if let Some((_, run)) =
        snapshot.agent.iter().flat_map(|agent| &agent.test_runs).find(|(_, run)| id_of(run) == id)
    {
        details::test_run(page, run, view);
    }
}

impl ChecksScreen {
    pub fn reveal(&mut self, id: Digest) {
        if let Some(index) = self.lines.iter().position(|line| line.id == id) {
            self.panes.open(index);
        }
    }

    fn selected(&self) -> Option<&Line> {
        self.lines.get(self.panes.cursor.index)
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
            if line.is_checkpoint { theme.ui.heading } else { theme.ui.muted },
        );
        let row = line.phases.iter().fold(row, |row, status| match status {
            Some(status) => row.phrase(&phrases::phase(*status), PHASE_WIDTH, theme),
            None => row.cell("·", PHASE_WIDTH, theme.ui.border),
        });
        row.trimmed()
    }
}

impl Screen for ChecksScreen {
    fn sync(&mut self, view: &View) {
        let mut lines = view.current().map_or(Vec::new(), |snapshot| lines(snapshot));
        lines.sort_by_key(|line| Reverse(line.time));
        let found = self.selected().and_then(|old| lines.iter().position(|line| line.id == old.id));
        self.panes.restore(found.or(Some(0)), found.is_some(), lines.len(), |_| true);
        self.lines = lines;
    }

    fn act(&mut self, action: Action, _: &View) -> Reply {
        if action != Action::Mark {
            return self.panes.act(action, self.lines.len(), |_| true);
        }
        let selected = self.selected().filter(|line| line.is_checkpoint).map(|line| line.id);
        self.pinned = selected.filter(|id| Some(*id) != self.pinned);
        Reply::Handled
    }

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        let Some((id, snapshot)) = self.selected().map(|line| line.id).zip(view.current()) else {
            return view.explain(area, buffer, "No checkpoints or test runs yet", |page| {
                page.text("A harness's checkpoints and the agent's test runs would be listed here over time, with the result of each phase and what changed between any two.");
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
        PHASES
            .iter()
            .fold(header, |row, (_, title)| row.cell(title, PHASE_WIDTH, view.theme.ui.muted))
            .trimmed()
            .draw(list, 0, buffer);
        let grid =
            Rect { y: list.y + list.height.min(1), height: list.height.saturating_sub(1), ..list };
        for (line, index) in self.panes.cursor.window(grid, self.lines.len()).enumerate() {
            self.row(index, name_width, view).draw(grid, line, buffer);
        }
        let mut page = Page::new(detail, &view.theme);
        describe(&mut page, id, self.pinned, snapshot, view);
        self.panes.scroll.draw(page, detail, buffer);
    }

    fn hints(&self, _: &View) -> Hints {
        let Some(line) = self.selected() else { return vec![(Action::Worktree, "worktree")] };
        let open =
            if self.panes.is_open() { (Action::Back, "list") } else { (Action::Open, "read") };
        let pin = line.is_checkpoint.then_some((Action::Mark, "compare others with this"));
        [open].into_iter().chain(pin).chain([(Action::Worktree, "worktree")]).collect()
    }

    fn point(&mut self, at: Position, _: &View) {
        self.panes.point(at, self.lines.len(), |_| true);
    }

    fn seek(&mut self, query: &Regex, direction: Direction, _: &View) -> bool {
        self.panes
            .seek(direction, self.lines.len(), |index| query.is_match(&self.lines[index].name))
    }
}

fn lines(snapshot: &Snapshot) -> Vec<Line> {
    let checkpoints = snapshot.checkpoints.iter().rev().map(|checkpoint| Line {
        id: checkpoint.id,
        time: checkpoint.time,
        name: checkpoint.name.clone(),
        is_checkpoint: true,
        phases: PHASES.map(|(name, _)| checkpoint.phase(name).map(|phase| phase.status)),
    });
    let runs = snapshot.agent.iter().flat_map(|agent| &agent.test_runs).rev().map(|(time, run)| {
        let status = match run.outcome {
            Outcome::Green => PhaseStatus::Pass,
            Outcome::Red => PhaseStatus::Fail,
            Outcome::Unknown => PhaseStatus::Unknown,
        };
        let (name, phases) = (
            format!("$ {}", one_line(&run.command, 80)),
            PHASES.map(|(name, _)| (name == "tests").then_some(status)),
        );
        Line { id: id_of(run), time: *time, name, is_checkpoint: false, phases }
    });
    checkpoints.chain(runs).collect()
}
