//! Sets the next quiz on a change.

use std::collections::{HashMap, HashSet};

use crate::{
    analysis::quiz::{self, Material},
    domain::{
        error::{Error, Result},
        quiz::Quiz,
    },
    review::snapshot::Snapshot,
};

pub fn next(snapshot: &Snapshot) -> Result<Quiz> {
    let (code, no_authors) = (&snapshot.code, HashMap::new());
    let authors = snapshot.agent.as_ref().map_or(&no_authors, |agent| &agent.authors);
    let material =
        Material { change: &code.change, spec: code.spec(), tracings: &code.tracings, authors };
    let answers = snapshot.attempts().flat_map(|(_, attempt)| &attempt.answers);
    let asked: HashSet<&str> = answers.map(|answer| answer.prompt.as_str()).collect();
    quiz::generate(&material, &asked, snapshot.attempts().count()).ok_or_else(|| {
        Error::usage("this change is too small for a fair quiz", "read it on the Diff screen")
    })
}
