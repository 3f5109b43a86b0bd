//! The settings under `[notify]`.

use serde::{Deserialize, Deserializer};

/// Files with anything under `[notify]` have always loaded, so what does not fit is listed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct NotifySettings {
    command: Option<String>,
    bell: Option<bool>,
    desktop: Option<bool>,
    pub ignored: Vec<String>,
}

impl<'de> Deserialize<'de> for NotifySettings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut settings = Self::default();
        for (key, value) in toml::Table::deserialize(deserializer)? {
            match (key.to_lowercase().as_str(), value) {
                ("command", toml::Value::String(line)) => settings.command = Some(line),
                ("bell", toml::Value::Boolean(is_on)) => settings.bell = Some(is_on),
                ("desktop", toml::Value::Boolean(is_on)) => settings.desktop = Some(is_on),
                _ => settings.ignored.push(key),
            }
        }
        Ok(settings)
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
