//! ServiceNow has no webhooks of its own. A business rule or a flow sends the record's `sys_id`, with the secret as a bearer token.

use seenit_logs::patterns;
use serde_json::Value;

use crate::remote::helpdesk::webhook::{Delivery, SCRIPTED_ID_POINTERS, WebhookError};

patterns! {
    /// Nothing else is accepted, because the id becomes part of a request.
    SYS_ID = r"^[0-9a-f]{32}$";
}

/// Authenticates a delivery and returns the `sys_id` of its incident.
pub fn read_webhook(delivery: &Delivery<'_>, secret: &str) -> Result<String, WebhookError> {
    delivery.verify_hub_signature_or_bearer(secret)?;
    let event: Value = serde_json::from_slice(delivery.body).map_err(|_| WebhookError::NoTicket)?;
    let id = ["/sys_id"].iter().chain(&SCRIPTED_ID_POINTERS).find_map(|pointer| event.pointer(pointer)?.as_str());
    id.filter(|id| SYS_ID.is_match(id)).map(str::to_owned).ok_or(WebhookError::NoTicket)
}
