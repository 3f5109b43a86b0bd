//! How the worktrees' rows line up, and the bars at their end.

use unicode_width::UnicodeWidthStr;

use super::lines::Line;
use crate::{
    render::view::{
        overview::{self, WorktreeRow},
        phrases::Phrase,
    },
    review::snapshot::Snapshot,
    tui::view::View,
};

const LONGEST_NAME: usize = 24;
pub const ACTIVITY_BARS: usize = 12;

/// The widths that line the rows up.
pub struct Columns {
    pub cells: [usize; WorktreeRow::CELLS],
    pub time: usize,
}

impl Columns {
    pub fn of(view: &View, lines: &[Line], width: usize) -> Self {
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
            if cells.iter().filter(|cell| **cell > 0).map(|cell| cell + 2).sum::<usize>() >= width {
                cells[cell] = 0;
            }
        }
        let oldest = lines.iter().filter_map(|line| line.event()?.time).min();
        let is_dated = !view.clock.short_or_blank(oldest).contains(':');
        Self { cells, time: 5 + usize::from(is_dated) }
    }
}

/// How busy the agent was, from the first step of any agent until now.
pub fn activity(snapshot: &Snapshot, view: &View) -> String {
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
