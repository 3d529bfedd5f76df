//! Reads the records in a file, which may be gzipped or be a tar or zip archive.
//!
//! Archives are read as streams and never unpacked to disk. They are recognised by their magic bytes, not by their
//! names. A member is reported under a name such as `export.zip/general/2024-03-01.json`.

use std::{
    fs::File,
    io::{BufReader, Cursor, Read, Seek},
    ops::Range,
};

use seenit_logs::input::{Input, InputError, read_head, unpacked};

use super::{
    DISCARDED_MAIL_FOLDERS, FileOrigin, InputFile,
    budget::{ObservedReader, UnpackBudget},
    is_hidden,
};
use crate::formats::{self, Context, Diagnostic, Flow, Format, Record, markdown};

const PICTURE_EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "gif", "svg", "webp", "ico", "bmp"];
const UNKNOWN_FORMAT: &str = "not a thread, mail or article in a known format";
const BASE_URL_IS_NOT_ENOUGH: Diagnostic = Diagnostic::Warning(
    "--base-url makes no links for this format. Give a template with --link, such as 'https://help.example.org/ticket/{id}'",
);

const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const TAR_MAGIC: &[u8] = b"ustar";
/// Where the magic bytes lie in the first header of a tar archive.
const TAR_MAGIC_RANGE: Range<usize> = 257..262;
const TAR_HEADER_BYTES: usize = 512;
/// Microsoft Office and OpenDocument files are zips that have one of these members.
const OFFICE_DOCUMENT_MEMBERS: [&str; 2] = ["[Content_Types].xml", "mimetype"];

/// How many archives may lie inside each other. Without a limit, an archive that contains itself would never end.
const MAX_ARCHIVE_DEPTH: usize = 3;
/// A zip has its table of contents at the end, so one that is not a file of its own is held in memory, up to this size.
const MAX_BUFFERED_ZIP_BYTES: usize = 256 << 20;

/// Reads files with the settings of one run of `index`.
pub struct Reader<'a> {
    /// The format of all files. With `None`, each file's format is detected.
    pub format: Option<Format>,
    pub context: Context<'a>,
    /// This is called with the number of bytes of each read from the file.
    pub progress: &'a dyn Fn(u64),
}

/// Receives each record or diagnostic, with the name of the file or archive member that it comes from.
type NamedSink<'a> = dyn FnMut(&str, Result<Record, Diagnostic>) -> Flow + 'a;

impl Reader<'_> {
    /// Passes everything in `file` to `sink`. The result is `Break` only if `sink` asked to stop.
    pub fn read(&self, file: &InputFile, sink: &mut NamedSink<'_>) -> Flow {
        let name = file.path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let unpacker = Unpacker { reader: self, budget: UnpackBudget::for_file_size(file.bytes) };

        let mut sink_flow = Flow::Continue(());
        let mut guarded_sink = |name: &str, record| {
            // What follows an exceeded limit is cut short, so it is dropped, and the limit is reported once below.
            if unpacker.budget.exceeded_limit().is_some() {
                return Flow::Break(());
            }
            sink_flow = sink(name, record);
            sink_flow
        };
        if let Err(diagnostic) = unpacker.read_file(file, &name, &mut guarded_sink) {
            let _ = guarded_sink(&name, Err(diagnostic));
        }
        sink_flow?;

        match unpacker.budget.exceeded_limit() {
            Some(message) => sink(&name, Err(Diagnostic::unreadable(message))),
            None => Flow::Continue(()),
        }
    }
}

/// Descends into one file of the file system and all that is packed in it.
///
/// In its methods, `depth` is the number of archives that have been entered. They return an error if the input as a
/// whole cannot be read, and pass problems with single records or members to the sink.
struct Unpacker<'a> {
    reader: &'a Reader<'a>,
    budget: UnpackBudget,
}

impl Unpacker<'_> {
    fn read_file(&self, file: &InputFile, name: &str, sink: &mut NamedSink<'_>) -> Result<Flow, Diagnostic> {
        let on_read = |bytes| {
            (self.reader.progress)(bytes);
            Ok(())
        };
        let mut source = ObservedReader { inner: File::open(&file.path)?, on_read };
        let magic = read_head(&mut source, ZIP_MAGIC.len())?;
        // A zip that can seek is read in place, whatever its size. A pipe cannot seek.
        if magic == ZIP_MAGIC && source.rewind().is_ok() {
            return self.read_zip(BufReader::new(source), name, 1, sink);
        }
        self.read_stream(&mut Cursor::new(magic).chain(source), name, file.origin, 0, sink)
    }

    /// Decompresses `source` if need be, and reads it as an archive or as text.
    fn read_stream(
        &self,
        source: &mut dyn Read,
        name: &str,
        origin: FileOrigin,
        depth: usize,
        sink: &mut NamedSink<'_>,
    ) -> Result<Flow, Diagnostic> {
        if origin != FileOrigin::NamedByUser && PICTURE_EXTENSIONS.contains(&extension(name).as_str()) {
            return Err(Diagnostic::Skipped("a picture"));
        }
        let mut source = self.budget.count_bytes(unpacked(source)?);
        let head = read_head(&mut source, TAR_HEADER_BYTES)?;
        let container = ContainerType::detect(&head);
        let mut source = Cursor::new(head).chain(source);
        match container {
            None => self.read_text(&mut source, name, origin, sink),
            // Further layers would be decompressed without being charged to the budget.
            Some(ContainerType::Gzip) => {
                Err(Diagnostic::unreadable("it is gzipped more than twice. Unpack it and index that"))
            }
            Some(_) if depth >= MAX_ARCHIVE_DEPTH => Err(Diagnostic::unreadable(format!(
                "archives are nested more than {MAX_ARCHIVE_DEPTH} deep. Unpack the outer one and index that"
            ))),
            Some(ContainerType::Tar) => self.read_tar(&mut source, name, depth + 1, sink),
            Some(ContainerType::Zip) => {
                let bytes = read_head(&mut source, MAX_BUFFERED_ZIP_BYTES + 1)?;
                if bytes.len() > MAX_BUFFERED_ZIP_BYTES {
                    return Err(Diagnostic::unreadable(
                        "the zip is over 256 MiB, which is the limit inside an archive or a pipe. Save it and index that",
                    ));
                }
                self.read_zip(Cursor::new(bytes), name, depth + 1, sink)
            }
        }
    }

    /// Reads something that is not an archive, in the format that the user chose or that is detected.
    fn read_text(
        &self,
        source: &mut dyn Read,
        name: &str,
        origin: FileOrigin,
        sink: &mut NamedSink<'_>,
    ) -> Result<Flow, Diagnostic> {
        let input = Input::open(source).map_err(|error| match error {
            InputError::Binary if origin == FileOrigin::InArchive => Diagnostic::Skipped("a binary file"),
            InputError::Binary => {
                Diagnostic::unreadable(format!("{error}. Unpack it or save it as text, and index that"))
            }
            InputError::Io(cause) => cause.into(),
        })?;
        if input.head().trim_ascii().is_empty() {
            return Err(Diagnostic::Skipped("empty"));
        }
        let context = Context { path: name, ..self.reader.context };
        let Some(format) = self.reader.format.or_else(|| detect_format(&input, &context)) else {
            return Err(unknown_format(origin));
        };
        tracing::debug!(file = ?name, format = format.name, "reading a file");
        Ok((format.read)(input, &context, &mut |mut record| {
            if let Ok(record) = &mut record {
                context.link.inspect(|template| template.apply(record));
                if context.site.is_some() && record.lacks_link() {
                    sink(name, Err(BASE_URL_IS_NOT_ENOUGH))?;
                }
            }
            sink(name, record)
        }))
    }

    fn read_tar(
        &self,
        source: &mut dyn Read,
        name: &str,
        depth: usize,
        sink: &mut NamedSink<'_>,
    ) -> Result<Flow, Diagnostic> {
        for member in tar::Archive::new(source).entries()? {
            let mut member = member?;
            if !member.header().entry_type().is_file() {
                continue;
            }
            let path = String::from_utf8_lossy(&member.path_bytes()).into_owned();
            if self.read_member(Ok(&mut member), name, &path, depth, sink).is_break() {
                return Ok(Flow::Break(()));
            }
        }
        Ok(Flow::Continue(()))
    }

    fn read_zip(
        &self,
        source: impl Read + Seek,
        name: &str,
        depth: usize,
        sink: &mut NamedSink<'_>,
    ) -> Result<Flow, Diagnostic> {
        let mut archive = zip::ZipArchive::new(source).map_err(Diagnostic::unreadable)?;
        if OFFICE_DOCUMENT_MEMBERS.iter().any(|member| archive.index_for_name(member).is_some()) {
            return Err(Diagnostic::unreadable("it is an office document. Save a spreadsheet as CSV, and index that"));
        }
        for index in 0..archive.len() {
            let path = archive.name_for_index(index).and_then(Result::ok).unwrap_or_default().replace('\\', "/");
            let is_folder = path.ends_with('/');
            let flow = match archive.by_index(index) {
                Ok(_) if is_folder => continue,
                Ok(mut member) => self.read_member(Ok(&mut member), name, &path, depth, sink),
                Err(cause) => self.read_member(Err(Diagnostic::unreadable(cause)), name, &path, depth, sink),
            };
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(Flow::Continue(()))
    }

    /// Reads the member at `path` of an archive. `source` is an error if the member could not be opened, which is
    /// reported unless the member is one that is left out anyway.
    fn read_member(
        &self,
        source: Result<&mut dyn Read, Diagnostic>,
        archive_name: &str,
        path: &str,
        depth: usize,
        sink: &mut NamedSink<'_>,
    ) -> Flow {
        self.budget.count_member();
        if !is_wanted_member(path) {
            return Flow::Continue(());
        }
        let name = format!("{archive_name}/{}", path.trim_start_matches("./"));
        match source.and_then(|source| self.read_stream(source, &name, FileOrigin::InArchive, depth, sink)) {
            Ok(flow) => flow,
            Err(diagnostic) => sink(&name, Err(diagnostic)),
        }
    }
}

/// A type of file that holds other files.
#[derive(Clone, Copy)]
enum ContainerType {
    Tar,
    Zip,
    Gzip,
}

impl ContainerType {
    fn detect(head: &[u8]) -> Option<Self> {
        if head.get(TAR_MAGIC_RANGE) == Some(TAR_MAGIC) {
            Some(Self::Tar)
        } else if head.starts_with(ZIP_MAGIC) {
            Some(Self::Zip)
        } else if head.starts_with(GZIP_MAGIC) {
            Some(Self::Gzip)
        } else {
            None
        }
    }
}

fn detect_format(input: &Input<'_>, context: &Context<'_>) -> Option<Format> {
    if let Some(format) = Format::of(input, context) {
        return Some(format);
    }
    // Markdown without front matter or sections could be a script, so there the file's name must decide.
    match extension(context.path).as_str() {
        "md" | "markdown" => Some(markdown::FORMAT),
        _ => None,
    }
}

fn unknown_format(origin: FileOrigin) -> Diagnostic {
    if origin != FileOrigin::NamedByUser {
        return Diagnostic::Skipped(UNKNOWN_FORMAT);
    }
    let names = formats::ALL.map(|format| format.name).join(", ");
    Diagnostic::unreadable(format!("{UNKNOWN_FORMAT}. Name its format with --format ({names})"))
}

/// Returns the extension of a file's name in lower case, ignoring `.gz`. It is empty if there is none.
fn extension(name: &str) -> String {
    match name.trim_end_matches(".gz").rsplit_once('.') {
        Some((_, extension)) => extension.to_lowercase(),
        None => String::new(),
    }
}

/// Returns whether an archive's member is to be read. Hidden paths are not, except in a Maildir, whose subfolders have
/// hidden names.
fn is_wanted_member(path: &str) -> bool {
    if !path.split('/').any(is_hidden) {
        return true;
    }
    let is_mail = path.contains("/cur/") || path.contains("/new/");
    let lowercase_path = path.to_lowercase();
    is_mail && !DISCARDED_MAIL_FOLDERS.iter().any(|folder| lowercase_path.contains(folder))
}
