//! A failure stands until a run passes it.

mod commands;
mod histories;
mod properties;
mod release;
mod shop;
