//! The tests that stand in a tree, and the names by which runners report them.

use regex::regex;

use crate::{
    domain::{
        location::Location,
        path::{FileKind, file_name},
    },
    syntax::{
        Source,
        model::{Skip, SkipKind, Test},
    },
};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Case {
    pub name: String,
    /// The classes, modules or `describe` blocks around it.
    pub suite: String,
    /// `None` for a test that is known only from a runner's output.
    pub location: Option<Location>,
    pub last_line: u32,
    /// What is said about it: its comments, docstring and attributes.
    pub labels: String,
    /// The test as it is written.
    pub text: String,
    pub is_skipped: bool,
    pub is_empty: bool,
}

pub fn may_hold_tests(path: &str) -> bool {
    FileKind::of(path) == FileKind::Test || path.ends_with(".rs")
}

pub fn cases_in(path: &str, text: &str) -> Vec<Case> {
    if FileKind::of(path) != FileKind::Test && !text.contains("test") {
        return Vec::new();
    }
    let source = Source::parse(path, text);
    let lines: Vec<&str> = text.lines().collect();
    let case = |test: &Test| {
        let is_annotation = |line: &&str| regex!(r"^\s*(?:#|//|/?\*|@)").is_match(line);
        let above = lines.iter().take(test.span.line.saturating_sub(1) as usize).rev().copied();
        let head = text.get(test.span.start..test.body.span.start).unwrap_or_default();
        let inside = source.comments.iter().filter(|comment| test.span.contains(**comment));
        let labels = (above.take_while(is_annotation).chain([head]))
            .chain(inside.map(|comment| source.text_of(*comment)));
        Case {
            name: test.name.clone(),
            suite: test.suite.clone(),
            location: Some(Location::new(path, test.span.line)),
            last_line: test.span.last_line,
            labels: labels.collect::<Vec<_>>().join("\n"),
            text: source.text_of(test.span).to_owned(),
            is_skipped: is_skipped(test, &source.skips),
            is_empty: test.body.statements.is_empty(),
        }
    };
    source.tests.iter().map(case).collect()
}

fn is_skipped(test: &Test, skips: &[Skip]) -> bool {
    let applies = |skip: &&Skip| skip.target.contains(test.span) || test.span.contains(skip.marker);
    let (only, others): (Vec<_>, Vec<_>) =
        skips.iter().partition(|skip| skip.kind == SkipKind::Only);
    others.iter().any(applies) || !(only.is_empty() || only.iter().any(applies))
}

impl Case {
    pub fn reported_as(reported: &str) -> Self {
        let (suite, name) = match regex!(r"^(.*)(?:::| > | › )(.+)$").captures(reported) {
            Some(parts) => (parts[1].to_owned(), parts[2].to_owned()),
            None => (String::new(), reported.to_owned()),
        };
        Self { name, suite, ..Self::default() }
    }

    pub fn title(&self) -> String {
        match &self.location {
            Some(location) => format!("{} ({location})", self.name),
            None => self.name.clone(),
        }
    }

    /// How well a runner's name for a test fits this one. `None` if it is another test's.
    pub fn fit(&self, reported: &str) -> Option<usize> {
        // Parameters and subtests follow the name.
        let is_whole = |(start, _): &(usize, &str)| {
            let (before, after) = (&reported[..*start], &reported[start + self.name.len()..]);
            regex!(r"(?:^|::|[.#/]|[>›] )$").is_match(before)
                && regex!(r"^(?:$|[\[(/]|::case_)").is_match(after)
        };
        let (start, _) = reported.match_indices(&self.name).find(is_whole)?;
        let (around, file) = (&reported[..start], &*self.location.as_ref()?.file);
        if let Some(named) = regex!(r"^(\S+\.(?:py|[cm]?[jt]sx?))(?:::| )").captures(around)
            && !format!("/{file}").ends_with(&format!("/{}", named[1].trim_start_matches("./")))
        {
            return None;
        }
        let stem = file_name(file).split('.').next();
        let parts = self.suite.split(|c: char| !c.is_alphanumeric() && c != '_');
        let parts = parts.chain(file.split('/')).chain(stem).filter(|part| !part.is_empty());
        Some(parts.filter(|part| around.contains(part)).count())
    }
}
