//! Which requirements the change builds. Only code builds one: a test can point at that code, and
//! a ticked task can vouch for it.

use std::collections::{HashMap, HashSet};

use super::{evidence::Evidence, piece::Piece, tally::Tally};
use crate::domain::{
    path::{FileKind, file_name},
    spec::{
        requirement::{Passage, PassageKind, RequirementId},
        trace::{BuildState, PartKind, Progress},
    },
};

/// How much of a requirement's wording the changed code must hold, for it to be likely and to be possible.
const COVERED: f32 = 0.7;
const TOUCHED: f32 = 0.5;
/// How near a part's best score a requirement must come for that part to count.
const NEAR: f32 = 0.6;

pub fn progress(
    pieces: &[Piece],
    tallies: &[Tally],
    evidence: &Evidence,
) -> HashMap<RequirementId, Progress> {
    let traced =
        || pieces.iter().zip(tallies).filter(|(piece, _)| !piece.part.tracing.traces().is_empty());
    let of_kind = |kind| traced().filter(move |(piece, _)| piece.part.kind == kind);
    let has_code = of_kind(PartKind::Code).next().is_some();
    let stems: HashSet<&str> = of_kind(PartKind::Code)
        .chain(of_kind(PartKind::Test))
        .flat_map(|(piece, _)| piece.words.keys().map(String::as_str))
        .collect();
    let is_backed = |task: &&&Passage| {
        let is_changed = |name: &String| {
            of_kind(PartKind::Code).chain(of_kind(PartKind::Test)).any(|(piece, _)| {
                file_name(name) == piece.file.path.file_name()
                    || piece.name() == name
                    || piece.uses.contains(name.as_str())
            })
        };
        has_code && (task.names.is_empty() || task.names.iter().any(is_changed))
    };
    let done: Vec<_> = evidence.ticked.iter().filter(is_backed).collect();

    let mut open = evidence
        .spec
        .passages
        .iter()
        .filter(|task| task.kind == PassageKind::Task { is_done: false });
    let is_all_ticked = !done.is_empty() && open.next().is_none();

    let judge = |place: usize, id: &RequirementId| {
        let score = |tally: &Tally| tally.get(place).map_or(0.0, |candidate| candidate.score);
        let closest = |kind| {
            of_kind(kind)
                .filter(|(_, tally)| score(tally) > 0.0)
                .max_by(|one, other| score(one.1).total_cmp(&score(other.1)))
        };
        let (code, test) = (closest(PartKind::Code), closest(PartKind::Test));
        let is_sure = |piece: &Piece, tally: &Tally| {
            piece.part.tracing.traces().iter().any(|trace| trace.id == *id && trace.sure)
                || tally.get(place).is_some_and(|candidate| candidate.is_named)
        };
        let sure = |kind| {
            of_kind(kind).find(|(piece, tally)| is_sure(piece, tally)).map(|(piece, _)| piece)
        };
        let is_near = |(_, tally): (&Piece, &Tally)| score(tally) >= tally.best().max(1.0) * NEAR;
        let near = of_kind(PartKind::Code).chain(of_kind(PartKind::Test)).any(is_near);
        let is_first =
            of_kind(PartKind::Code).any(|(_, tally)| score(tally) >= tally.best().max(1.0));
        let coverage = evidence.vocabulary.coverage(place, |stem| stems.contains(stem));
        let task = done.iter().find(|task| task.requirements.contains(id));
        let likely = code.or(test).map(|(piece, _)| piece);
        let built = |reason: String| (BuildState::Built, reason);
        let unsure = |reason: String| (BuildState::Unsure, reason);
        let (state, reason) = match (sure(PartKind::Code), sure(PartKind::Test), task) {
            (Some(code), ..) => built(format!("{} serves it", code.title())),
            (_, Some(test), _) if code.is_some() => built(format!("{} tests it", test.title())),
            (.., Some(task)) if code.is_some() => built(format!(
                "its task at {}:{} is ticked, and that code has changed",
                task.location.file_name(),
                task.location.line
            )),
            _ if (is_first && coverage >= COVERED)
                || (near && code.is_some() && coverage >= 1.0) =>
            {
                built(format!("{} is close to it, and the code has its words", likely?.title()))
            }
            (_, Some(test), _) => {
                unsure(format!("{} tests it, and no code for it was found", test.title()))
            }
            _ if (near || coverage >= TOUCHED || task.is_some()) && likely.is_some() => {
                unsure(format!("{} may serve it", likely?.title()))
            }
            _ => return hearsay(pieces, id, is_all_ticked, likely),
        };
        Some(Progress { state, reason, part: likely.map(|piece| piece.part.id) })
    };
    let requirements = evidence.spec.requirements.iter().enumerate();
    requirements
        .filter_map(|(place, found)| Some((found.id.clone(), judge(place, &found.id)?)))
        .collect()
}

/// Words that are no code, and still leave a person something to confirm.
fn hearsay(
    pieces: &[Piece],
    id: &RequirementId,
    is_all_ticked: bool,
    likely: Option<&Piece>,
) -> Option<Progress> {
    let speaks_of_it = |piece: &&Piece| {
        let path = &piece.file.path;
        // Prompts and templates can be the product. A project's own pages only speak of it.
        let is_page = !path.contains('/')
            || path.starts_with("docs/")
            || path.file_name().to_lowercase().starts_with("readme");
        let is_product =
            if path.kind() == FileKind::Docs { !is_page } else { path.kind().is_source() };
        is_product && !piece.said.is_empty() && piece.part.tracing.serves(id)
    };
    let (reason, piece) = match pieces.iter().find(speaks_of_it) {
        Some(piece) => (format!("only the words at {} speak of it", piece.location()), Some(piece)),
        None if is_all_ticked => {
            ("every task of the spec is ticked, and no code for it was found".to_owned(), likely)
        }
        None => return None,
    };
    Some(Progress { state: BuildState::Unsure, reason, part: piece.map(|piece| piece.part.id) })
}
