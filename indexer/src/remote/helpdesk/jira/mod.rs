//! Jira and Jira Service Management, in the cloud or as Data Center.
//!
//! The two editions differ in the version of the API, in how a search is paged, and in how to sign in. A note is an
//! internal comment in a service desk, and a comment that is limited to a role in any other project.

mod api;
mod files;
mod webhook;

use jiff::Timestamp;
use reqwest::Method;
use seenit_kb::secret::SecretSource;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use self::api::{JiraSearchPage, ServiceDeskComment};
pub use self::webhook::read_webhook;
use super::{Helpdesk, Markup, NOTE_OPENING, NoteReaders, Posted, Ticket, TicketFile, fetch_thread};
use crate::{
    attachment,
    formats::json::jira::{Attachment, Comment, Comments, Issue, User},
    remote::{
        Fetched, ListedItem, ListingPage, Remote, RemoteError, Result,
        error::{if_offered, unless_gone},
        http::{Credentials, Http},
        paging::{Paged, all_pages, numeric_position},
    },
    tracker::{Closure, change_link},
};

const PAGE_SIZE: &str = "100";
const ISSUE_FIELDS: &str = "summary,description,status,resolution,resolutiondate,fixVersions,\
     created,updated,labels,issuelinks,attachment,security,reporter,project";

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JiraSettings {
    /// A public tracker needs no token.
    pub token: Option<SecretSource>,
    /// The address of the token's owner, which the cloud needs.
    email: Option<String>,
    /// By default the edition is the cloud if there is an `email`, or if the host is Atlassian's.
    edition: Option<JiraEdition>,
    /// The keys of the projects to read.
    projects: Vec<String>,
    /// Whether issues with a security level are read. Notes on ordinary issues may then quote them.
    #[serde(default)]
    restricted: bool,
    /// The role that notes are limited to outside a service desk.
    note_role: Option<String>,
    /// The address to use in links, if `url` is Atlassian's gateway for scoped tokens.
    site_url: Option<Url>,
}

pub struct Jira {
    http: Http,
    edition: JiraEdition,
    settings: JiraSettings,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum JiraEdition {
    Cloud,
    DataCenter,
}

impl JiraSettings {
    pub fn open(&self, http: Http) -> Result<Jira> {
        if self.projects.is_empty() {
            return Err(RemoteError::settings("`projects` is empty. List the keys of the Jira projects to read"));
        }
        let edition = self.edition.unwrap_or_else(|| self.default_edition(http.base()));
        let credentials = self.credentials(edition)?;
        Ok(Jira { http: http.with_credentials(credentials), edition, settings: self.clone() })
    }

    fn default_edition(&self, url: &Url) -> JiraEdition {
        let is_atlassian_host = url.domain().is_some_and(|host| host.ends_with(".atlassian.net"));
        if self.email.is_some() || is_atlassian_host { JiraEdition::Cloud } else { JiraEdition::DataCenter }
    }

    fn credentials(&self, edition: JiraEdition) -> Result<Credentials> {
        let Some(token) = &self.token else { return Ok(Credentials::None) };
        match (&self.email, edition) {
            (Some(email), _) => Credentials::basic(email, &token.read()?),
            (None, JiraEdition::DataCenter) => Credentials::bearer(&token.read()?),
            (None, JiraEdition::Cloud) => {
                Err(RemoteError::settings("Jira Cloud needs `email`, the address of the token's owner"))
            }
        }
    }
}

impl Remote for Jira {
    fn check(&self) -> Result<String> {
        if self.settings.token.is_none() {
            self.list(Some(Timestamp::now()), None)?;
            return Ok("Jira, without signing in".to_owned());
        }
        // A search would not do here, because it treats a bad token as no token and merely finds nothing.
        let account: User = self.http.get_json(&self.api_path("myself"), &[])?;
        let name = account.name().ok_or(RemoteError::Unauthorized)?;
        Ok(format!("Jira, as {name}"))
    }

    fn list(&self, since: Option<Timestamp>, position: Option<&str>) -> Result<ListingPage> {
        let (path, position_parameter) = match self.edition {
            JiraEdition::Cloud => ("search/jql", "nextPageToken"),
            JiraEdition::DataCenter => ("search", "startAt"),
        };
        let jql = self.jql(since);
        let mut query = vec![("jql", jql.as_str()), ("fields", "created,updated,security"), ("maxResults", PAGE_SIZE)];
        if let Some(position) = position {
            query.push((position_parameter, position));
        }
        let page: JiraSearchPage = self.http.get_json(&self.api_path(path), &query)?;
        let items = page.issues.iter().map(|issue| self.listed_item(issue)).collect();
        Ok(ListingPage { items, next: self.next_position(page, position), bookmark: None })
    }

    fn fetch(&self, item: &ListedItem) -> Result<Fetched> {
        fetch_thread(self, &item.id)
    }

    fn scope(&self) -> Result<String> {
        Ok(format!("{:?} {}", self.settings.projects, self.settings.restricted))
    }
}

impl Helpdesk for Jira {
    fn ticket(&self, id: &str) -> Result<Fetched<Ticket>> {
        let response = self.http.get_json::<Issue>(&self.api_path(&format!("issue/{id}")), &[("fields", ISSUE_FIELDS)]);
        let Some(mut issue) = unless_gone(response)? else { return Ok(Fetched::Gone) };
        if !self.reads_project_of(&issue.key) || self.keeps_out(&issue) {
            return Ok(Fetched::Excluded);
        }
        issue.fields.comment.0.comments = self.comments(id)?;
        // Our own account may be an app's, and its note must be found again.
        for comment in &mut issue.fields.comment.0.comments {
            comment.keep_if_it_starts_with(NOTE_OPENING);
        }
        let site = self.settings.site_url.as_ref().unwrap_or(self.http.base());
        let mut thread = issue.thread(Some(site.as_str()));
        if let Some(resolution) = &mut thread.resolution
            && resolution.change.is_none()
            && Closure::of(&resolution.label) == Some(Closure::Fixed)
        {
            resolution.change = self.linked_change(id)?;
        }
        let placed = files::place(&issue, &mut thread.posts);
        let files = placed.into_iter().filter_map(|(position, file)| self.file(file, position)).collect();
        let note_readers =
            if issue.fields.project.is_service_desk() { NoteReaders::Agents } else { NoteReaders::AllReaders };
        Ok(Fetched::Found(Ticket { id: issue.id.0, thread, files, note_readers, is_confidential: false }))
    }

    fn download(&self, file: &TicketFile) -> Result<Vec<u8>> {
        Ok(self.http.download(&file.url, attachment::BYTES)?.body)
    }

    fn markup(&self) -> Markup {
        Markup::JiraWiki
    }

    fn privacy_risk(&self, ticket: &Ticket) -> Result<Option<String>> {
        let is_service_desk = ticket.note_readers != NoteReaders::AllReaders;
        if !is_service_desk && self.settings.note_role.is_none() {
            let risk = "outside a service desk, a comment is private only if `note_role` limits it to a role";
            return Ok(Some(risk.to_owned()));
        }
        if is_service_desk && !self.is_agent_for(&ticket.thread.id)? {
            return Ok(Some("the account is not an agent of this service desk, so its comments are public".to_owned()));
        }
        Ok(None)
    }

    fn post_note(&self, ticket: &Ticket, note: &str) -> Result<Posted> {
        if ticket.note_readers == NoteReaders::AllReaders {
            self.post_comment_for_role(&ticket.thread.id, note)
        } else {
            self.post_service_desk_comment(&ticket.thread.id, note)
        }
    }
}

impl Jira {
    fn api_path(&self, path: &str) -> String {
        match self.edition {
            JiraEdition::Cloud => format!("rest/api/3/{path}"),
            JiraEdition::DataCenter => format!("rest/api/2/{path}"),
        }
    }

    /// Returns the last commit or pull request among an issue's web links. A site may have switched those off.
    fn linked_change(&self, id: &str) -> Result<Option<String>> {
        let response = self.http.get_json::<Vec<Value>>(&self.api_path(&format!("issue/{id}/remotelink")), &[]);
        let links = if_offered(response)?.unwrap_or_default();
        Ok(links.iter().rev().find_map(|link| change_link(link["object"]["url"].as_str()?)).map(str::to_owned))
    }

    /// Builds a search in JQL, Jira's query language.
    fn jql(&self, since: Option<Timestamp>) -> String {
        let quoted_keys: Vec<_> = self.settings.projects.iter().map(|key| format!("{key:?}")).collect();
        let mut jql = format!("project in ({})", quoted_keys.join(", "));
        if let Some(since) = since {
            // Milliseconds since 1970 mean the same in every time zone, and on every page of the listing.
            jql += &format!(" AND updated >= {}", since.as_millisecond());
        }
        // This order does not shift while issues change.
        jql + " ORDER BY created ASC, key ASC"
    }

    /// Returns the position of the page that follows `page`, which was fetched at `position`.
    fn next_position(&self, page: JiraSearchPage, position: Option<&str>) -> Option<String> {
        match self.edition {
            JiraEdition::Cloud if page.is_last == Some(true) => None,
            JiraEdition::Cloud => page.next_page_token,
            JiraEdition::DataCenter => {
                let end = numeric_position(position).unwrap_or(0) + page.issues.len();
                if !page.issues.is_empty() && end < page.total { Some(end.to_string()) } else { None }
            }
        }
    }

    /// Returns whether an issue such as `HPC-12` is in one of the configured projects.
    fn reads_project_of(&self, issue_key: &str) -> bool {
        let project = issue_key.rsplit_once('-').map_or("", |(project, _)| project);
        self.settings.projects.iter().any(|configured| configured.eq_ignore_ascii_case(project))
    }

    /// Fetches all of an issue's comments. The issue itself may hold only some of them, and in Data Center those lack
    /// the property that marks a comment as internal.
    fn comments(&self, id: &str) -> Result<Vec<Comment>> {
        let path = self.api_path(&format!("issue/{id}/comment"));
        all_pages(|start: Option<&usize>| {
            let start = start.copied().unwrap_or(0);
            let query = [
                ("startAt", &*start.to_string()),
                ("maxResults", PAGE_SIZE),
                ("orderBy", "created"),
                ("expand", "properties"),
            ];
            let page: Comments = self.http.get_json(&path, &query)?;
            let end = start + page.comments.len();
            Ok(Paged { items: page.comments, next: if end < page.total { Some(end) } else { None } })
        })
    }

    fn keeps_out(&self, issue: &Issue) -> bool {
        issue.fields.has_security_level() && !self.settings.restricted
    }

    fn listed_item(&self, issue: &Issue) -> ListedItem {
        let item = ListedItem { created: issue.fields.created.0, ..ListedItem::new(&issue.id, &issue.fields.updated) };
        item.restricted_if(self.keeps_out(issue))
    }

    fn file(&self, file: &Attachment, position: usize) -> Option<TicketFile> {
        let uses_gateway = self.settings.site_url.is_some();
        let url =
            if uses_gateway { file.content.parse().ok()? } else { self.http.on_configured_host(&file.content).ok()? };
        Some(TicketFile { post: position, name: file.filename.0.clone(), bytes: file.size, url })
    }

    fn is_agent_for(&self, issue_key: &str) -> Result<bool> {
        let query = [("issueKey", issue_key), ("permissions", "SERVICEDESK_AGENT")];
        let granted: Value = self.http.get_json(&self.api_path("mypermissions"), &query)?;
        Ok(granted["permissions"]["SERVICEDESK_AGENT"]["havePermission"] == true)
    }

    /// Version 2 of the API takes wiki markup in both editions.
    fn post_comment_for_role(&self, issue_key: &str, note: &str) -> Result<Posted> {
        let path = format!("rest/api/2/issue/{issue_key}/comment");
        let comment = json!({"body": note, "visibility": {"type": "role", "value": self.settings.note_role}});
        let posted: Comment = self.http.write(Method::POST, &path, &comment)?;
        Ok(if posted.visibility.is_some() { Posted::Private } else { Posted::NotPrivate })
    }

    /// A service desk has an endpoint of its own. The ordinary one would show the comment to the customer.
    fn post_service_desk_comment(&self, issue_key: &str, note: &str) -> Result<Posted> {
        let path = format!("rest/servicedeskapi/request/{issue_key}/comment");
        let posted: ServiceDeskComment =
            self.http.write(Method::POST, &path, &json!({"body": note, "public": false}))?;
        Ok(if posted.public { Posted::NotPrivate } else { Posted::Private })
    }
}
