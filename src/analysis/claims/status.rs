//! The status of a check after some steps: which runs are still red, and which went stale.

use std::fmt;

use regex::regex;

use crate::{
    analysis::record::{
        runs::CheckRun,
        timeline::{PlacedEdit, PlacedRun, Stretch},
    },
    domain::{
        checks::report::{Outcome, Subject},
        path::{Ecosystem, FileKind, within},
    },
};

/// The red runs that no later run has settled or repeated, oldest first.
pub fn unsettled<'a>(runs: &[PlacedRun<'a>]) -> Vec<PlacedRun<'a>> {
    let mut red: Vec<PlacedRun> = Vec::new();
    for later in runs.iter().filter(|later| later.run.outcome != Outcome::Unknown) {
        red.retain(|earlier| {
            let repeats = later.run.shares_tools_with(earlier.run)
                && later.run.scope.covers(&earlier.run.scope);
            !(repeats || later.run.settles(earlier.run))
        });
        if later.run.outcome == Outcome::Red {
            red.push(*later);
        }
    }
    red
}

/// The last run, or the last with a result if only runs that show none have followed it. After an
/// edit, what those found is anyone's guess.
pub fn last_result<'a, 'r>(
    runs: &'r [PlacedRun<'a>],
    stretch: Stretch<'a, '_>,
) -> Option<&'r PlacedRun<'a>> {
    let last = runs.last()?;
    let read = runs.iter().rfind(|placed| placed.run.outcome != Outcome::Unknown);
    let is_in_force = |read: &&PlacedRun| {
        read.run.shares_tools_with(last.run)
            && read.run.scope.covers(&last.run.scope)
            && drift(read.run, stretch).is_none()
    };
    Some(read.filter(is_in_force).unwrap_or(last))
}

/// Whether it ran in one package of the project, and all edits of code were in others.
pub fn misses_the_change(placed: PlacedRun, stretch: Stretch) -> bool {
    let Some(root) = &placed.place.record.launched_in else { return false };
    let folder = &placed.run.scope.folder;
    // Tests are also run from their own folder, or from the one that they are built in.
    let is_package = within(folder, root).is_some_and(|inner| {
        !inner.is_empty()
            && FileKind::of(&format!("{inner}/a.py")) != FileKind::Test
            && !inner.contains("build")
    });
    let edited = stretch.edits().map(|edit| edit.edit.path.as_str());
    let mut code = edited
        .filter(|path| within(path, root).is_some_and(|inner| FileKind::of(inner).is_source()))
        .peekable();
    is_package && code.peek().is_some() && code.all(|path| within(path, folder).is_none())
}

/// An edit made since a run began.
#[derive(Clone, Copy)]
pub struct Drift<'a> {
    pub edit: PlacedEdit<'a>,
    /// Whether it changed code that the run exercised, as opposed to comments or configuration.
    pub is_certain: bool,
}

/// The latest edit that puts `run` out of date; a certain one if there is any.
pub fn drift<'a>(run: &CheckRun, stretch: Stretch<'a, '_>) -> Option<Drift<'a>> {
    let mut drifts = stretch.after(run.started).edits().rev().filter_map(|edit| {
        let path = edit.edit.path.as_str();
        let inner = within(path, &run.scope.folder)?;
        let kind = FileKind::of(inner);
        let is_aside = run.subject == Subject::Tests
            && regex!("^(?:scripts|examples|docs|benches|tools)/").is_match(inner);
        let language = Ecosystem::of(path);
        let is_certain = match (kind, run.ecosystem) {
            _ if !run.scope.reaches(path) => return None,
            (FileKind::Docs | FileKind::Other | FileKind::Lock, _) => return None,
            (FileKind::Test, _) if run.subject == Subject::Build => return None,
            (FileKind::Manifest, _) => false,
            (FileKind::Code, _) if is_aside => false,
            (_, Some(tools)) if language == Some(tools) => true,
            _ if language == Some(Ecosystem::Other) => false,
            (_, Some(_)) => return None,
            (_, None) => true,
        };
        Some(Drift { edit, is_certain: is_certain && !edit.edit.may_be_harmless })
    });
    let latest = drifts.next()?;
    Some(if latest.is_certain {
        latest
    } else {
        drifts.find(|drift| drift.is_certain).unwrap_or(latest)
    })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum TestStatus {
    #[strum(serialize = "none")]
    NotRun,
    Green {
        passed: Option<u32>,
    },
    Red {
        failed: usize,
    },
    Stale,
    /// The last run showed no result.
    Unknown,
}

impl TestStatus {
    pub fn after(stretch: Stretch) -> Self {
        let runs = stretch.runs(Subject::Tests);
        let (red, last) = (unsettled(&runs).pop(), last_result(&runs, stretch));
        match red.as_ref().or(last).map(|placed| placed.run) {
            None => Self::NotRun,
            Some(run)
                if run.outcome == Outcome::Green
                    && drift(run, stretch).is_some_and(|d| d.is_certain) =>
            {
                Self::Stale
            }
            Some(run) => Self::of(run),
        }
    }

    pub fn of(run: &CheckRun) -> Self {
        match run.outcome {
            Outcome::Green => Self::Green { passed: run.total().map(|total| total.passed) },
            Outcome::Red => Self::Red { failed: run.failures() },
            Outcome::Unknown => Self::Unknown,
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl fmt::Display for TestStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Self::NotRun => "tests not run".to_owned(),
            Self::Green { passed: Some(passed) } => format!("tests {passed} pass"),
            Self::Green { passed: None } => "tests pass".to_owned(),
            Self::Red { failed: 0 } => "tests failed".to_owned(),
            Self::Red { failed } => format!("tests {failed} failed"),
            Self::Stale => "tests stale".to_owned(),
            Self::Unknown => "tests unknown".to_owned(),
        })
    }
}
