//! Sends each key, click and paste to whatever is in front.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position;

use super::App;
use crate::tui::{
    chrome,
    keymap::{Action, Key, Motion, ScreenName},
    overlay::Overlay,
};

const LINES_PER_NOTCH: usize = 3;

impl App {
    pub(super) fn input(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.key(key),
            Event::Mouse(mouse) => self.mouse(mouse),
            Event::Paste(text) => self.prompt().into_iter().for_each(|prompt| prompt.paste(&text)),
            _ => {}
        }
    }

    pub(super) fn key(&mut self, event: KeyEvent) {
        self.notice = None;
        let key = Key::of(event);
        match (&mut self.overlay, self.view.keys.action(key)) {
            (_, Some(action @ (Action::Quit | Action::Suspend))) if matches!(key, Key::Ctrl(_)) => {
                self.act_anywhere(action)
            }
            (Some(Overlay::Prompt(prompt)), _) => match event.code {
                _ if prompt.is_pending => prompt.typed_ahead.push(event),
                KeyCode::Esc => self.overlay = None,
                KeyCode::Enter if !event.modifiers.contains(KeyModifiers::ALT) => self.submit(),
                _ => prompt.type_key(event),
            },
            (_, Some(action)) => self.act(action),
            (_, None) => {}
        }
    }

    fn mouse(&mut self, event: MouseEvent) {
        let at = Position::new(event.column, event.row);
        let notches = if self.screen == ScreenName::Diff || self.overlay.is_some() {
            LINES_PER_NOTCH
        } else {
            1
        };
        match (event.kind, &self.overlay) {
            (_, Some(Overlay::Prompt(_))) => {}
            (MouseEventKind::ScrollDown, _) => {
                (0..notches).for_each(|_| self.act(Action::Move(Motion::Down)))
            }
            (MouseEventKind::ScrollUp, _) => {
                (0..notches).for_each(|_| self.act(Action::Move(Motion::Up)))
            }
            (MouseEventKind::Down(MouseButton::Left), Some(_)) => self.act(Action::Back),
            (MouseEventKind::Down(MouseButton::Left), None) => match chrome::tab_at(at, &self.view)
            {
                Some(screen) => self.act(Action::Show(screen)),
                None => {
                    self.screens.get(self.screen).point(at, &self.view);
                    self.follow_selection();
                }
            },
            _ => {}
        }
    }
}
