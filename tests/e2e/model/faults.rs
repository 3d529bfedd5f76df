//! A model that is slow, down, limited, sloppy or weak must do no harm.

use super::{DOUBTFUL, Site, german, standin::Behaviour};
use crate::{mock::Fault, sandbox::Run};

#[test]
fn a_server_that_bends_the_protocol_is_understood() {
    for behaviour in [Behaviour::StreamsUnasked, Behaviour::IgnoresSchema, Behaviour::RefusesSchema] {
        let site = Site::with_threads(&["1"]);
        site.model.behave(behaviour);
        site.refine("");
        assert_eq!(site.outcomes(), ["confirmed"], "{behaviour:?}");
        assert_eq!(site.sandbox.ask(DOUBTFUL)["verdict"], "match", "{behaviour:?}");
    }
}

#[test]
fn an_unusable_reply_changes_nothing_and_is_asked_for_again_only_on_request() {
    for (behaviour, cause) in
        [(Behaviour::NamesWhatDoesNotExist, "does not exist"), (Behaviour::WritesItsOwnFix, "the form")]
    {
        let site = Site::with_threads(&["1"]);
        let before = site.sandbox.export();
        site.model.behave(behaviour);
        site.sandbox.run("refine").ok().prints("Unusable").prints(cause).omits("Reinstall");
        assert_eq!(site.sandbox.export(), before);
        site.model.behave(Behaviour::Sensible);
        assert_eq!(site.refine("")["queued"], 0);
        site.refine(" --retry");
        assert_eq!(site.outcomes(), ["confirmed"]);
    }
}

#[test]
fn a_rate_limit_and_a_slow_call_are_retried() {
    let site = Site::with_threads(&["1"]);
    site.configure("trial = false\ntimeout_seconds = 2");
    site.model.mock.plan([Some(Fault::RateLimited), Some(Fault::Stalled)]);
    site.refine("");
    assert_eq!(site.outcomes(), ["confirmed"]);
}

#[test]
fn a_server_that_fails_ends_the_run_and_loses_no_thread() {
    let ids: Vec<String> = (0..20).map(|id| id.to_string()).collect();
    let site = Site::with_threads(&ids.iter().map(String::as_str).collect::<Vec<_>>());
    site.model.mock.plan([Some(Fault::Forbidden); 20]);
    site.sandbox.run("refine").exits(2).warns("the model cannot be used").prints("20 threads for a later run");
    assert!(site.model.take_prompts().len() < 10);
    site.model.mock.plan([]);
    assert_eq!(site.refine("")["read"], 20);
}

#[test]
fn a_server_that_is_down_is_named_and_leaves_the_answer_as_it_is() {
    let Site { sandbox, model } = Site::with_threads(&["1"]);
    // Nothing ever accepts on this port, and no other test can take it.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let table = model.table().replace(&model.mock.url, &format!("http://{}", closed.local_addr().unwrap()));
    sandbox.write("seenit.toml", format!("starter = false\n{table}audience = 'staff'"));
    sandbox.run("refine").exits(2).warns("cannot be reached");
    let answer = sandbox.pipe("ask --json", DOUBTFUL).warns("has not judged").answer();
    assert_eq!(answer, sandbox.pipe("ask --json --no-model", DOUBTFUL).answer());
}

#[test]
fn on_any_failure_the_answer_is_the_one_without_a_model() {
    let site = Site::with_threads(&["1"]);
    site.configure("audience = 'staff'\ntrial = false\njudge_seconds.terminal = 1");
    let plain = site.sandbox.pipe("ask --json --no-model", DOUBTFUL).answer();
    let check = |cause: &str| assert_eq!(site.sandbox.pipe("ask --json", DOUBTFUL).warns(cause).answer(), plain);
    for (fault, cause) in [(Fault::Stalled, "within 1 s"), (Fault::RateLimited, "rate limit")] {
        site.model.mock.plan([Some(fault)]);
        check(cause);
    }
    site.model.behave(Behaviour::Trickles);
    check("within 1 s");
    site.configure("audience = 'staff'\ntrial = false");
    for (behaviour, cause) in [
        (Behaviour::Broken, "500"),
        (Behaviour::NamesWhatDoesNotExist, "does not exist"),
        (Behaviour::WritesItsOwnFix, "the form"),
    ] {
        site.model.behave(behaviour);
        check(cause);
    }
}

#[test]
fn a_case_that_is_retired_while_the_model_thinks_is_not_shown() {
    let site = Site::with_threads(&["1"]);
    site.configure("audience = 'staff'\ntrial = false\njudge_seconds.terminal = 5");
    let case = site.sandbox.case_of("1");
    site.model.mock.plan([Some(Fault::Stalled)]);
    std::thread::scope(|scope| {
        let asking = scope.spawn(|| site.sandbox.pipe("ask --json", DOUBTFUL).answer());
        while !site.model.mock.has_carried_out_plan() && !asking.is_finished() {
            std::thread::yield_now();
        }
        site.sandbox.run(&format!("curate retire {case} --reason outdated")).ok();
        assert!(!asking.join().unwrap().to_string().contains(&case));
    });
}

#[test]
fn askers_stop_waiting_for_a_model_that_keeps_failing() {
    let site = Site::with_threads(&["1"]);
    site.model.behave(Behaviour::Broken);
    let batch = format!("{}\n", serde_json::json!({"text": DOUBTFUL})).repeat(10);
    assert_eq!(site.sandbox.write("batch", batch).run("ask --batch batch --json").ok().json_lines().len(), 10);
    assert_eq!(site.model.take_prompts().len(), 3);
}

#[test]
fn a_prompt_that_the_server_finds_too_long_is_halved() {
    let site = Site::with_threads(&[]);
    let chatter = "We have looked at that again on the other nodes. ".repeat(59);
    site.index(
        &german("1").replace("Das ändert nichts.", &chatter).replace("Try a larger stack.", &chatter),
        "--source forum --public",
    );
    site.model.behave(Behaviour::RefusesAbove(7000));
    site.refine("");
    assert_eq!((site.outcomes(), site.model.take_prompts().len()), (vec!["confirmed".to_owned()], 2));
}

#[test]
fn a_model_that_talks_nonsense_in_good_form_is_not_used_until_it_passes_its_trial() {
    let site = Site::with_threads(&["1"]);
    site.configure("audience = 'staff'");
    site.model.behave(Behaviour::Foolish);
    let before = site.sandbox.export();
    site.sandbox.run("refine").exits(2).warns("too weak");
    assert_eq!(site.sandbox.pipe("ask --json", DOUBTFUL).warns("too weak").answer()["verdict"], "related");
    site.sandbox.run("doctor").exits(2).prints("PROBLEM").prints("too weak");
    assert_eq!(site.sandbox.export(), before);
    assert!(!site.model.take_prompts().concat().contains("SHM_SIZE"));

    site.model.behave(Behaviour::Sensible);
    site.sandbox.run("doctor").ok().prints("read 6 of 6").prints("judged 2 of 2");
    site.model.take_prompts();
    site.refine("");
    assert_eq!((site.outcomes(), site.model.take_prompts().len()), (vec!["confirmed".to_owned()], 1));
    assert_eq!(site.sandbox.ask(DOUBTFUL)["verdict"], "match");
}

#[test]
fn doctor_names_a_short_context_a_wrong_address_and_a_missing_token() {
    let site = Site::with_threads(&["1"]);
    let problem = |run: Run| run.exits(2).json().as_array().unwrap()[0]["text"].as_str().unwrap().to_owned();
    site.model.behave(Behaviour::TruncatesTo(16_000));
    assert!(problem(site.sandbox.run("doctor --json")).contains("lost the start"));
    site.model.behave(Behaviour::RefusesAbove(16_000));
    assert!(problem(site.sandbox.run("doctor --json")).contains("Lower `context_tokens`"));
    site.configure(
        "audience = 'staff'\ncontext_tokens = 4096\ntoken.env = 'MODEL_TOKEN'\nrequest.reasoning_effort = 'none'",
    );
    assert!(problem(site.sandbox.run("doctor --json")).contains("MODEL_TOKEN"));
    site.model.mock.take_calls();
    Run::of(site.sandbox.command("doctor").env("MODEL_TOKEN", "sesame"), "").ok();
    let call = site.model.mock.take_calls().remove(0);
    assert_eq!((call.header("authorization"), call.body["reasoning_effort"].as_str()), ("Bearer sesame", Some("none")));

    site.sandbox.write("seenit.toml", site.model.table().replace("/v1", ""));
    assert!(problem(site.sandbox.run("doctor --json")).contains("ends in /v1"));
    site.configure("context_tokens = 100");
    site.sandbox.run("doctor").exits(2).warns("context_tokens");
}
