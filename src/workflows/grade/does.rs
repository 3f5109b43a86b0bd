//! Gathers the tree's tests, for the proof of a target.

use rayon::prelude::*;

use crate::{
    analysis::scenarios::{self, Answer, Case, Question},
    domain::{
        change::Change,
        checks::run::OwnRun,
        error::Result,
        spec::{
            requirement::{Requirement, Spec},
            trace::Tracings,
        },
    },
    formats::text,
    syntax::secrets,
    system::git::trees::{Tree, Trees},
};

pub fn prove(
    trees: &Trees,
    tree: &Tree,
    spec: &Spec,
    target: &Requirement,
    traced: &[(&Change, &Tracings)],
    runs: &[OwnRun],
) -> Result<Answer> {
    Ok(Question { spec, target, traced, runs }.answer(cases(trees, tree)?))
}

pub fn cases(trees: &Trees, tree: &Tree) -> Result<Vec<Case>> {
    // A test that cannot be read proves nothing, unless the runner names it.
    let sources: Vec<(String, String)> = (trees.paths(tree)?.into_iter())
        .filter(|path| scenarios::may_hold_tests(path))
        .filter_map(|path| {
            let text = text::decode_source(&trees.read(tree, &path)?.ok()?)?;
            Some((path, text))
        })
        .collect();
    let cases =
        sources.par_iter().flat_map(|(path, text)| scenarios::cases_in(path, &secrets::mask(text)));
    Ok(cases.collect())
}
