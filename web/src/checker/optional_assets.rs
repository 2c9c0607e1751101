//! Downloads that only some queries need. They run beside the queue, so that one that stalls holds up no other query.

use std::cell::{Cell, RefCell};

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use wasm_bindgen::JsValue;
use web_sys::RequestCache;
use yew::Callback;

use super::{Asset, Failure};

/// A download that any number of jobs can await.
pub(super) type Download = Shared<LocalBoxFuture<'static, Result<JsValue, Failure>>>;

pub(super) struct OptionalAssets {
    url_of: Callback<String, String>,
    /// Finished downloads are kept, in case the worker has to be started again.
    downloads: RefCell<Vec<(Asset, Download)>>,
    cache: Cell<RequestCache>,
}

impl OptionalAssets {
    pub(super) fn new(url_of: Callback<String, String>) -> Self {
        Self {
            url_of,
            downloads: RefCell::default(),
            cache: RequestCache::Default.into(),
        }
    }

    /// Starts a download, unless one is running or has succeeded.
    pub(super) fn download(&self, asset: Asset) -> Download {
        let mut downloads = self.downloads.borrow_mut();
        downloads.retain(|(_, download)| download.peek().is_none_or(Result::is_ok));
        if let Some((_, download)) = downloads.iter().find(|(known, _)| *known == asset) {
            return download.clone();
        }
        let url_of = self.url_of.clone();
        let cache = self.cache.get();
        let download = async move { asset.download(&url_of, cache).await }
            .boxed_local()
            .shared();
        downloads.push((asset, download.clone()));
        // The download continues even if the caller stops waiting for it.
        yew::platform::spawn_local(download.clone().map(drop));
        download
    }

    /// Forgets an asset that arrived damaged, and bypasses the browser's caches from then on.
    pub(super) fn invalidate(&self, asset: Asset) {
        self.downloads.borrow_mut().retain(|(known, _)| *known != asset);
        self.cache.set(RequestCache::Reload);
    }
}
