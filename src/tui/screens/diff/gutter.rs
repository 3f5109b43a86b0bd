//! The column at the left of the code, which says what each part serves, and whether a test holds it.

use unicode_width::UnicodeWidthStr;

use crate::{
    domain::{
        checks::proof::PartResult,
        spec::trace::{Part, Tracing},
    },
    render::{
        style::theme::Theme,
        view::{phrases, proof},
    },
    review::code::Code,
    tui::widgets::row::Row,
};

/// A longer id is a title, and would take its room from the code.
const WIDEST_ID: usize = 8;
pub const PROOF_WIDTH: usize = 2;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Gutter {
    #[default]
    Absent,
    /// With the width of the widest.
    Ids(usize),
    /// Only a mark for each line. The ids stand in a row above each part.
    Marks,
}

impl Gutter {
    pub fn of(code: &Code) -> Self {
        let parts = code.change.hunks().flat_map(|(_, hunk)| code.tracings.parts(hunk.id));
        let width =
            |part: &Part| part.tracing.traces().first().map_or(0, |best| best.id.as_str().width());
        match parts.map(width).max() {
            None => Self::Absent,
            Some(widest @ ..=WIDEST_ID) => Self::Ids(widest),
            Some(_) => Self::Marks,
        }
    }

    pub fn width(self) -> usize {
        match self {
            Self::Absent => 0,
            Self::Ids(widest) => widest + "? ".len(),
            Self::Marks => 2,
        }
    }

    /// `is_first` is for the first line of a part that is in sight.
    pub fn draw(self, part: Option<&Part>, is_first: bool, theme: &Theme) -> Row {
        let Some(Part { tracing, .. }) = part else { return Row::new().padded(self.width()) };
        let style = theme.tone(phrases::tracing(tracing).tone);
        let row = match tracing.traces().first() {
            None if *tracing == Tracing::Untraced => Row::new().put("!", style.bold().reversed()),
            None => Row::new(),
            Some(best) if is_first && self != Self::Marks => {
                Row::new().put(phrases::trace(best).text, style.bold())
            }
            Some(best) => Row::new().put(if best.sure { "│" } else { ":" }, style),
        };
        row.padded(self.width())
    }
}

pub fn proof_mark(part: Option<&PartResult>, theme: &Theme) -> Row {
    part.map_or(Row::new(), |part| Row::new().toned(&proof::mark(part.state), theme))
        .padded(PROOF_WIDTH)
}
