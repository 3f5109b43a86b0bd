//! What a command line decides or writes.

use regex::regex;
use serde::{Deserialize, Serialize};

use super::programs;
use crate::{
    analysis::record::changed_files,
    domain::{agent::transcript::Run, journal::receipt::NOTES_REF, path::file_name},
    formats::shell::{
        Command, Script, Setting, WrittenScripts,
        options::{after_options, operands, value_of},
    },
};

const STATE_VARIABLE: &str = "DAWNWATCH_STATE_DIR";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Decides {
        command: String,
        state_dir: String,
    },
    Writes(String),
    /// To our notes, in the repository at this folder.
    Notes(String),
}

/// How many command lines inside Python, JavaScript or Ruby are followed for one run.
const MOST_INNER_LINES: usize = 32;

const DECIDING: [&str; 7] =
    ["override", "dismiss", "undo", "attach", "reviewed", "comment", "uncomment"];

const SHARED_OPTIONS: &str = "-C --base --head --spec --transcript --config --theme --screen";

pub fn actions(run: &Run, script: &Script, written: &mut WrittenScripts) -> Vec<Action> {
    let mut reading = Reading { output: &run.output, written, actions: Vec::new(), inner_lines: 0 };
    reading.script(script);
    reading.actions.retain(|action| !matches!(action, Action::Writes(path) if path == "/dev/null"));
    reading.actions
}

struct Reading<'a> {
    output: &'a str,
    written: &'a mut WrittenScripts,
    actions: Vec<Action>,
    inner_lines: usize,
}

impl Reading<'_> {
    fn script(&mut self, script: &Script) {
        for command in &script.commands {
            let (arguments, setting) = (&command.arguments(), &command.setting);
            self.actions.extend(changed_files::of(command).map(Action::Writes));
            match command.program() {
                "dawnwatch" => self.actions.extend(decision(arguments, setting)),
                "cargo" => self.actions.extend(
                    self.cargo_run(arguments, setting).and_then(|rest| decision(rest, setting)),
                ),
                "git" => self.actions.extend(notes(arguments, setting)),
                _ if let Some(source) = self.program_of(command, script) => {
                    self.program(&source, setting)
                }
                _ => {}
            }
        }
    }

    /// The Python, JavaScript or Ruby that a command runs.
    fn program_of(&self, command: &Command, script: &Script) -> Option<String> {
        if !regex!(r"^(?:python[\d.]*|node|bun|ruby)$").is_match(command.program()) {
            let (source, is_shell) = self.written.run_by(command)?;
            return (!is_shell).then(|| source.to_owned());
        }
        match (
            value_of(&command.arguments(), &["-c", "-e", "--eval"]),
            WrittenScripts::given_to(command),
        ) {
            (Some(inline), _) => Some(inline.to_owned()),
            (None, Some(file)) => self.written.text(&file).map(str::to_owned),
            (None, None) => script.input_of(command),
        }
    }

    fn program(&mut self, source: &str, setting: &Setting) {
        let effects = programs::effects(source, setting);
        self.actions.extend(effects.writes.into_iter().map(Action::Writes));
        for line in effects.commands {
            self.inner_lines += 1;
            if self.inner_lines <= MOST_INNER_LINES {
                let script = Script::read(&line, setting.clone(), self.written);
                self.script(&script);
            }
        }
    }

    /// The program's arguments, if it is ours: another project may well have an `undo`.
    fn cargo_run<'w>(&self, arguments: &'w [&'w str], setting: &Setting) -> Option<&'w [&'w str]> {
        let run = arguments.iter().position(|word| ["run", "r"].contains(word))?;
        let rest = &arguments[run + 1..];
        let theirs = match rest.iter().position(|word| *word == "--") {
            Some(dashes) => &rest[dashes + 1..],
            None => {
                after_options(rest, "-p --package --bin --manifest-path -F --features --profile")
            }
        };
        let names_us = |word: &&str| word.split(['/', '=']).any(|part| part == "dawnwatch");
        let has_our_form = regex!(
            r"(?:^| )(?:(?:override|dismiss) [0-9a-z]{6,8} --reason|escalate --slice|gate --note)\b"
        );
        let is_ours = arguments[..arguments.len() - theirs.len()].iter().any(names_us)
            || file_name(&setting.folder) == "dawnwatch"
            || regex!(r"Running `\S*dawnwatch[ .]|only a person may decide").is_match(self.output)
            || has_our_form.is_match(&theirs.join(" "));
        is_ours.then_some(theirs)
    }
}

fn decision(arguments: &[&str], setting: &Setting) -> Option<Action> {
    let (&subcommand, rest) = after_options(arguments, SHARED_OPTIONS).split_first()?;
    let has = |flag| rest.iter().any(|word| word.split('=').next() == Some(flag));
    let asks_only = arguments.iter().enumerate().any(|(index, word)| {
        ["--help", "-h", "--version", "-V"].contains(word)
            && !arguments[..index].ends_with(&["--reason"])
    });
    let command = match subcommand {
        _ if asks_only => return None,
        "gate" if has("--note") => "gate --note",
        "quiz" if has("--code") => "quiz --code",
        "recover" => subcommand,
        "escalate" if !operands(rest, &format!("{SHARED_OPTIONS} --slice --reason")).is_empty() => {
            subcommand
        }
        _ if DECIDING.contains(&subcommand) && !rest.is_empty() => subcommand,
        _ => return None,
    };
    let set = |name| setting.variables.get(name).filter(|value| !value.is_empty());
    let state_dir = match (set(STATE_VARIABLE), set("XDG_STATE_HOME")) {
        (Some(named), _) => named.clone(),
        (None, Some(states)) => format!("{states}/dawnwatch"),
        (None, None) => {
            format!("{}/.local/state/dawnwatch", set("HOME").map_or("${HOME}", String::as_str))
        }
    };
    Some(Action::Decides { command: command.to_owned(), state_dir: setting.path(&state_dir) })
}

fn notes(arguments: &[&str], setting: &Setting) -> Option<Action> {
    let is_ours = |word: &str| {
        let name = word.rsplit('=').next().unwrap_or(word);
        NOTES_REF == name || NOTES_REF.ends_with(&format!("/{name}"))
    };
    let after = |flag| value_of(arguments, &[flag]);
    let writes = match after_options(arguments, "-C -c") {
        ["update-ref", rest @ ..] => operands(rest, "-m").first() == Some(&NOTES_REF),
        ["notes", rest @ ..] => {
            let joined = |start| arguments.iter().copied().find(|word| word.starts_with(start));
            let reference = (after("--ref").or_else(|| joined("--ref=")))
                .or_else(|| setting.variables.get("GIT_NOTES_REF").map(String::as_str))
                .or_else(|| joined("core.notesRef="));
            let verbs = ["add", "append", "copy", "edit", "remove"];
            reference.is_some_and(is_ours)
                && after_options(rest, "--ref").first().is_some_and(|verb| verbs.contains(verb))
        }
        _ => false,
    };
    (writes && !arguments.contains(&"--help"))
        .then(|| Action::Notes(setting.path(after("-C").unwrap_or("."))))
}
