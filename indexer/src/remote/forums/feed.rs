//! An RSS or Atom feed.
//!
//! A feed shows only the latest posts, so each sync adds those to the threads that earlier syncs found. The items of
//! the listing are whole pages of the feed, and the version of one is a hash of its text.

use jiff::Timestamp;
use seenit_kb::id::short_id;
use seenit_logs::patterns;

use crate::{
    formats::feed,
    remote::{Fetched, ListedItem, ListingPage, Remote, RemoteError, Result, change_time::changed_since, http::Http},
};

patterns! {
    /// The element that links to the page with the next older entries.
    NEXT_LINK = r#"<(?:\w+:)?link\s[^>]*rel=["']next["'][^>]*>"#;
    HREF = r#"href=["']([^"']+)"#;
}

pub struct LiveFeed {
    http: Http,
}

impl LiveFeed {
    pub fn new(http: Http) -> Self {
        Self { http }
    }
}

impl Remote for LiveFeed {
    fn check(&self) -> Result<String> {
        for item in self.list(None, None)?.items {
            self.fetch(&item)?;
        }
        Ok("a feed".to_owned())
    }

    /// A position is the link to an older page. Those are followed until a page holds nothing new.
    fn list(&self, since: Option<Timestamp>, position: Option<&str>) -> Result<ListingPage> {
        let url = match position {
            Some(link) => self.http.on_configured_host(link)?,
            None => self.http.base().clone(),
        };
        let text = feed::in_utf8(&self.http.get(&url)?.body);
        // Finding the newest entry takes a parse, which a full listing can do without.
        let has_new_entries = since.is_none() || changed_since(feed::newest(&text), since);
        let next = if has_new_entries { next_link(&text) } else { None };
        let item = ListedItem {
            id: short_id(&[url.as_str()]),
            version: short_id(&[&text]),

            detail: text.into(),
            ..ListedItem::default()
        };
        Ok(ListingPage { items: vec![item], next, bookmark: None })
    }

    /// This sends no request, because the listing has kept the page's text.
    fn fetch(&self, item: &ListedItem) -> Result<Fetched> {
        let Some(text) = item.detail.as_str() else { return Ok(Fetched::Gone) };
        match feed::parse(text.as_bytes()) {
            Ok(records) => Ok(Fetched::Found(records)),
            Err(cause) => Err(RemoteError::Unexpected(format!("it is not an RSS or Atom feed: {cause}"))),
        }
    }

    fn lists_all_that_exists(&self) -> bool {
        false
    }
}

fn next_link(text: &str) -> Option<String> {
    let element = NEXT_LINK.find(text)?;
    let href = HREF.captures(element.as_str())?;
    Some(href[1].replace("&amp;", "&"))
}
