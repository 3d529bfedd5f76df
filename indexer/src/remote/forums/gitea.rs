//! The issues of a repository on Gitea or Forgejo.
//!
//! Their API gives issues and comments in GitHub's form. It differs in its paging, its timeline and its attachments.

use jiff::Timestamp;
use seenit_kb::{secret::SecretSource, thread::Post};
use serde::Deserialize;
use serde_json::Value;

use crate::{
    attachment,
    formats::json::github::{Issue, Writing},
    remote::{
        Fetched, ListedItem, ListingPage, Remote, RemoteError, Result,
        attached_log::append_log,
        change_time::version_in_whole_seconds,
        error::{if_offered, unless_gone},
        http::{Credentials, Http},
        paging::{Paged, all_linked_pages, linked_page},
    },
};

/// This is the most that a server gives by default.
const PAGE_SIZE: (&str, &str) = ("limit", "50");
const MAX_FILES_PER_POST: usize = 10;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GiteaSettings {
    pub token: Option<SecretSource>,
    /// The repository, written as `owner/name`.
    repository: String,
}

pub struct Gitea {
    http: Http,
    repository: String,
}

impl GiteaSettings {
    pub fn open(&self, http: Http) -> Result<Gitea> {
        let credentials = match &self.token {
            Some(token) => Credentials::authorization("token ", &token.read()?)?,
            None => Credentials::None,
        };
        Ok(Gitea { http: http.with_credentials(credentials), repository: self.repository.clone() })
    }
}

impl Remote for Gitea {
    fn check(&self) -> Result<String> {
        let name = &self.repository;
        let Some(repository) = unless_gone(self.http.get_json::<Value>(&self.path(""), &[]))? else {
            return Err(RemoteError::Settings(format!(
                "there is no repository {name}, or it is private and takes a token. `url` is the address of the site, without /api/v1"
            )));
        };
        if repository["has_issues"] == false || repository["external_tracker"].is_object() {
            return Err(RemoteError::Settings(format!("{name} keeps no issues on this site")));
        }
        Ok(format!("the issues of {name}, which is {}", if is_hidden(&repository) { "private" } else { "public" }))
    }

    fn is_private(&self) -> Result<bool> {
        Ok(is_hidden(&self.http.get_json(&self.path(""), &[])?))
    }

    fn list(&self, since: Option<Timestamp>, position: Option<&str>) -> Result<ListingPage> {
        let since = since.map(|since| since.strftime("%FT%TZ").to_string());
        let mut query = vec![("state", "all"), ("type", "issues"), PAGE_SIZE];
        query.extend(since.as_deref().map(|since| ("since", since)));
        let page: Paged<Value> = linked_page(&self.http, &self.path("/issues"), &query, position)?;
        let listed_item = |issue: Value| {
            let version = version_in_whole_seconds(issue["updated_at"].as_str().and_then(|time| time.parse().ok()));
            ListedItem { id: issue["number"].to_string(), version, detail: issue, ..ListedItem::default() }
        };
        Ok(ListingPage { items: page.items.into_iter().map(listed_item).collect(), next: page.next, bookmark: None })
    }

    fn fetch(&self, item: &ListedItem) -> Result<Fetched> {
        let path = self.path(&format!("/issues/{}", item.id));
        let json = if item.detail.is_null() {
            unless_gone(self.http.get_json(&path, &[]))?
        } else {
            Some(item.detail.clone())
        };
        let Some(json) = json else { return Ok(Fetched::Gone) };
        let mut issue = Issue::deserialize(with_original_author(&json)).map_err(RemoteError::unexpected)?;
        let comments: Vec<Value> = all_linked_pages(&self.http, &format!("{path}/comments"), &[])?;
        let parse = |comment| Writing::deserialize(with_original_author(comment)).map_err(RemoteError::unexpected);
        issue.comments = comments.iter().map(parse).collect::<Result<_>>()?;
        if issue.is_completed() {
            issue.closing_changes.extend(self.closing_change(&path)?);
        }
        let mut thread = issue.thread();
        for post in &mut thread.posts {
            if let Some(writing) =
                comments.iter().chain([&json]).find(|writing| writing["html_url"].as_str() == post.url.as_deref())
            {
                self.append_logs(post, writing)?;
            }
        }
        Ok(Fetched::from_thread(thread))
    }
}

impl Gitea {
    fn path(&self, rest: &str) -> String {
        format!("api/v1/repos/{}{rest}", self.repository)
    }

    /// Returns the link to the merged pull request that closed the issue at `path`.
    fn closing_change(&self, path: &str) -> Result<Option<String>> {
        let events: Vec<Value> =
            if_offered(all_linked_pages(&self.http, &format!("{path}/timeline"), &[]))?.unwrap_or_default();
        // What happened before the issue was last reopened did not fix it.
        let mut latest = events.iter().rev().take_while(|event| event["type"] != "reopen");
        let closing = latest
            .find(|event| event["ref_action"] == "closes" && event["ref_issue"]["pull_request"]["merged"] == true);
        Ok(closing.and_then(|event| event["ref_issue"]["html_url"].as_str()).map(str::to_owned))
    }

    fn append_logs(&self, post: &mut Post, writing: &Value) -> Result<()> {
        for file in writing["assets"].as_array().into_iter().flatten().take(MAX_FILES_PER_POST) {
            let (Some(name), Some(link)) = (file["name"].as_str(), file["browser_download_url"].as_str()) else {
                continue;
            };
            append_log(post, name, || {
                Ok(self.http.download(&self.http.on_configured_host(link)?, attachment::BYTES)?.body)
            })?;
        }
        Ok(())
    }
}

/// Returns whether a visitor cannot see the repository, which is also so if its owner is hidden.
fn is_hidden(repository: &Value) -> bool {
    let is_owner_hidden = repository["owner"]["visibility"].as_str().is_some_and(|visibility| visibility != "public");
    repository["private"] == true || repository["internal"] == true || is_owner_hidden
}

/// What was migrated from another site belongs to one stand-in account, which would make the asker of everybody.
fn with_original_author(writing: &Value) -> Value {
    let mut writing = writing.clone();
    let original = writing["original_author"].as_str().filter(|name| !name.is_empty()).map(str::to_owned);
    let is_ghost = writing["user"]["id"] == -1;
    if let Some(login) = writing.pointer_mut("/user/login").filter(|_| original.is_some() || is_ghost) {
        *login = original.into();
    }
    writing
}
