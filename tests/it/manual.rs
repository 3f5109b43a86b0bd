//! The examples in the docs, and the manuals that the binary writes.

use std::{fs, path::Path};

use dawnwatch::system::files;
use regex::regex;

use dawnwatch::domain::findings::rule::{Lifetime, Rule};

use crate::support::{
    pty::Pty,
    session::{RED, Session},
    world::World,
};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<(String, String)> {
    let root = Path::new(ROOT);
    let all = files::list(&root.join("docs"), 0, &|_| false)
        .files
        .into_iter()
        .chain([root.join("README.md")]);
    all.map(|path| (files::display(&path, root), fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced =
        regex!(r"(?ms)^```(\w+)\n(.*?)^```$").captures_iter(page).map(|found| found.extract().1);
    fenced.filter(|[tag, _]| *tag == language).map(|[_, text]| text).collect()
}

/// With something for each example to act on, and a remote.
fn shop() -> World {
    let config = (".dawnwatch.toml", "[checks]\ntests = 'echo === 2 passed in 0.1s ==='\n");
    let world = World::on_branch("refunds", &[config]);
    world.write(
        "src/refund.py",
        (0..30)
            .map(|step| format!("def step_{step}(x):\n    return x + {step}\n"))
            .collect::<String>()
            + "# TODO: round\n",
    );
    world.commit("Refunds");
    world.git("update-ref refs/remotes/origin/main main");
    world
}

#[test]
fn every_command_in_the_docs_runs() {
    let mut ran = 0;
    for (name, page) in pages() {
        let lines: Vec<_> = blocks(&page, "sh")
            .into_iter()
            .flat_map(str::lines)
            .filter_map(|line| line.strip_prefix("dawnwatch "))
            .collect();
        let Some(world) = lines.first().map(|_| shop()) else { continue };
        for line in lines {
            let mut line = regex!(r" +[#|>].*").replace(line, "").replace("origin/refunds", "HEAD");
            // These stand for ids that only the reader's own findings have.
            if let Some(ids) = regex!("k3f9(?: 7hq2)?").find(&line) {
                Session::new(&world).prompt("Go").run("pytest", RED).finish("All tests pass.");
                line.replace_range(
                    ids.range(),
                    world.json("check")["findings"][0]["id"].as_str().unwrap(),
                );
            }
            if line.contains("--follow") || line.contains("--clipboard") {
                let words = shlex::split(&line).unwrap();
                let arguments: Vec<_> = words.iter().map(String::as_str).collect();
                Pty::dawnwatch(&world, &arguments).wait_until(|screen| {
                    !screen.contents().trim().is_empty() && !screen.contents().contains("error")
                });
            } else {
                let outcome = world.run(&line);
                assert!(
                    matches!(outcome.status, 0 | 1 | 3),
                    "{name}: dawnwatch {line}\n{}{}",
                    outcome.stdout,
                    outcome.stderr
                );
            }
            ran += 1;
        }
    }
    assert!(ran > 20);
}

#[test]
fn every_setting_in_the_docs_loads() {
    let world = shop();
    world.write(".lsa/features/refunds/requirements.md", "- F1 Refunds are capped.\n");
    let mut loaded = 0;
    for (name, page) in pages() {
        // The others are a theme, and Codex's own settings.
        for settings in blocks(&page, "toml")
            .into_iter()
            .filter(|text| !text.contains("extends") && name != "docs/trust.md")
        {
            world.write("../example.toml", settings);
            let outcome = world.run("keys --config ../example.toml");
            assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""), "{name}: {settings}");
            loaded += 1;
        }
    }
    assert!(loaded > 5);
}

#[test]
fn every_link_in_the_docs_leads_somewhere() {
    let slug = |heading: &str| {
        regex!(r"[^\w\- ]")
            .replace_all(&heading.trim_start_matches('#').trim().to_lowercase(), "")
            .replace(' ', "-")
    };
    for (name, page) in pages() {
        for link in regex!(r"\]\(([^):#]*)(?:#([^)]*))?\)").captures_iter(&page) {
            let own = Path::new(ROOT).join(&name);
            let file = if link[1].is_empty() { own } else { own.with_file_name(&link[1]) };
            let has = |anchor: regex::Match| {
                fs::read_to_string(&file)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && slug(line) == anchor.as_str())
            };
            assert!(
                link[1].contains("screenshots/") || file.exists() && link.get(2).is_none_or(has),
                "{name}: {}",
                &link[0]
            );
        }
    }
}

#[test]
fn the_key_reference_is_what_the_binary_prints() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/keys.md")).unwrap();
    assert_eq!(blocks(&page, "text"), [World::unborn().run("keys").stdout]);
}

#[test]
fn completions_and_the_man_page_know_every_command() {
    let world = World::unborn();
    for line in
        ["completions bash", "completions Zsh", "completions fish", "completions powershell", "man"]
    {
        let text = world.run(line).stdout;
        assert!(
            ["doctor", "uncomment", "transcript"].iter().all(|word| text.contains(word)),
            "{line}"
        );
    }
    world.run("man --dir ../man");
    assert!(
        fs::read_to_string(world.home.join("man/dawnwatch-gate.1")).unwrap().contains("receipt")
    );
}

#[test]
fn the_recipe_for_ci_passes_a_clear_change_or_a_receipt_and_no_other() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/merging.md")).unwrap();
    let script = blocks(&page, "yaml")[0].split("run: |").nth(1).unwrap();
    let script =
        script.replace(" dawnwatch gate", &format!(" '{}' gate", env!("CARGO_BIN_EXE_dawnwatch")));
    let world = World::on_branch("work", &[]);
    let passes = || {
        let mut job = world.command("sh");
        job.args(["-ec", &script])
            .env("TARGET", "main")
            .env("DAWNWATCH_STATE_DIR", world.home.join("ci"));
        job.output().unwrap().status.success()
    };
    world.write("a.py", "rate = 1\n");
    world.commit("Sound");
    assert!(passes());
    world.write("a.py", "def refund(order):\n    raise NotImplementedError\n");
    world.commit("Stub");
    assert!(!passes());
    world.run("override --rule stub --reason Later");
    world.run("gate --note");
    assert!(passes());
}

/// `INSTA_UPDATE=always` writes it, as it does the snapshots.
#[test]
fn the_table_of_rules_is_made_from_the_rules() {
    const HEAD: &str =
        "| Rule | Severity | Lens | Ends with | What it asks for |\n|---|---|---|---|---|\n";
    let row = |rule: &Rule| {
        let end = match rule.lifetime() {
            Lifetime::WhileCodeStays => "an edit",
            Lifetime::UntilPass => "a pass",
            Lifetime::UntilDecided => "a decision",
        };
        let (severity, lens) = (rule.usual_severity(), rule.lens().name());
        format!("| `{rule}` | {severity} | {lens} | {end} | {} |\n", rule.statement())
    };
    let path = Path::new(ROOT).join("docs/rules.md");
    let page = fs::read_to_string(&path).unwrap();
    let (before, table) = page.split_once(HEAD).unwrap();
    let (rows, after) =
        (Rule::ALL.iter().map(row).collect::<String>(), table.split_once("\n\n").unwrap().1);
    let current = format!("{before}{HEAD}{rows}\n{after}");
    if std::env::var("INSTA_UPDATE").is_ok_and(|when| when == "always") {
        return fs::write(path, current).unwrap();
    }
    assert_eq!(page, current);
}
