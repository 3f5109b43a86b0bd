//! What the rules share: the parsed change, and ways to compare its two sides.

pub mod behaviour;
mod file;
mod hit;
mod introduced;
mod lineage;
mod product;
mod role;
mod subject;
#[cfg(test)]
pub mod testing;
pub mod tokens;

pub use self::{
    file::{File, Side},
    hit::Hit,
    lineage::{Fate, PlacedTest},
    role::Role,
    subject::Subject,
};
