//! What the copy holds before a run, so that what one run writes cannot sway the next.

use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
};

use super::copy::is_cache;
use crate::system::files::Stamp;

/// Each file and link, and each folder with no stamp.
pub struct Contents(HashMap<PathBuf, Option<Stamp>>);

impl Contents {
    /// Without caches and `target`, whose tools can tell for themselves what is out of date.
    pub fn of(folders: &[&Path], target: &Path) -> Self {
        let (mut entries, mut pending) =
            (HashMap::new(), Vec::from_iter(folders.iter().map(PathBuf::from)));
        while let Some(folder) = pending.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let (path, Ok(metadata)) = (entry.path(), entry.metadata()) else { continue };
                if path == target
                    || is_cache(&path)
                    || path.ends_with(".git")
                    || path.ends_with("node_modules")
                {
                    continue;
                }
                pending.extend(metadata.is_dir().then(|| path.clone()));
                entries.insert(path, (!metadata.is_dir()).then(|| Stamp::from(&metadata)));
            }
        }
        Self(entries)
    }

    /// Removes all that is new or altered since `earlier`, and returns the files that are then missing.
    pub fn cut_back_to(&self, earlier: &Self) -> io::Result<Vec<PathBuf>> {
        for (path, stamp) in self.differing_from(earlier) {
            // It may have gone with its folder, or a test may have locked it.
            let _ = if stamp.is_some() { fs::remove_file(path) } else { fs::remove_dir_all(path) };
        }
        let (files, folders): (Vec<_>, Vec<_>) =
            earlier.differing_from(self).partition(|(_, stamp)| stamp.is_some());
        folders.into_iter().try_for_each(|(folder, _)| fs::create_dir_all(folder))?;
        Ok(files.into_iter().map(|(path, _)| path.clone()).collect())
    }

    fn differing_from<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (&'a PathBuf, &'a Option<Stamp>)> {
        self.0.iter().filter(|(path, stamp)| other.0.get(*path) != Some(stamp))
    }
}
