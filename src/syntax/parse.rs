//! Fills a [`Source`] from its text, by a grammar where there is one.

use super::{
    Language, Source, assertions, languages,
    model::{Span, inside},
    plain, reader,
};

impl Source {
    pub fn parse(path: &str, text: &str) -> Self {
        let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|offset| offset + 1);
        let mut source = Self {
            language: Language::of(path),
            text: text.to_owned(),
            line_starts: [0].into_iter().chain(breaks).collect(),
            ..Self::default()
        };
        let interpolations =
            reader::read(&mut source, path, languages::visit).unwrap_or_else(|| {
                source.language = None;
                plain::read(&mut source, path);
                Vec::new()
            });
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
