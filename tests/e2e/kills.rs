//! `kill -9` at 100 seeded moments: 40 of `index`, 30 of `sync` and 30 of `serve`.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::{
    helpdesk::{desk::Desk, zammad::Zammad},
    sandbox::{Sandbox, thread},
    server::Server,
    web::Website,
};

const KILLS_IN_A_ROW: usize = 2;

fn numbered(number: usize) -> String {
    let error = format!("error: module number{number} is not loaded");
    thread(
        &number.to_string(),
        "It fails",
        &[&error, &format!("Run `module load number{number}` first."), "That worked."],
    )
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// Kills `command` somewhere within the time that it takes, and then lets it finish.
fn kill_and_finish(sandbox: &Sandbox, command: &str, takes: Duration, random: &mut fastrand::Rng) -> Vec<Value> {
    for _ in 0..KILLS_IN_A_ROW {
        let running = Server::spawn(sandbox, &mut sandbox.command(command));
        std::thread::sleep(takes.mul_f64(random.f64()));
        drop(running);
        if sandbox.path("kb").exists() {
            sandbox.run("status").ok();
        }
    }
    sandbox.run(command).ok();
    searchable_cases(sandbox)
}

fn searchable_cases(sandbox: &Sandbox) -> Vec<Value> {
    let (cases, found) = (sandbox.export(), sandbox.run("search --json --all --no-starter --limit 99 module").json());
    assert_eq!(found["matches"].as_array().unwrap().len(), cases.len());
    cases
}

#[test]
fn index_is_killed() {
    let site = |has_base: bool| {
        let sandbox = Sandbox::new();
        sandbox.write("all.jsonl", (0..40).map(numbered).collect::<String>());
        if has_base {
            sandbox
                .write("old.jsonl", thread("0", "Older", &["The module is missing."]) + &numbered(1))
                .run("index old.jsonl")
                .ok();
        }
        sandbox
    };
    let (calm, mut random) = (site(false), fastrand::Rng::with_seed(1));
    let takes = timed(|| drop(calm.run("index all.jsonl").ok()));
    let cases = calm.export();
    for round in 0..40 / KILLS_IN_A_ROW {
        assert_eq!(kill_and_finish(&site(round % 2 == 1), "index all.jsonl", takes, &mut random), cases);
    }
}

#[test]
fn sync_is_killed() {
    let (desk, mut random) = (Desk::new(&Zammad, ""), fastrand::Rng::with_seed(2));
    (0..12).for_each(|number| {
        _ = desk.world().solved(&format!("error: module number{number} is not loaded"), "Load it first.")
    });
    let takes = timed(|| drop(desk.sandbox.run("sync").ok()));
    let cases = desk.sandbox.export();
    for _ in 0..30 / KILLS_IN_A_ROW {
        std::fs::remove_dir_all(desk.sandbox.path("kb")).unwrap();
        assert_eq!(kill_and_finish(&desk.sandbox, "sync", takes, &mut random), cases);
    }
}

#[test]
fn serve_is_killed() {
    let (mut sandbox, mut random, acknowledged) = (Sandbox::new(), fastrand::Rng::with_seed(3), Mutex::new(0));
    sandbox.write("seenit.toml", "starter = false");
    for _ in 0..30 {
        let site = Website::start(sandbox);
        let next = *acknowledged.lock().unwrap();
        let puts = (next..next + 3).map(|number| {
            site.request(&site.own_token, &format!("PUT /v1/threads/api/{number}")).body(numbered(number))
        });
        let mut puts = puts.collect::<Vec<_>>().into_iter();
        let mut put_next = || {
            puts.next().and_then(|put| put.send().ok()).map(|response| {
                assert!(response.status().is_success());
                *acknowledged.lock().unwrap() += 1;
            })
        };
        assert!(put_next().is_some());
        std::thread::scope(|scope| {
            scope.spawn(|| while put_next().is_some() {});
            std::thread::sleep(Duration::from_millis(random.u64(0..120)));
            drop(site.server);
        });
        sandbox = site.sandbox;
        let stored: Vec<_> =
            sandbox.export().iter().map(|case| case["thread"].as_str().unwrap().parse::<usize>().unwrap()).collect();
        assert!((0..*acknowledged.lock().unwrap()).all(|number| stored.contains(&number)));
    }
    let (calm, all) = (Sandbox::new(), (0..=*acknowledged.lock().unwrap()).map(numbered).collect::<String>());
    [&calm, &sandbox]
        .iter()
        .for_each(|site| drop(site.write("all.jsonl", &all).run("index all.jsonl --source api").ok()));
    assert_eq!(searchable_cases(&sandbox), calm.export());
}
