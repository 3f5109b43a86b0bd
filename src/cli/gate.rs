//! `dawnwatch gate`

use clap::Subcommand;

use super::{options::Options, output::Status};
use crate::domain::error::Result;

#[derive(Subcommand)]
pub enum Command {}

pub fn run(command: Command, _options: &Options) -> Result<Status> {
    match command {}
}
