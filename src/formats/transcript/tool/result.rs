//! What a shell tool gave back: a JSON object, or text that may open or close with a status.

use regex::regex;

use super::input::Input;
use crate::domain::agent::transcript::Exit;

pub fn read(result: &str) -> (String, Exit) {
    let fields = Input::new(result);
    let streams: Vec<_> =
        ["output", "stdout", "stderr"].iter().filter_map(|key| fields.text(&[key])).collect();
    let status = fields.number(&["exitcode", "returncode", "exitstatus", "commandexitcode"]);
    if !streams.is_empty() || status.is_some() {
        return (streams.join("\n"), status.map_or(Exit::Unknown, Exit::from_code));
    }
    let stated = regex!(
        r"(?i)^\W*(?:\w+ )?(?:exit|exited with|return)[ _]?(?:code|status)[:= ]+(-?\d+)\W*$"
    );
    let mut lines = result.trim().lines();
    let status = [lines.next(), lines.next_back()]
        .into_iter()
        .find_map(|line| stated.captures(line?)?[1].parse().ok());
    (result.to_owned(), status.map_or(Exit::Unknown, Exit::from_code))
}
