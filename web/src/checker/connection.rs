//! Starts and replaces the worker, and loads into it what each query needs.

use std::rc::Rc;

use futures::future::try_join;
use js_sys::JsString;
use manifix_protocol::{FileContext, QueryResult, Request, Response};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::RequestCache;
use yew::Callback;

use super::asset::{Build, DOWNLOAD_TIMEOUT_MS};
use super::job::JobInput;
use super::worker::Worker;
use super::{Asset, Failure};
use crate::json::to_json;

/// How long the worker may take over one request, so that an endless loop does not hang the checker. After that, a new
/// worker gets the request. If that fails too, the page says so and offers another try.
const REQUEST_TIMEOUT_MS: u32 = 10_000;
/// A long request gets more time: ten seconds for each megabyte.
const BYTES_PER_EXTRA_MS: u32 = 100;

pub(super) struct Connection {
    url_of: Callback<String, String>,
    /// Once something has arrived damaged, the browser's caches are bypassed.
    cache: RequestCache,
    running: Option<RunningWorker>,
}

/// A worker, and what it has been given.
struct RunningWorker {
    worker: Worker,
    build: Build,
    loaded: Vec<Asset>,
    context: Option<Rc<FileContext>>,
}

impl Connection {
    pub(super) fn new(url_of: Callback<String, String>) -> Self {
        Self {
            url_of,
            cache: RequestCache::Default,
            running: None,
        }
    }

    pub(super) async fn run(&mut self, input: &JobInput, on_download: &dyn Fn(Asset)) -> Result<QueryResult, Failure> {
        let outcome = self.prepare_and_run(input, on_download).await;
        match outcome {
            Err(Failure::Damaged(_)) => {
                self.running = None;
                self.cache = RequestCache::Reload;
            }
            Err(failure) if failure.is_lost_worker() => self.running = None,
            _ => {}
        }
        outcome
    }

    async fn prepare_and_run(&mut self, input: &JobInput, on_download: &dyn Fn(Asset)) -> Result<QueryResult, Failure> {
        let build = input.required_build();
        let pack = Asset::Pack(input.context.version);
        let download = |asset: Asset| asset.download(&self.url_of, self.cache);

        let needs_new_worker = self.running.as_ref().is_none_or(|running| running.build < build);
        if needs_new_worker {
            on_download(Asset::Worker(build));
            let (mut running, bytes) = try_join(self.start(build), download(pack)).await?;
            running.load(pack, &Request::LoadPack, &bytes).await?;
            self.running = Some(running);
        }
        let running = self.running.as_mut().expect("one was just started");

        // Redaction works with any pack, so a draft is saved even while another version cannot be downloaded.
        if !input.is_redaction() {
            if !running.loaded.contains(&pack) {
                on_download(pack);
                let bytes = download(pack).await?;
                running.load(pack, &Request::LoadPack, &bytes).await?;
            }
            if let Some((asset, request)) = input.optional_asset()
                && let Some(bytes) = input.optional_bytes.get()
                && !running.loaded.contains(&asset)
            {
                running.load(asset, &request, bytes).await?;
            }
            if running.context.as_ref() != Some(&input.context) {
                let request = Request::SetContext(FileContext::clone(&input.context));
                running.send(&request, &JsValue::UNDEFINED).await?;
                running.context = Some(input.context.clone());
            }
        }

        match running.send(&Request::Ask(input.query.clone()), &input.text).await? {
            Response::Result(result) => Ok(result),
            Response::Ready | Response::Damaged => Err(Failure::Crashed),
        }
    }

    async fn start(&self, build: Build) -> Result<RunningWorker, Failure> {
        let asset = Asset::Worker(build);
        let loader = self.url_of.emit("worker-loader.js".into());
        let mut worker = Worker::spawn(&loader).ok_or(Failure::Unavailable(asset))?;
        let wasm = asset.download(&self.url_of, self.cache).await?;
        let script = self.url_of.emit(format!("{}.js", build.file_stem()));
        // The first message tells web/boot/worker-loader.ts which build to run.
        worker
            .exchange(&script, &wasm, DOWNLOAD_TIMEOUT_MS)
            .await
            .map_err(|_| Failure::Unavailable(asset))?;
        Ok(RunningWorker {
            worker,
            build,
            loaded: Vec::new(),
            context: None,
        })
    }
}

impl RunningWorker {
    async fn load(&mut self, asset: Asset, request: &Request, bytes: &JsValue) -> Result<(), Failure> {
        let Response::Ready = self.send(request, bytes).await? else {
            return Err(Failure::Damaged(asset));
        };
        self.loaded.push(asset);
        Ok(())
    }

    async fn send(&mut self, request: &Request, attachment: &JsValue) -> Result<Response, Failure> {
        let json = to_json(request);
        let size = json.len() as u32 + attachment.dyn_ref().map_or(0, JsString::length);
        let timeout_ms = REQUEST_TIMEOUT_MS + size / BYTES_PER_EXTRA_MS;
        self.worker.exchange(&json, attachment, timeout_ms).await
    }
}
