//! The verdicts in a harness's files. No file is set aside for them, so several are read.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use jiff::tz::TimeZone;
use regex::regex;

use crate::{
    domain::{digest::Digest, harness::verdict::HarnessVerdict, location::Location},
    formats::{
        harness::{evaluator, verdicts},
        time,
    },
    review::code::Code,
    syntax::secrets,
    system::files::{self, Stamp},
};

/// The reports in the folders of the spec in use.
pub fn beside_spec(root: &Path, code: &Code) -> Vec<PathBuf> {
    let folders = code.spec().into_iter().flat_map(|spec| &spec.folders);
    // A contract is one file, whose reports lie beside it.
    let folder = |place: PathBuf| if place.is_file() { place.with_file_name("") } else { place };
    let all = folders.flat_map(|place| files::list(&folder(root.join(place)), 0, &|_| false).files);
    let is_report = regex!(r"(?i)(?:^|/)(?:conformance|verdict)[^/]*$|\.log$|eval[^/]*\.json$");
    all.filter(|path| is_report.is_match(&files::display(path, root))).collect()
}

/// Oldest first.
pub fn in_commits(code: &Code) -> Vec<HarnessVerdict> {
    let said = code.change.commits.iter().rev().filter_map(|commit| {
        let place = Location::new(format!("commit {:.7}", commit.id), 1);
        Some(evaluator::commit_subject(&commit.message)?.placed(
            Digest::of(&commit.id),
            commit.time,
            place,
        ))
    });
    said.collect()
}

#[derive(Default)]
pub struct HarnessVerdicts {
    stamps: HashMap<PathBuf, Stamp>,
    /// In the order in which they were seen. One stays when its file is overwritten.
    pub seen: Vec<HarnessVerdict>,
}

impl HarnessVerdicts {
    /// Returns whether anything changed.
    pub fn refresh(&mut self, paths: BTreeSet<PathBuf>, root: &Path, zone: &TimeZone) -> bool {
        let before = self.seen.len();
        for path in paths {
            let Ok(stamp) = Stamp::of(&path) else { continue };
            if self.stamps.get(&path) == Some(&stamp) {
                continue;
            }
            // No verdict of ours rests on these, and a log's or checkpoint's own reader reports it.
            let Ok(text) = files::read_text(&path) else { continue };
            self.take(&files::display(&path, root), &secrets::mask(&text), stamp, zone);
            self.stamps.extend(stamp.settled().map(|stamp| (path, stamp)));
        }
        before != self.seen.len()
    }

    fn take(&mut self, file: &str, text: &str, stamp: Stamp, zone: &TimeZone) {
        let is_conformance = regex!(r"(?i)(?:^|/)conformance[^/]*$").is_match(file);
        let all = if is_conformance { verdicts::conformance(text) } else { verdicts::all(text) };
        let lines: Vec<_> = text.lines().collect();
        for (index, said) in all.iter().enumerate() {
            let repeats = all[..index].iter().filter(|earlier| earlier.text == said.text).count();
            let id = Digest::of(format!("{file}\n{}\n{repeats}", said.text));
            if self.seen.iter().any(|known| known.id == id) {
                continue;
            }
            let line = lines.get(said.line as usize - 1).unwrap_or(&"");
            let time = time::split_leading(line.trim_start(), zone).0.unwrap_or(stamp.modified());
            self.seen.push(said.clone().placed(id, time, Location::new(file, said.line)));
        }
    }
}
