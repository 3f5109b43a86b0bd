//! The coverage tables and totals that runners print.

use regex::regex;

use crate::domain::checks::coverage::{Coverage, Measure, Percent};

/// A range in a table may be damaged, and must not fill the memory.
const LONGEST_RANGE: u32 = 10_000;

pub fn in_output(output: &str) -> Coverage {
    let lines: Vec<&str> = output.lines().collect();
    let mut coverage = Coverage::default();
    for read in [barred_table, coverage_py, llvm_cov, totals, go] {
        coverage.merge(read(&lines));
    }
    coverage
}

fn percent(text: &str) -> Option<Percent> {
    text.trim().trim_end_matches('%').parse::<f64>().ok()?.try_into().ok()
}

fn measure(word: &str) -> Option<Measure> {
    let word = word.to_lowercase();
    let names = [
        ("stmt", Measure::Statements),
        ("statement", Measure::Statements),
        ("branch", Measure::Branches),
        ("func", Measure::Functions),
        ("region", Measure::Regions),
        ("line", Measure::Lines),
    ];
    names.into_iter().find(|(name, _)| word.contains(name)).map(|(_, measure)| measure)
}

/// `4, 7-9`. A partly taken branch (`12->14`) and a clipped number (`...34`) are left out.
fn line_ranges(cell: &str) -> Vec<u32> {
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
        Some(first..=last.min(first.saturating_add(LONGEST_RANGE)))
    };
    cell.split([',', ' ']).filter_map(range).flatten().collect()
}

/// Istanbul's, which Jest, Vitest and nyc print, and those of Bun and `node --test`. Their lists
/// of lines mix in partly taken branches, so only the totals are read.
fn barred_table(lines: &[&str]) -> Coverage {
    let (mut coverage, mut columns) = (Coverage::default(), Vec::new());
    for line in lines.iter().filter(|line| line.contains('|')) {
        let cells: Vec<&str> = line.split('|').map(str::trim).collect();
        let label = cells[0].trim_start_matches(['#', 'ℹ', ' ']);
        if label.eq_ignore_ascii_case("file") {
            columns =
                cells.iter().map(|cell| measure(cell).filter(|_| cell.contains('%'))).collect();
        } else if label.eq_ignore_ascii_case("all files") {
            let found = columns.iter().zip(cells).filter_map(|(of, cell)| of.zip(percent(cell)));
            coverage.merge(Coverage { measures: found.collect(), ..Coverage::default() });
        }
    }
    coverage
}

fn coverage_py(lines: &[&str]) -> Coverage {
    let row = regex!(r"^(\S.*?)(?: +\d+){2,4} +([\d.]+)%(?: +(.*))?$");
    let mut coverage = Coverage::default();
    let table = lines.iter().skip_while(|line| !regex!(r"^Name +Stmts +Miss ").is_match(line));
    for found in table.filter_map(|line| row.captures(line)) {
        // A table of one file may have no total.
        if &found[1] == "TOTAL" || found[1].ends_with(".py") {
            coverage.measures.extend(percent(&found[2]).map(|share| (Measure::Lines, share)));
        }
        let missed = found.get(3).map(|cell| line_ranges(cell.as_str()));
        coverage.missed.extend(missed.map(|missed| (found[1].to_owned(), missed)));
        if &found[1] == "TOTAL" {
            break;
        }
    }
    coverage
}

/// Each measure has three columns, of which the last is its share.
fn llvm_cov(lines: &[&str]) -> Coverage {
    let mut table = lines.iter().skip_while(|line| !regex!(r"^Filename +Regions ").is_match(line));
    let header = table.next().copied().unwrap_or_default();
    let total = table.find(|line| line.starts_with("TOTAL ")).copied().unwrap_or_default();
    let columns = regex!(r"Missed \w+").find_iter(header).map(|name| measure(name.as_str()));
    let shares = total.split_whitespace().skip(3).step_by(3).map(percent);
    let measures = columns.zip(shares).filter_map(|(of, share)| of.zip(share));
    Coverage { measures: measures.collect(), ..Coverage::default() }
}

/// Istanbul's and lcov's summaries, and Tarpaulin's.
fn totals(lines: &[&str]) -> Coverage {
    let named = regex!(r"(?i)^\s*(statements|branches|functions|lines)[ .]*: ([\d.]+)% \(");
    let tarpaulin = regex!(r"^([\d.]+)% coverage, \d+/\d+ lines covered");
    let total = |line: &&str| match named.captures(line) {
        Some(found) => measure(&found[1]).zip(percent(&found[2])),
        None => Some((Measure::Lines, percent(&tarpaulin.captures(line)?[1])?)),
    };
    let measures = lines.iter().filter(|line| line.contains('%')).filter_map(total);
    Coverage { measures: measures.collect(), ..Coverage::default() }
}

/// The total of `go tool cover -func`, else the least covered package that has tests.
fn go(lines: &[&str]) -> Coverage {
    let shares = |pattern: &regex::Regex| {
        lines.iter().filter_map(|line| percent(&pattern.captures(line)?[1])).min()
    };
    let share = shares(regex!(r"^total:\s+\(statements\)\s+([\d.]+)%"))
        .or_else(|| shares(regex!(r"^(?:ok\s.*\s)?coverage: ([\d.]+)% of statements")));
    let measures = share.map(|share| (Measure::Statements, share));
    Coverage { measures: measures.into_iter().collect(), ..Coverage::default() }
}
