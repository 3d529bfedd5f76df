//! Lists the pages of a guide, from the search index of MkDocs or of Sphinx, or else from a sitemap.

use std::collections::BTreeMap;

use seenit_kb::id::short_id;
use seenit_logs::patterns;
use serde::Deserialize;
use url::Url;

use crate::{
    markup::html,
    remote::{RemoteError, Result, error::if_offered, http::Http},
};

const MAX_SITEMAPS: usize = 20;
const MAX_PAGES: usize = 20_000;
/// The version of a page that a sitemap gives no date for. The daily survey finds its changes.
const UNDATED: &str = "undated";

patterns! {
    /// Older versions of Sphinx write the index as JavaScript that is not JSON, but this list is JSON in all.
    SPHINX_PAGES = r#"[{,]\s*"?docnames"?:\s*(\[(?:\s*"(?:[^"\\]|\\.)*"\s*,?)*\])"#;
    SITEMAP_ENTRY = r"(?s)<(?<kind>url|sitemap)>(?<fields>.*?)</(?:url|sitemap)>";
    LOCATION = r"<loc>([^<]+)</loc>";
    LAST_CHANGE = r"<lastmod>([^<]+)</lastmod>";
}

/// The version of each page, by its address.
type Pages = BTreeMap<String, String>;

#[derive(Deserialize)]
struct MkdocsIndex {
    docs: Vec<MkdocsEntry>,
}

#[derive(Deserialize)]
struct MkdocsEntry {
    location: String,
    title: String,
    text: String,
}

pub fn pages(http: &Http, root: &Url) -> Result<Pages> {
    for list in [mkdocs_pages, sphinx_pages, sitemap_pages] {
        let pages = list(http, root)?;
        if pages.len() > MAX_PAGES {
            return Err(RemoteError::Settings(format!(
                "the guide has more than {MAX_PAGES} pages. Give `url` a narrower path"
            )));
        }
        if !pages.is_empty() {
            return Ok(pages);
        }
    }
    Ok(Pages::new())
}

/// Returns the text of the file at `link`, or `None` if the site does not offer it.
pub fn text_at(http: &Http, root: &Url, link: &str) -> Result<Option<String>> {
    let url = root.join(link).map_err(RemoteError::unexpected)?;
    let response = match http.get(&url) {
        Err(RemoteError::Status { status, .. }) if status.is_redirection() => None,
        response => if_offered(response)?,
    };
    Ok(response.map(|response| String::from_utf8_lossy(&response.body).into_owned()))
}

/// This index holds each section's text, so a page's version changes exactly when the page does.
fn mkdocs_pages(http: &Http, root: &Url) -> Result<Pages> {
    let text = text_at(http, root, "search/search_index.json")?.unwrap_or_default();
    let Ok(index) = serde_json::from_str::<MkdocsIndex>(&text) else { return Ok(Pages::new()) };
    let mut pages = Pages::new();
    for entry in index.docs {
        let Some(address) = page_address(root, &entry.location) else { continue };
        let version = pages.entry(address).or_default();
        *version = short_id(&[version, &entry.location, &entry.title, &entry.text]);
    }
    Ok(pages)
}

/// This index does not show which page has changed, so all share one version.
fn sphinx_pages(http: &Http, root: &Url) -> Result<Pages> {
    let index = text_at(http, root, "searchindex.js")?.unwrap_or_default();
    let Some(names) = SPHINX_PAGES.captures(&index) else { return Ok(Pages::new()) };
    let names: Vec<String> = serde_json::from_str(&names[1]).map_err(RemoteError::unexpected)?;
    // The builder `dirhtml` makes a folder of each page, and the first page's links show that.
    let has_folders = text_at(http, root, "")?.is_some_and(|page| page.contains(r#"href="search/""#));
    let ending = if has_folders { "/" } else { ".html" };
    let version = short_id(&[&index]);
    let link = |name: &String| {
        if name == "index" || name.ends_with("/index") { format!("./{name}.html") } else { format!("./{name}{ending}") }
    };
    Ok(names.iter().filter_map(|name| Some((page_address(root, &link(name))?, version.clone()))).collect())
}

fn sitemap_pages(http: &Http, root: &Url) -> Result<Pages> {
    let mut pages = Pages::new();
    let mut sitemaps = vec!["/sitemap.xml".to_owned(), "sitemap.xml".to_owned()];
    sitemaps.dedup_by_key(|link| root.join(link).ok());
    for _ in 0..MAX_SITEMAPS {
        let Some(link) = sitemaps.pop() else { break };
        for entry in SITEMAP_ENTRY.captures_iter(&text_at(http, root, &link)?.unwrap_or_default()) {
            let Some(location) = LOCATION.captures(&entry["fields"]) else { continue };
            // A guide behind a proxy, or a copy of one, names another host as its own.
            let Ok(url) = http.on_configured_host(html::to_text(&location[1]).trim()) else { continue };
            if &entry["kind"] == "sitemap" {
                sitemaps.push(url.into());
            } else if let Some(address) = page_address(root, url.as_str()) {
                let version =
                    LAST_CHANGE.captures(&entry["fields"]).map_or(UNDATED.to_owned(), |date| date[1].to_owned());
                pages.insert(address, version);
            }
        }
    }
    Ok(pages)
}

/// Returns the address of the page that `link` leads into, if that is within the guide.
fn page_address(root: &Url, link: &str) -> Option<String> {
    let mut url = root.join(link).ok().filter(|url| url.as_str().starts_with(root.as_str()))?;
    url.set_fragment(None);
    Some(url.as_str().strip_suffix("/index.html").map_or_else(|| url.to_string(), |folder| format!("{folder}/")))
}
