//! Zendesk Support, through its REST API.
//!
//! Tickets are listed by the incremental export, whose cursor lasts from one sync to the next and which also reports
//! deletions. A note is posted as a private comment.

mod api;
mod webhook;

use foldhash::HashMap;
use jiff::Timestamp;
use reqwest::Method;
use seenit_kb::{
    secret::SecretSource,
    thread::{Post, Status, Thread},
};
use seenit_logs::patterns;
use serde::Deserialize;
use serde_json::{Value, json};

use self::api::{ZendeskComment, ZendeskCommentPage, ZendeskEnvelope, ZendeskExport, ZendeskTicket, ZendeskUser};
pub use self::webhook::read_webhook;
use super::{Helpdesk, Posted, Ticket, TicketFile, fetch_thread};
use crate::{
    attachment,
    loose::Text,
    remote::{
        Fetched, ListedItem, ListingPage, Remote, RemoteError, Result,
        error::unless_gone,
        http::{Credentials, Http},
        paging::{Paged, all_pages},
    },
};

const PAGE_SIZE: &str = "100";
/// How long an OAuth access token is asked to last.
const TOKEN_LIFETIME_SECONDS: u32 = 3600;
/// The detail of a listed ticket that need not be asked for.
const EXCLUDED: &str = "excluded";
/// The id under which Zendesk itself writes, also when it passes on what a person sent through an integration.
const SYSTEM_USER: &str = "-1";

patterns! {
    /// The ticket number in the comment that closes a merged ticket. The words around it depend on the site's language.
    MERGE_TARGET = r"#(\d+)";
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ZendeskSettings {
    /// The secret of the OAuth client, or an API token.
    pub token: SecretSource,
    /// The id of the OAuth client.
    client_id: Option<String>,
    /// The address of the API token's owner.
    email: Option<String>,
    /// The ids of the groups to read. By default, all are read.
    #[serde(default)]
    groups: Vec<Text>,
}

pub struct Zendesk {
    http: Http,
    groups: Vec<Text>,
}

/// All comments of a ticket, and their authors by id.
struct CommentsWithAuthors {
    comments: Vec<ZendeskComment>,
    authors: HashMap<Text, ZendeskUser>,
}

impl ZendeskSettings {
    pub fn open(&self, http: Http) -> Result<Zendesk> {
        if let Some(name) = self.groups.iter().find(|group| group.parse::<u64>().is_err()) {
            let advice =
                format!("`groups` takes ids, and {:?} is none. A group's id ends the address of its page", name.0);
            return Err(RemoteError::settings(advice));
        }
        let secret = self.token.read()?;
        let credentials = match (&self.client_id, &self.email) {
            (Some(client_id), None) => {
                let grant = json!({
                    "grant_type": "client_credentials",
                    "client_id": client_id,
                    "client_secret": secret.expose(),
                    "scope": "read tickets:write",
                    "expires_in": TOKEN_LIFETIME_SECONDS,
                });
                Credentials::oauth(http.url("oauth/tokens", &[]), grant)
            }
            (None, Some(email)) => Credentials::basic(&format!("{email}/token"), &secret)?,
            _ => {
                return Err(RemoteError::settings(
                    "Zendesk needs exactly one of `client_id`, for OAuth, and `email`, for an API token",
                ));
            }
        };
        Ok(Zendesk { http: http.with_credentials(credentials), groups: self.groups.clone() })
    }
}

impl Remote for Zendesk {
    fn check(&self) -> Result<String> {
        let account = self.account()?;
        if !account.is_agent() {
            return Err(RemoteError::settings(
                "the credentials are not an admin's, and only admins may export tickets",
            ));
        }
        Ok(format!("Zendesk, as {}", account.name.0))
    }

    fn list(&self, since: Option<Timestamp>, position: Option<&str>) -> Result<ListingPage> {
        let start_time = since.map_or(0, Timestamp::as_second).to_string();
        let start = match position {
            Some(cursor) => ("cursor", cursor),
            None => ("start_time", start_time.as_str()),
        };
        let export: ZendeskExport = self.http.get_json("api/v2/incremental/tickets/cursor.json", &[start])?;
        Ok(ListingPage {
            items: export.tickets.iter().map(|ticket| self.listed_item(ticket)).collect(),
            next: if export.end_of_stream { None } else { export.after_cursor.clone() },
            bookmark: export.after_cursor,
        })
    }

    fn fetch(&self, item: &ListedItem) -> Result<Fetched> {
        if item.detail == EXCLUDED {
            return Ok(Fetched::Excluded);
        }
        fetch_thread(self, &item.id)
    }

    /// The export resumes from its cursor, and reports deletions itself.
    fn lists_all_that_exists(&self) -> bool {
        false
    }

    fn scope(&self) -> Result<String> {
        Ok(format!("{:?}", self.groups.iter().map(|group| &group.0).collect::<Vec<_>>()))
    }
}

impl Helpdesk for Zendesk {
    fn ticket(&self, id: &str) -> Result<Fetched<Ticket>> {
        let response = self.http.get_json(&format!("api/v2/tickets/{id}.json"), &[]);
        let Some(ZendeskEnvelope { ticket, .. }) = unless_gone(response)? else { return Ok(Fetched::Gone) };
        if self.excludes(&ticket) {
            return Ok(Fetched::Excluded);
        }
        Ok(Fetched::Found(self.read_comments(id, &ticket)?))
    }

    fn download(&self, file: &TicketFile) -> Result<Vec<u8>> {
        Ok(self.http.download(&file.url, attachment::BYTES)?.body)
    }

    fn privacy_risk(&self, _: &Ticket) -> Result<Option<String>> {
        if self.account()?.is_agent() {
            return Ok(None);
        }
        Ok(Some("the account is not an agent, and only an agent can write a private comment".to_owned()))
    }

    fn post_note(&self, ticket: &Ticket, note: &str) -> Result<Posted> {
        let update = json!({"ticket": {"comment": {"html_body": break_placeholders(note), "public": false}}});
        let path = format!("api/v2/tickets/{}.json", ticket.id);
        let ZendeskEnvelope { audit, .. } = self.http.write(Method::PUT, &path, &update)?;
        Ok(if audit.has_public_comment() { Posted::NotPrivate } else { Posted::Private })
    }
}

impl Zendesk {
    /// Fetches the user whom the credentials belong to.
    fn account(&self) -> Result<ZendeskUser> {
        Ok(self.http.get_json::<ZendeskEnvelope>("api/v2/users/me.json", &[])?.user)
    }

    fn excludes(&self, ticket: &ZendeskTicket) -> bool {
        ticket.status.0 == "deleted" || (!self.groups.is_empty() && !self.groups.contains(&ticket.group_id))
    }

    fn listed_item(&self, ticket: &ZendeskTicket) -> ListedItem {
        let is_excluded = self.excludes(ticket);
        let item = ListedItem {
            is_restricted: false,
            id: ticket.id.0.clone(),
            version: format!("{} {} {}", ticket.updated_at.0, ticket.status.0, ticket.generated_timestamp.0),
            created: ticket.created_at.0,
            detail: if is_excluded { EXCLUDED.into() } else { Value::Null },
        };
        item.restricted_if(is_excluded)
    }

    /// Fetches a ticket's messages and the list of its files.
    fn read_comments(&self, id: &str, ticket: &ZendeskTicket) -> Result<Ticket> {
        let CommentsWithAuthors { comments, authors } = self.comments(id)?;

        let mut posts = Vec::new();
        let mut files = Vec::new();
        for (position, comment) in comments.iter().enumerate() {
            for file in comment.attachments.iter() {
                let Ok(url) = file.content_url.parse() else { continue };
                files.push(TicketFile { post: position, name: file.file_name.0.clone(), bytes: file.size, url });
            }
            // An agent may open a ticket in the requester's name.
            let author_id = if position == 0 { &ticket.requester_id } else { &comment.author_id };
            let author = authors.get(author_id);
            posts.push(Post {
                id: comment.id.filled(),
                author: author.map_or_else(|| fallback_name(author_id), |author| author.name.filled()),
                created: comment.created_at.0,
                body: comment.text(),
                internal: !*comment.public,
                staff: *author_id != ticket.requester_id && author.is_none_or(ZendeskUser::is_agent),
                ..Post::default()
            });
        }

        let thread = Thread {
            id: id.to_owned(),
            title: ticket.subject.0.clone(),
            url: Some(self.http.url(&format!("agent/tickets/{id}"), &[]).into()),
            created: ticket.created_at.0,
            status: Some(thread_status(ticket)),
            tags: ticket.tags.0.clone(),
            duplicate_of: duplicate_of(ticket, &comments),
            posts,
            ..Thread::default()
        };
        Ok(Ticket { id: id.to_owned(), thread, files, ..Ticket::default() })
    }

    fn comments(&self, id: &str) -> Result<CommentsWithAuthors> {
        let path = format!("api/v2/tickets/{id}/comments.json");
        let mut authors = HashMap::default();
        let comments = all_pages(|cursor: Option<&String>| {
            let mut query = vec![("page[size]", PAGE_SIZE), ("include", "users")];
            if let Some(cursor) = cursor {
                query.push(("page[after]", cursor));
            }
            let page: ZendeskCommentPage = self.http.get_json(&path, &query)?;
            authors.extend(page.users.into_iter().map(|user| (user.id.clone(), user)));
            Ok(Paged { items: page.comments, next: if page.meta.has_more { page.meta.after_cursor } else { None } })
        })?;
        Ok(CommentsWithAuthors { comments, authors })
    }
}

/// Names an author whom the comments' page does not describe.
fn fallback_name(author_id: &Text) -> Option<String> {
    if author_id.0 == SYSTEM_USER { Some("Zendesk".to_owned()) } else { author_id.filled() }
}

fn thread_status(ticket: &ZendeskTicket) -> Status {
    if ticket.is_merged() {
        Status::Closed
    } else if matches!(&*ticket.status, "solved" | "closed") {
        Status::Resolved
    } else {
        Status::Open
    }
}

/// Returns the ticket that this one was merged into, or else the problem that it is an incident of. A merge in Zendesk
/// moves no comments, so the merged ticket is kept as a duplicate.
fn duplicate_of(ticket: &ZendeskTicket, comments: &[ZendeskComment]) -> Option<String> {
    if ticket.is_merged()
        && let Some(closing_comment) = comments.last()
        && let Some(captures) = MERGE_TARGET.captures(&closing_comment.body)
    {
        return Some(captures[1].to_owned());
    }
    ticket.problem_id.filled()
}

/// Zendesk fills in placeholders such as `{{ticket.id}}` in an agent's comment, so their openings are split by a space.
fn break_placeholders(note: &str) -> String {
    // Matches cannot overlap, so one pass would leave a pair in `{{{`.
    note.replace("{{", "{ {").replace("{{", "{ {").replace("{%", "{ %")
}
