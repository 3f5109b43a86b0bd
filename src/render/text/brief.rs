//! The brief as plain text.

use crate::{
    render::{
        style::printable::Printable,
        view::brief::{self, BriefLine, Room, Section},
    },
    review::snapshot::Snapshot,
};

const WIDTH: usize = 100;

pub fn lines(snapshot: &Snapshot) -> Vec<String> {
    let (mut lines, mut above) = (Vec::new(), None);
    for BriefLine { section, label, text, aside, is_provable, .. } in
        brief::lines(snapshot, Room::LARGE)
    {
        if above.is_none_or(|above| section.is_apart_from(above)) {
            lines.push(String::new());
        }
        let title = if above.replace(section) == Some(section) { "" } else { section.name() };
        let label = label.map(|label| format!("{:6}  ", label.text)).unwrap_or_default();
        let lead = format!("{title:0$} {label}", Section::WIDTH);
        let aside = if is_provable { "`verify --prove` checks this".to_owned() } else { aside };
        let text = if aside.is_empty() { text.text } else { format!("{} ({aside})", text.text) };
        let indent = " ".repeat(lead.len());
        let options =
            textwrap::Options::new(WIDTH).initial_indent(&lead).subsequent_indent(&indent);
        lines.extend(
            textwrap::wrap(Printable::new(&text).as_str(), options).into_iter().map(String::from),
        );
    }
    lines
}
