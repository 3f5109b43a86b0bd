//! Syntax colours and changed words, for a few lines at a time. It is too slow for a whole diff,
//! and for the drawing thread.

use std::{ops::Range, sync::Arc};

use syntect::{
    easy::ScopeRangeIterator,
    parsing::{ParseState, Scope, ScopeStack, SyntaxReference, SyntaxSet},
};

use crate::{
    analysis::word_diff,
    domain::{
        change::{DiffLine, FileChange, LineKind},
        digest::Digest,
        path::extension,
    },
};

pub const CHUNK_LINES: usize = 48;
/// One line is one call that cannot be cancelled, so a minified file is shown plain.
const LONGEST_LINE: usize = 2000;
/// How far above a chunk parsing may start, to learn whether it begins inside a string or comment.
const LOOK_BACK: usize = 300;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token {
    Keyword,
    String,
    Comment,
    Constant,
    Function,
    Kind,
}

/// The first that matches a scope wins. `None` keeps a narrower scope plain.
const SCOPES: [(&str, Option<Token>); 16] = [
    ("comment", Some(Token::Comment)),
    ("string", Some(Token::String)),
    ("markup.raw", Some(Token::String)),
    ("constant", Some(Token::Constant)),
    ("keyword.operator.logical", Some(Token::Keyword)),
    ("keyword.operator", None),
    ("keyword", Some(Token::Keyword)),
    ("storage", Some(Token::Keyword)),
    ("markup.heading", Some(Token::Keyword)),
    ("entity.name.function", Some(Token::Function)),
    ("support.function", Some(Token::Function)),
    ("variable.function", Some(Token::Function)),
    ("entity.name.section", Some(Token::Keyword)),
    ("entity.name", Some(Token::Kind)),
    ("support.type", Some(Token::Kind)),
    ("support.class", Some(Token::Kind)),
];

/// Byte ranges of one line.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LineHighlight {
    pub tokens: Vec<(Range<usize>, Token)>,
    pub changed_words: Vec<Range<usize>>,
}

impl LineHighlight {
    pub fn token_at(&self, at: usize) -> Option<Token> {
        self.tokens.iter().find(|(range, _)| range.contains(&at)).map(|(_, token)| *token)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ChunkId {
    file: Digest,
    /// `None` for the new text as a whole.
    hunk: Option<usize>,
    chunk: usize,
}

/// Up to [`CHUNK_LINES`] lines of one hunk, or of a file's new text.
#[derive(Debug, Clone)]
pub struct Chunk {
    pub id: ChunkId,
    file: Arc<FileChange>,
}

impl Chunk {
    pub fn holding(file: &Arc<FileChange>, hunk: Option<usize>, line: usize) -> Self {
        Self {
            id: ChunkId { file: file.digest, hunk, chunk: line / CHUNK_LINES },
            file: file.clone(),
        }
    }
}

pub struct Highlighter {
    syntaxes: SyntaxSet,
    scopes: Vec<(Scope, Option<Token>)>,
}

impl Default for Highlighter {
    fn default() -> Self {
        let scopes =
            SCOPES.iter().filter_map(|&(name, token)| Some((Scope::new(name).ok()?, token)));
        Self { syntaxes: two_face::syntax::extra_newlines(), scopes: scopes.collect() }
    }
}

impl Highlighter {
    pub fn highlight(&self, chunk: &Chunk) -> Vec<LineHighlight> {
        let file = &*chunk.file;
        let Some(hunk) = chunk.id.hunk else {
            return self.highlight_outside_hunks(file, chunk.id.chunk * CHUNK_LINES);
        };
        let all = file.hunks.get(hunk).map_or(&[][..], |hunk| &hunk.lines);
        let start = (chunk.id.chunk * CHUNK_LINES).min(all.len());
        let lines = &all[start..all.len().min(start + CHUNK_LINES)];
        let changed_words = |index: usize| {
            word_diff::changed_words(
                &all[index].text,
                &all[word_diff::counterpart(all, index)?].text,
            )
        };
        let mut highlights: Vec<LineHighlight> = (start..start + lines.len())
            .map(|index| LineHighlight {
                tokens: Vec::new(),
                changed_words: changed_words(index).unwrap_or_default(),
            })
            .collect();
        let Some(syntax) = self.syntax_of(file) else { return highlights };
        for is_old in [true, false] {
            let number = |line: &DiffLine| if is_old { line.old_number } else { line.new_number } as usize - 1;
            let own: Vec<_> = lines
                .iter()
                .zip(&mut highlights)
                .filter(|(line, _)| (line.kind == LineKind::Removed) == is_old)
                .collect();
            let Some(((first, _), (last, _))) = own.first().zip(own.last()) else { continue };
            let wanted = number(first)..number(last) + 1;
            let mut tokens = self.tokens(
                syntax,
                if is_old { &file.old_text } else { &file.new_text },
                wanted.clone(),
            );
            for (line, highlight) in own {
                highlight.tokens = tokens
                    .get_mut(number(line) - wanted.start)
                    .map(std::mem::take)
                    .unwrap_or_default();
            }
        }
        highlights
    }

    fn highlight_outside_hunks(&self, file: &FileChange, start: usize) -> Vec<LineHighlight> {
        let tokens = self
            .syntax_of(file)
            .map(|syntax| self.tokens(syntax, &file.new_text, start..start + CHUNK_LINES));
        tokens
            .into_iter()
            .flatten()
            .map(|tokens| LineHighlight { tokens, changed_words: Vec::new() })
            .collect()
    }

    fn syntax_of(&self, file: &FileChange) -> Option<&SyntaxReference> {
        let by_name = |name| self.syntaxes.find_syntax_by_extension(name);
        let first_line = || file.new_text.lines().next().filter(|line| line.len() < LONGEST_LINE);
        (by_name(file.path.file_name()).or_else(|| by_name(extension(&file.path))))
            .or_else(|| self.syntaxes.find_syntax_by_first_line(first_line()?))
    }

    /// The tokens of each of the `wanted` lines of `text`.
    fn tokens(
        &self,
        syntax: &SyntaxReference,
        text: &str,
        wanted: Range<usize>,
    ) -> Vec<Vec<(Range<usize>, Token)>> {
        let lines: Vec<&str> = text.split_inclusive('\n').take(wanted.end).collect();
        // An unindented line after a blank one most likely begins a top-level item.
        let begins_item = |&index: &usize| {
            index == 0
                || (lines[index - 1].trim().is_empty()
                    && lines[index].starts_with(char::is_alphabetic))
        };
        let start = (wanted.start.saturating_sub(LOOK_BACK)..wanted.start)
            .find(begins_item)
            .unwrap_or(wanted.start);
        let (mut state, mut stack) = (ParseState::new(syntax), ScopeStack::new());
        let tokens = lines.iter().skip(start).map(|line| {
            let parsed =
                (line.len() <= LONGEST_LINE).then(|| state.parse_line(line, &self.syntaxes).ok());
            let operations = parsed.flatten().unwrap_or_default();
            let ranges =
                ScopeRangeIterator::new(&operations, line).filter_map(|(range, operation)| {
                    stack.apply(operation).ok()?;
                    Some((range, self.token(&stack)?)).filter(|(range, _)| !range.is_empty())
                });
            ranges.collect()
        });
        tokens.collect::<Vec<_>>().split_off(wanted.start - start)
    }

    fn token(&self, stack: &ScopeStack) -> Option<Token> {
        let known =
            |scope: &Scope| self.scopes.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope));
        stack.as_slice().iter().rev().find_map(known)?.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::diff::change_of;

    fn highlights(path: &str, old: &str, new: &str) -> Vec<LineHighlight> {
        Highlighter::default().highlight(&Chunk::holding(
            &change_of(&[(path, old, new)]).files[0],
            Some(0),
            0,
        ))
    }

    #[test]
    fn colours_tokens_and_marks_the_changed_word() {
        let highlights = highlights("a.py", "return days + 30\n", "return days + 14\n");
        assert_eq!(highlights[1].tokens, [(0..6, Token::Keyword), (14..16, Token::Constant)]);
        assert_eq!(highlights[1].changed_words.first(), Some(&(14..16)));
    }

    #[test]
    fn a_hunk_inside_a_comment_that_began_above_it_is_a_comment() {
        let text = |word| format!("/*\n{}if {word}\n*/\n", "prose\n".repeat(9));
        let highlights = highlights("a.rs", &text("a"), &text("b"));
        assert!(highlights.iter().all(|highlight| highlight.tokens[0].1 == Token::Comment));
    }

    #[test]
    fn a_minified_line_is_left_plain() {
        assert_eq!(highlights("a.js", "", &"var a=1;".repeat(60_000)), [LineHighlight::default()]);
    }
}
