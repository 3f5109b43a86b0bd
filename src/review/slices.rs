//! The journal's slices, as they stand under the present config and decisions.

use super::{
    code::Code,
    snapshot::{History, Worktree},
};
use crate::domain::{
    digest::Digest,
    finding::{Finding, Source},
    journal::Act,
    rule::Rule,
    slice::Slice,
};

/// Those of this worktree on its present branch, the one reviewed last at the end.
pub fn standing(history: &History, worktree: &Worktree, code: &Code) -> Vec<Slice> {
    let name = worktree.name_on(code.branch.as_deref());
    let mut slices: Vec<Slice> = Vec::new();
    for entry in
        history.entries.iter().filter(|entry| worktree.is_place_of(entry) && entry.branch == name)
    {
        match &entry.act {
            Act::PairReview(pass) => {
                let known = slices.extract_if(.., |slice| is_named(slice, &pass.slice)).next();
                slices.push(match known {
                    Some(mut slice) => {
                        slice.add_pass(entry.time, (**pass).clone());
                        slice
                    }
                    None => Slice::begin(entry.time, (**pass).clone()),
                });
            }
            Act::PairEscalation(escalation) => {
                let named = slices.iter_mut().filter(|slice| is_named(slice, &escalation.slice));
                named.for_each(|slice| slice.add_choice(escalation.choice));
            }
            _ => {}
        }
    }
    for slice in &mut slices {
        let found = slice.pass.findings.iter().map(|kept| kept.revive(slice.time));
        slice.findings = found.filter_map(|finding| history.weigh(finding, code)).collect();
    }
    slices
}

/// Another letter case buys no further rounds.
pub fn is_named(slice: &Slice, id: &str) -> bool {
    slice.id().to_lowercase() == id.trim().to_lowercase()
}

/// Tells whether a file's part in the change is as it was.
pub fn fingerprint(code: &Code, path: &str) -> Option<Digest> {
    code.change.file(path).map(|file| file.digest)
}

/// The latest pass's findings about code that is still there.
pub fn lasting<'a>(slice: &'a Slice, code: &'a Code) -> impl Iterator<Item = &'a Finding> {
    let has_same_base =
        slice.pass.base.as_ref() == code.base.as_ref().and_then(|base| base.commit.as_ref());
    slice.findings.iter().filter(move |finding| {
        let (path, file) = (&*finding.location.file, code.change.file(&finding.location.file));
        if slice.pass.flagged.get(path) == Some(&fingerprint(code, path)) {
            return file.is_some() || has_same_base;
        }
        // The other rules look at the changed file again by themselves.
        let is_pairs_own = finding.source == Source::Judge
            || matches!(finding.rule, Rule::OutOfEnvelope | Rule::DeferredBuilt);
        let mut lines = finding.evidence.iter().filter(|evidence| evidence.label == "Line");
        is_pairs_own
            && file.is_some_and(|file| {
                lines.all(|line| file.new_text.contains(line.text.trim_end_matches('…')))
            })
    })
}
