//! Results that took long to work out, each under a hash of all that went into it. Whatever goes
//! wrong here only means that the work is done again, so nothing is reported.

use std::{
    env, fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{LazyLock, Once},
};

use serde::{Serialize, de::DeserializeOwned};

use super::{
    files::{self, Stamp},
    platform,
};
use crate::domain::digest::Digest;

/// The oldest results go when there are more than this, in the first write of each process.
const MOST_BYTES: u64 = 256 << 20;
const LARGEST_RESULT: u64 = MOST_BYTES / 4;
/// Less input than this is worked through as fast as its result is read.
const WORTH_KEEPING: u64 = 32 << 10;

/// Two builds of one version may have other rules, so the program's own file is part of each key.
static BUILD: LazyLock<Option<Stamp>> = LazyLock::new(|| Stamp::of(&env::current_exe().ok()?).ok());

/// The default one holds nothing.
#[derive(Debug, Clone, Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    is_read_only: bool,
}

impl Cache {
    pub fn new(state_dir: &Path) -> Self {
        Self { folder: Some(state_dir.join("cache")), is_read_only: false }
    }

    /// For work on so many bytes.
    #[must_use]
    pub fn for_input(&self, length: u64) -> Self {
        if length >= WORTH_KEEPING { self.clone() } else { Self::default() }
    }

    #[must_use]
    pub fn read_only(&self) -> Self {
        Self { is_read_only: true, ..self.clone() }
    }

    pub fn get_or<T: Serialize + DeserializeOwned>(
        &self,
        key: &impl Serialize,
        work: impl FnOnce() -> T,
    ) -> T {
        self.get(key).unwrap_or_else(|| {
            let result = work();
            self.put(key, &result);
            result
        })
    }

    pub fn get<T: DeserializeOwned>(&self, key: &impl Serialize) -> Option<T> {
        let bytes = files::read_up_to(&self.file(key)?, LARGEST_RESULT).ok()?;
        let (sum, content) = bytes.split_first_chunk()?;
        (*sum == checksum(content)).then(|| rmp_serde::from_slice(content).ok())?
    }

    /// It must hold no secret that is not masked.
    pub fn put(&self, key: &impl Serialize, result: &impl Serialize) {
        if let Some(file) = self.file(key).filter(|_| !self.is_read_only) {
            let _ = write(&file, result);
        }
    }

    fn file(&self, key: &impl Serialize) -> Option<PathBuf> {
        let folder = self.folder.as_ref()?;
        let key = rmp_serde::to_vec(&(env!("CARGO_PKG_VERSION"), (*BUILD)?, key)).ok()?;
        Some(folder.join(format!("{:.40}", Digest::of(key))))
    }
}

fn checksum(content: &[u8]) -> [u8; 8] {
    xxhash_rust::xxh3::xxh3_64(content).to_le_bytes()
}

/// It is not synced: after a crash, the checksum tells.
fn write(file: &Path, result: &impl Serialize) -> io::Result<()> {
    static TRIMMED: Once = Once::new();
    let content = rmp_serde::to_vec_named(result).map_err(io::Error::other)?;
    files::check_limit(content.len() as u64 + 8, LARGEST_RESULT)?;
    let folder = file.parent().unwrap_or(file);
    platform::survive_file_size_limit();
    platform::create_private_dir(folder)?;
    TRIMMED.call_once(|| trim(folder, MOST_BYTES));
    let mut temporary = tempfile::NamedTempFile::new_in(folder)?;
    temporary.write_all(&checksum(&content))?;
    temporary.write_all(&content)?;
    Ok(temporary.persist(file).map(drop)?)
}

fn trim(folder: &Path, most: u64) {
    let all = files::list(folder, 0, &|_| false).files.into_iter();
    let mut all: Vec<_> = all.filter_map(|file| Some((Stamp::of(&file).ok()?, file))).collect();
    all.sort_by_key(|(stamp, _)| std::cmp::Reverse(stamp.modified()));
    let mut total = 0;
    for (stamp, file) in all {
        total += stamp.length;
        if total > most {
            let _ = fs::remove_file(file);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    #[test]
    fn a_damaged_result_is_worked_out_again() {
        let state = tempfile::tempdir().unwrap();
        let cache = Cache::new(state.path());
        assert_eq!([1, 2].map(|result| cache.get_or(&"key", || result)), [1, 1]);
        let file = cache.file(&"key").unwrap();
        let mut bytes = fs::read(&file).unwrap();
        *bytes.last_mut().unwrap() = 7;
        fs::write(file, bytes).unwrap();
        assert_eq!(cache.get_or(&"key", || 3), 3);
    }

    #[test]
    fn the_oldest_results_go_first() {
        let state = tempfile::tempdir().unwrap();
        let cache = Cache::new(state.path());
        for age in 0..4_u8 {
            cache.put(&age, &age);
            let time = SystemTime::now() - Duration::from_mins(age.into());
            fs::File::open(cache.file(&age).unwrap()).unwrap().set_modified(time).unwrap();
        }
        trim(cache.folder.as_ref().unwrap(), 20);
        assert_eq!(
            [0, 1, 2, 3].map(|age: u8| cache.get::<u8>(&age)),
            [Some(0), Some(1), None, None]
        );
    }
}
