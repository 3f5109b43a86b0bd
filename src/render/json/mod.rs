//! The JSON documents that scripts depend on. A field may be added, but never renamed or removed.

pub mod che;
pub mod checks;
pub mod evaluation;
pub mod gate;
pub mod proof;
pub mod quiz;
pub mod review;
pub mod setup;
pub mod slice;
pub mod spec;
pub mod status;
pub mod triage;

use serde::Serialize;

#[derive(Serialize)]
struct Document<T> {
    version: u32,
    #[serde(flatten)]
    fields: T,
}

/// Adds the version of the format.
pub fn document(fields: impl Serialize) -> impl Serialize {
    Document { version: 1, fields }
}
