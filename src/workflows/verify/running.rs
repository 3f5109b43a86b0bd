//! Runs a project's commands in one folder, and reads what they show.

use std::{env, path::Path, time::Instant};

use crate::{
    analysis::checks::outcome::{Place, Shown},
    domain::{
        checks::{
            coverage::Coverage,
            report::Subject,
            run::{Ending, OwnRun},
            verification::{CheckCommand, StepResult},
        },
        error::{Error, Result},
        not_read::NotRead,
    },
    formats::{coverage, text},
    review::code::commands::read_in,
    syntax::secrets,
    system::{
        command::{self, Cancel, Job, MOST_OUTPUT},
        config::Checks,
        files::{self, Stamp},
    },
};

/// A coverage report may be far larger than a source file.
const LARGEST_REPORT: u64 = 256 << 20;

#[derive(Debug, Clone)]
pub enum Progress {
    /// A further run of them all begins: its number, and how many there will be.
    Round(u32, u32),
    Began(CheckCommand),
    /// Whole lines, with secrets masked.
    Output(String),
    Ended(StepResult),
}

pub struct Runner<'a> {
    pub folder: &'a Path,
    pub checks: &'a Checks,
    pub variables: Vec<(&'static str, String)>,
    pub wrapper: Option<&'a str>,
    pub cancel: &'a Cancel,
    pub tell: &'a mut dyn FnMut(Progress),
    pub not_read: Vec<NotRead>,
}

/// What every check is run with.
pub fn variables() -> Vec<(&'static str, String)> {
    // Unasked, pytest names no passing test, and one failure elsewhere would hide them all.
    vec![extended("PYTEST_ADDOPTS", "-rpfE"), ("PYTHONDONTWRITEBYTECODE", "1".to_owned())]
}

/// The user's own options, and one of ours.
pub fn extended(name: &'static str, option: &str) -> (&'static str, String) {
    (name, format!("{} {option}", env::var(name).unwrap_or_default()))
}

impl<'a> Runner<'a> {
    pub fn new(
        folder: &'a Path,
        checks: &'a Checks,
        cancel: &'a Cancel,
        tell: &'a mut dyn FnMut(Progress),
    ) -> Self {
        Self {
            folder,
            checks,
            variables: variables(),
            wrapper: None,
            cancel,
            tell,
            not_read: Vec::new(),
        }
    }

    pub fn run(&mut self, check: &CheckCommand) -> Result<OwnRun> {
        (self.tell)(Progress::Began(check.clone()));
        let command = &command::wrapped(self.wrapper, &check.command, &self.variables);
        let time_limit = self.checks.time_limit();
        let job = Job { command, folder: self.folder, variables: &self.variables, time_limit };
        let run = job.run_watched(self.cancel, &mut |lines| (self.tell)(Progress::Output(lines)));
        let mut run = run.map_err(|error| {
            Error::unavailable(
                format!("cannot run the {} command: {error}", check.phase),
                "check that `sh` is on PATH",
            )
        })?;
        run.command = secrets::mask(&check.command).into_owned();
        if run.ending == Ending::Cancelled {
            let message = format!("{} was interrupted, and nothing was recorded", check.phase);
            return Err(Error::unavailable(message, "run it again when you are ready"));
        }
        self.not_read.extend(cut_output(&run).filter(|remark| !self.not_read.contains(remark)));
        Ok(run)
    }

    /// With the milliseconds that it took. `None` if there are no commands.
    pub fn phase<'c>(
        &mut self,
        subject: Subject,
        commands: impl Iterator<Item = &'c CheckCommand>,
    ) -> Result<Option<(Shown, u64)>> {
        let named = self.checks.coverage_report.as_deref();
        let reports = named.map_or(coverage::USUAL_REPORTS.into(), |path| vec![path]);
        let (folder, began) = (self.folder, Instant::now());
        let stamp = |path: &str| Stamp::of(&folder.join(path)).ok();
        let before: Vec<_> = reports.iter().map(|path| stamp(path)).collect();
        let runs = commands.map(|command| self.run(command)).collect::<Result<Vec<_>>>()?;
        if runs.is_empty() {
            return Ok(None);
        }
        let took = began.elapsed().as_millis() as u64;
        let place = Place { root: &folder.to_string_lossy(), read: &|path| read_in(folder, path) };
        let mut shown = Shown::of(subject, runs, &place);
        if subject == Subject::Tests {
            // A report that this run did not write may be about any code.
            let written = reports
                .iter()
                .zip(before)
                .filter(|(path, before)| stamp(path).is_some_and(|now| Some(now) != *before));
            shown.coverage =
                self.coverage(&shown.runs, written.map(|(path, _)| *path).collect(), named);
        }
        Ok(Some((shown, took)))
    }

    /// A report is exact where a printed table rounds or mixes measures, so it comes first.
    fn coverage(&mut self, runs: &[OwnRun], written: Vec<&str>, named: Option<&str>) -> Coverage {
        let stale = named
            .filter(|_| written.is_empty())
            .map(|path| (path, "the tests did not write it".to_owned()));
        let (mut reported, mut printed, mut unread) =
            (Coverage::default(), Coverage::default(), Vec::from_iter(stale));
        for path in written {
            let text = files::read_up_to(&self.folder.join(path), LARGEST_REPORT)
                .map_err(|error| error.to_string());
            match text.and_then(|bytes| coverage::report(&text::decode(&bytes))) {
                Ok(coverage) => reported.merge(coverage),
                Err(why) => unread.push((path, why)),
            }
        }
        for (path, why) in unread {
            let remark = NotRead::minor(format!("the coverage report {path}"), why);
            self.not_read.extend((!self.not_read.contains(&remark)).then_some(remark));
        }
        runs.iter().for_each(|run| printed.merge(coverage::in_output(&run.output)));
        printed.measures.extend(reported.measures);
        Coverage {
            missed: if reported.missed.is_empty() { printed.missed } else { reported.missed },
            ..printed
        }
    }
}

pub fn cut_output(run: &OwnRun) -> Option<NotRead> {
    let why = format!("only the last {} MiB are kept", MOST_OUTPUT >> 20);
    run.is_cut.then(|| NotRead::minor(format!("the start of the output of `{}`", run.command), why))
}
