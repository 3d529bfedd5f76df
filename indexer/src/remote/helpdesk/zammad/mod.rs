//! Zammad, through its REST API.
//!
//! Zammad calls the messages of a ticket articles. A note is posted as an internal article.

mod api;
mod webhook;

use std::sync::OnceLock;

use jiff::Timestamp;
use reqwest::Method;
use seenit_kb::{
    secret::SecretSource,
    thread::{Post, Status, Thread},
};
use serde::Deserialize;
use serde_json::json;

use self::api::{StateType, ZammadArticle, ZammadLinks, ZammadRole, ZammadState, ZammadTicket, ZammadUser};
pub use self::webhook::read_webhook;
use super::{Helpdesk, Posted, Ticket, TicketFile, fetch_thread};
use crate::{
    attachment,
    loose::Text,
    remote::{
        Fetched, ListedItem, ListingPage, Remote, RemoteError, Result,
        change_time::changed_since,
        error::{if_offered, unless_gone},
        http::{Credentials, Http},
        paging::numeric_position,
    },
};

const PAGE_SIZE: &str = "100";
/// This asks for names beside the numeric ids of users, senders and state types.
const EXPAND: (&str, &str) = ("expand", "true");

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ZammadSettings {
    pub token: SecretSource,
    /// The names or ids of the groups to read. By default, all are read.
    #[serde(default)]
    groups: Vec<Text>,
}

pub struct Zammad {
    http: Http,
    groups: Vec<Text>,
    /// The site's states, which are fetched when they are first needed.
    states: OnceLock<Vec<ZammadState>>,
}

impl ZammadSettings {
    pub fn open(&self, http: Http) -> Result<Zammad> {
        let credentials = Credentials::authorization("Token token=", &self.token.read()?)?;
        Ok(Zammad { http: http.with_credentials(credentials), groups: self.groups.clone(), states: OnceLock::new() })
    }
}

impl Remote for Zammad {
    fn check(&self) -> Result<String> {
        let account = self.account()?;
        let login = &*account.login;
        if !self.is_agent(&account)? {
            return Err(RemoteError::Settings(format!("{login} is not an agent, and would see only its own tickets")));
        }
        Ok(format!("Zammad, as {login}"))
    }

    /// Changes are found by a search, newest first. That is quick, but it lags and may be cut short. The daily full
    /// listing does not use the search, and makes up for what it missed.
    fn list(&self, since: Option<Timestamp>, position: Option<&str>) -> Result<ListingPage> {
        let page_number = numeric_position(position).unwrap_or(1);
        let paging = [("page", &*page_number.to_string()), ("per_page", PAGE_SIZE), EXPAND];
        let tickets: Vec<ZammadTicket> = if since.is_some() {
            let newest_first = [("query", "*"), ("sort_by", "updated_at"), ("order_by", "desc")];
            self.http.get_json("api/v1/tickets/search", &[paging, newest_first].concat())?
        } else {
            self.http.get_json("api/v1/tickets", &paging)?
        };
        let changed = tickets.iter().filter(|ticket| changed_since(ticket.updated_at.0, since));
        let has_more = tickets.last().is_some_and(|last| changed_since(last.updated_at.0, since));
        Ok(ListingPage {
            items: changed.map(|ticket| listed_item(ticket).restricted_if(!self.reads_group_of(ticket))).collect(),
            next: if has_more { Some((page_number + 1).to_string()) } else { None },
            bookmark: None,
        })
    }

    fn fetch(&self, item: &ListedItem) -> Result<Fetched> {
        fetch_thread(self, &item.id)
    }

    fn scope(&self) -> Result<String> {
        Ok(self.groups.iter().map(|group| format!("{:?}", group.0)).collect())
    }
}

impl Helpdesk for Zammad {
    fn ticket(&self, id: &str) -> Result<Fetched<Ticket>> {
        let response = self.http.get_json::<ZammadTicket>(&format!("api/v1/tickets/{id}"), &[EXPAND]);
        let Some(ticket) = unless_gone(response)? else { return Ok(Fetched::Gone) };
        if !self.reads_group_of(&ticket) {
            return Ok(Fetched::Excluded);
        }
        let status = match self.state_type(ticket.state_id)? {
            StateType::Open => Status::Open,
            StateType::Closed => Status::Resolved,
            StateType::Merged => return Ok(self.merge_target(id)?.map_or(Fetched::Excluded, Fetched::Merged)),
            StateType::Removed => return Ok(Fetched::Excluded),
        };
        Ok(Fetched::Found(self.read_articles(&ticket, status)?))
    }

    fn download(&self, file: &TicketFile) -> Result<Vec<u8>> {
        Ok(self.http.download(&file.url, attachment::BYTES)?.body)
    }

    fn privacy_risk(&self, _: &Ticket) -> Result<Option<String>> {
        if self.is_agent(&self.account()?)? {
            return Ok(None);
        }
        Ok(Some("the token's user is not an agent, and Zammad would make its note public".to_owned()))
    }

    fn post_note(&self, ticket: &Ticket, note: &str) -> Result<Posted> {
        let article = json!({
            "ticket_id": ticket.id,
            "body": note,
            "content_type": "text/html",
            // Any other type may be mailed, even when it is internal.
            "type": "note",
            "internal": true,
            "sender": "Agent",
        });
        let posted: ZammadArticle = self.http.write(Method::POST, "api/v1/ticket_articles", &article)?;
        Ok(if *posted.internal { Posted::Private } else { Posted::NotPrivate })
    }
}

impl Zammad {
    /// Fetches the user whom the token belongs to.
    fn account(&self) -> Result<ZammadUser> {
        self.http.get_json("api/v1/users/me", &[EXPAND])
    }

    /// A site may call its agents' role anything, and may give them their groups through it.
    fn is_agent(&self, account: &ZammadUser) -> Result<bool> {
        if account.is_plainly_agent() {
            return Ok(true);
        }
        for id in account.role_ids.iter() {
            let role = if_offered(self.http.get_json::<ZammadRole>(&format!("api/v1/roles/{id}"), &[EXPAND]))?;
            if role.is_some_and(|role| role.makes_agent()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn reads_group_of(&self, ticket: &ZammadTicket) -> bool {
        self.groups.is_empty() || self.groups.iter().any(|group| [&ticket.group, &ticket.group_id].contains(&group))
    }

    /// Returns the type of a state. A state that is not in the cache may be new, so the list is then fetched again.
    fn state_type(&self, state_id: u64) -> Result<StateType> {
        if let Some(state_type) = self.states.get().and_then(|states| find_state_type(states, state_id)) {
            return Ok(state_type);
        }
        let states: Vec<ZammadState> = self.http.get_json("api/v1/ticket_states", &[EXPAND])?;
        let state_type = find_state_type(&states, state_id).unwrap_or(StateType::Open);
        self.states.get_or_init(|| states);
        Ok(state_type)
    }

    /// Returns the id of the ticket that this one was merged into. Zammad links that as its parent.
    fn merge_target(&self, id: &str) -> Result<Option<String>> {
        let query = [("link_object", "Ticket"), ("link_object_value", id)];
        let ZammadLinks { links } = self.http.get_json("api/v1/links", &query)?;
        let parent = links.into_iter().find(|link| link.link_type.0 == "parent");
        Ok(parent.map(|parent| parent.link_object_value.0))
    }

    /// Fetches a ticket's messages and the list of its files.
    fn read_articles(&self, ticket: &ZammadTicket, status: Status) -> Result<Ticket> {
        let id = &*ticket.id;
        let articles: Vec<ZammadArticle> =
            self.http.get_json(&format!("api/v1/ticket_articles/by_ticket/{id}"), &[EXPAND])?;
        let url = format!("{}#ticket/zoom/{id}", self.http.url("", &[]));

        let mut posts = Vec::new();
        let mut files = Vec::new();
        for (position, article) in articles.iter().filter(|article| article.sender.0 != "System").enumerate() {
            for file in article.attachments.iter() {
                let path = format!("api/v1/ticket_attachment/{id}/{}/{}", article.id.0, file.id.0);
                files.push(TicketFile {
                    post: position,
                    name: file.filename.0.clone(),
                    bytes: file.size.parse().ok(),
                    url: self.http.url(&path, &[]),
                });
            }
            // An agent may open a ticket in the customer's name.
            let is_from_customer = article.sender.0 == "Customer" || position == 0;
            let author = if is_from_customer {
                // The ticket's customer is preferred, because the name in an article differs between mail and the web.
                ticket.customer.filled().or_else(|| article.author_name())
            } else {
                article.author_name()
            };
            posts.push(Post {
                id: article.id.filled(),
                author,
                created: article.created_at.0,
                body: article.text(),
                internal: *article.internal,
                staff: !is_from_customer,
                url: Some(format!("{url}/{}", article.id.0)),
                ..Post::default()
            });
        }

        let thread = Thread {
            id: id.to_owned(),
            title: ticket.title.0.clone(),
            url: Some(url),
            created: ticket.created_at.0,
            status: Some(status),
            posts,
            ..Thread::default()
        };
        Ok(Ticket { id: id.to_owned(), thread, files, ..Ticket::default() })
    }
}

fn listed_item(ticket: &ZammadTicket) -> ListedItem {
    let version = format!("{} {}", ticket.updated_at.0.unwrap_or_default(), ticket.article_count.0);
    ListedItem { created: ticket.created_at.0, ..ListedItem::new(&ticket.id, &version) }
}

fn find_state_type(states: &[ZammadState], state_id: u64) -> Option<StateType> {
    states.iter().find(|state| state.id == state_id).map(ZammadState::state_type)
}
