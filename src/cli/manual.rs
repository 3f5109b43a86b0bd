//! `dawnwatch keys`, `completions` and `man`

use std::{fs, path::PathBuf};

use clap::Subcommand;
use clap_complete::Shell;
use serde_json::{Map, json};

use super::{
    grammar,
    options::Options,
    output::{self, Status},
};
use crate::{
    domain::error::{Error, Result},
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

pub fn run(command: Command, options: &Options) -> Result<Status> {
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
            clap_complete::generate(shell, &mut grammar(), "dawnwatch", &mut text)
        }
        Command::Man { dir: None } => {
            clap_mangen::Man::new(grammar()).render(&mut text).map_err(failed)?
        }
        Command::Man { dir: Some(folder) } => fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(grammar(), &folder))
            .map_err(failed)?,
    }
    output::bytes(&text).map(|_| Status::Clear)
}

fn keys(options: &Options) -> Result<Status> {
    let map = Keymap::with(&options.personal_config(&*options.context()?)?.keys)?;
    let (mut lines, mut fields) = (Vec::new(), Map::new());
    for (title, entries) in GROUPS {
        lines.extend([String::new(), title.to_owned()]);
        for (entry, (index, binding)) in entries
            .iter()
            .flat_map(|entry| entry.bindings.iter().enumerate().map(move |one| (entry, one)))
        {
            let (names, meaning) =
                (map.names(binding), if index == 0 { entry.meaning } else { "" });
            lines.push(
                format!("  {:19}{:18}{meaning}", binding.name, names.join(" "))
                    .trim_end()
                    .to_owned(),
            );
            fields.insert(binding.name.to_owned(), names.into());
        }
    }
    if options.json {
        output::json(&json!({ "version": 1, "keys": fields }))
    } else {
        output::lines(lines.into_iter().skip(1))
    }?;
    Ok(Status::Clear)
}
