//! Runs whose output or end comes later than their result: by a poll, a file or a notification.

use std::collections::{HashMap, HashSet};

use regex::regex;
use serde::{Deserialize, Serialize};

use super::record::tagged;
use crate::{
    domain::agent::transcript::{EventKind, Exit, Run},
    formats::{shell::Script, transcript::reader::keep_end},
};

/// Commands that only wait for a file and show it.
const VIEWERS: &str = "cat tail head grep rg sed awk cut sort uniq wc echo printf ls test [ true \
    sleep timeout cd get-content select-string select-object start-sleep write-host";

/// Each run by the id of its task, which its output file is named after.
#[derive(Default, Serialize, Deserialize)]
pub struct Background(HashMap<String, Run>);

impl Background {
    pub fn follow(&mut self, task: &str, run: &Run) {
        self.0.insert(task.to_owned(), run.clone());
    }

    /// The task whose output file `text` names.
    pub fn named_in(&self, text: &str) -> Option<String> {
        let files = regex!(r"([\w-]+)\.(?:output|txt)\b");
        let found = (!self.0.is_empty()).then(|| files.captures_iter(text))?;
        found.map(|found| found[1].to_owned()).find(|task| self.0.contains_key(task))
    }

    /// The same, if `line` does nothing but show it.
    pub fn shown_by(&self, line: &str) -> Option<String> {
        let task = self.named_in(line)?;
        let script = Script::parse(line);
        let mut programs = script.commands.iter().filter_map(|command| command.argv.first());
        programs
            .all(|program| VIEWERS.split(' ').any(|viewer| viewer.eq_ignore_ascii_case(program)))
            .then_some(task)
    }

    /// Reads each `<task-notification>`, which reports a background command or subagent.
    pub fn notifications(&mut self, text: &str) -> Vec<EventKind> {
        let read = |text: &str| {
            let summary = tagged(text, "summary").unwrap_or_default();
            let Some(run) = self.0.get_mut(tagged(text, "task-id")?) else {
                return Some(EventKind::Report(tagged(text, "result").unwrap_or(summary).into()));
            };
            // The command's description comes first, and may say anything.
            let code = regex!(r#"exit code (-?\d+)[^"]*$"#).captures(summary);
            run.exit = code.map_or(run.exit, |code| Exit::from_text(&code[1]));
            Some(EventKind::Run(run.clone()))
        };
        text.split("<task-notification>").filter_map(read).collect()
    }

    /// What a look at a task showed. A task that is no command is a subagent.
    pub fn news_of(&mut self, task: &str, text: &str) -> EventKind {
        let Some(run) = self.0.get_mut(task) else { return EventKind::Report(text.to_owned()) };
        run.exit = tagged(text, "exit_code").map_or(run.exit, Exit::from_text);
        if let Some(increment) = tagged(text, "stdout") {
            run.output = [&run.output, increment, tagged(text, "stderr").unwrap_or("")].join("\n");
        } else {
            let is_status = text.starts_with("<retrieval_status>") || text.starts_with("<status>");
            let shown = tagged(text, "output").unwrap_or(if is_status { "" } else { text });
            // The Read tool numbers its lines.
            let shown = regex!(r"(?m)^ *\d+[→\t]").replace_all(shown, "");
            // A look may show any part, so it adds to the earlier ones and does not replace them.
            let known: HashSet<_> = run.output.lines().collect();
            let new = shown.lines().filter(|line| !known.contains(line));
            run.output = run.output.lines().chain(new).collect::<Vec<_>>().join("\n");
        }
        let news = EventKind::Run(run.clone());
        keep_end(&mut run.output);
        news
    }
}
