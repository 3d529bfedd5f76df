//! Reads mail: single messages, mbox files (which pipermail archives also are), and the pages of hypermail archives.
//!
//! Each format yields single [`Message`]s. They are joined into threads during ingestion, because the messages of one
//! thread can be in different files.

mod body;
mod hypermail;
pub(crate) mod mbox;
mod message;
mod subject;

pub use message::Message;
use seenit_logs::{input::Input, patterns};
pub use subject::{Prefix, Subject, subject_stem};

use super::{
    Context, Diagnostic, Flow, Format, Record, Sink, Unreadable,
    reading::{line_end_of, read_whole, with_line_feeds},
};

pub const MBOX: Format = Format { name: "mbox", recognises: |head, _| mbox::recognises(head), read: read_mbox };
pub const EML: Format = Format { name: "eml", recognises: |head, _| starts_with_mail_headers(head), read: read_eml };
pub const HYPERMAIL: Format =
    Format { name: "hypermail", recognises: |head, _| hypermail::recognises(head), read: read_hypermail };

/// How many well-known headers make a file a message. A single line such as `Date:` occurs in other files too.
const MIN_KNOWN_HEADERS: usize = 2;
const LOST_LETTERS: Diagnostic = Diagnostic::Warning(
    "some letters are lost, because a mail is not UTF-8 and does not name its charset. If the whole file is in one \
     charset, convert it, for example with `iconv -f latin1 -t utf8`, and index it again",
);

patterns! {
    ANY_HEADER = r"^[\w.-]+:";
    KNOWN_HEADER = r"^(?i-u:from|to|subject|date|message-id|received|return-path|mime-version|content-type):";
    /// The name of a pipermail file, such as `2024-March.txt.gz` or `2024q1.txt`. The group is its period.
    PERIOD_FILE = r"^(\d{4}(?:-[A-Z][a-z]+|q\d)?|Week-of-Mon-\d{8})\.txt(?:\.gz)?$";
}

fn starts_with_mail_headers(head: &str) -> bool {
    let header_lines = head.lines().take_while(|line| !line.is_empty());
    ANY_HEADER.is_match(head) && header_lines.filter(|line| KNOWN_HEADER.is_match(line)).count() >= MIN_KNOWN_HEADERS
}

fn read_mbox(input: Input<'_>, context: &Context<'_>, sink: &mut Sink<'_>) -> Flow {
    let period_link = period_link(context);
    for mut message in mbox::read(input) {
        if let Ok(Message { post, .. }) = &mut message {
            post.url = post.url.take().or_else(|| period_link.clone());
        }
        pass_on(message.map_err(Diagnostic::from), sink)?;
    }
    Flow::Continue(())
}

/// Returns the link to the threads of one period in a pipermail archive. Its file does not name each message's page.
fn period_link(context: &Context<'_>) -> Option<String> {
    let period = &PERIOD_FILE.captures(context.file_name())?[1];
    Some(format!("{}/{period}/thread.html", context.site?.as_str().trim_end_matches('/')))
}

fn read_eml(input: Input<'_>, _: &Context<'_>, sink: &mut Sink<'_>) -> Flow {
    let line_end = line_end_of(&input);
    let parse =
        |raw| Message::parse(&with_line_feeds(raw, line_end), None).map_err(|cause| Unreadable::at(1, cause).into());
    pass_on(read_whole(input).and_then(parse), sink)
}

fn read_hypermail(input: Input<'_>, _: &Context<'_>, sink: &mut Sink<'_>) -> Flow {
    pass_on(read_whole(input).and_then(|page| hypermail::parse(&page)), sink)
}

fn pass_on(message: Result<Message, Diagnostic>, sink: &mut Sink<'_>) -> Flow {
    if message.as_ref().is_ok_and(Message::has_lost_letters) {
        sink(Err(LOST_LETTERS))?;
    }
    sink(message.map(Record::Mail))
}
