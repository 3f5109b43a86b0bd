//! How the tree changed while commands ran in it.

use regex::regex;

use crate::{
    domain::{error::Result, path::FileKind},
    system::git::trees::{Capture, Trees},
};

#[derive(Debug, Default)]
pub struct Drift {
    /// Less the caches, reports and build output that tools are known to leave.
    pub changed: Vec<String>,
    /// Those of them that may have altered the result.
    pub disturbed: Vec<String>,
}

impl Drift {
    pub fn between(trees: &Trees, before: &Capture, after: &Capture) -> Result<Self> {
        let mut changed = differing(trees, before, after)?;
        let before = &before.tree;
        let is_leftover = |path: &str| {
            !trees.is_committed(before, path)
                && (is_output(path) || FileKind::of(path) == FileKind::Lock)
        };
        let matters = |path: &&String| match FileKind::of(path) {
            FileKind::Code | FileKind::Test | FileKind::Manifest => true,
            FileKind::Docs | FileKind::Other => trees.is_committed(before, path),
            FileKind::Lock => false,
        };
        changed.retain(|path| !is_leftover(path));
        Ok(Self { disturbed: changed.iter().filter(matters).cloned().collect(), changed })
    }
}

pub fn differing(trees: &Trees, before: &Capture, after: &Capture) -> Result<Vec<String>> {
    if before.content == after.content {
        return Ok(Vec::new());
    }
    let paths =
        trees.between(&before.tree, &after.tree)?.into_iter().map(|file| file.path.to_string());
    Ok(paths.filter(|path| trees.differ_in(&before.tree, &after.tree, path)).collect())
}

/// Whether it lies where tools put their caches, reports and builds.
pub fn is_output(path: &str) -> bool {
    regex!(
            r"(?:^|/)(?:coverage|htmlcov|dist|build|target|node_modules|test-results|playwright-report|__pycache__|\.\w+_cache|\.next|\.gradle|\.venv)/|(?:^|/)(?:\.coverage|\.eslintcache|lcov\.info|(?:coverage|cobertura|junit)\.(?:xml|json|out|lcov))$|\.(?:tsbuildinfo|profraw|egg-info/.*)$"
        ).is_match(path)
}
