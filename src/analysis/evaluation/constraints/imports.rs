//! "Code in `src/export/` must not import from `src/ui/`"

use regex::regex;

use super::{
    sentence::Sentence,
    work::{Breach, Changed, Work, is_in},
};
use crate::{
    domain::path::{Ecosystem, FileKind, resolve},
    syntax::model::Span,
};

pub fn check(sentence: &Sentence, work: &Work) -> Option<Vec<Breach>> {
    let verb = regex!(r"\b(?:import(?:s|ed|ing)?|depend(?:s|ency|encies)? (?:on|upon))\b")
        .find(&sentence.prose)?;
    let (mut inside, mut banned) =
        (sentence.names_in(..verb.start()), sentence.names_in(verb.end()..));
    let after = &sentence.prose[verb.end()..];
    if verb.as_str() == "imported" {
        (inside, banned) = (banned, inside);
    } else if let Some(place) =
        regex!(r"# (?:in|into|inside|within) ").find(after).filter(|_| inside.is_empty())
    {
        let split = verb.end() + place.end();
        (inside, banned) = (sentence.names_in(split..), sentence.names_in(..split));
    }
    let subject = &sentence.prose[..verb.start()];
    let is_everything = regex!(r"^\W*(?:(?:the|new|any|this|task|code|files?|must|should|may|do|does|not?|never|nothing|don't)\b\W*)*$").is_match(subject);
    let is_clear =
        sentence.is_negative_before(verb.start()) && !sentence.is_qualified() && !banned.is_empty();
    if !is_clear || (inside.is_empty() && !is_everything) {
        return None;
    }
    let files = work.within(&inside).filter(|file| !is_in(&file.change.path, &banned));
    // Tests reach into whatever they test, unless the constraint is about them.
    let files =
        files.filter(|file| !inside.is_empty() || file.change.path.kind() != FileKind::Test);
    Some(files.flat_map(|file| breaches(file, &banned)).collect())
}

fn breaches(file: &Changed, banned: &[&str]) -> Vec<Breach> {
    let breach = |line: Span| {
        let code = file.new.uncommented_of(line);
        let statement = file
            .new
            .imports
            .iter()
            .find(|import| (import.span.line..=import.span.last_line).contains(&line.line));
        let reached =
            modules(file, code, statement.map(|import| file.new.uncommented_of(import.span)));
        // In a statement of several lines, the one that names it is the one to show.
        let hit = banned.iter().find(|name| {
            reached.iter().any(|module| reaches(module, name))
                && segments(name).last().is_some_and(|last| {
                    code.replace('-', "_").contains(last) || code.contains("./")
                })
        })?;
        Some(file.breach(line.line, format!("it imports from `{hit}`: {}", code.trim())))
    };
    file.added_lines().filter_map(breach).collect()
}

/// What a line imports, each as the parts of its path.
fn modules(file: &Changed, line: &str, statement: Option<&str>) -> Vec<Vec<String>> {
    let folder = file.change.path.folder();
    let ecosystem = Ecosystem::of(&file.change.path);
    if ecosystem == Some(Ecosystem::JavaScript) {
        let specifiers =
            regex!(r#"(?:\bfrom|\bimport|\brequire)\s*\(?\s*["']([^"']+)["']"#).captures_iter(line);
        let path = |name: &str| {
            if name.starts_with('.') { resolve(folder, name) } else { name.to_owned() }
        };
        return specifiers.map(|found| segments(&path(&found[1]))).collect();
    }
    if let Some(found) = regex!(r"^\s*from\s+(\.*)([\w.]*)\s+import\b(.*)").captures(line) {
        let start = if found[1].is_empty() {
            String::new()
        } else {
            resolve(folder, &"../".repeat(found[1].len() - 1))
        };
        let names = found[3]
            .split(',')
            .map(|name| name.trim_matches([' ', '(', ')']).split(' ').next().unwrap_or(""));
        return names.map(|name| segments(&format!("{start}/{}/{name}", &found[2]))).collect();
    }
    let is_import =
        regex!(r"^\s*(?:pub(?:\(\w+\))? )?(?:import|use|using|require|#include)\b").is_match(line);
    match statement.or(is_import.then_some(line)) {
        Some(statement) => vec![segments(statement)],
        None => regex!(r"\b(?:crate|super)(?:::\w+)+")
            .find_iter(line)
            .map(|path| segments(path.as_str()))
            .collect(),
    }
}

/// Less the folders that only hold the sources, and a file's extension.
fn segments(path: &str) -> Vec<String> {
    let path = regex!(r"\.(?:py|rs|go|java|[cm]?[jt]sx?)$|^(?:\./)?(?:src/main/\w+|src|lib)/")
        .replace_all(path, "");
    regex!(r"[\w-]+").find_iter(&path).map(|part| part.as_str().replace('-', "_")).collect()
}

fn reaches(module: &[String], banned: &str) -> bool {
    let wanted = segments(banned);
    !wanted.is_empty() && module.windows(wanted.len()).any(|part| part == wanted)
}
