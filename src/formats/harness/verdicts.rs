//! Verdict lines and conformance tables, as lsa writes them.

use regex::regex;

use super::stated::StatedVerdict;
use crate::{
    domain::text::{counted, one_line},
    formats::markdown::{self, BlockKind},
};

/// Verdict lines, and evaluators' replies.
pub fn all(text: &str) -> Vec<StatedVerdict> {
    [lines(text), super::evaluator::replies(text)].concat()
}

/// `CLEAR @ F3 (does·only)` and `BLOCK @ F4 — …`, after at most a time, a bullet or a label.
fn lines(text: &str) -> Vec<StatedVerdict> {
    let verdict =
        regex!(r"^[\W\dTZ]*(?i:verdict\W*)?(?<all>(?<word>CLEAR|BLOCK)[*`]* ?@ ?[*`]*[\w.-]*\d.*)");
    if !text.contains('@') {
        return Vec::new();
    }
    let stated = |(line, number): (&str, u32)| {
        let found = verdict.captures(line)?;
        Some(StatedVerdict::new(number, plain(&found["all"]), &found["word"] == "CLEAR"))
    };
    text.lines().zip(1..).filter_map(stated).collect()
}

/// A conformance file's verdict lines, its overall verdicts, and one summary for each table of
/// requirements, in the file's order.
pub fn conformance(text: &str) -> Vec<StatedVerdict> {
    let overall = regex!(
        r"^\W*(?i:verdict|reconcile)\W*:(?:.*?(?i:reconcile):)?\W*(?<word>PASS|FAIL|BLOCK|DRIFT|RE-OPENED)\b"
    );
    let mut all = lines(text);
    for (line, number) in text.lines().zip(1..) {
        let passes = overall.captures(line).map(|found| &found["word"] == "PASS");
        let passes = passes.map(|passes| passes && !line.contains("RE-OPENED"));
        let passes = passes.or(regex!(r"^Orphan hunks: *[1-9]").is_match(line).then_some(false));
        let is_new = all.iter().all(|stated| stated.line != number);
        let stated = |passes| StatedVerdict::new(number, plain(line), passes);
        all.extend(passes.filter(|_| is_new).map(stated));
    }
    all.extend(tables(text));
    all.sort_by_key(|stated| stated.line);
    all
}

fn plain(text: &str) -> String {
    one_line(&text.replace(['`', '*'], ""), 200)
}

struct Table {
    line: u32,
    verdict_column: Option<usize>,
    rows: usize,
    not_passed: Vec<String>,
}

fn tables(text: &str) -> impl Iterator<Item = StatedVerdict> {
    let mut tables: Vec<Table> = Vec::new();
    for block in markdown::blocks(text) {
        let BlockKind::Row { cells, is_header } = block.kind else { continue };
        if is_header {
            let is_verdict = |cell: &String| regex!(r"(?i)verdict|status|result").is_match(cell);
            let verdict_column = cells.iter().rposition(is_verdict);
            tables.push(Table {
                line: block.line,
                verdict_column,
                rows: 0,
                not_passed: Vec::new(),
            });
        } else if let Some(table) = tables.last_mut()
            && let Some(id) = cells.first().and_then(|cell| id_at_start(cell))
        {
            table.rows += 1;
            let verdict = table.verdict_column.map(|column| cells.get(column));
            if verdict.is_some_and(|cell| !cell.is_some_and(|cell| is_pass(cell))) {
                table.not_passed.push(id.to_owned());
            }
        }
    }
    tables.into_iter().filter(|table| table.rows > 0).map(summary)
}

fn id_at_start(cell: &str) -> Option<&str> {
    Some(regex!(r"^`?([A-Z]{1,4}-?\d+(?:\.\d+)*[a-z]?)\b").captures(cell)?.get(1)?.as_str())
}

fn is_pass(cell: &str) -> bool {
    regex!(r"(?i)^`?(?:[✅✔✓]|(?:pass(?:ed|es)?|ok|met|satisfied|clear|yes)\b)").is_match(cell)
}

fn summary(Table { line, verdict_column, rows, not_passed }: Table) -> StatedVerdict {
    let all = counted(rows, "requirement");
    let counts = match (verdict_column, not_passed.len()) {
        (None, _) => format!("{all} listed"),
        (_, 0) => format!("{rows} of {all} met"),
        (_, unmet) => format!("{} of {all} met, not {}", rows - unmet, not_passed.join(", ")),
    };
    StatedVerdict::new(line, plain(&format!("conformance table: {counts}")), not_passed.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(all: Vec<StatedVerdict>) -> Vec<String> {
        all.iter()
            .map(|stated| format!("{} {} {}", stated.line, stated.passes, stated.text))
            .collect()
    }

    #[test]
    fn a_verdict_line_is_read_and_talk_about_one_is_not() {
        let text = "  CLEAR @ F3 (does·only)\nIt prints BLOCK @ F4 on failure.\nCLEAR @ F-K\n\
            2026-03-02T09:14Z - **BLOCK @ F1.2** — only: untraced hunk a_b.rs";
        let expected =
            ["1 true CLEAR @ F3 (does·only)", "4 false BLOCK @ F1.2 — only: untraced hunk a_b.rs"];
        assert_eq!(shown(lines(text)), expected);
    }

    #[test]
    fn a_conformance_file_gives_each_verdict_and_table() {
        let text = "`reconcile: PASS @ 5be41aa`\n\n| Req | Files | Verdict |\n|-|-|-|\n\
            | R1 (header) | `a.rs` | ✅ |\n| R2 | `b.rs` | not met |\n\nOrphan hunks: 2.\n\n\
            | Check | Result |\n|-|-|\n| lint | ok |\n\n| Req | Satisfied by |\n|-|-|\n| F1 | a |\n\n\
            Verdict: **RE-OPENED**\n";
        let expected = [
            "1 true reconcile: PASS @ 5be41aa",
            "3 false conformance table: 1 of 2 requirements met, not R2",
            "8 false Orphan hunks: 2.",
            "14 true conformance table: 1 requirement listed",
            "18 false Verdict: RE-OPENED",
        ];
        assert_eq!(shown(conformance(text)), expected);
    }
}
