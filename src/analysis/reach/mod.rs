//! Which code reaches the changed functions. Names are followed across the repository, and only
//! where they can mean one thing.

mod calls;
mod codebase;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use rayon::prelude::*;

pub use self::{
    calls::{Edge, Uses},
    codebase::{Codebase, File, Function},
};
use crate::domain::{
    change::FileChange,
    findings::finding::Finding,
    quiz::briefing::{Caller, Reached},
};

/// The callers of so many changed functions are looked for, the most changed first.
const MOST_FOLLOWED: usize = 40;
const MOST_CALLERS_FOLLOWED: usize = 4;

/// A changed function.
pub struct Site<'a> {
    pub function: Function<'a>,
    pub change: &'a FileChange,
    /// `None` if it is new.
    pub before: Option<Function<'a>>,
    /// `None` if its name is ambiguous.
    pub uses: Option<Uses<'a>>,
    /// The uses of its first callers.
    pub further: Vec<(Function<'a>, Uses<'a>)>,
    /// How much it matters, by its size, its reach and the findings in it.
    pub weight: u32,
}

/// The weightiest first.
pub fn sites<'a>(codebase: &'a Codebase, findings: &[Finding]) -> Vec<Site<'a>> {
    let mut changed: Vec<_> =
        codebase.files.par_iter().flat_map_iter(File::changed_functions).collect();
    changed.sort_by_cached_key(|function| {
        (function.before().is_none(), Reverse(function.changed_lines()))
    });
    // Functions that were there before are the ones that existing code can reach.
    let old = changed.iter().filter(|function| function.before().is_some()).count();
    changed.drain(old.min(MOST_FOLLOWED * 2 / 3)..old);
    changed.truncate(MOST_FOLLOWED);
    let site = |function: Function<'a>| {
        let uses = codebase.uses(function);
        let edges = || uses.iter().flat_map(|uses| &uses.calls);
        let further = edges()
            .take(MOST_CALLERS_FOLLOWED)
            .filter_map(|edge| Some((edge.caller, codebase.uses(edge.caller)?)));
        let old_callers = edges().filter(|edge| !edge.caller.is_changed()).count().min(4) as u32;
        let is_here = |found: &&Finding| {
            *found.location.file == *function.file.path && function.holds(found.location.line)
        };
        let is_flagged = findings.iter().filter(is_here).any(|found| found.severity.blocks());
        let before = function.before();
        let weight = (function.changed_lines() + 1).ilog2().min(5)
            + 2 * old_callers
            + 3 * u32::from(is_flagged)
            + 2 * u32::from(before.is_some());
        Some(Site {
            function,
            change: function.file.change.as_deref()?,
            before,
            further: further.collect(),
            uses,
            weight,
        })
    };
    let mut sites: Vec<_> = changed.into_par_iter().filter_map(site).collect();
    sites.sort_by_key(|site| Reverse(site.weight));
    sites
}

impl<'a> Site<'a> {
    pub fn edges(&self) -> impl Iterator<Item = &Edge<'a>> {
        self.uses.iter().flat_map(|uses| &uses.calls)
    }

    pub fn reached(&self) -> Reached {
        let caller = |edge: &Edge, callers| Caller {
            name: edge.caller.name(),
            at: edge.at(),
            is_changed: edge.caller.is_changed(),
            callers,
        };
        let direct = |edge: &Edge<'a>| {
            let outer = self
                .further
                .iter()
                .filter(|(function, _)| *function == edge.caller)
                .flat_map(|(_, uses)| &uses.calls);
            caller(edge, outer.map(|edge| caller(edge, Vec::new())).collect())
        };
        Reached {
            name: self.function.name(),
            at: self.function.first_change(),
            is_new: self.before.is_none(),
            callers: self.uses.as_ref().map(|uses| uses.calls.iter().map(direct).collect()),
            tests: self.uses.as_ref().map_or(0, |uses| uses.tests.len()),
        }
    }
}
