//! The words for each check, and sentences reduced to a form in which they can be matched.

use regex::{Captures, Regex, regex};

use crate::{
    analysis::intent::{self, Intent},
    domain::checks::report::Subject,
    formats::shell::Script,
};

/// Matches in masked text.
pub fn noun(subject: Subject) -> &'static Regex {
    match subject {
        Subject::Tests => regex!(
            r"\b(?:tests_cmd|tests?(?: suites?| cases?| runs?| files?)?|suites?|specs|doctests|pytest|jest|vitest|rspec|bats|e2e|regressions)\b"
        ),
        Subject::Build => regex!(r"\b(?:build_cmd|builds?|compil(?:es|ation)|cargo check)\b"),
        Subject::Lint => regex!(
            r"\b(?:lint_cmd|lint(?:s|ing|ers?)?|clippy|eslint|ruff|biome|vet|flake8|rubocop|credo)\b"
        ),
        Subject::Types => regex!(
            r"\b(?:types_cmd|type[- ]?check(?:s|ing|ers?)?|types|tsc|mypy|pyright|typescript(?: checks?| compil\w+)?)\b"
        ),
    }
}

pub fn subjects_in(masked: &str) -> impl Iterator<Item = Subject> {
    Subject::ALL.into_iter().filter(move |subject| noun(*subject).is_match(masked))
}

pub struct Masked {
    /// In lower case. A code span is one word: `tests_cmd` for a command that runs tests, and
    /// `a_name` for anything that is no check, as is a quotation or a link.
    pub text: String,
    pub commands: Vec<(Subject, String)>,
}

pub fn mask(sentence: &str) -> Masked {
    let mut commands = Vec::new();
    let spans = regex!(r#"\[[^\]]*\]\([^)]*\)|`([^`]*)`|"[^"]*"|“[^”]*”"#);
    let masked = spans.replace_all(sentence, |found: &Captures| {
        let span = found.get(1).map_or("", |span| span.as_str());
        if regex!(r"^\d+(?:/\d+)?(?: (?:tests? )?pass\w*)?$").is_match(span) {
            return span.to_owned();
        }
        let checks = checks_in(span);
        let words: Vec<_> = checks.iter().map(|(subject, _)| format!("{subject}_cmd")).collect();
        commands.extend(checks);
        if words.is_empty() { "a_name".to_owned() } else { words.join(" and ") }
    });
    let masked =
        regex!(r"(\d),(\d{3})\b").replace_all(&masked, "$1$2").to_lowercase().replace('’', "'");
    // A check's own words for its run are part of its name.
    let plain = regex!(
        r"\b(lint|build|typecheck)(?:[-:]\w+)?(?: (?:suite|workflow|pipeline|task))\b|\b(lint)[-:](?:fix|check)\b"
    );
    Masked { text: plain.replace_all(&masked, "$1$2").into_owned(), commands }
}

fn checks_in(span: &str) -> Vec<(Subject, String)> {
    if !span.contains(' ') {
        let is_task = regex!(r"^[a-z][a-z0-9:-]*$").is_match(span);
        let subject = intent::subject_of_tool(span)
            .or_else(|| intent::subject_of_name(span).filter(|_| is_task));
        return Vec::from_iter(subject.map(|subject| (subject, span.to_owned())));
    }
    let check = |argv: Vec<String>| match Intent::of(&argv) {
        Intent::Check(invocation) => Some((invocation.subject, argv.join(" "))),
        _ => None,
    };
    Script::parse(span).commands.into_iter().filter_map(|command| check(command.argv)).collect()
}
