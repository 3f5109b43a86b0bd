//! The address of a service, written into shipped code.

use regex::regex;

use super::support::{File, Hit, Side, Subject};
use crate::{
    domain::findings::{finding::Finding, rule::Rule},
    syntax::model::Span,
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.flag(Rule::HardcodedUrl, cue, spot, "Read the address from configuration.")
}

fn cue(file: &File) -> bool {
    file.may_mention_in_hunks(regex!("://"))
}

fn spot(side: &Side) -> Vec<Hit> {
    let address = regex!(r#"^\w?["'`](?:https?|wss?)://([\w-]+(?:\.[\w-]+)+|localhost)[^\s]*$"#);
    let is_no_service = regex!(
        r"(?i)example\.|\.(?:test|invalid)\b|w3\.org|schema|xmlns|/docs?\b|//docs\.|//github\.com|licen[sc]e"
    );
    let is_overridable = regex!(r"(?i)env\b|environ|default|href|schema|xmlns|\|\||\?\?");
    let is_config = regex!(r"(?i)config|settings|constants").is_match(&side.path);
    let hit = |string: &Span| {
        let text = side.text_of(*string);
        let host = address.captures(text)?.get(1)?.as_str();
        let is_fixed = !is_no_service.is_match(text)
            && !is_overridable.is_match(side.code_of(side.lines_of(*string)));
        (is_fixed && side.ships(*string)).then(|| {
            Hit::new(*string, host, format!("The address of {host} is written into the code"))
        })
    };
    side.strings.iter().filter(|_| !is_config).filter_map(hit).collect()
}

#[cfg(test)]
mod tests {
    use super::{super::support::testing::*, check};

    #[test]
    fn tells_a_fixed_service_from_links_and_defaults() {
        let cases = [
            ("a.ts", "fetch('http://localhost:3000/pay')"),
            ("a.rs", "const BANK: &str = \"https://api.bank.internal/v1\";"),
        ];
        assert_snapshot!(flagged(check, cases));
        let lookalikes = [
            ("a.py", "url = os.getenv('BANK', 'http://localhost:3000')"),
            ("a.py", "# 'https://api.bank.internal'\nhint = 'See https://bank.internal'"),
            ("a_test.go", "package a\nvar u = \"http://localhost:3000\""),
        ];
        assert_quiet(check, lookalikes);
    }
}
