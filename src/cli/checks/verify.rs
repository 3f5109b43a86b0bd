//! `dawnwatch verify`

use std::num::NonZeroU32;

use clap::Args;

use crate::{
    analysis::checks::repeat,
    cli::{
        options::Options,
        output::{self, Status},
    },
    domain::{error::Result, gate::Verdict},
    render::{text, verify as render},
    workflows::verify::{self, Checked, Order},
};

#[derive(Args)]
pub struct Arguments {
    /// The checkpoint's name [default: verify N]
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
    /// The stage of the work, for the checkpoint
    #[arg(long, value_name = "TEXT")]
    phase: Option<String>,
    /// What led to this run, for the checkpoint
    #[arg(long, value_name = "TEXT", default_value = "manual")]
    trigger: String,
    /// Run the commands N times, and give pass@k and the flaky tests
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroU32,
    /// Print what would run and where each command came from, and run nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(
    Arguments { name, phase, trigger, repeat, dry_run }: Arguments,
    options: &Options,
) -> Result<Status> {
    let verifier = super::verifier(options)?;
    if dry_run {
        let plan = verify::plan(&*verifier.review()?)?;
        if options.json {
            output::json(&render::plan_json(&plan))
        } else {
            output::lines([render::plan(&plan), text::not_read(&plan.not_read)].concat())
        }?;
        return Ok(Status::Clear);
    }
    let order = Order { name, stage: phase, repeat, ..Order::by(&trigger) };
    let Checked { checkpoint, snapshot, rounds, not_read, .. } =
        verifier.verify(&verifier.turn()?, &order, &mut super::tell)?;
    let earlier = snapshot.verified.checkpoints.last();
    if options.json {
        let uncovered = snapshot.code.change.files.iter().filter_map(|file| {
            Some((&*file.path, &**checkpoint.observed()?.uncovered.get(&file.digest)?))
        });
        output::json(&render::json(
            &checkpoint,
            earlier,
            &repeat::tests(&rounds),
            &uncovered.collect::<Vec<_>>(),
            &not_read,
        ))
    } else {
        output::lines(render::lines(&checkpoint, earlier, &not_read))
    }?;
    Ok(checkpoint.run().map_or(Verdict::Undecided, |run| run.verdict()).into())
}
