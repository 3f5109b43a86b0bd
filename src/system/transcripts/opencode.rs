//! OpenCode's database. It is opened read-only and for one look at a time, so that its writer never
//! waits. It holds sign-ins too, and no query here names their tables.

use std::{
    collections::HashMap,
    io::{self, Read},
    path::{Path, PathBuf},
    time::Duration,
};

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension};
use serde_json::json;

use super::address::Address;
use crate::system::{
    files::{self, Stamp},
    tail::{Growth, LONGEST_LINE},
};

const WAIT_FOR_LOCK: Duration = Duration::from_millis(300);
/// A prompt marks its session as changed, and a part does not. No turn is silent for this long.
pub const AT_REST: SignedDuration = SignedDuration::from_hours(24);

/// Each message of a session in order, with a figure that moves whenever it or a part of it does.
/// Ids are not in order, since the clock in them wraps around.
const MESSAGES: &str = "SELECT id, time_updated + \
    (SELECT count(*) + coalesce(sum(time_updated), 0) FROM part WHERE message_id = message.id) \
    FROM message WHERE session_id = ? ORDER BY time_created, id";

#[derive(Clone)]
pub struct Session {
    pub path: PathBuf,
    pub id: String,
    /// The session that it works for, through however many others.
    pub parent: Option<String>,
    pub folder: String,
    pub updated: Timestamp,
}

pub fn is_database(path: &Path) -> bool {
    let mut opening = [0; 15];
    let read = files::open(path).and_then(|mut file| file.read_exact(&mut opening));
    files::has_extension(path, "db") || (read.is_ok() && &opening == b"SQLite format 3")
}

/// A live session's newest rows are in the log beside the database.
pub fn stamps(database: &Path) -> [Option<Stamp>; 2] {
    let mut log = database.as_os_str().to_owned();
    log.push("-wal");
    [database, log.as_ref()].map(|file| Stamp::of(file).ok().filter(|stamp| stamp.length > 0))
}

pub fn sessions(database: &Path) -> io::Result<Vec<Session>> {
    let mut all: Vec<Session> = look(database, |connection| {
        // A layout that has moved the messages must not pass for one with empty sessions.
        connection.prepare(MESSAGES)?;
        let query =
            "SELECT id, parent_id, directory, time_updated FROM session ORDER BY time_created";
        let session = |row: &rusqlite::Row| {
            let id: String = row.get(0)?;
            Ok(Session {
                path: Address::inside(database, &id),
                parent: row.get(1)?,
                folder: row.get(2)?,
                updated: Timestamp::from_millisecond(row.get(3)?).unwrap_or_default(),
                id,
            })
        };
        connection.prepare(query)?.query_map([], session)?.collect()
    })?;
    let mut roots: HashMap<String, String> = HashMap::new();
    for session in &mut all {
        if let Some(parent) = &mut session.parent {
            *parent = roots.get(parent).unwrap_or(parent).clone();
            roots.insert(session.id.clone(), parent.clone());
        }
    }
    Ok(all)
}

/// A database that cannot be read may hold it.
pub fn holds(database: &Path, id: &str) -> bool {
    let found = look(database, |connection| {
        connection.prepare("SELECT 1 FROM session WHERE id = ?")?.exists([id])
    });
    found.unwrap_or_else(|error| !files::is_absent(&error))
}

/// One session, followed as its rows change. They are handed over as its export has them.
#[derive(Default)]
pub struct Rows {
    stamps: Option<[Option<Stamp>; 2]>,
    updated: Option<i64>,
    messages: Vec<(String, i64)>,
}

impl Rows {
    pub fn poll(
        &mut self,
        database: &Path,
        id: &str,
        take: impl FnMut(u32, Option<&str>),
    ) -> io::Result<Growth> {
        let stamps = stamps(database);
        if self.stamps == Some(stamps) {
            return Ok(Growth::None);
        }
        let growth = look(database, |connection| self.read(connection, id, take))??;
        let is_settled = stamps.iter().flatten().all(|stamp| stamp.settled().is_some());
        self.stamps = is_settled.then_some(stamps);
        Ok(growth)
    }

    fn read(
        &mut self,
        connection: &Connection,
        id: &str,
        mut take: impl FnMut(u32, Option<&str>),
    ) -> rusqlite::Result<io::Result<Growth>> {
        let query = "SELECT directory, time_updated FROM session WHERE id = ?";
        let found = connection.query_row(query, [id], |row| row.try_into()).optional()?;
        let Some((folder, updated)): Option<(String, i64)> = found else {
            return Ok(Err(io::Error::new(
                io::ErrorKind::NotFound,
                "the database has no such session",
            )));
        };
        let rest = Timestamp::now().as_millisecond().saturating_sub(updated);
        if self.updated == Some(updated) && SignedDuration::from_millis(rest) > AT_REST {
            return Ok(Ok(Growth::None));
        }
        let messages: Vec<(String, i64)> = connection
            .prepare(MESSAGES)?
            .query_map([id], |row| row.try_into())?
            .collect::<Result<_, _>>()?;
        if messages.is_empty() && has_newer_messages(connection, id) {
            return Ok(Err(io::Error::other(NEWER)));
        }
        let ids =
            |list: &[(String, i64)]| list.iter().map(|(id, _)| id.clone()).collect::<Vec<_>>();
        if !ids(&messages).starts_with(&ids(&self.messages)) {
            return Ok(Ok(Growth::Rewritten));
        }
        if self.updated.is_none() {
            let parent = first_ancestor(connection, id)?;
            let header = json!({"info": {"id": id, "directory": folder, "parentID": parent}});
            take(1, Some(&header.to_string()));
        }
        for (index, message) in messages.iter().enumerate() {
            if self.messages.get(index) != Some(message) {
                let record = with_parts(connection, &message.0)?;
                take(
                    index as u32 + 2,
                    Some(&*record).filter(|_| record.len() as u64 <= LONGEST_LINE),
                );
            }
        }
        let is_first = self.updated.replace(updated).is_none();
        let has_grown = std::mem::replace(&mut self.messages, messages) != self.messages;
        Ok(Ok(if is_first || has_grown { Growth::Grew } else { Growth::None }))
    }
}

fn with_parts(connection: &Connection, message: &str) -> rusqlite::Result<String> {
    let text =
        |row: &rusqlite::Row| Ok(String::from_utf8_lossy(row.get_ref(0)?.as_bytes()?).into_owned());
    let info = "SELECT json_set(json_remove(data, '$.summary.diffs'), '$.id', id) FROM message WHERE id = ?";
    let info = connection.prepare_cached(info)?.query_row([message], text)?;
    let mut parts =
        connection.prepare_cached("SELECT data FROM part WHERE message_id = ? ORDER BY id")?;
    let parts: Vec<String> = parts.query_map([message], text)?.collect::<Result<_, _>>()?;
    Ok(format!(r#"{{"info":{info},"parts":[{}]}}"#, parts.join(",")))
}

fn first_ancestor(connection: &Connection, id: &str) -> rusqlite::Result<Option<String>> {
    let query = "WITH RECURSIVE above(id, depth) AS (SELECT ?, 0 UNION ALL \
        SELECT parent_id, depth + 1 FROM session JOIN above USING (id) \
        WHERE parent_id IS NOT NULL AND depth < 16) \
        SELECT id FROM above WHERE depth > 0 ORDER BY depth DESC";
    connection.query_row(query, [id], |row| row.get(0)).optional()
}

fn has_newer_messages(connection: &Connection, id: &str) -> bool {
    let query = connection.prepare("SELECT 1 FROM session_message WHERE session_id = ?");
    query.and_then(|mut query| query.exists([id])).unwrap_or(false)
}

const NEWER: &str = "its layout is not that of an OpenCode database which this dawnwatch knows; \
    update dawnwatch, or name the output of `opencode export` with --transcript";

/// All that `read` sees is of one moment.
fn look<T>(
    database: &Path,
    read: impl FnOnce(&Connection) -> rusqlite::Result<T>,
) -> io::Result<T> {
    files::open(database)?;
    let seen = Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_ONLY).and_then(
        |mut connection| {
            connection.busy_timeout(WAIT_FOR_LOCK)?;
            read(&*connection.transaction()?)
        },
    );
    seen.map_err(|error| {
        io::Error::other(match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                "another program has locked it; try again when that has ended".to_owned()
            }
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::ReadOnly) => {
                format!("it is damaged or half written ({error}); start OpenCode, or restore it")
            }
            Some(ErrorCode::Unknown) | None => NEWER.to_owned(),
            Some(_) => format!("{error}; make it and its folder readable"),
        })
    })
}
