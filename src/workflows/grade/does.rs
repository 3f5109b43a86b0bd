//! Gathers the tree's tests and the scenarios' tags, for the proof of a target.

use std::collections::HashMap;

use rayon::prelude::*;

use crate::{
    analysis::proof::{self, Answer, Question},
    domain::{
        change::Change,
        error::Result,
        location::Location,
        requirement::{Requirement, Spec},
        run::OwnRun,
        trace::Tracings,
    },
    formats::text,
    syntax::secrets,
    system::{
        files,
        git::trees::{Tree, Trees},
    },
};

pub fn prove(
    trees: &Trees,
    tree: &Tree,
    spec: &Spec,
    target: &Requirement,
    traced: &[(&Change, &Tracings)],
    runs: &[OwnRun],
) -> Result<Answer> {
    // A test that cannot be read proves nothing, unless the runner names it.
    let sources: Vec<(String, String)> = (trees.paths(tree)?.into_iter())
        .filter(|path| proof::may_hold_tests(path))
        .filter_map(|path| {
            let text = text::decode_source(&trees.read(tree, &path)?.ok()?)?;
            Some((path, text))
        })
        .collect();
    let cases =
        sources.par_iter().flat_map(|(path, text)| proof::cases_in(path, &secrets::mask(text)));
    let question = Question { spec, target, tags: &tags(trees, spec), traced, runs };
    Ok(question.answer(cases.collect()))
}

/// The `@words` on the lines just above each scenario.
fn tags(trees: &Trees, spec: &Spec) -> HashMap<Location, Vec<String>> {
    let mut texts = HashMap::new();
    let of_scenario = |Location { file, line }: &Location| {
        let text: &String = texts.entry(file.clone()).or_insert_with(|| {
            files::read_text(&trees.git.root().join(&**file)).unwrap_or_default()
        });
        let above: Vec<_> = text.lines().take(line.saturating_sub(1) as usize).collect();
        let tagged = above.iter().rev().take_while(|line| line.trim().starts_with(['@', '#']));
        let words = tagged.flat_map(|line| line.split_whitespace());
        words.filter_map(|word| word.strip_prefix('@')).map(str::to_owned).collect()
    };
    let places = || spec.scenarios.iter().map(|scenario| &scenario.location);
    places().cloned().zip(places().map(of_scenario)).collect()
}
