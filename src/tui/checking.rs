//! A run of the checks beside the dashboard.

use std::thread::{self, JoinHandle};

use super::screens::checks::ChecksNews;
use crate::{
    domain::journal::Via,
    review::{check_commands::Plan, snapshot::Snapshot},
    system::command::Cancel,
    workflows::verify::{Order, Verifier},
};

/// Dropping it ends the commands and waits for that, so that none outlives the dashboard.
pub struct Checking {
    cancel: Cancel,
    thread: Option<JoinHandle<()>>,
}

impl Checking {
    pub fn start(
        snapshot: &Snapshot,
        plan: Plan,
        cancel: Cancel,
        tell: impl Fn(ChecksNews) + Send + 'static,
    ) -> Self {
        let (context, folder) = (snapshot.worktree.context.clone(), snapshot.worktree.root.clone());
        let verifier = Verifier { context, folder, via: Via::Dashboard, cancel: cancel.clone() };
        let thread = thread::spawn(move || {
            let order = Order { agreed: Some(plan), ..Order::by("dashboard") };
            let checked = verifier.turn().and_then(|turn| {
                verifier.verify(&turn, &order, &mut |step| tell(ChecksNews::Progress(step)))
            });
            tell(ChecksNews::Ended(checked.map(|checked| checked.checkpoint.into())));
        });
        Self { cancel, thread: Some(thread) }
    }
}

impl Drop for Checking {
    fn drop(&mut self) {
        self.cancel.set();
        drop(self.thread.take().map(JoinHandle::join));
    }
}
