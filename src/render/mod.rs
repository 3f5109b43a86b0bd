//! How things look. `view` decides what is shown and in which words; `text`, `json`, `markdown`
//! and `report` only format it, with the help of `style`.

pub mod alert;
pub mod clock;
pub mod json;
pub mod markdown;
pub mod report;
pub mod style;
pub mod text;
pub mod view;
