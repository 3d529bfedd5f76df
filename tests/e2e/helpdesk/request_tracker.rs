//! Against a real Request Tracker, which `tests/request-tracker/run` starts.

use base64::{Engine, prelude::BASE64_STANDARD};
use reqwest::Method;
use serde_json::{Value, json};

use super::desk::{FIX, OLD_ERROR};
use crate::{
    sandbox::{KNOWN_ERROR, Sandbox, UNKNOWN_ERROR, assert_holds},
    server::{SERVE, Server},
};

fn setting(name: &str) -> String {
    std::env::var(format!("RT_{name}")).expect("run this through tests/request-tracker/run")
}

fn call(account: &str, method: Method, path: &str, body: Value) -> Value {
    let request =
        reqwest::blocking::Client::new().request(method.clone(), format!("{}/REST/2.0/{path}", setting("URL")));
    let request = request.header("authorization", format!("token {}", setting(&format!("{account}_TOKEN"))));
    let request = if method == Method::GET { request } else { request.json(&body) };
    request.send().unwrap().error_for_status().unwrap().json().unwrap()
}

fn open(subject: &str, text: &str) -> String {
    let ticket = json!({"Queue": "General", "Subject": subject, "Requestor": "asker", "Content": text, "ContentType": "text/plain"});
    call("ASKER", Method::POST, "ticket", ticket)["id"].as_str().unwrap().to_owned()
}

fn reply(account: &str, ticket: &str, text: &str, files: Value) {
    let message = json!({"Content": text, "ContentType": "text/plain", "Attachments": files});
    call(account, Method::POST, &format!("ticket/{ticket}/correspond"), message);
}

fn change(ticket: &str, fields: Value) {
    call("AGENT", Method::PUT, &format!("ticket/{ticket}"), fields);
}

/// The transactions that seenit made and that `account` can see.
fn notes(account: &str, ticket: &str) -> Vec<String> {
    let get = |path: String| call(account, Method::GET, &path, Value::Null);
    let id = |record: &Value| record["id"].to_string().replace('"', "");
    let history = get(format!("ticket/{ticket}/history?per_page=100&fields=Type,Creator"));
    let describe = |entry: &Value| {
        let part = &get(format!("transaction/{}/attachments", id(entry)))["items"][0];
        let content = get(format!("attachment/{}", id(part)))["Content"].as_str().unwrap().replace('\n', "");
        format!(
            "{}: {}",
            entry["Type"].as_str().unwrap(),
            String::from_utf8(BASE64_STANDARD.decode(content).unwrap()).unwrap()
        )
    };
    history["items"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|entry| entry["Creator"]["id"] == "seenit")
        .map(describe)
        .collect()
}

#[test]
#[ignore = "needs Request Tracker; see tests/request-tracker/run"]
fn real_request_tracker() {
    let sandbox = Sandbox::new();
    let source = format!("kind = 'rt'\nurl = '{}'\ntoken.file = 'token'\nevery_minutes = 0", setting("URL"));
    sandbox.write(
        "seenit.toml",
        format!("starter = false\n[sources.rt]\n{source}\nnotes = {{ mode = 'auto', poll_seconds = 1 }}"),
    );
    sandbox.write("token", setting("SEENIT_TOKEN"));
    let solved = open("Solver dies at start", OLD_ERROR);
    reply("AGENT", &solved, FIX, json!([]));
    reply("ASKER", &solved, "Thanks, that worked.", json!([]));
    change(&solved, json!({"Status": "resolved"}));
    let [spam, twin] = ["Buy now", "Solver again"].map(|subject| open(subject, UNKNOWN_ERROR));
    sandbox.run("sync").ok().prints("3 new");

    change(&spam, json!({"Status": "deleted"}));
    change(&twin, json!({"MergeInto": solved}));
    sandbox.run("sync --full").ok().prints("2 removed");

    let server = Server::spawn(&sandbox, &mut sandbox.command(SERVE));
    server.says("watching for new tickets");
    let ticket = open("My job died", "It just stopped.");
    server.wait("silence", || sandbox.run("log").out.contains("no match").then_some(()));
    let log =
        json!({"FileName": "job.log", "FileType": "text/plain", "FileContent": BASE64_STANDARD.encode(KNOWN_ERROR)});
    reply("ASKER", &ticket, "Here is the log.", json!([log]));
    server.wait("the note", || notes("AGENT", &ticket).pop());

    reply("ASKER", &ticket, KNOWN_ERROR, json!([]));
    let later = open("Mine too", KNOWN_ERROR);
    server.wait("a later ticket's note", || notes("AGENT", &later).pop());
    let [note] = &notes("AGENT", &ticket)[..] else { panic!("not one note") };
    assert_holds(note, &["Comment: ", "module load hdf5/1.10"]);
    assert!(notes("ASKER", &ticket).iter().all(|seen| !seen.contains("hdf5")));
    let mail = std::fs::read_to_string(setting("MAIL")).unwrap();
    let with_note: Vec<_> = mail.split("%% end of mail").filter(|mail| mail.contains("Automatic note")).collect();
    let goes_to = |mail: &str, name: &str| {
        mail.lines().any(|line| {
            ["To:", "Cc:", "Bcc:", "CC:", "BCC:"].iter().any(|field| line.starts_with(field)) && line.contains(name)
        })
    };
    assert!(
        !with_note.is_empty() && with_note.iter().all(|mail| goes_to(mail, "agent@") && !goes_to(mail, "asker@")),
        "{mail}"
    );
}
