//! The fixture of the helpdesk tests: tickets in memory, a stand-in that serves them through one [`Product`]'s API, and
//! a sandbox whose source `desk` points at it.
//!
//! A running `seenit serve` may read the tickets at any moment. So a test that changes several things about a ticket
//! holds one guard from [`Desk::state`] for all of them.

use std::sync::{Arc, Mutex, MutexGuard};

use axum::response::{IntoResponse, Redirect, Response};
use hmac::{EagerHash, Hmac, KeyInit, Mac};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use crate::{
    mock::{self, Call, Mock},
    sandbox::Sandbox,
    server::{MAX_WAIT, SERVE, Server, http_client},
};

pub const TOKEN: &str = "desk-token";
pub const HOOK_SECRET: &str = "hook-secret";
/// The fix of the solved ticket. It holds the markup of each product, which a note must not let take effect.
pub const FIX: &str =
    "Add `module load hdf5/1.10` to the job script. <b>Not</b> {noformat} [~everyone] {{ticket.id}} @all [code]";
/// The error of the solved ticket, which `KNOWN_ERROR` matches.
pub const OLD_ERROR: &str = "/home/asker/bin/solver: error while loading shared libraries: libhdf5.so.103: \
                             cannot open shared object file: No such file or directory";
/// The stand-ins ignore a request for larger pages, as the services may.
pub const PAGE_SIZE: usize = 2;
/// A ticket that was opened this long ago is too old for a note.
pub const LONG_AGO: SignedDuration = SignedDuration::from_hours(900);
/// The timeout of a request, in the configuration. It is long, so that a busy machine does not make requests fail.
const LONG_TIMEOUT: &str = "timeout_seconds = 30";
const SHORT_TIMEOUT: &str = "timeout_seconds = 3";

/// The API of one helpdesk product.
pub trait Product: Sync {
    /// Returns its keys under `[sources.desk]`.
    fn settings(&self) -> &'static str;
    fn is_authorized(&self, call: &Call) -> bool;
    /// Answers a request, or returns `None` if what it asks for does not exist.
    fn answer(&self, state: &mut DeskState, call: &Call) -> Option<Response>;
    /// Returns the webhook that announces a change to `ticket`, signed with `secret`.
    fn webhook(&self, ticket: usize, secret: &str) -> WebhookRequest;
    /// Returns whether the markup in [`FIX`] has no effect in a `note` that quotes it.
    fn shows_markup_as_text(&self, note: &str) -> bool {
        !note.contains("<b>Not")
    }
    /// Returns the id that `seenit` gives a ticket's thread.
    fn thread_id(&self, ticket: usize) -> String {
        ticket.to_string()
    }
}

pub struct WebhookRequest {
    pub body: String,
    pub headers: Vec<(&'static str, String)>,
}

#[derive(Default)]
pub struct DeskState {
    /// A ticket's id is its position, counted from 1.
    pub tickets: Vec<DeskTicket>,
    /// The address of another host, to which the download of an attachment is redirected.
    pub storage_url: String,
    /// How many of the next requests are refused with status 429.
    pub rate_limits: usize,
    /// Whether a note is stored without its request ever being answered.
    pub stalls_after_note: bool,
    /// Whether the token is a customer's, whose notes everybody sees.
    pub is_customer_account: bool,
    /// Whether notes come out public although nothing warns of that beforehand.
    pub makes_notes_public: bool,
    /// Counts the changes to all tickets, which puts them in order without relying on the clock.
    pub changes: usize,
}

#[derive(Clone)]
pub struct DeskTicket {
    pub id: usize,
    pub status: DeskStatus,
    pub created: Timestamp,
    pub updated: Timestamp,
    /// The number of its last change, from [`DeskState::changes`].
    pub change: usize,
    pub messages: Vec<DeskMessage>,
    /// Whether it has a security level, or is in a group that the source does not read.
    pub is_restricted: bool,
    /// Whether only staff and its asker may read it, in a product that has such tickets.
    pub is_confidential: bool,
    /// The status with which every request for it fails, although it is listed.
    pub fails_with: Option<u16>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum DeskStatus {
    Open,
    Solved,
    Deleted,
    MergedInto(usize),
}

#[derive(Clone)]
pub struct DeskMessage {
    pub id: usize,
    pub author: DeskUser,
    pub is_internal: bool,
    pub text: String,
    /// The content of its attachment `job.log`.
    pub log: Option<String>,
    /// A picture that is attached in place of that, as `screen.png`.
    pub screenshot: Option<Vec<u8>>,
    pub created: Timestamp,
}

/// The value of each is its user id.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DeskUser {
    Asker = 1,
    Agent,
    Seenit,
    /// The helpdesk itself, which passes on what came through an integration.
    System,
}

pub struct Desk {
    pub product: &'static dyn Product,
    pub sandbox: Sandbox,
    /// The helpdesk itself.
    pub service: Mock,
    /// The host that attachments are downloaded from.
    pub storage: Mock,
    state: Arc<Mutex<DeskState>>,
}

impl DeskState {
    /// Opens a ticket, and returns its id.
    pub fn open(&mut self, text: &str) -> usize {
        let id = self.tickets.len() + 1;
        let now = Timestamp::now();
        let status = DeskStatus::Open;
        self.tickets.push(DeskTicket {
            id,
            status,
            created: now,
            updated: now,
            change: 0,
            messages: vec![],
            is_restricted: false,
            is_confidential: false,
            fails_with: None,
        });
        self.write(id, DeskUser::Asker, text);
        id
    }

    /// Adds an old ticket whose fix the asker confirmed, and returns its id.
    pub fn solved(&mut self, problem: &str, fix: &str) -> usize {
        let id = self.open(problem);
        self.write(id, DeskUser::Agent, fix);
        self.write(id, DeskUser::Asker, "Thanks, that worked.");
        let ticket = self.touch(id);
        ticket.status = DeskStatus::Solved;
        ticket.created -= LONG_AGO;
        id
    }

    /// Adds a public message to a ticket.
    pub fn write(&mut self, ticket: usize, author: DeskUser, text: &str) -> &mut DeskMessage {
        let ticket = self.touch(ticket);
        ticket.messages.push(DeskMessage {
            id: ticket.change,
            author,
            is_internal: false,
            text: text.to_owned(),
            log: None,
            screenshot: None,
            created: ticket.updated,
        });
        ticket.messages.last_mut().unwrap()
    }

    /// Adds a note from `seenit`, and returns whether it came out private.
    pub fn add_note(&mut self, ticket: usize, text: &Value, wants_private: bool) -> bool {
        let is_private = wants_private && !self.is_customer_account && !self.makes_notes_public;
        self.write(ticket, DeskUser::Seenit, text.as_str().unwrap()).is_internal = is_private;
        is_private
    }

    /// Marks a ticket as changed now.
    pub fn touch(&mut self, id: usize) -> &mut DeskTicket {
        self.changes += 1;
        let ticket = &mut self.tickets[id - 1];
        ticket.updated = Timestamp::now();
        ticket.change = self.changes;
        ticket
    }

    /// Returns the ticket that a segment of a request's path names, unless it was deleted.
    pub fn ticket(&self, segment: &str) -> Option<&DeskTicket> {
        let id = ticket_id(segment)?;
        self.existing().find(|ticket| ticket.id == id)
    }

    pub fn existing(&self) -> impl Iterator<Item = &DeskTicket> {
        self.tickets.iter().filter(|ticket| ticket.status != DeskStatus::Deleted)
    }

    pub fn redirect_to_attachment(&self, message_id: &str) -> Response {
        Redirect::temporary(&format!("{}/{message_id}", self.storage_url)).into_response()
    }
}

impl DeskMessage {
    /// Returns the name and the content of its attachment.
    pub fn attachment(&self) -> Option<(&'static str, &[u8])> {
        let log = self.log.as_ref().map(|log| ("job.log", log.as_bytes()));
        log.or(self.screenshot.as_deref().map(|picture| ("screen.png", picture)))
    }

    pub fn html(&self) -> String {
        // `seenit` sends HTML to the products that use this.
        if self.author == DeskUser::Seenit {
            return self.text.clone();
        }
        format!("<div>{}</div>", self.text.replace('&', "&amp;").replace('<', "&lt;"))
    }
}

impl Desk {
    /// Returns a helpdesk without tickets. `notes` are the keys of the table `[sources.desk.notes]`.
    pub fn new(product: &'static dyn Product, notes: &str) -> Self {
        let state = Arc::<Mutex<DeskState>>::default();
        let storage = Mock::start({
            let state = Arc::clone(&state);
            move |call| serve_attachment(&state, call)
        });
        state.lock().unwrap().storage_url = storage.url.clone();
        let service = Mock::start({
            let state = Arc::clone(&state);
            move |call| serve_api(product, &state, call)
        });
        let configuration = format!(
            "starter = false
             [sources.desk]
             url = '{}'
             token.file = 'token'
             every_minutes = 0
             {LONG_TIMEOUT}
             {}
             [sources.desk.notes]
             {notes}",
            service.url,
            product.settings()
        );
        let sandbox = Sandbox::new();
        sandbox.write("seenit.toml", configuration).write("token", TOKEN).write("hook", HOOK_SECRET);
        Self { product, sandbox, service, storage, state }
    }

    /// Returns a helpdesk with one solved ticket, which is synced.
    pub fn with_history(product: &'static dyn Product, notes: &str) -> Self {
        let desk = Self::new(product, notes);
        desk.state().solved(OLD_ERROR, FIX);
        desk.sandbox.run("sync").ok().prints("1 new");
        desk
    }

    pub fn state(&self) -> MutexGuard<'_, DeskState> {
        self.state.lock().unwrap()
    }

    /// Adds keys to the table `[sources.desk]`.
    pub fn configure(&self, keys: &str) -> &Self {
        let configuration = std::fs::read_to_string(self.sandbox.path("seenit.toml")).unwrap();
        self.sandbox.write("seenit.toml", configuration.replace(LONG_TIMEOUT, &format!("{LONG_TIMEOUT}\n{keys}")));
        self
    }

    /// Makes the request that posts a note hang after the note is stored. The timeout is shortened too, since `seenit`
    /// waits for twice its length before it looks at that ticket again.
    pub fn stall_after_notes(&self) {
        self.state().stalls_after_note = true;
        let configuration = std::fs::read_to_string(self.sandbox.path("seenit.toml")).unwrap();
        self.sandbox.write("seenit.toml", configuration.replace(LONG_TIMEOUT, SHORT_TIMEOUT));
    }

    /// Starts `seenit serve`, and waits until it watches the helpdesk.
    pub fn serve(&self) -> Server {
        let server = Server::spawn(&self.sandbox, &mut self.sandbox.command(SERVE));
        server.says("watching for new tickets");
        server
    }

    /// Sends a webhook about `ticket`, and returns the status of the response.
    #[must_use]
    pub fn deliver(&self, server: &Server, ticket: usize, secret: &str) -> u16 {
        let webhook = self.product.webhook(ticket, secret);
        let mut request = http_client().post(server.says("desk: listening on ")).body(webhook.body);
        for (name, value) in webhook.headers {
            request = request.header(name, value);
        }
        request.send().unwrap().status().as_u16()
    }

    /// Returns the messages that `seenit` has posted on a ticket.
    pub fn notes(&self, ticket: usize) -> Vec<DeskMessage> {
        let mut messages = self.state().tickets[ticket - 1].messages.clone();
        messages.retain(|message| message.author == DeskUser::Seenit);
        messages
    }

    /// Waits until the server has finished with a ticket, and its entry in `seenit log` holds `expected`.
    #[track_caller]
    pub fn wait_for_decision(&self, server: &Server, ticket: usize, expected: &str) {
        let thread = format!(r#""thread":"{}""#, self.product.thread_id(ticket));
        server.wait_until(expected, || {
            let mut entries = self.sandbox.decided_questions().into_iter().map(|question| question.to_string());
            entries.any(|entry| entry.contains(&thread) && entry.contains(expected))
        });
    }

    /// Waits until the server fetches a ticket, counting from the last `take_calls` of the service. It works on one
    /// ticket at a time, so its decision on any ticket that is opened afterwards proves that it is done with this one.
    #[track_caller]
    pub fn wait_for_fetch(&self, server: &Server, ticket: usize) {
        server.wait_until("the ticket to be fetched", || self.take_fetched_tickets().contains(&ticket));
    }

    /// Returns the ids of the tickets that requests have named since the last `take_calls` of the service.
    pub fn take_fetched_tickets(&self) -> Vec<usize> {
        let calls = self.service.take_calls();
        // Each product's paths start with three segments such as `api/v2/tickets` or `rest/api/3`.
        calls.iter().filter_map(|call| call.segments().into_iter().skip(3).find_map(ticket_id)).collect()
    }
}

/// Returns the HMAC of `text`.
pub fn sign<D: EagerHash>(secret: &str, text: &str) -> Vec<u8> {
    Hmac::<D>::new_from_slice(secret.as_bytes()).unwrap().chain_update(text).finalize().into_bytes().to_vec()
}

/// Parses a ticket's id as any of the products writes it in a path: `7`, `7.json` or `HELP-7`.
fn ticket_id(segment: &str) -> Option<usize> {
    segment.trim_start_matches("HELP-").trim_end_matches(".json").parse().ok()
}

fn serve_api(product: &dyn Product, state: &Mutex<DeskState>, call: &Call) -> Response {
    let mut state = state.lock().unwrap();
    if !product.is_authorized(call) {
        return mock::status(401);
    }
    if state.rate_limits > 0 {
        state.rate_limits -= 1;
        return mock::rate_limited();
    }
    let asked_for = call.segments().into_iter().skip(3).find_map(|segment| state.ticket(segment));
    if let Some(status) = asked_for.and_then(|ticket| ticket.fails_with) {
        return mock::status(status);
    }
    let changes_before = state.changes;
    let response = product.answer(&mut state, call).unwrap_or_else(|| mock::status(404));
    let has_posted_note = state.changes != changes_before;
    if has_posted_note && state.stalls_after_note {
        drop(state);
        // This outlasts the test. A shorter stall would race with the client's timeout.
        std::thread::sleep(MAX_WAIT);
    }
    response
}

fn serve_attachment(state: &Mutex<DeskState>, call: &Call) -> Response {
    let state = state.lock().unwrap();
    let mut messages = state.tickets.iter().flat_map(|ticket| &ticket.messages);
    let message = messages.find(|message| call.path == format!("/{}", message.id)).unwrap();
    message.attachment().unwrap().1.to_vec().into_response()
}
