//! Python, with the conventions of pytest and unittest.

use regex::regex;
use tree_sitter::Node;

use crate::syntax::{
    model::{Assertion, SkipKind, Span, Strength, Symbol, SymbolKind, Test, Visibility},
    reader::{Reader, child, children, span},
};

pub fn visit<'a>(reader: &mut Reader<'a>, node: Node<'a>) {
    match node.kind() {
        "string" if reader.parent_kind() == "expression_statement" => {
            reader.source.comments.push(span(node));
        }
        "string" => reader.source.strings.push(span(node)),
        "function_definition" => definition(reader, node, SymbolKind::Function),
        "class_definition" => definition(reader, node, SymbolKind::Type),
        "assignment" => assignment(reader, node),
        "call" => reader.call(node),
        "assert_statement" => reader.source.assertions.push(Assertion {
            span: span(node),
            strength: Strength::Partial,
            is_negated: false,
            operands: children(node).into_iter().take(1).map(unwrapped).map(span).collect(),
        }),
        "import_statement" | "import_from_statement" => imports(reader, node),
        "except_clause" => {
            let caught = children(node).into_iter().find(|part| part.kind() != "block");
            reader.clause(node, caught, child(node, "block"));
        }
        _ => {}
    }
}

fn unwrapped(node: Node) -> Node {
    let inner = (node.kind() == "parenthesized_expression").then(|| children(node).pop());
    inner.flatten().unwrap_or(node)
}

fn visibility(name: &str) -> Visibility {
    if name.starts_with('_') && !name.ends_with("__") {
        Visibility::File
    } else {
        Visibility::Public
    }
}

fn definition(reader: &mut Reader, node: Node, kind: SymbolKind) {
    let decorated = reader.ancestors().next().filter(|n| n.kind() == "decorated_definition");
    let decorators = decorated.map(children).unwrap_or_default().into_iter();
    let attributes: Vec<_> = decorators.filter(|n| n.kind() == "decorator").map(span).collect();
    let holder =
        reader.ancestors().find(|n| matches!(n.kind(), "class_definition" | "function_definition"));
    let class = holder.filter(|holder| holder.kind() == "class_definition");
    let symbol = Symbol {
        owner: class.map(|class| reader.field(class, "name").to_owned()),
        is_override: class.is_some_and(|class| !reader.field(class, "superclasses").is_empty()),
        attributes,
        ..reader.symbol(node, kind, visibility(reader.field(node, "name")))
    };
    let whole = span(decorated.unwrap_or(node));
    if reader.is_test_file {
        symbol.attributes.iter().for_each(|decorator| mark(reader, *decorator, whole));
        let is_fixture =
            symbol.attributes.iter().any(|a| reader.source.text_of(*a).contains("fixture("))
                || symbol.attributes.iter().any(|a| reader.source.text_of(*a).ends_with("fixture"));
        if let Some(body) = symbol.body.clone()
            && symbol.name.starts_with("test")
            && holder == class
            && !is_fixture
        {
            let (name, suite) = (symbol.name.clone(), reader.path_of("class_definition"));
            reader.source.tests.push(Test { name, suite, span: whole, body });
        }
    }
    reader.source.symbols.push(symbol);
}

fn mark(reader: &mut Reader, marker: Span, target: Span) {
    let pattern = regex!(
        r"^@?(?:pytest\.|unittest\.)?(?:mark\.)?(skip|skip[iI]f|skipUnless|xfail|expectedFailure)\b(?:\(\s*([^,]*))?"
    );
    let Some(found) = pattern.captures(reader.source.text_of(marker)) else { return };
    let first = found.get(2).map_or("", |first| first.as_str().trim_end_matches([')', ' ', '\n']));
    let (kind, is_conditional) = match &found[1] {
        "skip" => (SkipKind::Skip, false),
        "skipUnless" => (SkipKind::Skip, first != "False"),
        "xfail" | "expectedFailure" => {
            let is_option =
                regex!(r"^(?:$|True$|(?:reason|strict|raises|run)\s*=)").is_match(first);
            (SkipKind::ExpectedFailure, !is_option)
        }
        _ => (SkipKind::Skip, first != "True"),
    };
    let is_conditional = is_conditional || reader.branch().is_some();
    reader.skip(kind, marker, target, is_conditional);
}

fn assignment(reader: &mut Reader, node: Node) {
    let Some(module) = reader.ancestors().take(2).find(|n| n.kind() == "module") else { return };
    let name = reader.field(node, "left");
    if let Some(marks) = node.child_by_field_name("right").filter(|_| name == "pytestmark") {
        let marks = if marks.kind() == "list" { children(marks) } else { vec![marks] };
        marks.into_iter().for_each(|marker| mark(reader, span(marker), span(module)));
    } else if regex!(r"^\w+$").is_match(name) {
        let symbol = reader.symbol(node, SymbolKind::Value, visibility(name));
        reader.source.symbols.push(Symbol { name: name.to_owned(), ..symbol });
    }
}

fn imports(reader: &mut Reader, statement: Node) {
    for imported in statement.children_by_field_name("name", &mut statement.walk()) {
        let (path, alias) = match imported.kind() {
            "aliased_import" => (reader.field(imported, "name"), reader.field(imported, "alias")),
            _ => (reader.text(imported), ""),
        };
        let name = if alias.is_empty() { path.split('.').next().unwrap_or(path) } else { alias };
        // `import a as a` is how a module says that it passes a name on.
        reader.import(name, statement, alias == path);
    }
}
