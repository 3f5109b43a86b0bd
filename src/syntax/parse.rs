//! Fills a [`Source`] from its text, by a grammar where there is one.

use tree_sitter::Tree;

use super::{
    Language, Source, assertions, languages,
    model::{Span, inside},
    plain, reader,
    tree::{self, Replaced},
};

impl Source {
    pub fn parse(path: &str, text: &str) -> Self {
        Self::of_tree(path, text, tree::of(path, text).as_ref())
    }

    /// Two versions of one file, which differ only in the `replaced` lines.
    pub fn parse_both(path: &str, (old, new): (&str, &str), replaced: &[Replaced]) -> [Self; 2] {
        let first = tree::of(path, old);
        let before = Self::of_tree(path, old, first.as_ref());
        let second = first.and_then(|first| tree::after(path, first, (old, new), replaced));
        [
            before,
            second.map_or_else(
                || Self::parse(path, new),
                |tree| Self::of_tree(path, new, Some(&tree)),
            ),
        ]
    }

    fn of_tree(path: &str, text: &str, tree: Option<&Tree>) -> Self {
        let parsed = Language::of(path).zip(tree);
        let mut source = Self {
            language: parsed.map(|(language, _)| language),
            text: text.to_owned(),
            line_starts: tree::line_starts(text),
            ..Self::default()
        };
        let mut interpolations = Vec::new();
        match parsed {
            Some(parsed) => {
                interpolations = reader::read(&mut source, path, text, parsed, languages::visit)
            }
            None => plain::read(&mut source, path),
        }
        // These are the long lists, and every changed file's are held at once.
        source.references.shrink_to_fit();
        source.calls.shrink_to_fit();
        source.strings.shrink_to_fit();
        source.blank(&interpolations);
        assertions::complete(&mut source);
        source
    }

    fn blank(&mut self, interpolations: &[Span]) {
        let wipe = |bytes: &mut [u8]| {
            bytes.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        };
        let mut bytes = self.text.clone().into_bytes();
        self.comments.iter().for_each(|comment| wipe(&mut bytes[comment.start..comment.end]));
        self.uncommented = String::from_utf8_lossy(&bytes).into_owned();
        // A string inside an interpolation comes after the one around it, and is wiped anew.
        for string in self.strings.iter().filter(|string| string.end - string.start > 1) {
            wipe(&mut bytes[string.start..string.end]);
            (bytes[string.start], bytes[string.end - 1]) = (b'"', b'"');
            for &Span { start, end, .. } in inside(interpolations, *string) {
                bytes[start..end].copy_from_slice(&self.uncommented.as_bytes()[start..end]);
            }
        }
        self.code = String::from_utf8_lossy(&bytes).into_owned();
    }
}
