//! "Reuse `format_money` from `src/money.py`", "Do not use `eval`"

use regex::regex;

use super::{
    sentence::{Sentence, is_place},
    work::{Breach, Changed, Work},
};
use crate::domain::path::FileKind;

pub fn check(sentence: &Sentence, work: &Work) -> Option<Vec<Breach>> {
    if regex!(r"^\W*(?:do not|don't|never) (?:reimplement|re-implement|duplicate|rewrite)(?: it| them)?\W*$").is_match(&sentence.prose) {
        // It only stresses the clause before it.
        return Some(Vec::new());
    }
    let verb = regex!(r"\b(?:re-?use|use|call|extend)s?(?: the| our)?(?: existing| shared)? #")
        .find(&sentence.prose)?;
    let other = regex!(r"\b(?:instead of|rather than|not)\b")
        .find_at(&sentence.prose, verb.end())
        .map(|word| word.start());
    let symbols = |names: Vec<&str>| -> Vec<String> {
        let names = names
            .into_iter()
            .filter(|name| !is_place(name))
            .map(|name| name.split('(').next().unwrap_or(name));
        names.filter(|name| regex!(r"^[\w.:!]+$").is_match(name)).map(str::to_owned).collect()
    };
    let named = symbols(sentence.names_in(verb.start()..other.unwrap_or(usize::MAX)));
    if named.is_empty() || sentence.is_qualified() {
        return None;
    }
    let (wanted, banned) = match sentence.is_negative_before(verb.start()) {
        true => (Vec::new(), named),
        false => (named, other.map(|at| symbols(sentence.names_in(at..))).unwrap_or_default()),
    };
    let places = sentence.places_in(..verb.start());
    let files: Vec<_> =
        work.within(&places).filter(|file| file.change.path.kind() == FileKind::Code).collect();
    let mut breaches = Vec::new();
    for name in &banned {
        breaches.extend(files.iter().flat_map(|file| {
            uses(file, name).map(|line| file.breach(line, format!("it uses `{name}`")))
        }));
    }
    for name in &wanted {
        let own_name = name.rsplit(['.', ':']).next().unwrap_or(name);
        let copies = files.iter().flat_map(|file| {
            let copies = file.new_symbols().filter(|symbol| symbol.name == own_name);
            copies.map(|symbol| {
                file.breach(symbol.span.line, format!("it defines `{own_name}` anew"))
            })
        });
        breaches.extend(copies);
        if files.iter().all(|file| uses(file, own_name).next().is_none()) {
            let largest = files.iter().max_by_key(|file| file.change.size.added)?;
            breaches.push(largest.breach(
                largest.added_lines().next().map_or(1, |line| line.line),
                format!("no changed code uses `{name}`"),
            ));
        }
    }
    Some(breaches)
}

/// The added lines on which `name` stands as code.
fn uses<'a>(file: &'a Changed, name: &'a str) -> impl Iterator<Item = u32> + 'a {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let has_it = move |code: &str| {
        code.match_indices(name).any(|(at, _)| {
            !code[..at].ends_with(is_word) && !code[at + name.len()..].starts_with(is_word)
        })
    };
    file.added_lines().filter(move |line| has_it(file.new.code_of(*line))).map(|line| line.line)
}
