//! Lines of a diff. They are drawn plain until their colours come back from the highlighter.

use std::{cell::RefCell, collections::HashMap, ops::Range, sync::Arc};

use ratatui::style::Style;
use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::row::Row;
use crate::{
    domain::change::{DiffLine, FileChange, LineEnding, LineKind},
    render::style::{
        highlight::{CHUNK_LINES, Chunk, ChunkId, LineHighlight},
        printable::Printable,
        theme::Theme,
    },
};

const MOST_CHUNKS: usize = 400;
const TAB_STOP: usize = 4;

/// The highlighted chunks, and those that a frame found missing.
#[derive(Default)]
pub struct Highlights {
    ready: HashMap<ChunkId, Vec<LineHighlight>>,
    wanted: RefCell<Vec<Chunk>>,
}

impl Highlights {
    pub fn insert(&mut self, id: ChunkId, highlights: Vec<LineHighlight>) {
        // What is on screen is asked for again by the next frame.
        if self.ready.len() >= MOST_CHUNKS {
            self.ready.clear();
        }
        self.ready.insert(id, highlights);
    }

    pub fn take_wanted(&mut self) -> Vec<Chunk> {
        self.wanted.take()
    }

    fn of(&self, chunk: Chunk, line: usize) -> Option<&LineHighlight> {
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
    pub highlights: &'a Highlights,
    pub theme: &'a Theme,
    pub query: Option<&'a Regex>,
    /// Columns scrolled out of sight on the left.
    pub shift: usize,
    pub width: usize,
    pub wrap: Option<Wrap>,
}

/// One piece of a wrapped line.
#[derive(Clone, Copy)]
pub struct Wrap {
    pub piece: usize,
    pub stride: usize,
}

/// A line as one row draws it.
pub struct Line<'a> {
    pub text: &'a str,
    /// Its place in the hunk, or else in the new text.
    pub place: Place,
    pub kind: LineKind,
    /// It only came from elsewhere in the change, or went there, and is dimmed.
    pub is_moved: bool,
    /// One in each half of a side-by-side diff, and otherwise two.
    pub numbers: &'a [Option<u32>],
}

#[derive(Clone, Copy)]
pub enum Place {
    InHunk(usize),
    InText(usize),
}

fn digits(file: &FileChange) -> usize {
    let last = file
        .hunks
        .last()
        .map_or(0, |hunk| (hunk.old.start + hunk.old.count).max(hunk.new.start + hunk.new.count));
    last.max(100).ilog10() as usize + 1
}

/// The columns before a line's text.
pub fn gutter_width(file: &FileChange, is_half: bool) -> usize {
    (digits(file) + 1) * if is_half { 1 } else { 2 } + 2
}

/// Each character as it is shown, with its byte and its column.
fn glyphs(text: &str) -> impl Iterator<Item = (usize, Range<usize>, Printable<'_>)> {
    text.grapheme_indices(true).scan(0, |column, (at, grapheme)| {
        let shown =
            Printable::new(if grapheme == "\t" { &"    "[*column % TAB_STOP..] } else { grapheme });
        let start = std::mem::replace(column, *column + shown.as_str().width());
        Some((at, start..*column, shown))
    })
}

/// How wide `text` is shown, counted no further than `most`.
pub fn columns(text: &str, most: usize) -> usize {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return text.len();
    }
    glyphs(text)
        .map(|(_, columns, _)| columns)
        .take_while(|columns| columns.start <= most)
        .last()
        .map_or(0, |last| last.end)
}

impl CodeView<'_> {
    /// Both line numbers, the sign, and the text.
    pub fn line(&self, index: usize) -> Row {
        let line = &self.file.hunks[self.hunk].lines[index];
        let numbers = [
            Some(line.old_number).filter(|_| line.kind != LineKind::Added),
            Some(line.new_number).filter(|_| line.kind != LineKind::Removed),
        ];
        self.draw(&Line {
            text: &line.text,
            place: Place::InHunk(index),
            kind: line.kind,
            is_moved: false,
            numbers: &numbers,
        })
    }

    pub fn draw(&self, line: &Line) -> Row {
        let (ui, diff) = (&self.theme.ui, &self.theme.diff);
        let (background, sign, word) = match line.kind {
            _ if line.is_moved => (ui.muted, Style::new(), None),
            LineKind::Context => (Style::new(), Style::new(), Some(Style::new())),
            LineKind::Added => (diff.added, ui.good, Some(diff.added_word)),
            LineKind::Removed => (diff.removed, ui.bad, Some(diff.removed_word)),
        };
        let piece = self.wrap.map_or(0, |wrap| wrap.piece);
        let numbers: String = line
            .numbers
            .iter()
            .map(|number| self.number(number.filter(|_| piece == 0)) + " ")
            .collect();
        let row = Row::new().on(background).put(numbers, ui.muted).put(line.kind.sign(), sign);
        let row = row.text(if line.is_moved { "·" } else { " " });
        let last = self.wrap.map_or(0, |wrap| {
            columns(line.text, (piece + 2) * wrap.stride).saturating_sub(1) / wrap.stride
        });
        // Beside a longer line, a shorter one has nothing left.
        if piece > last {
            return Row::new();
        }
        let note = match line.place {
            Place::InHunk(index) if piece == last && line.kind != LineKind::Context => {
                self.ending_note(&self.file.hunks[self.hunk].lines[index])
            }
            _ => "",
        };
        self.text(row, line.text, line.place, word).put(note, ui.muted)
    }

    fn number(&self, number: Option<u32>) -> String {
        let digits = digits(self.file);
        format!("{:>digits$}", number.map(|number| number.to_string()).unwrap_or_default())
    }

    /// `word` is the style of changed words. With none, the text is not highlighted at all.
    fn text(&self, mut row: Row, text: &str, place: Place, word: Option<Style>) -> Row {
        let plain = LineHighlight::default();
        let (hunk, index) = match place {
            Place::InHunk(index) => (Some(self.hunk), index),
            Place::InText(index) => (None, index),
        };
        let highlighted = |_| self.highlights.of(Chunk::holding(self.file, hunk, index), index);
        let highlight = word.and_then(highlighted).unwrap_or(&plain);
        let window =
            self.wrap.map_or(self.shift..self.shift + self.width + 1, |Wrap { piece, stride }| {
                piece * stride..(piece + 1) * stride
            });
        // A minified line may be huge, so no more of it is looked at than could be shown.
        let text = &text[..text.floor_char_boundary(window.end * 8)];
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
            let token =
                highlight.token_at(at).map_or(Style::new(), |token| self.theme.token(token));
            token
                .patch(within(&highlight.changed_words, word.unwrap_or_default()))
                .patch(within(&found, self.theme.diff.found))
        };
        let (mut run, mut run_style) = (String::new(), Style::new());
        for (at, columns, shown) in
            glyphs(text).take_while(|(_, columns, _)| columns.start < window.end)
        {
            let style = style_at(at);
            if style != run_style {
                row = row.put(std::mem::take(&mut run), std::mem::replace(&mut run_style, style));
            }
            // Of a wide character that is half scrolled away, a space is left.
            if columns.start >= window.start {
                run += shown.as_str()
            } else if self.wrap.is_none() {
                run += &" ".repeat(columns.end.saturating_sub(window.start))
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
