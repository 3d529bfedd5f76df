//! Splits an mbox file into messages.
//!
//! Each message starts with a separator line such as `From a@example.org Fri Mar  1 09:00:00 2024`. A body line that
//! starts with "From " ought to be escaped as ">From ", but archives do not always do that. So a line counts as a
//! separator only if it has a separator's full form and the next line is a mail header, or if it names a sender alone and
//! the next line is one of the usual headers.

use std::{io, iter::Peekable};

use jiff::Timestamp;
use seenit_logs::{input::Input, patterns};

use super::{ANY_HEADER, KNOWN_HEADER, message::Message};
use crate::{
    dates::LocalDate,
    formats::{
        Unreadable,
        reading::{MAX_RECORD_BYTES, numbered_lines, record_too_large},
    },
};

/// How many lines at the start of a file are searched for a separator when the format is detected.
const DETECTION_LINES: usize = 10;

patterns! {
    /// A separator with a date in C's `asctime` form, one with no date and no real sender, or one with an ISO date.
    SEPARATOR = r"^From .*[A-Z][a-z]{2},? +[A-Z][a-z]{2} +\d{1,2} +\d{1,2}:\d\d(?::\d\d)?(?: +[\w+-]{3,5})? +\d{4}(?: +[\w+-]{3,5})?\s*$|^From (?:-|MAILER-DAEMON)?\s*$|^From \S+ +\d{4}-\d\d-\d\d[ T]\d\d:\d\d\S*(?: \S+)?\s*$";
    UNDATED_SEPARATOR = r"^From \S+(?: at \S+)?\s*$";
    SEPARATOR_DATE = r"[A-Z][a-z]{2} +\d{1,2} +\d{1,2}:\d\d(?::\d\d)? +\d{4}|\d{4}-\d\d-\d\d[ T]\d\d:\d\d";
}

pub fn recognises(head: &str) -> bool {
    let lines: Vec<_> = head.lines().take(DETECTION_LINES).collect();
    head.starts_with("From ") && lines.windows(2).any(|pair| is_separator(pair[0].as_bytes(), pair[1].as_bytes()))
}

/// Iterates over the messages of an mbox, holding one in memory at a time.
pub fn read(input: Input<'_>) -> impl Iterator<Item = Result<Message, Unreadable>> {
    MboxMessages { lines: numbered_lines(input).peekable(), last_separator_line: 1, last_separator_date: None }
}

struct MboxMessages<Lines: Iterator> {
    lines: Peekable<Lines>,
    /// The number of the line with the latest separator, where the next message starts.
    last_separator_line: usize,
    last_separator_date: Option<Timestamp>,
}

impl<Lines: Iterator<Item = (usize, io::Result<Vec<u8>>)>> Iterator for MboxMessages<Lines> {
    type Item = Result<Message, Unreadable>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut raw = Vec::new();
        let mut start_line = self.last_separator_line;
        let mut arrived = self.last_separator_date;
        while let Some((line_number, line)) = self.lines.next() {
            let line = match line {
                Ok(line) => line,
                // The message that a failed read cut short is dropped, or it would replace a whole copy in the base.
                Err(cause) => return Some(Err(Unreadable::at(line_number, cause))),
            };
            let starts_message =
                matches!(self.lines.peek(), Some((_, Ok(next_line))) if is_separator(&line, next_line));
            if starts_message {
                self.last_separator_line = line_number;
                self.last_separator_date = separator_date(&line);
                if !raw.trim_ascii().is_empty() {
                    break;
                }
                // Only blank lines came before, so this separator starts the message instead of ending it.
                start_line = line_number;
                arrived = self.last_separator_date;
                raw.clear();
            } else if raw.len() <= MAX_RECORD_BYTES {
                raw.extend_from_slice(unescape_from(&line));
            }
        }
        if raw.is_empty() {
            return None;
        }
        if raw.len() > MAX_RECORD_BYTES {
            return Some(Err(Unreadable::at(start_line, record_too_large())));
        }
        Some(Message::parse(&raw, arrived).map_err(|cause| Unreadable::at(start_line, cause)))
    }
}

fn is_separator(line: &[u8], next_line: &[u8]) -> bool {
    if !line.starts_with(b"From ") {
        return false;
    }
    let [line, next_line] = [line, next_line].map(String::from_utf8_lossy);
    (SEPARATOR.is_match(&line) && ANY_HEADER.is_match(&next_line))
        || (UNDATED_SEPARATOR.is_match(&line) && KNOWN_HEADER.is_match(&next_line))
}

fn separator_date(line: &[u8]) -> Option<Timestamp> {
    LocalDate::parse(SEPARATOR_DATE.find(&String::from_utf8_lossy(line))?.as_str())?.resolve(None)
}

/// Removes the one `>` that was added to a line that starts with "From ", ">From ", ">>From " and so on.
fn unescape_from(line: &[u8]) -> &[u8] {
    let quote_marks = line.iter().take_while(|&&byte| byte == b'>').count();
    if quote_marks > 0 && line[quote_marks..].starts_with(b"From ") { &line[1..] } else { line }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::{Record, read_all};

    /// Checks the day of a mail with this separator and these headers, which follows another mail.
    #[track_caller]
    fn check_day(separator: &str, headers: &str, expected: Option<&str>) {
        let mbox = format!(
            "From a Fri Mar  1 09:00:00 2024\nSubject: x\n\nfirst\n\n{separator}\nSubject: y\n{headers}\n\nsecond\n"
        );
        let message = read(Input::open(mbox.as_bytes()).unwrap()).nth(1).unwrap().unwrap();
        assert_eq!(message.post.created.map(|time| time.strftime("%F").to_string()).as_deref(), expected);
    }

    #[test]
    fn a_mail_is_dated_by_whatever_has_a_date() {
        let separator = "From b at example.org  Tue May  3 08:00:00 2005";
        check_day(separator, "Date: Mon May  2 14:45:26 2005", Some("2005-05-02"));
        check_day(separator, "Date: Montag, 2. Mai 2005 14:45", Some("2005-05-02"));
        check_day(separator, "Date: 05/02/2005 14:45", Some("2005-05-03"));
        check_day(separator, "Date: Thu, 1 Jan 1970 00:00:07 +0000", Some("2005-05-03"));
        check_day("From b@example.org", "Received: from a by b; Wed, 4 May 2005 10:00:00 +0000", Some("2005-05-04"));
        check_day("From b at example.org", "To: c", None);
    }

    #[test]
    fn only_a_dated_line_before_a_header_starts_a_message() {
        let mbox = "From a at example.org  Fri Mar  1 09:00:00 2024\nFrom: a at example.org (Asker One)\nSubject: x\n\n\
                    From what I see\nNote: it hangs\n>From here on\n\n\
                    From b @t example@org  Fri Mar  1 10:00:00 2024\r\nFrom: b @t example@org (=?UTF-8?Q?H=C3=A9lper?=)\r\n\r\nok\r\n";
        let posts = read_all(mbox.as_bytes()).into_iter().map(|record| match record {
            Ok(Record::Mail(Message { post, .. })) => format!("{}: {}", post.author.unwrap(), post.body),
            _ => panic!("not a message"),
        });
        assert_eq!(
            posts.collect::<Vec<_>>(),
            ["Asker One: From what I see\nNote: it hangs\nFrom here on", "Hélper: ok"]
        );
    }
}
