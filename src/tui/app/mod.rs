//! The dashboard's state, and how each message changes it.

mod deciding;
mod input;

use std::{path::PathBuf, sync::Arc};

use jiff::Timestamp;
use ratatui::{buffer::Buffer, layout::Rect};

use super::{
    chrome::Chrome,
    keymap::{Action, Direction, Keymap, Motion, ScreenName},
    messages::{Effect, Message, RunKind},
    overlay::{
        Overlay,
        prompt::{Prompt, Purpose},
        themes::ThemePicker,
    },
    screens::{
        Reply, Screen, Target, checks::ChecksScreen, diff::DiffScreen, findings::FindingsScreen,
        merge::MergeScreen, night::NightScreen, quiz::QuizScreen,
    },
    view::View,
};
use crate::{
    domain::{
        agent::feedback::Progress,
        error::{Error, Result},
        findings::finding::FindingId,
    },
    render::{
        clock::Clock,
        style::{
            ascii,
            highlight::Chunk,
            theme::{Gallery, Theme},
        },
        view::phrases::{self, Phrase, Tone, phrase},
    },
    review::{
        overview::{night::Night, removed::Removed},
        since_review::{self, Interval},
        snapshot::Snapshot,
    },
};

pub struct Setup {
    pub theme: Theme,
    pub gallery: Gallery,
    pub keys: Keymap,
    pub is_ascii: bool,
    pub screen: ScreenName,
    pub clock: Clock,
    /// The worktree to open on.
    pub worktree: Option<PathBuf>,
    pub last_looked: Option<Timestamp>,
    pub is_demo: bool,
}

#[derive(Default)]
struct Screens {
    night: NightScreen,
    findings: FindingsScreen,
    diff: DiffScreen,
    checks: ChecksScreen,
    quiz: QuizScreen,
    merge: MergeScreen,
}

impl Screens {
    fn get(&mut self, name: ScreenName) -> &mut dyn Screen {
        match name {
            ScreenName::Night => &mut self.night,
            ScreenName::Findings => &mut self.findings,
            ScreenName::Diff => &mut self.diff,
            ScreenName::Checks => &mut self.checks,
            ScreenName::Quiz => &mut self.quiz,
            ScreenName::Merge => &mut self.merge,
        }
    }
}

pub struct App {
    view: View,
    screens: Screens,
    screen: ScreenName,
    /// The screens that were left by opening something, for `Esc` to return to.
    back_stack: Vec<ScreenName>,
    overlay: Option<Overlay>,
    notice: Option<Phrase>,
    effects: Vec<Effect>,
    /// The cursor moves on after a decision, and `u` must still reach it.
    last_decided: Vec<FindingId>,
    /// The deleted worktrees that were on screen when a key was pressed.
    pub(super) seen_removed: Vec<Removed>,
    is_ascii: bool,
    is_demo: bool,
}

impl App {
    pub fn new(
        Setup { theme, gallery, keys, is_ascii, screen, clock, worktree, last_looked, is_demo }: Setup,
        night: Night,
    ) -> Self {
        let (query, highlights) = Default::default();
        let view =
            View { night, worktree, theme, gallery, keys, clock, query, last_looked, highlights };
        let mut app = Self {
            view,
            screens: Screens::default(),
            screen,
            back_stack: Vec::new(),
            overlay: None,
            notice: None,
            effects: Vec::new(),
            last_decided: Vec::new(),
            seen_removed: Vec::new(),
            is_ascii,
            is_demo,
        };
        app.sync();
        app
    }

    pub fn update(&mut self, message: Message) -> Vec<Effect> {
        match message {
            Message::Input(event) => {
                if self.screen == ScreenName::Night && event.is_key() {
                    self.seen_removed.clone_from(&self.view.night.removed);
                }
                self.input(event);
            }
            Message::SpanRead(interval, read) => {
                self.screens.diff.receive(&interval, read, &self.view)
            }
            Message::Night(night) => {
                self.view.night = night;
                self.sync();
            }
            Message::Checks(update) => match self.screens.checks.receive(update, &self.view) {
                Ok(notice) => self.notice = notice.or(self.notice.take()),
                Err(error) => self.refuse(&error),
            },
            Message::Tick(now) => self.view.clock.now = now,
            Message::Highlighted(id, highlights) => self.view.highlights.insert(id, highlights),
            Message::Recorded(result) => self.recorded(result),
            Message::Quiz(snapshot, update) => self.screens.quiz.receive(snapshot, update),
            Message::Merge(snapshot, update) => {
                self.screens.merge.receive(&snapshot, update, &self.view)
            }
            Message::Excerpt(excerpt) if self.overlay.is_none() => {
                self.overlay = Some(Overlay::transcript(excerpt))
            }
            Message::Routed(snapshot, route) if self.overlay.is_none() => {
                self.ask(Purpose::Deliver(snapshot, route.into()))
            }
            Message::Excerpt(_) | Message::Routed(..) => {}
            Message::Sent(outcome, progress) => {
                let tone = if progress == Progress::NotDelivered { Tone::Warn } else { Tone::Good };
                self.notice = Some(phrase(outcome, tone));
            }
            Message::Failed(error) => self.refuse(&error),
        }
        self.effects.extend(self.screens.checks.automatic.next(&self.view.night));
        self.effects.extend(match self.screen {
            ScreenName::Diff => self.screens.diff.reading(&self.view),
            ScreenName::Quiz => self.screens.quiz.briefing(&self.view),
            ScreenName::Merge => self.screens.merge.looking(&self.view),
            _ => None,
        });
        std::mem::take(&mut self.effects)
    }

    /// Returns the chunks of code that were drawn plain, for the highlighter.
    pub fn draw(&mut self, area: Rect, buffer: &mut Buffer) -> Vec<Chunk> {
        let hints = match &self.overlay {
            Some(Overlay::Prompt(_)) => vec![(Action::Open, "confirm"), (Action::Back, "cancel")],
            Some(Overlay::Themes(_)) => vec![
                (Action::Move(Motion::Down), "try the next"),
                (Action::Open, "use it"),
                (Action::Back, "cancel"),
            ],
            Some(Overlay::Sheet { .. }) => {
                vec![(Action::Back, "close"), (Action::Move(Motion::Down), "scroll")]
            }
            None => self.hints(),
        };

        let chrome = Chrome {
            view: &self.view,
            screen: self.screen,
            hints,
            progress: self.screens.get(self.screen).progress(&self.view),
            notice: self.notice.as_ref(),
            is_demo: self.is_demo,
            has_overlay: self.overlay.is_some(),
        };
        let body = chrome.draw(area, buffer);
        self.screens.get(self.screen).draw(&self.view, body, buffer);
        if let Some(overlay) = &mut self.overlay {
            overlay.draw(&self.view, body, buffer);
        }
        if self.is_ascii {
            keep_to_ascii(buffer);
        }
        self.view.highlights.take_wanted()
    }

    /// What is still to be recorded when the dashboard closes.
    pub fn exit_effects(&self) -> Vec<Effect> {
        self.screens.quiz.unfinished().collect()
    }

    /// Only the screen in front is kept up to date. The others catch up when they are shown.
    fn sync(&mut self) {
        self.screens.get(self.screen).sync(&self.view);
        self.follow_selection();
    }

    fn follow_selection(&mut self) {
        if let Some(root) = self.screens.get(self.screen).worktree() {
            self.view.worktree = Some(root);
        }
    }

    fn show(&mut self, screen: ScreenName) {
        self.screen = screen;
        self.sync();
    }

    fn prompt(&mut self) -> Option<&mut Prompt> {
        match &mut self.overlay {
            Some(Overlay::Prompt(prompt)) => Some(prompt),
            _ => None,
        }
    }

    fn act(&mut self, action: Action) {
        if let Some(Overlay::Themes(picker)) =
            self.overlay.take_if(|front| matches!(front, Overlay::Themes(_)))
        {
            return self.pick_theme(picker, action);
        }
        if let Some(Overlay::Sheet { scroll, .. }) = &mut self.overlay {
            match action {
                Action::Move(motion) => return scroll.apply_motion(motion),
                Action::Back | Action::Open | Action::Help | Action::Quit => {
                    return self.overlay = None;
                }
                _ => self.overlay = None,
            }
        }
        let reply = if action.needs_whole_change() && self.view.is_loading() {
            Reply::still_reading()
        } else {
            self.screens.get(self.screen).act(action, &self.view)
        };
        match reply {
            Reply::Handled => self.follow_selection(),
            Reply::Ignored => self.act_anywhere(action),
            Reply::Go(root, target) => self.go(root, &target),
            Reply::Open(overlay) => self.overlay = Some(overlay),
            Reply::Do(effect) => self.effects.push(effect),
            Reply::Copy(what, text) => self.copy(what, text),
            Reply::Ask(purpose) => self.ask(purpose),
            Reply::Refuse(error) => self.refuse(&error),
        }
    }

    fn act_anywhere(&mut self, action: Action) {
        match action {
            Action::Show(screen) => {
                self.back_stack.clear();
                self.show(screen);
            }
            Action::Screen(direction) => {
                self.act_anywhere(Action::Show(self.screen.neighbour(direction)))
            }
            Action::Back if self.view.query.is_some() => self.view.query = None,
            Action::Back => {
                let closed_span =
                    self.screen == ScreenName::Diff && self.screens.diff.close_span(&self.view);
                let previous = self.back_stack.pop().unwrap_or(if closed_span {
                    self.screen
                } else {
                    ScreenName::Night
                });
                self.show(previous);
            }
            Action::Worktree => self.next_worktree(),
            Action::Search => self.ask(Purpose::Search),
            Action::Match(direction) => self.seek(direction),
            Action::Base if let Some(snapshot) = self.view.current().cloned() => {
                self.ask(Purpose::Base(snapshot))
            }
            Action::Override | Action::Dismiss | Action::SendBack | Action::Undo => {
                self.decide(action).unwrap_or_else(|error| self.refuse(&error))
            }
            Action::SendToAgent if let Some(snapshot) = self.snapshot() => {
                self.effects.push(Effect::FindRoute(snapshot))
            }
            Action::Since => self.show_since_review().unwrap_or_else(|error| self.refuse(&error)),
            Action::Edit => {
                let place = self.screens.get(self.screen).location(&self.view).zip(self.snapshot());
                self.effects.extend(place.map(|(at, snapshot)| {
                    Effect::Edit(snapshot.worktree.root.join(&*at.file), at.line)
                }));
            }
            Action::Transcript => match self.screens.get(self.screen).step(&self.view) {
                Some(step) => self.effects.push(Effect::ReadTranscript(step)),
                None => self.refuse(&Error::usage(
                    "no step of a transcript is tied to this",
                    "select a claim, or a hunk that the agent wrote",
                )),
            },
            Action::Verify => self.plan_run(RunKind::Checks),
            Action::Prove => self.plan_run(RunKind::Proof),
            Action::Receipt => self.act_anywhere(Action::Show(ScreenName::Merge)),
            Action::Theme => {
                self.overlay = Some(Overlay::Themes(ThemePicker::new(&self.view).into()))
            }
            Action::CopyPlace => {
                if let Some(place) = self.screens.get(self.screen).location(&self.view) {
                    self.copy("its place", place.to_string());
                }
            }
            Action::NotRead => self.overlay = Some(Overlay::not_read()),
            Action::Help => self.overlay = Some(Overlay::help()),
            Action::Suspend => self.effects.push(Effect::Suspend),
            Action::Quit => self.effects.push(Effect::Quit),
            _ => {}
        }
    }

    fn plan_run(&mut self, kind: RunKind) {
        self.show(ScreenName::Checks);
        self.effects.extend(self.screens.checks.plan(kind, &self.view));
    }

    fn copy(&mut self, what: &str, text: String) {
        self.notice = Some(phrase(format!("Copied {what}."), Tone::Good));
        self.effects.push(Effect::Copy(text));
    }

    fn pick_theme(&mut self, mut picker: Box<ThemePicker>, action: Action) {
        match action {
            Action::Open => {
                let environment =
                    self.view.current().map(|snapshot| &snapshot.worktree.context.environment);
                let file = environment
                    .map_or("your config".to_owned(), |found| found.abbreviate(&found.config_file));
                let text =
                    format!("To keep it: theme = \"{}\" on top of {file}", self.view.theme.name);
                return self.notice = Some(Phrase { text, tone: Tone::Good });
            }
            Action::Back | Action::Quit | Action::Theme => return self.view.theme = picker.before,
            Action::Move(motion) => match picker.apply_motion(motion, &self.view.gallery) {
                Ok(theme) => self.view.theme = theme,
                Err(error) => self.refuse(&error),
            },
            _ => {}
        }
        self.overlay = Some(Overlay::Themes(picker));
    }

    /// The worktree of the selection.
    fn snapshot(&mut self) -> Option<Arc<Snapshot>> {
        let selected = self.screens.get(self.screen).worktree();
        selected.and_then(|root| self.view.night.worktree(&root)).or(self.view.current()).cloned()
    }

    fn go(&mut self, root: PathBuf, target: &Target) {
        self.back_stack.push(self.screen);
        self.back_stack.dedup();
        self.view.worktree = Some(root.clone());
        match target {
            Target::Finding(id) => {
                self.show(ScreenName::Findings);
                self.screens.findings.reveal(&root, *id, &self.view);
                self.follow_selection();
            }
            Target::Line(location) => {
                self.show(ScreenName::Diff);
                self.screens.diff.reveal(location, &self.view);
            }
            Target::Unread => {
                self.show(ScreenName::Diff);
                self.screens.diff.reveal_unread(&self.view);
            }
            Target::Screen(screen) => self.show(*screen),
            Target::Plan(kind) => self.plan_run(*kind),
            Target::Span(interval) => {
                self.show(ScreenName::Diff);
                self.screens.diff.show_span((**interval).clone(), &self.view);
            }
            Target::Check(id) => {
                self.show(ScreenName::Checks);
                self.screens.checks.reveal(*id);
            }
        }
    }

    /// Shows what changed since the last review, and each time after that since the one before.
    fn show_since_review(&mut self) -> Result<()> {
        let none = || {
            Error::usage(
                "no earlier review is recorded",
                "marking a hunk or sending back keeps one",
            )
        };
        let snapshot = self.snapshot().ok_or_else(none)?;
        let reviews: Vec<_> = since_review::marks(&snapshot).collect();
        let shown = self.screens.diff.interval().filter(|_| self.screen == ScreenName::Diff);
        let at = shown.and_then(|shown| {
            reviews.iter().rposition(|(_, mark)| Some(mark.tree) == shown.start())
        });
        let (time, mark) = reviews.get(at.map_or(0, |at| at + 1)).ok_or_else(none)?;
        let title = format!("Since your review at {}", self.view.clock.short(*time));
        let interval = Interval::kept(mark.tree, None, title);
        self.go(snapshot.worktree.root.clone(), &Target::Span(interval.into()));
        Ok(())
    }

    /// Passes over any worktree that the screen has no row for, since the header follows the cursor.
    fn next_worktree(&mut self) {
        let root = |snapshot: &Arc<Snapshot>| snapshot.worktree.root.clone();
        let mut roots: Vec<_> = self.view.night.worktrees.iter().map(root).collect();
        let current = self.view.current().map(root);
        let position = roots.iter().position(|other| Some(other) == current.as_ref());
        roots.rotate_left(position.map_or(0, |position| position + 1));
        for next in roots {
            self.view.worktree = Some(next.clone());
            self.sync();
            if self.view.worktree == Some(next) {
                break;
            }
        }
    }

    fn seek(&mut self, direction: Direction) {
        let Some(query) = &self.view.query else { return };
        if !self.screens.get(self.screen).seek(query, direction, &self.view) {
            self.notice = Some(phrase("No match on this screen.", Tone::Warn));
        }
        self.follow_selection();
    }

    fn refuse(&mut self, error: &Error) {
        self.notice = Some(phrase(format!("✖ {}", phrases::error(error)), Tone::Bad));
    }
}

fn keep_to_ascii(buffer: &mut Buffer) {
    for cell in buffer.content.iter_mut().filter(|cell| !cell.symbol().is_ascii()) {
        // A wide character's second cell is already blank.
        let plain = ascii::of(cell.symbol()).chars().next();
        cell.set_char(plain.unwrap_or('?'));
    }
}
