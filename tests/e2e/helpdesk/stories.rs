//! What `sync` and `serve` must do with a helpdesk. The first four functions are run as one test for each product.

use super::{
    desk::{Desk, DeskStatus, DeskUser, FIX, HOOK_SECRET, LONG_AGO, OLD_ERROR, Product},
    gitlab::Gitlab,
    jira::Jira,
    servicenow::Servicenow,
    zammad::Zammad,
    zendesk::Zendesk,
};
use crate::{
    sandbox::{KNOWN_ERROR, UNKNOWN_ERROR, assert_holds, assert_lacks},
    screenshots,
};

/// Settings under which only a webhook makes the server look at a ticket, after one poll at its start.
const HOOKED: &str = "mode = 'auto'\nwebhook_secret.file = 'hook'\npoll_seconds = 3600";
/// Settings under which the server finds tickets by polling.
const POLLED: &str = "mode = 'auto'\npoll_seconds = 1";

macro_rules! for_each_product {
    ($($story:ident),+) => {$(
        mod $story {
            use super::*;
            #[test]
            fn zammad() { $story(&Zammad) }
            #[test]
            fn zendesk() { $story(&Zendesk) }
            #[test]
            fn jira_cloud() { $story(&Jira::CloudDesk) }
            #[test]
            fn jira_data_center() { $story(&Jira::DataCenter) }
            #[test]
            fn gitlab() { $story(&Gitlab) }
            #[test]
            fn servicenow() { $story(&Servicenow) }
        }
    )+};
}

pub(super) use for_each_product;

for_each_product!(
    a_sync_follows_changes,
    a_new_ticket_gets_one_private_note,
    a_note_that_timed_out_is_not_repeated,
    a_requesters_screenshot_is_read
);

fn a_sync_follows_changes(product: &'static dyn Product) {
    let desk = Desk::new(product, "");
    let solved = desk.state().solved("It fails, see the log.", FIX);
    desk.state().touch(solved).messages[0].log = Some(OLD_ERROR.to_owned());
    desk.state().write(solved, DeskUser::Agent, "The vendor's discount is zanzibar.").is_internal = true;
    let changed = desk.state().open(UNKNOWN_ERROR);
    let unchanged = desk.state().open(UNKNOWN_ERROR);
    let deleted = desk.state().open(UNKNOWN_ERROR);
    desk.state().rate_limits = 1;
    desk.sandbox.run("sync").ok().prints("4 new");

    let best = &desk.sandbox.ask(KNOWN_ERROR)["matches"][0];
    assert_eq!(best["thread"], product.thread_id(solved));
    assert_holds(&best["fix"], &["module load hdf5/1.10"]);
    assert!(desk.sandbox.base_holds("zanzibar"), "the internal note is synced");
    assert_lacks(&best["fix"], &["zanzibar"]);
    let downloads = desk.storage.take_calls();
    assert!(!downloads.is_empty());
    assert!(downloads.iter().all(|call| call.header("authorization").is_empty()), "another host got the token");

    desk.service.take_calls();
    desk.state().write(changed, DeskUser::Agent, "Which version do you run?");
    desk.sandbox.run("sync").ok().prints("0 new, 1 updated, 0 removed");
    let fetched = desk.take_fetched_tickets();
    assert!(fetched.contains(&changed) && !fetched.contains(&solved) && !fetched.contains(&unchanged), "{fetched:?}");

    desk.state().touch(deleted).status = DeskStatus::Deleted;
    desk.sandbox.run("sync --full").ok().prints("1 removed");
    assert_eq!(desk.sandbox.export().len(), 3);
}

fn a_new_ticket_gets_one_private_note(product: &'static dyn Product) {
    let desk = Desk::with_history(product, HOOKED);
    let server = desk.serve();
    let ticket = desk.state().open("It just stopped.");
    assert_eq!(desk.deliver(&server, ticket, "forged"), 401);
    assert_eq!(desk.deliver(&server, ticket, HOOK_SECRET), 200);
    desk.wait_for_decision(&server, ticket, "no match");

    {
        // Both happen at once, so that the request that is refused reads the ticket, and is not the one with the note.
        let mut state = desk.state();
        state.write(ticket, DeskUser::Asker, "Here is the log.").log = Some(KNOWN_ERROR.to_owned());
        state.rate_limits = 1;
    }
    for _ in 0..2 {
        assert_eq!(desk.deliver(&server, ticket, HOOK_SECRET), 200);
    }
    desk.wait_for_decision(&server, ticket, "replied_privately");

    // After a restart, a new message on that ticket gets no second note.
    assert!(server.terminate());
    desk.state().write(ticket, DeskUser::Asker, KNOWN_ERROR);
    desk.service.take_calls();
    let server = desk.serve();
    assert_eq!(desk.deliver(&server, ticket, HOOK_SECRET), 200);
    desk.wait_for_fetch(&server, ticket);
    let later = desk.state().open(KNOWN_ERROR);
    assert_eq!(desk.deliver(&server, later, HOOK_SECRET), 200);
    desk.wait_for_decision(&server, later, "replied_privately");

    let [note] = &desk.notes(ticket)[..] else { panic!("there is not exactly one note") };
    assert!(note.is_internal);
    assert_holds(&note.text, &["Automatic note", "module load hdf5/1.10", "Not"]);
    assert!(product.shows_markup_as_text(&note.text), "{}", note.text);

    desk.sandbox.run("sync").ok().prints("2 new");
    assert!(desk.sandbox.base_holds("Here is the log."));
    assert!(!desk.sandbox.base_holds("Automatic note"), "its own notes are no part of a case");
}

fn a_note_that_timed_out_is_not_repeated(product: &'static dyn Product) {
    let desk = Desk::with_history(product, POLLED);
    desk.stall_after_notes();
    let server = desk.serve();
    let ticket = desk.state().open(KNOWN_ERROR);
    desk.wait_for_decision(&server, ticket, "its note is there already");
    assert_eq!(desk.notes(ticket).len(), 1);
}

fn a_requesters_screenshot_is_read(product: &'static dyn Product) {
    let desk = Desk::new(product, POLLED);
    desk.sandbox.write("pictured.jsonl", screenshots::history()).run("index pictured.jsonl").ok();
    let server = desk.serve();
    let screenshot = &screenshots::ALL[0];
    let ticket = {
        // No poll may see the ticket without its picture.
        let mut state = desk.state();
        let ticket = state.open("It fails, see the picture.");
        state.touch(ticket).messages[0].screenshot = Some(screenshot.bytes());
        ticket
    };
    desk.wait_for_decision(&server, ticket, "replied_privately");
    // Markdown has a backslash before each full stop.
    assert_holds(desk.notes(ticket)[0].text.replace('\\', ""), &[screenshot.fix]);
}

#[test]
fn a_kill_while_the_note_is_on_its_way_makes_no_second() {
    let desk = Desk::with_history(&Zammad, HOOKED);
    desk.stall_after_notes();
    let server = desk.serve();
    let ticket = desk.state().open(KNOWN_ERROR);
    assert_eq!(desk.deliver(&server, ticket, HOOK_SECRET), 200);
    server.wait("the note", || desk.notes(ticket).pop());
    drop(server);
    desk.wait_for_decision(&desk.serve(), ticket, "its note is there already");
    assert_eq!(desk.notes(ticket).len(), 1);
}

#[test]
fn shadow_is_the_default_and_old_tickets_are_left_alone() {
    let desk = Desk::with_history(&Zammad, "webhook_secret.file = 'hook'");
    let server = desk.serve();
    let old = {
        // The server's first poll must not see the ticket before it is made old.
        let mut state = desk.state();
        let old = state.open(KNOWN_ERROR);
        state.touch(old).created -= LONG_AGO;
        old
    };
    let new = desk.state().open(KNOWN_ERROR);
    for ticket in [old, new] {
        assert_eq!(desk.deliver(&server, ticket, HOOK_SECRET), 200);
    }
    desk.wait_for_decision(&server, old, "is old");
    desk.wait_for_decision(&server, new, "shadowed");
    assert!(desk.notes(old).is_empty() && desk.notes(new).is_empty());
}

#[test]
fn nothing_is_posted_by_an_account_whose_notes_would_be_public() {
    for product in [&Zammad as &dyn Product, &Zendesk, &Jira::CloudDesk, &Gitlab, &Servicenow] {
        let desk = Desk::with_history(product, POLLED);
        let server = desk.serve();
        desk.state().is_customer_account = true;
        let ticket = desk.state().open(KNOWN_ERROR);
        desk.wait_for_decision(&server, ticket, "might not stay private");
        assert!(desk.notes(ticket).is_empty());
    }
}

#[test]
fn a_note_that_came_out_public_stops_all_notes_even_across_a_restart() {
    [&Zendesk as &dyn Product, &Gitlab, &Servicenow].into_iter().for_each(check_public_note);
}

fn check_public_note(product: &'static dyn Product) {
    let desk = Desk::with_history(product, POLLED);
    let server = desk.serve();
    desk.state().makes_notes_public = true;
    let first = desk.state().open(KNOWN_ERROR);
    desk.wait_for_decision(&server, first, "Remove it by hand");
    assert!(!desk.notes(first)[0].is_internal);
    drop(server);
    let server = desk.serve();
    let second = desk.state().open(KNOWN_ERROR);
    desk.wait_for_decision(&server, second, "notes are stopped");
    assert!(desk.notes(second).is_empty());
}

#[test]
fn a_merged_tickets_case_leads_to_the_ticket_that_it_was_merged_into() {
    let desk = Desk::with_history(&Zammad, "");
    let merged = desk.state().open(UNKNOWN_ERROR);
    desk.sandbox.run("sync").ok();
    let id = desk.sandbox.case_of(&merged.to_string());
    desk.state().touch(merged).status = DeskStatus::MergedInto(1);
    desk.sandbox.run("sync").ok().prints("1 removed");
    desk.sandbox.run(&format!("show {id}")).ok().prints("module load hdf5/1.10");
}

#[test]
fn a_confidential_issue_stays_with_staff_and_still_gets_a_note() {
    let desk = Desk::with_history(&Gitlab, POLLED);
    desk.configure("audience = 'public'").sandbox.run("source audience desk public").ok();
    desk.sandbox.run("export --public").ok().prints("module load");
    desk.state().touch(1).is_confidential = true;
    for (fails_with, status) in [(Some(422), 2), (None, 0)] {
        desk.state().tickets[0].fails_with = fails_with;
        let _ = desk.sandbox.run("sync").exits(status);
        assert_eq!(desk.sandbox.run("export --public").ok().out, "");
    }

    let server = desk.serve();
    let ticket = {
        let mut state = desk.state();
        let ticket = state.open("It just stopped.");
        state.touch(ticket).is_confidential = true;
        state.write(ticket, DeskUser::Asker, KNOWN_ERROR);
        ticket
    };
    desk.wait_for_decision(&server, ticket, "replied_privately");
}

#[test]
fn an_incidents_resolution_note_is_its_fix() {
    let desk = Desk::new(&Servicenow, "");
    let ticket = desk.state().open(OLD_ERROR);
    desk.state().touch(ticket).status = DeskStatus::Solved;
    desk.sandbox.run("sync").ok();
    let case = &desk.sandbox.export()[0];
    assert_eq!((&case["outcome"], &case["fix"]["text"]), (&"accepted".into(), &super::servicenow::RESOLUTION.into()));
}

#[test]
fn a_wrong_token_is_named_and_shows_in_the_status() {
    let desk = Desk::with_history(&Zammad, "");
    desk.sandbox.write("token", "expired").run("sync").exits(2).warns("refused the credentials");
    desk.sandbox.run("status").ok().prints("refused the credentials");
    assert_eq!(desk.sandbox.export().len(), 1);
}
