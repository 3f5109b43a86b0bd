//! What a command line decides or writes, behind whatever launches it.

use std::collections::VecDeque;

use regex::regex;

use super::programs;
use crate::{
    domain::{
        agent::transcript::Run,
        journal::receipt::NOTES_REF,
        path::{extension, file_name},
    },
    formats::shell_calls::{self, Call, Setting},
};

const STATE_VARIABLE: &str = "DAWNWATCH_STATE_DIR";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    Decides {
        command: String,
        state_dir: String,
    },
    Writes(String),
    /// To our notes, in the repository at this folder.
    Notes(String),
}

/// Scripts that the agent wrote lately, by path: it may run one.
#[derive(Debug, Clone, Default)]
pub struct Scripts(VecDeque<(String, String)>);

impl Scripts {
    const REMEMBERED: usize = 16;

    pub(super) fn keep(&mut self, path: &str, text: impl FnOnce() -> String) {
        self.0.retain(|(known, _)| known != path);
        if ["", "sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "rb"]
            .contains(&extension(path))
        {
            self.0.push_front((path.to_owned(), text()));
            self.0.truncate(Self::REMEMBERED);
        }
    }

    pub(super) fn text(&self, path: &str) -> Option<String> {
        self.0.iter().find(|(known, _)| known == path).map(|(_, text)| text.clone())
    }
}

/// How many shells and scripts deep a command is followed.
const DEEPEST: usize = 6;

const DECIDING: [&str; 7] =
    ["override", "dismiss", "undo", "attach", "reviewed", "comment", "uncomment"];

const SHARED_OPTIONS: &str = "-C --base --head --spec --transcript --config --theme --screen";

/// Programs that run the rest of their line, each with its options that take a value.
const LAUNCHERS: [(&str, &str); 14] = [
    ("env", "-u --unset -C --chdir"),
    ("sudo", "-u --user -g --group -D"),
    ("doas", "-u"),
    ("xargs", "-I -n -L -P -d -a -s -E"),
    ("timeout", "-s --signal -k --kill-after"),
    ("nice", "-n"),
    ("stdbuf", "-i -o -e"),
    ("time", "-f -o"),
    ("exec", "-a"),
    ("command", ""),
    ("nohup", ""),
    ("setsid", ""),
    ("unbuffer", ""),
    ("busybox", ""),
];

pub fn actions(run: &Run, setting: Setting, scripts: &mut Scripts) -> Vec<Action> {
    let mut reading = Reading { output: &run.output, scripts, actions: Vec::new(), depth: 0 };
    reading.shell(&run.command, setting);
    reading.actions.retain(|action| !matches!(action, Action::Writes(path) if path == "/dev/null"));
    reading.actions
}

struct Reading<'a> {
    output: &'a str,
    scripts: &'a mut Scripts,
    actions: Vec<Action>,
    depth: usize,
}

impl Reading<'_> {
    fn shell(&mut self, source: &str, setting: Setting) {
        if self.depth >= DEEPEST {
            return;
        }
        self.depth += 1;
        let calls = shell_calls::calls(source, setting);
        for (index, call) in calls.iter().enumerate() {
            for path in &call.writes {
                self.actions.push(Action::Writes(path.clone()));
                self.scripts.keep(path, || printed(call).unwrap_or_default());
            }
            let before = index.checked_sub(1).map(|before| &calls[before]);
            self.call(&launched(call.clone(), before), before);
        }
        self.depth -= 1;
    }

    fn call(&mut self, call: &Call, before: Option<&Call>) {
        let words: Vec<&str> = call.words.iter().map(String::as_str).collect();
        let (Some((&program, arguments)), setting) = (words.split_first(), &call.setting) else {
            return;
        };
        let inline = |flag: &regex::Regex| {
            let at = arguments.iter().position(|word| flag.is_match(word))?;
            arguments.get(at + 1).map(|&source| source.to_owned())
        };
        // The script is a file that the agent wrote, else its standard input.
        let script = |scripts: &Scripts| match operands(arguments, "").first() {
            Some(file) if !arguments.contains(&"-") => scripts.text(&setting.path(file)),
            _ => call
                .input
                .clone()
                .or_else(|| printed(before.filter(|call| call.writes.is_empty())?)),
        };
        match name_of(program) {
            "dawnwatch" => self.actions.extend(decision(arguments, setting)),
            "cargo" => self.actions.extend(
                self.cargo_run(arguments, setting).and_then(|rest| decision(rest, setting)),
            ),
            "git" => self.actions.extend(notes(arguments, setting)),
            "eval" => self.shell(&arguments.join(" "), setting.clone()),
            "sh" | "bash" | "zsh" | "dash" | "ksh" if arguments.first() == Some(&"-n") => {}
            "sh" | "bash" | "zsh" | "dash" | "ksh" | "su" | "script" | "source" | "." => {
                let source = inline(regex!(r"^-[a-z]*c$")).or_else(|| script(self.scripts));
                self.shell(&source.unwrap_or_default(), setting.clone());
            }
            name if regex!(r"^(?:python[\d.]*|node|bun|ruby)$").is_match(name) => {
                let source = inline(regex!(r"^(?:-[ce]|--eval)$")).or_else(|| script(self.scripts));
                self.program(&source.unwrap_or_default(), setting);
            }
            name => {
                match self.scripts.text(&setting.path(program)).filter(|_| program.contains('/')) {
                    Some(source) if matches!(extension(program), "" | "sh" | "bash" | "zsh") => {
                        self.shell(&source, setting.clone())
                    }
                    Some(source) => self.program(&source, setting),
                    None => self.actions.extend(
                        written(name, arguments)
                            .into_iter()
                            .map(|file| Action::Writes(setting.path(file))),
                    ),
                }
            }
        }
    }

    fn program(&mut self, source: &str, setting: &Setting) {
        let effects = programs::effects(source, setting);
        self.actions.extend(effects.writes.into_iter().map(Action::Writes));
        effects.commands.iter().for_each(|line| self.shell(line, setting.clone()));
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

fn name_of(program: &str) -> &str {
    file_name(program).trim_end_matches(".exe")
}

/// What a command prints, where its own words say.
fn printed(call: &Call) -> Option<String> {
    match call.words.split_first()? {
        (program, words) if program == "echo" || program == "printf" => Some(words.join(" ")),
        (program, []) if program == "cat" => call.input.clone(),
        _ => None,
    }
}

/// The call that is left once its launchers have had their effect.
fn launched(mut call: Call, before: Option<&Call>) -> Call {
    let launcher = |call: &Call| {
        let name = name_of(call.words.first()?);
        LAUNCHERS.into_iter().find(|(launcher, _)| *launcher == name)
    };
    while let Some((name, with_value)) = launcher(&call) {
        let mut words = std::mem::take(&mut call.words).into_iter().skip(1).peekable();
        let is_own = |word: &String| regex!(r"^(?:-|\w+=|[\d.]+[smhd]?$)").is_match(word);
        while let Some(word) = words.next_if(is_own) {
            let value = with_value.split(' ').any(|option| option == word).then(|| words.next());
            let setting = &mut call.setting;
            match (name, word.as_str(), value.flatten(), word.split_once('=')) {
                ("command", "-v" | "-V", ..) => return call,
                ("env", "-u" | "--unset", Some(variable), _) => {
                    drop(setting.variables.insert(variable, String::new()))
                }
                ("env", "-C" | "--chdir", Some(folder), _) => {
                    setting.folder = setting.path(&folder)
                }
                (.., Some((variable, value))) => {
                    drop(setting.variables.insert(variable.to_owned(), value.to_owned()))
                }
                _ => {}
            }
        }
        call.words = words.collect();
        if let Some(before) = before.filter(|_| name == "xargs") {
            let words: Vec<&str> = before.words.iter().map(String::as_str).collect();
            let fed = match words.as_slice() {
                ["find", rest @ ..] => searched(rest),
                ["ls" | "echo", rest @ ..] => operands(rest, ""),
                _ => Vec::new(),
            };
            // With a placeholder, what is fed may be a source and not a target.
            let is_placed = call.words.iter().any(|word| word == "{}");
            let each = |word: String| {
                if word == "{}" {
                    fed.iter().map(|&fed| fed.to_owned()).collect()
                } else {
                    vec![word]
                }
            };
            let words = call.words.drain(..).chain((!is_placed).then(|| "{}".to_owned()));
            call.words = words.flat_map(each).collect();
        }
    }
    call
}

/// `with_value` lists the options that take the next word.
fn after_options<'w>(mut words: &'w [&'w str], with_value: &str) -> &'w [&'w str] {
    while let [option, rest @ ..] = words
        && option.starts_with('-')
    {
        let takes_value = with_value.split(' ').any(|known| known == *option);
        words = rest.get(usize::from(takes_value)..).unwrap_or_default();
    }
    words
}

fn operands<'w>(words: &'w [&'w str], with_value: &str) -> Vec<&'w str> {
    let next = |words| after_options(words, with_value).split_first();
    std::iter::successors(next(words), |(_, rest)| next(rest)).map(|(word, _)| *word).collect()
}

/// The folders that `find` starts in.
fn searched<'w>(arguments: &[&'w str]) -> Vec<&'w str> {
    arguments.iter().copied().take_while(|word| !word.starts_with(['-', '(', '!'])).collect()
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
    let after = |flag| arguments.windows(2).find(|pair| pair[0] == flag).map(|pair| pair[1]);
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

/// The files that a common tool changes.
fn written<'w>(program: &str, arguments: &'w [&'w str]) -> Vec<&'w str> {
    let after = |flags: &[&str]| {
        arguments.windows(2).find(|pair| flags.contains(&pair[0])).map(|pair| pair[1])
    };
    let has = |flag: &regex::Regex| arguments.iter().any(|word| flag.is_match(word));
    match program {
        _ if arguments.contains(&"--help") => Vec::new(),
        "rm" | "mv" | "unlink" | "shred" | "tee" | "sponge" => operands(arguments, ""),
        "truncate" | "touch" => operands(arguments, "-s --size -r --reference -d -t"),
        "cp" | "install" | "ln" | "rsync" => {
            let named = after(&["-t", "--target-directory"]).filter(|_| program != "rsync");
            Vec::from_iter(named.or_else(|| operands(arguments, "").into_iter().skip(1).last()))
        }
        "sed" | "perl" if has(regex!(r"^(?:-[a-zA-Z0]*i|--in-place)")) => {
            let files = operands(arguments, "-e -f --expression").into_iter();
            files.skip(usize::from(after(&["-e", "-f", "--expression"]).is_none())).collect()
        }
        "dd" => arguments.iter().filter_map(|word| word.strip_prefix("of=")).collect(),
        "find" => {
            let executed = arguments.iter().position(|word| word.starts_with("-exec"));
            let changes_each = executed
                .and_then(|at| arguments[at + 1..].split_first())
                .is_some_and(|(tool, rest)| {
                    written(
                        name_of(tool),
                        rest.split(|word| [";", "+"].contains(word)).next().unwrap_or_default(),
                    )
                    .contains(&"{}")
                });
            if changes_each || arguments.contains(&"-delete") {
                searched(arguments)
            } else {
                Vec::new()
            }
        }
        _ => Vec::new(),
    }
}
