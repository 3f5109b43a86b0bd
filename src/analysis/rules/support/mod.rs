//! What the rules share: the parsed change, and ways to compare its two sides.

pub mod behaviour;
pub mod command_line;
mod file;
mod hit;
pub mod ignored;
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
