//! Requirements that open with their id: in an item, a heading or a table's first cell.

use regex::regex;

use super::{
    document::{Document, outline, until},
    reading::Reading,
};
use crate::{domain::requirement::RequirementId, formats::markdown::BlockKind};

/// Splits a text that opens with an id into that id and the rest.
pub(super) type Definition = fn(&str) -> Option<(RequirementId, &str)>;

pub(super) fn define_all(document: &Document, definition: Definition, reading: &mut Reading) {
    let mut in_flow_table = false;
    for (block, held) in outline(&document.blocks) {
        match &block.kind {
            BlockKind::Row { cells, is_header: true } => {
                in_flow_table = cells.first().is_some_and(|cell| regex!("(?i)flow").is_match(cell));
            }
            // A label after the id in the first cell names a flow; it defines nothing.
            BlockKind::Row { cells, .. } if !in_flow_table => {
                if let [first, text, ..] = &cells[..]
                    && let Some((id, "")) = definition(first)
                {
                    reading.define(id, text, document, (block, &[]));
                }
            }
            BlockKind::Item { .. } | BlockKind::Heading(_) => {
                let Some((id, text)) = definition(&block.text) else { continue };
                let details = until(held, |next| {
                    !(next.is_item() || next.kind == BlockKind::Paragraph)
                        || definition(&next.text).is_some()
                });
                // A heading such as "F1 Kickoff", with F1.1 below it, only groups requirements.
                if block.is_item() || !details.is_empty() {
                    reading.define(id, text, document, (block, details));
                }
            }
            _ => {}
        }
    }
}
