//! Helpdesks: sources whose tickets can also be given a private note.
//!
//! Besides [`Remote`], a helpdesk implements [`Helpdesk`], through which the bot reads a new ticket, checks that a note
//! would stay private, and posts it. Each helpdesk has a folder with the client itself in `mod.rs`, the shapes of its
//! JSON in `api.rs`, and the reading of its webhooks in `webhook.rs`.

pub mod gitlab;
pub mod jira;
pub mod rt;
pub mod servicenow;
pub mod webhook;
pub mod zammad;
pub mod zendesk;

use seenit_kb::thread::{Post, Thread};
use url::Url;

use super::{
    Fetched, Remote, Result,
    attached_log::{append_log, append_screenshot},
};
use crate::{attachment, screenshot};

/// Every note that seenit posts starts with this. It is how a note is recognised later, so it must never change.
pub const NOTE_OPENING: &str = "Automatic note from seenit.";
/// The start of the id of a post that only stands for an attachment.
const FILE_POST_ID: &str = "file-";
/// How many of a ticket's attachments are downloaded at most, so that one ticket cannot hold up all the others.
const MAX_FILES: usize = 20;
/// Each takes a second or two to read.
const MAX_SCREENSHOTS: usize = 4;

pub trait Helpdesk: Remote {
    /// Fetches a ticket by the id that a listing or a webhook gives. Its attachments are listed but not downloaded.
    fn ticket(&self, id: &str) -> Result<Fetched<Ticket>>;

    /// Returns the content of an attachment.
    fn download(&self, file: &TicketFile) -> Result<Vec<u8>>;

    /// Returns the markup that notes must be written in.
    fn markup(&self) -> Markup {
        Markup::Html
    }

    /// Returns why the requester might get to read a note on this ticket, or `None` if it would stay private.
    fn privacy_risk(&self, ticket: &Ticket) -> Result<Option<String>>;

    /// Posts a private note. The request is not retried, and after an error the note may or may not be there.
    fn post_note(&self, ticket: &Ticket, note: &str) -> Result<Posted>;
}

#[derive(Clone, Copy)]
pub enum Markup {
    Html,
    JiraWiki,
    Markdown,
    /// Plain text, in which `[code]` would start HTML.
    Journal,
}

/// Whether a note that the helpdesk has accepted is private, according to the helpdesk's own response.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Posted {
    Private,
    NotPrivate,
}

/// A ticket as the helpdesk has it, including any note of ours.
#[derive(Default)]
pub struct Ticket {
    /// The id by which the API knows the ticket. In Jira this is a number, while the thread's id is the key.
    pub id: String,
    pub thread: Thread,
    pub files: Vec<TicketFile>,
    pub note_readers: NoteReaders,
    /// All of it is stored for staff only. Its posts are not marked so until then, or the requester's would look like notes.
    pub is_confidential: bool,
}

/// Who would get to read a note on a ticket.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum NoteReaders {
    /// The helpdesk keeps notes from requesters.
    #[default]
    Agents,
    /// The requester is among those who are mailed the ticket's notes.
    AlsoRequester,
    /// The tracker has no customers, and a comment is as visible as its issue unless it is limited to a role.
    AllReaders,
}

/// An attachment that has not been downloaded yet.
pub struct TicketFile {
    /// The position of the post that it belongs to.
    pub post: usize,
    pub name: String,
    /// Its size, if the helpdesk gives that.
    pub bytes: Option<u64>,
    pub url: Url,
}

impl Ticket {
    /// Returns whether seenit has already posted a note on this ticket.
    pub fn has_our_note(&self) -> bool {
        self.thread.posts.iter().skip(1).any(is_our_note)
    }

    /// Returns whether the post at `position` is the request or a later message from the requester's side.
    pub fn is_requesters(&self, position: usize) -> bool {
        position == 0 || self.thread.posts.get(position).is_some_and(|post| !post.staff && !post.internal)
    }

    /// Appends each attached log and screenshot to its post. Returns the names of the files that were not read.
    pub fn read_files(&mut self, helpdesk: &dyn Helpdesk) -> Result<Vec<String>> {
        let mut unread = Vec::new();
        let mut downloads = 0;
        let mut screenshots = 0;
        let has_pictures = self.files.iter().any(|file| screenshot::is_picture_name(&file.name));
        let reads_pictures = has_pictures && screenshot::is_installed();
        for file in std::mem::take(&mut self.files) {
            let is_small_enough = file.bytes.is_none_or(|bytes| bytes <= attachment::BYTES);
            // A picture from staff shows the way to a setting or their logo, and not the error.
            let is_screenshot = screenshot::is_picture_name(&file.name) && self.is_requesters(file.post);
            if is_screenshot && !reads_pictures {
                unread.push(format!("{} (tesseract is not installed)", file.name));
                continue;
            }
            let is_read = match self.thread.posts.get_mut(file.post) {
                Some(post) if is_screenshot && is_small_enough && screenshots < MAX_SCREENSHOTS => {
                    screenshots += 1;
                    append_screenshot(post, &file.name, || helpdesk.download(&file))?
                }
                Some(post) if attachment::may_be_a_log(&file.name) && is_small_enough && downloads < MAX_FILES => {
                    downloads += 1;
                    append_log(post, &file.name, || helpdesk.download(&file))?
                }
                _ => false,
            };
            if !is_read {
                unread.push(file.name);
            }
        }
        Ok(unread)
    }
}

/// Only a post by staff counts, so that a requester cannot silence the bot by typing the opening words.
fn is_our_note(post: &Post) -> bool {
    (post.internal || post.staff) && post.body.starts_with(NOTE_OPENING)
}

fn is_unread_file(post: &Post) -> bool {
    post.body.is_empty() && post.id.as_ref().is_some_and(|id| id.starts_with(FILE_POST_ID))
}

/// Fetches a ticket as a thread to store. Our own note is left out, or its quotes would come back as fixes.
fn fetch_thread(helpdesk: &dyn Helpdesk, id: &str) -> Result<Fetched> {
    let mut ticket = match helpdesk.ticket(id)? {
        Fetched::Found(ticket) => ticket,
        Fetched::Merged(target) => return Ok(Fetched::Merged(target)),
        Fetched::Excluded => return Ok(Fetched::Excluded),
        Fetched::Gone => return Ok(Fetched::Gone),
    };
    ticket.read_files(helpdesk)?;
    ticket.thread.posts.retain(|post| !is_our_note(post) && !is_unread_file(post));
    ticket.thread.posts.iter_mut().for_each(|post| post.internal |= ticket.is_confidential);
    Ok(Fetched::from_thread(ticket.thread))
}
