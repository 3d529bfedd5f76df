//! A stand-in for Jira, in two forms that differ in how they sign in, page, format text and keep a comment private.
//! An issue's description is the ticket's first message, and its comments are the others.

use axum::response::Response;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::desk::{
    DeskMessage, DeskState, DeskStatus, DeskTicket, DeskUser, PAGE_SIZE, Product, TOKEN, WebhookRequest, sign,
};
use crate::mock::{self, Call};

#[derive(PartialEq)]
pub enum Jira {
    /// Jira Service Management in the cloud, where a comment can be internal.
    CloudDesk,
    /// A plain project in a data centre, where a comment can be limited to a role.
    DataCenter,
}

impl Product for Jira {
    fn settings(&self) -> &'static str {
        match self {
            Self::CloudDesk => "kind = 'jira'\nprojects = ['HELP']\nemail = 'seenit@example.test'",
            Self::DataCenter => "kind = 'jira'\nprojects = ['HELP']\nnote_role = 'Support'",
        }
    }

    fn is_authorized(&self, call: &Call) -> bool {
        let expected = match self {
            Self::CloudDesk => format!("Basic {}", BASE64_STANDARD.encode(format!("seenit@example.test:{TOKEN}"))),
            Self::DataCenter => format!("Bearer {TOKEN}"),
        };
        call.header("authorization") == expected
    }

    fn answer(&self, state: &mut DeskState, call: &Call) -> Option<Response> {
        let start = call.number("startAt").or(call.number("nextPageToken")).unwrap_or(0);
        let issues: Vec<_> =
            state.existing().skip(start).take(PAGE_SIZE).map(|ticket| self.issue(ticket, call)).collect();
        let answer = match (self, call.method.as_str(), &call.segments()[1..]) {
            (_, "GET", ["api", _, "myself"]) => json!({"displayName": "seenit"}),
            (Self::CloudDesk, "GET", ["api", "3", "search", "jql"]) => {
                let next_page = if issues.is_empty() { None } else { Some((start + PAGE_SIZE).to_string()) };
                json!({"nextPageToken": next_page, "issues": issues})
            }
            // The total counts an issue that is then not shown.
            (Self::DataCenter, "GET", ["api", "2", "search"]) => {
                json!({"issues": issues, "total": state.tickets.len() + 1})
            }
            (_, "GET", ["api", _, "issue", id]) => self.issue(state.ticket(id)?, call),
            (_, "GET", ["api", _, "issue", id, "comment"]) => {
                let comments = &state.ticket(id)?.messages[1..];
                let page: Value =
                    comments.iter().skip(start).take(PAGE_SIZE).map(|message| self.comment(message)).collect();
                json!({"comments": page, "total": comments.len()})
            }
            (_, "GET", ["api", _, "mypermissions"]) => {
                json!({"permissions": {"SERVICEDESK_AGENT": {"havePermission": !state.is_customer_account}}})
            }
            (_, "GET", ["attachment", message]) => return Some(state.redirect_to_attachment(message)),
            (Self::CloudDesk, "POST", ["servicedeskapi", "request", key, "comment"]) => {
                let is_private =
                    state.add_note(state.ticket(key)?.id, &call.body["body"], call.body["public"] == false);
                json!({"public": !is_private})
            }
            (_, "POST", ["api", "2", "issue", key, "comment"]) => {
                let is_limited = *self == Self::DataCenter && call.body["visibility"]["value"] == "Support";
                let is_private = state.add_note(state.ticket(key)?.id, &call.body["body"], is_limited);
                let visibility = if is_private { &call.body["visibility"] } else { &Value::Null };
                json!({"visibility": visibility})
            }
            _ => return None,
        };
        Some(mock::json(answer))
    }

    fn shows_markup_as_text(&self, note: &str) -> bool {
        note.matches("{noformat}").count() == 2
    }

    fn webhook(&self, ticket: usize, secret: &str) -> WebhookRequest {
        let body = json!({"webhookEvent": "jira:issue_created", "issue": {"id": ticket.to_string()}}).to_string();
        let signature = format!("sha256={}", hex::encode(sign::<sha2::Sha256>(secret, &body)));
        WebhookRequest { body, headers: vec![("x-hub-signature", signature)] }
    }

    fn thread_id(&self, ticket: usize) -> String {
        format!("HELP-{ticket}")
    }
}

impl Jira {
    fn issue(&self, ticket: &DeskTicket, call: &Call) -> Value {
        let files = ticket.messages.iter().filter(|message| message.attachment().is_some()).map(|message| {
            let address = format!("{}/rest/attachment/{}", call.origin(), message.id);
            json!({"filename": message.attachment().unwrap().0, "size": 99, "content": address, "created": message.created,
                   "author": user(message.author)})
        });
        json!({"id": ticket.id.to_string(), "key": self.thread_id(ticket.id), "fields": {
            "summary": "My job died", "description": self.body(&ticket.messages[0]), "reporter": user(DeskUser::Asker),
            "created": ticket.created.strftime("%FT%T%.3f+0000").to_string(), "updated": ticket.updated,
            "status": {"statusCategory": {"key": if ticket.status == DeskStatus::Open { "new" } else { "done" }}},
            "resolution": null, "security": if ticket.is_restricted { json!({"name": "Board"}) } else { Value::Null },
            "attachment": files.collect::<Value>(),
            "project": {"projectTypeKey": if *self == Self::CloudDesk { "service_desk" } else { "software" }},
        }})
    }

    fn comment(&self, message: &DeskMessage) -> Value {
        let mut comment = json!({
            "id": message.id, "author": user(message.author), "body": self.body(message), "created": message.created,
        });
        match self {
            Self::CloudDesk => comment["jsdPublic"] = json!(!message.is_internal),
            Self::DataCenter if message.is_internal => comment["visibility"] = json!({"type": "role"}),
            Self::DataCenter => comment["visibility"] = Value::Null,
        }
        comment
    }

    fn body(&self, message: &DeskMessage) -> Value {
        match self {
            Self::CloudDesk => {
                let paragraph = json!({"type": "paragraph", "content": [{"type": "text", "text": message.text}]});
                json!({"type": "doc", "content": [paragraph]})
            }
            Self::DataCenter => json!(message.text),
        }
    }
}

fn user(author: DeskUser) -> Value {
    let account_type = match author {
        DeskUser::Asker => "customer",
        DeskUser::Agent => "atlassian",
        DeskUser::Seenit | DeskUser::System => "app",
    };
    json!({"displayName": format!("{author:?}"), "accountType": account_type})
}
