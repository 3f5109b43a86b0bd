//! Decides when to call a person: once for each cause, and once for a burst of them.

use std::{collections::HashSet, path::PathBuf, sync::Arc};

use jiff::{SignedDuration, Timestamp};

use super::night::Night;
use crate::{
    domain::{
        agent::state::{Hold, Holdup},
        findings::{finding::FindingId, rule::Rule},
    },
    review::snapshot::Snapshot,
};

/// Causes that come this close together are one alert, and one that passes as fast is none.
const BURST: SignedDuration = SignedDuration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Block,
    Wait,
    Stall,
}

impl Kind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone)]
pub struct Alarm {
    pub kind: Kind,
    pub snapshot: Arc<Snapshot>,
    pub message: String,
    pub finding: Option<FindingId>,
}

/// The gravest alarm comes first, and there is at least one.
#[derive(Clone)]
pub struct Alert {
    pub time: Timestamp,
    pub alarms: Vec<Alarm>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Cause {
    Finding(FindingId),
    /// A hunk's finding gets a new id with each edit to the hunk, and is no news for that.
    InFile(Rule, String),
    Holdup(Timestamp, String),
}

pub struct Alerts {
    /// Worktrees that were there at the start and are still being read. What they show first is
    /// no news: the person who started us is looking at it.
    unread: HashSet<PathBuf>,
    told: HashSet<(PathBuf, Cause)>,
    due: Option<Timestamp>,
}

impl Alerts {
    pub fn starting_with(night: &Night) -> Self {
        let unread =
            night.worktrees.iter().map(|snapshot| snapshot.worktree.root.clone()).collect();
        let mut alerts = Self { unread, told: HashSet::new(), due: None };
        alerts.observe(night, Timestamp::MIN);
        alerts
    }

    /// When [`Self::observe`] must be called again, even if nothing has changed.
    pub fn due(&self) -> Option<Timestamp> {
        self.due
    }

    pub fn observe(&mut self, night: &Night, now: Timestamp) -> Option<Alert> {
        let (mut fresh, mut covered) = (Vec::new(), Vec::new());
        for snapshot in night.worktrees.iter().filter(|snapshot| !snapshot.is_loading) {
            let root = &snapshot.worktree.root;
            let causes: Vec<_> =
                causes(snapshot).map(|(cause, alarm)| ((root.clone(), cause), alarm)).collect();
            let keys: HashSet<_> = causes.iter().map(|(key, _)| key).collect();
            // Once a file is fixed, a new fault in it is news again.
            self.told.retain(|key| {
                key.0 != *root
                    || matches!(key.1, Cause::Finding(_) | Cause::Holdup(..))
                    || keys.contains(key)
            });
            let is_first_reading = self.unread.remove(root);
            for (key, alarm) in causes {
                let own = alarm.finding.map(|id| (root.clone(), Cause::Finding(id)));
                if is_first_reading
                    || self.told.contains(&key)
                    || own.as_ref().is_some_and(|own| self.told.contains(own))
                {
                    covered.extend(own.into_iter().chain([key]));
                } else {
                    fresh.push((key, alarm));
                }
            }
        }
        self.told.extend(covered);
        let due = self.due.take().unwrap_or(now + BURST);
        if fresh.is_empty() || now < due {
            self.due = (!fresh.is_empty()).then_some(due);
            return None;
        }
        let mut alarms: Vec<_> = fresh
            .into_iter()
            .filter_map(|(key, alarm)| self.told.insert(key).then_some(alarm))
            .collect();
        self.told.extend(alarms.iter().filter_map(|alarm: &Alarm| {
            Some((alarm.snapshot.worktree.root.clone(), Cause::Finding(alarm.finding?)))
        }));
        alarms.sort_by_key(|alarm| alarm.kind);
        Some(Alert { time: now, alarms })
    }
}

fn causes(snapshot: &Arc<Snapshot>) -> impl Iterator<Item = (Cause, Alarm)> {
    let alarm = |kind, message: &String, finding| Alarm {
        kind,
        snapshot: snapshot.clone(),
        message: message.clone(),
        finding,
    };
    let blocks = snapshot.findings.iter().filter(|finding| finding.blocks()).map(move |finding| {
        let cause = match finding.hunk {
            Some(_) => Cause::InFile(finding.rule, finding.location.file.to_string()),
            None => Cause::Finding(finding.id),
        };
        (cause, alarm(Kind::Block, &finding.message, Some(finding.id)))
    });
    let held = snapshot.agent.iter().filter_map(move |agent| {
        let Holdup { kind, why } = agent.state.holdup()?;
        let (kind, since) = match kind {
            Hold::Waiting => (Kind::Wait, agent.last_heard),
            // Each retry is refused anew, and is the same cause until the agent gets on.
            Hold::RateLimited | Hold::CutOff => {
                (Kind::Wait, agent.activity.last().copied().unwrap_or_default())
            }
            Hold::Stalled => (Kind::Stall, agent.last_heard),
            Hold::Looping => return None,
        };
        Some((Cause::Holdup(since, why.clone()), alarm(kind, why, None)))
    });
    blocks.chain(held).filter(|_| !snapshot.code.is_merged)
}
