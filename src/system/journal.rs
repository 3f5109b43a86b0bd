//! The record of decisions: append-only JSON lines, each chained to the last by its hash. The
//! newest hash is kept in a file of its own, so that a cut tail shows.

use std::{
    fs::{self, OpenOptions},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{files, platform};
use crate::domain::{
    digest::Digest,
    error::{Error, Result},
    journal::Entry,
    not_read::NotRead,
};

const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Journal {
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Line<E> {
    version: u32,
    #[serde(flatten)]
    entry: E,
    /// The hash of the line before.
    prev: Digest,
}

#[derive(Default, Serialize, Deserialize)]
struct Head {
    version: u32,
    entries: usize,
    hash: Digest,
}

#[derive(Debug, Default)]
pub struct Contents {
    /// Up to any damage.
    pub entries: Vec<Entry>,
    pub damage: Option<NotRead>,
    last_hash: Digest,
    whole_bytes: usize,
    /// The start of an entry whose writer died before it was acknowledged.
    torn: Vec<u8>,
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

    /// Takes no lock. The head is read first, since a writer moves it last.
    pub fn read(&self) -> Contents {
        let mut contents = Contents::default();
        if let Err(why) = self.read_into(&mut contents) {
            let advice =
                "restore it from a backup, or move it and journal.head aside to start afresh";
            contents.damage =
                Some(NotRead::decisive(self.path().display(), format!("{why}; {advice}")));
        }
        contents
    }

    fn read_into(&self, contents: &mut Contents) -> Result<(), String> {
        let read = |path: PathBuf| match fs::read(path) {
            Err(error) if files::is_absent(&error) => Ok(None),
            result => result.map(Some).map_err(|error| error.to_string()),
        };
        let head: Head = match read(self.head_path())? {
            Some(bytes) => {
                serde_json::from_slice(&bytes).map_err(|_| "journal.head is not readable")?
            }
            None => Head::default(),
        };
        let bytes = read(self.path())?.unwrap_or_default();
        for (raw, number) in bytes.split_inclusive(|&byte| byte == b'\n').zip(1..) {
            if !raw.ends_with(b"\n") {
                contents.torn = raw.to_vec();
                break;
            }
            let line: Line<Entry> = serde_json::from_slice(raw)
                .ok()
                .filter(|line: &Line<Entry>| line.version <= VERSION)
                .ok_or_else(|| format!("entry {number} is damaged, or from a newer dawnwatch"))?;
            if line.prev != contents.last_hash {
                // The entry before this one is the one in doubt.
                contents.entries.pop();
                return Err(format!("an entry before line {number} was edited, removed or moved"));
            }
            contents.last_hash = Digest::of(raw);
            if number == head.entries && contents.last_hash != head.hash {
                return Err(format!("entry {number} was edited"));
            }
            contents.whole_bytes += raw.len();
            contents.entries.push(line.entry);
        }
        if contents.entries.len() < head.entries {
            return Err(format!(
                "it held {} entries and now holds {}",
                head.entries,
                contents.entries.len()
            ));
        }
        Ok(())
    }

    /// When this returns, the entries are on the disk.
    pub fn append(&self, entries: &[Entry]) -> Result<()> {
        entries.iter().try_for_each(|entry| self.append_locked(entry)).map_err(|error| {
            Error::unavailable(
                format!("cannot write {}: {error}", self.path().display()),
                "nothing was recorded; mend that, or point DAWNWATCH_STATE_DIR at another folder",
            )
        })
    }

    fn append_locked(&self, entry: &Entry) -> io::Result<()> {
        platform::create_private_dir(&self.folder)?;
        let open = |path| OpenOptions::new().create(true).append(true).open(path);
        let mut file = open(self.path())?;
        file.lock()?;
        let contents = self.read();
        // A further entry would move the head, and so hide the damage.
        if let Some(damage) = contents.damage {
            return Err(io::Error::other(damage.why));
        }
        let undo = |file: &fs::File| file.set_len(contents.whole_bytes as u64);
        if !contents.torn.is_empty() {
            open(self.folder.join("journal.torn"))?
                .write_all(&[&contents.torn[..], b"\n"].concat())?;
            undo(&file)?;
        }
        let mut line =
            serde_json::to_vec(&Line { version: VERSION, entry, prev: contents.last_hash })?;
        line.push(b'\n');
        let head =
            Head { version: VERSION, entries: contents.entries.len() + 1, hash: Digest::of(&line) };
        let written = (file.write_all(&line))
            .and_then(|()| file.sync_data())
            .and_then(|()| files::replace(&self.head_path(), &serde_json::to_vec(&head)?));
        if written.is_err() {
            undo(&file)?;
        }
        written.and_then(|()| platform::sync_dir(&self.folder))
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use tempfile::TempDir;

    use super::*;
    use crate::domain::journal::{Act, Via};

    fn entry(number: usize) -> Entry {
        Entry {
            time: Timestamp::UNIX_EPOCH,
            who: "dev".into(),
            via: Via::Script,
            worktree: "/srv/shop".into(),
            branch: format!("branch-{number}"),
            act: Act::Base { commit: None },
        }
    }

    fn journal_of(count: usize) -> (TempDir, Journal) {
        let folder = TempDir::new().unwrap();
        let journal = Journal::new(folder.path());
        (0..count).for_each(|number| journal.append(&[entry(number)]).unwrap());
        (folder, journal)
    }

    #[test]
    fn a_writer_killed_at_any_byte_loses_nothing_that_was_acknowledged() {
        let (_folder, journal) = journal_of(1);
        let (head, first) =
            (fs::read(journal.head_path()).unwrap(), fs::read(journal.path()).unwrap());
        journal.append(&[entry(1)]).unwrap();
        let whole = fs::read(journal.path()).unwrap();
        for cut in first.len()..whole.len() {
            fs::write(journal.head_path(), &head).unwrap();
            fs::write(journal.path(), &whole[..cut]).unwrap();
            let contents = journal.read();
            assert_eq!((contents.entries, contents.damage), (vec![entry(0)], None), "{cut}");
        }
        journal.append(&[entry(2)]).unwrap();
        assert_eq!(journal.read().entries, [entry(0), entry(2)]);
    }

    #[test]
    fn an_edited_removed_moved_or_cut_entry_is_noticed() {
        let (_folder, journal) = journal_of(3);
        let text = fs::read_to_string(journal.path()).unwrap();
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        for tampered in [
            text.replace("branch-0", "other"),
            text.replace("branch-2", "other"),
            [lines[0], lines[2]].concat(),
            [lines[1], lines[0], lines[2]].concat(),
            lines[..2].concat(),
        ] {
            fs::write(journal.path(), &tampered).unwrap();
            let contents = journal.read();
            assert!(contents.damage.is_some_and(|damage| damage.decisive), "{tampered}");
            assert!(contents.entries.iter().all(|entry| entry.branch != "other"));
            assert!(journal.append(&[entry(9)]).is_err());
        }
    }

    #[test]
    fn writers_at_the_same_time_lose_nothing() {
        let (_folder, journal) = journal_of(0);
        std::thread::scope(|scope| {
            for number in 0..8 {
                let journal = &journal;
                scope.spawn(move || journal.append(&[entry(number)]).unwrap());
            }
        });
        let contents = journal.read();
        assert_eq!((contents.entries.len(), contents.damage), (8, None));
    }
}
