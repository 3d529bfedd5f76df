//! A stand-in for Discord's gateway and REST API.

use std::collections::HashMap;

use axum::{
    Json, Router,
    body::Bytes,
    extract::{Path, Query, State, WebSocketUpgrade},
    http::{HeaderMap, Method, StatusCode},
    response::{IntoResponse, Response},
    routing::{any, get},
};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::standin::{
    Act, BOT, DIRECT, FORUM, Fault, HELPER, HELPERS, Protocol, SHADOW, Said, Standin, length, values,
};

pub const TOKEN: &str = "Nw.made.up";
const GUILD: &str = "1";

pub struct Discord;

impl Protocol for Discord {
    fn routes(&self) -> Router<Standin> {
        let socket = |State(standin): State<Standin>, upgrade: WebSocketUpgrade| async {
            upgrade.on_upgrade(|socket| {
                standin.attend(socket, json!({"op": 10, "d": {"heartbeat_interval": 41250}}), on_frame)
            })
        };
        Router::new().route("/socket", get(socket)).route("/api/v10/{*path}", any(rest))
    }

    fn configuration(&self, url: &str) -> (&'static str, String) {
        ("discord", format!("api_url = '{url}'\ntoken = {{ env = 'DISCORD_TOKEN' }}"))
    }

    fn id_at(&self, time: Timestamp, serial: u64) -> String {
        (((time.as_millisecond() as u64 - 1_420_070_400_000) << 22) + serial).to_string()
    }

    fn deliver(&self, standin: &Standin, said: &Said) {
        dispatch(standin, if said.edited.is_some() { "MESSAGE_UPDATE" } else { "MESSAGE_CREATE" }, &message(said));
    }

    fn interact(&self, standin: &Standin, person: &str, channel: &str, act: Act) {
        let on_message = |name: &str, said: &Said| {
            let data = json!({"id": "2", "name": name, "type": 3, "target_id": said.id, "resolved": {"messages": {&said.id: message(said)}}});
            (2, said.thread.clone(), data)
        };
        let (kind, thread, data) = match &act {
            Act::Command(text) => {
                let options: Vec<_> =
                    (!text.is_empty()).then(|| json!({"name": "text", "type": 3, "value": text})).into_iter().collect();
                (2, None, json!({"id": "1", "name": "seenit", "type": 1, "options": options}))
            }
            Act::Form(text) => {
                let mut form = standin.world().forms.pop().unwrap();
                form["components"][0]["components"][0]["value"] = json!(text);
                (5, None, form)
            }
            Act::AskAbout(said) => on_message("Have we seen this?", said),
            Act::MarkSolution(said) => on_message("This is the solution", said),
            Act::Press(button) => (3, None, json!({"custom_id": button, "component_type": 2})),
        };
        let id = standin.new_id();
        standin.expect_acknowledgement(&id);
        let mut interaction = json!({
            "id": id, "application_id": BOT, "type": kind, "data": data, "token": format!("t{id}"), "version": 1, "locale": "en-US",
            "guild_id": GUILD, "channel_id": thread.as_deref().unwrap_or(channel), "member": member(person), "entitlements": [],
            "attachment_size_limit": 1,
        });
        if kind == 3 {
            interaction["message"] =
                message(&Said { id, channel: channel.to_owned(), author: BOT.to_owned(), ..Said::default() });
        }
        dispatch(standin, "INTERACTION_CREATE", &interaction);
    }
}

fn on_frame(standin: &Standin, frame: Value) {
    let ready = json!({"v": 10, "user": user(BOT), "guilds": [], "session_id": "s", "resume_gateway_url": standin.socket_url(), "application": {"id": BOT, "flags": 0}});
    match frame["op"].as_u64() {
        Some(1) => return standin.send(&json!({"op": 11})),
        Some(2) if standin.world().intent_is_off => return standin.close_socket(4014),
        Some(2) => dispatch(standin, "READY", &ready),
        Some(6) => dispatch(standin, "RESUMED", &json!({})),
        _ => return,
    }
    standin.world().connections += 1;
}

fn dispatch(standin: &Standin, name: &str, data: &Value) {
    standin.send(&json!({"op": 0, "s": standin.serial(), "t": name, "d": data}));
}

async fn rest(
    State(standin): State<Standin>,
    method: Method,
    Path(path): Path<String>,
    Query(query): Query<HashMap<String, String>>,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let refuse = |status, code| {
        (StatusCode::from_u16(status).unwrap(), Json(json!({"code": code, "message": "refused", "retry_after": 0.5})))
            .into_response()
    };
    let body: Value = serde_json::from_slice(&body).unwrap_or_default();
    let path: Vec<_> = path.split('/').collect();
    if headers.get("authorization").is_none_or(|token| *token != format!("Bot {TOKEN}")) {
        return refuse(401, 0);
    }
    if body.get("content").is_some() && !is_acceptable(&standin, &body) {
        return refuse(400, 50035);
    }
    let from_bot = |channel: &str| Said {
        id: standin.new_id(),
        channel: channel.to_owned(),
        author: BOT.to_owned(),
        body: body.clone(),
        ..Said::default()
    };
    let is_in = |said: &Said, channel: &str| said.thread.as_ref().unwrap_or(&said.channel) == channel;
    let answer = match (method.as_str(), &path[..]) {
        ("GET", ["gateway", ..]) => {
            json!({"url": standin.socket_url(), "shards": 1, "session_start_limit": {"total": 1000, "remaining": 999, "reset_after": 1, "max_concurrency": 1}})
        }
        ("GET", ["users", "@me"]) => user(BOT),
        ("GET", ["oauth2", "applications", "@me"]) => {
            let flags = if standin.world().intent_is_off { 0 } else { 1 << 19 };
            json!({"id": BOT, "name": "seenit", "description": "", "bot_public": false, "bot_require_code_grant": false, "verify_key": "", "flags": flags})
        }
        ("PUT", ["applications", BOT, "commands"]) => json!([]),
        ("GET", ["guilds", GUILD]) => guild(),
        ("GET", ["guilds", GUILD, "members", id]) => member(id),
        ("GET", ["channels", id]) => {
            return channel(&standin, id).map_or_else(|| refuse(404, 10003), |found| Json(found).into_response());
        }
        ("PATCH", ["channels", id]) => {
            standin.world().tags = body["applied_tags"].clone();
            channel(&standin, id).unwrap()
        }
        ("GET", ["channels", id, "messages"]) if channel(&standin, id).is_some() => {
            let after =
                |said: &&Said| is_in(said, id) && said.id.parse::<u64>().unwrap() > query["after"].parse().unwrap();
            standin.world().messages.iter().filter(after).rev().map(message).collect()
        }
        ("GET", ["channels", channel, "messages", id])
            if standin.message(id).is_some_and(|said| is_in(&said, channel)) =>
        {
            message(&standin.message(id).unwrap())
        }
        ("POST", ["channels", _, "messages", id, "threads"]) if channel(&standin, id).is_some() => {
            return refuse(400, 160_004);
        }
        ("POST", ["channels", _, "messages", id, "threads"]) => {
            standin.require((1..=100).contains(&length(&body["name"])), "a thread's name");
            standin.world().threads.push((*id).to_owned());
            channel(&standin, id).unwrap()
        }
        ("POST", ["users", "@me", "channels"]) => json!({"id": "901", "type": 1, "recipients": [user(BOT)]}),
        ("POST", ["channels", "901", "messages"]) | ("PATCH", ["webhooks", BOT, _, "messages", "@original"]) => {
            standin.world().private.push(body.clone());
            message(&from_bot("901"))
        }
        ("POST", ["channels", id, "messages"]) => {
            let starter = standin.message(id);
            let reply_to = body["message_reference"]["message_id"].as_str().map(str::to_owned);
            let said = Said {
                thread: starter.as_ref().map(|_| (*id).to_owned()),
                reply_to,
                ..from_bot(starter.as_ref().map_or(id, |said| &said.channel))
            };
            match standin.post(said.clone()).await {
                Some(Fault::RateLimit) => return refuse(429, 0),
                Some(Fault::LostResponse) => return refuse(502, 0),
                _ => message(&said),
            }
        }
        ("PATCH", ["channels", _, "messages", id]) => message(&standin.update(id, |said| said.body = body.clone())),
        ("POST", ["interactions", id, _, "callback"]) if standin.acknowledge(id) => {
            standin.require(body["type"] == 9 || body["data"]["flags"] == 64, "a response that everybody sees");
            standin.world().forms.extend((body["type"] == 9).then(|| body["data"].clone()));
            return StatusCode::NO_CONTENT.into_response();
        }
        _ => return refuse(404, 10003),
    };
    Json(answer).into_response()
}

fn is_acceptable(standin: &Standin, body: &Value) -> bool {
    let longest = |name| values(body, name).into_iter().map(length).max().unwrap_or(0);
    let in_embeds: usize =
        ["title", "description", "text"].iter().flat_map(|name| values(&body["embeds"], name)).map(length).sum();
    let limits = [
        ("content", 2000),
        ("title", 256),
        ("description", 4096),
        ("components", 5),
        ("label", 80),
        ("custom_id", 100),
        ("nonce", 25),
        ("embeds", 10),
    ];
    let texts = ["content", "description"].into_iter().flat_map(|name| values(body, name)).filter_map(Value::as_str);
    standin.require(texts.into_iter().all(|text| text.matches("```").count() % 2 == 0), "an open fence")
        & standin.require(body["allowed_mentions"] == json!({"parse": []}), "a message that may ping")
        & standin.require(
            in_embeds <= 6000 && limits.iter().all(|(name, limit)| longest(name) <= *limit),
            "a message past a limit",
        )
}

fn channel(standin: &Standin, id: &str) -> Option<Value> {
    let mut channel =
        json!({"id": id, "guild_id": GUILD, "name": "help", "type": 0, "position": 0, "permission_overwrites": []});
    match id {
        DIRECT => return Some(json!({"id": id, "type": 1, "recipients": [user(HELPER)]})),
        FORUM => {
            channel["type"] = json!(15);
            channel["available_tags"] =
                json!([{"id": "55", "name": "Solved", "moderated": false, "emoji_id": null, "emoji_name": null}]);
        }
        SHADOW => {
            channel["permission_overwrites"] =
                json!([{"id": GUILD, "type": 0, "allow": "0", "deny": (1 << 14).to_string()}])
        }
        _ if id.len() == 3 => {}
        _ => {
            standin.world().threads.iter().find(|thread| *thread == id)?;
            channel["type"] = json!(11);
            channel["name"] = json!("Nodes in two racks");
            channel["parent_id"] = json!(standin.message(id)?.channel);
            channel["thread_metadata"] = json!({"archived": false, "auto_archive_duration": 60, "locked": false});
        }
    }
    Some(channel)
}

fn message(said: &Said) -> Value {
    let channel = said.thread.as_ref().unwrap_or(&said.channel);
    let file = |[name, kind, url]: &[String; 3]| json!({"id": "3", "filename": name, "size": 1, "url": url, "proxy_url": url, "content_type": kind});
    json!({
        "id": said.id, "channel_id": channel, "author": user(&said.author), "type": if said.reply_to.is_some() { 19 } else { 0 },
        "content": if said.mentions_bot { format!("<@{BOT}> {}", said.text) } else { said.text.clone() },
        "timestamp": Timestamp::now(), "edited_timestamp": said.edited, "attachments": said.files.iter().map(file).collect::<Vec<_>>(),
        "message_reference": said.reply_to.as_ref().map(|id| json!({"message_id": id, "channel_id": channel})),
        "tts": false, "mention_everyone": false, "mentions": [], "mention_roles": [], "embeds": [], "pinned": false,
    })
}

fn user(id: &str) -> Value {
    json!({"id": id, "username": format!("user{id}"), "bot": id == BOT})
}

fn member(id: &str) -> Value {
    json!({"user": user(id), "roles": if id == HELPER { vec![HELPERS] } else { vec![] }, "deaf": false, "mute": false, "flags": 0})
}

fn guild() -> Value {
    let all_but_administrator = (((1u64 << 40) - 1) & !8).to_string();
    let everyone = json!({
        "id": GUILD, "name": "@everyone", "color": 0, "colors": {"primary_color": 0}, "hoist": false, "managed": false, "position": 0,
        "mentionable": false, "permissions": all_but_administrator,
    });
    json!({
        "id": GUILD, "name": "test", "owner_id": HELPER, "roles": [everyone], "emojis": [], "stickers": [], "features": [], "mfa_level": 0,
        "verification_level": 0, "default_message_notifications": 0, "explicit_content_filter": 0, "system_channel_flags": 0,
        "preferred_locale": "en-US", "nsfw_level": 0, "premium_progress_bar_enabled": false, "premium_tier": 0,
    })
}
