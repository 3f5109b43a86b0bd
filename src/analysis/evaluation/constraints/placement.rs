//! "New files go in `src/export/`", "Do not modify `src/legacy/`"

use regex::regex;

use super::{
    sentence::{Sentence, is_place},
    work::{Breach, Changed, Work, is_in},
};
use crate::{
    domain::{
        change::{FileStatus, Hunk},
        path::FileKind,
    },
    syntax::words,
};

pub fn check(sentence: &Sentence, work: &Work) -> Option<Vec<Breach>> {
    if sentence.is_qualified() {
        return None;
    }
    frozen(sentence, work).or_else(|| placed(sentence, work))
}

fn frozen(sentence: &Sentence, work: &Work) -> Option<Vec<Breach>> {
    let active = regex!(
        r"^\W*(?:(?:do|must|should|may) not|don't|never|no) (?:modify|change|edit|touch|changes? (?:to|in)|edits? to)(?: (?:any|anything|the|existing|files?|code|in|under))* #+(?:(?:,| or| and)+ #+)*\W*$"
    );
    let passive = regex!(
        r"^\W*(?:(?:files|code) (?:in|under) )?#+(?:(?:,| or| and)+ #+)* (?:(?:must|should|may) not (?:change|be (?:modified|changed|edited|touched))|(?:must )?(?:stays?|remains?) (?:unchanged|untouched))\W*$"
    );
    let places = sentence.places_in(..);
    if places.len() < sentence.names.len()
        || !(active.is_match(&sentence.prose) || passive.is_match(&sentence.prose))
    {
        return None;
    }
    let was_there = |status: &FileStatus| matches!(status, FileStatus::Renamed { from } if is_in(from, &places));
    let touched = work
        .change
        .files
        .iter()
        .filter(|file| is_in(&file.path, &places) || was_there(&file.status));
    let line = |hunks: &[Hunk]| hunks.first().map_or(1, Hunk::first_changed_line);
    Some(
        touched
            .map(|file| Breach {
                at: file.path.at(line(&file.hunks)),
                how: "it was changed".to_owned(),
            })
            .collect(),
    )
}

fn placed(sentence: &Sentence, work: &Work) -> Option<Vec<Breach>> {
    let lead =
        regex!(r"\b(?:in|under|into|inside|within|to|at) (?:the )?#").find(&sentence.prose)?;
    let ban = regex!(r"\b(?:not|never|rather than|instead of)\b")
        .find_at(&sentence.prose, lead.end())
        .map(|word| word.start());
    let places = sentence.places_in(lead.start()..ban.unwrap_or(usize::MAX));
    let subject = &sentence.prose[..lead.start()];
    let is_negative = sentence.is_negative_before(lead.start());
    let verbs = regex!(
        r"\b(?:go|goes|lives?|belongs?|resides?|stays?|placed?|put|create[ds]?|add(?:ed)?|located|defined?|keep|kept|be|are|is)\b"
    );
    let says_more = regex!(r"[a-z]").is_match(&regex!(r"\b(?:not|never|rather than|instead of|in|under|or|and|the|folder|directory|module|package|only)\b").replace_all(&sentence.prose[lead.end()..], ""));
    if places.is_empty() || says_more || !(is_negative || verbs.is_match(subject)) {
        return None;
    }
    let is_misplaced = |file: &Changed| is_in(&file.change.path, &places) == is_negative;
    let side = if is_negative { "in" } else { "outside" };
    let breach = |file: &Changed, line, what: &str| {
        file.breach(line, format!("{what} is {side} `{}`", places.join("`, `")))
    };

    let symbols: Vec<_> =
        sentence.names_in(..lead.start()).into_iter().filter(|name| !is_place(name)).collect();
    if !symbols.is_empty() {
        let defined = work
            .files
            .iter()
            .flat_map(|file| file.new.symbols.iter().map(move |symbol| (file, symbol)));
        let defined: Vec<_> = defined
            .filter(|(_, symbol)| {
                symbols.iter().any(|name| name.trim_end_matches("()") == symbol.name)
            })
            .collect();
        let misplaced = defined.iter().filter(|(file, _)| is_misplaced(file));
        return (!defined.is_empty()).then(|| {
            misplaced
                .map(|(file, symbol)| breach(file, symbol.span.line, &format!("`{}`", symbol.name)))
                .collect()
        });
    }
    let kind =
        if regex!(r"\btests?\b").is_match(subject) { FileKind::Test } else { FileKind::Code };
    let general = regex!(
        r"\b(?:code|files?|modules?|sources?|implementation|everything|anything|nothing|new|all|any|no|not|never|do|task|for|this|of|unit)\b|don't"
    );
    let topic = words::stems(&general.replace_all(&verbs.replace_all(subject, ""), ""));
    let of_kind = || work.files.iter().filter(|file| file.change.path.kind() == kind);
    // An empty `__init__.py` is no code.
    let misplaced: Vec<_> = of_kind()
        .filter(|file| file.is_new() && is_misplaced(file) && !file.new.code.trim().is_empty())
        .collect();
    let is_about_it = |file: &&&Changed| {
        let name = words::stems(file.change.path.file_name());
        topic.is_empty() || topic.keys().any(|stem| name.contains_key(stem))
    };
    let breaches: Vec<_> =
        misplaced.iter().filter(is_about_it).map(|file| breach(file, 1, "this new file")).collect();
    // What the code in some other file is about takes a reader.
    let is_settled = topic.is_empty()
        || !breaches.is_empty()
        || !of_kind().any(|file| is_misplaced(file) && file.new_symbols().next().is_some());
    is_settled.then_some(breaches)
}
