//! Each live source, against a stand-in that shows the same six topics in that service's way.

mod board;
mod services;

use board::{Board, TOPICS, Trouble};
use services::Service;

use crate::{
    mock::{Mock, status},
    sandbox::{Sandbox, assert_holds},
    server::Server,
};

fn site(mock: &Mock, service: &Service) -> Sandbox {
    let sandbox = Sandbox::new();
    let Service { kind, settings, .. } = service;
    let entry = format!("[sources.forum]\nkind = '{kind}'\nurl = '{}/'\n{settings}\n", mock.url);
    sandbox.write("seenit.toml", entry).write("token", "open-sesame");
    sandbox
}

/// Pages, a 429, a kill in mid-sync, and a second sync.
fn story(service: Service) {
    let (board, mock) = Board::start(service.play);
    let (calm, troubled) = (site(&mock, &service), site(&mock, &service));
    calm.run("sync").ok().prints("6 new");
    let cases = calm.export();
    assert_eq!(cases.len(), TOPICS);
    for case in &cases {
        assert_holds(&case["fix"]["text"], &["export SOLVER_STACK="]);
        assert_holds(&case["fix"]["url"], &["http"]);
        assert_eq!((case["outcome"].as_str(), case["fix"]["author"].as_str()), (Some(service.outcome), Some("helper")));
    }

    board.take_shown();
    board.plan(Trouble::SlowDownThenStall);
    let sync = Server::spawn(&troubled, &mut troubled.command("sync"));
    sync.wait("the sync to get stuck", || board.is_stalled().then_some(()));
    drop(sync);
    board.plan(Trouble::None);
    troubled.run("sync").ok();
    assert_eq!(troubled.export(), cases);

    board.take_shown();
    board.reply_to_newest("It fails again on the large mesh.");
    troubled.run("sync").ok().prints("0 new, 1 updated");
    let shown = board.take_shown();
    assert!(shown.iter().all(|topic| TOPICS - topic < service.newest_fetched_again), "{shown:?}");
    troubled.run("search large mesh").prints("SOLVER_STACK=6G");
}

#[test]
fn discourse() {
    story(services::DISCOURSE);
}

#[test]
fn github_issues() {
    story(services::GITHUB);
}

#[test]
fn github_discussions() {
    story(services::DISCUSSIONS);
}

#[test]
fn pipermail() {
    story(services::PIPERMAIL);
}

#[test]
fn hyperkitty() {
    story(services::HYPERKITTY);
}

#[test]
fn feed() {
    story(services::FEED);
}

#[test]
fn discord_forum() {
    story(services::DISCORD);
}

#[test]
fn slack_channel() {
    story(services::SLACK);
}

#[test]
fn a_deleted_topic_goes() {
    let (board, mock) = Board::start(services::DISCOURSE.play);
    let sandbox = site(&mock, &services::DISCOURSE);
    sandbox.run("sync").ok();
    board.delete_newest();
    sandbox.run("sync --full").ok().prints("1 removed");
    assert_eq!(sandbox.export().len(), TOPICS - 1);
}

#[test]
fn a_forum_is_two_commands_away_and_a_failing_source_does_not_stop_it() {
    let ((_, forum), (_, list)) = (Board::start(services::DISCOURSE.play), Board::start(services::PIPERMAIL.play));
    let (closed, sandbox) = (Mock::start(|_| status(403)), Sandbox::new());
    sandbox.run(&format!("source add {}/ --kind feed", closed.url)).exits(2).warns("nothing was added");
    assert!(!sandbox.path("seenit.toml").exists());
    sandbox.write("seenit.toml", format!("# ours\n[sources.closed]\nkind = 'feed'\nurl = '{}'", closed.url));
    sandbox.run(&format!("source add {}/latest --name forum --public", forum.url)).ok().prints("a Discourse forum");
    sandbox.run(&format!("source add {}/ --name list", list.url)).ok().prints("a pipermail archive of 6 periods");
    sandbox.run(&format!("source add {}/ --name list", list.url)).exits(2).warns("named list already");
    sandbox.run("sync").exits(2);
    assert_eq!(sandbox.export().len(), 2 * TOPICS);
    assert_holds(sandbox.run("status").out, &["closed", "403", "forum"]);
}
