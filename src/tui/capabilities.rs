//! What the terminal can show, and on what background.

use std::{env, time::Duration};

use terminal_colorsaurus::{QueryOptions, ThemeMode};

use crate::render::style::theme::Colours;

pub struct Capabilities {
    pub colours: Colours,
    pub is_ascii: bool,
    /// It has sixteen colours at the most.
    is_basic: bool,
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

impl Capabilities {
    pub fn of_terminal() -> Self {
        let term = variable("TERM");
        let is_ascii = term.starts_with("vt") && !term.starts_with("vte") || term == "dumb";
        let colours = match variable("COLORTERM").as_str() {
            _ if !variable("NO_COLOR").is_empty() => Colours::None,
            "truecolor" | "24bit" => Colours::True,
            _ => Colours::Indexed,
        };
        Self { colours, is_ascii, is_basic: is_ascii || term == "linux" || term == "ansi" }
    }

    /// The built-in theme that suits it. This may ask the terminal, and wait for its answer.
    pub fn theme(&self) -> &'static str {
        if self.colours == Colours::None || self.is_basic {
            return "terminal";
        }
        // An answer that came after we gave up would be read as keys, so a far terminal gets longer.
        let mut options = QueryOptions::default();
        options.timeout =
            Duration::from_millis(if variable("SSH_TTY").is_empty() { 250 } else { 2000 });
        let is_light = match terminal_colorsaurus::theme_mode(options) {
            Ok(mode) => mode == ThemeMode::Light,
            Err(_) => matches!(variable("COLORFGBG").rsplit(';').next(), Some("7" | "15")),
        };
        if is_light { "light" } else { "dark" }
    }
}
