//! A tool's complaints as signatures that hold wherever the code stands.

use std::collections::HashMap;

use regex::regex;

use super::Read;
use crate::{
    domain::{
        checks::{
            baseline::Issue,
            report::{Diagnostic, Subject, ToolReport},
        },
        digest::Digest,
        location::Location,
        path::within,
    },
    syntax::{Source, model::SymbolKind},
};

/// The folder in which commands ran.
pub struct Place<'a> {
    pub root: &'a str,
    pub read: Read<'a>,
}

pub fn of(reports: &[ToolReport], subject: Subject, place: &Place) -> Vec<Issue> {
    let mut sources = HashMap::new();
    let mut seen = std::collections::HashSet::new();
    let mut issues = Vec::new();
    for report in reports {
        // Two parsers may each recognise one line.
        let key = |found: &Diagnostic| (found.location.clone(), found.message.clone());
        let own: Vec<_> =
            report.diagnostics.iter().filter(|found| !seen.contains(&key(found))).collect();
        seen.extend(own.iter().map(|found| key(found)));
        issues.extend(own.into_iter().map(|found| issue(found, subject, place, &mut sources)));
        issues.extend(report.failed_tests.iter().map(|name| Issue::failing_test(&test_name(name))));
    }
    issues
}

/// A doctest is named by its line.
pub fn test_name(reported: &str) -> String {
    regex!(r" \(line \d+\)$").replace(reported, "").into_owned()
}

fn issue(
    Diagnostic { location, code, message, is_error }: &Diagnostic,
    subject: Subject,
    place: &Place,
    sources: &mut HashMap<String, Option<Source>>,
) -> Issue {
    let at = location
        .as_ref()
        .map(|at| Location::new(within(&at.file, place.root).unwrap_or(&at.file), at.line));
    let source = at.as_ref().and_then(|at| {
        let parse = |file: &String| Some(Source::parse(file, &(place.read)(file)?));
        let source = sources.entry(at.file.to_string()).or_insert_with_key(parse).as_ref()?;
        Some((source, source.line(at.line)))
    });
    let line =
        source.map(|(source, line)| source.text_of(line).trim()).filter(|line| !line.is_empty());
    let symbol = source.and_then(|(source, line)| {
        let around = |kind| {
            let of_kind = source.symbols.iter().filter(move |symbol| symbol.kind == kind);
            of_kind
                .rev()
                .find(|symbol| (symbol.span.line..=symbol.span.last_line).contains(&line.line))
        };
        around(SymbolKind::Function).or_else(|| around(SymbolKind::Type))
    });
    let positions = regex!(r"(?i)\b(lines?|col(?:umn)?) \d+|(\.\w+)(?::\d+)+|\(\d+, ?\d+\)");
    Issue {
        subject,
        rule: code.clone().unwrap_or_default(),
        message: positions.replace_all(&message.replace(place.root, "."), "$1$2").into_owned(),
        symbol: symbol.map(|symbol| symbol.name.clone()),
        code: line.map(Digest::of),
        at,
        is_error: *is_error,
    }
}
