//! The calls that a shell script makes, with its own variables and `cd`s followed. Nothing is
//! executed: an inherited variable stays as `${NAME}`, and what only a run could tell is [`UNKNOWN`].

use std::collections::BTreeMap;

use regex::regex;
use tree_sitter::Node;

use super::shell::syntax_tree;
use crate::domain::path;

pub const UNKNOWN: &str = "${?}";

/// Keeps the walk within any thread's stack.
const DEEPEST: usize = 150;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Setting {
    pub folder: String,
    /// Those that the script has set. One that it has unset is empty.
    pub variables: BTreeMap<String, String>,
}

impl Setting {
    pub fn value(&self, name: &str) -> String {
        let inherited = || if name == "PWD" { self.folder.clone() } else { format!("${{{name}}}") };
        self.variables.get(name).cloned().unwrap_or_else(inherited)
    }

    pub fn path(&self, word: &str) -> String {
        path::resolve(if word.starts_with('$') { "" } else { &self.folder }, word)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Call {
    pub words: Vec<String>,
    pub setting: Setting,
    /// The paths that any of its output is sent to.
    pub writes: Vec<String>,
    /// Its here-document or here-string.
    pub input: Option<String>,
}

/// In order, with those inside substitutions.
pub fn calls(source: &str, setting: Setting) -> Vec<Call> {
    let Some(tree) = syntax_tree(source) else { return Vec::new() };
    // After a syntax error, the text of a here-document could be taken for commands.
    if tree.root_node().has_error()
        && let Some(opening) = source.find("<<")
    {
        return calls(&source[..opening], setting);
    }
    let mut walk = Walk { source, setting, calls: Vec::new(), depth: 0 };
    walk.visit(tree.root_node());
    walk.calls
}

struct Walk<'a> {
    source: &'a str,
    setting: Setting,
    calls: Vec<Call>,
    depth: usize,
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

impl<'a> Walk<'a> {
    fn text(&self, node: Node) -> &'a str {
        &self.source[node.byte_range()]
    }

    fn visit(&mut self, node: Node) {
        if self.depth >= DEEPEST {
            return;
        }
        self.depth += 1;
        match node.kind() {
            "command" => self.command(node),
            "variable_assignment" => self.assign(node, "name"),
            "for_statement" => {
                self.assign(node, "variable");
                node.child_by_field_name("body").into_iter().for_each(|body| self.visit(body));
            }
            "unset_command" => {
                let names = children(node).into_iter().map(|name| self.text(name).to_owned());
                let unset: Vec<_> = names.map(|name| (name, String::new())).collect();
                self.setting.variables.extend(unset);
            }
            "subshell" | "command_substitution" | "process_substitution" => {
                let outer = self.setting.clone();
                children(node).into_iter().for_each(|child| self.visit(child));
                self.setting = outer;
            }
            "file_redirect" | "heredoc_redirect" | "herestring_redirect" => self.redirect(node),
            _ => children(node).into_iter().for_each(|child| self.visit(child)),
        }
        self.depth -= 1;
    }

    fn assign(&mut self, node: Node, name_field: &str) {
        let value = node.child_by_field_name("value").map(|value| self.expand(value));
        if let Some(name) = node.child_by_field_name(name_field) {
            self.setting.variables.insert(self.text(name).to_owned(), value.unwrap_or_default());
        }
    }

    fn command(&mut self, node: Node) {
        let (mut assignments, mut redirects, mut words) = (Vec::new(), Vec::new(), Vec::new());
        for child in children(node) {
            match child.kind() {
                "variable_assignment" => assignments.push(child),
                kind if kind.ends_with("_redirect") => redirects.push(child),
                // `$TOOL` may stand for a program with its first arguments.
                _ if regex!(r"^\$\{?\w+\}?$").is_match(self.text(child)) => {
                    words.extend(self.expand(child).split_whitespace().map(str::to_owned));
                }
                _ => words.push(self.expand(child)),
            }
        }
        let outer = self.setting.clone();
        assignments.into_iter().for_each(|assignment| self.visit(assignment));
        let setting = std::mem::replace(&mut self.setting, outer);
        match words.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
            ["cd"] => self.setting.folder = self.setting.value("HOME"),
            ["cd", "-"] | ["popd", ..] => self.setting.folder = UNKNOWN.to_owned(),
            ["cd" | "pushd", .., target] => self.setting.folder = self.setting.path(target),
            _ => {}
        }
        self.calls.push(Call { words, setting, ..Call::default() });
        redirects.into_iter().for_each(|redirect| self.visit(redirect));
    }

    fn redirect(&mut self, node: Node) {
        if self.calls.is_empty() {
            self.calls.push(Call::default());
        }
        let owner = self.calls.len() - 1;
        if node.kind() == "file_redirect" {
            let target = node.child_by_field_name("destination");
            let is_output = regex!(r"^[\d&]*>").is_match(self.text(node));
            if let Some(target) = target.filter(|target| is_output && target.kind() != "number") {
                let file = self.expand(target);
                self.calls[owner].writes.push(self.setting.path(&file));
            }
            return;
        }
        for child in children(node) {
            match (node.kind(), child.kind()) {
                ("herestring_redirect", _) => self.calls[owner].input = Some(self.expand(child)),
                (_, "heredoc_body") => self.calls[owner].input = Some(self.text(child).to_owned()),
                _ => self.visit(child),
            }
        }
    }

    fn expand(&mut self, node: Node) -> String {
        let text = self.text(node);
        match node.kind() {
            "raw_string" => text.trim_matches('\'').to_owned(),
            "word" if text == "~" || text.starts_with("~/") => {
                self.setting.value("HOME") + &text[1..]
            }
            "word" => regex!(r"\\(.)").replace_all(text, "$1").into_owned(),
            "simple_expansion" | "expansion" => self.parameter(text),
            "command_substitution" | "process_substitution" => {
                self.visit(node);
                match self.calls.last().map(|call| call.words.as_slice()) {
                    Some([asks, .., program]) if ["which", "command"].contains(&asks.as_str()) => {
                        program.clone()
                    }
                    _ => UNKNOWN.to_owned(),
                }
            }
            "string" | "concatenation" | "command_name" => {
                let quote = usize::from(node.kind() == "string");
                let (mut whole, mut done) = (String::new(), node.start_byte() + quote);
                let source = self.source;
                let literal = |from: usize, to: usize| {
                    regex!(r#"\\([$"`\\])"#)
                        .replace_all(source.get(from..to).unwrap_or_default(), "$1")
                };
                for part in
                    children(node).into_iter().filter(|part| part.kind() != "string_content")
                {
                    // The parser counts the blank before an expansion as part of it.
                    let start = part.end_byte() - self.text(part).trim_start().len();
                    whole += &literal(done, start);
                    whole += &self.expand(part);
                    done = part.end_byte();
                }
                whole + &literal(done, node.end_byte() - quote)
            }
            _ => text.to_owned(),
        }
    }

    /// `$NAME`, `${NAME}` or `${NAME:-fallback}`. The fallback is not followed.
    fn parameter(&self, text: &str) -> String {
        let form = regex!(r"^\s*\$\{?([A-Za-z_]\w*)(?::?[-=?](.*))?\}?$");
        let Some(found) = form.captures(text) else { return UNKNOWN.to_owned() };
        match self.setting.value(&found[1]) {
            value if value.is_empty() && found.get(2).is_some() => UNKNOWN.to_owned(),
            value => value,
        }
    }
}
