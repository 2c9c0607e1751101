use std::rc::Rc;

use futures::future::try_join;
use js_sys::JsString;
use manifix_protocol::{Answer, Message, Reply, Setting};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::RequestCache;
use yew::Callback;

use super::asset::{Build, DOWNLOAD_PATIENCE_MS};
use super::worker::Worker;
use super::{Asset, Failure, Request};
use crate::json::to_json;

const WORK_PATIENCE_MS: u32 = 10_000;
/// A long message earns more time: ten seconds a megabyte.
const BYTES_PER_EXTRA_MS: u32 = 100;

/// Gets requests answered, by starting a worker and handing it what it lacks.
pub(super) struct Connection {
    url_of: Callback<String, String>,
    /// Once something has arrived damaged, caches are passed by.
    cache: RequestCache,
    running: Option<Running>,
}

/// A worker, and what it has been given.
struct Running {
    worker: Worker,
    build: Build,
    loaded: Vec<Asset>,
    setting: Option<Rc<Setting>>,
}

impl Connection {
    pub(super) fn new(url_of: Callback<String, String>) -> Self {
        Self {
            url_of,
            cache: RequestCache::Default,
            running: None,
        }
    }

    pub(super) async fn ask(&mut self, request: &Request, on_download: &dyn Fn(Asset)) -> Result<Answer, Failure> {
        let result = self.prepare_and_ask(request, on_download).await;
        match result {
            Err(Failure::Damaged(_)) => (self.running, self.cache) = (None, RequestCache::Reload),
            Err(failure) if failure.is_lost_worker() => self.running = None,
            _ => {}
        }
        result
    }

    async fn prepare_and_ask(&mut self, request: &Request, on_download: &dyn Fn(Asset)) -> Result<Answer, Failure> {
        let (build, pack) = (request.build(), Asset::Pack(request.setting.version));
        let download = |asset: Asset| asset.download(&self.url_of, self.cache);
        if self.running.as_ref().is_none_or(|running| running.build < build) {
            on_download(Asset::Worker(build));
            let (mut running, bytes) = try_join(self.start(build), download(pack)).await?;
            running.load(pack, &Message::Pack, &bytes).await?;
            self.running = Some(running);
        }
        let running = self.running.as_mut().expect("one was just started");
        // Any pack tells a Secret, so a draft is saved even while another version cannot be downloaded.
        if !request.is_screening() {
            if !running.loaded.contains(&pack) {
                on_download(pack);
                running.load(pack, &Message::Pack, &download(pack).await?).await?;
            }
            if let Some(((asset, message), bytes)) = request.reference().zip(request.downloaded.get())
                && !running.loaded.contains(&asset)
            {
                running.load(asset, &message, bytes).await?;
            }
            if running.setting.as_ref() != Some(&request.setting) {
                running
                    .send(&Message::Setting(Setting::clone(&request.setting)), &JsValue::UNDEFINED)
                    .await?;
                running.setting = Some(request.setting.clone());
            }
        }
        match running.send(&Message::Ask(request.task.clone()), &request.text).await? {
            Reply::Answered(answer) => Ok(answer),
            _ => Err(Failure::Crashed),
        }
    }

    async fn start(&self, build: Build) -> Result<Running, Failure> {
        let asset = Asset::Worker(build);
        let mut worker =
            Worker::spawn(&self.url_of.emit("worker-loader.js".into())).ok_or(Failure::Unavailable(asset))?;
        let wasm = asset.download(&self.url_of, self.cache).await?;
        let script = self.url_of.emit(format!("{}.js", build.file_stem()));
        worker
            .exchange(&script, &wasm, DOWNLOAD_PATIENCE_MS)
            .await
            .map_err(|_| Failure::Unavailable(asset))?;
        Ok(Running {
            worker,
            build,
            loaded: Vec::new(),
            setting: None,
        })
    }
}

impl Running {
    async fn load(&mut self, asset: Asset, message: &Message, bytes: &JsValue) -> Result<(), Failure> {
        let Reply::Ready = self.send(message, bytes).await? else {
            return Err(Failure::Damaged(asset));
        };
        self.loaded.push(asset);
        Ok(())
    }

    async fn send(&mut self, message: &Message, attachment: &JsValue) -> Result<Reply, Failure> {
        let json = to_json(message);
        let size = json.len() as u32 + attachment.dyn_ref().map_or(0, JsString::length);
        self.worker
            .exchange(&json, attachment, WORK_PATIENCE_MS + size / BYTES_PER_EXTRA_MS)
            .await
    }
}
