//! Snapshots as lines of plain text.

use super::{
    finding,
    layout::{not_read_section, section, table},
};
use crate::{
    domain::{
        agent::{brief::Note, claim::Claim},
        change::{FileChange, Hunk},
        harness::che::CheRecord,
        journal::entry::Entry,
        not_read::NotRead,
        spec::trace::Tracings,
        text::{counted, one_line, some_of},
    },
    render::{
        clock::Clock,
        view::{
            entry,
            overview::{self, WorktreeRow},
            phrases,
        },
    },
    review::{
        overview::{feed::FeedItem, night::Night},
        snapshot::Snapshot,
    },
};

pub fn check(snapshot: &Snapshot, clock: &Clock) -> Vec<String> {
    let code = &snapshot.code;
    let WorktreeRow { name, state, tests, .. } = WorktreeRow::of(snapshot, clock);
    let size = format!("{}, {}", counted(code.change.files.len(), "file"), phrases::lines(code));
    let merged = if code.is_merged { "merged".to_owned() } else { String::new() };
    let facts: Vec<_> = [name.text, merged, size, state.text, tests.text]
        .into_iter()
        .filter(|fact| !fact.is_empty())
        .collect();
    let mut lines = vec![
        format!("{}  {}", snapshot.verdict, facts.join(" · ")),
        phrases::base_and_spec(snapshot),
    ];
    if let Some(first) = code.choice.offered.first() {
        lines.push(format!(
            "{} in this repository; to use one: --spec {first}",
            counted(code.choice.offered.len(), "possible spec")
        ));
    }
    lines.extend(super::brief::lines(snapshot));
    lines.extend(finding::rows(&snapshot.findings, clock));
    let hunks = code.change.hunks().flat_map(|(file, hunk)| hunk_rows(file, hunk, &code.tracings));
    lines.extend(section("Hunks", table(hunks)));
    let checkpoints = snapshot
        .checkpoints
        .iter()
        .map(|found| vec![clock.short(found.time), found.name.clone(), found.summary()]);
    lines.extend(section("Checkpoints", table(checkpoints)));
    let outbound = snapshot.agent.iter().flat_map(|agent| &agent.outbound);
    let outbound = outbound.map(|(time, sent)| {
        vec![clock.short(*time), sent.kind.name().to_owned(), sent.text.clone()]
    });
    lines.extend(section("Left the machine", table(outbound)));
    lines.extend(not_read_section(&snapshot.not_read));
    lines
}

/// One for each run of its parts that have the same ids.
fn hunk_rows(file: &FileChange, hunk: &Hunk, tracings: &Tracings) -> Vec<Vec<String>> {
    let row = |line, tracing, symbols| {
        vec![file.path.at(line).to_string(), phrases::tracing(tracing).text, symbols]
    };
    let parts = tracings.parts(hunk.id);
    if parts.len() < 2 {
        let symbol = hunk.symbol.clone().unwrap_or_default();
        return vec![row(hunk.first_changed_line(), tracings.of(hunk.id), symbol)];
    }
    let runs = parts.chunk_by(|a, b| phrases::tracing(&a.tracing) == phrases::tracing(&b.tracing));
    runs.map(|run| {
        let mut symbols: Vec<_> = run.iter().filter_map(|part| part.symbol.as_deref()).collect();
        symbols.dedup();
        row(run[0].first_changed_line, &run[0].tracing, some_of(symbols.iter()))
    })
    .collect()
}

pub fn status(night: &Night, clock: &Clock) -> Vec<String> {
    let mut lines = vec![
        format!("{}  {}", night.repositories().join(", "), phrases::tally(night)),
        String::new(),
    ];
    lines.extend(table(night.worktrees.iter().map(|snapshot| {
        let base = snapshot.code.base.as_ref().map(|base| format!("base {base}"));
        overview::row(night, snapshot, clock).into_iter().map(|cell| cell.text).chain(base)
    })));
    let removed = night.removed.iter().map(|gone| overview::removed(night, gone, clock));
    lines.extend(table(removed.map(|row| row.map(|cell| cell.text))));
    let needs = night.needs_you().into_iter().map(|need| {
        let (label, message, place) = phrases::need(&need.cause);
        vec![
            label.text,
            clock.short_or_blank(need.time),
            night.name_of(need.snapshot),
            format!("{message}  {place}"),
        ]
    });
    lines.extend(section("Needs you", table(needs)));
    let notices = overview::notices(night)
        .into_iter()
        .map(|notice| vec![notice.label.to_owned(), night.name_of(notice.snapshot), notice.text]);
    lines.extend(section("Worth knowing", table(notices)));
    lines.extend(not_read_section(&night.not_read()));
    lines
}

pub fn feed_item(item: &FeedItem, clock: &Clock) -> String {
    let (label, text) = phrases::happening(item.happening);
    format!("{}  {}  {}  {text}", clock.short(item.time), item.snapshot.name(), label.text)
}

pub fn claims(claims: &[Claim], notes: &[Note], unread: &[NotRead]) -> Vec<String> {
    let mut lines = Vec::new();
    for of_file in claims.chunk_by(|a, b| a.location.file == b.location.file) {
        let rows = of_file.iter().map(|claim| {
            let quoted = format!("“{}”: {}", one_line(&claim.text, 70), claim.reason);
            vec![
                format!("line {}", claim.location.line),
                claim.subject.to_string(),
                claim.verdict.to_string(),
                quoted,
            ]
        });
        lines.extend(
            section(&of_file[0].location.file, table(rows))
                .into_iter()
                .skip(1)
                .chain([String::new()]),
        );
    }
    let unsupported = claims.iter().filter(|claim| claim.is_unsupported()).count();
    lines.push(format!("{}, {unsupported} unsupported", counted(claims.len(), "claim")));
    let notes = notes.iter().map(|note| {
        vec![format!("line {}", note.location.line), note.kind.to_string(), note.text.clone()]
    });
    lines.extend(section("Notes", table(notes)));
    lines.extend(not_read_section(unread));
    lines
}

/// Ours in the journal's order, with che's among them by their time.
pub fn log(entries: &[Entry], che: &[CheRecord], clock: &Clock) -> Vec<String> {
    let theirs = |record: &CheRecord| {
        vec![
            clock.full(record.time),
            String::new(),
            "che".to_owned(),
            record.event.clone(),
            record.summary.clone(),
        ]
    };
    let (mut rows, mut che) = (Vec::new(), che.iter().peekable());
    for entry in entries {
        rows.extend(
            std::iter::from_fn(|| che.next_if(|record| record.time <= entry.time)).map(theirs),
        );
        let (label, text) = entry::summary(entry);
        let who = format!("{} ({})", entry.who, phrases::via(entry.via));
        rows.push(vec![clock.full(entry.time), entry.branch.clone(), who, label.to_owned(), text]);
    }
    table(rows.into_iter().chain(che.map(theirs)))
}
