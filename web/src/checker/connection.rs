//! Starts and replaces the worker, and loads into it what each query needs.

use std::rc::Rc;

use futures::future::{join, try_join};
use js_sys::{Date, JsString};
use manifix_protocol::{FileContext, Need, QueryResult, Request, Response};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::RequestCache;
use yew::Callback;

use super::asset::{Build, DOWNLOAD_TIMEOUT_MS, inflate};
use super::job::JobInput;
use super::worker::Worker;
use super::{Asset, Failure};
use crate::folder::SharedFiles;
use crate::json::to_json;

/// How long the worker may take over one request, so that an endless loop does not hang the checker. After that, a new
/// worker gets the request. If that fails too, the page says so and offers another try.
const REQUEST_TIMEOUT_MS: u32 = 10_000;
/// A long request gets more time, and so does any about a folder: ten seconds for each megabyte.
const BYTES_PER_EXTRA_MS: u32 = 100;
/// How long custom resources stay `not checked` after a download for them has failed, so that a keystroke does not wait
/// for it to fail again. The first query after that tries again.
const CATALOGUE_RETRY_MS: f64 = 30_000.0;

pub(super) struct Connection {
    url_of: Callback<String, String>,
    /// Once something has arrived damaged, the browser's caches are bypassed.
    cache: RequestCache,
    running: Option<RunningWorker>,
    /// The time before which nothing is downloaded for a custom resource.
    catalogue_retry_time: f64,
    /// Empty unless the queries are about a folder.
    folder: SharedFiles,
}

/// A worker, and what it has been given.
struct RunningWorker {
    worker: Worker,
    build: Build,
    loaded: Vec<Asset>,
    context: Option<Rc<FileContext>>,
    /// The revision that it has of each file of the folder, as far as they have been sent.
    folder_revisions: Vec<u32>,
    /// The length of the folder's texts when they were first sent, in UTF-16.
    folder_length: u32,
}

impl Connection {
    pub(super) fn new(url_of: Callback<String, String>, folder: SharedFiles) -> Self {
        Self {
            url_of,
            cache: RequestCache::Default,
            running: None,
            catalogue_retry_time: 0.0,
            folder,
        }
    }

    pub(super) async fn run(&mut self, input: &JobInput, on_download: &dyn Fn(Asset)) -> Result<QueryResult, Failure> {
        let outcome = self.run_until_answered(input, on_download).await;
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

    /// Provides what the worker says that it needs, and asks again. If that fails, the worker answers without.
    async fn run_until_answered(
        &mut self,
        input: &JobInput,
        on_download: &dyn Fn(Asset),
    ) -> Result<QueryResult, Failure> {
        let mut build = input.required_build();
        loop {
            let is_provided = match self.prepare_and_ask(input, build, on_download).await {
                Ok(Response::Result(result)) => return Ok(result),
                Ok(Response::Needs(Need::FullBuild)) => {
                    build = Build::Full;
                    true
                }
                Ok(Response::Needs(Need::CatalogueFiles(names))) => {
                    on_download(Asset::Catalogue);
                    self.load_catalogue_files(names).await?
                }
                Ok(Response::Ready | Response::Damaged) => return Err(Failure::Crashed),
                // Only CEL called for the full build, and the small one is still running.
                Err(failure) if build > input.required_build() && !failure.is_lost_worker() => {
                    build = input.required_build();
                    false
                }
                Err(failure) => return Err(failure),
            };
            if !is_provided {
                self.catalogue_retry_time = Date::now() + CATALOGUE_RETRY_MS;
            }
        }
    }

    /// Returns whether all of them arrived whole.
    async fn load_catalogue_files(&mut self, names: Vec<String>) -> Result<bool, Failure> {
        let running = self.running.as_mut().expect("a worker has asked for them");
        for name in names {
            let Ok(packed) = Asset::download_catalogue_file(&name, &self.url_of, self.cache).await else {
                return Ok(false);
            };
            // What does not unpack is sent as nothing, which the worker finds damaged.
            let bytes = inflate(&packed).await.unwrap_or(JsValue::UNDEFINED);
            let Response::Ready = running.send(&Request::LoadCatalogueFile(name), &bytes).await? else {
                self.cache = RequestCache::Reload;
                return Ok(false);
            };
        }
        Ok(true)
    }

    async fn prepare_and_ask(
        &mut self,
        input: &JobInput,
        build: Build,
        on_download: &dyn Fn(Asset),
    ) -> Result<Response, Failure> {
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
        if input.query.needs_context() {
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
                running.set_context(&input.context).await?;
            }
            running.update_folder(&self.folder).await?;
        }

        let request = if Date::now() < self.catalogue_retry_time {
            Request::AskAnyway(input.query.clone())
        } else {
            Request::Ask(input.query.clone())
        };
        running.send(&request, &input.text).await
    }

    async fn start(&self, build: Build) -> Result<RunningWorker, Failure> {
        let asset = Asset::Worker(build);
        let loader = self.url_of.emit("worker-loader.js".into());
        let mut worker = Worker::spawn(&loader).ok_or(Failure::Unavailable(asset))?;
        let script = self.url_of.emit(format!("{}.js", build.file_stem()));
        let unavailable = |_| Failure::Unavailable(asset);
        // web/boot/worker-loader.ts takes the build's script first and its wasm second, so both download at once.
        let nothing = JsValue::UNDEFINED;
        let importing = worker.exchange(&script, &nothing, DOWNLOAD_TIMEOUT_MS);
        let (imported, wasm) = join(importing, asset.download(&self.url_of, self.cache)).await;
        // The download comes first, because only it can tell that the release is gone.
        let wasm = wasm?;
        imported.map_err(unavailable)?;
        worker
            .exchange("", &wasm, DOWNLOAD_TIMEOUT_MS)
            .await
            .map_err(unavailable)?;
        Ok(RunningWorker {
            worker,
            build,
            loaded: Vec::new(),
            context: None,
            folder_revisions: Vec::new(),
            folder_length: 0,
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

    async fn set_context(&mut self, context: &Rc<FileContext>) -> Result<(), Failure> {
        let request = Request::SetContext(FileContext::clone(context).into());
        self.send(&request, &JsValue::UNDEFINED).await?;
        let previous = self.context.replace(context.clone());
        // The worker empties its folder for another version.
        if previous.is_some_and(|previous| previous.version != context.version) {
            self.folder_revisions.clear();
            self.folder_length = 0;
        }
        Ok(())
    }

    /// Sends the files that the worker does not have as they are now.
    async fn update_folder(&mut self, folder: &SharedFiles) -> Result<(), Failure> {
        let files = folder.all();
        // New files come first, because the worker knows a file by the order in which they arrive.
        let unsent = self.folder_revisions.len()..files.len();
        for index in unsent.chain(folder.opened()) {
            let file = &files[index];
            let revision = file.revision();
            if self.folder_revisions.get(index) == Some(&revision) {
                continue;
            }
            let text = file.text();
            let name = file.name.to_string();
            match &file.bytes {
                Some(bytes) => self.send(&Request::PutBinaryFile(name), bytes).await?,
                None => self.send(&Request::PutFile(name), &text).await?,
            };
            if let Some(sent) = self.folder_revisions.get_mut(index) {
                *sent = revision;
            } else {
                self.folder_revisions.push(revision);
                self.folder_length += text.length();
            }
        }
        Ok(())
    }

    async fn send(&mut self, request: &Request, attachment: &JsValue) -> Result<Response, Failure> {
        let json = to_json(request);
        let size = json.len() as u32 + attachment.dyn_ref().map_or(0, JsString::length) + self.folder_length;
        let timeout_ms = REQUEST_TIMEOUT_MS + size / BYTES_PER_EXTRA_MS;
        self.worker.exchange(&json, attachment, timeout_ms).await
    }
}
