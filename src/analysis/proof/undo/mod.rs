//! The parts of a change that a test could hold, and the ways to undo each.

mod early_return;
mod piece;
#[cfg(test)]
mod tests;

use std::{cmp::Reverse, ops::Range};

use self::piece::{Piece, Sources};
use super::results::Words;
use crate::{
    analysis::parts::Definitions,
    domain::{
        change::{DiffLine, FileChange},
        checks::proof::{PartResult, PartState},
        spec::trace::{Part, PartKind},
    },
    syntax::{
        Language, Source,
        model::{Symbol, SymbolKind},
        words::identifiers,
    },
};

/// Bytes of the new text, and what takes their place.
type Edit = (Range<usize>, String);

pub struct Undo {
    /// As it reads while it has not been tried.
    pub part: PartResult,
    /// The most exact first. Each later one serves where those before it do not compile or load.
    ways: Vec<Vec<Edit>>,
    /// Whether it does more than give things other names.
    pub may_change_behaviour: bool,
    /// Its changed lines as the diff has them.
    pub lines: Vec<DiffLine>,
    is_new: bool,
}

impl Undo {
    /// The file's text without this part, in each way, with the names that it may then lack.
    pub fn texts(&self, new: &str) -> impl Iterator<Item = (String, Words)> {
        self.ways.iter().map(move |edits| {
            let mut edits: Vec<_> = edits.iter().collect();
            edits.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
            let (mut text, mut done) = (String::new(), 0);
            for (bytes, other) in &edits {
                text.extend([new.get(done..bytes.start).unwrap_or_default(), other]);
                done = bytes.end.max(done);
            }
            let only_returns = self.is_new && edits.iter().all(|(bytes, _)| bytes.is_empty());
            (text + &new[done..], if only_returns { Words::new() } else { self.words() })
        })
    }

    fn words(&self) -> Words {
        self.lines.iter().flat_map(|line| identifiers(&line.text)).map(str::to_owned).collect()
    }
}

/// The riskiest first: an edit can break what worked. `old` and `new` are the texts unmasked.
pub fn of(file: &FileChange, old: &str, new: &str) -> Vec<Undo> {
    let sources =
        Sources { old: Source::parse(&file.path, old), new: Source::parse(&file.path, new) };
    let definitions = Definitions::of(file);
    let pieces: Vec<_> = (file.hunks.iter())
        .flat_map(|hunk| {
            definitions.cut(file, hunk).into_iter().map(|part| Piece::new(&sources, hunk, part))
        })
        .collect();
    // What the old code may need beside it: its imports, and the definitions that were taken out.
    let support = pieces.iter().filter(|piece| piece.is_removal() || piece.is_of_imports());
    let support: Vec<_> = support.flat_map(Piece::reverted).collect();
    let undo = |piece: &Piece| {
        let span = |piece: &Piece| piece.symbol.map(|symbol| symbol.span);
        let is_alone = pieces.iter().filter(|other| span(other) == span(piece)).count() == 1;
        let is_new = piece.symbol.is_some() && piece.before().is_none();
        let mut ways = ways(&sources, piece, is_alone)?;
        let supported =
            ways.last().filter(|_| !is_new && !support.is_empty() && !piece.is_of_imports());
        ways.extend(supported.map(|edits| [&edits[..], &support].concat()));
        Some(Undo {
            part: untried(file, piece),
            ways,
            may_change_behaviour: !piece.only_renames(),
            lines: piece.lines.iter().copied().cloned().collect(),
            is_new,
        })
    };
    let is_wanted = |piece: &&Piece| {
        piece.part.kind == PartKind::Code && !piece.is_removal() && piece.alters_code()
    };
    let mut undos: Vec<_> = pieces.iter().filter(is_wanted).filter_map(undo).collect();
    undos.sort_by_key(|undo| (undo.is_new, Reverse(undo.lines.len())));
    undos
}

/// `None` for a new type or constant, or a bare signature, which does nothing by itself.
fn ways(Sources { old, new }: &Sources, piece: &Piece, is_alone: bool) -> Option<Vec<Vec<Edit>>> {
    let function = piece.symbol.filter(|symbol| symbol.kind == SymbolKind::Function);
    let is_signature =
        |symbol: &Symbol| symbol.body.as_ref().is_none_or(|body| body.statements.is_empty());
    Some(match (function, piece.before()) {
        (Some(function), before) if is_signature(function) && before.is_none_or(is_signature) => {
            return None;
        }
        (Some(function), Some(before)) => {
            let as_it_was = vec![(bytes(function), old.text[bytes(before)].to_owned())];
            (!is_alone).then(|| piece.reverted()).into_iter().chain([as_it_was]).collect()
        }
        (Some(function), None) => {
            // Without a new override, the inherited method runs again.
            let overrides = (function.is_override || function.name.starts_with("__"))
                && new.language != Some(Language::Go)
                && old
                    .symbols
                    .iter()
                    .any(|other| other.owner.is_some() && other.owner == function.owner);
            let removed = overrides.then(|| (bytes(function), String::new()));
            let returns =
                early_return::of(new, function).into_iter().map(|(at, text)| (at..at, text));
            removed.into_iter().chain(returns).map(|edit| vec![edit]).collect()
        }
        (None, None) if piece.symbol.is_some() => return None,
        (None, _) => vec![piece.reverted()],
    })
}

/// With its decorators or attributes.
fn bytes(symbol: &Symbol) -> Range<usize> {
    let starts = symbol.attributes.iter().map(|attribute| attribute.start);
    starts.fold(symbol.span.start, usize::min)..symbol.span.end
}

fn untried(file: &FileChange, piece: &Piece) -> PartResult {
    let Part { id, first_changed_line, symbol, .. } = piece.part.clone();
    let code = piece.lines.iter().filter(|line| !line.text.trim().is_empty());
    PartResult {
        id,
        hunk: piece.hunk,
        at: file.path.at(first_changed_line),
        last_line: code.map(|line| line.new_number).fold(first_changed_line, u32::max),
        symbol,
        state: PartState::NotTried,
        tests: Vec::new(),
        passing: Vec::new(),
        why: None,
    }
}
