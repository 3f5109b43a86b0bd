//! A tool's input, under the names that tools commonly give its parts.

use std::collections::HashMap;

use serde_json::value::RawValue;

use crate::{
    domain::{
        agent::{
            effort::{Task, TaskStatus},
            transcript::Edit,
        },
        path,
    },
    formats::transcript::json,
};

const FILE: &[&str] = &[
    "filepath",
    "notebookpath",
    "relativepath",
    "pathinproject",
    "targetfile",
    "path",
    "file",
    "filename",
];
const OLD: &[&str] = &["oldstring", "oldstr", "oldtext", "needle"];
const NEW: &[&str] = &[
    "newstring",
    "newstr",
    "newtext",
    "newsource",
    "newcontent",
    "replacement",
    "repl",
    "content",
    "contents",
    "filetext",
    "body",
    "text",
];
const FOLDER: &[&str] =
    &["cwd", "workdir", "workingdir", "workingdirectory", "directory", "dirpath", "projectpath"];
const COMMAND: &[&str] = &["command", "cmd", "commandline", "shellcommand"];

/// Its keys are in lower case and without `_` or `-`, so `file_path` and `filePath` are one.
#[derive(Default)]
pub struct Input<'a>(HashMap<String, &'a RawValue>);

impl<'a> Input<'a> {
    /// Anything but an object is empty.
    pub fn new(json: &'a str) -> Self {
        let fields: HashMap<String, &RawValue> = serde_json::from_str(json).unwrap_or_default();
        let plain = |key: String| key.replace(['_', '-'], "").to_ascii_lowercase();
        Self(fields.into_iter().map(|(key, value)| (plain(key), value)).collect())
    }

    /// The first of `keys` that holds a string.
    pub fn text(&self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| json::string(self.0.get(*key)?))
    }

    pub fn number(&self, keys: &[&str]) -> Option<i32> {
        keys.iter().find_map(|key| json::parse(self.0.get(*key)?))
    }

    pub fn raw(&self, key: &str) -> json::Raw<'a> {
        self.0.get(key).copied()
    }

    pub fn object(&self, key: &str) -> Self {
        self.raw(key).map(|inner| Self::new(inner.get())).unwrap_or_default()
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.raw(key).is_some_and(|value| value.get() == "true")
    }

    /// The objects in a list.
    pub fn list(&self, key: &str) -> Vec<Self> {
        let items = self.0.get(key).and_then(|list| json::parse::<Vec<&RawValue>>(list));
        items.into_iter().flatten().map(|item| Self::new(item.get())).collect()
    }

    /// What a tool that asks the person asks first.
    pub fn question(&self) -> Option<String> {
        self.list("questions").first().unwrap_or(self).text(&["question"])
    }

    /// The agent's own list, from a tool that sends it whole.
    pub fn tasks(&self) -> Vec<Task> {
        let task = |todo: &Self| {
            let status = todo.text(&["status"]).filter(|status| status != "cancelled")?;
            let title = todo.text(&["content", "description"])?;
            Some(Task { title, status: TaskStatus::named(&status) })
        };
        self.list("todos").iter().filter_map(task).collect()
    }

    fn has(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.0.get(*key).is_some_and(|value| value.get() != "null"))
    }

    /// A file, with the text that goes into it.
    pub fn edit(&self, cwd: &str) -> Option<Edit> {
        let (file, listed) = (self.text(FILE)?, self.list("edits"));
        let parts = if listed.is_empty() { std::slice::from_ref(self) } else { &listed };
        let side = |keys| parts.iter().filter_map(|part| part.text(keys)).collect::<Vec<_>>();
        let (old, new) = (side(OLD), side(NEW));
        (!new.is_empty())
            .then(|| Edit::between(path::resolve(cwd, &file), &old.join("\n"), &new.join("\n")))
    }

    pub(super) fn replaces_text(&self) -> bool {
        self.has(OLD) || self.has(&["edits", "filetext"])
    }

    /// Several commands come back as the lines of one script.
    pub(super) fn command(&self, is_shell: bool) -> Option<String> {
        let names_another_language = self.has(&["language"]) && !self.is_shell_code();
        let script = || match self.is_shell_code() {
            true => self.text(&["code", "script"]),
            false => self.text(&["script"]).filter(|_| is_shell && !names_another_language),
        };
        self.one_command().or_else(script).or_else(|| self.several_commands())
    }

    fn one_command(&self) -> Option<String> {
        let words = |keys: &[&str]| {
            let words: Vec<String> = keys.iter().find_map(|key| json::parse(self.0.get(*key)?))?;
            shlex::try_join(words.iter().map(String::as_str)).ok().filter(|line| !line.is_empty())
        };
        let line = self.text(COMMAND).or_else(|| words(COMMAND)).or_else(|| words(&["argv"]))?;
        Some(words(&["args"]).map_or(line.clone(), |arguments| format!("{line} {arguments}")))
    }

    fn several_commands(&self) -> Option<String> {
        // Models often send the list as a string that holds its JSON.
        let list = self.text(&["commands"]).or(self.0.get("commands").map(ToString::to_string))?;
        let items: Vec<&RawValue> = serde_json::from_str(&list).ok()?;
        let line = |item: &RawValue| json::string(item).or(Input::new(item.get()).one_command());
        Some(items.into_iter().map(line).collect::<Option<Vec<_>>>()?.join("\n"))
    }

    pub(super) fn is_shell_code(&self) -> bool {
        self.text(&["language", "lang"]).is_some_and(|language| {
            ["shell", "sh", "bash", "zsh", "powershell", "pwsh"]
                .contains(&language.to_ascii_lowercase().as_str())
        })
    }

    pub(super) fn folder(&self) -> Option<String> {
        self.text(FOLDER)
    }

    /// It acts on another machine, or on a hosted repository.
    pub(super) fn is_remote(&self) -> bool {
        self.has(&["host", "hostname", "owner", "repositoryfullname", "projectid", "bucket"])
    }

    pub(super) fn is_dry_run(&self) -> bool {
        self.is_true("dryrun")
    }

    pub(super) fn searches(&self) -> bool {
        self.has(&["query", "queries"])
    }
}
