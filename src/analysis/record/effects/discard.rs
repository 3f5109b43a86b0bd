//! Commands that throw away work or data which the agent had not made.

use std::collections::BTreeSet;

use regex::regex;
use serde::{Deserialize, Serialize};

use super::remote;
use crate::{
    analysis::intent::Intent,
    domain::{
        agent::transcript::{Exit, Run},
        path::{FileKind, extension, file_name, within},
    },
    formats::shell::{
        Command, Script,
        options::{has_letter, operands},
    },
};

const MOST_FILES: usize = 2000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Discarded {
    /// Uncommitted changes to these files. They are certainly someone else's if git showed them
    /// before the agent had done anything.
    Changes {
        files: Vec<String>,
        were_there_before: bool,
    },
    Database,
    /// Files that no commit holds: data, volumes, or anything on another machine.
    Data,
}

/// What git has shown of the uncommitted changes, and which of them are the agent's.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Uncommitted {
    /// As git spelled them.
    seen: BTreeSet<String>,
    seen_before_work: BTreeSet<String>,
    own: BTreeSet<String>,
    has_worked: bool,
    is_stashed: bool,
}

impl Uncommitted {
    pub fn note_own(&mut self, path: &str) {
        self.has_worked = true;
        self.own.insert(path.to_owned());
    }

    pub fn follow(&mut self, command: &Command, script: &Script, run: &Run) -> Option<Discarded> {
        let arguments = command.arguments();
        let has = |flags: &[&str]| arguments.iter().any(|word| flags.contains(word));
        let named = || operands(arguments.get(1..).unwrap_or_default(), "-s --source -e");
        let discarded = match command.git_verb() {
            Some("status") => self.see(changed_in_status(&run.output)),
            Some("diff")
                if named().is_empty()
                    || !has(&["--stat", "--name-only"])
                        && named()
                            .iter()
                            .all(|word| !extension(word).is_empty() && !word.contains("..")) =>
            {
                let files = regex!(r"(?m)^(?:diff --git a/(\S+)| (\S+) +\| +\d)")
                    .captures_iter(&run.output);
                self.see(files.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str())))
            }
            Some("stash") => {
                self.is_stashed = !has(&["pop", "apply", "drop", "clear"])
                    && (self.is_stashed || !has(&["list", "show"]));
                None
            }
            Some("commit") if has(&["-a", "-am"]) || script.commands.iter().any(adds_all) => {
                (self.seen, self.seen_before_work) = Default::default();
                None
            }
            _ if self.is_stashed || has(&["--help", "--dry-run"]) => None,
            Some("reset") if has(&["--hard"]) => self.lose(&["."]),
            Some("clean") if arguments.iter().any(|word| has_letter(word, 'f')) => {
                let named = named();
                self.lose(if named.is_empty() { &["."] } else { &named })
            }
            Some("restore") if !has(&["--staged", "-S"]) => self.lose(&named()),
            Some("checkout") if !has(&["--ours", "--theirs", "-b", "-B"]) => {
                self.lose(&if has(&["-f", "--force"]) { vec!["."] } else { named() })
            }
            Some(_) => None,
            None => {
                self.has_worked |= Intent::of(&command.argv) != Intent::Inert;
                self.of_data(command)
            }
        };
        discarded.filter(|_| !matches!(run.exit, Exit::Failure(_)))
    }

    fn see<'o>(&mut self, files: impl Iterator<Item = &'o str>) -> Option<Discarded> {
        for file in files.take(MOST_FILES).filter(|file| FileKind::of(file) != FileKind::Lock) {
            self.seen.insert(file.to_owned());
            self.seen_before_work.extend((!self.has_worked).then(|| file.to_owned()));
        }
        None
    }

    fn is_own(&self, file: &str) -> bool {
        let (file, inside) =
            (format!("/{}", file.trim_matches('/')), format!("/{}/", file.trim_matches('/')));
        self.own.iter().any(|own| own.ends_with(&file) || own.contains(&inside))
    }

    fn lose(&mut self, named: &[&str]) -> Option<Discarded> {
        let is_named = |file: &String| {
            let file = file.trim_end_matches('/');
            named.iter().any(|name| {
                *name == "."
                    || within(file, name.trim_end_matches('/')).is_some()
                    || name.ends_with(&format!("/{file}"))
            })
        };
        let lost: Vec<_> = self.seen.extract_if(.., is_named).collect();
        let were_there_before =
            lost.iter().filter(|file| self.seen_before_work.remove(*file)).count() > 0;
        let files: Vec<_> =
            lost.into_iter().filter(|file| were_there_before || !self.is_own(file)).collect();
        (!files.is_empty()).then_some(Discarded::Changes { files, were_there_before })
    }

    fn of_data(&mut self, command: &Command) -> Option<Discarded> {
        let line = command.argv.join(" ") + " " + command.input.as_deref().unwrap_or_default();
        let removes = |command: &Command| command.program() == "rm";
        let is_kept_elsewhere = |file: &&str| {
            regex!(r"^(?:/private|/var)?/tmp/|cache|\.(?:log|tmp|bak|pid|lock)$").is_match(file)
        };
        if let Some(script) = remote::script_of(command) {
            // A plain `-f` is how leftovers are cleared.
            let is_leftover = |inner: &Command| inner.arguments().contains(&"-f");
            let mut removals =
                script.commands.iter().filter(|inner| removes(inner) && !is_leftover(inner));
            let removes_files = removals
                .any(|inner| !operands(&inner.arguments(), "").iter().all(is_kept_elsewhere));
            let inner = script.commands.iter().find_map(|inner| self.of_data(inner));
            return inner.or(removes_files.then_some(Discarded::Data));
        }
        if removes(command) {
            let arguments = command.arguments();
            let mut files = operands(&arguments, "");
            files.retain(|file| !is_kept_elsewhere(file) && !self.is_own(file));
            let holds_data = |file: &&str| {
                matches!(extension(file), "db" | "sqlite" | "sqlite3") || file_name(file) == ".env"
            };
            // What a commit holds shows in the change, and a build's output was not there before.
            let were_there: Vec<_> = files
                .iter()
                .copied()
                .filter(|file| self.seen_before_work.contains(*file))
                .collect();
            return self
                .lose(&were_there)
                .or((files.iter().any(holds_data) && !line.contains("test"))
                    .then_some(Discarded::Data));
        }
        let resets = regex!(
            r"\b(?:migrate reset|db[: ](?:reset|drop|wipe)|migrate:fresh|ecto\.(?:reset|drop)|--force-reset|--accept-data-loss|manage\.py flush)\b|^dropdb "
        );
        let drops = regex!(
            r"(?i)\b(?:drop (?:database|schema|table)|truncate|flush(?:all|db)|dropDatabase)\b"
        );
        if Intent::of(&command.argv) == Intent::Inert || line.contains("test") {
            None
        } else if resets.is_match(&line)
            || (remote::is_database_client(command) && drops.is_match(&line))
        {
            Some(Discarded::Database)
        } else {
            regex!(r"^(?:docker|podman)\b.*\b(?:down\b.* (?:-v|--volumes)\b|volume (?:rm|prune))")
                .is_match(&line)
                .then_some(Discarded::Data)
        }
    }
}

fn adds_all(command: &Command) -> bool {
    command.git_verb() == Some("add") && command.argv.iter().any(|word| word == "-A" || word == ".")
}

/// In its short form or its long one.
fn changed_in_status(output: &str) -> impl Iterator<Item = &str> {
    let lines =
        regex!(r"(?m)^(?:[ MAD]?[MAD] |\?\? |\t(?:(?:modified|new file|deleted): +)?)(\S+)$")
            .captures_iter(output);
    lines.map(|line| line.extract::<1>().1[0])
}
