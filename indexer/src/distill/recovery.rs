//! Recovers the mails that a list's archive has lost, from the replies that quote them.
//!
//! A reply's quotation, less one level of marks, is the mail that it answers. That often quotes a mail in turn, so the
//! thread is gone through from its end. People trim what they quote, so the longest quotation of a mail is taken.

use seenit_kb::thread::Post;
use seenit_logs::text::name_key;

use super::own_words::{EarlierPosts, OwnWords, attribution_in, unquoted};
use crate::scrubbed::is_lost;

/// A shorter part of a name would be found inside other words.
const MIN_NAME_BYTES: usize = 3;

/// Returns the text of each post that is lost and that a later one quotes.
pub fn recovered_bodies(posts: &[Post]) -> Vec<Option<String>> {
    let mut recovered: Vec<Option<String>> = vec![None; posts.len()];
    let Some(first_lost) = posts.iter().position(|post| is_lost(&post.body)) else { return recovered };
    for position in (first_lost + 1..posts.len()).rev() {
        let body = recovered[position].as_deref().unwrap_or(&posts[position].body);
        let Some(quoted) = quoted_position(posts, position, attribution_in(body)) else { continue };
        let text = quoted_mail(body);
        if is_lost(&posts[quoted].body) && text.len() > recovered[quoted].as_ref().map_or(0, String::len) {
            recovered[quoted] = Some(text);
        }
    }
    if first_lost == 0 && recovered[0].is_none() {
        recovered[0] = repeated_question(posts, &recovered);
    }
    recovered
}

/// An asker who has had no answer often sends the question again, and that mail may have survived.
fn repeated_question(posts: &[Post], recovered: &[Option<String>]) -> Option<String> {
    let mut unanswered = posts.iter().zip(recovered).skip(1).take_while(|(post, _)| post.same_author(&posts[0]));
    unanswered
        .find_map(|(post, recovered)| if is_lost(&post.body) { recovered.clone() } else { Some(post.body.clone()) })
}

/// Returns the mail that `body` quotes, or nothing if it quotes none.
pub fn quoted_mail(body: &str) -> String {
    let mail = unquoted(&OwnWords::of(body, None, &mut EarlierPosts::lost()).quoted);
    // A reply to a digest can have one level of marks too many.
    if mail.lines().all(|line| line.starts_with('>')) { unquoted(&mail) } else { mail }
}

/// Returns the position of the post that the one at `position` quotes, under the given `attribution`.
fn quoted_position(posts: &[Post], position: usize, attribution: Option<String>) -> Option<usize> {
    let earlier = &posts[..position];
    let reply_to = posts[position].reply_to.as_ref();
    let parent = earlier.iter().rposition(|post| reply_to.is_some() && post.id.as_ref() == reply_to);
    let attribution = name_key(&attribution.unwrap_or_default());
    let is_named = |post: &Post| {
        let mut names = post.author.iter().flat_map(|author| author.split([' ', ','])).map(name_key);
        names.any(|name| name.len() >= MIN_NAME_BYTES && attribution.contains(&name))
    };
    if parent.is_some_and(|parent| is_named(&earlier[parent])) {
        return parent;
    }
    // Headers can be missing or wrong, and a mail that is not in the archive may stand between the two.
    let only_post = if position == 1 { Some(0) } else { None };
    earlier.iter().rposition(is_named).or(parent).or(only_post)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOST: &str = "An HTML attachment was scrubbed...\nURL: <https://lists.example/attachment.html>";

    /// Each mail is written as "Author: body", and answers the one before it.
    #[track_caller]
    fn check(mails: &[&str], expected: &[Option<&str>]) {
        let post = |(position, mail): (usize, &&str)| {
            let (author, body) = mail.split_once(": ").unwrap();
            Post {
                id: Some(position.to_string()),
                reply_to: position.checked_sub(1).map(|parent| parent.to_string()),
                author: Some(author.to_owned()),
                body: body.replace("LOST", LOST),
                ..Post::default()
            }
        };
        let recovered = recovered_bodies(&mails.iter().enumerate().map(post).collect::<Vec<_>>());
        assert_eq!(recovered.iter().map(Option::as_deref).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn nested_quotations_give_back_each_lost_mail() {
        let reply = "Ann: It works.\n\nBob wrote:\n> Load the module.\n>\n> Ann wrote:\n>> It stops:\n>> > run()\n>> error: no mesh";
        let advice = "Load the module.\n\nAnn wrote:\n> It stops:\n> > run()\n> error: no mesh";
        check(&["Ann: LOST", "Bob: LOST", reply], &[Some("It stops:\n> run()\nerror: no mesh"), Some(advice), None]);
    }

    #[test]
    fn a_quotation_in_outlooks_way_loses_its_headers() {
        let reply =
            "Bob: Load it.\n\n-----Original Message-----\nFrom: Ann\nSent: Monday\nSubject: Mesh\n\nerror: no mesh";
        check(&["Ann: LOST", reply], &[Some("error: no mesh"), None]);
    }

    #[test]
    fn a_quotation_belongs_to_whom_its_attribution_names() {
        let reply = "Eve: Load it.\n\nAnn wrote:\n> error: no mesh";
        check(&["Ann: LOST", "Bob: LOST", reply], &[Some("error: no mesh"), None, None]);
    }

    #[test]
    fn a_question_that_was_sent_again_stands_for_the_first() {
        check(&["Ann: LOST", "Ann: error: no mesh", "Bob: Load it."], &[Some("error: no mesh"), None, None]);
        check(&["Ann: LOST", "Bob: Load it.", "Ann: That worked."], &[None, None, None]);
    }

    #[test]
    fn commands_at_a_prompt_are_not_the_lost_mail() {
        check(&["Ann: LOST", "Bob: Try it like this:\n> library(mesh)"], &[None, None]);
    }
}
