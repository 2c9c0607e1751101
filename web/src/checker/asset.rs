use std::fmt;

use manifix_schema::Version;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{AbortSignal, RequestCache, RequestInit, Response};
use yew::Callback;

use super::Failure;

pub(super) const DOWNLOAD_PATIENCE_MS: u32 = 90_000;

/// Something that is downloaded when it is first needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Asset {
    Worker(Build),
    Pack(Version),
    Descriptions,
    Rules,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Build {
    BuiltInKinds,
    /// With custom resources and the Go tools too.
    Full,
}

impl Build {
    pub(super) fn file_stem(self) -> &'static str {
        match self {
            Self::BuiltInKinds => "worker",
            Self::Full => "worker-full",
        }
    }
}

impl Asset {
    /// Gives an `ArrayBuffer`, which goes to the worker without passing through the page's own memory.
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
        };
        let options = RequestInit::new();
        options.set_cache(cache);
        options.set_signal(Some(&AbortSignal::timeout_with_u32(DOWNLOAD_PATIENCE_MS)));
        let failed = |_| Failure::Unavailable(self);
        let response = gloo::utils::window()
            .fetch_with_str_and_init(&url_of.emit(name), &options)
            .await
            .map_err(failed)?;
        let response: Response = response.unchecked_into();
        match response.status() {
            200 => response.array_buffer().map_err(failed)?.await.map_err(failed),
            404 => Err(Failure::Gone(self)),
            _ => Err(Failure::Unavailable(self)),
        }
    }
}

impl fmt::Display for Asset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Worker(Build::BuiltInKinds) => write!(f, "checker"),
            Self::Worker(Build::Full) => write!(f, "tools for CRDs and Go"),
            Self::Descriptions => write!(f, "descriptions of fields"),
            Self::Rules => write!(f, "explanations of rules"),
            Self::Pack(version) => write!(f, "schemas of Kubernetes {version}"),
        }
    }
}
