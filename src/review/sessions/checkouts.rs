//! Which worktree a path in a transcript lies in, and what that had checked out at the time.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::{
    domain::{
        branch::CheckoutLog,
        path::{resolve, within},
    },
    system::git::Git,
};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Checkout {
    /// A worktree of the repository, by its root.
    Live(PathBuf),
    /// One that it has had.
    Former(PathBuf),
    /// A folder that no longer exists, and that may have been one.
    Unknown(PathBuf),
}

impl Checkout {
    pub fn root(&self) -> &PathBuf {
        let (Self::Live(root) | Self::Former(root) | Self::Unknown(root)) = self;
        root
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Located {
    pub checkout: Checkout,
    /// Its root, as the transcript spells it.
    pub spelled: Arc<str>,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roots {
    pub checkouts: Vec<(String, Checkout)>,
    /// From a path in a transcript to the same place on this machine.
    pub aliases: Vec<(String, String)>,
}

/// Remembers what it has looked up, so it serves for one refresh.
pub struct Checkouts<'a> {
    roots: &'a Roots,
    real: HashMap<String, Option<String>>,
    logs: HashMap<PathBuf, CheckoutLog>,
}

/// With `/` between its parts, and in one normal form.
pub fn normal(path: &Path) -> String {
    resolve("", &path.to_string_lossy()).nfc().collect()
}

impl<'a> Checkouts<'a> {
    pub fn new(roots: &'a Roots) -> Self {
        Self { roots, real: HashMap::new(), logs: HashMap::new() }
    }

    /// `own` are further checkouts, which hold for the transcript at hand alone.
    pub fn locate(&mut self, path: &str, own: &[(String, Checkout)]) -> Option<Located> {
        let roots = self.roots;
        let mapped =
            roots.aliases.iter().find_map(|(from, to)| Some(resolve(to, within(path, from)?)));
        let local = normal(Path::new(mapped.as_deref().unwrap_or(path)));
        // Worktrees can lie inside one another, so the longest root wins.
        let find = |local: &str| {
            let holding = own
                .iter()
                .chain(&roots.checkouts)
                .filter_map(|(root, checkout)| Some((within(local, root)?, checkout)));
            let (inner, checkout) = holding.rev().min_by_key(|(inner, _)| inner.len())?;
            let depth = inner.split('/').filter(|part| !part.is_empty()).count();
            let spelled = path.rsplitn(depth + 1, '/').last()?;
            Some(Located { checkout: checkout.clone(), spelled: spelled.into() })
        };
        find(&local).or_else(|| find(&self.real(mapped.as_deref().unwrap_or(path))?))
    }

    /// With links resolved, as far as it exists.
    fn real(&mut self, path: &str) -> Option<String> {
        if let Some(known) = self.real.get(path) {
            return known.clone();
        }
        let on_disk = Path::new(path).is_absolute().then(|| Path::new(path).canonicalize().ok());
        let real = on_disk?.map(|real| normal(&real)).or_else(|| {
            let (folder, name) = path.rsplit_once('/')?;
            Some(format!("{}/{}", self.real(folder)?, name.nfc()))
        });
        self.real.entry(path.to_owned()).insert_entry(real).get().clone()
    }

    /// The branch or commit that its reflog has for `time`, and since when.
    pub fn checked_out(
        &mut self,
        checkout: &Checkout,
        time: Timestamp,
    ) -> Option<&(Timestamp, String)> {
        let Checkout::Live(root) = checkout else { return None };
        let read = |root: &PathBuf| Git::open(root).map(|git| git.checkouts()).unwrap_or_default();
        self.logs.entry(root.clone()).or_insert_with_key(read).at(time)
    }
}
