//! How one function's behaviour reaches another, which no single hunk shows.

use std::collections::HashSet;

use super::{
    changed::{Changed, MOST_PER_FILE},
    draft::Draft,
    effects::Effect,
    wording::{code_without, gives_away, message_in, prose_without},
};
use crate::{
    analysis::reach::{Edge, File, Function, Site},
    domain::{quiz::question::QuestionKind, text::one_line},
    syntax::{
        behaviour::FactKind,
        model::{Span, inside},
        words::{identifiers, is_everyday},
    },
};

/// Each costs a search of the changed files.
const MOST_TRAITS: usize = 6;

/// The calls in the diff whose callee is beyond doubt: it is in the same file, or imported.
fn sure_calls<'a>(file: &Changed<'a>) -> Vec<(Span, Function<'a>)> {
    let local = file.calls().filter_map(|call| {
        let mut named =
            file.file.functions().filter(|function| function.symbol.name == call.name());
        let callee = named.next().filter(|_| named.next().is_none())?;
        let is_method = matches!(call.root(), "self" | "this" | "Self")
            && call.callee.matches(['.', ':']).count()
                <= 2 - usize::from(call.callee.contains('.'));
        let is_plain = call.callee == callee.symbol.name
            && (callee.symbol.owner.is_none() || file.file.path.ends_with(".java"));
        (is_method || is_plain).then_some((call.span, callee))
    });
    let sites = file.material.sites.iter().filter(|site| site.change.path != file.change.path);
    let edges = sites.flat_map(|site| site.edges().map(move |edge| (site, edge)));
    let imported = edges.filter(|(_, edge)| {
        edge.is_sure && !edge.is_markup && edge.caller.file.path == file.change.path
    });
    let all = local.chain(imported.map(|(site, edge)| (edge.call, site.function)));
    all.filter(|(call, _)| file.line(call.line).is_some()).collect()
}

/// The names of the functions that lead to `callee`, as far as the changed files show.
fn leading_to<'a>(file: &Changed<'a>, callee: Function<'a>) -> HashSet<&'a str> {
    let site = file.material.sites.iter().find(|site| site.function == callee);
    let mut names: HashSet<_> =
        site.into_iter().flat_map(leads).chain([&*callee.symbol.name]).collect();
    let mut others: Vec<_> =
        file.file.functions().chain(file.material.sites.iter().map(|site| site.function)).collect();
    loop {
        let calls_one = |other: &mut Function| {
            other.file.source().names_in(other.symbol.span).any(|name| names.contains(name))
        };
        let found: Vec<_> = others.extract_if(.., calls_one).collect();
        if found.is_empty() {
            return names;
        }
        names.extend(found.iter().map(|function| &*function.symbol.name));
    }
}

fn leads<'a>(site: &Site<'a>) -> impl Iterator<Item = &'a str> {
    let uses = site.uses.iter().chain(site.further.iter().map(|(_, uses)| uses));
    uses.flat_map(|uses| uses.leads.iter().copied())
}

/// What `callee` does that no other changed code does, the gravest first, each with its line.
fn traits(
    file: &Changed,
    callee: Function,
    line: &str,
) -> impl Iterator<Item = (String, u32, i32)> {
    let source = callee.file.source();
    let is_its_own = move |span: Span| {
        let files = file
            .material
            .codebase
            .files
            .iter()
            .filter(|other| other.change.is_some() || other.path == callee.file.path);
        let mut uses = files.flat_map(|other| {
            other
                .text
                .match_indices(source.text_of(span))
                .map(move |(at, _)| (other, other.source().span(at..at + 1)))
        });
        uses.all(|(other, at)| {
            other.is_test_at(at)
                || (other.path == callee.file.path && callee.symbol.span.contains(at))
        })
    };
    let errors =
        callee.facts().filter(|fact| fact.kind == FactKind::Error).filter_map(move |fact| {
            let message =
                || Some(format!("“{}”", prose_without(&message_in(source, fact.span)?, line)?));
            let what =
                message().or_else(|| Some(format!("`{}`", code_without(&fact.text, line)?)))?;
            let said =
                inside(&source.strings, fact.span).iter().max_by_key(|text| text.end - text.start);
            Some((format!("fail with {what}"), *said.unwrap_or(&fact.span), 0))
        });
    let calls = inside(&source.calls, callee.symbol.span).iter();
    let effects = calls.clone().filter_map(move |call| {
        let effect = Effect::of(source.code_of(call.span))?;
        Some((
            format!("come to run `{}`", code_without(source.uncommented_of(call.span), line)?),
            call.span,
            effect.weight(),
        ))
    });
    let checks =
        callee.facts().filter(|fact| fact.kind == FactKind::Condition && fact.text.len() >= 14);
    let checks = checks.filter_map(move |fact| {
        Some((format!("depend on whether `{}`", code_without(&fact.text, line)?), fact.span, -6))
    });
    let steps = calls.filter(|call| !is_everyday(call.name())).filter_map(move |call| {
        Some((
            format!("come to run `{}`", code_without(source.uncommented_of(call.span), line)?),
            call.span,
            -8,
        ))
    });
    let all = errors.chain(effects).chain(checks).chain(steps).take(MOST_TRAITS);
    all.filter(move |(_, span, _)| is_its_own(*span))
        .map(|(what, span, more)| (what, span.line, more))
}

/// "Through which line can `checkout` fail with “…”?"
pub fn ways_to_failures<'a>(file: &Changed<'a>) -> Vec<Draft> {
    let draft = |(call, callee): (Span, Function<'a>)| {
        let caller = file.function_at(call).filter(|caller| {
            *caller != callee && (file.is_added(call.line) || callee.is_changed())
        })?;
        let right = file.line(call.line)?;
        let is_watched =
            file.source().handlers.iter().any(|handler| handler.attempt.contains(call));
        let asked = |(what, _, _): &(String, u32, i32)| {
            let what = if is_watched {
                what.replacen("fail with", "meet the failure", 1)
            } else {
                what.clone()
            };
            [
                format!("Through which of these lines can `{}` {what}?", caller.name()),
                format!("Through which of these lines can the code {what}?"),
            ]
        };
        let found = traits(file, callee, &right.text)
            .find(|found| asked(found).iter().any(|prompt| !gives_away(prompt, &right.text)))?;
        let ((_, line, more), leading) = (&found, leading_to(file, callee));
        let explanation = format!(
            "Line {} calls `{}`, and that has it at {}. So `{}` changes whenever that does.",
            call.line,
            callee.name(),
            callee.file.path.at(*line),
            caller.name()
        );
        let is_wrong = |line: u32| {
            // The call may stand on a later line of the statement that begins here.
            let next =
                file.statements(line).find(|next| *next > line).unwrap_or(line + 1).min(line + 8);
            !(callee.file.path == file.change.path && callee.holds(line))
                && (line..next)
                    .flat_map(|line| identifiers(file.code_at(line)))
                    .all(|word| !leading.contains(word))
        };
        let topic =
            file.subject(call, *more).topic(QuestionKind::Paths, &callee.label(), explanation);
        topic.point(asked(&found), right, file.around(call, is_wrong))
    };
    sure_calls(file).into_iter().take(MOST_PER_FILE).filter_map(draft).collect()
}

/// "Which of these unchanged functions gets the new behaviour?" The others stand beside the caller,
/// and no option's name has a word of the changed function's.
pub fn callers(file: &Changed) -> Vec<Draft> {
    let draft = |site: &Site, edge: &Edge| {
        let (name, leads): (_, Vec<_>) = (&site.function.symbol.name, leads(site).collect());
        let is_neutral = |function: &Function| {
            !function.is_changed()
                && function.is_only_one()
                && !gives_away(&function.symbol.name, name)
        };
        let is_nested = |home: &File| {
            home.functions()
                .any(|outer| outer != edge.caller && outer.symbol.span.contains(edge.call))
        };
        let caller = Some(edge.caller)
            .filter(|caller| edge.is_sure && is_neutral(caller) && !is_nested(caller.file))?;
        let is_apart = |other: &Function| {
            other.symbol.owner == caller.symbol.owner
                && other.symbol.span.last_line > other.symbol.span.line + 2
                && !leads.iter().chain([&name.as_str()]).any(|lead| other.mentions(lead))
        };
        let wrong = caller.file.functions().filter(is_neutral).filter(is_apart).map(Function::name);
        let prompt = format!(
            "`{}` has changed. Which of these functions of {}, which have not, calls it?",
            site.function.name(),
            caller.file.short_path()
        );
        let call = one_line(caller.file.source().uncommented_of(edge.call), 90);
        let explanation = format!(
            "`{}` has `{call}` at {}, so it gets the new behaviour without showing in the diff.",
            caller.name(),
            edge.at()
        );
        let subject = file.subject_of(site, 0);
        let draft = subject.topic(QuestionKind::Paths, &caller.label(), explanation).choice(
            prompt,
            &caller.name(),
            wrong,
            4,
        )?;
        Some(draft.located(caller.file, edge.call.line))
    };
    let edited = file.sites().filter(|site| site.before.is_some());
    edited.flat_map(|site| site.edges().filter_map(|edge| draft(site, edge)).take(2)).collect()
}
