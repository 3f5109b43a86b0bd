//! How much of a project a run covers.

use serde::{Deserialize, Serialize};

use crate::{
    analysis::intent::Invocation,
    domain::path::{self, FileKind, extension, file_name, within},
    formats::runner::tool::Role,
};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    /// Where it ran.
    pub folder: String,
    /// The files and folders that it was limited to, resolved against `folder`.
    pub paths: Vec<String>,
    pub packages: Vec<String>,
    /// Filters on the names or marks of tests.
    pub filters: Vec<String>,
    /// Any other part that it was limited to: `--lib`, `--shard=1/4`, the `unit` of `test:unit`.
    pub parts: Vec<String>,
    /// A suite that is run apart from the usual one: `integration`, `e2e`.
    pub suite: Option<String>,
}

/// Suites that the usual run of the tests leaves out.
pub const SUITES: [&str; 4] = ["integration", "e2e", "smoke", "acceptance"];
/// Words in a task's name that show a part. Any other may be a way to run all: `test:ci`.
const PARTS: [&str; 14] = [
    "unit",
    "functional",
    "component",
    "components",
    "browser",
    "client",
    "server",
    "frontend",
    "backend",
    "api",
    "web",
    "changed",
    "affected",
    "staged",
];
/// Folders that hold all of a project's code or tests.
const WHOLE: [&str; 8] = ["", ".", "src", "lib", "test", "tests", "Tests", "spec"];

impl Scope {
    pub fn of_invocation(folder: &str, invocation: &Invocation) -> Self {
        let mut scope = Self::whole(folder);
        let effects = invocation.effects.iter().map(|(role, value)| (*role, value.as_str()));
        for (_, named) in
            effects.clone().filter(|(role, named)| *role == Role::Folder && !named.contains('$'))
        {
            scope.folder = path::resolve(&scope.folder, project_folder(named));
        }
        let mut is_everywhere = false;
        for (role, value) in effects {
            match role {
                // Most likely the value of a flag that is not listed.
                _ if value.parse::<f32>().is_ok() || matches!(value, "true" | "false") => {}
                Role::Part | Role::NamedPart => scope.parts.push(value.to_owned()),
                Role::Package => scope.packages.extend(package(value)),
                Role::Suite => scope.take_suite(value),
                Role::Project => is_everywhere |= !scope.take_path(project_folder(value)),
                Role::Path => is_everywhere |= !scope.take_path(value),
                Role::Pattern if is_path(value) => is_everywhere |= !scope.take_path(value),
                Role::Filter | Role::Pattern if picks(value) => {
                    scope.filters.push(value.to_owned())
                }
                _ => {}
            }
        }
        if is_everywhere {
            scope.paths.clear();
        }
        invocation.task.iter().for_each(|task| scope.take_task(task));
        scope
    }

    /// Everything under `folder`.
    pub fn whole(folder: &str) -> Self {
        Self { folder: folder.to_owned(), ..Self::default() }
    }

    /// False if the path limits nothing.
    fn take_path(&mut self, word: &str) -> bool {
        // `test_cart.py::test_adds`, `cart_spec.rb:12`
        let in_file = word.split_once(':').filter(|(file, _)| FileKind::of(file).is_source());
        let place = in_file.map_or(word, |(file, _)| file);
        let unglobbed = place
            .find(['*', '{'])
            .map_or(place, |at| place[..at].rsplit_once('/').unwrap_or_default().0);
        let resolved = path::resolve(&self.folder, unglobbed.trim_end_matches("..."));
        if within(&resolved, &self.folder).is_some_and(|inner| WHOLE.contains(&inner)) {
            return false;
        }
        self.paths.push(resolved);
        self.filters.extend(in_file.map(|(_, test)| test.trim_start_matches(':').to_owned()));
        true
    }

    fn take_suite(&mut self, name: &str) {
        let name = name.to_ascii_lowercase();
        let named = SUITES.into_iter().find(|suite| name.contains(suite));
        self.suite = named.map(str::to_owned).or(self.suite.take());
    }

    fn take_task(&mut self, task: &str) {
        // What stands before the last colon of a Gradle task is its project.
        let name =
            if task.starts_with(':') { task.rsplit(':').next().unwrap_or(task) } else { task };
        self.take_suite(name);
        let is_part = |word: &&str| PARTS.contains(word) || SUITES.contains(word);
        let named = name.trim_end_matches("Test").split([':', '-', '_']).filter(is_part);
        self.parts.extend(named.map(str::to_owned));
    }

    pub fn is_narrow(&self) -> bool {
        [&self.paths, &self.packages, &self.filters, &self.parts]
            .iter()
            .any(|limits| !limits.is_empty())
    }

    /// Whether one of its limits has this lower-case word in it, as `tests/unit` has "unit".
    pub fn is_limited_to(&self, word: &str) -> bool {
        let paths = self.paths.iter().map(|path| within(path, &self.folder).unwrap_or(path));
        let others = [&self.packages, &self.filters, &self.parts].into_iter().flatten();
        let mut limits = paths.chain(others.chain(&self.suite).map(String::as_str));
        limits.any(|limit| limit.to_lowercase().contains(word))
    }

    /// Its paths, or else its folder.
    pub fn places(&self) -> impl Iterator<Item = &str> {
        let folder = self.paths.is_empty().then_some(&self.folder);
        self.paths.iter().chain(folder).map(String::as_str)
    }

    /// Whether this run takes in everything that `other` ran.
    pub fn covers(&self, other: &Self) -> bool {
        self.covers_places(other)
            && includes(&self.filters, &other.filters, |our, their| {
                their.contains(our) || our.contains(their)
            })
            && includes(&self.parts, &other.parts, |our, their| our == their)
            && (other.suite.is_none() || self.suite == other.suite)
    }

    /// One run may name a workspace's member as a package, and the other by its folder.
    fn covers_places(&self, other: &Self) -> bool {
        let holds = |place: &str| self.places().any(|ours| within(place, ours).is_some());
        let is_ours = |name: &str| self.packages.iter().any(|package| is_named(package, name));
        match (self.packages.is_empty(), other.packages.is_empty()) {
            (true, true) => other.places().all(holds),
            (false, false) => {
                other.places().all(holds) && includes(&self.packages, &other.packages, is_named)
            }
            (false, true) => other.places().all(|place| {
                holds(place) && within(place, &self.folder).and_then(member_of).is_some_and(is_ours)
            }),
            (true, false) => {
                let members = self.places().filter(|place| within(place, &other.folder).is_some());
                let members: Vec<_> = members.map(file_name).collect();
                other.places().all(holds)
                    || other
                        .packages
                        .iter()
                        .all(|package| members.iter().any(|member| is_named(package, member)))
            }
        }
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
        (self.packages.is_empty() || self.packages.iter().any(|package| is_named(package, member)))
            && self.places().any(in_member)
    }
}

/// No limit takes in any. Else each of theirs must be one of ours.
fn includes(ours: &[String], theirs: &[String], is_same: fn(&str, &str) -> bool) -> bool {
    let is_ours = |their: &String| ours.iter().any(|our| is_same(our, their));
    ours.is_empty() || (!theirs.is_empty() && theirs.iter().all(is_ours))
}

/// `-m "not slow"` and `--tag ~slow` leave a few tests out; they do not pick a few.
fn picks(filter: &str) -> bool {
    !(matches!(filter, "" | "." | ".*")
        || filter.starts_with("not ")
        || filter.starts_with(['~', '!'])
        || filter.contains("!="))
}

fn is_path(word: &str) -> bool {
    let file = word.split(':').next().unwrap_or(word);
    word.contains(['/', '\\', '*']) || WHOLE.contains(&word) || FileKind::of(file).is_source()
}

/// The folder of a project file. Anything else is left as it is.
fn project_folder(word: &str) -> &str {
    let ending = extension(word);
    let is_file =
        matches!(ending, "json" | "toml" | "xml" | "sln" | "slnx") || ending.ends_with("proj");
    if is_file { word.rsplit_once(['/', '\\']).unwrap_or_default().0 } else { word }
}

/// The name in `@shop/web...`, `./apps/web` or `shop:web`. `None` for a pattern or an exclusion.
fn package(selector: &str) -> Option<String> {
    let name = selector.trim_matches(['.', '^', '{', '}', '/']).rsplit(['/', ':']).next()?;
    (!name.is_empty() && !selector.contains(['*', '!'])).then(|| name.to_owned())
}

/// A package's name often has the project's before or after its folder's: `shop-cart` in `cart`.
fn is_named(package: &str, member: &str) -> bool {
    let words = |name: &str| format!("-{}-", name.replace(['_', '.', ','], "-"));
    let (package, member) = (words(package), words(member));
    package.contains(&member) || member.ends_with(&package)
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
    use crate::analysis::intent::Intent;

    fn scope(line: &str) -> Scope {
        let Intent::Check(found) = Intent::of(&shlex::split(line).unwrap()) else {
            panic!("{line}")
        };
        Scope::of_invocation("/shop", &found)
    }

    #[test]
    fn a_flag_means_what_it_does_for_its_own_tool() {
        for whole in [
            "pytest -q tests/ -p no:cacheprovider -m 'not slow' -n auto",
            "pytest /shop/tests tools/test_slug.py",
            "go test -p 1 ./... -count 1 -coverprofile cover.out",
            "cargo test --workspace --features a -- --skip slow",
            "vitest --run --reporter verbose",
            "pnpm -w test",
            "pnpm --filter './packages/*' test:ci",
            "make -j 4 lint test CI=1",
            "dotnet test Shop.sln -c Release",
            "tsc -p tsconfig.build.json",
            "ctest --test-dir build -C Debug",
            "xcodebuild test -scheme Shop -destination 'name=iPhone 17' CODE_SIGNING_ALLOWED=NO",
            "./gradlew clean testDebugUnitTest",
        ] {
            assert!(!scope(whole).is_narrow(), "{whole}");
        }
        for narrow in [
            "pytest tests/test_a.py",
            "pytest -krefund",
            "pytest --lf",
            "go test -run TestA ./...",
            "cargo test -p cart",
            "cargo test refund",
            "cargo test --doc",
            "vitest run --shard 1/4",
            "mocha 'test/unit/*.js'",
            "npm test -- -t refund",
            "npm run test:smoke",
            "pnpm --filter=web exec vitest",
            "yarn workspace web test",
            "make test TEST=refund",
            "./gradlew :cart:test",
            "mvn test -Dtest=CartTest",
            "mix test test/cart_test.exs:12",
            "xcodebuild test -only-testing:ShopTests/CartTests",
            "Invoke-Pester -tag Fast",
        ] {
            assert!(scope(narrow).is_narrow(), "{narrow}");
        }
    }

    #[test]
    fn a_run_covers_only_what_is_no_wider() {
        for (wider, narrower) in [
            ("pytest", "pytest tests/test_a.py::test_b"),
            ("pytest tests/test_a.py", "pytest ./tests/test_a.py::test_b"),
            ("cargo test refund", "cargo test --lib refund"),
            ("go test -tags integration ./...", "go test ./..."),
            ("npm test", "npm run test:unit"),
            ("pnpm --filter @shop/web... test", "vitest apps/web/cart.test.ts"),
            ("pnpm -C apps/web test", "pnpm --filter web test -t refund"),
        ] {
            assert!(scope(wider).covers(&scope(narrower)), "{wider}");
            assert!(!scope(narrower).covers(&scope(wider)), "{narrower}");
        }
        for (one, other) in [
            ("pytest -k refund", "pytest -k search"),
            ("npm test", "npm run test:e2e"),
            ("pnpm -F web test", "pnpm -F webhooks test"),
        ] {
            assert!(
                !scope(one).covers(&scope(other)) && !scope(other).covers(&scope(one)),
                "{one}"
            );
        }
    }

    #[test]
    fn another_package_or_test_file_is_out_of_reach() {
        assert!(scope("pytest tests/test_a.py").reaches("/shop/src/a.py"));
        assert!(!scope("pytest tests/test_a.py").reaches("/shop/tests/test_b.py"));
        assert!(scope("cargo test -p shop_cart").reaches("/shop/crates/cart/src/lib.rs"));
        assert!(!scope("cargo test -p cart").reaches("/shop/crates/mail/src/lib.rs"));
        assert!(!scope("pnpm -F ./apps/web test").reaches("/shop/apps/webhooks/a.ts"));
        assert!(!scope("go test ./pkg/cart/...").reaches("/shop/pkg/mail/send.go"));
        assert!(!scope("pytest").reaches("/elsewhere/a.py"));
    }
}
