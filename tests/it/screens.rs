//! Each screen, as a list of keys and the frames that follow, on the demo's night.

use std::sync::Arc;

use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use dawnwatch::{
    render::{
        clock::Clock,
        style::theme::{Colours, Gallery},
    },
    review::{
        Context,
        overview::night::Night,
        watch::repo::{Extent, RepoReview},
    },
    system::environment::Environment,
    tui::{self, App, Effect, Message, ScreenName, Setup},
    workflows::demo::Demo,
};
use insta::assert_snapshot;
use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use ratatui::{buffer::Buffer, layout::Rect};
use unicode_width::UnicodeWidthStr;

use crate::support::world::World;

pub const NARROW: (u16, u16) = (80, 24);
pub const WIDE: (u16, u16) = (160, 36);

pub struct Dashboard {
    pub world: World,
    review: RepoReview,
    app: App,
    pub size: (u16, u16),
    now: Timestamp,
    pub clipboard: String,
}

impl Dashboard {
    pub fn on_demo(size: (u16, u16)) -> Self {
        let mut world = World::unborn();
        world.home = world.home.join("demo");
        let demo = Demo::build(&world.home, &world.home.join(".claude"), morning()).unwrap();
        world.repo = demo.repository();
        demo.finish(morning()).unwrap();
        Self::on(world, size)
    }

    pub fn on(world: World, size: (u16, u16)) -> Self {
        Self::started_by(None, world, size)
    }

    pub fn started_by(
        agent_variable: Option<&'static str>,
        world: World,
        size: (u16, u16),
    ) -> Self {
        Self::after(|review| review.read_code(morning()).unwrap(), agent_variable, world, size)
    }

    /// As it is before the diff has been read.
    fn loading(world: World) -> Self {
        Self::after(|_| {}, None, world, NARROW)
    }

    fn after(
        read: impl FnOnce(&mut RepoReview),
        agent_variable: Option<&'static str>,
        world: World,
        size: (u16, u16),
    ) -> Self {
        let now = morning();
        let environment =
            Environment { agent_variable, ..Environment::contained_in(&world.home, TimeZone::UTC) };
        let context = Arc::new(Context {
            environment,
            config: Default::default(),
            request: Default::default(),
        });
        let mut review =
            RepoReview::open(&context, &world.repo, Extent::AllWorktrees, now).unwrap();
        read(&mut review);
        let gallery = Gallery::built_in(Colours::True);
        let setup = Setup {
            theme: gallery.named("dark").unwrap(),
            gallery,
            keys: Default::default(),
            is_ascii: false,
            screen: ScreenName::Night,
            clock: Clock { now, zone: TimeZone::UTC },
            worktree: None,
            last_looked: Some(now - SignedDuration::from_hours(3)),
            is_demo: false,
        };
        Self {
            app: App::new(setup, Night::of(std::slice::from_ref(&review))),
            world,
            review,
            size,
            now,
            clipboard: String::new(),
        }
    }

    fn send(&mut self, message: Message) {
        self.frame();
        for effect in self.app.update(message) {
            if let Effect::Copy(text) = effect {
                self.clipboard = text;
            } else if let Some(reply) = tui::work(effect, self.now, &drop) {
                self.send(reply);
                self.reread();
            }
        }
    }

    pub fn reread(&mut self) {
        self.review.read_code(self.now).unwrap();
        self.send(Message::Night(Night::of(std::slice::from_ref(&self.review))));
    }

    /// `⏎` is Enter and `⎋` is Esc.
    pub fn press(&mut self, keys: &str) -> String {
        for key in keys.chars() {
            let code = match key {
                '⏎' => KeyCode::Enter,
                '⎋' => KeyCode::Esc,
                _ => KeyCode::Char(key),
            };
            self.send(Message::Input(Event::Key(code.into())));
        }
        self.frame()
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) {
        self.send(Message::Input(Event::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        })));
    }

    pub fn frame(&mut self) -> String {
        let mut buffer = Buffer::empty(Rect::new(0, 0, self.size.0, self.size.1));
        self.app.draw(buffer.area, &mut buffer);
        let line = |cells: &[ratatui::buffer::Cell]| {
            let mut line = String::new();
            for (column, cell) in cells.iter().enumerate() {
                // The second half of a wide character is a cell of its own.
                if line.width() <= column {
                    line += cell.symbol();
                }
            }
            line.trim_end().to_owned()
        };
        let lines: Vec<_> =
            buffer.content.chunks(usize::from(self.size.0).max(1)).map(line).collect();
        regex::regex!(r"projects/\S+").replace_all(&lines.join("\n"), "projects/…").into_owned()
    }

    pub fn selected(&mut self) -> String {
        self.frame().lines().rfind(|line| line.contains('▸')).unwrap().to_owned()
    }
}

fn morning() -> Timestamp {
    "2026-03-02T06:42:00Z".parse().unwrap()
}

#[test]
fn night() {
    let mut dashboard = Dashboard::on_demo(NARROW);
    assert_snapshot!("night", dashboard.frame());
    assert_snapshot!("night_ask", dashboard.press("⏎⏎"));
    assert_snapshot!("help", dashboard.press("⎋?"));
    dashboard.size = WIDE;
    assert_snapshot!("night_wide", dashboard.press("⎋jj"));
    assert_snapshot!("night_other", dashboard.press("gjj"));
}

#[test]
fn findings() {
    let mut dashboard = Dashboard::on_demo(NARROW);
    assert_snapshot!("findings", dashboard.press("2"));
    assert_snapshot!("findings_open", dashboard.press("⏎"));
    assert_snapshot!("findings_transcript", dashboard.press("v"));
    dashboard.press("⎋");
    assert_snapshot!("findings_blank_reason", dashboard.press("⎋jjo⏎"));
    dashboard.size = WIDE;
    assert_snapshot!("findings_overridden_wide", dashboard.press("Accounting asked for it⏎k"));
    assert!(dashboard.press("u").contains("6 open of 6"));
}

#[test]
fn the_header_names_the_worktree_of_the_selected_finding() {
    let world = World::on_branch("main", &[]);
    for name in ["first", "idle", "last"] {
        let folder = world.worktree(name);
        if name != "idle" {
            world.write(folder.join(format!("{name}.py")), "<<<<<<< HEAD\n");
        }
    }
    let mut dashboard = Dashboard::on(world, NARROW);
    dashboard.press("2");
    for name in ["first", "last", "first"] {
        let frame = dashboard.frame();
        assert!(frame.lines().nth(1).unwrap().contains(name), "{frame}");
        assert!(dashboard.selected().contains(&format!("{name}.py")), "{frame}");
        dashboard.press("w");
    }
}

#[test]
fn diff() {
    let mut dashboard = Dashboard::on_demo(NARROW);
    assert_snapshot!("diff", dashboard.press("3"));
    assert_snapshot!("diff_reason", dashboard.press("]]]⏎"));
    assert_snapshot!("diff_transcript", dashboard.press("v"));
    assert_snapshot!("diff_requirements", dashboard.press("⎋rjjjjjjj"));
    assert_snapshot!("diff_one_requirement", dashboard.press("⏎"));
    dashboard.size = WIDE;
    assert_snapshot!("diff_wide", dashboard.press("⎋]] "));
    assert_snapshot!("diff_without_spec", dashboard.press("ww"));
}

#[test]
fn checks() {
    let mut dashboard = Dashboard::on_demo(NARROW);
    assert_snapshot!("checks", dashboard.press("4"));
    dashboard.size = WIDE;
    assert_snapshot!("checks_compared_wide", dashboard.press("jjjj g"));
}

#[test]
fn quiz() {
    let mut dashboard = Dashboard::on_demo(NARROW);
    assert_snapshot!("quiz_briefing", dashboard.press("5"));
    let first = dashboard.press("⏎");
    assert!(first.contains("Question 1 of 5"), "{first}");
    assert_snapshot!("quiz_question", first);
    dashboard.size = WIDE;
    assert_snapshot!("quiz_answered_wide", dashboard.press("a⏎a"));
    assert_snapshot!("quiz_result", dashboard.press("⏎a⏎a⏎a⏎"));
}

#[test]
fn an_empty_screen_says_what_would_be_there_and_where_it_looked() {
    let mut dashboard = Dashboard::on(World::on_branch("work", &[]), (100, 16));
    let frames: Vec<_> = ["1", "2", "3", "4", "5", "6"].map(|key| dashboard.press(key)).into();
    assert_snapshot!("empty", frames.join("\n\n"));
}

#[test]
fn nothing_is_said_of_a_worktree_that_is_still_being_read() {
    let mut dashboard = Dashboard::loading(World::with_spec());
    for key in ["3", "4", "5", "6"] {
        let frame = dashboard.press(key);
        let lines: Vec<_> = frame.lines().collect();
        assert!(lines[0].contains("· reading ·") && lines[1].ends_with("… reading"), "{frame}");
        assert!(frame.contains("Reading the repository…"), "{frame}");
    }
    for keys in ["6M", "3r", " ", "S", ">", "5p", "V"] {
        assert!(dashboard.press(keys).contains("still reading"), "{keys}");
    }
    assert!(dashboard.press("!").contains("Still reading"));
    dashboard.reread();
    assert!(dashboard.press("⎋6").contains("May not merge"));
}

#[test]
fn marks_that_come_faster_than_the_journal_go_to_one_hunk_each() {
    let mut dashboard = Dashboard::on(World::with_spec(), NARROW);
    dashboard.press("3");
    let space = || Message::Input(Event::Key(KeyCode::Char(' ').into()));
    let effects = [(); 2].map(|()| dashboard.app.update(space()));
    for effect in effects.into_iter().flatten() {
        tui::work(effect, dashboard.now, &drop);
    }
    assert!(dashboard.selected().contains("refund_part"));
    dashboard.reread();
    assert!(dashboard.frame().contains("2 of 2 hunks read"));
}

#[test]
fn new_data_leaves_the_selection_and_the_draft_alone() {
    let mut dashboard = Dashboard::on_demo(NARROW);
    dashboard.press("3/order.refunded +=⏎");
    let before = dashboard.selected();
    dashboard.world.write("a_first.py", "one\ntwo\nthree\n");
    dashboard.reread();
    assert_eq!(dashboard.selected(), before);

    dashboard.press("2/write_invoices⏎ohalf a reas");
    dashboard.world.write("b_second.py", "four\n");
    dashboard.reread();
    assert!(dashboard.press("on⏎").contains("untraced-hunk: half a reason"));
    assert!(dashboard.press("/write_invoices⏎").contains("overridden by"));
}

#[test]
fn a_decision_on_what_has_changed_meanwhile_is_refused_and_the_text_kept() {
    let mut dashboard = Dashboard::on(World::with_spec(), NARROW);
    dashboard.press("2oit is fine");
    dashboard.world.append("src/theme.py", "wipe_disk()\n");
    dashboard.reread();
    let frame = dashboard.press("⏎");
    assert!(frame.contains("that finding has changed") && frame.contains("it is fine"), "{frame}");
}

#[test]
fn a_reviewed_hunk_that_changes_is_unreviewed_again() {
    let mut dashboard = Dashboard::on(World::with_spec(), NARROW);
    assert!(dashboard.press("3}] ").contains("✔ reviewed"));
    dashboard.world.append("src/refund.py", "    pass\n");
    dashboard.reread();
    assert!(!dashboard.frame().contains("✔ reviewed"));
}

#[test]
fn an_attached_hunk_is_traced_by_the_journal_until_that_is_taken_back() {
    let mut dashboard = Dashboard::on(World::with_spec(), NARROW);
    assert!(dashboard.press("3]A").contains("Attach 1 hunk to which?"));
    dashboard.press("jj⏎");
    let report = dashboard.world.json("check");
    let trace = &report["hunks"][1]["traces"][0];
    assert_eq!((&trace["id"], &trace["basis"]), (&"F3".into(), &"manual".into()));
    assert_eq!(dashboard.world.run("check").status, 0);
    assert_eq!(dashboard.world.json("log")["entries"][0]["event"], "ATTACH");

    dashboard.press("AG⏎");
    assert_eq!(dashboard.world.findings("check"), ["untraced-hunk"]);
}

#[test]
fn findings_are_being_read_until_the_change_is_in() {
    let mut dashboard = Dashboard::on(World::on_branch("work", &[]), NARROW);
    let context =
        Night::of(std::slice::from_ref(&dashboard.review)).worktrees[0].worktree.context.clone();
    let unread = RepoReview::open(&context, &dashboard.world.repo, Extent::AllWorktrees, morning());
    dashboard.send(Message::Night(Night::of(&[unread.unwrap()])));
    let loading = dashboard.press("2");
    assert!(loading.contains("Reading…") && !loading.contains("No findings"), "{loading}");
    dashboard.reread();
    assert!(dashboard.press("").contains("No findings"));
}

#[test]
fn untraced_hunks_that_belong_together_are_decided_together() {
    let world = World::with_spec();
    world.write("src/window.py", "skin = dark_theme(colours)\n");
    world.write("src/zoom.py", "def magnify(lens):\n    return lens.focal_length * optics.gain\n");
    let mut dashboard = Dashboard::on(world, NARROW);
    assert_eq!(dashboard.press("2").matches("+ 2 hunks in ").count(), 1);
    // The rows are in order of the files' times.
    let keys = if dashboard.selected().contains("2 hunks") { "" } else { "j" };
    dashboard.press(&format!("{keys}oagreed⏎"));
    let mut states = dashboard.world.findings("check");
    states.sort();
    assert_eq!(states, ["untraced-hunk", "untraced-hunk overridden", "untraced-hunk overridden"]);
}

#[test]
fn the_requirements_show_their_latest_grade_and_which_have_no_code() {
    let world = World::with_spec();
    world.write("../note", "target: F1\nsince: main\nspec: specs/refunds\nstatus: paused\n");
    assert_eq!(world.run("grade --signal ../note").status, 1);
    let frame = Dashboard::on(world, NARROW).press("3r");
    let row = |id: &str| frame.lines().find(|line| line.trim_start().starts_with(id)).unwrap();
    assert!(row("F1").contains("✖ BLOCK"), "{frame}");
    assert!(row("F2").contains("none") && !row("F2").contains("BLOCK"), "{frame}");
}

#[test]
fn attaching_a_hunk_lifts_the_block_of_a_grading() {
    let world = World::with_spec();
    world.write("../note", "target: F1\nsince: main\nspec: specs/refunds\nstatus: paused\n");
    let grade = |world: &World| world.run("grade --again --signal ../note").stdout;
    assert!(grade(&world).contains("src/theme.py:1"));
    let mut dashboard = Dashboard::on(world, NARROW);
    dashboard.press("3]Ajj⏎");
    let regraded = grade(&dashboard.world);
    assert!(regraded.contains("@ F1") && !regraded.contains("src/theme.py:1"), "{regraded}");
}

#[test]
fn a_picked_base_is_remembered_for_the_branch() {
    let world = World::with_spec();
    world.commit("Work");
    let mut dashboard = Dashboard::on(world, NARROW);
    assert!(dashboard.press("3Bnowhere⏎").contains("`nowhere` is not a commit"));
    assert!(dashboard.press("⎋BHEAD⏎").contains("No changes"));
    assert!(Dashboard::on(dashboard.world, NARROW).frame().contains("(picked)"));
}

#[test]
fn the_mouse_selects_and_scrolls() {
    let mut dashboard = Dashboard::on_demo(NARROW);
    dashboard.mouse(MouseEventKind::Down(MouseButton::Left), 14, 1);
    dashboard.mouse(MouseEventKind::Down(MouseButton::Left), 30, 6);
    assert!(dashboard.selected().contains("write_invoices"));
    dashboard.mouse(MouseEventKind::ScrollUp, 30, 6);
    assert!(dashboard.selected().contains("Finished with tests failing"));
}

#[test]
fn any_keys_at_any_size_leave_a_dashboard_that_still_works() {
    let mut dashboard = Dashboard::on_demo(NARROW);
    let keys: Vec<char> =
        "12333456mOMwjjjkgG⏎⏎⎋⎋/nN][}{hltrAvBCS*?! ofsuab注|W+-IzT<>yYpD".chars().collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1500 {
        dashboard.size = (random.u16(0..170), random.u16(0..30));
        dashboard.press(&keys[random.usize(..keys.len())].to_string());
    }
    dashboard.size = NARROW;
    assert!(dashboard.press("⎋⎋1").contains("3 worktrees"));
}
