//! The calls of one function. There are no types to go by, so a call counts only where the name,
//! the imports and the receiver leave no doubt.

use rayon::prelude::*;

use super::{Codebase, File, Function};
use crate::{
    domain::{
        location::Location,
        path::{Ecosystem, FileKind},
    },
    syntax::{
        model::{Span, SymbolKind, Test, Visibility},
        words,
    },
};

/// A name that stands in more files is too common to follow.
const MOST_FILES: usize = 60;

pub struct Edge<'a> {
    pub caller: Function<'a>,
    pub call: Span,
    /// Whether it is a component's tag, and no call.
    pub is_markup: bool,
    /// Whether more than its name shows which function it calls.
    pub is_sure: bool,
}

impl Edge<'_> {
    pub fn at(&self) -> Location {
        self.caller.file.path.at(self.call.line)
    }
}

#[derive(Default)]
pub struct Uses<'a> {
    /// One for each calling function, the unchanged ones first.
    pub calls: Vec<Edge<'a>>,
    pub tests: Vec<(&'a File, &'a Test)>,
    /// Those of them of which more than a name shows it.
    pub sure_tests: Vec<(&'a File, &'a Test)>,
    /// The names of all functions in which its name so much as stands, and its aliases.
    pub leads: Vec<&'a str>,
    pub is_named_in_tests: bool,
}

impl Codebase {
    /// `None` if something else that it could be taken for has the same name.
    pub fn uses<'a>(&'a self, function: Function<'a>) -> Option<Uses<'a>> {
        let name = function.symbol.name.as_str();
        let files = self.naming(name, function.file);
        if files.len() > MOST_FILES
            || name.starts_with("__")
            || matches!(name, "constructor" | "main" | "new")
        {
            return None;
        }
        files.par_iter().for_each(|file| {
            file.source();
        });
        let defines = |file: &File| {
            let same_named = file
                .source()
                .symbols
                .iter()
                .filter(|symbol| symbol.name == name && symbol.kind == SymbolKind::Function);
            same_named.filter(|symbol| symbol.body.is_some()).count()
        };
        if files
            .iter()
            .filter(|file| file.path.kind() == FileKind::Code)
            .map(|file| defines(file))
            .sum::<usize>()
            != 1
        {
            return None;
        }
        let mut uses =
            Uses { is_named_in_tests: self.is_named_by_test_file(name), ..Uses::default() };
        for file in files {
            uses.note_mentions(function, file);
            // A test file may have a stand-in of the same name.
            if std::ptr::eq(file, function.file) || defines(file) == 0 {
                uses.note_calls(function, file);
            }
        }
        uses.calls.sort_by_key(|edge| edge.caller.is_changed());
        Some(uses)
    }
}

impl<'a> Uses<'a> {
    fn note_mentions(&mut self, function: Function<'a>, file: &'a File) {
        let (source, name) = (file.source(), function.symbol.name.as_str());
        for (index, mention) in
            source.references.iter().enumerate().filter(|(_, word)| source.text_of(**word) == name)
        {
            self.is_named_in_tests |= file.is_test_at(*mention);
            let around = source.functions().filter(|outer| outer.span.contains(*mention));
            self.leads.extend(around.map(|outer| outer.name.as_str()));
            let alias = source
                .references
                .get(index + 1)
                .filter(|_| source.text[mention.end..].starts_with(" as "));
            self.leads.extend(alias.map(|alias| source.text_of(*alias)));
        }
        self.leads.sort_unstable();
        self.leads.dedup();
    }

    fn note_calls(&mut self, function: Function<'a>, file: &'a File) {
        let (source, name) = (file.source(), function.symbol.name.as_str());
        let calls = source
            .calls
            .iter()
            .filter(|call| call.name() == name)
            .map(|call| (call.callee.as_str(), call.span, false));
        let is_tag = |word: &&Span| {
            source.text_of(**word) == name && source.text[..word.start].ends_with('<')
        };
        let tags = source
            .references
            .iter()
            .filter(|_| name.starts_with(char::is_uppercase) && file.path.ends_with('x'));
        for (callee, call, is_markup) in
            calls.chain(tags.filter(is_tag).map(|tag| (name, *tag, true)))
        {
            let caller = source.function_at(call).map(|symbol| Function { file, symbol });
            if !is_call_of(function, callee, file, caller) {
                continue;
            }
            let is_sure = is_surely_of(function, callee, file, caller);
            if let Some(test) = source.test_at(call) {
                let is_known = self.tests.iter().any(|(_, known)| std::ptr::eq(*known, test));
                self.tests.extend((!is_known).then_some((file, test)));
                self.sure_tests.extend((!is_known && is_sure).then_some((file, test)));
            } else if let Some(caller) =
                caller.filter(|caller| *caller != function && !file.is_test_at(call))
            {
                let is_known = self.calls.iter().any(|known| known.caller == caller);
                self.calls.extend((!is_known).then_some(Edge { caller, call, is_markup, is_sure }));
            }
        }
    }
}

/// For a call that may be of `function`: whether the file defines or imports it, or its type.
fn is_surely_of(function: Function, callee: &str, file: &File, caller: Option<Function>) -> bool {
    let (symbol, home) = (function.symbol, &function.file.path);
    let is_package_wide = matches!(Ecosystem::of(home), Some(Ecosystem::Go | Ecosystem::Jvm));
    let is_in_sight = |name: &str| {
        file.path == *home
            || (is_package_wide && file.path.folder() == home.folder())
            || file.source().imports.iter().any(|import| import.name == name)
    };
    match symbol.owner.as_deref().filter(|owner| !owner.is_empty()) {
        None => is_in_sight(callee.split(['.', ':']).next().unwrap_or(callee)),
        Some(owner) => {
            is_in_sight(owner) || caller.is_some_and(|caller| caller.symbol.owner == symbol.owner)
        }
    }
}

fn is_call_of(function: Function, callee: &str, file: &File, caller: Option<Function>) -> bool {
    let (symbol, source, home) = (function.symbol, file.source(), &function.file.path);
    let name = symbol.name.as_str();
    let receiver = callee.strip_suffix(name).unwrap_or_default().trim_end_matches(['.', ':']);
    let last = receiver.rsplit(['.', ':']).next().unwrap_or_default();
    let is_home = std::ptr::eq(file, function.file);
    let is_distinct = words::is_compound(name) && !words::is_everyday(name);
    let is_package_wide = matches!(Ecosystem::of(home), Some(Ecosystem::Go | Ecosystem::Jvm));
    let stem = home.file_name().split('.').next().unwrap_or_default();
    // An everyday name must be seen to come from this module, and not from a library.
    let imports = || {
        let mut own = source.imports.iter().filter(|import| import.name == name);
        own.any(|import| is_distinct || source.text_of(import.span).contains(stem))
    };
    let is_method_call =
        callee.len() > name.len() && callee[..callee.len() - name.len()].ends_with('.');
    match symbol.owner.as_deref().filter(|owner| !owner.is_empty()) {
        None if receiver.is_empty() => {
            is_home
                || imports()
                || (is_package_wide && file.path.folder() == home.folder())
                || (is_distinct && home.ends_with(".rs"))
        }
        None => {
            (last == stem || home.folder().rsplit('/').next() == Some(last))
                && !(is_method_call && home.ends_with(".rs"))
        }
        Some(owner)
            if matches!(receiver, "self" | "this" | "Self" | "cls")
                || (receiver.is_empty() && home.ends_with(".java")) =>
        {
            caller.is_some_and(|caller| caller.symbol.owner.as_deref() == Some(owner))
                || (is_distinct && !receiver.is_empty())
        }
        Some(owner) if last == owner => true,
        Some(_) if symbol.visibility == Visibility::File && !is_home => false,
        Some(owner) => {
            is_method_call
                && ((is_distinct && (!symbol.is_override || source.text.contains(owner)))
                    || last.replace('_', "").eq_ignore_ascii_case(owner))
        }
    }
}
