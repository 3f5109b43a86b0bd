//! Comments and strings of a file that no grammar reads.

use regex::regex;

use super::Source;
use crate::domain::path::{Ecosystem, extension};

pub fn read(source: &mut Source, path: &str) {
    let lexemes = match extension(path) {
        "sql" | "lua" | "hs" => regex!(r#"--.*|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'"#),
        "rb" | "sh" | "bash" | "bats" | "pl" | "ex" | "exs" | "ps1" | "py" => hash_comments(),
        "jsonc" | "json" | "gradle" | "kts" | "xml" | "html" => slash_comments(),
        _ if Ecosystem::of(path).is_some() => slash_comments(),
        _ => hash_comments(),
    };
    for found in lexemes.find_iter(&source.text) {
        let span = source.span(found.range());
        let is_string = found.as_str().starts_with(['"', '\'']);
        if is_string { &mut source.strings } else { &mut source.comments }.push(span);
    }
}

fn hash_comments() -> &'static regex::Regex {
    regex!(r#"(?m)(?:^|[ \t])#.*|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'"#)
}

fn slash_comments() -> &'static regex::Regex {
    regex!(r#"(?m)(?:^|[ \t;])//.*|/\*(?s:.*?)\*/|<!--(?s:.*?)-->|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'"#)
}
