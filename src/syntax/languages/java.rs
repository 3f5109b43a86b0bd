//! Java, with the conventions of JUnit 3 to 5 and TestNG.

use regex::regex;
use tree_sitter::Node;

use crate::syntax::{
    model::{SkipKind, Symbol, SymbolKind, Test, Visibility},
    reader::{Reader, child, children, span},
};

pub fn visit<'a>(reader: &mut Reader<'a>, node: Node<'a>) {
    match node.kind() {
        "string_literal" | "character_literal" => reader.source.strings.push(span(node)),
        "method_declaration" | "constructor_declaration" => {
            declaration(reader, node, SymbolKind::Function);
        }
        "class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration" => {
            declaration(reader, node, SymbolKind::Type);
        }
        "field_declaration" => declaration(reader, node, SymbolKind::Value),
        "method_invocation" | "object_creation_expression" => reader.call(node),
        "import_declaration" if child(node, "asterisk").is_none() => {
            let name = reader.text(node).trim_end_matches(';').rsplit('.').next();
            reader.import(name.unwrap_or_default().trim(), node, false);
        }
        "catch_clause" => {
            let caught = child(node, "catch_formal_parameter");
            reader.clause(node, caught, node.child_by_field_name("body"));
        }
        _ => {}
    }
}

fn declaration(reader: &mut Reader, node: Node, kind: SymbolKind) {
    let modifiers = child(node, "modifiers");
    let has = |word| modifiers.is_some_and(|modifiers| child(modifiers, word).is_some());
    let visibility = match (has("private"), has("public") || has("protected")) {
        (true, _) => Visibility::File,
        (_, true) => Visibility::Public,
        _ => Visibility::Package,
    };
    let attributes: Vec<_> =
        modifiers.map(children).unwrap_or_default().into_iter().map(span).collect();
    let is_marked = |pattern: &regex::Regex| {
        attributes.iter().copied().find(|a| pattern.is_match(reader.source.text_of(*a)))
    };
    let skip =
        is_marked(regex!(r"^@(?:[\w.]+\.)?(?:Disabled|Ignore)\b|^@Test\(.*enabled\s*=\s*false"));
    let is_annotated =
        is_marked(regex!(r"^@(?:[\w.]+\.)?(?:\w*Test|TestFactory|TestTemplate)\b")).is_some();
    let is_override = has("default") || is_marked(regex!("^@Override")).is_some();
    let holder = reader.ancestors().nth(1);
    let named = node.child_by_field_name("declarator").unwrap_or(node);
    let symbol = Symbol {
        name: reader.field(named, "name").to_owned(),
        owner: holder.map(|holder| reader.field(holder, "name").to_owned()),
        is_override,
        attributes,
        ..reader.symbol(node, kind, visibility)
    };
    let is_by_name = reader.is_test_file
        && symbol.name.starts_with("test")
        && visibility == Visibility::Public
        && reader.field(node, "parameters") == "()"
        && holder.is_some_and(|class| class.child_by_field_name("superclass").is_some());
    if let Some(body) = symbol.body.clone().filter(|_| is_annotated || is_by_name) {
        let (name, suite) = (symbol.name.clone(), reader.path_of("class_declaration"));
        reader.source.tests.push(Test { name, suite, span: symbol.span, body });
    }
    if let Some(marker) = skip.filter(|_| kind != SymbolKind::Value) {
        reader.skip(SkipKind::Skip, marker, symbol.span, false);
    }
    reader.source.symbols.push(symbol);
}
