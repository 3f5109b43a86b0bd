//! The dashboard's state, and how each message changes it.

use std::{path::PathBuf, sync::Arc};

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use jiff::Timestamp;
use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
};
use regex::RegexBuilder;

use super::{
    chrome::{self, Chrome},
    keymap::{Action, Direction, Key, Motion},
    overlay::{
        Overlay,
        prompt::{Prompt, Purpose},
    },
    screens::{
        Reply, Screen, ScreenName, Target, View, checks::ChecksScreen, diff::DiffScreen,
        findings::FindingsScreen, night::NightScreen, quiz::QuizScreen,
    },
    widgets::code::Looks,
};
use crate::{
    domain::{
        decision::Ruling,
        error::{Error, Result},
        finding::Finding,
        journal::{Act, Entry},
        location::Location,
        quiz::Quiz,
    },
    render::{
        clock::Clock,
        entry,
        highlight::{Chunk, ChunkId, LineLook},
        markdown,
        phrases::{Phrase, Tone},
        theme::Theme,
    },
    review::{excerpt::Excerpt, night::Night, snapshot::Snapshot},
    workflows::decide::{self, Deed},
};

const LINES_PER_NOTCH: usize = 3;

pub struct Setup {
    pub theme: Theme,
    pub screen: ScreenName,
    pub clock: Clock,
    /// The worktree to open on.
    pub worktree: Option<PathBuf>,
    pub last_looked: Option<Timestamp>,
    pub is_demo: bool,
}

pub enum Message {
    Input(Event),
    Night(Night),
    Tick(Timestamp),
    Highlighted(ChunkId, Vec<LineLook>),
    Recorded(Result<Box<Entry>>),
    QuizSet(Arc<Snapshot>, Result<Quiz>),
    Excerpt(Excerpt),
    Failed(Error),
}

pub enum Effect {
    Record(Arc<Snapshot>, Deed),
    SetQuiz(Arc<Snapshot>),
    ReadTranscript(Location),
    Edit(PathBuf, u32),
    Copy(String),
    Suspend,
    Quit,
}

#[derive(Default)]
struct Screens {
    night: NightScreen,
    findings: FindingsScreen,
    diff: DiffScreen,
    checks: ChecksScreen,
    quiz: QuizScreen,
}

impl Screens {
    fn get(&mut self, name: ScreenName) -> &mut dyn Screen {
        match name {
            ScreenName::Night => &mut self.night,
            ScreenName::Findings => &mut self.findings,
            ScreenName::Diff => &mut self.diff,
            ScreenName::Checks => &mut self.checks,
            ScreenName::Quiz => &mut self.quiz,
        }
    }
}

pub struct App {
    view: View,
    screens: Screens,
    screen: ScreenName,
    /// The screens that were left by opening something, for `Esc` to return to.
    trail: Vec<ScreenName>,
    overlay: Option<Overlay>,
    notice: Option<Phrase>,
    effects: Vec<Effect>,
    is_demo: bool,
}

impl App {
    pub fn new(
        Setup { theme, screen, clock, worktree, last_looked, is_demo }: Setup,
        night: Night,
    ) -> Self {
        let view = View {
            night,
            worktree,
            theme,
            clock,
            query: None,
            last_looked,
            looks: Looks::default(),
        };
        let mut app = Self {
            view,
            screens: Screens::default(),
            screen,
            trail: Vec::new(),
            overlay: None,
            notice: None,
            effects: Vec::new(),
            is_demo,
        };
        app.sync();
        app
    }

    pub fn update(&mut self, message: Message) -> Vec<Effect> {
        match message {
            Message::Input(Event::Key(key)) if key.kind != KeyEventKind::Release => self.key(key),
            Message::Input(Event::Mouse(mouse)) => self.mouse(mouse),
            Message::Input(Event::Paste(text)) => {
                self.prompt().into_iter().for_each(|prompt| prompt.paste(&text))
            }
            Message::Input(_) => {}
            Message::Night(night) => {
                self.view.night = night;
                self.sync();
            }
            Message::Tick(now) => self.view.clock.now = now,
            Message::Highlighted(id, looks) => self.view.looks.insert(id, looks),
            Message::Recorded(result) => self.recorded(result),
            Message::QuizSet(snapshot, Ok(quiz)) => self.screens.quiz.begin(snapshot, quiz),
            Message::Excerpt(excerpt) if self.overlay.is_none() => {
                self.overlay = Some(Overlay::transcript(excerpt))
            }
            Message::Excerpt(_) => {}
            Message::QuizSet(_, Err(error)) | Message::Failed(error) => self.refuse(&error),
        }
        std::mem::take(&mut self.effects)
    }

    /// Returns the chunks of code that were drawn plain, for the highlighter.
    pub fn draw(&mut self, area: Rect, buffer: &mut Buffer) -> Vec<Chunk> {
        let hints = match &self.overlay {
            Some(Overlay::Prompt(_)) => vec![(Action::Open, "confirm"), (Action::Back, "cancel")],
            Some(Overlay::Sheet { .. }) => {
                vec![(Action::Back, "close"), (Action::Move(Motion::Down), "scroll")]
            }
            None => self.screens.get(self.screen).hints(&self.view),
        };
        let hints = hints.into_iter().map(|(action, meaning)| (action.key(), meaning)).collect();

        let chrome = Chrome {
            view: &self.view,
            screen: self.screen,
            hints,
            notice: self.notice.as_ref(),
            is_demo: self.is_demo,
            has_overlay: self.overlay.is_some(),
        };
        let body = chrome.draw(area, buffer);
        self.screens.get(self.screen).draw(&self.view, body, buffer);
        if let Some(overlay) = &mut self.overlay {
            overlay.draw(&self.view, body, buffer);
        }
        self.view.looks.take_wanted()
    }

    /// What is still to be recorded when the dashboard closes.
    pub fn parting_effects(&self) -> Vec<Effect> {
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
        self.screens.get(screen).sync(&self.view);
    }

    fn prompt(&mut self) -> Option<&mut Prompt> {
        match &mut self.overlay {
            Some(Overlay::Prompt(prompt)) => Some(prompt),
            _ => None,
        }
    }

    fn key(&mut self, event: KeyEvent) {
        self.notice = None;
        let key = Key::of(event);
        match (&mut self.overlay, key.action()) {
            (_, Some(action @ (Action::Quit | Action::Suspend))) if matches!(key, Key::Ctrl(_)) => {
                self.act_anywhere(action)
            }
            (Some(Overlay::Prompt(prompt)), _) => match event.code {
                _ if prompt.is_pending => prompt.typed_ahead.push(event),
                KeyCode::Esc => self.overlay = None,
                KeyCode::Enter if !event.modifiers.contains(KeyModifiers::ALT) => self.submit(),
                _ => prompt.type_key(event),
            },
            (_, Some(action)) => self.act(action),
            (_, None) => {}
        }
    }

    fn mouse(&mut self, event: MouseEvent) {
        let at = Position::new(event.column, event.row);
        let notches = if self.screen == ScreenName::Diff || self.overlay.is_some() {
            LINES_PER_NOTCH
        } else {
            1
        };
        match (event.kind, &self.overlay) {
            (_, Some(Overlay::Prompt(_))) => {}
            (MouseEventKind::ScrollDown, _) => {
                (0..notches).for_each(|_| self.act(Action::Move(Motion::Down)))
            }
            (MouseEventKind::ScrollUp, _) => {
                (0..notches).for_each(|_| self.act(Action::Move(Motion::Up)))
            }
            (MouseEventKind::Down(MouseButton::Left), Some(_)) => self.overlay = None,
            (MouseEventKind::Down(MouseButton::Left), None) => match chrome::tab_at(at) {
                Some(screen) => self.act(Action::Show(screen)),
                None => {
                    self.screens.get(self.screen).point(at, &self.view);
                    self.follow_selection();
                }
            },
            _ => {}
        }
    }

    fn act(&mut self, action: Action) {
        if let Some(Overlay::Sheet { scroll, .. }) = &mut self.overlay {
            match action {
                Action::Move(motion) => return scroll.travel(motion),
                Action::Back | Action::Open | Action::Help | Action::Quit => {
                    return self.overlay = None;
                }
                _ => self.overlay = None,
            }
        }
        match self.screens.get(self.screen).act(action, &self.view) {
            Reply::Handled => self.follow_selection(),
            Reply::Ignored => self.act_anywhere(action),
            Reply::Go(root, target) => self.go(root, &target),
            Reply::Open(overlay) => self.overlay = Some(overlay),
            Reply::Do(effect) => self.effects.push(effect),
            Reply::Ask(purpose) => self.ask(purpose),
            Reply::Refuse(error) => self.refuse(&error),
        }
    }

    fn act_anywhere(&mut self, action: Action) {
        match action {
            Action::Show(screen) => {
                self.trail.clear();
                self.show(screen);
            }
            Action::Screen(direction) => {
                self.act_anywhere(Action::Show(self.screen.neighbour(direction)))
            }
            Action::Back if self.view.query.is_some() => self.view.query = None,
            Action::Back => {
                let previous = self.trail.pop().unwrap_or(ScreenName::Night);
                self.show(previous);
            }
            Action::Worktree => self.next_worktree(),
            Action::Search => self.ask(Purpose::Search),
            Action::Match(direction) => self.seek(direction),
            Action::Base => self
                .view
                .current()
                .cloned()
                .into_iter()
                .for_each(|snapshot| self.ask(Purpose::Base(snapshot))),
            Action::Override | Action::Dismiss | Action::SendBack | Action::Undo => {
                self.decide(action)
            }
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
            Action::NotRead => self.overlay = Some(Overlay::not_read()),
            Action::Help => self.overlay = Some(Overlay::help()),
            Action::Suspend => self.effects.push(Effect::Suspend),
            Action::Quit => self.effects.push(Effect::Quit),
            _ => {}
        }
    }

    /// The worktree of the selection.
    fn snapshot(&mut self) -> Option<Arc<Snapshot>> {
        let selected = self.screens.get(self.screen).worktree();
        selected.and_then(|root| self.view.night.worktree(&root)).or(self.view.current()).cloned()
    }

    fn go(&mut self, root: PathBuf, target: &Target) {
        self.trail.push(self.screen);
        self.view.worktree = Some(root.clone());
        match target {
            Target::Finding(id) => {
                self.show(ScreenName::Findings);
                self.screens.findings.reveal(&root, *id, &self.view);
            }
            Target::Line(location) => {
                self.show(ScreenName::Diff);
                self.screens.diff.reveal(location, &self.view);
            }
            Target::Check(id) => {
                self.show(ScreenName::Checks);
                self.screens.checks.reveal(*id);
            }
        }
    }

    fn next_worktree(&mut self) {
        let all = &self.view.night.worktrees;
        let position = self
            .view
            .current()
            .and_then(|current| all.iter().position(|other| Arc::ptr_eq(other, current)));
        let next = position.and_then(|position| all.get(position + 1)).or(all.first());
        self.view.worktree = next.map(|snapshot| snapshot.worktree.root.clone());
        self.show(self.screen);
    }

    fn seek(&mut self, direction: Direction) {
        let Some(query) = &self.view.query else { return };
        if !self.screens.get(self.screen).seek(query, direction, &self.view) {
            self.notice =
                Some(Phrase { text: "No match on this screen.".to_owned(), tone: Tone::Warn });
        }
        self.follow_selection();
    }

    fn ask(&mut self, purpose: Purpose) {
        self.overlay = Some(Overlay::Prompt(Prompt::new(purpose).into()));
    }

    fn decide(&mut self, action: Action) {
        let finding = self.screens.get(self.screen).finding(&self.view).cloned();
        let Some((finding, snapshot)) = finding.zip(self.snapshot()) else {
            return self.refuse(&Error::usage("no finding is selected", "select one first"));
        };
        let ruling = if action == Action::Dismiss { Ruling::Dismiss } else { Ruling::Override };
        match (action, decide::check_decidable(&finding)) {
            (Action::Undo, _) => self.effects.push(Effect::Record(
                snapshot.clone(),
                Deed::Together(
                    finding.group(&snapshot.findings).map(|one| Deed::Undo(one.id)).collect(),
                ),
            )),
            (Action::SendBack, _) => self.ask(Purpose::SendBack(snapshot, finding)),
            (_, Ok(())) => self.ask(Purpose::Rule(ruling, snapshot, finding)),
            (_, Err(error)) => self.refuse(&error),
        }
    }

    fn submit(&mut self) {
        let Some(Overlay::Prompt(prompt)) = &mut self.overlay else { return };
        let text = prompt.text();
        let (asked_on, deed) = match &prompt.purpose {
            Purpose::Rule(ruling, snapshot, finding) => {
                let rule = |one: &Finding| Deed::Rule {
                    finding: one.id,
                    ruling: *ruling,
                    reason: text.clone(),
                };
                (snapshot, Deed::Together(finding.group(&snapshot.findings).map(rule).collect()))
            }
            Purpose::SendBack(snapshot, finding) => {
                (snapshot, Deed::SendBack { finding: finding.id, comment: text })
            }
            Purpose::Base(snapshot) => (snapshot, Deed::PickBase(text)),
            Purpose::Escalate(snapshot, slice, choice) => {
                (snapshot, Deed::Escalate { slice: slice.clone(), choice: *choice, reason: text })
            }
            Purpose::Search => {
                let query = RegexBuilder::new(&regex::escape(&text))
                    .case_insensitive(!text.contains(char::is_uppercase))
                    .build();
                (self.view.query, self.overlay) = (query.ok().filter(|_| !text.is_empty()), None);
                return self.seek(Direction::Forward);
            }
        };
        // The newest snapshot decides whether what was on screen still stands.
        let snapshot = self.view.night.worktree(&asked_on.worktree.root).unwrap_or(asked_on);
        self.effects.push(Effect::Record(snapshot.clone(), deed));
        prompt.is_pending = true;
    }

    fn recorded(&mut self, result: Result<Box<Entry>>) {
        let entry = match (result, self.prompt().filter(|prompt| prompt.is_pending)) {
            (Ok(entry), _) => entry,
            (Err(error), Some(prompt)) => {
                return prompt.refuse(error);
            }
            (Err(error), None) => return self.refuse(&error),
        };
        let (label, text) = entry::summary(&entry);
        self.notice =
            Some(Phrase { text: format!("✔ Recorded: {label} {text}"), tone: Tone::Good });
        let is_answered = |overlay: &mut _| matches!(overlay, Overlay::Prompt(p) if p.is_pending);
        let Some(Overlay::Prompt(prompt)) = self.overlay.take_if(is_answered) else { return };
        if let (Purpose::SendBack(_, finding), Act::SendBack { comment, .. }) =
            (&prompt.purpose, &entry.act)
        {
            self.effects.push(Effect::Copy(markdown::send_back(finding, comment)));
            let text = "✔ Sent to the terminal's clipboard. Paste it to the agent.".to_owned();
            self.notice = Some(Phrase { text, tone: Tone::Good });
        }
        prompt.typed_ahead.into_iter().for_each(|key| self.key(key));
    }

    fn refuse(&mut self, error: &Error) {
        self.notice =
            Some(Phrase { text: format!("✖ {error}; {}", error.next_step), tone: Tone::Bad });
    }
}
