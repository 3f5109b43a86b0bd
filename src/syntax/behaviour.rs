//! What a function tests, returns, fails with and works out. The grammars name these much alike.

use regex::regex;
use tree_sitter::{Node, Parser};

pub use super::fact::{Fact, FactKind, Guard, folded};
use super::{
    Source, fallback_parser,
    reader::{children, span},
};

/// In source order.
pub fn facts(path: &str, source: &Source) -> Vec<Fact> {
    if source.language.is_none() {
        return fallback_parser::facts(source);
    }
    let mut parser = Parser::new();
    let has_grammar = source
        .language
        .is_some_and(|language| parser.set_language(&language.grammar(path)).is_ok());
    let Some(tree) = has_grammar.then(|| parser.parse(&source.text, None)).flatten() else {
        return Vec::new();
    };
    let (mut found, mut pending) = (Vec::new(), vec![(tree.root_node(), None)]);
    while let Some((node, around)) = pending.pop() {
        let function = if is_function(node) { Some(span(node)) } else { around };
        if let Some(function) = function {
            let fact = |(kind, part): (FactKind, Node)| Fact {
                kind,
                text: text_of(part, source),
                span: span(part),
                statement: span(node),
                function,
                name: bound_name(node)
                    .filter(|_| kind == FactKind::Binding)
                    .map(|name| text_of(name, source)),
                guard: (!matches!(kind, FactKind::Condition | FactKind::Binding))
                    .then(|| guard(part, source))
                    .flatten(),
            };
            found.extend(parts(node, source).into_iter().map(fact));
        }
        pending.extend(children(node).into_iter().rev().map(|child| (child, function)));
    }
    found
}

fn is_function(node: Node) -> bool {
    matches!(
        node.kind(),
        "function_item"
            | "function_definition"
            | "function_declaration"
            | "generator_function_declaration"
            | "method_declaration"
            | "method_definition"
            | "constructor_declaration"
            | "arrow_function"
            | "function_expression"
            | "func_literal"
            | "closure_expression"
            | "lambda"
            | "lambda_expression"
            | "async_block"
    )
}

fn text_of(node: Node, source: &Source) -> String {
    let bare = if node.kind() == "parenthesized_expression" { children(node).pop() } else { None };
    // Go may bind a name first, without which the condition says nothing.
    let owner = node.parent().filter(|owner| owner.child_by_field_name("condition") == Some(node));
    let first = owner.and_then(|owner| owner.child_by_field_name("initializer"));
    let whole = span(first.or(bare).unwrap_or(node)).through(span(bare.unwrap_or(node)));
    folded(source.uncommented_of(whole)).trim_end_matches(';').to_owned()
}

fn parts<'a>(node: Node<'a>, source: &Source) -> Vec<(FactKind, Node<'a>)> {
    match node.kind() {
        "if_statement" | "if_expression" | "elif_clause" | "while_statement"
        | "while_expression" => {
            let condition = node.child_by_field_name("condition");
            condition.map(|condition| (FactKind::Condition, condition)).into_iter().collect()
        }
        "let_declaration" | "variable_declarator" | "assignment" | "short_var_declaration" => {
            let value = node.child_by_field_name("value").or(node.child_by_field_name("right"));
            let value = value.filter(|value| !is_function(*value) && bound_name(node).is_some());
            value.map(|value| (FactKind::Binding, value)).into_iter().collect()
        }
        "expression_statement"
            if node.prev_named_sibling().is_none() && guard(node, source).is_some() =>
        {
            let is_step = children(node).pop().is_some_and(|inner| exit(inner, source).is_none());
            is_step.then_some((FactKind::Step, node)).into_iter().collect()
        }
        _ => exit(node, source).map(|kind| (kind, node)).into_iter().collect(),
    }
}

fn bound_name(node: Node) -> Option<Node> {
    ["name", "pattern", "left"].into_iter().find_map(|field| node.child_by_field_name(field))
}

fn exit(node: Node, source: &Source) -> Option<FactKind> {
    let is = |pattern: &regex::Regex| pattern.is_match(source.code_of(span(node)));
    match node.kind() {
        "raise_statement" | "throw_statement" => Some(FactKind::Error),
        "continue_statement" | "continue_expression" | "break_statement" | "break_expression" => {
            Some(FactKind::Skip)
        }
        "macro_invocation" => {
            is(regex!(r"^(?:anyhow::)?(?:bail|panic)!")).then_some(FactKind::Error)
        }
        "return_statement" | "return_expression" => {
            let fails = is(regex!(r"^return\s+(?:Err\(|(?:\w+, )*(?:errors\.New|fmt\.Errorf)\()"));
            Some(if fails { FactKind::Error } else { FactKind::Return })
        }
        _ => None,
    }
}

fn guard(exit_node: Node, source: &Source) -> Option<Guard> {
    let wraps = |node: &Node| {
        matches!(
            node.kind(),
            "expression_statement" | "statement_list" | "block" | "statement_block"
        )
    };
    let mut branch = exit_node;
    while let Some(outer) = branch.parent().filter(wraps) {
        branch = outer;
    }
    let owner =
        branch.parent().filter(|owner| owner.child_by_field_name("consequence") == Some(branch))?;
    let (_, condition) = parts(owner, source).pop()?;
    let before = source.code.get(branch.start_byte()..exit_node.start_byte())?;
    let leaves = regex!(r"\b(?:return|raise|throw|continue|break|bail|panic|exit)\b|\?\s*[;.)]");
    (!leaves.is_match(before)).then(|| Guard {
        text: text_of(condition, source),
        span: span(condition),
        branch: span(branch),
        may_leave: leaves.is_match(source.code_of(span(branch))),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(path: &str, text: &str) -> String {
        let describe = |fact: &Fact| {
            let guard =
                fact.guard.as_ref().map_or(String::new(), |guard| format!(" <- {}", guard.text));
            format!("{:?} {}{guard}", fact.kind, fact.text)
        };
        facts(path, &Source::parse(path, text)).iter().map(describe).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn each_language_gives_the_same_facts() {
        let cases = [
            (
                "a.py",
                "def f(self, n=3):\n    if n > 1:  # big\n        raise Big(n)\n    else:\n        return n\n",
                "Condition n > 1|Error raise Big(n) <- n > 1|Return return n",
            ),
            (
                "a.ts",
                "function f(n = 3) { if (n > 1) throw new Big(\n  n,\n); }",
                "Condition n > 1|Error throw new Big(n) <- n > 1",
            ),
            (
                "a.rs",
                "fn f(&self, n: u8) { if n > 1 { log(); return Err(Big); } }",
                "Condition n > 1|Step log() <- n > 1|Error return Err(Big) <- n > 1",
            ),
            (
                "a.go",
                "package a\nfunc f(n int) int {\n if n > 1 {\n return 0\n }\n}",
                "Condition n > 1|Return return 0 <- n > 1",
            ),
            (
                "A.java",
                "class A { int f(int n) { if (n > 1) { return 0; } } }",
                "Condition n > 1|Return return 0 <- n > 1",
            ),
        ];
        for (path, text, expected) in cases {
            assert_eq!(told(path, text), expected);
        }
    }

    #[test]
    fn a_branch_with_an_earlier_way_out_guards_nothing() {
        let text = "def f():\n    if a:\n        if b:\n            return 1\n        return 2\n";
        assert_eq!(
            told("a.py", text),
            "Condition a|Condition b|Return return 1 <- b|Return return 2"
        );
    }
}
