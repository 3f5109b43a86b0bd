//! "Function names use snake_case", "Classes in `src/api/` must end with `Handler`"

use globset::Glob;
use regex::{Regex, regex};

use super::{
    sentence::Sentence,
    work::{Breach, Changed, Work},
};
use crate::{
    domain::path::FileKind,
    syntax::model::{SymbolKind, Visibility},
};

enum Form {
    Case(&'static str, &'static Regex),
    /// A glob, which stands for a prefix or a suffix too.
    Like(String),
}

pub fn check(sentence: &Sentence, work: &Work) -> Option<Vec<Breach>> {
    let kinds = regex!(
        r"^\W*(?:(?:all|every|each|new|name|the|public|exported|use \S+ for) )*(test files?|file(?:name)?s?|modules?|functions?|methods?|class(?:es)?|types?|structs?|tests?)\b"
    );
    let kind = kinds.captures(&sentence.prose)?.get(1)?;
    let is_one_rule =
        !regex!(r"[,(]|\b(?:and|or|for|that|which)\b").is_match(&sentence.prose[kind.end()..]);
    if !is_one_rule || sentence.is_qualified() || sentence.is_negative_before(sentence.prose.len())
    {
        return None;
    }
    let form = form(sentence)?;
    let places: Vec<_> =
        sentence.names_in(..).into_iter().filter(|name| name.contains('/')).collect();
    let is_for_exports = regex!("public|exported").is_match(&sentence.prose);
    let breaches = |file: &Changed| {
        let wrong = names(file, kind.as_str(), is_for_exports)
            .into_iter()
            .filter(|(name, _)| !form.fits(name));
        wrong
            .map(|(name, line)| file.breach(line, format!("`{name}` is not {}", form.describe())))
            .collect::<Vec<_>>()
    };
    Some(work.within(&places).flat_map(breaches).collect())
}

fn form(sentence: &Sentence) -> Option<Form> {
    let cases = [
        (
            regex!(r"(?i)\bsnake[_ -]?case"),
            Form::Case("snake_case", regex!(r"^_*[a-z\d]+(?:_+[a-z\d]+)*_*$")),
        ),
        (
            regex!(r"(?i)kebab[_ -]?case"),
            Form::Case("kebab-case", regex!(r"^[a-z\d]+(?:-[a-z\d]+)*$")),
        ),
        (
            regex!(r"(?i:pascal[_ -]?case|upper ?camel)|CamelCase"),
            Form::Case("PascalCase", regex!(r"^_*[A-Z][A-Za-z\d]*$")),
        ),
        (regex!(r"(?i)camel[_ -]?case"), Form::Case("camelCase", regex!(r"^_*[a-z][A-Za-z\d]*$"))),
    ];
    let mut named = cases.into_iter().filter(|(name, _)| name.is_match(sentence.text));
    if let Some((_, case)) = named.next() {
        return Some(case);
    }
    let how = regex!(r"\b(?:start|begin|prefix)|\b(end|suffix)|\b(named|match|pattern)")
        .captures(&sentence.prose)?;
    let affix = sentence.names_in(..).into_iter().rfind(|name| !name.contains('/'))?;
    let pattern = match (how.get(1), how.get(2)) {
        (_, Some(_)) => Some(regex!(r"<[^>]+>|\{[^}]+\}").replace_all(affix, "*").into_owned())
            .filter(|glob| glob.contains('*'))?,
        (Some(_), _) => format!("*{}", affix.trim_start_matches('*')),
        _ => format!("{}*", affix.trim_end_matches('*')),
    };
    Some(Form::Like(pattern))
}

impl Form {
    /// A file's name fits with or without its extension.
    fn fits(&self, name: &str) -> bool {
        let stem = name.split('.').next().unwrap_or(name);
        match self {
            Self::Case(_, form) => form.is_match(stem),
            Self::Like(glob) => Glob::new(glob)
                .map(|glob| glob.compile_matcher())
                .is_ok_and(|glob| glob.is_match(name) || glob.is_match(stem)),
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::Case(name, _) => (*name).to_owned(),
            Self::Like(glob) => format!("named like `{glob}`"),
        }
    }
}

/// The new names of a kind, each with its line. Those that a language fixes are left out.
fn names<'a>(file: &'a Changed, kind: &str, is_for_exports: bool) -> Vec<(&'a str, u32)> {
    let is_test_file = file.change.path.kind() == FileKind::Test;
    let symbols = |wanted| {
        let new = file
            .new_symbols()
            .filter(|symbol| symbol.kind == wanted && !symbol.is_override && !is_test_file);
        let own = new.filter(|symbol| {
            file.new.test_at(symbol.span).is_none()
                && (!is_for_exports || symbol.visibility == Visibility::Public)
        });
        own.map(|symbol| (symbol.name.as_str(), symbol.span.line)).collect()
    };
    let mut names: Vec<(&str, u32)> = match kind.trim_end_matches('s') {
        "function" | "method" => symbols(SymbolKind::Function),
        "cla" | "classe" | "type" | "struct" => symbols(SymbolKind::Type),
        "test" => {
            let new = file
                .new
                .tests
                .iter()
                .filter(|test| file.old.tests.iter().all(|old| old.name != test.name));
            new.map(|test| (test.name.as_str(), test.span.line)).collect()
        }
        files => Vec::from_iter(
            (file.is_new() && is_test_file == (files == "test file"))
                .then(|| (file.change.path.file_name(), 1)),
        ),
    };
    names.retain(|(name, _)| {
        !regex!(r"^(?:__\w+__|constructor|conftest|mod|index|main)(?:\.|$)").is_match(name)
    });
    names
}
