//! Turns the new lines of one transcript into events, and counts those that it cannot.

use std::{io, path::Path, sync::Arc};

use crate::{
    domain::{
        agent::{
            effort::{Task, TaskStatus},
            transcript::{Event, EventKind},
        },
        not_read::{NotRead, SkippedLines},
    },
    formats::transcript::{self, Reader, Skip},
    review::lines_read,
    system::{
        files::Stamp,
        tail::Growth,
        transcripts::{feed::Feed, surroundings},
    },
};

#[derive(Default)]
pub struct Follower {
    feed: Feed,
    /// `None` until a line has shown whose transcript this is.
    reader: Option<Box<dyn Reader>>,
    malformed: SkippedLines,
    unknown: SkippedLines,
    too_long: SkippedLines,
    understood_any: bool,
    /// A hash of each line that gave an event, in order.
    pub lines: Vec<u64>,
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
                Ok(()) => self.understood_any = true,
                Err(_) if line.is_none() => self.too_long.add(number),
                Err(Skip::Malformed) => self.malformed.add(number),
                Err(Skip::UnknownType) => self.unknown.add(number),
            }
            self.lines.extend(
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
            .too_long
            .report(&file, "over 32 MiB")
            .map(|input| NotRead { decisive: true, ..input });
        let whole = [
            self.malformed.report(&file, "not a JSON record"),
            self.unknown.report(&file, "a kind of record that dawnwatch does not know"),
        ];
        if !self.understood_any && whole.iter().any(Option::is_some) {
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
