//! A sentence cut into words and marks, each with its classes.

use regex::regex;

use super::{
    class::{Class, Classes},
    lexicon::{Language, continues_word, is_spaced},
};
use crate::{
    analysis::intent::{self, Intent},
    domain::checks::report::Subject,
};

/// No sentence of prose is longer. The limit bounds the work that the grammar does for each.
const MOST_TOKENS: usize = 300;

const SUBJECTS: [(Class, Subject); 4] = [
    (Class::Types, Subject::Types),
    (Class::Lint, Subject::Lint),
    (Class::Build, Subject::Build),
    (Class::Tests, Subject::Tests),
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token<'a> {
    pub text: &'a str,
    classes: Classes,
    /// For code that runs a check.
    pub command: Option<String>,
}

impl<'a> Token<'a> {
    fn new(text: &'a str, classes: impl Into<Classes>) -> Self {
        Self { text, classes: classes.into(), command: None }
    }

    /// Whether it has any of these classes.
    pub fn is(&self, classes: impl Into<Classes>) -> bool {
        self.classes.meets(classes)
    }

    pub fn subject(&self) -> Option<Subject> {
        subjects_of(self.classes).next()
    }

    /// The 9 of "9" and of "9/12".
    pub fn number(&self) -> Option<u32> {
        let digits = self.text.split('/').next().filter(|_| self.is(Class::Number))?;
        digits.replace([',', '.'], "").parse().ok()
    }

    /// As "9/12" is, and "12/12" is not.
    pub fn is_shortfall(&self) -> bool {
        self.is(Class::Number) && self.text.split_once('/').is_some_and(|(some, all)| some != all)
    }
}

pub fn subjects_of(classes: Classes) -> impl Iterator<Item = Subject> {
    SUBJECTS.into_iter().filter(move |(class, _)| classes.meets(*class)).map(|(_, subject)| subject)
}

pub fn any(tokens: &[Token], classes: impl Into<Classes>) -> bool {
    let classes = classes.into();
    tokens.iter().any(|token| token.is(classes))
}

pub fn of(sentence: &str, language: Language) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = sentence.trim_start();
    while let Some(first) = rest.chars().next().filter(|_| tokens.len() < MOST_TOKENS) {
        let length = if let Some((inside, length)) = enclosed(rest, first) {
            match first {
                '`' => tokens.extend(code(inside, language)),
                _ => tokens.push(Token::new(inside, Class::Name)),
            }
            length
        } else if let Some(token) = number(rest).or_else(|| path(rest)) {
            let length = token.text.len();
            tokens.push(token);
            length
        } else if let Some((length, classes)) = language.longest(rest) {
            tokens.push(Token::new(&rest[..length], classes));
            length
        } else if first.is_alphanumeric() || first == '#' {
            let word = unknown_word(rest, first, language);
            tokens.extend(parts(word, language));
            word.len()
        } else {
            let text = &rest[..first.len_utf8()];
            tokens
                .extend(mark(first, &rest[text.len()..]).map(|classes| Token::new(text, classes)));
            text.len()
        };
        rest = rest[length..].trim_start();
    }
    tokens
}

/// What is inside the code span, quotation or link that `text` starts with, and its whole length.
fn enclosed(text: &str, first: char) -> Option<(&str, usize)> {
    let closers: &[char] = match first {
        '`' => &['`'],
        '"' => &['"'],
        '“' | '„' => &['”', '“'],
        '«' => &['»', '«'],
        '「' => &['」', '「'],
        '[' => return regex!(r"^\[[^\[\]]*\]\([^()]*\)").find(text).map(|link| ("", link.end())),
        _ => return None,
    };
    let inside = &text[first.len_utf8()..];
    let (end, closer) = inside.match_indices(closers).next()?;
    Some((&inside[..end], first.len_utf8() + end + closer.len()))
}

fn code(span: &str, language: Language) -> Vec<Token<'_>> {
    let is_tally = span.starts_with(|first: char| first.is_ascii_digit())
        && span.split_whitespace().count() <= 3;
    if is_tally {
        return of(span, language);
    }
    let mut tokens = Vec::new();
    for (subject, command) in checks_in(span).into_iter().take(MOST_TOKENS) {
        let class = SUBJECTS.iter().find(|(_, of)| *of == subject).map_or(Class::Name, |of| of.0);
        tokens.push(Token { command: Some(command), ..Token::new(span, class) });
        tokens.push(Token::new("", Class::And));
    }
    if tokens.pop().is_none() {
        tokens.push(Token::new(span, Class::Name));
    }
    tokens
}

fn checks_in(span: &str) -> Vec<(Subject, String)> {
    if !span.contains(' ') {
        let is_task = regex!(r"^[a-z][a-z0-9:-]*$").is_match(span);
        let subject = intent::subject_of_tool(span)
            .or_else(|| intent::subject_of_name(span).filter(|_| is_task));
        return Vec::from_iter(subject.map(|subject| (subject, span.to_owned())));
    }
    let words = shlex::split(span).unwrap_or_default();
    let commands = words.split_inclusive(|word| word.ends_with(';') || word == "&&" || word == "|");
    let check = |words: &[String]| {
        let argv: Vec<String> = words
            .iter()
            .skip_while(|word| word.contains('='))
            .map(|word| word.trim_end_matches(';').to_owned())
            .take_while(|word| !regex!(r"^(?:\d?>|&&$|\|$|$)").is_match(word))
            .collect();
        match Intent::of(&argv) {
            Intent::Check(invocation) => Some((invocation.subject, argv.join(" "))),
            _ => None,
        }
    };
    commands.filter_map(check).collect()
}

fn number(text: &str) -> Option<Token<'_>> {
    if !text.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let digits = regex!(r"^[0-9]+(?:[,.][0-9]{3})*(?:/[0-9]+(?:[,.][0-9]{3})*)?").find(text)?;
    let (digits, rest) = text.split_at(digits.end());
    let classes = match digits.split('/').next() {
        _ if rest.starts_with('%') => Class::Adverb.into(),
        Some("0") => Class::Number | Class::Zero,
        _ => Class::Number.into(),
    };
    (!continues_word(rest)).then(|| Token::new(digits, classes))
}

/// "Lint/build" is a list, and `tests/unit/a.rs` is not.
fn path(text: &str) -> Option<Token<'_>> {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"/._-@".contains(byte);
    let word = text[..text.bytes().take(200).take_while(is_part).count()].trim_end_matches('.');
    let is_path = word.contains('/') && (word.contains(['.', '_']) || word.ends_with('/'));
    (is_path && word.len() > 1).then(|| Token::new(word, Class::Name))
}

/// In a script without spaces, a word runs up to the next one that is known.
fn unknown_word(text: &str, first: char, language: Language) -> &str {
    let ends = |&(at, letter): &(usize, char)| {
        if is_spaced(first) || first == '#' {
            !continues_word(&text[at..])
        } else {
            !letter.is_alphanumeric()
                || is_spaced(letter)
                || language.longest(&text[at..]).is_some()
        }
    };
    &text[..text.char_indices().skip(1).find(ends).map_or(text.len(), |(at, _)| at)]
}

/// "Parsertests" is "parser" and "tests" in a language that has compounds.
fn parts(word: &str, language: Language) -> Vec<Token<'_>> {
    let split = |(at, _)| {
        let (length, classes) = language.longest(&word[at..])?;
        let front = word[..at].trim_end_matches('-');
        let known = language.longest(front).filter(|(length, _)| *length == front.len());
        let front = Token::new(front, known.map_or(Class::Other.into(), |(_, classes)| classes));
        (at + length == word.len() && classes.meets(Classes::CHECK | Class::Fault | Class::Holder))
            .then(|| vec![front, Token::new(&word[at..], classes)])
    };
    let is_name = word.contains(['.', '_']);
    let places = word.char_indices().skip(3).take(40);
    let compound = places.filter(|_| language.syntax().compounds && !is_name).find_map(split);
    compound
        .unwrap_or_else(|| vec![Token::new(word, if is_name { Class::Name } else { Class::Other })])
}

fn mark(mark: char, rest: &str) -> Option<Classes> {
    let class = match mark {
        ';' | '；' => return Some(Class::Break | Class::Stop),
        ',' | '，' => Class::Comma,
        '&' | '+' | '/' | '、' | '・' | '·' => Class::And,
        ':' | '：' | '|' | '=' | '→' => Class::Colon,
        '-' if rest.starts_with('>') => Class::Colon,
        '—' | '–' => Class::Dash,
        '-' if rest.starts_with(' ') => Class::Dash,
        '(' | '（' => Class::Open,
        ')' | '）' => Class::Close,
        '.' | '!' | '。' | '！' => Class::Stop,
        '?' | '？' | '¿' => Class::Question,
        _ => return None,
    };
    Some(class.into())
}
