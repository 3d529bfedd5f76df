//! Turns bytes into threads. A format does no I/O of its own; a new one is a file here and a line in [`ALL`].

pub(crate) mod jira;
pub mod jsonl;
pub(crate) mod loose;
pub mod mail;
mod markdown;
mod plain_text;

use std::{
    fmt,
    io::{self, BufRead, Read},
};

use seenit_kb::{id::short_id, input::Input, text::one_line, thread::Thread};

/// The most that is read as one thread, message or article.
pub const RECORD_BYTES: usize = 64 << 20;

/// In the order in which they are tried.
pub const ALL: [Format; 5] = [jsonl::FORMAT, mail::MBOX, mail::EML, plain_text::FORMAT, markdown::FORMAT];

#[derive(Clone, Copy)]
pub struct Format {
    /// For `--format`.
    pub name: &'static str,
    /// Is given the start of an input.
    recognises: fn(&str) -> bool,
    pub read: for<'a> fn(Input<'a>) -> Records<'a>,
}

pub type Records<'a> = Box<dyn Iterator<Item = Result<Record, Unreadable>> + 'a>;

pub enum Record {
    Thread(Thread),
    /// One post, whose thread is found by its references.
    Mail(mail::Message),
}

/// A record that could not be read.
#[derive(Debug, PartialEq, Eq)]
pub struct Unreadable {
    pub line: Option<usize>,
    pub cause: String,
}

impl Format {
    pub fn named(name: &str) -> Option<Self> {
        ALL.into_iter().find(|format| format.name == name)
    }

    pub fn of(input: &Input<'_>) -> Option<Self> {
        let head = String::from_utf8_lossy(input.head()).replace("\r\n", "\n");
        ALL.into_iter().find(|format| (format.recognises)(head.trim_start()))
    }
}

impl Unreadable {
    fn at(line: usize, cause: impl fmt::Display) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }
}

impl From<io::Error> for Unreadable {
    fn from(cause: io::Error) -> Self {
        Self { line: None, cause: cause.to_string() }
    }
}

/// The id of a thread that has none of its own: the same wherever its file lies, and after replies are added.
fn id_from_content(thread: &Thread) -> String {
    let opening = thread.posts.first().map_or("", |post| &post.body);
    short_id(&[&one_line(&thread.title), &one_line(opening)])
}

/// Reads an input that is one record.
fn read_one(input: Input<'_>, parse: fn(&[u8]) -> Result<Record, Unreadable>) -> Records<'_> {
    let mut bytes = Vec::new();
    let record = match input.take(RECORD_BYTES as u64 + 1).read_to_end(&mut bytes) {
        Ok(length) if length > RECORD_BYTES => Err(too_large().into()),
        Ok(_) => parse(&bytes),
        Err(cause) => Err(cause.into()),
    };
    Box::new(std::iter::once(record))
}

fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\r', "\n")
}

fn too_large() -> io::Error {
    io::Error::other(format!("one record is larger than {} MiB", RECORD_BYTES >> 20))
}

/// An input's lines with their numbers. An overlong line is an error, and a failed read is the last item.
fn numbered_lines(mut input: Input<'_>) -> impl Iterator<Item = (usize, io::Result<Vec<u8>>)> {
    let mut failed = false;
    (1..).map_while(move |number| {
        let mut line = Vec::new();
        let read = (!failed).then(|| input.by_ref().take(RECORD_BYTES as u64).read_until(b'\n', &mut line))?;
        let line = match read {
            Ok(0) => return None,
            Ok(RECORD_BYTES) if !line.ends_with(b"\n") => input.skip_until(b'\n').and(Err(too_large())),
            Ok(_) => Ok(line),
            Err(cause) => {
                failed = true;
                Err(cause)
            }
        };
        Some((number, line))
    })
}

#[cfg(test)]
fn read_all(bytes: &[u8]) -> Vec<Result<Record, Unreadable>> {
    let input = Input::open(bytes).unwrap();
    (Format::of(&input).expect("a known format").read)(input).collect()
}

#[cfg(test)]
fn read_thread(text: &str) -> Thread {
    match read_all(text.as_bytes()).remove(0) {
        Ok(Record::Thread(thread)) => thread,
        Ok(Record::Mail(_)) => panic!("read as mail"),
        Err(unreadable) => panic!("{unreadable:?}"),
    }
}
