//! Text as people really save it.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use regex::regex;

/// Reads a typed file. A BOM, colour codes and padding are dropped, a no-break space is a space,
/// and every line ends in `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let text = detected(bytes);
    let text = regex!(r"\x1b\[[0-9;]*m|\x00").replace_all(&text, "");
    text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{a0}', '\u{202f}'], " ")
}

/// Reads source code, keeping its line endings. `None` for a binary file.
pub fn decode_source(bytes: &[u8]) -> Option<String> {
    // The same test as git's.
    let is_binary = bytes[..bytes.len().min(8000)].contains(&0);
    (!is_binary)
        .then(|| str::from_utf8(bytes).map_or_else(|_| detected(bytes), Cow::from).into_owned())
}

fn detected(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // A character cut short at the very end is a write in progress, not another encoding.
    detector.feed(bytes, false);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

/// As [`quoted`], for one that may be missing.
pub fn optional(text: Option<&str>) -> String {
    text.map_or("None".to_owned(), |text| format!("Some({})", quoted(text)))
}

/// A string as it stands in hashed text. Stored hashes are made from it, so it must stay as it is.
pub fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '\0' => r"\0".to_owned(),
        '"' | '\\' | '\t' | '\r' | '\n' => c.escape_default().to_string(),
        _ if c.is_control() || matches!(c, '\u{300}'..='\u{36f}' | '\u{fe0f}') => {
            c.escape_unicode().to_string()
        }
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_saved_form_reads_the_same() {
        let utf16 = |order: fn(u16) -> [u8; 2], text: &str| -> Vec<u8> {
            text.encode_utf16().flat_map(order).collect()
        };
        for saved in [
            "a café\nb\n".as_bytes().to_vec(),
            "\u{feff}a café\r\nb\r\n".as_bytes().to_vec(),
            "\x1b[32ma\u{a0}café\x1b[0m\0\nb\n".as_bytes().to_vec(),
            b"a caf\xe9\rb\r".to_vec(),
            utf16(u16::to_le_bytes, "\u{feff}a café\r\nb\r\n"),
            utf16(u16::to_be_bytes, "\u{feff}a café\nb\n"),
        ] {
            assert_eq!(decode(&saved), "a café\nb\n");
        }
        assert_eq!(decode(&utf16(u16::to_le_bytes, "status: paused")), "status: paused");
    }

    #[test]
    fn a_character_that_is_half_written_does_not_garble_the_rest() {
        assert_eq!(decode(&["⚠ a".as_bytes(), b"\xe2\x9a"].concat()), "⚠ a\u{fffd}");
    }

    #[test]
    fn source_with_a_nul_is_binary() {
        assert_eq!(decode_source(b"\x89PNG\0\0"), None);
        assert_eq!(decode_source(b"caf\xe9\r\n").as_deref(), Some("café\r\n"));
    }
}
