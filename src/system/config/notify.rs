//! The settings under `[notify]`.

use serde::{Deserialize, de::DeserializeOwned};
use toml::Value;

/// Files with anything under `[notify]` have always loaded, so what does not fit is listed.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(from = "Written")]
pub struct NotifySettings {
    command: Option<String>,
    bell: Option<bool>,
    desktop: Option<bool>,
    pub ignored: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    command: Option<Value>,
    bell: Option<Value>,
    desktop: Option<Value>,
    #[serde(rename = "*")]
    unknown: toml::Table,
}

impl From<Written> for NotifySettings {
    fn from(Written { command, bell, desktop, unknown }: Written) -> Self {
        fn fitting<T: DeserializeOwned>(
            key: &str,
            value: Option<Value>,
            ignored: &mut Vec<String>,
        ) -> Option<T> {
            value?.try_into().inspect_err(|_| ignored.push(key.to_owned())).ok()
        }
        let mut ignored = unknown.keys().cloned().collect();
        Self {
            command: fitting("command", command, &mut ignored),
            bell: fitting("bell", bell, &mut ignored),
            desktop: fitting("desktop", desktop, &mut ignored),
            ignored,
        }
    }
}

impl NotifySettings {
    /// A shell command line. An empty one turns a weaker layer's off.
    pub fn command(&self) -> Option<&str> {
        self.command.as_deref().map(str::trim).filter(|line| !line.is_empty())
    }

    pub fn rings_bell(&self) -> bool {
        self.bell.unwrap_or(true)
    }

    pub fn tells_desktop(&self) -> bool {
        self.desktop.unwrap_or(true)
    }

    pub(super) fn or(self, weaker: Self) -> Self {
        Self {
            command: self.command.or(weaker.command),
            bell: self.bell.or(weaker.bell),
            desktop: self.desktop.or(weaker.desktop),
            ignored: [weaker.ignored, self.ignored].concat(),
        }
    }
}
