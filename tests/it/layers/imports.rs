//! Which file of `src` uses which.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use dawnwatch::system::files;
use regex::regex;

/// Each file's module, as in `review/code`, with its code less its comments and unit tests.
pub type Sources = BTreeMap<String, String>;
pub type Imports = BTreeMap<String, BTreeSet<String>>;

pub fn sources() -> Sources {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let all = files::list(&root, 9, &|_| false).files;
    let shipped = all.iter().filter_map(|path| {
        let file = files::display(path, &root);
        let module = file.strip_suffix(".rs")?.trim_end_matches("/mod");
        let text = fs::read_to_string(path).unwrap();
        let code = regex!(r"(?m)^#\[cfg\(test\)\]\n(?:#.*\n)*mod tests \{").split(&text).next()?;
        let code = regex!(r"(?m)^\s*//.*").replace_all(code, "").into_owned();
        (!module.ends_with("/tests") && !module.ends_with("/testing"))
            .then(|| (module.to_owned(), code))
    });
    shipped.collect()
}

/// What is only re-exported counts as used from the file that defines it.
pub fn imports(sources: &Sources) -> Imports {
    let mut reexports = BTreeMap::new();
    for (module, code) in sources {
        let trees = regex!(r"(?m)^pub\S* use ([^;]*);").captures_iter(code);
        for path in trees.flat_map(|tree| paths_in(&tree[1])) {
            let name = path.last().unwrap().clone();
            reexports
                .extend(resolve(sources, module, &path).map(|to| ((module.clone(), name), to)));
        }
    }
    let of_file = |(module, code): (&String, &String)| {
        let is_index = !code.contains("fn ");
        let code =
            regex!(r"(?m)^pub\S* use ([^;]*);").replace_all(code, if is_index { "" } else { "$0" });
        let trees = regex!(r"\b\w+::(?:\w+::)*(?:\{[^;]*|\w+)").find_iter(&code);
        let used = trees
            .flat_map(|tree| paths_in(tree.as_str()))
            .filter_map(|path| resolve(sources, module, &path));
        let defined = used.map(|item| {
            std::iter::successors(Some(item), |item| reexports.get(item).cloned()).last().unwrap().0
        });
        (module.clone(), defined.filter(|other| other != module).collect())
    };
    sources.iter().map(of_file).collect()
}

/// `a::{b, c::d}` is `a::b` and `a::c::d`.
fn paths_in(tree: &str) -> Vec<Vec<String>> {
    let (mut paths, mut path, mut depths) = (Vec::new(), Vec::new(), vec![0]);
    for token in regex!(r"\w+|[{},]").find_iter(tree).map(|token| token.as_str()).chain([","]) {
        match token {
            "{" => depths.push(path.len()),
            "," | "}" => {
                let depth = depths.last().copied().unwrap_or(0);
                paths.extend((path.len() > depth).then(|| path.clone()));
                depths.pop_if(|_| token == "}");
                path.truncate(depths.last().copied().unwrap_or(0));
            }
            name => path.push(name.to_owned()),
        }
    }
    paths
}

/// The file that a path leads to, and the item in it. `None` if it is not this crate's.
fn resolve(sources: &Sources, from: &str, path: &[String]) -> Option<(String, String)> {
    let mut module: Vec<&str> = from.split('/').collect();
    for (index, name) in path.iter().enumerate() {
        match name.as_str() {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            "self" => {}
            _ if sources.contains_key(&[&module[..], &[name]].concat().join("/")) => {
                module.push(name)
            }
            _ => return (index > 0).then(|| (module.join("/"), name.clone())),
        }
    }
    Some((module.join("/"), String::new()))
}

/// The files that can be reached from themselves.
pub fn in_circles(imports: &Imports) -> Vec<&str> {
    let is_in_circle = |start: &&String| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![*start]);
        while let Some(module) = pending.pop() {
            pending.extend(
                imports.get(module).into_iter().flatten().filter(|used| seen.insert(*used)),
            );
        }
        seen.contains(start)
    };
    imports.keys().filter(is_in_circle).map(String::as_str).collect()
}
