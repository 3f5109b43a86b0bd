//! Markdown flattened into a list of blocks, which is all that specs and checkpoints need.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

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
        flattener.take(event, line);
    }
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
    fn take(&mut self, event: Event, line: u32) {
        match event {
            Event::Start(Tag::BlockQuote(_) | Tag::MetadataBlock(_)) => self.skipped_depth += 1,
            Event::End(TagEnd::BlockQuote(_) | TagEnd::MetadataBlock(_)) => self.skipped_depth -= 1,
            _ if self.skipped_depth > 0 => {}
            Event::Start(tag) => self.start(tag, line),
            Event::End(TagEnd::List(_)) => self.list_depth -= 1,
            Event::Text(text) | Event::InlineHtml(text) => self.write(&text),
            Event::Code(code) => self.write(&format!("`{code}`")),
            Event::SoftBreak | Event::HardBreak => self.write("\n"),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag, line: u32) {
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
        self.blocks.push(Block { kind, text: String::new(), line });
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
