//! The JSON files of the state folder, each of which states its version.

use std::{fs, io, path::Path};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{files, platform};
use crate::domain::{digest::Digest, error::Error};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

pub fn to_bytes(content: &impl Serialize) -> io::Result<Vec<u8>> {
    Ok(serde_json::to_vec(&Versioned { version: VERSION, content })?)
}

pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    let stored: Versioned<T> = serde_json::from_slice(bytes)?;
    if stored.version > VERSION {
        return Err(io::Error::other("written by a newer dawnwatch"));
    }
    Ok(stored.content)
}

pub fn store(folder: &Path, name: &str, content: &impl Serialize) -> io::Result<()> {
    platform::create_private_dir(folder)?;
    files::replace(&folder.join(name), &to_bytes(content)?)
}

pub fn load<T: DeserializeOwned>(path: &Path) -> io::Result<T> {
    parse(&fs::read(path)?)
}

/// Files and folders in the state folder are named after the paths that they are about.
pub fn digest_of(path: &Path) -> Digest {
    Digest::of(path.as_os_str().as_encoded_bytes())
}

pub fn cannot_write(folder: &Path, error: &io::Error) -> Error {
    Error::unavailable(
        format!("cannot write in {}: {error}", folder.display()),
        "nothing was recorded; fix that, or point DAWNWATCH_STATE_DIR at another folder",
    )
}
