//! `dawnwatch demo`

use std::{
    env, fs,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
};

use clap::Args;
use jiff::{Timestamp, tz::TimeZone};

use super::{dashboard, options::Options, output::Status};
use crate::{
    domain::error::{Error, Result},
    render::json,
    review::{
        Context,
        watch::repo::{Extent, RepoReview},
    },
    system::{environment::Environment, platform},
    workflows::demo::Demo,
};

/// Set for the second start of the process, to the demo's folder.
const CONTAINED: &str = "DAWNWATCH_DEMO_FOLDER";

#[derive(Args)]
pub struct Arguments {
    /// Build it in this empty folder, and keep it [default: a temporary folder]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// Write the whole night at once, and exit
    #[arg(long)]
    no_ui: bool,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let Some(folder) = env::var_os(CONTAINED).map(PathBuf::from) else {
        return Err(restart_contained(arguments));
    };
    let environment = environment_in(&folder);
    let now = Timestamp::now();
    let demo = Demo::build(&folder, &environment.claude_dir, now)?;
    let repository = demo.repository();
    if arguments.no_ui || options.json || !io::stdout().is_terminal() {
        demo.finish(now)?;
        return describe(&repository, &environment, options);
    }
    let context =
        Arc::new(Context { environment, config: Default::default(), request: Default::default() });
    let status =
        RepoReview::open(&context, &repository, Extent::AllWorktrees, now).and_then(|review| {
            let _replay = demo.replay();
            dashboard::open(vec![review], &context, options, None, true)
        });
    if arguments.dir.is_none() {
        // It is only a temporary folder if this fails.
        let _ = fs::remove_dir_all(&folder);
    }
    status
}

fn environment_in(folder: &Path) -> Environment {
    Environment::contained_in(&folder.join("home"), TimeZone::system())
}

/// The git library finds the user's config through the process's own variables, so only a new
/// process can be kept from reading it.
fn restart_contained(arguments: &Arguments) -> Error {
    let restart = || -> io::Result<std::convert::Infallible> {
        let folder = match &arguments.dir {
            Some(folder) => std::path::absolute(folder)?,
            None => tempfile::Builder::new().prefix("dawnwatch-demo-").tempdir()?.keep(),
        };
        let mut command = Command::new(env::current_exe()?);
        command
            .args(env::args_os().skip(1))
            .envs(environment_in(&folder).variables())
            .env(CONTAINED, &folder);
        Err(platform::hand_over_to(&mut command))
    };
    let Err(error) = restart();
    Error::unavailable(
        format!("cannot start the demo: {error}"),
        "name a writable folder with --dir",
    )
}

fn describe(repository: &Path, environment: &Environment, options: &Options) -> Result<Status> {
    let Environment { claude_dir, state_dir, .. } = environment;
    let [repository, claude_config_dir, state_dir] =
        &[repository, claude_dir, state_dir].map(Path::to_string_lossy);
    let lines = || {
        let [repository, claude, state] = [repository, claude_config_dir, state_dir]
            .map(|path| shlex::try_quote(path).unwrap_or_default());
        [
            "Wrote an invented night. To look at it:".to_owned(),
            format!(
                "  CLAUDE_CONFIG_DIR={claude} DAWNWATCH_STATE_DIR={state} dawnwatch {repository}"
            ),
        ]
    };
    options.print(|| json::setup::Demo { repository, claude_config_dir, state_dir }, lines)?;
    Ok(Status::Clear)
}
