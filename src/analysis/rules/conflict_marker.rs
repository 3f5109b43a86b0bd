//! The markers that git leaves in a file when it cannot merge it.

use regex::{Regex, regex};

use super::support::{File, Hit, Side, Subject};
use crate::domain::{
    findings::{finding::Finding, rule::Rule},
    path::extension,
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.flag(Rule::ConflictMarker, cue, spot, "Resolve the conflict, and take its markers out.")
}

/// Git puts a label after these two. The line between the sides looks like a heading's underline.
fn marker() -> &'static Regex {
    regex!(r"(?m)^(?:<{7}|>{7}) [^\s<>].*")
}

fn cue(file: &File) -> bool {
    let is_sample = regex!(r"(?:^|/)(?:testdata|_*fixtures_*|_*snapshots_*)/")
        .is_match(&file.new.path)
        || matches!(extension(&file.new.path), "patch" | "diff" | "rej" | "snap" | "golden");
    !is_sample && marker().is_match(&file.new.text)
}

fn spot(side: &Side) -> Vec<Hit> {
    let (mut hits, mut is_inside) = (Vec::new(), false);
    for found in marker().find_iter(&side.text) {
        let opens = found.as_str().starts_with('<');
        // One finding for a conflict, or for the end of one whose start was taken out.
        if (opens || !is_inside) && !is_quoted(side, found) {
            let span = side.span(found.range());
            let message = format!("A merge conflict was left unresolved: {}", side.quote(span));
            hits.push(Hit::new(span, found.as_str(), message));
        }
        is_inside = opens;
    }
    hits
}

/// A manual or a test may show a conflict. Tools that edit by such blocks label them in capitals.
fn is_quoted(side: &Side, found: regex::Match) -> bool {
    let span = side.span(found.range());
    let fences = regex!(r"(?m)^ {0,3}(?:```|~~~)").find_iter(&side.text[..found.start()]).count();
    let is_prose = matches!(extension(&side.path), "md" | "mdx");
    (is_prose && fences % 2 == 1)
        || regex!(r" (?:SEARCH|REPLACE|ORIGINAL|UPDATED)\s*$").is_match(found.as_str())
        || (side.language.is_some()
            && !side.has_errors
            && side.strings.iter().any(|string| string.contains(span)))
}

#[cfg(test)]
mod tests {
    use super::{super::support::testing::*, check};

    fn conflict(ours: &str, theirs: &str) -> String {
        format!("{} HEAD\n{ours}\n=======\n{theirs}\n{} main\n", "<".repeat(7), ">".repeat(7))
    }

    #[test]
    fn finds_a_conflict_in_any_file_and_the_half_of_one() {
        let (code, prose) =
            (conflict("x = 1", "x = 2"), conflict("Ours.", "Theirs.").replace('\n', "\r\n"));
        let half = code.split_once('\n').unwrap().1;
        assert_snapshot!(flagged(
            check,
            [("a.py", &*code), ("README.md", &prose), ("yarn.lock", &code), ("b.py", half)]
        ));
    }

    #[test]
    fn one_that_is_only_shown_is_none() {
        let shown = conflict("a", "b");
        let (fenced, string) =
            (format!("```\n{shown}```\n"), format!("SAMPLE = \"\"\"\n{shown}\"\"\"\n"));
        let lookalikes = [
            ("a.rst", "Install\n=======\n\n>>>>>>> >>>\n"),
            ("guide.md", &*fenced),
            ("test_merge.py", &string),
            ("tests/fixtures/a.txt", &shown),
        ];
        assert_quiet(check, lookalikes);
    }
}
