//! Code mode, in which the model writes JavaScript that calls the tools. Nothing is executed:
//! a command counts as far as it can be read from the text.

use std::collections::HashMap;

use regex::regex;
use tree_sitter::{Node, Parser};

use super::{processes::Step, record::Planned};

#[derive(Default)]
pub struct Reading {
    /// In the order of the text.
    pub steps: Vec<Step>,
    pub plan: Option<Vec<Planned>>,
    pub other_tools: Vec<String>,
}

pub fn read(source: &str) -> Reading {
    // Most scripts that patch do nothing else, and are long.
    let mut tools = regex!(r"\btools\.(\w+)").captures_iter(source);
    if tools.all(|tool| &tool[1] == "apply_patch") {
        return Reading::default();
    }
    let mut parser = Parser::new();
    let tree = parser
        .set_language(&tree_sitter_javascript::LANGUAGE.into())
        .ok()
        .and_then(|()| parser.parse(source, None));
    let mut nodes = Vec::new();
    let mut pending = Vec::from_iter(tree.as_ref().map(|tree| tree.root_node()));
    while let Some(node) = pending.pop() {
        nodes.push(node);
        pending.extend(children(node).into_iter().rev());
    }
    let declarations = nodes.iter().filter(|node| node.kind() == "variable_declarator");
    let constants = declarations.filter_map(|node| {
        Some((
            &source[node.child_by_field_name("name")?.byte_range()],
            node.child_by_field_name("value")?,
        ))
    });
    let script = Script { source, constants: constants.collect(), nodes: &nodes };
    let calls = nodes.iter().filter(|node| node.kind() == "call_expression");
    let known = ["exec_command", "shell_command", "write_stdin", "apply_patch", "update_plan"];
    let tools = calls.clone().filter_map(|call| script.tool_of(*call));
    Reading {
        steps: calls.clone().filter_map(|call| script.steps_of(*call)).flatten().collect(),
        other_tools: tools.filter(|tool| !known.contains(tool)).map(str::to_owned).collect(),
        plan: calls.rev().find_map(|call| script.plan_of(*call)),
    }
}

struct Script<'a> {
    source: &'a str,
    nodes: &'a [Node<'a>],
    constants: HashMap<&'a str, Node<'a>>,
}

impl<'a> Script<'a> {
    fn tool_of(&self, call: Node<'a>) -> Option<&'a str> {
        let name = self.text(call.child_by_field_name("function")?).strip_prefix("tools.")?;
        name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_').then_some(name)
    }

    fn steps_of(&self, call: Node<'a>) -> Option<Vec<Step>> {
        let options = call.child_by_field_name("arguments")?.named_child(0)?;
        match self.tool_of(call)? {
            "apply_patch" => Some(vec![Step::Patch]),
            "write_stdin" => {
                let session =
                    self.property(options, "session_id").filter(|id| id.kind() == "number");
                Some(vec![Step::Poll(session.map(|id| self.text(id).to_owned()))])
            }
            "exec_command" | "shell_command" => {
                let workdir =
                    self.property(options, "workdir").and_then(|folder| self.string(folder));
                let named =
                    self.property(options, "cmd").or_else(|| self.property(options, "command"));
                let commands = named
                    .and_then(|command| self.string(command))
                    .map_or_else(|| self.listed_commands(), |command| vec![command]);
                Some(
                    commands
                        .into_iter()
                        .map(|command| Step::Start { command, workdir: workdir.clone() })
                        .collect(),
                )
            }
            _ => None,
        }
    }

    fn plan_of(&self, call: Node<'a>) -> Option<Vec<Planned>> {
        (self.tool_of(call)? == "update_plan").then_some(())?;
        let plan = self.property(call.child_by_field_name("arguments")?.named_child(0)?, "plan")?;
        let planned = |item: Node<'a>| {
            let field = |name| self.string(self.property(item, name)?);
            Some(Planned { step: field("step")?, status: field("status")? })
        };
        let plan = self.constants.get(self.text(plan)).copied().unwrap_or(plan);
        Some(children(plan).into_iter().filter_map(planned).collect())
    }

    /// A command that is computed is nearly always taken from a list: of strings, of
    /// `[label, command]` pairs, or of objects with a `cmd`.
    fn listed_commands(&self) -> Vec<String> {
        let command = |item: Node<'a>| match item.kind() {
            "array" => children(item)
                .into_iter()
                .filter_map(|part| self.string(part))
                .filter(|part| part.contains(' '))
                .max_by_key(String::len),
            "object" => {
                self.string(self.property(item, "cmd").or_else(|| self.property(item, "command"))?)
            }
            _ => self.string(item),
        };
        let lists = self.nodes.iter().filter(|node| node.kind() == "array");
        let mut commands =
            lists.map(|list| children(*list).into_iter().filter_map(command).collect::<Vec<_>>());
        commands.find(|commands| !commands.is_empty()).unwrap_or_else(|| vec![String::new()])
    }

    fn property(&self, object: Node<'a>, name: &str) -> Option<Node<'a>> {
        children(object).into_iter().find_map(|member| match member.kind() {
            "pair"
                if self.text(member.child_by_field_name("key")?).trim_matches(['"', '\''])
                    == name =>
            {
                member.child_by_field_name("value")
            }
            "shorthand_property_identifier" if self.text(member) == name => Some(member),
            _ => None,
        })
    }

    /// The value of a string, or of a name that was given one. A substitution keeps its text.
    fn string(&self, node: Node<'a>) -> Option<String> {
        let node = self.constants.get(self.text(node)).copied().unwrap_or(node);
        matches!(node.kind(), "string" | "template_string").then_some(())?;
        let part = |part: Node| match (part.kind(), self.text(part)) {
            ("escape_sequence", escape) => serde_json::from_str(&format!("\"{escape}\""))
                .unwrap_or_else(|_| escape[1..].to_owned()),
            (_, text) => text.to_owned(),
        };
        Some(children(node).into_iter().map(part).collect())
    }

    fn text(&self, node: Node) -> &'a str {
        &self.source[node.byte_range()]
    }
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}
