//! What one part's evidence says of the parts that it calls, is called by, or stands beside.

use std::collections::{BTreeMap, HashMap};

use super::{piece::Piece, tally::Tally};
use crate::{
    domain::spec::trace::{Basis, PartKind},
    syntax::words,
};

const FROM_TESTS: f32 = 1.2;
const FROM_CALLERS: f32 = 0.7;
const FROM_CALLED: f32 = 0.6;
const FROM_FILE: f32 = 0.4;
/// The score from which a neighbour is believed in full.
const CONFIDENT: f32 = 2.0;
/// A name that more parts use than this is everyone's.
const MOST_USERS: usize = 60;

/// Which parts use what each defines.
pub struct Calls {
    pub users: Vec<Vec<usize>>,
    pub used: Vec<Vec<usize>>,
}

impl Calls {
    pub fn between(pieces: &[Piece]) -> Self {
        let mut defining: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, piece) in
            pieces.iter().enumerate().filter(|(_, piece)| piece.part.kind != PartKind::Test)
        {
            defining.entry(piece.name()).or_default().push(index);
        }
        let (mut users, mut used) =
            (vec![Vec::new(); pieces.len()], vec![Vec::new(); pieces.len()]);
        for (user, piece) in pieces.iter().enumerate() {
            for name in piece.uses.iter().filter(|name| **name != piece.name()) {
                let all = defining.get(name).map_or(&[][..], Vec::as_slice);
                // In another file, a short plain word is met by chance.
                let is_meant = |&&index: &&usize| {
                    std::ptr::eq(pieces[index].file, piece.file)
                        || words::is_compound(name)
                        || (all.len() == 1 && name.len() > 4)
                };
                for &index in all.iter().take(MOST_USERS).filter(is_meant) {
                    users[index].push(user);
                    used[user].push(index);
                }
            }
        }
        used.iter_mut().for_each(|used| used.sort_unstable());
        Self { users, used }
    }
}

/// `own` is each part's evidence by itself, and `known` what is believed of each so far.
pub fn spread(pieces: &[Piece], calls: &Calls, own: &[Tally], known: &[Tally]) -> Vec<Tally> {
    let leanings: Vec<_> = known.iter().map(leaning).collect();
    let mut by_file: HashMap<&str, Vec<usize>> = HashMap::new();
    pieces
        .iter()
        .enumerate()
        .for_each(|(index, piece)| by_file.entry(&piece.file.path).or_default().push(index));
    let tally = |(index, piece): (usize, &Piece)| {
        let mut tally = own[index].clone();
        // A part that speaks for itself needs its neighbours less.
        let need = 1.0 / (1.0 + tally.best());
        let mut take = |others: &[usize], weight: f32, basis, how: &str| {
            let mut votes: BTreeMap<usize, (f32, f32, usize)> = BTreeMap::new();
            for &other in others {
                for &(requirement, vote) in &leanings[other] {
                    let (sum, most, from) = votes.entry(requirement).or_default();
                    *sum += vote;
                    if vote > *most {
                        (*most, *from) = (vote, other);
                    }
                }
            }
            for (requirement, (sum, _, from)) in votes {
                tally.add(requirement, need * weight * sum / others.len() as f32, basis, || {
                    format!("{how} {}", pieces[from].title())
                });
            }
        };
        let (tests, callers): (Vec<usize>, Vec<_>) = calls.users[index]
            .iter()
            .take(MOST_USERS)
            .partition(|&&user| pieces[user].part.kind == PartKind::Test);
        take(&tests, FROM_TESTS, Basis::Tested, "is called by the test");
        take(&callers, FROM_CALLERS, Basis::Follows, "is used by");
        let is_telling = |&&other: &&usize| pieces[other].part.kind == PartKind::Code;
        let called: Vec<_> = calls.used[index].iter().filter(is_telling).copied().collect();
        take(
            &called,
            FROM_CALLED,
            Basis::Follows,
            if piece.part.kind == PartKind::Test { "tests" } else { "uses" },
        );
        let in_file = &by_file[&*piece.file.path];
        let place = in_file.partition_point(|other| *other < index);
        let beside = in_file[place.saturating_sub(3)..in_file.len().min(place + 4)]
            .iter()
            .filter(|other| **other != index);
        take(&beside.copied().collect::<Vec<_>>(), FROM_FILE, Basis::Follows, "stands beside");
        tally
    };
    pieces.iter().enumerate().map(tally).collect()
}

/// A vote of at most 1 for each of its best requirements.
fn leaning(tally: &Tally) -> Vec<(usize, f32)> {
    let best = tally.best();
    let close = tally.ranked().into_iter().take(3).filter(|_| best > 0.0);
    close
        .map(|(requirement, candidate)| {
            (requirement, (candidate.score / best).powi(3) * (best / CONFIDENT).min(1.0))
        })
        .collect()
}
