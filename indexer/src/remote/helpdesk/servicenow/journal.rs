//! Reads the comments or the work notes of an incident, from the text that ServiceNow displays for them.
//!
//! The table that holds the single entries is closed to most accounts. The text has the newest entry first:
//!
//! ```text
//! 03/01/2024 10:00:00 - Ann Lee (Additional comments)
//! It works now.
//!
//! ```

use jiff::{SignedDuration, Timestamp};
use seenit_kb::thread::Post;
use seenit_logs::patterns;

use crate::dates::{DateOrder, LocalDate};

/// No time zone is further from UTC.
const MAX_ZONE_OFFSET: SignedDuration = SignedDuration::from_hours(14);

patterns! {
    /// The label in the last parentheses is in the account's language, and a name may have parentheses too.
    ENTRY_HEADER = r"(?m)(?:\A|\n\n)(?<time>\d[\w./-]{5,10} \d\d?[:.]\d\d(?:[:.]\d\d)?(?: ?[AaPp][Mm])?) - (?<author>.+?) \((?<label>(?:[^()\n]|\([^()\n]*\))+)\)$";
}

/// How the account is shown times: in its own format and its own zone.
#[derive(Clone, Copy, Default)]
pub struct DisplayClock {
    order: Option<DateOrder>,
    ahead_of_utc: SignedDuration,
}

impl DisplayClock {
    /// Works it out from times that are known both as they are displayed and as they are.
    pub fn of(samples: &[(&str, Option<Timestamp>)]) -> Self {
        let offset_in = |order| {
            let offsets = samples
                .iter()
                .map(|(shown, time)| Some(LocalDate::parse(shown)?.resolve(Some(order))?.duration_since((*time)?)));
            offsets
                .map(|offset| offset.filter(|offset| offset.abs() <= MAX_ZONE_OFFSET))
                .collect::<Option<Vec<_>>>()?
                .pop()
        };
        match (offset_in(DateOrder::DayFirst), offset_in(DateOrder::MonthFirst)) {
            (Some(ahead_of_utc), Some(_)) => Self { order: None, ahead_of_utc },
            (Some(ahead_of_utc), None) => Self { order: Some(DateOrder::DayFirst), ahead_of_utc },
            (None, Some(ahead_of_utc)) => Self { order: Some(DateOrder::MonthFirst), ahead_of_utc },
            (None, None) => Self::default(),
        }
    }

    fn read(self, shown: &str) -> Option<Timestamp> {
        LocalDate::parse(shown)?.resolve(self.order)?.checked_sub(self.ahead_of_utc).ok()
    }
}

/// Returns the entries of one journal, oldest first. A text in an unknown form becomes one entry, so that nothing is lost.
pub fn entries(journal: &str, clock: DisplayClock) -> Vec<Post> {
    let mut headers: Vec<_> = ENTRY_HEADER.captures_iter(journal).collect();
    // A header with another label was pasted from another journal.
    let own_label = headers.first().map(|header| header["label"].to_owned());
    headers.retain(|header| Some(&header["label"]) == own_label.as_deref());
    let mut end = journal.len();
    let mut posts = Vec::new();
    for header in headers.iter().rev() {
        let body = journal[header.get_match().end()..end].trim().to_owned();
        posts.push(Post {
            author: Some(header["author"].to_owned()),
            created: clock.read(&header["time"]),
            body,
            ..Post::default()
        });
        end = header.get_match().start();
    }
    posts.push(Post { body: journal[..end].trim().to_owned(), ..Post::default() });
    posts.retain(|post| !post.body.is_empty());
    posts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_are_read_in_the_accounts_format_and_zone() {
        let clock = DisplayClock::of(&[("03/01/2024 01:00:00", "2024-03-01T09:00:00Z".parse().ok())]);
        let journal = "03/02/2024 02:00:00 - Lee, Ann (HPC) (Comments (visible))\nIt works.\n\n\
                       03/01/2024 02:00:00 - Bo (Comments (visible))\nSee this:\n\n01/01/2024 02:00:00 - Cy (Work notes)\nOld.\n\n";
        let line = |post: &Post| format!("{} {}: {}", post.created.unwrap(), post.author.as_ref().unwrap(), post.body);
        assert_eq!(
            entries(journal, clock).iter().map(line).collect::<Vec<_>>(),
            [
                "2024-03-01T10:00:00Z Bo: See this:\n\n01/01/2024 02:00:00 - Cy (Work notes)\nOld.",
                "2024-03-02T10:00:00Z Lee, Ann (HPC): It works."
            ]
        );
    }

    #[test]
    fn a_text_in_an_unknown_form_is_kept() {
        assert_eq!(entries("Load the module.", DisplayClock::default())[0].body, "Load the module.");
    }
}
