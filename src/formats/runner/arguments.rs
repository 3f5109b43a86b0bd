//! A command's words, sorted into flags with their values, and operands.

use super::tool::Role;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Argument<'a> {
    Operand(&'a str),
    /// `role` is `None` for a flag that is not listed.
    Flag {
        name: &'a str,
        role: Option<Role>,
        value: Option<&'a str>,
    },
}

/// Each argument, with the index of its first word.
pub fn read(
    words: &[String],
    role_of: impl Fn(&str) -> Option<Role>,
) -> impl Iterator<Item = (usize, Argument<'_>)> {
    let mut words = words.iter().map(String::as_str).enumerate().peekable();
    std::iter::from_fn(move || {
        let (index, word) = words.next()?;
        if !word.starts_with('-') {
            return Some((index, Argument::Operand(word)));
        }
        let (mut name, mut value) =
            word.split_once(['=', ':']).map_or((word, None), |(name, value)| (name, Some(value)));
        let mut role = role_of(name);
        // `-kslow`
        if role.is_none()
            && let Some((short, rest)) = word.split_at_checked(2)
            && let Some(found) = role_of(short).filter(|role| role.takes_value())
        {
            (name, value, role) = (short, Some(rest), Some(found));
        }
        if value.is_none() && role.is_some_and(Role::takes_value) {
            value = words.next_if(|(_, next)| !next.starts_with('-')).map(|(_, next)| next);
        }
        role = match value {
            Some("false") => role.filter(|role| role.takes_value()),
            Some(value) => role_of(&format!("{name}={value}")).or(role),
            None => role,
        };
        Some((index, Argument::Flag { name, role, value }))
    })
}
