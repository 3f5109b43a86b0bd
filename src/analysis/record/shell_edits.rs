//! Files that a shell command plainly wrote. Such changes leave no edit record of their own.

use crate::{
    domain::{
        agent::transcript::Edit,
        path::{self, FileKind},
    },
    formats::shell::Command,
};

/// Formatters and version control are left out: they do not change what the code does, or do
/// not say which files they touched.
pub fn of(command: &Command, folder: &str) -> Vec<Edit> {
    let Some((program, arguments)) = command.argv.split_first() else { return Vec::new() };
    let in_place = |word: &String| regex::regex!(r"^(?:-\w*i|--in-place)").is_match(word);
    let operands = || arguments.iter().filter(|word| !word.starts_with('-'));
    let (files, written): (Vec<&String>, Vec<String>) = match program.as_str() {
        "sed" | "perl" if arguments.iter().any(in_place) => {
            let (files, script) = operands().partition(|word| is_source_file(word));
            (files, Vec::from_iter(script).into_iter().cloned().collect())
        }
        "rm" | "mv" => (operands().collect(), Vec::new()),
        "cp" => (operands().next_back().into_iter().collect(), Vec::new()),
        "cat" | "echo" | "printf" | "tee" => {
            let text = command.input.clone().unwrap_or_else(|| arguments.join(" "));
            let files = if program == "tee" {
                operands().collect()
            } else {
                command.writes.iter().collect()
            };
            (files, text.lines().map(str::to_owned).collect())
        }
        _ => return Vec::new(),
    };
    let edit = |file: &String| Edit {
        path: path::resolve(folder, file),
        removed: Vec::new(),
        added: written.clone(),
    };
    files.into_iter().filter(|file| !file.contains([' ', '$', '|'])).map(edit).collect()
}

fn is_source_file(word: &str) -> bool {
    FileKind::of(word).is_source() && !word.contains([' ', '$', '|'])
}
