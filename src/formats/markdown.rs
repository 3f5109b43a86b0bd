//! Markdown flattened into a list of blocks, which is all that specs and checkpoints need.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex::regex;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum BlockKind {
    Heading(usize),
    Paragraph,
    /// A list item's own text. The outermost list has depth 1.
    Item {
        depth: usize,
    },
    Row {
        cells: Vec<String>,
        is_header: bool,
    },
    Code {
        language: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    pub kind: BlockKind,
    /// Without emphasis. Code spans keep their backticks, and lines their breaks.
    pub text: String,
    pub line: u32,
    /// How many lists it stands in.
    pub nesting: usize,
    /// The number written before an item of an ordered list.
    pub number: Option<u32>,
    /// `None` unless it is an item with a box.
    pub is_ticked: Option<bool>,
}

impl Block {
    pub fn heading_level(&self) -> Option<usize> {
        match self.kind {
            BlockKind::Heading(level) => Some(level),
            _ => None,
        }
    }

    pub fn is_item(&self) -> bool {
        matches!(self.kind, BlockKind::Item { .. })
    }

    pub fn is_code(&self) -> bool {
        matches!(self.kind, BlockKind::Code { .. })
    }

    /// Task lists use boxes that Markdown does not know: `[ ]*` is optional, `[-]` under way.
    fn take_unusual_box(&mut self) {
        let found = regex!(r"^\[([ xX~/-])\]\*?\s*").captures(&self.text);
        if let Some(found) = found.filter(|_| self.is_item()) {
            self.is_ticked = Some(found[1].eq_ignore_ascii_case("x"));
            self.text = self.text[found[0].len()..].to_owned();
        }
    }
}

/// Quotations, HTML and front matter are left out.
pub fn blocks(markdown: &str) -> Vec<Block> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let line_starts: Vec<usize> = memchr::memchr_iter(b'\n', markdown.as_bytes()).collect();
    let mut flattener = Flattener::default();
    for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
        let line = line_starts.partition_point(|&end| end < range.start) as u32 + 1;
        flattener.take(event, line, &markdown[range]);
    }
    flattener.blocks.iter_mut().for_each(Block::take_unusual_box);
    flattener.blocks
}

/// The contents of the code spans in a block's text.
pub fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

#[derive(Default)]
struct Flattener {
    blocks: Vec<Block>,
    list_depth: usize,
    skipped_depth: usize,
}

impl Flattener {
    fn take(&mut self, event: Event, line: u32, source: &str) {
        match event {
            Event::Start(Tag::BlockQuote(_) | Tag::MetadataBlock(_)) => self.skipped_depth += 1,
            Event::End(TagEnd::BlockQuote(_) | TagEnd::MetadataBlock(_)) => self.skipped_depth -= 1,
            _ if self.skipped_depth > 0 => {}
            Event::Start(tag) => self.start(tag, line, source),
            Event::TaskListMarker(is_ticked) => {
                if let Some(item) = self.blocks.last_mut() {
                    item.is_ticked = Some(is_ticked);
                }
            }
            Event::End(TagEnd::List(_)) => self.list_depth -= 1,
            Event::Text(text) | Event::InlineHtml(text) => self.write(&text),
            Event::Code(code) => self.write(&format!("`{code}`")),
            Event::SoftBreak | Event::HardBreak => self.write("\n"),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag, line: u32, source: &str) {
        let marker = source.trim_start().split(['.', ')']).next().filter(|_| tag == Tag::Item);
        let number = marker.and_then(|digits| digits.parse().ok());
        let kind = match (tag, self.blocks.last_mut()) {
            (Tag::List(_), _) => return self.list_depth += 1,
            (Tag::TableCell, Some(Block { kind: BlockKind::Row { cells, .. }, text, .. })) => {
                text.push(' ');
                return cells.push(String::new());
            }
            (Tag::Paragraph, Some(Block { kind: BlockKind::Item { depth }, text, .. }))
                if *depth == self.list_depth =>
            {
                return text.extend((!text.is_empty()).then_some('\n'));
            }
            (Tag::Paragraph, _) => BlockKind::Paragraph,
            (Tag::Heading { level, .. }, _) => BlockKind::Heading(level as usize),
            (Tag::Item, _) => BlockKind::Item { depth: self.list_depth },
            (Tag::TableHead, _) => BlockKind::Row { cells: Vec::new(), is_header: true },
            (Tag::TableRow, _) => BlockKind::Row { cells: Vec::new(), is_header: false },
            (Tag::CodeBlock(CodeBlockKind::Fenced(language)), _) => {
                BlockKind::Code { language: language.to_lowercase() }
            }
            (Tag::CodeBlock(CodeBlockKind::Indented), _) => {
                BlockKind::Code { language: String::new() }
            }
            _ => return,
        };
        let (text, nesting) = (String::new(), self.list_depth);
        self.blocks.push(Block { kind, text, line, nesting, number, is_ticked: None });
    }

    fn write(&mut self, text: &str) {
        let Some(block) = self.blocks.last_mut() else { return };
        block.text.push_str(text);
        if let BlockKind::Row { cells, .. } = &mut block.kind
            && let Some(cell) = cells.last_mut()
        {
            cell.push_str(text);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flattens_with_line_numbers() {
        let found =
            blocks("# T\n\n> quoted\n\n- [x] **a** `b`\n  c\n\n  - d\n\n| x | y |\n|-|-|\n");
        let seen: Vec<_> = found.iter().map(|block| (block.line, block.text.trim())).collect();
        assert_eq!(seen, [(1, "T"), (5, "a `b`\nc"), (8, "d"), (10, "x y")]);
        assert_eq!(found[2].kind, BlockKind::Item { depth: 2 });
    }
}
