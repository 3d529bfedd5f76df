//! `refine`: what it changes, what it sends, and what it never asks twice.

use serde_json::json;

use super::{ERROR, FIX, Site, german, standin::Behaviour};
use crate::{
    mock::Fault,
    sandbox::{Sandbox, assert_holds, assert_lacks, thread},
    server::{SERVE, Server},
    web::Website,
};

fn cached_replies(sandbox: &Sandbox) -> usize {
    let database = rusqlite::Connection::open(sandbox.path("kb/seenit.db")).unwrap();
    database.query_one("SELECT count(*) FROM selections", [], |row| row.get::<_, u32>(0)).unwrap() as usize
}

#[test]
fn the_models_choice_is_quoted_and_can_be_undone_and_brought_back() {
    let site = Site::with_threads(&["1"]);
    let by_rules = site.sandbox.export();
    let explain = format!("show {} --explain", site.sandbox.case_of("1"));
    site.sandbox.run(&explain).ok().prints("seenit's rules");
    site.sandbox.run("refine").ok().prints("The model read 1 thread, in 1000 tokens").prints("Changed");
    let by_model = site.sandbox.export();
    let case = &by_model[0];
    assert_eq!(
        [&case["id"], &case["outcome"], &case["chosen_by"]],
        [&by_rules[0]["id"], &json!("confirmed"), &json!("reader")]
    );
    assert_eq!([&case["fix"]["text"], &case["tried"][0]["text"]], [FIX, "Try a larger stack."]);
    site.sandbox.pipe("ask", ERROR).ok().prints(FIX).prints("Danke, damit läuft es.");
    site.sandbox.run(&explain).ok().prints("the language model reader");

    site.sandbox.run("refine --undo").ok().prints("1 thread");
    assert_eq!(site.sandbox.export(), by_rules);
    site.model.take_prompts();
    assert_eq!(site.refine("")["cached"], 1);
    assert_eq!((site.sandbox.export(), site.model.take_prompts().len()), (by_model, 0));
}

#[test]
fn without_the_table_nothing_is_read_and_earlier_choices_stay() {
    let site = Site::with_threads(&["1"]);
    site.refine("");
    // Other rules for logs have every thread distilled again, as an upgrade does.
    site.sandbox.write("seenit.toml", "[logs]\nnoise = ['^licence check']");
    site.sandbox.run("refine").exits(2).warns("no language model is configured");
    assert_eq!(site.outcomes(), ["confirmed"]);
    site.sandbox.run("refine --undo").ok();
    assert_ne!(site.outcomes(), ["confirmed"]);
}

#[test]
fn only_a_thread_with_other_words_or_another_model_is_asked_about_again() {
    let site = Site::with_threads(&["1", "2"]);
    assert_eq!(site.refine("")["read"], 2);
    site.model.take_prompts();
    let tagged = german("1").replacen('{', r#"{"tags": ["memory"], "#, 1);
    site.index(&tagged, "--source forum");
    site.configure("audience = 'staff'\ntrial = false\n[logs]\nnoise = ['^licence check']");
    assert_eq!(site.outcomes(), ["confirmed", "confirmed"]);
    assert_eq!((&site.refine("")["cached"], site.model.take_prompts().len()), (&json!(2), 0));

    site.index(&german("2").replace("Danke, damit läuft es.", "Nein."), "--source forum");
    assert!(site.sandbox.export()[1]["chosen_by"].is_null());
    assert_eq!(site.refine("")["read"], 1);
    assert_eq!(
        (site.outcomes(), cached_replies(&site.sandbox)),
        (vec!["confirmed".to_owned(), "suggested".to_owned()], 2)
    );

    let table = site.model.table().replace("reader", "other");
    site.sandbox.write("seenit.toml", format!("{table}trial = false"));
    assert_eq!(site.refine("")["read"], 2);
    assert_eq!(site.sandbox.export()[0]["chosen_by"], "other");
}

#[test]
fn a_dry_run_counts_tokens_and_sends_nothing() {
    let site = Site::with_threads(&["1", "2"]);
    site.configure("");
    let before = site.sandbox.export();
    let counts = site.refine(" --dry-run");
    assert_eq!(counts["read"], 2);
    assert!((1200..2400).contains(&counts["tokens"].as_u64().unwrap()), "{counts}");
    assert_eq!(
        (site.refine(" --dry-run"), site.sandbox.export(), site.model.take_prompts().len()),
        (counts, before, 0)
    );
}

#[test]
fn a_run_keeps_to_its_budgets_and_to_the_calls_at_once() {
    let ids: Vec<String> = (0..16).map(|id| id.to_string()).collect();
    let site = Site::with_threads(&ids.iter().map(String::as_str).collect::<Vec<_>>());
    site.configure("trial = false\ncalls_at_once = 2\nreply_tokens = 200\ntokens_per_day = 9500");
    assert_eq!(site.refine(" --limit 2")["read"], 2);
    let counts = site.refine(" --budget 3500");
    assert_eq!([&counts["read"], &counts["tokens"], &counts["left"]], [3, 3000, 11]);
    site.sandbox.run("refine").ok().prints("read 4 threads").prints("tokens_per_day");
    assert_eq!(site.refine("")["read"], 0);
    assert!(site.model.most_calls_at_once() <= 2);
}

#[test]
fn cases_that_were_shown_or_recur_go_first() {
    let site = Site::with_threads(&[]);
    let with_error = |id: &str, error: &str| german(id).replace(ERROR, error);
    let shown_error = "error: licence daemon rejected the checkout";
    let threads = [
        with_error("rare", "error: mesh file is truncated"),
        german("a"),
        german("b"),
        with_error("shown", shown_error),
    ];
    site.index(&threads.concat(), "--source forum --public");
    site.configure("trial = false\nrefine = false\ncalls_at_once = 1");
    let website = Website::start(site.sandbox);
    assert_eq!(website.ask("", shown_error)["matches"][0]["thread"], "shown");
    website.wait_for_questions(1);
    website.sandbox.run("refine").ok();
    let id_in =
        |prompt: &String| prompt.split_once("Solver dies at start (").unwrap().1.split_once(')').unwrap().0.to_owned();
    assert_eq!(site.model.take_prompts().iter().map(id_in).collect::<Vec<_>>(), ["shown", "a", "b", "rare"]);
}

#[test]
fn a_run_holds_no_write_lock_and_goes_on_after_a_kill() {
    let site = Site::with_threads(&["1", "2", "3"]);
    site.configure("trial = false\ncalls_at_once = 1");
    site.model.mock.plan([None, None, Some(Fault::Stalled)]);
    let run = Server::spawn(&site.sandbox, &mut site.sandbox.command("refine"));
    run.wait_until("the third call", || site.model.mock.has_carried_out_plan());
    site.index(&thread("4", "No reply", &["Anybody?"]), "--source forum");
    site.sandbox.run("refine").exits(2).warns("another process");
    drop(run);

    site.model.take_prompts();
    assert_eq!(site.refine("")["read"], 1);
    assert_eq!(site.outcomes(), ["confirmed", "confirmed", "confirmed", "unresolved"]);
    assert_eq!(site.model.take_prompts().len(), 1);
}

#[test]
fn what_staff_corrected_is_left_alone() {
    let site = Site::with_threads(&["1", "2"]);
    site.sandbox.run(&format!("curate fix {} --post 1", site.sandbox.case_of("1"))).ok();
    assert_eq!(site.refine("")["read"], 1);
    site.sandbox.run(&format!("curate fix {} --post 1", site.sandbox.case_of("2"))).ok();
    site.sandbox.run(&format!("show {} --explain", site.sandbox.case_of("2"))).ok().prints("staff for the fix");
    for flags in ["", " --undo"] {
        site.refine(flags);
        assert!(site.sandbox.export().iter().all(|case| case["fix"]["post"] == 1 && case["outcome"] == "accepted"));
    }
}

#[test]
fn a_thread_that_the_server_fails_on_blocks_no_other() {
    let site = Site::with_threads(&["1", "2"]);
    site.configure("trial = false\ncalls_at_once = 1");
    site.model.behave(Behaviour::Broken);
    site.sandbox.run("refine --limit 1").warns("its limit");
    let failed = site.model.take_prompts().remove(0);
    site.model.behave(Behaviour::Sensible);
    assert_eq!(site.refine(" --limit 1")["read"], 1);
    assert_ne!(site.model.take_prompts(), [failed]);
}

#[test]
fn only_redacted_text_is_sent_and_only_public_text_unless_the_model_is_for_staff() {
    let site = Site::with_threads(&[]);
    let mut noted: serde_json::Value = serde_json::from_str(&german("noted")).unwrap();
    let details = "Ask ann.lee@example.org, see /home/annlee/run.sh and use password=Xk29vLq8zTw4";
    let posts = noted["posts"].as_array_mut().unwrap();
    posts.insert(1, json!({"author": "ann.lee@example.org", "body": details}));
    posts.insert(1, json!({"author": "agent", "body": "The discount is zanzibar.", "internal": true}));
    site.index(&noted.to_string(), "--source forum --public");
    site.index(&german("ticket"), "--source tickets");

    site.configure("trial = false");
    site.sandbox.run("refine --source tickets").exits(2).warns("is for staff");
    assert_eq!(site.refine("")["withheld"], 1);
    let [public] = &site.model.take_prompts()[..] else { panic!("there is not exactly one prompt") };
    assert_lacks(public, &["zanzibar", "(ticket)", "ann.lee", "annlee", "Xk29vLq8zTw4"]);
    let show_public = format!("show {} --json --public", site.sandbox.case_of("noted"));
    let public_case = site.sandbox.run(&show_public).ok().json();
    assert_eq!(public_case["fix"]["text"], FIX);

    site.configure("trial = false\naudience = 'staff'");
    site.refine("");
    let prompts = site.model.take_prompts().concat();
    assert_holds(&prompts, &["zanzibar", "(ticket)"]);
    assert_lacks(&prompts, &["ann.lee", "annlee", "Xk29vLq8zTw4"]);
    assert_eq!(site.sandbox.run(&show_public).ok().json(), public_case);
    assert_eq!(site.outcomes(), ["confirmed", "confirmed"]);
}

#[test]
fn forget_erases_the_cache_too() {
    let site = Site::with_threads(&["1", "2"]);
    site.refine("");
    site.sandbox.run("forget --thread 1 --source forum --yes").ok();
    assert_eq!(cached_replies(&site.sandbox), 1);
    site.sandbox.run("forget --author helper --yes").ok();
    assert_eq!(cached_replies(&site.sandbox), 0);
    assert!(!site.sandbox.base_holds("SHM_SIZE"));
}

#[test]
fn serve_has_threads_read_in_the_background_until_that_is_undone() {
    let site = Site::with_threads(&["1"]);
    let server = Server::spawn(&site.sandbox, &mut site.sandbox.command(SERVE));
    server.says("the language model has read 1 threads");
    site.index(&german("2"), "--source forum");
    server.wait_until("the new thread", || site.outcomes() == ["confirmed", "confirmed"]);
    assert!(server.terminate());

    site.refine(" --undo");
    let server = Server::spawn(&site.sandbox, &mut site.sandbox.command(SERVE));
    server.says("its reading was undone");
    assert!(server.terminate());
    assert!(site.sandbox.export().iter().all(|case| case["chosen_by"].is_null()));
}
