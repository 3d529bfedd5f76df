//! What Slack sends, as far as we read it.

use std::collections::BTreeMap;

use serde::Deserialize;

/// The same over a socket and over HTTP.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Payload {
    UrlVerification {
        challenge: String,
    },
    EventCallback {
        event: Box<Event>,
    },
    MessageAction {
        callback_id: String,
        trigger_id: String,
        user: Id,
        channel: Id,
        message: Box<Message>,
        response_url: String,
    },
    BlockActions {
        trigger_id: String,
        user: Id,
        channel: Id,
        container: Container,
        actions: Vec<Action>,
        response_url: String,
    },
    ViewSubmission {
        user: Id,
        view: View,
    },
    /// Slack gives a command no type.
    #[serde(skip)]
    Command(Command),
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    #[serde(alias = "app_mention")]
    Message {
        channel: String,
        channel_type: Option<String>,
        /// Of `message_changed`.
        message: Option<Box<Message>>,
        #[serde(flatten)]
        own: Box<Message>,
    },
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Message {
    /// A time, and the message's id. Never a number: that would lose digits.
    pub ts: String,
    pub thread_ts: Option<String>,
    pub subtype: Option<String>,
    pub user: Option<String>,
    pub bot_id: Option<String>,
    pub text: String,
    pub files: Vec<File>,
    /// Messages that were forwarded into this one.
    pub attachments: Vec<Shared>,
    pub edited: Option<Edited>,
    pub blocks: Vec<Block>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct File {
    pub id: String,
    pub name: Option<String>,
    pub size: Option<u64>,
    pub mimetype: Option<String>,
    pub url_private: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Shared {
    pub is_share: bool,
    pub files: Vec<File>,
    pub text: String,
}

#[derive(Deserialize)]
pub struct Edited {
    pub ts: String,
}

#[derive(Deserialize)]
pub struct Block {
    pub block_id: Option<String>,
}

#[derive(Deserialize)]
pub struct Id {
    pub id: String,
}

#[derive(Deserialize)]
pub struct Container {
    pub thread_ts: Option<String>,
}

#[derive(Deserialize)]
pub struct Action {
    pub action_id: String,
}

#[derive(Deserialize)]
pub struct Command {
    pub trigger_id: String,
    pub user_id: String,
    pub channel_id: String,
    #[serde(default)]
    pub text: String,
    pub response_url: String,
}

#[derive(Deserialize)]
pub struct View {
    pub id: String,
    pub private_metadata: String,
    pub state: State,
}

#[derive(Deserialize)]
pub struct State {
    pub values: BTreeMap<String, BTreeMap<String, Field>>,
}

#[derive(Deserialize)]
pub struct Field {
    pub value: Option<String>,
    pub files: Option<Vec<File>>,
}
