//! Architectural constraints, which are prose. Each kind answers only to wording that it is sure
//! of, and the rest is left to the judge.

mod imports;
mod naming;
mod placement;
mod reuse;
mod sentence;
#[cfg(test)]
mod tests;
mod work;

use regex::regex;

use self::sentence::Sentence;
pub use self::work::{Breach, Work};

/// `None` from a kind that does not understand the sentence, or cannot tell.
type Kind = fn(&Sentence, &Work) -> Option<Vec<Breach>>;

const KINDS: [Kind; 4] = [imports::check, naming::check, reuse::check, placement::check];

impl Work<'_> {
    /// Every breach, or `None` if there is none and some part could not be checked.
    pub fn check(&self, constraint: &str) -> Option<Vec<Breach>> {
        let clauses = regex!(r"(?:;|\. | — )\s*")
            .split(constraint)
            .filter(|clause| !clause.trim().is_empty());
        let checked: Vec<_> = clauses
            .map(Sentence::new)
            .map(|clause| KINDS.iter().find_map(|kind| kind(&clause, self)))
            .collect();
        let breaches: Vec<_> = checked.iter().flatten().flatten().cloned().collect();
        (!breaches.is_empty() || checked.iter().all(Option::is_some)).then_some(breaches)
    }
}
