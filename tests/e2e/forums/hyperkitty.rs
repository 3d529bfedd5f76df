//! Tests `source add` and `sync` against a real HyperKitty, which holds the mails of `tests/hyperkitty/users.mbox`.

use crate::{sandbox::Sandbox, server::http_client};

#[test]
#[ignore = "needs HyperKitty; see tests/hyperkitty/run"]
fn real_hyperkitty() {
    let list = std::env::var("HYPERKITTY_LIST_URL").unwrap();
    let sandbox = Sandbox::new();
    sandbox.run(&format!("source add {list}/latest")).ok().prints("December 2023");
    sandbox.run("sync").ok().prints("2 new");
    sandbox.run("sync --full").ok().prints("0 new, 0 updated");

    // Its thread spans two months, and its error is in an attachment.
    let best = &sandbox.ask("solver: error: cannot open mesh file tidal.msh: Stale file handle")["matches"][0];
    assert_eq!((&best["outcome"], &best["fix"]["author"]), (&"confirmed".into(), &"Hélper".into()));
    let page = http_client().get(best["fix"]["url"].as_str().unwrap()).send().unwrap().text().unwrap();
    assert!(page.contains("Copy the mesh"), "{page}");
}
