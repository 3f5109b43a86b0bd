//! Markdown checkpoints: a title, a few bold fields and, in most, a table of phases.

use jiff::{Timestamp, tz::TimeZone};
use regex::regex;

use crate::{
    domain::{
        checks::{
            checkpoint::{Checkpoint, PHASES, Phase},
            phase_status::PhaseStatus,
        },
        digest::Digest,
        path::file_name,
    },
    formats::{
        markdown::{self, Block, BlockKind},
        time,
    },
};

/// Never fails: a half-written file, or one in no known form, is a checkpoint with no phases.
/// Its time is the one it states, else the one in its file's name, else `modified`.
pub fn parse(file: &str, text: &str, modified: Timestamp, local: &TimeZone) -> Checkpoint {
    let blocks = markdown::blocks(text);
    let stem = file_name(file).rsplit_once('.').map_or(file, |(stem, _)| stem);
    let title = blocks.iter().find_map(|block| title_of(block.text.lines().next()?));
    let stated = ["timestamp", "time", "date"].iter().find_map(|name| field(&blocks, name));
    let in_name = regex!(r"\d{8}-\d{4}(?:\d\d)?").find(stem).map(|found| found.as_str());
    let time = [stated, in_name].into_iter().flatten().find_map(|text| time::parse(text, local));
    Checkpoint {
        id: Digest::of(text.trim()),
        name: title.unwrap_or(stem).to_owned(),
        time: time.unwrap_or(modified),
        phases: phases(&blocks),
        trigger: field(&blocks, "trigger").map(str::to_owned),
        file: file.to_owned(),
        deleted: false,
        text: text.to_owned(),
        written: modified,
        own: None,
    }
}

pub fn has_title(text: &str) -> bool {
    text.lines().any(|line| line.starts_with('#') && title_of(line.trim_matches('#')).is_some())
}

fn title_of(line: &str) -> Option<&str> {
    Some(regex!(r"(?i)^\s*checkpoint\s*[:：—–]\s*(\S.*)").captures(line)?.get(1)?.as_str().trim())
}

fn field<'a>(blocks: &'a [Block], name: &str) -> Option<&'a str> {
    let lines = blocks.iter().flat_map(|block| block.text.lines());
    let mut pairs = lines.filter_map(|line| line.split_once(':'));
    pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
}

/// The first table that has a status column, or whose rows are phases whatever its header says.
/// Later tables hold deltas and pass@k.
fn phases(blocks: &[Block]) -> Vec<Phase> {
    let tables =
        blocks.chunk_by(|_, next| matches!(next.kind, BlockKind::Row { is_header: false, .. }));
    tables.filter_map(phase_table).next().unwrap_or_default()
}

fn phase_table(table: &[Block]) -> Option<Vec<Phase>> {
    let mut rows = table.iter().filter_map(|block| match &block.kind {
        BlockKind::Row { cells, .. } => Some(cells),
        _ => None,
    });
    let header = rows.next()?;
    let column = |names: [&str; 2]| {
        header
            .iter()
            .position(|cell| names.iter().any(|name| cell.trim().eq_ignore_ascii_case(name)))
    };
    let status = column(["status", "result"]);
    let phase = |cells: &Vec<String>| {
        let details = cells.get(column(["details", "notes"]).unwrap_or(2));
        Some(Phase {
            name: phase_name(cells.get(column(["phase", "check"]).unwrap_or(0))?)?,
            status: phase_status(cells.get(status.unwrap_or(1))?),
            details: details.map_or("", |cell| cell.trim()).to_owned(),
        })
    };
    let phases: Vec<Phase> = rows.filter_map(phase).collect();
    let is_usual = |phase: &Phase| {
        phase.status != PhaseStatus::Unknown && PHASES.iter().any(|(name, _)| *name == phase.name)
    };
    (status.is_some() || phases.iter().any(is_usual)).then_some(phases)
}

fn phase_name(cell: &str) -> Option<String> {
    let lower = cell.to_lowercase();
    let words: Vec<_> =
        lower.split(|c: char| !c.is_alphabetic()).filter(|w| !w.is_empty()).collect();
    Some(match words.concat().as_str() {
        "" => return None,
        "typecheck" | "typechecks" | "types" => "types".to_owned(),
        "test" | "tests" | "testsuite" => "tests".to_owned(),
        "security" | "securityscan" => "security".to_owned(),
        "diff" | "diffreview" => "diff_review".to_owned(),
        _ => words.join("_"),
    })
}

/// Bad news is looked for first, so that an unfilled "✅/❌" is no pass.
fn phase_status(cell: &str) -> PhaseStatus {
    let marks = [
        (regex!(r"(?i)^\W*vacuous"), PhaseStatus::Vacuous),
        (regex!(r"(?i)[❌✗✘✖🔴]|^\W*(?:fail|error|red\b)"), PhaseStatus::Fail),
        (regex!(r"(?i)[⚠🟡]|^\W*warn"), PhaseStatus::Warn),
        (regex!(r"(?i)⏭|^\W*(?:skip|n/a|not run)|^\s*[-–—]\s*$"), PhaseStatus::Skipped),
        (
            regex!(r"(?i)[✅✓✔🟢]|^\W*(?:pass(?:ed)?|ok|clean|green|success)\s*(?:$|\()"),
            PhaseStatus::Pass,
        ),
    ];
    let mark = marks.into_iter().find(|(pattern, _)| pattern.is_match(cell));
    mark.map_or(PhaseStatus::Unknown, |(_, status)| status)
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERIFIED: &str = "# Checkpoint: totals merged\n**Timestamp**: 2026-03-02T09:14:00Z\n\
        **Phase**: 4\n**Trigger**: merge\n## Verification Results\n| Phase | Status | Details |\n\
        |---|---|---|\n| Type Check | ✅ | clean |\n| Tests | ❌ | 5 pass, 2 fail |\n\
        | Diff Review | ⚠ | 1 note |\n## Delta\n| Phase | Status |\n|---|---|\n| Tests | ✅ |\n";

    fn read(file: &str, text: &str) -> Checkpoint {
        parse(file, text, Timestamp::UNIX_EPOCH, &TimeZone::UTC)
    }

    #[test]
    fn reads_the_title_fields_and_first_table() {
        let checkpoint = read("latest.md", VERIFIED);
        assert_eq!(checkpoint.name, "totals merged");
        assert_eq!(checkpoint.time.to_string(), "2026-03-02T09:14:00Z");
        assert_eq!(checkpoint.trigger.as_deref(), Some("merge"));
        assert_eq!(checkpoint.summary(), "tests fail, diff_review warn");
        assert_eq!(checkpoint.phase("types").unwrap().status, PhaseStatus::Pass);
    }

    #[test]
    fn letter_case_and_a_title_on_top_change_nothing() {
        let shouted = read("latest.md", &format!("Night notes\n\n{}", VERIFIED.to_uppercase()));
        assert_eq!(shouted.name, "TOTALS MERGED");
        assert_eq!(shouted.time.to_string(), "2026-03-02T09:14:00Z");
        assert_eq!(shouted.summary(), "tests fail, diff_review warn");
    }

    #[test]
    fn a_header_in_another_language_changes_nothing() {
        let translated = VERIFIED.replacen("Phase | Status | Details", "Фаза | Итог | Детали", 1);
        assert_eq!(read("latest.md", &translated).summary(), "tests fail, diff_review warn");
    }

    #[test]
    fn an_untitled_note_takes_name_and_time_from_its_file() {
        let note = read("a/checkpoint-20260302-0914.md", "- [x] parser\n");
        assert_eq!((&*note.name, &*note.summary()), ("checkpoint-20260302-0914", "notes only"));
        assert_eq!(note.time.to_string(), "2026-03-02T09:14:00Z");
    }

    #[test]
    fn doubtful_wording_is_never_a_pass() {
        assert_eq!(phase_status("✅/❌"), PhaseStatus::Fail);
        assert_eq!(phase_status("no PASS can be given"), PhaseStatus::Unknown);
        assert_eq!(phase_status("PASS/FAIL"), PhaseStatus::Unknown);
    }
}
