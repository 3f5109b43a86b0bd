//! Expected values that are changed to what a failing run printed.

use regex::regex;
use serde::{Deserialize, Serialize};

use crate::{
    analysis::{intent::Intent, record::runs::CheckRun},
    domain::{
        agent::transcript::{Edit, Run},
        checks::report::{Outcome, Subject},
        path::{FileKind, extension},
        text::clipped,
    },
    formats::{runner, shell::Command},
};

const MOST_LINES: usize = 2000;
/// How many lines apart a runner prints what it expected and what it got.
const NEAR: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rewrite {
    pub path: String,
    pub old_line: String,
    pub new_line: String,
    pub old_value: String,
    pub new_value: String,
    /// The lines in which the run gave both.
    pub printed: String,
}

/// The output of the last test run, if it failed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct LastFailure(Vec<String>);

impl LastFailure {
    pub fn follow(&mut self, run: &Run, checks: &[&CheckRun]) {
        match checks
            .iter()
            .rfind(|check| check.subject == Subject::Tests)
            .map(|check| check.outcome)
        {
            Some(Outcome::Red) => {
                self.0 = runner::plain(&run.output)
                    .lines()
                    .take(MOST_LINES)
                    .map(|line| clipped(line, 300))
                    .collect();
            }
            Some(Outcome::Green) => self.0.clear(),
            Some(Outcome::Unknown) | None => {}
        }
    }

    pub fn rewrite_in(&self, edit: &Edit) -> Option<Rewrite> {
        if self.0.is_empty() || !(is_snapshot(&edit.path) || FileKind::of(&edit.path).is_source()) {
            return None;
        }
        let olds = edit.removed.iter().take(50);
        let mut pairs = olds.flat_map(|old| edit.added.iter().take(200).map(move |new| (old, new)));
        pairs.find_map(|(old_line, new_line)| {
            let (old_value, new_value) = changed_value(old_line, new_line)?;
            Some(Rewrite {
                printed: self.lines_with(old_value, new_value)?,
                path: edit.path.clone(),
                old_line: old_line.trim().to_owned(),
                new_line: new_line.trim().to_owned(),
                old_value: old_value.to_owned(),
                new_value: new_value.to_owned(),
            })
        })
    }

    fn lines_with(&self, old: &str, new: &str) -> Option<String> {
        let holds = |line: &String, value: &str| {
            let is_edge =
                |letter: Option<char>| letter.is_none_or(|letter| !letter.is_alphanumeric());
            line.match_indices(value).any(|(at, _)| {
                is_edge(line[..at].chars().next_back())
                    && is_edge(line[at + value.len()..].chars().next())
            })
        };
        let is_result = |line: &String| {
            regex!(r"(?i)^\s*(?:E |[-+] )|assert|expect|receiv|actual|got|want|left|right|!=")
                .is_match(line)
        };
        self.0.iter().enumerate().find_map(|(at, line)| {
            let near = &self.0[at.saturating_sub(NEAR)..self.0.len().min(at + NEAR + 1)];
            let expected = near.iter().find(|other| is_result(other) && holds(other, old))?;
            (is_result(line) && holds(line, new)).then(|| {
                if line == expected { line.clone() } else { format!("{expected}\n{line}") }
            })
        })
    }

    pub fn is_overwritten_by(&self, command: &Command) -> bool {
        const FLAGS: [&str; 7] = [
            "-u",
            "-update",
            "--update",
            "--updateSnapshot",
            "--update-snapshots",
            "--snapshot-update",
            "--accept",
        ];
        if self.0.is_empty() {
            return false;
        }
        let is_set = |name: &str| {
            command
                .setting
                .variables
                .get(name)
                .is_some_and(|value| !matches!(&**value, "" | "no" | "0"))
        };
        match Intent::of(&command.argv) {
            Intent::Check(check) if check.subject == Subject::Tests => {
                check.arguments.iter().any(|word| FLAGS.contains(&word.as_str()))
                    || is_set("INSTA_UPDATE")
                    || is_set("UPDATE_SNAPSHOTS")
            }
            _ => command.arguments().starts_with(&["insta", "accept"]),
        }
    }
}

pub fn is_snapshot(path: &str) -> bool {
    matches!(extension(path), "snap" | "golden" | "ambr")
}

/// The one number, string or truth value in which two lines differ.
fn changed_value<'l>(old: &'l str, new: &'l str) -> Option<(&'l str, &'l str)> {
    let value = regex!(r#""[^"]*"|'[^']*'|-?\b\d[\d._]*|\b(?:[tT]rue|[fF]alse)\b"#);
    let is_same_shape = value.split(old.trim()).eq(value.split(new.trim()));
    let values =
        |line: &'l str| value.find_iter(line).map(|found| found.as_str().trim_matches(['"', '\'']));
    let mut changed = values(old).zip(values(new)).filter(|(old, new)| is_same_shape && old != new);
    changed
        .next()
        .filter(|(old, new)| changed.next().is_none() && !old.is_empty() && !new.is_empty())
}
