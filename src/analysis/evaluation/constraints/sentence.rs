//! One clause of a constraint, with the names and places in it.

use regex::regex;

use crate::domain::path::Ecosystem;

pub struct Sentence<'a> {
    pub(super) text: &'a str,
    /// In lower case, with each name blanked by `#`. Offsets are those of the text.
    pub(super) prose: String,
    /// Code spans and bare paths, each with its offset.
    pub(super) names: Vec<(usize, &'a str)>,
}

impl<'a> Sentence<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let (mut prose, mut names) = (text.to_ascii_lowercase(), Vec::new());
        for found in
            regex!(r"`[^`]+`|[\w.@*-]+(?:/[\w.@*-]+)*/(?:\s|$|[,.])|[\w.@*-]+(?:/[\w.@*-]+)+")
                .find_iter(text)
        {
            let name = found.as_str().trim_matches(['`', ' ']).trim_end_matches([',', '.']);
            if name != "and/or" {
                prose.replace_range(
                    found.start()..found.start() + found.as_str().trim_end().len(),
                    &"#".repeat(found.as_str().trim_end().len()),
                );
                names.push((found.start(), name));
            }
        }
        Self { text, prose, names }
    }

    pub(super) fn names_in(&self, range: impl std::ops::RangeBounds<usize>) -> Vec<&'a str> {
        self.names.iter().filter(|(at, _)| range.contains(at)).map(|(_, name)| *name).collect()
    }

    pub(super) fn places_in(&self, range: impl std::ops::RangeBounds<usize>) -> Vec<&'a str> {
        self.names_in(range).into_iter().filter(|name| is_place(name)).collect()
    }

    pub(super) fn is_negative_before(&self, offset: usize) -> bool {
        regex!(r"\b(?:not?|never|nothing|none|cannot|avoid|without)\b|n['’]t\b")
            .is_match(&self.prose[..offset])
    }

    /// An exception or a condition takes a reader to apply.
    pub(super) fn is_qualified(&self) -> bool {
        regex!(
            r"\b(?:except|unless|other than|apart from|outside|only if|if|when|where possible)\b"
        )
        .is_match(&self.prose)
    }
}

pub fn is_place(name: &str) -> bool {
    !name.contains(' ')
        && (name.contains('/')
            || Ecosystem::of(name).is_some()
            || name.ends_with(".json")
            || name.ends_with(".toml"))
}
