//! Every speed target beside its peer, at the target's size and at ten times that. Linux only.
//! `cargo bench --bench speed -- --help` lists the inputs that it can be given.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::print_stdout)]

mod inputs;
mod process;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/it/support/mod.rs"]
mod support;
#[path = "../timing/mod.rs"]
mod timing;

use std::{
    fs,
    path::PathBuf,
    thread,
    time::{Duration, Instant},
};

use clap::Parser;
use serde_json::json;

use self::{
    process::{cpu_time, is_installed, peak_mib, peak_of_run, screen, settle},
    support::{
        pty::Pty,
        session::{GREEN, NIGHT, Session},
        world::World,
    },
    timing::medians,
};

const PROGRAM: &str = env!("CARGO_BIN_EXE_dawnwatch");
const IDLE: Duration = Duration::from_secs(30);
const MB: usize = 1_000_000;

#[derive(Parser)]
struct Options {
    /// A repository whose added lines hold `CHANGED`, and then one ten times its size [default: generated]
    #[arg(long)]
    repo: Vec<PathBuf>,
    /// A checkout of a real branch, whose base is `main`; may be repeated [default: this project's last 20 commits]
    #[arg(long)]
    range: Vec<PathBuf>,
    /// Real Claude Code transcripts, whose records are repeated up to size [default: invented]
    #[arg(long)]
    transcripts: Option<PathBuf>,
    /// Leave out the tenfold sizes
    #[arg(long)]
    quick: bool,
    /// Only these of: range, diff, claims, night
    only: Vec<String>,
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let options = Options::parse();
    let is_wanted =
        |name: &str| options.only.is_empty() || options.only.iter().any(|only| only == name);
    if is_wanted("range") {
        options
            .range
            .iter()
            .map(Some)
            .chain(options.range.is_empty().then_some(None))
            .for_each(range);
    }
    for (index, (scale, rounds)) in
        [(1, 9), (10, 3)].into_iter().take(if options.quick { 1 } else { 2 }).enumerate()
    {
        println!("\n{scale}× the size, medians of {rounds}");
        if is_wanted("diff") {
            let mut world = World::unborn();
            match options.repo.get(index) {
                Some(repo) => world.repo = repo.canonicalize().unwrap(),
                None => inputs::change(&world, 2_000 * scale),
            }
            diff(&world, rounds);
        }
        if is_wanted("claims") {
            claims(&options, scale, rounds);
        }
        if is_wanted("night") {
            night(1_500 * scale, 4_000);
            if scale > 1 {
                night(1_500, 4_000 * scale);
            }
        }
    }
}

fn report(work: &str, ours: Duration, peer: &str, theirs: Duration) {
    println!(
        "{work:<34}{ours:>10.1?}  {:.2}× {peer} ({theirs:.1?})",
        ours.div_duration_f64(theirs)
    );
}

/// A generated change gives the rules little to parse, so this is the figure that counts for `check`.
fn range(checkout: Option<&PathBuf>) {
    let mut world = World::unborn();
    if let Some(checkout) = checkout {
        world.repo = checkout.canonicalize().unwrap();
    } else {
        world.git(&format!("fetch -q {} HEAD", env!("CARGO_MANIFEST_DIR")));
        world.git("checkout -q -b work FETCH_HEAD");
        world.git("branch main HEAD~20");
        // Files as new as the index would be read again by both programs.
        thread::sleep(Duration::from_secs(2));
        world.git("update-index -q --refresh");
    }
    println!("{}", world.git("diff --shortstat main").trim());
    let [cold, warm, of_git] = medians(
        5,
        [&mut || check_cold(&world), &mut || drop(world.dawnwatch("check").output()), &mut || {
            process::silently(&world, "git diff main")
        }],
    );
    report("check, cold", cold, "git diff", of_git);
    report("check, warm", warm, "git diff", of_git);
}

fn check_cold(world: &World) {
    let _ = fs::remove_dir_all(world.home.join("state"));
    drop(world.dawnwatch("check").output());
}

fn diff(world: &World, rounds: usize) {
    let settings = world.home.join("lazygit.yml");
    world.write(
        &settings,
        "update:\n  method: never\ndisableStartupPopups: true\ngit:\n  autoFetch: false\n",
    );
    let lazygit = ["lazygit", "-ucf", settings.to_str().unwrap()];
    let (has_lazygit, ours) = (is_installed("lazygit"), [PROGRAM, "--screen", "diff"]);
    let first = |argv: &[&str]| {
        let start = Instant::now();
        let mut pty = screen(world, argv);
        pty.wait_for("CHANGED");
        (start.elapsed(), pty)
    };
    let git = ["git", "--no-pager", "diff"];
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..rounds {
        for (argv, times) in
            [&ours, &git, if has_lazygit { &lazygit } else { &git }].iter().zip(&mut times)
        {
            times.push(first(*argv).0);
            thread::sleep(Duration::from_millis(300));
        }
    }
    let [own, of_git, of_lazygit] = times.map(|times| percentile(times, 50));
    report("first diff on screen", own, "git diff", of_git);
    if has_lazygit {
        report("", own, "lazygit", of_lazygit);
    }
    let [own, of_git] =
        medians(rounds, [&mut || check_cold(world), &mut || process::silently(world, "git diff")]);
    report("check, cold", own, "git diff", of_git);

    let mut pty = first(&ours).1;
    settle(&mut pty);
    println!("{:<34}{:>6.0} MiB", "dashboard, all read", peak_mib(&pty));
    let (own, drawn) = idle(&mut pty);
    if has_lazygit {
        report(&format!("CPU in {IDLE:?} idle"), own, "lazygit", idle(&mut first(&lazygit).1).0);
    }
    println!("{:<34}{drawn:>6} bytes, the clock included", "drawn while idle");
    respond(world, &mut pty);
}

fn idle(pty: &mut Pty) -> (Duration, usize) {
    settle(pty);
    let (before, drawn) = (cpu_time(pty), pty.received.len());
    thread::sleep(IDLE);
    let spent = cpu_time(pty) - before;
    pty.drain();
    (spent, pty.received.len() - drawn)
}

fn respond(world: &World, pty: &mut Pty) {
    // The first file in reading order is on screen, whatever the size of the change.
    let shown = pty.parser.screen().contents();
    let first = world.repo.join(&regex::regex!(r"│▸(\S+)").captures(&shown).unwrap()[1]);
    let text = fs::read_to_string(&first).unwrap();
    let mut time = |count: usize, act: &mut dyn FnMut(&mut Pty, usize)| {
        let round = |round| {
            thread::sleep(Duration::from_millis(80));
            pty.drain();
            let start = Instant::now();
            act(pty, round);
            start.elapsed()
        };
        percentile((0..count).map(round).collect(), 95)
    };
    let keys = ["G", "\x1b[5~", "[", "{", "k", "g", "\x1b[6~", "]", "}", "j"];
    let key = time(100, &mut |pty, round| {
        let before = pty.parser.screen().contents_formatted();
        pty.press(keys[round % keys.len()])
            .wait_until(|screen| screen.contents_formatted() != before);
    });
    let edit = time(21, &mut |pty, round| {
        world.write(&first, text.replacen("CHANGED", &format!("edit{round}x"), 1));
        pty.press("g").wait_for(&format!("edit{round}x"));
    });
    world.write(&first, text);
    let mut session = Session::lately(world, &world.repo, 0);
    let line = time(40, &mut |pty, round| {
        session.run(&format!("pytest -k run{round}x"), GREEN);
        pty.press(if round == 0 { "4g" } else { "g" }).wait_for(&format!("run{round}x"));
    });
    for (work, time) in [
        ("key to frame", key),
        ("one more edit to screen", edit),
        ("appended line to screen", line),
    ] {
        println!("{work:<34}{time:>10.1?}  at the 95th percentile");
    }
}

fn percentile(mut times: Vec<Duration>, share: usize) -> Duration {
    times.sort();
    times[times.len() * share / 100]
}

fn claims(options: &Options, scale: usize, rounds: usize) {
    let world = World::on_branch("work", &[]);
    let file = inputs::transcript(&world, options.transcripts.as_deref(), 200 * MB * scale);
    let line = format!("claims {}", file.display());
    let peer = if is_installed("jq") { "jq -c .type" } else { "wc -l" };
    let forget = || drop(fs::remove_dir_all(world.home.join("state")));
    let claims = || drop(world.dawnwatch(&line).output());
    let [cold, warm, theirs] = medians(
        rounds,
        [
            &mut || {
                forget();
                claims()
            },
            &mut || claims(),
            &mut || process::silently(&world, &format!("{peer} {}", file.display())),
        ],
    );
    report(&format!("claims on {} MB", 200 * scale), cold, peer, theirs);
    report("  again", warm, peer, theirs);
    forget();
    println!("{:<34}{:>6.0} MiB", "", peak_of_run(&mut world.dawnwatch(&line)));

    let file = inputs::transcript(&world, options.transcripts.as_deref(), 10 * MB * scale);
    // Outside a repository, the claims are all that the hook looks at.
    let call =
        json!({"session_id": "bench", "transcript_path": file, "cwd": world.home}).to_string();
    let [own, theirs] = medians(
        rounds,
        [&mut || drop(world.feed("hook stop", &call)), &mut || {
            process::silently(&world, &format!("{peer} {}", file.display()))
        }],
    );
    report(&format!("stop hook on {} MB", 10 * scale), own, peer, theirs);
}

/// Each of 20 agents makes `calls` calls to tools, which print `printed` bytes each.
fn night(calls: usize, printed: usize) {
    const PARTS: usize = 4;
    let world = World::on_branch("main", &[]);
    let roots: Vec<_> = (0..20).map(|tree| world.worktree(&format!("tree{tree}"))).collect();
    let mut sessions: Vec<_> =
        roots.iter().map(|root| Session::started(&world, root, NIGHT, "night")).collect();
    let mut pty = screen(&world, &[PROGRAM]);
    pty.wait_for("21 worktrees");
    let output = "a line that a tool printed, of no note\n".repeat(printed / 40);
    let peaks = (0..PARTS).map(|part| {
        for call in part * calls / PARTS..(part + 1) * calls / PARTS {
            for session in &mut sessions {
                inputs::work(&world, session, call, &output);
            }
            pty.drain();
        }
        settle(&mut pty);
        format!("{:.0}", peak_mib(&pty))
    });
    let peaks = peaks.collect::<Vec<_>>().join(", ");
    let read: u64 = sessions.iter().map(|session| session.path.metadata().unwrap().len()).sum();
    println!(
        "night of 20 × {calls} calls, {} MB: {peaks} MiB after each quarter",
        read / MB as u64
    );
}
