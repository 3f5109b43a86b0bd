//! Hunks on the page, highlighted.

use std::{collections::HashMap, sync::Arc};

use maud::{Markup, html};

use super::{
    content::safe,
    elements::{headline, toned},
};
use crate::{
    domain::{
        change::{DiffLine, FileChange, Hunk, HunkId, LineKind},
        path::FileKind,
        spec::trace::{Part, Tracing},
        text::{clipped, counted},
    },
    render::{
        style::{
            highlight::{CHUNK_LINES, Chunk, Highlighter, LineHighlight},
            printable::Printable,
        },
        view::{finding::FindingView, phrases, proof},
    },
    review::snapshot::Snapshot,
};

/// Beyond these, a page takes long to write and longer to open.
const MOST_HIGHLIGHTED: usize = 6000;
const MOST_SHOWN: usize = 30_000;
const LONGEST_LINE: usize = 500;
/// A longer hunk begins folded.
const MOST_UNFOLDED: usize = 60;

pub struct HunkWriter<'a> {
    snapshot: &'a Snapshot,
    highlighter: Highlighter,
    /// Each with the number of its anchor.
    shown: HashMap<HunkId, usize>,
    lines: usize,
}

impl<'a> HunkWriter<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, highlighter: Highlighter::default(), shown: HashMap::new(), lines: 0 }
    }

    /// Only a link, if it is on the page already.
    pub fn hunk(&mut self, file: &Arc<FileChange>, hunk: &Hunk) -> Markup {
        let place = safe(&file.path.at(hunk.first_changed_line()).to_string());
        if let Some(number) = self.shown.get(&hunk.id) {
            return html! { p.again { a href={ "#h" (number) } { code { (place) } } " " span.muted { "above" } } };
        }
        let (number, kind) = (self.shown.len(), file.path.kind());
        self.shown.insert(hunk.id, number);
        let is_shown = kind != FileKind::Lock && self.lines + hunk.lines.len() <= MOST_SHOWN;
        self.lines += if is_shown { hunk.lines.len() } else { 0 };
        let mut highlights = if is_shown && self.lines <= MOST_HIGHLIGHTED {
            self.highlights(file, hunk)
        } else {
            Vec::new()
        };
        highlights.resize(hunk.lines.len(), LineHighlight::default());
        let uncovered = self.snapshot.verified.uncovered(file.digest);
        let tracings = &self.snapshot.code.tracings;
        let ids = Some(phrases::hunk_tracing(hunk.id, tracings))
            .filter(|_| *tracings.of(hunk.id) != Tracing::NoSpec);
        let parts =
            Some(tracings.parts(hunk.id)).filter(|parts| parts.len() > 1).unwrap_or_default();
        html! {
            details.hunk id={ "h" (number) } open[kind == FileKind::Code && hunk.lines.len() <= MOST_UNFOLDED] {
                summary { code { (place) } " " span.muted { (safe(hunk.symbol.as_deref().unwrap_or(""))) " · +" (hunk.added().count()) " −" (hunk.removed().count()) } @if let Some(ids) = &ids { " " (toned(ids)) } }
                @for finding in self.snapshot.findings.iter().filter(|finding| finding.hunk == Some(hunk.id) && finding.is_open()) { p { (headline(&FindingView::of(finding))) } }
                @for part in self.snapshot.verified.parts().iter().filter(|part| part.hunk == hunk.id) {
                    p { (toned(&proof::mark(part.state))) " " code { (safe(&part.title())) } " " (toned(&proof::state(part))) }
                }
                @if is_shown {
                    pre.diff tabindex="0" {
                        @for (place, (text, highlight)) in hunk.lines.iter().zip(&highlights).enumerate() {
                            @if let Some(part) = parts.iter().find(|part| part.lines.start == place) { (heading(part)) }
                            (line(text, highlight, uncovered))
                        }
                    }
                } @else {
                    p.muted { (counted(hunk.lines.len(), "line")) " are left out for their size." }
                }
            }
        }
    }

    /// The anchor of a hunk that is on the page.
    pub fn link(&self, hunk: HunkId) -> Option<String> {
        self.shown.get(&hunk).map(|number| format!("#h{number}"))
    }

    fn highlights(&self, file: &Arc<FileChange>, hunk: &Hunk) -> Vec<LineHighlight> {
        let index = file.hunks.iter().position(|other| other.id == hunk.id).unwrap_or(0);
        let chunks = (0..hunk.lines.len())
            .step_by(CHUNK_LINES)
            .map(|line| Chunk::holding(file, Some(index), line));
        chunks.flat_map(|chunk| self.highlighter.highlight(&chunk)).collect()
    }
}

fn heading(part: &Part) -> Markup {
    let reason = part.tracing.traces().first().map_or("", |trace| &trace.reason);
    html! { span.part { (toned(&phrases::tracing(&part.tracing))) " " span.muted { (safe(reason)) } "\n" } }
}

pub(super) fn line(line: &DiffLine, highlight: &LineHighlight, uncovered: &[u32]) -> Markup {
    let text = clipped(&line.text, LONGEST_LINE);
    let ranges = highlight.tokens.iter().map(|(range, _)| range).chain(&highlight.changed_words);
    let mut cuts: Vec<usize> =
        ranges.flat_map(|range| [range.start, range.end]).chain([0, text.len()]).collect();
    cuts.retain(|cut| text.is_char_boundary(*cut));
    cuts.sort_unstable();
    cuts.dedup();
    let class = |at: usize| {
        let token = highlight.token_at(at).map(|token| format!("t{}", token as u8));
        let word = highlight
            .changed_words
            .iter()
            .any(|range| range.contains(&at))
            .then(|| "word".to_owned());
        Some(token.into_iter().chain(word).collect::<Vec<_>>().join(" "))
            .filter(|class| !class.is_empty())
    };
    let (kind, number) = match line.kind {
        LineKind::Added => ("line add", line.new_number),
        LineKind::Removed => ("line del", line.old_number),
        LineKind::Context => ("line", line.new_number),
    };
    html! {
        span class=(kind) data-n=(number) {
            (line.kind.sign()) " "
            @for part in cuts.windows(2) {
                @let shown = Printable::new(&text[part[0]..part[1]]);
                @if let Some(class) = class(part[0]) { span class=(class) { (shown) } } @else { (shown) }
            }
            @if line.kind == LineKind::Added && uncovered.contains(&number) { span.warn { "  ○ not covered" } }
            "\n"
        }
    }
}
