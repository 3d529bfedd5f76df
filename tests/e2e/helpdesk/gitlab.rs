//! A stand-in for GitLab's REST API, with a project whose tickets came through its service desk.

use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::desk::{
    DeskMessage, DeskState, DeskStatus, DeskTicket, DeskUser, PAGE_SIZE, Product, TOKEN, WebhookRequest,
};
use crate::mock::{self, Call};

const GUEST: u32 = 10;
const REPORTER: u32 = 20;

pub struct Gitlab;

impl Product for Gitlab {
    fn settings(&self) -> &'static str {
        "kind = 'gitlab'\nproject = 'lab/help'\nlabels = ['support']"
    }

    fn is_authorized(&self, call: &Call) -> bool {
        call.header("authorization") == format!("Bearer {TOKEN}")
    }

    fn answer(&self, state: &mut DeskState, call: &Call) -> Option<Response> {
        let segments = call.segments();
        let within_project = match segments.strip_prefix(&["api", "v4"])? {
            ["user"] => return Some(mock::json(user(DeskUser::Seenit))),
            ["version"] => return Some(mock::json(json!({"version": "17.11.2-ee"}))),
            other => other.strip_prefix(&["projects", "lab%2Fhelp"])?,
        };
        let answer = match (call.method.as_str(), within_project) {
            ("GET", []) => json!({"visibility": "public"}),
            ("GET", ["members", "all"]) => json!([{"id": user(DeskUser::Agent)["id"], "access_level": REPORTER}]),
            ("GET", ["members", "all", _]) => {
                json!({"access_level": if state.is_customer_account { GUEST } else { REPORTER }})
            }
            ("GET", ["issues"]) => return Some(page(state.existing().map(issue).collect(), call)),
            ("GET", ["issues", id]) => issue(state.ticket(id)?),
            ("GET", ["issues", _, "closed_by"]) => json!([]),
            ("GET", ["issues", id, "notes"]) => {
                let label = json!({"id": 0, "system": true, "body": "added ~7 label", "author": user(DeskUser::Agent)});
                return Some(page(
                    [label].into_iter().chain(state.ticket(id)?.messages[1..].iter().map(note)).collect(),
                    call,
                ));
            }
            ("GET", ["uploads", secret, _]) => {
                return Some(state.redirect_to_attachment(secret[1..].trim_start_matches('0')));
            }
            ("POST", ["issues", id, "notes"]) => {
                let id = state.ticket(id)?.id;
                json!({"id": 1, "internal": state.add_note(id, &call.body["body"], call.body["internal"] == true)})
            }
            _ => return None,
        };
        Some(mock::json(answer))
    }

    fn shows_markup_as_text(&self, note: &str) -> bool {
        note.contains(r"\<b\>Not") && note.contains(r"\@all") && !note.contains("\n/")
    }

    fn webhook(&self, ticket: usize, secret: &str) -> WebhookRequest {
        let body =
            json!({"object_kind": "note", "object_attributes": {"id": 77}, "issue": {"id": 9000, "iid": ticket}});
        WebhookRequest { body: body.to_string(), headers: vec![("x-gitlab-token", secret.to_owned())] }
    }
}

fn page(items: Vec<Value>, call: &Call) -> Response {
    let number = call.number("page").unwrap_or(1);
    let next = format!("<https://elsewhere.example{}?page={}>; rel=\"next\"", call.path, number + 1);
    let link = if items.len() > number * PAGE_SIZE { next } else { String::new() };
    ([("link", link)], mock::json(items.into_iter().skip(PAGE_SIZE * (number - 1)).take(PAGE_SIZE).collect()))
        .into_response()
}

fn user(user: DeskUser) -> Value {
    let name = match user {
        DeskUser::Asker => "support-bot",
        DeskUser::Agent => "agent",
        DeskUser::Seenit | DeskUser::System => "project_7_bot_ab12",
    };
    json!({"id": 9000 + user as usize, "username": name})
}

fn issue(ticket: &DeskTicket) -> Value {
    json!({
        "id": 9000 + ticket.id, "iid": ticket.id, "project_id": 7, "title": "My job died", "description": text(&ticket.messages[0]),
        "state": if ticket.status == DeskStatus::Solved { "closed" } else { "opened" }, "confidential": ticket.is_confidential,
        "author": user(DeskUser::Asker), "labels": [if ticket.is_restricted { "board" } else { "support" }], "milestone": null,
        "created_at": ticket.created, "updated_at": ticket.updated, "user_notes_count": ticket.messages.len() - 1,
        "web_url": format!("https://code.example/lab/help/-/issues/{}", ticket.id), "_links": {"closed_as_duplicate_of": null},
    })
}

fn note(message: &DeskMessage) -> Value {
    json!({"id": message.id, "body": text(message), "author": user(message.author), "created_at": message.created, "internal": message.is_internal})
}

fn text(message: &DeskMessage) -> String {
    let upload = message.attachment().map(|(name, _)| format!("\n\n[{name}](/uploads/f{:031}/{name})", message.id));
    message.text.clone() + &upload.unwrap_or_default()
}
