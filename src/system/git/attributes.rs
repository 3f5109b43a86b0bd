//! Asks libgit2 for a path's attributes only where some file sets them: each such question costs
//! it a dozen system calls.

use std::{
    env,
    path::{Path, PathBuf},
    rc::Rc,
};

use git2::{AttrCheckFlags, AttrValue};

use super::Git;
use crate::system::files;

impl Git {
    pub(super) fn has_attribute(&self, path: &Path, name: &str) -> bool {
        self.attribute_text(path).contains(name)
            && !matches!(self.attribute(path, name), AttrValue::Unspecified | AttrValue::False)
    }

    /// A macro such as `binary` can set it without naming it.
    pub(super) fn attribute_is(&self, path: &Path, name: &str, wanted: AttrValue) -> bool {
        !self.attribute_text(path).is_empty() && self.attribute(path, name) == wanted
    }

    fn attribute(&self, path: &Path, name: &str) -> AttrValue<'_> {
        AttrValue::from_bytes(
            self.repo.get_attr_bytes(path, name, AttrCheckFlags::FILE_THEN_INDEX).ok().flatten(),
        )
    }

    /// Whether git may store the file as other bytes, line endings aside.
    pub(super) fn may_convert(&self, path: &Path) -> bool {
        let text = self.attribute_text(path);
        ["filter", "ident", "working-tree-encoding"].iter().any(|name| text.contains(name))
    }

    fn attribute_text(&self, path: &Path) -> Rc<str> {
        let read = |file: &Path| files::read_text(file).unwrap_or_default();
        let Some(folder) = path.parent() else {
            return self
                .general_attribute_files()
                .iter()
                .map(|file| read(file))
                .collect::<String>()
                .into();
        };
        if let Some(known) = self.attributes.borrow().get(folder) {
            return known.clone();
        }
        let (above, own) =
            (self.attribute_text(folder), read(&self.root.join(folder).join(".gitattributes")));
        let text: Rc<str> = if own.is_empty() { above } else { format!("{above}{own}").into() };
        self.attributes.borrow_mut().insert(folder.to_owned(), text.clone());
        text
    }

    fn general_attribute_files(&self) -> Vec<PathBuf> {
        let named = self.repo.config().and_then(|config| config.get_path("core.attributesFile"));
        let settings = env::var_os("XDG_CONFIG_HOME")
            .map(PathBuf::from)
            .or_else(|| Some(env::home_dir()?.join(".config")));
        let own = named.ok().or_else(|| Some(settings?.join("git/attributes")));
        own.into_iter()
            .chain([self.common_dir().join("info/attributes"), "/etc/gitattributes".into()])
            .collect()
    }
}
