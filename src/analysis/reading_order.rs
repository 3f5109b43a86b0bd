//! The order in which to read the files of a change, so that the freshest attention goes where a
//! mistake costs most.

use std::{cmp::Reverse, collections::HashMap};

use regex::regex;

use super::{generated, moved::Moves};
use crate::domain::{
    change::{Change, FileChange, FileStatus},
    findings::{
        finding::{Finding, FindingState},
        rule::Severity,
    },
    path::{FileKind, RepoPath, extension, is_migration},
};

/// Imports stand within this many lines of a file's top.
const IMPORT_LINES: usize = 80;
/// How many files of one name are compared for a test. The limit keeps the work linear.
const MOST_NAMESAKES: usize = 32;

/// In the order of reading.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// A migration, or code that guards access or handles money.
    Delicate,
    Code,
    /// Manifests, CI, settings and assets.
    Setup,
    Test,
    Docs,
    Generated,
}

impl Role {
    fn of(file: &FileChange) -> Self {
        let delicate = regex!(
            r"(?:^|[^A-Za-z])(?i:o?auth[nz]?|authenticat[a-z]+|authori[sz][a-z]+|login|passwords?|permissions?|credentials?|security|crypto|payments?|billing)(?:$|[^a-z])"
        );
        match file.path.kind() {
            _ if generated::sort_of(file).is_some() => Self::Generated,
            FileKind::Code if is_migration(&file.path) || delicate.is_match(&file.path) => {
                Self::Delicate
            }
            FileKind::Code => Self::Code,
            FileKind::Test => Self::Test,
            FileKind::Other if extension(&file.path) == "snap" => Self::Test,
            FileKind::Docs => Self::Docs,
            FileKind::Manifest | FileKind::Lock | FileKind::Other => Self::Setup,
        }
    }
}

/// The places of the change's files. Deciding a finding does not alter the order.
pub fn of(change: &Change, moves: &Moves, findings: &[Finding]) -> Vec<usize> {
    let files = &change.files;
    let roles: Vec<_> = files.iter().map(|file| Role::of(file)).collect();
    let weights: Vec<_> = files.iter().map(|file| weight(file, moves)).collect();
    let subjects = Subjects::new(change, &roles);
    // A test goes wherever the code that it is about goes.
    let lead = |place: usize| {
        (roles[place] == Role::Test).then(|| subjects.of(&files[place])).flatten().unwrap_or(place)
    };
    let leads: Vec<_> = (0..files.len()).map(lead).collect();
    let mut gravest = vec![None; files.len()];
    for finding in findings.iter().filter(|found| is_warning(found)) {
        if let Ok(place) = files.binary_search_by(|file| (*file.path).cmp(&finding.location.file)) {
            gravest[leads[place]] = gravest[leads[place]].max(Some(finding.severity));
        }
    }
    let mut order: Vec<_> = (0..files.len()).collect();
    order.sort_by_key(|&place| {
        let lead = leads[place];
        let risk = (Reverse(gravest[lead]), roles[lead], Reverse(weights[lead]));
        (roles[lead] == Role::Generated, risk, lead, place != lead)
    });
    order
}

fn is_warning(finding: &Finding) -> bool {
    finding.severity >= Severity::Medium && !matches!(finding.state, FindingState::Resolved(_))
}

/// How much there is to think about. An edit can break what worked, so it counts for more than a
/// new file, and that for more than a deleted one. A moved line counts for nothing.
fn weight(file: &FileChange, moves: &Moves) -> usize {
    let moved = moves.in_file(file);
    let lines = (file.size.added + file.size.removed).saturating_sub(moved.added + moved.removed);
    match file.status {
        FileStatus::Modified | FileStatus::Renamed { .. } => lines * 8,
        FileStatus::Added => lines * 4,
        FileStatus::Deleted => lines,
    }
}

/// The changed code, by the names that a test would know it by.
struct Subjects<'a>(HashMap<String, Vec<(usize, &'a RepoPath)>>);

impl<'a> Subjects<'a> {
    fn new(change: &'a Change, roles: &[Role]) -> Self {
        let mut named: HashMap<_, Vec<_>> = HashMap::new();
        for (place, file) in change.files.iter().enumerate() {
            if roles[place] <= Role::Code {
                named.entry(module_name(&file.path)).or_default().push((place, &file.path));
            }
        }
        Self(named)
    }

    /// The code that `test` is named after, else the first that it imports.
    fn of(&self, test: &FileChange) -> Option<usize> {
        let text = if test.new_text.is_empty() { &test.old_text } else { &test.new_text };
        let import = regex!(r"^\s*(?:\} )?(?:import|from|use|using|#include)\b|\brequire");
        let imports = text.lines().take(IMPORT_LINES).filter(|line| import.is_match(line));
        let words = imports.flat_map(|line| regex!(r"[\w-]+").find_iter(line));
        let mut names =
            [module_name(&test.path)].into_iter().chain(words.map(|word| plain(word.as_str())));
        let namesakes = names.find_map(|name| self.0.get(&name))?;
        let nearness = |code: &RepoPath| {
            let is_shared = |folder: &&str| test.path.split('/').any(|other| other == *folder);
            code.folder().split('/').filter(is_shared).count()
        };
        // Paths are sorted, so the nearest lie around the place where the test's own would be.
        let middle = namesakes.partition_point(|(_, path)| **path < test.path);
        let near = namesakes.iter().skip(middle.saturating_sub(MOST_NAMESAKES / 2));
        let nearest = near.take(MOST_NAMESAKES).min_by_key(|(_, path)| Reverse(nearness(path)));
        nearest.map(|(place, _)| *place)
    }
}

/// `cart` for `cart.py`, `test_cart.py`, `CartTest.java`, `cart/mod.rs` and `cart/tests.rs`.
pub fn module_name(path: &RepoPath) -> String {
    let stem = path.file_name().split('.').next().unwrap_or_default();
    let name = regex!(r"^tests?(?:_|$)|[_-](?:tests?|spec)$|Tests?$").replace(stem, "");
    if !matches!(&*name, "" | "index" | "mod" | "__init__") {
        return plain(&name);
    }
    let mut folders = path.folder().rsplit('/');
    plain(folders.find(|folder| !matches!(*folder, "test" | "tests" | "__tests__")).unwrap_or(""))
}

fn plain(name: &str) -> String {
    name.replace(['-', '_'], "").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        analysis::diff::change_of,
        domain::{findings::rule::Rule, location::Location},
    };

    fn ordered(files: &[(&str, &str, &str)], flagged: &[&str]) -> Vec<String> {
        let mut files = files.to_vec();
        files.sort();
        let change = change_of(&files);
        let finding = |path: &&str| Finding::new(Rule::Stub, Location::new(*path, 1), "", "", "");
        let findings: Vec<_> = flagged.iter().map(finding).collect();
        let order = of(&change, &Moves::of(&change), &findings);
        order.into_iter().map(|place| change.files[place].path.to_string()).collect()
    }

    fn assert_order(paths: &[&str], flagged: &[&str]) {
        let files: Vec<_> = paths.iter().map(|path| (*path, "", "x\n")).collect();
        assert_eq!(ordered(&files, flagged), paths);
    }

    #[test]
    fn delicate_code_leads_and_generated_files_end() {
        let paths = [
            "web/authGuard.ts",
            "web/authors.ts",
            "package.json",
            "e2e/smoke.ts",
            "README.md",
            "Cargo.lock",
        ];
        assert_order(&paths, &[]);
        assert_order(&paths, &["Cargo.lock"]);
    }

    #[test]
    fn a_test_follows_the_nearest_code_of_its_name() {
        assert_order(
            &[
                "api/cart.py",
                "tests/api/test_cart.py",
                "src/main/PriceList.java",
                "src/test/PriceListTest.java",
                "src/tax/mod.rs",
                "src/tax/tests.rs",
                "web/cart.ts",
                "web/__snapshots__/cart.test.ts.snap",
                "web/cart.test.ts",
            ],
            &[],
        );
    }

    #[test]
    fn a_test_of_another_name_follows_what_it_imports() {
        let test = ("tests/test_flow.py", "", "from shop.basket import total\n");
        let files = [("shop/basket.py", "", "x\n"), ("shop/stock.py", "", "x\n"), test];
        assert_eq!(ordered(&files, &[]), ["shop/basket.py", "tests/test_flow.py", "shop/stock.py"]);
    }

    #[test]
    fn a_finding_in_a_test_brings_its_code_forward_too() {
        assert_order(&["zone.go", "zone_test.go", "db/migrations/001.sql"], &["zone_test.go"]);
    }

    #[test]
    fn a_small_edit_comes_before_a_large_move() {
        let block: String = (0..30).map(|step| format!("perform_step({step})\n")).collect();
        let files = [("a.py", &*block, ""), ("b.py", "", &*block), ("c.py", "x\n", "y\n")];
        assert_eq!(ordered(&files, &[])[0], "c.py");
    }
}
