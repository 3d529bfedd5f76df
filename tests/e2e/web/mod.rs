//! The HTTP API and the pages.

mod api;
mod browser;
mod pages;
mod staff;

use std::io::{BufRead, BufReader};

use reqwest::{
    Method,
    blocking::{Client, RequestBuilder},
    redirect,
};
use serde_json::{Value, json};

use crate::{
    sandbox::{HISTORY, Sandbox, thread},
    server::{SERVE, Server},
};

pub const PRIVATE_ERROR: &str = "error: licence daemon rejected the checkout";
pub const READER: &str = "a-read-only-staff-token";
pub const KIOSK: &str = "a-public-token-that-writes";
const MARKUP: &str = "<script>document.title = 'owned'</script><img src=x onerror=\"document.title = 'owned'\">";

pub struct Website {
    pub server: Server,
    pub sandbox: Sandbox,
    pub url: String,
    pub sign_in_link: String,
    pub own_token: String,
    client: Client,
}

impl Website {
    /// A public forum with an internal note and hostile text in it, and private tickets.
    pub fn with_history() -> Self {
        let sandbox = Sandbox::new();
        let hostile = json!({"id": "x", "title": format!("Plots are blank {MARKUP}"), "url": "javascript:alert(1)", "posts": [
            {"author": MARKUP, "body": format!("My plots are blank. Write to me at asker@example.org. {MARKUP}"), "url": "javascript:alert(1)"},
            {"author": "helper", "body": "The vendor's discount is zanzibar.", "internal": true},
        ]});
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
        let mut server = Server::spawn(&sandbox, &mut sandbox.command(SERVE));
        let url = server.says("the API are at ");
        let line = BufReader::new(server.take_standard_output()).lines().next().unwrap().unwrap();
        let [sign_in_link, own_token] = [' ', '='].map(|mark| line.rsplit(mark).next().unwrap().to_owned());
        let client = Client::builder().redirect(redirect::Policy::none()).build().unwrap();
        Self { server, sandbox, url, sign_in_link, own_token, client }
    }

    /// `line` is a method and a path. An empty token is none.
    pub fn request(&self, token: &str, line: &str) -> RequestBuilder {
        let (method, path) = line.split_once(' ').unwrap();
        let request = self.client.request(method.parse::<Method>().unwrap(), format!("{}{path}", self.url));
        if token.is_empty() { request } else { request.bearer_auth(token) }
    }

    pub fn send(&self, token: &str, line: &str, body: impl ToString) -> (u16, String) {
        outcome(self.request(token, line).body(body.to_string()))
    }

    #[track_caller]
    pub fn get(&self, token: &str, path: &str) -> String {
        let (status, text) = self.send(token, &format!("GET {path}"), "");
        assert_eq!(status, 200, "{text}");
        text
    }

    pub fn ask(&self, token: &str, log: &str) -> Value {
        serde_json::from_str(&self.send(token, "POST /v1/ask", log).1).unwrap()
    }

    pub fn case_of(&self, thread: &str) -> String {
        self.sandbox.case_of(thread)
    }
}

pub fn outcome(request: RequestBuilder) -> (u16, String) {
    let response = request.send().unwrap();
    (response.status().as_u16(), response.text().unwrap())
}
