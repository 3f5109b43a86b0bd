//! che's bindings, decision lines and reports.

use jiff::{Timestamp, tz::TimeZone};
use regex::regex;
use serde_json::Value;

use crate::{
    domain::{digest::Digest, harness::che::CheRecord, location::Location, text::one_line},
    formats::time,
};

const LONGEST_SUMMARY: usize = 200;

/// The checkout that a `.binding.json` claims.
pub fn bound_path(binding: &str) -> Option<String> {
    Some(serde_json::from_str::<Value>(binding).ok()?.get("path")?.as_str()?.to_owned())
}

/// The keys of `data` are not specified, so all are shown and none is interpreted. A line with no
/// time of its own takes `written`.
pub fn decision(line: &str, location: Location, written: Timestamp) -> Option<CheRecord> {
    let fields: Value = serde_json::from_str(line).ok()?;
    let event = fields.get("event")?.as_str()?.to_uppercase();
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let data: Vec<String> = match &fields["data"] {
        Value::Object(data) => {
            data.iter().map(|(key, value)| format!("{key}: {}", plain(value))).collect()
        }
        Value::Null => Vec::new(),
        other => vec![plain(other)],
    };
    let spec = fields["spec_id"].as_str().map(|id| format!("spec: {id}"));
    let parts: Vec<_> = data.into_iter().chain(spec).collect();
    let time = fields["ts"].as_str().and_then(|ts| time::parse(ts, &TimeZone::UTC));
    Some(CheRecord {
        id: Digest::of(line),
        time: time.unwrap_or(written),
        event,
        summary: one_line(&parts.join(", "), LONGEST_SUMMARY),
        text: parts.join("\n"),
        location,
    })
}

/// A report has no template. Its line about a verdict stands for it, else its first line.
pub fn report(text: &str, location: Location, written: Timestamp) -> CheRecord {
    let lines = || {
        text.lines()
            .map(|line| line.trim_matches(['#', '*', '-', '>', ' ', '\t']))
            .filter(|line| !line.is_empty())
    };
    let lead = lines()
        .find(|line| regex!(r"(?i)^\W*verdict\W+\w").is_match(line))
        .or_else(|| lines().next());
    let related = location.file.rsplit('/').nth(1).unwrap_or_default();
    let stamp = regex!(r"^\d{8}-\d{6}").find(location.file_name());
    CheRecord {
        id: Digest::of(&*location.file),
        time: stamp
            .and_then(|stamp| time::parse(stamp.as_str(), &TimeZone::UTC))
            .unwrap_or(written),
        event: "REPORT".to_owned(),
        summary: one_line(
            &format!("{related}: {}", lead.unwrap_or_default().replace("**", "")),
            LONGEST_SUMMARY,
        ),
        text: text.to_owned(),
        location,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Option<(String, String, i64)> {
        let found = decision(line, Location::new("log", 1), Timestamp::UNIX_EPOCH)?;
        Some((found.event, found.summary, found.time.as_second()))
    }

    #[test]
    fn any_payload_is_shown() {
        let line = r#"{"data":{"why":"late","n":2},"event":"Spec","spec_id":"notes","ts":"1970-01-01T00:01:00Z"}"#;
        assert_eq!(read(line), Some(("SPEC".into(), "n: 2, why: late, spec: notes".into(), 60)));
        assert_eq!(
            read(r#"{"data":[1],"event":"X","spec_id":null}"#),
            Some(("X".into(), "[1]".into(), 0))
        );
        assert_eq!(read(r#"{"data":{}}"#), None);
    }

    #[test]
    fn a_report_is_known_by_its_verdict_and_dated_by_its_name() {
        let at = Location::new("reports/T2/19700101-000100-pair-review.md", 1);
        let found = report("# Review\n\n**Verdict:** no PASS can be given\n", at, Timestamp::MAX);
        assert_eq!(
            (&*found.summary, found.time.as_second()),
            ("T2: Verdict: no PASS can be given", 60)
        );
    }
}
