//! An error from the model's provider, as one plain sentence.

use regex::regex;
use serde_json::Value;

use crate::domain::{agent::transcript::Turn, text::one_line};

/// Where the error leaves the turn. Older versions give no `code`.
pub fn stopped_by(code: &str, message: &str) -> Turn {
    let all = format!("{code} {message}");
    let is_too_long =
        regex!(r"(?i)context[ _]?(?:window|length|limit)|(?:prompt|input) is too long")
            .is_match(&all);
    let is_limit =
        regex!(r"(?i)(?:rate|usage)[ _]?limit|limit reached|hit your \w* ?limit|\b429\b");
    if is_limit.is_match(&all) && !is_too_long {
        return limited(code, message);
    }
    let is_sign_in = regex!(
        r"(?i)authenticat|unauthori[sz]ed|\b401\b|/login|api key|(?:access|refresh|oauth) token"
    );
    let why = if is_too_long {
        "the conversation no longer fits the model's context"
    } else if is_sign_in.is_match(&all) {
        if all.contains("expired") {
            "the sign-in has expired, so sign in again"
        } else {
            "the provider refused the sign-in, so sign in again"
        }
    } else if regex!(r"(?i)billing|credit balance|quota|\b402\b").is_match(&all) {
        "the account has run out of credit"
    } else if regex!(r"(?i)overloaded|high demand|at capacity|\b(?:503|529)\b").is_match(&all) {
        "the provider was overloaded"
    } else if regex!(r"(?i)connect|socket|timed? ?out").is_match(&all) {
        "the connection to the provider failed"
    } else if regex!(r"(?i)server[ _]?error|(?:error|status):? 5\d\d\b").is_match(&all) {
        "the provider had a fault of its own"
    } else {
        &in_its_own_words(message)
    };
    Turn::CutOff(format!("Stopped: {why}"))
}

/// A limit that lifts by itself, with the time if the message gives one.
pub fn limited(code: &str, message: &str) -> Turn {
    let names_rate = |text| regex!(r"(?i)rate[ _]?limit|\b429\b").is_match(text);
    let is_rate = names_rate(if message.is_empty() { code } else { message });
    let lifts = regex!(
        r"(?i)\b(?:resets?|try again) ((?:(?:at|in|on) )?[^\x22\n·∙]*?\d[^\x22\n·∙]*?)\s*(?:\.\s|\.?$|\.?[\x22\n·∙])"
    );
    let until =
        lifts.captures(message).map(|found| format!("; it resets {}", one_line(&found[1], 60)));
    let kind = if is_rate { "rate" } else { "usage" };
    Turn::Limited(format!("Stopped: a {kind} limit was reached{}", until.unwrap_or_default()))
}

/// The first sentence of the message, or of the one inside its JSON body.
fn in_its_own_words(message: &str) -> String {
    let (lead, body) = message.split_at(message.find(['{', '<']).unwrap_or(message.len()));
    let body = serde_json::Deserializer::from_str(body).into_iter::<Value>().next();
    let body = body.and_then(Result::ok).unwrap_or_default();
    let inner = ["/error/message", "/message", "/detail", "/error"]
        .into_iter()
        .find_map(|place| body.pointer(place)?.as_str());
    let text = regex!(r"^API Error:? *(?:\d{3}\b)?").replace(inner.unwrap_or(lead), "");
    let sentence = regex!(r"\.\s|\n").split(text.trim()).next().unwrap_or_default();
    match sentence.trim_end_matches(['.', ':']) {
        "" => "the provider gave an error".to_owned(),
        sentence => format!("the provider said “{}”", one_line(sentence, 160)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_is_one_sentence_with_none_of_its_json() {
        let body = |text: &str| format!(r#"{{"error":{{"message":"{text}"}},"request_id":"r1"}}"#);
        let cases = [
            (
                "",
                format!("API Error: 401 {}", body("Token has expired.")),
                "the sign-in has expired, so sign in again",
            ),
            (
                "unauthorized",
                "Log out".into(),
                "the provider refused the sign-in, so sign in again",
            ),
            ("billing_error", String::new(), "the account has run out of credit"),
            ("", format!("API Error: 529 {}", body("Busy")), "the provider was overloaded"),
            ("", "unexpected status 502 <html>".into(), "the provider had a fault of its own"),
            ("other", "stream disconnected early".into(), "the connection to the provider failed"),
            (
                "",
                "Context limit reached".into(),
                "the conversation no longer fits the model's context",
            ),
            (
                "",
                format!("API Error: 400 {}", body("No such model. See the list.")),
                "the provider said “No such model”",
            ),
            ("", r#"API Error: 400 {"error":{"mess"#.into(), "the provider gave an error"),
        ];
        for (code, message, why) in cases {
            assert_eq!(stopped_by(code, &message), Turn::CutOff(format!("Stopped: {why}")));
        }
    }

    #[test]
    fn a_limit_keeps_the_time_at_which_it_lifts() {
        let cases = [
            (
                "You've hit your limit · resets 4am (UTC)",
                "a usage limit was reached; it resets 4am (UTC)",
            ),
            (
                "Usage limit hit. Upgrade, or try again at 9:05 PM.",
                "a usage limit was reached; it resets at 9:05 PM",
            ),
            (
                r#"429 {"message":"Slow down. Try again in 1.5s."}"#,
                "a rate limit was reached; it resets in 1.5s",
            ),
            (r#"429 {"message":"Try again later.","id":"r1"}"#, "a rate limit was reached"),
        ];
        for (message, why) in cases {
            assert_eq!(stopped_by("", message), Turn::Limited(format!("Stopped: {why}")));
        }
    }
}
