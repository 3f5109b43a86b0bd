//! A literal given to a name such as `password`, or a value that looks like a credential.

use regex::regex;

use super::{
    secret,
    support::{File, Hit, Role, Side, Subject},
};
use crate::{
    domain::findings::{finding::Finding, rule::Rule},
    syntax::{model::Span, secrets},
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let hits = subject.introduced(Rule::PossibleSecret, cue, spot).into_iter();
    hits.map(|(file, hit)| {
        let fix = "If it is real, revoke it and read it from the environment.";
        let mut finding = hit.finding(file, Rule::PossibleSecret, fix);
        // A finding travels further than the diff does.
        for evidence in &mut finding.evidence {
            for (_, value) in literals(&file.new, file.new.lines_of(hit.span)) {
                let shown: String = file.new.text_of(value).chars().take(8).collect();
                if let Some(start) = evidence.text.find(&shown) {
                    evidence.text.replace_range(start.., "********");
                }
            }
        }
        finding
    })
    .collect()
}

fn cue(file: &File) -> bool {
    let assigned = regex!(
        r#"(?i-u)(?:pass(?:word|wd|phrase)|secret|token|key)["']?(?:: *&?\w+)? *(?::=|=|:) *["']"#
    );
    file.old.has_secret || file.new.has_secret || file.may_mention(assigned)
}

fn spot(side: &Side) -> Vec<Hit> {
    let known = secrets::find(&side.text);
    let likely = known.iter().filter(|found| !secret::is_certain(side, found));
    let mut hits: Vec<_> = likely.map(|found| secret::hit(side, found, "what may be ")).collect();
    let is_sample =
        regex!(r"(?i)example|sample|template|locales?/|i18n|(?:^|/)tests?/").is_match(&side.path);
    if matches!(side.role, Role::Foreign | Role::Test) || is_sample {
        return hits;
    }
    for (name, value) in literals(side, side.whole()) {
        let is_known = known
            .iter()
            .any(|found| found.hidden.start < value.end && value.start < found.hidden.end);
        if !is_known && !side.is_test_code(value) {
            hits.push(Hit::new(
                value,
                side.text_of(value),
                format!("`{name}` is given a literal value"),
            ));
        }
    }
    hits
}

/// Each name that suggests a credential, with the literal that it is given.
fn literals(side: &Side, within: Span) -> Vec<(&str, Span)> {
    let assignment = regex!(
        r#"(?im-u)(\w*(?:password|passwd|passphrase|secret|token|(?:api|secret|access|private)_?key))["']?(?:: *&?\w+)? *(?::=|=|:) *(?:["']([!#-&(-~]{6,})["']|([!#-&(-~]{6,})\r?$)"#
    );
    let literal = |found: regex::Captures<'_>| {
        let value = found.get(2).or(found.get(3).filter(|_| side.role == Role::Data))?;
        let span =
            |part: regex::Match| side.span(within.start + part.start()..within.start + part.end());
        let name = side.text_of(span(found.get(1)?));
        is_credential(name, value.as_str()).then(|| (name, span(value)))
    };
    assignment.captures_iter(side.uncommented_of(within)).filter_map(literal).collect()
}

fn is_credential(name: &str, value: &str) -> bool {
    let is_reference =
        regex!(r"^[$%<{\[/.~]|[{(]|://|^[A-Z_]+$|^[\d.^~]+$|^[A-Za-z]+(?:[-_.:/][A-Za-z]+)+$")
            .is_match(value);
    let is_mixed =
        value.contains(|c: char| c.is_ascii_digit()) && value.contains(char::is_alphabetic);
    let is_password = name.to_lowercase().contains("pass");
    !is_reference
        && !secrets::is_placeholder(value)
        && (is_mixed || is_password && !value.starts_with(char::is_uppercase))
}

#[cfg(test)]
mod tests {
    use super::{super::support::testing::*, check};

    #[test]
    fn tells_a_credential_from_a_name_or_a_reference() {
        let cases = [
            ("a.py", "db_password = 'tr0ub4dor'\n"),
            ("a.ts", "connect({ apiKey: 'k93hf82ma0' })\n"),
            (".env", "SESSION_SECRET=k93hf82ma0\n"),
        ];
        assert_snapshot!(flagged(check, cases));
        let lookalikes = [
            ("a.py", "password = input_value1\n"),
            ("a.go", "package a\nconst Token = \"X-Auth-Token\"\n"),
            ("a.yml", "token: ${{ secrets.TOKEN }}\napi_key: your-key-1\n"),
            ("test_a.py", "password = 'tr0ub4dor'\n"),
        ];
        assert_quiet(check, lookalikes);
    }
}
