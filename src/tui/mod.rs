//! The dashboard. [`App`] turns messages into new state and [`Effect`]s, and does no I/O; the
//! [`runtime`] feeds it and carries the effects out.

mod app;
pub mod capabilities;
mod chrome;
pub mod keymap;
mod messages;
mod overlay;
mod runtime;
mod screens;
mod terminal;
mod view;
mod widgets;
mod worker;

pub use self::{
    app::{App, Setup},
    keymap::ScreenName,
    messages::{Effect, Message},
    runtime::{run, work},
};
