//! Specs from inline text, for the dialects' tests.

use super::{document::SpecFile, parse};
use crate::domain::spec::requirement::Spec;

pub fn spec(files: &[(&str, &str)]) -> Spec {
    let file = |&(path, text): &(&str, &str)| SpecFile { path: path.into(), text: text.into() };
    parse("spec", &files.iter().map(file).collect::<Vec<_>>()).0
}

pub fn requirements(spec: &Spec) -> Vec<String> {
    spec.requirements.iter().map(|found| format!("{} {}", found.id, found.text)).collect()
}

pub fn hints(spec: &Spec) -> Vec<String> {
    spec.hints.iter().map(|hint| format!("{} {}", hint.requirement, hint.names)).collect()
}
