//! What holds on every platform.

use jiff::{SignedDuration, Timestamp};

use super::{
    scene::{PRIVATE_ERROR, Scene, assert_holds, button},
    standin::{ASKER, AUTO, Act, BYSTANDER, DIRECT, Fault, HELPER, PUBLIC, Protocol, SHADOW, STAFF, Said, UNLISTED},
};
use crate::{
    sandbox::{KNOWN_ERROR, Run, UNKNOWN_ERROR, gzip, thread},
    server::SERVE,
};

const FIX: &str = "module load hdf5/1.10";
const NOTHING: &str = "Nothing like it";

macro_rules! on_every_platform {
    ($($story:ident),+ $(,)?) => {$(
        mod $story {
            use crate::chat::{discord::Discord, slack::Slack};

            #[test]
            fn discord() {
                super::$story(&Discord);
            }

            #[test]
            fn slack() {
                super::$story(&Slack::Socket);
            }
        }
    )+};
}

on_every_platform!(
    a_mention_always_gets_a_reply_in_its_thread,
    a_bare_mention_reads_the_thread,
    a_log_that_comes_second_updates_the_reply,
    commands_and_message_actions_answer_privately,
    attachments_are_read_or_said_to_be_unreadable,
    private_cases_stay_out_of_public_places,
    sharing_checks_again,
    a_hostile_fix_fits_and_pings_nobody,
    a_secret_is_not_echoed_and_its_author_is_told,
    it_speaks_unasked_only_with_manners,
    a_marked_solution_is_found_by_the_next_asker,
    votes_are_one_a_person,
    there_is_one_reply_through_redelivery_faults_and_edits,
    there_is_one_reply_through_restarts,
    a_flood_from_one_person_is_told_once,
    a_bad_token_stops_the_bot_with_the_fix,
    the_doctor_finds_what_is_wrong,
);

fn a_mention_always_gets_a_reply_in_its_thread(protocol: &'static dyn Protocol) {
    let scene = Scene::running(protocol);
    scene.say(scene.draft(PUBLIC, KNOWN_ERROR));
    let question = scene.draft(PUBLIC, &format!("help ```{KNOWN_ERROR}```"));
    assert_holds(
        scene.ask(question.clone()),
        &["Seen before", "confirmed", FIX, "that worked", "libhdf5.so.103", "help.example.org/t/101"],
    );
    assert_eq!(scene.reply(0).thread, Some(question.id));
    assert_holds(scene.ask(scene.draft(UNLISTED, UNKNOWN_ERROR)), &[NOTHING, "KeyError: 'colour'", "Add the command"]);
    assert_holds(scene.ask(scene.draft(PUBLIC, "")), &["nothing to read"]);
    assert_eq!(scene.replies().len(), 3);
}

fn a_bare_mention_reads_the_thread(protocol: &'static dyn Protocol) {
    let scene = Scene::running(protocol);
    let opening = scene.say(scene.draft(PUBLIC, "My job dies"));
    scene.say(scene.draft_under(&opening, ASKER, KNOWN_ERROR));
    assert_holds(scene.ask(scene.draft_under(&opening, HELPER, "have we seen this?")), &[FIX]);
}

fn a_log_that_comes_second_updates_the_reply(protocol: &'static dyn Protocol) {
    let scene = Scene::running(protocol);
    let question = scene.draft(PUBLIC, "Nothing launches today");
    assert_holds(scene.ask(question.clone()), &["Add the error message"]);
    scene.say(scene.draft_under(&question, ASKER, KNOWN_ERROR));
    scene.wait("the update", || scene.reply(0).body.to_string().contains(FIX).then_some(()));
    assert_eq!(scene.replies().len(), 1);
}

pub fn commands_and_message_actions_answer_privately(protocol: &'static dyn Protocol) {
    let scene = Scene::running(protocol);
    assert_holds(scene.act(ASKER, PUBLIC, Act::Command(KNOWN_ERROR.to_owned())), &[FIX]);
    protocol.interact(&scene.standin, ASKER, PUBLIC, Act::Command(String::new()));
    scene.wait("the form", || scene.standin.world().forms.first().cloned());
    assert_holds(scene.act(ASKER, PUBLIC, Act::Form(format!("starting\n{KNOWN_ERROR}"))), &[FIX]);
    let question = scene.say(scene.draft(PUBLIC, KNOWN_ERROR));
    let share = button(&scene.act(HELPER, PUBLIC, Act::AskAbout(question.clone())), "share");
    assert!(scene.replies().is_empty());
    assert_holds(scene.act(HELPER, PUBLIC, Act::Press(share.clone())), &["Shared."]);
    assert_holds(scene.act(HELPER, PUBLIC, Act::Press(share)), &["shared already"]);
    assert_eq!((scene.replies().len(), scene.reply(0).thread), (1, Some(question.id)));
    assert_holds(scene.reply(0).body, &[FIX]);
}

fn attachments_are_read_or_said_to_be_unreadable(protocol: &'static dyn Protocol) {
    let scene = Scene::running(protocol);
    // The same server under another name is another host.
    let elsewhere = scene.file("other.log", "text/plain", "x").map(|part| part.replace("127.0.0.1", "localhost"));
    let files = vec![
        scene.file("job.out.gz", "application/gzip", gzip(format!("{}{KNOWN_ERROR}\n", "step done\n".repeat(500)))),
        scene.file("screen.png", "image/png", "x"),
        scene.file("huge.log", "text/plain", vec![b'x'; 26 << 20]),
        elsewhere,
    ];
    let reply = scene.ask(Said { files, ..scene.draft(PUBLIC, "") });
    assert_holds(
        reply,
        &[FIX, "screen.png: it is a picture", "huge.log: it is larger than 25 MiB", "other.log: it is stored outside"],
    );
    assert_eq!(scene.standin.world().downloads.len(), 2);
}

fn private_cases_stay_out_of_public_places(protocol: &'static dyn Protocol) {
    let scene = Scene::running(protocol);
    for channel in [PUBLIC, UNLISTED] {
        assert_holds(scene.ask(scene.draft(channel, PRIVATE_ERROR)), &[NOTHING]);
    }
    assert_holds(scene.act(HELPER, PUBLIC, Act::Command(PRIVATE_ERROR.to_owned())), &[NOTHING]);
    assert_holds(scene.ask(scene.draft(STAFF, PRIVATE_ERROR)), &["flexd"]);
    scene.say(scene.draft(DIRECT, PRIVATE_ERROR));
    assert_holds(scene.reply(3).body, &[NOTHING]);
    scene.say(Said { author: HELPER.to_owned(), ..scene.draft(DIRECT, PRIVATE_ERROR) });
    assert_holds(scene.reply(4).body, &["flexd"]);
}

fn sharing_checks_again(protocol: &'static dyn Protocol) {
    let scene = Scene::running(protocol);
    let share = button(&scene.act(ASKER, PUBLIC, Act::Command(KNOWN_ERROR.to_owned())), "share");
    scene.sandbox.run("source audience forum staff").ok();
    assert_holds(scene.act(ASKER, PUBLIC, Act::Press(share)), &["no longer anything to share"]);
    assert!(scene.replies().is_empty());
}

fn a_hostile_fix_fits_and_pings_nobody(protocol: &'static dyn Protocol) {
    let scene = Scene::running(protocol);
    let error = format!("error: scratch volume refuses snapshots {}", "*_😀".repeat(200));
    let fix = |n: usize| {
        format!(
            "Try way{n} kind{n} sort{n} mode{n} form{n} style{n} as it is, @everyone <!channel> {}\n```\n{}",
            "*_😀 ".repeat(150 * (n % 2)),
            "a ``` b\n".repeat(900)
        )
    };
    let threads: String =
        (0..5).map(|n| thread(&format!("h{n}"), &"[*😀".repeat(300), &[&error, &fix(n), "That worked."])).collect();
    scene.sandbox.write("more.jsonl", threads).run("index more.jsonl --source forum").ok();
    assert_holds(scene.ask(scene.draft(PUBLIC, &error)), &["everyone", "!channel", "3. "]);
    assert_holds(scene.act(ASKER, PUBLIC, Act::Press(button(&scene.reply(0).body, "more"))), &["4. ", "5. "]);
}

fn a_secret_is_not_echoed_and_its_author_is_told(protocol: &'static dyn Protocol) {
    let scene = Scene::running(protocol);
    let reply = scene.ask(scene.draft(PUBLIC, &format!("{KNOWN_ERROR} password=hunterhunter2")));
    assert_holds(&scene.standin.world().private[0], &["password, token or key"]);
    assert!(
        !reply.contains("hunterhunter2")
            && !scene.sandbox.base_holds("hunterhunter2")
            && !scene.output().contains("hunterhunter2")
    );
}

fn it_speaks_unasked_only_with_manners(protocol: &'static dyn Protocol) {
    let scene = Scene::running(protocol);
    let overhear = |said| scene.decision(&scene.say(said));
    assert_holds(overhear(scene.draft(AUTO, UNKNOWN_ERROR)), &["silent: no match"]);
    let unsolved = "Job hangs when it spans two racks\nMy job hangs before the first time step whenever its nodes are in two racks.";
    assert_holds(overhear(scene.draft(AUTO, unsolved)), &["silent: no matching case is solved"]);
    let id = protocol.id_at(Timestamp::now() - SignedDuration::from_hours(1), 1);
    assert_holds(
        overhear(Said { id, ..scene.draft(AUTO, KNOWN_ERROR) }),
        &["silent: the message is more than 10 minutes old"],
    );
    let helped = scene.store(scene.draft(AUTO, KNOWN_ERROR));
    scene.store(scene.draft_under(&helped, HELPER, "On it."));
    protocol.deliver(&scene.standin, &helped);
    assert_holds(scene.decision(&helped), &["silent: another person"]);
    assert_holds(overhear(scene.draft(SHADOW, KNOWN_ERROR)), &["shadowed"]);
    scene.sandbox.run("log").prints("Would have replied").prints("Solver dies at start");
    assert!(scene.replies().is_empty());

    let opening = scene.say(scene.draft(AUTO, "Good morning"));
    assert_holds(overhear(scene.draft_under(&opening, ASKER, KNOWN_ERROR)), &["replied"]);
    assert_holds(
        overhear(scene.draft_under(&opening, BYSTANDER, KNOWN_ERROR)),
        &["silent: this thread has had its reply"],
    );
    assert_eq!(scene.replies().len(), 1);
}

fn a_marked_solution_is_found_by_the_next_asker(protocol: &'static dyn Protocol) {
    let scene = Scene::running(protocol);
    let solve = |channel, text, fix| {
        let opening = scene.draft(channel, text);
        scene.ask(opening.clone());
        (scene.say(scene.draft_under(&opening, HELPER, fix)), opening)
    };
    let (solution, opening) = solve(PUBLIC, UNKNOWN_ERROR, "Spell it color in the palette file.");
    assert_holds(scene.act(BYSTANDER, PUBLIC, Act::MarkSolution(solution.clone())), &["Only the asker"]);
    assert_holds(scene.act(ASKER, PUBLIC, Act::MarkSolution(scene.reply(0))), &["cannot be the solution"]);
    assert_holds(scene.act(ASKER, PUBLIC, Act::MarkSolution(solution)), &["Saved", "anyone"]);
    assert_holds(scene.ask(scene.draft(PUBLIC, UNKNOWN_ERROR)), &["accepted", "palette file", "user12"]);
    assert_holds(scene.ask(scene.draft_under(&opening, ASKER, "")), &[NOTHING]);
    assert!(!scene.sandbox.base_holds("Add the command that you ran"), "the bot's own words are no part of a case");

    let error = "error: tape robot dropped the cartridge";
    assert_holds(
        scene.act(HELPER, UNLISTED, Act::MarkSolution(solve(UNLISTED, error, "Kick it.").0)),
        &["I learn only"],
    );
    assert_holds(
        scene.act(HELPER, STAFF, Act::MarkSolution(solve(STAFF, error, "Reseat the gripper.").0)),
        &["Saved", "staff"],
    );
    assert_holds(scene.ask(scene.draft(PUBLIC, error)), &[NOTHING]);
    assert_holds(scene.ask(scene.draft(STAFF, error)), &["gripper"]);
}

fn votes_are_one_a_person(protocol: &'static dyn Protocol) {
    let scene = Scene::running(protocol);
    scene.ask(scene.draft(PUBLIC, KNOWN_ERROR));
    for (person, kind) in [(ASKER, "not"), (ASKER, "helped"), (ASKER, "helped"), (HELPER, "helped"), (BYSTANDER, "not")]
    {
        assert_holds(scene.act(person, PUBLIC, Act::Press(button(&scene.reply(0).body, kind))), &["Noted"]);
    }
    let case = button(&scene.reply(0).body, "helped");
    scene.sandbox.run(&format!("show {}", case.rsplit(':').next().unwrap())).prints("2 fixed it, 1 not this");
    for person in [ASKER, HELPER] {
        scene.act(person, PUBLIC, Act::Press(button(&scene.reply(0).body, "not")));
    }
    scene.sandbox.pipe("ask --explain", KNOWN_ERROR).prints("may be related").prints("several people said");
}

fn there_is_one_reply_through_redelivery_faults_and_edits(protocol: &'static dyn Protocol) {
    let scene = Scene::running(protocol);
    scene.standin.world().faults.extend([Fault::RateLimit, Fault::LostResponse]);
    let question = scene.say(Said { mentions_bot: true, ..scene.draft(PUBLIC, UNKNOWN_ERROR) });
    protocol.deliver(&scene.standin, &question);
    assert_holds(scene.decision(&question), &["replied"]);

    // Dropped without a close frame.
    scene.standin.world().socket = None;
    let connections = scene.standin.world().connections;
    scene.wait("a new socket", || {
        Some(scene.standin.world())
            .filter(|w| w.socket.is_some() && (connections == 0 || w.connections > connections))
            .map(drop)
    });
    protocol.deliver(&scene.standin, &question);
    let edited = scene
        .standin
        .update(&question.id, |said| (said.text, said.edited) = (KNOWN_ERROR.to_owned(), Some(Timestamp::now())));
    protocol.deliver(&scene.standin, &edited);
    scene.wait("the update", || scene.reply(0).body.to_string().contains(FIX).then_some(()));
    assert_eq!(scene.replies().len(), 1);
}

fn there_is_one_reply_through_restarts(protocol: &'static dyn Protocol) {
    let mut scene = Scene::running(protocol);
    let interrupt = |scene: &mut Scene, fault, stop: fn(&mut Scene)| {
        scene.standin.world().faults.push_back(fault);
        let question = scene.say(Said { mentions_bot: true, ..scene.draft(PUBLIC, KNOWN_ERROR) });
        scene.wait("the post", || {
            Some(scene.standin.world()).filter(|w| w.faults.is_empty() && w.unacknowledged.is_empty()).map(drop)
        });
        stop(scene);
        question
    };
    // Killed before the post is made, and after it is made but before the bot hears so.
    for (fault, replies) in [(Fault::RateLimit, 1), (Fault::Hang, 2)] {
        let question = interrupt(&mut scene, fault, Scene::kill);
        scene.start();
        protocol.deliver(&scene.standin, &question);
        assert_holds(scene.decision(&question), &["replied"]);
        assert_eq!(scene.replies().len(), replies);
    }
    let question = interrupt(&mut scene, Fault::Slow, |scene| assert!(scene.terminate()));
    assert_holds(scene.decision(&question), &["replied"]);
}

fn a_flood_from_one_person_is_told_once(protocol: &'static dyn Protocol) {
    let mut scene = Scene::new(protocol, 1);
    scene.start();
    assert_holds(scene.ask(scene.draft(PUBLIC, KNOWN_ERROR)), &[FIX]);
    assert_holds(scene.ask(scene.draft(PUBLIC, KNOWN_ERROR)), &["ask again in a minute"]);
    assert_holds(
        scene.decision(&scene.say(Said { mentions_bot: true, ..scene.draft(PUBLIC, KNOWN_ERROR) })),
        &["silent", "too often"],
    );
    assert_holds(scene.ask(Said { author: HELPER.to_owned(), ..scene.draft(PUBLIC, KNOWN_ERROR) }), &[FIX]);
}

fn a_bad_token_stops_the_bot_with_the_fix(protocol: &'static dyn Protocol) {
    let scene = Scene::new(protocol, 1);
    let run = Run::of(scene.command(SERVE).envs([("DISCORD_TOKEN", "stale"), ("SLACK_BOT_TOKEN", "stale")]), "");
    assert!(!run.exits(2).warns("refused").warns("token").err.contains("stale"));
    scene.sandbox.run(SERVE).exits(2).warns("_TOKEN is empty or not set");
}

fn the_doctor_finds_what_is_wrong(protocol: &'static dyn Protocol) {
    let scene = Scene::new(protocol, 1);
    scene.sandbox.run("source audience forum staff").ok();
    let run = Run::of(&mut scene.command("doctor"), "")
        .exits(2)
        .prints("token is good")
        .prints("channel 100 (#help) is usable");
    let out = run.prints("channel 100 can see none of your sources").out;
    let problems: Vec<_> = out.lines().filter(|line| line.starts_with("PROBLEM")).collect();
    assert!(problems.len() == 1 && problems[0].contains("channel 400") && !out.contains("200 can see none"), "{out}");
}
