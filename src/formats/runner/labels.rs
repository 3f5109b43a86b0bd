//! Task runners, which interleave their tasks' output and put a label before each line.

use std::collections::HashMap;

use regex::regex;

use super::scan::groups;

/// What one task printed, without its label. Lines that have no label make one task too.
#[derive(Default)]
pub struct Task<'a> {
    pub lines: Vec<&'a str>,
    /// Whether the task runner replayed these lines instead of running the task.
    pub cached: bool,
}

pub fn split(output: &str) -> Vec<Task<'_>> {
    let mut tasks = vec![Task::default()];
    let mut labels: HashMap<&str, usize> = HashMap::new();
    let mut all_cached = false;
    for line in output.lines() {
        let text = without_labels(line);
        let index = match line[..line.len() - text.len()].trim_end() {
            "" => 0,
            label => *labels.entry(label).or_insert_with(|| {
                tasks.push(Task::default());
                tasks.len() - 1
            }),
        };
        tasks[index].lines.push(text);
        tasks[index].cached |= text.starts_with("cache hit") && text.contains("replaying");
        all_cached |= says_all_were_cached(text);
    }
    tasks.iter_mut().for_each(|task| task.cached |= all_cached);
    tasks
}

/// Turborepo's last lines, which survive a `tail` that cuts each task's own notice.
fn says_all_were_cached(line: &str) -> bool {
    groups(regex!(r"^ *Cached: +([1-9]\d*) cached, (\d+) total$"), line)
        .is_some_and(|tasks| tasks[1] == tasks[2])
}

fn without_labels(mut line: &str) -> &str {
    let label = regex!(
        r"(?x)^(?:
            \[[^\]]+\]\ +\|\ ?                                     # act
          | \[[a-z][^\]]*\](?:\ |$)                                # mise, concurrently
          | [a-zA-Z][\w.-]*\ +\|(?:\ |$)                           # docker compose
          | \ \ [a-z][\w-]*\ –\                                    # hk
          | (?:[@a-z][\w@/-]*[:\ ]|//:|\.\ )[a-z][\w:-]*\w:(?:\ |$) # turbo, pnpm, bun
        )"
    );
    // The summaries of Cargo and Deno, and pytest-xdist's worker, only look like labels.
    while let Some(found) = label.find(line)
        && !regex!(r"^(?:test result:|(?:ok|FAILED) \| \d|error|\[gw\d)").is_match(line)
    {
        line = &line[found.end()..];
    }
    line
}
