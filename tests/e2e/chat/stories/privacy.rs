//! The base follows what people edit, delete and erase, and strangers and secrets stay out of the bot's replies.

use crate::{
    chat::{
        scene::{FIX, NO_RATE_LIMIT, NOTHING, Scene},
        standin::{
            ASKER, AUTO, BYSTANDER, ChatMessage, DIRECT, FOREIGN, HELPER, PUBLIC, Protocol, STAFF, STRANGER, UNLISTED,
            UserAction,
        },
    },
    model::standin::{Behaviour, ModelServer},
    sandbox::{KNOWN_ERROR, UNKNOWN_ERROR, assert_holds, assert_lacks},
};

on_every_platform!(
    a_model_for_public_text_judges_only_what_stands_in_a_public_channel,
    a_secret_is_not_echoed_and_its_author_is_told,
    a_secret_is_never_pointed_out_in_public_and_names_no_thread,
    only_the_sites_own_community_is_answered,
    edits_and_deletions_reach_the_base,
    what_changed_while_the_bot_was_away_is_followed_too,
    a_member_can_erase_their_posts_and_opt_out,
    staff_can_erase_a_member_by_their_id,
);

fn a_secret_is_not_echoed_and_its_author_is_told(protocol: &'static dyn Protocol) {
    const SECRET: &str = "hunterhunter2";
    let mut scene = Scene::running(protocol);
    let reply = scene.ask(scene.draft(PUBLIC, &format!("{KNOWN_ERROR} password={SECRET}")));
    let warning = scene.private_response(0);
    scene.finish();

    assert_holds(&warning, &["password, token or key"]);
    assert_holds(&reply, &[FIX]);
    for text in [reply, warning.to_string(), scene.output()] {
        assert_lacks(text, &[SECRET]);
    }
    assert!(scene.sandbox.base_holds("mesher"), "the error that was asked about is stored");
    assert!(!scene.sandbox.base_holds(SECRET));
}

fn a_secret_is_never_pointed_out_in_public_and_names_no_thread(protocol: &'static dyn Protocol) {
    let scene = Scene::running(protocol);
    scene.standin.state().refuses_private_messages = true;
    let reply = scene.ask(scene.draft(PUBLIC, &format!("{KNOWN_ERROR} password=hunterhunter2")));
    assert_lacks(reply, &["password", "credentials", "hunter"]);
    // No rule can tell this one from a word.
    scene.ask(scene.draft(PUBLIC, "error: login as tulipbasket was refused"));
    assert!(scene.standin.state().thread_names.iter().all(|name| !name.contains("tulip") && !name.contains("mesher")));

    assert_lacks(scene.press(BYSTANDER, &scene.reply(0).body, "whole"), &["password, token or key"]);
    assert_holds(scene.press(ASKER, &scene.reply(0).body, "whole"), &["password, token or key"]);
}

fn only_the_sites_own_community_is_answered(protocol: &'static dyn Protocol) {
    let mut scene = Scene::running(protocol);
    scene.mention(scene.draft_by(STRANGER, FOREIGN, KNOWN_ERROR));
    scene.bot().says("a question from outside");
    let response = scene.act(STRANGER, FOREIGN, UserAction::Command(KNOWN_ERROR.to_owned()));
    assert_holds(response, &["only in the community that runs me"]);
    assert_holds(scene.act(STRANGER, FOREIGN, UserAction::Command("forget me".to_owned())), &["0 posts"]);
    assert!(scene.finish().is_empty());
    assert!(scene.sandbox.decided_questions().is_empty());
}

fn edits_and_deletions_reach_the_base(protocol: &'static dyn Protocol) {
    let mut scene = Scene::running(protocol);
    let (question, solution) = save_thread(&scene, UNKNOWN_ERROR);
    let aside = scene.store(scene.draft_under(&question, BYSTANDER, "My desk is by the aquarium."));
    scene.mark(ASKER, &solution);
    assert!(scene.sandbox.base_holds("aquarium"));

    scene.edit(&solution, "Write color in the swatch list.");
    scene.wait_until("the edit", || scene.look_up(UNKNOWN_ERROR).to_string().contains("swatch list"));
    scene.delete(&aside);
    scene.wait_until("the deletion", || !scene.sandbox.run("search aquarium").out.contains("swatch"));
    // The thread is stored a moment before it is indexed again.
    scene.wait_until("the rest of it", || scene.look_up(UNKNOWN_ERROR).to_string().contains("swatch list"));

    let errors =
        ["error: tape robot dropped the cartridge", "error: glacier vault is sealed", "error: no lighthouse beacon"];
    let [first, second, third] = errors.map(|error| save_thread(&scene, error));
    scene.delete(&first.0);
    scene.delete(&second.1);
    scene.delete_thread(&third.0);
    scene.wait_until("the deletions", || {
        scene.sandbox.export().iter().filter(|case| case["source"] == protocol.name()).count() == 1
    });
    scene.reply_with("no longer saved");

    // The server's upkeep, which also runs at its start, rewrites the files.
    scene.finish();
    scene.start();
    let traces = ["palette file", "aquarium", "user13", "cartridge"];
    scene.wait_until("the scrub", || traces.iter().all(|text| !scene.sandbox.base_holds(text)));
}

fn what_changed_while_the_bot_was_away_is_followed_too(protocol: &'static dyn Protocol) {
    let mut scene = Scene::running(protocol);
    let (_, edited) = save_thread(&scene, UNKNOWN_ERROR);
    let (_, deleted) = save_thread(&scene, "error: tape robot dropped the cartridge");
    scene.finish();
    scene.edit(&edited, "Write color in the swatch list.");
    scene.delete(&deleted);
    scene.start();
    scene.wait_until("the comparison", || {
        let cases = scene.sandbox.run("export").ok().out;
        cases.contains("swatch list") && !cases.contains("cartridge")
    });
}

fn a_member_can_erase_their_posts_and_opt_out(protocol: &'static dyn Protocol) {
    let mut scene = Scene::new(protocol, NO_RATE_LIMIT);
    scene.configure("direct.staff", "privacy_url = 'https://example.org/privacy'\ndirect.staff");
    scene.start();
    let (_, solution) = save_thread(&scene, UNKNOWN_ERROR);
    assert_holds(scene.ask(scene.draft_by(HELPER, PUBLIC, "forget me")), &["example.org/privacy", "My data"]);
    let stored = scene.press(HELPER, &scene.reply(2).body, "privacy");
    assert_holds(&stored, &["1 post and 1 question"]);
    assert_holds(scene.press(HELPER, &stored, "erase"), &["I have erased 1 post and 1 question"]);
    scene.sandbox.run("export").ok().omits("palette file").omits("user12");
    assert_holds(scene.mark(ASKER, &solution), &["Not saved"]);

    // What they write later is saved as before, until they opt out.
    let error = "error: tape robot dropped the cartridge";
    save_thread(&scene, error);
    assert_holds(scene.press(HELPER, &stored, "optout"), &["1 post", "You have opted out"]);
    assert_lacks(scene.look_up(error), &["palette file"]);
    let (_, later) = scene.ask_and_get_help(PUBLIC, "error: glacier vault is sealed", HELPER, "Thaw it.");
    assert_holds(scene.mark(ASKER, &later), &["Not saved"]);
    let unasked = scene.say(scene.draft_by(HELPER, AUTO, KNOWN_ERROR));
    assert_holds(scene.act(ASKER, AUTO, UserAction::AskAbout(unasked.clone())), &["not to read their messages"]);
    assert_holds(scene.ask(scene.draft_under(&unasked, ASKER, "any idea?")), &["nothing to read"]);
    assert_holds(scene.ask(scene.draft_by(HELPER, PUBLIC, KNOWN_ERROR)), &[FIX]);

    scene.press(HELPER, &scene.act(HELPER, PUBLIC, UserAction::Command("privacy".to_owned())), "optin");
    assert_holds(scene.mark(ASKER, &later), &["Saved"]);
    assert_holds(scene.mark(ASKER, &solution), &["Not saved"]);
    scene.finish();
    assert!(scene.sandbox.decided_questions().iter().all(|question| question["origin"]["message"] != *unasked.id));
}

fn staff_can_erase_a_member_by_their_id(protocol: &'static dyn Protocol) {
    let mut scene = Scene::running(protocol);
    save_thread(&scene, UNKNOWN_ERROR);
    // Somebody else asks about the member's log, and the record of that holds it too.
    let log = scene.say(scene.draft_by(BYSTANDER, PUBLIC, "error: glacier vault is sealed"));
    assert_holds(scene.ask(scene.draft_under(&log, ASKER, "any idea?")), &[NOTHING, "glacier"]);
    scene.finish();
    for member in [HELPER, BYSTANDER] {
        scene.sandbox.run(&format!("forget --author {member} --yes")).ok();
    }
    for text in ["palette file", "user12", "glacier"] {
        assert!(!scene.sandbox.base_holds(text), "{text}");
    }
}

/// Has a thread about `error` saved, which the helper solves. Returns its question and its solution.
fn save_thread(scene: &Scene, error: &str) -> (ChatMessage, ChatMessage) {
    let (question, solution) = scene.ask_and_get_help(PUBLIC, error, HELPER, "Spell it color in the palette file.");
    assert_holds(scene.mark(ASKER, &solution), &["Saved"]);
    (question, solution)
}

fn a_model_for_public_text_judges_only_what_stands_in_a_public_channel(protocol: &'static dyn Protocol) {
    const DOUBTFUL: &str = "My solver dies at start on the compute nodes, and complains of a mesh.";
    let model = ModelServer::start();
    model.behave(Behaviour::Foolish);
    let mut scene = Scene::new(protocol, NO_RATE_LIMIT);
    let configuration = std::fs::read_to_string(scene.sandbox.path("seenit.toml")).unwrap();
    scene.sandbox.write("seenit.toml", format!("{configuration}\n{}trial = false\nrefine = false", model.table()));
    scene.start();
    for channel in [STAFF, UNLISTED, DIRECT] {
        scene.ask(scene.draft(channel, DOUBTFUL));
    }
    scene.act(ASKER, PUBLIC, UserAction::Command(DOUBTFUL.to_owned()));
    assert!(model.take_prompts().is_empty());
    assert_holds(scene.ask(scene.draft(PUBLIC, DOUBTFUL)), &["Seen before", FIX]);
    assert_holds(model.take_prompts().concat(), &[DOUBTFUL, FIX]);
}
