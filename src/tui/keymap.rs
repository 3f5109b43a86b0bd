//! What each key does. The help and the hint line are made from this one table.

use std::fmt;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use self::Key::{Char, Code, Ctrl};
use super::screens::ScreenName;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    Down,
    Up,
    PageDown,
    PageUp,
    First,
    Last,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Move(Motion),
    Sideways(Direction),
    Show(ScreenName),
    Screen(Direction),
    Worktree,
    Open,
    Back,
    Search,
    Match(Direction),
    Hunk(Direction),
    File(Direction),
    Tree,
    Filter,
    Attach,
    Base,
    Override,
    Dismiss,
    SendBack,
    Undo,
    Mark,
    MarkAll,
    Comment,
    Since,
    Edit,
    Transcript,
    Answer(usize),
    Callers,
    Verify,
    Compare,
    Export,
    Restore,
    NotRead,
    Help,
    Suspend,
    Quit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Char(char),
    Ctrl(char),
    Code(KeyCode),
}

/// One line of the help: related actions, each with its keys.
pub struct Entry {
    pub bindings: &'static [(Action, &'static [Key])],
    pub meaning: &'static str,
}

const fn entry(bindings: &'static [(Action, &'static [Key])], meaning: &'static str) -> Entry {
    Entry { bindings, meaning }
}

pub const KEYMAP: [(&str, &[Entry]); 4] = {
    use Action::*;
    use Direction::*;
    use KeyCode as K;
    use Motion::*;
    [
        (
            "Move",
            &[
                entry(
                    &[
                        (Show(ScreenName::Night), &[Char('1')]),
                        (Show(ScreenName::Findings), &[Char('2')]),
                        (Show(ScreenName::Diff), &[Char('3')]),
                        (Show(ScreenName::Checks), &[Char('4')]),
                        (Show(ScreenName::Quiz), &[Char('5')]),
                    ],
                    "go to a screen",
                ),
                entry(
                    &[(Screen(Forward), &[Code(K::Tab)]), (Screen(Backward), &[Code(K::BackTab)])],
                    "next, previous screen",
                ),
                entry(&[(Worktree, &[Char('w')])], "next worktree"),
                entry(
                    &[
                        (Move(Down), &[Char('j'), Code(K::Down)]),
                        (Move(Up), &[Char('k'), Code(K::Up)]),
                    ],
                    "down, up (or arrows)",
                ),
                entry(
                    &[
                        (Move(PageDown), &[Ctrl('d'), Code(K::PageDown)]),
                        (Move(PageUp), &[Ctrl('u'), Code(K::PageUp)]),
                    ],
                    "half a page",
                ),
                entry(
                    &[
                        (Move(First), &[Char('g'), Code(K::Home)]),
                        (Move(Last), &[Char('G'), Code(K::End)]),
                    ],
                    "first, last",
                ),
                entry(&[(Open, &[Code(K::Enter)]), (Back, &[Code(K::Esc)])], "open, go back"),
                entry(
                    &[
                        (Search, &[Char('/')]),
                        (Match(Forward), &[Char('n')]),
                        (Match(Backward), &[Char('N')]),
                    ],
                    "search, next, previous",
                ),
            ],
        ),
        (
            "Decide",
            &[
                entry(
                    &[(Override, &[Char('o')]), (Dismiss, &[Char('f')])],
                    "override, false alarm",
                ),
                entry(&[(SendBack, &[Char('s')]), (Undo, &[Char('u')])], "send back, undo"),
                entry(&[(Mark, &[Char(' ')])], "mark, reviewed or pin"),
                entry(&[(MarkAll, &[Char('*')]), (Filter, &[Char('r')])], "mark all shown, filter"),
                entry(
                    &[
                        (Answer(0), &[Char('a')]),
                        (Answer(1), &[Char('b')]),
                        (Answer(2), &[Char('c')]),
                        (Answer(3), &[Char('d')]),
                    ],
                    "answer; choose at a stop",
                ),
            ],
        ),
        (
            "Diff",
            &[
                entry(
                    &[(Hunk(Forward), &[Char(']')]), (Hunk(Backward), &[Char('[')])],
                    "next, previous hunk",
                ),
                entry(
                    &[(File(Forward), &[Char('}')]), (File(Backward), &[Char('{')])],
                    "next, previous file",
                ),
                entry(
                    &[
                        (Sideways(Backward), &[Char('h'), Code(K::Left)]),
                        (Sideways(Forward), &[Char('l'), Code(K::Right)]),
                    ],
                    "scroll sideways",
                ),
                entry(&[(Tree, &[Char('t')]), (Filter, &[Char('r')])], "file tree, requirements"),
                entry(
                    &[(Comment, &[Char('C')]), (Attach, &[Char('A')])],
                    "comment, attach the hunk",
                ),
                entry(&[(Since, &[Char('S')])], "changes since your review"),
                entry(&[(Base, &[Char('B')])], "choose the base"),
                entry(&[(Edit, &[Char('e')])], "open in $EDITOR"),
            ],
        ),
        (
            "More",
            &[
                entry(&[(Transcript, &[Char('v')])], "view the transcript there"),
                entry(
                    &[(Verify, &[Char('V')]), (Callers, &[Char('p')])],
                    "run checks; callers (quiz)",
                ),
                entry(
                    &[(Compare, &[Char('D')]), (Export, &[Char('y')]), (Restore, &[Char('R')])],
                    "diff, copy, restore a run",
                ),
                entry(&[(NotRead, &[Char('!')])], "what was not read"),
                entry(&[(Help, &[Char('?')])], "this help"),
                entry(&[(Quit, &[Char('q'), Ctrl('c')]), (Suspend, &[Ctrl('z')])], "quit, suspend"),
            ],
        ),
    ]
};

fn bindings() -> impl Iterator<Item = &'static (Action, &'static [Key])> {
    KEYMAP.iter().flat_map(|(_, entries)| *entries).flat_map(|entry| entry.bindings)
}

impl Key {
    pub fn of(event: KeyEvent) -> Self {
        match event.code {
            KeyCode::Char(letter) if event.modifiers.contains(KeyModifiers::CONTROL) => {
                Ctrl(letter)
            }
            KeyCode::Char(letter) => Char(letter),
            code => Code(code),
        }
    }

    pub fn action(self) -> Option<Action> {
        bindings().find(|(_, keys)| keys.contains(&self)).map(|(action, _)| *action)
    }
}

impl Action {
    /// Its first key, as people write it.
    pub fn key(self) -> String {
        let keys = bindings().find(|(action, _)| *action == self).map(|(_, keys)| keys);
        keys.and_then(|keys| keys.first()).map(Key::to_string).unwrap_or_default()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Char(' ') => f.write_str("space"),
            Char(letter) => write!(f, "{letter}"),
            Ctrl(letter) => write!(f, "^{letter}"),
            Code(KeyCode::Enter) => f.write_str("enter"),
            Code(KeyCode::BackTab) => f.write_str("⇧tab"),
            Code(code) => f.write_str(&code.to_string().to_lowercase()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_is_bound_twice() {
        for (action, keys) in bindings() {
            assert!(keys.iter().all(|key| key.action() == Some(*action)), "{action:?}");
        }
    }
}
