//! What the rules share: the parsed change, and ways to compare its two sides.

mod file;
mod introduced;
mod lineage;
mod product;
mod role;
pub mod tokens;

use std::sync::Arc;
use std::{sync::OnceLock, thread};

use rayon::prelude::*;

pub use file::{File, Side};
pub use introduced::{Hit, Spotter};
pub use lineage::{Fate, Lineage, PlacedTest};
pub use product::ProductChange;
pub use role::Role;

/// The whole change.
pub struct Subject<'a> {
    pub files: &'a [Arc<File>],
    /// Those that may hold tests, parsed.
    pub tested: Vec<&'a File>,
    pub lineage: Lineage<'a>,
    product: OnceLock<ProductChange<'a>>,
}

impl<'a> Subject<'a> {
    pub fn new(files: &'a [Arc<File>]) -> Self {
        let tested: Vec<&File> =
            files.iter().filter(|file| file.may_hold_tests).map(|file| &**file).collect();
        tested.par_iter().for_each(|file| file.prepare());
        let lineage = Lineage::of(&tested);
        Self { files, tested, lineage, product: OnceLock::new() }
    }

    /// It needs every file parsed, so it waits until a rule has a test to account for.
    pub fn product(&self) -> &ProductChange<'a> {
        self.product.get_or_init(|| {
            // Not on rayon's threads: one of them could take up a rule that then waits for this very value.
            let shares =
                self.files.chunks(self.files.len().div_ceil(rayon::current_num_threads()).max(1));
            thread::scope(|scope| {
                shares.for_each(|share| {
                    drop(scope.spawn(|| share.iter().for_each(|file| file.prepare())))
                })
            });
            ProductChange::of(self.files)
        })
    }
}

/// The severities of what one rule finds in a change of the given `(path, old, new)` texts.
#[cfg(test)]
pub fn verdict(
    check: fn(&Subject) -> Vec<crate::domain::finding::Finding>,
    files: &[(&str, &str, &str)],
) -> String {
    let change = crate::analysis::diff::change_of(files);
    let files: Vec<_> = change.files.iter().map(|file| Arc::new(File::of(file))).collect();
    let findings = check(&Subject::new(&files));
    assert!(findings.iter().all(|finding| finding.hunk.is_some() && !finding.evidence.is_empty()));
    findings.iter().map(|finding| finding.severity.name()).collect::<Vec<_>>().join(" ")
}

/// Checks what one rule finds in each `(path, text, severities)` as a new file.
#[cfg(test)]
pub fn assert_on_new_files(
    check: fn(&Subject) -> Vec<crate::domain::finding::Finding>,
    cases: &[(&str, &str, &str)],
) {
    for (path, text, expected) in cases {
        assert_eq!(verdict(check, &[(path, "", text)]), *expected, "{path}: {text}");
    }
}
