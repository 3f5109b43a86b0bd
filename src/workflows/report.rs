//! Gathers what a report shows, and writes it.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::quiz::{self, Venue};
use crate::{
    domain::error::{Error, Result},
    render::{
        clock::Clock,
        report::{Format, Report},
    },
    review::{results::quiz_status, snapshot::Snapshot},
    system::command::Cancel,
};

pub fn text(
    snapshot: &Arc<Snapshot>,
    format: Format,
    clock: &Clock,
    cancel: &Cancel,
) -> Result<String> {
    let mut report = Report {
        snapshot,
        clock,
        briefing: Default::default(),
        quiz: None,
        not_read: snapshot.not_read.clone(),
    };
    if format != Format::Sarif {
        quiz::study(snapshot, |study| {
            report.briefing = study.briefing();
            let is_wanted = format == Format::Html
                && quiz_status::pass(&snapshot.history, &snapshot.code).is_none();
            if let Some((quiz, not_read)) =
                is_wanted.then(|| study.set(Venue::Page, clock.now, cancel)).transpose()?.flatten()
            {
                report.quiz = Some(quiz);
                report.not_read.extend(not_read);
            }
            Ok(())
        })?;
    }
    Ok(format.write(&report))
}

/// Returns the path, for people to read.
pub fn save(path: &Path, text: &str) -> Result<String> {
    let path: PathBuf = path.components().collect();
    let failure = |error| {
        Error::unavailable(
            format!("cannot write {}: {error}", path.display()),
            "name another file with --output",
        )
    };
    fs::write(&path, text).map_err(failure).map(|()| path.display().to_string())
}
