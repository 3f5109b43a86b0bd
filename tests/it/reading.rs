//! The ways of looking at a diff.

use crate::{
    screens::{Dashboard, NARROW},
    support::{column, world::World},
};

fn numbered(edit: impl Fn(usize) -> Option<&'static str>) -> String {
    (1..=40).map(|number| edit(number).map_or(format!("line {number}\n"), str::to_owned)).collect()
}

fn showing(old: &str, new: &str, size: (u16, u16)) -> Dashboard {
    let world = World::on_branch("work", &[("notes.txt", old)]);
    world.write("notes.txt", new);
    let mut dashboard = Dashboard::on(world, size);
    dashboard.press("3");
    dashboard
}

fn squeezed(screen: &str) -> String {
    screen
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n")
        .collect()
}

#[test]
fn side_by_side_pairs_old_with_new_and_finds_either() {
    let mut dashboard = showing("a\nold one\nold two\nz\n", "a\nnew one\nz\n", (80, 14));
    let screen = squeezed(&dashboard.press("|/old one⏎"));
    assert!(
        screen.contains("1 a │ 1 a\n▸ 2 - old one │ 2 + new one\n3 - old two │\n4 z │ 3 z\n"),
        "{screen}"
    );
}

#[test]
fn more_context_shows_each_line_once_with_both_numbers() {
    let new = numbered(|number| {
        [(10, "ten\nand more\n"), (22, "")]
            .into_iter()
            .find(|(at, _)| *at == number)
            .map(|(_, text)| text)
    });
    let mut dashboard = showing(&numbered(|_| None), &new, (80, 60));
    assert!(!dashboard.frame().contains("line 16"));
    let screen = squeezed(&dashboard.press("++"));
    assert!(
        (1..=40).all(|number| screen.matches(&format!("line {number}\n")).count() == 1),
        "{screen}"
    );
    assert!(
        ["1 1 line 1\n", "16 17 line 16\n", "40 40 line 40\n"]
            .iter()
            .all(|row| screen.contains(row)),
        "{screen}"
    );
    assert!(!dashboard.press("--").contains("line 16"));
}

#[test]
fn wrapping_loses_no_character_at_any_width() {
    let long = "注文ab".repeat(30);
    for width in 40..47 {
        let mut dashboard = showing("", &format!("{long}\n"), (width, 30));
        let rows: String = dashboard
            .press("W")
            .lines()
            .filter_map(|line| line.split_once(" + "))
            .map(|(_, text)| text.trim())
            .collect();
        assert_eq!(rows, long);
    }
}

#[test]
fn ignoring_white_space_leaves_the_real_edit_and_says_so() {
    let mut dashboard =
        showing("if a\nrun(1)\nstop\nend\n", "if a\n  run( 1 )\n  halt\n  end\n", (100, 16));
    let screen = squeezed(&dashboard.press("I"));
    assert!(
        screen.contains("2 2 run( 1 )\n3 - stop\n3 + halt\n4 4 end\n")
            && screen.contains("White space is ignored"),
        "{screen}"
    );
}

#[test]
fn lock_and_generated_files_are_folded_unless_they_hold_a_finding_or_only_now_claim_it() {
    let world = World::on_branch("work", &[("own.py", "a = 1\n")]);
    world.write("Cargo.lock", "locked\n");
    world.write("made.py", "# @generated\nmachine = 1\n");
    world.write("own.py", "# @generated\nhidden = 1\n");
    world.write(
        "yarn.lock",
        format!("leaked {}{}\n", "ghp_", "q7Lm2Zr9Tb4Kx8Wc1Nv6Hd3Jf5Gs0PyAeUoR"),
    );
    let mut dashboard = Dashboard::on(world, (100, 30));
    let shown = |screen: String| {
        ["+ locked", "+ machine", "+ hidden", "+ leaked"].map(|text| screen.contains(text))
    };
    assert_eq!(shown(dashboard.press("3")), [false, false, true, true]);
    assert_eq!(shown(dashboard.press("Ogz}⏎}z")), [true, true, false, true]);
}

#[test]
fn commits_are_stepped_through_and_then_what_is_not_committed() {
    let world = World::on_branch("work", &[]);
    for name in ["first", "second"] {
        world.write(format!("{name}.txt"), format!("{name}\n"));
        world.commit(&format!("Add the {name}"));
    }
    world.write("third.txt", "third\n");
    let mut dashboard = Dashboard::on(world, (80, 24));
    let mut shown = |keys| {
        let screen = dashboard.press(keys);
        ["Add the first", "+ first", "+ second", "+ third"]
            .map(|text| u8::from(screen.contains(text)))
    };
    assert_eq!(
        ["3>", ">", ">", ">", "<<"].map(&mut shown),
        [[1, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [0, 1, 1, 1], [0, 0, 1, 0]]
    );
}

#[test]
fn a_hunk_is_copied_as_a_patch_that_applies() {
    let mut dashboard = showing("a\nb\n", "a\nc\n", (80, 24));
    dashboard.press("]y");
    dashboard.world.write("../hunk.patch", &dashboard.clipboard);
    dashboard.press("GY");
    assert_eq!(dashboard.clipboard, "notes.txt:2");
    dashboard.world.git("apply --reverse ../hunk.patch");
    assert_eq!(dashboard.world.git("status --short"), "");
}

/// Three hunks of code, then one of its test, one of the docs and a folded lock file.
fn six_hunks() -> Dashboard {
    let world = World::on_branch("work", &[("src/cart.py", &numbered(|_| None))]);
    world.write("src/cart.py", numbered(|number| (number % 12 == 0).then_some("edited\n")));
    for path in ["Cargo.lock", "NOTES.md", "tests/test_cart.py"] {
        world.write(path, "new\n");
    }
    let mut dashboard = Dashboard::on(world, NARROW);
    dashboard.press("3");
    dashboard
}

fn marked(dashboard: &Dashboard) -> Vec<String> {
    let log = dashboard.world.json("log");
    let place = |entry: &serde_json::Value| {
        let sign = if entry["reviewed"] == true { '+' } else { '-' };
        format!("{sign}{}:{}", entry["at"]["file"].as_str().unwrap(), entry["at"]["line"])
    };
    log["entries"].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn one_key_for_each_hunk_reads_the_change_in_order_and_returns_to_what_was_skipped() {
    let mut dashboard = six_hunks();
    assert!(dashboard.press(" ]     ").contains("6 of 6 hunks read"));
    assert_eq!(
        marked(&dashboard).join(" "),
        "+src/cart.py:12 +src/cart.py:36 +tests/test_cart.py:1 +NOTES.md:1 +Cargo.lock:1 +src/cart.py:24"
    );
    assert!(dashboard.frame().contains("6 merge"));
}

#[test]
fn a_file_is_marked_at_once_and_undo_takes_back_just_that() {
    let mut dashboard = six_hunks();
    dashboard.press(" *");
    assert!(dashboard.selected().contains("@@ -0,0 +1,1 @@"));
    assert!(dashboard.press("u").contains("1 of 6 hunks read"));
    assert!(dashboard.selected().contains("@@ -21,7"));
    assert!(dashboard.press("t ⏎").contains("3 of 6 hunks read"));
    assert!(dashboard.press("g*").contains("0 of 6 hunks read"));
}

#[test]
fn files_can_be_put_in_path_order() {
    let mut dashboard = six_hunks();
    assert!(dashboard.selected().contains("src/cart.py"));
    dashboard.press("O");
    assert!(dashboard.selected().contains("src/cart.py"));
    dashboard.press("g");
    assert!(dashboard.selected().contains("Cargo.lock"));
}

#[test]
fn moved_code_is_set_apart_and_leads_to_its_other_end() {
    let moved = "def weigh(parcel):\n    grams = scale.read(parcel)\n    return round(grams)\n";
    let world = World::on_branch("work", &[("post.py", &format!("import scale\n{moved}"))]);
    world.write("post.py", "import scale\n");
    world.write("weights.py", format!("{moved}LIMIT = 20\n"));
    assert_eq!(column(&world.json("check")["hunks"], "moved_lines"), ["0", "3"]);
    let mut dashboard = Dashboard::on(world, NARROW);
    insta::assert_snapshot!("moved", dashboard.press("3jj"));
    dashboard.press("⏎");
    assert!(dashboard.selected().contains("3 lines moved to weights.py:1"));
    let folded = dashboard.press("jjz");
    assert!(!folded.contains("grams") && folded.contains("+ LIMIT = 20"), "{folded}");
    assert_eq!(dashboard.press("z").matches("return round(grams)").count(), 2);
}

#[test]
fn a_comment_goes_on_selected_lines_on_a_whole_hunk_or_on_expanded_context() {
    let new = numbered(|number| (20..=21).contains(&number).then_some("edited\n"));
    let mut dashboard = showing(&numbered(|_| None), &new, (80, 50));
    dashboard.press("]Cthe hunk⏎");
    dashboard.press("/line 20⏎mjCthe old lines⏎");
    dashboard.press("+/line 30⏎Cthe context⏎");
    insta::assert_snapshot!("ranges", dashboard.press("/line 18⏎mkkkCacross⏎⎋"));
    let comments = &dashboard.world.json("comments")["comments"];
    assert_eq!(
        ["line", "end_line", "side"].map(|field| column(comments, field).join(" ")),
        ["15 20 20 30", "18 21 21 30", "new new old new"]
    );
    assert!(dashboard.press("-g").contains("the context"));
}

#[test]
fn a_selection_stays_on_its_lines_and_in_one_file() {
    let mut dashboard = six_hunks();
    assert!(dashboard.press("/line 9⏎mGC").contains("spans several files"));
    dashboard.press("/line 11⏎");
    dashboard.world.write("src/auth.py", "first = 1\n");
    dashboard.reread();
    assert!(dashboard.press("C").contains("src/cart.py:9-11"));
}
