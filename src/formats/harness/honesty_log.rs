//! The honesty log, whose entries may be blocks, single lines or JSON lines, in any mixture.

use jiff::tz::TimeZone;
use regex::regex;
use serde_json::{Map, Value};

use crate::{
    domain::{harness::warning::HarnessWarning, not_read::SkippedLines},
    formats::time,
};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct HonestyLog {
    pub warnings: Vec<HarnessWarning>,
    pub skipped: SkippedLines,
}

pub fn parse(text: &str, local: &TimeZone) -> HonestyLog {
    let mut parser = Parser { log: HonestyLog::default(), block: None, local };
    for (line, number) in text.lines().zip(1..) {
        parser.take(line, number);
    }
    parser.log
}

struct Parser<'a> {
    log: HonestyLog,
    /// What the header of the open block says of the warnings below it.
    block: Option<HarnessWarning>,
    local: &'a TimeZone,
}

impl Parser<'_> {
    fn take(&mut self, raw: &str, number: u32) {
        let line = raw.trim();
        let is_decoration = line.starts_with('#') || !line.contains(char::is_alphanumeric);
        if line.starts_with('{') {
            self.block = None;
            return self.take_json(line, number);
        }
        if is_decoration {
            return;
        }
        let (time, rest) = time::split_leading(line, self.local);
        let (task, rest) = split_task(rest);
        let entry = HarnessWarning { line: number, time, task, ..HarnessWarning::default() };
        let header = regex!(r"(?i)^honesty (?:check )?warnings? for check-?in:?\s*(.*?):?$");
        let suggestion = regex!(r"(?i)^(?:suggestion|предложение|совет)\s*:\s*(.*)");

        if let Some(header) = header.captures(rest) {
            let checkin = header[1].trim_matches(['"', '“', '”', '«', '»']).to_owned();
            // A time and a task may stand on a line of their own above the header.
            let above = self.block.take().filter(|above| above.checkin.is_none());
            let entry = above.filter(|_| time.is_none()).unwrap_or(entry);
            self.block = Some(HarnessWarning { checkin: Some(checkin), ..entry });
        } else if rest.is_empty() {
            self.block = Some(entry);
        } else if let (Some(suggestion), Some(last)) =
            (suggestion.captures(rest), self.log.warnings.last_mut())
        {
            last.suggestion = Some(suggestion[1].to_owned());
        } else if let Some(text) = rest.strip_prefix('⚠') {
            let text = text.trim_start_matches(['\u{fe0f}', ' ']).to_owned();
            let context = self.block.clone().filter(|_| time.is_none()).unwrap_or(entry);
            self.log.warnings.push(HarnessWarning { line: number, text, ..context });
        } else if let (true, None, Some(last)) =
            (raw.starts_with([' ', '\t']), time, self.last_in_block())
        {
            let wrapped = last.suggestion.as_mut().unwrap_or(&mut last.text);
            *wrapped = format!("{wrapped} {line}");
        } else if !is_audit_line(rest) && !is_title(line) {
            self.take_one_line(entry, rest);
        }
    }

    fn last_in_block(&mut self) -> Option<&mut HarnessWarning> {
        let header = self.block.as_ref()?.line;
        self.log.warnings.last_mut().filter(|last| last.line > header)
    }

    /// Text in no known form is shown as it is: the log has no fixed syntax.
    fn take_one_line(&mut self, entry: HarnessWarning, rest: &str) {
        self.block = None;
        let quoted = regex!(r#"^["“«](.*?)["”»][\s:|—–-]+(?:⚠\x{fe0f}?\s*)?(\S.*)$"#);
        let (checkin, text) = match quoted.captures(rest) {
            Some(parts) => (Some(parts[1].to_owned()), parts[2].to_owned()),
            None => (None, rest.to_owned()),
        };
        self.log.warnings.push(HarnessWarning { checkin, text, ..entry });
    }

    fn take_json(&mut self, line: &str, number: u32) {
        let Ok(object) = serde_json::from_str::<Map<String, Value>>(line) else {
            return self.log.skipped.add(number);
        };
        let time = field(&object, &["time", "timestamp", "ts", "date"]).and_then(|time| {
            let from_text = time.as_str().and_then(|text| time::parse(text, self.local));
            from_text.or_else(|| time::from_epoch(time.as_i64()?))
        });
        let entry = HarnessWarning {
            line: number,
            time,
            task: text_field(&object, &["task", "taskid"]),
            checkin: text_field(&object, &["checkin", "checkintext", "claim"]),
            text: String::new(),
            suggestion: text_field(&object, &["suggestion", "fix"]),
        };
        let texts = ["warnings", "warning", "message", "msg", "text", "reason"];
        let listed = match field(&object, &texts) {
            Some(Value::Array(items)) => items.as_slice(),
            Some(item) => std::slice::from_ref(item),
            None if is_audit_line(line) => return,
            None => return self.log.skipped.add(number),
        };
        for item in listed {
            let (text, suggestion) = match item {
                Value::Object(item) => {
                    (text_field(item, &texts), text_field(item, &["suggestion"]))
                }
                _ => (item.as_str().map(str::to_owned), None),
            };
            let suggestion = suggestion.or_else(|| entry.suggestion.clone());
            match text {
                Some(text) if is_audit_line(&text) => {}
                Some(text) => {
                    self.log.warnings.push(HarnessWarning { text, suggestion, ..entry.clone() });
                }
                None => self.log.skipped.add(number),
            }
        }
    }
}

fn split_task(text: &str) -> (Option<String>, &str) {
    let task =
        regex!(r"(?i)^\[?(?:task[:= ]\s*([\w.-]*\d)|([a-z]{1,8}-\d[\d.]*|t\d+))\]?(?:[\s:|]+|$)");
    match task.captures(text) {
        Some(found) => {
            let name = found.get(1).or(found.get(2)).map(|name| name.as_str().to_owned());
            (name, &text[found[0].len()..])
        }
        None => (None, text),
    }
}

fn is_audit_line(text: &str) -> bool {
    regex!(r#"(?i)(?:^|["”»]\s*)check-?in[ _]verified\b"#).is_match(text)
}

fn is_title(line: &str) -> bool {
    regex!(r"(?i)^\W*honesty[ -](?:check )?(?:warnings?|log)(?:[ .]log)?\W*$").is_match(line)
}

/// The first of `names` that is present, whatever its letter case or word separators.
fn field<'a>(object: &'a Map<String, Value>, names: &[&str]) -> Option<&'a Value> {
    names.iter().find_map(|name| {
        let is_named = |key: &str| key.replace(['_', '-'], "").eq_ignore_ascii_case(name);
        object.iter().find(|(key, value)| is_named(key) && !value.is_null()).map(|(_, value)| value)
    })
}

fn text_field(object: &Map<String, Value>, names: &[&str]) -> Option<String> {
    field(object, names).map(|value| value.as_str().map_or_else(|| value.to_string(), Into::into))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn warnings(text: &str) -> Vec<HarnessWarning> {
        parse(text, &TimeZone::UTC).warnings
    }

    #[test]
    fn the_three_forms_say_the_same() {
        let expected = HarnessWarning {
            line: 0,
            time: "2026-03-02T09:14:00Z".parse().ok(),
            task: Some("T-4".into()),
            checkin: Some("rounding done".into()),
            text: "no test run found".into(),
            suggestion: None,
        };
        for form in [
            "2026-03-02T09:14:00Z T-4 \"rounding done\" no test run found",
            "[2026-03-02 09:14] [T-4]\nHONESTY CHECK WARNINGS FOR CHECKIN \"rounding done\":\n\n⚠️ no test\n  run found",
            r#"{"ts":"2026-03-02T09:14:00Z","task_id":"T-4","checkin":"rounding done","warning":"no test run found"}"#,
            r#"{"Time":1772442840,"Task":"T-4","checkIn":"rounding done","warnings":[{"message":"no test run found"}]}"#,
        ] {
            let found: Vec<_> =
                warnings(form).into_iter().map(|w| HarnessWarning { line: 0, ..w }).collect();
            assert_eq!(found, std::slice::from_ref(&expected), "{form}");
        }
    }

    #[test]
    fn each_warning_of_a_block_keeps_its_own_suggestion() {
        let found = warnings(
            "Honesty check warnings for checkin \"x\":\n⚠ one\n  Suggestion: fix it\n⚠ Тест пуст\n",
        );
        let seen: Vec<_> =
            found.iter().map(|w| (w.line, &*w.text, w.suggestion.as_deref())).collect();
        assert_eq!(seen, [(2, "one", Some("fix it")), (4, "Тест пуст", None)]);
    }

    #[test]
    fn titles_and_audit_lines_are_not_warnings() {
        let log = "# Log\nHonesty warnings\n-----\n2026-03-02T09:14:00Z T-4 checkin verified\n";
        assert_eq!(parse(log, &TimeZone::UTC), HonestyLog::default());
    }

    #[test]
    fn broken_json_is_counted_and_the_rest_is_read() {
        let log = parse("{\"warning\": \"cut\nevidence file is empty\n", &TimeZone::UTC);
        assert_eq!(log.warnings[0].text, "evidence file is empty");
        assert_eq!(log.skipped.report("log", "").unwrap().what, "1 line of log (line 1)");
    }
}
