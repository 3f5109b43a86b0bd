//! Assertions and skips that are written as calls. Test libraries share their vocabulary across
//! languages, so one reading serves them all.

use regex::regex;

use super::{
    Language, Source,
    model::{Assertion, Call, Skip, SkipKind, Span, Strength},
};

/// Adds to what the language found in its own statements, and weighs every assertion.
pub fn complete(source: &mut Source) {
    let stated = std::mem::take(&mut source.assertions);
    let mut found: Vec<_> = stated
        .iter()
        .filter_map(|stated| {
            Some(of_condition(source, stated.span, *stated.operands.first()?, false))
        })
        .collect();
    let mut chain_start = None;
    for (index, call) in source.calls.iter().enumerate() {
        // The links of a chain begin at one place, outermost first, and are one assertion.
        if chain_start != Some(call.span.start) {
            let links =
                source.calls[index..].iter().take_while(|c| c.span.start == call.span.start);
            found.extend(of_chain(source, &links.collect::<Vec<_>>()));
        }
        chain_start = Some(call.span.start);
    }
    for assertion in found.iter_mut().filter(|assertion| is_caught(source, assertion)) {
        assertion.strength = Strength::Trivial;
    }
    found.sort_by_key(|assertion| assertion.span.start);
    source.assertions = found;
    let skips: Vec<_> = source.calls.iter().filter_map(|call| skip(source, call)).collect();
    source.skips.extend(skips);
    source.skips.sort_by_key(|skip| skip.marker.start);
}

fn of_chain(source: &Source, links: &[&Call]) -> Option<Assertion> {
    let call = *links.first()?;
    let is_failure = regex!(
        r"^(?:(?:t|tb|b)\.(?:Error|Fatal|Fail)(?:f|Now)?|(?:self\.|pytest\.|Assert\.|Assertions\.)?fail)$"
    );
    if is_failure.is_match(&call.callee) {
        let operands = Vec::from_iter(call.guard);
        let span = call.guard.filter(|guard| guard.line + 1 >= call.span.line);
        let span = span.map_or(call.span, |guard| guard.through(call.span));
        return Some(Assertion { span, strength: Strength::Partial, is_negated: false, operands });
    }
    let is_assertion = regex!(
        r"(?:^|[.:_])(?:[aA]ssert|should\b)|^(?:expect(?:TypeOf)?|verify\w*|Expect)(?:$|[(.])|^require\.[A-Z]|^pytest\.(?:raises|warns|deprecated_call)|^t\.(?:is|not|true|false|truthy|falsy|ok|throws\w*|\w*[eE]qual)$"
    );
    if !is_assertion.is_match(&call.callee)
        || call.callee.starts_with("expect.") && links.len() == 1
    {
        return None;
    }
    let is_message =
        |link: &&&Call| matches!(link.name(), "assertWithMessage" | "as" | "describedAs");
    let arguments = links
        .iter()
        .rev()
        .filter(|link| !is_message(link))
        .flat_map(|link| &link.arguments)
        .copied();
    let is_handle = |argument: &Span| {
        source.language == Some(Language::Go) && matches!(source.text_of(*argument), "t" | "s.T()")
    };
    let mut operands: Vec<_> = arguments.filter(|argument| !is_handle(argument)).collect();
    let matcher = call.name().to_lowercase().replace(['_', '!'], "");
    let is_negated =
        call.callee.contains(".not.") != regex!(r"not|false|falsy|ne$").is_match(&matcher);
    if regex!(r"^(?:(?:debug|prop)?assert|(?:assert)?(?:true|false)|ok)$").is_match(&matcher)
        && links.len() == 1
        || matches!(&*matcher, "istrue" | "isfalse")
    {
        // JUnit 4 puts the message first.
        let condition = operands.iter().find(|operand| !source.code_of(**operand).starts_with('"'));
        return Some(of_condition(source, call.span, *condition.or(operands.first())?, is_negated));
    }
    let is_equality =
        regex!(r"equals?(?:to)?$|eq$|ne$|^tobe$|same|^(?:assert)?is$").is_match(&matcher);
    let is_loose = regex!(
        r"not(?:none|null|nil|empty|zero)|tobedefined|truthy|instanceof|isinstance|istype|^to(?:havebeen|be)called$|^assertcalled$"
    );
    if is_equality && source.language != Some(Language::Java) {
        operands.truncate(2);
    }
    let is_wildcard = |operand: &Span| source.code_of(*operand).starts_with("expect.any");
    let is_about_calls = regex!(r"throw|raise|snapshot|called|panic").is_match(&matcher);
    let is_known =
        is_equality || regex!(r"^(?:tobe|is)(?:true|truthy|defined)$").is_match(&matcher);
    let strength = if is_known && is_tautology(source, &operands) {
        Strength::Trivial
    } else if is_loose.is_match(&matcher)
        || operands.iter().any(is_wildcard)
        || is_negated && regex!(r"tobe(?:null|undefined)").is_match(&matcher)
    {
        Strength::Loose
    } else if (is_equality || call.callee.contains("Exactly")) && !is_negated
        || is_about_calls && operands.len() > 1
    {
        Strength::Exact
    } else {
        Strength::Partial
    };
    Some(Assertion { span: call.span, strength, is_negated, operands })
}

fn of_condition(source: &Source, span: Span, condition: Span, is_negated: bool) -> Assertion {
    let code = source.code_of(condition);
    let part = |start, end| source.span(condition.start + start..condition.start + end);
    let is_compound = regex!(r"\b(?:and|or)\b|&&|\|\|").is_match(code);
    let comparison = regex!(r"===?|!==?| is not | is ").find(code).filter(|_| !is_compound);
    let operands = comparison.map_or_else(
        || vec![condition],
        |sign| vec![part(0, sign.start()), part(sign.end(), code.len())],
    );
    let denies = comparison.is_some_and(|sign| sign.as_str().contains(['!', 'n']))
        || !is_compound && regex!(r"^(?:!|not )| not in ").is_match(code);
    let is_negated = is_negated != denies;
    let always_fails = regex!(r"^(?i:false|0)$").is_match(code) != is_negated;
    let is_loose = regex!(
        r"^[\w.]+$|is not None$|!==? *(?:null|nil|None|undefined)$|^type\(.*\) (?:is|==) \w+$|^isinstance\(|^callable\(|^hasattr\(|\.is_(?:ok|some)\(\)$|^!.*\.is_empty\(\)$|(?:^len\(.*\)|\.length|\.size\(\)|\.len\(\)) *> *0$|^\S+ instanceof \S+$"
    );
    let strength = if !always_fails && is_tautology(source, &operands)
        || regex!(r"(?:\bor|\|\|) *(?i:true)$").is_match(code)
    {
        Strength::Trivial
    } else if is_loose.is_match(code) {
        Strength::Loose
    } else if comparison.is_some() && !is_negated {
        Strength::Exact
    } else {
        Strength::Partial
    };
    Assertion { span, strength, is_negated, operands }
}

fn is_tautology(source: &Source, operands: &[Span]) -> bool {
    let text = |operand: &Span| source.text_of(*operand).trim();
    match operands {
        [] => false,
        // Two calls may well give different answers.
        [left, right] if text(left) == text(right) => !source.code_of(*left).contains('('),
        _ => operands.iter().all(|operand| source.is_literal(*operand)),
    }
}

/// Whether its failure would land in a handler that does nothing.
fn is_caught(source: &Source, assertion: &Assertion) -> bool {
    let catches_failures = regex!(r"\b(?:Assertion\w*|Throwable|BaseException)\b|^Exception\b");
    source.handlers.iter().any(|handler| {
        handler.attempt.contains(assertion.span)
            && handler.body.statements.is_empty()
            && handler.caught.map(|caught| source.text_of(caught)).is_none_or(|caught| {
                let is_checked =
                    source.language == Some(Language::Java) && caught.starts_with("Exc");
                catches_failures.is_match(caught) && !is_checked
            })
    })
}

fn skip(source: &Source, call: &Call) -> Option<Skip> {
    let first = call.arguments.first().map(|first| source.text_of(*first));
    let kind = match call.callee.as_str() {
        "t.Skip" | "t.Skipf" | "t.SkipNow" | "pytest.skip" | "self.skipTest" | "this.skip"
        | "t.skip" | "ctx.skip" => SkipKind::Skip,
        "pytest.xfail" => SkipKind::ExpectedFailure,
        _ if (call.name(), first) == ("assumeTrue", Some("false")) => SkipKind::Skip,
        _ => return None,
    };
    let target = match (source.test_at(call.span), source.function_at(call.span)) {
        (Some(test), _) => test.span,
        (None, None) => source.whole(),
        // A helper skips only for the callers that reach it.
        (None, Some(_)) => return None,
    };
    let before = source.code_of(source.span(target.start..call.span.start));
    let is_conditional = call.guard.is_some() || regex!(r"\breturn\b").is_match(before);
    Some(Skip { kind, marker: call.span, target, is_conditional })
}
