//! `dawnwatch verify`

use std::{
    io::{self, IsTerminal},
    num::NonZeroU32,
};

use clap::Args;

use crate::{
    analysis::checks::repeat,
    cli::{
        options::Options,
        output::{self, Status},
    },
    domain::{error::Result, findings::verdict::Verdict, text::one_line},
    render::{
        json::{self, checks::DryRun},
        text::{self, verify as render},
    },
    workflows::verify::{self, Checked, Order, running::Progress},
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
    let verifier = options.verifier()?;
    if dry_run {
        let plan = verify::plan(&*verifier.review()?)?;
        options.print(
            || DryRun { commands: &plan.commands, not_read: &plan.not_read },
            || [render::plan(&plan), text::layout::not_read_section(&plan.not_read)].concat(),
        )?;
        return Ok(Status::Clear);
    }
    let order = Order { name, stage: phase, repeat, ..Order::by(&trigger) };
    let Checked { checkpoint, snapshot, rounds, not_read, still_open, .. } =
        verifier.verify(&verifier.turn()?, &order, &mut show_progress)?;
    let earlier = snapshot.verified.checkpoints.last();
    options.print(
        || {
            json::checks::verify(
                &checkpoint,
                &snapshot,
                repeat::tests(&rounds),
                &not_read,
                &still_open,
            )
        },
        || render::lines(&checkpoint, earlier, &not_read, &still_open),
    )?;
    Ok(checkpoint.run().map_or(Verdict::Undecided, |run| run.verdict()).into())
}

/// Progress goes to standard error, and the commands' own output too if a person is watching.
pub fn show_progress(progress: Progress) {
    match progress {
        Progress::Round(_, 1) | Progress::Ended(_) => {}
        Progress::Round(number, all) => output::aside(&format!("Run {number} of {all}")),
        Progress::Began(check) => output::aside(&format!(
            "▸ {}: {}  ({})",
            check.phase,
            one_line(&check.command, 200),
            check.source
        )),
        Progress::Output(lines) if io::stderr().is_terminal() => {
            lines.lines().for_each(|line| output::aside(&format!("  │ {line}")))
        }
        Progress::Output(_) => {}
    }
}
