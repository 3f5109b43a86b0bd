//! Asks for a line or two of text.

use std::sync::Arc;

use crossterm::event::KeyEvent;
use ratatui::{buffer::Buffer, layout::Rect, style::Style, widgets::Widget};
use ratatui_textarea::{TextArea, WrapMode};

use super::frame::{frame, page_for};
use crate::{
    domain::{
        decision::comment::LineAnchor,
        error::Error,
        findings::{finding::Finding, ruling::Ruling},
        reviews::pair::Choice,
        text::counted,
    },
    render::{markdown::Parcel, style::printable::Printable, text::triage, view::phrases},
    review::snapshot::Snapshot,
    tui::{
        view::View,
        widgets::{page::Page, row::Row},
    },
    workflows::{decide::send_back, deliver::route::Route},
};

const MOST_LISTED: usize = 5;

/// Each holds what was on screen when it was asked for, whatever arrives while the person types.
pub enum Purpose {
    Rule(Ruling, Arc<Snapshot>, Vec<Finding>),
    SendBack(Arc<Snapshot>, Vec<Finding>),
    Deliver(Arc<Snapshot>, Box<Route>),
    Comment(Arc<Snapshot>, LineAnchor),
    Base(Arc<Snapshot>),
    /// A choice for the stopped slice of this name.
    Escalate(Arc<Snapshot>, String, Choice),
    Search,
}

impl Purpose {
    /// The worktree in whose journal the answer is recorded.
    pub fn snapshot(&self) -> Option<&Arc<Snapshot>> {
        match self {
            Self::Rule(_, snapshot, _)
            | Self::SendBack(snapshot, _)
            | Self::Deliver(snapshot, _)
            | Self::Comment(snapshot, _)
            | Self::Base(snapshot)
            | Self::Escalate(snapshot, ..) => Some(snapshot),
            Self::Search => None,
        }
    }

    /// The title, the question, and the height of the answer.
    fn wording(&self) -> (&'static str, &'static str, u16) {
        const WHY: &str = "Why is this acceptable? Your words go into the journal.";
        match self {
            Self::Rule(Ruling::Override, ..) => ("Override", WHY, 3),
            Self::Rule(Ruling::Dismiss, ..) => {
                ("False alarm", "Why is it wrong? Your words go into the journal.", 3)
            }
            Self::SendBack(..) => (
                "Send back",
                "Anything to add? It is copied with your other send-backs and comments.",
                3,
            ),
            Self::Deliver(..) => ("Send to the agent", "Anything to add?", 2),
            Self::Comment(..) => {
                ("Comment", "What should change? It goes along when you send back.", 3)
            }
            Self::Escalate(.., Choice::Override) => ("Escalate", WHY, 3),
            Self::Escalate(..) => {
                ("Escalate", "Add a reason if you like. This choice cannot be taken back.", 3)
            }
            Self::Base(_) => {
                ("Base", "Which commit, branch or tag? Leave it empty for the default.", 1)
            }
            Self::Search => ("Search", "Letter case counts only if you type a capital.", 1),
        }
    }

    fn write_subject(&self, page: &mut Page) {
        match self {
            Self::Rule(.., chosen) | Self::SendBack(_, chosen) => write_findings(page, chosen),
            Self::Deliver(snapshot, route) => write_route(page, snapshot, route),
            Self::Comment(_, anchor) => write_lines(page, anchor),
            Self::Escalate(_, slice, choice) => {
                page.text(&format!("Slice {slice}, {}: {}", choice.letter(), choice.meaning()));
            }
            Self::Base(_) | Self::Search => {}
        }
    }
}

fn write_route(page: &mut Page, snapshot: &Snapshot, route: &Route) {
    let parcel = send_back::parcel(snapshot, &send_back::usual(snapshot), "");
    page.styled(&format!("To send: {}", triage::contents(&parcel)), page.theme.ui.heading);
    page.text(&route.explanation());
    if let Some(command) = route.command() {
        let accent = page.theme.ui.accent;
        page.gap();
        page.note(&format!(
            "In {}:",
            snapshot.worktree.context.environment.abbreviate(&route.folder)
        ));
        page.hanging(Row::new().put("$ ", accent), &command, accent);
    }
}

fn write_lines(page: &mut Page, anchor: &LineAnchor) {
    let (code, muted) = (anchor.code(), page.theme.ui.muted);
    let place = Row::new().put(format!("{}  ", anchor.place()), muted);
    if let [only] = code[..] {
        return page.row(place.text(only.trim()).clipped(page.width));
    }
    page.row(place.clipped(page.width));
    for line in code.iter().take(MOST_LISTED) {
        page.row(Row::new().text(line.replace('\t', "    ")).clipped(page.width));
    }
    if let more @ 1.. = code.len().saturating_sub(MOST_LISTED) {
        page.note(&format!("and {more} more"));
    }
}

fn write_findings(page: &mut Page, chosen: &[Finding]) {
    let theme = page.theme;
    let lead = |finding| Row::new().toned(&phrases::severity(finding), theme).text("  ");
    match chosen {
        [] => {}
        [only] => page.beside(lead(only), &only.message),
        several => {
            let count = counted(several.len(), "finding");
            page.styled(&format!("This is for {count} at once."), theme.ui.warn);
            for finding in several.iter().take(MOST_LISTED) {
                let place = Row::new().put(phrases::code_place(finding), theme.ui.muted);
                page.row(lead(finding).text(&finding.message).with_right(place, page.width + 1));
            }
            if let more @ 1.. = several.len().saturating_sub(MOST_LISTED) {
                page.note(&format!("and {more} more"));
            }
        }
    }
}

pub struct Prompt {
    pub purpose: Purpose,
    input: TextArea<'static>,
    /// Why the last try was refused. The text stays, to be fixed or tried again.
    refusal: Option<Error>,
    /// Whether the text is on its way to the journal.
    pub is_pending: bool,
    /// Keys pressed meanwhile. They are meant for the screen behind, if the text is accepted.
    pub typed_ahead: Vec<KeyEvent>,
    /// What goes to the clipboard, if the text is accepted.
    pub parcel: Option<Parcel>,
}

impl Prompt {
    pub fn new(purpose: Purpose) -> Self {
        let mut input = TextArea::default();
        input.set_cursor_line_style(Style::new());
        input.set_wrap_mode(WrapMode::WordOrGlyph);
        Self {
            purpose,
            input,
            refusal: None,
            is_pending: false,
            typed_ahead: Vec::new(),
            parcel: None,
        }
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
        let (title, question, input_height) = self.purpose.wording();
        let mut page = page_for(area, view);
        self.purpose.write_subject(&mut page);
        page.gap();
        page.note(question);
        let input_top = page.height() as u16;
        (0..input_height).for_each(|_| page.row(Row::new().put("│", ui.accent)));
        if let Some(error) = &self.refusal {
            page.styled(&format!("✖ {}", phrases::error(error)), ui.bad);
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
