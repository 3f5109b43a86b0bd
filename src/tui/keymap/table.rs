//! Every action, with its name in config and its usual keys.

use super::action::{Action, Action::*, Direction::*, Motion::*, ScreenName};

pub struct Binding {
    pub action: Action,
    pub name: &'static str,
    /// Separated by spaces.
    pub(super) keys: &'static str,
}

/// One line of the help: related actions.
pub struct Entry {
    pub meaning: &'static str,
    pub bindings: &'static [Binding],
}

const fn bind(action: Action, name: &'static str, keys: &'static str) -> Binding {
    Binding { action, name, keys }
}

const fn entry(meaning: &'static str, bindings: &'static [Binding]) -> Entry {
    Entry { meaning, bindings }
}

#[rustfmt::skip]
pub const GROUPS: [(&str, &[Entry]); 5] = [
    ("Move", &[
        entry("go to a screen", &[
            bind(Show(ScreenName::Night), "night", "1"),
            bind(Show(ScreenName::Findings), "findings", "2"),
            bind(Show(ScreenName::Diff), "diff", "3"),
            bind(Show(ScreenName::Checks), "checks", "4"),
            bind(Show(ScreenName::Quiz), "quiz", "5"),
            bind(Show(ScreenName::Merge), "merge", "6"),
        ]),
        entry("next, previous screen", &[
            bind(Screen(Forward), "next-screen", "tab"),
            bind(Screen(Backward), "previous-screen", "shift-tab"),
        ]),
        entry("next worktree", &[bind(Worktree, "next-worktree", "w")]),
        entry("down, up", &[bind(Move(Down), "down", "j down"), bind(Move(Up), "up", "k up")]),
        entry("half a page", &[
            bind(Move(PageDown), "page-down", "ctrl-d page-down"),
            bind(Move(PageUp), "page-up", "ctrl-u page-up"),
        ]),
        entry("first, last", &[
            bind(Move(First), "first", "g home"),
            bind(Move(Last), "last", "G end"),
        ]),
        entry("open, go back", &[bind(Open, "open", "enter"), bind(Back, "back", "esc")]),
        entry("search, next, previous", &[
            bind(Search, "search", "/"),
            bind(Match(Forward), "next-match", "n"),
            bind(Match(Backward), "previous-match", "N"),
        ]),
    ]),
    ("Decide", &[
        entry("override, false alarm", &[
            bind(Override, "override", "o"),
            bind(Dismiss, "dismiss", "f"),
        ]),
        entry("send back, to agent, undo", &[
            bind(SendBack, "send-back", "s"),
            bind(SendToAgent, "send-to-agent", "x"),
            bind(Undo, "undo", "u"),
        ]),
        entry("mark, reviewed or pin", &[bind(Mark, "mark", "space")]),
        entry("mark all shown, or a file", &[bind(MarkAll, "mark-all", "*")]),
        entry("write the receipt", &[bind(Receipt, "write-receipt", "M")]),
        entry("answer; choose at a stop", &[
            bind(Answer(0), "answer-a", "a"),
            bind(Answer(1), "answer-b", "b"),
            bind(Answer(2), "answer-c", "c"),
            bind(Answer(3), "answer-d", "d"),
        ]),
    ]),
    ("Diff", &[
        entry("next, previous hunk", &[
            bind(Hunk(Forward), "next-hunk", "]"),
            bind(Hunk(Backward), "previous-hunk", "["),
        ]),
        entry("next, previous file", &[
            bind(File(Forward), "next-file", "}"),
            bind(File(Backward), "previous-file", "{"),
        ]),
        entry("next, previous commit", &[
            bind(Commit(Forward), "next-commit", ">"),
            bind(Commit(Backward), "previous-commit", "<"),
        ]),
        entry("file tree, filter", &[bind(Tree, "file-tree", "t"), bind(Filter, "filter", "r")]),
        entry("select lines, comment", &[
            bind(Select, "select-lines", "m"),
            bind(Comment, "comment", "C"),
        ]),
        entry("attach, confirm, untraced", &[
            bind(Attach, "attach", "A"),
            bind(Confirm, "confirm", "K"),
            bind(NextUntraced, "next-untraced", "U"),
        ]),
        entry("changes since your review", &[bind(Since, "since-review", "S")]),
        entry("choose the base", &[bind(Base, "choose-base", "B")]),
        entry("open in $EDITOR", &[bind(Edit, "edit", "e")]),
        entry("copy it, copy its place", &[
            bind(Export, "copy", "y"),
            bind(CopyPlace, "copy-place", "Y"),
        ]),
    ]),
    ("View", &[
        entry("side by side, wrap lines", &[
            bind(SideBySide, "side-by-side", "|"),
            bind(Wrap, "wrap", "W"),
        ]),
        entry("more, less context", &[
            bind(Context(Forward), "more-context", "+ ="),
            bind(Context(Backward), "less-context", "-"),
        ]),
        entry("ignore white space, fold", &[
            bind(Whitespace, "ignore-whitespace", "I"),
            bind(Fold, "fold", "z"),
        ]),
        entry("reading or path order", &[bind(Order, "file-order", "O")]),
        entry("scroll sideways", &[
            bind(Sideways(Backward), "left", "h left"),
            bind(Sideways(Forward), "right", "l right"),
        ]),
        entry("choose a theme", &[bind(Theme, "theme", "T")]),
    ]),
    ("More", &[
        entry("view the transcript there", &[bind(Transcript, "transcript", "v")]),
        entry("checks, proof; callers", &[
            bind(Verify, "run-checks", "V"),
            bind(Prove, "prove", "P"),
            bind(Callers, "callers", "p"),
        ]),
        entry("diff, restore a run", &[
            bind(Compare, "compare-runs", "D"),
            bind(Restore, "restore-run", "R"),
        ]),
        entry("what was not read, help", &[
            bind(NotRead, "not-read", "!"),
            bind(Help, "help", "?"),
        ]),
        entry("quit, suspend", &[
            bind(Quit, "quit", "q ctrl-c"),
            bind(Suspend, "suspend", "ctrl-z"),
        ]),
    ]),
];
