//! The agent's own word: an id in the hunk, in its commit, or in a conformance table.

use std::sync::Arc;

use super::{Subject, planned};
use crate::{
    domain::{
        change::Commit,
        requirement::{HintKind, RequirementId, Spec},
        trace::{Basis, Trace},
    },
    syntax::outline,
};

fn declare(id: RequirementId, reason: String) -> Trace {
    Trace { id, basis: Basis::Declared, reason }
}

pub fn in_hunk(subject: &Subject, spec: &Spec) -> Vec<Trace> {
    let is_code = subject.file.path.kind().is_source();
    let mut traces = Vec::new();
    for line in subject.hunk.added() {
        // In code, a bare `F1` is as likely a key or a score, so only comments count.
        let words = if is_code { outline::comment_in(&line.text) } else { Some(&*line.text) };
        let ids = words.map(|words| spec.mentioned_in(words)).unwrap_or_default();
        traces.extend(
            ids.into_iter().map(|id| declare(id, format!("line {} names it", line.new_number))),
        );
    }
    traces
}

pub fn for_file(subject: &Subject, spec: &Spec, commits: &[Arc<Commit>]) -> Vec<Trace> {
    let mut traces = Vec::new();
    for commit in commits.iter().filter(|commit| commit.files.contains(&subject.file.path)) {
        let reason = || format!("commit {:.7}, which changed this file, names it", commit.id);
        traces
            .extend(spec.mentioned_in(&commit.message).into_iter().map(|id| declare(id, reason())));
    }
    let reported = planned::matching(subject, spec, HintKind::Report);
    traces.extend(reported.map(|hint| declare(hint.requirement.clone(), planned::reason(hint))));
    traces
}
