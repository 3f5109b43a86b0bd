//! TOML as people type it: in other letter case, with `-` for `_`, or under a title.

use regex::regex;
use serde::de::DeserializeOwned;

use crate::domain::{
    error::{Error, Result},
    text::{nearest, suggesting},
};

/// More than any file has keys, so that only a mend that mends nothing meets it.
const MOST_MENDS: usize = 500;

/// Also returns the text as it was mended. `name` is how a message refers to the file.
pub fn parse<T: DeserializeOwned>(text: &str, name: &str, next_step: &str) -> Result<(T, String)> {
    let (mut text, mut mends) = (text.to_owned(), 0..MOST_MENDS);
    loop {
        let error = match toml::from_str(&text) {
            Ok(value) => return Ok((value, text)),
            Err(error) => error,
        };
        let span = error.span().filter(|span| text.get(span.clone()).is_some()).unwrap_or_default();
        let before = &text[..span.start];
        let (line, line_start) =
            (before.matches('\n').count() + 1, before.rfind('\n').map_or(0, |at| at + 1));
        let mut quoted = regex!("`([^`]*)`")
            .captures_iter(error.message())
            .map(|found| found.extract::<1>().1[0]);
        let typed = quoted.next().filter(|_| error.message().starts_with("unknown "));
        let meant = typed.and_then(|typed| Some((typed, nearest(typed, quoted)?)));
        match meant {
            _ if mends.next().is_none() => {}
            Some((typed, meant))
                if plain(typed) == plain(meant) && text[span.clone()].contains(typed) =>
            {
                let mended = text[span.clone()].replacen(typed, meant, 1);
                text.replace_range(span, &mended);
                continue;
            }
            None if is_title(&text, line_start) => {
                text.insert(line_start, '#');
                continue;
            }
            _ => {}
        }
        let next_step = suggesting(meant.map(|(_, meant)| meant), next_step);
        return Err(Error::usage(format!("{name}, line {line}: {}", error.message()), next_step));
    }
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace(['-', '_'], "")
}

/// Words with no sign of being a setting, or their underline, above every setting.
fn is_title(text: &str, line_start: usize) -> bool {
    let (above, rest) = text.split_at(line_start);
    let line = rest.lines().next().unwrap_or_default();
    let is_prose = regex!(r#"^\s*(?:[=-]{3,}|\p{L}[^=\[\]"':]*:?)\s*$"#).is_match(line);
    is_prose
        && above.lines().all(|line| line.trim().is_empty() || line.trim_start().starts_with('#'))
        && rest.contains('=')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        theme: String,
        time_limit: u8,
    }

    fn read(text: &str) -> Result<Sample> {
        parse(text, "a.toml", "mend it").map(|(sample, _)| sample)
    }

    #[test]
    fn case_dashes_and_a_title_change_nothing_and_values_are_left_alone() {
        let typed = "\r\nMy settings\r\n===\r\n\r\nTHEME = 'Theme'\r\n\"Time-Limit\" = 3\r\n";
        assert_eq!(read(typed).unwrap(), Sample { theme: "Theme".into(), time_limit: 3 });
    }

    #[test]
    fn a_slip_gets_a_suggestion_and_a_broken_setting_is_no_title() {
        let error = read("Title\ntime_limit = 3\nthme = 'a'").unwrap_err();
        assert!(
            error.message.starts_with("a.toml, line 3")
                && error.next_step.starts_with("did you mean `theme`?")
        );
        assert_eq!(read("volume = 3").unwrap_err().next_step, "mend it");
        for broken in ["theme: dark\ntime_limit = 3", "theme 'dark'\ntime_limit = 3", "theme dark"]
        {
            assert!(read(broken).unwrap_err().message.starts_with("a.toml, line 1"), "{broken}");
        }
    }
}
