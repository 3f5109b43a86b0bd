//! Requirements that open with their id: in an item, a heading, a line or a table's first cell.

use regex::{Regex, regex};

use super::{
    document::{Document, outline, until},
    reading::Reading,
};
use crate::{
    domain::spec::requirement::RequirementId,
    formats::markdown::{Block, BlockKind},
};

/// Splits a text that opens with an id into that id and the rest.
pub(super) type Definition = fn(&str) -> Option<(RequirementId, &str)>;

/// A [`Definition`] for the ids that `id` matches.
pub(super) fn split<'a>(id: &Regex, text: &'a str) -> Option<(RequirementId, &'a str)> {
    let text = text.trim_start_matches([' ', '*', '[']);
    let found = id.find(text)?;
    let rest = &text[found.end()..];
    let gap = regex!(r"^[*\]]*(?:[:：—–]|[.)]?(?:\s|$))[\s*—–:-]*").find(rest).map(|gap| gap.end());
    let gap = gap.or(rest.starts_with('（').then_some(0))?;
    Some((found.as_str().into(), rest[gap..].trim()))
}

struct Candidate<'a> {
    id: RequirementId,
    text: String,
    block: &'a Block,
    details: &'a [Block],
}

impl Candidate<'_> {
    /// "FR-003 was reworded" may be all the definition there is, but yields to any other.
    fn reads_as_mention(&self) -> bool {
        self.block.is_item() && regex!(r"^[\w.-]*\w [a-z]").is_match(&self.block.text)
    }
}

pub(super) fn define_all(document: &Document, definition: Definition, reading: &mut Reading) {
    let mut header: &[String] = &[];
    let mut found = Vec::new();
    for (block, held) in outline(&document.blocks) {
        match &block.kind {
            BlockKind::Row { cells, is_header: true } => header = cells,
            BlockKind::Row { cells, .. } => found.extend(in_row(block, header, cells, definition)),
            BlockKind::Item { .. } | BlockKind::Heading(_) => {
                found.extend(in_opening(block, held, definition));
            }
            BlockKind::Paragraph => found.extend(in_lines(block, definition)),
            BlockKind::Code { .. } => {}
        }
    }
    for candidate in &found {
        let is_better = |other: &Candidate| other.id == candidate.id && !other.reads_as_mention();
        if !(candidate.reads_as_mention() && found.iter().any(is_better)) {
            let Candidate { id, text, block, details } = candidate;
            reading.define(id.clone(), text, document, (block, details));
        }
    }
}

/// The ids of a table of flows, like an id with a label after it, name flows and define nothing.
fn in_row<'a>(
    block: &'a Block,
    header: &[String],
    cells: &[String],
    definition: Definition,
) -> Option<Candidate<'a>> {
    let (id, label) = definition(cells.first()?)?;
    if !label.is_empty() || regex!("(?i)flow").is_match(header.first()?) {
        return None;
    }
    let describes =
        |title: &String| regex!("(?i)requirement|description|statement").is_match(title);
    let column = 1 + header.iter().skip(1).position(describes).unwrap_or(0);
    Some(Candidate { id, text: cells.get(column)?.clone(), block, details: &[] })
}

fn in_opening<'a>(
    block: &'a Block,
    held: &'a [Block],
    definition: Definition,
) -> Option<Candidate<'a>> {
    let (id, text) = definition(&block.text)?;
    let defines = |next: &Block| definition(&next.text).is_some();
    let details = until(held, |next| {
        next.is_code() || matches!(next.kind, BlockKind::Row { .. }) || defines(next)
    });
    // A heading such as "F1 Kickoff", with F1.1 below it, only groups requirements.
    let is_group = !block.is_item() && details.is_empty() && held.iter().any(defines);
    (!is_group).then(|| Candidate { id, text: text.to_owned(), block, details })
}

/// Prose wraps at any word, so only a paragraph that opens with an id and a colon or dash counts.
fn in_lines(block: &Block, definition: Definition) -> Vec<Candidate<'_>> {
    let is_set_off =
        |line: &&str| regex!(r"^[\w.-]+(?: ?\([^()]*\))?(?:[:：]| [—–-] )").is_match(line);
    let mut found: Vec<Candidate> = Vec::new();
    for line in block.text.lines() {
        match (Some(line).filter(is_set_off).and_then(definition), found.last_mut()) {
            (Some((id, text)), _) => {
                found.push(Candidate { id, text: text.to_owned(), block, details: &[] });
            }
            (None, Some(last)) => last.text.extend([" ", line]),
            (None, None) => break,
        }
    }
    found
}
