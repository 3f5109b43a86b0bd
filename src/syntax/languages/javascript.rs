//! JavaScript and TypeScript, with the conventions that jest, vitest, mocha and their kin share.

use regex::regex;
use tree_sitter::Node;

use crate::syntax::{
    model::{SkipKind, Symbol, SymbolKind, Test, Visibility},
    reader::{Reader, body, callee, child, children, span},
};

pub fn visit<'a>(reader: &mut Reader<'a>, node: Node<'a>) {
    match node.kind() {
        "string" | "template_string" | "regex" => reader.source.strings.push(span(node)),
        "jsx_text" => {
            reader.source.strings.push(span(node));
            reader.source.markup_text.push(span(node));
        }
        "function_declaration" | "generator_function_declaration" => {
            declaration(reader, node, SymbolKind::Function);
        }
        "class_declaration"
        | "abstract_class_declaration"
        | "interface_declaration"
        | "type_alias_declaration"
        | "enum_declaration" => declaration(reader, node, SymbolKind::Type),
        "method_definition" => method(reader, node),
        "variable_declarator" => variable(reader, node),
        "new_expression" => reader.call(node),
        "call_expression" => call(reader, node),
        "import_statement" => imports(reader, node),
        "catch_clause" => reader.clause(node, None, node.child_by_field_name("body")),
        _ => {}
    }
}

fn visibility(reader: &Reader) -> Visibility {
    let is_exported = reader.ancestors().take(2).any(|outer| outer.kind() == "export_statement");
    if is_exported { Visibility::Public } else { Visibility::File }
}

fn is_function(node: &Node) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

fn declaration(reader: &mut Reader, node: Node, kind: SymbolKind) {
    let symbol = reader.symbol(node, kind, visibility(reader));
    reader.source.symbols.push(symbol);
}

fn method(reader: &mut Reader, node: Node) {
    let class = reader.ancestors().nth(1).filter(|_| reader.parent_kind() == "class_body");
    let is_private = reader.field(node, "name").starts_with('#')
        || child(node, "accessibility_modifier").is_some_and(|word| reader.text(word) == "private");
    let visibility = if is_private { Visibility::File } else { Visibility::Public };
    let symbol = Symbol {
        owner: class.map(|class| reader.field(class, "name").to_owned()),
        is_override: !is_private
            && class.is_none_or(|class| child(class, "class_heritage").is_some()),
        ..reader.symbol(node, SymbolKind::Function, visibility)
    };
    reader.source.symbols.push(symbol);
}

fn variable(reader: &mut Reader, node: Node) {
    let function = node.child_by_field_name("value").filter(is_function);
    let is_top_level = reader
        .ancestors()
        .nth(1)
        .is_some_and(|n| matches!(n.kind(), "program" | "export_statement"));
    let is_named = node.child_by_field_name("name").is_some_and(|name| name.kind() == "identifier");
    if is_named && (is_top_level || function.is_some()) {
        let kind = if function.is_some() { SymbolKind::Function } else { SymbolKind::Value };
        let body = function.and_then(|function| function.child_by_field_name("body")).map(body);
        let symbol = Symbol { body, ..reader.symbol(node, kind, visibility(reader)) };
        reader.source.symbols.push(symbol);
    }
}

fn call(reader: &mut Reader, node: Node) {
    reader.call(node);
    let Some(function) = node.child_by_field_name("function") else { return };
    let arguments = node.child_by_field_name("arguments").map(children).unwrap_or_default();
    let Some(callback) = arguments.iter().copied().rfind(is_function) else { return };
    let block = callback.child_by_field_name("body");
    if let Some(name) =
        function.child_by_field_name("property").filter(|n| reader.text(*n) == "catch")
    {
        reader.handler(callback, name, None, block);
    }
    let Some((name, title)) = declared(reader, node) else { return };
    let options = arguments.iter().find(|argument| argument.kind() == "object");
    let is_opted_out = options.is_some_and(|options| {
        regex!(r#"\bskip:\s*(?:true|["'])"#).is_match(reader.text(*options))
    });
    let kind = match name.split('.').skip(1).collect::<Vec<_>>() {
        words if words.contains(&"only") || name.starts_with('f') => Some(SkipKind::Only),
        words if words.contains(&"fails") || words.contains(&"failing") => {
            Some(SkipKind::ExpectedFailure)
        }
        words if words.iter().any(|word| matches!(*word, "skip" | "fixme" | "todo")) => {
            Some(SkipKind::Skip)
        }
        _ => (name.starts_with('x')
            || is_opted_out
            || reader.text(function).contains("skipIf(true)"))
        .then_some(SkipKind::Skip),
    };
    if let Some(kind) = kind {
        let is_conditional = reader.branch().is_some();
        reader.skip(kind, span(node).through(span(arguments[0])), span(node), is_conditional);
    }
    if let Some(block) = block.filter(|_| !is_suite(&name)) {
        let around = reader.ancestors().filter(|outer| outer.kind() == "call_expression");
        let mut suites: Vec<_> =
            around.filter_map(|outer| Some(declared(reader, outer)?.1)).collect();
        suites.reverse();
        let (name, suite) = (title.to_owned(), suites.join(" "));
        reader.source.tests.push(Test { name, suite, span: span(node), body: body(block) });
    }
}

fn is_suite(callee: &str) -> bool {
    regex!(r"describe|context|suite").is_match(callee)
}

/// The callee and the title, if this call declares a test or a suite.
fn declared<'a>(reader: &Reader<'a>, call: Node) -> Option<(String, &'a str)> {
    let head = reader.field(call, "function");
    let declares =
        regex!(r"^(?:[xf]?(?:it|describe)|x?(?:test|context)|suite|specify|Deno\.test)\b");
    let name = declares.is_match(head).then(|| callee(head))?;
    let title =
        call.child_by_field_name("arguments")?.named_child(0).filter(|n| !is_function(n))?;
    let is_other = regex!(r"\.(?:before|after|step|use|extend)").is_match(&name);
    let is_titled = matches!(title.kind(), "string" | "template_string");
    (!is_other && (reader.is_test_file || is_titled && !name.starts_with("context")))
        .then(|| (name, reader.text(title).trim_matches(['"', '\'', '`'])))
}

fn imports(reader: &mut Reader, statement: Node) {
    let mut pending = Vec::from_iter(child(statement, "import_clause"));
    while let Some(node) = pending.pop() {
        match node.kind() {
            "identifier" => reader.import(reader.text(node), statement, false),
            "import_specifier" => {
                pending
                    .extend(node.child_by_field_name("alias").or(node.child_by_field_name("name")));
            }
            _ => pending.extend(children(node).into_iter().rev()),
        }
    }
}
