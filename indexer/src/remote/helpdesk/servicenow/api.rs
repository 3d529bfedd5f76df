//! The shapes of ServiceNow's JSON, as it comes with `sysparm_display_value=all`, and what an incident's fields mean.

use jiff::Timestamp;
use seenit_kb::thread::{Post, Status};
use seenit_logs::patterns;
use serde::Deserialize;

use super::journal::{self, DisplayClock};
use crate::{dates, loose::Text};

pub const LISTED_FIELDS: &str = "sys_id,sys_created_on,sys_updated_on,sys_mod_count,assignment_group";
pub const ALL_FIELDS: &str = "sys_id,sys_created_on,sys_updated_on,sys_created_by,assignment_group,number,short_description,\
    description,state,caller_id,caller_id.user_name,comments,work_notes,work_notes_list,close_code,close_notes,resolved_by,resolved_at";

const RESOLVED_STATES: [&str; 2] = ["6", "7"];
const CANCELLED_STATE: &str = "8";
/// A resolution note is required, so it is often a mere "Done" or "See above".
const MIN_WORDS_OF_RESOLUTION: usize = 5;

patterns! {
    /// The built-in resolution codes, old and new, that say that the note holds a remedy.
    SOLVED_CODE = r"(?i)^(?:solved|solution provided|workaround provided|known error|user error|resolved by (?:change|problem|request))";
    CLOSING_FORMULA = r"(?i)^\W*(?:auto\w*[ -]?)?(?:clos|resolving|marking|see |as per )|no (?:response|reply|answer)";
    UNSOLVED_CODE = r"(?i)^(?:not solved|no resolution|duplicate)";
}

#[derive(Deserialize)]
pub struct Reply<T> {
    pub result: T,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Field {
    pub value: Text,
    pub display_value: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Incident {
    pub sys_id: Field,
    pub sys_created_on: Field,
    pub sys_updated_on: Field,
    pub sys_mod_count: Field,
    sys_created_by: Field,
    pub assignment_group: Field,
    pub number: Field,
    pub short_description: Field,
    description: Field,
    state: Field,
    caller_id: Field,
    #[serde(rename = "caller_id.user_name")]
    caller_login: Field,
    comments: Field,
    /// A field that the account may not read is left out.
    pub work_notes: Option<Field>,
    work_notes_list: Field,
    close_code: Field,
    close_notes: Field,
    resolved_by: Field,
    resolved_at: Field,
}

/// This comes from another API, whose fields are plain.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Attachment {
    pub sys_id: Text,
    pub file_name: Text,
    pub size_bytes: Text,
    pub table_sys_id: Text,
    sys_created_by: Text,
}

impl Field {
    pub fn time(&self) -> Option<Timestamp> {
        dates::parse(&self.value)
    }
}

impl Incident {
    pub fn status(&self) -> Status {
        match &*self.state.value {
            state if RESOLVED_STATES.contains(&state) && !UNSOLVED_CODE.is_match(&self.close_code.value) => {
                Status::Resolved
            }
            state if RESOLVED_STATES.contains(&state) || state == CANCELLED_STATE => Status::Closed,
            _ => Status::Open,
        }
    }

    pub fn mails_work_notes_to_caller(&self) -> bool {
        self.work_notes_list.value.split(',').any(|id| !id.is_empty() && id == &*self.caller_id.value)
    }

    /// Mail that opens an incident is stored, with its files, by an account of the system's.
    pub fn is_callers(&self, file: &Attachment) -> bool {
        let is_by_system =
            ["system", "guest"].contains(&&*file.sys_created_by) && file.sys_created_by == self.sys_created_by.value;
        is_by_system || (!file.sys_created_by.is_empty() && file.sys_created_by == self.caller_login.value)
    }

    /// Returns the description, the comments, the work notes and the resolution note, in their order.
    pub fn posts(&self) -> Vec<Post> {
        let clock = DisplayClock::of(
            &[&self.sys_created_on, &self.sys_updated_on].map(|field| (&*field.display_value, field.time())),
        );
        let caller = self.caller_id.display_value.filled();
        let mut posts = journal::entries(&self.comments.display_value, clock);
        let work_notes = self.work_notes.iter().flat_map(|notes| journal::entries(&notes.display_value, clock));
        posts.extend(work_notes.map(|note| Post { internal: true, ..note }));
        // If the caller has replied to advice, that advice may be the fix, and the note only its epilogue.
        let has_reply = posts
            .iter()
            .filter(|post| !post.internal)
            .skip_while(|post| post.author == caller)
            .any(|post| post.author == caller);
        posts.extend(self.resolution_note().map(|note| Post { accepted: note.accepted && !has_reply, ..note }));
        if posts.iter().all(|post| post.created.is_some()) {
            posts.sort_by_key(|post| post.created);
        }
        for post in &mut posts {
            post.staff = post.internal || post.author != caller;
        }
        // A portal puts the caller's text into the first comment instead of the description.
        if !self.description.value.trim().is_empty() || posts.first().is_none_or(|first| first.staff) {
            let body =
                self.description.value.filled().or_else(|| self.short_description.value.filled()).unwrap_or_default();
            posts.insert(0, Post { author: caller, created: self.sys_created_on.time(), body, ..Post::default() });
        }
        posts
    }

    /// A reopened incident keeps its note, which then tells of what did not work.
    fn resolution_note(&self) -> Option<Post> {
        let body = self.close_notes.value.filled().filter(|_| self.status() != Status::Open)?;
        Some(Post {
            id: Some("resolution".to_owned()),
            author: self.resolved_by.display_value.filled(),
            created: self.resolved_at.time().or(self.sys_updated_on.time()),
            accepted: SOLVED_CODE.is_match(&self.close_code.value)
                && !CLOSING_FORMULA.is_match(&body)
                && body.split_whitespace().count() >= MIN_WORDS_OF_RESOLUTION,
            body,
            ..Post::default()
        })
    }
}
