//! How the Merge screen looks.

use super::{
    items::{Item, Subject},
    receipt::ReceiptState,
};
use crate::{
    domain::{
        findings::verdict::Verdict,
        journal::receipt::{NOTES_REF, Receipt},
        spec::requirement::RequirementId,
    },
    render::{
        text::gate,
        view::phrases::{self, Tone},
    },
    review::{results::quiz_status, snapshot::Snapshot},
    tui::{
        keymap::Action,
        screens::details,
        view::View,
        widgets::{page::Page, row::Row},
    },
    workflows::gate::Stored,
};

const LABEL_WIDTH: usize = 8;
const MOST_LINES: usize = 60;

pub fn push_command() -> String {
    format!("git push origin HEAD {NOTES_REF}")
}

/// The gate's answer, and what to do about it.
pub fn answer(
    page: &mut Page,
    verdict: Verdict,
    state: &ReceiptState,
    snapshot: &Snapshot,
    view: &View,
) {
    let (theme, write) = (&view.theme, view.keys.of(Action::Receipt));
    let (answer, tone) = match verdict {
        Verdict::Clear => ("✔ May merge", Tone::Good),
        Verdict::Block => ("✖ May not merge yet", Tone::Bad),
        Verdict::Undecided => ("? Cannot be cleared: something was not read", Tone::Warn),
    };
    let size = Row::new().put(phrases::size(&snapshot.code.change), theme.ui.muted);
    page.row(Row::new().put(answer, theme.tone(tone).bold()).with_right(size, page.width + 1));
    match (&state.error, state.stored_for(snapshot)) {
        _ if state.is_writing => {
            page.styled("Reviewing it once more, for the receipt…", theme.ui.accent)
        }
        (Some(error), _) => page.styled(&format!("✖ {}", phrases::error(error)), theme.ui.bad),
        _ if verdict != Verdict::Clear => {
            page.note(&format!("Once nothing is missing, {write} writes the receipt."));
        }
        (_, Some(Stored::Uncommitted)) => {
            page.styled(
                &format!("Commit what is left, and {write} writes the receipt."),
                theme.ui.accent,
            );
        }
        (_, Some(Stored::Receipt(_))) => {
            page.beside(Row::new().text("The receipt is written. Next: "), &push_command());
        }
        (_, Some(Stored::NoReceipt) | None) => page.styled(
            &format!("Press {write} to write the receipt, as a git note on the commit."),
            theme.ui.accent,
        ),
    }
}

pub fn item(item: &Item, is_selected: bool, snapshot: &Snapshot, view: &View, width: usize) -> Row {
    let finding = item.finding.and_then(|id| snapshot.finding(id));
    let is_sent =
        finding.is_some_and(|found| snapshot.history.decisions.sent_back(found).is_some());
    Row::item(is_selected, &view.theme)
        .phrase(&item.label, LABEL_WIDTH, &view.theme)
        .text(&item.text)
        .with_right(
            Row::new().put(if is_sent { "sent back" } else { "" }, view.theme.ui.muted),
            width,
        )
}

pub fn detail(
    page: &mut Page,
    item: &Item,
    state: &ReceiptState,
    snapshot: &Snapshot,
    view: &View,
) {
    if let Some(finding) = item.finding.and_then(|id| snapshot.finding(id)) {
        return details::finding(page, finding, snapshot, view);
    }
    let meaning = match item.subject {
        Subject::Receipt if let Some(stored) = state.receipt_for(snapshot) => {
            return receipt(page, stored, view);
        }
        Subject::Unsure(ref id) => return unsure(page, id, snapshot, view),
        Subject::NotRead(_) => "The verdict depends on it, and so cannot be CLEAR.",
        Subject::Hunks => "A hunk that you marked stays read until it changes.",
        Subject::Checks => "Until you run the checks on this content, any green is the agent's.",
        Subject::Proof => {
            "Runs the base's tests on the new code, and undoes each part to see which test holds it."
        }
        Subject::Quiz => "A few questions that only a reader of the change can answer.",
        Subject::Comments(_) => {
            "A comment counts as answered once it is sent and its lines change."
        }
        Subject::Decisions(_) => "Overrides and false alarms go on the receipt, with your words.",
        Subject::Commit => "Commit it, or remove it. dawnwatch commits nothing for you.",
        Subject::Finding(_) | Subject::Receipt => "",
    };
    page.styled(&format!("{}: {}", item.label.text, item.text), view.theme.ui.heading);
    page.gap();
    page.text(meaning);
    if let Some(why) = quiz_status::suggestion(snapshot).filter(|_| item.subject == Subject::Quiz) {
        page.text(&format!("It is worth taking: {why}."));
    }
}

fn unsure(page: &mut Page, id: &RequirementId, snapshot: &Snapshot, view: &View) {
    let code = &snapshot.code;
    let Some((spec, found)) = code.spec().and_then(|spec| Some((spec, spec.requirement(id)?)))
    else {
        return;
    };
    details::requirement(page, found, spec);
    page.heading("It may be built", "");
    code.tracings.progress(id).into_iter().for_each(|progress| page.text(&progress.reason));
    let Some((hunk, part)) = code.likely_part(id).and_then(|part| code.tracings.part(part)) else {
        return;
    };
    let place = code.place_of(part.id).map(|at| at.to_string()).unwrap_or_default();
    page.heading(
        &format!("{} confirms that this builds it", view.keys.of(Action::Confirm)),
        &place,
    );
    if let Some(lines) = details::code_of(hunk, snapshot, view, page.width) {
        part.lines.clone().take(MOST_LINES).for_each(|index| page.row(lines.line(index)));
    }
}

pub fn receipt(page: &mut Page, receipt: &Receipt, view: &View) {
    for line in gate::receipt(receipt, &view.clock) {
        match line.trim_start() {
            "" => page.gap(),
            text => page.beside(Row::new().padded(line.len() - text.len()), text),
        }
    }
}
