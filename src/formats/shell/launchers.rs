//! Programs that only run the rest of their line.

use regex::regex;

use super::{
    command::Command,
    options::{operands, searched},
};

/// Each with its options that take a value.
const LAUNCHERS: [(&str, &str); 15] = [
    ("env", "-u --unset -C --chdir"),
    ("sudo", "-u --user -g --group -D"),
    ("doas", "-u"),
    ("xargs", "-I -n -L -P -d -a -s -E"),
    ("timeout", "-s --signal -k --kill-after"),
    ("gtimeout", "-s --signal -k --kill-after"),
    ("nice", "-n"),
    ("stdbuf", "-i -o -e"),
    ("time", "-f -o"),
    ("exec", "-a"),
    ("command", ""),
    ("nohup", ""),
    ("setsid", ""),
    ("unbuffer", ""),
    ("busybox", ""),
];

/// Takes the first launcher off `command`, with its effect, and returns whether there was one.
/// `feeder` is piped into it.
pub fn strip(command: &mut Command, feeder: Option<&Command>) -> bool {
    let launcher = LAUNCHERS.into_iter().find(|(name, _)| *name == command.program());
    let only_asks = matches!(command.argv.get(1).map(String::as_str), Some("-v" | "-V"));
    let Some((name, with_value)) = launcher.filter(|(name, _)| !(*name == "command" && only_asks))
    else {
        return false;
    };
    let mut words = std::mem::take(&mut command.argv).into_iter().skip(1).peekable();
    let is_own = |word: &String| regex!(r"^(?:-|\w+=|[\d.]+[smhd]?$)").is_match(word);
    while let Some(word) = words.next_if(is_own) {
        let value = with_value.split(' ').any(|option| option == word).then(|| words.next());
        let setting = &mut command.setting;
        match (name, word.as_str(), value.flatten(), word.split_once('=')) {
            ("env", "-u" | "--unset", Some(variable), _) => setting.set(&variable, String::new()),
            ("env", "-C" | "--chdir", Some(folder), _) => setting.folder = setting.path(&folder),
            (.., Some((variable, value))) => setting.set(variable, value.to_owned()),
            _ => {}
        }
    }
    command.argv = words.collect();
    if let Some(feeder) = feeder.filter(|_| name == "xargs") {
        feed(&mut command.argv, feeder);
    }
    true
}

/// What `xargs` is fed goes in place of the first `{}`, or else at the end.
fn feed(argv: &mut Vec<String>, feeder: &Command) {
    let arguments = feeder.arguments();
    let fed = match feeder.program() {
        "find" => searched(&arguments),
        "ls" | "echo" => operands(&arguments, ""),
        _ => Vec::new(),
    };
    let place = argv.iter().position(|word| word == "{}");
    let place = place.map_or(argv.len()..argv.len(), |index| index..index + 1);
    argv.splice(place, fed.into_iter().map(str::to_owned));
}
