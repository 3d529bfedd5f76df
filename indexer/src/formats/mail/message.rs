//! Turns one raw mail message into a post, together with the headers that threading needs.

use jiff::Timestamp;
use mail_parser::{DateTime, HeaderValue, MessageParser};
use seenit_kb::{id::short_id, thread::Post};
use seenit_logs::patterns;
use url::Url;

use super::{
    body::full_text,
    subject::{Prefix, Subject},
};
use crate::dates::{self, LocalDate};

/// A date within a year of 1970 comes from a clock that was never set.
const MIN_PLAUSIBLE_SECONDS: i64 = 365 * 24 * 3600;

patterns! {
    /// A sender as archives write it: `user at example.org (Real Name)`, often with the address scrambled further.
    /// The group is the name.
    OBFUSCATED_SENDER = r"^[^()]*(?: at |@|\|)[^()]*\((.+)\)$";
    /// The footer in which Google Groups links to a message. A reply's quotation of it has marks, and does not match.
    GOOGLE_GROUPS_LINK = r"(?m)^To view this discussion (?:on the web )?visit\s+(https://groups\.google\.com/\S+?)\.?$";
}

/// A mail message that has not been assigned to a thread yet.
pub struct Message {
    /// Its `id` is the Message-ID, and its `reply_to` is the last of `references`.
    pub post: Post,
    /// The subject, without `Re:` and the list's tag.
    pub title: String,
    /// What stood before the title in the subject.
    pub prefix: Prefix,
    /// The Message-IDs in the `References` header, followed by those in `In-Reply-To`.
    pub references: Vec<String>,
}

impl Message {
    /// Parses a message in the format of RFC 5322. The error is a message for the user.
    ///
    /// `arrived` is when its mailbox got it, which serves if its headers give no date.
    pub(crate) fn parse(raw: &[u8], arrived: Option<Timestamp>) -> Result<Self, &'static str> {
        let mail = MessageParser::default().parse(raw).ok_or("it has no mail headers")?;
        let Subject { title, prefix } = Subject::parse(mail.subject().unwrap_or_default());
        let created = date_of(&mail).or(arrived);
        let author = sender_name(&mail);
        let body = full_text(&mail);
        let id = match mail.message_id().map(str::trim) {
            Some(id) if !id.is_empty() => id.to_owned(),
            // An id that derives from the content stays the same when the file is indexed again.
            _ => {
                let raw_date = mail.header_raw("Date").unwrap_or_default().trim();
                short_id(&[author.as_deref().unwrap_or_default(), raw_date, &title, &body])
            }
        };
        let mut references = message_ids(mail.references());
        references.extend(message_ids(mail.in_reply_to()));
        let reply_to = references.last().cloned();
        let post = Post { id: Some(id), author, created, body, reply_to, url: archive_link(&mail), ..Post::default() };
        Ok(Self { post, title, prefix, references })
    }

    /// Whether some bytes could not be decoded.
    pub(super) fn has_lost_letters(&self) -> bool {
        let mut texts = [&self.title, &self.post.body].into_iter().chain(&self.post.author);
        texts.any(|text| text.contains(char::REPLACEMENT_CHARACTER))
    }
}

/// Returns when a message was sent, or else when a server received it.
fn date_of(mail: &mail_parser::Message<'_>) -> Option<Timestamp> {
    let standard = |date: &DateTime| if date.is_valid() { dates::from_epoch(date.to_timestamp()) } else { None };
    let is_plausible = |time: &Timestamp| time.as_second() > MIN_PLAUSIBLE_SECONDS;
    // Old archives and old mail programs write the date as C does, or in the sender's language.
    let local = || LocalDate::parse(mail.header_raw("Date")?.trim())?.resolve(None);
    let sent = mail.date().and_then(standard).filter(is_plausible).or_else(local).filter(is_plausible);
    sent.or_else(|| standard(mail.received()?.date.as_ref()?))
}

/// Returns the link to a message that its list has added, as in the header `Archived-At` of RFC 5064.
fn archive_link(mail: &mail_parser::Message<'_>) -> Option<String> {
    let header = mail.header_raw("Archived-At").or_else(|| mail.header_raw("X-Archived-At"));
    let link: String = match header {
        // A long link is folded over several lines.
        Some(header) => header.split_whitespace().collect(),
        None if mail.header_raw("X-Google-Group-Id").is_some() => {
            GOOGLE_GROUPS_LINK.captures_iter(&mail.body_text(0)?.replace('\r', "")).last()?[1].to_owned()
        }
        None => return None,
    };
    let url = Url::parse(link.trim_matches(['<', '>'])).ok()?;
    if matches!(url.scheme(), "http" | "https") { Some(url.into()) } else { None }
}

fn message_ids(header: &HeaderValue<'_>) -> Vec<String> {
    let ids = header.as_text_list().unwrap_or_default();
    ids.iter().map(|id| id.trim().to_owned()).filter(|id| !id.is_empty()).collect()
}

/// Returns the sender's name, or the address if the message gives no name.
fn sender_name(mail: &mail_parser::Message<'_>) -> Option<String> {
    let parsed = mail.from().and_then(|from| from.first()).and_then(|from| from.name().or(from.address()));
    let raw = mail.header_raw("From").map(str::trim).filter(|raw| !raw.is_empty());
    let sender = parsed.or(raw)?;
    // The parser can lose the name when the address is scrambled. The raw header still has it, but is of no use if
    // the name is MIME-encoded there.
    let name = name_in_parentheses(sender)
        .or_else(|| raw.and_then(name_in_parentheses).filter(|name| !name.contains("=?")))
        .unwrap_or(sender);
    Some(name.trim_matches('"').to_owned())
}

fn name_in_parentheses(sender: &str) -> Option<&str> {
    Some(OBFUSCATED_SENDER.captures(sender)?.get(1)?.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_attachments_are_read_and_pictures_are_not() {
        let raw = "From: Asker <asker@example.org>\nSubject: Re: x\nReferences: <1@x> <2@x>\n\
                   Content-Type: multipart/mixed; boundary=b\n\n\
                   --b\nContent-Type: text/plain; charset=iso-8859-1; format=flowed\nContent-Transfer-Encoding: quoted-printable\n\n\
                   gr=F6=DFer=20\nals\n\
                   --b\nContent-Disposition: attachment\nContent-Type: text/plain; name=job.out\nContent-Transfer-Encoding: base64\n\n//5LAGkAbABsAGUAZAAKAA==\n\
                   --b\nContent-Type: image/png; name=a.png\nContent-Transfer-Encoding: base64\n\niVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAY=\n--b--\n";
        let Message { post, references, .. } = Message::parse(raw.as_bytes(), None).unwrap();
        assert_eq!(post.body, "größer als\n\nAttachment job.out:\n```\nKilled\n```");
        assert_eq!((post.reply_to.as_deref(), references.len()), (Some("2@x"), 2));
    }

    #[test]
    fn the_lines_of_html_mail_survive() {
        let raw = "From: a@example.org\nContent-Type: text/html\n\n<div>module purge</div><div>module load a_b</div><blockquote>old</blockquote>";
        let body = Message::parse(raw.as_bytes(), None).unwrap().post.body;
        assert_eq!(
            body.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>(),
            ["module purge", "module load a_b", "> old"]
        );
    }
}
