//! Shipped code that only stands in for an implementation.

use std::collections::HashSet;

use regex::regex;

use super::support::{File, Hit, Role, Side, Subject};
use crate::{
    domain::findings::{
        finding::Finding,
        rule::{Rule, Severity},
    },
    syntax::{
        Language,
        model::{Span, Symbol, SymbolKind, inside},
        prefilter,
    },
};

const FIX: &str = "Implement it, or leave it out of the change and say that it is missing.";

pub fn check(subject: &Subject) -> Vec<Finding> {
    let hits = subject.introduced(Rule::Stub, cue, spot).into_iter();
    let judge = |(file, hit): (&File, &Hit)| {
        let function = file.new.function_at(hit.span);
        if function.is_some_and(|function| is_overridden(subject, function)) {
            return None;
        }
        let mut finding = hit.finding(file, Rule::Stub, FIX);
        if let Some(old) = function.and_then(|function| emptied(file, function)) {
            finding.severity = Severity::High;
            finding.evidence.insert(0, file.old.evidence("Before", old.span));
        }
        Some(finding)
    };
    hits.filter_map(judge).collect()
}

fn cue(file: &File) -> bool {
    let admits = regex!(
        r"(?i-u)todo|fixme|implement|placeholder|stub|mock|dummy|fake|for now|in (?:a|the) real|\.fn\("
    );
    file.may_mention(admits) || file.may_show(prefilter::may_have_empty_function)
}

fn spot(side: &Side) -> Vec<Hit> {
    if side.role != Role::Product {
        return Vec::new();
    }
    let mut hits = refusals(side);
    hits.extend(side.functions().filter_map(|function| empty_body(side, function)));
    hits.extend(side.comments.iter().filter_map(|comment| placeholder_comment(side, *comment)));
    hits.extend(mocks(side));
    hits.retain(|hit| {
        side.ships(hit.span) && !side.function_at(hit.span).is_some_and(|f| is_slot(side, f))
    });
    // One function is one stub, however many ways it shows it.
    let mut seen = HashSet::new();
    hits.retain(|hit| {
        seen.insert(side.function_at(hit.span).map_or(hit.span.line, |f| f.span.line))
    });
    hits
}

/// Errors that say that the code is not written.
fn refusals(side: &Side) -> Vec<Hit> {
    let marker = regex!(
        r"\b(?:todo|unimplemented)!|\b(?:raise|throw)\s+(?:new\s+)?NotImplemented\w*|\bTODO\("
    );
    let says_so =
        regex!(r"(?i)\bnot (?:yet |been )*implemented|\bunimplemented\b|^\W*todo\b|implement me");
    let fails = regex!(r"\b(?:raise|throw|panic|bail|Err|Errorf|errors\.New|fatalError|reject)\b");
    let marked = marker.find_iter(&side.code).map(|found| side.span(found.range()));
    let worded = side.strings.iter().copied().filter(|string| {
        let lead = side.line(string.line.saturating_sub(1)).through(*string);
        let statement = side.code_of(lead).rsplit([';', '}']).next().unwrap_or_default();
        says_so.is_match(side.text_of(*string))
            && fails.is_match(statement)
            && (side.language.is_none() || side.function_at(*string).is_some())
    });
    let hit = |span: Span| {
        let call = side
            .calls
            .iter()
            .rfind(|call| call.span.start <= span.end && span.end <= call.span.end);
        let text = side.text_of(call.map_or(side.lines_of(span), |call| call.span));
        let is_pending = regex!(r"(?i)\byet\b|todo|implement me").is_match(text);
        if !is_pending
            && regex!(r"(?i)subclass|overrid|abstract|must |support|\b501\b").is_match(text)
        {
            return None;
        }
        let function = side.function_at(span);
        let is_whole_body = function.and_then(|f| f.body.as_ref()).is_some_and(|body| {
            let is_branch = |statement: &Span| {
                regex!(r"^(?:if|match|switch|try)\b").is_match(side.code_of(*statement))
            };
            body.statements.last().is_some_and(|last| last.contains(span) && !is_branch(last))
        });
        let hit = Hit::new(span, "refusal", format!("{} fails as not implemented", name(function)));
        // In one branch of many, it may mark a case that is left out on purpose.
        Some(if is_pending || is_whole_body || side.language.is_none() {
            hit
        } else {
            hit.doubtful()
        })
    };
    marked.chain(worded).filter_map(hit).collect()
}

fn name(function: Option<&Symbol>) -> String {
    function.map_or("This code".to_owned(), |function| format!("`{}`", function.name))
}

/// A body that is empty, or that only returns a literal beside a note of work to do.
fn empty_body(side: &Side, function: &Symbol) -> Option<Hit> {
    let body = function.body.as_ref()?;
    let is_literal_return = |statement: Span| {
        let value = regex!(r"^(?:return\b)?\s*(?:Ok|Some)?").find(side.code_of(statement));
        side.is_literal(Span {
            start: statement.start + value.map_or(0, |lead| lead.end()),
            ..statement
        })
    };
    let how = match body.statements[..] {
        [] => "is empty",
        [only] if is_literal_return(only) => "only returns a fixed value",
        _ => return None,
    };
    let admits = regex!(
        r"\b(?:TODO|FIXME)\b|(?i:\bstub\b|^\W*placeholder|for now|not (?:yet )?implemented|implement (?:this|me|later))"
    );
    let notes = inside(&side.comments, side.lines_of(function.span));
    let hit = Hit::new(function.span, "hollow", format!("`{}` {how}", function.name));
    if notes.iter().any(|note| admits.is_match(side.text_of(*note))) {
        return Some(hit);
    }
    let is_idle_by_name =
        regex!(r"(?i)noop|no_op|nop$|^_*(?:on|init|main|constructor|default|assert|ignore)")
            .is_match(&function.name);
    let is_plain = function.owner.is_none() || side.language == Some(Language::Rust);
    let is_unexplained =
        notes.is_empty() && function.attributes.is_empty() && !function.is_override;
    (body.statements.is_empty() && is_plain && is_unexplained && !is_idle_by_name)
        .then(|| hit.doubtful())
}

/// A comment inside a function that says that what follows is not the real thing.
fn placeholder_comment(side: &Side, comment: Span) -> Option<Hit> {
    let says_so = regex!(
        r"(?i)\bin (?:a|the) real (?:implementation|app|system)|\b(?:placeholder|stub|mock|dummy|fake) (?:implementation|for now)|\bfor now\b.*\b(?:mock|dummy|fake|placeholder|hard-?coded)\b|\b(?:mock|dummy|fake|placeholder|hard-?coded)\b.*\bfor now\b"
    );
    says_so.find(side.text_of(comment))?;
    let function = side.function_at(comment)?;
    let message = format!("`{}` says that it stands in for the real thing", function.name);
    Some(Hit::new(comment, "confession", message).doubtful())
}

fn mocks(side: &Side) -> Vec<Hit> {
    let mock = regex!(
        r"\b(?:MagicMock|AsyncMock|jest\.fn|vi\.fn|Mockito\.mock)\(|\b(?:mock|fake|dummy|MOCK|FAKE|DUMMY)[A-Z_]\w*\s*(?::[^=\n]*)?=\s*[\[{]"
    );
    let hit = |found: regex::Match| {
        Hit::new(side.span(found.range()), "mock", "A mock stands outside the tests").doubtful()
    };
    mock.find_iter(&side.code).map(hit).collect()
}

/// Whether it is there for others to fill in.
fn is_slot(side: &Side, function: &Symbol) -> bool {
    let is_marked = regex!(r"abstract|overload|singledispatch");
    let is_base = regex!(r"Base|Abstract|Mixin|Interface|Protocol|No[oO]p|Null|Unimplemented");
    let owner = function.owner.as_ref().and_then(|owner| {
        side.symbols.iter().find(|symbol| symbol.kind == SymbolKind::Type && symbol.name == *owner)
    });
    // `class Shop(Base)` is the one that ought to fill the slots.
    let is_open = |owner: &Symbol| {
        is_base.is_match(&owner.name)
            || regex!(r"^[^{:\n]*\b(?:ABC(?:Meta)?|Protocol|abstract|trait|interface)\b")
                .is_match(side.code_of(owner.span))
    };
    let is_pending = || regex!(r"(?i)\btodo\b").is_match(side.text_of(function.span));
    function.attributes.iter().any(|attribute| is_marked.is_match(side.text_of(*attribute)))
        || owner.is_some_and(is_open) && !is_pending()
}

/// Whether a type of the change extends its owner and has a method of the same name.
fn is_overridden(subject: &Subject, function: &Symbol) -> bool {
    let Some(base) = &function.owner else { return false };
    subject.files.iter().map(|file| &file.new).filter(|side| side.text.contains(base)).any(|side| {
        let extends = |subtype: &Symbol| {
            subtype.kind == SymbolKind::Type
                && subtype.name != *base
                && side.names_in(side.line(subtype.span.line)).any(|name| name == base)
        };
        side.symbols.iter().filter(|subtype| extends(subtype)).any(|subtype| {
            side.functions()
                .any(|other| other.name == function.name && subtype.span.contains(other.span))
        })
    })
}

/// The function as it was, if it had a body and now has none.
fn emptied<'a>(file: &'a File, function: &Symbol) -> Option<&'a Symbol> {
    let is_empty =
        |symbol: &Symbol| symbol.body.as_ref().is_none_or(|body| body.statements.is_empty());
    let mut same_named = file
        .old
        .functions()
        .filter(|old| (&old.name, &old.owner) == (&function.name, &function.owner));
    same_named
        .next()
        .filter(|old| is_empty(function) && !is_empty(old) && same_named.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::{super::support::testing::*, check};

    #[test]
    fn finds_code_that_is_not_written() {
        let cases = [
            ("a.rs", "fn pay() -> u8 { todo!() }"),
            ("a.py", "class Till:\n    def pay(self):\n        raise NotImplementedError\n"),
            ("a.py", "def is_valid(card):\n    # TODO: ask the bank\n    return True\n"),
            ("a.ts", "function pay() { throw new Error('Not implemented') }"),
            ("a.go", "package a\nfunc Pay() error { return errors.New(\"not yet implemented\") }"),
            ("A.java", "class A { void pay() { throw new IllegalStateException(\"TODO\"); } }"),
            ("A.cs", "void Pay() { throw new NotImplementedException(); }"),
            ("a.py", "def pay(order):\n    pass\n"),
            ("a.js", "function orders() {\n const mockOrders = [{ id: 1 }]\n return mockOrders\n}"),
        ];
        assert_snapshot!(flagged(check, cases));
    }

    #[test]
    fn leaves_slots_tests_and_mere_words_alone() {
        let base = "class Till:\n    def pay(self):\n        raise NotImplementedError\n";
        let lookalikes = [
            ("a.py", &*base.replace("Till", "Till(ABC)")),
            ("a.py", &*format!("{base}class Card(Till):\n    def pay(self):\n        go()\n")),
            ("tests/till.py", base),
            ("a.rs", "#[cfg(test)]\nmod tests { fn pay() { todo!() } }"),
            ("a.rs", "impl Drop for A { fn drop(&mut self) {} }\nfn b() -> u8 { 3 }"),
            ("a.ts", "function reason() { return { 501: 'Not Implemented' } }"),
        ];
        assert_quiet(check, lookalikes);
    }

    #[test]
    fn emptying_a_function_blocks() {
        let (old, new) = ("def pay(order):\n    bank.send(order)\n", "def pay(order):\n    pass\n");
        assert_snapshot!(flagged(check, [("a.py", old, new)]));
    }
}
