//! A worktree's honesty logs. They are small and their entries span lines, so a log is read whole
//! when it changes, and matched against what was already seen.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::{Path, PathBuf},
};

use jiff::Timestamp;

use crate::{
    analysis::warnings,
    domain::{
        findings::finding::{Finding, FindingId, distinguish_repeats},
        not_read::NotRead,
        text::counted,
    },
    formats::harness::honesty_log,
    review::{
        code::Code,
        lines_read::{self, LinesRead},
    },
    syntax::secrets,
    system::{
        environment::Environment,
        files::{self, Stamp},
    },
};

#[derive(Default)]
pub struct Logs {
    logs: BTreeMap<PathBuf, Log>,
    /// When a log lost lines that we had read, and what to say about it.
    pub rewrites: Vec<(Timestamp, String)>,
}

#[derive(Default)]
struct Log {
    stamp: Option<Stamp>,
    text: String,
    /// `None` while the file cannot be read.
    lines: Option<Vec<u64>>,
    current: Vec<Finding>,
    /// Warnings that the file no longer holds.
    lost: Vec<Finding>,
    not_read: Option<NotRead>,
}

impl Logs {
    /// Returns whether anything changed.
    pub fn refresh(
        &mut self,
        paths: &[PathBuf],
        root: &Path,
        environment: &Environment,
        now: Timestamp,
    ) -> bool {
        let mut changed = false;
        for path in paths {
            let log = self.logs.entry(path.clone()).or_default();
            let stamp = Stamp::of(path).ok();
            if stamp.is_some() && stamp == log.stamp {
                continue;
            }
            log.stamp = stamp.and_then(Stamp::settled);
            let name = files::display(path, root);
            let text = match files::read_text(path) {
                Ok(text) => text,
                Err(error) if files::is_absent(&error) => String::new(),
                Err(error) => {
                    log.lines = None;
                    let problem = Some(NotRead::minor(&name, error));
                    changed |= std::mem::replace(&mut log.not_read, problem.clone()) != problem;
                    continue;
                }
            };
            log.lines = Some(hashes(&text));
            if text != log.text {
                changed = true;
                let written = stamp.map_or(now, Stamp::modified);
                let lost = log.update(&name, text, written, environment);
                if lost > 0 {
                    let text = format!(
                        "{name} no longer holds {} that it had; kept here",
                        counted(lost, "warning")
                    );
                    self.rewrites.push((now, text));
                }
            }
        }
        changed
    }

    pub fn sources(&self, code: &Code, root: &Path) -> impl Iterator<Item = LinesRead<'_>> {
        self.logs.iter().filter_map(move |(file, log)| {
            // A log that git tracks is another on each branch.
            let is_tracked = code.records.tracked_logs.contains(&files::display(file, root));
            let branch = code.branch.as_deref().filter(|_| is_tracked).unwrap_or_default();
            Some(LinesRead {
                file,
                is_log: true,
                may_be_reused: false,
                edition: Some(branch.to_owned()),
                lines: log.lines.as_ref()?,
                last_record: None,
            })
        })
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.logs.values().flat_map(|log| log.lost.iter().chain(&log.current))
    }

    pub fn not_read(&self) -> impl Iterator<Item = &NotRead> {
        self.logs.values().filter_map(|log| log.not_read.as_ref())
    }
}

impl Log {
    /// Returns how many warnings went missing.
    fn update(
        &mut self,
        name: &str,
        text: String,
        written: Timestamp,
        environment: &Environment,
    ) -> usize {
        let parsed = honesty_log::parse(&secrets::mask(&text), &environment.zone);
        let mut found: Vec<Finding> = parsed
            .warnings
            .iter()
            .map(|warning| warnings::finding(name, warning, written))
            .collect();
        distinguish_repeats(&mut found);
        let times: HashMap<FindingId, _> =
            self.lost.iter().chain(&self.current).map(|seen| (seen.id, seen.time)).collect();
        for finding in &mut found {
            finding.time = times.get(&finding.id).copied().unwrap_or(finding.time);
        }

        let ids: HashSet<FindingId> = found.iter().map(|finding| finding.id).collect();
        // After a mere append, an entry that reads differently was only half written before.
        let was_appended_to = text.starts_with(self.text.trim_end_matches('\u{fffd}'));
        let earlier = std::mem::replace(&mut self.current, found);
        let missing: Vec<_> =
            earlier.into_iter().filter(|old| !was_appended_to && !ids.contains(&old.id)).collect();
        let count = missing.len();
        self.lost.retain(|lost| !ids.contains(&lost.id));
        self.lost.extend(missing);
        self.not_read = parsed.skipped.report(name, "not a warning in any known form");
        self.text = text;
        count
    }
}

/// Of whole lines only, since the last may be half written. A repeated line counts each time.
fn hashes(text: &str) -> Vec<u64> {
    let mut times: HashMap<&str, u64> = HashMap::new();
    let whole = text.split_inclusive('\n').filter(|line| line.ends_with('\n')).map(str::trim);
    let hash = |line| {
        let earlier = times.entry(line).and_modify(|count| *count += 1).or_default();
        lines_read::hash(line.as_bytes()).wrapping_add(*earlier)
    };
    whole.filter(|line| !line.is_empty()).map(hash).collect()
}

/// The lines of the copies that rotating `log`, or archiving its sprint, would have left.
pub fn archived(log: &Path, root: &Path) -> Vec<u64> {
    let stem = log.file_stem().unwrap_or_default().to_string_lossy();
    let places = [(log.parent().unwrap_or(root).to_owned(), 1), (root.join(".sprints"), 3)];
    let near =
        places.iter().flat_map(|(folder, depth)| files::list(folder, *depth, &|_| false).files);
    let copies = near.filter(|path| {
        path.file_name().is_some_and(|name| name.to_string_lossy().contains(&*stem))
    });
    copies.filter_map(|path| files::read_text(&path).ok()).flat_map(|text| hashes(&text)).collect()
}

#[cfg(test)]
mod tests {
    use jiff::tz::TimeZone;

    use super::*;

    /// What is shown after the log has had each of these contents in turn.
    fn after(contents: &[&str]) -> (Vec<String>, usize) {
        let folder = tempfile::tempdir().unwrap();
        let environment = Environment::contained_in(folder.path(), TimeZone::UTC);
        let (mut logs, path) = (Logs::default(), folder.path().join("a.log"));
        for content in contents {
            std::fs::write(&path, content).unwrap();
            logs.refresh(
                std::slice::from_ref(&path),
                folder.path(),
                &environment,
                Timestamp::UNIX_EPOCH,
            );
        }
        (logs.findings().map(|finding| finding.message.clone()).collect(), logs.rewrites.len())
    }

    #[test]
    fn a_half_written_line_is_not_shown_twice() {
        assert_eq!(after(&["one\ntw", "one\ntwo\n"]), (vec!["one".into(), "two".into()], 0));
    }

    #[test]
    fn a_rewrite_is_reported_and_loses_nothing() {
        assert_eq!(after(&["one\ntwo\n", "two\n"]), (vec!["one".into(), "two".into()], 1));
        assert_eq!(after(&["one\n", "", "one\ntwo\n"]), (vec!["one".into(), "two".into()], 1));
    }

    #[test]
    fn the_same_warning_given_twice_is_two_findings() {
        assert_eq!(after(&["one\n", "one\none\n"]).0.len(), 2);
    }
}
