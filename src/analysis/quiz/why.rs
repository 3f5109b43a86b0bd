//! Which requirement, or which request, a change serves.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    draft::{Draft, Subject, named},
    flow::similar_functions,
    material::Material,
};
use crate::{
    analysis::reach::{Function, Site},
    domain::{
        change::Hunk,
        quiz::question::{Exhibit, QuestionKind},
        spec::{
            requirement::{Requirement, Spec},
            trace::{Basis, Trace},
        },
        text::one_line,
    },
    syntax::words,
};

type Stems = BTreeMap<String, String>;

const LONGEST_WORDING: usize = 220;
/// A fit that puts a tie beyond argument, and one that is no more than chance.
const CONVINCING: f32 = 0.3;
const SLIGHT: f32 = 0.15;

const LONG_FUNCTION: u32 = 40;

/// Without its id, which a comment in the code could give away.
fn wording(requirement: &Requirement) -> String {
    one_line(&requirement.text.replace('`', ""), LONGEST_WORDING)
}

/// How well each changed function fits each requirement, by the rarer words that they share.
struct Fits<'a> {
    requirements: Vec<(&'a Requirement, Stems)>,
    /// By site, and then by requirement.
    scores: Vec<Vec<f32>>,
}

impl<'a> Fits<'a> {
    fn of(spec: &'a Spec, sites: &[Site]) -> Self {
        let requirements: Vec<_> = spec
            .requirements
            .iter()
            .map(|wanted| (wanted, words::stems(&wording(wanted))))
            .collect();
        let mut fits = Self { requirements, scores: Vec::new() };
        let of_site = |site: &Site| {
            let hunks = site.function.hunks();
            let changed = hunks
                .iter()
                .flat_map(|hunk| hunk.added())
                .filter(|line| site.function.holds(line.new_number));
            let body = words::stems(&changed.map(|line| &*line.text).collect::<Vec<_>>().join(" "));
            let name = words::stems(&site.function.symbol.name);
            // A word of its name says more of its purpose than one in its body.
            fits.requirements
                .iter()
                .map(|(_, wanted)| fits.share(wanted, &body) + fits.share(wanted, &name))
                .collect()
        };
        fits.scores = sites.iter().map(of_site).collect();
        fits
    }

    /// The part of a requirement's words that `own` has, each weighed by its rarity in the spec.
    fn share(&self, wanted: &Stems, own: &Stems) -> f32 {
        let rarity = |stem: &String| {
            1.0 / self
                .requirements
                .iter()
                .filter(|(_, stems)| stems.contains_key(stem))
                .count()
                .max(1) as f32
        };
        let shared: f32 = wanted.keys().filter(|stem| own.contains_key(*stem)).map(rarity).sum();
        shared / wanted.keys().map(rarity).sum::<f32>().max(1.0)
    }

    /// Whether two requirements are about different things.
    fn are_apart(&self, one: usize, other: usize) -> bool {
        let (one, other) = (&self.requirements[one].1, &self.requirements[other].1);
        self.share(one, other).max(self.share(other, one)) <= SLIGHT
    }
}

/// A trace is only a lead, and specs say one thing in several ways. So the right requirement must
/// also fit the function best of all, and each wrong one must be unlike both.
pub fn requirements(material: &Material) -> Vec<Draft> {
    let Some(spec) = material.spec else { return Vec::new() };
    let fits = Fits::of(spec, material.sites);
    let draft = |(position, site): (usize, &Site)| {
        let scores = &fits.scores[position];
        let parts = site.function.parts(material.tracings);
        let traces: Vec<&Trace> = parts.iter().flat_map(|part| part.tracing.traces()).collect();
        let trace_to = |index: usize| {
            traces
                .iter()
                .filter(|trace| trace.id == fits.requirements[index].0.id)
                .min_by_key(|trace| (!trace.sure, trace.basis))
        };
        let is_stated = |index: &usize| {
            let stated = trace_to(*index)
                .filter(|trace| matches!(trace.basis, Basis::Manual | Basis::Declared));
            stated.is_some_and(|stated| traces.iter().all(|trace| trace.id == stated.id))
        };
        let best = || {
            (0..scores.len())
                .max_by(|a, b| scores[*a].total_cmp(&scores[*b]))
                .filter(|best| scores[*best] >= CONVINCING)
        };
        let index = (0..scores.len()).find(is_stated).or_else(best)?;
        let (right, wanted) = &fits.requirements[index];
        let trace = trace_to(index).filter(|trace| trace.sure)?;
        let explanation = format!(
            "`{}` traces to {} ({}): {}.",
            site.function.name(),
            trace.id,
            trace.basis.name(),
            trace.reason
        );
        let new = |prompt| {
            Draft::new(QuestionKind::Why, Subject::function(site), right.id.as_str(), prompt)
        };
        let is_wrong = |other: &usize| {
            trace_to(*other).is_none() && scores[*other] <= SLIGHT && fits.are_apart(index, *other)
        };
        let wrong: Vec<_> = (0..scores.len())
            .filter(is_wrong)
            .map(|other| wording(fits.requirements[other].0))
            .collect();
        // A long function serves more requirements than its words show.
        if wrong.len() >= 3
            && site.function.symbol.span.last_line - site.function.symbol.span.line < LONG_FUNCTION
        {
            let prompt = format!(
                "Which of these requirements does the change to {} serve most directly?",
                named(site)
            );
            return Some(
                new(prompt).answered(wording(right), wrong, explanation).beside(Exhibit::Hunk),
            );
        }
        // Otherwise it is asked of the function that fits this one best.
        fits.scores.iter().all(|other| other[index] <= scores[index]).then_some(())?;
        let is_apart = |other: &Function| {
            let is_traced =
                other.parts(material.tracings).iter().any(|part| part.tracing.serves(&right.id));
            !is_traced && fits.share(wanted, &words::stems(&other.code())) <= SLIGHT
        };
        let prompt =
            format!("Which of these was changed to meet this requirement? “{}”", wording(right));
        Some(new(prompt).answered(
            site.function.label(),
            similar_functions(material, site).filter(is_apart).map(Function::label),
            explanation,
        ))
    };
    material.sites.iter().enumerate().filter_map(draft).collect()
}

/// With few requests there are too few options, so the question is turned round.
pub fn requests(material: &Material) -> Vec<Draft> {
    let requests_of = |site: &Site| {
        let request =
            |hunk: &&Hunk| Some(one_line(material.authors.get(&hunk.id)?.prompt.as_ref()?, 150));
        let mut all = site.function.hunks().iter().map(request).collect::<Option<Vec<_>>>()?;
        all.dedup();
        // "Go on" says nothing of what a change is for.
        all.pop().filter(|only| all.is_empty() && words::stems(only).len() >= 3)
    };
    let known: Vec<_> =
        material.sites.iter().filter_map(|site| Some((site, requests_of(site)?))).collect();
    let draft = |(site, request): &(&Site, String)| {
        // One hunk may hold the work of several requests, so another must be from another file.
        let in_file = |other: &str| {
            known.iter().any(|(near, asked)| near.change.path == site.change.path && asked == other)
        };
        let others: Vec<_> = known.iter().filter(|(_, other)| !in_file(other)).collect();
        let asked: BTreeSet<_> = others.iter().map(|(_, other)| other.clone()).collect();
        let new =
            |prompt| Draft::new(QuestionKind::Why, Subject::function(site), "request", prompt);
        let explanation = format!(
            "That was the latest request when the agent edited `{}`.",
            site.function.name()
        );
        if asked.len() >= 3 {
            let prompt =
                format!("Which request was the agent answering when it changed {}?", named(site));
            new(prompt).answered(request, asked, explanation).beside(Exhibit::Hunk)
        } else {
            let prompt = format!("Which of these did the agent change in answer to “{request}”?");
            new(prompt).answered(
                site.function.label(),
                others.iter().map(|(other, _)| other.function.label()),
                explanation,
            )
        }
    };
    known.iter().map(draft).collect()
}
