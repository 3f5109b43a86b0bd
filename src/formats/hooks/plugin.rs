//! A file of our own that calls the stop hook, for an agent whose hooks are JavaScript.

use regex::regex;

const OPENING: &str =
    "// Written by `dawnwatch hook install`. `dawnwatch hook uninstall` removes it.\n";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Plugin {
    OpenCode,
    Pi,
}

impl Plugin {
    /// What is to stand in place of `old`: the plugin that starts `program`, or nothing.
    pub fn text(self, old: &str, program: Option<&str>) -> Result<String, String> {
        if !old.is_empty() && plugin_program(old).is_none() {
            return program
                .map_or(Ok(old.to_owned()), |_| Err("dawnwatch did not write it".to_owned()));
        }
        let own = match self {
            Self::OpenCode => include_str!("plugin/opencode.js"),
            Self::Pi => include_str!("plugin/pi.js"),
        };
        let call = include_str!("plugin/call.js");
        let written = program.map(serde_json::Value::from);
        Ok(written
            .map(|program| format!("{OPENING}const PROGRAM = {program};\n{call}\n{own}"))
            .unwrap_or_default())
    }
}

/// The program that a plugin of ours starts.
pub fn plugin_program(text: &str) -> Option<String> {
    let found = regex!(r"^// Written by `dawnwatch .*\nconst PROGRAM = (.*);").captures(text)?;
    serde_json::from_str(&found[1]).ok()
}
