//! `dawnwatch gate`

use std::path::PathBuf;

use clap::Args;

use crate::{
    cli::{
        options::{Options, clock},
        output::Status,
    },
    domain::error::{Error, Result},
    render::{
        json,
        text::{gate as render, gate::Answer},
    },
    system::git::Git,
    workflows::{
        gate::{
            self, Gated,
            verify::{self, Question},
        },
        record,
    },
};

#[derive(Args)]
pub struct Arguments {
    /// On CLEAR, store the receipt on the commit as a git note (refs/notes/dawnwatch)
    #[arg(long, conflicts_with = "verify")]
    note: bool,
    /// Check that the commit's receipt holds; needs only the repository [default: HEAD]
    #[arg(long, value_name = "REV")]
    verify: Option<Option<String>>,
    /// Verify this saved output of `gate --json`, in place of the note
    #[arg(long, value_name = "FILE", requires = "verify")]
    receipt: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    if let Some(typed) = &arguments.verify {
        return verify(typed.as_deref(), arguments.receipt.clone(), options);
    }
    let context = options.context()?;
    let clock = clock(&context);
    let mut gated = gate::review(&context, &options.directory()?, clock.now)?;
    if arguments.note {
        record::require_person(&gated.snapshot.worktree)?;
        if let Some(made) = gated.receipt.take() {
            let head = context.request.head.as_deref();
            gated.receipt = Some(Ok(gate::note(&gated.snapshot, &made?, head)?));
        }
    }
    let answer = answer(&gated);
    options.print(|| json::gate::gate(&answer), || answer.lines(&clock))?;
    Ok(answer.verdict.into())
}

pub fn answer(Gated { snapshot, outcome, receipt }: &Gated) -> Answer<'_> {
    let (verdict, findings) = (outcome.verdict, &outcome.findings);
    Answer { snapshot, verdict, findings, receipt: receipt.as_ref() }
}

fn verify(mut typed: Option<&str>, mut file: Option<PathBuf>, options: &Options) -> Result<Status> {
    let (context, git) = (options.context()?, Git::discover(&options.directory()?)?);
    // `--verify receipt.json` can mean only one thing.
    if let Some(name) = typed.filter(|name| file.is_none() && git.resolve(name).is_err())
        && options.locate_new(name.as_ref())?.is_file()
    {
        (file, typed) = (Some(name.into()), None);
    }
    let head = context.request.head.as_deref();
    if let Some((typed, head)) = typed.zip(head)
        && git.resolve(typed)? != git.resolve(head)?
    {
        let message = format!("--verify {typed} and --head {head} are different commits");
        return Err(Error::usage(message, "name only one"));
    }
    let file = file.map(|file| options.locate_new(&file)).transpose()?;
    let question = Question {
        revision: typed.or(head).unwrap_or("HEAD"),
        base: context.request.base.as_deref(),
        file: file.as_deref(),
    };
    let verification = verify::verify(&git, &question)?;
    options.print(
        || json::gate::verification(&verification),
        || render::verification(&verification, &clock(&context)),
    )?;
    Ok(if verification.outcome.is_ok() { Status::Clear } else { Status::Block })
}
