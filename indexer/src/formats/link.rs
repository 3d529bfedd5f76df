//! Gives links to the threads and mails of an export that has none, from a template such as `https://help.example/t/{id}`.

use std::str::FromStr;

use seenit_kb::{id::short_id, thread::Thread};
use serde::Deserialize;
use sha1::{Digest, Sha1};
use url::{Url, form_urlencoded::byte_serialize};

use super::{Fragment, PartialThread, Record, id_from_content};

const ID: &str = "{id}";
const HASH: &str = "{hash}";

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct LinkTemplate(String);

impl FromStr for LinkTemplate {
    type Err = &'static str;

    fn from_str(template: &str) -> Result<Self, Self::Err> {
        let filled = template.replace(ID, "1").replace(HASH, "1");
        if filled == template || filled.contains(['{', '}']) {
            return Err(
                "put {id} where a ticket's id or a Message-ID belongs, or {hash} for HyperKitty. There are no other fields",
            );
        }
        if !Url::parse(&filled).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
            return Err("it must be an address that starts with https:// or http://");
        }
        Ok(Self(template.to_owned()))
    }
}

impl TryFrom<String> for LinkTemplate {
    type Error = &'static str;

    fn try_from(template: String) -> Result<Self, Self::Error> {
        template.parse()
    }
}

impl LinkTemplate {
    /// Gives `record` a link, unless it has one of its own.
    pub fn apply(&self, record: &mut Record) {
        let (id, url) = match record {
            // Its site does not know an id that we have made up.
            Record::Thread(thread) if has_made_up_id(thread) => return,
            Record::Mail(message) => (message.post.id.as_deref().unwrap_or_default(), &mut message.post.url),
            Record::Thread(thread) | Record::Fragment(Fragment::Thread(PartialThread { thread, .. })) => {
                (thread.id.as_str(), &mut thread.url)
            }
            Record::Fragment(_) => return,
        };
        url.get_or_insert_with(|| self.link_to(id));
    }

    fn link_to(&self, id: &str) -> String {
        // A plus stands for a space only in a query.
        let encoded = byte_serialize(id.as_bytes()).collect::<String>().replace('+', "%20");
        self.0.replace(HASH, &message_id_hash(id)).replace(ID, &encoded)
    }
}

fn has_made_up_id(thread: &Thread) -> bool {
    let from_content = id_from_content(thread);
    // A table adds the author, because many of its tickets have the same few words.
    let author = thread.posts.first().and_then(|post| post.author.as_deref()).unwrap_or_default();
    thread.id == from_content || thread.id == short_id(&[&from_content, author])
}

/// HyperKitty names a message's page by the SHA-1 hash of its Message-ID, in Base32.
pub fn message_id_hash(message_id: &str) -> String {
    data_encoding::BASE32.encode(&Sha1::digest(message_id))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_cannot_leave_its_place_in_the_link() {
        let template: LinkTemplate = "https://help.example/t/{id}?view=1".parse().unwrap();
        assert_eq!(template.link_to("a+b c/d#e@f"), "https://help.example/t/a%2Bb%20c%2Fd%23e%40f?view=1");
    }

    #[test]
    fn a_template_needs_a_known_field_and_a_web_address() {
        for template in
            ["https://help.example/t/", "https://help.example/{number}/{id}", "help.example/{id}", "javascript:{id}"]
        {
            assert!(template.parse::<LinkTemplate>().is_err(), "{template}");
        }
    }
}
