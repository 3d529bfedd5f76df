//! Divides a chat channel that has no threads into conversations.

use foldhash::HashMap;
use jiff::{SignedDuration, Timestamp};
use seenit_kb::thread::Post;

const PAUSE: SignedDuration = SignedDuration::from_mins(30);
const MOST_POSTS: usize = 50;
/// How many messages back a reply can point.
const REMEMBERED: usize = 100_000;

#[derive(Default)]
pub struct Conversations {
    /// The id of each message's opening message.
    openings: HashMap<String, String>,
    current: Option<(String, usize)>,
    last_time: Timestamp,
}

impl Conversations {
    /// The id of the message that opened the conversation of `post`. Posts come in the order of their times.
    pub fn opening_of(&mut self, post: &Post) -> String {
        let (id, time) = (post.id.clone().unwrap_or_default(), post.created.unwrap_or_default());
        let goes_on = time.duration_since(std::mem::replace(&mut self.last_time, time)).abs() <= PAUSE;
        let current = self.current.take().filter(|(_, posts)| goes_on && *posts < MOST_POSTS);
        let answered = post.reply_to.as_ref().and_then(|parent| self.openings.get(parent));
        let (opening, posts) = answered.map(|opening| (opening.clone(), 1)).or(current).unwrap_or((id.clone(), 0));
        if self.openings.len() >= REMEMBERED {
            self.openings.clear();
        }
        self.openings.insert(id, opening.clone());
        self.current = Some((opening.clone(), posts + 1));
        opening
    }
}
