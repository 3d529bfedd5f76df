//! What every helpdesk must do.

use jiff::SignedDuration;

use super::{
    desk::{Author, Desk, FIX, HOOK_SECRET, OLD_ERROR, Product, State},
    jira::Jira,
    zammad::Zammad,
    zendesk::Zendesk,
};
use crate::sandbox::{KNOWN_ERROR, UNKNOWN_ERROR, assert_holds};

const HOOKED: &str = "mode = 'auto'\nwebhook_secret.file = 'hook'\npoll_seconds = 3600";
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
        }
    )+};
}

for_each_product!(a_sync_follows_changes, a_new_ticket_gets_one_private_note, a_note_that_timed_out_is_not_repeated);

fn a_sync_follows_changes(product: &'static dyn Product) {
    let desk = Desk::new(product, "");
    let solved = desk.world().solved("It fails, see the log.", FIX);
    desk.world().touch(solved).messages[0].log = Some(OLD_ERROR.to_owned());
    desk.world().write(solved, Author::Agent, "The vendor's discount is zanzibar.").is_internal = true;
    let others = [(); 3].map(|()| desk.world().open(UNKNOWN_ERROR));
    desk.world().rate_limits = 1;
    desk.sandbox.run("sync").ok().prints("4 new");
    let found = &desk.sandbox.ask(KNOWN_ERROR)["matches"][0];
    assert_holds(found, &["module load hdf5/1.10", &format!(r#""thread":"{}""#, product.thread_id(solved))]);
    assert!(!found["fix"].to_string().contains("zanzibar"));
    let downloads = desk.storage.take_calls();
    assert!(!downloads.is_empty() && downloads.iter().all(|call| call.header("authorization").is_empty()));

    desk.service.take_calls();
    desk.world().write(others[0], Author::Agent, "Which version do you run?");
    desk.sandbox.run("sync").ok().prints("0 new, 1 updated, 0 removed");
    let names =
        |id: usize, path: &str| path.trim_end_matches(".json").split('/').skip(4).any(|part| part == id.to_string());
    assert!(desk.service.take_calls().iter().all(|call| !names(solved, &call.path) && !names(others[1], &call.path)));

    desk.world().touch(others[2]).state = State::Deleted;
    desk.sandbox.run("sync --full").ok().prints("1 removed");
    assert_eq!(desk.sandbox.export().len(), 3);
}

fn a_new_ticket_gets_one_private_note(product: &'static dyn Product) {
    let desk = Desk::with_history(product, HOOKED);
    let server = desk.serve();
    let ticket = desk.world().open("It just stopped.");
    assert_eq!(desk.deliver(&server, ticket, "forged"), 401);
    assert_eq!(desk.deliver(&server, ticket, HOOK_SECRET), 200);
    desk.decides(&server, ticket, "no match");

    desk.world().write(ticket, Author::Asker, "Here is the log.").log = Some(KNOWN_ERROR.to_owned());
    desk.world().rate_limits = 1;
    assert_eq!([(); 2].map(|()| desk.deliver(&server, ticket, HOOK_SECRET)), [200; 2]);
    desk.decides(&server, ticket, "replied_privately");

    drop(server);
    let server = desk.serve();
    desk.world().write(ticket, Author::Asker, KNOWN_ERROR);
    let later = desk.world().open(KNOWN_ERROR);
    assert_eq!([ticket, later].map(|id| desk.deliver(&server, id, HOOK_SECRET)), [200; 2]);
    desk.decides(&server, later, "replied_privately");
    let [note] = &desk.notes(ticket)[..] else { panic!("not one note") };
    assert!(note.is_internal && note.text.contains("module load hdf5/1.10"), "{}", note.text);
    let is_html = note.text.starts_with('<');
    assert!(
        if is_html { !note.text.contains("<b>Not") } else { note.text.matches("{noformat}").count() == 2 },
        "{}",
        note.text
    );

    desk.sandbox.run("sync").ok();
    assert!(!desk.sandbox.base_holds("Automatic note"));
}

fn a_note_that_timed_out_is_not_repeated(product: &'static dyn Product) {
    let desk = Desk::with_history(product, POLLED);
    let server = desk.serve();
    desk.world().stalls_after_note = true;
    let ticket = desk.world().open(KNOWN_ERROR);
    desk.decides(&server, ticket, "its note is there already");
    assert_eq!(desk.notes(ticket).len(), 1);
}

#[test]
fn a_kill_while_the_note_is_on_its_way_makes_no_second() {
    let desk = Desk::with_history(&Zammad, HOOKED);
    let server = desk.serve();
    desk.world().stalls_after_note = true;
    let ticket = desk.world().open(KNOWN_ERROR);
    desk.deliver(&server, ticket, HOOK_SECRET);
    server.wait("the note", || desk.notes(ticket).pop());
    drop(server);
    desk.decides(&desk.serve(), ticket, "its note is there already");
    assert_eq!(desk.notes(ticket).len(), 1);
}

#[test]
fn shadow_is_the_default_and_old_tickets_are_left_alone() {
    let desk = Desk::with_history(&Zammad, "webhook_secret.file = 'hook'");
    let server = desk.serve();
    let [old, new] = [(); 2].map(|()| desk.world().open(KNOWN_ERROR));
    desk.world().touch(old).created -= SignedDuration::from_hours(900);
    assert_eq!([old, new].map(|id| desk.deliver(&server, id, HOOK_SECRET)), [200; 2]);
    desk.decides(&server, old, "is old");
    desk.decides(&server, new, "shadowed");
    assert!(desk.notes(old).is_empty() && desk.notes(new).is_empty());
}

#[test]
fn nothing_is_posted_by_an_account_whose_notes_would_be_public() {
    for product in [&Zammad as &dyn Product, &Zendesk, &Jira::CloudDesk] {
        let desk = Desk::with_history(product, POLLED);
        let server = desk.serve();
        desk.world().is_customer_account = true;
        let ticket = desk.world().open(KNOWN_ERROR);
        desk.decides(&server, ticket, "might not stay private");
        assert!(desk.notes(ticket).is_empty());
    }
}

#[test]
fn a_note_that_came_out_public_stops_all_notes_even_across_a_restart() {
    let desk = Desk::with_history(&Zendesk, POLLED);
    let server = desk.serve();
    desk.world().makes_notes_public = true;
    let first = desk.world().open(KNOWN_ERROR);
    desk.decides(&server, first, "Remove it by hand");
    drop(server);
    let server = desk.serve();
    let second = desk.world().open(KNOWN_ERROR);
    desk.decides(&server, second, "notes are stopped");
    assert!(desk.notes(second).is_empty());
}

#[test]
fn a_merged_tickets_case_leads_to_its_heir() {
    let desk = Desk::with_history(&Zammad, "");
    let merged = desk.world().open(UNKNOWN_ERROR);
    desk.sandbox.run("sync").ok();
    let id = desk.sandbox.export()[1]["id"].as_str().unwrap().to_owned();
    desk.world().touch(merged).state = State::MergedInto(1);
    desk.sandbox.run("sync").ok().prints("1 removed");
    desk.sandbox.run(&format!("show {id}")).ok().prints("module load hdf5/1.10");
}

#[test]
fn a_wrong_token_is_named_and_shows_in_the_status() {
    let desk = Desk::with_history(&Zammad, "");
    desk.sandbox.write("token", "expired").run("sync").exits(2).warns("refused the credentials");
    desk.sandbox.run("status").ok().prints("refused the credentials");
    assert_eq!(desk.sandbox.export().len(), 1);
}
