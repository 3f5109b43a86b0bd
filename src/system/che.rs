//! Finds the folders in which che keeps what it knows of a checkout.

use std::path::{Path, PathBuf};

use super::{environment::Environment, files};
use crate::formats::harness::che;

const BINDING: &str = ".binding.json";
/// Enough for the deepest of che's layouts.
const DEPTH: usize = 5;

/// Names prove nothing: only a binding does, and two may claim one checkout.
pub fn workspaces_of(worktree: &Path, environment: &Environment) -> Vec<PathBuf> {
    let Some(root) = environment.che_roots.iter().find(|root| root.is_dir()) else {
        return Vec::new();
    };
    let is_beside_the_point = |folder: &Path| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        (name.starts_with('.') && name != ".wt") || folder.with_file_name(BINDING).exists()
    };
    let claims_it = |binding: &&PathBuf| {
        let bound = files::read_text(binding).ok().and_then(|text| che::bound_path(&text));
        bound.is_some_and(|path| Path::new(&path).canonicalize().is_ok_and(|path| path == worktree))
    };
    let found = files::list(root, DEPTH, &is_beside_the_point).files;
    let bindings = found.iter().filter(|path| path.ends_with(BINDING)).filter(claims_it);
    bindings.filter_map(|binding| Some(binding.parent()?.to_owned())).collect()
}
