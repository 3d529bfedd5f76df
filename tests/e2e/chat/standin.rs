//! What both stand-ins share: a store of messages, a socket, files, and faults to inject.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use axum::{
    Router,
    extract::{
        Path, State,
        ws::{CloseFrame, Message, WebSocket},
    },
    http::HeaderMap,
    routing::get,
};
use jiff::Timestamp;
use serde_json::Value;
use tokio::sync::mpsc;

pub const BOT: &str = "7";
pub const ASKER: &str = "11";
pub const HELPER: &str = "12";
pub const BYSTANDER: &str = "13";
/// The role or user group that the helper has.
pub const HELPERS: &str = "77";

pub const PUBLIC: &str = "100";
pub const STAFF: &str = "200";
pub const AUTO: &str = "300";
pub const SHADOW: &str = "400";
pub const FORUM: &str = "500";
pub const UNLISTED: &str = "600";
pub const DIRECT: &str = "900";

/// How a platform looks from outside.
pub trait Protocol: Sync {
    fn routes(&self) -> Router<Standin>;
    /// Its table in `seenit.toml`, without the channels.
    fn configuration(&self, url: &str) -> (&'static str, String);
    fn id_at(&self, time: Timestamp, serial: u64) -> String;
    fn deliver(&self, standin: &Standin, said: &Said);
    fn interact(&self, standin: &Standin, person: &str, channel: &str, act: Act);
}

pub enum Act {
    Command(String),
    /// Submits the form that was opened last.
    Form(String),
    AskAbout(Said),
    MarkSolution(Said),
    Press(String),
}

#[derive(Clone, Default)]
pub struct Said {
    pub id: String,
    pub channel: String,
    pub thread: Option<String>,
    pub reply_to: Option<String>,
    pub author: String,
    pub text: String,
    pub mentions_bot: bool,
    /// Name, media type and address.
    pub files: Vec<[String; 3]>,
    pub edited: Option<Timestamp>,
    /// Of a message from the bot, what it sent.
    pub body: Value,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    RateLimit,
    /// The post is made, and its response never comes.
    Hang,
    /// The post is made, and its response comes a second later.
    Slow,
    /// The post is made, and its response is an error.
    LostResponse,
}

#[derive(Default)]
pub struct World {
    pub messages: Vec<Said>,
    pub threads: Vec<String>,
    /// What one person alone was shown.
    pub private: Vec<Value>,
    pub forms: Vec<Value>,
    pub files: BTreeMap<String, Vec<u8>>,
    /// The credentials that each download came with.
    pub downloads: Vec<Option<String>>,
    pub tags: Value,
    /// For the coming posts.
    pub faults: VecDeque<Fault>,
    /// Whatever the real service would have refused.
    pub refused: Vec<String>,
    pub unacknowledged: BTreeMap<String, Instant>,
    pub socket: Option<mpsc::UnboundedSender<Message>>,
    pub connections: usize,
    pub intent_is_off: bool,
    /// Set to deliver by signed request, and not over the socket.
    pub events_url: Option<String>,
    serial: u64,
}

#[derive(Clone)]
pub struct Standin {
    pub url: String,
    pub protocol: &'static dyn Protocol,
    pub runtime: tokio::runtime::Handle,
    world: Arc<Mutex<World>>,
}

impl Standin {
    pub fn start(protocol: &'static dyn Protocol, runtime: &tokio::runtime::Runtime) -> Self {
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let standin = Self { url, protocol, runtime: runtime.handle().clone(), world: Arc::default() };
        let routes = protocol.routes().route("/files/{name}", get(file)).with_state(standin.clone());
        runtime.spawn(async { axum::serve(listener, routes).await });
        standin
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    pub fn serial(&self) -> u64 {
        let mut world = self.world();
        world.serial += 1;
        world.serial
    }

    pub fn new_id(&self) -> String {
        self.protocol.id_at(Timestamp::now(), self.serial())
    }

    pub fn socket_url(&self) -> String {
        format!("{}/socket", self.url.replace("http", "ws"))
    }

    pub fn send(&self, frame: &Value) {
        // The bot may be gone, as it would be for the real service.
        let _ = self.world().socket.as_ref().map(|socket| socket.send(Message::text(frame.to_string())));
    }

    pub fn close_socket(&self, code: u16) {
        let _ = self
            .world()
            .socket
            .take()
            .map(|socket| socket.send(Message::Close(Some(CloseFrame { code, reason: "".into() }))));
    }

    /// Carries frames both ways until either side ends the socket.
    pub async fn attend(self, mut socket: WebSocket, hello: Value, on_frame: fn(&Self, Value)) {
        let (sender, mut outgoing) = mpsc::unbounded_channel();
        self.world().socket = Some(sender);
        self.send(&hello);
        loop {
            tokio::select! {
                frame = outgoing.recv() => match frame {
                    Some(frame) => drop(socket.send(frame).await),
                    None => return,
                },
                frame = socket.recv() => match frame {
                    Some(Ok(Message::Text(text))) => on_frame(&self, serde_json::from_str(&text).unwrap()),
                    Some(Ok(_)) => {}
                    _ => return,
                },
            }
        }
    }

    pub fn expect_acknowledgement(&self, id: &str) {
        self.world().unacknowledged.insert(id.to_owned(), Instant::now());
    }

    /// Whether it was awaited, and came within three seconds.
    pub fn acknowledge(&self, id: &str) -> bool {
        let sent = self.world().unacknowledged.remove(id);
        sent.is_some_and(|sent| self.require(sent.elapsed() < Duration::from_secs(3), "a late acknowledgement"))
    }

    pub fn require(&self, holds: bool, otherwise: &str) -> bool {
        self.world().refused.extend((!holds).then(|| otherwise.to_owned()));
        holds
    }

    /// Stores a post of the bot's, unless a fault prevents it, and gives the fault that its response must show.
    pub async fn post(&self, said: Said) -> Option<Fault> {
        let fault = self.world().faults.pop_front();
        if fault != Some(Fault::RateLimit) {
            self.world().messages.push(said.clone());
            self.protocol.deliver(self, &said);
        }
        match fault {
            Some(Fault::Hang) => std::future::pending().await,
            Some(Fault::Slow) => tokio::time::sleep(Duration::from_secs(1)).await,
            _ => {}
        }
        fault
    }

    pub fn message(&self, id: &str) -> Option<Said> {
        self.world().messages.iter().find(|said| said.id == id).cloned()
    }

    pub fn update(&self, id: &str, change: impl FnOnce(&mut Said)) -> Said {
        change(self.world().messages.iter_mut().find(|said| said.id == id).unwrap());
        self.message(id).unwrap()
    }
}

async fn file(State(standin): State<Standin>, Path(name): Path<String>, headers: HeaderMap) -> Vec<u8> {
    standin.world().downloads.push(headers.get("authorization").map(|value| value.to_str().unwrap().to_owned()));
    standin.world().files[&name].clone()
}

/// Every value under the key `name`, at any depth.
pub fn values<'a>(json: &'a Value, name: &str) -> Vec<&'a Value> {
    match json {
        Value::Object(fields) => {
            fields.get(name).into_iter().chain(fields.values().flat_map(|inner| values(inner, name))).collect()
        }
        Value::Array(items) => items.iter().flat_map(|inner| values(inner, name)).collect(),
        _ => Vec::new(),
    }
}

/// The length of a text as both platforms count it, and of a list.
pub fn length(json: &Value) -> usize {
    json.as_array().map_or_else(|| json.as_str().unwrap_or_default().encode_utf16().count(), Vec::len)
}
