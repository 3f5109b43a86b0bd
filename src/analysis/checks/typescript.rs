//! A type check of nothing, which `tsc` reports as a success.

use serde_json::Value;

use super::Read;
use crate::{
    domain::path::{file_name, resolve},
    formats::{shell::Script, tsconfig},
};

const DEEPEST_SCRIPT: usize = 4;

/// The config that names no file, if every `tsc` in `command` is pointed at such a one.
pub fn hollow_config(command: &str, read: Read) -> Option<String> {
    let mut configs = Vec::new();
    gather(command, "", read, DEEPEST_SCRIPT, &mut configs);
    let hollow = |config: Option<String>| config.filter(|path| tsconfig::is_hollow(path, read));
    configs.into_iter().map(hollow).collect::<Option<Vec<_>>>()?.pop()
}

/// One entry for each `tsc`, through the package's scripts. `None` is one that has work to do.
fn gather(
    command: &str,
    folder: &str,
    read: Read,
    depth: usize,
    configs: &mut Vec<Option<String>>,
) {
    for step in Script::parse_in(command, folder).commands {
        let (argv, folder) = (&step.argv, &step.setting.folder);
        if let Some(line) = script(argv, folder, read).filter(|_| depth > 0) {
            gather(&line, folder, read, depth - 1, configs);
        } else {
            let is_tsc = |word: &String| matches!(file_name(word), "tsc" | "vue-tsc" | "tsgo");
            let arguments = argv.iter().position(is_tsc).map(|start| &argv[start + 1..]);
            configs.extend(arguments.map(|arguments| config(arguments, folder)));
        }
    }
}

fn script(argv: &[String], folder: &str, read: Read) -> Option<String> {
    let (manager, rest) = argv.split_first()?;
    let name = rest.iter().find(|word| !word.starts_with('-') && !word.starts_with("run"))?;
    matches!(manager.as_str(), "npm" | "pnpm" | "yarn" | "bun").then_some(())?;
    let package: Value = serde_json::from_str(&read(&resolve(folder, "package.json"))?).ok()?;
    Some(package["scripts"][name].as_str()?.to_owned())
}

fn config(arguments: &[String], folder: &str) -> Option<String> {
    let has_work = |word: &String| {
        matches!(word.as_str(), "-b" | "--build") || word.ends_with(".ts") || word.ends_with(".tsx")
    };
    if arguments.iter().any(has_work) {
        return None;
    }
    let mut after_option =
        arguments.iter().skip_while(|word| !matches!(word.as_str(), "-p" | "--project"));
    let place = resolve(folder, after_option.nth(1).map_or(".", String::as_str));
    Some(if place.ends_with(".json") { place } else { resolve(&place, "tsconfig.json") })
}
