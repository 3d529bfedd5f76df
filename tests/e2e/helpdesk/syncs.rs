//! Syncs with a helpdesk that refuses, fails, loses or restricts tickets.

use super::{
    desk::{Desk, DeskStatus, DeskUser, FIX, Product},
    gitlab::Gitlab,
    jira::Jira,
    servicenow::Servicenow,
    stories::for_each_product,
    zammad::Zammad,
    zendesk::Zendesk,
};
use crate::{
    sandbox::{Sandbox, UNKNOWN_ERROR, assert_holds},
    schedule::{PRIVATE_WORD, check_schedule},
};

for_each_product!(
    any_schedule_ends_equal_to_the_service,
    a_refused_ticket_is_reported_and_fetched_later,
    a_restricted_ticket_stays_out_or_goes
);

fn public_desk(product: &'static dyn Product, tickets: usize) -> Desk {
    let desk = Desk::new(product, "");
    desk.configure("audience = 'public'");
    for number in 1..=tickets {
        desk.state().solved(&format!("fatal error: stack of solver {number} is exhausted"), FIX);
    }
    desk
}

fn public_cases(sandbox: &Sandbox) -> usize {
    sandbox.run("export --public").ok().json_lines().len()
}

fn any_schedule_ends_equal_to_the_service(product: &'static dyn Product) {
    let desk = public_desk(product, 6);
    check_schedule(product.settings(), &desk.sandbox, &desk.service, |random| {
        let mut state = desk.state();
        // The first ticket stays, so that there is something to compare.
        let ticket = 2 + random.usize(..state.tickets.len() - 1);
        let text = format!("Set SOLVER_STACK={} in the job script.", random.usize(..1000));
        match random.usize(..8) {
            0 => _ = state.solved(UNKNOWN_ERROR, &text),
            1 => _ = state.write(ticket, DeskUser::Agent, &text),
            2 => state.touch(ticket).messages[1].text = text,
            3 => state.touch(ticket).messages[1].is_internal = true,
            4 => state.write(ticket, DeskUser::Agent, &format!("Try module load {PRIVATE_WORD}.")).is_internal = true,
            5 => state.touch(ticket).status = DeskStatus::Deleted,
            6 => state.touch(ticket).is_restricted = true,
            _ => {
                let restricted = state.solved(PRIVATE_WORD, PRIVATE_WORD);
                state.touch(restricted).is_restricted = true;
            }
        }
    });
}

fn a_refused_ticket_is_reported_and_fetched_later(product: &'static dyn Product) {
    let desk = public_desk(product, 3);
    desk.state().tickets[0].fails_with = Some(403);
    desk.sandbox.run("sync").exits(2).warns("1 of its items could not be fetched").prints("2 new");
    desk.state().tickets[0].fails_with = None;
    desk.sandbox.run("sync").ok().prints("1 new");

    // A stored ticket that we may no longer read is kept for staff, and comes back with its access.
    desk.state().touch(2).fails_with = Some(403);
    desk.sandbox.run("sync").exits(2).warns("403");
    assert_eq!((desk.sandbox.export().len(), public_cases(&desk.sandbox)), (3, 2));
    desk.state().tickets[1].fails_with = None;
    desk.sandbox.run("sync").ok();
    assert_eq!(public_cases(&desk.sandbox), 3);
}

fn a_restricted_ticket_stays_out_or_goes(product: &'static dyn Product) {
    let desk = public_desk(product, 2);
    let restricted = desk.state().open(PRIVATE_WORD);
    desk.state().touch(restricted).is_restricted = true;
    desk.sandbox.run("sync").ok().prints("2 new");
    assert!(!desk.sandbox.base_holds(PRIVATE_WORD));
    desk.state().touch(1).is_restricted = true;
    desk.sandbox.run("sync").ok().prints("1 removed");
}

#[test]
fn restricted_issues_come_in_for_staff_once_that_is_configured() {
    let desk = public_desk(&Jira::CloudDesk, 1);
    desk.state().touch(1).is_restricted = true;
    desk.sandbox.run("sync").ok().prints("0 new");
    desk.configure("restricted = true").sandbox.run("sync").ok().prints("1 new");
    assert_eq!(public_cases(&desk.sandbox), 0);
}

#[test]
fn a_ticket_that_always_fails_does_not_hold_the_cursor_back() {
    let desk = public_desk(&Zendesk, 4);
    desk.state().tickets[0].fails_with = Some(422);
    desk.sandbox.run("sync").exits(2).prints("3 new");
    desk.service.take_calls();
    desk.sandbox.run("sync").exits(2).warns("422");
    let calls = desk.service.take_calls();
    let listings: Vec<_> = calls.iter().filter(|call| call.path.ends_with("cursor.json")).collect();
    assert!(listings.len() == 1 && listings[0].number("cursor").is_some(), "{listings:?}");
}

#[test]
fn many_tickets_that_vanish_at_once_are_hidden_and_kept_until_that_is_accepted() {
    let desk = public_desk(&Zammad, 7);
    desk.sandbox.run("sync").ok();
    let set_all = |status| desk.state().tickets[1..].iter_mut().for_each(|ticket| ticket.status = status);
    set_all(DeskStatus::Deleted);
    desk.sandbox.run("sync --full").exits(2).warns("6 of its 7 items have vanished");
    assert_eq!((desk.sandbox.export().len(), public_cases(&desk.sandbox)), (7, 1));
    set_all(DeskStatus::Solved);
    desk.sandbox.run("sync").ok();
    assert_eq!(public_cases(&desk.sandbox), 7);

    set_all(DeskStatus::Deleted);
    desk.sandbox.run("sync --accept-removals").ok().prints("6 removed");
}

#[test]
fn every_page_of_a_jira_listing_has_the_same_query() {
    let desk = public_desk(&Jira::CloudDesk, 5);
    desk.sandbox.run("sync").ok();
    desk.service.take_calls();
    desk.sandbox.run("sync").ok();
    let calls = desk.service.take_calls();
    let queries: Vec<_> = calls.iter().map(|call| call.argument("jql")).filter(|jql| !jql.is_empty()).collect();
    assert!(
        queries.len() > 1 && queries.iter().all(|jql| *jql == queries[0] && jql.contains("updated >= 1")),
        "{queries:?}"
    );
}

#[test]
fn an_agents_file_in_a_service_desk_is_internal_and_no_file_is_lost() {
    let desk = public_desk(&Jira::CloudDesk, 1);
    desk.state().touch(1).messages[1].log = Some(format!("error: the {PRIVATE_WORD} contract has expired"));
    desk.state().write(1, DeskUser::System, "Uploaded.").log = Some("error: the quokka has left".to_owned());
    desk.sandbox.run("sync").ok();
    assert!(desk.sandbox.base_holds(PRIVATE_WORD) && desk.sandbox.base_holds("quokka"));
    desk.sandbox.run("export --public").ok().prints("module load").omits(PRIVATE_WORD).omits("quokka");
}

#[test]
fn what_zendesk_itself_passes_on_is_kept() {
    let desk = Desk::new(&Zendesk, "");
    let ticket = desk.state().open(UNKNOWN_ERROR);
    desk.state().touch(ticket).messages[0].author = DeskUser::System;
    desk.sandbox.run("sync").ok().prints("1 new");
    assert_holds(&desk.sandbox.export()[0]["problem"], &["KeyError", "Asker"]);
}

#[test]
fn a_helpdesk_is_made_public_only_after_a_warning() {
    let desk = Desk::new(&Zammad, "");
    let add = format!("source add {} --kind zammad --name open --token-file token --public", desk.service.url);
    desk.sandbox.pipe(&add, "n\n").exits(2).warns("every customer's tickets").warns("nothing was changed");
    desk.sandbox.run(&format!("{add} --yes")).ok().warns("every customer's tickets");
}
