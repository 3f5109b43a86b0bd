//! Colours, highlighting and escaping.

pub mod ascii;
pub mod highlight;
pub mod markup;
pub mod printable;
pub mod theme;
