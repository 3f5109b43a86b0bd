//! `dawnwatch override` and `dawnwatch dismiss`

use clap::Args;

use super::{record::record, selection::Selection};
use crate::{
    cli::{options::Options, output::Status},
    domain::{
        error::Result,
        findings::{finding::Finding, ruling::Ruling},
    },
    workflows::decide::UserAction,
};

#[derive(Args)]
pub struct Arguments {
    /// Why; it is stored with any token masked
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: String,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(
    ruling: Ruling,
    Arguments { reason, selection }: &Arguments,
    options: &Options,
) -> Result<Status> {
    record(options, reason, |snapshot| {
        let rule = |found: &Finding| UserAction::Rule {
            finding: found.id,
            ruling,
            reason: reason.clone(),
        };
        Ok(selection.required(snapshot, Finding::is_open)?.into_iter().map(rule).collect())
    })
}
