//! A stand-in for Zammad.

use axum::response::Response;
use serde_json::{Value, json};

use super::desk::{Author, Message, PAGE, Product, State, TOKEN, Ticket, World, sign};
use crate::mock::{self, Call};

pub struct Zammad;

impl Product for Zammad {
    fn settings(&self) -> &'static str {
        "kind = 'zammad'"
    }

    fn admits(&self, call: &Call) -> bool {
        call.header("authorization") == format!("Token token={TOKEN}")
    }

    fn answer(&self, world: &mut World, call: &Call) -> Option<Response> {
        let page = |tickets: Vec<&Ticket>| {
            tickets.into_iter().skip(PAGE * (call.number("page").unwrap() - 1)).take(PAGE).map(ticket).collect()
        };
        Some(mock::json(match (call.method.as_str(), call.segments().strip_prefix(&["api", "v1"])?) {
            ("GET", ["users", "me"]) => {
                json!({"login": "seenit", "roles": [if world.is_customer_account { "Customer" } else { "Agent" }]})
            }
            ("GET", ["tickets"]) => page(world.existing().collect()),
            ("GET", ["tickets", "search"]) => {
                let mut tickets: Vec<_> = world.existing().collect();
                tickets.sort_by_key(|ticket| std::cmp::Reverse(ticket.change));
                page(tickets)
            }
            ("GET", ["tickets", id]) => ticket(world.ticket(id)?),
            // A site's own state for "solved".
            ("GET", ["ticket_states"]) => {
                json!([{"id": 2, "state_type_id": 2}, {"id": 9, "state_type_id": 5}, {"id": 5, "state_type_id": 6}])
            }
            ("GET", ["links"]) => {
                let State::MergedInto(target) = world.ticket(call.argument("link_object_value"))?.state else {
                    return None;
                };
                json!({"links": [{"link_type": "parent", "link_object": "Ticket", "link_object_value": target}]})
            }
            ("GET", ["ticket_articles", "by_ticket", id]) => world.ticket(id)?.messages.iter().map(article).collect(),
            ("GET", ["ticket_attachment", _, message, _]) => return world.attachment(message),
            ("POST", ["ticket_articles"]) => {
                let id = world.ticket(call.body["ticket_id"].as_str()?)?.id;
                let is_private = call.body["internal"] == true && call.body["type"] == "note";
                json!({"id": 1, "internal": world.note(id, &call.body["body"], is_private)})
            }
            _ => return None,
        }))
    }

    fn hook(&self, ticket: usize, secret: &str) -> (String, Vec<(&'static str, String)>) {
        let body = json!({"ticket": {"id": ticket}, "article": {}}).to_string();
        let signature = format!("sha1={}", hex::encode(sign::<sha1::Sha1>(secret, &body)));
        (body, vec![("x-hub-signature", signature)])
    }
}

fn ticket(ticket: &Ticket) -> Value {
    let state = match ticket.state {
        State::Solved => 9,
        State::MergedInto(_) => 5,
        State::Open | State::Deleted => 2,
    };
    json!({
        "id": ticket.id, "title": "My job died", "state_id": state, "created_at": ticket.created,
        "updated_at": ticket.updated, "article_count": ticket.messages.len(), "customer": "asker",
    })
}

fn article(message: &Message) -> Value {
    let files: Vec<_> =
        message.log.iter().map(|log| json!({"id": 1, "filename": "job.log", "size": log.len().to_string()})).collect();
    json!({
        "id": message.id, "body": message.html(), "content_type": "text/html", "internal": message.is_internal,
        "sender": if message.author == Author::Asker { "Customer" } else { "Agent" },
        "from": format!("{:?}", message.author), "created_at": message.created, "attachments": files,
    })
}
