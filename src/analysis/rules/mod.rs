//! Corners cut in the diff. Each rule is one file, and one line of [`RULES`].

mod assertion_weakened;
mod check_suppressed;
mod conflict_marker;
mod dead_code;
mod debug_left;
mod error_swallowed;
mod gate_weakened;
mod hardcoded_text;
mod hardcoded_url;
mod possible_secret;
pub mod secret;
mod stub;
mod support;
mod test_deleted;
mod test_dropped;
pub mod test_edits;
mod test_skipped;
mod test_special_cased;
mod test_vacuous;
mod todo_left;
mod unsafe_pattern;
mod untested_change;

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use rayon::prelude::*;
use support::{File, Subject};

pub use self::{support::Role, test_special_cased::BaseTests};
use crate::{
    domain::{
        change::{Change, FileChange},
        digest::Digest,
        findings::finding::{Finding, distinguish_repeats},
        not_read::NotRead,
        path::extension,
        text::counted,
    },
    syntax::{Source, secrets},
};

const RULES: &[fn(&Subject) -> Vec<Finding>] = &[
    test_deleted::check,
    test_skipped::check,
    test_dropped::check,
    test_special_cased::check,
    assertion_weakened::check,
    test_vacuous::check,
    gate_weakened::check,
    check_suppressed::check,
    stub::check,
    conflict_marker::check,
    todo_left::check,
    debug_left::check,
    error_swallowed::check,
    secret::check,
    possible_secret::check,
    unsafe_pattern::check,
    hardcoded_url::check,
    hardcoded_text::check,
    dead_code::check,
    untested_change::check,
];

/// Runs the rules, and keeps what it parsed for as long as a file stays as it is.
#[derive(Default)]
pub struct Inspector {
    parsed: HashMap<Digest, Arc<File>>,
}

impl Inspector {
    /// Takes the change unmasked. Nothing that it returns shows a secret.
    pub fn inspect(
        &mut self,
        change: &Change,
        base_tests: BaseTests,
    ) -> (Vec<Finding>, Vec<NotRead>) {
        let parse = |change: &Arc<FileChange>| {
            let known =
                self.parsed.get(&change.digest).filter(|f| f.change.status == change.status);
            known.cloned().unwrap_or_else(|| Arc::new(File::of(change)))
        };
        let files: Vec<_> = change.files.par_iter().map(parse).collect();
        self.parsed = files.iter().map(|file| (file.change.digest, file.clone())).collect();
        let subject = Subject::new(&files);
        let mut findings: Vec<_> = RULES.par_iter().flat_map(|rule| rule(&subject)).collect();
        findings.extend(test_special_cased::answers(&subject, base_tests));
        for finding in &mut findings {
            finding.message = secrets::mask(&finding.message).into_owned();
        }
        distinguish_repeats(&mut findings);
        (findings, not_read(&files))
    }

    /// The new text of a file that was last inspected, parsed, unless it holds a secret.
    pub fn parsed(&self, file: &FileChange) -> Option<&Source> {
        let side = &self.parsed.get(&file.digest)?.new;
        (!side.has_secret && side.role != Role::Foreign).then(|| &**side)
    }
}

fn not_read(files: &[Arc<File>]) -> Vec<NotRead> {
    let mut counts = BTreeMap::new();
    for file in
        files.iter().filter(|f| f.change.path.kind().is_source() && !f.change.hunks.is_empty())
    {
        let group = match (file.new.role, file.new.language) {
            (Role::Foreign, _) => {
                ("generated, vendored, minified or sample".to_owned(), "searched only for secrets")
            }
            (_, None) => (
                format!(".{}", extension(&file.change.path)),
                "no grammar for this language; only the plain-text rules were applied",
            ),
            _ => continue,
        };
        *counts.entry(group).or_insert(0) += 1;
    }
    let entry = |((sort, why), count)| {
        NotRead::minor(format!("the syntax of {}", counted(count, &format!("{sort} file"))), why)
    };
    let too_hard = files.iter().filter(|file| file.old.is_too_hard() || file.new.is_too_hard());
    let why = "it is too much work to parse; fix its syntax, or have git ignore it";
    let too_hard = too_hard.map(|file| NotRead::decisive(&file.change.path, why));
    counts.into_iter().map(entry).chain(too_hard).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::diff::change_of;

    const NO_TESTS: BaseTests = &|_| Vec::new();

    #[test]
    fn only_a_file_that_changed_again_is_parsed_again() {
        let mut inspector = Inspector::default();
        let first = change_of(&[("a.py", "", "a = 1\n"), ("b.py", "", "b = 1\n")]);
        inspector.inspect(&first, NO_TESTS);
        let kept = inspector.parsed[&first.files[0].digest].clone();
        inspector
            .inspect(&change_of(&[("a.py", "", "a = 1\n"), ("b.py", "", "b = 2\n")]), NO_TESTS);
        assert!(Arc::ptr_eq(&kept, &inspector.parsed[&first.files[0].digest]));
        assert!(!inspector.parsed.contains_key(&first.files[1].digest));
    }

    #[test]
    fn what_no_grammar_read_is_listed_once_for_each_sort() {
        let todo = "# TODO: round\n";
        let change =
            change_of(&[("a.rb", "", todo), ("b.rb", "", todo), ("vendor/c.py", "", todo)]);
        let (findings, not_read) = Inspector::default().inspect(&change, NO_TESTS);
        insta::assert_snapshot!(crate::analysis::testing::described(&findings));
        assert_eq!(
            not_read.iter().map(|entry| (&*entry.what, entry.decisive)).collect::<Vec<_>>(),
            [
                ("the syntax of 2 .rb files", false),
                ("the syntax of 1 generated, vendored, minified or sample file", false)
            ]
        );
    }

    #[test]
    fn only_what_a_rule_needs_is_parsed_and_only_once() {
        let total = |step: &str| {
            format!("import os\n\ndef total(items):\n    return len(items) + os.{step}\n")
        };
        let test = "def test_a():\n    assert total([]) == 0\n";
        let noisy = total("sep") + "print(total)\n";
        let mut inspector = Inspector::default();
        let mut inspect = |edit: &str| {
            let change = crate::analysis::diff::change_of(&[
                ("noisy.py", &total("sep"), &noisy),
                ("plain.py", &total("sep"), &total(edit)),
                ("test_a.py", test, &format!("{test}    assert total([1]) == 1\n")),
            ]);
            assert_eq!(inspector.inspect(&change, NO_TESTS).0.len(), 1);
            [0, 1].map(|index| inspector.parsed[&change.files[index].digest].clone())
        };
        let ([noisy, plain], [noisy_again, _]) = (inspect("name"), inspect("linesep"));
        assert!(noisy.new.is_parsed() && !plain.new.is_parsed() && !plain.old.is_parsed());
        assert!(Arc::ptr_eq(&noisy, &noisy_again));
    }
}
