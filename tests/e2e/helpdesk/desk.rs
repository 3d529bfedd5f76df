//! What all helpdesk stand-ins share: tickets, faults, and a site that is configured for one.

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use axum::response::{IntoResponse, Redirect, Response};
use hmac::{EagerHash, Hmac, KeyInit, Mac};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use crate::{
    mock::{self, Call, Mock},
    sandbox::Sandbox,
    server::{SERVE, Server},
};

pub const TOKEN: &str = "desk-token";
pub const HOOK_SECRET: &str = "hook-secret";
pub const FIX: &str = "Add `module load hdf5/1.10` to the job script. <b>Not</b> {noformat} [~everyone] {{ticket.id}}";
pub const OLD_ERROR: &str = "/home/asker/bin/solver: error while loading shared libraries: libhdf5.so.103: \
                             cannot open shared object file: No such file or directory";
/// The stand-ins ignore a larger page size, as the services may.
pub const PAGE: usize = 2;
const TIMEOUT_SECONDS: u64 = 3;

pub trait Product: Sync {
    /// Its keys under `[sources.desk]`.
    fn settings(&self) -> &'static str;
    fn admits(&self, call: &Call) -> bool;
    /// `None` for what is not there.
    fn answer(&self, world: &mut World, call: &Call) -> Option<Response>;
    /// A webhook's body and headers.
    fn hook(&self, ticket: usize, secret: &str) -> (String, Vec<(&'static str, String)>);
    fn thread_id(&self, ticket: usize) -> String {
        ticket.to_string()
    }
}

#[derive(Default)]
pub struct World {
    /// A ticket's id is its position, from 1.
    pub tickets: Vec<Ticket>,
    /// Where attachments are redirected to.
    pub storage: String,
    pub rate_limits: usize,
    pub stalls_after_note: bool,
    pub is_customer_account: bool,
    pub makes_notes_public: bool,
    /// A clock that orders changes.
    pub changes: usize,
}

#[derive(Clone)]
pub struct Ticket {
    pub id: usize,
    pub state: State,
    pub created: Timestamp,
    pub updated: Timestamp,
    pub change: usize,
    pub messages: Vec<Message>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Open,
    Solved,
    Deleted,
    MergedInto(usize),
}

#[derive(Clone)]
pub struct Message {
    pub id: usize,
    pub author: Author,
    pub is_internal: bool,
    pub text: String,
    pub log: Option<String>,
    pub created: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Author {
    Asker = 1,
    Agent,
    Seenit,
}

pub struct Desk {
    pub product: &'static dyn Product,
    pub sandbox: Sandbox,
    pub service: Mock,
    pub storage: Mock,
    world: Arc<Mutex<World>>,
}

impl World {
    pub fn open(&mut self, text: &str) -> usize {
        let (id, now) = (self.tickets.len() + 1, Timestamp::now());
        self.tickets.push(Ticket { id, state: State::Open, created: now, updated: now, change: 0, messages: vec![] });
        self.write(id, Author::Asker, text);
        id
    }

    pub fn solved(&mut self, problem: &str, fix: &str) -> usize {
        let id = self.open(problem);
        self.write(id, Author::Agent, fix);
        self.write(id, Author::Asker, "Thanks, that worked.");
        let ticket = self.touch(id);
        (ticket.state, ticket.created) = (State::Solved, ticket.created - SignedDuration::from_hours(900));
        id
    }

    pub fn write(&mut self, ticket: usize, author: Author, text: &str) -> &mut Message {
        let ticket = self.touch(ticket);
        let (id, text, created) = (ticket.change, text.to_owned(), ticket.updated);
        ticket.messages.push(Message { id, author, is_internal: false, text, log: None, created });
        ticket.messages.last_mut().unwrap()
    }

    /// Says whether it came out private.
    pub fn note(&mut self, ticket: usize, text: &Value, is_asked_private: bool) -> bool {
        let is_private = is_asked_private && !self.is_customer_account && !self.makes_notes_public;
        self.write(ticket, Author::Seenit, text.as_str().unwrap()).is_internal = is_private;
        is_private
    }

    pub fn touch(&mut self, id: usize) -> &mut Ticket {
        self.changes += 1;
        let ticket = &mut self.tickets[id - 1];
        (ticket.updated, ticket.change) = (Timestamp::now(), self.changes);
        ticket
    }

    pub fn ticket(&self, id: &str) -> Option<&Ticket> {
        let id: usize = id.trim_start_matches("HELP-").trim_end_matches(".json").parse().ok()?;
        self.tickets.get(id - 1).filter(|ticket| ticket.state != State::Deleted)
    }

    pub fn existing(&self) -> impl Iterator<Item = &Ticket> {
        self.tickets.iter().filter(|ticket| ticket.state != State::Deleted)
    }

    pub fn attachment(&self, message: &str) -> Option<Response> {
        Some(Redirect::temporary(&format!("{}/{message}", self.storage)).into_response())
    }
}

impl Message {
    pub fn html(&self) -> String {
        let escaped = self.text.replace('&', "&amp;").replace('<', "&lt;");
        if self.author == Author::Seenit { self.text.clone() } else { format!("<div>{escaped}</div>") }
    }
}

impl Desk {
    /// `notes` are the keys of its `notes` table.
    pub fn new(product: &'static dyn Product, notes: &str) -> Self {
        let world = Arc::<Mutex<World>>::default();
        let (of_service, of_storage) = (Arc::clone(&world), Arc::clone(&world));
        let storage = Mock::start(move |call| {
            let world = of_storage.lock().unwrap();
            let mut messages = world.tickets.iter().flat_map(|ticket| &ticket.messages);
            messages
                .find(|message| call.path == format!("/{}", message.id))
                .unwrap()
                .log
                .clone()
                .unwrap()
                .into_response()
        });
        world.lock().unwrap().storage = storage.url.clone();
        let service = Mock::start(move |call| play(product, &of_service, call));
        let sandbox = Sandbox::new();
        let configuration = format!(
            "starter = false\n[sources.desk]\nurl = '{}'\ntoken.file = 'token'\ntimeout_seconds = {TIMEOUT_SECONDS}\n\
             every_minutes = 0\n{}\n[sources.desk.notes]\n{notes}",
            service.url,
            product.settings()
        );
        sandbox.write("seenit.toml", configuration).write("token", TOKEN).write("hook", HOOK_SECRET);
        Self { product, sandbox, service, storage, world }
    }

    /// With one solved ticket synced.
    pub fn with_history(product: &'static dyn Product, notes: &str) -> Self {
        let desk = Self::new(product, notes);
        desk.world().solved(OLD_ERROR, FIX);
        desk.sandbox.run("sync").ok();
        desk
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap()
    }

    pub fn serve(&self) -> Server {
        let server = Server::spawn(&self.sandbox, &mut self.sandbox.command(SERVE));
        server.says("watching for new tickets");
        server
    }

    pub fn deliver(&self, server: &Server, ticket: usize, secret: &str) -> u16 {
        let (body, headers) = self.product.hook(ticket, secret);
        let request = reqwest::blocking::Client::new().post(server.says("desk: listening on ")).body(body);
        headers
            .into_iter()
            .fold(request, |request, (name, value)| request.header(name, value))
            .send()
            .unwrap()
            .status()
            .as_u16()
    }

    pub fn notes(&self, ticket: usize) -> Vec<Message> {
        self.world().tickets[ticket - 1]
            .messages
            .iter()
            .filter(|message| message.author == Author::Seenit)
            .cloned()
            .collect()
    }

    /// Waits until `seenit log` says something about the ticket that holds `expected`.
    #[track_caller]
    pub fn decides(&self, server: &Server, ticket: usize, expected: &str) {
        let thread = format!(r#""thread":"{}""#, self.product.thread_id(ticket));
        let log = || self.sandbox.run("log --json").ok().out;
        server.wait(expected, || {
            log().lines().any(|line| line.contains(&thread) && line.contains(expected)).then_some(())
        });
    }
}

fn play(product: &dyn Product, world: &Mutex<World>, call: &Call) -> Response {
    let mut world = world.lock().unwrap();
    if !product.admits(call) {
        return mock::status(401);
    }
    if world.rate_limits > 0 {
        world.rate_limits -= 1;
        return mock::slow_down();
    }
    let before = world.changes;
    let response = product.answer(&mut world, call).unwrap_or_else(|| mock::status(404));
    if world.changes != before && world.stalls_after_note {
        drop(world);
        std::thread::sleep(Duration::from_secs(TIMEOUT_SECONDS + 1));
    }
    response
}

pub fn sign<D: EagerHash>(secret: &str, text: &str) -> Vec<u8> {
    Hmac::<D>::new_from_slice(secret.as_bytes()).unwrap().chain_update(text).finalize().into_bytes().to_vec()
}
