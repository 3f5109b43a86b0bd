//! A comment that marks work as still to do.

use regex::regex;

use super::support::{File, Hit, Side, Subject};
use crate::{
    domain::findings::{finding::Finding, rule::Rule},
    syntax::model::Span,
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let fix = "Do the work, or track it elsewhere and remove the note.";
    subject.flag(Rule::TodoLeft, cue, spot, fix)
}

fn cue(file: &File) -> bool {
    file.may_mention_in_hunks(regex!("TODO|FIXME|HACK|XXX|PLACEHOLDER"))
}

fn spot(side: &Side) -> Vec<Hit> {
    // A marker opens its note or is followed by a colon. Elsewhere it is only being talked about.
    let marker = regex!(
        r#"(?m)(?:^[ \t/*#!"<@-]*(?:TODO|FIXME|HACK|XXX|PLACEHOLDER)(?:$|[ :(.!])|[ \t](?:TODO|FIXME|HACK|XXX)[:(]).*"#
    );
    let hits = |comment: &Span| {
        let notes = marker.find_iter(side.text_of(*comment)).map(|note| {
            let start = note.end() - note.as_str().trim_start_matches([' ', '\t', '*']).len();
            let span = side.span(comment.start + start..comment.start + note.end());
            Hit::new(
                span,
                note.as_str(),
                format!("A note of work to do was left: {}", side.quote(span)),
            )
        });
        notes.collect::<Vec<_>>()
    };
    side.comments.iter().filter(|_| side.role.is_code()).flat_map(hits).collect()
}

#[cfg(test)]
mod tests {
    use super::{super::support::testing::*, check};

    #[test]
    fn finds_markers_in_comments_only() {
        let cases = [
            ("a.py", "x = 1  # TODO round it\n"),
            ("A.java", "/*\n * Rounds.\n * FIXME(ann): negatives\n */\n"),
            ("a.rb", "# HACK: twice\n"),
        ];
        assert_snapshot!(flagged(check, cases));
        let lookalikes = [
            ("a.go", "package a\nvar marker = \"// TODO: x\"\n"),
            ("a.rs", "// Counts the TODO notes.\n"),
            ("notes.md", "# TODO\n"),
        ];
        assert_quiet(check, lookalikes);
    }
}
