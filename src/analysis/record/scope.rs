//! How much of a project a run covers.

use crate::analysis::intent::Invocation;
use crate::domain::path::{self, FileKind, within};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Scope {
    /// Where it ran.
    pub folder: String,
    /// The files and folders that it was limited to, resolved against `folder`.
    pub paths: Vec<String>,
    pub packages: Vec<String>,
    /// Filters on the names or marks of tests.
    pub filters: Vec<String>,
    /// A suite that is run apart from the usual one: `integration`, `e2e`.
    pub suite: Option<String>,
}

/// Flags whose value narrows a run to packages, and to tests by name.
const PACKAGE_FLAGS: [&str; 7] = ["-p", "--package", "--filter", "-F", "--workspace", "-w", "-pl"];
const FILTER_FLAGS: [&str; 14] = [
    "-k",
    "-m",
    "-run",
    "--run",
    "-t",
    "-E",
    "-g",
    "--grep",
    "--test",
    "--tests",
    "-Dtest",
    "--testNamePattern",
    "--testPathPattern",
    "--test-name-pattern",
];
/// Other flags that are followed by a value, which must not be taken for a filter.
const VALUE_FLAGS: [&str; 28] = [
    "-n",
    "-j",
    "-c",
    "-o",
    "-W",
    "-r",
    "-s",
    "-count",
    "-timeout",
    "-tags",
    "-parallel",
    "--jobs",
    "--features",
    "--target",
    "--profile",
    "--config",
    "--reporter",
    "--tb",
    "--timeout",
    "--maxfail",
    "--cov",
    "--cov-report",
    "--ignore",
    "--deselect",
    "--exclude",
    "--color",
    "--test-threads",
    "--manifest-path",
];

impl Scope {
    /// Reads the arguments that follow the name of a runner or task.
    pub fn of(folder: &str, arguments: &[String]) -> Self {
        let mut scope = Self { folder: folder.to_owned(), ..Self::default() };
        let mut words = arguments.iter().map(String::as_str).peekable();
        while let Some(word) = words.next() {
            if !word.starts_with('-') {
                scope.take_positional(word);
                continue;
            }
            let (flag, inline) = word.split_once('=').map_or((word, None), |(f, v)| (f, Some(v)));
            let list = match flag {
                _ if PACKAGE_FLAGS.contains(&flag) => &mut scope.packages,
                _ if FILTER_FLAGS.contains(&flag) => &mut scope.filters,
                _ if VALUE_FLAGS.contains(&flag) => &mut Vec::new(),
                _ => continue,
            };
            let value = inline.or_else(|| words.next_if(|next| !next.starts_with('-')));
            // `-m "not slow"` leaves a few tests out; it does not pick a few.
            let picks = |value: &&str| !value.starts_with("not ") && !value.starts_with("no:");
            list.extend(value.filter(picks).map(str::to_owned));
        }
        let is_apart =
            |word: &&str| arguments.iter().any(|a| a.starts_with('-') && a.contains(word));
        scope.suite = ["integration", "e2e"].into_iter().find(is_apart).map(str::to_owned);
        scope
    }

    pub fn of_invocation(folder: &str, invocation: &Invocation) -> Self {
        let scope = Self::of(folder, &invocation.arguments);
        let task = invocation.task.as_deref().unwrap_or_default();
        let apart = ["integration", "e2e"].into_iter().find(|suite| task.contains(suite));
        Self { suite: apart.map(str::to_owned).or(scope.suite), ..scope }
    }

    /// Everything under `folder`.
    pub fn whole(folder: &str) -> Self {
        Self { folder: folder.to_owned(), ..Self::default() }
    }

    fn take_positional(&mut self, word: &str) {
        let place = word.trim_end_matches("...").trim_end_matches('/').trim_start_matches("./");
        let (file, test) = place.split_once("::").filter(|(file, _)| file.contains('.')).unzip();
        if matches!(place, "" | "." | "test" | "tests" | "src" | "run" | "discover")
            || place.contains('*')
            || place.parse::<f32>().is_ok()
        {
            return;
        }
        if word.contains('/') || FileKind::of(file.unwrap_or(place)).is_source() {
            self.paths.push(path::resolve(&self.folder, file.unwrap_or(place)));
            self.filters.extend(test.map(str::to_owned));
        } else {
            self.filters.push(word.to_owned());
        }
    }

    pub fn is_narrow(&self) -> bool {
        !(self.paths.is_empty() && self.packages.is_empty() && self.filters.is_empty())
    }

    /// Its paths, or else its folder.
    pub fn places(&self) -> impl Iterator<Item = &str> {
        let folder = self.paths.is_empty().then_some(&self.folder);
        self.paths.iter().chain(folder).map(String::as_str)
    }

    /// Whether this run takes in everything that `other` ran.
    pub fn covers(&self, other: &Self) -> bool {
        let includes = |ours: &[String], theirs: &[String]| {
            let is_ours =
                |their: &String| ours.iter().any(|our| their.contains(our) || our.contains(their));
            ours.is_empty() || (!theirs.is_empty() && theirs.iter().all(is_ours))
        };
        other.places().all(|theirs| self.places().any(|ours| within(theirs, ours).is_some()))
            && includes(&self.packages, &other.packages)
            && includes(&self.filters, &other.filters)
            && (other.suite.is_none() || self.suite == other.suite)
    }

    /// Whether a change to this file could alter the run's result.
    pub fn reaches(&self, file: &str) -> bool {
        let Some(inner) = within(file, &self.folder) else { return false };
        let in_paths = self.paths.iter().any(|path| within(file, path).is_some());
        if FileKind::of(inner) == FileKind::Test && !self.paths.is_empty() {
            return in_paths;
        }
        // Outside a workspace's members, any code may be what the chosen tests exercise.
        let Some(member) = member_of(inner) else { return true };
        let in_member = |place: &str| {
            within(place, &self.folder).and_then(member_of).is_none_or(|m| m == member)
        };
        let is_named =
            |package: &String| package.contains(member) || member.contains(package.as_str());
        (self.packages.is_empty() || self.packages.iter().any(is_named))
            && self.places().any(in_member)
    }
}

/// `web`, for `apps/web/src/a.ts`.
fn member_of(path: &str) -> Option<&str> {
    let (group, rest) = path.split_once('/')?;
    let holds_members =
        matches!(group, "packages" | "apps" | "crates" | "services" | "libs" | "pkg");
    rest.split('/').next().filter(|member| holds_members && !member.contains('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scope(arguments: &str) -> Scope {
        Scope::of("/shop", &shlex::split(arguments).unwrap())
    }

    #[test]
    fn only_arguments_that_pick_tests_narrow_a_run() {
        for whole in
            ["", "-q tests/", "./... -count 1", "--workspace --features a", "-m 'not slow'"]
        {
            assert!(!scope(whole).is_narrow(), "{whole}");
        }
        for narrow in ["tests/test_a.py", "-run TestA ./...", "-p cart", "refund", "--filter=web"] {
            assert!(scope(narrow).is_narrow(), "{narrow}");
        }
    }

    #[test]
    fn a_run_covers_only_what_is_no_wider() {
        assert!(scope("").covers(&scope("tests/test_a.py::test_b")));
        assert!(scope("tests/test_a.py").covers(&scope("./tests/test_a.py::test_b")));
        assert!(!scope("tests/test_a.py").covers(&scope("")));
        assert!(!scope("-k refund").covers(&scope("-k search")));
        assert!(!scope("").covers(&scope("-tags=integration")));
    }

    #[test]
    fn another_package_or_test_file_is_out_of_reach() {
        assert!(scope("tests/test_a.py").reaches("/shop/src/a.py"));
        assert!(!scope("tests/test_a.py").reaches("/shop/tests/test_b.py"));
        assert!(scope("-p cart").reaches("/shop/crates/cart/src/lib.rs"));
        assert!(!scope("-p cart").reaches("/shop/crates/mail/src/lib.rs"));
        assert!(!scope("./pkg/cart/...").reaches("/shop/pkg/mail/send.go"));
        assert!(!scope("").reaches("/elsewhere/a.py"));
    }
}
