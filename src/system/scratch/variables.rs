//! The environment that keeps a run inside the copy.

use std::{
    env,
    path::{Path, PathBuf},
};

/// `target` is where Cargo builds, and `changed` are the change's files.
pub fn of(
    worktree: &Path,
    root: &Path,
    target: &Path,
    temporary: &Path,
    changed: &[&str],
) -> Vec<(&'static str, String)> {
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let inherited = env::var_os("PYTHONPATH").unwrap_or_default();
    let inherited = env::split_paths(&inherited).filter(|path| !path.as_os_str().is_empty());
    let inherited = inherited
        .map(|path| path.strip_prefix(worktree).map_or(path.clone(), |inner| root.join(inner)));
    // These come before an editable install, which would lead Python back to the worktree.
    let python = changed.iter().filter(|path| path.ends_with(".py"));
    let mut paths: Vec<_> =
        python.filter_map(|path| import_root(root, Path::new(path))).chain(inherited).collect();
    paths.extend([root.join("src"), root.to_owned()].into_iter().filter(|path| path.is_dir()));
    paths.dedup();
    vec![
        ("PYTHONPATH", text(env::join_paths(paths).unwrap_or_default().as_ref())),
        ("CARGO_TARGET_DIR", text(target)),
        // What the tests and their tools leave there goes with the copy.
        ("TMPDIR", text(temporary)),
        // Left to themselves, these would point the user's dependencies at the copy.
        ("UV_NO_SYNC", "1".to_owned()),
        ("npm_config_verify_deps_before_run", "false".to_owned()),
        ("pnpm_config_verify_deps_before_run", "false".to_owned()),
    ]
}

/// The folder from which a file of a package is imported.
fn import_root(root: &Path, file: &Path) -> Option<PathBuf> {
    let is_package = |folder: &&Path| root.join(folder).join("__init__.py").is_file();
    let folders = || file.ancestors().skip(1);
    let source = folders().find(|folder| folder.ends_with("src") && !is_package(folder));
    let above = || folders().take_while(is_package).last()?.parent();
    source.or_else(above).map(|folder| root.join(folder))
}
