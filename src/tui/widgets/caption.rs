//! The text and place of a finding in a list, cut so that no two lines read the same.

use std::collections::HashMap;

use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use super::row::Row;
use crate::{
    domain::{findings::finding::Finding, text::clipped},
    render::clock::Clock,
};

const WIDEST_PLACE: usize = 22;
/// How many columns must be left for the part in which a text differs from its neighbours.
const TELLING: usize = 16;

#[derive(Debug, Default)]
pub struct Caption {
    text: String,
    /// In bytes, the words at its start that another line begins with too.
    shared: usize,
    /// Its file and line, or its time; or what else tells it from a line with the same text.
    pub place: String,
}

impl Caption {
    pub fn all<'a>(
        lines: impl IntoIterator<Item = (String, &'a Finding)>,
        clock: &Clock,
    ) -> Vec<Self> {
        let lines: Vec<_> =
            lines.into_iter().map(|(text, finding)| (text, places(finding, clock))).collect();
        let mut uses: HashMap<(&str, &str), usize> = HashMap::new();
        for (text, places) in &lines {
            places.iter().for_each(|place| *uses.entry((text, place)).or_default() += 1);
        }
        let mut sorted: Vec<&str> = lines.iter().map(|(text, _)| &**text).collect();
        sorted.sort_unstable();
        sorted.dedup();
        let caption = |(text, places): &(String, Vec<String>)| {
            let at = sorted.partition_point(|other| *other < text.as_str());
            let neighbours = sorted[..at].last().into_iter().chain(sorted.get(at + 1));
            let shared = neighbours.map(|other| shared_words(text, other)).max().unwrap_or(0);
            let place = places.iter().find(|place| uses[&(text.as_str(), place.as_str())] == 1);
            Self { text: text.clone(), shared, place: place.cloned().unwrap_or_default() }
        };
        lines.iter().map(caption).collect()
    }

    /// A whole line: `lead`, the text, and `aside` at the right margin.
    pub fn after(&self, lead: Row, style: Style, aside: Row, width: usize) -> Row {
        let room = width.saturating_sub(lead.width() + aside.width() + 3);
        lead.put(self.within(room), style).with_right(aside, width)
    }

    /// Gives up the middle of a shared start, if that would hide where the text differs.
    fn within(&self, room: usize) -> String {
        let (shared, own) = self.text.split_at(self.shared);
        let kept = room.saturating_sub(own.width() + 1).max(room / 4);
        if self.text.width() <= room || shared.width() + TELLING <= room || shared.width() <= kept {
            return self.text.clone();
        }
        format!("{} {own}", clipped(shared, kept))
    }
}

/// Ways to say where it is, the briefest first.
fn places(finding: &Finding, clock: &Clock) -> Vec<String> {
    let mut places = Vec::new();
    if finding.hunk.is_some() {
        let (name, line) = (finding.location.file_name(), finding.location.line);
        let line = format!(":{line}");
        let fitted = |path: &str| clipped(path, WIDEST_PLACE - line.len()) + &line;
        let folders = finding.location.file.rsplit('/').skip(1);
        places.push(fitted(name));
        places.extend(folders.enumerate().map(|(depth, folder)| {
            fitted(&format!("{folder}/{}{name}", if depth == 0 { "" } else { "…/" }))
        }));
    } else {
        places.push(clock.short_or_blank(finding.time));
    }
    places.push(finding.id.to_string());
    places
}

fn shared_words(text: &str, other: &str) -> usize {
    let is_break = |c: char| matches!(c, ' ' | '.' | '_' | '/' | '(');
    let pairs = text.split_inclusive(is_break).zip(other.split_inclusive(is_break));
    pairs.take_while(|(a, b)| a == b).map(|(word, _)| word.len()).sum()
}

#[cfg(test)]
mod tests {
    use jiff::{Timestamp, tz::TimeZone};

    use super::*;
    use crate::domain::{change::HunkId, digest::Digest, findings::rule::Rule, location::Location};

    fn captions(lines: &[(&str, &str)]) -> Vec<Caption> {
        let finding = |&(file, text): &(&str, &str)| Finding {
            hunk: Some(HunkId(Digest::of(text))),
            ..Finding::new(Rule::Stub, Location::new(file, 7), text, text, "")
        };
        let findings: Vec<_> = lines.iter().map(finding).collect();
        let clock = Clock { now: Timestamp::UNIX_EPOCH, zone: TimeZone::UTC };
        Caption::all(findings.iter().map(|found| (found.message.clone(), found)), &clock)
    }

    #[test]
    fn a_long_shared_start_gives_way_to_what_differs() {
        let start = "`a refund of the whole order is paid at once` no longer checks";
        let texts = ["the amount", "the currency"].map(|end| format!("{start} {end}"));
        let all = captions(&[("a.py", &texts[0]), ("a.py", &texts[1])]);
        assert_eq!(all[0].within(30), "`a refund of the whole… amount");
        assert_eq!(all[1].within(30), "`a refund of the who… currency");
        assert_eq!(all[0].within(80), texts[0]);
    }

    #[test]
    fn a_place_is_short_and_grows_only_to_tell_equal_texts_apart() {
        let long = "deep/down/a_very_long_name_for_one_small_file.py";
        let all = captions(&[("a/x/mod.rs", "Stub"), ("b/x/mod.rs", "Stub"), (long, "Stub")]);
        let places: Vec<_> = all.iter().map(|caption| &caption.place).collect();
        assert_eq!(places, ["a/…/mod.rs:7", "b/…/mod.rs:7", "a_very_long_name_fo…:7"]);
    }
}
