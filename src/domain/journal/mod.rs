//! What is put on record.

pub mod entry;
pub mod receipt;
pub mod review_mark;
