//! A handler that does nothing with its error.

use regex::regex;

use super::support::{File, Hit, Side, Subject};
use crate::{
    domain::findings::{finding::Finding, rule::Rule},
    syntax::model::{Handler, Span, inside},
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.flag(Rule::ErrorSwallowed, cue, spot, "Handle the error, log it, or let it through.")
}

fn cue(file: &File) -> bool {
    file.may_mention(regex!(r"catch|except|Err\(_|let Err\(|rr != nil|suppress\(|_ = err"))
}

fn spot(side: &Side) -> Vec<Hit> {
    let mut spans: Vec<Span> = side
        .handlers
        .iter()
        .filter(|handler| swallows(side, handler))
        .map(|handler| handler.span)
        .collect();
    let in_text = match side.language {
        Some(_) => regex!(r"\bsuppress\((?:Base)?Exception\)|\b_ = err\b"),
        None => regex!(r"\bcatch\s*(?:\([^)]*\))?\s*\{\s*\}|\brescue nil\b"),
    };
    spans.extend(in_text.find_iter(&side.code).map(|found| side.span(found.range())));
    let shipped = spans.into_iter().filter(|span| side.ships(*span));
    shipped
        .map(|span| Hit::new(span, "", "An error is caught and nothing is done with it"))
        .collect()
}

fn swallows(side: &Side, handler: &Handler) -> bool {
    let is_idle = match handler.body.statements[..] {
        [] => true,
        [only] => matches!(side.code_of(only), "undefined" | "null"),
        _ => false,
    };
    // Some errors are only signals, and naming a narrow one says that it is expected.
    let is_expected = |caught: Span| {
        let caught = side.text_of(caught);
        let is_signal = regex!(r"Import|NotFound|Interrupt|Cancel|Stop\w*Iteration");
        let is_broad = regex!(r"\b(?:(?:Base|Runtime)?Exception|Throwable)\b").is_match(caught);
        let is_explained = || !inside(&side.comments, side.lines_of(handler.span)).is_empty();
        is_signal.is_match(caught) || !is_broad && is_explained()
    };
    is_idle && !handler.caught.is_some_and(is_expected)
}

#[cfg(test)]
mod tests {
    use super::{super::support::testing::*, check};

    #[test]
    fn finds_idle_handlers_but_not_expected_errors() {
        let cases = [
            ("a.py", "try:\n    pay()\nexcept Exception:\n    pass  # fine\n"),
            ("a.ts", "try { pay() } catch {}\npay().catch(() => {})"),
            ("a.go", "package a\nfunc a() {\nif err != nil {\n}\n}"),
            ("a.rs", "fn a() { match pay() { Ok(x) => go(x), Err(_) => {} } }"),
            ("A.java", "class A { void a() { try { b(); } catch (IOException e) {} } }"),
            ("a.kt", "try { pay() } catch (e: Exception) { }"),
        ];
        assert_snapshot!(flagged(check, cases));
        let lookalikes = [
            ("a.py", "try:\n    import fast\nexcept ImportError:\n    pass\n"),
            ("a.ts", "try { pay() } catch (e) { report(e) }"),
            ("a.test.ts", "try { clean() } catch {}"),
        ];
        assert_quiet(check, lookalikes);
    }
}
