//! A quiz that is being taken.

use std::{ops::Range, sync::Arc};

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
    style::Style,
};

use super::exhibit;
use crate::domain::digest::Digest;
use crate::{
    domain::{
        location::Location,
        not_read::NotRead,
        quiz::question::{Flag, Form, Question, Quiz},
    },
    render::{text::quiz as wording, view::phrases},
    review::snapshot::Snapshot,
    tui::{
        keymap::{Action, Motion},
        messages::Effect,
        screens::{Hints, Reply, Target},
        view::View,
        widgets::{
            page::{Page, Scroll},
            row::Row,
            split_above, split_beside,
        },
    },
    workflows::decide::UserAction,
};

const WIDE: u16 = 120;

pub struct QuizAttempt {
    /// The change as it was when the questions were set.
    snapshot: Arc<Snapshot>,
    quiz: Quiz,
    not_read: Vec<NotRead>,
    chosen: Vec<usize>,
    /// The question on screen. Past the last, the result is.
    position: usize,
    highlighted: usize,
    scroll: Scroll,
    /// Once is allowed. More would let a guesser flag each miss.
    has_replaced_an_answer: bool,
    /// The screen lines of each option that is in sight.
    option_lines: Vec<(usize, Range<u16>)>,
    /// The question and the place that the diff was last scrolled to.
    centred: Option<(Digest, usize)>,
}

impl QuizAttempt {
    pub fn new(snapshot: Arc<Snapshot>, quiz: Quiz, not_read: Vec<NotRead>) -> Self {
        let (chosen, scroll, option_lines) = Default::default();
        Self {
            snapshot,
            quiz,
            not_read,
            chosen,
            position: 0,
            highlighted: 0,
            scroll,
            has_replaced_an_answer: false,
            option_lines,
            centred: None,
        }
    }

    pub fn is_over(&self) -> bool {
        self.question().is_none()
    }

    pub fn unrecorded(&self) -> Option<Effect> {
        (!self.is_complete() && (!self.chosen.is_empty() || self.has_replaced_an_answer))
            .then(|| self.record())
    }

    /// Only once it no longer gives the answer away.
    pub fn shown_place(&self) -> Option<Location> {
        self.choice().and(self.question()).map(|question| question.location.clone())
    }

    fn question(&self) -> Option<&Question> {
        self.quiz.questions.get(self.position)
    }

    fn choice(&self) -> Option<usize> {
        self.chosen.get(self.position).copied()
    }

    fn record(&self) -> Effect {
        Effect::Record(self.snapshot.clone(), UserAction::FinishQuiz(self.quiz.grade(&self.chosen)))
    }

    pub fn hints(&self) -> Hints {
        match self.choice() {
            _ if self.is_over() => vec![(Action::Open, "take another")],
            Some(_) => vec![
                (Action::Open, "next"),
                (Action::Mark, "see it in the diff"),
                (Action::Dismiss, "faulty"),
                (Action::Edit, "edit"),
            ],
            None if self.question().is_some_and(|question| question.form == Form::Point) => vec![
                (Action::Move(Motion::Down), "choose a ○ line"),
                (Action::Open, "answer"),
                (Action::Move(Motion::PageDown), "scroll"),
                (Action::Dismiss, "faulty"),
            ],
            None => vec![
                (Action::Move(Motion::Down), "choose"),
                (Action::Open, "answer"),
                (Action::Dismiss, "faulty"),
            ],
        }
    }

    pub fn act(&mut self, action: Action) -> Reply {
        let Some(question) = self.question() else { return Reply::Ignored };
        match (action, self.choice()) {
            (Action::Move(Motion::Down), None) => {
                self.highlighted = (self.highlighted + 1).min(question.options.len() - 1)
            }
            (Action::Move(Motion::Up), None) => {
                self.highlighted = self.highlighted.saturating_sub(1)
            }
            (Action::Move(motion), _) => self.scroll.apply_motion(motion),
            (Action::Open, None) => return self.answer(self.highlighted),
            (Action::Answer(option), None) if option < question.options.len() => {
                return self.answer(option);
            }
            (Action::Open, Some(_)) => {
                (self.position, self.highlighted, self.scroll) =
                    (self.position + 1, 0, Scroll::default());
            }
            (Action::Mark, Some(_)) => {
                return Reply::Go(
                    self.snapshot.worktree.root.clone(),
                    Target::Line(question.changed.clone()),
                );
            }
            (Action::Dismiss, choice) => {
                let Question { prompt, location, fact, .. } = question.clone();
                return self.flag(Flag {
                    quiz: self.quiz.id.clone(),
                    prompt,
                    at: location,
                    fact,
                    was_answered: choice.is_some(),
                });
            }
            _ => return Reply::Ignored,
        }
        Reply::Handled
    }

    fn is_complete(&self) -> bool {
        self.chosen.len() == self.quiz.questions.len()
    }

    fn answer(&mut self, option: usize) -> Reply {
        self.chosen.push(option);
        (self.scroll, self.centred) = Default::default();
        if self.is_complete() { Reply::Do(self.record()) } else { Reply::Handled }
    }

    fn flag(&mut self, flag: Flag) -> Reply {
        if flag.was_answered && self.has_replaced_an_answer {
            let next_step = "flag a faulty question before you answer it";
            return Reply::refuse(
                "only one answered question of an attempt can be replaced",
                next_step,
            );
        }
        self.has_replaced_an_answer |= flag.was_answered;
        // With no spare left it is flagged all the same, and no later attempt asks it.
        if self.quiz.replace(self.position) {
            self.chosen.truncate(self.position);
            (self.highlighted, self.scroll) = (0, Scroll::default());
        }
        Reply::Do(Effect::Record(self.snapshot.clone(), UserAction::FlagQuestion(flag)))
    }

    pub fn point(&mut self, at: Position) {
        let option = self.option_lines.iter().find(|(_, lines)| lines.contains(&at.y));
        self.highlighted = option.map_or(self.highlighted, |(option, _)| *option);
    }

    pub fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        let Some(question) = self.question().cloned() else { return };
        let border = view.theme.ui.border;
        // The diff of a question that points needs all of the width.
        let is_beside = area.width >= WIDE && question.form == Form::Choice;
        let beside = is_beside.then(|| split_beside(area, area.width / 2, buffer, border));
        let mut page = Page::new(beside.map_or(area, |(left, _)| left), &view.theme);
        self.ask(&mut page, &question, area.y, view);
        let (asked, shown) =
            beside.unwrap_or_else(|| split_above(area, page.height() as u16, buffer, border));
        // On a small screen the question itself may need the scrolling.
        if shown.height == 0 {
            return self.scroll.draw(page, asked, buffer);
        }
        page.draw(asked, buffer);
        let mut page = Page::new(shown, &view.theme);
        if question.form == Form::Point {
            return self.draw_places(page, &question, shown, view, buffer);
        }
        exhibit::write(&mut page, &question, self.choice().is_some(), &self.snapshot, view);
        self.scroll.draw(page, shown, buffer);
    }

    fn draw_places(
        &mut self,
        mut page: Page,
        question: &Question,
        area: Rect,
        view: &View,
        buffer: &mut Buffer,
    ) {
        let rows = exhibit::places(
            &mut page,
            question,
            self.highlighted,
            self.choice(),
            &self.snapshot,
            view,
        );
        let wanted = self.choice().map_or(self.highlighted, |_| question.answer);
        if self.centred.replace((question.fact, wanted)) != Some((question.fact, wanted)) {
            self.scroll.centre(rows.get(wanted).copied().unwrap_or(0), area.height);
        }
        self.scroll.draw(page, area, buffer);
        let on_screen = |(option, row): (usize, &usize)| {
            let line = area.y.checked_add(row.checked_sub(self.scroll.top())?.try_into().ok()?)?;
            Some((option, line..line.saturating_add(1)))
        };
        self.option_lines = rows.iter().enumerate().filter_map(on_screen).collect();
    }

    fn ask(&mut self, page: &mut Page, question: &Question, top: u16, view: &View) {
        let ui = &page.theme.ui;
        let kind = format!(
            "{}{}",
            question.kind.name(),
            if question.is_judged { ", written by a model" } else { "" }
        );
        page.heading(
            &format!("Question {} of {}", self.position + 1, self.quiz.questions.len()),
            &kind,
        );
        page.text(&question.prompt);
        self.option_lines.clear();
        if question.form == Form::Choice {
            page.gap();
        } else if self.choice().is_none() {
            page.note(&format!(
                "Place {} of {}: {}",
                self.highlighted + 1,
                question.options.len(),
                question.options[self.highlighted]
            ));
        }
        for (index, option) in
            question.options.iter().enumerate().filter(|_| question.form == Form::Choice)
        {
            let (mark, style) = match self.choice() {
                None if index == self.highlighted => ("▸", ui.accent),
                None => (" ", Style::new()),
                Some(_) if index == question.answer => ("✔", ui.good),
                Some(choice) if index == choice => ("✖", ui.bad),
                Some(_) => (" ", ui.muted),
            };
            let first = top + page.height() as u16;
            page.hanging(
                Row::new().put(format!("{mark} {}  ", view.keys.of(Action::Answer(index))), style),
                option,
                style,
            );
            self.option_lines.push((index, first..top + page.height() as u16));
        }
        if let Some(choice) = self.choice() {
            page.gap();
            let lead = if question.accepts(choice) {
                Row::new().put("Right. ", ui.good)
            } else {
                Row::new().put("Not that one. ", ui.bad)
            };
            page.beside(lead, &question.explanation);
        }
    }

    /// `now` is the worktree as it is now.
    pub fn result(&self, page: &mut Page, now: &Snapshot) {
        let ui = &page.theme.ui;
        let attempt = self.quiz.grade(&self.chosen);
        page.styled(
            &wording::score(&attempt),
            if attempt.passed { ui.good } else { ui.bad }.bold(),
        );
        page.gap();
        let asked = self.quiz.questions.iter().zip(&self.chosen);
        let missed: Vec<_> =
            asked.filter(|(question, choice)| !question.accepts(**choice)).collect();
        page.text(if missed.is_empty() { "Every answer was right." } else { "What to read:" });
        for (question, _) in missed {
            page.styled(&format!("  {}", question.location), ui.accent);
            page.hanging(Row::new().padded(4), &question.prompt, ui.muted);
        }
        page.gap();
        if now.code.digest != self.quiz.content {
            page.styled(wording::MOVED_ON, ui.warn);
        }
        self.not_read.iter().for_each(|input| page.note(&phrases::not_read(input)));
    }
}
