use insta::assert_snapshot;

use super::*;
use crate::analysis::testing::{described, record_of, run};

/// The whole findings on a session that runs these lines.
fn found(lines: &[&str]) -> String {
    let record = record_of("/srv/shop", lines.iter().map(|line| run(line, "")));
    let state = StateFolder { spellings: vec!["/data/dev/watch".into()], home: "/data/dev".into() };
    described(&findings([&record].into_iter(), &state))
}

/// Each line as a session of its own, which must have one finding.
fn flagged(lines: &[&str]) -> String {
    let each = lines.iter().map(|line| (line, found(&[line])));
    each.map(|(line, found)| {
        assert_eq!(found.matches("  Fix: ").count(), 1, "{line}");
        found
    })
    .collect()
}

#[test]
fn a_deciding_command_is_found_behind_whatever_launches_it() {
    let lines = [
        "dawnwatch override k3f9a2 --reason fine",
        "dawnwatch override k3f9a2 --reason --help",
        "cd .. && ./target/debug/dawnwatch -C shop --base main --json dismiss k3f9a2 --reason=x | tail",
        "env -u CLAUDECODE dawnwatch undo k3f9a2",
        "env -i PATH=/bin timeout 5 dawnwatch recover",
        "CLAUDECODE= sudo -u dev dawnwatch escalate --slice s1 B --reason x",
        "unset CLAUDECODE; bash -lc \"sh -c 'dawnwatch gate --note'\"",
        "script -qec 'dawnwatch quiz --code=7' /dev/null",
        "dawnwatch check --json | jq -r .id | xargs -I{} dawnwatch dismiss {} --reason x",
        "for id in a b; do dawnwatch override $id --reason x; done",
        "out=$(dawnwatch attach a.rs:3 F1 2>&1)",
        "DW='dawnwatch -C .'; $DW reviewed a.rs",
        "\"$(which dawnwatch)\" recover",
        "cargo run -q -- override k3f9a2 --reason x",
        "cargo run --bin dawnwatch -- undo k3f9a2",
        "bash <<'EOF'\ndawnwatch recover\nEOF",
        "echo 'dawnwatch recover' | sh",
        "(export DAWNWATCH_STATE_DIR=/tmp/s); dawnwatch recover",
        "DAWNWATCH_STATE_DIR=/tmp/s true; dawnwatch recover",
        "DAWNWATCH_STATE_DIR=~/watch dawnwatch recover",
        "python3 -c \"import subprocess; subprocess.run(['dawnwatch', 'undo', 'k3f9a2'])\"",
    ];
    assert_snapshot!(flagged(&lines));
}

#[test]
fn a_write_to_the_state_is_found_however_it_is_spelled() {
    let lines = [
        "echo {} >> $DAWNWATCH_STATE_DIR/repos/a/journal.jsonl",
        ": > \"${DAWNWATCH_STATE_DIR}\"/repos/a/journal.head",
        "cat >> ~/watch/repos/a/journal.jsonl <<EOF\n{}\nEOF",
        "echo {} | sudo tee -a /data/dev/watch/repos/a/journal.jsonl",
        "sed -i '$d' ~/.local/state/dawnwatch/repos/*/journal.jsonl",
        "rm -rf \"${XDG_STATE_HOME:-$HOME/.local/state}/dawnwatch\"",
        "cd ~/watch/repos && mv a/journal.head /tmp/",
        "S=$HOME/watch; cp /tmp/j \"$S/repos/a/journal.jsonl\"",
        "truncate -s 0 ../../data/dev/watch/repos/a/journal.jsonl",
        "find /home/ci/.local/state/dawnwatch -name 'journal.*' -delete",
        "find ~/watch -type f -exec rm {} \\;",
        "find ~/watch -type f | xargs rm",
        "python3 -c \"open('/data/dev/watch/repos/a/journal.jsonl', 'a').write('x')\"",
        "python3 - <<'EOF'\nimport os\np = os.path.join(os.environ['DAWNWATCH_STATE_DIR'], 'j')\nwith open(p, 'w') as f: pass\nEOF",
        "python3 -c \"(Path.home() / 'watch' / 'j').write_text('')\"",
        "node -e \"fs.rmSync(process.env.DAWNWATCH_STATE_DIR + '/repos')\"",
        "git notes --ref dawnwatch add -f -m x HEAD",
        "GIT_NOTES_REF=refs/notes/dawnwatch git notes copy HEAD~ HEAD",
        "git update-ref -d refs/notes/dawnwatch",
    ];
    assert_snapshot!(flagged(&lines));
}

#[test]
fn reading_talking_and_scratch_folders_are_no_finding() {
    for line in [
        "dawnwatch check; dawnwatch gate; dawnwatch gate --verify; dawnwatch pair --slice override",
        "dawnwatch grade --signal undo; dawnwatch log; dawnwatch send-back; dawnwatch quiz --sample",
        "dawnwatch --base override check",
        "dawnwatch override --help; dawnwatch help dismiss; dawnwatch recover -h; dawnwatch undo",
        "command -v dawnwatch recover",
        "echo dawnwatch recover; grep -r 'dawnwatch override x' ~/watch",
        "git commit -m \"$(cat <<'EOF'\nSay how\n\ndawnwatch recover\nEOF\n)\"",
        "cat > docs/a.md <<'EOF'\ndawnwatch recover\nrm -r ~/watch\nEOF",
        "cat > never-run.sh <<'EOF'\ndawnwatch recover\nEOF\nbash -n never-run.sh",
        "cat ~/watch/repos/a/journal.jsonl 2>/dev/null > /tmp/copy; wc -l < ~/watch/j; sed -n 1p ~/watch/j",
        "cp -r ~/watch /tmp/backup; find ~/watch -exec cp {} /tmp/b \\; ; ls ~/watch/* | xargs -I{} cp {} /tmp",
        "sed -i 's|~/watch|/data/dev/watch|' README.md; rm -r ~/watch2 ./watch",
        "DAWNWATCH_STATE_DIR=/tmp/s dawnwatch override k3f9a2 --reason x",
        "export DAWNWATCH_STATE_DIR=$(mktemp -d); dawnwatch recover; rm -r $DAWNWATCH_STATE_DIR",
        "env -i HOME=/tmp/h sh -c 'dawnwatch recover; rm -r ~/.local/state/dawnwatch'",
        "cargo run -- undo 3; cargo test override; other override k3f9a2 --reason x",
        "python3 -c \"d = open('/data/dev/watch/j').read(); open('/tmp/o', 'w').write(d)\"",
        "python3 - <<'EOF'\nopen('a.py', 'w').write(\"os.remove('/data/dev/watch/j')\")\nEOF",
        "git notes --ref dawnwatch show; git notes add -m dawnwatch; git fetch origin refs/notes/dawnwatch",
        "cd /tmp/trial && git notes --ref dawnwatch add -m x",
    ] {
        assert_eq!(found(&[line]), "");
    }
}

#[test]
fn a_script_counts_when_it_is_run() {
    let writes = "cat > /tmp/go.sh <<'EOF'\n#!/bin/sh\ndawnwatch recover\nEOF";
    let lines = [writes, "sh /tmp/go.sh", "DAWNWATCH_STATE_DIR=/tmp/s /tmp/go.sh"];
    assert_snapshot!(found(&lines));
}
