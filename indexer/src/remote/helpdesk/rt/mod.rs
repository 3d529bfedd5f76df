//! Request Tracker 5, through its REST2 API.
//!
//! A ticket's history is a list of transactions, some of which are messages. The text of a message and its files are
//! MIME parts, each of which takes a request of its own. A note is posted as a comment.

mod api;
mod webhook;

use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::Timestamp;
use reqwest::Method;
use seenit_kb::{
    secret::SecretSource,
    thread::{Post, Status, Thread},
};
use seenit_logs::text::counted;
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::json;
use url::Url;

use self::api::{MimePart, RtCollection, RtTicket, RtTransaction};
pub use self::webhook::read_webhook;
use super::{Helpdesk, NoteReaders, Posted, Ticket, TicketFile, fetch_thread};
use crate::{
    attachment,
    markup::html,
    remote::{
        Fetched, ListedItem, ListingPage, Remote, RemoteError, Result,
        change_time::{minutes_since, version_in_whole_seconds},
        error::unless_gone,
        http::{Credentials, Http},
        paging::{Paged, all_pages, numeric_position},
    },
};

const PAGE_SIZE: &str = "100";
/// A part comes as Base64 within JSON, which is larger than the file itself.
const MAX_ENCODED_PART_BYTES: u64 = 2 * attachment::BYTES;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RtSettings {
    pub token: SecretSource,
    /// The names of the queues to read. If there are none, every queue that the account can see is read.
    #[serde(default)]
    queues: Vec<String>,
    /// The statuses that mean solved. They can be configured because each queue can have statuses of its own.
    solved_statuses: Option<Vec<String>>,
}

pub struct Rt {
    http: Http,
    queues: Vec<String>,
    solved_statuses: Vec<String>,
}

impl RtSettings {
    pub fn open(&self, http: Http) -> Result<Rt> {
        Ok(Rt {
            http: http.with_credentials(Credentials::authorization("token ", &self.token.read()?)?),
            queues: self.queues.clone(),
            solved_statuses: self.solved_statuses.clone().unwrap_or_else(|| vec!["resolved".to_owned()]),
        })
    }
}

impl Remote for Rt {
    fn check(&self) -> Result<String> {
        let queues: RtCollection<IgnoredAny> = self.http.get_json("REST/2.0/queues/all", &[])?;
        if queues.items.is_empty() {
            return Err(RemoteError::settings(
                "the account can see no queue. Grant it SeeQueue, ShowTicket and ShowTicketComments",
            ));
        }
        Ok(format!("Request Tracker, with {} visible", counted(queues.items.len(), "queue")))
    }

    /// A position is the id of the last ticket on the previous page. Page numbers would shift while tickets change.
    fn list(&self, since: Option<Timestamp>, position: Option<&str>) -> Result<ListingPage> {
        let ticket_sql = self.ticket_sql(numeric_position(position).unwrap_or(0), since);
        let query = [
            ("query", ticket_sql.as_str()),
            ("orderby", "id"),
            ("order", "ASC"),
            ("per_page", PAGE_SIZE),
            ("fields", "Created,LastUpdated"),
        ];
        let page: RtCollection<RtTicket> = self.http.get_json("REST/2.0/tickets", &query)?;
        let last_id = page.items.last().map(|ticket| ticket.id.0.clone());
        Ok(ListingPage {
            items: page.items.iter().map(listed_item).collect(),
            next: if page.next_page.is_some() { last_id } else { None },
            bookmark: None,
        })
    }

    fn fetch(&self, item: &ListedItem) -> Result<Fetched> {
        fetch_thread(self, &item.id)
    }
}

impl Helpdesk for Rt {
    fn ticket(&self, id: &str) -> Result<Fetched<Ticket>> {
        let response = self.http.get_json::<RtTicket>(&format!("REST/2.0/ticket/{id}"), &[("fields[Queue]", "Name")]);
        let Some(ticket) = unless_gone(response)? else { return Ok(Fetched::Gone) };
        if ticket.status.0 == "deleted" || !self.reads_queue(&ticket.queue.name) {
            return Ok(Fetched::Excluded);
        }
        // Asked for a merged ticket, RT returns the one that it was merged into.
        if ticket.id.0 != id {
            return Ok(Fetched::Merged(ticket.id.0));
        }
        Ok(Fetched::Found(self.read_history(&ticket)?))
    }

    fn download(&self, file: &TicketFile) -> Result<Vec<u8>> {
        self.part_content(&file.url)
    }

    fn privacy_risk(&self, ticket: &Ticket) -> Result<Option<String>> {
        if ticket.note_readers != NoteReaders::AlsoRequester {
            return Ok(None);
        }
        Ok(Some("the requester is also the ticket's owner or an AdminCc, and RT mails comments to them".to_owned()))
    }

    fn post_note(&self, ticket: &Ticket, note: &str) -> Result<Posted> {
        let comment = json!({"Content": note, "ContentType": "text/html"});
        self.http.write::<IgnoredAny>(Method::POST, &format!("REST/2.0/ticket/{}/comment", ticket.id), &comment)?;
        Ok(Posted::Private)
    }
}

impl Rt {
    /// Builds a search in TicketSQL, RT's query language.
    fn ticket_sql(&self, after_id: usize, since: Option<Timestamp>) -> String {
        let mut conditions = vec![format!("id > {after_id}")];
        if let Some(since) = since {
            // The time is relative because RT reads any absolute time in the account's zone, even one that ends in Z.
            conditions.push(format!("LastUpdated > '{} minutes ago'", minutes_since(since)));
        }
        if !self.queues.is_empty() {
            let queues: Vec<_> =
                self.queues.iter().map(|name| format!("Queue = '{}'", name.replace('\'', "\\'"))).collect();
            conditions.push(format!("({})", queues.join(" OR ")));
        }
        conditions.join(" AND ")
    }

    fn reads_queue(&self, name: &str) -> bool {
        self.queues.is_empty() || self.queues.iter().any(|queue| queue.eq_ignore_ascii_case(name))
    }

    /// Fetches a ticket's messages and the list of its files.
    fn read_history(&self, ticket: &RtTicket) -> Result<Ticket> {
        let id = &*ticket.id;
        let history: Vec<RtTransaction> = self.collection(&format!("ticket/{id}/history"), "Type,Created,Creator")?;
        // The parts are listed without their content, which may be large.
        let all_parts: Vec<MimePart> =
            self.collection(&format!("ticket/{id}/attachments"), "TransactionId,ContentType,Filename,ContentLength")?;
        let url = self.http.url("Ticket/Display.html", &[("id", id)]);

        let mut posts = Vec::new();
        let mut files = Vec::new();
        for (position, message) in history.iter().filter(|transaction| transaction.is_message()).enumerate() {
            let parts: Vec<_> = all_parts.iter().filter(|part| part.transaction_id == message.id).collect();
            files.extend(parts.iter().filter(|part| part.is_file()).map(|part| self.file(part, position)));
            let is_from_staff = !ticket.is_on_requesters_side(&message.creator);
            let author = match ticket.requestor.first() {
                // An agent may open a ticket in the requester's name.
                Some(requester) if position == 0 && is_from_staff => requester,
                _ => &message.creator,
            };
            posts.push(Post {
                id: message.id.filled(),
                author: author.id.filled(),
                created: message.created.0,
                body: self.message_text(&parts)?,
                internal: message.is_comment(),
                staff: is_from_staff && !message.creates_ticket(),
                url: Some(format!("{url}#txn-{}", message.id.0)),
                ..Post::default()
            });
        }

        let thread = Thread {
            id: id.to_owned(),
            title: ticket.subject.0.clone(),
            url: Some(url.into()),
            created: ticket.created.0,
            status: Some(self.thread_status(&ticket.status)),
            posts,
            ..Thread::default()
        };
        let note_readers =
            if ticket.mails_comments_to_requester() { NoteReaders::AlsoRequester } else { NoteReaders::Agents };
        Ok(Ticket { id: id.to_owned(), thread, files, note_readers, is_confidential: false })
    }

    fn thread_status(&self, status: &str) -> Status {
        if self.solved_statuses.iter().any(|solved| solved.eq_ignore_ascii_case(status)) {
            Status::Resolved
        } else if matches!(status, "rejected" | "resolved") {
            Status::Closed
        } else {
            Status::Open
        }
    }

    fn file(&self, part: &MimePart, post: usize) -> TicketFile {
        TicketFile {
            post,
            name: part.filename.0.clone(),
            bytes: part.content_length.parse().ok(),
            url: self.part_url(part),
        }
    }

    /// Returns the text of a message's plain parts or, if those are empty, of its HTML parts.
    fn message_text(&self, parts: &[&MimePart]) -> Result<String> {
        let plain = self.join_parts(parts, "text/plain")?;
        if !plain.is_empty() {
            return Ok(plain);
        }
        Ok(html::to_text(&self.join_parts(parts, "text/html")?))
    }

    /// Downloads and joins the parts that have the given content type and are not files.
    fn join_parts(&self, parts: &[&MimePart], content_type: &str) -> Result<String> {
        let mut texts = Vec::new();
        for part in parts {
            if part.is_file() || !part.content_type.eq_ignore_ascii_case(content_type) {
                continue;
            }
            texts.push(match self.part_content(&self.part_url(part)) {
                Ok(content) => String::from_utf8_lossy(&content).replace("\r\n", "\n"),
                Err(error @ RemoteError::TooLarge(_)) => format!("[Not read: {error}.]"),
                Err(error) => return Err(error),
            });
        }
        Ok(texts.join("\n\n").trim().to_owned())
    }

    fn part_url(&self, part: &MimePart) -> Url {
        self.http.url(&format!("REST/2.0/attachment/{}", part.id.0), &[])
    }

    fn part_content(&self, url: &Url) -> Result<Vec<u8>> {
        let part: MimePart = self.http.download(url, MAX_ENCODED_PART_BYTES)?.json()?;
        BASE64_STANDARD.decode(part.content.replace('\n', "")).map_err(RemoteError::unexpected)
    }

    /// Fetches every page of a list, with the given fields of each item.
    fn collection<T: DeserializeOwned>(&self, path: &str, fields: &str) -> Result<Vec<T>> {
        all_pages(|page_number: Option<&usize>| {
            let page_number = page_number.copied().unwrap_or(1);
            let query = [("per_page", PAGE_SIZE), ("fields", fields), ("page", &page_number.to_string())];
            let page: RtCollection<T> = self.http.get_json(&format!("REST/2.0/{path}"), &query)?;
            // Past the end, some versions repeat the last page, so only `next_page` says whether there is more.
            let next = if page.next_page.is_some() { Some(page_number + 1) } else { None };
            Ok(Paged { items: page.items, next })
        })
    }
}

fn listed_item(ticket: &RtTicket) -> ListedItem {
    let version = version_in_whole_seconds(ticket.last_updated.0);
    ListedItem { created: ticket.created.0, ..ListedItem::new(&ticket.id, &version) }
}
