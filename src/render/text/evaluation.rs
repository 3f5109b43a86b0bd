//! An evaluation as text.

use super::layout::{not_read_section, section};
use crate::{
    domain::reviews::evaluation::{Evaluation, Item, Layers, Mark},
    render::view::phrases,
};

/// Each layer's title and items. One that had nothing to list says so in an item.
pub fn layers(layers: &Layers) -> [(&'static str, Vec<Item>); 4] {
    let unless_skipped = |items: Vec<Item>| match layers.is_cut_short() {
        true => vec![Item::new("skipped", Mark::Skipped, "a hard check failed")],
        false => items,
    };
    let clean = (Mark::worst(&layers.stubs) != Mark::Fail)
        .then(|| Item::new("stubs", Mark::Pass, "none is confirmed"));
    let unasked = layers
        .unasked
        .iter()
        .map(|at| Item::new(at.to_string(), Mark::Skipped, "no criterion asked for this"));
    [
        ("1 Hard checks", layers.checks.clone()),
        ("2 Stubs", unless_skipped(clean.into_iter().chain(layers.stubs.clone()).collect())),
        ("3 The contract", unless_skipped(layers.contract().cloned().chain(unasked).collect())),
        (
            "4 Scores",
            unless_skipped(layers.scores.iter().map(|score| score.item.clone()).collect()),
        ),
    ]
}

pub fn lines(evaluation: &Evaluation) -> Vec<String> {
    let (outcome, subject) = (evaluation.outcome(), evaluation.subject());
    let mut lines = vec![format!("{outcome}  {subject} of {}", evaluation.contract)];
    let rows = |item: &Item| {
        let (mark, mut text) = (phrases::mark(item.mark).text, item.text.lines());
        let mut rows =
            vec![format!("{mark:<12}  {}: {}", item.name, text.next().unwrap_or_default())];
        rows.extend(text.map(|line| format!("{:16}{line}", "")));
        rows.extend(item.screenshots.iter().map(|path| format!("{:16}Screenshot: {path}", "")));
        rows
    };
    for (title, items) in layers(&evaluation.layers) {
        lines.extend(section(title, items.iter().flat_map(rows)));
    }
    lines.extend(not_read_section(&evaluation.not_read));
    lines
}
