//! Picks and orders the options, so that neither place, length nor wording points to the answer.

use std::collections::HashSet;

use fastrand::Rng;
use regex::{Regex, regex};

use super::draft::Draft;
use crate::domain::quiz::question::{OPTIONS, Question};

const CANDIDATES: usize = 14;
const TRIES: usize = 60;
/// The first few wrong options are the tempting ones, and stay in the running.
const TEMPTING: usize = 3;

/// The ways to pick an option without reading the code: each place, the longest, the shortest, and
/// the most words in common with the question, by three notions of a word.
pub const HABITS: usize = OPTIONS + 5;

/// How many questions each habit has got right so far.
#[derive(Debug, Clone, Copy, Default)]
pub struct Guesses(pub [usize; HABITS]);

impl Guesses {
    #[must_use]
    pub fn after(self, prompt: &str, options: &[String], answer: usize) -> Self {
        let length = |option: &String| option.chars().count() as i64;
        let first_best = |score: &dyn Fn(&String) -> i64| {
            (0..options.len()).min_by_key(|index| -score(&options[*index])).unwrap_or(0)
        };
        let by_words = word_forms().map(|form| first_best(&|option| shared(form, prompt, option)));
        let picks = (0..OPTIONS)
            .chain([first_best(&length), first_best(&|option| -length(option))])
            .chain(by_words);
        let mut next = self;
        next.0
            .iter_mut()
            .zip(picks)
            .for_each(|(right, pick)| *right += usize::from(pick == answer));
        next
    }

    pub fn best(self) -> usize {
        self.0.into_iter().max().unwrap_or(0)
    }
}

fn word_forms() -> [&'static Regex; 3] {
    [regex!(r"\w+"), regex!(r"[A-Z]?[a-z]+|[A-Z]+|\d+"), regex!(r"[A-Za-z_]{3,}")]
}

fn shared(form: &Regex, prompt: &str, option: &str) -> i64 {
    let words = |text| {
        form.find_iter(text).map(|word| word.as_str().to_lowercase()).collect::<HashSet<_>>()
    };
    words(prompt).intersection(&words(option)).count() as i64
}

/// The wrong options of about the right one's length that can be told from it and from each other.
pub fn candidates(draft: &Draft) -> Vec<String> {
    let ink = |text: &str| text.replace('"', "'").replace(' ', "");
    let mut seen = HashSet::from([ink(&draft.right)]);
    let own = draft.right.len();
    let is_alike = |option: &&String| {
        option.len() <= own * 3 + 12
            && own <= option.len() * 3 + 12
            && !draft.prompt.contains(&format!("`{option}`"))
    };
    let mut all: Vec<_> = draft
        .wrong
        .iter()
        .filter(is_alike)
        .filter(|option| seen.insert(ink(option)))
        .cloned()
        .collect();
    let form = word_forms()[1];
    let words = shared(form, &draft.prompt, &draft.right);
    let rest = all.len().min(TEMPTING);
    all[rest..].sort_by_cached_key(|option| {
        option.len().abs_diff(own) * 20 / own.max(20)
            + 2 * shared(form, &draft.prompt, option).abs_diff(words) as usize
    });
    all.truncate(CANDIDATES);
    all
}

/// Whether the right option has more of the question's words than any wrong one.
pub fn is_echoed(draft: &Draft) -> bool {
    let shared = |option| shared(word_forms()[1], &draft.prompt, option);
    draft.wrong.iter().all(|option| shared(option) < shared(&draft.right))
}

/// The right option is given a rank in length and in shared words that is drawn by lot. `None` if
/// every arrangement would let some habit get more than `allowed` right.
pub fn finish(draft: &Draft, guesses: Guesses, allowed: usize, rng: &mut Rng) -> Option<Question> {
    let form = word_forms()[1];
    let measure =
        |option: &String| [option.chars().count() as i64, shared(form, &draft.prompt, option)];
    let (own, wanted, answer) =
        (measure(&draft.right), [(); 2].map(|()| rng.usize(..OPTIONS)), rng.usize(..OPTIONS));
    let mut pool: Vec<_> = draft
        .wrong
        .iter()
        .enumerate()
        .map(|(index, option)| (option, measure(option), index < TEMPTING))
        .collect();
    let mut arrangements: Vec<_> = (0..TRIES)
        .map(|attempt| {
            rng.shuffle(&mut pool);
            let wrong = &pool[..pool.len().min(OPTIONS - 1)];
            let miss = |axis: usize| {
                let [above, level] = [1, 0].map(|sign| {
                    wrong
                        .iter()
                        .filter(|(_, other, _)| (other[axis] - own[axis]).signum() == sign)
                        .count()
                });
                above.saturating_sub(wanted[axis]) + wanted[axis].saturating_sub(above + level)
            };
            let is_dull = !wrong.iter().any(|(_, _, is_tempting)| *is_tempting);
            let place = if attempt % 4 == 0 { rng.usize(..OPTIONS) } else { answer };
            let mut options: Vec<String> =
                wrong.iter().map(|(option, ..)| (*option).clone()).collect();
            options.insert(place.min(options.len()), draft.right.clone());
            (
                2 * (miss(0) + miss(1)) + usize::from(is_dull) + 8 * usize::from(place != answer),
                options,
                place,
            )
        })
        .collect();
    arrangements.sort_by_key(|(cost, ..)| *cost);
    let (_, options, answer) = arrangements.into_iter().find(|(_, options, place)| {
        guesses.after(&draft.prompt, options, *place).best() <= allowed
    })?;
    Some(Question {
        kind: draft.kind,
        prompt: draft.prompt.clone(),
        options: options.try_into().ok()?,
        answer,
        explanation: draft.explanation.clone(),
        location: draft.location.clone(),
        excerpt: draft.excerpt.clone(),
        changed: draft.subject.at.clone(),
        hunk: draft.subject.hunk,
        exhibit: draft.exhibit,
        fact: draft.fact,
        is_judged: false,
    })
}
