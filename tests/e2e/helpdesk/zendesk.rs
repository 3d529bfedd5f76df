//! A stand-in for Zendesk, with an OAuth client.

use axum::response::Response;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::desk::{Message, PAGE, Product, State, TOKEN, Ticket, World, sign};
use crate::mock::{self, Call};

pub struct Zendesk;

impl Product for Zendesk {
    fn settings(&self) -> &'static str {
        "kind = 'zendesk'\nclient_id = 'seenit'"
    }

    fn admits(&self, call: &Call) -> bool {
        call.header("authorization") == "Bearer granted"
            || call.path == "/oauth/tokens" && call.body["client_secret"] == TOKEN
    }

    fn answer(&self, world: &mut World, call: &Call) -> Option<Response> {
        Some(mock::json(match (call.method.as_str(), &call.segments()[..]) {
            ("POST", ["oauth", "tokens"]) => json!({"access_token": "granted", "expires_in": 3600}),
            ("GET", ["api", "v2", "users", "me.json"]) => {
                json!({"user": {"id": 3, "name": "seenit", "role": if world.is_customer_account { "end-user" } else { "admin" }}})
            }
            ("GET", ["api", "v2", "incremental", "tickets", "cursor.json"]) => {
                let after = call.number("cursor").unwrap_or(0);
                let mut changed: Vec<_> = world.tickets.iter().filter(|ticket| ticket.change > after).collect();
                changed.sort_by_key(|ticket| ticket.change);
                changed.truncate(PAGE);
                let (cursor, tickets) =
                    (changed.last().map(|last| last.change.to_string()), changed.iter().copied().map(ticket));
                json!({"tickets": tickets.collect::<Value>(), "after_cursor": cursor, "end_of_stream": changed.is_empty()})
            }
            ("GET", ["api", "v2", "tickets", id]) => json!({"ticket": ticket(world.ticket(id)?)}),
            ("GET", ["api", "v2", "tickets", id, "comments.json"]) => {
                let (all, start) = (&world.ticket(id)?.messages, call.number("page[after]").unwrap_or(0));
                json!({
                    "comments": all.iter().skip(start).take(PAGE).map(|message| comment(message, call)).collect::<Value>(),
                    "users": [{"id": 1, "name": "Asker", "role": "end-user"}, {"id": 2, "name": "Agent", "role": "agent"}],
                    "meta": {"has_more": start + PAGE <= all.len(), "after_cursor": (start + PAGE).to_string()},
                })
            }
            ("GET", ["attachments", message]) => return world.attachment(message),
            ("PUT", ["api", "v2", "tickets", id]) => {
                let (id, change) = (world.ticket(id)?.id, &call.body["ticket"]);
                assert_eq!(change.as_object()?.len(), 1, "the ticket itself was changed");
                assert!(!change["comment"]["html_body"].as_str()?.contains("{{"), "a placeholder would be filled in");
                let is_private = world.note(id, &change["comment"]["html_body"], change["comment"]["public"] == false);
                json!({"audit": {"events": [{"type": "Comment", "public": !is_private}]}})
            }
            _ => return None,
        }))
    }

    fn hook(&self, ticket: usize, secret: &str) -> (String, Vec<(&'static str, String)>) {
        let (body, time) =
            (json!({"detail": {"id": ticket.to_string()}}).to_string(), jiff::Timestamp::now().to_string());
        let signature = BASE64_STANDARD.encode(sign::<sha2::Sha256>(secret, &format!("{time}{body}")));
        (body, vec![("x-zendesk-webhook-signature", signature), ("x-zendesk-webhook-signature-timestamp", time)])
    }
}

fn ticket(ticket: &Ticket) -> Value {
    let status = match ticket.state {
        State::Open => "open",
        State::Solved => "solved",
        State::Deleted => "deleted",
        State::MergedInto(_) => "closed",
    };
    json!({
        "id": ticket.id, "subject": "My job died", "status": status, "requester_id": 1, "problem_id": null,
        "created_at": ticket.created, "updated_at": ticket.updated,
    })
}

fn comment(message: &Message, call: &Call) -> Value {
    let address = format!("{}/attachments/{}", call.origin(), message.id);
    let files =
        message.log.iter().map(|log| json!({"file_name": "job.log", "size": log.len(), "content_url": address}));
    json!({
        "id": message.id, "type": "Comment", "author_id": message.author as u8, "html_body": message.html(),
        "public": !message.is_internal, "created_at": message.created, "attachments": files.collect::<Value>(),
    })
}
