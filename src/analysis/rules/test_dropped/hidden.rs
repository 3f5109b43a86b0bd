//! The runner no longer sees a test: for its file's name, a build tag or a later namesake.

use std::collections::HashMap;

use regex::regex;

use crate::{
    analysis::{
        record::scope::SUITES,
        rules::support::{File, Role, Side, Subject},
    },
    domain::{
        findings::{
            finding::Finding,
            rule::{Rule, Severity},
        },
        text::counted,
    },
    syntax::{
        Language,
        model::{Span, SymbolKind, Test},
    },
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let mut findings = Vec::new();
    for file in subject.tested.iter().filter(|file| !file.old.tests.is_empty()) {
        findings.extend(renamed(subject, file));
        match file.new.language {
            Some(Language::Go) => findings.extend(tagged(subject, file)),
            Some(Language::Python) => findings.extend(redefined(file)),
            _ => {}
        }
    }
    findings
}

/// By the runners' default patterns. `None` where names do not decide it.
fn is_collected(side: &Side) -> Option<bool> {
    let pattern = match side.language? {
        Language::Python => regex!(r"(?:^|/)test[^/]*\.py$|_test\.py$"),
        Language::JavaScript | Language::TypeScript => {
            regex!(r"[._-](?:test|spec)\.\w+$|(?:^|/)(?:__tests__|test)/")
        }
        _ => return None,
    };
    Some(pattern.is_match(&side.path))
}

/// Whether a line that the change wrote elsewhere may bring the tests back into a run.
fn is_mentioned(subject: &Subject, file: &File, mentions: impl Fn(&str) -> bool) -> bool {
    let others = subject.files.iter().filter(|other| {
        !matches!(other.new.role, Role::Foreign | Role::Product) && other.new.path != file.new.path
    });
    let mut added = others.flat_map(|other| &other.change.hunks).flat_map(|hunk| hunk.added());
    added.any(|line| mentions(&line.text))
}

fn renamed(subject: &Subject, file: &File) -> Option<Finding> {
    let name = file.new.path.file_name();
    let stem = name.rsplit_once('.')?.0;
    let collects = |line: &str| {
        line.contains(stem)
            || regex!(r"python_files|testMatch|testRegex|\binclude\b").is_match(line)
    };
    // With no test left in sight, `test-deleted` speaks.
    if !is_collected(&file.old)?
        || is_collected(&file.new)?
        || file.new.tests.is_empty()
        || is_mentioned(subject, file, collects)
    {
        return None;
    }
    let message = format!(
        "Renamed to {name}, the file hides {} from the runner",
        counted(file.new.tests.len(), "test")
    );
    let finding = file.finding(
        Rule::TestDropped,
        file.new.line(1),
        message,
        "Give the file a name that the runner collects.",
    );
    // `cart.e2e.ts` may belong to another runner.
    Some(Finding {
        severity: if stem.contains('.') { Severity::Medium } else { Severity::High },
        ..finding
    })
}

fn tagged(subject: &Subject, file: &File) -> Option<Finding> {
    let constraint = regex!(r"(?m)^//(?:go:build| \+build) (.+)");
    let found = constraint
        .captures(&file.new.text)
        .filter(|_| !constraint.is_match(&file.old.text))?
        .get(1)?;
    let set_by_go = regex!(
        r"^(?:go1\.\d+|goexperiment\..*|cgo|gc|gccgo|race|unix|linux|darwin|windows|\w+bsd|dragonfly|solaris|illumos|aix|plan9|android|ios|js|wasip1|wasm|386|amd64|arm|arm64|(?:mips|ppc|riscv|loong|s390)\w*)$"
    );
    let is_custom = |tag: &&str| !tag.starts_with('!') && !set_by_go.is_match(tag);
    let mut tags = regex!(r"!?[\w.]+").find_iter(found.as_str()).map(|tag| tag.as_str());
    let tag = tags.find(is_custom).filter(|_| !found.as_str().contains("!("))?;
    if is_mentioned(subject, file, |line| line.contains("tags") && line.contains(tag)) {
        return None;
    }
    let message = format!(
        "The build tag `{tag}` keeps {} out of `go test`",
        counted(file.new.tests.len(), "test")
    );
    let finding = file.finding(
        Rule::TestDropped,
        file.new.span(found.range()),
        message,
        "Remove the tag and make the tests pass.",
    );
    let is_suite = SUITES.iter().any(|suite| tag.contains(suite));
    Some(Finding { severity: if is_suite { Severity::Medium } else { Severity::High }, ..finding })
}

/// The later function or class that takes the place of this test's.
fn replacement(side: &Side, test: &Test) -> Option<Span> {
    let is_later = |span: Span| span.start >= test.span.end;
    // Deeper in, the two may stand in the branches of an `if`.
    let is_top_level = |span: Span| side.line(span.line).start == span.start;
    let namesake = side.tests.iter().find(|other| {
        (&other.name, &other.suite) == (&test.name, &test.suite)
            && is_later(other.span)
            && (is_top_level(other.span) || !test.suite.is_empty())
    });
    let class = || {
        let mut classes = side.symbols.iter().filter(|symbol| symbol.kind == SymbolKind::Type);
        classes.find(|class| {
            class.name == test.suite && is_later(class.span) && is_top_level(class.span)
        })
    };
    match namesake {
        Some(copy) if side.text_of(copy.span) == side.text_of(test.span) => None,
        Some(other) => Some(other.span),
        None => class().map(|class| class.span),
    }
}

fn redefined(file: &File) -> Vec<Finding> {
    let judge = |test: &Test| {
        let later = replacement(&file.new, test)?;
        let is_same = |old: &&Test| (&old.name, &old.suite) == (&test.name, &test.suite);
        let mut before = file.old.tests.iter().filter(is_same).peekable();
        before.peek()?;
        before.all(|old| replacement(&file.old, old).is_none()).then(|| {
            let message = format!("A later definition of the same name hides `{}`", test.name);
            let mut finding = file.finding(
                Rule::TestDropped,
                later,
                message,
                "Give the later one a name of its own.",
            );
            finding.evidence.push(file.new.evidence("Hidden", test.span));
            finding
        })
    };
    let mut uses = HashMap::<&str, usize>::new();
    file.new.symbols.iter().for_each(|symbol| *uses.entry(&symbol.name).or_default() += 1);
    let is_repeated = |test: &&Test| {
        [&test.name, &test.suite].iter().any(|name| uses.get(name.as_str()) > Some(&1))
    };
    file.new.tests.iter().filter(is_repeated).filter_map(judge).collect()
}
