//! Checks: checkpoints, the agent's test runs and review rounds, on one timeline.

mod reviews;
mod timeline;

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
};
use regex::Regex;

use self::timeline::{Kind, Line};
pub use self::timeline::{id_of_pass, id_of_run};
use super::{Hints, Reply, Screen, View, details};
use crate::{
    domain::{
        checkpoint::PHASES,
        digest::Digest,
        pair::{Choice, Pass},
        slice::Slice,
    },
    render::phrases,
    review::snapshot::Snapshot,
    tui::{
        keymap::{Action, Direction},
        overlay::prompt::Purpose,
        widgets::{master_detail::MasterDetail, page::Page, row::Row},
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
}

fn pass_with(id: Digest, snapshot: &Snapshot) -> Option<(&Slice, &Pass)> {
    let mut all =
        snapshot.slices.iter().flat_map(|slice| slice.passes().map(move |(_, pass)| (slice, pass)));
    all.find(|(_, pass)| id_of_pass(pass) == id)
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
    } else if let Some((_, run)) = snapshot
        .agent
        .iter()
        .flat_map(|agent| &agent.test_runs)
        .find(|(_, run)| id_of_run(run) == id)
    {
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
            Kind::Review(result) => return row.put(&result.text, theme.tone(result.tone)),
        };
        let row = phases.iter().fold(row, |row, status| match status {
            Some(status) => row.phrase(&phrases::phase(*status), PHASE_WIDTH, theme),
            None => row.cell("·", PHASE_WIDTH, theme.ui.border),
        });
        row.trimmed()
    }
}

impl Screen for ChecksScreen {
    fn sync(&mut self, view: &View) {
        let lines = view.current().map_or(Vec::new(), |snapshot| timeline::of(snapshot));
        let found = self.selected().and_then(|old| lines.iter().position(|line| line.id == old.id));
        self.panes.restore(found.or(Some(0)), found.is_some(), lines.len(), |_| true);
        self.lines = lines;
    }

    fn act(&mut self, action: Action, view: &View) -> Reply {
        if let Some(choice) =
            Choice::ALL.into_iter().find(|choice| reviews::action_for(*choice) == action)
        {
            return self.choose(choice, view).unwrap_or(Reply::Ignored);
        }
        if action != Action::Mark {
            return self.panes.act(action, self.lines.len(), |_| true);
        }
        let selected = self.selected().filter(|line| matches!(line.kind, Kind::Checkpoint(_)));
        self.pinned = selected.map(|line| line.id).filter(|id| Some(*id) != self.pinned);
        Reply::Handled
    }

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        let Some((id, snapshot)) = self.selected().map(|line| line.id).zip(view.current()) else {
            return view.explain(area, buffer, "No checkpoints or test runs yet", |page| {
                page.text("A harness's checkpoints, the agent's test runs and review rounds would be listed here over time, with the result of each phase and what changed between any two.");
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

    fn hints(&self, view: &View) -> Hints {
        let Some(line) = self.selected() else { return vec![(Action::Worktree, "worktree")] };
        let open =
            if self.panes.is_open() { (Action::Back, "list") } else { (Action::Open, "read") };
        let pin = matches!(line.kind, Kind::Checkpoint(_))
            .then_some((Action::Mark, "compare others with this"));
        let choices = self.slice(view).into_iter().flat_map(Slice::choices);
        let menu = choices.map(|choice| {
            (
                reviews::action_for(choice),
                ["rerun", "override", "back to the spec"][choice as usize],
            )
        });
        menu.chain([open]).chain(pin).chain([(Action::Worktree, "worktree")]).collect()
    }

    fn point(&mut self, at: Position, _: &View) {
        self.panes.point(at, self.lines.len(), |_| true);
    }

    fn seek(&mut self, query: &Regex, direction: Direction, _: &View) -> bool {
        self.panes
            .seek(direction, self.lines.len(), |index| query.is_match(&self.lines[index].name))
    }
}
