//! The journal's bytes, checked against their own hashes and against the head.

use std::io;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::domain::{digest::Digest, journal::entry::Entry};

const LINE_VERSION: u32 = 1;
/// The writers of version 1 did not announce their writes.
const HEAD_VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
pub struct Line<E> {
    version: u32,
    #[serde(flatten)]
    pub entry: E,
    /// The hash of the line before.
    pub prev: Digest,
}

impl Line<Entry> {
    pub fn parse(raw: &[u8]) -> Option<Self> {
        serde_json::from_slice(raw).ok().filter(|line: &Self| line.version <= LINE_VERSION)
    }
}

/// The hash that a line holds, whether or not its entry is of a kind that we know.
pub fn link_of(raw: &[u8]) -> Option<Digest> {
    #[derive(Deserialize)]
    struct Link {
        prev: Digest,
    }
    serde_json::from_slice(raw).ok().map(|link: Link| link.prev)
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Head {
    version: u32,
    pub entries: usize,
    pub hash: Digest,
    /// How many bytes a writer is adding, which nobody has been told are safe.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    writing: Option<usize>,
}

impl Default for Head {
    fn default() -> Self {
        Self { version: HEAD_VERSION, entries: 0, hash: Digest::default(), writing: None }
    }
}

impl Head {
    pub fn announcing(self, lines: &[u8]) -> Self {
        Self { writing: Some(lines.len()), ..self }
    }

    /// The lines that add `entries` after this head, and the head that follows them.
    pub fn extended_by(mut self, entries: &[Entry]) -> io::Result<(Vec<u8>, Self)> {
        let mut lines = Vec::new();
        for entry in entries {
            let start = lines.len();
            serde_json::to_writer(
                &mut lines,
                &Line { version: LINE_VERSION, entry, prev: self.hash },
            )?;
            lines.push(b'\n');
            (self.entries, self.hash) = (self.entries + 1, Digest::of(&lines[start..]));
        }
        Ok((lines, self))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Damaged(String),
    #[error("a newer dawnwatch has written to it")]
    Newer,
    #[error("{0}")]
    Unreadable(io::Error),
}

impl Fault {
    pub fn next_step(&self) -> &'static str {
        match self {
            Self::Damaged(_) => {
                "run `dawnwatch recover`, which sets it aside and keeps what is sound"
            }
            Self::Newer => "upgrade dawnwatch",
            Self::Unreadable(_) => "check the permissions of the state folder",
        }
    }
}

/// The two files as they stand.
pub struct Stored {
    pub head: Option<Vec<u8>>,
    pub lines: Vec<u8>,
}

impl Stored {
    pub fn digest(&self) -> Digest {
        Digest::of_parts([self.head.as_deref().unwrap_or_default(), &self.lines])
    }
}

/// Where the next entry goes.
#[derive(Debug, Clone)]
pub struct End {
    pub head: Head,
    /// In bytes.
    pub length: u64,
    /// What a writer left who died before it was acknowledged.
    pub torn: Vec<u8>,
}

#[derive(Debug, Default)]
pub struct Chain {
    /// Up to any fault.
    pub entries: Vec<Entry>,
    pub fault: Option<Fault>,
    pub last_hash: Digest,
    /// Of the lines that hold `entries`, in bytes.
    pub length: u64,
    /// What a writer left who died before it was acknowledged.
    pub torn: Vec<u8>,
}

impl Chain {
    pub fn follow(stored: &Stored) -> Self {
        let mut chain = Self::default();
        chain.fault = chain.take(stored).err();
        chain
    }

    pub fn head(&self) -> Head {
        Head { entries: self.entries.len(), hash: self.last_hash, ..Head::default() }
    }

    pub fn end(&self) -> End {
        End { head: self.head(), length: self.length, torn: self.torn.clone() }
    }

    fn take(&mut self, stored: &Stored) -> Result<(), Fault> {
        let damaged = |why: String| Err(Fault::Damaged(why));
        let head = match stored.head.as_deref().map(serde_json::from_slice::<Head>) {
            None => Head::default(),
            Some(Ok(head)) if head.version > HEAD_VERSION => return Err(Fault::Newer),
            Some(Ok(head)) => head,
            Some(Err(_)) => return damaged("journal.head is damaged".to_owned()),
        };
        // Such a writer may have died between its one line and the head.
        let most = head.entries.saturating_add(usize::from(head.version < HEAD_VERSION));
        let whole = lines(&stored.lines).take_while(|raw| raw.ends_with(b"\n"));
        let whole: Vec<_> = whole.take(most).collect();
        let parsed: Vec<_> = whole
            .par_iter()
            .with_min_len(256)
            .map(|raw| (Line::parse(raw), Digest::of(raw)))
            .collect();
        let (mut count, mut is_understood) = (0, true);
        self.entries.reserve(whole.len());
        for (raw, (line, hash)) in whole.into_iter().zip(parsed) {
            count += 1;
            match line.as_ref().map(|line| line.prev).or_else(|| link_of(raw)) {
                None => return damaged(format!("entry {count} is damaged")),
                Some(prev) if prev != self.last_hash => {
                    // The entry before this one is the one in doubt.
                    self.entries.pop();
                    return damaged(format!(
                        "an entry before line {count} was edited, removed or moved"
                    ));
                }
                Some(_) => self.last_hash = hash,
            }
            if count == head.entries && self.last_hash != head.hash {
                return damaged(format!("entry {count} was edited"));
            }
            self.length += raw.len() as u64;
            match line.filter(|_| is_understood) {
                Some(line) => self.entries.push(line.entry),
                None => is_understood = false,
            }
        }
        if count < head.entries {
            return damaged(format!("it held {} entries and now holds {count}", head.entries));
        }
        let rest = &stored.lines[self.length as usize..];
        let was_announced = head.writing.is_some_and(|bytes| rest.len() <= bytes);
        if rest.contains(&b'\n') && !was_announced {
            return damaged(match stored.head {
                None => "journal.head is missing".to_owned(),
                Some(_) => {
                    format!("journal.head is an old one, or lines were added after entry {count}")
                }
            });
        }
        self.torn = rest.to_vec();
        if is_understood { Ok(()) } else { Err(Fault::Newer) }
    }
}

pub fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let ends = memchr::memchr_iter(b'\n', bytes).map(|end| end + 1).chain([bytes.len()]);
    ends.scan(0, |start, end| Some(&bytes[std::mem::replace(start, end)..end]))
        .filter(|line| !line.is_empty())
}
