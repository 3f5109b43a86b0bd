//! The text that a word of a script stands for.

use regex::regex;
use tree_sitter::Node;

use super::{
    command::{FIRST_STATUS, STATUS, Setting, UNKNOWN},
    tree::{Budget, named_children},
};

pub trait Expander {
    fn setting(&self) -> &Setting;

    fn budget(&mut self) -> &mut Budget;

    /// Walks the commands of a substitution, and returns what they print.
    fn substitute(&mut self, node: Node, source: &str) -> String;
}

/// An unquoted `$TOOL` may stand for a program with its first arguments.
pub fn split(shell: &mut impl Expander, node: Node, source: &str) -> Vec<String> {
    let expanded = expand(shell, node, source);
    if regex!(r"^\$\{?\w+\}?$").is_match(&source[node.byte_range()]) {
        expanded.split_whitespace().map(str::to_owned).collect()
    } else {
        vec![expanded]
    }
}

pub fn expand(shell: &mut impl Expander, node: Node, source: &str) -> String {
    let text = &source[node.byte_range()];
    let expanded = match node.kind() {
        _ if shell.budget().is_spent() => String::new(),
        "raw_string" => text.trim_matches('\'').to_owned(),
        "ansi_c_string" => text[1..].trim_matches('\'').replace(r"\n", "\n"),
        "word" if text == "~" || text.starts_with("~/") => {
            shell.setting().value("HOME") + &text[1..]
        }
        "word" => regex!(r"\\(.)").replace_all(text, "$1").into_owned(),
        "simple_expansion" | "expansion" => parameter(shell.setting(), text.trim_start()),
        "command_substitution" | "process_substitution" => shell.substitute(node, source),
        "string" | "concatenation" | "command_name" => joined(shell, node, source),
        _ => text.to_owned(),
    };
    shell.budget().spend(expanded.len());
    expanded
}

fn joined(shell: &mut impl Expander, node: Node, source: &str) -> String {
    let quote = usize::from(node.kind() == "string");
    let (mut whole, mut done) = (String::new(), node.start_byte() + quote);
    let literal = |from: usize, to: usize| {
        regex!(r#"\\([$"`\\])"#).replace_all(source.get(from..to).unwrap_or_default(), "$1")
    };
    for part in named_children(node).into_iter().filter(|part| part.kind() != "string_content") {
        // The parser counts the blank before an expansion as part of it.
        let start = part.end_byte() - source[part.byte_range()].trim_start().len();
        whole += &literal(done, start);
        whole += &expand(shell, part, source);
        done = part.end_byte();
    }
    whole + &literal(done, node.end_byte().saturating_sub(quote))
}

/// `$NAME`, `${NAME}` or `${NAME:-fallback}`. The fallback is not followed.
fn parameter(setting: &Setting, text: &str) -> String {
    let form = regex!(r"^\$\{?([A-Za-z_]\w*)(?::?[-=?](.*))?\}?$");
    match (text, form.captures(text)) {
        ("$?" | "${?}", _) => STATUS.to_owned(),
        ("${PIPESTATUS[0]}" | "${pipestatus[1]}", _) => FIRST_STATUS.to_owned(),
        (_, None) => UNKNOWN.to_owned(),
        (_, Some(found)) => match setting.value(&found[1]) {
            value if value.is_empty() && found.get(2).is_some() => UNKNOWN.to_owned(),
            value => value,
        },
    }
}
