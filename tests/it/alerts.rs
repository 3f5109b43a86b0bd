//! When a person is called, and how.

use std::fs;

use dawnwatch::{
    review::{
        Context,
        overview::{alerts::Alerts, night::Night},
        watch::repo::{Extent, RepoReview},
    },
    system::environment::Environment,
};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use crate::support::{
    column,
    pty::Pty,
    session::{NIGHT, RED, Session},
    world::World,
};

struct Watch {
    review: RepoReview,
    alerts: Alerts,
    now: Timestamp,
}

impl Watch {
    fn over(world: &World) -> Self {
        let environment = Environment {
            claude_dir: world.home.join("claude"),
            ..Environment::contained_in(&world.home, jiff::tz::TimeZone::UTC)
        };
        let context =
            Context { environment, config: Default::default(), request: Default::default() };
        let now = NIGHT.parse().unwrap();
        let mut review =
            RepoReview::open(&context.into(), &world.repo, Extent::AllWorktrees, now).unwrap();
        review.read_code(now).unwrap();
        Self {
            alerts: Alerts::starting_with(&Night::of(std::slice::from_ref(&review))),
            review,
            now,
        }
    }

    /// The kinds of alarm that go off when this many seconds have passed.
    fn after(&mut self, seconds: i64) -> Vec<&'static str> {
        self.now += SignedDuration::from_secs(seconds);
        self.review.read_code(self.now).unwrap();
        let alert = self.alerts.observe(&Night::of(std::slice::from_ref(&self.review)), self.now);
        alert.iter().flat_map(|alert| &alert.alarms).map(|alarm| alarm.kind.name()).collect()
    }
}

const NONE: [&str; 0] = [];

#[test]
fn a_burst_is_one_alert_and_no_cause_is_told_twice() {
    let world = World::with_spec();
    let mut watch = Watch::over(&world);
    assert_eq!([watch.after(0), watch.after(5)], [NONE; 2], "what stood at the start is no news");
    world.append("src/theme.py", "palette = 1\n");
    assert_eq!([watch.after(0), watch.after(5)], [NONE; 2], "nor is more of the same");
    world.write("src/other.py", "def unasked(thing):\n    return thing.spin()\n");
    assert_eq!(watch.after(0), NONE);
    Session::new(&world).prompt("Go").finish("May I?");
    assert_eq!(
        [watch.after(1), watch.after(1), watch.after(9)],
        [vec![], vec!["block", "wait"], vec![]]
    );
}

#[test]
fn a_mended_file_alerts_for_a_new_fault_and_not_for_the_old_one() {
    let world = World::on_branch("work", &[]);
    let mut watch = Watch::over(&world);
    let mut alarms = |name: &str| {
        world.write(
            "a.py",
            if name.is_empty() {
                String::new()
            } else {
                format!("def {name}():\n    raise NotImplementedError\n")
            },
        );
        [watch.after(0), watch.after(5)].concat().len()
    };
    assert_eq!(["one", "", "one", "", "two"].map(&mut alarms), [1, 0, 0, 0, 1]);
}

#[test]
fn a_stall_alerts_and_work_a_loop_or_a_passing_block_does_not() {
    let world = World::on_branch(
        "refunds",
        &[("specs/refunds/requirements.md", "- F1 Refunds are capped.\n")],
    );
    let mut watch = Watch::over(&world);
    Session::new(&world)
        .prompt("Go")
        .run("pytest", RED)
        .run("pytest", RED)
        .run("pytest", RED)
        .run("pytest", RED);
    world.write("src/other.py", "def unasked(thing):\n    return thing.spin()\n");
    assert_eq!(watch.after(600), NONE);
    fs::remove_file(world.repo.join("src/other.py")).unwrap();
    assert_eq!([watch.after(5), watch.after(5), watch.after(3600)], [NONE; 3]);
    assert_eq!([watch.after(2), watch.after(3600)], [vec!["stall"], vec![]]);
}

#[test]
fn the_dashboard_and_follow_ring_and_run_only_the_persons_own_notifier() {
    for arguments in [&[][..], &["status", "--follow"]] {
        let world = World::on_branch(
            "work",
            &[(".dawnwatch.toml", "[notify]\ncommand = 'touch ~/project'\n")],
        );
        world.write(
            world.home.join(".config/dawnwatch/config.toml"),
            "[notify]\ncommand = 'cat >heard.json; echo mute >&2; exit 7'\n",
        );
        let mut pty = Pty::dawnwatch(&world, arguments);
        pty.wait_for("CLEAR").received.clear();
        Session::new(&world).prompt("Go").finish("May I \x1b]0;delete\x07 it?");
        pty.wait_for("the notifier failed: exit status 7. mute");
        let received = String::from_utf8_lossy(&pty.received);
        assert!(
            received.contains("\x1b]2;dawnwatch: Waiting on work")
                && received.contains("\x1b]9;Waiting on work: Asks")
        );
        assert_eq!((received.matches('\x07').count(), received.contains("\x1b]0;")), (1, false));
        let heard: Value =
            serde_json::from_slice(&fs::read(world.home.join("heard.json")).unwrap()).unwrap();
        assert_eq!(
            (&heard["version"], column(&heard["causes"], "kind")),
            (&1.into(), vec!["wait".to_owned()])
        );
        assert!(!world.home.join("project").exists());
    }
}
