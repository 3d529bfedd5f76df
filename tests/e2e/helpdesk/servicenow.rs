//! A stand-in for ServiceNow's Table API. Its account is shown American dates in a zone west of UTC, and the first page of
//! every listing holds only incidents that the account may not read.

use axum::response::{IntoResponse, Response};
use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::desk::{
    DeskMessage, DeskState, DeskStatus, DeskTicket, DeskUser, PAGE_SIZE, Product, TOKEN, WebhookRequest,
};
use crate::mock::{self, Call};

/// The resolution note of an incident that was resolved without a comment.
pub const RESOLUTION: &str = "Rebuilt the solver against the new HDF5 module.";
const ACCOUNT_ZONE: SignedDuration = SignedDuration::from_hours(-8);

pub struct Servicenow;

impl Product for Servicenow {
    fn settings(&self) -> &'static str {
        "kind = 'servicenow'\nuser = 'seenit'\ngroups = ['HPC']"
    }

    fn is_authorized(&self, call: &Call) -> bool {
        call.header("authorization") == format!("Basic {}", BASE64_STANDARD.encode(format!("seenit:{TOKEN}")))
    }

    fn answer(&self, state: &mut DeskState, call: &Call) -> Option<Response> {
        let condition = |start| call.argument("sysparm_query").split('^').find_map(|part| part.strip_prefix(start));
        let result = match (call.method.as_str(), call.segments().strip_prefix(&["api", "now"])?) {
            ("GET", ["table", "incident"]) => {
                let after = condition("sys_id>");
                if after.is_none() && call.number("sysparm_offset") == Some(0) {
                    return Some(
                        ([("link", "</next>;rel=\"next\"")], mock::json(json!({"result": []}))).into_response(),
                    );
                }
                let later = state.existing().filter(|ticket| Some(sys_id(ticket.id).as_str()) > after);
                later.take(PAGE_SIZE).map(|ticket| incident(ticket, state)).collect()
            }
            ("GET", ["table", "incident", id]) => incident(state.ticket(id)?, state),
            ("PATCH", ["table", "incident", id]) => {
                state.add_note(state.ticket(id)?.id, &call.body["work_notes"], true);
                json!({})
            }
            ("GET", ["attachment"]) => {
                let ticket = state.ticket(condition("table_sys_id=")?)?;
                ticket.messages.iter().filter_map(|message| attachment(ticket, message)).collect()
            }
            ("GET", ["attachment", id, "file"]) => return Some(state.redirect_to_attachment(&id[1..])),
            _ => return None,
        };
        Some(mock::json(json!({"result": result})))
    }

    fn shows_markup_as_text(&self, note: &str) -> bool {
        !note.contains("[code]")
    }

    fn webhook(&self, ticket: usize, secret: &str) -> WebhookRequest {
        WebhookRequest {
            body: json!({"sys_id": sys_id(ticket)}).to_string(),
            headers: vec![("authorization", format!("Bearer {secret}"))],
        }
    }

    fn thread_id(&self, ticket: usize) -> String {
        format!("INC{ticket:07}")
    }
}

fn sys_id(ticket: usize) -> String {
    format!("{ticket:032}")
}

fn field(value: impl ToString, shown: impl ToString) -> Value {
    json!({"value": value.to_string(), "display_value": shown.to_string()})
}

fn shown(time: Timestamp) -> String {
    (time + ACCOUNT_ZONE).strftime("%m/%d/%Y %T").to_string()
}

fn incident(ticket: &DeskTicket, state: &DeskState) -> Value {
    let time = |time: Timestamp| field(time.strftime("%F %T"), shown(time));
    let journal = |is_internal: bool, label: &str| {
        let newest_first = ticket.messages[1..].iter().rev().filter(|message| message.is_internal == is_internal);
        let entry = |message: &DeskMessage| {
            format!("{} - {:?} ({label})\n{}\n\n", shown(message.created), message.author, message.text)
        };
        field("", newest_first.map(entry).collect::<String>())
    };
    json!({
        "sys_id": field(sys_id(ticket.id), ""), "number": field(Servicenow.thread_id(ticket.id), ""),
        "sys_created_on": time(ticket.created), "sys_updated_on": time(ticket.updated), "sys_mod_count": field(ticket.change, ""),
        "short_description": field("My job died", ""), "description": field(&ticket.messages[0].text, ""),
        "state": field(if ticket.status == DeskStatus::Solved { 6 } else { 2 }, ""),
        "assignment_group": field("a1", if ticket.is_restricted { "Board" } else { "HPC" }),
        "caller_id": field("c1", "Asker"), "caller_id.user_name": field("Asker", "Asker"),
        "comments": journal(false, "Additional comments"), "work_notes": journal(true, "Work notes"),
        "work_notes_list": field(if state.is_customer_account { "b2,c1" } else { "" }, ""),
        "close_code": field("Solution provided", ""), "resolved_by": field("b2", "Agent"),
        "close_notes": field(if ticket.messages.len() == 1 { RESOLUTION } else { "The user says that it is all fine now." }, ""),
    })
}

fn attachment(ticket: &DeskTicket, message: &DeskMessage) -> Option<Value> {
    let (name, content) = message.attachment()?;
    let uploader = if message.author == DeskUser::Asker { "Asker" } else { "Agent" };
    Some(json!({
        "sys_id": format!("f{}", message.id), "table_sys_id": sys_id(ticket.id), "file_name": name,
        "size_bytes": content.len().to_string(), "sys_created_by": uploader,
    }))
}
