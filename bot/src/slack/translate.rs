//! From Slack's messages to the responder's.

use jiff::Timestamp;
use seenit_kb::patterns;

use super::{Slack, payload};
use crate::chat::{self, Attachment, Message, Person, Place, PlaceKind, Speaker};

patterns! {
    BRACKETED = r"<([^<>|]*)(?:\|([^<>]*))?>";
}

impl Slack {
    /// `None` for a join, a deletion and the like.
    pub(super) fn translate(&self, message: &payload::Message, channel: &str, kind: PlaceKind) -> Option<Message> {
        let is_speech = matches!(
            message.subtype.as_deref(),
            None | Some("file_share" | "thread_broadcast" | "me_message" | "bot_message")
        );
        let us = self.user().unwrap_or_default();
        // A person's other attachments are previews of links. A bot's are its message.
        let shared = message.attachments.iter().filter(|shared| shared.is_share || message.bot_id.is_some());
        let forwarded = shared.clone().map(|shared| shared.text.as_str());
        Some(Message {
            place: Place { channel: channel.to_owned(), thread: message.thread_ts.clone(), kind },
            id: message.ts.clone(),
            author: Person { id: message.user.clone().unwrap_or_default(), ..Person::default() },
            // An app's message can have a `bot_id` and no subtype.
            speaker: match message.user.as_deref() {
                Some(user) if user == us => Speaker::Us,
                Some(user) if user != "USLACKBOT" && message.bot_id.is_none() => Speaker::Person,
                _ => Speaker::OtherBot,
            },
            mentions_us: BRACKETED.captures_iter(&message.text).any(|link| link[1].strip_prefix('@') == Some(us)),
            text: plain_text(&[message.text.as_str()].into_iter().chain(forwarded).collect::<Vec<_>>().join("\n")),
            attachments: message.files.iter().chain(shared.flat_map(|shared| &shared.files)).map(attachment).collect(),
            created: time(&message.ts).filter(|_| is_speech)?,
            edited: message.edited.as_ref().and_then(|edited| time(&edited.ts)),
            reply_to: None,
        })
    }
}

/// Undoes the angle-bracket forms first and the entities last, or a typed `<x>` would be taken for markup.
pub fn plain_text(text: &str) -> String {
    let unlinked = BRACKETED.replace_all(text, |link: &regex::Captures<'_>| {
        match (&link[1], link.get(2).map(|label| label.as_str())) {
            (target, _) if target.starts_with(['@', '!']) => String::new(),
            // Slack makes links of host names and addresses, with what was typed as the label.
            (target, Some(label))
                if target.starts_with('#') || target.ends_with(label) || !target.starts_with("http") =>
            {
                label.to_owned()
            }
            (target, Some(label)) => format!("{label} ({target})"),
            (target, None) => target.to_owned(),
        }
    });
    chat::with_fences_on_own_lines(&unlinked.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"))
}

pub fn attachment(file: &payload::File) -> Attachment {
    Attachment {
        id: file.id.clone(),
        name: file.name.clone().unwrap_or_else(|| "a file".to_owned()),
        bytes: file.size,
        media_type: file.mimetype.clone(),
        url: file.url_private.clone(),
    }
}

fn time(ts: &str) -> Option<Timestamp> {
    let (seconds, microseconds) = ts.split_once('.')?;
    Timestamp::new(seconds.parse().ok()?, microseconds.parse::<i32>().ok()?.checked_mul(1000)?).ok()
}

#[test]
fn encoding_is_undone() {
    assert_eq!(
        plain_text("<@U1> ```ssh: <http://n1.example.org|n1.example.org>: vector&lt;int&gt; &amp;lt;```"),
        "```\nssh: n1.example.org: vector<int> &lt;\n```"
    );
}
