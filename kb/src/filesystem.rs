//! The files of a knowledge base, and how they are created.
//!
//! A base holds private tickets, so everything here is readable by its owner alone unless the owner opens it up.

use std::{
    fs::{self, DirBuilder},
    io,
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

pub(crate) const DATABASE: &str = "seenit.db";
pub(crate) const INDEX: &str = "seenit.index";
pub(crate) const LOCK: &str = "seenit.lock";
pub(crate) const REFINE_LOCK: &str = "seenit.refine.lock";
/// The start of the name of a file that is not complete yet.
const DRAFT: &str = "seenit.draft";

/// Creates `folder` so that only its owner can read it. An existing folder keeps its permissions.
pub fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// The name of the network file system that `folder` is or would be on, if it is on one.
#[cfg(target_os = "linux")]
pub fn network_file_system(folder: &Path) -> Option<&'static str> {
    let folder = std::path::absolute(folder).ok()?;
    let stats = folder.ancestors().find_map(|path| rustix::fs::statfs(path).ok())?;
    // These are the magic numbers by which statfs(2) names a file system's type.
    match stats.f_type as u32 {
        0x6969 => Some("NFS"),
        0x0bd0_0bd0 => Some("Lustre"),
        0x4750_4653 => Some("GPFS"),
        0x1983_0326 => Some("BeeGFS"),
        0x00c3_6400 => Some("CephFS"),
        0xaad7_aaea => Some("PanFS"),
        0x5346_414f => Some("AFS"),
        0x517b | 0xfe53_4d42 | 0xff53_4d42 => Some("SMB"),
        _ => None,
    }
}

#[cfg(not(target_os = "linux"))]
pub fn network_file_system(_folder: &Path) -> Option<&'static str> {
    None
}

/// The files that SQLite keeps beside an open database: the write-ahead log, and its index.
pub(crate) fn wal_files(database: &Path) -> [PathBuf; 2] {
    ["-wal", "-shm"].map(|suffix| {
        let mut name = database.as_os_str().to_owned();
        name.push(suffix);
        name.into()
    })
}

/// Whether there are changes that belong to `database` and are not in its own file yet.
pub(crate) fn has_wal(database: &Path) -> bool {
    let [wal, _] = wal_files(database);
    wal.metadata().is_ok_and(|file| file.len() > 0)
}

/// Removes what a killed [`create_atomically`] left in `folder`. Such a file is a copy of a whole database.
pub(crate) fn remove_drafts(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with(DRAFT) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

/// Has `write` fill a private draft, which becomes `file` only once it is complete. It never replaces a file.
pub(crate) fn create_atomically(file: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let failed = |cause| Error::File { path: file.to_owned(), cause };
    if file.exists() {
        return Err(failed(io::Error::other("it exists. Name a new file")));
    }
    let file = std::path::absolute(file).map_err(failed)?;
    // Only the kind of the error is kept, since its text names the draft, which means nothing to the user.
    let draft = NamedTempFile::with_prefix_in(DRAFT, file.parent().unwrap_or(&file))
        .map_err(|cause| failed(cause.kind().into()))?;
    write(draft.path())?;
    draft.as_file().sync_all().map_err(failed)?;
    draft.persist_noclobber(&file).map_err(|refusal| failed(refusal.error))?;
    Ok(())
}

/// Gives `paths` the group and the permissions of the file `like`, so that whoever may read that may read them too.
///
/// A failure is ignored: only a file's owner may change it, and its owner has done so.
#[cfg(unix)]
pub(crate) fn share_like(paths: impl IntoIterator<Item = PathBuf>, like: &Path) {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

    const SET_GROUP_ID: u32 = 0o2000;
    let Ok(like) = like.metadata() else { return };
    let read_and_write = like.mode() & 0o666;
    // To enter a folder takes its execute bit, which lies two places below the read bit.
    let enter = (read_and_write & 0o444) >> 2;
    for path in paths {
        let Ok(file) = path.metadata() else { continue };
        // The group's rights must not go to another group.
        if file.gid() != like.gid() && chown(&path, None, Some(like.gid())).is_err() {
            continue;
        }
        let mode = if file.is_dir() { read_and_write | enter | (file.mode() & SET_GROUP_ID) } else { read_and_write };
        if file.mode() & 0o7777 != mode {
            let _ = fs::set_permissions(&path, fs::Permissions::from_mode(mode));
        }
    }
}

#[cfg(not(unix))]
pub(crate) fn share_like(_paths: impl IntoIterator<Item = PathBuf>, _like: &Path) {}
