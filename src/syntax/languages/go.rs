//! Go, with the conventions of `go test`.

use regex::regex;
use tree_sitter::Node;

use crate::syntax::{
    model::{Symbol, SymbolKind, Test, Visibility},
    reader::{Reader, span},
};

pub fn visit<'a>(reader: &mut Reader<'a>, node: Node<'a>) {
    match node.kind() {
        "interpreted_string_literal" | "raw_string_literal" | "rune_literal" => {
            reader.source.strings.push(span(node));
        }
        "function_declaration" | "method_declaration" => {
            declaration(reader, node, SymbolKind::Function)
        }
        "type_spec" => declaration(reader, node, SymbolKind::Type),
        "const_spec" | "var_spec" if !reader.ancestors().any(|outer| outer.kind() == "block") => {
            declaration(reader, node, SymbolKind::Value);
        }
        "call_expression" => reader.call(node),
        "import_spec" => {
            let last = reader.field(node, "path").trim_matches('"').rsplit('/').next();
            let alias = node.child_by_field_name("name").map(|alias| reader.text(alias));
            reader.import(alias.or(last).unwrap_or_default(), node, false);
        }
        "if_statement"
            if regex!(r"^\w*[eE]rr != nil$").is_match(reader.field(node, "condition"))
                && node.child_by_field_name("alternative").is_none() =>
        {
            reader.handler(node, node, None, node.child_by_field_name("consequence"));
        }
        _ => {}
    }
}

fn declaration(reader: &mut Reader, node: Node, kind: SymbolKind) {
    let is_exported = reader.field(node, "name").starts_with(char::is_uppercase);
    let visibility = if is_exported { Visibility::Public } else { Visibility::Package };
    let receiver = regex!(r"(\w+)(?:\[.*\])?\)$").captures(reader.field(node, "receiver"));
    let owner = receiver.map(|receiver| receiver[1].to_owned());
    // Any method may be there to satisfy an interface.
    let is_override = owner.is_some();
    let symbol = Symbol { owner, is_override, ..reader.symbol(node, kind, visibility) };
    if let Some(body) = symbol.body.clone()
        && reader.is_test_file
        && regex!(r"^Test(?:$|[^a-z])").is_match(&symbol.name)
        && symbol.name != "TestMain"
    {
        let (name, suite) = (symbol.name.clone(), symbol.owner.clone().unwrap_or_default());
        reader.source.tests.push(Test { name, suite, span: symbol.span, body });
    }
    reader.source.symbols.push(symbol);
}
