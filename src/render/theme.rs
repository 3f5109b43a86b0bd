//! Themes, which are TOML files under `themes/`, built into the binary.

use ratatui::style::{Color, Modifier, Style};
use serde::{Deserialize, Deserializer, de};

use super::{highlight::Token, phrases::Tone};
use crate::domain::error::{Error, Result};

const BUILT_IN: [(&str, &str); 3] = [
    ("dark", include_str!("../../themes/dark.toml")),
    ("light", include_str!("../../themes/light.toml")),
    ("terminal", include_str!("../../themes/terminal.toml")),
];

/// What the terminal can show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Colours {
    None,
    Indexed,
    True,
}

/// Declares a table of a theme file, each key of which is a style.
macro_rules! styles {
    ($table:ident: $($key:ident),*) => {
        #[derive(Debug, Clone, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $table {
            $(#[serde(deserialize_with = "style")] pub $key: Style),*
        }

        impl $table {
            fn styles(&mut self) -> impl Iterator<Item = &mut Style> {
                [$(&mut self.$key),*].into_iter()
            }
        }
    };
}

styles!(Interface: text, muted, border, heading, accent, selection, good, warn, bad);
styles!(Diff: file, hunk, added, removed, added_word, removed_word, found);
styles!(Syntax: keyword, string, comment, constant, function, kind);

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theme {
    #[serde(rename = "interface")]
    pub ui: Interface,
    pub diff: Diff,
    syntax: Syntax,
}

impl Theme {
    pub fn named(name: Option<&str>, colours: Colours) -> Result<Self> {
        let name = name.unwrap_or(if colours == Colours::None { "terminal" } else { "dark" });
        let choose = || format!("choose one of {}", BUILT_IN.map(|(name, _)| name).join(", "));
        let (_, text) = (BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)))
            .ok_or_else(|| Error::usage(format!("there is no theme named `{name}`"), choose()))?;
        let mut theme: Self = toml::from_str(text)
            .map_err(|error| Error::usage(format!("theme {name}: {error}"), choose()))?;
        for style in theme.ui.styles().chain(theme.diff.styles()).chain(theme.syntax.styles()) {
            style.fg = style.fg.and_then(|colour| colours.nearest(colour));
            style.bg = style.bg.and_then(|colour| colours.nearest(colour));
        }
        Ok(theme)
    }

    pub fn tone(&self, tone: Tone) -> Style {
        match tone {
            Tone::Plain => Style::new(),
            Tone::Muted => self.ui.muted,
            Tone::Good => self.ui.good,
            Tone::Warn => self.ui.warn,
            Tone::Bad => self.ui.bad,
        }
    }

    pub fn token(&self, token: Token) -> Style {
        match token {
            Token::Keyword => self.syntax.keyword,
            Token::String => self.syntax.string,
            Token::Comment => self.syntax.comment,
            Token::Constant => self.syntax.constant,
            Token::Function => self.syntax.function,
            Token::Kind => self.syntax.kind,
        }
    }
}

impl Colours {
    fn nearest(self, colour: Color) -> Option<Color> {
        match (self, colour) {
            (Self::None, _) => None,
            (Self::Indexed, Color::Rgb(red, green, blue)) => {
                Some(Color::Indexed(xterm_index([red, green, blue])))
            }
            _ => Some(colour),
        }
    }
}

/// The nearest of xterm's 24 greys, or of its 6×6×6 cube. A faint tint is rounded up, not lost:
/// it is all that tells an added line's background from a removed one's.
fn xterm_index(rgb: [u8; 3]) -> u8 {
    let [red, green, blue] = rgb;
    let (least, most) = (red.min(green).min(blue), red.max(green).max(blue));
    if most - least < 14 || (most == blue && most - least < 32) {
        return 232 + ((least / 2 + most / 2).saturating_sub(3) / 10).min(23);
    }
    let level = |part: u8| match part {
        _ if most < 115 => u8::from(part == most),
        _ if least > 215 => 4 + u8::from(part == most),
        ..48 => 0,
        48..115 => 1,
        _ => (part - 35) / 40,
    };
    16 + 36 * level(red) + 6 * level(green) + level(blue)
}

fn style<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Style, D::Error> {
    let text = String::deserialize(deserializer)?;
    let colour = |word: &str| {
        word.parse::<Color>().map_err(|_| de::Error::custom(format!("`{word}` is not a colour")))
    };
    let mut words = text.split_whitespace();
    let mut style = Style::new();
    while let Some(word) = words.next() {
        style = match Modifier::from_name(&word.to_uppercase()) {
            Some(modifier) => style.add_modifier(modifier),
            None if word == "on" => style.bg(colour(words.next().unwrap_or_default())?),
            None => style.fg(colour(word)?),
        };
    }
    Ok(style)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn added_and_removed_lines_differ_in_every_theme_that_has_colour() {
        for (name, _) in BUILT_IN {
            for colours in [Colours::Indexed, Colours::True] {
                let diff = Theme::named(Some(name), colours).unwrap().diff;
                assert_ne!(diff.added, diff.removed, "{name} {colours:?}");
            }
        }
    }

    #[test]
    fn without_colour_the_emphasis_remains() {
        let theme = Theme::named(Some("DARK"), Colours::None).unwrap();
        assert_eq!(theme.diff.added_word, Style::new().add_modifier(Modifier::UNDERLINED));
    }
}
