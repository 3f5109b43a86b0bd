//! Which existing, unchanged code reaches the changed code.

use super::{
    draft::{Draft, Subject, named},
    material::Material,
};
use crate::{
    analysis::reach::{Edge, Function, Site},
    domain::{
        digest::Digest,
        quiz::question::{Exhibit, QuestionKind},
        text::one_line,
    },
};

const MOST_PER_FUNCTION: usize = 4;

/// Each with the call's own words but the first, so that no two read alike.
pub fn callers(material: &Material) -> Vec<Draft> {
    let draft = |site: &Site, index: usize, edge: &Edge| {
        let verb = if edge.is_markup { "renders" } else { "calls" };
        let call = one_line(edge.caller.file.source().uncommented_of(edge.call), 90);
        let how =
            if index == 0 || edge.is_markup { String::new() } else { format!(", as `{call}`") };
        let prompt = format!(
            "{} has changed. Which of these functions, which have not, {verb} it{how}?",
            named(site)
        );
        let explanation = format!(
            "`{}` {verb} it at {}, so it gets the new behaviour without showing in the diff. None of the others names it, or any function that does.",
            edge.caller.name(),
            edge.at()
        );
        let fact = edge.caller.label();
        let draft = Draft::new(QuestionKind::Paths, Subject::function(site), &fact, prompt);
        answered_by_caller(draft, material, site, edge, explanation)
    };
    let of_site = |site| {
        old_edges(site)
            .take(MOST_PER_FUNCTION)
            .enumerate()
            .map(move |(index, edge)| draft(site, index, edge))
    };
    material.sites.iter().flat_map(of_site).collect()
}

pub fn outer_callers(material: &Material) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for site in material.sites {
        let name = &site.function.symbol.name;
        let outer = site
            .further
            .iter()
            .flat_map(|(between, uses)| uses.calls.iter().map(move |edge| (between, edge)));
        let outer = outer.filter(|(_, edge)| is_askable(edge) && !edge.caller.mentions(name));
        for (index, (between, edge)) in outer.take(MOST_PER_FUNCTION).enumerate() {
            let (middle, state) =
                (between.name(), if site.before.is_some() { "changed" } else { "new" });
            let way =
                if index == 0 { "one other function".to_owned() } else { format!("`{middle}`") };
            let prompt = format!(
                "Which of these unchanged functions reaches the {state} {}, by way of {way}?",
                named(site)
            );
            let explanation = format!(
                "`{}` uses `{middle}` at {}, and that uses `{name}`. None of the others names any function that does.",
                edge.caller.name(),
                edge.at()
            );
            // The same call may be asked about as a direct one, so both are one fact.
            let fact = Digest::of_parts([between.label(), edge.caller.label()]);
            let draft =
                Draft::new(QuestionKind::Paths, Subject::function(site).weighing(-1), "", prompt);
            let draft = Draft { fact, ..draft };
            drafts.push(answered_by_caller(draft, material, site, edge, explanation));
        }
    }
    drafts
}

fn is_askable(edge: &Edge) -> bool {
    let is_nested = edge.caller.file.functions().any(|outer| {
        outer != edge.caller && outer.symbol.span.contains(edge.call) && outer.is_changed()
    });
    !edge.caller.is_changed() && edge.caller.is_only_one() && !is_nested
}

pub(super) fn old_edges<'s, 'a>(site: &'s Site<'a>) -> impl Iterator<Item = &'s Edge<'a>> {
    site.edges().filter(|edge| site.before.is_some() && is_askable(edge))
}

pub(super) fn answered_by_caller(
    draft: Draft,
    material: &Material,
    site: &Site,
    edge: &Edge,
    explanation: String,
) -> Draft {
    let wrong = unrelated(material, site, edge.caller);
    let draft = draft.located(edge.caller.file, edge.call.line).beside(Exhibit::Hunk);
    draft.answered(edge.caller.label(), wrong, explanation)
}

/// Unchanged functions near the caller and near the callee, which name neither the callee nor
/// anything that is known to lead to it.
fn unrelated(material: &Material, site: &Site, caller: Function) -> Vec<String> {
    let uses = site.uses.iter().chain(site.further.iter().map(|(_, uses)| uses));
    let leads: Vec<&str> = uses
        .flat_map(|uses| uses.leads.iter().copied())
        .chain([&*site.function.symbol.name])
        .collect();
    let files =
        material.codebase.near(caller.file).chain(material.codebase.near(site.function.file));
    let is_unrelated = |other: &Function| {
        let does_work = other.symbol.span.last_line > other.symbol.span.line
            || caller.symbol.span.last_line == caller.symbol.span.line;
        does_work
            && !other.is_changed()
            && other.is_only_one()
            && !leads.iter().any(|lead| other.mentions(lead))
    };
    files
        .flat_map(|file| file.functions().filter(is_unrelated).take(8))
        .take(40)
        .map(Function::label)
        .collect()
}
