use futures::future::try_join;
use js_sys::Uint8Array;
use manifix_protocol::{Answer, Reply, Request, Revision};
use manifix_schema::Version;
use web_sys::AbortSignal;
use yew::AttrValue;

use super::Failure;
use super::worker::Worker;

const DOWNLOAD_PATIENCE_MS: u32 = 90_000;
const WORK_PATIENCE_MS: u32 = 10_000;
/// A long text earns more time: ten seconds a megabyte.
const BYTES_PER_EXTRA_MS: usize = 100;

/// Gets requests answered, by starting a worker and handing it the right pack where need be.
pub(super) struct Connection {
    assets: AttrValue,
    /// Taken for each request and put back only if all went well, so that a worker that failed is never used again.
    idle: Option<(Worker, Version)>,
}

impl Connection {
    pub(super) fn new(assets: AttrValue) -> Self {
        Self { assets, idle: None }
    }

    pub(super) async fn ask(&mut self, request: &Request) -> Result<(Revision, Answer), Failure> {
        let version = request.revision.version;
        let mut worker = self.worker_for(version).await?;
        let json = serde_json::to_string(request).expect("a request is plain data");
        let patience_ms = WORK_PATIENCE_MS + (request.text.len() / BYTES_PER_EXTRA_MS) as u32;
        let Reply::Answered(revision, answer) = worker.exchange(&json.into(), patience_ms).await? else {
            return Err(Failure::Crashed);
        };
        self.idle = Some((worker, version));
        Ok((revision, answer))
    }

    async fn worker_for(&mut self, version: Version) -> Result<Worker, Failure> {
        if let Some((worker, _)) = self.idle.take_if(|(_, loaded)| *loaded == version) {
            return Ok(worker);
        }
        let (mut worker, pack) = match self.idle.take() {
            Some((worker, _)) => (worker, self.download_pack(version).await?),
            None => try_join(self.start_worker(), self.download_pack(version)).await?,
        };
        match worker.exchange(&Uint8Array::from(pack.as_slice()), WORK_PATIENCE_MS).await? {
            Reply::Ready => Ok(worker),
            _ => Err(Failure::PackDamaged(version)),
        }
    }

    async fn start_worker(&self) -> Result<Worker, Failure> {
        let mut worker = Worker::spawn(&format!("{}worker-loader.js", self.assets))?;
        worker.next_reply(DOWNLOAD_PATIENCE_MS).await.map_err(|_| Failure::WorkerUnavailable)?;
        Ok(worker)
    }

    async fn download_pack(&self, version: Version) -> Result<Vec<u8>, Failure> {
        let failure = Failure::PackUnavailable(version);
        let response = gloo::net::http::Request::get(&format!("{}packs/{version}.json", self.assets))
            .abort_signal(Some(&AbortSignal::timeout_with_u32(DOWNLOAD_PATIENCE_MS)))
            .send()
            .await;
        response.ok().filter(|response| response.ok()).ok_or(failure)?.binary().await.map_err(|_| failure)
    }
}
