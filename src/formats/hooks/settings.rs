//! Our entries in an agent's settings.

use jsonc_parser::{
    ParseOptions,
    cst::{CstArray, CstInputValue, CstNode, CstRootNode},
};
use regex::regex;
use serde_json::Value;

pub struct AgentHook {
    pub event: &'static str,
    pub matcher: Option<&'static str>,
    pub command: String,
    pub timeout_seconds: u32,
    pub layout: Layout,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// An event has groups of handlers. Codex writes them so too.
    Claude,
    /// The same, with the time limit in milliseconds.
    Gemini,
    /// An event has the handlers themselves.
    Copilot,
}

fn is_ours(command: &str) -> bool {
    regex!(r#"dawnwatch[^/\s]*['"]? hook (?:stop|notification)\s*$"#).is_match(command)
}

fn command_of(handler: &CstNode) -> Option<String> {
    let fields = handler.to_serde_value()?;
    Some(fields.get("command").or(fields.get("bash"))?.as_str()?.to_owned())
}

fn handlers(group: &CstNode) -> Vec<CstNode> {
    group
        .as_object()
        .and_then(|group| group.array_value("hooks"))
        .map_or_else(|| vec![group.clone()], |all| all.elements())
}

/// Each event with its groups of handlers.
fn events(root: &CstRootNode) -> Vec<(String, CstArray)> {
    let table = root.object_value().and_then(|settings| settings.object_value("hooks"));
    let events = table.iter().flat_map(|table| table.properties());
    events
        .filter_map(|event| Some((event.name()?.decoded_value().ok()?, event.array_value()?)))
        .collect()
}

fn parse(settings: &str) -> Result<CstRootNode, String> {
    CstRootNode::parse(settings, &ParseOptions::default()).map_err(|error| error.to_string())
}

/// One of our hooks, as it stands in a file.
pub struct Installed {
    pub event: String,
    pub command: String,
    /// Which of the event's groups it is in, and which of that group's handlers it is.
    pub(super) position: (usize, usize),
    pub(super) matcher: Option<String>,
    pub(super) handler: Value,
}

pub fn installed(settings: &str) -> Result<Vec<Installed>, String> {
    let (root, mut found) = (parse(settings)?, Vec::new());
    for (event, groups) in events(&root) {
        for (number, group) in groups.elements().iter().enumerate() {
            let fields = group.to_serde_value().unwrap_or_default();
            found.extend(handlers(group).iter().enumerate().filter_map(|(index, handler)| {
                Some(Installed {
                    event: event.clone(),
                    command: command_of(handler).filter(|command| is_ours(command))?,
                    position: (number, index),
                    matcher: fields["matcher"].as_str().map(str::to_owned),
                    handler: handler.to_serde_value()?,
                })
            }));
        }
    }
    Ok(found)
}

/// `settings` with exactly `wanted` as our hooks. With none, this uninstalls.
pub fn with_agent_hooks(settings: &str, wanted: &[AgentHook]) -> Result<String, String> {
    let root = parse(settings)?;
    let mut missing: Vec<&AgentHook> = wanted.iter().collect();
    for (event, groups) in events(&root) {
        let mut is_outdated = |handler: &CstNode| {
            let Some(command) = command_of(handler) else { return false };
            let current =
                missing.iter().position(|hook| hook.event == event && hook.command == command);
            current.map(|position| missing.remove(position)).is_none() && is_ours(&command)
        };
        for group in groups.elements() {
            let outdated: Vec<_> = handlers(&group).into_iter().filter(&mut is_outdated).collect();
            if !outdated.is_empty() && outdated.len() == handlers(&group).len() {
                group.remove();
                prune(&root, &event, &groups);
            } else {
                outdated.into_iter().for_each(CstNode::remove);
            }
        }
    }
    for hook in missing {
        let table = root
            .object_value_or_create()
            .ok_or("it is not a JSON object")?
            .object_value_or_create("hooks");
        let groups = table.ok_or("`hooks` is not an object")?.array_value_or_create(hook.event);
        groups.ok_or(format!("`hooks.{}` is not a list", hook.event))?.append(group_of(hook));
    }
    Ok(root.to_string())
}

/// Removes what only our hook was in.
fn prune(root: &CstRootNode, event: &str, groups: &CstArray) {
    let Some(settings) = root.object_value().filter(|_| groups.elements().is_empty()) else {
        return;
    };
    let Some(table) = settings.object_value("hooks") else { return };
    table.get(event).into_iter().for_each(|empty| empty.remove());
    settings
        .get("hooks")
        .filter(|_| table.properties().is_empty())
        .into_iter()
        .for_each(|empty| empty.remove());
}

fn group_of(hook: &AgentHook) -> CstInputValue {
    let text = |key: &str, value: &str| (key.to_owned(), CstInputValue::String(value.to_owned()));
    let number = |key: &str, value: u32| (key.to_owned(), CstInputValue::Number(value.to_string()));
    let (command, timeout) = match hook.layout {
        Layout::Claude => ("command", number("timeout", hook.timeout_seconds)),
        Layout::Gemini => ("command", number("timeout", hook.timeout_seconds * 1000)),
        Layout::Copilot => ("bash", number("timeoutSec", hook.timeout_seconds)),
    };
    let handler =
        CstInputValue::Object(vec![text("type", "command"), text(command, &hook.command), timeout]);
    if hook.layout == Layout::Copilot {
        return handler;
    }
    let handlers = ("hooks".to_owned(), CstInputValue::Array(vec![handler]));
    CstInputValue::Object(
        hook.matcher
            .map(|matcher| text("matcher", matcher))
            .into_iter()
            .chain([handlers])
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stop(program: &str) -> [AgentHook; 1] {
        [AgentHook {
            event: "Stop",
            matcher: None,
            command: format!("{program} hook stop"),
            timeout_seconds: 60,
            layout: Layout::Claude,
        }]
    }

    #[test]
    fn uninstalling_gives_back_the_very_text() {
        let with_own = "{\r\n\t// mine\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t{\"hooks\": [{\"command\": \"say done\"}]}\r\n\t\t]\r\n\t}\r\n}\r\n";
        for original in ["{\n  \"z\": 1.50,\n  \"a\": []\n}\n", with_own] {
            let hooked = with_agent_hooks(original, &stop("dawnwatch")).unwrap();
            assert_eq!(installed(&hooked).unwrap().len(), 1);
            assert_eq!(with_agent_hooks(&hooked, &stop("dawnwatch")).unwrap(), hooked);
            assert_eq!(with_agent_hooks(&hooked, &[]).unwrap(), original);
        }
    }

    #[test]
    fn a_hook_from_another_place_is_replaced() {
        let old = with_agent_hooks("", &stop("'/old place/dawnwatch'")).unwrap();
        let new = with_agent_hooks(&old, &stop("/new/dawnwatch")).unwrap();
        let hooks = installed(&new).unwrap().into_iter().map(|hook| [hook.event, hook.command]);
        assert_eq!(Vec::from_iter(hooks), [["Stop", "/new/dawnwatch hook stop"]]);
    }

    #[test]
    fn settings_of_another_shape_are_refused() {
        for odd in ["[]", "{\"hooks\": 1}", "{\"hooks\": {\"Stop\": {}}}", "{\"a\": "] {
            assert!(with_agent_hooks(odd, &stop("dawnwatch")).is_err(), "{odd}");
        }
    }
}
