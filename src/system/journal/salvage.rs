//! Begins a damaged journal again, from what its hashes still vouch for.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use jiff::Timestamp;

use super::{
    Journal,
    chain::{self, Chain, Fault, Head, Line, Stored},
};
use crate::{
    domain::{digest::Digest, error::Result, journal::entry::Entry},
    system::{files, platform},
};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Salvage {
    /// Chained from the start. An entry that is lost may have taken any of these back.
    pub before: Vec<Entry>,
    /// Still legible, but nothing vouches for them.
    pub doubtful: Vec<Entry>,
    /// Chained to the head, so nothing that came after them is lost.
    pub after: Vec<Entry>,
}

#[derive(Debug)]
pub struct Rebuilt {
    pub damage: String,
    /// The folder that holds the two files as they were.
    pub set_aside: PathBuf,
    pub salvage: Salvage,
}

/// What a person is told of a rebuilding.
#[derive(Debug)]
pub struct Recovery {
    pub damage: String,
    pub set_aside: PathBuf,
    pub kept: usize,
    /// Decisions that the old journal showed, and that hold no longer. Oldest first.
    pub to_decide_again: Vec<Entry>,
}

impl Salvage {
    fn of(stored: &Stored) -> Self {
        let lines: Vec<&[u8]> = chain::lines(&stored.lines).collect();
        let links: Vec<_> = lines.iter().map(|raw| chain::link_of(raw)).collect();
        let is_named_by_next =
            |index: usize| links.get(index + 1) == Some(&Some(Digest::of(lines[index])));
        let head =
            stored.head.as_deref().and_then(|head| serde_json::from_slice::<Head>(head).ok());
        let is_head = |index: usize| head.is_some_and(|head| head.hash == Digest::of(lines[index]));

        let has_start = links.first() == Some(&Some(Digest::default()));
        let is_vouched = |index: &usize| has_start && (is_named_by_next(*index) || is_head(*index));
        // Lines beyond the head were added by hand, or it is an old head: there is no telling.
        let acknowledged = (0..lines.len()).find(|index| is_head(*index));
        let first_doubt =
            (0..acknowledged.map_or(lines.len(), |last| last + 1)).take_while(is_vouched).count();
        let mut resumes = lines.len();
        if resumes > first_doubt && acknowledged == Some(resumes - 1) {
            resumes -= 1;
            while resumes > first_doubt && is_named_by_next(resumes - 1) {
                resumes -= 1;
            }
        }
        let entries = |lines: &[&[u8]]| {
            lines.iter().filter_map(|raw| Line::parse(raw)).map(|line| line.entry).collect()
        };
        Self {
            before: entries(&lines[..first_doubt]),
            doubtful: entries(&lines[first_doubt..resumes]),
            after: entries(&lines[resumes..]),
        }
    }
}

impl Journal {
    /// Copies the files aside, and replaces them with the entries that `compose` gives. Returns
    /// `None`, and changes nothing, if the journal is sound.
    pub fn rebuild(
        &self,
        now: Timestamp,
        compose: impl FnOnce(&Rebuilt) -> Vec<Entry>,
    ) -> Result<Option<Rebuilt>> {
        if self.read().damage.is_none() {
            return Ok(None);
        }
        let unwritable = |error| self.unwritable(&error);
        let mut lock = self.lock()?;
        let stored = self.stored().map_err(|error| self.refusal(&Fault::Unreadable(error)))?;
        let damage = match Chain::follow(&stored).fault {
            None => return Ok(None),
            Some(Fault::Damaged(why)) => why,
            Some(fault) => return Err(self.refusal(&fault)),
        };
        let set_aside = self.set_aside(&stored, now).map_err(unwritable)?;
        let rebuilt = Rebuilt { damage, set_aside, salvage: Salvage::of(&stored) };
        self.overwrite(&mut lock.file, &compose(&rebuilt)).map_err(unwritable)?;
        Ok(Some(rebuilt))
    }

    fn set_aside(&self, stored: &Stored, now: Timestamp) -> io::Result<PathBuf> {
        let name = format!("damaged-{}-", now.strftime("%Y%m%d"));
        let folder = tempfile::Builder::new().prefix(&name).tempdir_in(&self.folder)?;
        let copy = |original: &Path, bytes: &[u8]| {
            files::replace(&folder.path().join(original.file_name().unwrap_or_default()), bytes)
        };
        copy(&self.path(), &stored.lines)?;
        stored.head.iter().try_for_each(|head| copy(&self.head_path(), head))?;
        platform::sync_dir(folder.path())?;
        Ok(folder.keep())
    }

    /// In place, since others wait for the lock on this very file. The head goes first, so that
    /// the journal reads as damaged until it is whole.
    fn overwrite(&self, file: &mut File, entries: &[Entry]) -> io::Result<()> {
        let (lines, head) = Head::default().extended_by(entries)?;
        self.move_head(&head)?;
        platform::sync_dir(&self.folder)?;
        file.set_len(0)?;
        file.write_all(&lines)?;
        file.sync_data()
    }
}
