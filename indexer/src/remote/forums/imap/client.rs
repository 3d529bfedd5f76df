//! The few IMAP commands that a sync needs, as blocking calls with a time limit.
//!
//! None changes anything: a mailbox is opened with `EXAMINE` and a mail is read with `BODY.PEEK`, so it even stays unread.

use std::time::Duration;

use async_imap::{
    Session,
    error::Error,
    imap_proto::{AttributeValue, MailboxDatum, Response, Status},
};
use base64::{
    Engine,
    alphabet::IMAP_MUTF7,
    engine::{GeneralPurpose, general_purpose::NO_PAD},
};
use jiff::Timestamp;
use seenit_kb::secret::Secret;
use tokio::runtime::{Builder, Runtime};

use super::transport::{Server, Stream, unreachable};
use crate::{
    formats::reading::MAX_RECORD_BYTES,
    remote::{RemoteError, Result},
};

pub struct Account {
    pub server: Server,
    pub user: String,
    pub password: Secret,
    pub timeout: Duration,
}

pub struct ImapClient {
    session: Session<Box<dyn Stream>>,
    runtime: Runtime,
    timeout: Duration,
    /// The name and the UIDVALIDITY of the open mailbox.
    examined: Option<(String, u32)>,
}

pub struct MailboxState {
    pub validity: u32,
    pub mails: usize,
}

#[derive(Default)]
pub struct RawMail {
    pub bytes: Vec<u8>,
    pub arrived: Option<Timestamp>,
}

impl ImapClient {
    pub fn log_in(account: &Account) -> Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build().map_err(unreachable)?;
        let session = within(&runtime, account.timeout, async {
            match account.server.connect().await?.login(&account.user, account.password.expose()).await {
                Ok(session) => Ok(session),
                Err((Error::No(_) | Error::Bad(_) | Error::Validate(_), _)) => Err(RemoteError::Unauthorized),
                Err((error, _)) => Err(unreachable(error)),
            }
        })?;
        Ok(Self { session, runtime, timeout: account.timeout, examined: None })
    }

    pub fn examine(&mut self, name: &str) -> Result<MailboxState> {
        let mailbox = within(&self.runtime, self.timeout, async {
            self.session.examine(encoded_name(name)).await.map_err(|error| match error {
                Error::No(_) | Error::Bad(_) | Error::Validate(_) => RemoteError::Settings(format!(
                    "the server has no mailbox {name} that the account may read. Check `mailboxes`"
                )),
                error => unreachable(error),
            })
        })?;
        let validity = mailbox.uid_validity.ok_or_else(|| unreachable("it gave no UIDVALIDITY"))?;
        self.examined = Some((name.to_owned(), validity));
        Ok(MailboxState { validity, mails: mailbox.exists as usize })
    }

    /// Returns the later UIDs of the open mailbox in order, without drafts and mails that are marked as deleted.
    pub fn uids_after(&mut self, last_uid: u32, list: Option<&str>) -> Result<Vec<u32>> {
        let of_list = list.map(|list| format!(" HEADER List-Id {:?}", list.replace('@', "."))).unwrap_or_default();
        let mut uids: Vec<u32> = Vec::new();
        self.run(&format!("UID SEARCH UID {}:* UNDELETED UNDRAFT{of_list}", last_uid.saturating_add(1)), |response| {
            if let Response::MailboxData(MailboxDatum::Search(found)) = response {
                uids.extend(found);
            }
        })?;
        // The range always takes in the mailbox's last mail, even if that is an earlier one.
        uids.retain(|&uid| uid > last_uid);
        uids.sort_unstable();
        Ok(uids)
    }

    /// Returns `None` if the mail is gone. A huge one is cut short, which costs it its last attachments.
    pub fn mail(&mut self, mailbox: &str, validity: u32, uid: u32) -> Result<Option<RawMail>> {
        let is_open = self.examined == Some((mailbox.to_owned(), validity));
        if !is_open && self.examine(mailbox)?.validity != validity {
            return Ok(None);
        }
        let mut mail = RawMail::default();
        self.run(&format!("UID FETCH {uid} (INTERNALDATE BODY.PEEK[]<0.{MAX_RECORD_BYTES}>)"), |response| {
            let Response::Fetch(_, attributes) = response else { return };
            for attribute in attributes {
                match attribute {
                    AttributeValue::BodySection { data: Some(bytes), .. } => mail.bytes = bytes.to_vec(),
                    AttributeValue::InternalDate(date) => {
                        mail.arrived = Timestamp::strptime("%e-%b-%Y %T %z", date.trim()).ok()
                    }
                    _ => {}
                }
            }
        })?;
        Ok(if mail.bytes.is_empty() { None } else { Some(mail) })
    }

    /// Runs a command, and passes on each response to it. The library's own `uid_search` and `uid_fetch` take a refusal or
    /// a broken connection for an empty result, and a mail would then be lost.
    fn run(&mut self, command: &str, mut on_response: impl FnMut(&Response<'_>)) -> Result<()> {
        within(&self.runtime, self.timeout, async {
            let own_tag = self.session.run_command(command).await.map_err(unreachable)?;
            while let Some(response) = self.session.read_response().await.map_err(unreachable)? {
                match response.parsed() {
                    Response::Done { tag, status: Status::Ok, .. } if *tag == own_tag => return Ok(()),
                    Response::Done { outcome, .. } => {
                        return Err(RemoteError::unexpected(
                            outcome.information.as_deref().unwrap_or("it refused a command"),
                        ));
                    }
                    response => on_response(response),
                }
            }
            Err(unreachable("it closed the connection"))
        })
    }
}

fn within<T>(runtime: &Runtime, timeout: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
    runtime.block_on(async {
        tokio::time::timeout(timeout, work).await.map_err(|_| unreachable("it did not answer in time"))?
    })
}

/// Returns a mailbox's name in the modified UTF-7 of RFC 3501.
fn encoded_name(name: &str) -> String {
    let characters: Vec<char> = name.chars().collect();
    let mut encoded = String::new();
    for run in characters.chunk_by(|one, next| one.is_ascii() == next.is_ascii()).map(String::from_iter) {
        if run.is_ascii() {
            encoded += &run.replace('&', "&-");
        } else {
            let utf16: Vec<u8> = run.encode_utf16().flat_map(u16::to_be_bytes).collect();
            encoded += &format!("&{}-", GeneralPurpose::new(&IMAP_MUTF7, NO_PAD).encode(utf16));
        }
    }
    encoded
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_is_sent_as_the_protocol_spells_it() {
        assert_eq!(super::encoded_name("Q&A/Entwürfe"), "Q&-A/Entw&APw-rfe");
    }
}
