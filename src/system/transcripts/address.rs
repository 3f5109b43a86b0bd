//! Where a transcript is kept. Every one goes by a path, so that it can be named, shown and stored
//! alike. One that is no file has a `#` in it, after the database or the git folder that holds it.

use std::path::{Path, PathBuf};

use regex::regex;

pub enum Address<'a> {
    File(&'a Path),
    Session {
        database: &'a Path,
        id: &'a str,
    },
    /// `object` is a ref and a path in its tree, as `git show` takes them.
    Committed {
        git_dir: &'a Path,
        object: &'a str,
    },
}

impl<'a> Address<'a> {
    pub fn of(path: &'a Path) -> Self {
        let parts = path
            .to_str()
            .filter(|text| text.contains('#'))
            .and_then(|text| regex!(r"^(.+)#(?:(ses_\w+)|(refs/[^:]+:.+))$").captures(text));
        match parts.map(|found| [1, 2, 3].map(|group| found.get(group).map(|part| part.as_str()))) {
            Some([Some(holder), Some(id), _]) => Self::Session { database: holder.as_ref(), id },
            Some([Some(holder), _, Some(object)]) => {
                Self::Committed { git_dir: holder.as_ref(), object }
            }
            _ => Self::File(path),
        }
    }

    /// The path of what `holder` has under `name`.
    pub fn inside(holder: &Path, name: &str) -> PathBuf {
        format!("{}#{name}", holder.display()).into()
    }

    /// The file or folder that it is in.
    pub fn holder(&self) -> &'a Path {
        let (Self::File(path)
        | Self::Session { database: path, .. }
        | Self::Committed { git_dir: path, .. }) = self;
        path
    }
}
