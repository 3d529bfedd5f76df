//! A user guide on the web, as MkDocs or Sphinx has built it.
//!
//! The items are its pages, which [`index`] lists. No link is followed, nothing is asked of another host, `robots.txt` is
//! obeyed, and there is a pause before each page.

mod index;

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use jiff::Timestamp;
use robotstxt::DefaultMatcher;
use seenit_logs::{patterns, text::counted};
use serde::Deserialize;
use url::Url;

use crate::{
    guide,
    remote::{Fetched, ListedItem, ListingPage, Remote, RemoteError, Result, error::unless_gone, http::Http},
};

const ROBOT_NAME: &str = "seenit";
const DEFAULT_PAUSE_MS: u64 = 500;
/// A site that asks for a longer pause than this gets this one.
const MAX_CRAWL_DELAY_SECONDS: u64 = 60;
const MAX_PAGE_BYTES: u64 = 16 << 20;

patterns! {
    /// The lines of `robots.txt` that name some robots, and the delay among the rules that follow.
    CRAWL_DELAY = r"(?mi)((?:^user-agent:.*\n)+)(?:^(?:(?:dis)?allow:.*|#.*|\s*)\n)*^crawl-delay: *(\d{1,9})";
    GENERATOR = r#"(?i)content=["']?mkdocs|mkdocs_page_name|MkDocs version|_static/(?:documentation_options|doctools)\.js"#;
    /// A link to a theme's file. The group leads from the page to the root of the guide.
    THEME_FILE = r#"(?:href|src)=["']?([^"'\s>]*?)(?:_static/|assets/stylesheets/|css/(?:base|theme)\.css)"#;
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GuideSettings {
    /// How long to wait before each page.
    pause_ms: Option<u64>,
}

pub struct LiveGuide {
    http: Http,
    /// The address of its root, which ends with a slash.
    root: Url,
    pause: Duration,
    state: Mutex<SiteState>,
}

#[derive(Default)]
struct SiteState {
    crawl_delay: Duration,
    /// The pages that `check` has just found, which saves the site from serving its index twice.
    checked_pages: Option<Vec<ListedItem>>,
}

/// Returns the root of the guide that a page belongs to, if it is a page of one.
pub fn root_of(address: &Url, page: &str) -> Option<Url> {
    if !GENERATOR.is_match(page) {
        return None;
    }
    let roots = THEME_FILE.captures_iter(page).filter_map(|file| address.join(&format!("{}.", &file[1])).ok());
    roots.filter(|root| address.as_str().starts_with(root.as_str())).last()
}

fn crawl_delay(robots: &str) -> Duration {
    let is_for_us = |names: &str| {
        names.lines().any(|line| line.trim_end().ends_with('*') || line.to_lowercase().contains(ROBOT_NAME))
    };
    let groups = CRAWL_DELAY.captures_iter(robots).filter(|group| is_for_us(&group[1]));
    let seconds = groups.filter_map(|group| group[2].parse::<u64>().ok()).max().unwrap_or(0);
    Duration::from_secs(seconds.min(MAX_CRAWL_DELAY_SECONDS))
}

impl GuideSettings {
    pub fn open(&self, http: &Http) -> LiveGuide {
        let mut root = http.url("", &[]);
        root.set_path(http.url("", &[]).path().trim_end_matches("index.html/"));
        let pause = Duration::from_millis(self.pause_ms.unwrap_or(DEFAULT_PAUSE_MS));
        LiveGuide { http: http.staying_on_host(), root, pause, state: Mutex::default() }
    }
}

impl Remote for LiveGuide {
    fn check(&self) -> Result<String> {
        let pages = self.pages()?;
        let found = format!("a user guide of {}", counted(pages.len(), "page"));
        self.state().checked_pages = Some(pages);
        Ok(found)
    }

    fn list(&self, _: Option<Timestamp>, _: Option<&str>) -> Result<ListingPage> {
        let checked_pages = self.state().checked_pages.take();
        Ok(ListingPage { items: checked_pages.map_or_else(|| self.pages(), Ok)?, ..ListingPage::default() })
    }

    fn fetch(&self, item: &ListedItem) -> Result<Fetched> {
        // A server often still has the file of a page that the guide has dropped.
        if item.detail.is_null() {
            return Ok(Fetched::Gone);
        }
        let pause = self.pause.max(self.state().crawl_delay);
        self.http.sleep(pause)?;
        let url = item.id.parse().map_err(RemoteError::unexpected)?;
        let response = match unless_gone(self.http.download(&url, MAX_PAGE_BYTES)) {
            Err(RemoteError::Status { status, .. }) if status.is_redirection() => return Ok(Fetched::Excluded),
            response => response?,
        };
        let Some(response) = response else { return Ok(Fetched::Gone) };
        if response.header("content-type").is_some_and(|media_type| !media_type.contains("html")) {
            return Ok(Fetched::Excluded);
        }
        let page = guide::read_html(&response.body).map_err(RemoteError::unexpected)?;
        Ok(page
            .into_thread(self.root.as_str(), &item.id, Some(&item.id))
            .map_or(Fetched::Excluded, Fetched::from_thread))
    }

    fn always_lists_in_full(&self) -> bool {
        true
    }
}

impl LiveGuide {
    fn pages(&self) -> Result<Vec<ListedItem>> {
        let robots = index::text_at(&self.http, &self.root, "/robots.txt")?.unwrap_or_default();
        self.state().crawl_delay = crawl_delay(&robots);
        let is_allowed = |url: &str| DefaultMatcher::default().one_agent_allowed_by_robots(&robots, ROBOT_NAME, url);
        if !is_allowed(self.root.as_str()) {
            return Err(RemoteError::settings(
                "the site's robots.txt keeps programs out of this guide. Allow `seenit` there, or read the guide's folder \
                 with `seenit index --format docs`",
            ));
        }
        let mut pages = index::pages(&self.http, &self.root)?;
        pages.retain(|url, _| {
            is_allowed(url) && url.strip_prefix(self.root.as_str()).is_some_and(guide::gives_guidance)
        });
        if pages.is_empty() {
            return Err(RemoteError::settings(
                "neither a search index nor a sitemap lists any page under `url`. It must be the address of the guide's first page",
            ));
        }
        Ok(pages
            .into_iter()
            .map(|(id, version)| ListedItem { id, version, detail: true.into(), ..ListedItem::default() })
            .collect())
    }

    fn state(&self) -> MutexGuard<'_, SiteState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_delay_that_is_meant_for_us_counts() {
        let robots = "User-agent: other\nCrawl-delay: 50\n\nUser-agent: *\r\nDisallow: /x\r\nCrawl-delay: 10\r\n";
        assert_eq!(super::crawl_delay(robots).as_secs(), 10);
    }
}
