//! The records of a transcript as they come, however it is kept.

use std::{
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use super::{address::Address, opencode};
use crate::{
    formats::{text, transcript::document},
    system::{
        files::{self, Stamp},
        git::Git,
        tail::{Growth, LONGEST_LINE, Tail},
    },
};

/// Of a transcript that has to be read whole.
pub const LARGEST_WHOLE: u64 = 128 << 20;

#[derive(Default)]
pub enum Feed {
    /// Too little is written to tell.
    #[default]
    Unknown,
    Lines(Tail),
    /// With its stamp, once it has been read.
    Document(Option<Stamp>),
    Rows(opencode::Rows),
    /// It has been read, and cannot change.
    Committed,
}

impl Feed {
    /// Hands over each new record with its number; `None` stands for one that is too long to read.
    pub fn poll(
        &mut self,
        path: &Path,
        mut take: impl FnMut(u32, Option<&str>),
    ) -> io::Result<Growth> {
        match (&mut *self, Address::of(path)) {
            (Self::Lines(tail), _) => tail.poll(path, take),
            (Self::Rows(rows), Address::Session { database, id }) => rows.poll(database, id, take),
            (Self::Document(Some(read)), _) => {
                Ok(if *read == Stamp::of(path)? { Growth::None } else { Growth::Rewritten })
            }
            (Self::Document(read), _) => {
                let stamp = Stamp::of(path)?;
                split(&text::decode(&files::read_up_to(path, LARGEST_WHOLE)?), take)?;
                *read = Some(stamp);
                Ok(Growth::Grew)
            }
            (Self::Unknown, Address::Committed { git_dir, object }) => {
                let git = Git::open(git_dir).map_err(|error| io::Error::other(error.message))?;
                let bytes = git.committed_file(object, LARGEST_WHOLE)?;
                if is_document(&bytes[..])? == Some(true) {
                    split(&text::decode(&bytes), take)?;
                } else {
                    Tail::default().read(&bytes[..], &mut take)?;
                }
                *self = Self::Committed;
                Ok(Growth::Grew)
            }
            (Self::Unknown, Address::Session { .. }) => {
                *self = Self::Rows(opencode::Rows::default());
                self.poll(path, take)
            }
            (Self::Unknown, _) if opencode::is_database(path) => {
                opencode::sessions(path)?;
                Err(io::Error::other("this database holds no session"))
            }
            (Self::Unknown, _) => match is_document(files::open_unpacked(path)?)? {
                Some(is_document) => {
                    *self = if is_document {
                        Self::Document(None)
                    } else {
                        Self::Lines(Tail::default())
                    };
                    self.poll(path, take)
                }
                None => Ok(Growth::None),
            },
            (Self::Committed | Self::Rows(_), _) => Ok(Growth::None),
        }
    }

    /// Of a file that is only ever added to.
    pub fn tail(&self) -> Option<&Tail> {
        if let Self::Lines(tail) = self { Some(tail) } else { None }
    }
}

/// Whether it is still there. One that cannot be looked for may be.
pub fn exists(path: &Path) -> bool {
    match Address::of(path) {
        Address::Session { database, id } => opencode::holds(database, id),
        other => other.holder().try_exists().unwrap_or(true),
    }
}

/// `None` while it has no more than an opening brace.
fn is_document(content: impl Read) -> io::Result<Option<bool>> {
    let mut content = BufReader::new(content.take(LONGEST_LINE));
    let opening = text::decode(content.fill_buf()?);
    if opening.trim_start().len() < 2 {
        return Ok(None);
    }
    let first = opening.split_inclusive('\n').find(|line| line.starts_with('{')).unwrap_or("\n");
    if first.ends_with('\n') {
        return Ok(Some(document::begins(first)));
    }
    let mut whole = Vec::new();
    content.read_until(b'\n', &mut whole)?;
    Ok(Some(document::begins(&text::decode(&whole))))
}

fn split(text: &str, mut take: impl FnMut(u32, Option<&str>)) -> io::Result<()> {
    document::split(text, |number, record| take(number, Some(record))).map_err(|error| {
        let why = if error.is_eof() { "only half written" } else { "not a session in JSON" };
        io::Error::other(format!("{why} ({error}); save or export it again"))
    })
}
