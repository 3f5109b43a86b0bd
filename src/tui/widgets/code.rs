//! Lines of a diff. They are drawn plain until their colours come back from the highlighter.

use std::{cell::RefCell, collections::HashMap, ops::Range, sync::Arc};

use ratatui::style::Style;
use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::row::Row;
use crate::{
    domain::change::{DiffLine, FileChange, LineEnding, LineKind},
    render::{
        highlight::{CHUNK_LINES, Chunk, ChunkId, LineLook},
        printable::Printable,
        theme::Theme,
    },
};

const MOST_CHUNKS: usize = 400;
const TAB_STOP: usize = 4;

/// The highlighted chunks, and those that a frame found missing.
#[derive(Default)]
pub struct Looks {
    ready: HashMap<ChunkId, Vec<LineLook>>,
    wanted: RefCell<Vec<Chunk>>,
}

impl Looks {
    pub fn insert(&mut self, id: ChunkId, looks: Vec<LineLook>) {
        // What is on screen is asked for again by the next frame.
        if self.ready.len() >= MOST_CHUNKS {
            self.ready.clear();
        }
        self.ready.insert(id, looks);
    }

    pub fn take_wanted(&mut self) -> Vec<Chunk> {
        self.wanted.take()
    }

    fn of(&self, chunk: Chunk, line: usize) -> Option<&LineLook> {
        let ready = self.ready.get(&chunk.id);
        let mut wanted = self.wanted.borrow_mut();
        if ready.is_none() && wanted.iter().all(|known| known.id != chunk.id) {
            wanted.push(chunk);
        }
        ready?.get(line % CHUNK_LINES)
    }
}

#[derive(Clone, Copy)]
pub struct CodeView<'a> {
    pub file: &'a Arc<FileChange>,
    pub hunk: usize,
    pub looks: &'a Looks,
    pub theme: &'a Theme,
    pub query: Option<&'a Regex>,
    /// Columns scrolled out of sight on the left.
    pub shift: usize,
    pub width: usize,
}

impl CodeView<'_> {
    /// Both line numbers, the sign, and the text.
    pub fn line(&self, index: usize) -> Row {
        let line = &self.file.hunks[self.hunk].lines[index];
        let (ui, diff) = (&self.theme.ui, &self.theme.diff);
        let (ground, sign, word) = match line.kind {
            LineKind::Context => (Style::new(), Style::new(), Style::new()),
            LineKind::Added => (diff.added, ui.good, diff.added_word),
            LineKind::Removed => (diff.removed, ui.bad, diff.removed_word),
        };
        let numbers = format!(
            "{} {} ",
            self.number(Some(line.old_number).filter(|_| line.kind != LineKind::Added)),
            self.number(Some(line.new_number).filter(|_| line.kind != LineKind::Removed)),
        );
        let row =
            Row::new().on(ground).put(numbers, ui.muted).put(line.kind.sign(), sign).text(" ");
        self.text(row, index, word).put(self.ending_note(line), ui.muted)
    }

    /// The line as one version of the file has it, with no sign of what changed.
    pub fn line_of_version(&self, index: usize, number: u32) -> Row {
        self.text(
            Row::new().put(format!("{}  ", self.number(Some(number))), self.theme.ui.muted),
            index,
            Style::new(),
        )
    }

    fn number(&self, number: Option<u32>) -> String {
        let last = self.file.hunks.last().map_or(0, |hunk| {
            (hunk.old.start + hunk.old.count).max(hunk.new.start + hunk.new.count)
        });
        let digits = last.max(100).ilog10() as usize + 1;
        format!("{:>digits$}", number.map(|number| number.to_string()).unwrap_or_default())
    }

    fn text(&self, mut row: Row, index: usize, word: Style) -> Row {
        let text = &*self.file.hunks[self.hunk].lines[index].text;
        let plain = LineLook::default();
        let look =
            self.looks.of(Chunk::holding(self.file, self.hunk, index), index).unwrap_or(&plain);
        // A minified line may be huge, so no more of it is looked at than could be shown.
        let text = &text[..text.floor_char_boundary((self.shift + self.width) * 8)];
        let found: Vec<Range<usize>> = self
            .query
            .iter()
            .flat_map(|query| query.find_iter(text))
            .map(|found| found.range())
            .collect();
        let style_at = |at: usize| {
            let within = |ranges: &[Range<usize>], style| {
                if ranges.iter().any(|range| range.contains(&at)) { style } else { Style::new() }
            };
            let token = look.tokens.iter().find(|(range, _)| range.contains(&at));
            let token = token.map_or(Style::new(), |(_, token)| self.theme.token(*token));
            token
                .patch(within(&look.changed_words, word))
                .patch(within(&found, self.theme.diff.found))
        };
        let (mut column, mut run, mut run_style) = (0, String::new(), Style::new());
        for (at, grapheme) in text.grapheme_indices(true) {
            let shown = Printable::new(if grapheme == "\t" {
                &"    "[column % TAB_STOP..]
            } else {
                grapheme
            });
            let start = column;
            column += shown.as_str().width();
            if start > self.shift + self.width {
                break;
            }
            let style = style_at(at);
            if style != run_style {
                row = row.put(std::mem::take(&mut run), std::mem::replace(&mut run_style, style));
            }
            // Of a wide character that is half scrolled away, a space is left.
            if start >= self.shift {
                run += shown.as_str()
            } else {
                run += &" ".repeat(column.saturating_sub(self.shift))
            }
        }
        row.put(run, run_style)
    }

    /// A change of line ending would otherwise look like no change at all.
    fn ending_note(&self, line: &DiffLine) -> &'static str {
        let starts_with_crlf = |text: &str| {
            text.bytes().take(400).take_while(|byte| *byte != b'\n').last() == Some(b'\r')
        };
        match line.ending {
            _ if line.kind == LineKind::Context => "",
            LineEnding::Missing => "  (no final newline)",
            LineEnding::CrLf
                if !(starts_with_crlf(&self.file.old_text)
                    && starts_with_crlf(&self.file.new_text)) =>
            {
                "␍"
            }
            LineEnding::CrLf | LineEnding::Lf => "",
        }
    }
}
