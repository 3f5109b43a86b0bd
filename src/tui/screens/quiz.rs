//! Quiz: a question, with the code that it is about beside it.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
    style::Style,
};

use super::{Hints, Reply, Screen, Target, View, details};
use crate::{
    domain::{
        change::LineKind,
        quiz::{Exhibit, OPTIONS, PASS_PERCENT, Question, Quiz},
        text::counted,
    },
    render::phrases,
    review::snapshot::Snapshot,
    tui::{
        Effect,
        keymap::{Action, Motion},
        widgets::{
            page::{Page, Scroll},
            row::Row,
            split_above, split_beside,
        },
    },
    workflows::decide::Deed,
};

const WIDE: u16 = 120;

/// A quiz that is being taken.
struct Sitting {
    /// The change as it was when the questions were set.
    snapshot: Arc<Snapshot>,
    quiz: Quiz,
    chosen: Vec<usize>,
    /// The question on screen. Past the last, the result is.
    position: usize,
    highlighted: usize,
    scroll: Scroll,
    /// The screen line on which each option begins, and the line after the last.
    option_lines: Vec<u16>,
}

#[derive(Default)]
pub struct QuizScreen {
    /// By worktree, so that looking elsewhere loses nothing.
    sittings: HashMap<PathBuf, Sitting>,
}

impl QuizScreen {
    pub fn begin(&mut self, snapshot: Arc<Snapshot>, quiz: Quiz) {
        let root = snapshot.worktree.root.clone();
        let sitting = Sitting {
            snapshot,
            quiz,
            chosen: Vec::new(),
            position: 0,
            highlighted: 0,
            scroll: Scroll::default(),
            option_lines: Vec::new(),
        };
        self.sittings.insert(root, sitting);
    }

    /// Leaving part-way is an attempt too; otherwise the answers seen could be used in a fresh one.
    pub fn unfinished(&self) -> impl Iterator<Item = Effect> {
        let begun = self
            .sittings
            .values()
            .filter(|sitting| (1..sitting.quiz.questions.len()).contains(&sitting.chosen.len()));
        begun.map(Sitting::record)
    }

    fn sitting(&self, view: &View) -> Option<&Sitting> {
        self.sittings.get(&view.current()?.worktree.root)
    }

    fn sitting_mut(&mut self, view: &View) -> Option<&mut Sitting> {
        self.sittings.get_mut(&view.current()?.worktree.root)
    }
}

impl Screen for QuizScreen {
    fn sync(&mut self, _: &View) {}

    fn act(&mut self, action: Action, view: &View) -> Reply {
        match (
            self.sitting_mut(view).filter(|sitting| sitting.question().is_some()),
            view.current(),
        ) {
            (Some(sitting), _) => sitting.act(action),
            (None, Some(snapshot)) if action == Action::Open => {
                Reply::Do(Effect::SetQuiz(snapshot.clone()))
            }
            (None, _) => Reply::Ignored,
        }
    }

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        match (self.sitting_mut(view), view.current()) {
            (Some(sitting), _) => sitting.draw(view, area, buffer),
            (None, Some(snapshot)) => {
                view.explain(area, buffer, "Do you understand this change?", |page| {
                    briefing(page, snapshot, view)
                })
            }
            (None, None) => {}
        }
    }

    fn hints(&self, view: &View) -> Hints {
        match self.sitting(view) {
            None => vec![(Action::Open, "begin"), (Action::Worktree, "worktree")],
            Some(sitting) if sitting.question().is_none() => vec![(Action::Open, "take another")],
            Some(sitting) if sitting.choice().is_some() => {
                vec![(Action::Open, "next"), (Action::Mark, "see it in the diff")]
            }
            Some(_) => vec![
                (Action::Move(Motion::Down), "choose"),
                (Action::Open, "answer"),
                (Action::Show(super::ScreenName::Diff), "look at the diff"),
            ],
        }
    }

    fn point(&mut self, at: Position, view: &View) {
        let Some(sitting) = self.sitting_mut(view) else { return };
        let passed = sitting.option_lines.partition_point(|line| *line <= at.y);
        if (1..=OPTIONS).contains(&passed) {
            sitting.highlighted = passed - 1;
        }
    }
}

impl Sitting {
    fn question(&self) -> Option<&Question> {
        self.quiz.questions.get(self.position)
    }

    fn choice(&self) -> Option<usize> {
        self.chosen.get(self.position).copied()
    }

    fn record(&self) -> Effect {
        Effect::Record(self.snapshot.clone(), Deed::FinishQuiz(self.quiz.grade(&self.chosen)))
    }

    fn act(&mut self, action: Action) -> Reply {
        match (action, self.choice(), self.question()) {
            (Action::Move(Motion::Down), None, _) => {
                self.highlighted = (self.highlighted + 1).min(OPTIONS - 1)
            }
            (Action::Move(Motion::Up), None, _) => {
                self.highlighted = self.highlighted.saturating_sub(1)
            }
            (Action::Move(motion), ..) => self.scroll.travel(motion),
            (Action::Open, None, _) => return self.answer(self.highlighted),
            (Action::Answer(option), None, _) => return self.answer(option),
            (Action::Open, Some(_), _) => {
                (self.position, self.highlighted, self.scroll) =
                    (self.position + 1, 0, Scroll::default())
            }
            (Action::Mark, Some(_), Some(question)) => {
                return Reply::Go(
                    self.snapshot.worktree.root.clone(),
                    Target::Line(question.location.clone()),
                );
            }
            _ => return Reply::Ignored,
        }
        Reply::Handled
    }

    fn answer(&mut self, option: usize) -> Reply {
        self.chosen.push(option);
        self.scroll = Scroll::default();
        if self.chosen.len() == self.quiz.questions.len() {
            Reply::Do(self.record())
        } else {
            Reply::Handled
        }
    }

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        let Some(question) = self.question().cloned() else {
            let attempt = self.quiz.grade(&self.chosen);
            let title = format!(
                "{}: {} of {} right",
                if attempt.passed { "✔ Passed" } else { "✖ Not passed" },
                attempt.correct,
                attempt.total
            );
            return view.explain(area, buffer, &title, |page| self.result(page, view));
        };
        let border = view.theme.ui.border;
        let beside =
            (area.width >= WIDE).then(|| split_beside(area, area.width / 2, buffer, border));
        let mut page = Page::new(beside.map_or(area, |(left, _)| left), &view.theme);
        self.ask(&mut page, &question, area.y);
        let (asked, shown) =
            beside.unwrap_or_else(|| split_above(area, page.height() as u16, buffer, border));
        page.draw(asked, buffer);
        let mut page = Page::new(shown, &view.theme);
        self.exhibit(&mut page, &question, view);
        self.scroll.draw(page, shown, buffer);
    }

    fn ask(&mut self, page: &mut Page, question: &Question, top: u16) {
        let ui = &page.theme.ui;
        page.heading(
            &format!("Question {} of {}", self.position + 1, self.quiz.questions.len()),
            question.kind.name(),
        );
        page.text(&question.prompt);
        page.gap();
        self.option_lines.clear();
        for (index, option) in question.options.iter().enumerate() {
            let (mark, style) = match self.choice() {
                None if index == self.highlighted => ("▸", ui.accent),
                None => (" ", Style::new()),
                Some(_) if index == question.answer => ("✔", ui.good),
                Some(choice) if index == choice => ("✖", ui.bad),
                Some(_) => (" ", ui.muted),
            };
            self.option_lines.push(top + page.height() as u16);
            page.hanging(
                Row::new().put(format!("{mark} {}  ", Action::Answer(index).key()), style),
                option,
                style,
            );
        }
        self.option_lines.push(top + page.height() as u16);
        if let Some(choice) = self.choice() {
            page.gap();
            let lead = if choice == question.answer {
                Row::new().put("Right. ", ui.good)
            } else {
                Row::new().put("Not that one. ", ui.bad)
            };
            page.hanging(lead, &question.explanation, Style::new());
        }
    }

    fn exhibit(&self, page: &mut Page, question: &Question, view: &View) {
        let code = question
            .hunk
            .and_then(|id| Some((id, details::code_of(id, &self.snapshot, view, page.width)?)));
        let exhibit = if self.choice().is_some() { Exhibit::Hunk } else { question.exhibit };
        match (exhibit, code) {
            (Exhibit::Files, _) | (_, None) => files(page, &self.snapshot),
            (Exhibit::Hunk, Some((id, code))) => {
                page.heading(&code.file.path, "the change");
                details::hunk_lines(page, id, Some(question.location.line), &self.snapshot, view);
            }
            (side, Some((_, code))) => {
                let is_before = side == Exhibit::Before;
                let absent = if is_before { LineKind::Added } else { LineKind::Removed };
                let lines = code.file.hunks[code.hunk].lines.iter().enumerate();
                let lines: Vec<_> =
                    lines.filter(|(_, line)| line.kind != absent).take(60).collect();
                if lines.is_empty() {
                    return files(page, &self.snapshot);
                }
                page.heading(
                    &code.file.path,
                    if is_before { "before the change" } else { "as it is now" },
                );
                for (index, line) in lines {
                    page.row(code.line_of_version(
                        index,
                        if is_before { line.old_number } else { line.new_number },
                    ));
                }
            }
        }
    }

    fn result(&self, page: &mut Page, view: &View) {
        let asked = self.quiz.questions.iter().zip(&self.chosen);
        let missed: Vec<_> =
            asked.filter(|(question, choice)| question.answer != **choice).collect();
        if missed.is_empty() {
            page.text("Every answer was right.");
        } else {
            page.text("Worth another look:");
            for (question, _) in missed {
                page.hanging(
                    Row::new().put(format!("  {}  ", question.location), view.theme.ui.accent),
                    &question.prompt,
                    view.theme.ui.muted,
                );
            }
        }
        page.gap();
        if view.current().is_some_and(|now| now.code.digest != self.quiz.content) {
            page.styled("The change has moved on since these questions were set. The result holds for it as it was.", view.theme.ui.warn);
        }
        view.current().into_iter().for_each(|snapshot| attempts(page, snapshot, view));
    }
}

fn briefing(page: &mut Page, snapshot: &Snapshot, view: &View) {
    let change = &snapshot.code.change;
    if change.files.is_empty() {
        page.text("Questions about the change would be asked here, but nothing has changed yet.");
        return page.note(&format!(
            "Looked at {}: {}",
            snapshot.name(),
            phrases::footing(snapshot)
        ));
    }
    page.text(&format!(
        "Up to five questions, made from this diff: {}, {}. It is open book, {PASS_PERCENT}% passes, and the result goes into the journal.",
        counted(change.files.len(), "file"),
        change.size(),
    ));
    page.gap();
    page.styled(&format!("Press {} to begin.", Action::Open.key()), view.theme.ui.accent);
    attempts(page, snapshot, view);
    files(page, snapshot);
}

fn attempts(page: &mut Page, snapshot: &Snapshot, view: &View) {
    for (count, (entry, _)) in snapshot.attempts().rev().take(3).enumerate() {
        if count == 0 {
            page.heading("In the journal, for this very content", "");
        }
        page.note(&format!(
            "{}  {}  {}",
            view.clock.short(entry.time),
            entry.who,
            crate::render::entry::summary(entry).1
        ));
    }
}

fn files(page: &mut Page, snapshot: &Snapshot) {
    page.heading("Changed files", "");
    for file in snapshot.code.change.files.iter().take(200) {
        page.row(Row::new().cell(file.size.to_string(), 10, page.theme.ui.muted).text(&*file.path));
    }
}
