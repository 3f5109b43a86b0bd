//! Transcripts, followed as they grow.

use std::path::{Path, PathBuf};

use jiff::{Timestamp, tz::TimeZone};

use super::follower::Follower;
use crate::{
    analysis::{
        claims,
        record::{Record, timeline::Timeline},
    },
    domain::{
        claim::Claim,
        error::{Error, Result},
        not_read::NotRead,
        transcript::Turn,
    },
    system::{files, tail::Growth, transcripts},
};

pub struct Transcript {
    pub path: PathBuf,
    pub record: Record,
    /// What the file held before it was replaced. Steps that it still holds are taken once.
    pub replaced: Vec<Record>,
    follower: Follower,
    failure: Option<String>,
}

impl Transcript {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            record: Record::new(path.to_string_lossy().into()),
            replaced: Vec::new(),
            follower: Follower::default(),
            failure: None,
        }
    }

    /// Reads what is new, and returns whether there was any. A file that has gone keeps its record.
    pub fn refresh(&mut self) -> bool {
        match self.follower.poll(&self.path, |event| self.record.observe(event)) {
            Ok(Growth::Rewritten) => {
                let old = std::mem::replace(self, Self::new(&self.path.clone()));
                self.replaced = old.replaced.into_iter().chain([old.record]).collect();
                self.refresh();
                true
            }
            Ok(growth) => self.failure.take().is_some() || growth == Growth::Grew,
            Err(error) if files::is_absent(&error) => false,
            Err(error) => self.failure.replace(error.to_string()).is_none(),
        }
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.replaced.iter().chain([&self.record])
    }

    pub fn turn(&self) -> &Turn {
        self.follower.reader().map_or(&Turn::Working, |reader| reader.turn())
    }

    pub fn last_heard(&self) -> Timestamp {
        let read = self.follower.reader().map(|reader| reader.last_heard()).unwrap_or_default();
        self.records().map(|record| record.last.time).fold(read, Ord::max)
    }

    pub fn session(&self) -> Option<&str> {
        self.follower.reader()?.session()
    }

    pub fn not_read(&self) -> Vec<NotRead> {
        match &self.failure {
            Some(why) => vec![NotRead::decisive(self.path.display(), why)],
            None => self.follower.not_read(&self.path),
        }
    }
}

/// A transcript that the person named, with the subagents of its session.
pub fn named(path: &Path) -> Result<Vec<Transcript>> {
    files::open(path).map_err(|error| Error::unreadable(path, &error))?;
    let read = |path: &Path| {
        let mut transcript = Transcript::new(path);
        transcript.refresh();
        transcript
    };
    let main = read(path);
    let subagents = main.session().map(|session| transcripts::subagents_of(path, session));
    let subagents = subagents.into_iter().flatten().map(|path| read(&path));
    let subagents: Vec<_> =
        subagents.filter(|subagent| subagent.session() == main.session()).collect();
    Ok([main].into_iter().chain(subagents).collect())
}

/// The claims of one session, held against that session alone.
pub fn claims_in(path: &Path, zone: &TimeZone) -> Result<(Vec<Claim>, Vec<NotRead>)> {
    let session = named(path)?;
    let timeline = Timeline::merge(session.iter().flat_map(Transcript::records));
    let claims = claims::audit(&timeline, false, zone).claims;
    Ok((claims, session.iter().flat_map(Transcript::not_read).collect()))
}
