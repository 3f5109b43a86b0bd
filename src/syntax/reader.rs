//! The one walk over a syntax tree, and the means by which a language records what it meets.

use tree_sitter::{Node, Tree};

use super::{
    Language, Source,
    model::{Body, Call, Handler, Import, Skip, SkipKind, Span, Symbol, SymbolKind, Visibility},
};
use crate::domain::path::FileKind;

/// How far up the tree a question about a node's surroundings looks.
const NEARBY: usize = 64;

pub struct Reader<'a> {
    pub source: &'a mut Source,
    pub text: &'a str,
    pub is_test_file: bool,
    ancestors: Vec<Node<'a>>,
}

type Visit = for<'a> fn(Language, &mut Reader<'a>, Node<'a>);

/// Returns the interpolations inside strings.
pub fn read(
    source: &mut Source,
    path: &str,
    text: &str,
    (language, tree): (Language, &Tree),
    visit: Visit,
) -> Vec<Span> {
    source.has_errors = tree.root_node().has_error();
    let is_test_file = FileKind::of(path) == FileKind::Test;
    let mut reader = Reader { source, text, is_test_file, ancestors: Vec::new() };
    let mut interpolations = Vec::new();
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        if node.is_named() {
            match node.kind() {
                "interpolation" | "template_substitution" => interpolations.push(span(node)),
                "comment" | "line_comment" | "block_comment" => {
                    reader.source.comments.push(span(node));
                }
                kind if kind.ends_with("identifier") && node.child_count() == 0 => {
                    reader.source.references.push(span(node));
                }
                _ => visit(language, &mut reader, node),
            }
        }
        if cursor.goto_first_child() {
            reader.ancestors.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                reader.source.calls.sort_by_key(|call| call.span.start);
                return interpolations;
            }
            reader.ancestors.pop();
        }
    }
}

pub fn span(node: Node) -> Span {
    Span {
        start: node.start_byte(),
        end: node.end_byte(),
        line: node.start_position().row as u32 + 1,
        last_line: node.end_position().row as u32 + 1,
    }
}

/// The named children, comments aside.
pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

pub fn child<'a>(node: Node<'a>, kind: &str) -> Option<Node<'a>> {
    node.children(&mut node.walk()).find(|child| child.kind() == kind)
}

pub fn body(node: Node) -> Body {
    let is_filler = |statement: &Node| match statement.kind() {
        "pass_statement" | "empty_statement" | "unit_expression" => true,
        "expression_statement" => statement
            .named_child(0)
            .is_some_and(|only| matches!(only.kind(), "string" | "ellipsis")),
        _ => false,
    };
    let statements = match node.kind() {
        "block" | "statement_block" | "constructor_body" => {
            children(child(node, "statement_list").unwrap_or(node))
        }
        _ => vec![node],
    };
    let statements = statements.into_iter().filter(|statement| !is_filler(statement));
    Body { span: span(node), statements: statements.map(span).collect() }
}

impl<'a> Reader<'a> {
    pub fn text(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// Empty if there is no such field.
    pub fn field(&self, node: Node, name: &str) -> &'a str {
        node.child_by_field_name(name).map_or("", |field| self.text(field))
    }

    /// Of the node being visited, innermost first.
    pub fn ancestors(&self) -> impl Iterator<Item = Node<'a>> {
        self.ancestors.iter().rev().take(NEARBY).copied()
    }

    pub fn parent_kind(&self) -> &'a str {
        self.ancestors.last().map_or("", Node::kind)
    }

    /// The names of the enclosing nodes of this kind, outermost first.
    pub fn path_of(&self, kind: &str) -> String {
        let named = self.ancestors.iter().filter(|ancestor| ancestor.kind() == kind);
        named.map(|ancestor| self.field(*ancestor, "name")).collect::<Vec<_>>().join(".")
    }

    /// The innermost branch around the node being visited, within its function.
    pub fn branch(&self) -> Option<Node<'a>> {
        let is_function = |node: &Node| {
            matches!(
                node.kind(),
                "function_item"
                    | "function_definition"
                    | "function_declaration"
                    | "method_declaration"
            )
        };
        self.ancestors().take_while(|node| !is_function(node)).find(|node| match node.kind() {
            "if_statement" | "if_expression" => !self
                .field(*node, "condition")
                .trim_matches(['(', ')'])
                .eq_ignore_ascii_case("true"),
            kind => matches!(
                kind,
                "match_arm"
                    | "case_clause"
                    | "switch_case"
                    | "switch_default"
                    | "switch_block"
                    | "expression_case"
                    | "default_case"
                    | "type_case"
                    | "communication_case"
                    | "catch_clause"
                    | "except_clause"
                    | "ternary_expression"
                    | "conditional_expression"
                    | "let_else"
            ),
        })
    }

    /// Has no owner and no attributes until the language says otherwise.
    pub fn symbol(&self, node: Node, kind: SymbolKind, visibility: Visibility) -> Symbol {
        Symbol {
            name: self.field(node, "name").to_owned(),
            kind,
            span: span(node),
            owner: None,
            visibility,
            attributes: Vec::new(),
            is_override: false,
            body: node
                .child_by_field_name("body")
                .filter(|_| kind == SymbolKind::Function)
                .map(body),
        }
    }

    /// For a call whose `arguments` field comes last.
    pub fn call(&mut self, node: Node) {
        let Some(list) = node.child_by_field_name("arguments") else { return };
        let head = self.text.get(node.start_byte()..list.start_byte()).unwrap_or_default();
        self.record_call(span(node), head, children(list).iter().copied().map(span).collect());
    }

    pub fn record_call(&mut self, whole: Span, head: &str, arguments: Vec<Span>) {
        let guard = self.branch().map(|branch| {
            let head = ["condition", "pattern"].iter().find_map(|f| branch.child_by_field_name(f));
            head.map_or_else(|| self.source.line(span(branch).line), span)
        });
        self.source.calls.push(Call { span: whole, callee: callee(head), arguments, guard });
    }

    pub fn import(&mut self, name: &str, statement: Node, is_reexport: bool) {
        self.source.imports.push(Import {
            name: name.to_owned(),
            span: span(statement),
            is_reexport,
        });
    }

    /// For a `catch` or `except` clause of the `try` statement around it.
    pub fn clause(&mut self, node: Node, caught: Option<Node>, block: Option<Node>) {
        let attempt = self.ancestors().next().and_then(|whole| whole.child_by_field_name("body"));
        self.handler(node, attempt.unwrap_or(node), caught, block);
    }

    pub fn handler(
        &mut self,
        node: Node,
        attempt: Node,
        caught: Option<Node>,
        block: Option<Node>,
    ) {
        self.source.handlers.extend(block.map(|block| Handler {
            span: span(node),
            attempt: span(attempt),
            caught: caught.map(span),
            body: body(block),
        }));
    }

    pub fn skip(&mut self, kind: SkipKind, marker: Span, target: Span, is_conditional: bool) {
        self.source.skips.push(Skip { kind, marker, target, is_conditional });
    }
}

/// Drops white space, type arguments and what stands in brackets.
pub fn callee(head: &str) -> String {
    /// Only the end of a longer chain is read, so that chains do not cost their square.
    const LONGEST: usize = 4096;
    let head = head.strip_prefix("new ").unwrap_or(head);
    let head = &head[head.ceil_char_boundary(head.len().saturating_sub(LONGEST))..];
    let (mut name, mut depth, mut angles, mut quote) = (String::new(), 0_u32, 0_u32, None);
    let mut characters = head.chars();
    while let Some(c) = characters.next() {
        match (c, quote) {
            ('\\', Some(_)) => drop(characters.next()),
            (_, Some(open)) => quote = (c != open && (c != '\n' || open == '`')).then_some(open),
            ('"' | '\'' | '`', None) => quote = Some(c),
            ('(' | '[' | '{', _) => depth += 1,
            (')' | ']' | '}', _) => {
                depth = depth.saturating_sub(1);
                name.push_str(if depth == 0 && angles == 0 { "()" } else { "" });
            }
            _ if depth > 0 || c.is_whitespace() => {}
            ('<', _) => angles += 1,
            ('>', _) => angles = angles.saturating_sub(1),
            _ if angles == 0 && c != '?' => name.push(c),
            _ => {}
        }
    }
    name.trim_end_matches(':').to_owned()
}
