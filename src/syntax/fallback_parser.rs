//! Functions, calls and facts of a language with no grammar, as far as its layout shows them.

use regex::regex;

use super::{
    Source,
    fact::{Fact, FactKind, Guard, folded},
    model::{Body, Call, Symbol, SymbolKind, Visibility},
};

/// Fills in what [`Source::parse`] leaves empty for plain text.
pub fn complete(source: &mut Source) {
    let words = regex!(r"[A-Za-z_]\w*").find_iter(&source.code);
    source.references = words.map(|word| source.span(word.range())).collect();
    source.symbols =
        (1..=source.whole().last_line).filter_map(|line| function_at(source, line)).collect();
    let call = |found: regex::Match| {
        let line = source.line(source.span(found.range()).line);
        let is_definition = source.symbols.iter().any(|symbol| symbol.span.line == line.line);
        let span = source.span(found.start()..line.start + source.code_of(line).trim_end().len());
        (!is_definition).then(|| Call {
            span,
            callee: found.as_str().trim_end_matches('(').to_owned(),
            arguments: Vec::new(),
            guard: None,
        })
    };
    source.calls = regex!(r"[A-Za-z_][\w.:]*\(").find_iter(&source.code).filter_map(call).collect();
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// A function ends at the next line that is indented no further than its head.
fn function_at(source: &Source, line: u32) -> Option<Symbol> {
    let (start, head) = (source.line(line), source.code_of(source.line(line)));
    let by_keyword = regex!(r"^\s*(?:\w+ )*(?:function|defp?|fun|func|fn|sub) (?:(\w+)[.:])?(\w+)");
    let like_c = regex!(
        r"^(?:\s*(?:public|private|protected|internal) )?(?:[\w<>*&\[\],]+ )*\*?(?:(\w+)::)?(\w+) ?\([^;]*\)[\w ]*\{?\s*$"
    );
    let named = by_keyword.captures(head).or_else(|| {
        like_c
            .captures(head)
            .filter(|_| head.contains('{') || source.code_of(source.line(line + 1)).trim() == "{")
    })?;
    let ends = |next: &u32| {
        let text = source.code_of(source.line(*next));
        !matches!(text.trim(), "" | "{") && indent(text) <= indent(head)
    };
    let last = source.line((line + 1..=source.whole().last_line).find(ends)?);
    let is_closed = matches!(source.code_of(last).trim(), "end" | "}" | "};")
        && !matches!(&named[2], "if" | "for" | "while" | "switch" | "then");
    is_closed.then(|| Symbol {
        name: named[2].to_owned(),
        kind: SymbolKind::Function,
        span: start.through(last),
        owner: named.get(1).map(|owner| owner.as_str().to_owned()),
        visibility: Visibility::Public,
        attributes: Vec::new(),
        is_override: false,
        body: Some(Body { span: source.line(line + 1).through(last), statements: Vec::new() }),
    })
}

/// Only statements that stand whole on one line.
pub(super) fn facts(source: &Source) -> Vec<Fact> {
    let forms = [
        (
            FactKind::Condition,
            regex!(
                r"^(?:\} )?(?:if|elif|elseif|elsif|else if|while) (?<text>.+?)(?:;? then| do| \{)?$"
            ),
        ),
        (FactKind::Error, regex!(r"^(?<text>(?:raise|throw|error)\b.*?);?$")),
        (FactKind::Return, regex!(r"^(?<text>return\b.*?);?$")),
        (
            FactKind::Binding,
            regex!(
                r"^(?:(?:local|val|var|let|auto) )?(?<name>[\w$@]+(?:, \w+)*) = (?<text>.+?);?$"
            ),
        ),
    ];
    let mut facts: Vec<Fact> = Vec::new();
    for line in (1..=source.whole().last_line).map(|line| source.line(line)) {
        let (Some(function), code) = (source.function_at(line), source.code_of(line)) else {
            continue;
        };
        let statement = source.uncommented_of(line).trim();
        let Some((kind, found)) =
            forms.iter().find_map(|(kind, form)| Some((*kind, form.captures(statement)?)))
        else {
            continue;
        };
        let opens = code
            .matches(['(', '[', '{'])
            .count()
            .saturating_sub(usize::from(kind == FactKind::Condition && statement.ends_with('{')));
        let closes = code.trim_start().trim_start_matches('}').matches([')', ']', '}']).count();
        if opens != closes
            || (kind == FactKind::Condition && regex!(r"\b(?:return|end)\b|;\s*$").is_match(code))
        {
            continue;
        }
        let is_guard = |above: &&Fact| {
            above.kind == FactKind::Condition
                && above.span.line + 1 == line.line
                && indent(source.code_of(above.span)) < indent(code)
        };
        let guard = facts.last().filter(is_guard).filter(|_| kind.is_exit()).map(|above| Guard {
            text: above.text.clone(),
            span: above.span,
            branch: line,
            may_leave: true,
        });
        let name = found.name("name").map(|name| name.as_str().to_owned());
        facts.push(Fact {
            kind,
            text: folded(&found["text"]),
            name,
            span: line,
            statement: line,
            function: function.span,
            guard,
        });
    }
    facts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_is_known_by_its_layout() {
        let cases = [
            (
                "a.lua",
                "function M.find(key)\n  local row = load(key)\n  if not row then\n    return nil, 'gone'\n  end\nend\n",
            ),
            (
                "a.rb",
                "class M\n  def find(key)\n    row = load(key)\n    if not row\n      return nil, 'gone'\n    end\n  end\nend\n",
            ),
        ];
        for (path, text) in cases {
            let mut source = Source::parse(path, text);
            complete(&mut source);
            assert_eq!(
                (source.symbols.len(), &*source.symbols[0].name, &*source.calls[0].callee),
                (1, "find", "load")
            );
            let facts = facts(&source);
            assert_eq!(
                facts.iter().map(|fact| &*fact.text).collect::<Vec<_>>(),
                ["load(key)", "not row", "return nil, 'gone'"]
            );
            assert_eq!(facts[2].guard.as_ref().unwrap().text, "not row");
        }
    }
}
