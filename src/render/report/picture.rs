//! Which existing code reaches the changed code, as a drawing.

use maud::{Markup, html};

use super::{content::safe, elements::nothing};
use crate::domain::{
    location::Location,
    quiz::briefing::{Caller, Reached},
    text::{clipped, counted},
};

const MOST_FUNCTIONS: usize = 8;
const MOST_CALLERS: usize = 4;
const MOST_OUTER: usize = 2;
const WIDTH: usize = 250;
const GAP: usize = 45;
const HEIGHT: usize = 42;
const ROW: usize = 52;

/// A box, with the row of the one in the next column that it calls.
struct Node<'a> {
    name: &'a str,
    at: &'a Location,
    is_changed: bool,
    column: usize,
    row: usize,
    calls: Option<usize>,
}

pub fn section(reach: &[Reached]) -> Markup {
    let is_old = |caller: &Caller| {
        !caller.is_changed || caller.callers.iter().any(|outer| !outer.is_changed)
    };
    let reached: Vec<_> =
        reach.iter().filter(|function| function.callers.iter().flatten().any(is_old)).collect();
    let unfollowed: Vec<_> = reach
        .iter()
        .filter(|function| function.callers.is_none())
        .map(|function| &*function.name)
        .collect();
    html! {
        @if reached.is_empty() { (nothing("No unchanged code was found to call a changed function.")) } @else {
            p { "Arrows are calls. The filled boxes changed. The others did not, and get the new behaviour without showing in the diff." }
            @for function in reached.iter().take(MOST_FUNCTIONS) { (drawing(function)) }
            @if reached.len() > MOST_FUNCTIONS { (nothing(&format!("And {}.", counted(reached.len() - MOST_FUNCTIONS, "more function")))) }
        }
        @if !unfollowed.is_empty() { p.muted { "Not followed, since their names are ambiguous: " (safe(&unfollowed.join(", "))) } }
    }
}

fn nodes(function: &Reached) -> Vec<Node<'_>> {
    let mut nodes = vec![Node {
        name: &function.name,
        at: &function.at,
        is_changed: true,
        column: 0,
        row: 0,
        calls: None,
    }];
    let mut row = 0;
    for caller in function.callers.iter().flatten().take(MOST_CALLERS) {
        let outer = caller
            .callers
            .iter()
            .take(MOST_OUTER)
            .zip(row..)
            .map(|(outer, own)| (outer, 2, own, row));
        nodes.extend([(caller, 1, row, 0)].into_iter().chain(outer).map(
            |(Caller { name, at, is_changed, .. }, column, row, calls)| Node {
                name,
                at,
                is_changed: *is_changed,
                column,
                row,
                calls: Some(calls),
            },
        ));
        row += caller.callers.len().clamp(1, MOST_OUTER);
    }
    nodes
}

fn drawing(function: &Reached) -> Markup {
    let nodes = nodes(function);
    let callers: Vec<_> = function.callers.iter().flatten().map(|caller| &*caller.name).collect();
    let caption = safe(&format!(
        "{} is called by {}, and by {}.",
        function.name,
        callers.join(", "),
        counted(function.tests, "test")
    ));
    let (width, height) =
        (3 * WIDTH + 2 * GAP + 2, nodes.iter().map(|node| node.row + 1).max().unwrap_or(1) * ROW);
    html! {
        figure tabindex="0" {
            svg width=(width) height=(height) viewBox={ "-1 -1 " (width) " " (height) } role="img" aria-label=(caption) {
                @for node in &nodes {
                    @let (x, y) = (node.column * (WIDTH + GAP), node.row * ROW);
                    @if let Some(target) = node.calls {
                        @let (from, to, end) = (y + HEIGHT / 2, target * ROW + HEIGHT / 2, x - GAP);
                        path d=(format!("M{x} {from}H{}V{to}H{end}m7 -5l-7 5l7 5", x - GAP / 2)) {}
                    }
                    rect.changed[node.is_changed] x=(x) y=(y) width=(WIDTH) height=(HEIGHT) rx="6" {}
                    text x=(x + 10) y=(y + 18) { (clipped(&safe(node.name), 29)) }
                    text.place x=(x + 10) y=(y + 34) { (clipped(&safe(node.at.file_name()), 27)) ":" (node.at.line) }
                }
            }
            figcaption.muted { (caption) }
        }
    }
}
