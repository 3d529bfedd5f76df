//! `forget`, and questions that expire.

use serde_json::json;
use tantivy::Index;

use crate::{
    helpdesk::{desk::Desk, zammad::Zammad},
    sandbox::{KNOWN_ERROR, Sandbox, thread},
    web::Website,
};

/// The index stores no documents, and its dictionaries are compressed, so each term is looked at.
#[track_caller]
fn assert_gone(sandbox: &Sandbox, words: &[&str]) {
    let index = Index::open_in_dir(sandbox.path("kb/seenit.index")).unwrap();
    let mut terms = String::new();
    for segment in index.reader().unwrap().searcher().segment_readers() {
        assert!(index.schema().fields().all(|(_, field)| !field.is_stored()));
        for (field, _) in index.schema().fields().filter(|(_, field)| field.is_indexed()) {
            let postings = segment.inverted_index(field).unwrap();
            let mut dictionary = postings.terms().stream().unwrap();
            while let Some((term, _)) = dictionary.next() {
                terms += &String::from_utf8_lossy(term);
            }
        }
    }
    for word in words {
        assert!(!sandbox.base_holds(word) && !terms.contains(&word.to_lowercase()), "{word}");
    }
}

fn mail(id: &str, from: &str, answers: &str, subject: &str, body: &str) -> String {
    let reply = if answers.is_empty() { String::new() } else { format!("In-Reply-To: <{answers}>\n") };
    let minute = id.as_bytes()[0] - b'a';
    format!(
        "From x Fri Mar  1 09:00:00 2024\nFrom: {from}\nMessage-ID: <{id}>\n{reply}Date: Fri, 1 Mar 2024 09:0{minute}:00 +0000\nSubject: {subject}\n\n{body}\n\n"
    )
}

#[test]
fn an_author_is_gone_and_stays_gone() {
    let (sandbox, author) = (Sandbox::new(), "Quokka <quokka@example.org>");
    let list = [
        mail("a@list", "asker@example.org", "", "Mesher stops early", KNOWN_ERROR),
        mail("b@quokka.example", author, "a@list", "Re: Mesher stops early", "You need to load wombat first."),
        mail("c@list", "asker@example.org", "b@quokka.example", "Re: Mesher stops early", "That worked."),
        mail("d@quokka.example", author, "", "My numbat crashes", "It says: error: numbat is unwell"),
    ];
    sandbox.write("list.mbox", list.concat()).run("index list.mbox").ok();
    sandbox.run(&format!("curate fix {} --post 1", sandbox.case_of("a@list"))).ok();
    sandbox.run("forget --author nobody --yes").exits(2).warns("nothing by nobody");
    sandbox.run("forget --author quokka").exits(2).warns("Erase 2 posts, 1 whole thread");
    assert!(sandbox.base_holds("wombat"));
    sandbox.pipe("forget --author quokka", "yes\n").ok().prints("Backups");
    let traces = ["Quokka", "quokka", "wombat", "numbat"];
    assert_gone(&sandbox, &traces);

    let later = [
        mail("e@quokka.example", author, "", "Another numbat question", "Hello."),
        mail("f@list", "helper@example.org", "d@quokka.example", "Re: My numbat crashes", "Which one?"),
    ];
    sandbox.write("list.mbox", list.concat() + &later.concat()).run("index list.mbox").ok().prints("0 new, 0 updated");
    assert_gone(&sandbox, &traces);
    assert_eq!(sandbox.ask(KNOWN_ERROR)["matches"][0]["fix"], json!(null));
}

#[test]
fn a_thread_and_its_question_are_gone_while_serving_and_after_a_sync() {
    let desk = Desk::with_history(&Zammad, "poll_seconds = 1");
    let server = desk.serve();
    let ticket = desk.world().open("error: numbat is unwell");
    desk.decides(&server, ticket, "numbat");
    desk.sandbox.run("sync").ok();
    desk.sandbox.run(&format!("forget --thread {ticket} --yes")).ok().prints("1 recorded question");
    assert_gone(&desk.sandbox, &["numbat"]);
    desk.world().touch(ticket);
    let next = desk.world().open(KNOWN_ERROR);
    desk.decides(&server, next, "shadowed");
    desk.sandbox.run("sync --full").ok();
    assert_gone(&desk.sandbox, &["numbat"]);
    assert_eq!(desk.sandbox.export().len(), 2);
}

#[test]
fn a_source_stays_out_until_it_is_allowed_again() {
    let desk = Desk::with_history(&Zammad, "");
    let sandbox = &desk.sandbox;
    sandbox.write("t.jsonl", thread("1", "Kept", &["It stays."])).run("index t.jsonl").ok();
    sandbox.run("forget --thread 1 --yes").exits(2).warns("Choose one with --source");
    sandbox.run("forget --source desk --yes").ok();
    sandbox.run("sync").ok().warns("was erased");
    sandbox.run("index t.jsonl --source desk").exits(2).warns("source allow desk");
    assert_gone(sandbox, &["libhdf5"]);
    sandbox.run("source allow desk").ok();
    sandbox.run("sync").ok().prints("1 new");
    assert_eq!(sandbox.export().len(), 2);
}

#[test]
fn old_questions_expire() {
    let site = Website::with_history();
    site.ask("", "error: numbat is unwell");
    site.server.wait("its record", || site.sandbox.run("log").out.contains("numbat").then_some(()));
    let Website { server, sandbox, .. } = site;
    assert!(server.terminate());
    rusqlite::Connection::open(sandbox.path("kb/seenit.db"))
        .unwrap()
        .execute("UPDATE questions SET asked = asked - 10 * 86400", [])
        .unwrap();
    sandbox.write("seenit.toml", "keep_questions_days = 11").run("log").prints("numbat");
    sandbox.write("seenit.toml", "keep_questions_days = 9").run("log").prints("No bot has had a question");
}

#[test]
fn an_authors_erasure_names_what_remains_and_spares_other_sources() {
    let sandbox = Sandbox::new();
    let replied_by = |author: &str| json!({"id": "1", "posts": [{"id": "1", "body": KNOWN_ERROR}, {"id": "2", "author": author, "body": "Reboot."}]});
    let forum = format!("{}\n{}", replied_by("Quokka"), thread("2", "Thanks", &["I owe this to quokka."]));
    sandbox.write("tickets.jsonl", replied_by("helper").to_string()).run("index tickets.jsonl --source tickets").ok();
    let ticket = sandbox.case_of("1");
    sandbox.run(&format!("curate fix {ticket} --post 1 --by Quokka")).ok();
    sandbox.write("forum.jsonl", forum).run("index forum.jsonl --source forum").ok();
    sandbox.run("forget --author Quokka --yes").ok().prints("taken off 1 correction").prints("forum  2");
    assert!(!sandbox.base_holds("Quokka"));
    sandbox.run(&format!("show {ticket}")).prints("checked by staff");
}
