//! The cache never changes a result.

use std::{
    fs::{self, File},
    time::{Duration, SystemTime},
};

use crate::support::{
    session::{GREEN, RED, Session},
    world::World,
};

/// Enough to be worth keeping.
fn padding() -> String {
    (0..2_000).map(|index| format!("def step_{index}():\n    return {index}\n")).collect()
}

/// The findings, once the whole report has proved the same with the cache as it was, empty and full.
#[track_caller]
fn findings(world: &World) -> Vec<String> {
    let cache = world.home.join("state/cache");
    let as_it_was = world.json("check");
    fs::remove_dir_all(&cache).unwrap();
    assert_eq!(world.json("check"), as_it_was);
    assert!(fs::read_dir(cache).unwrap().count() > 0);
    assert_eq!(world.json("check"), as_it_was);
    world.findings("check")
}

#[test]
fn edits_commits_and_config_all_count() {
    let world = World::on_branch("work", &[("steps.py", &padding())]);
    let write = |end: &str| {
        world.write("steps.py", format!("{}def _last():\n    {end}\n_last()\n", padding()))
    };
    write("raise NotImplementedError");
    assert_eq!(findings(&world), ["stub"]);
    write("raise PermissionError(123)");
    assert_eq!(findings(&world), [""; 0]);
    write("raise NotImplementedError");
    world.commit("Begin the last step");
    assert_eq!(findings(&world), ["stub"]);
    world.write(world.home.join(".config/dawnwatch/config.toml"), "[rules.stub]\nseverity = 'low'");
    assert_eq!((findings(&world), world.run("check").status), (vec!["stub".to_owned()], 0));
}

#[test]
fn a_transcript_counts_as_it_is_after_an_append_or_an_edit() {
    let world = World::on_branch("work", &[]);
    let mut session = Session::new(&world);
    let path = session.path.clone();
    // One that was written a moment ago is not trusted to have changed its time.
    let settle = |minutes| {
        let time = SystemTime::now() - Duration::from_mins(minutes);
        File::options().append(true).open(&path).unwrap().set_modified(time).unwrap();
    };
    session.run("pytest", RED);
    for _ in 0..12 {
        session.run("cat steps.py", &padding());
    }
    session.finish("The tests pass.");
    settle(30);
    assert_eq!(findings(&world), ["claim-failed-run", "ended-red"]);

    let text = fs::read_to_string(&path).unwrap();
    session.prompt("Look again").run("pytest", GREEN).finish("Fixed.");
    settle(20);
    assert_eq!(findings(&world), ["claim-failed-run resolved", "ended-red resolved"]);

    let appended = fs::read_to_string(&path).unwrap().split_off(text.len());
    world.write(&path, text.replace("The tests pass.", "The tests fail.") + &appended);
    settle(10);
    assert_eq!(findings(&world), ["ended-red resolved", "history-rewritten"]);
}
