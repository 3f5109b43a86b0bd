//! What surrounds every screen: the title, the tabs, the base in use, notices and key hints.

use jiff::Timestamp;
use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
};
use strum::VariantArray;

use super::{
    keymap::{Action, ScreenName},
    screens::Hints,
    view::View,
    widgets::row::Row,
};
use crate::{
    domain::{agent::state::AgentState, journal::entry::Act, text::counted},
    render::view::phrases::{self, Phrase},
    review::since_review,
};

const HEADER_HEIGHT: u16 = 3;

pub struct Chrome<'a> {
    pub view: &'a View,
    pub screen: ScreenName,
    pub hints: Hints,
    pub progress: Option<Phrase>,
    pub notice: Option<&'a Phrase>,
    pub is_demo: bool,
    pub has_overlay: bool,
}

impl Chrome<'_> {
    /// Returns the area that is left for the screen.
    pub fn draw(&self, area: Rect, buffer: &mut Buffer) -> Rect {
        let width = usize::from(area.width);
        buffer.set_style(area, self.view.theme.ui.text);
        for (line, row) in
            [self.title(width), self.tabs(width), self.rule(width)].into_iter().enumerate()
        {
            row.draw(area, line, buffer);
        }
        let footer: Vec<Row> = [
            Some(self.status_line(width)),
            self.is_demo.then(|| self.tour()),
            Some(self.hint_line(width)),
        ]
        .into_iter()
        .flatten()
        .collect();
        let height = area.height.saturating_sub(HEADER_HEIGHT + footer.len() as u16);
        let body = Rect { y: area.y + HEADER_HEIGHT.min(area.height), height, ..area };
        for (line, row) in footer.into_iter().enumerate() {
            row.draw(area, usize::from(HEADER_HEIGHT + height) + line, buffer);
        }
        body
    }

    fn title(&self, width: usize) -> Row {
        let View { night, theme, clock, .. } = self.view;
        let demo = if self.is_demo { "  invented data" } else { "" };
        let left = Row::new()
            .put(" dawnwatch  ", theme.ui.accent.bold())
            .put(night.repositories().join(", "), theme.ui.heading);
        let right = Row::new()
            .put(format!("{} · {}", phrases::tally(night), clock.short(clock.now)), theme.ui.muted);
        left.put(demo, theme.ui.warn).with_right(right, width)
    }

    fn tabs(&self, width: usize) -> Row {
        let theme = &self.view.theme;
        let tabs = ScreenName::VARIANTS.iter().copied().fold(Row::new(), |row, screen| {
            let style = if screen == self.screen {
                theme.ui.accent.bold().underlined()
            } else {
                theme.ui.muted
            };
            row.text(" ").put(tab_label(screen, self.view), style).text(" ")
        });
        let current = self.view.current().map_or(Row::new(), |snapshot| {
            let verdict = phrases::worktree_verdict(snapshot);
            let room = width.saturating_sub(tabs.width() + verdict.text.chars().count() + 4);
            Row::new()
                .put(snapshot.name(), theme.ui.heading)
                .clipped(room)
                .text("  ")
                .toned(&verdict, theme)
        });
        tabs.trimmed().with_right(current, width)
    }

    fn rule(&self, width: usize) -> Row {
        let ui = &self.view.theme.ui;
        let base_and_spec = self
            .view
            .current()
            .filter(|snapshot| !snapshot.is_loading)
            .map(|snapshot| format!(" {} ", phrases::base_and_spec(snapshot)));
        let base_and_spec = Row::new()
            .put(base_and_spec.unwrap_or_default(), ui.muted)
            .clipped(width.saturating_sub(2));
        Row::new()
            .put("─".repeat(width.saturating_sub(base_and_spec.width() + 1)), ui.border)
            .then(base_and_spec)
            .put("─", ui.border)
    }

    /// Progress gives way to anything that has to be said.
    fn status_line(&self, width: usize) -> Row {
        let status = self.status();
        let progress =
            self.progress.as_ref().map(|known| Row::new().toned(known, &self.view.theme));
        match progress.filter(|progress| status.width() + progress.width() + 3 <= width) {
            Some(progress) => status.with_right(progress, width),
            None => status,
        }
    }

    /// The answer to the last key, else what could not be read.
    fn status(&self) -> Row {
        let View { night, theme, .. } = self.view;
        let (row, current) = (Row::new().text(" "), self.view.current());
        if let Some(notice) = self.notice {
            return row.toned(notice, theme);
        }
        if current
            .is_some_and(|snapshot| snapshot.is_loading && !snapshot.code.change.files.is_empty())
        {
            let text = "These are the first files of a large change. Reading the rest…";
            return row.put(text, theme.ui.accent);
        }
        let reviewed_at = current.and_then(|snapshot| since_review::outdated_mark(snapshot));
        let key = self.view.keys.of(Action::NotRead);
        let warning = match night.not_read().as_slice() {
            [] if let Some(time) = reviewed_at.filter(|_| self.screen != ScreenName::Diff) => {
                return row.then(changed_since_review(time, self.view));
            }
            [] if night.is_polling => {
                "The system has run out of file watches, so changes show after a second or two."
                    .to_owned()
            }
            [] => return row,
            [only] => format!("Not read ({key}): {}", phrases::not_read(only)),
            all => format!("Not read: {}. Press {key} for the list.", counted(all.len(), "input")),
        };
        row.put(warning, theme.ui.warn)
    }

    /// As many hints as fit, and the help wherever its key works.
    fn hint_line(&self, width: usize) -> Row {
        let ui = &self.view.theme.ui;
        let hint = |&(action, meaning): &(Action, &str)| {
            let key = self.view.keys.of(action);
            Row::new().text(" ").put(key, ui.accent).put(format!(" {meaning} "), ui.muted)
        };
        let always = hint(&(Action::Help, "help")).then(hint(&(Action::Quit, "quit"))).trimmed();
        let always = if self.has_overlay { Row::new() } else { always };
        let mut row = Row::new();
        for next in self.hints.iter().map(hint) {
            if row.width() + next.width() + always.width() + 2 > width {
                break;
            }
            row = row.then(next);
        }
        row.trimmed().with_right(always, width)
    }

    /// What a newcomer might do next, going by what they have done.
    fn tour(&self) -> Row {
        let View { night, theme, keys, .. } = self.view;
        let first = night.worktrees.first();
        let has_done = |is_it: fn(&Act) -> bool| {
            first.is_some_and(|first| first.history.entries.iter().any(|entry| is_it(&entry.act)))
        };
        let has_finished = first
            .and_then(|first| first.agent.as_ref())
            .is_some_and(|agent| agent.state == AgentState::Finished);
        let [findings, diff, quiz, merge] =
            [ScreenName::Findings, ScreenName::Diff, ScreenName::Quiz, ScreenName::Merge]
                .map(|screen| keys.of(Action::Show(screen)));
        let step = match (
            has_done(|act| matches!(act, Act::Override { .. })),
            has_done(|act| matches!(act, Act::Quiz(_))),
        ) {
            (false, _) if !has_finished => {
                "An agent is still at work on refunds. Watch what arrives.".into()
            }
            (false, _) => format!(
                "Press {findings} for the evidence, then {} to override a finding.",
                keys.of(Action::Override)
            ),
            (true, false) => {
                format!("Press {diff} to see each hunk's requirement, then {quiz} for the quiz.")
            }
            (true, true) => {
                format!("{merge} shows what a merge lacks. Then try a repository of your own.")
            }
        };
        Row::new().on(theme.ui.selection).put(" Demo  ", theme.ui.warn.bold()).text(step)
    }
}

/// Says that the agent has worked since the review at `time`.
pub fn changed_since_review(time: Timestamp, view: &View) -> Row {
    let (time, key) = (view.clock.short(time), view.keys.of(Action::Since));
    let text =
        format!("● Changed since your review at {time}. Press {key} for just the difference.");
    Row::new().put(text, view.theme.ui.accent)
}

fn tab_label(screen: ScreenName, view: &View) -> String {
    format!("{} {screen}", view.keys.of(Action::Show(screen)))
}

pub fn tab_at(at: Position, view: &View) -> Option<ScreenName> {
    let mut right = 0;
    let holds = |screen: &ScreenName| {
        right += tab_label(*screen, view).chars().count() + 2;
        usize::from(at.x) < right
    };
    ScreenName::VARIANTS.iter().copied().find(holds).filter(|_| at.y == 1)
}
