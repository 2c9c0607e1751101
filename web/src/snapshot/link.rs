//! A snapshot in the fragment of a URL, which browsers never send to a server.

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use super::{Snapshot, Unreadable};

/// The size of a link's JSON. It keeps a small hostile link from unpacking to gigabytes. A link with more is neither
/// made nor opened.
pub const MAX_UNPACKED_BYTES: usize = 8 << 20;
/// The length of a link. Firefox opens no URL longer than 1 MiB, and Chromium none longer than 2 MiB. A longer link is
/// not made.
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
        let packed = pack(&json).await.map_err(|_| LinkTooLong)?;
        let payload = packed.as_string().ok_or(LinkTooLong)?;
        let link = format!("{site}{PREFIX}{payload}");
        if link.len() > MAX_LINK_BYTES {
            Err(LinkTooLong)
        } else {
            Ok(link)
        }
    }

    /// `None` if the fragment is not that of a share link.
    pub(crate) async fn from_fragment(fragment: &str) -> Option<Result<Self, Unreadable>> {
        let payload = fragment.strip_prefix(PREFIX)?;
        let Ok(unpacked) = unpack(payload, MAX_UNPACKED_BYTES).await else {
            return Some(Err(Unreadable::Damaged));
        };
        match unpacked.as_string() {
            Some(json) => Some(Self::from_json(&json)),
            None => Some(Err(Unreadable::TooLarge)),
        }
    }
}
