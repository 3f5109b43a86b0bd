//! What a changed function does now, against what it did.

use regex::regex;

use super::{
    draft::{Draft, Subject, named},
    material::Material,
};
use crate::{
    analysis::reach::{File, Function, Site},
    domain::{
        path::FileKind,
        quiz::question::{Exhibit, QuestionKind},
    },
    syntax::{
        behaviour::{Fact, FactKind, folded},
        model::{Symbol, SymbolKind},
        words,
    },
};

pub(super) const LONGEST_OPTION: usize = 150;
const KINDS: [FactKind; 4] =
    [FactKind::Condition, FactKind::Error, FactKind::Return, FactKind::Parameter];

/// Whether it says enough, and no more than fits, to be an option.
pub(super) fn is_informative(fact: &Fact) -> bool {
    let is_bare = regex!(r"^(?:return|raise|throw)(?: [\w.]+| nil, err| Ok\(\w*(?:\(\))?\)| \[\]| \{\})?$|^\w+ (?:[!=]==?|~=|is(?: not)?) (?:nil|null|None|undefined)$|^(?:!|not )?\w+$|^\W+$").is_match(&fact.text);
    (fact.kind == FactKind::Parameter || !is_bare)
        && (3..=LONGEST_OPTION).contains(&fact.text.len())
}

/// Those of one kind in the function's own file, as it is and as it was, and in the files near it.
pub(super) fn alike<'a>(
    material: &'a Material,
    site: &'a Site,
    kinds: &'a [FactKind],
) -> impl Iterator<Item = &'a Fact> {
    let own = site.before.into_iter().chain([site.function]).flat_map(|function| function.facts());
    let changed = material
        .sites
        .iter()
        .map(|other| other.function)
        .filter(|other| other.file.is_like(site.function.file));
    let near = material
        .codebase
        .near(site.function.file)
        .flat_map(|file| file.facts().iter().filter(|fact| !file.is_test_at(fact.span)));
    own.chain(changed.flat_map(|other| other.facts()))
        .chain(near)
        .filter(|fact| kinds.contains(&fact.kind) && is_informative(fact))
        .take(150)
}

/// A formatter may change the quotes.
pub(super) fn plain(code: &str) -> String {
    code.replace('"', "'")
}

/// A parameter is known by its name and its default. A type that was added changes no behaviour.
pub(super) fn normalised(fact: &Fact) -> String {
    let text = plain(&fact.text);
    if fact.kind != FactKind::Parameter {
        return text;
    }
    let (declared, default) =
        text.split_once('=').filter(|(_, rest)| !rest.starts_with('>')).unwrap_or((&text, ""));
    format!("{} {}", declared.split(':').next().unwrap_or_default().trim(), default.trim())
}

fn has(function: Option<Function>, fact: &Fact) -> bool {
    function.is_some_and(|function| match fact.kind {
        FactKind::Parameter => {
            function.facts().any(|own| own.kind == fact.kind && normalised(own) == normalised(fact))
        }
        _ => {
            let mut within =
                function.file.facts().iter().filter(|own| function.symbol.span.contains(own.span));
            within.any(|own| normalised(own) == normalised(fact))
        }
    })
}

pub(super) fn is_gained(site: &Site, fact: &Fact) -> bool {
    has(Some(site.function), fact) && !has(site.before, fact)
}

pub(super) fn is_lost(site: &Site, fact: &Fact) -> bool {
    has(site.before, fact) && !has(Some(site.function), fact)
}

/// One fact is one question, whether it is asked of a guard or of what that leads to.
fn key(fact: &Fact) -> &str {
    fact.guard.as_ref().map_or(&fact.text, |(guard, _)| guard)
}

pub fn gains(material: &Material) -> Vec<Draft> {
    let draft = |site: &Site, kind: FactKind| {
        let fact = site
            .function
            .facts()
            .filter(|fact| fact.kind == kind && is_informative(fact) && is_gained(site, fact))
            .max_by_key(|fact| words::stems(&fact.text).len())?;
        let (name, code) = (named(site), site.function.code());
        let prompt = match (kind, site.before.is_some()) {
            (FactKind::Condition, true) => {
                format!("Which condition does {name} test now, that it did not before?")
            }
            (FactKind::Condition, false) => {
                format!("Which of these conditions does the new {name} test?")
            }
            (FactKind::Error, true) => format!("Which way of failing is new in {name}?"),
            (FactKind::Error, false) => format!("In which of these ways can the new {name} fail?"),
            (FactKind::Return, true) => {
                format!("Which result does {name} give now, that it did not before?")
            }
            (FactKind::Return, false) => format!("Which of these results can the new {name} give?"),
            (FactKind::Parameter, true) => {
                format!("Which of these is in the signature of {name} now, and was not before?")
            }
            _ => return None,
        };
        // One that is only part of a new line is not plainly wrong.
        let is_wrong = |other: &&Fact| {
            !is_gained(site, other) && (has(site.before, other) || !code.contains(&other.text))
        };
        let wrong: Vec<_> = alike(material, site, std::slice::from_ref(&kind))
            .filter(is_wrong)
            .map(|other| other.text.clone())
            .collect();
        let rest = match site.before {
            Some(_) => "The others it had before, or does not have at all.",
            None => "The others stand in other functions.",
        };
        let subject = Subject {
            lines: fact.span.line..=fact.span.last_line,
            ..Subject::inside(site, fact.span.line)
        };
        let explanation = format!("It stands at line {}. {rest}", fact.span.line);
        Some(
            Draft::new(QuestionKind::What, subject, key(fact), prompt)
                .answered(&fact.text, wrong, explanation)
                .beside(Exhibit::Before),
        )
    };
    of_each_kind(material, draft)
}

fn of_each_kind(
    material: &Material,
    draft: impl Fn(&Site, FactKind) -> Option<Draft>,
) -> Vec<Draft> {
    material.sites.iter().flat_map(|site| KINDS.map(|kind| draft(site, kind))).flatten().collect()
}

/// Only where nothing of the kind took its place, which would be the same question again.
pub fn losses(material: &Material) -> Vec<Draft> {
    let draft = |site: &Site, kind: FactKind| {
        let before = site.before.filter(|_| {
            !site.function.facts().any(|fact| fact.kind == kind && is_gained(site, fact))
        })?;
        let (old, new) = (before.code(), site.function.code());
        let fact = before.facts().find(|fact| {
            fact.kind == kind
                && is_informative(fact)
                && is_lost(site, fact)
                && !new.contains(&fact.text)
        })?;
        let noun = match kind {
            FactKind::Condition => "condition",
            FactKind::Return => "result",
            FactKind::Error => "way of failing",
            _ => "parameter",
        };
        let is_wrong = |other: &&Fact| {
            !is_lost(site, other) && (has(Some(site.function), other) || !old.contains(&other.text))
        };
        let wrong: Vec<_> = alike(material, site, std::slice::from_ref(&kind))
            .filter(is_wrong)
            .map(|other| other.text.clone())
            .collect();
        let prompt =
            format!("Which {noun} did {} have before this change, and has no longer?", named(site));
        let explanation = format!(
            "It stood at line {} of the old file. The others it still has, or never had.",
            fact.span.line
        );
        Some(
            Draft::new(QuestionKind::What, Subject::function(site), key(fact), prompt)
                .answered(&fact.text, wrong, explanation)
                .beside(Exhibit::After),
        )
    };
    of_each_kind(material, draft)
}

/// The value of a constant that was changed, or is new.
pub fn values(material: &Material) -> Vec<Draft> {
    fn constants(file: &File) -> impl Iterator<Item = (&Symbol, String)> {
        let own = file
            .source()
            .symbols
            .iter()
            .filter(|symbol| symbol.kind == SymbolKind::Value && !file.is_test_at(symbol.span));
        own.filter_map(|symbol| {
            let value = folded(file.source().uncommented_of(symbol.span).split_once(" = ")?.1)
                .trim_end_matches(';')
                .to_owned();
            (value.len() <= LONGEST_OPTION / 2).then_some((symbol, value))
        })
    }
    let form = |value: &str| {
        value.chars().next().map(|first| {
            if first.is_ascii_digit() {
                '0'
            } else if first.is_alphabetic() {
                'a'
            } else if first == '\'' {
                '"'
            } else {
                first
            }
        })
    };
    let mut drafts = Vec::new();
    for file in material.codebase.files.iter().filter(|file| file.path.kind() == FileKind::Code) {
        let Some((change, old)) = file.change.as_ref().zip(file.old()) else { continue };
        for (symbol, value) in
            constants(file).filter(|(symbol, _)| change.hunk_at(symbol.span.line).is_some())
        {
            let before = constants(old)
                .find(|(other, _)| other.name == symbol.name)
                .map(|(_, before)| before);
            let is_limit = form(&value) == Some('0')
                && old.source().symbols.iter().all(|other| other.name != symbol.name);
            let same = |other: &String| plain(other) == plain(&value);
            if before.as_ref().map_or(!is_limit, same)
                || constants(file).filter(|(other, _)| other.name == symbol.name).count() > 1
            {
                continue;
            }
            let others = material.codebase.near(file).flat_map(constants).map(|(_, other)| other);
            let wrong = before
                .clone()
                .into_iter()
                .chain(others.filter(|other| form(other) == form(&value) && !same(other)));
            let was = before
                .as_ref()
                .map_or("It is new.".to_owned(), |before| format!("It was `{before}`."));
            let subject =
                Subject::line(change, symbol.span.line, if before.is_some() { 7 } else { 3 });
            let draft = Draft::new(
                QuestionKind::What,
                subject,
                &symbol.name,
                format!("What is `{}` in {} now?", symbol.name, file.path),
            );
            drafts.push(draft.answered(
                &value,
                wrong,
                format!("It is set at line {}. {was}", symbol.span.line),
            ));
        }
    }
    drafts
}
