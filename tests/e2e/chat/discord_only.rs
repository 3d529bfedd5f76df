use serde_json::json;

use super::{
    discord::Discord,
    scene::{Scene, assert_holds},
    standin::{ASKER, Act, FORUM, HELPER, PUBLIC, Said},
};
use crate::sandbox::{KNOWN_ERROR, Run, Sandbox};

#[test]
fn a_forum_post_is_its_title_and_the_askers_messages() {
    let scene = Scene::running(&Discord);
    let draft = scene.draft(FORUM, "My job is stuck.");
    let opening = Said { thread: Some(draft.id.clone()), ..draft };
    assert_holds(scene.ask(opening.clone()), &["Job hangs when it spans two racks"]);
    scene.say(Said {
        files: vec![scene.file("message.txt", "text/plain", KNOWN_ERROR)],
        ..scene.draft_under(&opening, ASKER, "")
    });
    scene.wait("the update", || scene.reply(0).body.to_string().contains("module load").then_some(()));
    scene.act(ASKER, FORUM, Act::MarkSolution(scene.say(scene.draft_under(&opening, HELPER, "Load the module."))));
    assert_eq!((scene.replies().len(), scene.standin.world().tags.clone()), (1, json!(["55"])));
    assert!(scene.standin.world().downloads.iter().all(Option::is_none), "files are fetched without the token");
}

#[test]
fn a_bare_mention_as_a_reply_reads_that_message() {
    let scene = Scene::running(&Discord);
    let question = scene.say(scene.draft(PUBLIC, KNOWN_ERROR));
    assert_holds(
        scene.ask(Said { reply_to: Some(question.id), author: HELPER.to_owned(), ..scene.draft(PUBLIC, "") }),
        &["module load"],
    );
}

#[test]
fn a_missing_intent_stops_the_bot_with_the_fix() {
    let scene = Scene::new(&Discord, 1);
    scene.standin.world().intent_is_off = true;
    Run::of(&mut scene.command(crate::server::SERVE), "").exits(2).warns("Message Content Intent is off");
    Run::of(&mut scene.command("doctor"), "").exits(2).prints("Message Content Intent is off");
}

#[test]
fn setting_up_needs_no_network_and_keeps_tokens_out_of_the_configuration() {
    let sandbox = Sandbox::new();
    sandbox.run("init").ok();
    sandbox.run("init").exits(2).warns("exists already");
    sandbox
        .run("setup discord --application-id 42")
        .ok()
        .prints("client_id=42&scope=bot+applications.commands&permissions=309237730304");
    let run =
        sandbox.write("seenit.toml", "[discord]\ntoken = 'hunter'").run("serve").exits(2).warns("{ env = \"NAME\" }");
    assert!(!run.err.contains("hunter"));
}
