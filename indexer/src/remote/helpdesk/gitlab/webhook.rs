//! GitLab's webhooks for issues and comments. GitLab presents the secret itself, in `X-Gitlab-Token`.

use seenit_kb::secret::is_same_secret;

use crate::remote::helpdesk::webhook::{Delivery, WebhookError};

/// Where the event of a comment, and that of an issue, has the issue's number within its project.
const ISSUE_POINTERS: [&str; 2] = ["/issue/iid", "/object_attributes/iid"];

/// Authenticates a delivery and returns the number of its issue.
pub fn read_webhook(delivery: &Delivery<'_>, secret: &str) -> Result<String, WebhookError> {
    if !delivery.header("x-gitlab-token").is_some_and(|token| is_same_secret(token, secret)) {
        delivery.verify_hub_signature_or_bearer(secret)?;
    }
    delivery.ticket_id(&ISSUE_POINTERS)
}
