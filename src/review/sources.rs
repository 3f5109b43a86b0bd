//! The repository's source files, for following names beyond the change.

use std::{collections::HashSet, fs};

use rayon::prelude::*;
use regex::regex;

use super::snapshot::Snapshot;
use crate::{
    analysis::reach::Codebase,
    domain::{error::Result, path::Ecosystem},
    formats::text,
    system::{files, git::Git},
};

/// Anything larger is generated, and no place to look for callers.
const LARGEST_SOURCE: u64 = 512 << 10;

/// Only the languages that the change has.
pub fn codebase(snapshot: &Snapshot) -> Result<Codebase> {
    let (root, change) = (&snapshot.worktree.root, &snapshot.code.change);
    let git = Git::open(root)?;
    let head = snapshot
        .worktree
        .context
        .request
        .head
        .as_deref()
        .map(|head| git.resolve(head))
        .transpose()?;
    let languages: HashSet<_> =
        change.files.iter().filter_map(|file| Ecosystem::of(&file.path)).collect();
    let is_foreign = regex!(r"(?:^|/)(?:node_modules|vendor|third_party|dist)/|\.min\.js$");
    let paths = git.tracked(head, |path| {
        Ecosystem::of(path).is_some_and(|language| languages.contains(&language))
            && !is_foreign.is_match(path)
            && change.file(path).is_none()
    });
    let decoded = |path: String, bytes: Vec<u8>| {
        Some((
            path,
            text::decode_source(&bytes).filter(|text| text.len() as u64 <= LARGEST_SOURCE)?,
        ))
    };
    let unchanged = match head {
        Some(head) => paths
            .into_iter()
            .filter_map(|path| {
                git.read_at(head, &path)?.ok().and_then(|bytes| decoded(path, bytes))
            })
            .collect(),
        None => {
            let read = |path: String| {
                let file = root.join(&path);
                fs::symlink_metadata(&file).ok().filter(|metadata| metadata.is_file())?;
                decoded(path, files::read_up_to(&file, LARGEST_SOURCE).ok()?)
            };
            paths.into_par_iter().filter_map(read).collect()
        }
    };
    Ok(Codebase::new(change, unchanged))
}
