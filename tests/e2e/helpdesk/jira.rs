//! A stand-in for Jira Service Management in the cloud, and for a plain project in a data centre.

use axum::response::Response;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::desk::{Author, Message, PAGE, Product, State, TOKEN, Ticket, World, sign};
use crate::mock::{self, Call};

#[derive(PartialEq)]
pub enum Jira {
    CloudDesk,
    DataCenter,
}

impl Product for Jira {
    fn settings(&self) -> &'static str {
        match self {
            Self::CloudDesk => "kind = 'jira'\nprojects = ['HELP']\nemail = 'seenit@example.test'",
            Self::DataCenter => "kind = 'jira'\nprojects = ['HELP']\nnote_role = 'Support'",
        }
    }

    fn admits(&self, call: &Call) -> bool {
        call.header("authorization")
            == match self {
                Self::CloudDesk => format!("Basic {}", BASE64_STANDARD.encode(format!("seenit@example.test:{TOKEN}"))),
                Self::DataCenter => format!("Bearer {TOKEN}"),
            }
    }

    fn answer(&self, world: &mut World, call: &Call) -> Option<Response> {
        let start = call.number("startAt").or(call.number("nextPageToken")).unwrap_or(0);
        let issues: Vec<_> = world.existing().skip(start).take(PAGE).map(|ticket| self.issue(ticket, call)).collect();
        Some(mock::json(match (self, call.method.as_str(), &call.segments()[1..]) {
            (_, "GET", ["api", _, "myself"]) => json!({"displayName": "seenit"}),
            (Self::CloudDesk, "GET", ["api", "3", "search", "jql"]) => {
                json!({"nextPageToken": (!issues.is_empty()).then(|| (start + PAGE).to_string()), "issues": issues})
            }
            // The total counts an issue that is then not shown.
            (Self::DataCenter, "GET", ["api", "2", "search"]) => {
                json!({"issues": issues, "total": world.tickets.len() + 1})
            }
            (_, "GET", ["api", _, "issue", id]) => self.issue(world.ticket(id)?, call),
            (_, "GET", ["api", _, "issue", id, "comment"]) => {
                let all = &world.ticket(id)?.messages[1..];
                json!({"comments": all.iter().skip(start).take(PAGE).map(|one| self.comment(one)).collect::<Value>(), "total": all.len()})
            }
            (_, "GET", ["api", _, "mypermissions"]) => {
                json!({"permissions": {"SERVICEDESK_AGENT": {"havePermission": !world.is_customer_account}}})
            }
            (_, "GET", ["attachment", message]) => return world.attachment(message),
            (Self::CloudDesk, "POST", ["servicedeskapi", "request", key, "comment"]) => {
                json!({"public": !world.note(world.ticket(key)?.id, &call.body["body"], call.body["public"] == false)})
            }
            (_, "POST", ["api", "2", "issue", key, "comment"]) => {
                let is_limited = *self == Self::DataCenter && call.body["visibility"]["value"] == "Support";
                let is_private = world.note(world.ticket(key)?.id, &call.body["body"], is_limited);
                json!({"visibility": is_private.then_some(&call.body["visibility"])})
            }
            _ => return None,
        }))
    }

    fn hook(&self, ticket: usize, secret: &str) -> (String, Vec<(&'static str, String)>) {
        let body = json!({"webhookEvent": "jira:issue_created", "issue": {"id": ticket.to_string()}}).to_string();
        let signature = format!("sha256={}", hex::encode(sign::<sha2::Sha256>(secret, &body)));
        (body, vec![("x-hub-signature", signature)])
    }

    fn thread_id(&self, ticket: usize) -> String {
        format!("HELP-{ticket}")
    }
}

impl Jira {
    fn issue(&self, ticket: &Ticket, call: &Call) -> Value {
        let files = ticket.messages.iter().filter(|message| message.log.is_some()).map(|message| {
            let address = format!("{}/rest/attachment/{}", call.origin(), message.id);
            json!({"filename": "job.log", "size": 99, "content": address, "created": message.created, "author": user(message.author)})
        });
        json!({"id": ticket.id.to_string(), "key": self.thread_id(ticket.id), "fields": {
            "summary": "My job died", "description": self.body(&ticket.messages[0]), "reporter": user(Author::Asker),
            "created": ticket.created.strftime("%FT%T%.3f+0000").to_string(), "updated": ticket.updated,
            "status": {"statusCategory": {"key": if ticket.state == State::Open { "new" } else { "done" }}},
            "resolution": null, "security": null, "attachment": files.collect::<Value>(),
            "project": {"projectTypeKey": if *self == Self::CloudDesk { "service_desk" } else { "software" }},
        }})
    }

    fn comment(&self, message: &Message) -> Value {
        let mut comment = json!({"id": message.id, "author": user(message.author), "body": self.body(message), "created": message.created});
        match self {
            Self::CloudDesk => comment["jsdPublic"] = json!(!message.is_internal),
            Self::DataCenter => comment["visibility"] = json!(message.is_internal.then_some(json!({"type": "role"}))),
        }
        comment
    }

    fn body(&self, message: &Message) -> Value {
        match self {
            Self::CloudDesk => {
                json!({"type": "doc", "content": [{"type": "paragraph", "content": [{"type": "text", "text": message.text}]}]})
            }
            Self::DataCenter => json!(message.text),
        }
    }
}

fn user(author: Author) -> Value {
    json!({"displayName": format!("{author:?}"), "accountType": if author == Author::Asker { "customer" } else { "atlassian" }})
}
