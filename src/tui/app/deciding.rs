//! From a deciding key, through its prompt, to the journal's answer.

use std::sync::Arc;

use regex::RegexBuilder;

use super::App;
use crate::{
    domain::{
        error::{Error, Result},
        findings::{finding::Finding, ruling::Ruling},
        journal::entry::{Act, Entry},
    },
    render::{
        markdown,
        text::triage,
        view::{
            entry,
            phrases::{Tone, phrase},
        },
    },
    review::snapshot::Snapshot,
    system::command::Cancel,
    tui::{
        keymap::{Action, Direction, ScreenName},
        messages::Effect,
        overlay::{
            Overlay,
            prompt::{Prompt, Purpose},
        },
        screens::Hints,
    },
    workflows::{
        decide::{self, UserAction, send_back},
        deliver::Sending,
        record,
    },
};

impl App {
    /// Nobody is asked for words that could not be recorded.
    pub(super) fn ask(&mut self, purpose: Purpose) {
        match purpose.snapshot().map(|snapshot| record::require_person(&snapshot.worktree)) {
            Some(Err(error)) => self.refuse(&error),
            _ => self.overlay = Some(Overlay::Prompt(Prompt::new(purpose).into())),
        }
    }

    pub(super) fn decide(&mut self, action: Action) -> Result<()> {
        let none = || Error::usage("no finding is selected", "select one first");
        let (snapshot, mut chosen) = self.chosen().ok_or_else(none)?;
        if action == Action::Undo {
            return self.undo(snapshot, chosen);
        }
        narrow(&mut chosen, Finding::is_open);
        if action == Action::SendBack {
            chosen.iter().try_for_each(decide::check_open)?;
            if send_back::cumulative(&snapshot, &chosen, "").is_empty() {
                return Err(none());
            }
            self.ask(Purpose::SendBack(snapshot, chosen));
        } else {
            chosen.first().ok_or_else(none)?;
            chosen.iter().try_for_each(decide::check_decidable)?;
            let ruling = if action == Action::Dismiss { Ruling::Dismiss } else { Ruling::Override };
            self.ask(Purpose::Rule(ruling, snapshot, chosen));
        }
        Ok(())
    }

    /// The screen's own, and the way to the agent if something is waiting to go there.
    pub(super) fn hints(&mut self) -> Hints {
        let mut hints = self.screens.get(self.screen).hints(&self.view);
        let can_go = self.snapshot().is_some_and(|snapshot| {
            snapshot.agent.as_ref().is_some_and(|agent| agent.session.is_some())
                && send_back::outstanding(&snapshot).next().is_some()
        });
        if can_go && matches!(self.screen, ScreenName::Night | ScreenName::Findings) {
            hints.insert(hints.len().min(1), (Action::SendToAgent, "to agent"));
        }
        hints
    }

    /// The marked findings, else the selected one with its group.
    fn chosen(&mut self) -> Option<(Arc<Snapshot>, Vec<Finding>)> {
        let selected = self.snapshot()?;
        let screen = self.screens.get(self.screen);
        screen.marked(&self.view).or_else(|| {
            let one = Vec::from_iter(screen.finding(&self.view));
            let mut row = decide::select::with_groups(&one, &selected);
            // The diff shows no rows. There, only hunks that belong together go together.
            if self.screen == ScreenName::Diff {
                row.retain(|found| found.hunk_group.is_some() || one.contains(found));
            }
            let row = row.into_iter().cloned().collect();
            Some((selected, row))
        })
    }

    fn undo(&mut self, snapshot: Arc<Snapshot>, mut chosen: Vec<Finding>) -> Result<()> {
        let can_undo = |found: &Finding| decide::can_undo(found, &snapshot);
        if !chosen.iter().any(can_undo) {
            chosen =
                self.last_decided.iter().filter_map(|id| snapshot.finding(*id)).cloned().collect();
        }
        chosen.retain(can_undo);
        if chosen.is_empty() {
            return Err(Error::usage(
                "there is no decision here to undo",
                "select a finding that has one",
            ));
        }
        let action = chosen.iter().map(|found| UserAction::Undo(found.id)).collect();
        self.effects.push(Effect::Record(snapshot, action));
        Ok(())
    }

    pub(super) fn submit(&mut self) {
        let Some(Overlay::Prompt(prompt)) = &mut self.overlay else { return };
        let text = prompt.text();
        // The newest snapshot decides whether what was on screen still applies.
        let newest = |asked_on: &Arc<Snapshot>| {
            self.view.night.worktree(&asked_on.worktree.root).unwrap_or(asked_on).clone()
        };
        let (snapshot, action) = match &prompt.purpose {
            Purpose::Rule(ruling, snapshot, chosen) => {
                let rule = |one: &Finding| UserAction::Rule {
                    finding: one.id,
                    ruling: *ruling,
                    reason: text.clone(),
                };
                (newest(snapshot), chosen.iter().map(rule).collect())
            }
            Purpose::SendBack(snapshot, chosen) => {
                let parcel = send_back::cumulative(&newest(snapshot), chosen, &text);
                let sent = if chosen.is_empty() {
                    send_back::action(
                        parcel.findings.iter().map(|(found, _)| found),
                        &text,
                        &parcel,
                    )
                } else {
                    send_back::action(chosen, &text, &parcel)
                };
                prompt.parcel = Some(parcel);
                (newest(snapshot), sent)
            }
            Purpose::Deliver(snapshot, route) => {
                // What goes is what was on screen.
                let chosen = send_back::usual(snapshot).into_iter().cloned().collect();
                let sending = Sending { route: (**route).clone(), chosen, note: text };
                self.effects.push(Effect::Deliver(
                    newest(snapshot),
                    sending.into(),
                    Cancel::default(),
                ));
                return prompt.is_pending = true;
            }
            Purpose::Comment(snapshot, anchor) => {
                (newest(snapshot), UserAction::Comment { anchor: anchor.clone(), text })
            }
            Purpose::Base(snapshot) => (newest(snapshot), UserAction::PickBase(text)),
            Purpose::Escalate(snapshot, slice, choice) => (
                newest(snapshot),
                UserAction::Escalate { slice: slice.clone(), choice: *choice, reason: text },
            ),
            Purpose::Search => return self.search(&text),
        };
        self.effects.push(Effect::Record(snapshot, action));
        prompt.is_pending = true;
    }

    fn search(&mut self, text: &str) {
        let query = RegexBuilder::new(&regex::escape(text))
            .case_insensitive(!text.contains(char::is_uppercase))
            .build();
        (self.view.query, self.overlay) = (query.ok().filter(|_| !text.is_empty()), None);
        self.seek(Direction::Forward);
    }

    pub(super) fn recorded(&mut self, result: Result<Vec<Entry>>) {
        let entries = match (result, self.prompt().filter(|prompt| prompt.is_pending)) {
            (Ok(entries), _) => entries,
            (Err(error), Some(prompt)) => return prompt.refuse(error),
            (Err(error), None) => {
                self.screens.diff.forget_marks();
                return self.refuse(&error);
            }
        };
        self.acknowledge(format!("Recorded: {}", entry::tally(&entries)));
        let ids: Vec<_> =
            entries.iter().filter_map(|entry| Some(entry.act.covers()?.digest)).collect();
        if entries.iter().any(|entry| matches!(entry.act, Act::Undo { .. })) {
            self.last_decided.clear();
            self.screens.get(self.screen).reopened(&ids);
        } else if !ids.is_empty() {
            self.screens.get(self.screen).decided(&ids, &self.view);
            self.last_decided = ids;
        }
        self.follow_selection();

        let is_answered = |overlay: &mut _| matches!(overlay, Overlay::Prompt(p) if p.is_pending);
        let Some(Overlay::Prompt(prompt)) = self.overlay.take_if(is_answered) else { return };
        if let Some(parcel) = &prompt.parcel {
            self.effects.push(Effect::Copy(markdown::send_back(parcel)));
            self.acknowledge(format!(
                "Copied {} to the clipboard, for the agent.",
                triage::contents(parcel)
            ));
        }
        if let Purpose::Deliver(_, route) = &prompt.purpose {
            let text = format!(
                "Sent. Waiting for {} to show it in its transcript…",
                route.session.program.title()
            );
            self.notice = Some(phrase(text, Tone::Muted));
        }
        prompt.typed_ahead.into_iter().for_each(|key| self.key(key));
    }

    fn acknowledge(&mut self, text: String) {
        self.notice = Some(phrase(format!("✔ {text}"), Tone::Good));
    }
}

/// Keeps those that an action applies to. If it applies to none, all stay, to be refused by name.
fn narrow(chosen: &mut Vec<Finding>, applies: impl Fn(&Finding) -> bool) {
    if chosen.iter().any(&applies) {
        chosen.retain(applies);
    }
}
