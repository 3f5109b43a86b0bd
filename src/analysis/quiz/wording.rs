//! Keeps the words of the right line out of a question, so that it cannot be found by matching.

use std::collections::BTreeMap;

use regex::{Captures, regex};

use crate::{
    domain::text::one_line,
    syntax::{
        Source,
        model::{Span, inside},
        words::stems,
    },
};

const LONGEST_CODE: usize = 80;
const LONGEST_PROSE: usize = 130;

pub fn gives_away(prompt: &str, line: &str) -> bool {
    shares(prompt, &stems(line))
}

fn shares(text: &str, words: &BTreeMap<String, String>) -> bool {
    stems(text).keys().any(|stem| words.contains_key(stem))
}

/// `text` with a gap for each word that it shares with `line`, and how many gaps that makes.
fn gapped(text: &str, line: &str) -> (String, usize) {
    let (own, mut gaps) = (stems(line), 0);
    let text = regex!(r"\w+").replace_all(text, |word: &Captures| {
        let is_shared = shares(&word[0], &own);
        gaps += usize::from(is_shared);
        if is_shared { "…".to_owned() } else { word[0].to_owned() }
    });
    (regex!(r"…(?:[ .]?…)+").replace_all(&text, "…").into_owned(), gaps)
}

/// Code to quote in a question about `line`. With more than one gap, nobody could read it.
pub fn code_without(code: &str, line: &str) -> Option<String> {
    let (text, gaps) = gapped(code, line);
    let is_plain = code.len() <= LONGEST_CODE && !code.contains(['`', '\n']);
    (is_plain && (gaps == 0 || (gaps == 1 && stems(&text).len() >= 2))).then_some(text)
}

/// A sentence to quote in a question about `line`. `None` if the gaps leave it saying too little.
pub fn prose_without(prose: &str, line: &str) -> Option<String> {
    let (text, gaps) = gapped(&one_line(prose, LONGEST_PROSE), line);
    let left = stems(&text).len();
    (left >= 2 && left >= gaps * 2 - gaps.min(1) && !gives_away(&text, line)).then_some(text)
}

/// The longest sentence that stands in quotes there, with a gap for what is filled in.
pub fn message_in(source: &Source, span: Span) -> Option<String> {
    let literals = inside(&source.strings, span).iter();
    let text = literals.map(|literal| source.text_of(*literal)).max_by_key(|text| text.len())?;
    let inner = regex!(r#"^[A-Za-z]{0,2}#?["'`]+|["'`]+#?$"#).replace_all(text, "");
    let message =
        regex!(r"\$?\{[^{}]*\}|%[-+#\d.]*[a-z]").replace_all(&inner, "…").replace("\\n", " ");
    (message.contains(' ') && stems(&message).len() >= 2).then_some(message)
}

/// A test's name as a sentence.
pub fn title(name: &str) -> String {
    let name = regex!(r"^(?:test_?|Test_?)").replace(name, "");
    match name.contains(' ') {
        true => name.replace("\\'", "'"),
        false => {
            regex!("([a-z])([A-Z])").replace_all(&name, "$1 $2").replace('_', " ").to_lowercase()
        }
    }
}

/// A formatter may change quotes and spaces.
pub fn plain(code: &str) -> String {
    code.replace('"', "'").replace(' ', "")
}

/// With the function's name, and without it in case that gives the line away.
pub fn in_or_anywhere(owner: &str, question: &str) -> [String; 2] {
    [format!("In {owner}, {question}"), question[..1].to_uppercase() + &question[1..]]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_loses_the_words_of_the_line_or_is_not_used() {
        let line = "if (!existsSync(schemaPath)) {";
        assert_eq!(
            prose_without("Schemas were not found in the project", line).unwrap(),
            "… were not found in the project"
        );
        assert_eq!(prose_without("bad schema path", line), None);
        assert_eq!(code_without("return null", line).unwrap(), "return null");
        assert_eq!(code_without("return load(schema, path)", line), None);
    }

    #[test]
    fn a_tests_name_reads_as_a_sentence() {
        for name in ["test_refuses_old_tokens", "TestRefusesOldTokens", "refuses old tokens"] {
            assert_eq!(title(name), "refuses old tokens");
        }
    }
}
