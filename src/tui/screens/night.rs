//! Night: one row for each worktree, what needs you, and the feed.

use std::path::PathBuf;

use jiff::Timestamp;
use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
};
use regex::Regex;
use unicode_width::UnicodeWidthStr;

use super::{Hints, Reply, Screen, Target, checks, decision_hints, details};
use crate::{
    domain::{
        digest::Digest,
        findings::finding::Finding,
        journal::entry::{Act, Entry},
    },
    render::view::{
        overview::{self, WorktreeRow},
        phrases::{self, Phrase, Tone, phrase},
    },
    review::{
        overview::{
            feed::{self, Happening},
            night::Cause,
        },
        snapshot::Snapshot,
    },
    tui::{
        keymap::{Action, Direction},
        overlay::Overlay,
        view::View,
        widgets::{cursor::Cursor, page::Page, row::Row, split_beside},
    },
};

/// From this width on, the selection is shown in full beside the list.
const WIDE: u16 = 150;
const LONGEST_NAME: usize = 24;
const ACTIVITY_BARS: usize = 12;

enum Line {
    Gap,
    Heading(&'static str),
    Note(String),
    LastLooked,
    Worktree(PathBuf),
    Removed([Phrase; 3]),
    Event(Event),
}

/// A need, or an item of the feed.
struct Event {
    id: Digest,
    root: PathBuf,
    name: String,
    time: Option<Timestamp>,
    label: Phrase,
    text: String,
    place: String,
    target: Option<Target>,
}

impl Line {
    fn event(&self) -> Option<&Event> {
        if let Self::Event(event) = self { Some(event) } else { None }
    }

    /// What it is selected by. `None` for a line that cannot be.
    fn key(&self) -> Option<(&PathBuf, Option<Digest>)> {
        match self {
            Self::Worktree(root) => Some((root, None)),
            Self::Event(event) => Some((&event.root, Some(event.id))),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct NightScreen {
    lines: Vec<Line>,
    cursor: Cursor,
}

impl NightScreen {
    fn target(&self) -> Option<&Target> {
        self.lines.get(self.cursor.index)?.event()?.target.as_ref()
    }

    fn row(&self, index: usize, columns: &Columns, view: &View, width: usize) -> Row {
        let (theme, ui) = (&view.theme, &view.theme.ui);
        let item = Row::item(index == self.cursor.index, theme);
        match &self.lines[index] {
            Line::Gap => Row::new(),
            Line::Heading(title) => Row::new().text(" ").put(title, ui.heading),
            Line::Note(text) => Row::new().text("   ").put(text, ui.muted),
            Line::LastLooked => {
                let time = view.clock.short_or_blank(view.last_looked);
                Row::new()
                    .put("   ╌╌ ", ui.border)
                    .put(format!("↑ since you last looked, {time} "), ui.accent)
                    .put("╌".repeat(12), ui.border)
            }
            Line::Worktree(root) => view.night.worktree(root).map_or(Row::new(), |snapshot| {
                let cells = overview::row(&view.night, snapshot, &view.clock);
                let filled = cells.iter().zip(columns.cells).filter(|(_, width)| *width > 0);
                let row = filled.fold(item, |row, (cell, width)| row.phrase(cell, width, theme));
                let has_room = row.width() + ACTIVITY_BARS < width;
                if has_room { row.put(activity(snapshot, view), ui.accent) } else { row.trimmed() }
            }),
            Line::Removed([verdict, name, outcome]) => item
                .phrase(verdict, columns.cells[0], theme)
                .phrase(name, columns.cells[1], theme)
                .toned(outcome, theme),
            Line::Event(event) => {
                let row = item.phrase(&event.label, self.label_width(index), theme).cell(
                    view.clock.short_or_blank(event.time),
                    columns.time,
                    ui.muted,
                );
                let row = if view.night.worktrees.len() > 1 {
                    row.cell(&event.name, columns.cells[1].min(width / 7), ui.muted)
                } else {
                    row
                };
                let place = if width >= 100 { event.place.as_str() } else { "" };
                row.text(&event.text).with_right(Row::new().put(place, ui.muted), width)
            }
        }
    }

    /// Each section lines up by itself, so the feed's long labels take no room from the needs.
    fn label_width(&self, index: usize) -> usize {
        let (above, below) = self.lines.split_at(index);
        let in_section = |line: &&Line| !matches!(line, Line::Heading(_));
        let section =
            above.iter().rev().take_while(in_section).chain(below.iter().take_while(in_section));
        section.filter_map(Line::event).map(|event| event.label.text.len()).max().unwrap_or(0)
    }

    fn preview(&self, page: &mut Page, view: &View) {
        let Some(snapshot) = self.worktree().and_then(|root| view.night.worktree(&root)) else {
            return;
        };
        match (self.finding(view), self.target()) {
            (Some(finding), _) => details::finding(page, finding, snapshot, view),
            (None, Some(Target::Check(id))) => checks::describe(page, *id, None, snapshot, view),
            _ => details::worktree(page, snapshot, view),
        }
    }
}

impl Screen for NightScreen {
    fn sync(&mut self, view: &View) {
        let lines = lines(view);
        let current = view.current().map(|snapshot| &snapshot.worktree.root);
        let selected = self
            .lines
            .get(self.cursor.index)
            .and_then(Line::key)
            .filter(|(root, _)| Some(*root) == current);
        let wanted = selected.or(current.map(|root| (root, None)));
        let found = lines.iter().position(|line| line.key().is_some() && line.key() == wanted);
        // A need that was met leaves the cursor on the next one, or else on its worktree.
        let found = found.or_else(|| match lines.get(self.cursor.index) {
            Some(Line::Event(_)) => None,
            _ => lines.iter().position(|line| line.key() == current.map(|root| (root, None))),
        });
        self.cursor.restore_keeping_top(found, lines.len(), |index| lines[index].key().is_some());
        self.lines = lines;
    }

    fn act(&mut self, action: Action, _: &View) -> Reply {
        match (action, self.worktree(), self.target()) {
            (Action::Move(motion), ..) => {
                self.cursor.apply_motion(motion, self.lines.len(), |index| {
                    self.lines[index].key().is_some()
                })
            }
            (Action::Open, Some(root), Some(target)) => return Reply::Go(root, target.clone()),
            (Action::Open, Some(root), None) => {
                return Reply::Open(Overlay::sheet("The story of this run", move |page, view| {
                    view.night
                        .worktree(&root)
                        .into_iter()
                        .for_each(|snapshot| details::worktree(page, snapshot, view));
                }));
            }
            _ => return Reply::Ignored,
        }
        Reply::Handled
    }

    fn draw(&mut self, view: &View, mut area: Rect, buffer: &mut Buffer) {
        if area.width >= WIDE {
            let (list, side) = split_beside(
                area,
                (area.width * 2 / 5).min(area.width - 96),
                buffer,
                view.theme.ui.border,
            );
            let mut page = Page::new(side, &view.theme);
            self.preview(&mut page, view);
            page.draw(side, buffer);
            area = list;
        }
        let window = self.cursor.window(area, self.lines.len());
        let columns = Columns::of(view, &self.lines, area.width.into());
        for (line, index) in window.enumerate() {
            self.row(index, &columns, view, area.width.into()).draw(area, line, buffer);
        }
    }

    fn hints(&self, view: &View) -> Hints {
        let open = (Action::Open, if self.target().is_some() { "open" } else { "story" });
        [open]
            .into_iter()
            .chain(decision_hints(self.finding(view)))
            .chain(self.step(view).map(|_| (Action::Transcript, "transcript")))
            .chain([(Action::Search, "search")])
            .collect()
    }

    fn point(&mut self, at: Position, _: &View) {
        self.cursor.point(at, self.lines.len(), |index| self.lines[index].key().is_some());
    }

    fn seek(&mut self, query: &Regex, direction: Direction, view: &View) -> bool {
        self.cursor.seek(direction, self.lines.len(), |index| match &self.lines[index] {
            Line::Event(event) => query.is_match(&event.text) || query.is_match(&event.place),
            Line::Worktree(root) => {
                view.night.worktree(root).is_some_and(|found| query.is_match(&found.name()))
            }
            _ => false,
        })
    }

    fn worktree(&self) -> Option<PathBuf> {
        Some(self.lines.get(self.cursor.index)?.key()?.0.clone())
    }

    fn finding<'v>(&self, view: &'v View) -> Option<&'v Finding> {
        let Target::Finding(id) = self.target()? else { return None };
        view.night.worktree(&self.worktree()?)?.finding(*id)
    }
}

fn lines(view: &View) -> Vec<Line> {
    let night = &view.night;
    let event = |snapshot: &Snapshot, id, time, (label, text, place), target| {
        let (root, name) = (snapshot.worktree.root.clone(), night.name_of(snapshot));
        Line::Event(Event { id, root, name, time, label, text, place, target })
    };
    let mut lines: Vec<_> = night
        .worktrees
        .iter()
        .map(|snapshot| Line::Worktree(snapshot.worktree.root.clone()))
        .collect();

    lines.extend(overview::all_removed(night, &view.clock).into_iter().map(Line::Removed));
    lines.extend([Line::Gap, Line::Heading("Needs you")]);
    let needs = night.needs_you();
    if needs.is_empty() {
        lines.push(Line::Note(
            "Nothing. Blocking findings, and agents that wait for you, come here.".to_owned(),
        ));
    }
    lines.extend(needs.iter().map(|need| {
        let (key, target) = match need.cause {
            Cause::Finding(finding, _) | Cause::Blocked(_, finding) => {
                (finding.id.to_string(), Some(Target::Finding(finding.id)))
            }
            Cause::Stopped(slice) => {
                (slice.pass.report.clone(), Some(Target::Check(checks::id_of_pass(&slice.pass))))
            }
            Cause::Held(_) => (String::new(), None),
        };
        let id = Digest::of_parts(["need", &key]);
        event(need.snapshot, id, need.time, phrases::need(need.cause), target)
    }));

    let notices = overview::notices(night);
    if !notices.is_empty() {
        lines.extend([Line::Gap, Line::Heading("Worth knowing")]);
    }
    lines.extend(notices.into_iter().map(|notice| {
        let hunk =
            notice.snapshot.code.change.file(notice.file).and_then(|file| file.hunks.first());
        let label = phrase(notice.label, Tone::Plain);
        event(
            notice.snapshot,
            Digest::of(&notice.text),
            None,
            (label, notice.text, String::new()),
            hunk.map(|hunk| Target::Line(notice.file.at(hunk.first_changed_line()))),
        )
    }));
    lines.extend([Line::Gap, Line::Heading("Feed")]);
    let feed = feed::of(night);
    if let Some(snapshot) = view.current().filter(|_| feed.is_empty()) {
        let places = &snapshot.places;
        lines.push(Line::Note(
            "Test runs, warnings and checkpoints appear here as they happen. Watching:".to_owned(),
        ));
        let watched = places.transcripts.iter().chain(&places.logs).chain(&places.checkpoints);
        lines.extend(watched.map(|place| Line::Note(format!("  {place}"))));
    }
    let unseen =
        view.last_looked.map_or(0, |looked| feed.partition_point(|item| item.time > looked));
    for (index, item) in feed.iter().enumerate() {
        let target = match item.happening {
            Happening::Finding(finding) => Some(Target::Finding(finding.id)),
            Happening::Checkpoint(checkpoint) => Some(Target::Check(checkpoint.id)),
            Happening::TestRun(run) => Some(Target::Check(checks::id_of_run(run))),
            Happening::Che(record) => Some(Target::Check(record.id)),
            Happening::Entry(Entry { act: Act::PairReview(pass), .. }) => {
                Some(Target::Check(checks::id_of_pass(pass)))
            }
            _ => None,
        };
        let place = match item.happening {
            Happening::Finding(finding) => phrases::code_place(finding),
            Happening::HarnessVerdict(reported) => reported.location.file_name().to_owned(),
            _ => String::new(),
        };
        let (label, text) = phrases::happening(item.happening);
        lines.push(event(item.snapshot, item.id(), Some(item.time), (label, text, place), target));
        lines.extend((index + 1 == unseen).then_some(Line::LastLooked));
    }
    lines
}

/// The widths that line the rows up.
struct Columns {
    cells: [usize; WorktreeRow::CELLS],
    time: usize,
}

impl Columns {
    fn of(view: &View, lines: &[Line], width: usize) -> Self {
        let mut cells = [0; WorktreeRow::CELLS];
        let mut widen = |row: &[Phrase]| {
            for (width, cell) in cells.iter_mut().zip(row) {
                *width = cell.text.width().min(LONGEST_NAME).max(*width);
            }
        };
        for snapshot in &view.night.worktrees {
            widen(&overview::row(&view.night, snapshot, &view.clock));
        }
        for line in lines {
            if let Line::Removed(row) = line {
                widen(&row[..2]);
            }
        }
        for cell in WorktreeRow::OPTIONAL {
            if cells.iter().filter(|cell| **cell > 0).map(|cell| cell + 2).sum::<usize>() > width {
                cells[cell] = 0;
            }
        }
        let oldest = lines.iter().filter_map(|line| line.event()?.time).min();
        let is_dated = !view.clock.short_or_blank(oldest).contains(':');
        Self { cells, time: 5 + usize::from(is_dated) }
    }
}

/// How busy the agent was, from the first step of any agent until now.
fn activity(snapshot: &Snapshot, view: &View) -> String {
    const BARS: [char; 8] = ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇'];
    let agents = view.night.worktrees.iter().filter_map(|other| other.agent.as_ref());
    let start = agents.filter_map(|agent| agent.activity.first()).min();
    let Some((agent, start)) = snapshot.agent.as_ref().zip(start) else { return String::new() };
    let slice = view.clock.now.duration_since(*start) / ACTIVITY_BARS as i32;
    let steps_before = |bar: usize| match bar {
        ACTIVITY_BARS => agent.activity.len(),
        _ => {
            agent.activity.partition_point(|time| time.duration_since(*start) < slice * bar as i32)
        }
    };
    let counts: Vec<usize> = (0..ACTIVITY_BARS)
        .map(|bar| steps_before(bar + 1).saturating_sub(steps_before(bar)))
        .collect();
    let most = counts.iter().copied().max().unwrap_or(0).max(1);
    counts.iter().map(|count| BARS[(count * (BARS.len() - 1)).div_ceil(most)]).collect()
}
