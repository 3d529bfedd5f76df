//! A mailbox, through IMAP. It may be subscribed to a list, or be a helpdesk's shared address.
//!
//! The items are single mails. A server numbers the mails of a mailbox in their order of arrival, by *UIDs*, and changes the
//! mailbox's *UIDVALIDITY* if it ever has to number them anew. A sync goes on after the last UID that it has seen.

mod client;
mod transport;

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use jiff::Timestamp;
use mail_parser::MessageParser;
use seenit_kb::{secret::SecretSource, stop::Stop};
use seenit_logs::text::counted;
use serde::{Deserialize, Serialize};
use url::Url;

use self::{
    client::{Account, ImapClient},
    transport::Server,
};
use crate::{
    formats::{Record, link::LinkTemplate, mail::Message},
    remote::{Fetched, ListedItem, ListingPage, Remote, RemoteError, Result, http::RetrySchedule},
};

const MAILS_PER_PAGE: usize = 500;
/// A mail never changes.
const VERSION: &str = "1";

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ImapSettings {
    user: String,
    /// The account's password.
    pub token: SecretSource,
    #[serde(default = "inbox")]
    mailboxes: Vec<String>,
    /// Only the mails whose `List-Id` names this are read.
    list: Option<String>,
    link: Option<LinkTemplate>,
    /// The certificate of an authority to trust besides the system's.
    pub ca_file: Option<PathBuf>,
}

pub struct Imap {
    settings: ImapSettings,
    account: Account,
    stop: Stop,
    /// The connection is made when it is first needed, and again after a failure.
    client: Mutex<Option<ImapClient>>,
}

/// How far each mailbox has been listed, by its name.
type Bookmark = BTreeMap<String, MailboxPosition>;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct MailboxPosition {
    validity: u32,
    last_uid: u32,
}

fn inbox() -> Vec<String> {
    vec!["INBOX".to_owned()]
}

impl ImapSettings {
    pub fn is_one_list(&self) -> bool {
        self.list.is_some()
    }

    pub fn open(&self, url: &Url, timeout: Duration, stop: &Stop) -> Result<Imap> {
        let server = Server::new(url, self.ca_file.as_deref())?;
        let account = Account { server, user: self.user.clone(), password: self.token.read()?, timeout };
        Ok(Imap { settings: self.clone(), account, stop: stop.clone(), client: Mutex::default() })
    }
}

impl Remote for Imap {
    fn check(&self) -> Result<String> {
        let mut mails = 0;
        for mailbox in &self.settings.mailboxes {
            mails += self.with_client(|client| client.examine(mailbox))?.mails;
        }
        Ok(format!("{} in {} of {}", counted(mails, "mail"), self.settings.mailboxes.join(" and "), self.settings.user))
    }

    /// A page holds the next mails of the first mailbox that has any. An id has the form `INBOX/UIDVALIDITY/UID`.
    fn list(&self, _: Option<Timestamp>, position: Option<&str>) -> Result<ListingPage> {
        let mut bookmark: Bookmark = position.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
        for mailbox in &self.settings.mailboxes {
            let (validity, mut uids) = self.with_client(|client| {
                let validity = client.examine(mailbox)?.validity;
                let last_uid =
                    bookmark.get(mailbox).filter(|known| known.validity == validity).map_or(0, |known| known.last_uid);
                Ok((validity, client.uids_after(last_uid, self.settings.list.as_deref())?))
            })?;
            uids.truncate(MAILS_PER_PAGE);
            let Some(&last_uid) = uids.last() else { continue };
            bookmark.insert(mailbox.clone(), MailboxPosition { validity, last_uid });
            let next = Some(serde_json::to_string(&bookmark).map_err(RemoteError::unexpected)?);
            let items =
                uids.iter().map(|uid| ListedItem::new(&format!("{mailbox}/{validity}/{uid}"), VERSION)).collect();
            return Ok(ListingPage { items, bookmark: next.clone(), next });
        }
        Ok(ListingPage::default())
    }

    fn fetch(&self, item: &ListedItem) -> Result<Fetched> {
        let place =
            parse_id(&item.id).filter(|(mailbox, ..)| self.settings.mailboxes.iter().any(|read| read == mailbox));
        let Some((mailbox, validity, uid)) = place else { return Ok(Fetched::Gone) };
        let Some(mail) = self.with_client(|client| client.mail(mailbox, validity, uid))? else {
            return Ok(Fetched::Gone);
        };
        // The server's search also finds a list whose name only holds this one's, as `staff-users` holds `users`.
        if self.settings.list.as_ref().is_some_and(|list| !is_from_list(&mail.bytes, list)) {
            return Ok(Fetched::Excluded);
        }
        let Ok(message) = Message::parse(&mail.bytes, mail.arrived) else { return Ok(Fetched::Excluded) };
        let mut record = Record::Mail(message);
        self.settings.link.as_ref().inspect(|template| template.apply(&mut record));
        Ok(Fetched::Found(vec![record]))
    }

    fn lists_all_that_exists(&self) -> bool {
        false
    }

    fn rechecks_per_survey(&self) -> usize {
        0
    }

    fn scope(&self) -> Result<String> {
        Ok(format!("{:?}\n{} {:?}", self.settings.list, self.settings.user, self.settings.link))
    }

    fn check_change_of_scope(&self, earlier: &str) -> Result<()> {
        if earlier.is_empty() || self.settings.list.is_none() || earlier.lines().next() == self.scope()?.lines().next()
        {
            return Ok(());
        }
        Err(RemoteError::settings(
            "`list` has changed, but the source still holds the other mails that it has read. Give this list a source with a name of its own",
        ))
    }
}

impl Imap {
    /// Does `work` on the connection, and again on a new one after a failure that may pass.
    fn with_client<T>(&self, work: impl Fn(&mut ImapClient) -> Result<T>) -> Result<T> {
        let mut kept = self.client.lock().unwrap_or_else(PoisonError::into_inner);
        let mut schedule = RetrySchedule::new();
        let mut wait = Duration::ZERO;
        loop {
            self.stop.sleep(wait)?;
            let client = kept.take().map_or_else(|| ImapClient::log_in(&self.account), Ok);
            match client.and_then(|mut client| Ok((work(&mut client)?, client))) {
                Ok((result, client)) => {
                    *kept = Some(client);
                    return Ok(result);
                }
                Err(error) => wait = schedule.next_wait(&error).ok_or(error)?,
            }
        }
    }
}

fn is_from_list(mail: &[u8], list: &str) -> bool {
    let headers = MessageParser::default().parse_headers(mail);
    let header = headers.as_ref().and_then(|headers| headers.header_raw("List-Id")).unwrap_or_default();
    let id = header.rsplit('<').next().unwrap_or_default().trim().trim_end_matches('>');
    !id.is_empty() && id.replace('@', ".").eq_ignore_ascii_case(&list.replace('@', "."))
}

fn parse_id(id: &str) -> Option<(&str, u32, u32)> {
    let (rest, uid) = id.rsplit_once('/')?;
    let (mailbox, validity) = rest.rsplit_once('/')?;
    Some((mailbox, validity.parse().ok()?, uid.parse().ok()?))
}
