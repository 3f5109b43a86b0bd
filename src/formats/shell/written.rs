//! Scripts that were written lately, by path: a later command may run one.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{command::Command, options::operands};
use crate::domain::path::extension;

const SHELL: [&str; 4] = ["", "sh", "bash", "zsh"];
const OTHERS: [&str; 6] = ["py", "js", "mjs", "cjs", "ts", "rb"];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct WrittenScripts(VecDeque<(String, String)>);

impl WrittenScripts {
    const REMEMBERED: usize = 16;

    pub fn keep(&mut self, path: &str, text: impl FnOnce() -> String) {
        self.0.retain(|(known, _)| known != path);
        let ending = extension(path);
        if (SHELL.contains(&ending) || OTHERS.contains(&ending)) && !path.starts_with("/dev/") {
            self.0.push_front((path.to_owned(), text()));
            self.0.truncate(Self::REMEMBERED);
        }
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known == path).map(|(_, text)| text.as_str())
    }

    /// The file that an interpreter is given. `None` if it reads its input instead.
    pub fn given_to(command: &Command) -> Option<String> {
        let arguments = command.arguments();
        let file = operands(&arguments, "").first().map(|file| command.setting.path(file));
        file.filter(|_| !arguments.contains(&"-"))
    }

    /// The text of the script that `command` runs by its path, and whether that is for a shell.
    pub fn run_by(&self, command: &Command) -> Option<(&str, bool)> {
        let program = command.argv.first().filter(|program| program.contains('/'))?;
        Some((self.text(&command.setting.path(program))?, SHELL.contains(&extension(program))))
    }
}
