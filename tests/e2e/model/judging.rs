//! A doubtful answer is judged, on each surface, and only with text that the model may see.

use super::{DOUBTFUL, ERROR, Site, standin::Behaviour};
use crate::{
    mock::Fault,
    sandbox::{assert_holds, assert_lacks},
    web::Website,
};

#[test]
fn a_doubtful_answer_follows_the_models_rating() {
    let site = Site::with_threads(&["1"]);
    assert_eq!(site.sandbox.pipe("ask --json --no-model", DOUBTFUL).answer()["verdict"], "related");
    assert!(site.model.take_prompts().is_empty());
    let answer = site.sandbox.ask(DOUBTFUL);
    assert_eq!([&answer["verdict"], &answer["matches"][0]["rating"]], ["match", "same"]);
    site.sandbox.pipe("ask", DOUBTFUL).ok().prints("Seen before").prints("language model");

    site.model.behave(Behaviour::Dismissive);
    site.sandbox
        .pipe("ask --explain", DOUBTFUL)
        .exits(1)
        .prints("Nothing like it")
        .prints("a language model takes none");
    assert_eq!(site.sandbox.pipe("ask --json --all", DOUBTFUL).answer()["matches"][0]["rating"], "no");
}

#[test]
fn a_sure_answer_and_a_search_with_hits_are_not_judged() {
    let site = Site::with_threads(&["1"]);
    assert_eq!(site.sandbox.ask(ERROR)["verdict"], "match");
    site.sandbox.run("search larger stack").ok();
    assert!(site.model.take_prompts().is_empty());
}

#[test]
fn other_words_find_a_case_for_a_question_without_a_log_and_are_never_shown() {
    let site = Site::with_threads(&["1"]);
    let question = "Speichersegment zu klein?";
    site.sandbox.pipe("ask --no-model", question).exits(1);
    site.sandbox.pipe("ask --json --explain", question).ok().prints("found by other words").omits("zanzibar");
    assert!(!site.sandbox.base_holds("zanzibar"));
}

#[test]
fn a_question_is_redacted_and_is_not_sent_to_a_model_for_public_text() {
    let site = Site::with_threads(&["1"]);
    let question = format!("{DOUBTFUL}\nI am ann.lee@example.org, password=Xk29vLq8zTw4");
    site.sandbox.ask(&question);
    assert_lacks(site.model.take_prompts().concat(), &["ann.lee", "Xk29vLq8zTw4"]);
    site.configure("trial = false\nrefine = false");
    site.sandbox.ask(&question);
    let website = Website::start(site.sandbox);
    website.ask("", &question);
    assert!(site.model.take_prompts().is_empty());
}

#[test]
fn the_api_and_an_answers_page_are_judged_within_the_callers_scope() {
    let site = Site::with_threads(&["1"]);
    site.index(&super::german("private"), "--source tickets");
    site.configure("audience = 'staff'\ntrial = false\nrefine = false\njudge_seconds.web = 60");
    let website = Website::start(site.sandbox);
    assert_eq!(website.ask("", DOUBTFUL)["verdict"], "match");
    assert_lacks(site.model.take_prompts().concat(), &["(private)"]);
    let (_, unjudged) = website.send("", "POST /v1/ask?no_model=true", DOUBTFUL);
    assert_holds(unjudged, &["\"related\""]);

    // The page keeps the verdict that the asker got, also when the model is gone.
    let page = website.paste("", DOUBTFUL);
    site.model.behave(Behaviour::Broken);
    let website = website.restart();
    site.model.take_prompts();
    assert_holds(website.get("", &page), &["Seen before", "takes it for the same problem"]);
    assert!(site.model.take_prompts().is_empty());
}

#[test]
fn questions_that_wait_for_the_model_keep_no_other_waiting() {
    const CALLS: usize = 8;
    let site = Site::with_threads(&["1"]);
    site.configure(&format!(
        "audience = 'staff'\ntrial = false\nrefine = false\njudge_seconds.web = 255\ncalls_at_once = {CALLS}"
    ));
    let website = Website::start(site.sandbox);
    site.model.mock.plan([Some(Fault::Stalled); CALLS]);
    for _ in 0..CALLS {
        let request = website.request("", "POST /v1/ask").body(DOUBTFUL);
        std::thread::spawn(move || request.send());
    }
    website.server.wait_until("all calls to be in use", || site.model.mock.has_carried_out_plan());
    assert_eq!(website.ask("", DOUBTFUL)["verdict"], "related");
    assert_eq!(site.model.take_prompts().len(), CALLS);
}
