//! Which requirement each part serves, given that its hunk belongs to the spec.

mod built;
mod evidence;
mod neighbours;
mod piece;
mod tally;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::collections::HashMap;

use rayon::prelude::*;

use self::{
    evidence::Evidence,
    neighbours::Calls,
    piece::Piece,
    tally::{Candidate, Tally},
};
use super::{assigned::Assignment, index::Index};
use crate::{
    analysis::parts::{Definitions, Parsed},
    domain::{
        change::{Change, HunkId},
        spec::{
            requirement::RequirementId,
            trace::{Basis, MOST_TRACES, Part, PartKind, Progress, Trace, Tracing},
        },
    },
};

/// A second requirement is shown if it scores this share of the first.
const RUNNER_UP: f32 = 0.7;
/// The first is sure from this score on, if the second has no more than this share of it.
const SURE: f32 = 1.2;
const CLEAR_LEAD: f32 = 0.8;
/// It must lead by the part's own evidence too, unless that is below this score.
const SILENT: f32 = 0.3;

pub struct Ranked {
    pub parts: HashMap<HunkId, Vec<Part>>,
    pub progress: HashMap<RequirementId, Progress>,
}

/// `belonging` says of each hunk whether it belongs to the spec, and by what.
pub fn rank(
    change: &Change,
    index: &Index,
    belonging: &HashMap<HunkId, Tracing>,
    assignments: &[Assignment],
    parsed: Parsed,
) -> Ranked {
    let evidence = Evidence::new(change, index, assignments);
    let of_files = change.files.par_iter().flat_map_iter(|file| {
        let definitions = Definitions::with(file, parsed);
        file.hunks.iter().flat_map(move |hunk| Piece::all(file, hunk, &definitions))
    });
    let (mut pieces, mut rest): (Vec<_>, Vec<_>) =
        of_files.partition(|piece: &Piece| !belonging[&piece.hunk.id].traces().is_empty());
    rest.iter_mut().for_each(|piece| piece.part.tracing = belonging[&piece.hunk.id].clone());

    let own: Vec<Tally> = evidence.of_each(&pieces);
    let calls = Calls::between(&pieces);
    let tallies =
        neighbours::spread(&pieces, &calls, &own, &neighbours::spread(&pieces, &calls, &own, &own));
    for (place, piece) in pieces.iter_mut().enumerate() {
        let is_alone = calls.users[place].is_empty() && calls.used[place].is_empty();
        piece.part.tracing = match traces(piece, &tallies[place], &own[place], &evidence) {
            _ if is_alone && is_stray(piece, &own[place], index) => Tracing::Untraced,
            traces if traces.is_empty() => Tracing::Traced(
                belonging[&piece.hunk.id].traces().iter().take(1).cloned().collect(),
            ),
            traces => Tracing::Traced(traces),
        };
    }
    let progress = built::progress(&pieces, &tallies, &evidence);
    settle_imports(&mut pieces);
    let mut parts: HashMap<_, Vec<_>> = HashMap::new();
    pieces
        .into_iter()
        .chain(rest)
        .for_each(|piece| parts.entry(piece.hunk.id).or_default().push(piece.part));
    Ranked { parts, progress }
}

fn traces(piece: &Piece, tally: &Tally, own: &Tally, evidence: &Evidence) -> Vec<Trace> {
    let (ranked, best) = (tally.ranked(), tally.best());
    let leads = |tally: &Tally, place: usize| {
        let score = tally.get(place).map_or(0.0, |candidate| candidate.score);
        tally
            .ranked()
            .iter()
            .all(|(other, rival)| *other == place || rival.score <= score * CLEAR_LEAD)
    };
    let is_clear =
        |place| best >= SURE && leads(tally, place) && (own.best() < SILENT || leads(own, place));
    let is_comparable = evidence.vocabulary.shares_script_with(&piece.words);
    let trace = |(place, candidate): (usize, &Candidate)| Trace {
        id: evidence.spec.requirements[place].id.clone(),
        basis: candidate.basis,
        reason: candidate.reason.clone(),
        sure: candidate.is_named
            || (is_clear(place) && (is_comparable || candidate.basis != Basis::Inferred)),
    };
    let close = ranked
        .into_iter()
        .take(MOST_TRACES)
        .filter(|(_, candidate)| best > 0.0 && candidate.score >= best * RUNNER_UP);
    close.map(trace).collect()
}

/// Imports that agree with the sure part below them leave nothing to confirm.
fn settle_imports(pieces: &mut [Piece]) {
    for next in (1..pieces.len()).rev() {
        let (above, below) = pieces.split_at_mut(next);
        let (piece, below) = (&mut above[next - 1], &below[0]);
        let is_plumbing = piece.part.kind == PartKind::Other
            && piece.part.symbol.is_none()
            && piece.hunk.id == below.hunk.id;
        if let (Tracing::Traced(traces), Some(sure)) = (
            &mut piece.part.tracing,
            below.part.tracing.traces().first().filter(|trace| trace.sure && is_plumbing),
        ) && traces.first().is_some_and(|first| first.id == sure.id && !first.sure)
        {
            traces.truncate(1);
            traces[0].sure = true;
        }
    }
}

/// A new function beside others, that the spec knows nothing of. A method may be called by a framework.
fn is_stray(piece: &Piece, own: &Tally, index: &Index) -> bool {
    let is_free = piece.definition.as_ref().is_some_and(|function| function.owner.is_empty());
    let is_used_by_old_code = || {
        piece.file.new_text.matches(piece.name()).count()
            > piece.lines().map(|line| line.text.matches(piece.name()).count()).sum()
    };
    let stems = piece
        .words
        .iter()
        .filter(|(_, (weight, _))| *weight >= 1.0)
        .map(|(stem, (_, word))| (stem.clone(), word.clone()))
        .collect();
    piece.part.id != piece.hunk.id
        && (piece.part.kind, piece.is_new, piece.is_function(), is_free)
            == (PartKind::Code, true, true, true)
        && !own.ranked().iter().any(|(_, candidate)| candidate.is_named)
        && index.mentions_of_symbol(piece.name()).is_empty()
        && index.is_foreign(&stems)
        && !is_used_by_old_code()
}
