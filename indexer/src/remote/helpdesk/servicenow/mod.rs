//! The incidents of ServiceNow, through its Table API. Our note is posted as a work note.
//!
//! ServiceNow ignores a condition that it does not understand and a field that the account may not write, both without a
//! word. So groups are compared here, and a note is read back.

mod api;
mod journal;
mod webhook;

use jiff::Timestamp;
use reqwest::{Method, header::HeaderName};
use seenit_kb::{
    secret::SecretSource,
    thread::{Post, Thread},
};
use serde::Deserialize;
use serde_json::{Value, json};

use self::api::{ALL_FIELDS, Attachment, Incident, LISTED_FIELDS, Reply};
pub use self::webhook::read_webhook;
use super::{FILE_POST_ID, Helpdesk, Markup, NoteReaders, Posted, Ticket, TicketFile, fetch_thread, is_our_note};
use crate::{
    attachment,
    loose::Text,
    remote::{
        Fetched, ListedItem, ListingPage, Remote, RemoteError, Result,
        change_time::minutes_since,
        error::unless_gone,
        http::{Credentials, Http, sensitive_header},
    },
};

const INCIDENTS: &str = "api/now/table/incident";
const PAGE_SIZE: usize = 200;
const BOTH_VALUES: (&str, &str) = ("sysparm_display_value", "all");
const API_KEY_HEADER: HeaderName = HeaderName::from_static("x-sn-apikey");
const NO_WORK_NOTES: &str = "the account may not read work notes. Give it the role `itil`";

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ServicenowSettings {
    /// The password of `user`, or else an API key.
    pub token: SecretSource,
    user: Option<String>,
    /// The names of the assignment groups to read. By default, all are read.
    #[serde(default)]
    groups: Vec<Text>,
}

pub struct Servicenow {
    http: Http,
    groups: Vec<Text>,
}

impl ServicenowSettings {
    pub fn open(&self, http: Http) -> Result<Servicenow> {
        let token = self.token.read()?;
        let credentials = match &self.user {
            Some(user) => Credentials::basic(user, &token)?,
            None => Credentials::Fixed(sensitive_header(API_KEY_HEADER, token.expose())?),
        };
        Ok(Servicenow { http: http.with_credentials(credentials), groups: self.groups.clone() })
    }
}

impl Remote for Servicenow {
    fn check(&self) -> Result<String> {
        let query = [("sysparm_limit", "1"), ("sysparm_fields", "sys_id,work_notes"), BOTH_VALUES];
        let Reply::<Vec<Incident>> { result } = self.http.get_json(INCIDENTS, &query)?;
        if result.iter().any(|incident| incident.work_notes.is_none()) {
            return Err(RemoteError::settings(NO_WORK_NOTES));
        }
        Ok("the incidents of ServiceNow".to_owned())
    }

    /// Incidents are listed in the order of their ids, which does not shift while they change.
    ///
    /// Those that the account may not read are dropped after the paging, so a page may be empty without being the last. A
    /// position is therefore the last id that was seen, and how many rows to pass over after it.
    fn list(&self, since: Option<Timestamp>, position: Option<&str>) -> Result<ListingPage> {
        let (last_id, offset) = position.and_then(|position| position.split_once('+')).unwrap_or(("", "0"));
        let mut conditions = Vec::new();
        // A date in a query would be read in the account's time zone.
        conditions.extend(since.map(|since| format!("sys_updated_onRELATIVEGE@minute@ago@{}", minutes_since(since))));
        if !last_id.is_empty() {
            conditions.push(format!("sys_id>{last_id}"));
        }
        conditions.push("ORDERBYsys_id".to_owned());
        let query = [
            ("sysparm_query", &*conditions.join("^")),
            ("sysparm_fields", LISTED_FIELDS),
            ("sysparm_limit", &PAGE_SIZE.to_string()),
            ("sysparm_offset", offset),
            BOTH_VALUES,
        ];
        let response = self.http.get(&self.http.url(INCIDENTS, &query))?;
        let Reply::<Vec<Incident>> { result: incidents } = response.json()?;
        let has_more = response.header("link").is_some_and(|links| links.contains(r#"rel="next""#));
        let next = match incidents.last() {
            Some(last) => Some(format!("{}+0", last.sys_id.value.0)),
            None if has_more => {
                Some(format!("{last_id}+{}", offset.parse().unwrap_or(0_usize).saturating_add(PAGE_SIZE)))
            }
            None => None,
        };
        Ok(ListingPage {
            items: incidents.iter().map(|incident| self.listed_item(incident)).collect(),
            next,
            bookmark: None,
        })
    }

    fn fetch(&self, item: &ListedItem) -> Result<Fetched> {
        // On a site's whole instance, most incidents are other groups'. The listing has shown that already.
        if item.detail == false {
            return Ok(Fetched::Excluded);
        }
        fetch_thread(self, &item.id)
    }

    fn scope(&self) -> Result<String> {
        Ok(self.groups.iter().map(|group| format!("{:?}", group.0)).collect())
    }
}

impl Helpdesk for Servicenow {
    fn ticket(&self, id: &str) -> Result<Fetched<Ticket>> {
        let Some(incident) = unless_gone(self.incident(id))? else { return Ok(Fetched::Gone) };
        if !self.reads(&incident) {
            return Ok(Fetched::Excluded);
        }
        let mut posts = incident.posts();
        let files = self.files_of(&incident, &mut posts)?;
        let thread = Thread {
            id: incident.number.value.filled().unwrap_or_else(|| id.to_owned()),
            title: incident.short_description.value.0.clone(),
            url: Some(self.http.url("nav_to.do", &[("uri", &format!("incident.do?sys_id={id}"))]).into()),
            created: incident.sys_created_on.time(),
            status: Some(incident.status()),
            posts,
            ..Thread::default()
        };
        let note_readers =
            if incident.mails_work_notes_to_caller() { NoteReaders::AlsoRequester } else { NoteReaders::Agents };
        Ok(Fetched::Found(Ticket { id: id.to_owned(), thread, files, note_readers, is_confidential: false }))
    }

    fn download(&self, file: &TicketFile) -> Result<Vec<u8>> {
        Ok(self.http.download(&file.url, attachment::BYTES)?.body)
    }

    fn markup(&self) -> Markup {
        Markup::Journal
    }

    fn privacy_risk(&self, ticket: &Ticket) -> Result<Option<String>> {
        if ticket.note_readers == NoteReaders::AlsoRequester {
            return Ok(Some("the caller is on the incident's work notes list".to_owned()));
        }
        Ok(if self.incident(&ticket.id)?.work_notes.is_none() { Some(NO_WORK_NOTES.to_owned()) } else { None })
    }

    fn post_note(&self, ticket: &Ticket, note: &str) -> Result<Posted> {
        self.http.write::<Value>(Method::PATCH, &format!("{INCIDENTS}/{}", ticket.id), &json!({"work_notes": note}))?;
        let mut notes = self.incident(&ticket.id)?.posts();
        notes.retain(is_our_note);
        if notes.is_empty() {
            return Err(RemoteError::settings(
                "ServiceNow has dropped the note, so the account may not write work notes",
            ));
        }
        // A site's business rule may copy work notes to the comments.
        Ok(if notes.iter().all(|note| note.internal) { Posted::Private } else { Posted::NotPrivate })
    }
}

impl Servicenow {
    fn incident(&self, id: &str) -> Result<Incident> {
        let Reply { result } =
            self.http.get_json(&format!("{INCIDENTS}/{id}"), &[("sysparm_fields", ALL_FIELDS), BOTH_VALUES])?;
        Ok(result)
    }

    fn reads(&self, incident: &Incident) -> bool {
        let group = &incident.assignment_group;
        self.groups.is_empty() || self.groups.contains(&group.display_value) || self.groups.contains(&group.value)
    }

    fn listed_item(&self, incident: &Incident) -> ListedItem {
        let version = format!("{} {}", incident.sys_updated_on.value.0, incident.sys_mod_count.value.0);
        let is_read = self.reads(incident);
        let item = ListedItem {
            created: incident.sys_created_on.time(),
            detail: is_read.into(),
            ..ListedItem::new(&incident.sys_id.value, &version)
        };
        item.restricted_if(!is_read)
    }

    /// A file belongs to no comment. The caller's go with the description, and any other gets an internal post in `posts`.
    fn files_of(&self, incident: &Incident, posts: &mut Vec<Post>) -> Result<Vec<TicketFile>> {
        let id = &incident.sys_id.value;
        let query = format!("table_name=incident^table_sys_id={}^ORDERBYsys_created_on", id.0);
        let Reply::<Vec<Attachment>> { result } =
            self.http.get_json("api/now/attachment", &[("sysparm_query", &query)])?;
        let mut files = Vec::new();
        for file in result.iter().filter(|file| file.table_sys_id == *id) {
            let mut post = 0;
            if !incident.is_callers(file) {
                post = posts.len();
                posts.push(Post {
                    id: Some(format!("{FILE_POST_ID}{}", file.sys_id.0)),
                    internal: true,
                    staff: true,
                    ..Post::default()
                });
            }
            let url = self.http.url(&format!("api/now/attachment/{}/file", file.sys_id.0), &[]);
            files.push(TicketFile { post, name: file.file_name.0.clone(), bytes: file.size_bytes.parse().ok(), url });
        }
        Ok(files)
    }
}
