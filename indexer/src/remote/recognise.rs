//! Works out a source's configuration from an address that a person has copied from a browser.
//!
//! For example, `https://lab.example/jira/browse/HPC-12` gives `kind = "jira"`, `url = "https://lab.example/jira"` and
//! `projects = ["HPC"]`. Most services can be told by the address alone. For the others, the page is fetched.

use std::time::Duration;

use percent_encoding::percent_decode_str;
use seenit_kb::stop::Stop;
use seenit_logs::patterns;
use serde_json::Value;
use toml::{Table, toml};
use url::Url;

use super::{
    RemoteError, Result,
    forums::{guide, pipermail},
    http::Http,
};
use crate::formats::feed;

const TIMEOUT: Duration = Duration::from_secs(30);

patterns! {
    /// This captures the repository, and the word "discussions" if the page is one of those.
    GITHUB = r"^https://(?:www\.)?github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?(?:/(discussions)\b.*|/.*|\?.*)?$";
    /// This captures the id of the channel.
    DISCORD = r"^https://(?:\w+\.)?discord\.com/channels/\d+/(\d+)";
    /// This captures the id of the channel.
    SLACK = r"^https://[\w.-]+\.slack\.com/(?:archives|client/\w+)/([CG]\w+)";
    /// This captures the address of the site, and the project's path. Only GitLab puts `/-/` after that.
    GITLAB = r"^(https?://[^/]+)/([\w.-]+(?:/[\w.-]+)+?)(?:/-/(?:issues|work_items|merge_requests|tree|blob|boards)\b|/-/?$)";
    /// The first page of a project, on a site whose name starts with GitLab's.
    GITLAB_PROJECT = r"^(https?://gitlab\b[^/]*)/([\w.-]+(?:/[\w.-]+)+?)(?:\.git|/issues(?:/\d+)?)?/?(?:[?#].*)?$";
    SERVICENOW = r"^(https://[\w-]+\.(?:service-now|servicenowservices)\.com)|^(https?://[^/]+)/(?:nav_to\.do|incident(?:_list)?\.do|now/(?:nav|sow)/)";
    /// This captures what may be the address of a Gitea site, and a repository there.
    GITEA = r"^(https?://[^?#]+?)/([\w.-]+/[\w.-]+?)(?:\.git|/(?:issues|pulls|src)\b.*)?/?(?:[?#].*)?$";
    /// Forges offer feeds too, under a project's path.
    FEED_FILE = r"\.(?:atom|rss|xml)(?:[?#]|$)";
    ZENDESK = r"^https://[\w-]+\.zendesk\.com";
    /// This captures the address of the site and the key of the project.
    JIRA = r"^(https?://.+?)(?:/jira/(?:software|servicedesk|core)(?:/c)?)?/(?:browse|projects)/([A-Z][A-Z0-9_]+)";
    REQUEST_TRACKER = r"^(https?://.+?)/(?:Ticket/\w+|Search/\w+)\.html";
    ZAMMAD = r"^(https?://[^#]+?)/?#(?:ticket|dashboard)";
    HYPERKITTY = r"^https?://.+/list/[^/]+(?:@|%40)[^/]+";
    PIPERMAIL = r"^https?://.+/pipermail/[^/]+";
    /// This captures the address of a Discourse forum and perhaps a category. It matches almost any address.
    DISCOURSE = r"^(https?://[^?#]+?)/?(?:/c/([^?#]+?/\d+)(?:/l/\w+)?/?|/(?:t|tag)/.*|/(?:latest|top|categories))?(?:[?#].*)?$";
}

/// Returns an entry for `seenit.toml` with `kind`, `url` and whatever else the address gives.
pub fn entry(address: &Url) -> Result<Table> {
    if address.scheme().starts_with("imap") {
        return mailbox_entry(address);
    }
    match entry_from_address(address.as_str()) {
        Some(entry) => Ok(entry),
        None => entry_from_page(address),
    }
}

/// Reads an address such as `imaps://support@mail.example.org/Lists/hpc`.
fn mailbox_entry(address: &Url) -> Result<Table> {
    if address.password().is_some() {
        return Err(RemoteError::settings(
            "leave the password out of the address, and give it with --token-env or --token-file",
        ));
    }
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let server = address.authority().rsplit('@').next().unwrap_or_default();
    let mut entry = new_entry("imap", &format!("{}://{server}", address.scheme()));
    if !address.username().is_empty() {
        entry.insert("user".to_owned(), decoded(address.username()).into());
    }
    let mailbox = decoded(address.path().trim_matches('/'));
    if !mailbox.is_empty() {
        entry.insert("mailboxes".to_owned(), vec![mailbox].into());
    }
    Ok(entry)
}

fn entry_from_address(address: &str) -> Option<Table> {
    if let Some(captures) = GITHUB.captures(address) {
        let kind = if captures.get(2).is_some() { "github-discussions" } else { "github" };
        return Some(entry_with(kind, "https://api.github.com", "repository", &captures[1]));
    }
    if let Some(captures) = DISCORD.captures(address) {
        return Some(entry_with("discord", "https://discord.com/api/v10", "channel", &captures[1]));
    }
    if let Some(captures) = SLACK.captures(address) {
        return Some(entry_with("slack", "https://slack.com/api", "channel", &captures[1]));
    }
    if let Some(captures) = GITLAB.captures(address).or_else(|| GITLAB_PROJECT.captures(address))
        && !FEED_FILE.is_match(address)
    {
        return Some(entry_with("gitlab", &captures[1], "project", &captures[2]));
    }
    if let Some(captures) = SERVICENOW.captures(address) {
        return Some(new_entry("servicenow", captures.extract::<1>().1[0]));
    }
    if let Some(site) = ZENDESK.find(address) {
        return Some(new_entry("zendesk", site.as_str()));
    }
    if let Some(captures) = JIRA.captures(address) {
        return Some(entry_with("jira", &captures[1], "projects", vec![&captures[2]]));
    }
    if let Some(captures) = REQUEST_TRACKER.captures(address) {
        return Some(new_entry("rt", &captures[1]));
    }
    if let Some(captures) = ZAMMAD.captures(address) {
        return Some(new_entry("zammad", &captures[1]));
    }
    if let Some(list) = HYPERKITTY.find(address) {
        return Some(new_entry("hyperkitty", list.as_str()));
    }
    if let Some(list) = PIPERMAIL.find(address) {
        return Some(new_entry("pipermail", list.as_str()));
    }
    None
}

/// Fetches the page, and recognises a feed, a pipermail archive, a user guide, a Gitea site or a Discourse forum.
fn entry_from_page(address: &Url) -> Result<Table> {
    let http = Http::new(address.clone(), TIMEOUT, Stop::default())?;
    // The page of a private repository is not found, so the site is asked first.
    if let Some(captures) = GITEA.captures(address.as_str())
        && !FEED_FILE.is_match(address.as_str())
        && serves_json(&http, &format!("{}/api/v1/version", &captures[1]), "version")
    {
        return Ok(entry_with("gitea", &captures[1], "repository", &captures[2]));
    }
    let page = http.get(address)?;
    let text = feed::in_utf8(&page.body);
    let final_address = page.url.as_str();
    if feed::recognises(text.trim_start()) {
        return Ok(new_entry("feed", final_address));
    }
    if pipermail::is_index(&text) {
        return Ok(new_entry("pipermail", final_address.trim_end_matches("index.html")));
    }
    if let Some(root) = guide::root_of(&page.url, &text) {
        return Ok(new_entry("docs", root.as_str()));
    }
    if let Some(captures) = DISCOURSE.captures(final_address)
        && serves_json(&http, &format!("{}/latest.json", &captures[1]), "topic_list")
    {
        return Ok(match captures.get(2) {
            Some(category) => entry_with("discourse", &captures[1], "category", category.as_str()),
            None => new_entry("discourse", &captures[1]),
        });
    }
    Err(RemoteError::settings("the service was not recognised from its address or its page. Name it with --kind"))
}

/// Returns whether there is a JSON object with the given `key` at `address`.
fn serves_json(http: &Http, address: &str, key: &str) -> bool {
    let Ok(url) = address.parse() else { return false };
    let Ok(response) = http.get(&url) else { return false };
    response.json::<Value>().is_ok_and(|json| json.get(key).is_some())
}

fn new_entry(kind: &str, url: &str) -> Table {
    toml! { kind = kind url = url }
}

/// Returns an entry that has one key besides `kind` and `url`.
fn entry_with(kind: &str, url: &str, key: &str, value: impl Into<toml::Value>) -> Table {
    let mut entry = new_entry(kind, url);
    entry.insert(key.to_owned(), value.into());
    entry
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copied_address_gives_its_entry() {
        for (address, expected) in [
            ("https://github.com/o/r.js/issues/7", "github o/r.js https://api.github.com"),
            ("https://github.com/o/r/discussions", "github-discussions o/r https://api.github.com"),
            ("https://discord.com/channels/1/22", "22 discord https://discord.com/api/v10"),
            ("https://lab.slack.com/archives/C01/p17", "C01 slack https://slack.com/api"),
            ("https://code.example/lab/hpc/solver/-/issues/4", "gitlab lab/hpc/solver https://code.example"),
            ("https://gitlab.com/lab/solver", "gitlab lab/solver https://gitlab.com"),
            ("https://lab.service-now.com/sp?id=ticket", "servicenow https://lab.service-now.com"),
            ("https://help.example/nav_to.do?uri=incident.do", "servicenow https://help.example"),
            ("https://lab.zendesk.com/agent/tickets/4", "zendesk https://lab.zendesk.com"),
            ("https://lab.example/jira/browse/HPC-12", "[HPC] https://lab.example/jira jira"),
            ("https://lab.example/rt/Ticket/Display.html?id=1", "https://lab.example/rt rt"),
            (
                "https://lab.example/archives/list/users@lab.example/thread/A/",
                "https://lab.example/archives/list/users@lab.example hyperkitty",
            ),
            ("https://lab.example/pipermail/users/2024-March/", "https://lab.example/pipermail/users pipermail"),
        ] {
            let mut values: Vec<_> =
                entry_from_address(address).unwrap().values().map(|value| value.to_string().replace('"', "")).collect();
            let mut expected: Vec<_> = expected.split(' ').collect();
            values.sort();
            expected.sort_unstable();
            assert_eq!(values, expected);
        }
        for address in [
            "forum.example/c/help/7",
            "forum.gitlab.com/c/help/7",
            "lab.gitlab.io/docs/jobs/",
            "gitlab.com/g/p/-/issues.atom",
        ] {
            assert_eq!(entry_from_address(&format!("https://{address}")), None);
        }
    }
}
