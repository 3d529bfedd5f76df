//! Turns the bytes of an export into threads.
//!
//! Each [`Format`] can recognise its inputs from their first bytes, and can read them into [`Record`]s. Records are
//! passed to a [`Sink`] one at a time, so an export may be larger than memory. A format opens no file and no
//! connection itself. To add one, write a module here and list it in [`ALL`].

pub mod csv;
mod diagnostic;
pub(crate) mod feed;
pub mod forum_page;
mod fragment;
pub mod json;
pub mod jsonl;
pub mod link;
pub mod mail;
pub mod markdown;
mod plain_text;
pub(crate) mod reading;
mod stack_exchange;
mod thread_url;

use std::ops::ControlFlow;

pub use diagnostic::{Diagnostic, Unreadable, advice_on_skipping};
pub use fragment::{Coverage, Fragment, PartialThread};
use seenit_kb::{id::short_id, thread::Thread};
use seenit_logs::{input::Input, text::canonical};
use url::Url;

/// All formats, in the order in which detection tries them.
pub const ALL: [Format; 11] = [
    jsonl::FORMAT,
    json::FORMAT,
    mail::MBOX,
    mail::EML,
    stack_exchange::FORMAT,
    feed::FORMAT,
    mail::HYPERMAIL,
    forum_page::FORMAT,
    csv::FORMAT,
    plain_text::FORMAT,
    markdown::FORMAT,
];

/// A file format that holds threads.
#[derive(Clone, Copy)]
pub struct Format {
    /// The value of `--format` that selects this format.
    pub name: &'static str,
    /// Returns whether an input is in this format, given its start without leading white space.
    recognises: fn(&str, &Context<'_>) -> bool,
    /// Reads an input and passes its records and diagnostics to the sink.
    pub read: fn(Input<'_>, &Context<'_>, &mut Sink<'_>) -> Flow,
}

/// One unit of what a format reads.
pub enum Record {
    /// A whole thread. It replaces what is stored under its id.
    Thread(Thread),
    /// One mail message. Its thread is found later, by its references and its subject.
    Mail(mail::Message),
    /// A piece of a thread that is spread over rows, pages or files. It adds to what is stored.
    Fragment(Fragment),
}

/// Receives records and diagnostics one at a time. It returns `Break` to end the reading.
pub type Sink<'a> = dyn FnMut(Result<Record, Diagnostic>) -> Flow + 'a;
/// Whether reading goes on. Applying `?` to a `Break` returns it to the caller.
pub type Flow = ControlFlow<()>;

/// What is known about an input besides its bytes.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    /// The input's path, with `/` between folders. For an archive's member it continues inside the archive.
    pub path: &'a str,
    /// The base URL of links, for exports that do not contain it.
    pub site: Option<&'a Url>,
    /// What makes a link for a thread or a mail that has none.
    pub link: Option<&'a link::LinkTemplate>,
    /// The `[csv]` section of the configuration.
    pub csv: Option<&'a csv::Rules>,
    /// The forum layouts from the configuration, which are tried before the built-in ones.
    pub layouts: &'a [forum_page::Layout],
}

impl Format {
    /// Returns the format with the given name.
    pub fn named(name: &str) -> Option<Self> {
        ALL.into_iter().find(|format| format.name == name)
    }

    /// Detects the format of an input from its start.
    pub fn of(input: &Input<'_>, context: &Context<'_>) -> Option<Self> {
        let head = reading::decode_text(input.head());
        ALL.into_iter().find(|format| (format.recognises)(head.trim_start(), context))
    }

    /// Collects all records and diagnostics of an input that is small enough to hold in memory.
    pub fn read_all(self, input: Input<'_>, context: &Context<'_>) -> Vec<Result<Record, Diagnostic>> {
        let mut records = Vec::new();
        let _ = (self.read)(input, context, &mut |record| {
            records.push(record);
            Flow::Continue(())
        });
        records
    }
}

impl From<PartialThread> for Record {
    fn from(partial: PartialThread) -> Self {
        Self::Fragment(Fragment::Thread(partial))
    }
}

impl Record {
    /// Returns whether it is a whole thread or a mail, and has no link.
    pub(crate) fn lacks_link(&self) -> bool {
        match self {
            Self::Thread(thread) => thread.url.is_none(),
            Self::Mail(message) => message.post.url.is_none(),
            Self::Fragment(_) => false,
        }
    }
}

impl Context<'_> {
    fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Returns the name of the folder that holds the input. It is empty if the path names none.
    fn folder_name(&self) -> &str {
        self.path.rsplit('/').nth(1).unwrap_or_default()
    }
}

/// Derives an id for a thread that has none, from its title and its first post. The id therefore stays the same when
/// the file is moved and when replies are added.
fn id_from_content(thread: &Thread) -> String {
    let opening = thread.posts.first().map_or("", |post| &post.body);
    short_id(&[&canonical(&thread.title), &canonical(opening)])
}

/// Reads `bytes` in their detected format, leaving out warnings and skip reasons.
#[cfg(test)]
fn read_all(bytes: &[u8]) -> Vec<Result<Record, Unreadable>> {
    let input = Input::open(bytes).unwrap();
    let context = &Context::default();
    let records = Format::of(&input, context).expect("a known format").read_all(input, context).into_iter();
    let kept = records.filter_map(|record| match record {
        Ok(record) => Some(Ok(record)),
        Err(Diagnostic::Unreadable(unreadable)) => Some(Err(unreadable)),
        Err(_) => None,
    });
    kept.collect()
}

/// Returns the first thread in `text`.
#[cfg(test)]
fn read_thread(text: &str) -> Thread {
    match read_all(text.as_bytes()).remove(0) {
        Ok(Record::Thread(thread) | Record::Fragment(Fragment::Thread(PartialThread { thread, .. }))) => thread,
        Ok(_) => panic!("read as something else"),
        Err(unreadable) => panic!("{unreadable:?}"),
    }
}
