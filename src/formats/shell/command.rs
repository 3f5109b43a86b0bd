//! One simple command, and what surrounds it.

use std::{collections::BTreeMap, sync::Arc};

use crate::domain::path::{self, file_name};

pub const UNKNOWN: &str = "${?}";
/// Stands for `$?`, the exit status of the pipeline before.
pub const STATUS: &str = "${status?}";
/// Stands for the exit status of that pipeline's first command.
pub const FIRST_STATUS: &str = "${first status?}";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Setting {
    pub folder: String,
    /// Those that the script has set. One that it has unset is empty.
    pub variables: Arc<BTreeMap<String, String>>,
}

impl Setting {
    pub fn in_folder(folder: &str) -> Self {
        Self { folder: folder.to_owned(), ..Self::default() }
    }

    pub fn value(&self, name: &str) -> String {
        let inherited = || if name == "PWD" { self.folder.clone() } else { format!("${{{name}}}") };
        self.variables.get(name).cloned().unwrap_or_else(inherited)
    }

    pub fn set(&mut self, name: &str, value: String) {
        Arc::make_mut(&mut self.variables).insert(name.to_owned(), value);
    }

    pub fn path(&self, word: &str) -> String {
        path::resolve(if word.starts_with('$') { "" } else { &self.folder }, word)
    }
}

/// What follows a command.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Link {
    And,
    Or,
    Pipe,
    Background,
    /// `;`, a new line, or the end.
    #[default]
    Then,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Command {
    /// Expanded, and without assignments or launchers such as `env` and `timeout`.
    pub argv: Vec<String>,
    pub setting: Setting,
    /// The paths that any of its output is sent to.
    pub writes: Vec<String>,
    /// Its here-document or here-string.
    pub input: Option<String>,
    pub link: Link,
    /// Places in the script of its neighbours in a pipeline.
    pub piped_from: Option<usize>,
    pub piped_into: Option<usize>,
    /// Whether exit status 0 for the whole line shows that it ran and succeeded.
    pub is_vouched_for: bool,
    /// Whether some of its output goes to a file or a substitution, and not to the terminal.
    pub is_diverted: bool,
    /// Whether it stands in a script that the line runs, and not in the line itself.
    pub is_from_file: bool,
}

impl Command {
    /// The program's name, without its folder.
    pub fn program(&self) -> &str {
        self.argv.first().map_or("", |program| file_name(program).trim_end_matches(".exe"))
    }

    pub fn arguments(&self) -> Vec<&str> {
        self.argv.iter().skip(1).map(String::as_str).collect()
    }

    /// Git's subcommand, after options such as `-c NAME=VALUE`.
    pub fn git_verb(&self) -> Option<&str> {
        let words = &self.argv;
        let is_verb =
            |&at: &usize| !words[at].starts_with('-') && !matches!(&*words[at - 1], "-c" | "-C");
        (1..words.len()).find(is_verb).filter(|_| self.program() == "git").map(|at| &*words[at])
    }

    /// What it prints, where its own words say.
    pub fn printed(&self) -> Option<String> {
        match (self.program(), self.arguments().as_slice()) {
            ("echo", ["-e" | "-n", words @ ..] | words) | ("printf", words) => {
                Some(words.join(" "))
            }
            ("cat", []) => self.input.clone(),
            ("pwd", _) => Some(self.setting.folder.clone()),
            ("which" | "command", [.., program]) => Some((*program).to_owned()),
            _ => None,
        }
    }
}
