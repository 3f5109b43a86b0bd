//! Which blocks of a document say what the spec leaves out, defers or forbids.

use regex::regex;

use super::document::{held_by, until};
use crate::formats::markdown::{Block, BlockKind};

/// One answer for each block.
pub(super) fn among(blocks: &[Block]) -> Vec<bool> {
    let mut marks = vec![false; blocks.len()];
    for (index, block) in blocks.iter().enumerate().filter(|(_, block)| !block.is_code()) {
        let following = &blocks[index + 1..];
        let opens = is_label(block.text.lines().next().unwrap_or_default());
        let last_line = block.text.lines().last().unwrap_or_default();
        let leads_list = is_label(last_line) && (opens || last_line.ends_with([':', '：']));
        let count = match block.kind {
            // The title names the feature, whatever words it uses.
            BlockKind::Heading(1) if index == 0 => continue,
            BlockKind::Heading(_) | BlockKind::Item { .. } if opens => {
                held_by(block, following).len()
            }
            BlockKind::Paragraph | BlockKind::Item { .. } if leads_list => list_after(following),
            BlockKind::Row { is_header: true, .. } if opens => {
                until(following, |row| !matches!(row.kind, BlockKind::Row { is_header: false, .. }))
                    .len()
            }
            _ => 0,
        };
        marks[index] |= opens;
        marks[index + 1..][..count].fill(true);
    }
    marks
}

/// The length of the list that these blocks start with. Without a blank line before it, the next
/// label is parsed as the end of the last item.
fn list_after(blocks: &[Block]) -> usize {
    let list = until(blocks, |block| block.nesting == 0);
    let ends_in_label = |block: &Block| {
        block.text.contains('\n') && regex!(r"\n[^\n]{1,24}[:：]$").is_match(&block.text)
    };
    list.iter().position(ends_in_label).map_or(list.len(), |last| last + 1)
}

/// "Out of scope", or "Non-goals: …", but not "Goals / Non-goals" or "Deferred loading".
fn is_label(line: &str) -> bool {
    regex!(
        r"(?ix)^[\W\d]*(?:(?:explicit(?:ly)?|what(?:\ is|'s))\ )?
        (?: non[\ -]?goals? | out[\ -]of[\ -](?:scope|boundary) | not\ in\ scope | not\ included
          | deferred(?:\ (?:items|work|features|scope|(?:to|by)\ [\w\ .]+))? | exclusions
          | future\ (?:work|enhancements?|considerations?|improvements?|extensions?)
          | (?:cannot|do\ not|must\ not)\ touch | forbidden | won't\ (?:do|have)
          | what\ we(?:'re|\ are)\ not\ doing
          | 非目標 | 非ゴール | 対象外 | スコープ外 | 範囲外 | やらないこと | 非目标 | 范围外 )
        (?:\ (?:items|for\ [\w\ .]+))? [\s*]*(?:$|[:：(（/&—–]|-\ |and\ )"
    )
    .is_match(line)
}

/// Whether a block is only such a label, with nothing of its own to say.
pub(super) fn is_bare_label(block: &Block) -> bool {
    is_label(&block.text) && !regex!(r"[:：—–\n]\s*\S").is_match(&block.text)
}
