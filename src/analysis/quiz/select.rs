//! Chooses the questions of one quiz.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use fastrand::Rng;

use super::{
    draft::Draft,
    options::{self, Guesses},
};
use crate::domain::{
    digest::Digest,
    quiz::question::{Question, QuestionKind},
};

const QUESTIONS: usize = 5;
/// For each of these numbers of changed lines of code, there is one more question.
const SIZES: [usize; 3] = [400, 1000, 2000];
const KINDS: usize = 3;
/// For practice, and for what changed after a pass.
const FEWEST_QUESTIONS: usize = 3;
const SPARES: usize = 3;
const DRAWS: u64 = 3;
const DEALS: u64 = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Attempt,
    Practice,
}

pub struct Wishes<'a> {
    pub purpose: Purpose,
    pub seed: u64,
    /// The facts and the prompts of earlier attempts, which are asked again only as a last resort.
    pub asked: &'a HashSet<Digest>,
    /// Never asked again.
    pub faulty: &'a HashSet<Digest>,
    /// After a pass: the lines of each file that have changed since.
    pub fresh: Option<&'a HashMap<String, Vec<u32>>>,
}

pub struct Selection {
    pub questions: Vec<Question>,
    pub spares: Vec<Question>,
}

/// A draft, with the number of its asker.
type Formed = (usize, Draft);

/// `size` counts the changed lines of code.
pub fn choose(mut drafts: Vec<Formed>, size: usize, wishes: &Wishes) -> Option<Selection> {
    drafts.sort_by_key(|(asker, draft)| (Reverse(draft.subject.weight), *asker, draft.fact));
    // New code that nothing calls yet, with no spec, has only two kinds to ask about.
    let full = Least {
        questions: QUESTIONS,
        kinds: kinds_among(drafts.iter().map(|(_, draft)| draft.kind)).clamp(2, KINDS),
    };
    let mut own = shares(&drafts, full).into_iter().nth(wishes.purpose as usize)?;
    own.retain(|(_, draft)| {
        let is_fresh = |fresh: &HashMap<String, Vec<u32>>| {
            fresh
                .get(&*draft.subject.at.file)
                .is_some_and(|lines| lines.iter().any(|line| draft.subject.lines.contains(line)))
        };
        !wishes.faulty.contains(&draft.fact) && wishes.fresh.is_none_or(is_fresh)
    });
    let size = wishes.fresh.map_or(size, |fresh| fresh.values().map(Vec::len).sum());
    let wanted = QUESTIONS + SIZES.iter().filter(|step| size >= **step).count();
    let may_be_short = wishes.purpose == Purpose::Practice || wishes.fresh.is_some();
    let short = (FEWEST_QUESTIONS..=QUESTIONS).rev().map(|questions| Least { questions, kinds: 1 });
    let mut standards = [full].into_iter().chain(short.filter(|_| may_be_short));
    standards.find_map(|least| least.met(&own, wanted, wishes.seed, wishes.asked))
}

#[derive(Clone, Copy)]
struct Least {
    questions: usize,
    kinds: usize,
}

impl Least {
    /// In a small pool one draw may fall short where another does not. The last seeds are always the
    /// same, so a pool that was once enough is enough for every seed.
    fn met(
        self,
        pool: &[&Formed],
        wanted: usize,
        seed: u64,
        asked: &HashSet<Digest>,
    ) -> Option<Selection> {
        let seeds =
            (0..DRAWS).map(|draw| seed.wrapping_mul(DRAWS).wrapping_add(draw)).chain(0..DRAWS);
        let mut drawn = seeds.take_while(|_| pool.len() >= self.questions).filter_map(|seed| {
            let mut questions = draw(pool, wanted, seed, asked);
            let spares = questions.split_off(wanted.min(questions.len()));
            let is_met = questions.len() >= self.questions
                && kinds_among(questions.iter().map(|question| question.kind)) >= self.kinds;
            is_met.then_some(Selection { questions, spares })
        });
        let repeats = |one: &Selection| {
            one.questions.iter().filter(|question| asked.contains(&question.fact)).count()
        };
        let first = drawn.next()?;
        if repeats(&first) == 0 {
            Some(first)
        } else {
            [first].into_iter().chain(drawn).min_by_key(repeats)
        }
    }
}

/// What real attempts may ask, and what practice may. No seed of the caller's enters into it, so no
/// amount of practice shows a real question. Where there is too little for both, attempts come
/// first; where there is too little for them anyway, practice has it all.
fn shares(drafts: &[Formed], full: Least) -> [Vec<&Formed>; 2] {
    let is_enough = |pool: &Vec<&Formed>| full.met(pool, QUESTIONS, 0, &HashSet::new()).is_some();
    if !is_enough(&drafts.iter().collect()) {
        return [Vec::new(), drafts.iter().collect()];
    }
    let mut even = (0..DEALS).map(|number| deal(drafts, usize::MAX, number));
    let mut uneven = (0..=QUESTIONS)
        .rev()
        .flat_map(|most| (0..DRAWS).map(move |number| deal(drafts, most, number)));
    let found = even
        .find(|hands| hands.iter().all(is_enough))
        .or_else(|| uneven.find(|[real, _]| is_enough(real)));
    found.unwrap_or_else(|| [drafts.iter().collect(), Vec::new()])
}

/// Deals the facts of each kind in turns, until practice has `most` of them. `number` says which
/// way: all but the first are in an order of chance.
fn deal(drafts: &[Formed], mut most: usize, number: u64) -> [Vec<&Formed>; 2] {
    let mut order: Vec<_> = drafts.iter().map(|(_, draft)| draft).collect();
    if number > 0 {
        Rng::with_seed(number).shuffle(&mut order);
    }
    let (mut by_fact, mut by_prompt) = (HashMap::new(), HashMap::<&str, Purpose>::new());
    let (mut dealt, mut totals) = (HashMap::<_, [usize; 2]>::new(), [0; 2]);
    for draft in order {
        let [real, practice] = *dealt.entry(draft.kind).or_default();
        let owner = *by_fact.entry(draft.fact).or_insert_with(|| {
            let is_behind = (real, totals[0]) > (practice, totals[1]);
            let next = if is_behind && most > 0 { Purpose::Practice } else { Purpose::Attempt };
            let owner = by_prompt.get(&*draft.prompt).copied().unwrap_or(next);
            dealt.entry(draft.kind).or_default()[owner as usize] += 1;
            totals[owner as usize] += 1;
            most = most.saturating_sub(usize::from(owner == Purpose::Practice));
            owner
        });
        by_prompt.entry(&draft.prompt).or_insert(owner);
    }
    [Purpose::Attempt, Purpose::Practice].map(|hand| {
        let is_own = |(_, draft): &&Formed| {
            by_fact[&draft.fact] == hand && by_prompt[&*draft.prompt] == hand
        };
        drafts.iter().filter(is_own).collect()
    })
}

fn kinds_among(kinds: impl Iterator<Item = QuestionKind>) -> usize {
    kinds.collect::<HashSet<_>>().len()
}

/// `wanted` questions and then the spares, spread over the functions, the kinds and the askers.
fn draw(drafts: &[&Formed], wanted: usize, seed: u64, asked: &HashSet<Digest>) -> Vec<Question> {
    let mut rng = Rng::with_seed(seed);
    let mut open: Vec<_> = drafts
        .iter()
        .map(|(asker, draft)| {
            (*asker, draft.subject.weight - draft.exposure() + rng.i32(0..4), draft)
        })
        .collect();
    let (mut taken, mut guesses) = (Vec::<(usize, &Draft, Question)>::new(), Guesses::default());
    while taken.len() < wanted + SPARES {
        let times = |is_alike: &dyn Fn(usize, &Draft) -> bool| {
            taken.iter().filter(|(asker, other, _)| is_alike(*asker, other)).count() as i32
        };
        // A choice can be guessed more often than a line, and too many would let guesses pass.
        let choices = times(&|_, other| other.is_choice()) as usize;
        if choices >= wanted * 2 / QUESTIONS {
            open.retain(|(_, _, draft)| !draft.is_choice());
        }
        let kinds = taken.iter().map(|(_, draft, _)| draft.kind).collect::<HashSet<_>>();
        let preference = |(asker, merit, draft): &(usize, i32, &Draft)| {
            let was_asked =
                (asked.contains(&draft.fact), asked.contains(&Digest::of(&draft.prompt)));
            let must_vary = taken.len() < QUESTIONS
                && kinds.len() + QUESTIONS - taken.len() <= KINDS
                && kinds.contains(&draft.kind);
            let repeats = times(&|_, other| other.kind == draft.kind)
                + 4 * times(&|other, _| other == *asker)
                + times(&|_, other| other.subject.at.file == draft.subject.at.file);
            (
                must_vary,
                was_asked,
                draft.is_choice() && choices >= 1,
                times(&|_, other| other.subject.name == draft.subject.name),
                repeats - merit,
            )
        };
        let Some(best) = (0..open.len()).min_by_key(|index| preference(&open[*index])) else {
            break;
        };
        let (asker, _, draft) = open.swap_remove(best);
        // No habit gets more than half of the first five right, nor of any longer quiz.
        let allowed =
            if taken.len() < wanted { (taken.len() + 1).max(QUESTIONS) / 2 } else { usize::MAX };
        let Some(question) = options::finish(draft, guesses, allowed, &mut rng) else { continue };
        guesses = guesses.after(&question);
        open.retain(|(_, _, other)| !gives_away(draft, other));
        taken.push((asker, draft, question));
    }
    taken.into_iter().map(|(.., question)| question).collect()
}

fn gives_away(one: &Draft, other: &Draft) -> bool {
    one.fact == other.fact || one.prompt == other.prompt || one.location == other.location
}
