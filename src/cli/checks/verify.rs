//! `dawnwatch verify`

use std::{
    io::{self, IsTerminal},
    num::NonZeroU32,
    time::Duration,
};

use clap::Args;
use jiff::SignedDuration;

use crate::{
    analysis::checks::repeat,
    cli::{
        options::{Options, clock},
        output::{self, Status},
    },
    domain::{
        error::Result,
        findings::{rule::Rule, verdict::Verdict},
        text::one_line,
    },
    render::{
        json::{
            self,
            checks::DryRun,
            proof::{ProofJson, Proved},
        },
        text::{self, verify as render},
    },
    workflows::{
        prove,
        verify::{self, Checked, Order, running::Progress},
    },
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
    /// First run experiments in a scratch copy: the base's tests on the new code, the new tests on
    /// the old, and each part undone. It runs the agent's code many times
    #[arg(long)]
    prove: bool,
    /// How long the proof may take: seconds, or as in 90s, 10m or 1h [default: 5m]
    #[arg(long, value_name = "TIME", requires = "prove", value_parser = budget)]
    budget: Option<Duration>,
    /// Run only the proof, and nothing in the worktree
    #[arg(long, requires = "prove", conflicts_with_all = ["name", "phase", "repeat"])]
    no_checks: bool,
}

fn budget(typed: &str) -> Result<Duration, String> {
    let with_unit = typed.trim().parse().ok().and_then(|time: SignedDuration| time.try_into().ok());
    let seconds = || Duration::try_from_secs_f64(typed.trim().parse().ok()?).ok();
    with_unit
        .or_else(seconds)
        .filter(|time| !time.is_zero())
        .ok_or("give a time above zero, such as 300, 90s or 10m".to_owned())
}

pub fn run(
    Arguments { name, phase, trigger, repeat, dry_run, prove, budget, no_checks }: Arguments,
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
    let proof = prove
        .then(|| verifier.prove(&prove::Order { budget, agreed: None }, &mut show_proof_progress))
        .transpose()?
        .map(|(_, proof)| proof);
    let order = Order { name, stage: phase, repeat, is_wrapped: prove, ..Order::by(&trigger) };
    let checked = (!no_checks)
        .then(|| verifier.verify(&verifier.turn()?, &order, &mut show_progress))
        .transpose()?;
    let snapshot = checked
        .as_ref()
        .map_or_else(|| verifier.review(), |checked| Ok(checked.snapshot.clone()))?;
    // The checks report a failing test themselves.
    let mut findings = snapshot.findings.clone();
    findings.retain(|found| no_checks || found.rule != Rule::CheckFailed);
    let of_checks = checked
        .as_ref()
        .map(|checked| checked.checkpoint.run().map_or(Verdict::Undecided, |run| run.verdict()));
    let verdicts = [of_checks, proof.as_ref().map(|proof| proof.verdict(&findings))];
    let worst = [Verdict::Block, Verdict::Undecided]
        .into_iter()
        .find(|verdict| verdicts.contains(&Some(*verdict)));
    let verdict = worst.unwrap_or(Verdict::Clear);
    let document = || Proved {
        checks: checked.as_ref().map(
            |Checked { checkpoint, rounds, not_read, still_open, .. }| {
                json::checks::verify(
                    checkpoint,
                    &snapshot,
                    repeat::tests(rounds),
                    not_read,
                    still_open,
                )
            },
        ),
        proof: proof.as_ref().map(|proof| ProofJson::of(proof, &findings)),
    };
    let lines = || {
        let checks =
            checked.iter().flat_map(|Checked { checkpoint, not_read, still_open, .. }| {
                render::lines(
                    checkpoint,
                    snapshot.verified.checkpoints.last(),
                    not_read,
                    still_open,
                )
            });
        let clock = clock(&verifier.context);
        checks
            .chain(
                proof
                    .iter()
                    .flat_map(|proof| text::proof::lines(proof, &findings, verdict, &clock)),
            )
            .collect::<Vec<_>>()
    };
    options.print(document, lines)?;
    Ok(verdict.into())
}

fn show_proof_progress(progress: prove::Progress) {
    output::aside(&match progress {
        prove::Progress::Began(doing) => format!("▸ proof: {doing}"),
        prove::Progress::Ended(result) => {
            format!("  {}", text::proof::experiment_row(&result).join("  "))
        }
        prove::Progress::Part(part, done, all) => {
            format!("  {done}/{all} {}", text::proof::part_row(&part).join("  "))
        }
    });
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
