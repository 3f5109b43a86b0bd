//! Sections and tables of plain text.

use std::fmt::Display;

use unicode_width::UnicodeWidthStr;

use crate::{
    domain::not_read::NotRead,
    render::{style::printable::Printable, view::phrases},
};

pub fn not_read_section(inputs: &[NotRead]) -> Vec<String> {
    section("Not read", inputs.iter().map(phrases::not_read))
}

/// Nothing, if there are no rows.
pub(super) fn section(title: &str, rows: impl IntoIterator<Item = impl Display>) -> Vec<String> {
    let rows: Vec<_> = rows.into_iter().map(|row| format!("  {row}")).collect();
    if rows.is_empty() { rows } else { [vec![String::new(), title.to_owned()], rows].concat() }
}

pub(super) fn table<Row: IntoIterator<Item: AsRef<str>>>(
    rows: impl IntoIterator<Item = Row>,
) -> Vec<String> {
    let printable = |cell: Row::Item| Printable::new(cell.as_ref()).to_string();
    let rows: Vec<Vec<String>> =
        rows.into_iter().map(|row| row.into_iter().map(printable).collect()).collect();
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max()
    };
    let widths: Vec<usize> = (0..columns).filter_map(widest).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).filter(|(_, width)| **width > 0);
        cells
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.width())))
            .collect::<String>()
            .trim_end()
            .to_owned()
    };
    rows.iter().map(line).collect()
}
