//! The keymap, in two columns.

use crate::tui::{
    keymap::{Entry, GROUPS, Keymap},
    widgets::{page::Page, row::Row},
};

const KEYS_WIDTH: usize = 9;

pub fn write(page: &mut Page, keymap: &Keymap) {
    let ui = &page.theme.ui;
    let half = page.width / 2;
    let column = |(title, entries): &(&str, &[Entry])| -> Vec<Row> {
        let row = |entry: &Entry| {
            let keys: Vec<_> =
                entry.bindings.iter().map(|binding| keymap.of(binding.action)).collect();
            // The digits of the screens fit only without their gaps.
            let spaced = keys.join(" ");
            let is_crowded = spaced.len() > KEYS_WIDTH && keys.iter().all(|key| key.len() == 1);
            let keys = if is_crowded { keys.concat() } else { spaced };
            Row::new().cell(keys, KEYS_WIDTH, ui.accent).text(entry.meaning)
        };
        [Row::new().put(title, ui.heading)].into_iter().chain(entries.iter().map(row)).collect()
    };
    let [moving, deciding, diff, reading, more] = GROUPS.each_ref().map(column);
    let [left, right] =
        [vec![moving, deciding, more], vec![diff, reading]].map(|groups| groups.join(&Row::new()));
    for index in 0..left.len().max(right.len()) {
        let cell = |rows: &[Row]| rows.get(index).cloned().unwrap_or_default().clipped(half);
        page.row(cell(&left).padded(half).then(cell(&right)));
    }
}
