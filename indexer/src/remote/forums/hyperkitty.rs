//! HyperKitty, the list archive of Mailman 3.
//!
//! The items are months, each of which is exported as one mbox file. The archive does not say when a month has changed,
//! so recent months are fetched in every sync, and older ones in rotation.

use jiff::{SignedDuration, Timestamp, ToSpan, civil::Date, tz::Offset};
use regex::Captures;
use seenit_logs::patterns;
use serde::Deserialize;
use url::Url;

use super::mail_archive::read_messages;
use crate::{
    formats::{Record, link::message_id_hash},
    remote::{Fetched, ListedItem, ListingPage, RECHECKED_MONTHS, Remote, RemoteError, Result, http::Http},
};

/// How long after its end a month may still get mail that was held for a moderator.
const MAX_MODERATION_DELAY: SignedDuration = SignedDuration::from_hours(7 * 24);
/// The version of a month that rarely changes any more.
const FINAL_VERSION: &str = "settled";
/// An earlier `first_year` is raised to this, so that a typing error does not list thousands of empty months.
const MIN_YEAR: i16 = 1970;

patterns! {
    /// A link to the page of a month. This captures the year and the month.
    MONTH_LINK = r#"href="[^"]*/list/[^"/]+/((?:19|20)\d\d)/(\d{1,2})/""#;
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HyperkittySettings {
    /// The year to start from. By default, the sync starts from the earliest month that the list's page links to.
    first_year: Option<i16>,
}

pub struct Hyperkitty {
    http: Http,
    first_year: Option<i16>,
}

impl HyperkittySettings {
    pub fn open(&self, http: Http) -> Hyperkitty {
        Hyperkitty { http, first_year: self.first_year }
    }
}

impl Remote for Hyperkitty {
    fn check(&self) -> Result<String> {
        Ok(format!("a HyperKitty archive from {}", self.first_month()?.strftime("%B %Y")))
    }

    /// Every month is listed on one page. Its id is its first day, such as `2024-03-01`.
    fn list(&self, _: Option<Timestamp>, _: Option<&str>) -> Result<ListingPage> {
        let now = Timestamp::now();
        let today = utc_date(now);
        let first_open_month = utc_date(now - MAX_MODERATION_DELAY).first_of_month();
        let mut items = Vec::new();
        for month in self.first_month()?.series(1.month()).take_while(|month| *month <= today) {
            let version = if month < first_open_month { FINAL_VERSION } else { "" };
            items.push(ListedItem::new(&month.to_string(), version));
        }
        Ok(ListingPage { items, ..ListingPage::default() })
    }

    fn fetch(&self, item: &ListedItem) -> Result<Fetched> {
        let start = item.id.parse::<Date>().map_err(RemoteError::unexpected)?;
        let end = start.saturating_add(1.month()).to_string();
        let path = format!("export/{}.mbox.gz", start.strftime("%Y-%m"));
        let file = self.http.get(&self.http.url(&path, &[("start", &item.id), ("end", &end)]))?;
        let mut messages = read_messages(&file.body)?;
        for message in &mut messages {
            let message_id = message.post.id.as_deref().unwrap_or_default();
            message.post.url = Some(self.message_url(message_id).into());
        }
        Ok(Fetched::Found(messages.into_iter().map(Record::Mail).collect()))
    }

    fn lists_all_that_exists(&self) -> bool {
        false
    }

    fn rechecks_per_survey(&self) -> usize {
        RECHECKED_MONTHS
    }
}

impl Hyperkitty {
    /// Returns the first day of the month to start from. The list's page is fetched even if `first_year` is set, which
    /// shows that the archive can be reached.
    fn first_month(&self) -> Result<Date> {
        let page = self.http.get(&self.http.url("", &[]))?.body;
        if let Some(year) = self.first_year
            && let Ok(january) = Date::new(year.max(MIN_YEAR), 1, 1)
        {
            return Ok(january);
        }
        let earliest = MONTH_LINK.captures_iter(&String::from_utf8_lossy(&page)).filter_map(linked_month).min();
        earliest.ok_or_else(|| {
            RemoteError::settings("the list's page has no link to any month. Check `url`, or set `first_year`")
        })
    }

    fn message_url(&self, message_id: &str) -> Url {
        self.http.url(&format!("message/{}/", message_id_hash(message_id)), &[])
    }
}

fn linked_month(link: Captures<'_>) -> Option<Date> {
    Date::new(link[1].parse().ok()?, link[2].parse().ok()?, 1).ok()
}

fn utc_date(time: Timestamp) -> Date {
    Offset::UTC.to_datetime(time).date()
}
