//! How things look: themes, highlighting, wording, and snapshots as text or JSON.

pub mod alert;
pub mod ascii;
pub mod che;
pub mod checkpoint;
pub mod clock;
pub mod entry;
pub mod evaluation;
pub mod gate;
pub mod grade;
pub mod highlight;
pub mod json;
pub mod markdown;
pub mod markup;
pub mod overview;
pub mod pair;
pub mod phrases;
pub mod printable;
pub mod quiz;
pub mod report;
pub mod setup;
pub mod spec;
pub mod text;
pub mod theme;
pub mod triage;
pub mod verify;
