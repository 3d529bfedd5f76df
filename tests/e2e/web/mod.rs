//! Tests the HTTP API and the pages. [`Website`] is their fixture: a running `seenit serve`, and a client for it.

mod answers;
mod api;
mod browser;
mod changes;
mod mcp;
mod pages;
mod staff;
mod teaching;

use std::io::{BufRead, BufReader};

use reqwest::{
    Method,
    blocking::{Client, RequestBuilder},
};
use serde_json::{Value, json};

use crate::{
    sandbox::{HISTORY, Sandbox, thread},
    server::{SERVE, Server, http_client},
};

/// The error of the one private case, whose fix is to restart `flexd`.
pub const PRIVATE_ERROR: &str = "error: licence daemon rejected the checkout";
/// A token that sees private cases, and may not write.
pub const READER: &str = "a-read-only-staff-token";
/// A token that sees only public cases, and may vote.
pub const KIOSK: &str = "a-public-token-that-writes";
/// HTML that changes the page's title if a page lets it through.
const MARKUP: &str = "<script>document.title = 'owned'</script><img src=x onerror=\"document.title = 'owned'\">";

pub struct Website {
    pub server: Server,
    pub sandbox: Sandbox,
    pub url: String,
    pub sign_in_link: String,
    /// The token in the sign-in link, which may do everything.
    pub own_token: String,
    client: Client,
}

impl Website {
    /// Serves a public forum and one private ticket. The forum's thread `x` has an internal note and hostile text.
    pub fn with_history() -> Self {
        let sandbox = Sandbox::new();
        let question = format!("My plots are blank. Write to me at asker@example.org. {MARKUP}");
        let hostile = json!({
            "id": "x", "title": format!("Plots are blank {MARKUP}"), "url": "javascript:alert(1)",
            "posts": [
                {"author": MARKUP, "body": question, "url": "javascript:alert(1)"},
                {"author": "helper", "body": "The vendor's discount is zanzibar.", "internal": true},
            ],
        });
        sandbox
            .write("forum.jsonl", format!("{HISTORY}{hostile}"))
            .run("index forum.jsonl --source forum --public")
            .ok();
        let private = thread("9", "No licence", &[PRIVATE_ERROR, "You need to restart flexd.", "That worked."]);
        sandbox.write("tickets.jsonl", private).run("index tickets.jsonl --source tickets").ok();
        let tokens = "reader = { token.file = 'reader', audience = 'staff' }\n\
                      kiosk = { token.file = 'kiosk', audience = 'public', write = true }";
        sandbox
            .write("seenit.toml", format!("starter = false\n[web.tokens]\n{tokens}"))
            .write("reader", READER)
            .write("kiosk", KIOSK);
        Self::start(sandbox)
    }

    pub fn start(sandbox: Sandbox) -> Self {
        Self::start_with(sandbox, SERVE)
    }

    /// Stops the server, and starts another on the same port.
    pub fn restart(self) -> Self {
        assert!(self.server.terminate());
        Self::start_with(self.sandbox, &format!("serve --listen {}", self.url.trim_start_matches("http://")))
    }

    /// Restarts the server with `settings` at the end of its configuration.
    pub fn with_settings(self, settings: &str) -> Self {
        let configuration = std::fs::read_to_string(self.sandbox.path("seenit.toml")).unwrap();
        self.sandbox.write("seenit.toml", format!("{configuration}\n{settings}"));
        self.restart()
    }

    fn start_with(sandbox: Sandbox, arguments: &str) -> Self {
        let mut server = Server::spawn(&sandbox, &mut sandbox.command(arguments));
        let url = server.says("the API are at ");
        let line = BufReader::new(server.take_standard_output()).lines().next().unwrap().unwrap();
        let sign_in_link = line.rsplit_once(' ').unwrap().1.to_owned();
        let own_token = sign_in_link.rsplit_once('=').unwrap().1.to_owned();
        Self { server, sandbox, url, sign_in_link, own_token, client: http_client() }
    }

    /// Prepares a request. `line` is a method and a path, such as `GET /healthz`. An empty token is not sent.
    pub fn request(&self, token: &str, line: &str) -> RequestBuilder {
        let (method, path) = line.split_once(' ').unwrap();
        let request = self.client.request(method.parse::<Method>().unwrap(), format!("{}{path}", self.url));
        if token.is_empty() { request } else { request.bearer_auth(token) }
    }

    /// Sends a request, and returns the status and the body of the response.
    #[must_use = "check the status"]
    pub fn send(&self, token: &str, line: &str, body: impl ToString) -> (u16, String) {
        outcome(self.request(token, line).body(body.to_string()))
    }

    #[track_caller]
    pub fn get(&self, token: &str, path: &str) -> String {
        let (status, text) = self.send(token, &format!("GET {path}"), "");
        assert_eq!(status, 200, "{text}");
        text
    }

    #[track_caller]
    pub fn ask(&self, token: &str, log: &str) -> Value {
        let (status, text) = self.send(token, "POST /v1/ask", log);
        assert_eq!(status, 200, "{text}");
        serde_json::from_str(&text).unwrap()
    }

    /// Sends a file with the start page's form, and returns the status and the page.
    #[must_use = "check the status"]
    pub fn upload(&self, name: &str, bytes: &[u8]) -> (u16, String) {
        let head = format!("--edge\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\r\n");
        let body = [head.as_bytes(), bytes, b"\r\n--edge--\r\n"].concat();
        outcome(self.request("", "POST /").header("content-type", "multipart/form-data; boundary=edge").body(body))
    }

    /// Pastes a log as a new visitor or with a token, and returns the path of its answer.
    #[track_caller]
    pub fn paste(&self, token: &str, log: &str) -> String {
        let response = self.request(token, "POST /answers").form(&[("log", log)]).send().unwrap();
        assert_eq!(response.status(), 303);
        response.headers()["location"].to_str().unwrap().to_owned()
    }

    /// Makes a change as the owner, and returns its entry in the history.
    #[track_caller]
    pub fn change(&self, request: Value) -> Value {
        let (status, text) = self.send(&self.own_token, "POST /v1/changes", request);
        assert_eq!(status, 200, "{text}");
        serde_json::from_str(&text).unwrap()
    }

    #[track_caller]
    pub fn json(&self, token: &str, path: &str) -> Value {
        serde_json::from_str(&self.get(token, path)).unwrap()
    }

    /// Waits until `count` questions are on record. The server records a question after it has answered it.
    #[track_caller]
    pub fn wait_for_questions(&self, count: usize) {
        self.server.wait_until("the questions to be recorded", || self.sandbox.decided_questions().len() >= count);
    }

    pub fn case_of(&self, thread: &str) -> String {
        self.sandbox.case_of(thread)
    }
}

/// Sends a request, and returns the status and the body of the response.
pub fn outcome(request: RequestBuilder) -> (u16, String) {
    let response = request.send().unwrap();
    (response.status().as_u16(), response.text().unwrap())
}
