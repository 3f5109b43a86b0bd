//! What earlier releases stored must open whole. The samples are never rewritten: a new version of
//! a format gets a sample of its own.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use dawnwatch::{
    domain::{
        checks::{baseline::Known, observed::Observed},
        digest::Digest,
        journal::entry::Act,
    },
    system::{
        files,
        state::{RepoState, Sessions, links::Links, outbox::Letter},
    },
};

use crate::support::world::World;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

#[test]
fn a_state_folder_of_version_1_opens_whole() {
    let (world, sample) = (World::unborn(), fixture("state-v1"));
    for file in files::list(&sample, 9, &|_| false).files {
        world.write(world.home.join(file.strip_prefix(&sample).unwrap()), fs::read(&file).unwrap());
    }
    let root = Path::new("/srv/shop");
    let state = RepoState::new(&world.home, "shop", &root.join(".git"));
    let (journal, store) = (state.journal().read(), state.store(root));
    assert_eq!((journal.entries.len(), journal.damage), (29, None));
    let events: BTreeSet<_> =
        journal.entries.iter().map(|entry| serde_json::json!(entry)["event"].to_string()).collect();
    assert_eq!(events.len(), 17);
    for entry in &journal.entries {
        match &entry.act {
            Act::Verify(run) => {
                state.record::<Observed>(run.observed).unwrap();
                let tree = serde_json::json!(store.tree(run.tree).unwrap());
                let content: Digest =
                    serde_json::from_value(tree["files"]["src/basket.py"]["content"].clone())
                        .unwrap();
                assert!(fs::read_to_string(store.file(content)).unwrap().contains("> 20"));
            }
            Act::Baseline(mark) => {
                assert!(state.record::<Known>(mark.issues).unwrap().issues.is_empty())
            }
            Act::Grade(grading) => {
                let run = store.run(grading.content, "echo === 2 passed in 0.1s ===").unwrap();
                assert!(run.output.contains("2 passed"));
            }
            _ => {}
        }
    }
    assert_eq!(state.quizzes()[0].quiz.questions.len(), 5);
    assert!(
        state.kept_checkpoints(root)[0].1.as_ref().unwrap().text.starts_with("# Checkpoint: one")
    );
    assert_eq!(state.known_worktrees().all()[0].name, "side");
    assert_eq!(state.notebook(root).notes().map(|note| note.lines.len()).collect::<Vec<_>>(), [1]);
    assert!(state.last_looked().is_some());
    let sessions = Sessions::new(&world.home);
    assert_eq!(
        (sessions.stops("night").refused, sessions.ask("night").unwrap().why.as_str()),
        (1, "Needs permission")
    );
}

#[test]
fn a_receipt_of_version_1_still_holds_and_its_finding_keeps_its_id() {
    let world = World::on_branch("work", &[]);
    world.write("a.py", "def refund(order):\n    raise NotImplementedError\n");
    world.commit("Stub");
    assert_eq!(
        world.json(&format!("gate --verify --receipt '{}'", fixture("receipt-v1.json").display()))
            ["holds"],
        true
    );
    assert_eq!(world.json("check")["findings"][0]["id"], "xs7a42tx");
}

#[test]
fn a_link_and_a_place_of_version_1_open_whole() {
    let stored = Links { folder: fixture("links-v1") }.read();
    let [link] = stored.links.as_slice() else { panic!("{stored:?}") };
    assert_eq!((&*link.branch, link.findings.len(), link.commit.is_some()), ("work", 2, true));

    let world = World::on_branch("work", &[]);
    world.write(
        "../state/repos/shop-0/repository.json",
        fs::read(fixture("repository-v1.json")).unwrap(),
    );
    assert!(world.run("log").stdout.contains("repos/shop-0/journal.jsonl"));
}

#[test]
fn a_proof_of_version_1_opens_whole() {
    let journal = dawnwatch::system::journal::Journal::new(&fixture("proof-v1")).read();
    let [Act::Prove(proof)] =
        journal.entries.iter().map(|entry| &entry.act).collect::<Vec<_>>()[..]
    else {
        panic!("{:?}", journal.damage)
    };
    assert_eq!(
        (proof.to_string().as_str(), proof.findings.len()),
        ("5 of 7 parts held by tests", 2)
    );
    assert_eq!((proof.parts[0].tests.len(), proof.parts[0].passing.len()), (1, 4));
}

#[test]
fn a_sent_review_of_version_1_opens_whole() {
    let letter: Letter = dawnwatch::system::versioned::load(&fixture("letter-v1.json")).unwrap();
    assert_eq!((&*letter.branch, letter.findings.len()), ("discount", 1));
    assert!(letter.text.starts_with(&letter.id.line()));
}
