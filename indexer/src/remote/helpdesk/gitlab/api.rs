//! The shapes of GitLab's JSON, with the fields that seenit reads.

use seenit_logs::patterns;
use serde::Deserialize;

use crate::loose::{List, OrDefault, Text, Time};

/// The least role that may read and write internal notes is called Reporter.
const REPORTER_LEVEL: u32 = 20;

patterns! {
    /// The account that writes for those who mail the service desk. Its name may have a suffix.
    SUPPORT_BOT = r"^support-bot";
    BOT = r"^(?:project|group)_\d+_bot|[-_]bot\d*$";
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GitlabIssue {
    /// Its number within the project.
    pub iid: Text,
    pub project_id: Text,
    pub title: Text,
    pub description: Text,
    pub state: Text,
    pub confidential: OrDefault<bool>,
    pub author: OrDefault<GitlabUser>,
    pub service_desk_reply_to: Text,
    pub labels: List<Text>,
    pub milestone: OrDefault<GitlabMilestone>,
    pub created_at: Time,
    pub updated_at: Time,
    pub closed_at: Time,
    pub user_notes_count: Text,
    pub web_url: Text,
    #[serde(rename = "_links")]
    pub links: OrDefault<GitlabLinks>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GitlabLinks {
    pub closed_as_duplicate_of: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GitlabMilestone {
    pub title: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GitlabNote {
    pub id: Text,
    pub body: Text,
    pub author: OrDefault<GitlabUser>,
    pub created_at: Time,
    /// GitLab wrote it to record a change, such as a new label.
    pub system: OrDefault<bool>,
    internal: OrDefault<bool>,
    /// This is the earlier name of `internal`.
    confidential: OrDefault<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GitlabUser {
    pub id: u64,
    pub username: Text,
    /// Only a list of a project's members has this.
    access_level: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GitlabMergeRequest {
    pub state: Text,
    pub web_url: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GitlabVersion {
    pub version: Text,
}

impl GitlabIssue {
    /// Returns the number of the issue in the same project that this one was closed as a duplicate of.
    pub fn duplicate_of(&self) -> Option<String> {
        let (_, number) =
            self.links.closed_as_duplicate_of.split_once(&format!("/projects/{}/issues/", self.project_id.0))?;
        Some(number.to_owned())
    }
}

impl GitlabNote {
    pub fn is_internal(&self) -> bool {
        *self.internal || *self.confidential
    }
}

impl GitlabUser {
    pub fn is_staff(&self) -> bool {
        self.access_level >= REPORTER_LEVEL
    }

    pub fn is_service_desk(&self) -> bool {
        SUPPORT_BOT.is_match(&self.username)
    }

    pub fn is_bot(&self) -> bool {
        BOT.is_match(&self.username) && !self.is_service_desk()
    }
}

impl GitlabVersion {
    /// Returns its first two numbers.
    pub fn release(&self) -> Option<(u32, u32)> {
        let mut numbers = self.version.split('.').map(str::parse);
        Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
    }
}
