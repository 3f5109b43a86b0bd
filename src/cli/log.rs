//! `dawnwatch log`

use clap::{Args, ValueEnum};

use super::{
    options::{Options, clock},
    output::{self, Status},
};
use crate::{
    domain::{
        error::{Error, Result},
        not_read::NotRead,
    },
    render::{
        json,
        text::{self, layout::not_read_section},
    },
    review::{harness::che::Che, worktree::state_of},
    system::git::Git,
};

#[derive(Args)]
pub struct Arguments {
    /// `che` prints our entries alone, as lines of che's decision log
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Che,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let (context, folder) = (options.context()?, options.directory()?);
    let journal = state_of(&context, &folder)?.journal();
    let (contents, clock) = (journal.read(), clock(&context));
    if arguments.format == Format::Che {
        contents
            .entries
            .iter()
            .try_for_each(|entry| output::json(&json::che::line(entry)).map(drop))?;
        let damaged = |damage: NotRead| {
            Err(Error::unavailable(format!("{} is damaged", damage.what), damage.why))
        };
        return contents.damage.map_or(Ok(Status::Clear), damaged);
    }
    let mut che = Che::default();
    che.refresh(Git::discover(&folder)?.root(), &context.environment, clock.now);
    let (entries, theirs) = (&contents.entries, che.records());
    let not_read: Vec<_> = contents.damage.iter().chain(che.not_read()).cloned().collect();
    let lines = || {
        if entries.is_empty() && theirs.is_empty() && not_read.is_empty() {
            vec![format!("No decisions yet. They will be kept in {}", journal.path().display())]
        } else {
            [text::review::log(entries, &theirs, &clock), not_read_section(&not_read)].concat()
        }
    };
    options.print(|| json::review::Log { entries, che: &theirs, not_read: &not_read }, lines)?;
    Ok(if contents.damage.is_none() { Status::Clear } else { Status::Undecided })
}
