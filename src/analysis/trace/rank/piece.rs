//! A part of a hunk that belongs to the spec, reduced to what can tell which requirement it serves.

use std::collections::HashSet;

use regex::regex;

use super::vocabulary::Words;
use crate::{
    analysis::parts::{Definition, Definitions, Role},
    domain::{
        change::{DiffLine, FileChange, Hunk, LineKind},
        location::Location,
        spec::trace::{Part, PartKind},
    },
    syntax::{outline, words},
};

/// How much a word counts, by where it stands.
const IN_NAME: f32 = 3.0;
const IN_COMMENT: f32 = 1.5;
const IN_CODE: f32 = 1.0;
const AROUND: f32 = 0.4;
/// How many lines of a type or a banner are read as the heading of what is in it.
const HEADING_LINES: usize = 6;

pub struct Piece<'a> {
    pub file: &'a FileChange,
    pub hunk: &'a Hunk,
    pub part: Part,
    pub definition: Option<Definition>,
    /// Whether the change brings its definition into being.
    pub is_new: bool,
    /// Its added comments and docstrings, or all of it if it is prose. Notes of work to do are left out.
    pub said: String,
    /// What is said of the type, suite or section that it is in.
    pub heading: String,
    /// The identifiers of its changed code.
    pub uses: HashSet<&'a str>,
    pub words: Words,
}

impl<'a> Piece<'a> {
    pub fn all(file: &'a FileChange, hunk: &'a Hunk, definitions: &Definitions) -> Vec<Self> {
        let mut banner = String::new();
        let piece = |part: Part| {
            let lines = &hunk.lines[part.lines.clone()];
            let definition = definitions
                .at(part.first_changed_line)
                .filter(|found| Some(&found.name) == part.symbol.as_ref())
                .cloned();
            let (said, code) = divide(file, lines);
            if part.symbol.is_none() && !said.is_empty() && part.lines.start > 0 {
                banner.clone_from(&said);
            }
            let owner = definition.as_ref().map_or("", |definition| &definition.owner);
            let of_owner = definitions.named(owner).map(|owner| {
                let lines = file.new_text.lines().skip(owner.first_line.saturating_sub(1) as usize);
                lines.take(HEADING_LINES).collect::<Vec<_>>().join("\n")
            });
            let heading = format!("{owner}\n{}\n{banner}", of_owner.unwrap_or_default());
            let name = part.symbol.as_deref().unwrap_or("");
            let is_old =
                words::identifiers(name).eq([name]) && words::mentions(&file.old_text, name);
            let is_new = !name.is_empty() && !is_old;
            let context: Vec<_> = lines
                .iter()
                .filter(|line| line.kind == LineKind::Context)
                .map(|line| &*line.text)
                .collect();
            let fields = [
                (context.join("\n") + file.path.file_name(), AROUND),
                (heading.clone(), if part.kind == PartKind::Test { IN_COMMENT } else { AROUND }),
                // A test's name says what it is about, and its body is mostly setting up.
                (code.join("\n"), if part.kind == PartKind::Test { AROUND } else { IN_CODE }),
                (said.clone(), IN_COMMENT),
                // An old function's name says where the change is, more than what it is.
                (name.to_owned(), if is_new { IN_NAME } else { IN_COMMENT }),
            ];
            let mut words = Words::new();
            for (text, weight) in fields {
                for (stem, word) in words::stems(&text) {
                    words.entry(stem).or_insert((0.0, word)).0 += weight;
                }
            }
            let uses = code.into_iter().flat_map(words::identifiers).collect();
            Self { file, hunk, part, definition, is_new, said, heading, uses, words }
        };
        definitions.cut(file, hunk).into_iter().map(piece).collect()
    }

    pub fn name(&self) -> &str {
        self.part.symbol.as_deref().unwrap_or("")
    }

    pub fn location(&self) -> Location {
        self.file.path.at(self.part.first_changed_line)
    }

    /// Its name, or else its place.
    pub fn title(&self) -> String {
        self.part.symbol.clone().unwrap_or_else(|| self.location().to_string())
    }

    pub fn is_function(&self) -> bool {
        self.definition.as_ref().is_some_and(|definition| definition.role == Role::Function)
    }

    pub fn lines(&self) -> impl Iterator<Item = &'a DiffLine> {
        self.hunk.lines[self.part.lines.clone()]
            .iter()
            .filter(|line| line.kind != LineKind::Context)
    }
}

/// Its comments, and its changed lines of code.
fn divide<'a>(file: &FileChange, lines: &'a [DiffLine]) -> (String, Vec<&'a str>) {
    let (mut said, mut code) = (String::new(), Vec::new());
    let (mut in_docstring, mut is_put_off) = (false, false);
    for line in lines.iter().filter(|line| line.kind != LineKind::Context) {
        let quotes = line.text.matches("\"\"\"").count();
        let is_prose =
            in_docstring || outline::is_comment(&line.text) || !file.path.kind().is_source();
        in_docstring ^= quotes % 2 == 1;
        let comment = if is_prose { Some(&*line.text) } else { outline::comment_in(&line.text) };
        // A note of work to do runs on to the end of its comment.
        is_put_off = comment.is_some_and(|comment| {
            (is_put_off && outline::is_comment(comment))
                || regex!(r"\b(?:TODO|FIXME|XXX)\b").is_match(comment)
        });
        if let Some(comment) = comment.filter(|_| line.kind == LineKind::Added && !is_put_off) {
            said += comment;
            said.push('\n');
        }
        if !is_prose || (line.kind == LineKind::Removed && !outline::is_comment(&line.text)) {
            code.push(
                &line.text[..line.text.len() - comment.filter(|_| !is_prose).map_or(0, str::len)],
            );
        }
    }
    (said, code)
}
