//! Mail: single messages, mbox files and pipermail archives.

mod mbox;
mod message;
mod subject;

pub use message::Message;
use seenit_kb::patterns;
pub use subject::{Prefix, subject_stem};

use super::{Format, Record, Unreadable, read_one};

pub const MBOX: Format = Format { name: "mbox", recognises: mbox::recognises, read: mbox::read };

pub const EML: Format = Format {
    name: "eml",
    recognises: starts_with_headers,
    read: |input| {
        read_one(input, |bytes| Message::parse(bytes).map(Record::Mail).map_err(|cause| Unreadable::at(1, cause)))
    },
};

patterns! {
    HEADER = r"^[\w.-]+:";
    MAIL_HEADER = r"^(?i-u:from|to|subject|date|message-id|received|return-path|mime-version|content-type):";
}

fn starts_with_headers(head: &str) -> bool {
    let headers = head.lines().take_while(|line| !line.is_empty());
    HEADER.is_match(head) && headers.filter(|line| MAIL_HEADER.is_match(line)).count() >= 2
}
