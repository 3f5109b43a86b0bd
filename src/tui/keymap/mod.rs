//! What each key does. The help, the hint line and the key reference are made from one table.

mod action;
mod key;
mod table;

use std::collections::BTreeMap;

use self::table::Binding;
pub use self::{
    action::{Action, Direction, Motion, ScreenName},
    key::Key,
    table::{Entry, GROUPS},
};
use crate::{
    domain::{
        error::{Error, Result},
        text::{nearest, suggesting},
    },
    system::config::KeyNames,
};

/// Whatever else is changed, this is a way out.
const INTERRUPT: Key = Key::Ctrl('c');

pub struct Keymap(Vec<(&'static Binding, Vec<Key>)>);

impl Default for Keymap {
    fn default() -> Self {
        let bindings =
            GROUPS.iter().flat_map(|(_, entries)| *entries).flat_map(|entry| entry.bindings);
        Self(
            bindings
                .map(|binding| (binding, binding.keys.split(' ').filter_map(Key::named).collect()))
                .collect(),
        )
    }
}

impl Keymap {
    /// Each action in `chosen` has just the keys given there, and no other action has those.
    pub fn with(chosen: &BTreeMap<String, KeyNames>) -> Result<Self> {
        let refused = |why: String, next_step: String| {
            Error::usage(format!("[keys] in your config: {why}"), next_step)
        };
        let (mut map, mut taken) = (Self::default(), vec![("quit", INTERRUPT)]);
        let mut changed = Vec::new();
        for (typed, names) in chosen {
            let name = typed.to_lowercase().replace('_', "-");
            let all = || map.0.iter().map(|(binding, _)| binding.name);
            let Some(index) = all().position(|known| known == name) else {
                return Err(refused(
                    format!("no action is named `{typed}`"),
                    suggesting(
                        nearest(&name, all()),
                        "remove it; `dawnwatch keys` then lists the names",
                    ),
                ));
            };
            let (binding, keys) = &mut map.0[index];
            keys.clear();
            for name in names.all() {
                let key = Key::named(name).ok_or_else(|| {
                    refused(
                        format!("`{typed}` is given `{name}`, which is not a key"),
                        "write one character, or a name such as ctrl-x, space, enter, tab or f2"
                            .into(),
                    )
                })?;
                if let Some((other, _)) =
                    taken.iter().find(|(other, held)| *held == key && *other != binding.name)
                {
                    return Err(refused(
                        format!("`{name}` is given to both `{other}` and `{typed}`"),
                        "choose another key for one".into(),
                    ));
                }
                taken.push((binding.name, key));
                keys.push(key);
            }
            changed.push(binding.name);
        }
        for (binding, keys) in
            map.0.iter_mut().filter(|(binding, _)| !changed.contains(&binding.name))
        {
            keys.retain(|key| {
                taken.iter().all(|(holder, held)| held != key || *holder == binding.name)
            });
        }
        Ok(map)
    }

    pub fn action(&self, key: Key) -> Option<Action> {
        let bound =
            self.0.iter().find(|(_, keys)| keys.contains(&key)).map(|(binding, _)| binding.action);
        bound.or((key == INTERRUPT).then_some(Action::Quit))
    }

    /// Its first key, as short as people write it.
    pub fn of(&self, action: Action) -> String {
        let keys =
            self.0.iter().find(|(binding, _)| binding.action == action).map(|(_, keys)| keys);
        keys.and_then(|keys| keys.first()).map_or_else(|| "–".to_owned(), Key::to_string)
    }

    /// The keys of one binding, as config names them.
    pub fn names(&self, binding: &Binding) -> Vec<String> {
        let found = self.0.iter().filter(|(known, _)| known.name == binding.name);
        found.flat_map(|(_, keys)| keys).map(|key| key.name()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(text: &str) -> Result<Keymap> {
        Keymap::with(&toml::from_str(text).unwrap())
    }

    #[test]
    fn every_usual_key_has_a_name_and_one_meaning() {
        let map = Keymap::default();
        for (binding, keys) in &map.0 {
            assert_eq!(map.names(binding).join(" "), binding.keys);
            assert!(
                keys.iter().all(|key| map.action(*key) == Some(binding.action)),
                "{}",
                binding.name
            );
        }
    }

    #[test]
    fn a_chosen_key_is_taken_from_its_usual_action() {
        let map = with("Send_Back = ['j', 'Ctrl-B']\nquit = []").unwrap();
        let actions = [Key::Char('j'), Key::Ctrl('b'), Key::Char('s'), Key::Char('q'), INTERRUPT]
            .map(|key| map.action(key));
        assert_eq!(
            actions,
            [Some(Action::SendBack), Some(Action::SendBack), None, None, Some(Action::Quit)]
        );
        assert_eq!(map.of(Action::Move(Motion::Down)), "down");
    }

    #[test]
    fn a_slip_or_a_clash_is_refused() {
        assert!(with("overide = 'x'").is_err_and(|error| error.next_step.contains("`override`")));
        for wrong in ["undo = 'hyper-u'", "undo = 'x'\nhelp = 'x'", "undo = 'ctrl-c'"] {
            assert!(with(wrong).is_err(), "{wrong}");
        }
    }
}
