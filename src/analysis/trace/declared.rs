//! The agent's own word: an id in the hunk, a test named after a scenario, or an id in a commit that changed its file.

use std::sync::Arc;

use super::{index::Index, subject::Subject};
use crate::{
    analysis::scenarios::{Binder, Case},
    domain::{
        change::{Commit, DiffLine},
        path::FileKind,
        spec::{
            requirement::{RequirementId, Spec},
            trace::{Basis, Trace},
        },
    },
    syntax::outline,
};

pub fn in_hunk(subject: &Subject, spec: &Spec) -> Vec<Trace> {
    let is_code = subject.file.path.kind().is_source();
    let may_hold_id = |words: &&str| words.contains(|c: char| c.is_ascii_digit());
    let of_line = |line: &DiffLine| {
        // In code, a bare `F1` is as likely a key or a score, so only comments count.
        let words = if is_code { outline::comment_in(&line.text) } else { Some(&*line.text) };
        let ids =
            words.filter(may_hold_id).map(|words| spec.mentioned_in(words)).unwrap_or_default();
        let reason = format!("line {} names it", line.new_number);
        ids.into_iter().map(move |id| Trace {
            sure: false,
            id,
            basis: Basis::Declared,
            reason: reason.clone(),
        })
    };
    subject.hunk.added().flat_map(of_line).collect()
}

pub fn in_tests(subject: &Subject, binder: &Binder) -> Vec<Trace> {
    let names = subject.symbols.iter().filter(|_| subject.file.path.kind() == FileKind::Test);
    let of_test = |name: &&str| {
        let (scenarios, ids) = binder.bind(&Case { name: (*name).to_owned(), ..Case::default() });
        let ids: Vec<_> = scenarios
            .iter()
            .flat_map(|scenario| &scenario.requirements)
            .cloned()
            .chain(ids)
            .collect();
        let reason = format!("{name} is named after it");
        ids.into_iter().map(move |id| Trace {
            id,
            basis: Basis::Tested,
            reason: reason.clone(),
            sure: false,
        })
    };
    names.flat_map(of_test).collect()
}

/// The commits that name a requirement.
pub fn commits<'a>(
    commits: &'a [Arc<Commit>],
    spec: &Spec,
) -> Vec<(&'a Commit, Vec<RequirementId>)> {
    let naming = commits.iter().map(|commit| (&**commit, spec.mentioned_in(&commit.message)));
    naming.filter(|(_, ids)| !ids.is_empty()).collect()
}

pub fn in_commit(
    subject: &Subject,
    commits: &[(&Commit, Vec<RequirementId>)],
    index: &Index,
) -> Vec<Trace> {
    let own: Vec<_> =
        commits.iter().filter(|(commit, _)| commit.files.contains(&subject.file.path)).collect();
    let named: Vec<_> = own.iter().flat_map(|(_, ids)| ids).collect();
    let fitting = if named.is_empty() { Vec::new() } else { index.rank(&subject.stems, &named) };
    let trace = |id: &RequirementId| {
        let (commit, _) = own.iter().find(|(_, ids)| ids.contains(id))?;
        let reason = format!("commit {:.7}, which changed this file, names it", commit.id);
        Some(Trace { sure: false, id: id.clone(), basis: Basis::Declared, reason })
    };
    fitting.iter().filter_map(|found| trace(found.id)).collect()
}
