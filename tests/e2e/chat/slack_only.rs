use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::{
    scene::{Scene, assert_holds},
    slack::{SIGNING_SECRET, Slack, signed},
    standin::PUBLIC,
    stories,
};
use crate::sandbox::{KNOWN_ERROR, Sandbox};

#[test]
fn interactions_work_over_the_events_api_too() {
    stories::commands_and_message_actions_answer_privately(&Slack::Http);
}

#[test]
fn only_a_fresh_and_true_signature_is_accepted() {
    let scene = Scene::running(&Slack::Http);
    let url = scene.standin.world().events_url.clone().unwrap();
    let send = |secret, age| {
        let (body, time) = (
            json!({"type": "url_verification", "challenge": "echo"}),
            Timestamp::now() - SignedDuration::from_mins(age),
        );
        scene.standin.runtime.block_on(async {
            let response = signed(&url, secret, time, body.to_string()).await.unwrap();
            format!("{} {}", response.status().as_u16(), response.text().await.unwrap())
        })
    };
    assert_eq!([send(SIGNING_SECRET, 0), send("forged", 0), send(SIGNING_SECRET, 6)], ["200 echo", "401 ", "401 "]);
    assert_holds(scene.ask(scene.draft(PUBLIC, KNOWN_ERROR)), &["module load"]);
}

#[test]
fn the_manifest_follows_the_way_of_delivery() {
    let settings = |arguments| Sandbox::new().run(arguments).ok().json()["settings"].take();
    assert_eq!(settings("setup slack")["socket_mode_enabled"], true);
    assert_eq!(
        settings("setup slack --public-url https://bot.example.org/")["interactivity"]["request_url"],
        "https://bot.example.org/slack/events"
    );
}

#[test]
fn a_socket_that_slack_is_about_to_close_is_served_until_then() {
    let scene = Scene::running(&Slack::Socket);
    let old = scene.standin.world().socket.clone().unwrap();
    scene.standin.send(&json!({"type": "disconnect", "reason": "warning"}));
    scene.wait("a new socket", || scene.standin.world().socket.clone().filter(|new| !new.same_channel(&old)));
    let new = scene.standin.world().socket.replace(old);
    assert_holds(scene.ask(scene.draft(PUBLIC, KNOWN_ERROR)), &["module load"]);
    scene.standin.world().socket = new;
    assert_holds(scene.ask(scene.draft(PUBLIC, KNOWN_ERROR)), &["module load"]);
}
