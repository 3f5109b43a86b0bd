//! The record of decisions: append-only JSON lines, each chained to the last by its hash. The
//! newest hash is kept in a file of its own, so that a cut tail shows.

mod chain;
pub mod salvage;
#[cfg(test)]
mod tests;

use std::{
    fs::{File, OpenOptions},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use self::chain::{Chain, End, Fault, Head, Stored};
use super::{
    command::Cancel,
    files::{self, Stamp},
    lock::{self, Lock},
    platform,
};
use crate::domain::{
    digest::Digest,
    error::{Error, Result},
    journal::entry::Entry,
    not_read::NotRead,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Journal {
    folder: PathBuf,
}

#[derive(Debug, Default)]
pub struct Contents {
    /// Up to any damage.
    pub entries: Vec<Entry>,
    pub damage: Option<NotRead>,
    pub sound: Option<Sound>,
}

/// A journal that was found to be sound. While its bytes are the same, it need not be followed again.
#[derive(Debug, Clone)]
pub struct Sound {
    bytes: Digest,
    end: End,
}

impl Journal {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join("journal.jsonl")
    }

    fn head_path(&self) -> PathBuf {
        self.folder.join("journal.head")
    }

    /// While these stay the same, so do the contents. `None` proves nothing.
    pub fn stamps(&self) -> Option<[Stamp; 2]> {
        let settled = |path: PathBuf| Stamp::of(&path).ok()?.settled();
        Some([settled(self.path())?, settled(self.head_path())?])
    }

    /// A write between the reading of the two files looks like damage, so damage is believed only
    /// under the lock. A sound journal is read without waiting for anyone.
    pub fn read(&self) -> Contents {
        let (mut chain, mut bytes) = self.chain();
        if chain.fault.is_some()
            && let Ok(file) = files::open(&self.path())
            && lock::wait(|| file.try_lock_shared(), &Cancel::default()).is_ok()
        {
            (chain, bytes) = self.chain();
        }
        let sound = chain.fault.is_none().then(|| Sound { bytes, end: chain.end() });
        let damage = chain.fault.map(|fault| {
            NotRead::decisive(self.path().display(), format!("{fault}; {}", fault.next_step()))
        });
        Contents { entries: chain.entries, damage, sound }
    }

    pub fn is_still(&self, sound: &Sound) -> bool {
        self.stored().is_ok_and(|stored| stored.digest() == sound.bytes)
    }

    /// With a hash of what it was followed through.
    fn chain(&self) -> (Chain, Digest) {
        match self.stored() {
            Ok(stored) => (Chain::follow(&stored), stored.digest()),
            Err(error) => (
                Chain { fault: Some(Fault::Unreadable(error)), ..Chain::default() },
                Digest::default(),
            ),
        }
    }

    fn stored(&self) -> io::Result<Stored> {
        let read = |path: PathBuf| match files::open(&path) {
            Err(error) if files::is_absent(&error) => Ok(None),
            opened => {
                let mut bytes = Vec::new();
                opened?.read_to_end(&mut bytes).map(|_| Some(bytes))
            }
        };
        Ok(Stored { head: read(self.head_path())?, lines: read(self.path())?.unwrap_or_default() })
    }

    /// When this returns, all the entries are on the disk. If it fails or is killed, none counts.
    /// `read` is what the caller found when it read the journal, if it has.
    pub fn append(&self, read: Option<&Sound>, entries: &[Entry]) -> Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        let mut lock = self.lock()?;
        let end = match read.filter(|read| self.is_still(read)) {
            Some(read) => read.end.clone(),
            None => match self.chain() {
                // A further entry would move the head, and so hide the damage.
                (Chain { fault: Some(fault), .. }, _) => return Err(self.refusal(&fault)),
                (chain, _) => chain.end(),
            },
        };
        self.extend(&mut lock.file, &end, entries).map_err(|error| self.unwritable(&error))
    }

    fn lock(&self) -> Result<Lock> {
        platform::survive_file_size_limit();
        let take = |file| Lock::take(file, &self.path(), "writing to it", &Cancel::default());
        let file =
            platform::create_private_dir(&self.folder).and_then(|()| open_to_append(&self.path()));
        file.and_then(take).map_err(|error| self.unwritable(&error))?
    }

    /// The head announces the write and then acknowledges it. So lines beyond a head that
    /// announces nothing are not a dead writer's: that head is an old one.
    fn extend(&self, file: &mut File, end: &End, entries: &[Entry]) -> io::Result<()> {
        if !end.torn.is_empty() {
            let mut aside = open_to_append(&self.folder.join("journal.torn"))?;
            aside.write_all(&[&end.torn[..], b"\n"].concat())?;
            aside.sync_data()?;
            file.set_len(end.length)?;
        }
        let (lines, after) = end.head.extended_by(entries)?;
        self.move_head(&end.head.announcing(&lines))?;
        platform::sync_dir(&self.folder)?;
        let written = (file.write_all(&lines))
            .and_then(|()| file.sync_data())
            .and_then(|()| self.move_head(&after));
        if written.is_err() {
            // If this fails too, the next writer sets the bytes aside.
            let _ = file.set_len(end.length);
        }
        written.and_then(|()| platform::sync_dir(&self.folder))
    }

    fn move_head(&self, head: &Head) -> io::Result<()> {
        files::replace(&self.head_path(), &serde_json::to_vec(head)?)
    }

    fn refusal(&self, fault: &Fault) -> Error {
        let message = format!("nothing is written to {}: {fault}", self.path().display());
        Error::unavailable(message, fault.next_step())
    }

    fn unwritable(&self, cause: &io::Error) -> Error {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let remedy = match cause.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => "make room there",
            _ => "make that folder writable",
        };
        Error::unavailable(
            format!("cannot write {}: {cause}", self.path().display()),
            format!("nothing was recorded; {remedy}, and try again"),
        )
    }
}

fn open_to_append(path: &Path) -> io::Result<File> {
    OpenOptions::new().create(true).append(true).open(path)
}
