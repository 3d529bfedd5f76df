//! Reads the JSON exports of Discourse, Jira, GitHub, Discord and Slack.
//!
//! An export does not say which service wrote it, and one file can mix several kinds of object. So the file is
//! streamed as a sequence of items, and each item is recognised by its keys. To support another export, write a module
//! with an [`ItemKind`] and list that in [`ITEM_KINDS`].

mod conversations;
pub mod discord;
pub mod discourse;
pub mod github;
mod graphql;
pub mod jira;
pub mod slack;
mod stream;

use seenit_logs::{input::Input, patterns};
use serde::de::Error;
use serde_json::{Map, Value};

use self::conversations::ConversationSplitter;
use super::{Context, Diagnostic, Flow, Format, Record, Sink, Unreadable, jsonl};

pub const FORMAT: Format = Format { name: "json", recognises: |head, _| JSON_START.is_match(head), read };

/// All kinds of item, in the order in which they are tried.
const ITEM_KINDS: [ItemKind; 9] = [
    discourse::TOPIC,
    jira::ISSUE,
    github::ISSUE,
    github::COMMENT,
    discord::MESSAGE,
    slack::MESSAGE,
    slack::USER,
    slack::CHANNEL,
    NATIVE_THREAD,
];

/// A thread in seenit's import format that was saved in an array or pretty-printed, and so is not JSON Lines.
const NATIVE_THREAD: ItemKind = ItemKind {
    recognises: |item| item.value["posts"][0].get("body").is_some(),
    read: |item, _| {
        let thread = jsonl::parse(&item.value.to_string()).map_err(Error::custom)?;
        Ok(Some(Record::Thread(thread)))
    },
};

const NO_KNOWN_ITEMS: &str = "JSON that holds no thread in a known layout";
const ONLY_IGNORED_ITEMS: &str = "it holds only what is left out: bots, notices, pull requests or empty items";
const CUT_SHORT: Diagnostic = Diagnostic::Warning(
    "the export holds only the first page of some comments, so a fix may be missing. A source of the kind \
     github-discussions fetches them all",
);

patterns! {
    /// The start of an object, of an array of objects or of such arrays, or an empty array.
    JSON_START = r#"^(?:\{\s*"|\[\s*(?:\{\s*"|\[\s*\{|\]\s*$))"#;
}

/// One kind of object that exports contain, such as a Jira issue or a Slack message.
struct ItemKind {
    recognises: fn(&JsonItem<'_>) -> bool,
    read: fn(&JsonItem<'_>, &mut ConversationSplitter) -> ItemResult,
}

/// The record that an item gives. It is `None` for an item that is left out on purpose, such as a bot's message.
type ItemResult = serde_json::Result<Option<Record>>;

/// One object of an export.
struct JsonItem<'a> {
    value: &'a Value,
    /// The fields of the enclosing object that come before the list with this item, such as the channel of a message.
    envelope: &'a Map<String, Value>,
    context: &'a Context<'a>,
}

fn read(input: Input<'_>, context: &Context<'_>, sink: &mut Sink<'_>) -> Flow {
    let mut splitter = ConversationSplitter::default();
    let mut item_number = 0;
    let mut sink_flow = Flow::Continue(());
    let mut has_output = false;
    // If the file gives nothing, the user is told the last reason that an item supplied.
    let mut skip_reason = NO_KNOWN_ITEMS;

    let parsed = stream::for_each_item(input, &mut |value, envelope| {
        item_number += 1;
        let item = JsonItem { value, envelope, context };
        let Some(kind) = ITEM_KINDS.iter().find(|kind| (kind.recognises)(&item)) else {
            skip_reason = describe_non_thread(value).unwrap_or(skip_reason);
            return Flow::Continue(());
        };
        let record = match (kind.read)(&item, &mut splitter) {
            Ok(Some(record)) => Ok(record),
            Ok(None) => {
                skip_reason = ONLY_IGNORED_ITEMS;
                return Flow::Continue(());
            }
            Err(cause) => Err(Diagnostic::unreadable(format!("item {item_number}: {cause}"))),
        };
        has_output = true;
        if graphql::is_cut_short(value) {
            sink_flow = sink(Err(CUT_SHORT));
            sink_flow?;
        }
        sink_flow = sink(record);
        sink_flow
    });
    // A sink that asks to stop makes the parser fail, and that failure is not the file's fault.
    sink_flow?;

    match parsed {
        Err(cause) => sink(Err(Unreadable::at(cause.line().max(1), cause).into())),
        Ok(()) if !has_output => sink(Err(Diagnostic::Skipped(skip_reason))),
        Ok(()) => Flow::Continue(()),
    }
}

/// Says what an object is, if it is one that people commonly mistake for an export.
fn describe_non_thread(value: &Value) -> Option<&'static str> {
    let has_any_key = |keys: &[&str]| keys.iter().any(|key| value.get(key).is_some());
    if has_any_key(&["webhookEvent", "sender", "article", "event", "envelope_id"]) {
        Some("a webhook's body, not a thread")
    } else if has_any_key(&["topic_list", "latest_posts"]) {
        Some("a list of topics or posts, not the topics themselves")
    } else if has_any_key(&["post_stream", "comments"]) {
        Some("posts without their topic or issue")
    } else {
        None
    }
}
