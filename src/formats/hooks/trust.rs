//! Whether an agent will run a hook that stands in its settings.

use std::path::PathBuf;

use regex::regex;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::settings::Installed;

/// Why it will not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    AllOff,
    Off,
    NotTrusted,
    ChangedSinceTrusted,
}

/// For the agents that say so in the file that holds the hook.
pub fn settings_obstacle(hook: &Installed, settings: &str) -> Option<Obstacle> {
    let settings: Value = jsonc_parser::parse_to_serde_value(settings, &Default::default()).ok()?;
    let gemini = &settings["hooksConfig"];
    if settings["disableAllHooks"] == true || gemini["enabled"] == false {
        return Some(Obstacle::AllOff);
    }
    gemini["disabled"]
        .as_array()?
        .iter()
        .any(|name| *name == *hook.command)
        .then_some(Obstacle::Off)
}

/// `config` is Codex's `config.toml`, and `files` are the spellings of the hook's file.
pub fn codex_obstacle(hook: &Installed, files: &[PathBuf], config: &Value) -> Option<Obstacle> {
    let event = regex!("([a-z])([A-Z])").replace_all(&hook.event, "${1}_$2").to_lowercase();
    let (group, index) = hook.position;
    let state = files.iter().find_map(|file| {
        config["hooks"]["state"].get(format!("{}:{event}:{group}:{index}", file.display()))
    });
    let (state, features) = (state.unwrap_or(&Value::Null), &config["features"]);
    match state["trusted_hash"].as_str() {
        _ if *features.get("hooks").unwrap_or(&features["codex_hooks"]) == false => {
            Some(Obstacle::AllOff)
        }
        _ if state["enabled"] == false => Some(Obstacle::Off),
        None => Some(Obstacle::NotTrusted),
        Some(trusted) => (trusted != hash(hook, &event)).then_some(Obstacle::ChangedSinceTrusted),
    }
}

/// Codex hashes the hook with its defaults filled in, as compact JSON with sorted keys.
fn hash(hook: &Installed, event: &str) -> String {
    let mut handler = json!({"type": "command", "async": false, "timeout": 600});
    for key in ["command", "async", "timeout", "statusMessage"] {
        if !hook.handler[key].is_null() {
            handler[key] = hook.handler[key].clone();
        }
    }
    let mut identity = json!({"event_name": event, "hooks": [handler]});
    // A stop has nothing to match.
    if let Some(matcher) = hook.matcher.as_deref().filter(|_| event != "stop") {
        identity["matcher"] = matcher.into();
    }
    identity.sort_all_objects();
    let digest = Sha256::digest(identity.to_string());
    digest.iter().fold("sha256:".to_owned(), |text, byte| format!("{text}{byte:02x}"))
}

#[cfg(test)]
mod tests {
    use super::{super::settings::installed, *};

    /// The hashes are those that Codex 0.177 gives these hooks.
    #[test]
    fn codex_runs_a_hook_only_as_it_was_trusted() {
        let handler = |name, timeout| json!({"command": format!("dawnwatch hook {name}"), "timeout": timeout});
        let settings = |timeout| {
            json!({"hooks": {
                "PermissionRequest": [{"matcher": "Bash", "hooks": [handler("notification", 10)]}],
                "Stop": [{"hooks": [{"command": "other"}]}, {"hooks": [handler("stop", timeout)]}],
            }})
        };
        let obstacles = |timeout, config: &Value| {
            let hooks = installed(&settings(timeout).to_string()).unwrap();
            Vec::from_iter(hooks.iter().map(|hook| codex_obstacle(hook, &["/h".into()], config)))
        };
        let mut config = json!({"hooks": {"state": {
            "/h:permission_request:0:0": {"trusted_hash": "sha256:738e18d777502692322b318f77834bcd82a8673c606af74bad5894283485a133"},
            "/h:stop:1:0": {"trusted_hash": "sha256:de2bb5f879f8234874cc101fda400054aca76784724ce87caf6e8b151a28dca9"},
        }}});
        assert_eq!(obstacles(60, &Value::Null), [Some(Obstacle::NotTrusted); 2]);
        assert_eq!(obstacles(60, &config), [None, None]);
        assert_eq!(obstacles(61, &config), [None, Some(Obstacle::ChangedSinceTrusted)]);
        config["hooks"]["state"]["/h:stop:1:0"]["enabled"] = false.into();
        assert_eq!(obstacles(60, &config), [None, Some(Obstacle::Off)]);
        config["features"] = json!({"hooks": false});
        assert_eq!(obstacles(60, &config), [Some(Obstacle::AllOff); 2]);
    }

    #[test]
    fn settings_can_switch_hooks_off() {
        let hooks = r#"{"hooks": {"Stop": [{"bash": "dawnwatch hook stop"}]}}"#;
        let obstacle = |settings| settings_obstacle(&installed(hooks).unwrap()[0], settings);
        assert_eq!(obstacle(r#"{"disableAllHooks": true}"#), Some(Obstacle::AllOff));
        assert_eq!(obstacle(r#"{"disableAllHooks": false}"#), None);
        assert_eq!(obstacle(r#"{"hooksConfig": {"enabled": false}}"#), Some(Obstacle::AllOff));
        assert_eq!(
            obstacle(r#"{"hooksConfig": {"disabled": ["dawnwatch hook stop"]}}"#),
            Some(Obstacle::Off)
        );
    }
}
