//! Downloads that only some requests need. They run beside the queue, so that one that stalls holds up no other.

use std::cell::{Cell, RefCell};

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use wasm_bindgen::JsValue;
use web_sys::RequestCache;
use yew::Callback;

use super::{Asset, Failure};

pub(super) type Download = Shared<LocalBoxFuture<'static, Result<JsValue, Failure>>>;

pub(super) struct References {
    url_of: Callback<String, String>,
    /// Kept when they have arrived, for a worker that has to be started again.
    downloads: RefCell<Vec<(Asset, Download)>>,
    cache: Cell<RequestCache>,
}

impl References {
    pub(super) fn new(url_of: Callback<String, String>) -> Self {
        Self {
            url_of,
            downloads: RefCell::default(),
            cache: RequestCache::Default.into(),
        }
    }

    /// One that has failed is tried again.
    pub(super) fn download(&self, asset: Asset) -> Download {
        let mut downloads = self.downloads.borrow_mut();
        downloads.retain(|(_, download)| download.peek().is_none_or(Result::is_ok));
        if let Some((_, download)) = downloads.iter().find(|(known, _)| *known == asset) {
            return download.clone();
        }
        let (url_of, cache) = (self.url_of.clone(), self.cache.get());
        let download = async move { asset.download(&url_of, cache).await }
            .boxed_local()
            .shared();
        downloads.push((asset, download.clone()));
        // It goes on even if whoever asked stops waiting.
        yew::platform::spawn_local(download.clone().map(drop));
        download
    }

    /// Forgets what arrived damaged, and passes caches by from now on.
    pub(super) fn distrust(&self, asset: Asset) {
        self.downloads.borrow_mut().retain(|(known, _)| *known != asset);
        self.cache.set(RequestCache::Reload);
    }
}
