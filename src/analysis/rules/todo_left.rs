//! A comment that marks work as still to do.

use regex::regex;

use super::support::{File, Hit, Side, Spotter, Subject};
use crate::{
    domain::{finding::Finding, rule::Rule},
    syntax::model::Span,
};

const SPOTTER: Spotter = Spotter { cue, spot };

pub fn check(subject: &Subject) -> Vec<Finding> {
    subject.flag(Rule::TodoLeft, SPOTTER, "Do the work, or track it elsewhere and remove the note.")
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
            let span = side.span(comment.start + note.start()..comment.start + note.end());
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
    use super::{super::support::assert_on_new_files, check};

    #[test]
    fn finds_markers_in_comments_only() {
        assert_on_new_files(
            check,
            &[
                ("a.py", "x = 1  # TODO round it\n", "LOW"),
                ("A.java", "/*\n * Rounds.\n * FIXME(ann): negatives\n */\n", "LOW"),
                ("a.rb", "# HACK: twice\n", "LOW"),
                ("a.go", "package a\nvar marker = \"// TODO: x\"\n", ""),
                ("a.rs", "// Counts the TODO notes.\n", ""),
                ("notes.md", "# TODO\n", ""),
            ],
        );
    }
}
