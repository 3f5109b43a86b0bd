//! A row that is taken from a test's table of cases.

use std::cell::LazyCell;

use regex::regex;

use crate::{
    analysis::rules::support::{Fate, PlacedTest, Side, Subject, tokens::fingerprint},
    domain::{
        findings::{finding::Finding, rule::Rule},
        text::counted,
    },
    syntax::model::{Span, Test, inside},
};

const FIX: &str = "Put the row back, or remove it together with the behaviour that it checks.";

pub fn check(subject: &Subject) -> Vec<Finding> {
    let edited = subject.lineage.fates.iter().filter_map(|(old, fate)| match fate {
        Fate::Became(new) => Some((*old, *new)),
        _ => None,
    });
    // A row may have moved to another table, or have become a test of its own.
    let written = LazyCell::new(|| {
        let sides = subject.tested.iter().map(|file| &file.new);
        let lines =
            sides.flat_map(|side| side.changed_lines().map(|line| side.uncommented_of(line)));
        fingerprint(&lines.collect::<String>())
    });
    edited.filter_map(|(old, new)| judge(subject, old, new, |row| written.contains(row))).collect()
}

fn judge(
    subject: &Subject,
    old: PlacedTest,
    new: PlacedTest,
    is_written: impl Fn(&str) -> bool,
) -> Option<Finding> {
    let side = &old.file.old;
    let (before, after) = (rows(side, old.test), rows(&new.file.new, new.test));
    if after.is_empty() || after.len() >= before.len() {
        return None;
    }
    let kept: Vec<_> =
        after.iter().map(|row| fingerprint(new.file.new.uncommented_of(*row))).collect();
    let is_lost = |row: &&Span| {
        let text = fingerprint(side.uncommented_of(**row));
        !kept.contains(&text) && (text.len() < 4 || !is_written(&text))
    };
    let lost: Vec<_> = before.iter().filter(is_lost).collect();
    let first = **lost.first()?;
    if subject.product().took_subject_of(old.file, old.test) {
        return None;
    }
    let count = lost.len().min(before.len() - after.len());
    let message = format!("`{}` lost {} of its table", old.test.name, counted(count, "row"));
    let finding = old.file.loss(Rule::TestDropped, first, message, FIX);
    Some(subject.product().account_for(finding, side, old.test))
}

/// The items of the lists that a test is run with, or loops over.
fn rows(side: &Side, test: &Test) -> Vec<Span> {
    let given = inside(&side.calls, test.span).iter().filter_map(|call| match call.name() {
        "parametrize" => call.arguments.get(1),
        "each" | "expand" => call.arguments.first(),
        _ => None,
    });
    let code = side.code_of(test.span);
    let loops = regex!(r"\bfor\b[^\n]*?\b(?:in|of|range) &?(\w+|\[)").captures_iter(code);
    let looped = loops.filter_map(|found| {
        let list = found.get(1)?;
        if list.as_str() == "[" {
            return Some(list.start());
        }
        // Go names the type of a row between the `=` and the list.
        let assignment = regex!(
            r"(\w+)\s*:?=\s*(?:&|vec!|(?:\[\]|map\[\w+\])(?:struct\s*\{[^{}]*\}|[\w.]+))?([\[{])"
        );
        let assigned =
            assignment.captures_iter(&code[..list.start()]).filter(|one| &one[1] == list.as_str());
        Some(assigned.last()?.get(2)?.start())
    });
    let starts = given.map(|list| list.start).chain(looped.map(|start| test.span.start + start));
    starts.flat_map(|start| items(side, start)).collect()
}

/// What stands between the commas of the brackets that open at `start`.
fn items(side: &Side, start: usize) -> Vec<Span> {
    let (mut items, mut depth, mut from) = (Vec::new(), 0_u32, start + 1);
    for (at, byte) in side.code.bytes().enumerate().skip(start) {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            _ if depth == 0 => break,
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
        if depth == 0 || depth == 1 && byte == b',' {
            let text = side.uncommented.get(from..at).unwrap_or_default();
            let (item, blank) = (text.trim(), text.len() - text.trim_start().len());
            items.extend(
                (!item.is_empty()).then(|| side.span(from + blank..from + blank + item.len())),
            );
            from = at + 1;
        }
        if depth == 0 {
            break;
        }
    }
    items
}
