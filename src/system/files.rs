//! Reading files that others write, without hanging on a pipe or swallowing a huge one.

use std::{
    fs::{self, File, Metadata},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use jiff::{SignedDuration, Timestamp};
use ruzstd::decoding::StreamingDecoder;
use serde::{Deserialize, Serialize};

use super::platform;
use crate::formats::text;

pub const LARGEST_FILE: u64 = 8 << 20;

/// Enough of a file's metadata to tell that it has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub length: u64,
    modified: Option<SystemTime>,
    identity: u64,
}

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        fs::metadata(path).map(|metadata| Self::from(&metadata))
    }

    pub fn modified(self) -> Timestamp {
        self.modified.and_then(|time| time.try_into().ok()).unwrap_or_default()
    }

    /// Whether this may be the file that `earlier` was, with more at its end.
    pub fn may_extend(self, earlier: Self) -> bool {
        self.identity == earlier.identity && self.length > earlier.length
    }

    /// File times are coarse: a second write of the same length, just after the first, can leave
    /// the stamp as it was. So only an older stamp proves anything.
    pub fn settled(self) -> Option<Self> {
        let age = self.modified?.elapsed().unwrap_or(std::time::Duration::MAX);
        (age.as_secs() >= 2).then_some(self)
    }

    /// Stored digests of unreadable files are made from this text, so it must stay as it is.
    pub fn fingerprint(self) -> String {
        let modified =
            self.modified.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        let modified = modified.map_or("None".to_owned(), |age| {
            let (seconds, nanoseconds) = (age.as_secs(), age.subsec_nanos());
            format!("Some(SystemTime {{ tv_sec: {seconds}, tv_nsec: {nanoseconds} }})")
        });
        format!("Stamp {{ length: {}, modified: {modified} }}", self.length)
    }
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            identity: platform::identity(metadata),
        }
    }
}

/// Opening a named pipe would wait for a writer, so anything but a plain file is refused.
pub fn open(path: &Path) -> io::Result<File> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    File::open(path)
}

pub fn is_compressed(path: &Path) -> bool {
    has_extension(path, "zst")
}

/// As [`open`], and unpacking as it reads if the file is compressed.
pub fn open_unpacked(path: &Path) -> io::Result<Box<dyn Read>> {
    let file = open(path)?;
    if !is_compressed(path) {
        return Ok(Box::new(file));
    }
    Ok(Box::new(StreamingDecoder::new(io::BufReader::new(file)).map_err(io::Error::other)?))
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    read_up_to(path, LARGEST_FILE)
}

pub fn read_up_to(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let file = open(path)?;
    check_limit(file.metadata()?.len(), most)?;
    let mut bytes = Vec::new();
    (&file).take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read_text(path: &Path) -> io::Result<String> {
    read(path).map(|bytes| text::decode(&bytes))
}

pub fn check_size(length: u64) -> io::Result<()> {
    check_limit(length, LARGEST_FILE)
}

pub fn check_limit(length: u64, most: u64) -> io::Result<()> {
    if length > most {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("over {} MiB", most >> 20),
        ));
    }
    Ok(())
}

pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// Readers see the old content or the new, never a part.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    file.write_all(content)?;
    file.as_file().sync_data()?;
    file.persist(path)?;
    Ok(())
}

#[derive(Debug, Clone, Default)]
pub struct Listing {
    pub files: Vec<PathBuf>,
    /// Beginning with the one that was listed, even if it does not exist.
    pub folders: Vec<PathBuf>,
    /// Those that are there and could not be listed, each with the cause.
    pub failures: Vec<(PathBuf, String)>,
}

impl Listing {
    pub fn extend(&mut self, other: Self) {
        self.files.extend(other.files);
        self.folders.extend(other.folders);
        self.failures.extend(other.failures);
    }
}

/// Lists `folder` and `depth` levels below it. Links to folders are not followed.
pub fn list(folder: &Path, depth: usize, skip: &dyn Fn(&Path) -> bool) -> Listing {
    let mut listing = Listing::default();
    let mut pending = vec![(folder.to_owned(), depth)];
    while let Some((folder, depth)) = pending.pop() {
        let entries = fs::read_dir(&folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        if let Err(error) = &entries
            && (!is_absent(error) || folder.symlink_metadata().is_ok())
        {
            listing.failures.push((folder.clone(), error.to_string()));
        }
        for entry in entries.into_iter().flatten() {
            let path = entry.path();
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                listing.files.push(path);
            } else if depth > 0 && !skip(&path) {
                pending.push((path, depth - 1));
            }
        }
        listing.folders.push(folder);
    }
    listing.files.sort();
    listing
}

/// With `/` between its parts, and relative to `root` if it lies inside.
pub fn display(path: &Path, root: &Path) -> String {
    let shown = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
    shown.replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Those directly in `folder`. One that cannot be removed is tried again the next time.
pub fn remove_older_than(folder: &Path, age: SignedDuration) {
    let is_old = |stamp: Stamp| Timestamp::now().duration_since(stamp.modified()) > age;
    for path in list(folder, 0, &|_| false).files {
        if Stamp::of(&path).is_ok_and(is_old) {
            let _ = fs::remove_file(path);
        }
    }
}
