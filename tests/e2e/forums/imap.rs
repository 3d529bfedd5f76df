//! Tests `sync` with a mailbox: under faults against a stand-in, and against a real Dovecot.

use std::{
    env,
    io::{self, BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    process::Command,
    sync::{Arc, Mutex},
    thread,
};

use crate::{
    mock::{Mock, status},
    sandbox::{KNOWN_ERROR, Sandbox},
    schedule::{PRIVATE_WORD, check_schedule},
    server::http_client,
};

const LIST_HEADER: &str = "List-Id: Users <users.example.org>\r\n";

#[derive(Default)]
struct Mailbox {
    validity: usize,
    /// A mail's UID is its position, counted from 1.
    mails: Vec<String>,
}

fn mail(number: usize, headers: &str, text: &str) -> String {
    format!(
        "From: Person {} <p@example.org>\r\nDate: Fri, 1 Mar 2024 09:{number:02}:00 +0000\r\nSubject: Run {} stops\r\n\
         Message-ID: <{number}@example.org>\r\nReferences: <{}@example.org>\r\n{headers}\r\n{text}\r\n",
        number % 2,
        number / 2,
        number / 2 * 2
    )
}

/// Serves `mailbox`, and returns its address. Each command asks `faults` for its fate.
fn start_stand_in(mailbox: &Arc<Mutex<Mailbox>>, faults: &Mock) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("imap://{}", listener.local_addr().unwrap());
    let (mailbox, faults) = (Arc::clone(mailbox), faults.url.clone());
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (mailbox, faults) = (Arc::clone(&mailbox), faults.clone());
            thread::spawn(move || converse(stream, &mailbox, &faults));
        }
    });
    url
}

fn converse(mut stream: TcpStream, mailbox: &Mutex<Mailbox>, faults: &str) -> io::Result<()> {
    stream.write_all(b"* OK ready\r\n")?;
    for line in BufReader::new(stream.try_clone()?).lines() {
        let line = line?;
        let (tag, command) = line.split_once(' ').unwrap();
        let response = match http_client().get(faults).send().map(|response| response.status().as_u16()) {
            Ok(200) => respond(command, &mailbox.lock().unwrap()),
            Ok(403) => None,
            _ => return Ok(()),
        };
        stream.write_all(
            response.map_or(format!("{tag} NO refused\r\n"), |data| format!("{data}{tag} OK done\r\n")).as_bytes(),
        )?;
    }
    Ok(())
}

/// Whatever would change the mailbox is refused.
fn respond(command: &str, mailbox: &Mailbox) -> Option<String> {
    match command.split(' ').collect::<Vec<_>>()[..] {
        ["LOGIN", "\"reader\"", "\"open-sesame\""] => Some(String::new()),
        ["EXAMINE", "\"INBOX\""] => {
            Some(format!("* {} EXISTS\r\n* OK [UIDVALIDITY {}] valid\r\n", mailbox.mails.len(), mailbox.validity))
        }
        ["UID", "SEARCH", "UID", range, ..] => {
            let first = range.trim_end_matches(":*").parse::<usize>().ok()?.min(mailbox.mails.len());
            let is_wanted =
                |uid: &usize| !command.contains("List-Id") || mailbox.mails[uid - 1].contains("users.example.org");
            Some(format!(
                "* SEARCH{}\r\n",
                (first..=mailbox.mails.len()).filter(is_wanted).map(|uid| format!(" {uid}")).collect::<String>()
            ))
        }
        ["UID", "FETCH", uid, ..] if command.contains("BODY.PEEK") => {
            let mail = mailbox.mails.get(uid.parse::<usize>().ok()? - 1)?;
            Some(format!("* {uid} FETCH (UID {uid} BODY[]<0> {{{}}}\r\n{mail})\r\n", mail.len()))
        }
        _ => None,
    }
}

#[test]
fn any_schedule_ends_equal_to_the_mailbox() {
    let mailbox = Arc::new(Mutex::new(Mailbox { validity: 1, mails: vec![mail(0, LIST_HEADER, KNOWN_ERROR)] }));
    let faults = Mock::start(|_| status(200));
    let sandbox = Sandbox::new();
    let entry = format!(
        "[sources.list]\nkind = 'imap'\nurl = '{}'\nuser = 'reader'\ntoken.file = 'token'\nlist = 'users@example.org'\n\
         audience = 'public'\ntimeout_seconds = 30",
        start_stand_in(&mailbox, &faults)
    );
    sandbox.write("seenit.toml", entry).write("token", "open-sesame");
    check_schedule("imap", &sandbox, &faults, |random| {
        let mut mailbox = mailbox.lock().unwrap();
        let number = mailbox.mails.len();
        match random.usize(..5) {
            0 => {
                mailbox.validity += 1;
                mailbox.mails.reverse();
            }
            1 => mailbox.mails.push(mail(number, "List-Id: <staff-users.example.org>\r\n", PRIVATE_WORD)),
            _ => mailbox.mails.push(mail(number, LIST_HEADER, &format!("Set SOLVER_STACK={number}G."))),
        }
    });
    mailbox.lock().unwrap().mails.push(mail(59, "List-Id: <staff-users.example.org>\r\n", PRIVATE_WORD));
    sandbox.run("sync").ok().prints("0 new, 0 updated");
    let other_list = std::fs::read_to_string(sandbox.path("seenit.toml")).unwrap().replace("users@", "admins@");
    sandbox.write("seenit.toml", other_list).run("sync").exits(2).warns("`list` has changed");
}

/// Runs curl against the real server, which is a client that owes nothing to seenit's.
fn curl(mailbox: &str, arguments: &[&str]) -> String {
    let url = format!("{}/{mailbox}", env::var("IMAPS_URL").unwrap());
    let login = ["-sS", "--cacert", &env::var("IMAP_CA_FILE").unwrap(), "--user", "reader:open-sesame", &url];
    let output = Command::new("curl").args(login).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs Dovecot; see tests/dovecot/run"]
fn real_dovecot() {
    let sandbox = Sandbox::new();
    let append = |mailbox: &str, mail: String| {
        curl(mailbox, &["--upload-file", sandbox.write("mail", mail).path("mail").to_str().unwrap()]);
        curl(mailbox, &["--request", r"STORE 1:* -FLAGS (\Seen)"]);
    };
    curl("", &["--request", "CREATE &AMk-mis"]);
    append("INBOX", mail(0, LIST_HEADER, KNOWN_ERROR));
    append("&AMk-mis", mail(1, "", "Run module load hdf5/1.10 first."));
    sandbox.write("token", "open-sesame").write("wrong", "guess");
    let [tls, starttls] = ["IMAPS_URL", "IMAP_URL"].map(|name| env::var(name).unwrap().replace("//", "//reader@"));
    let trusted = format!("--set ca_file={}", env::var("IMAP_CA_FILE").unwrap());

    sandbox.run(&format!("source add {tls} --token-file token")).exits(2).warns("ca_file");
    sandbox.run(&format!("source add {starttls} --token-file token")).exits(2).warns("ca_file");
    sandbox.run(&format!("source add {tls}/Missing --token-file token {trusted}")).exits(2).warns("no mailbox Missing");
    sandbox
        .pipe(&format!("source add {tls} --token-file token {trusted} --public"), "n\n")
        .exits(2)
        .warns("every mail");
    sandbox
        .run(&format!("source add {tls} --name desk --token-file token {trusted} --set mailboxes=['INBOX','Émis']"))
        .ok()
        .prints("2 mails");
    sandbox
        .run(&format!("source add {starttls} --name list --token-file token {trusted} --set list=users@example.org"))
        .ok();
    sandbox.run("sync").ok();
    assert_eq!(sandbox.ask(KNOWN_ERROR)["matches"][0]["fix"]["text"], "Run module load hdf5/1.10 first.");

    append("INBOX", mail(2, "", "error: the mesh is inverted"));
    sandbox.run("sync desk").ok().prints("1 new, 0 updated");
    sandbox.run("sync list").ok().prints("0 new, 0 updated");
    assert_eq!(curl("INBOX", &["--request", "SEARCH UNSEEN"]).trim(), "* SEARCH 1 2");
    sandbox.run(&format!("source add {tls} --token-file wrong {trusted}")).exits(2).warns("refused the credentials");
}
