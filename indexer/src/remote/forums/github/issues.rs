//! The issues of a GitHub repository, through the REST API.
//!
//! The listing holds each issue in full, apart from its comments and the change that closed it. Each of those takes a
//! further request only if there can be one, which matters when only 60 an hour are allowed.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    formats::json::github::{Issue, says_it_closes},
    remote::{
        Fetched, ListedItem, ListingPage, Remote, RemoteError, Result,
        change_time::version_in_whole_seconds,
        error::{if_offered, unless_gone},
        http::Http,
        paging::{Paged, all_linked_pages, linked_page},
    },
};

const PAGE_SIZE: &str = "100";

pub struct GithubIssues {
    pub(super) http: Http,
    pub(super) repository: String,
}

impl Remote for GithubIssues {
    fn check(&self) -> Result<String> {
        let repository: Value = self.http.get_json(&format!("repos/{}", self.repository), &[])?;
        let visibility = if repository["private"] == true { "private" } else { "public" };
        Ok(format!("the issues of {}, which is {visibility}", self.repository))
    }

    /// Issues are listed in the order of their creation, which does not shift while they change.
    fn list(&self, since: Option<Timestamp>, position: Option<&str>) -> Result<ListingPage> {
        let since = since.map(|since| since.strftime("%FT%TZ").to_string());
        let mut query = vec![("state", "all"), ("sort", "created"), ("direction", "asc"), ("per_page", PAGE_SIZE)];
        if let Some(since) = &since {
            query.push(("since", since));
        }
        // GitHub refuses high page numbers in a large repository, so its links are followed.
        let page: Paged<Value> = linked_page(&self.http, &self.issues_path(), &query, position)?;
        // GitHub lists pull requests among the issues.
        let issues = page.items.into_iter().filter(|issue| issue["pull_request"].is_null());
        Ok(ListingPage { items: issues.map(listed_item).collect(), next: page.next, bookmark: None })
    }

    fn fetch(&self, item: &ListedItem) -> Result<Fetched> {
        if !item.detail.is_null() {
            return self.read_comments(&item.id, &item.detail, parse_issue(&item.detail)?);
        }
        // The listing lacks this issue. If it still answers, it may have been moved to another repository.
        let response = self.http.get_json::<Value>(&format!("{}/{}", self.issues_path(), item.id), &[]);
        let Some(json) = unless_gone(response)? else { return Ok(Fetched::Gone) };
        let issue = parse_issue(&json)?;
        if !self.is_in_repository(&issue) {
            return Ok(Fetched::Excluded);
        }
        self.read_comments(&item.id, &json, issue)
    }
}

impl GithubIssues {
    fn issues_path(&self) -> String {
        format!("repos/{}/issues", self.repository)
    }

    fn is_in_repository(&self, issue: &Issue) -> bool {
        issue.opening.link().to_lowercase().contains(&format!("/{}/", self.repository.to_lowercase()))
    }

    /// Fetches the comments of an issue, unless its JSON counts none, and returns the whole thread.
    fn read_comments(&self, number: &str, json: &Value, mut issue: Issue) -> Result<Fetched> {
        if json["comments"] != 0 {
            let path = format!("{}/{number}/comments", self.issues_path());
            issue.comments = all_linked_pages(&self.http, &path, &[("per_page", PAGE_SIZE)])?;
        }
        if issue.is_completed() {
            issue.closing_changes = self.closing_change(number, issue.opening.link())?.into_iter().collect();
        }
        Ok(Fetched::from_thread(issue.thread()))
    }

    /// Returns the link to the merged pull request that says it closes the issue, or else to the commit that closed it.
    fn closing_change(&self, number: &str, issue_link: &str) -> Result<Option<String>> {
        let path = format!("{}/{number}/timeline", self.issues_path());
        let events = all_linked_pages::<Value>(&self.http, &path, &[("per_page", PAGE_SIZE)]);
        let events = if_offered(events)?.unwrap_or_default();
        let Some((repository_link, _)) = issue_link.split_once("/issues/") else { return Ok(None) };

        // What happened before the issue was last reopened did not fix it.
        let mut commit = None;
        for event in events.iter().rev().take_while(|event| event["event"] != "reopened") {
            let source = &event["source"]["issue"];
            if let Some(link) = source["html_url"].as_str()
                && link.starts_with(&format!("{repository_link}/pull/"))
                && source["pull_request"]["merged_at"].is_string()
                && says_it_closes(source["body"].as_str().unwrap_or_default(), number)
            {
                return Ok(Some(link.to_owned()));
            }
            if event["event"] == "closed" {
                commit = commit.or(event["commit_id"].as_str());
            }
        }
        Ok(commit.map(|id| format!("{repository_link}/commit/{id}")))
    }
}

fn listed_item(issue: Value) -> ListedItem {
    let updated = issue["updated_at"].as_str().and_then(|time| time.parse().ok());
    ListedItem {
        id: issue["number"].to_string(),
        version: version_in_whole_seconds(updated),

        detail: issue,
        ..ListedItem::default()
    }
}

fn parse_issue(json: &Value) -> Result<Issue> {
    Issue::deserialize(json).map_err(RemoteError::unexpected)
}
