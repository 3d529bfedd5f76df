//! The issues of a GitLab project, through the REST API. Those of its service desk are among them.
//!
//! GitLab calls a comment a note. Ours is posted as an internal one.

mod api;
mod webhook;

use std::sync::OnceLock;

use jiff::Timestamp;
use reqwest::Method;
use seenit_kb::{
    secret::SecretSource,
    thread::{Post, Resolution, Status, Thread},
};
use seenit_logs::patterns;
use serde::Deserialize;
use serde_json::{Value, json};

use self::api::{GitlabIssue, GitlabMergeRequest, GitlabNote, GitlabUser, GitlabVersion};
pub use self::webhook::read_webhook;
use super::{Helpdesk, Markup, Posted, Ticket, TicketFile, fetch_thread};
use crate::{
    attachment,
    formats::json::github::remove_template_hints,
    loose::Text,
    remote::{
        Fetched, ListedItem, ListingPage, Remote, RemoteError, Result,
        error::unless_gone,
        http::{Credentials, Http},
        paging::{Paged, all_linked_pages, linked_page},
    },
    tracker::fixed_by,
};

const PAGE_SIZE: (&str, &str) = ("per_page", "100");
const OLDEST_FIRST: [(&str, &str); 3] = [("order_by", "created_at"), ("sort", "asc"), PAGE_SIZE];
/// Before this release, an issue's author could read its internal notes.
const FIRST_RELEASE_WITH_PRIVATE_NOTES: (u32, u32) = (15, 6);
/// This stands for whoever mailed the service desk, if the API does not say.
const REQUESTER: &str = "requester";

patterns! {
    /// A link to an uploaded file, such as `[run.log](/uploads/0123…/run.log)`.
    UPLOAD = r"\]\((?:/-/project/\d+)?/(?<path>uploads/[0-9a-f]{32}/(?<name>[\w+%-][\w.+%-]*))\)";
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GitlabSettings {
    /// GitLab gives out comments only with a token, even those of a public project.
    pub token: SecretSource,
    /// The project's path, such as `group/name`, or its id.
    project: Text,
    /// Only the issues that have one of these labels are read. By default, all are.
    #[serde(default)]
    labels: Vec<Text>,
}

pub struct Gitlab {
    http: Http,
    settings: GitlabSettings,
    /// The ids of the token's user and of the project's staff, which are fetched when they are first needed.
    people: OnceLock<(u64, Vec<u64>)>,
}

impl GitlabSettings {
    pub fn open(&self, http: Http) -> Result<Gitlab> {
        let http = http.with_credentials(Credentials::bearer(&self.token.read()?)?);
        Ok(Gitlab { http, settings: self.clone(), people: OnceLock::new() })
    }
}

impl Remote for Gitlab {
    fn check(&self) -> Result<String> {
        let account = self.account()?;
        let visibility = if self.is_private()? { "private" } else { "public" };
        Ok(format!("the issues of {}, which are {visibility}, as {}", self.settings.project.0, account.username.0))
    }

    fn is_private(&self) -> Result<bool> {
        let Some(project) = unless_gone(self.http.get_json::<Value>(&self.path(""), &[]))? else {
            return Err(RemoteError::Settings(format!(
                "there is no project {}, or the token may not read it",
                self.settings.project.0
            )));
        };
        Ok(project["visibility"] != "public" || project["issues_access_level"] == "private")
    }

    /// Issues are listed in the order of their creation, which does not shift while they change.
    fn list(&self, since: Option<Timestamp>, position: Option<&str>) -> Result<ListingPage> {
        let since = since.map(|since| since.strftime("%FT%TZ").to_string());
        let mut query = [&OLDEST_FIRST[..], &[("scope", "all")]].concat();
        query.extend(since.as_deref().map(|since| ("updated_after", since)));
        let page: Paged<GitlabIssue> = linked_page(&self.http, &self.path("/issues"), &query, position)?;
        let listed_item = |issue: &GitlabIssue| {
            // A note moves the time of the last change only once a minute.
            let version = format!(
                "{} {} {}",
                issue.updated_at.0.unwrap_or_default(),
                issue.user_notes_count.0,
                self.reads(issue)
            );
            ListedItem { created: issue.created_at.0, ..ListedItem::new(&issue.iid, &version) }
                .restricted_if(*issue.confidential || !self.reads(issue))
        };
        Ok(ListingPage { items: page.items.iter().map(listed_item).collect(), next: page.next, bookmark: None })
    }

    fn fetch(&self, item: &ListedItem) -> Result<Fetched> {
        fetch_thread(self, &item.id)
    }

    fn scope(&self) -> Result<String> {
        Ok(self.settings.labels.iter().map(|label| format!("{:?}", label.0)).collect())
    }
}

impl Helpdesk for Gitlab {
    fn ticket(&self, id: &str) -> Result<Fetched<Ticket>> {
        let response = self.http.get_json::<GitlabIssue>(&self.path(&format!("/issues/{id}")), &[]);
        let Some(issue) = unless_gone(response)? else { return Ok(Fetched::Gone) };
        if !self.reads(&issue) {
            return Ok(Fetched::Excluded);
        }
        let posts = self.posts_of(&issue)?;
        let status = match &*issue.state {
            // A service desk closes what it has dealt with. On a tracker, closing says nothing about the comments.
            "closed" if issue.author.is_service_desk() => Status::Resolved,
            "closed" => Status::Closed,
            _ => Status::Open,
        };
        let files = self.files_in(&posts);
        let thread = Thread {
            id: id.to_owned(),
            title: issue.title.0.clone(),
            url: issue.web_url.filled(),
            created: issue.created_at.0,
            status: Some(status),
            tags: issue.labels.iter().filter_map(Text::filled).collect(),
            duplicate_of: issue.duplicate_of(),
            resolution: if status == Status::Open { None } else { self.resolution_of(&issue)? },
            posts,
            ..Thread::default()
        };
        Ok(Fetched::Found(Ticket {
            id: id.to_owned(),
            thread,
            files,
            is_confidential: *issue.confidential,
            ..Ticket::default()
        }))
    }

    fn download(&self, file: &TicketFile) -> Result<Vec<u8>> {
        Ok(self.http.download(&file.url, attachment::BYTES)?.body)
    }

    fn markup(&self) -> Markup {
        Markup::Markdown
    }

    fn privacy_risk(&self, _: &Ticket) -> Result<Option<String>> {
        let membership =
            self.http.get_json::<GitlabUser>(&self.path(&format!("/members/all/{}", self.account()?.id)), &[]);
        if !unless_gone(membership)?.is_some_and(|member| member.is_staff()) {
            return Ok(Some(
                "the token's user is not a Reporter of the project, and GitLab would make its note public".to_owned(),
            ));
        }
        let version: GitlabVersion = self.http.get_json("api/v4/version", &[])?;
        if version.release().is_none_or(|release| release < FIRST_RELEASE_WITH_PRIVATE_NOTES) {
            return Ok(Some("before GitLab 15.6, the author of an issue can read its internal notes".to_owned()));
        }
        Ok(None)
    }

    fn post_note(&self, ticket: &Ticket, note: &str) -> Result<Posted> {
        let path = self.path(&format!("/issues/{}/notes", ticket.id));
        let posted: GitlabNote = self.http.write(Method::POST, &path, &json!({"body": note, "internal": true}))?;
        Ok(if posted.is_internal() { Posted::Private } else { Posted::NotPrivate })
    }
}

impl Gitlab {
    fn path(&self, rest: &str) -> String {
        format!("api/v4/projects/{}{rest}", self.settings.project.replace('/', "%2F"))
    }

    fn account(&self) -> Result<GitlabUser> {
        self.http.get_json("api/v4/user", &[])
    }

    fn reads(&self, issue: &GitlabIssue) -> bool {
        self.settings.labels.is_empty() || self.settings.labels.iter().any(|label| issue.labels.contains(label))
    }

    fn people(&self) -> Result<&(u64, Vec<u64>)> {
        if let Some(people) = self.people.get() {
            return Ok(people);
        }
        let members =
            unless_gone(all_linked_pages::<GitlabUser>(&self.http, &self.path("/members/all"), &[PAGE_SIZE]))?;
        let staff = members.into_iter().flatten().filter(GitlabUser::is_staff).map(|member| member.id).collect();
        let own_id = self.account()?.id;
        Ok(self.people.get_or_init(|| (own_id, staff)))
    }

    fn posts_of(&self, issue: &GitlabIssue) -> Result<Vec<Post>> {
        let notes: Vec<GitlabNote> =
            all_linked_pages(&self.http, &self.path(&format!("/issues/{}/notes", issue.iid.0)), &OLDEST_FIRST)?;
        let (own_id, staff) = self.people()?;
        let post_by = |author: &GitlabUser| Post {
            author: if author.is_service_desk() {
                issue.service_desk_reply_to.filled().or(Some(REQUESTER.to_owned()))
            } else {
                author.username.filled()
            },
            staff: author.id == *own_id || (author.id != issue.author.id && staff.contains(&author.id)),
            ..Post::default()
        };
        let mut posts = vec![Post {
            id: Some("opening".to_owned()),
            created: issue.created_at.0,
            body: remove_template_hints(&issue.description),
            url: issue.web_url.filled(),
            ..post_by(&issue.author)
        }];
        // A project's token belongs to a bot too, and our own note must be seen.
        for note in notes.iter().filter(|note| !*note.system && (note.author.id == *own_id || !note.author.is_bot())) {
            posts.push(Post {
                id: note.id.filled(),
                created: note.created_at.0,
                body: note.body.trim().to_owned(),
                internal: note.is_internal(),
                url: issue.web_url.filled().map(|url| format!("{url}#note_{}", note.id.0)),
                ..post_by(&note.author)
            });
        }
        Ok(posts)
    }

    /// Anybody can link to any upload of the project, but only by its secret, which a reader of that file alone knows.
    fn files_in(&self, posts: &[Post]) -> Vec<TicketFile> {
        let mut files = Vec::new();
        for (position, post) in posts.iter().enumerate() {
            for upload in UPLOAD.captures_iter(&post.body) {
                let url = self.http.url(&self.path(&format!("/{}", &upload["path"])), &[]);
                files.push(TicketFile { post: position, name: upload["name"].to_owned(), bytes: None, url });
            }
        }
        files
    }

    fn resolution_of(&self, issue: &GitlabIssue) -> Result<Option<Resolution>> {
        let path = self.path(&format!("/issues/{}/closed_by", issue.iid.0));
        let requests: Vec<GitlabMergeRequest> =
            unless_gone(all_linked_pages(&self.http, &path, &[PAGE_SIZE]))?.unwrap_or_default();
        let merged =
            requests.iter().rfind(|request| &*request.state == "merged").and_then(|request| request.web_url.filled());
        Ok(merged.map(|change| fixed_by(change, &issue.milestone.title, issue.closed_at.0)))
    }
}
