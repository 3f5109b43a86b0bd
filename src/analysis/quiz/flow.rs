//! What leads to what inside a changed function: its branches, its values and its calls.

use super::{
    draft::{Draft, Subject, named},
    material::Material,
    what::{LONGEST_OPTION, alike, is_informative, normalised, plain},
};
use crate::{
    analysis::reach::{File, Function, Site},
    domain::{
        quiz::question::{Exhibit, QuestionKind},
        text::one_line,
    },
    syntax::{
        behaviour::{Fact, FactKind},
        model::Span,
        words,
    },
};

const MOST_PER_FUNCTION: usize = 4;

/// "Which check leads to this?" and "What does it do then?", in turns.
pub fn outcomes(material: &Material) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for site in material.sites {
        let own: Vec<&Fact> = site.function.facts().collect();
        let once = |text: &str| own.iter().filter(|fact| fact.text == text).count() == 1;
        let was_so = |outcome: &Fact, guard: &str| {
            let mut before = site.before.into_iter().flat_map(Function::facts);
            before.any(|old| {
                normalised(old) == normalised(outcome)
                    && old.guard.as_ref().is_some_and(|(old, _)| plain(old) == plain(guard))
            })
        };
        let mut fresh: Vec<_> =
            own.iter().filter_map(|outcome| Some((*outcome, outcome.guard.as_ref()?))).collect();
        fresh.retain(|(outcome, (guard, _))| {
            once(guard)
                && is_informative(outcome)
                && guard.len() <= LONGEST_OPTION
                && !was_so(outcome, guard)
        });
        fresh.sort_by_key(|(outcome, _)| !outcome.kind.is_exit());
        for (index, (outcome, (guard, at))) in fresh.into_iter().take(MOST_PER_FUNCTION).enumerate()
        {
            let more = if outcome.kind.is_exit() { 2 } else { -1 };
            let subject = Subject {
                lines: at.line..=outcome.span.last_line,
                ..Subject::inside(site, at.line).weighing(more)
            };
            let explanation =
                format!("At line {}, `{guard}` leads straight to `{}`.", at.line, outcome.text);
            let new = |prompt| {
                Draft::new(QuestionKind::What, subject, guard, prompt).beside(Exhibit::Before)
            };
            let can_ask_guard = once(&outcome.text)
                && own.iter().any(|fact| fact.text == *guard && is_informative(fact));
            if can_ask_guard && (index % 2 == 0 || !outcome.kind.is_exit()) {
                let wrong = alike(material, site, &[FactKind::Condition]).filter(|other| {
                    plain(&other.text) != plain(guard) && is_apart(other, outcome, *at, &own)
                });
                let prompt = format!(
                    "In {}, which check now leads straight to `{}`?",
                    named(site),
                    outcome.text
                );
                drafts.push(new(prompt).answered(
                    guard,
                    wrong.map(|fact| fact.text.clone()),
                    explanation,
                ));
            } else if outcome.kind.is_exit() {
                let wrong = alike(material, site, &[FactKind::Return, FactKind::Error])
                    .filter(|fact| normalised(fact) != normalised(outcome));
                let prompt =
                    format!("When {} finds that `{guard}`, how does it now end?", named(site));
                drafts.push(new(prompt).answered(
                    &outcome.text,
                    wrong.map(|fact| fact.text.clone()),
                    explanation,
                ));
            }
        }
    }
    drafts
}

/// A check around the guard must hold too, so it is not plainly wrong. One that comes after the
/// outcome is, and so is one whose own branch has left before the guard.
fn is_apart(check: &Fact, outcome: &Fact, guard: Span, own: &[&Fact]) -> bool {
    let has_left = |check: Span| {
        own.iter().any(|exit| {
            exit.kind.is_exit()
                && exit.span.end <= guard.start
                && exit.guard.as_ref().is_some_and(|(_, at)| *at == check)
        })
    };
    own.iter()
        .filter(|fact| fact.text == check.text)
        .all(|fact| fact.span.start > outcome.span.start || has_left(fact.span))
}

/// How a value is now worked out. One that took another's place matters most.
pub fn bindings(material: &Material) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for site in material.sites {
        let given = |function: Function<'_>, name: &Option<String>| -> Vec<String> {
            function
                .facts()
                .filter(|fact| fact.kind == FactKind::Binding && fact.name == *name)
                .map(|fact| fact.text.clone())
                .collect()
        };
        let before =
            |fact: &Fact| site.before.map(|before| given(before, &fact.name)).unwrap_or_default();
        let mut fresh: Vec<_> = site
            .function
            .facts()
            .filter(|fact| {
                fact.kind == FactKind::Binding && is_informative(fact) && fact.text.contains('(')
            })
            .collect();
        fresh.retain(|fact| {
            given(site.function, &fact.name).len() == 1
                && before(fact).iter().all(|old| plain(old) != plain(&fact.text))
        });
        // Where the value spells out its own name, the question answers itself.
        let echoes = |fact: &Fact| {
            let value = words::stems(&fact.text);
            words::stems(fact.name.as_deref().unwrap_or(""))
                .keys()
                .any(|stem| value.contains_key(stem))
        };
        fresh.sort_by_key(|fact| (before(fact).is_empty(), echoes(fact)));
        for fact in fresh.into_iter().take(MOST_PER_FUNCTION) {
            let (name, old) = (fact.name.as_deref().unwrap_or_default(), before(fact));
            let others = alike(material, site, &[FactKind::Binding])
                .filter(|other| other.text.contains('(') && normalised(other) != normalised(fact));
            let was = old.first().map_or("It is new.".to_owned(), |old| format!("It was `{old}`."));
            let subject = Subject::inside(site, fact.span.line).weighing(if !old.is_empty() {
                1
            } else if echoes(fact) {
                -9
            } else {
                -3
            });
            let draft = Draft::new(
                QuestionKind::What,
                subject,
                name,
                format!("How does {} now work out `{name}`?", named(site)),
            );
            let explanation = format!("It is set at line {}. {was}", fact.span.line);
            drafts.push(
                draft
                    .answered(
                        &fact.text,
                        old.into_iter().chain(others.map(|other| other.text.clone())),
                        explanation,
                    )
                    .beside(Exhibit::Before),
            );
        }
    }
    drafts
}

/// Which of the project's own functions now does part of its work, asked from either end.
pub fn new_calls(material: &Material) -> Vec<Draft> {
    let mut drafts: Vec<Draft> = Vec::new();
    for callee in material.sites {
        let name = &callee.function.symbol.name;
        for edge in callee.edges().filter(|edge| {
            !edge.is_markup && edge.caller.before().is_none_or(|before| !before.mentions(name))
        }) {
            let Some(site) = material.sites.iter().find(|site| site.function == edge.caller) else {
                continue;
            };
            let subject = Subject::inside(site, edge.call.line).weighing(-2);
            let is_first = drafts.iter().all(|known| known.subject.name != subject.name);
            let new = |prompt| Draft::new(QuestionKind::What, subject, name, prompt);
            let explanation =
                format!("The call is at {}. There is none such for the others.", edge.at());
            drafts.push(if is_first {
                let prompt = match site.before {
                    Some(_) => format!(
                        "Which of these does {} call now, that it did not before?",
                        named(site)
                    ),
                    None => format!("Which of these does the new {} call itself?", named(site)),
                };
                let wrong = similar_functions(material, callee)
                    .filter(|other| !site.function.mentions(&other.symbol.name));
                new(prompt)
                    .answered(callee.function.name(), wrong.map(Function::name), explanation)
                    .beside(Exhibit::Before)
            } else {
                let call = one_line(site.function.file.source().uncommented_of(edge.call), 90);
                let wrong = similar_functions(material, site).filter(|other| !other.mentions(name));
                new(format!("Which of these now makes the call `{call}`?")).answered(
                    site.function.label(),
                    wrong.map(Function::label),
                    explanation,
                )
            });
        }
    }
    drafts
}

/// Functions that could be taken for this one: the changed ones first, then those near it.
pub(super) fn similar_functions<'a>(
    material: &'a Material,
    site: &'a Site,
) -> impl Iterator<Item = Function<'a>> {
    let own = site.function;
    let is_capital = |function: Function| function.symbol.name.starts_with(char::is_uppercase);
    let is_similar = move |other: &Function| {
        let is_special = other.symbol.name.starts_with("__") || other.symbol.name == "constructor";
        *other != own
            && other.file.is_like(own.file)
            && is_capital(*other) == is_capital(own)
            && !is_special
            && other.is_only_one()
    };
    let near = material.codebase.near(own.file).flat_map(File::functions);
    material.sites.iter().map(|other| other.function).chain(near).filter(is_similar).take(50)
}
