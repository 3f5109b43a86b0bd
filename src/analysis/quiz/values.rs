//! Where a value that the changed code uses comes from, and where a new constant takes effect.

use regex::regex;

use super::{
    changed::{Changed, MOST_PER_FILE},
    draft::Draft,
    wording::{code_without, in_or_anywhere},
};
use crate::{
    domain::{quiz::question::QuestionKind, text::one_line},
    syntax::{
        behaviour::{Fact, FactKind},
        model::{Call, Symbol, SymbolKind, inside},
        words::{identifiers, is_everyday},
    },
};

const ORDINALS: [&str; 4] = ["first", "second", "third", "fourth"];

/// "Which line works out what is handed to `save`?"
pub fn sources(file: &Changed) -> Vec<Draft> {
    let source = file.source();
    let bindings = || file.facts().filter(|fact| fact.kind == FactKind::Binding);
    let draft = |binding: &Fact| {
        let name = binding.name.as_deref().filter(|name| identifiers(name).eq([*name]))?;
        let right = file.line(binding.statement.line)?;
        let (before, rest) = (
            source.code.get(binding.function.start..binding.statement.start)?,
            source.code.get(binding.span.end..binding.function.end)?,
        );
        // A name that is given another value, or is changed in place, has more than one source.
        let is_changed = rest.match_indices(name).any(|(at, _)| {
            regex!(r"^(?:\s*(?:[-+*/|&?]*|:)=[^=]|\[.*\]\s*=[^=]|\.\w+\s*=[^=]|\.(?:push|append|add|insert|extend|set|put|update|sort|retain|remove)\w*\()").is_match(&rest[at + name.len()..])
        });
        if is_changed || identifiers(before).any(|word| word == name) {
            return None;
        }
        let own = inside(&source.calls, binding.function);
        let handed = |call: &Call| {
            let place = call
                .arguments
                .iter()
                .position(|argument| source.code_of(*argument).trim_start_matches('&') == name)?;
            let is_sole = own.iter().filter(|other| other.callee == call.callee).count() == 1;
            let callee = code_without(&call.callee, &right.text)
                .filter(|callee| is_sole && *callee == call.callee && !callee.contains('('))?;
            let role = if call.arguments.len() == 1 {
                String::new()
            } else {
                format!(" {}", ORDINALS.get(place)?)
            };
            Some((
                format!("the{role} argument of `{callee}`"),
                call.span.line,
                is_everyday(call.name()),
            ))
        };
        let uses =
            own.iter().filter(|call| call.span.line > binding.span.last_line).filter_map(handed);
        let (what, line, is_plumbing) = uses.min_by_key(|(_, _, is_plumbing)| *is_plumbing)?;
        let explanation = format!(
            "`{name}` is set at line {}, to `{}`, and line {line} hands it on. A fault in the one shows in the other.",
            right.place.at.line,
            one_line(&binding.text, 90)
        );
        let [prompt, _] = in_or_anywhere(
            &file.owner(binding.span),
            &format!("where is {what} worked out? Point at it."),
        );
        let topic = file.subject(binding.statement, if is_plumbing { -10 } else { -8 }).topic(
            QuestionKind::Paths,
            name,
            explanation,
        );
        topic.point([prompt], right, file.around(binding.statement, |other| other != line))
    };
    bindings()
        .filter(|binding| file.is_added(binding.statement.line))
        .filter_map(draft)
        .take(MOST_PER_FILE)
        .collect()
}

/// "What depends on the result of this call?"
pub fn uses(file: &Changed) -> Vec<Draft> {
    let draft = |binding: &Fact| {
        let name = binding.name.as_deref().filter(|name| identifiers(name).eq([*name]))?;
        let is_named = |line: &u32| identifiers(file.code_at(*line)).any(|word| word == name);
        let later = binding.statement.last_line + 1..=binding.function.last_line;
        let first = later.clone().find(is_named)?;
        let is_set_again = file
            .code_at(first)
            .strip_prefix(name)
            .is_some_and(|rest| regex!(r"^\s*:?=[^=]").is_match(rest));
        let right = file.line(first).filter(|_| !is_set_again && binding.text.contains('('))?;
        let prompt = format!(
            "In {}, what first makes use of `{}`? Point at it.",
            file.owner(binding.span),
            code_without(&binding.text, &right.text)?
        );
        let explanation = format!(
            "Line {} keeps it as `{name}`, and line {first} is the first to rely on it.",
            binding.statement.line
        );
        // A statement of several lines may hold the use further down.
        let start = file.statements(first).filter(|line| *line <= first).last();
        let topic =
            file.subject(binding.statement, -9).topic(QuestionKind::Paths, name, explanation);
        topic.point(
            [prompt],
            right,
            file.around(file.source().line(first), |line| Some(line) != start),
        )
    };
    let is_sole = |one: &&Fact| {
        file.facts()
            .filter(|other| other.function == one.function && other.text == one.text)
            .count()
            == 1
    };
    let new = file
        .facts()
        .filter(|fact| fact.kind == FactKind::Binding && file.is_added(fact.statement.line));
    new.take(MOST_PER_FILE).filter(is_sole).filter_map(draft).collect()
}

/// "The change brings in the number 30. Where does that take effect?"
pub fn limits(file: &Changed) -> Vec<Draft> {
    let source = file.source();
    let draft = |constant: &Symbol| {
        let declared = source.uncommented_of(constant.span);
        let value = regex!(r#"=\s*(-?\d[\w.* ]{0,30}|"[^"\n]{1,50}"|'[^'\n]{1,50}');?\s*$"#)
            .captures(declared)?
            .get(1)?
            .as_str();
        let is_named =
            |line: &u32| identifiers(file.code_at(*line)).any(|word| word == constant.name);
        let line = file
            .statements(constant.span.line)
            .find(|line| *line != constant.span.line && is_named(line))?;
        let explanation = format!(
            "`{}` is set to `{value}` at line {}, and {} uses it at line {line}.",
            constant.name,
            constant.span.line,
            file.owner(source.line(line))
        );
        let wrong = file.around(source.line(line), |other| {
            !is_named(&other) && !file.code_at(other).contains(value)
        });
        let is_sole = source
            .symbols
            .iter()
            .filter(|other| {
                other.kind == SymbolKind::Value && source.uncommented_of(other.span).contains(value)
            })
            .count()
            == 1;
        let prompt = is_sole.then(|| {
            format!("This change brings in a constant of `{value}`. Which of these lines uses it?")
        });
        let more = if value.starts_with(['"', '\'']) { -6 } else { -1 };
        file.subject(source.line(line), more)
            .topic(QuestionKind::Paths, &constant.name, explanation)
            .point(prompt, file.line(line)?, wrong)
    };
    let is_new = |symbol: &&Symbol| {
        symbol.kind == SymbolKind::Value
            && file.is_added(symbol.span.line)
            && file.ships(symbol.span)
    };
    source.symbols.iter().filter(is_new).filter_map(draft).take(MOST_PER_FILE).collect()
}
