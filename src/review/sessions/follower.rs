//! Turns the new lines of one transcript into events, and counts those that it cannot.

use std::{io, path::Path, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    domain::{
        agent::{
            effort::{Task, TaskStatus},
            program::Program,
            transcript::{Event, EventKind},
        },
        not_read::{NotRead, SkippedLines},
    },
    formats::transcript::{self, Reader, Skip},
    review::lines_read,
    syntax::secrets,
    system::{
        files::{self, Stamp},
        tail::{Growth, Tail},
        transcripts::{feed::Feed, surroundings},
    },
};

#[derive(Default)]
pub struct Follower {
    feed: Feed,
    /// `None` until a line has shown whose transcript this is.
    reader: Option<Box<dyn Reader>>,
    tally: Tally,
}

#[derive(Default, Clone, Serialize, Deserialize)]
struct Tally {
    malformed: SkippedLines,
    unknown: SkippedLines,
    too_long: SkippedLines,
    understood_any: bool,
    /// A hash of each line that gave an event, in order.
    lines: Vec<u64>,
}

/// A follower of a file of lines, as a later process can take it up.
#[derive(Serialize, Deserialize)]
pub struct Paused {
    tail: Tail,
    checksum: u64,
    program: Program,
    reader: Vec<u8>,
    tally: Tally,
}

impl Follower {
    pub fn poll(&mut self, path: &Path, mut take: impl FnMut(Event)) -> io::Result<Growth> {
        let mut events = Vec::new();
        self.feed.poll(path, |number, line| {
            if self.reader.is_none() {
                self.reader =
                    line.and_then(|line| transcript::reader_for(line, || surroundings::of(path)));
            }
            let read = match self.reader.as_mut().zip(line) {
                Some((reader, line)) => reader.read_line(number, line, &mut events),
                None => Err(Skip::Malformed),
            };
            match read {
                Ok(()) => self.tally.understood_any = true,
                Err(_) if line.is_none() => self.tally.too_long.add(number),
                Err(Skip::Malformed) => self.tally.malformed.add(number),
                Err(Skip::UnknownType) => self.tally.unknown.add(number),
            }
            self.tally.lines.extend(
                line.filter(|_| !events.is_empty()).map(|line| lines_read::hash(line.as_bytes())),
            );
            for mut event in events.drain(..) {
                if let (EventKind::Edit(edit), Some(reader)) = (&mut event.kind, &self.reader) {
                    edit.task = task_in_progress(reader.tasks());
                }
                take(event);
            }
        })
    }

    /// `None` too if the reader holds a secret, as it may in a call that has no result yet.
    pub fn paused(&self, path: &Path) -> Option<Paused> {
        let (tail, reader) =
            (self.feed.tail().filter(|_| !files::is_compressed(path))?, self.reader()?);
        let state = reader
            .paused()
            .filter(|state| secrets::find(&String::from_utf8_lossy(state)).is_empty())?;
        Some(Paused {
            checksum: tail.checksum(path).ok()?,
            tail: tail.clone().unstamped(),
            program: reader.program(),
            reader: state,
            tally: self.tally.clone(),
        })
    }

    /// `None` unless the file still begins with all that was read.
    pub fn resumed(
        Paused { tail, checksum, program, reader, tally }: Paused,
        path: &Path,
    ) -> Option<Self> {
        (tail.checksum(path).ok()? == checksum).then_some(())?;
        let reader = transcript::resumed(program, &reader, surroundings::of(path))?;
        Some(Self { feed: Feed::Lines(tail), reader: Some(reader), tally })
    }

    pub fn lines(&self) -> &[u64] {
        &self.tally.lines
    }

    /// About how many bytes the next poll will read.
    pub fn unread(&self, path: &Path) -> u64 {
        let read = match &self.feed {
            Feed::Unknown => 0,
            other => other.tail().map_or(u64::MAX, |tail| tail.offset),
        };
        Stamp::of(path).map_or(0, |stamp| stamp.length.saturating_sub(read))
    }

    /// Whether it is a document or rows, which their program changes in place.
    pub fn is_mutable(&self) -> bool {
        !matches!(self.feed, Feed::Unknown | Feed::Lines(_))
    }

    pub fn reader(&self) -> Option<&dyn Reader> {
        self.reader.as_deref()
    }

    pub fn not_read(&self, path: &Path) -> Vec<NotRead> {
        let file = path.display();
        let mut unfinished = SkippedLines::default();
        self.feed
            .tail()
            .and_then(|tail| tail.unfinished)
            .into_iter()
            .for_each(|line| unfinished.add(line));
        // It may have held a run, or the closing claim.
        let too_long = self
            .tally
            .too_long
            .report(&file, "over 32 MiB")
            .map(|input| NotRead { decisive: true, ..input });
        let whole = [
            self.tally.malformed.report(&file, "not a JSON record"),
            self.tally.unknown.report(&file, "a kind of record that dawnwatch does not know"),
        ];
        if !self.tally.understood_any && whole.iter().any(Option::is_some) {
            let why = "no line of it is a record of a Claude Code, Codex, OpenCode, Copilot CLI, Gemini CLI or Pi transcript";
            return vec![NotRead::decisive(file, why)];
        }
        whole
            .into_iter()
            .chain([unfinished.report(&file, "only half written"), too_long])
            .flatten()
            .collect()
    }
}

fn task_in_progress(mut tasks: Vec<Task>) -> Option<Arc<str>> {
    tasks.retain(|task| task.status == TaskStatus::InProgress);
    if let [only] = &tasks[..] { Some(only.title.as_str().into()) } else { None }
}
