//! Commands and groups that stand one after another, and what their links mean for each.
//!
//! The syntax tree hangs a redirection on all that comes before it, which upsets the rank of `&&`
//! and `|`. So the links are read in their order, and not from the shape of the tree.

use std::ops::Range;

use super::command::{Command, Link};

/// A simple command or a group.
#[derive(Debug)]
pub struct Item {
    /// Places in the script.
    pub commands: Range<usize>,
    pub link: Link,
    pub options: ShellOptions,
}

/// What `set` has switched on.
#[derive(Debug, Clone, Copy, Default)]
pub struct ShellOptions {
    pub errexit: bool,
    pub pipefail: bool,
}

impl ShellOptions {
    pub fn take(&mut self, arguments: &[&str]) {
        let mut is_on = true;
        for word in arguments {
            let letters = word.strip_prefix(['-', '+']).filter(|rest| !rest.starts_with('-'));
            is_on = letters.map_or(is_on, |_| word.starts_with('-'));
            if *word == "errexit" || letters.is_some_and(|letters| letters.contains('e')) {
                self.errexit = is_on;
            } else if *word == "pipefail" {
                self.pipefail = is_on;
            }
        }
    }
}

/// Joins the pipes of a whole sequence, and marks the commands whose failure it would not pass on.
pub fn close(items: &[Item], commands: &mut [Command]) {
    let pipelines: Vec<&[Item]> = items.split_inclusive(|item| item.link != Link::Pipe).collect();
    let link_after = |index: usize| Some(pipelines.get(index)?.last()?.link);
    // Whether a failure of the pipeline at hand would be the sequence's.
    let mut is_passed_on = true;
    let mut next_aborts = false;
    for (index, pipeline) in pipelines.iter().enumerate().rev() {
        let Some(last) = pipeline.last() else { continue };
        let link_before = index.checked_sub(1).and_then(link_after);
        is_passed_on = match last.link {
            Link::Background => false,
            _ if index + 1 == pipelines.len() => true,
            // Even under `set -e`, the end of an `&&` list may never have run.
            Link::Then => last.options.errexit && link_before != Some(Link::And),
            Link::Or => next_aborts,
            Link::And | Link::Pipe => is_passed_on,
        };
        next_aborts = commands[last.commands.clone()].last().is_some_and(aborts);
        for (place, item) in pipeline.iter().enumerate() {
            let next = pipeline.get(place + 1);
            let is_vouched_for = is_passed_on
                && link_before != Some(Link::Or)
                && (next.is_none() || item.options.pipefail);
            let piped_into = next.and_then(|next| next.commands.clone().next());
            for command in &mut commands[item.commands.clone()] {
                command.is_vouched_for &= is_vouched_for;
                command.piped_into = command.piped_into.or(piped_into);
            }
        }
    }
}

fn aborts(command: &Command) -> bool {
    command.program() == "exit" && command.arguments() != ["0"]
}
