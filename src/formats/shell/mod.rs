//! Shell command lines, read into the commands that they run, with variables and `cd`s followed.
//! Nothing is executed: an inherited variable stays as `${NAME}`, and what only a run could tell
//! is [`UNKNOWN`].

mod command;
mod inner;
mod launchers;
pub mod options;
mod sequence;
#[cfg(test)]
mod tests;
mod tree;
mod walk;
mod words;
mod written;

pub use self::{
    command::{Command, FIRST_STATUS, Link, STATUS, Setting, UNKNOWN},
    written::WrittenScripts,
};

/// The commands of one line in order, with those in groups, substitutions and inner shells.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Script {
    pub commands: Vec<Command>,
    /// Whether the budget of work ran out. `commands` then holds those that came before.
    pub is_unread: bool,
}

impl Script {
    /// For a line of which nothing else is known.
    pub fn parse(source: &str) -> Self {
        Self::parse_in(source, "")
    }

    pub fn parse_in(source: &str, folder: &str) -> Self {
        Self::read(source, Setting::in_folder(folder), &mut WrittenScripts::default())
    }

    /// `written` learns the scripts that the line writes, and gives those that it runs.
    pub fn read(source: &str, setting: Setting, written: &mut WrittenScripts) -> Self {
        let (commands, is_unread) = walk::commands(source, setting, written);
        Self { commands, is_unread }
    }

    /// The commands that the output of `command` is piped through.
    pub fn filters_of<'s>(&'s self, command: &'s Command) -> impl Iterator<Item = &'s Command> {
        let next = |command: &Command| self.commands.get(command.piped_into?);
        std::iter::successors(next(command), move |filter| next(filter))
    }

    /// What `command` reads: its here-document, or what is plainly printed into it.
    pub fn input_of(&self, command: &Command) -> Option<String> {
        command.input.clone().or_else(|| self.commands.get(command.piped_from?)?.printed())
    }
}
