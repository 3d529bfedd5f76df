//! Erasing an author, a thread or a source for good.
//!
//! An erasure has three steps, and the next command finishes them if the process is killed in between:
//!
//! 1. One transaction deletes whole threads and questions, writes tombstones, and marks the threads in which an erased
//!    author only replied.
//! 2. The marked threads are distilled again, which drops that author's posts.
//! 3. The files are scrubbed, since SQLite and tantivy leave deleted text in them.

use rusqlite::Connection;
use seenit_logs::text::{is_same_name, name_key};

use super::{
    Store, WriteTurn, cases, conversations,
    corrections::{self, StoredCorrection},
    history, questions,
    rows::ThreadRow,
    scrub, selections,
    threads::{self, SELECT_THREAD, StoredThread},
    tombstones::{self, ErasedAuthors, Tombstone},
    votes,
};
use crate::{
    audience::SourceName,
    correction::Edit,
    erasure::{Erasure, ErasureTarget},
    error::Result,
    history::ANONYMOUS_STAFF,
    id::PostId,
    post_id::PostIds,
    thread::Post,
};

/// What an erasure will do to the threads.
#[derive(Default)]
struct Plan {
    summary: Erasure,
    /// The threads that go as a whole.
    whole_threads: Vec<ThreadRow>,
    /// The threads that somebody else opened and that the erased author replied in.
    replied_in: Vec<ThreadRow>,
}

impl Store {
    /// Counts what [`WriteTurn::erase`] would remove.
    pub fn preview_erasure(&self, target: &ErasureTarget) -> Result<Erasure> {
        let db = self.read()?;
        Ok(plan(&db, target)?.summary)
    }
}

impl WriteTurn<'_> {
    /// The first step of an erasure. The caller goes on to distill the outdated threads and to scrub.
    pub fn erase(&self, target: &ErasureTarget) -> Result<Erasure> {
        self.transaction(|db| {
            let plan = plan(db, target)?;
            // A source's channels are known by its threads, so its questions go before those do.
            questions::delete_about(db, target)?;
            for &row in &plan.whole_threads {
                erase_thread(db, row, target)?;
            }
            let mut signed_changes = 0;
            match target {
                ErasureTarget::Author { name, source } => {
                    history::anonymise(db, name)?;
                    anonymise_corrections(db, name, source.as_ref())?;
                    let author = ErasedAuthors::of(name, source.as_ref());
                    erase_replies(db, &author, &plan.replied_in)?;
                    author.insert(db)?;
                    if source.is_none() {
                        erase_chat_activity(db, name)?;
                    }
                }
                ErasureTarget::Member(id) => {
                    signed_changes = history::anonymise(db, id)?;
                    anonymise_corrections(db, id, None)?;
                    erase_replies(db, &ErasedAuthors::of_member(id), &plan.replied_in)?;
                    erase_chat_activity(db, id)?;
                }
                // The thread may not be stored yet, and is kept out all the same.
                ErasureTarget::Thread { id, source } => {
                    Tombstone::Thread(id).insert(db, source)?;
                    erase_references_to_thread(db, source, id)?;
                }
                ErasureTarget::Source(name) => erase_source(db, name)?,
            }
            if !matches!(target, ErasureTarget::Member(_)) {
                scrub::request(db)?;
            } else if plan.summary.posts + plan.summary.questions + signed_changes > 0 {
                scrub::request_later(db)?;
            }
            Ok(plan.summary)
        })
    }
}

fn plan(db: &Connection, target: &ErasureTarget) -> Result<Plan> {
    let mut plan = Plan::default();
    plan.summary.questions = questions::about(db, target)?.len();
    if let ErasureTarget::Member(id) | ErasureTarget::Author { name: id, source: None } = target {
        plan.summary.questions += conversations::count_questions_about(db, id)?;
    }
    match target {
        ErasureTarget::Thread { id, source } => {
            for_each_thread(db, Some(source), Some(id), |stored| plan.add_whole_thread(&stored))?;
        }
        ErasureTarget::Source(name) => for_each_thread(db, Some(name), None, |stored| plan.add_whole_thread(&stored))?,
        ErasureTarget::Member(id) => {
            let author = ErasedAuthors::of_member(id);
            // A member waits for this, so SQLite passes over the threads that do not hold the id at all.
            let mut query = db.prepare(&format!("{SELECT_THREAD} WHERE instr(data, ?)"))?;
            for stored in query.query_map([id], StoredThread::from_row)? {
                plan.add_posts_by(&author, &name_key(id), stored?);
            }
        }
        ErasureTarget::Author { name, source } => {
            let author = ErasedAuthors::of(name, source.as_ref());
            let name_key = name_key(name);
            for_each_thread(db, source.as_ref(), None, |stored| plan.add_posts_by(&author, &name_key, stored))?;
            plan.summary.signed = corrections_signed_by(db, name, source.as_ref())?.len();
        }
    }
    Ok(plan)
}

impl Plan {
    fn add_whole_thread(&mut self, stored: &StoredThread) {
        self.whole_threads.push(stored.row);
        self.summary.threads += 1;
        self.summary.posts += stored.thread.posts.len();
    }

    fn add_posts_by(&mut self, author: &ErasedAuthors, name_key: &str, stored: StoredThread) {
        let source = &stored.source.name;
        self.summary.own_posts += stored.thread.posts.iter().filter(|post| author.wrote(source, post)).count();
        // A thread from chat was saved for its solution, and without that another reply would pass for the fix.
        let is_their_solution = |post: &Post| post.accepted && author.wrote(source, post);
        let has_solved = stored.thread.saved.is_some() && stored.thread.posts.iter().any(is_their_solution);
        if has_solved || author.opened(source, &stored.thread) {
            self.add_whole_thread(&stored);
            return;
        }
        let (by_author, by_others): (Vec<_>, Vec<_>) =
            stored.thread.posts.iter().partition(|post| author.wrote(source, post));
        if !by_author.is_empty() {
            self.replied_in.push(stored.row);
            self.summary.posts += by_author.len();
        }
        if by_others.iter().any(|post| mentions(&post.body, name_key)) {
            self.summary.still_named_in.push((stored.source.name, stored.thread.id));
        }
    }
}

/// Visits the threads with this source and this id, where `None` stands for any.
fn for_each_thread(
    db: &Connection,
    source: Option<&SourceName>,
    id: Option<&str>,
    mut visit: impl FnMut(StoredThread),
) -> Result<()> {
    let mut query = db.prepare(&format!("{SELECT_THREAD} WHERE name = coalesce(?, name) AND id = coalesce(?, id)"))?;
    for stored in query.query_map((source, id), StoredThread::from_row)? {
        visit(stored?);
    }
    Ok(())
}

/// Whether `text` holds the lower-case `name` as whole words.
fn mentions(text: &str, name: &str) -> bool {
    let text = text.to_lowercase();
    text.match_indices(name).any(|(start, _)| {
        let (before, after) = (&text[..start], &text[start + name.len()..]);
        !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
    })
}

fn corrections_signed_by(db: &Connection, name: &str, source: Option<&SourceName>) -> Result<Vec<StoredCorrection>> {
    let mut signed = corrections::all(db)?;
    signed.retain(|stored| {
        source.is_none_or(|source| *source == stored.source) && is_same_name(&stored.correction.by, name)
    });
    Ok(signed)
}

fn erase_thread(db: &Connection, row: ThreadRow, target: &ErasureTarget) -> Result<()> {
    let Some(StoredThread { source, thread, .. }) = threads::read(db, row)? else { return Ok(()) };
    // A source's own tombstone stands for all its threads.
    if !matches!(target, ErasureTarget::Source(_)) {
        tombstones::insert_for_thread(db, &source.name, &thread)?;
    }
    for stored in cases::of_thread(db, row)? {
        votes::delete(db, &stored.case.id)?;
        history::erase_case(db, &stored.case.id)?;
        db.prepare_cached("DELETE FROM case_aliases WHERE new = ?")?.execute([&stored.case.id])?;
        db.prepare_cached("DELETE FROM notices WHERE case_id = ?")?.execute([&stored.case.id])?;
    }
    erase_references_to_thread(db, &source.name, &thread.id)?;
    threads::delete(db, row)
}

/// Deletes the corrections of a thread, and the questions that were asked in it.
fn erase_references_to_thread(db: &Connection, source: &SourceName, thread: &str) -> Result<()> {
    const DELETE: &str =
        "DELETE FROM corrections WHERE source = (SELECT row FROM sources WHERE name = ?) AND thread = ?";
    db.prepare_cached(DELETE)?.execute((source, thread))?;
    // An article's versions have one id, also where they are for different audiences.
    db.prepare_cached("DELETE FROM history WHERE thread = ?2 AND (source = ?1 OR (?3 AND kind != 'approve'))")?
        .execute((source, thread, source.holds_site_articles()))?;
    db.prepare_cached("DELETE FROM announcements WHERE thread = ?")?.execute([thread])?;
    questions::delete_about(db, &ErasureTarget::Thread { id: thread.to_owned(), source: source.clone() })
}

fn anonymise_corrections(db: &Connection, name: &str, source: Option<&SourceName>) -> Result<()> {
    for mut signed in corrections_signed_by(db, name, source)? {
        ANONYMOUS_STAFF.clone_into(&mut signed.correction.by);
        signed.save(db)?;
    }
    Ok(())
}

/// Erases what is kept under a chat user's id, besides their posts and their own questions.
fn erase_chat_activity(db: &Connection, id: &str) -> Result<()> {
    votes::delete_by_member(db, id)?;
    conversations::clear_questions_about(db, id)
}

/// Writes tombstones for the author's replies, which go when the threads are distilled again.
fn erase_replies(db: &Connection, author: &ErasedAuthors, replied_in: &[ThreadRow]) -> Result<()> {
    let all_corrections = corrections::all(db)?;
    for &row in replied_in {
        let Some(stored) = threads::read(db, row)? else { continue };
        delete_corrections_of_posts(db, &all_corrections, &stored, author)?;
        for post in stored.thread.posts.iter().filter(|post| author.wrote(&stored.source.name, post)) {
            tombstones::insert_for_reply(db, &stored.source.name, post)?;
        }
        selections::delete(db, row)?;
        threads::mark_outdated(db, &stored.source.name, &stored.thread.id)?;
    }
    Ok(())
}

/// Deletes the corrections that name one of the author's posts in `stored`, since a post's id may hold an address.
fn delete_corrections_of_posts(
    db: &Connection,
    all_corrections: &[StoredCorrection],
    stored: &StoredThread,
    author: &ErasedAuthors,
) -> Result<()> {
    let StoredThread { source, thread, .. } = stored;
    for candidate in all_corrections.iter().filter(|other| other.source == source.name && other.thread == thread.id) {
        let ids = PostIds::of(thread);
        let is_by_author =
            |id: &PostId| ids.follow(id).is_some_and(|position| author.wrote(&source.name, &thread.posts[position]));
        let chooses_their_post = matches!(&candidate.correction.edit, Edit::ChooseFix(id) if is_by_author(id));
        if chooses_their_post || is_by_author(&candidate.correction.problem) {
            candidate.delete(db)?;
        }
    }
    Ok(())
}

fn erase_source(db: &Connection, name: &SourceName) -> Result<()> {
    for table in ["corrections", "source_state", "synced_items", "inbox", "totals"] {
        db.execute(&format!("DELETE FROM {table} WHERE source = (SELECT row FROM sources WHERE name = ?)"), [name])?;
    }
    db.execute("DELETE FROM history WHERE source = ?", [name])?;
    db.execute("DELETE FROM sources WHERE name = ?", [name])?;
    Tombstone::Source.insert(db, name)
}
