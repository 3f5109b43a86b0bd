//! The tests that one run is limited to, in the terms that runners take.

use std::collections::BTreeSet;

/// Rewrites a command that starts a runner, so that it names every test, goes on after a failure,
/// and runs no more than it must to cover a selection.
pub type Rewrite = fn(command: &str, only: Option<&Selection>) -> String;

/// More would make a command line too long for some systems.
const MOST_WORDS: usize = 300;

#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// Without their suites and parameters.
    pub titles: BTreeSet<String>,
    /// Empty if the runner does not say where each is.
    pub files: BTreeSet<String>,
    /// Those whose tests are all outside it.
    pub other_files: BTreeSet<String>,
}

impl Selection {
    pub fn has_few_titles(&self) -> bool {
        self.titles.len() <= MOST_WORDS
    }
}

/// Each with a space before it. Too many give none, and so limit nothing.
pub fn quoted(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quote = |word: &str| Some(format!(" {}", shlex::try_quote(word).ok()?));
    let words: Option<Vec<_>> = words.into_iter().map(|word| quote(word.as_ref())).collect();
    words.filter(|words| words.len() <= MOST_WORDS).unwrap_or_default().concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tests_name_stays_text_in_a_command() {
        let name = "it's $(rm -r .); `x`";
        assert_eq!(shlex::split(&quoted([name, "b"])).unwrap(), [name, "b"]);
        assert_eq!(quoted(vec!["a"; MOST_WORDS + 1]), "");
    }
}
