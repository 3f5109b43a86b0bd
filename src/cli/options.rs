//! The options that commands share, and the review that they describe.

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    sync::Arc,
};

use clap::Args;
use jiff::Timestamp;
use serde::Serialize;

use super::output::{self, Reader};
use crate::{
    domain::{
        error::{Error, Result},
        journal::entry::Via,
    },
    render::{clock::Clock, json},
    review::{
        Context, Request,
        snapshot::Snapshot,
        watch::repo::{Extent, RepoReview},
    },
    system::{
        command::Cancel,
        config::{Config, PersonalConfig},
        environment::Environment,
        git::Git,
    },
    tui::ScreenName,
    workflows::{grade::Grader, verify::Verifier},
};

#[derive(Args, Default)]
#[command(next_help_heading = "Shared options")]
pub struct Options {
    /// Act on the worktree that holds DIR
    #[arg(short = 'C', global = true, value_name = "DIR")]
    directory: Option<PathBuf>,
    /// Review from this commit [default: the merge base with the default branch]
    #[arg(long, global = true, value_name = "REV")]
    base: Option<String>,
    /// Review up to this commit, in place of the working tree
    #[arg(long, global = true, value_name = "REV")]
    head: Option<String>,
    /// Trace hunks to the spec in this folder
    #[arg(long, global = true, value_name = "DIR")]
    spec: Option<PathBuf>,
    /// Read this transcript too; may be repeated
    #[arg(long, global = true, value_name = "FILE")]
    transcript: Vec<PathBuf>,
    /// Read settings from this file, over all others
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Colours, such as dark, light, high-contrast or terminal [default: by the background]
    #[arg(long, global = true, value_name = "NAME")]
    pub theme: Option<String>,
    /// Draw and print in plain ASCII
    #[arg(long, global = true)]
    pub ascii: bool,
    /// The screen to open on
    #[arg(long, global = true, value_enum, ignore_case = true, default_value_t)]
    pub screen: ScreenName,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Options {
    /// Prints the document with `--json`, and otherwise the lines.
    pub fn print<Document: Serialize, Lines: IntoIterator<Item = String>>(
        &self,
        document: impl FnOnce() -> Document,
        lines: impl FnOnce() -> Lines,
    ) -> Result<Reader> {
        if self.json { output::json(&json::document(document())) } else { output::lines(lines()) }
    }

    pub fn directory(&self) -> Result<PathBuf> {
        let directory = self.directory.as_deref().unwrap_or(Path::new("."));
        std::path::absolute(directory).map_err(|error| Error::unreadable(directory, &error))
    }

    /// A relative path is looked for under `-C`, then the current folder.
    pub fn locate(&self, path: &Path) -> Result<PathBuf> {
        let under_directory = self.directory()?.join(path);
        Ok(under_directory
            .canonicalize()
            .or_else(|_| path.canonicalize())
            .unwrap_or(under_directory))
    }

    /// As [`Self::locate`], for a file that may not be there yet.
    pub fn locate_new(&self, path: &Path) -> Result<PathBuf> {
        let found = self.locate(path)?;
        let mut above = found.ancestors();
        let real = above.find_map(|known| {
            Some(known.canonicalize().ok()?.join(found.strip_prefix(known).ok()?))
        });
        Ok(real.unwrap_or(found).components().collect())
    }

    pub fn grader(&self, note: &Path, folder: PathBuf, via: Via, cancel: Cancel) -> Result<Grader> {
        let note = self.locate_new(note)?;
        Ok(Grader { context: self.context_with(Some(note.clone()))?, folder, note, via, cancel })
    }

    pub fn verifier(&self) -> Result<Verifier> {
        let (context, folder) = (self.context()?, self.directory()?);
        Ok(Verifier { context, folder, via: via(), cancel: cancel_on_signals()? })
    }

    pub fn config_file(&self) -> Result<Option<PathBuf>> {
        self.config.as_deref().map(|path| self.locate(path)).transpose()
    }

    pub fn context(&self) -> Result<Arc<Context>> {
        self.context_with(None)
    }

    fn context_with(&self, signal: Option<PathBuf>) -> Result<Arc<Context>> {
        let environment = Environment::of_process()?;
        let config = self.config_file()?;
        let transcripts =
            self.transcript.iter().map(|path| self.locate(path)).collect::<Result<_>>()?;
        let request = Request {
            base: self.base.clone(),
            head: self.head.clone(),
            spec: self.spec()?,
            transcripts,
            signal,
            ..Request::default()
        };
        Ok(Context {
            config: PersonalConfig::load(&environment, config.as_deref())?,
            environment,
            request,
        }
        .into())
    }

    /// A folder that is not on disk, as with `--head`, is taken from the repository's root.
    fn spec(&self) -> Result<Option<PathBuf>> {
        let Some(typed) = &self.spec else { return Ok(None) };
        let located = if self.head.is_some() {
            self.directory()?.join(typed).canonicalize().ok()
        } else {
            Some(self.locate(typed)?)
        };
        Ok(Some(located.filter(|folder| folder.exists()).unwrap_or_else(|| typed.clone())))
    }

    /// The person's own settings for the repository that they are in, if they are in one.
    pub fn personal_config(&self, context: &Context) -> Result<Config> {
        let folder = self.directory()?;
        let root = Git::discover(&folder).map_or(folder, |git| git.main_root());
        Ok(context.config.around(&Config::default(), &root, &context.environment))
    }

    /// The one worktree that the options point at, reviewed to the end.
    pub fn snapshot(&self) -> Result<(Arc<Snapshot>, Clock)> {
        let context = self.context()?;
        let clock = clock(&context);
        Ok((RepoReview::snapshot_of(&context, &self.directory()?, clock.now)?, clock))
    }

    /// Each repository that `paths` lie in, once; with no paths, the present one.
    pub fn repositories(
        &self,
        context: &Arc<Context>,
        paths: &[PathBuf],
    ) -> Result<Vec<RepoReview>> {
        let here = [PathBuf::new()];
        let (mut seen, mut reviews) = (Vec::new(), Vec::new());
        for path in if paths.is_empty() { &here } else { paths } {
            let folder: PathBuf = self.directory()?.join(path).components().collect();
            let common_dir = Git::discover(&folder)?.common_dir();
            if !seen.contains(&common_dir) {
                seen.push(common_dir);
                reviews.push(RepoReview::open(
                    context,
                    &folder,
                    Extent::AllWorktrees,
                    Timestamp::now(),
                )?);
            }
        }
        Ok(reviews)
    }
}

/// For work that `Ctrl-c` should end in good order.
pub fn cancel_on_signals() -> Result<Cancel> {
    Cancel::on_signals().map_err(|error| {
        Error::unavailable(format!("cannot listen for Ctrl-c: {error}"), "try again")
    })
}

pub fn clock(context: &Context) -> Clock {
    Clock { now: Timestamp::now(), zone: context.environment.zone.clone() }
}

pub fn via() -> Via {
    if io::stdin().is_terminal() { Via::Terminal } else { Via::Script }
}
