//! `dawnwatch keys`, `completions` and `man`

use std::{collections::BTreeMap, fs, path::PathBuf};

use clap::Subcommand;
use clap_complete::Shell;

use super::{
    options::Options,
    output::{self, Status},
};
use crate::{
    domain::error::{Error, Result},
    render::json,
    tui::keymap::{GROUPS, Keymap},
};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Print the dashboard's keys, each with the name by which config changes it
    Keys,
    /// Print the script that completes dawnwatch's commands in a shell
    Completions {
        #[arg(value_enum, ignore_case = true)]
        shell: Shell,
    },
    /// Print the man page
    Man {
        /// Write a page for each command into this folder
        #[arg(long)]
        dir: Option<PathBuf>,
    },
}

pub fn run(command: Command, mut grammar: clap::Command, options: &Options) -> Result<Status> {
    let mut text = Vec::new();
    let failed = |error| {
        Error::unavailable(
            format!("cannot write the manual: {error}"),
            "name a writable folder with --dir",
        )
    };
    match command {
        Command::Keys => return keys(options),
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut grammar, "dawnwatch", &mut text)
        }
        Command::Man { dir: None } => {
            clap_mangen::Man::new(grammar).render(&mut text).map_err(failed)?
        }
        Command::Man { dir: Some(folder) } => fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(grammar, &folder))
            .map_err(failed)?,
    }
    output::bytes(&text).map(|_| Status::Clear)
}

fn keys(options: &Options) -> Result<Status> {
    let map = Keymap::with(&options.personal_config(&*options.context()?)?.keys)?;
    let (mut lines, mut keys) = (Vec::new(), BTreeMap::new());
    for (title, entries) in GROUPS {
        lines.extend([String::new(), title.to_owned()]);
        for entry in entries {
            for (index, binding) in entry.bindings.iter().enumerate() {
                let (names, meaning) =
                    (map.names(binding), if index == 0 { entry.meaning } else { "" });
                let line = format!("  {:19}{:18}{meaning}", binding.name, names.join(" "));
                lines.push(line.trim_end().to_owned());
                keys.insert(binding.name, names);
            }
        }
    }
    options.print(|| json::setup::Keys { keys }, || lines.into_iter().skip(1))?;
    Ok(Status::Clear)
}
