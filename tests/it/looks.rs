//! Themes, plain ASCII and the person's own keys, on a real terminal.

use crate::support::{pty::Pty, world::World};

const CONFIG: &str = ".config/dawnwatch/config.toml";
const PROGRAM: &str = env!("CARGO_BIN_EXE_dawnwatch");

fn ground(red: u8, green: u8, blue: u8) -> impl Fn(&vt100::Screen) -> bool {
    move |screen| {
        screen.cell(0, 0).is_some_and(|cell| cell.bgcolor() == vt100::Color::Rgb(red, green, blue))
    }
}

fn in_true_colour(world: &World) -> Pty {
    Pty::spawn(world, &["env", "COLORTERM=truecolor", PROGRAM])
}

#[test]
fn the_background_chooses_the_theme_and_the_picker_previews_ones_own() {
    let world = World::with_spec();
    let own = "\u{feff}My theme\r\n\r\nExtends = 'Light'\r\n[Interface]\r\nTEXT = '#000000 ON #010203'\r\n";
    world.write(world.home.join(".config/dawnwatch/themes/Zest.TOML"), own);
    let mut pty = in_true_colour(&world);
    pty.background = Some("ffff/ffff/ffff");
    pty.wait_until(ground(0xfb, 0xf9, 0xf4)).press("TG").wait_until(ground(1, 2, 3));
    pty.press("\x1b")
        .wait_until(ground(0xfb, 0xf9, 0xf4))
        .press("TG\r")
        .wait_for("theme = \"zest\"");
    in_true_colour(&world).wait_until(ground(0x15, 0x18, 0x21));
}

#[test]
fn a_broken_theme_is_named_only_when_it_is_chosen() {
    let world = World::with_spec();
    world.write(
        world.home.join(".config/dawnwatch/themes/mine.toml"),
        "[diff]\nadded = 'on gren'\n",
    );
    Pty::dawnwatch(&world, &["--theme", "mine"])
        .wait_for("mine.toml, line 2: `gren` is not a colour");
    Pty::dawnwatch(&world, &["--theme", "gruvbx"]).wait_for("did you mean `gruvbox`?");
    Pty::dawnwatch(&world, &[]).wait_for("BLOCK");
}

#[test]
fn no_color_and_ascii_are_kept_to_on_every_screen() {
    let world = World::with_spec();
    world.write("注文.txt", "é → ✖\n");
    let mut pty = Pty::spawn(&world, &["env", "NO_COLOR=1", PROGRAM, "--ascii"]);
    pty.wait_for("x BLOCK")
        .press("2")
        .wait_for("untraced")
        .press("3G")
        .wait_for("? > x")
        .press("?")
        .wait_for("Keys");
    assert!(pty.received.is_ascii());
    assert!(
        !regex::bytes::regex!(r"\x1b\[(?:[\d;]*;)?[34][0-8](?:;[\d;]*)?m").is_match(&pty.received)
    );
    assert!(world.run("status --ascii").stdout.is_ascii());
}

#[test]
fn only_the_person_can_remap_keys_and_the_hints_follow() {
    let world = World::on_branch("work", &[(".dawnwatch.toml", "[keys]\nquit = 'd'\n")]);
    world.write("a.txt", "added\n");
    world.write(world.home.join(CONFIG), "[Keys]\ndiff = 'd'\nhelp = ['f1']\n");
    Pty::dawnwatch(&world, &[])
        .wait_for("f1 help")
        .wait_for("d Diff")
        .press("d")
        .wait_for("+ added");
    assert_eq!(world.json("keys")["keys"]["answer-d"], serde_json::json!([]));
    world.write(world.home.join(CONFIG), "[wach]\n");
    assert!(world.run("check").stderr.contains("did you mean `watch`?"));
    assert!(world.run("stauts").stderr.contains("did you mean `dawnwatch status`?"));
}
