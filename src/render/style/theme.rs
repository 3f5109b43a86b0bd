//! Themes: TOML files, built in from `themes/` or kept by the user.

use std::path::Path;

use ratatui::style::{Color, Modifier, Style};
use serde::{Deserialize, Deserializer, de};

use super::highlight::Token;
use crate::{
    domain::{
        error::{Error, Result},
        text::{nearest, suggesting},
    },
    formats::typed_toml,
    render::view::phrases::Tone,
    system::files,
};

const BUILT_IN: [(&str, &str); 7] = [
    ("dark", include_str!("../../../themes/dark.toml")),
    ("light", include_str!("../../../themes/light.toml")),
    ("high-contrast", include_str!("../../../themes/high-contrast.toml")),
    ("colour-blind", include_str!("../../../themes/colour-blind.toml")),
    ("terminal", include_str!("../../../themes/terminal.toml")),
    ("gruvbox", include_str!("../../../themes/gruvbox.toml")),
    ("catppuccin", include_str!("../../../themes/catppuccin.toml")),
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
    ($table:ident, $written:ident: $($key:ident),*) => {
        #[derive(Debug, Clone, Default)]
        pub struct $table {
            $(pub $key: Style),*
        }

        /// As a file has it, where any key may be left out.
        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        struct $written {
            $(#[serde(deserialize_with = "style")] $key: Option<Style>),*
        }

        impl $table {
            fn take(&mut self, written: $written, colours: Colours) {
                $(self.$key = written.$key.map_or(self.$key, |style| colours.fit(style));)*
            }
        }
    };
}

styles!(Interface, WrittenInterface: text, muted, border, heading, accent, selection, good, warn, bad);
styles!(Diff, WrittenDiff: file, hunk, added, removed, added_word, removed_word, found);
styles!(Syntax, WrittenSyntax: keyword, string, comment, constant, function, kind);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    /// The built-in theme that gives whatever this one leaves out.
    extends: Option<String>,
    interface: WrittenInterface,
    diff: WrittenDiff,
    syntax: WrittenSyntax,
}

#[derive(Debug, Clone, Default)]
pub struct Theme {
    pub name: String,
    pub ui: Interface,
    pub diff: Diff,
    syntax: Syntax,
}

/// Every theme by name, the user's own among them. One that cannot be read says why.
#[derive(Default)]
pub struct Gallery(pub Vec<(String, Result<Theme>)>);

impl Gallery {
    /// A file in `folder` takes the place of a built-in theme of the same name.
    pub fn with_own(folder: &Path, colours: Colours) -> Self {
        let mut all = Self::built_in(colours).0;
        for path in files::list(folder, 0, &|_| false)
            .files
            .iter()
            .filter(|path| files::has_extension(path, "toml"))
        {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            let theme =
                Theme::load(path, colours).map(|theme| Theme { name: name.clone(), ..theme });
            all.retain(|(known, _)| *known != name);
            all.push((name, theme));
        }
        Self(all)
    }

    pub fn built_in(colours: Colours) -> Self {
        let read = |(name, text): (&str, &str)| {
            let written = typed_toml::parse(text, name, "choose another theme")?;
            Ok(Theme { name: name.to_owned(), ..Theme::default() }.with(written, colours))
        };
        Self(BUILT_IN.map(|theme| (theme.0.to_owned(), read(theme))).into())
    }

    pub fn named(&self, name: &str) -> Result<Theme> {
        let names = || self.0.iter().map(|(name, _)| name.as_str());
        let found = self.0.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, theme)| theme.clone()).unwrap_or_else(|| {
            let choose = format!("choose one of {}", names().collect::<Vec<_>>().join(", "));
            let choose = suggesting(nearest(name, names()), &choose);
            Err(Error::usage(format!("there is no theme named `{name}`"), choose))
        })
    }
}

impl Theme {
    fn load(path: &Path, colours: Colours) -> Result<Self> {
        let text = files::read_text(path).map_err(|error| Error::unreadable(path, &error))?;
        let (file, next_step) = (
            path.display().to_string(),
            "correct that line; docs/configuration.md describes themes",
        );
        let written: Written = typed_toml::parse(&text, &file, next_step)?;
        let base = Gallery::built_in(colours).named(written.extends.as_deref().unwrap_or("dark"));
        let base = base.map_err(|error| {
            Error::usage(format!("{file}, `extends`: {}", error.message), error.next_step)
        })?;
        Ok(base.with(written, colours))
    }

    fn with(mut self, written: Written, colours: Colours) -> Self {
        self.ui.take(written.interface, colours);
        self.diff.take(written.diff, colours);
        self.syntax.take(written.syntax, colours);
        self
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
    fn fit(self, style: Style) -> Style {
        let [fg, bg] = [style.fg, style.bg].map(|colour| self.nearest(colour?));
        Style { fg, bg, ..style }
    }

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

fn style<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Style>, D::Error> {
    let text = String::deserialize(deserializer)?;
    let colour = |word: &str| {
        word.parse::<Color>().map_err(|_| de::Error::custom(format!("`{word}` is not a colour")))
    };
    let mut words = text.split_whitespace();
    let mut style = Style::new();
    while let Some(word) = words.next() {
        style = match Modifier::from_name(&word.to_uppercase()) {
            Some(modifier) => style.add_modifier(modifier),
            None if word.eq_ignore_ascii_case("on") => {
                style.bg(colour(words.next().unwrap_or_default())?)
            }
            None => style.fg(colour(word)?),
        };
    }
    Ok(Some(style))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn added_and_removed_lines_differ_in_every_theme_that_has_colour() {
        for (name, _) in BUILT_IN {
            for colours in [Colours::Indexed, Colours::True] {
                let diff = Gallery::built_in(colours).named(name).unwrap().diff;
                assert_ne!(diff.added, diff.removed, "{name} {colours:?}");
            }
        }
    }

    #[test]
    fn without_colour_the_emphasis_remains() {
        let theme = Gallery::built_in(Colours::None).named("DARK").unwrap();
        assert_eq!(theme.diff.added_word, Style::new().add_modifier(Modifier::UNDERLINED));
    }

    /// As WCAG 2 defines it.
    fn contrast(pair: [Color; 2]) -> f64 {
        let [a, b] = pair.map(|colour| {
            let Color::Rgb(red, green, blue) = colour else {
                panic!("{colour} is the terminal's to choose")
            };
            let linear = |part: u8| match f64::from(part) / 255.0 {
                dark @ ..=0.04045 => dark / 12.92,
                light => ((light + 0.055) / 1.055).powf(2.4),
            };
            0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) + 0.05
        });
        a.max(b) / a.min(b)
    }

    #[test]
    fn all_text_can_be_read_on_every_background_that_it_meets() {
        let mut faint = Vec::new();
        for (name, theme) in
            Gallery::built_in(Colours::True).0.into_iter().filter(|(name, _)| name != "terminal")
        {
            let Theme { ui, diff, syntax: code, .. } = theme.unwrap();
            let (least, least_on_tint) =
                if name == "high-contrast" { (7.0, 7.0) } else { (4.5, 3.0) };
            let inks = [
                ui.muted,
                ui.heading,
                ui.accent,
                ui.good,
                ui.warn,
                ui.bad,
                code.keyword,
                code.string,
                code.comment,
                code.constant,
                code.function,
                code.kind,
            ];
            let tints =
                [ui.selection, diff.added, diff.removed, diff.added_word, diff.removed_word];
            let plain = inks
                .iter()
                .chain(&tints)
                .chain([&ui.text, &diff.file, &diff.hunk, &diff.found])
                .map(|style| (*style, least));
            let tinted =
                tints.iter().flat_map(|tint| inks.map(|ink| (tint.patch(ink), least_on_tint)));
            for (style, least) in plain.chain(tinted) {
                let style = ui.text.patch(style);
                let pair = [style.fg.unwrap(), style.bg.unwrap()];
                faint.extend((contrast(pair) < least).then(|| {
                    format!("{name}: {} on {} is {:.1}", pair[0], pair[1], contrast(pair))
                }));
            }
        }
        assert_eq!(faint, [""; 0]);
    }

    #[test]
    fn the_colour_blind_theme_tells_things_apart_by_blue_against_yellow() {
        let Theme { ui, diff, .. } =
            Gallery::built_in(Colours::True).named("colour-blind").unwrap();
        let is_bluish =
            |colour| matches!(colour, Some(Color::Rgb(red, green, blue)) if blue > red.max(green));
        for (yes, no) in [
            (ui.good.fg, ui.bad.fg),
            (diff.added.bg, diff.removed.bg),
            (diff.added_word.bg, diff.removed_word.bg),
        ] {
            assert!(is_bluish(yes) && !is_bluish(no));
        }
    }
}
