//! Tests `sync` with each kind of forum, mailing list and chat history. `board` holds six topics, and `services` serves
//! them through each service's API. Every service then goes through the same checks.

mod board;
mod discourse;
mod gitea;
mod hyperkitty;
mod imap;
mod services;

use board::{Board, BoardFault, TOPICS};
use services::ForumService;

use crate::{
    mock::{Mock, status},
    sandbox::{Sandbox, assert_holds},
    schedule::check_schedule,
    server::Server,
};

fn configured_for(mock: &Mock, service: &ForumService) -> Sandbox {
    let sandbox = Sandbox::new();
    let ForumService { kind, settings, .. } = service;
    let entry = format!("[sources.forum]\nkind = '{kind}'\nurl = '{}/'\ntimeout_seconds = 30\n{settings}\n", mock.url);
    sandbox.write("seenit.toml", entry).write("token", "open-sesame");
    sandbox
}

/// Checks that a sync reads every page, that one which meets a rate limit and is killed ends with the same cases, and
/// that a later sync fetches only what may have changed.
fn check_sync(service: ForumService) {
    let (board, mock) = Board::start(service.respond);
    let uninterrupted = configured_for(&mock, &service);
    uninterrupted.run("sync").ok().prints("6 new");
    let cases = uninterrupted.export();
    assert_eq!(cases.len(), TOPICS);
    for case in &cases {
        assert_holds(&case["fix"]["text"], &["export SOLVER_STACK="]);
        assert_holds(&case["fix"]["url"], &["http"]);
        assert_eq!(case["outcome"], service.outcome);
        assert_eq!(case["fix"]["author"], "helper");
    }

    let interrupted = configured_for(&mock, &service);
    board.take_shown();
    board.plan(BoardFault::RateLimitThenStall);
    let sync = Server::spawn(&interrupted, &mut interrupted.command("sync"));
    sync.wait_until("the sync to get stuck", || board.is_stalled());
    drop(sync);
    board.plan(BoardFault::None);
    interrupted.run("sync").ok();
    assert_eq!(interrupted.export(), cases);

    board.take_shown();
    board.reply_to_newest("It fails again on the large mesh.");
    interrupted.run("sync").ok().prints("0 new, 1 updated");
    let shown = board.take_shown();
    assert!(shown.contains(&TOPICS), "{shown:?}");
    assert!(shown.iter().all(|topic| TOPICS - topic < service.newest_fetched_again), "{shown:?}");
    interrupted.run("search large mesh").ok().prints("SOLVER_STACK=6G");
}

/// Checks that any schedule of replies, edits, deletions and faults ends with the cases that the service has.
fn check_any_schedule(service: ForumService) {
    let (board, mock) = Board::start(service.respond);
    let sandbox = configured_for(&mock, &service);
    let configuration = std::fs::read_to_string(sandbox.path("seenit.toml")).unwrap();
    sandbox.write("seenit.toml", configuration + "audience = 'public'");
    // An archive or a feed does not tell a deleted topic from one that it no longer lists.
    let mut deletions_left = if ["pipermail", "hyperkitty", "feed"].contains(&service.kind) { 0 } else { 1 };
    let mut replies_left = 4;
    check_schedule(service.kind, &sandbox, &mock, |random| match random.usize(..6) {
        0 if deletions_left > 0 => {
            deletions_left -= 1;
            board.delete_newest();
        }
        1 | 2 if replies_left > 0 => {
            replies_left -= 1;
            board.reply_to_newest(&format!("It also runs on {} nodes.", random.usize(..1000)));
        }
        _ => {
            board.edit_fix(random.usize(..TOPICS), &format!("Set export SOLVER_STACK={}M first.", random.usize(..1000)))
        }
    });
}

macro_rules! for_each_service {
    ($($name:ident: $service:ident),+) => {$(
        mod $name {
            use super::*;
            #[test]
            fn a_sync_resumes_and_follows_changes() { check_sync(services::$service) }
            #[test]
            fn any_schedule_ends_equal_to_the_service() { check_any_schedule(services::$service) }
        }
    )+};
}

for_each_service!(
    discourse_forum: DISCOURSE, github_issues: GITHUB, github_discussions: DISCUSSIONS, pipermail: PIPERMAIL,
    hyperkitty_archive: HYPERKITTY, gitea_issues: GITEA, feed: FEED, discord_forum: DISCORD, slack_channel: SLACK
);

#[test]
fn a_deleted_topic_goes() {
    let (board, mock) = Board::start(services::DISCOURSE.respond);
    let sandbox = configured_for(&mock, &services::DISCOURSE);
    sandbox.run("sync").ok().prints("6 new");
    board.delete_newest();
    sandbox.run("sync --full").ok().prints("1 removed");
    assert_eq!(sandbox.export().len(), TOPICS - 1);
}

#[test]
fn a_forum_is_two_commands_away_and_a_failing_source_does_not_stop_it() {
    let (_, forum) = Board::start(services::DISCOURSE.respond);
    let (_, list) = Board::start(services::PIPERMAIL.respond);
    let closed = Mock::start(|_| status(403));
    let sandbox = Sandbox::new();
    sandbox.run(&format!("source add {}/ --kind feed", closed.url)).exits(2).warns("nothing was added");
    assert!(!sandbox.path("seenit.toml").exists());
    sandbox.write("seenit.toml", format!("# ours\n[sources.closed]\nkind = 'feed'\nurl = '{}'", closed.url));
    sandbox.run(&format!("source add {}/latest --name forum --public", forum.url)).ok().prints("a Discourse forum");
    sandbox.run(&format!("source add {}/ --name list", list.url)).ok().prints("a pipermail archive of 6 periods");
    sandbox.run(&format!("source add {}/ --name list", list.url)).exits(2).warns("named list already");
    sandbox.run("sync").exits(2).warns("closed");
    assert_eq!(sandbox.export().len(), 2 * TOPICS);
    assert_holds(sandbox.run("status").ok().out, &["closed", "403", "forum"]);
}
