//! Times as models and people type them.

use jiff::{Timestamp, civil::DateTime, fmt::rfc2822, tz::TimeZone};
use regex::regex;

/// Forms in which day and month cannot be confused. `03/02/2026` is left unread.
const CIVIL_FORMS: [&str; 12] = [
    "%Y/%m/%d %H:%M:%S",
    "%Y/%m/%d %H:%M",
    "%d.%m.%Y %H:%M:%S",
    "%d.%m.%Y %H:%M",
    "%Y%m%d-%H%M%S",
    "%Y%m%d-%H%M",
    "%d %B %Y %H:%M",
    "%d %b %Y %H:%M",
    "%B %d, %Y %H:%M",
    "%b %d, %Y %H:%M",
    "%B %d, %Y %I:%M %p",
    "%Y-%m-%d %I:%M %p",
];

/// A time with no zone of its own is taken to be in `local`.
pub fn parse(text: &str, local: &TimeZone) -> Option<Timestamp> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || "`[]".contains(c));
    let text = regex!(r"(?i)\s+([+-]\d\d:?\d\d)$").replace(text, "$1");
    if let Ok(time) = text.parse() {
        return Some(time);
    }
    if let Ok(zoned) = rfc2822::parse(&text) {
        return Some(zoned.timestamp());
    }
    let in_utc = regex!(r"(?i)\s*\(?(UTC|GMT)\)?$").find(&text);
    let (text, zone) = match in_utc {
        Some(suffix) => (&text[..suffix.start()], &TimeZone::UTC),
        None => (&*text, local),
    };
    let by_form = CIVIL_FORMS.iter().find_map(|form| DateTime::strptime(form, text).ok());
    zone.to_timestamp(by_form.or_else(|| text.parse().ok())?).ok()
}

/// Splits off the time that opens a log line, if one does.
pub fn split_leading<'a>(line: &'a str, local: &TimeZone) -> (Option<Timestamp>, &'a str) {
    let leading = regex!(
        r"(?i)^\[?(?:\d{4}[-/]\d\d[-/]\d\d|\d\d\.\d\d\.\d{4})[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z| ?[+-]\d\d:?\d\d| UTC)?\]?"
    );
    match leading.find(line).and_then(|found| Some((parse(found.as_str(), local)?, found.end()))) {
        Some((time, end)) => (Some(time), line[end..].trim_start_matches([' ', '\t', '|', ':'])),
        None => (None, line),
    }
}

/// Seconds or milliseconds since 1970, told apart by size.
pub fn from_epoch(number: i64) -> Option<Timestamp> {
    let milliseconds = if number < 100_000_000_000 { number.checked_mul(1000)? } else { number };
    Timestamp::from_millisecond(milliseconds).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_names_the_same_moment() {
        let local = TimeZone::fixed(jiff::tz::offset(2));
        for text in [
            "2026-03-02T09:14:00Z",
            "2026-03-02t09:14:00z",
            "2026-03-02 10:14:00 +01:00",
            "`2026-03-02 11:14`",
            "2026-03-02 09:14 UTC",
            "2026/03/02 11:14",
            "02.03.2026 11:14",
            "20260302-1114",
            "20260302-111400",
            "March 2, 2026 11:14",
            "Mon, 02 Mar 2026 09:14:00 GMT",
        ] {
            assert_eq!(parse(text, &local), "2026-03-02T09:14:00Z".parse().ok(), "{text}");
        }
    }

    #[test]
    fn an_ambiguous_date_is_not_guessed() {
        assert_eq!(parse("03/02/2026 09:14", &TimeZone::UTC), None);
    }
}
