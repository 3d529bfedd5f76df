//! A stand-in for Slack's Web API, Socket Mode and Events API.

use std::collections::HashMap;

use axum::{
    Json, Router,
    extract::{Path, State, WebSocketUpgrade},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::standin::{Act, BOT, DIRECT, Fault, HELPER, Protocol, SHADOW, Said, Standin, length, values};

pub const BOT_TOKEN: &str = "made-up-bot-token";
pub const APP_TOKEN: &str = "made-up-app-token";
pub const SIGNING_SECRET: &str = "made-up-signing-secret";

pub enum Slack {
    Socket,
    Http,
}

impl Protocol for Slack {
    fn routes(&self) -> Router<Standin> {
        let socket = |State(standin): State<Standin>, upgrade: WebSocketUpgrade| async {
            upgrade.on_upgrade(|socket| async {
                let on_frame =
                    |standin: &Standin, frame: Value| _ = standin.acknowledge(frame["envelope_id"].as_str().unwrap());
                standin.attend(socket, json!({"type": "hello"}), on_frame).await;
            })
        };
        let respond = |State(standin): State<Standin>, Json(body): Json<Value>| async move {
            standin.require(
                body["response_type"] == "ephemeral" && body["replace_original"] == false,
                "a response that everybody sees",
            );
            check(&standin, &body);
            standin.world().private.push(body);
        };
        Router::new()
            .route("/socket", get(socket))
            .route("/respond", post(respond))
            .route("/api/{method}", post(web_api))
    }

    fn configuration(&self, url: &str) -> (&'static str, String) {
        let delivery = match self {
            Self::Socket => "app_token = { env = 'SLACK_APP_TOKEN' }",
            Self::Http => "signing_secret = { file = 'signing-secret' }",
        };
        ("slack", format!("api_url = '{url}'\nbot_token = {{ env = 'SLACK_BOT_TOKEN' }}\n{delivery}"))
    }

    fn id_at(&self, time: Timestamp, serial: u64) -> String {
        format!("{}.{serial:06}", time.as_second())
    }

    fn deliver(&self, standin: &Standin, said: &Said) {
        let mut event = match said.edited {
            Some(_) => {
                json!({"type": "message", "subtype": "message_changed", "ts": standin.new_id(), "message": message(said)})
            }
            None => message(said),
        };
        event["channel"] = json!(said.channel);
        // A mention comes twice.
        if said.mentions_bot && said.edited.is_none() {
            let mut mention = event.clone();
            mention["type"] = json!("app_mention");
            send(standin, "events_api", &json!({"type": "event_callback", "event": mention}));
        }
        event["channel_type"] = json!(if said.channel == DIRECT { "im" } else { "channel" });
        send(standin, "events_api", &json!({"type": "event_callback", "event": event}));
    }

    fn interact(&self, standin: &Standin, person: &str, channel: &str, act: Act) {
        let (trigger, response_url) = (standin.new_id(), format!("{}/respond", standin.url));
        let mut payload = match act {
            Act::Command(text) => {
                standin.expect_acknowledgement(&trigger);
                standin.world().unacknowledged.retain(|id, _| text.is_empty() || *id != trigger);
                let command = json!({"trigger_id": trigger, "user_id": person, "channel_id": channel, "text": encode(&text), "response_url": response_url});
                return send(standin, "slash_commands", &command);
            }
            Act::Form(text) => {
                let metadata = standin.world().forms.pop().unwrap()["private_metadata"].take();
                let state = json!({"values": {"a": {"text": {"value": text}}, "b": {"files": {"files": []}}}});
                json!({"type": "view_submission", "view": {"id": trigger, "private_metadata": metadata, "state": state}})
            }
            Act::AskAbout(said) => json!({"type": "message_action", "callback_id": "ask", "message": message(&said)}),
            Act::MarkSolution(said) => {
                json!({"type": "message_action", "callback_id": "solution", "message": message(&said)})
            }
            Act::Press(button) => json!({"type": "block_actions", "container": {}, "actions": [{"action_id": button}]}),
        };
        let common = [
            ("trigger_id", json!(trigger)),
            ("user", json!({"id": person})),
            ("channel", json!({"id": channel})),
            ("response_url", json!(response_url)),
        ];
        common.into_iter().for_each(|(name, value)| payload[name] = value);
        send(standin, "interactive", &payload);
    }
}

fn send(standin: &Standin, kind: &str, payload: &Value) {
    let envelope = standin.new_id();
    let is_from_bot = payload["event"]["user"] == BOT;
    if !is_from_bot {
        standin.expect_acknowledgement(&envelope);
    }
    let Some(url) = standin.world().events_url.clone() else {
        return standin.send(&json!({"type": kind, "envelope_id": envelope, "payload": payload}));
    };
    let body = match kind {
        "events_api" => payload.to_string(),
        "interactive" => serde_urlencoded::to_string([("payload", payload.to_string())]).unwrap(),
        _ => serde_urlencoded::to_string(payload).unwrap(),
    };
    let standin = standin.clone();
    standin.runtime.clone().spawn(async move {
        if signed(&url, SIGNING_SECRET, Timestamp::now(), body).await.is_ok_and(|response| response.status() == 200) {
            standin.acknowledge(&envelope);
        }
    });
}

pub async fn signed(url: &str, secret: &str, time: Timestamp, body: String) -> reqwest::Result<reqwest::Response> {
    let time = time.as_second().to_string();
    let mac =
        Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).unwrap().chain_update(format!("v0:{time}:{body}"));
    let signature = format!("v0={}", hex::encode(mac.finalize().into_bytes()));
    let client = reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false).build()?;
    client
        .post(url)
        .header("x-slack-request-timestamp", time)
        .header("x-slack-signature", signature)
        .body(body)
        .send()
        .await
}

async fn web_api(
    State(standin): State<Standin>,
    Path(method): Path<String>,
    headers: HeaderMap,
    form: String,
) -> Response {
    let form: HashMap<String, String> = serde_urlencoded::from_str(&form).unwrap();
    let refuse = |error: &str| Json(json!({"ok": false, "error": error})).into_response();
    let token = if method == "apps.connections.open" { APP_TOKEN } else { BOT_TOKEN };
    if headers["authorization"] != format!("Bearer {token}") {
        return refuse("invalid_auth");
    }
    let body = json!({"text": form.get("text"), "blocks": form.get("blocks").map(|blocks| serde_json::from_str::<Value>(blocks).unwrap())});
    check(&standin, &body);
    let mut answer = match method.as_str() {
        "auth.test" => json!({"user_id": BOT, "team": "Test"}),
        "apps.connections.open" => json!({"url": standin.socket_url()}),
        "conversations.info" => {
            json!({"channel": {"name": "help", "is_member": form["channel"] != SHADOW, "is_private": true}})
        }
        "conversations.replies" | "conversations.history" => {
            let wanted = |said: &&Said| {
                said.channel == form["channel"]
                    && (Some(&said.id) == form.get("ts") || said.thread.as_ref() == form.get("ts"))
            };
            json!({"messages": standin.world().messages.iter().filter(wanted).map(message).collect::<Vec<_>>()})
        }
        "chat.postMessage" => {
            let (id, channel, thread) = (standin.new_id(), form["channel"].clone(), form.get("thread_ts").cloned());
            match standin
                .post(Said { id: id.clone(), channel, thread, author: BOT.to_owned(), body, ..Said::default() })
                .await
            {
                Some(Fault::RateLimit) => {
                    return (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "1")]).into_response();
                }
                Some(Fault::LostResponse) => return StatusCode::BAD_GATEWAY.into_response(),
                _ => json!({"ts": id}),
            }
        }
        "chat.update" => json!({"ts": standin.update(&form["ts"], |said| said.body = body).id}),
        "chat.postEphemeral" => {
            standin.world().private.push(body);
            json!({})
        }
        "views.open" if standin.acknowledge(&form["trigger_id"]) => {
            standin.world().forms.push(serde_json::from_str(&form["view"]).unwrap());
            json!({})
        }
        "chat.getPermalink" => json!({"permalink": format!("https://test.example/archives/{}", form["message_ts"])}),
        "users.info" => json!({"user": {"name": format!("user{}", form["user"])}}),
        "usergroups.users.list" => json!({"users": [HELPER]}),
        _ => return refuse("unknown_method"),
    };
    answer["ok"] = json!(true);
    Json(answer).into_response()
}

fn check(standin: &Standin, body: &Value) {
    let texts = values(&body["blocks"], "text");
    standin.require(
        texts.iter().filter(|text| text.is_string()).all(|text| (1..=3000).contains(&length(text))),
        "an empty or overlong text",
    );
    standin.require(values(body, "elements").into_iter().all(|elements| length(elements) > 0), "an empty block");
    standin.require(length(&body["blocks"]) <= 50 && length(&body["text"]) <= 4000, "a message past a limit");
    let is_markup = values(body, "type").iter().any(|kind| *kind == "mrkdwn" || *kind == "broadcast");
    standin.require(!is_markup && !body["text"].to_string().contains('<'), "a message that may ping");
}

fn message(said: &Said) -> Value {
    let file = |[name, kind, url]: &[String; 3]| json!({"id": "F1", "name": name, "size": 1, "mimetype": kind, "url_private": url});
    json!({
        "type": "message", "ts": said.id, "thread_ts": said.thread, "user": said.author, "bot_id": (said.author == BOT).then_some("B1"),
        "subtype": said.files.first().map(|_| "file_share"), "files": said.files.iter().map(file).collect::<Vec<_>>(),
        "text": format!("{}{}", if said.mentions_bot { format!("<@{BOT}> ") } else { String::new() }, encode(&said.text)),
        "edited": said.edited.map(|time| json!({"ts": format!("{}.000000", time.as_second())})),
        "blocks": said.body["blocks"].as_array().cloned().unwrap_or_default(),
    })
}

fn encode(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
