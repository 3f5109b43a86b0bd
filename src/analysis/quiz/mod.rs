//! Questions about a change. Each option is a real thing from the repository, and was checked to be
//! right or wrong.

mod draft;
mod examples;
mod flow;
mod options;
mod paths;
mod risk;
mod select;
#[cfg(test)]
mod tests;
mod untested;
mod what;
mod why;

use std::collections::HashMap;

use rayon::prelude::*;

use self::draft::Draft;
pub use self::{
    options::Guesses,
    select::{Purpose, Selection, Wishes},
};
use super::{
    reach::{Codebase, Site},
    record::authorship::Author,
};
use crate::domain::{
    change::{Change, HunkId},
    digest::Digest,
    finding::Finding,
    requirement::Spec,
    trace::Tracings,
};

pub struct Material<'a> {
    pub change: &'a Change,
    pub codebase: &'a Codebase,
    /// The weightiest first.
    pub sites: &'a [Site<'a>],
    pub spec: Option<&'a Spec>,
    pub tracings: &'a Tracings,
    pub authors: &'a HashMap<HunkId, Author>,
    pub findings: &'a [Finding],
    /// The added lines of a file that our own run of the tests did not reach.
    pub uncovered: &'a (dyn Fn(Digest) -> &'a [u32] + Sync),
}

type Asker = fn(&Material) -> Vec<Draft>;

const ASKERS: &[Asker] = &[
    paths::callers,
    paths::outer_callers,
    flow::outcomes,
    flow::bindings,
    flow::new_calls,
    examples::results,
    what::gains,
    what::losses,
    what::values,
    why::requirements,
    why::requests,
    risk::relying_callers,
    risk::overrides,
    risk::dependencies,
    risk::imports,
    risk::migrations,
    risk::untraced,
    untested::functions,
    untested::lines,
    untested::guarding_tests,
];

/// `None` if the change is too small for a fair quiz.
pub fn generate(material: &Material, wishes: &Wishes) -> Option<Selection> {
    let drafts = ASKERS
        .par_iter()
        .enumerate()
        .flat_map_iter(|(form, ask)| ask(material).into_iter().map(move |draft| (form, draft)));
    let code = material.change.files.iter().filter(|file| file.path.kind().is_source());
    select::choose(
        drafts.collect(),
        code.map(|file| file.size.added + file.size.removed).sum(),
        wishes,
    )
}
