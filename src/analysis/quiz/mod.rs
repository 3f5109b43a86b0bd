//! Questions about a change. Each option is a real thing from the repository, and was checked to be
//! right or wrong.

mod draft;
mod examples;
mod flow;
mod material;
mod options;
mod paths;
mod risk;
mod select;
#[cfg(test)]
mod tests;
mod untested;
mod what;
mod why;

use rayon::prelude::*;

use self::draft::Draft;
pub use self::{
    material::Material,
    options::Guesses,
    select::{Purpose, Selection, Wishes},
};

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
