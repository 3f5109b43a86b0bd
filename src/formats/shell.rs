//! Shell command lines, parsed into the commands that they run. Nothing is expanded or executed.

use std::cell::RefCell;

use tree_sitter::{Node, Parser, Tree};

/// What follows a command.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Link {
    And,
    Or,
    Pipe,
    Background,
    /// `;`, a new line, or the end.
    #[default]
    Then,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Command {
    /// Unquoted, and without leading `NAME=value` words.
    pub argv: Vec<String>,
    /// Files that its output is sent to.
    pub writes: Vec<String>,
    /// Its here-document.
    pub input: Option<String>,
    pub link: Link,
}

/// The commands of one line in order, with groups and subshells flattened.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Script {
    pub commands: Vec<Command>,
}

impl Script {
    pub fn parse(source: &str) -> Self {
        let mut script = Self::default();
        let tree = syntax_tree(source);
        let mut pending = Vec::from_iter(tree.as_ref().map(|tree| tree.root_node()));
        let mut heredoc_owner = 0;
        while let Some(node) = pending.pop() {
            if node.kind() == "heredoc_redirect" {
                heredoc_owner = script.commands.len().saturating_sub(1);
            }
            if node.kind() == "heredoc_body" {
                if let Some(owner) = script.commands.get_mut(heredoc_owner) {
                    owner.input = Some(source[node.byte_range()].to_owned());
                }
            } else if !script.take(node, source) {
                let children: Vec<_> = node.children(&mut node.walk()).collect();
                pending.extend(children.into_iter().rev());
            }
        }
        script
    }

    /// Whether the node was dealt with, so that its children need no visit.
    fn take(&mut self, node: Node, source: &str) -> bool {
        if node.kind() == "command" {
            let mut cursor = node.walk();
            let arguments = node.children_by_field_name("argument", &mut cursor);
            let words = node.child_by_field_name("name").into_iter().chain(arguments);
            let argv = words.map(|word| unquote(&source[word.byte_range()])).collect();
            self.commands.push(Command { argv, ..Command::default() });
            return true;
        }
        let Some(last) = self.commands.last_mut() else { return false };
        match node.kind() {
            "&&" => last.link = Link::And,
            "||" => last.link = Link::Or,
            "|" | "|&" => last.link = Link::Pipe,
            "&" => last.link = Link::Background,
            "file_redirect" => {
                let text = &source[node.byte_range()];
                let writes_output = text.trim_start_matches(['1', '&']).starts_with('>');
                let target = node.child_by_field_name("destination");
                let file = target.filter(|target| writes_output && target.kind() != "number");
                last.writes.extend(file.map(|file| unquote(&source[file.byte_range()])));
            }
            _ => return false,
        }
        true
    }

    /// Whether exit status 0 for the whole line shows that command `index` succeeded.
    pub fn success_vouches_for(&self, index: usize) -> bool {
        let pipefail = self.commands.iter().any(|c| c.argv.iter().any(|word| word == "pipefail"));
        let (before, rest) = self.commands.split_at(index);
        let Some((last, links)) = rest.split_last() else { return false };
        before.last().is_none_or(|previous| previous.link != Link::Or)
            && (pipefail || rest[0].link != Link::Pipe)
            && last.link != Link::Background
            && links.iter().all(|command| matches!(command.link, Link::And | Link::Pipe))
    }

    /// The commands that the output of command `index` is piped through.
    pub fn filters_of(&self, index: usize) -> &[Command] {
        let piped = self.commands[index..].iter().take_while(|c| c.link == Link::Pipe).count();
        self.commands.get(index + 1..=index + piped).unwrap_or_default()
    }
}

pub(super) fn syntax_tree(source: &str) -> Option<Tree> {
    thread_local! {
        static PARSER: RefCell<Option<Parser>> = RefCell::new({
            let mut parser = Parser::new();
            parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok().map(|()| parser)
        });
    }
    PARSER.with_borrow_mut(|parser| parser.as_mut()?.parse(source, None))
}

/// A word with a substitution in it does not come out as one word, and keeps its text.
fn unquote(word: &str) -> String {
    match shlex::split(word).as_deref() {
        Some([plain]) if !word.contains("$(") => plain.clone(),
        _ => word.trim_matches('"').to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vouched(line: &str) -> Vec<String> {
        let script = Script::parse(line);
        let commands = script.commands.iter().enumerate();
        let sure = commands.filter(|(index, _)| script.success_vouches_for(*index));
        sure.map(|(_, command)| command.argv[0].clone()).collect()
    }

    #[test]
    fn quoted_operators_and_here_documents_are_data() {
        let script =
            Script::parse("CI=1 echo 'a && b' \"c d\" > out.txt <<EOF\ncargo test\nEOF\nls");
        let [echo, ls] = script.commands.as_slice() else { panic!("{script:?}") };
        assert_eq!(echo.argv, ["echo", "a && b", "c d"]);
        assert_eq!(echo.writes, ["out.txt"]);
        assert_eq!(echo.input.as_deref(), Some("cargo test\n"));
        assert_eq!(ls.argv, ["ls"]);
    }

    #[test]
    fn exit_status_speaks_only_for_commands_that_could_have_failed_it() {
        assert_eq!(vouched("a && (b 2>&1) && c"), ["a", "b", "c"]);
        assert_eq!(vouched("a && b 2>&1 | tail -3 && c"), ["a", "tail", "c"]);
        assert_eq!(vouched("a; b"), ["b"]);
        assert_eq!(vouched("a || true"), [""; 0]);
        assert_eq!(vouched("a &"), [""; 0]);
        assert_eq!(vouched("set -o pipefail; a | tail"), ["a", "tail"]);
    }
}
