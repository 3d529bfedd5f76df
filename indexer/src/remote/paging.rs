//! Collects a list that a service gives out in pages, such as the comments of one ticket.

use seenit_logs::patterns;
use serde::de::DeserializeOwned;

use super::{
    RemoteError, Result,
    http::{Http, QueryPairs},
};

patterns! {
    /// The address of the next page in a `Link` header.
    NEXT_LINK = r#"<([^>]+)>; *rel="next""#;
}

/// No real thread has this many pages. The limit ends the loop if a service names a next page for ever.
const MAX_PAGES: usize = 1000;

/// One page of a list. `P` is whatever identifies a page: a number, a cursor or a link.
pub struct Paged<T, P = String> {
    pub items: Vec<T>,
    /// The position of the next page, or `None` on the last page.
    pub next: Option<P>,
}

/// Returns the items of all pages. `fetch_page` is given `None` for the first page, and then each next position.
pub fn all_pages<T, P: PartialEq>(mut fetch_page: impl FnMut(Option<&P>) -> Result<Paged<T, P>>) -> Result<Vec<T>> {
    let mut items = Vec::new();
    let mut position = None;
    for _ in 0..MAX_PAGES {
        let page = fetch_page(position.as_ref())?;
        items.extend(page.items);
        if page.next.is_none() || page.next == position {
            return Ok(items);
        }
        position = page.next;
    }
    Err(RemoteError::Unexpected(format!("a list has more than {MAX_PAGES} pages")))
}

/// Fetches the first page of a list, or the page at `link`, from a service that names the next page in a `Link` header.
pub fn linked_page<T: DeserializeOwned>(
    http: &Http,
    path: &str,
    query: QueryPairs<'_>,
    link: Option<&str>,
) -> Result<Paged<T>> {
    let url = match link {
        Some(link) => http.on_configured_host(link)?,
        None => http.url(path, query),
    };
    let response = http.get(&url)?;
    let next = response.header("link").and_then(|links| NEXT_LINK.captures(links));
    Ok(Paged { items: response.json()?, next: next.map(|captures| captures[1].to_owned()) })
}

/// Returns the items of all pages of such a list.
pub fn all_linked_pages<T: DeserializeOwned>(http: &Http, path: &str, query: QueryPairs<'_>) -> Result<Vec<T>> {
    all_pages(|link: Option<&String>| linked_page(http, path, query, link.map(String::as_str)))
}

/// Parses a listing's position, for a service whose positions are numbers.
pub fn numeric_position(position: Option<&str>) -> Option<usize> {
    position?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_that_names_itself_as_the_next_is_the_last() {
        let items = all_pages(|position| Ok(Paged { items: vec![position.copied()], next: Some(2) }));
        assert_eq!(items.unwrap(), [None, Some(2)]);
    }

    #[test]
    fn an_endless_list_is_an_error() {
        let items = all_pages(|position| Ok(Paged { items: vec![()], next: Some(position.unwrap_or(&0) + 1) }));
        assert!(matches!(items, Err(RemoteError::Unexpected(_))));
    }
}
