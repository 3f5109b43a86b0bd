//! Paths inside a repository, and what their names say about a file.

use std::{fmt, ops::Deref, sync::Arc};

use regex::regex;
use serde::{Deserialize, Serialize};

use super::location::Location;

/// Relative to the worktree's root, with `/` between folders.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RepoPath(Arc<str>);

impl RepoPath {
    pub fn file_name(&self) -> &str {
        file_name(self)
    }

    pub fn folder(&self) -> &str {
        self.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn kind(&self) -> FileKind {
        FileKind::of(self)
    }

    pub fn at(&self, line: u32) -> Location {
        Location::new(self.0.clone(), line)
    }
}

impl From<&str> for RepoPath {
    fn from(path: &str) -> Self {
        Self(path.into())
    }
}

impl Deref for RepoPath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// What is left of `path` inside `folder`, if it is that folder or lies within it.
pub fn within<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() {
        return Some(path);
    }
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// Joins and tidies without touching the disk: transcripts may come from another machine or system.
pub fn resolve(folder: &str, path: &str) -> String {
    let (folder, path) = (folder.replace('\\', "/"), path.replace('\\', "/"));
    // Git Bash spells `D:/app` as `/d/app`.
    let path = match (folder.get(1..2), path.as_bytes()) {
        (Some(":"), [b'/', drive, b'/', ..]) => {
            format!("{}:{}", char::from(*drive).to_ascii_uppercase(), &path[2..])
        }
        _ => path,
    };
    let is_absolute = path.starts_with(['/', '~']) || path.get(1..3) == Some(":/");
    let mut joined =
        if is_absolute || folder.is_empty() { path } else { format!("{folder}/{path}") };
    // Windows spells a drive's letter in either case.
    if joined.get(1..3) == Some(":/") {
        joined[..1].make_ascii_uppercase();
    }
    let mut parts = Vec::new();
    for part in joined.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("{}{}", if joined.starts_with('/') { "/" } else { "" }, parts.join("/"))
}

/// Languages that share their tools, so that a check of one says nothing about another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Ecosystem {
    Rust,
    Python,
    JavaScript,
    Go,
    Jvm,
    /// C and C++.
    C,
    Dart,
    DotNet,
    Elixir,
    Php,
    PowerShell,
    Ruby,
    Swift,
    Other,
}

impl Ecosystem {
    /// `None` for a file that is not source code.
    pub fn of(path: &str) -> Option<Self> {
        Some(match extension(path).to_ascii_lowercase().as_str() {
            "rs" => Self::Rust,
            "py" | "pyi" => Self::Python,
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" | "vue" | "svelte" => {
                Self::JavaScript
            }
            "go" => Self::Go,
            "java" | "kt" | "scala" | "groovy" => Self::Jvm,
            "c" | "h" | "cc" | "cpp" | "hpp" => Self::C,
            "dart" => Self::Dart,
            "cs" => Self::DotNet,
            "ex" | "exs" => Self::Elixir,
            "php" => Self::Php,
            "ps1" | "psm1" => Self::PowerShell,
            "rb" => Self::Ruby,
            "swift" => Self::Swift,
            "erl" | "lua" | "zig" | "hs" | "ml" | "clj" | "pl" | "m" | "sh" | "bash" | "bats"
            | "sql" => Self::Other,
            _ => return None,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Code,
    Test,
    Docs,
    Manifest,
    Lock,
    Other,
}

impl FileKind {
    pub fn of(path: &str) -> Self {
        let name = file_name(path).to_ascii_lowercase();
        match (name.as_str(), extension(&name)) {
            (_, "lock" | "lockb")
            | ("package-lock.json" | "pnpm-lock.yaml" | "npm-shrinkwrap.json" | "go.sum", _) => {
                Self::Lock
            }
            (
                "cargo.toml" | "package.json" | "pyproject.toml" | "go.mod" | "pom.xml" | "gemfile"
                | "build.gradle" | "build.gradle.kts" | "requirements.txt" | "plugin.json",
                _,
            ) => Self::Manifest,
            (_, "md" | "mdx" | "rst" | "adoc" | "txt") | ("license" | "readme", _) => Self::Docs,
            _ if Ecosystem::of(path).is_none() => Self::Other,
            _ if is_test_path(path) => Self::Test,
            _ => Self::Code,
        }
    }

    pub fn is_source(self) -> bool {
        matches!(self, Self::Code | Self::Test)
    }
}

/// The home folder that a path lies in, whichever machine it is of.
pub fn home_in(path: &str) -> Option<&str> {
    regex!(r"^(?:/(?:home|Users)/[^/]+|/root|[A-Z]:/Users/[^/]+)\b")
        .find(path)
        .map(|home| home.as_str())
}

/// With `~` for the home folder.
pub fn abbreviated(path: &str) -> String {
    home_in(path).map_or(path.to_owned(), |home| path.replacen(home, "~", 1))
}

/// Whether it is one of the steps that change a database's schema.
pub fn is_migration(path: &str) -> bool {
    let in_folder =
        regex::regex!(r"(?i)(?:^|/)(?:migrations?|migrate|alembic/versions)/(?:[^/]+/)?[^/]*\d")
            .is_match(path)
            || regex::regex!(r"(?i)(?:^|/)migrations?/.*\.sql$").is_match(path);
    in_folder && FileKind::of(path) == FileKind::Code
}

fn is_test_path(path: &str) -> bool {
    const FOLDERS: [&str; 6] = ["test", "tests", "__tests__", "spec", "e2e", "testdata"];
    const ENDINGS: [&str; 10] =
        ["_test", "_tests", ".test", ".test-d", ".spec", "_spec", "-test", ".cy", "Test", "Tests"];
    let name = file_name(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    // Below `src/main`, a JVM package may be named anything.
    let above_packages = path.split("src/main/").next().unwrap_or(path);
    above_packages.split('/').rev().skip(1).any(|folder| FOLDERS.contains(&folder))
        || stem.starts_with("test_")
        || matches!(stem, "test" | "tests" | "conftest")
        || ENDINGS.iter().any(|ending| stem.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kinds_follow_names() {
        for (path, kind) in [
            ("src/contest.py", FileKind::Code),
            ("pkg/cart_test.go", FileKind::Test),
            ("web/cart.spec.tsx", FileKind::Test),
            ("tests/helpers.rs", FileKind::Test),
            ("api/src/main/java/spec/Session.java", FileKind::Code),
            ("tests/README.md", FileKind::Docs),
            ("requirements.txt", FileKind::Manifest),
            ("web/pnpm-lock.yaml", FileKind::Lock),
            ("logo.svg", FileKind::Other),
        ] {
            assert_eq!(FileKind::of(path), kind, "{path}");
        }
    }

    #[test]
    fn a_folder_holds_only_whole_names() {
        assert_eq!(within("/srv/app/a.rs", "/srv/app/"), Some("a.rs"));
        assert_eq!(within("/srv/app", "/srv/app"), Some(""));
        assert_eq!(within("/srv/app2/a.rs", "/srv/app"), None);
    }

    #[test]
    fn resolves_paths_of_either_system() {
        assert_eq!(resolve("/srv/app/web", "../lib/./a.ts"), "/srv/app/lib/a.ts");
        assert_eq!(resolve("/srv/app", "/tmp/a.py"), "/tmp/a.py");
        assert_eq!(resolve(r"D:\app", r"src\a.go"), "D:/app/src/a.go");
        assert_eq!(resolve(r"D:\app", "/d/app/src"), "D:/app/src");
    }
}
