//! TOML as people type it: in other letter case, with `-` for `_`, or under a title.

use regex::regex;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, MapAccess, Visitor,
};
use toml::{
    Spanned,
    de::{DeString, DeTable, DeValue, ValueDeserializer},
};

use crate::domain::{
    error::{Error, Result},
    text::{nearest, suggesting},
};

/// A struct with a field renamed to this gets its unknown keys there, as a table.
const REST: &str = "*";

type Entry<'a> = (Spanned<DeString<'a>>, Spanned<DeValue<'a>>);

/// `name` is how a message refers to the file.
pub fn parse<T: DeserializeOwned>(text: &str, name: &str, next_step: &str) -> Result<T> {
    let text = without_title(text);
    let read = || {
        let table = DeTable::parse(&text)?;
        T::deserialize(Value(Spanned::new(table.span(), DeValue::Table(table.into_inner()))))
    };
    read().map_err(|Mistake { message, offset, meant }| {
        let line = text.bytes().take(offset.unwrap_or(0)).filter(|byte| *byte == b'\n').count() + 1;
        Error::usage(format!("{name}, line {line}: {message}"), suggesting(meant, next_step))
    })
}

/// Blanks the prose and underlines above the first setting, so that lines keep their numbers.
fn without_title(text: &str) -> String {
    let heading = regex!(r#"^\s*(?:#.*|[=-]{3,}|\p{L}[^=\[\]"':]*:?)?\s*$"#);
    let mut lines = text.split_inclusive('\n').peekable();
    let mut blank = String::new();
    while text.contains('=') && lines.next_if(|line| heading.is_match(line)).is_some() {
        blank.push('\n');
    }
    blank + &lines.collect::<String>()
}

/// Spells each key as the field that it stands for. A second spelling of one setting is unknown.
fn respelled<'a>(mut table: DeTable<'a>, fields: &[&'static str]) -> DeTable<'a> {
    let plain = |name: &str| name.to_lowercase().replace(['-', '_'], "");
    let is_field = |key: &str| key != REST && fields.contains(&key);
    let typed: Vec<_> = table.keys().filter(|key| !is_field(key.get_ref())).cloned().collect();
    for key in typed {
        let Some(value) = table.remove(&key) else { continue };
        let named = |name: &'static str| Spanned::new(key.span(), name.into());
        let field =
            fields.iter().find(|field| is_field(field) && plain(field) == plain(key.get_ref()));
        let unknown = match field {
            Some(field) => merge(&mut table, (named(field), value)),
            None => Some(value),
        };
        match unknown {
            Some(value) if fields.contains(&REST) => {
                let rest = DeValue::Table([(key.clone(), value)].into_iter().collect());
                merge(&mut table, (named(REST), Spanned::new(key.span(), rest)));
            }
            unknown => table.extend(unknown.map(|value| (key, value))),
        }
    }
    table
}

/// Joins two tables of one name, as in `[Checks]` and `[checks.server]`. A value that clashes with
/// another comes back.
fn merge<'a>(table: &mut DeTable<'a>, (key, value): Entry<'a>) -> Option<Spanned<DeValue<'a>>> {
    match (table.get_mut(&key).map(Spanned::get_mut), value.get_ref()) {
        (None, _) => table.insert(key, value),
        (Some(DeValue::Table(known)), DeValue::Table(more)) => {
            more.clone().into_iter().find_map(|entry| merge(known, entry)).map(|_| value)
        }
        _ => Some(value),
    }
}

/// Only a struct's keys are respelled. Those of a map are the user's data: paths, rule ids.
struct Value<'a>(Spanned<DeValue<'a>>);

impl<'a> Deserializer<'a> for Value<'a> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        Ok(ValueDeserializer::from(self.0).deserialize_any(visitor)?)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_some(self)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        self.deserialize_struct("", &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        let DeValue::Table(table) = self.0.get_ref() else { return self.deserialize_any(visitor) };
        visitor.visit_map(Entries(respelled(table.clone(), fields).into_iter().rev().collect()))
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct enum identifier ignored_any
    }
}

/// Those still to read, the next one last.
struct Entries<'a>(Vec<Entry<'a>>);

impl<'a> MapAccess<'a> for Entries<'a> {
    type Error = Mistake;

    fn next_key_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mistake> {
        let Some((key, _)) = self.0.last() else { return Ok(None) };
        let read = seed.deserialize(de::value::StrDeserializer::new(key.get_ref()));
        read.map(Some).map_err(|mistake: Mistake| mistake.at(key.span().start))
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Mistake> {
        let (_, value) = self.0.pop().ok_or_else(|| Mistake::custom("a value is missing"))?;
        let offset = value.span().start;
        seed.deserialize(Value(value)).map_err(|mistake| mistake.at(offset))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Mistake {
    message: String,
    offset: Option<usize>,
    meant: Option<&'static str>,
}

impl Mistake {
    fn at(self, offset: usize) -> Self {
        Self { offset: self.offset.or(Some(offset)), ..self }
    }
}

impl From<toml::de::Error> for Mistake {
    fn from(error: toml::de::Error) -> Self {
        Self { offset: error.span().map(|span| span.start), ..Self::custom(error.message()) }
    }
}

impl de::Error for Mistake {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self { message: message.to_string(), offset: None, meant: None }
    }

    fn unknown_field(typed: &str, fields: &'static [&'static str]) -> Self {
        let message = de::value::Error::unknown_field(typed, fields);
        Self { meant: nearest(typed, fields.iter().copied()), ..Self::custom(message) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        theme: String,
        time_limit: u8,
    }

    fn read(text: &str) -> Result<Sample> {
        parse(text, "a.toml", "fix it")
    }

    #[test]
    fn case_dashes_and_a_title_change_nothing_and_values_are_left_alone() {
        let typed = "\r\nMy settings\r\n===\r\n\r\nTHEME = 'Theme'\r\n\"Time-Limit\" = 3\r\n";
        assert_eq!(read(typed).unwrap(), Sample { theme: "Theme".into(), time_limit: 3 });
    }

    #[test]
    fn a_slip_gets_a_suggestion_and_a_broken_setting_is_no_title() {
        let error = read("Title\ntime_limit = 3\nthme = 'a'").unwrap_err();
        assert!(
            error.message.starts_with("a.toml, line 3")
                && error.next_step.starts_with("did you mean `theme`?")
        );
        assert_eq!(read("volume = 3").unwrap_err().next_step, "fix it");
        for broken in ["theme: dark\ntime_limit = 3", "theme 'dark'\ntime_limit = 3", "theme dark"]
        {
            assert!(read(broken).unwrap_err().message.starts_with("a.toml, line 1"), "{broken}");
        }
    }
}
