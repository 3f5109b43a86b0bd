//! The one way in which outside text reaches a terminal.

use std::{borrow::Cow, fmt};

/// One line of text in which control and bidirectional characters have become visible marks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Printable<'a>(Cow<'a, str>);

impl<'a> Printable<'a> {
    pub fn new(text: &'a str) -> Self {
        if !text.contains(is_hidden) {
            return Self(text.into());
        }
        let mut shown = String::with_capacity(text.len());
        for character in text.chars() {
            match character {
                '\t' => shown.push_str("    "),
                '\0'..='\x1f' => shown.extend(char::from_u32(0x2400 + u32::from(character))),
                _ if is_hidden(character) => {
                    shown.push_str(&format!("<U+{:04X}>", u32::from(character)))
                }
                _ => shown.push(character),
            }
        }
        Self(shown.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Joiners and variation selectors stay, since emoji and several scripts need them.
fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}' | '\u{2066}'..='\u{2069}' | '\u{feff}'
        )
}

/// As [`Printable`], for text that keeps its line breaks.
pub fn lines(text: &str) -> String {
    text.lines().map(|line| Printable::new(line).to_string()).collect::<Vec<_>>().join("\n")
}

/// The same JSON, with an escape for each such character that the format lets stand in a string.
pub fn json(document: &str) -> Cow<'_, str> {
    let needs_escape = |character| character > '~' && is_hidden(character);
    if !document.contains(needs_escape) {
        return document.into();
    }
    let mut escaped = String::with_capacity(document.len());
    for character in document.chars() {
        match needs_escape(character) {
            true => escaped.push_str(&format!("\\u{:04x}", u32::from(character))),
            false => escaped.push(character),
        }
    }
    escaped.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_direction_overrides_become_marks() {
        assert_eq!(Printable::new("a\x1b[2J\u{9b}\u{202e}b\n").as_str(), "a␛[2J<U+009B><U+202E>b␊");
        assert_eq!(Printable::new("注文 👩‍💻").as_str(), "注文 👩‍💻");
    }
}
