//! What is shown in front of a screen, and takes its keys.

mod frame;
mod help;
pub mod prompt;
pub mod themes;
mod transcript;

use std::path::PathBuf;

use ratatui::{buffer::Buffer, layout::Rect};

use self::{
    frame::{frame, page_for},
    prompt::Prompt,
};
use super::{
    keymap::Action,
    view::View,
    widgets::page::{Page, Scroll},
};
use crate::{render::view::sent_review::SentReview, review::sessions::excerpt::Excerpt};

/// It is written anew for each frame, so it follows the data and the terminal's width.
type Content = Box<dyn Fn(&mut Page, &View)>;

pub enum Overlay {
    Sheet { title: String, content: Content, scroll: Scroll },
    Prompt(Box<Prompt>),
    Themes(Box<themes::ThemePicker>),
}

impl Overlay {
    pub fn sheet(title: impl Into<String>, content: impl Fn(&mut Page, &View) + 'static) -> Self {
        Self::Sheet { title: title.into(), content: Box::new(content), scroll: Scroll::default() }
    }

    pub fn help() -> Self {
        Self::sheet("Keys", |page, view| help::write(page, &view.keys))
    }

    pub fn transcript(excerpt: Excerpt) -> Self {
        let title = format!("{}, around line {}", excerpt.at.file_name(), excerpt.at.line);
        Self::sheet(title, move |page, view| transcript::write(page, &excerpt, view))
    }

    pub fn sent_review(root: PathBuf) -> Self {
        Self::sheet("Your review", move |page, view| {
            let Some(sent) =
                view.night.worktree(&root).and_then(|snapshot| SentReview::of(snapshot))
            else {
                return;
            };
            page.heading(&sent.headline(), &format!("sent {}", view.clock.short(sent.time)));
            for found in &sent.findings {
                page.field(found.state.into(), 7, found.message);
            }
            page.gap();
            let [since, again] =
                [Action::Since, Action::SendToAgent].map(|action| view.keys.of(action));
            page.note(&format!(
                "{since} shows what has changed since. {again} sends what is still open."
            ));
        })
    }

    pub fn not_read() -> Self {
        Self::sheet("Not read", |page, view| {
            let inputs = view.night.not_read();
            if view.night.worktrees.iter().any(|snapshot| snapshot.is_loading) {
                page.text("Still reading…");
            } else if inputs.is_empty() {
                page.text("Everything was read.");
            }
            for input in inputs {
                page.gap();
                page.styled(&input.what, view.theme.ui.heading);
                page.text(&input.why);
                if input.decisive {
                    page.styled(
                        "The verdict depends on it, and so cannot be CLEAR.",
                        view.theme.ui.warn,
                    );
                }
            }
        })
    }

    pub fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        match self {
            Self::Prompt(prompt) => prompt.draw(view, area, buffer),
            Self::Themes(picker) => picker.draw(view, area, buffer),
            Self::Sheet { title, content, scroll } => {
                let mut page = page_for(area, view);
                content(&mut page, view);
                let inside = frame(title, page.height(), view, area, buffer);
                scroll.draw(page, inside, buffer);
            }
        }
    }
}
