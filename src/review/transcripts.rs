//! Transcripts, followed as they grow.

use std::{
    io,
    path::{Path, PathBuf},
};

use jiff::{Timestamp, tz::TimeZone};

use crate::{
    analysis::{
        claims,
        record::{Record, timeline::Timeline},
    },
    domain::{
        claim::Claim,
        error::{Error, Result},
        not_read::{NotRead, SkippedLines},
        transcript::Turn,
    },
    formats::transcript::{self, Reader, Skip},
    system::{
        files,
        tail::{Growth, Tail},
        transcripts,
    },
};

pub struct Transcript {
    pub path: PathBuf,
    pub record: Record,
    /// What the file held before it was replaced. Steps that it still holds are taken once.
    pub replaced: Vec<Record>,
    tail: Tail,
    /// `None` until a line has shown whose transcript this is.
    reader: Option<Box<dyn Reader>>,
    malformed: SkippedLines,
    unknown: SkippedLines,
    understood_any: bool,
    failure: Option<String>,
}

impl Transcript {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            record: Record::new(path.to_string_lossy().into()),
            replaced: Vec::new(),
            tail: Tail::default(),
            reader: None,
            malformed: SkippedLines::default(),
            unknown: SkippedLines::default(),
            understood_any: false,
            failure: None,
        }
    }

    /// Reads what is new, and returns whether there was any. A file that has gone keeps its record.
    pub fn refresh(&mut self) -> bool {
        match self.poll() {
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

    fn poll(&mut self) -> io::Result<Growth> {
        let mut events = Vec::new();
        self.tail.poll(&self.path, |number, line| {
            if self.reader.is_none() {
                self.reader = line.and_then(transcript::reader_for);
            }
            let read = match self.reader.as_mut().zip(line) {
                Some((reader, line)) => reader.read_line(number, line, &mut events),
                None => Err(Skip::Malformed),
            };
            match read {
                Ok(()) => self.understood_any = true,
                Err(Skip::Malformed) => self.malformed.add(number),
                Err(Skip::UnknownType) => self.unknown.add(number),
            }
            events.drain(..).for_each(|event| self.record.observe(event));
        })
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.replaced.iter().chain([&self.record])
    }

    pub fn turn(&self) -> &Turn {
        self.reader.as_ref().map_or(&Turn::Working, |reader| reader.turn())
    }

    pub fn last_heard(&self) -> Timestamp {
        let read = self.reader.as_ref().map(|reader| reader.last_heard()).unwrap_or_default();
        self.records().map(|record| record.last.time).fold(read, Ord::max)
    }

    pub fn session(&self) -> Option<&str> {
        self.reader.as_ref()?.session()
    }

    pub fn not_read(&self) -> Vec<NotRead> {
        let file = self.path.display();
        let mut unfinished = SkippedLines::default();
        self.tail.unfinished.into_iter().for_each(|line| unfinished.add(line));
        let skipped = [
            self.malformed.report(&file, "not a JSON record"),
            self.unknown.report(&file, "a kind of record that dawnwatch does not know"),
            unfinished.report(&file, "only half written"),
        ];
        let skipped: Vec<_> = skipped.into_iter().flatten().collect();
        match &self.failure {
            Some(why) => vec![NotRead::decisive(file, why)],
            None if !self.understood_any
                && self.tail.unfinished != Some(1)
                && !skipped.is_empty() =>
            {
                vec![NotRead::decisive(
                    file,
                    "no line of it is a record of a Claude Code or Codex transcript",
                )]
            }
            None => skipped,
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
    let subagents = transcripts::subagents_of(path).into_iter().map(|path| read(&path));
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
