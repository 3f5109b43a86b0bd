//! The requirements that a spec itself marks as removed or deferred.

use regex::regex;

use super::{
    document::{Document, held_by},
    non_goals,
};
use crate::{
    domain::spec::requirement::{Requirement, RequirementId, Spec},
    formats::markdown::Block,
};

pub(super) fn among(documents: &[Document], spec: &Spec) -> Vec<RequirementId> {
    let mut withdrawn = Vec::new();
    for document in documents {
        let (blocks, left_out) = (&document.blocks, non_goals::among(&document.blocks));
        let lines: Vec<&str> = document.source.lines().collect();
        let is_here = |found: &&Requirement| *found.location.file == *document.path;
        for requirement in spec.requirements.iter().filter(is_here) {
            let line = requirement.location.line;
            let Some(index) = blocks.iter().rposition(|block| block.line <= line) else { continue };
            let source = lines.get((line as usize).wrapping_sub(1)).copied().unwrap_or_default();
            if left_out[index]
                || is_marked(source)
                || has_status(&requirement.text)
                || is_under_mark(blocks, index)
            {
                withdrawn.push(requirement.id.clone());
            }
        }
    }
    withdrawn
}

/// Whether a heading above block `index` withdraws all that it holds.
fn is_under_mark(blocks: &[Block], index: usize) -> bool {
    let title = regex!(
        r"(?i)^[\W\d]*(?:removed|deferred|withdrawn|postponed|dropped)(?: requirements?)?\W*$"
    );
    blocks[..index].iter().enumerate().any(|(at, block)| {
        block.heading_level().is_some()
            && (title.is_match(&block.text) || is_marked(&block.text))
            && at + held_by(block, &blocks[at + 1..]).len() >= index
    })
}

/// "(deferred)", "[REMOVED]", "F3 Deferred: …", a table's cell, or a line that is struck through.
/// "Deferred payments are listed" is a requirement like any other.
fn is_marked(line: &str) -> bool {
    regex!(
        r"(?ix) [(\[|] [\s*_]* (?:removed|deferred|withdrawn|postponed|dropped|out\ of\ scope)
                  (?:\ (?:to|until|in)\ [^)\]|]{1,30} | :[^)\]|]*)? [\s*_]* [)\]|]
        | ^\W* (?:[\w.-]*\d\W+)? (?:removed|deferred|withdrawn|postponed) [*_]* (?::|\.?\s*$|\ [—–])
        | \ [—–-]\ [*_]* (?:removed|deferred|withdrawn|postponed) (?:\ (?:to|until)\ .{1,30})? [*_.\s]*$
        | ^\W* (?:[\w.-]*\d\W*)? ~~.+~~ [^\w]* (?:\(.*\))? \W*$"
    )
    .is_match(line)
}

fn has_status(text: &str) -> bool {
    regex!(r"\bStatus: *(?i:removed|deferred|withdrawn|postponed)\b").is_match(text)
}

#[cfg(test)]
mod tests {
    use crate::formats::spec::testing::spec;

    fn withdrawn(path: &str, text: &str) -> String {
        let ids = spec(&[(path, text)]).withdrawn;
        ids.iter().map(|id| id.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_mark_withdraws_and_a_word_in_the_sentence_does_not() {
        let text = "- F1 Deferred payments are listed.\n- F2 Mail is sent. (deferred to v2)\n\
                    - F3 ~~Prices are in euros.~~\n- F4 An item can be removed.\n\
                    - F5 **Removed:** fax.\n- F6 The limit is ~~5~~ 10 a day.\n\n\
                    ## Deferred\n- F7 Print.\n\n## More\n- F8 Export.\n";
        assert_eq!(withdrawn("requirements.md", text), "F2 F3 F5 F7");
    }

    #[test]
    fn an_openspec_change_withdraws_what_it_removes() {
        let text = "## REMOVED Requirements\n### Requirement: Fax\n**Reason**: unused\n\
                    ## ADDED Requirements\n### Requirement: Mail\nIt SHALL send.\n";
        assert_eq!(withdrawn("specs/a/spec.md", text), "Fax");
    }
}
