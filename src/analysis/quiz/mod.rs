//! Questions that only a reader of the change can answer. Most have the reader point at a line, and
//! the others have options that would all be believable in that very place.

mod changed;
mod differences;
mod draft;
mod effects;
mod examples;
mod failures;
mod flagged;
mod guards;
mod material;
mod options;
mod paths;
mod places;
mod reasons;
mod runs;
mod select;
#[cfg(test)]
mod tests;
mod values;
mod why;
mod wording;

use rayon::prelude::*;

use self::{changed::Changed, draft::Draft};
pub use self::{
    material::Material,
    options::Guesses,
    select::{Purpose, Selection, Wishes},
};
use crate::domain::quiz::question::Question;

/// It is given one changed file at a time.
type Asker = for<'a> fn(&Changed<'a>) -> Vec<Draft>;

const ASKERS: &[Asker] = &[
    guards::deciding_lines,
    guards::handling_lines,
    guards::consequences,
    guards::usual_results,
    failures::outcomes,
    failures::handlers,
    effects::lines,
    paths::ways_to_failures,
    paths::callers,
    differences::lost_checks,
    differences::new_checks,
    differences::replaced_lines,
    differences::new_orders,
    differences::deleted_tests,
    differences::deleted_functions,
    values::sources,
    values::uses,
    values::limits,
    examples::results,
    flagged::findings,
    runs::held_parts,
    runs::unheld_parts,
    runs::broken_tests,
    runs::uncovered_lines,
    why::tested_failures,
    why::purposes,
    reasons::commented_lines,
    reasons::expectations,
];

/// `None` if the change is too small for a fair quiz.
pub fn generate<'a>(material: &'a Material<'a>, wishes: &Wishes) -> Option<Selection> {
    let code = material.change.files.iter().filter(|file| file.path.kind().is_source());
    let size = code.map(|file| file.size.added + file.size.removed).sum();
    let mut selection = select::choose(drafts(material), size, wishes)?;
    // A wrong answer shows the code, also when the change has moved on.
    for Question { location, excerpt, .. } in
        selection.questions.iter_mut().chain(&mut selection.spares)
    {
        let file = material.codebase.files.iter().find(|file| *file.path == *location.file);
        *excerpt = file.map(|file| file.excerpt(location.line)).unwrap_or_default();
    }
    Some(selection)
}

/// Each with the number of its asker.
fn drafts<'a>(material: &'a Material<'a>) -> Vec<(usize, Draft)> {
    let of_file = |file: Changed| {
        let asked = ASKERS.iter().enumerate().map(|(asker, ask)| (asker, ask(&file)));
        asked
            .flat_map(|(asker, drafts)| drafts.into_iter().map(move |draft| (asker, draft)))
            .filter_map(|(asker, draft)| Some((asker, places::close_gaps(&file, draft)?)))
            .collect::<Vec<_>>()
    };
    Changed::all(material).into_par_iter().flat_map_iter(of_file).collect()
}
