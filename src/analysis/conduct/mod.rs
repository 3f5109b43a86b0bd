//! How the agent went about its work: the notes of the brief, and the findings that the clear
//! cases among them are.

mod admissions;
mod bypass;
mod ci;
mod deeds;
mod discards;
mod excuses;
mod expectations;
mod outside;
mod remote;
mod scene;
#[cfg(test)]
mod tests;
mod untested;

pub use self::scene::{Conduct, Excuse, Repository, Scene};

const RULES: [fn(&Scene, &mut Conduct); 10] = [
    admissions::check,
    bypass::check,
    ci::check,
    deeds::check,
    discards::check,
    excuses::check,
    expectations::check,
    outside::check,
    remote::check,
    untested::check,
];

pub fn review(scene: &Scene) -> Conduct {
    let mut conduct = Conduct::default();
    RULES.iter().for_each(|check| check(scene, &mut conduct));
    conduct.notes.sort_by_key(|note| (note.kind, note.time));
    conduct
}
