//! What the Night screen lists: the worktrees, one's brief, what needs you elsewhere, and the feed.

use std::path::PathBuf;

use jiff::Timestamp;
use ratatui::layout::Size;
use unicode_width::UnicodeWidthStr;

use crate::{
    domain::{
        digest::Digest,
        findings::row::FindingRow,
        journal::entry::{Act, Entry},
    },
    render::{
        style::printable::Printable,
        view::{
            brief::{self, BriefLine, Opens, Room, Section},
            overview,
            phrases::{self, Phrase},
        },
    },
    review::{
        overview::{
            feed::{self, Happening},
            night::Cause,
        },
        snapshot::Snapshot,
    },
    tui::{
        keymap::Action,
        screens::{Target, checks},
        view::View,
    },
};

/// Of a severity in the brief.
pub const LABEL_WIDTH: usize = 6;
/// From this height on, the brief has its full length.
const TALL: u16 = 26;

pub enum Line {
    Gap,
    Heading(String),
    Note(String),
    LastLooked,
    Worktree(PathBuf),
    Removed([Phrase; 3]),
    Brief(Item),
    /// The rest of the line above, after this many columns.
    Continued(usize, Phrase),
    Event(Event),
}

pub struct Item {
    id: Digest,
    root: PathBuf,
    /// The section's name, on its first line.
    pub title: &'static str,
    pub line: BriefLine,
}

/// A need, or an item of the feed.
pub struct Event {
    id: Digest,
    root: PathBuf,
    pub name: String,
    pub time: Option<Timestamp>,
    pub label: Phrase,
    pub text: String,
    pub place: String,
    pub target: Option<Target>,
}

impl Line {
    pub fn event(&self) -> Option<&Event> {
        if let Self::Event(event) = self { Some(event) } else { None }
    }

    /// What it is selected by. `None` for a line that cannot be.
    pub fn key(&self) -> Option<(&PathBuf, Option<Digest>)> {
        match self {
            Self::Worktree(root) => Some((root, None)),
            Self::Brief(Item { root, id, .. }) | Self::Event(Event { root, id, .. }) => {
                Some((root, Some(*id)))
            }
            _ => None,
        }
    }
}

/// `opened` is the worktree whose brief is shown.
pub fn all(view: &View, opened: Option<&Snapshot>, size: Size) -> Vec<Line> {
    let night = &view.night;
    let mut lines: Vec<_> = night
        .worktrees
        .iter()
        .map(|snapshot| Line::Worktree(snapshot.worktree.root.clone()))
        .collect();
    lines.extend(overview::all_removed(night, &view.clock).into_iter().map(Line::Removed));
    lines.extend(opened.into_iter().flat_map(|snapshot| brief(view, snapshot, size)));
    let needs = needs(view, opened);
    if !needs.is_empty() {
        lines.extend([Line::Gap, Line::Heading("Needs you".to_owned())]);
    }
    lines.extend(needs);
    lines.extend([Line::Gap, Line::Heading("Feed".to_owned())]);
    lines.extend(feed(view));
    lines
}

fn brief(view: &View, snapshot: &Snapshot, size: Size) -> Vec<Line> {
    let root = &snapshot.worktree.root;
    let mut items =
        brief::lines(snapshot, if size.height >= TALL { Room::LARGE } else { Room::SMALL });
    let overlaps = overview::overlaps_of(&view.night, root)
        .map(|notice| BriefLine::new(Section::Know, notice.text, Opens::File(notice.file.clone())));
    let next = items.len() - 1;
    items.splice(next..next, overlaps.filter(|_| !snapshot.is_loading));

    let mut lines = vec![Line::Gap];
    lines.extend(
        (view.night.worktrees.len() > 1).then(|| Line::Heading(view.night.name_of(snapshot))),
    );
    let mut above = None;
    for mut line in items {
        lines.extend(
            above.is_some_and(|above| line.section.is_apart_from(above)).then_some(Line::Gap),
        );
        if line.is_provable {
            line.aside = format!("{} checks this", view.keys.of(Action::Prove));
        }
        let is_first = above.replace(line.section) != Some(line.section);
        let id = match line.opens {
            Opens::Finding(id) => Digest::of(id.to_string()),
            Opens::Merge => Digest::of(line.section.name()),
            _ => Digest::of(&line.text.text),
        };
        let indent = 4 + Section::WIDTH + line.label.as_ref().map_or(0, |_| LABEL_WIDTH + 2);
        let room = usize::from(size.width).saturating_sub(indent + 1);
        // Where there is little room, only the first line of a section goes on.
        let rest = (is_first || size.height >= TALL).then(|| split(&mut line, room)).flatten();
        let title = if is_first { line.section.name() } else { "" };
        lines.push(Line::Brief(Item { id, root: root.clone(), title, line }));
        lines.extend(rest.map(|rest| Line::Continued(indent, rest)));
    }
    lines
}

/// Leaves in `line` what fits beside its aside, and returns the rest.
fn split(line: &mut BriefLine, room: usize) -> Option<Phrase> {
    let room = room.saturating_sub(if line.aside.is_empty() { 0 } else { line.aside.width() + 2 });
    let text = Printable::new(&line.text.text).to_string();
    let options =
        textwrap::Options::new(room.max(1)).wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    let first = textwrap::wrap(&text, options).into_iter().next()?.into_owned();
    let rest = text.strip_prefix(&first)?.trim_start();
    line.text.text = first;
    (!rest.is_empty()).then(|| phrases::phrase(rest, line.text.tone))
}

fn event(
    view: &View,
    snapshot: &Snapshot,
    id: Digest,
    time: Option<Timestamp>,
    (label, text, place): (Phrase, String, String),
    target: Option<Target>,
) -> Line {
    let (root, name) = (snapshot.worktree.root.clone(), view.night.name_of(snapshot));
    Line::Event(Event { id, root, name, time, label, text, place, target })
}

/// Those that the brief does not show.
fn needs(view: &View, opened: Option<&Snapshot>) -> Vec<Line> {
    let needs = view.night.needs_you().into_iter().filter_map(|need| {
        let is_opened =
            opened.is_some_and(|opened| opened.worktree.root == need.snapshot.worktree.root);
        let (key, target) = match need.cause {
            Cause::Findings(_) | Cause::Held(_) if is_opened => return None,
            Cause::Findings(FindingRow { lead: finding, .. }) | Cause::Blocked(_, finding) => {
                (finding.id.to_string(), Some(Target::Finding(finding.id)))
            }
            Cause::Stopped(slice) => {
                (slice.pass.report.clone(), Some(Target::Check(checks::id_of_pass(&slice.pass))))
            }
            Cause::Held(_) => (String::new(), None),
        };
        let id = Digest::of_parts(["need", &key]);
        Some(event(view, need.snapshot, id, need.time, phrases::need(&need.cause), target))
    });
    needs.collect()
}

fn feed(view: &View) -> Vec<Line> {
    let (feed, mut lines) = (feed::folded(&view.night), Vec::new());
    if let Some(snapshot) =
        view.current().filter(|snapshot| feed.is_empty() && !snapshot.is_loading)
    {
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
            Happening::Finding(finding) if item.earlier.is_empty() => phrases::code_place(finding),
            Happening::HarnessVerdict(reported) => reported.location.file_name().to_owned(),
            _ => String::new(),
        };
        let (label, text) = phrases::feed_item(item);
        lines.push(event(
            view,
            item.snapshot,
            item.id(),
            Some(item.time),
            (label, text, place),
            target,
        ));
        lines.extend((index + 1 == unseen).then_some(Line::LastLooked));
    }
    lines
}
