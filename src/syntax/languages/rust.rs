//! Rust. The arguments of a macro are only tokens, so calls inside them are found by their shape.

use regex::regex;
use tree_sitter::Node;

use crate::syntax::{
    model::{Body, SkipKind, Span, Symbol, SymbolKind, Test, Visibility},
    reader::{Reader, child, children, span},
};

pub fn visit<'a>(reader: &mut Reader<'a>, node: Node<'a>) {
    match node.kind() {
        "string_literal" | "raw_string_literal" | "char_literal" => {
            reader.source.strings.push(span(node));
        }
        "function_item" | "function_signature_item" => item(reader, node, SymbolKind::Function),
        "struct_item" | "enum_item" | "trait_item" | "type_item" => {
            item(reader, node, SymbolKind::Type);
        }
        "const_item" | "static_item" => item(reader, node, SymbolKind::Value),
        "mod_item" | "impl_item" => mark_test_region(reader, node, &attributes(node)),
        "call_expression" => reader.call(node),
        "macro_invocation" => invocation(reader, node),
        "token_tree" => calls_among_tokens(reader, node),
        "use_declaration" => imports(reader, node),
        "match_arm" if regex!(r"^Err\(_\w*\)$").is_match(reader.field(node, "pattern")) => {
            reader.handler(node, node, None, node.child_by_field_name("value"));
        }
        "if_expression" if reader.field(node, "condition").starts_with("let Err(") => {
            reader.handler(node, node, None, node.child_by_field_name("consequence"));
        }
        _ => {}
    }
}

fn attributes(node: Node) -> Vec<Span> {
    let before = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
    let before = before.filter(|sibling| !sibling.kind().ends_with("comment"));
    let mut found: Vec<_> =
        before.take_while(|sibling| sibling.kind() == "attribute_item").map(span).collect();
    found.reverse();
    found
}

fn mark_test_region(reader: &mut Reader, node: Node, attributes: &[Span]) {
    let is_for_tests = regex!(r"^#\[cfg\((?:(?:all|any)\()?test\b");
    if attributes.iter().any(|attribute| is_for_tests.is_match(reader.source.text_of(*attribute))) {
        reader.source.test_regions.push(span(node));
    }
}

fn item(reader: &mut Reader, node: Node, kind: SymbolKind) {
    let holder =
        reader.ancestors().nth(1).filter(|n| matches!(n.kind(), "impl_item" | "trait_item"));
    let owner = holder.map(|holder| {
        let name = reader.field(holder, if holder.kind() == "impl_item" { "type" } else { "name" });
        name.split('<').next().unwrap_or(name).to_owned()
    });
    let is_override = holder.is_some_and(|holder| {
        holder.kind() == "trait_item" || holder.child_by_field_name("trait").is_some()
    });
    let visibility = match child(node, "visibility_modifier").map(|word| reader.text(word)) {
        Some("pub") => Visibility::Public,
        Some(_) => Visibility::Package,
        None if is_override => Visibility::Public,
        None => Visibility::File,
    };
    let attributes = attributes(node);
    mark_test_region(reader, node, &attributes);
    let symbol = Symbol { owner, is_override, attributes, ..reader.symbol(node, kind, visibility) };
    test(reader, &symbol);
    reader.source.symbols.push(symbol);
}

fn test(reader: &mut Reader, function: &Symbol) {
    let is_marker = regex!(r"^#\[(?:\w+::)*(?:test|rstest|test_case|quickcheck|\w+_test)\b");
    let is_test = function.attributes.iter().any(|a| is_marker.is_match(reader.source.text_of(*a)));
    let (true, Some(first), Some(body)) = (is_test, function.attributes.first(), &function.body)
    else {
        return;
    };
    let whole = first.through(function.span);
    for &attribute in &function.attributes {
        let text = reader.source.text_of(attribute);
        if regex!(r"^#\[(?:ignore\b|cfg\((?:any\(\)|false)\))").is_match(text) {
            reader.skip(SkipKind::Skip, attribute, whole, false);
        } else if regex!(r"(?s)^#\[cfg_attr\(.*\bignore\b").is_match(text) {
            reader.skip(SkipKind::Skip, attribute, whole, true);
        }
    }
    let (name, suite) = (function.name.clone(), reader.path_of("mod_item"));
    reader.source.tests.push(Test { name, suite, span: whole, body: body.clone() });
    reader.source.test_regions.push(whole);
}

fn invocation(reader: &mut Reader, node: Node) {
    let Some(tokens) = child(node, "token_tree") else { return };
    let (name, arguments) = (reader.field(node, "macro"), arguments(tokens));
    let is_item = !reader.ancestors().any(|ancestor| ancestor.kind() == "block");
    // A project's own macro for declaring tests: `cli_test!(name, ...)`.
    if let [first, _, ..] = arguments[..]
        && is_item
        && name.contains("test")
        && regex!(r"^\w+$").is_match(reader.source.text_of(first))
    {
        let body = Body { span: span(tokens), statements: arguments[1..].to_vec() };
        let (name, suite) = (reader.source.text_of(first).to_owned(), reader.path_of("mod_item"));
        reader.source.tests.push(Test { name, suite, span: span(node), body });
    }
    reader.record_call(span(node), &format!("{name}!"), arguments);
}

fn arguments(tokens: Node) -> Vec<Span> {
    let all: Vec<_> = tokens.children(&mut tokens.walk()).filter(|t| !t.is_extra()).collect();
    let inner = all.get(1..all.len().saturating_sub(1)).unwrap_or_default();
    let groups = inner.split(|token| token.kind() == ",");
    groups.filter_map(|group| Some(span(*group.first()?).through(span(*group.last()?)))).collect()
}

fn calls_among_tokens(reader: &mut Reader, node: Node) {
    if reader.ancestors().any(|outer| matches!(outer.kind(), "attribute" | "macro_definition")) {
        return;
    }
    let tokens: Vec<_> = node.children(&mut node.walk()).collect();
    for (index, name) in tokens.iter().enumerate().filter(|(_, t)| t.kind() == "identifier") {
        let (head, list) = match tokens[index + 1..] {
            [bang, list, ..] if bang.kind() == "!" => (format!("{}!", reader.text(*name)), list),
            [list, ..] if reader.text(list).starts_with('(') => {
                (reader.text(*name).to_owned(), list)
            }
            _ => continue,
        };
        let is_method = index > 0 && tokens[index - 1].kind() == ".";
        let head = if is_method { format!("().{head}") } else { head };
        if list.kind() == "token_tree" {
            reader.record_call(span(*name).through(span(list)), &head, arguments(list));
        }
    }
}

fn imports(reader: &mut Reader, statement: Node) {
    let is_reexport = child(statement, "visibility_modifier").is_some();
    let mut pending = Vec::from_iter(statement.child_by_field_name("argument"));
    while let Some(node) = pending.pop() {
        match node.kind() {
            "identifier" => reader.import(reader.text(node), statement, is_reexport),
            "scoped_identifier" => pending.extend(node.child_by_field_name("name")),
            "use_as_clause" => pending.extend(node.child_by_field_name("alias")),
            "scoped_use_list" => pending.extend(node.child_by_field_name("list")),
            "use_list" => pending.extend(children(node).into_iter().rev()),
            _ => {}
        }
    }
}
