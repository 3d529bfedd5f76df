//! Finds the files under the paths that were named, and reads each in its format.

use std::{
    fmt,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use seenit_kb::input::{Input, InputError};
use walkdir::WalkDir;

use crate::formats::{self, Format, Records, Unreadable};

const PICTURES: [&str; 8] = ["png", "jpg", "jpeg", "gif", "svg", "webp", "ico", "bmp"];

pub struct Found {
    pub path: PathBuf,
    pub bytes: u64,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Named,
    InFolder,
}

/// Why a file or a record did not go in.
#[derive(Debug)]
pub enum Left {
    /// It holds nothing for us, which is no error.
    Skipped(Skip),
    Unreadable(Unreadable),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    Empty,
    Picture,
    UnknownFormat,
}

/// The files in name order. Hidden files, and a base that lies among them, are left out.
pub fn find(paths: &[PathBuf], base: &Path) -> Vec<Result<Found, (PathBuf, Left)>> {
    let base = base.canonicalize().ok();
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_ours = || entry.path().parent().and_then(|folder| folder.canonicalize().ok()) == base;
        entry.depth() == 0
            || !(name.starts_with('.') || name == "__MACOSX" || (name.starts_with("seenit.") && is_ours()))
    };
    let entries = paths
        .iter()
        .flat_map(|path| WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(wanted));
    let found = entries.filter_map(|entry| match entry {
        // A pipe is read only if it was named, as in `index <(...)`: one that lies in a folder would block forever.
        Ok(entry) if entry.file_type().is_dir() || (entry.depth() > 0 && !entry.file_type().is_file()) => None,
        Ok(entry) => Some(Ok(Found {
            bytes: entry.metadata().map_or(0, |metadata| metadata.len()),
            origin: if entry.depth() == 0 { Origin::Named } else { Origin::InFolder },
            path: entry.into_path(),
        })),
        Err(error) => {
            let path = error.path().map(Path::to_owned).unwrap_or_default();
            error.into_io_error().map(|cause| Err((path, cause.into())))
        }
    });
    found.collect()
}

impl Found {
    /// `watch` may wrap the file, to show progress.
    pub fn read<'a, R: Read + 'a>(
        &self,
        format: Option<Format>,
        watch: impl FnOnce(File) -> R,
    ) -> Result<Records<'a>, Left> {
        let has_extension =
            |extension: &&str| self.path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
        if self.origin == Origin::InFolder && PICTURES.iter().any(has_extension) {
            return Err(Left::Skipped(Skip::Picture));
        }
        let input = Input::open(watch(File::open(&self.path)?)).map_err(|error| match error {
            InputError::Binary => unreadable(format!("{error}. Unpack it or save it as text, and index that")),
            InputError::Io(cause) => cause.into(),
        })?;
        if input.head().trim_ascii().is_empty() {
            return Err(Left::Skipped(Skip::Empty));
        }
        // Markdown without front matter or sections could be a script, so there its name must decide.
        let name = self.path.to_string_lossy().to_lowercase();
        let is_markdown = [".md", ".markdown"].iter().any(|ending| name.trim_end_matches(".gz").ends_with(ending));
        let by_name = || Format::named("markdown").filter(|_| is_markdown);
        match format.or_else(|| Format::of(&input)).or_else(by_name) {
            Some(format) => Ok((format.read)(input)),
            None if self.origin == Origin::InFolder => Err(Left::Skipped(Skip::UnknownFormat)),
            None => {
                let names = formats::ALL.map(|format| format.name).join(", ");
                Err(unreadable(format!("{}. Name its format with --format ({names})", Skip::UnknownFormat)))
            }
        }
    }
}

fn unreadable(cause: String) -> Left {
    Left::Unreadable(Unreadable { line: None, cause })
}

impl From<io::Error> for Left {
    fn from(cause: io::Error) -> Self {
        Self::Unreadable(cause.into())
    }
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "empty",
            Self::Picture => "a picture",
            Self::UnknownFormat => "not a thread, mail or article in a known format",
        })
    }
}
