//! The spec or its task list names the hunk's file or symbol.

use super::Subject;
use crate::{
    domain::{
        path::extension,
        requirement::{Hint, HintKind, Spec},
        trace::{Basis, Trace},
    },
    syntax::words,
};

pub fn traces(subject: &Subject, spec: &Spec) -> Vec<Trace> {
    let trace = |hint: &Hint| Trace {
        id: hint.requirement.clone(),
        basis: Basis::Planned,
        reason: reason(hint),
    };
    matching(subject, spec, HintKind::Plan).map(trace).collect()
}

pub fn matching<'a>(
    subject: &'a Subject,
    spec: &'a Spec,
    kind: HintKind,
) -> impl Iterator<Item = &'a Hint> {
    let path = &*subject.file.path;
    spec.hints.iter().filter(move |hint| hint.kind == kind).filter(move |hint| {
        if extension(&hint.names).is_empty() {
            subject.text.contains(&hint.names)
                && words::identifiers(&subject.text).any(|word| word == hint.names)
        } else {
            path.strip_suffix(&hint.names)
                .is_some_and(|above| above.is_empty() || above.ends_with('/'))
        }
    })
}

pub fn reason(hint: &Hint) -> String {
    format!("{}:{} names {}", hint.location.file_name(), hint.location.line, hint.names)
}
