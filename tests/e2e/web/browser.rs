//! The pages in headless Chromium, driven through `chromedriver` on the PATH.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use serde_json::{Value, json};

use super::{PRIVATE_ERROR, Website};
use crate::{
    sandbox::{KNOWN_ERROR, assert_holds, gzip},
    server::wait,
};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --disable-dev-shm-usage";
const CONTROL_ENTER: &str = "\u{e009}\u{e007}";

struct Browser {
    driver: Child,
    session: String,
}

impl Browser {
    fn start() -> Self {
        let mut driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port =
            lines.filter_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', ""))).next().unwrap();
        let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
        let flags: Vec<_> = FLAGS.split(' ').chain(is_root.then_some("--no-sandbox")).collect();
        let mut browser = Self { driver, session: format!("http://127.0.0.1:{port}/session") };
        let wanted = json!({"goog:chromeOptions": {"args": flags}, "timeouts": {"implicit": 30_000}});
        let started = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session += &format!("/{}", started["sessionId"].as_str().unwrap());
        browser
    }

    #[track_caller]
    fn post(&self, path: &str, body: Value) -> Value {
        let client = reqwest::blocking::Client::builder().timeout(None).build().unwrap();
        let reply: Value = client.post(format!("{}{path}", self.session)).json(&body).send().unwrap().json().unwrap();
        assert!(reply["value"]["error"].is_null(), "{body}: {}", reply["value"]["message"]);
        reply["value"].clone()
    }

    fn open(&self, url: &str) {
        self.post("/url", json!({"url": url}));
    }

    /// Waits for the element, and gives its path.
    fn find(&self, selector: &str) -> String {
        let found = self.post("/element", json!({"using": "css selector", "value": selector}));
        format!("/element/{}", found.as_object().unwrap().values().next().unwrap().as_str().unwrap())
    }

    fn press(&self, selector: &str, keys: &str) {
        self.post(&format!("{}/value", self.find(selector)), json!({"text": keys}));
    }

    fn click(&self, selector: &str) {
        self.post(&format!("{}/click", self.find(selector)), json!({}));
    }

    fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    fn text(&self, selector: &str) -> String {
        self.find(selector);
        self.evaluate(&format!("[...document.querySelectorAll('{selector}')].map(one => one.textContent).join()"))
            .to_string()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = reqwest::blocking::Client::new().delete(&self.session).send();
        self.driver.kill().unwrap();
        self.driver.wait().unwrap();
    }
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn real_browser() {
    let (site, browser) = (Website::with_history(), Browser::start());
    browser.open(&site.url);
    browser.press("textarea", &format!("starting\n{KNOWN_ERROR}\n{CONTROL_ENTER}"));
    assert_holds(browser.text(".log mark"), &["libhdf5.so.103"]);
    assert_holds(browser.text("h1"), &["Seen before"]);
    browser.click(".card h3 a");
    assert_holds(browser.text(".post mark"), &["module load hdf5/1.10", "that worked"]);

    browser.open(&site.sign_in_link);
    let file = site.sandbox.write("job.log.gz", gzip(PRIVATE_ERROR)).path("job.log.gz");
    browser.press("#file", file.to_str().unwrap());
    assert_holds(browser.text(".card"), &["restart flexd"]);
    browser.click(".card h3 a");
    browser.click("button[value=true]");
    assert!(wait(|| browser.text("button[value=true]").contains('1').then_some(())).is_some());

    browser.post("/window/rect", json!({"width": 360, "height": 700}));
    for path in ["/", "/search", &format!("/cases/{}", site.case_of("101")), &format!("/cases/{}", site.case_of("x"))] {
        browser.open(&format!("{}{path}", site.url));
        assert_eq!(
            browser.evaluate("document.documentElement.scrollWidth <= innerWidth && document.title != 'owned'"),
            true
        );
    }
}
