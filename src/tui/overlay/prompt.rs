//! Asks for a line or two of text.

use std::sync::Arc;

use crossterm::event::KeyEvent;
use ratatui::{buffer::Buffer, layout::Rect, style::Style, widgets::Widget};
use ratatui_textarea::{TextArea, WrapMode};

use super::{frame, page_for};
use crate::{
    domain::{decision::Ruling, error::Error, finding::Finding, pair::Choice},
    render::{phrases, printable::Printable},
    review::snapshot::Snapshot,
    tui::{screens::View, widgets::row::Row},
};

/// Each holds what was on screen when it was asked for, whatever arrives while the person types.
#[allow(dead_code)]
pub enum Purpose {
    Rule(Ruling, Arc<Snapshot>, Finding),
    SendBack(Arc<Snapshot>, Finding),
    Base(Arc<Snapshot>),
    /// A choice for the stopped slice of this name.
    Escalate(Arc<Snapshot>, String, Choice),
    Search,
}

pub struct Prompt {
    pub purpose: Purpose,
    input: TextArea<'static>,
    /// Why the last try was refused. The text stays, to be mended or tried again.
    refusal: Option<Error>,
    /// Whether the text is on its way to the journal.
    pub is_pending: bool,
    /// Keys pressed meanwhile. They are meant for the screen behind, if the text is accepted.
    pub typed_ahead: Vec<KeyEvent>,
}

impl Prompt {
    pub fn new(purpose: Purpose) -> Self {
        let mut input = TextArea::default();
        input.set_cursor_line_style(Style::new());
        input.set_wrap_mode(WrapMode::WordOrGlyph);
        Self { purpose, input, refusal: None, is_pending: false, typed_ahead: Vec::new() }
    }

    pub fn refuse(&mut self, error: Error) {
        (self.refusal, self.is_pending) = (Some(error), false);
        self.typed_ahead.clear();
    }

    pub fn text(&self) -> String {
        self.input.lines().join("\n")
    }

    pub fn type_key(&mut self, key: KeyEvent) {
        self.refusal = None;
        self.input.input(key);
    }

    pub fn paste(&mut self, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let lines: Vec<_> = text.split('\n').map(|line| Printable::new(line).to_string()).collect();
        self.input.insert_str(lines.join("\n"));
    }

    pub fn draw(&self, view: &View, area: Rect, buffer: &mut Buffer) {
        let ui = &view.theme.ui;
        let (title, finding, question) = match &self.purpose {
            Purpose::Rule(Ruling::Override, _, finding) => (
                "Override",
                Some(finding),
                "Why is this acceptable? Your words go into the journal as typed.",
            ),
            Purpose::Rule(Ruling::Dismiss, _, finding) => (
                "False alarm",
                Some(finding),
                "Why is it wrong? Your words go into the journal as typed.",
            ),
            Purpose::SendBack(_, finding) => (
                "Send back",
                Some(finding),
                "Anything to add? The finding is copied for you to paste to the agent.",
            ),
            Purpose::Base(_) => {
                ("Base", None, "Which commit, branch or tag? Leave it empty for the default.")
            }
            Purpose::Escalate(.., Choice::Override) => (
                "Escalate",
                None,
                "Why is this acceptable? Your words go into the journal as typed.",
            ),
            Purpose::Escalate(..) => {
                ("Escalate", None, "Add a reason if you like. This choice cannot be taken back.")
            }
            Purpose::Search => ("Search", None, "Letter case counts only if you type a capital."),
        };
        let mut page = page_for(area, view);
        if let Some(finding) = finding {
            let severity = phrases::severity(finding);
            page.hanging(
                Row::new().phrase(&severity, severity.text.len(), &view.theme),
                &finding.message,
                Style::new(),
            );
            page.gap();
        }
        if let Purpose::Rule(_, snapshot, finding) = &self.purpose
            && let hunks @ 2.. = finding.group(&snapshot.findings).count()
        {
            page.styled(&format!("This decides {hunks} hunks that belong together."), ui.warn);
        }
        if let Purpose::Escalate(_, slice, choice) = &self.purpose {
            page.text(&format!("Slice {slice}, {}: {}", choice.letter(), choice.meaning()));
            page.gap();
        }
        page.note(question);
        let (input_top, input_height) =
            (page.height() as u16, if finding.is_some() { 3 } else { 1 });
        (0..input_height).for_each(|_| page.row(Row::new().put("│", ui.accent)));
        if let Some(error) = &self.refusal {
            page.styled(&format!("✖ {error}; {}", error.next_step), ui.bad);
        }
        let inside = frame(title, page.height(), view, area, buffer);
        page.draw(inside, buffer);
        let input = Rect::new(
            inside.x + 3,
            inside.y + input_top,
            inside.width.saturating_sub(4),
            input_height,
        );
        self.input.render(input.intersection(inside), buffer);
    }
}
