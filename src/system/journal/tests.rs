use std::fs;

use jiff::Timestamp;
use tempfile::TempDir;

use super::{salvage::Salvage, *};
use crate::domain::journal::entry::{Act, Via};

fn entry(number: usize) -> Entry {
    Entry {
        branch_id: None,
        time: Timestamp::UNIX_EPOCH,
        who: "dev".into(),
        via: Via::Script,
        worktree: "/srv/shop".into(),
        branch: format!("branch-{number}"),
        act: Act::Base { commit: None },
    }
}

fn entries(numbers: &[usize]) -> Vec<Entry> {
    numbers.iter().copied().map(entry).collect()
}

fn journal_of(count: usize) -> (TempDir, Journal) {
    let folder = TempDir::new().unwrap();
    let journal = Journal::new(folder.path());
    (0..count).for_each(|number| journal.append(None, &[entry(number)]).unwrap());
    (folder, journal)
}

#[test]
fn a_batch_that_is_torn_at_any_byte_is_set_aside_whole() {
    let (folder, journal) = journal_of(1);
    let (head, first) = (journal.chain().0.head(), fs::read(journal.path()).unwrap());
    let (batch, _) = head.extended_by(&entries(&[1, 2])).unwrap();
    journal.move_head(&head.announcing(&batch)).unwrap();
    for cut in 0..=batch.len() {
        fs::write(journal.path(), [&first, &batch[..cut]].concat()).unwrap();
        let contents = journal.read();
        assert_eq!((contents.entries, contents.damage), (entries(&[0]), None), "{cut}");
    }
    journal.append(None, &[entry(3)]).unwrap();
    assert_eq!(journal.read().entries, entries(&[0, 3]));
    assert!(fs::read(folder.path().join("journal.torn")).unwrap().starts_with(&batch));
}

#[test]
fn acknowledged_entries_that_are_cut_or_changed_at_any_byte_are_noticed() {
    let (_folder, journal) = journal_of(3);
    let whole = fs::read(journal.path()).unwrap();
    for at in 0..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= 1;
        for bytes in [&whole[..at], &changed] {
            fs::write(journal.path(), bytes).unwrap();
            let contents = journal.read();
            assert!(contents.damage.is_some_and(|damage| damage.decisive), "{at}");
            assert!(entries(&[0, 1, 2]).starts_with(&contents.entries), "{at}");
        }
    }
}

#[test]
fn only_what_a_hash_vouches_for_is_salvaged() {
    type Tamper = fn(&[&str]) -> String;
    let cases: [(Tamper, [&[usize]; 3]); 6] = [
        (|lines| lines.concat().replace("branch-2", "branch-9"), [&[0, 1], &[9], &[3, 4]]),
        (|lines| lines.concat().replace("branch-4", "branch-9"), [&[0, 1, 2, 3], &[9], &[]]),
        (|lines| [0, 1, 3, 4].map(|at| lines[at]).concat(), [&[0], &[1], &[3, 4]]),
        (|lines| [1, 0, 2, 3, 4].map(|at| lines[at]).concat(), [&[], &[1, 0], &[2, 3, 4]]),
        (|lines| lines[..3].concat(), [&[0, 1], &[2], &[]]),
        (|_| String::new(), [&[], &[], &[]]),
    ];
    for (tamper, expected) in cases {
        let (_folder, journal) = journal_of(5);
        let text = fs::read_to_string(journal.path()).unwrap();
        let tampered = tamper(&text.split_inclusive('\n').collect::<Vec<_>>());
        fs::write(journal.path(), &tampered).unwrap();
        assert!(journal.append(None, &[entry(7)]).unwrap_err().next_step.contains("recover"));

        let rebuilt = journal.rebuild(Timestamp::UNIX_EPOCH, |_| entries(&[8])).unwrap().unwrap();
        let [before, doubtful, after] = expected.map(entries);
        assert_eq!(rebuilt.salvage, Salvage { before, doubtful, after });
        assert_eq!(fs::read_to_string(rebuilt.set_aside.join("journal.jsonl")).unwrap(), tampered);
        journal.append(None, &[entry(7)]).unwrap();
        assert_eq!(journal.read().entries, entries(&[8, 7]));
    }
}

#[test]
fn a_newer_release_s_entry_is_not_damage_to_recover_from() {
    let (_folder, journal) = journal_of(1);
    let line = fs::read_to_string(journal.path()).unwrap().replace("BASE", "NOVEL");
    let mut head = journal.chain().0.head();
    head.hash = crate::domain::digest::Digest::of(&line);
    fs::write(journal.path(), &line).unwrap();
    journal.move_head(&head).unwrap();
    assert!(journal.read().damage.unwrap().why.ends_with("upgrade dawnwatch"));
    assert!(journal.rebuild(Timestamp::UNIX_EPOCH, |_| Vec::new()).is_err());
    assert_eq!(fs::read_to_string(journal.path()).unwrap(), line);
}

#[test]
fn a_reader_sees_whole_batches_and_no_damage_while_others_write() {
    let (_folder, journal) = journal_of(0);
    std::thread::scope(|scope| {
        let write = || (0..8).for_each(|_| journal.append(None, &entries(&[0, 1, 2])).unwrap());
        let writers: Vec<_> = (0..4).map(|_| scope.spawn(write)).collect();
        while !writers.iter().all(|writer| writer.is_finished()) {
            let contents = journal.read();
            assert_eq!((contents.entries.len() % 3, contents.damage), (0, None));
        }
    });
    assert_eq!(journal.read().entries, entries(&[0, 1, 2].repeat(32)));
}
