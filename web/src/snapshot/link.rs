//! A snapshot in the fragment of a URL, which browsers never send to a server.

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use super::{Snapshot, Unreadable};

pub const MAX_UNPACKED_BYTES: usize = 8 << 20;
/// Chromium opens no longer URL than 2 MiB, and Firefox none longer than 1 MiB.
const MAX_LINK_BYTES: usize = 1_000_000;
const PREFIX: &str = "#share=";

#[wasm_bindgen(raw_module = "/generated/bridge.js")]
extern "C" {
    fn pack(text: &str) -> Promise;
    fn unpack(payload: &str, max_bytes: usize) -> Promise;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkTooLong;

impl Snapshot {
    /// A link that opens this in the playground at `site`, a URL without a fragment.
    pub async fn link(&self, site: &str) -> Result<String, LinkTooLong> {
        let json = self.to_json();
        if json.len() > MAX_UNPACKED_BYTES {
            return Err(LinkTooLong);
        }
        let payload = pack(&json)
            .await
            .ok()
            .and_then(|payload| payload.as_string())
            .ok_or(LinkTooLong)?;
        let link = format!("{site}{PREFIX}{payload}");
        if link.len() > MAX_LINK_BYTES {
            Err(LinkTooLong)
        } else {
            Ok(link)
        }
    }

    /// `None` if the fragment is not that of a share link.
    pub(crate) async fn from_fragment(fragment: &str) -> Option<Result<Self, Unreadable>> {
        let unpacked = unpack(fragment.strip_prefix(PREFIX)?, MAX_UNPACKED_BYTES).await;
        let json = unpacked
            .map_err(|_| Unreadable::Damaged)
            .and_then(|json| json.as_string().ok_or(Unreadable::TooLarge));
        Some(json.and_then(|json| Self::from_json(&json)))
    }
}
