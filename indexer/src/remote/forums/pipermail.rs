//! Pipermail, the list archive of Mailman 2.
//!
//! The items are the archive's periods, which are usually months such as `2024-March`. The index page links to one mbox
//! file for each, newest first. The link's label gives the size of the file, and serves as its version.

use std::collections::BTreeMap;

use jiff::Timestamp;
use seenit_logs::{patterns, text::counted};

use super::mail_archive::read_messages;
use crate::{
    attachment,
    formats::{
        Record,
        mail::{Message, Subject, subject_stem},
    },
    markup::html,
    remote::{
        Fetched, ListedItem, ListingPage, RECHECKED_MONTHS, Remote, RemoteError, Result, error::if_offered, http::Http,
    },
    scrubbed::{self, ScrubbedKind},
};

/// Mail may still be added to this many of the newest periods, so they are fetched in every sync.
const OPEN_PERIODS: usize = 2;
/// Anybody can fill a mail with notices of scrubbed parts, and each costs a request.
const MAX_PARTS_PER_MAIL: usize = 10;
/// A mail's page is looked for among this many that follow the page of the mail before it.
const MAX_SKIPPED_PAGES: usize = 20;

patterns! {
    /// A link to an mbox file. This captures the period, the file's extension and the link's label.
    MBOX_LINK = r#"(?i)href="([\w-]+)\.(txt(?:\.gz)?)"[^>]*>([^<]*)"#;
    /// A link to the page of one message, such as `004711.html`. This captures the page and the subject.
    MESSAGE_LINK = r#"(?i)href="(\d{6}\.html)"[^>]*>([^<]*)"#;
}

pub struct Pipermail {
    http: Http,
}

struct MessagePage {
    name: String,
    subject_stem: String,
}

/// Returns whether a web page is the index of a pipermail archive.
pub fn is_index(page: &str) -> bool {
    MBOX_LINK.is_match(page) && page.contains("thread.html")
}

impl Remote for Pipermail {
    fn check(&self) -> Result<String> {
        let periods = self.list(None, None)?.items.len();
        Ok(format!("a pipermail archive of {}", counted(periods, "period")))
    }

    /// Every period is listed on one page, oldest first. Its detail is the extension of its file.
    fn list(&self, _: Option<Timestamp>, _: Option<&str>) -> Result<ListingPage> {
        let index = self.get_file("")?;
        let mut items = Vec::new();
        for (position, link) in MBOX_LINK.captures_iter(&String::from_utf8_lossy(&index)).enumerate() {
            let (_, [period, extension, label]) = link.extract();
            let version = if position < OPEN_PERIODS { String::new() } else { format!("{extension} {label}") };
            items.push(ListedItem {
                id: period.to_owned(),
                version,
                detail: extension.into(),
                ..ListedItem::default()
            });
        }
        if items.is_empty() {
            return Err(RemoteError::unexpected(
                "the page has no links to archive files. The archive may be for members only",
            ));
        }
        items.reverse();
        Ok(ListingPage { items, ..ListingPage::default() })
    }

    fn fetch(&self, item: &ListedItem) -> Result<Fetched> {
        // A period that failed earlier, and that the index no longer has.
        if item.detail.is_null() {
            return Ok(Fetched::Gone);
        }
        let period = &item.id;
        let mut messages = read_messages(&self.get_mbox(item)?)?;
        let pages = self.message_pages(period)?;
        let pages = page_of_each(&messages, &pages);
        for (message, page) in messages.iter_mut().zip(pages) {
            message.post.url = Some(self.http.url(&format!("{period}/{}", page.unwrap_or("thread.html")), &[]).into());
            message.post.body = self.with_scrubbed_parts(&message.post.body)?;
        }
        Ok(Fetched::Found(messages.into_iter().map(Record::Mail).collect()))
    }

    fn lists_all_that_exists(&self) -> bool {
        false
    }

    fn rechecks_per_survey(&self) -> usize {
        RECHECKED_MONTHS
    }
}

impl Pipermail {
    pub fn new(http: Http) -> Self {
        Self { http }
    }

    /// Downloads a period's mbox file. The gzipped file of an open period can lag behind, so the plain one is tried
    /// first.
    fn get_mbox(&self, item: &ListedItem) -> Result<Vec<u8>> {
        let period = &item.id;
        let is_open = item.version.is_empty();
        if is_open && let Ok(file) = self.get_file(&format!("{period}.txt")) {
            return Ok(file);
        }
        let extension = item.detail.as_str().unwrap_or_default();
        self.get_file(&format!("{period}.{extension}"))
    }

    /// Returns a period's message pages. They are numbered in the order of arrival, which is also the
    /// order of the mbox file.
    fn message_pages(&self, period: &str) -> Result<Vec<MessagePage>> {
        let Some(index) = if_offered(self.get_file(&format!("{period}/date.html")))? else { return Ok(Vec::new()) };
        let index = String::from_utf8_lossy(&index);
        let subjects: BTreeMap<_, _> = MESSAGE_LINK.captures_iter(&index).map(|link| link.extract().1.into()).collect();
        let page = |(name, subject): (&str, &str)| MessagePage {
            name: name.to_owned(),
            subject_stem: subject_stem(&Subject::parse(&html::to_text(subject)).title),
        };
        Ok(subjects.into_iter().map(page).collect())
    }

    /// Returns `body` with its scrubbed text and logs in place of their notices, as far as the archive still has them.
    fn with_scrubbed_parts(&self, body: &str) -> Result<String> {
        let mut whole = String::new();
        let mut copied = 0;
        let mut has_text = !scrubbed::is_lost(body);
        for part in scrubbed::parts_of(body).into_iter().take(MAX_PARTS_PER_MAIL) {
            let is_wanted = match part.kind {
                ScrubbedKind::Text => true,
                // Beside plain text, it only says the same again.
                ScrubbedKind::Html => !has_text,
                ScrubbedKind::File(name) => attachment::may_be_a_log(name),
                ScrubbedKind::Other => false,
            };
            let Some(path) = part.path().filter(|_| is_wanted) else { continue };
            let bytes = match self.http.staying_on_host().download(&self.http.url(path, &[]), attachment::BYTES) {
                Ok(response) => response.body,
                // One broken file must not keep a whole period out. The survey comes back to it.
                Err(error @ (RemoteError::Status { .. } | RemoteError::TooLarge(_) | RemoteError::Unauthorized)) => {
                    tracing::warn!("a scrubbed part of a mail was left out: {error}");
                    continue;
                }
                Err(error) => return Err(error),
            };
            let Some(text) = text_of_part(part.kind, &bytes) else { continue };
            has_text |= !matches!(part.kind, ScrubbedKind::File(_));
            whole += &format!("{}\n{}\n", &body[copied..part.notice.start], text.trim_end());
            copied = part.notice.end;
        }
        Ok(if copied == 0 { body.to_owned() } else { (whole + &body[copied..]).trim().to_owned() })
    }

    fn get_file(&self, path: &str) -> Result<Vec<u8>> {
        Ok(self.http.get(&self.http.url(path, &[]))?.body)
    }
}

fn text_of_part(kind: ScrubbedKind<'_>, bytes: &[u8]) -> Option<String> {
    let text = html::decode(bytes).replace("\r\n", "\n");
    match kind {
        ScrubbedKind::File(name) => attachment::as_text(name, bytes),
        // Mailman escapes the HTML, so that a browser shows its source.
        ScrubbedKind::Html if text.starts_with("<tt>") => {
            Some(html::to_text(&html::to_text(&text.replace("tt>", "div>"))))
        }
        ScrubbedKind::Html => Some(html::to_text(&text)),
        ScrubbedKind::Text | ScrubbedKind::Other => Some(text),
    }
}

/// Returns the name of each message's page. Both are in one order, but either may have lost some, so subjects are compared.
fn page_of_each<'a>(messages: &[Message], pages: &'a [MessagePage]) -> Vec<Option<&'a str>> {
    if pages.len() == messages.len() {
        return pages.iter().map(|page| Some(page.name.as_str())).collect();
    }
    let mut rest = pages;
    let mut names = Vec::new();
    for message in messages {
        let stem = subject_stem(&message.title);
        let found = rest.iter().take(MAX_SKIPPED_PAGES).position(|page| page.subject_stem == stem);
        names.push(found.map(|position| rest[position].name.as_str()));
        rest = &rest[found.map_or(0, |position| position + 1)..];
    }
    names
}
