//! A key, as it is pressed, named in config, and shown.

use std::fmt;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Char(char),
    Ctrl(char),
    Code(KeyCode),
}

const NAMES: [(&str, Key); 15] = [
    ("space", Key::Char(' ')),
    ("enter", Key::Code(KeyCode::Enter)),
    ("esc", Key::Code(KeyCode::Esc)),
    ("tab", Key::Code(KeyCode::Tab)),
    ("shift-tab", Key::Code(KeyCode::BackTab)),
    ("up", Key::Code(KeyCode::Up)),
    ("down", Key::Code(KeyCode::Down)),
    ("left", Key::Code(KeyCode::Left)),
    ("right", Key::Code(KeyCode::Right)),
    ("home", Key::Code(KeyCode::Home)),
    ("end", Key::Code(KeyCode::End)),
    ("page-up", Key::Code(KeyCode::PageUp)),
    ("page-down", Key::Code(KeyCode::PageDown)),
    ("backspace", Key::Code(KeyCode::Backspace)),
    ("delete", Key::Code(KeyCode::Delete)),
];

impl Key {
    pub fn of(event: KeyEvent) -> Self {
        match event.code {
            // AltGr comes as Ctrl and Alt together, and only makes a character.
            KeyCode::Char(letter)
                if event.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT)
                    == KeyModifiers::CONTROL =>
            {
                Self::Ctrl(letter)
            }
            KeyCode::Char(letter) => Self::Char(letter),
            code => Self::Code(code),
        }
    }

    /// Only in a single character does letter case count.
    pub fn named(name: &str) -> Option<Self> {
        let plain = |name: &str| name.to_lowercase().replace(['-', '+', '_', ' '], "");
        let lower = name.to_lowercase();
        let held = ["ctrl-", "ctrl+", "^"]
            .iter()
            .find_map(|prefix| lower.strip_prefix(prefix)?.parse().ok());
        let function =
            || lower.strip_prefix('f')?.parse().ok().filter(|number| (1..=24).contains(number));
        (name.parse().ok().map(Self::Char))
            .or(held.map(Self::Ctrl))
            .or_else(|| function().map(|number| Self::Code(KeyCode::F(number))))
            .or_else(|| {
                NAMES.iter().find(|(known, _)| plain(known) == plain(name)).map(|(_, key)| *key)
            })
    }

    pub fn name(self) -> String {
        match (NAMES.iter().find(|(_, key)| *key == self), self) {
            (Some((name, _)), _) => (*name).to_owned(),
            (_, Self::Char(letter)) => letter.to_string(),
            (_, Self::Ctrl(letter)) => format!("ctrl-{letter}"),
            (_, Self::Code(code)) => code.to_string().to_lowercase(),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name().replace("ctrl-", "^").replace("shift-", "⇧"))
    }
}
