//! What the helpdesks' webhooks have in common.
//!
//! A helpdesk calls a webhook when a ticket changes. Only the ticket's id is taken from the call, and the ticket itself
//! is then fetched through the API, so a replayed call can do no harm.
//!
//! Each helpdesk's module knows that helpdesk's own signature and body. Besides those, every helpdesk accepts a sender
//! that an administrator has scripted, such as an RT scrip or an automation rule:
//!
//! ```text
//! POST /hooks/tickets
//! Authorization: Bearer SECRET
//!
//! {"ticket_id": 123}
//! ```

use hmac::{EagerHash, Hmac, KeyInit, Mac};
use jiff::Timestamp;
use reqwest::header::HeaderMap;
use seenit_kb::secret::is_same_secret;
use serde_json::Value;
use sha1::Sha1;
use sha2::Sha256;

/// The JSON pointers at which a scripted sender may put the ticket's id.
pub(super) const SCRIPTED_ID_POINTERS: [&str; 2] = ["/ticket/id", "/ticket_id"];

/// One call of a webhook, as it arrived.
pub struct Delivery<'a> {
    pub headers: &'a HeaderMap,
    /// The exact bytes of the body, which a signature covers.
    pub body: &'a [u8],
    /// When the call arrived, by our clock.
    pub received: Timestamp,
}

/// Why a delivery gives no ticket.
#[derive(Debug, PartialEq, Eq)]
pub enum WebhookError {
    /// The signature or token is missing, wrong or too old.
    Unauthenticated,
    /// The sender knows the secret, but the body names no ticket.
    NoTicket,
}

impl Delivery<'_> {
    /// Returns the value of a header, if it is present and is text.
    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Checks the `X-Hub-Signature` header, which is `sha1=` or `sha256=` and then the HMAC of the body in hexadecimal.
    /// A sender that cannot sign may present the secret itself as a bearer token.
    pub(super) fn verify_hub_signature_or_bearer(&self, secret: &str) -> Result<(), WebhookError> {
        let signature = self.header("x-hub-signature").and_then(|value| value.split_once('='));
        let is_authentic = match signature {
            Some(("sha1", digits)) => self.has_hex_signature::<Sha1>(secret, digits),
            Some(("sha256", digits)) => self.has_hex_signature::<Sha256>(secret, digits),
            _ => self.has_bearer_token(secret),
        };
        if is_authentic { Ok(()) } else { Err(WebhookError::Unauthenticated) }
    }

    /// Returns the ticket's id from a JSON body. It is looked for at the helpdesk's own JSON pointers first, and then
    /// where a scripted sender puts it.
    pub(super) fn ticket_id(&self, helpdesk_pointers: &[&str]) -> Result<String, WebhookError> {
        let event: Value = serde_json::from_slice(self.body).map_err(|_| WebhookError::NoTicket)?;
        let mut pointers = helpdesk_pointers.iter().chain(&SCRIPTED_ID_POINTERS);
        // Only a number is accepted, because the id becomes part of the path of a request.
        let id = match pointers.find_map(|pointer| event.pointer(pointer)) {
            Some(Value::Number(number)) => number.as_u64(),
            Some(Value::String(digits)) => digits.parse().ok(),
            _ => None,
        };
        id.map(|id| id.to_string()).ok_or(WebhookError::NoTicket)
    }

    fn has_hex_signature<D: EagerHash>(&self, secret: &str, digits: &str) -> bool {
        let Ok(signature) = hex::decode(digits) else { return false };
        is_valid_hmac::<D>(secret, &[self.body], &signature)
    }

    fn has_bearer_token(&self, secret: &str) -> bool {
        let token = self.header("authorization").and_then(|value| value.strip_prefix("Bearer "));
        token.is_some_and(|token| is_same_secret(token, secret))
    }
}

/// Returns whether `signature` is the HMAC of `pieces`, one after the other. The comparison takes constant time.
pub(super) fn is_valid_hmac<D: EagerHash>(secret: &str, pieces: &[&[u8]], signature: &[u8]) -> bool {
    let Ok(mut hmac) = Hmac::<D>::new_from_slice(secret.as_bytes()) else { return false };
    for piece in pieces {
        hmac.update(piece);
    }
    hmac.verify_slice(signature).is_ok()
}

#[cfg(test)]
pub(super) mod testing {
    use super::*;

    pub const SECRET: &str = "test-secret";
    pub const BEARER: (&str, &str) = ("authorization", "Bearer test-secret");
    pub const RECEIVED: &str = "2021-03-25T05:09:27Z";

    pub type ReadWebhook = fn(&Delivery<'_>, &str) -> Result<String, WebhookError>;

    /// Hands one delivery to a helpdesk's `read_webhook`.
    pub fn deliver(read: ReadWebhook, headers: &[(&str, &str)], body: &str) -> Result<String, WebhookError> {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        read(&Delivery { headers: &headers, body: body.as_bytes(), received: RECEIVED.parse().unwrap() }, SECRET)
    }

    /// Checks that a helpdesk accepts every form of scripted sender, and refuses one that lacks the secret.
    pub fn check_scripted_senders(read: ReadWebhook) {
        let body = r#"{"ticket_id": 123}"#;
        let sha1 = ("x-hub-signature", "sha1=c539d8a303250f79c43051e813654f71e624d605");
        let sha256 = ("x-hub-signature", "sha256=087e878d11d84c8608de7ed895802ead7c5166bb9a2255c828b77371eb3aa814");
        for header in [BEARER, sha1, sha256] {
            assert_eq!(deliver(read, &[header], body).as_deref(), Ok("123"));
        }
        assert_eq!(deliver(read, &[BEARER], r#"{"ticket": {"id": 123}}"#).as_deref(), Ok("123"));
        for header in [sha1, sha256, ("authorization", "Bearer "), ("authorization", SECRET), ("accept", "*/*")] {
            assert_eq!(deliver(read, &[header], r#"{"ticket_id": 124}"#), Err(WebhookError::Unauthenticated));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{testing::*, *};

    fn read(delivery: &Delivery<'_>, secret: &str) -> Result<String, WebhookError> {
        delivery.verify_hub_signature_or_bearer(secret)?;
        delivery.ticket_id(&[])
    }

    #[test]
    fn a_ticket_id_is_a_whole_number() {
        assert_eq!(deliver(read, &[BEARER], r#"{"ticket_id": "007"}"#).as_deref(), Ok("7"));
        for body in ["", "{}", "[1]", r#"{"ticket_id": "../users"}"#, r#"{"ticket_id": -1}"#, r#"{"ticket_id": 1.5}"#] {
            assert_eq!(deliver(read, &[BEARER], body), Err(WebhookError::NoTicket), "{body}");
        }
    }

    #[test]
    fn a_bearer_token_does_not_excuse_a_wrong_signature() {
        for signature in ["sha1=00", "sha256=", "sha256=not hexadecimal"] {
            let result = deliver(read, &[BEARER, ("x-hub-signature", signature)], r#"{"ticket_id": 1}"#);
            assert_eq!(result, Err(WebhookError::Unauthenticated), "{signature}");
        }
    }
}
