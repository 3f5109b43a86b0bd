//! Pure analyses: domain types in, domain types out.

pub mod asks;
pub mod briefing;
pub mod checks;
pub mod claims;
pub mod conduct;
pub mod diff;
pub mod evaluation;
pub mod generated;
pub mod increment;
pub mod intent;
pub mod judge;
pub mod moved;
pub mod parts;
pub mod proof;
pub mod quiz;
pub mod reach;
pub mod reading_order;
pub mod record;
pub mod rules;
pub mod scenarios;
pub mod self_approval;
pub mod slice;
pub mod spec_edits;
#[cfg(test)]
mod testing;
pub mod trace;
pub mod warnings;
pub mod word_diff;
pub mod wording;
