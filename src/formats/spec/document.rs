//! One Markdown file of a spec, and the blocks that belong to a heading or an item.

use regex::regex;

use crate::{
    domain::{location::Location, path::file_name},
    formats::markdown::{self, Block},
};

pub struct SpecFile {
    /// Relative to the worktree's root if the spec is inside it.
    pub path: String,
    pub text: String,
}

pub(super) struct Document<'a> {
    pub path: &'a str,
    pub source: &'a str,
    pub blocks: Vec<Block>,
    /// Whether some dialect defines requirements in a file of this name.
    pub is_marker: bool,
}

impl<'a> Document<'a> {
    pub fn parse(file: &'a SpecFile, is_marker: bool) -> Self {
        Self {
            path: &file.path,
            source: &file.text,
            blocks: markdown::blocks(&file.text),
            is_marker,
        }
    }

    /// Written by the agent after the work, so it plans nothing.
    pub fn is_report(&self) -> bool {
        file_name(self.path).eq_ignore_ascii_case("conformance.md")
    }

    pub fn at(&self, block: &Block) -> Location {
        Location::new(self.path, block.line)
    }

    /// Each heading with everything under it.
    pub fn sections(&self) -> impl Iterator<Item = (&Block, &[Block])> {
        outline(&self.blocks).filter(|(block, _)| block.heading_level().is_some())
    }
}

/// Each block with those that it holds.
pub(super) fn outline(blocks: &[Block]) -> impl Iterator<Item = (&Block, &[Block])> {
    blocks.iter().enumerate().map(|(index, block)| (block, held_by(block, &blocks[index + 1..])))
}

/// A heading's section, or what is nested in an item.
pub(super) fn held_by<'a>(owner: &Block, following: &'a [Block]) -> &'a [Block] {
    until(following, |block| match owner.heading_level() {
        Some(level) => block.heading_level().is_some_and(|other| other <= level),
        None => !owner.is_item() || block.nesting < owner.nesting + usize::from(block.is_item()),
    })
}

pub(super) fn until(blocks: &[Block], ends: impl Fn(&Block) -> bool) -> &[Block] {
    &blocks[..blocks.iter().position(ends).unwrap_or(blocks.len())]
}

pub(super) fn before_subheadings(section: &[Block]) -> &[Block] {
    until(section, |block| block.heading_level().is_some())
}

/// `opening` and the blocks' text on one line, so that wrapping makes no difference.
pub(super) fn joined(opening: &str, blocks: &[Block]) -> String {
    let texts = [opening].into_iter().chain(blocks.iter().map(|block| block.text.as_str()));
    let line = texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    // A stray `**` is broken emphasis, except in a code span or a glob.
    regex!(r"(`[^`]*`|/\*\*|\*\*/)|\*\*").replace_all(&line, "$1").into_owned()
}
