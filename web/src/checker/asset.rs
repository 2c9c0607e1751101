//! The files that the checker downloads.

use std::fmt;

use js_sys::Promise;
use manifix_schema::Version;
use wasm_bindgen::prelude::*;
use web_sys::{AbortSignal, RequestCache, RequestInit, Response};
use yew::Callback;

use super::Failure;

/// How long one download may take, so that a stalled one ends. After that, the page says so and offers another try.
pub(super) const DOWNLOAD_TIMEOUT_MS: u32 = 90_000;
/// The same for a file of the catalogue. It is small, and the verdict that waits for it can do without.
const CATALOGUE_TIMEOUT_MS: u32 = 15_000;

#[wasm_bindgen(raw_module = "/generated/bridge.js")]
extern "C" {
    #[wasm_bindgen(js_name = compileWasm)]
    fn compile_wasm(response: &Response) -> Promise;

    /// From one `ArrayBuffer` to another. It rejects what is damaged.
    pub(super) fn inflate(packed: &JsValue) -> Promise;
}

/// Something that is downloaded when it is first needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Asset {
    Worker(Build),
    Pack(Version),
    Descriptions,
    Rules,
    /// Any of its files.
    Catalogue,
}

/// Which of the worker's two wasm files. A greater one can do all that a lesser one can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Build {
    /// For built-in kinds and those of the catalogue.
    Small,
    /// With charts, overlays, CRDs, CEL and the Go tools too.
    Full,
}

impl Build {
    pub(super) fn file_stem(self) -> &'static str {
        match self {
            Self::Small => "worker",
            Self::Full => "worker-full",
        }
    }
}

impl Asset {
    /// Returns an `ArrayBuffer`, which goes to the worker without a copy in the page's wasm memory. A worker's wasm is
    /// compiled as it arrives, and is returned as a `WebAssembly.Module`.
    pub(super) async fn download(
        self,
        url_of: &Callback<String, String>,
        cache: RequestCache,
    ) -> Result<JsValue, Failure> {
        let name = match self {
            Self::Worker(build) => format!("{}_bg.wasm", build.file_stem()),
            Self::Pack(version) => format!("packs/{version}.json"),
            Self::Descriptions => "descriptions.json".to_owned(),
            Self::Rules => "rules.json".to_owned(),
            Self::Catalogue => unreachable!("its files are downloaded by name"),
        };
        self.fetch(&url_of.emit(name), cache, DOWNLOAD_TIMEOUT_MS).await
    }

    pub(super) async fn download_catalogue_file(
        name: &str,
        url_of: &Callback<String, String>,
        cache: RequestCache,
    ) -> Result<JsValue, Failure> {
        let url = url_of.emit(format!("catalogue/{name}"));
        Self::Catalogue.fetch(&url, cache, CATALOGUE_TIMEOUT_MS).await
    }

    async fn fetch(self, url: &str, cache: RequestCache, timeout_ms: u32) -> Result<JsValue, Failure> {
        let options = RequestInit::new();
        options.set_cache(cache);
        options.set_signal(Some(&AbortSignal::timeout_with_u32(timeout_ms)));
        let failed = |_| Failure::Unavailable(self);
        let fetching = gloo::utils::window().fetch_with_str_and_init(url, &options);
        let response: Response = fetching.await.map_err(failed)?.unchecked_into();
        match response.status() {
            200 if matches!(self, Self::Worker(_)) => compile_wasm(&response).await.map_err(failed),
            200 => response.array_buffer().map_err(failed)?.await.map_err(failed),
            404 => Err(Failure::NotFound(self)),
            _ => Err(Failure::Unavailable(self)),
        }
    }
}

impl fmt::Display for Asset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Worker(Build::Small) => write!(f, "checker"),
            Self::Worker(Build::Full) => write!(f, "tools for charts, CRDs and Go"),
            Self::Descriptions => write!(f, "descriptions of fields"),
            Self::Rules => write!(f, "explanations of rules"),
            Self::Catalogue => write!(f, "schemas of custom resources"),
            Self::Pack(version) => write!(f, "schemas of Kubernetes {version}"),
        }
    }
}
