use serde_json::json;

use crate::{
    chat::{
        discord::Discord,
        scene::{PRIVATE_ERROR, Scene},
        standin::{AUTO, DIRECT, PUBLIC, STAFF},
    },
    helpdesk::{desk::Desk, zammad::Zammad},
    sandbox::{KNOWN_ERROR, Sandbox, assert_holds, thread},
    web::outcome,
};

#[test]
fn no_surface_shows_what_does_not_belong_there() {
    // Words of a private case, of an internal note and of a notice for staff, and a token.
    const FOR_STAFF: [&str; 3] = ["flexd", "zanzibar", "timbuktu"];
    const TOKEN: &str = "hunterhunter2";
    let (mut scene, desk) =
        (Scene::new(&Discord, 100), Desk::new(&Zammad, "mode = 'auto'\npoll_seconds = 1\nconfidence = 0.6"));
    let noted = json!({"id": "noted", "title": "Quota", "posts": [
        {"author": "asker", "body": format!("error: quota daemon is asleep\nI log in with password={TOKEN}")},
        {"author": "helper", "body": "You need to wake it on zanzibar.", "internal": true, "accepted": true},
    ]});
    let read = |sandbox: &Sandbox| std::fs::read_to_string(sandbox.path("seenit.toml")).unwrap();
    let web = "[web.tokens]\nstaff = { token.file = 'staff', audience = 'staff' }";
    let configuration =
        format!("{}\n{}\n{web}", read(&scene.sandbox), read(&desk.sandbox).replace("starter = false", ""));
    scene
        .sandbox
        .write("seenit.toml", configuration)
        .write("token", crate::helpdesk::desk::TOKEN)
        .write("staff", "a-token-for-the-staff");
    scene.sandbox.write("noted.jsonl", noted.to_string()).run("index noted.jsonl --source forum").ok();
    scene.sandbox.pipe("notice pin Ask~in~timbuktu. --log - --until 1d", KNOWN_ERROR).ok();
    scene.start();
    scene.wait("the helpdesk", || scene.output().contains("watching for new tickets").then_some(()));

    let url = scene.output().split_once("the API are at ").unwrap().1.lines().next().unwrap().to_owned();
    let client = reqwest::blocking::Client::new();
    let (mut public, mut staff, mut notes) = (String::new(), String::new(), String::new());
    for error in [PRIVATE_ERROR, "error: quota daemon is asleep", KNOWN_ERROR] {
        let log = format!("{error}\nexport API_PASSWORD={TOKEN}");
        public.extend([PUBLIC, AUTO, DIRECT].map(|channel| scene.ask(scene.draft(channel, &log))));
        staff += &scene.ask(scene.draft(STAFF, &log));
        let ticket = desk.world().open(&format!("{error}. I log in with password={TOKEN}"));
        let note = scene.wait("a note", || desk.notes(ticket).pop());
        assert!(note.is_internal);
        notes += &note.text;
        for request in
            [client.post(format!("{url}/v1/ask?all=true")).body(log.clone()), client.post(&url).form(&[("log", &log)])]
        {
            public += &outcome(request.try_clone().unwrap()).1;
            staff += &outcome(request.bearer_auth("a-token-for-the-staff")).1;
        }
    }
    let cases = ["9", "noted"].map(|thread| scene.sandbox.case_of(thread));
    let of_cases = cases.iter().flat_map(|id| [format!("/cases/{id}"), format!("/v1/cases/{id}")]);
    let others = [
        "/v1/threads/forum/noted",
        "/v1/threads/tickets/9",
        "/search",
        "/search?q=daemon",
        "/review",
        "/report",
        "/metrics",
        "/healthz",
    ];
    for path in of_cases.chain(others.map(str::to_owned)) {
        public += &outcome(client.get(format!("{url}{path}"))).1;
        staff += &outcome(client.get(format!("{url}{path}")).bearer_auth("a-token-for-the-staff")).1;
    }
    public += &scene.sandbox.run("export --public").ok().out;
    public += &scene.output();
    staff.extend(
        ["report", "report --json", "review", "log --json", "export"]
            .map(|command| scene.sandbox.run(command).ok().out),
    );

    [&staff, &notes].iter().for_each(|shown| assert_holds(shown, &FOR_STAFF));
    assert_holds(&public, &["module load hdf5", "seenit_"]);
    FOR_STAFF.iter().chain(&["No licence"]).for_each(|word| assert!(!public.contains(word), "{word}"));
    assert!([public, staff, notes].iter().all(|shown| !shown.contains(TOKEN)) && !scene.sandbox.base_holds(TOKEN));
}

#[test]
fn a_secret_is_neither_stored_nor_echoed() {
    let sandbox = Sandbox::new();
    let log = "error: login failed with password=hunterhunter2";
    sandbox
        .write("t.jsonl", thread("1", log, &[log, "Try --password hunterhunter2 instead."]))
        .run("index t.jsonl")
        .ok();
    assert!(sandbox.base_holds("login failed") && !sandbox.base_holds("hunterhunter2"));
    for command in ["ask", "ask --json", "signatures", "signatures --each-line"] {
        assert!(!sandbox.pipe(command, log).prints("login failed").out.contains("hunterhunter2"), "{command}");
    }
}

#[test]
fn adding_files_never_changes_an_audience() {
    let sandbox = Sandbox::with_history();
    sandbox.run("index history.jsonl --public").exits(2).warns("seenit source audience local public");
    sandbox.run("status").prints("local (staff)");
    sandbox.run("index history.jsonl --source forum --public").ok();
    sandbox.run("index history.jsonl --source forum").ok().prints("forum (public)");
    sandbox.run("source audience local public").ok();
    sandbox.run("index history.jsonl").exits(2).warns("the source local is public");
}

#[cfg(unix)]
#[test]
fn a_base_is_private_even_in_a_folder_that_is_not() {
    use std::os::unix::fs::MetadataExt;
    let sandbox = Sandbox::new();
    sandbox.write("kb/notes", "").write("t.jsonl", thread("1", "", &["x"])).run("index t.jsonl").ok();
    assert_eq!(
        ["kb/seenit.db", "kb/seenit.index"].map(|name| sandbox.path(name).metadata().unwrap().mode() & 0o77),
        [0, 0]
    );
}
