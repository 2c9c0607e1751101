//! The page's end of the worker: requests go in, and answers or failures come out as actions.

mod connection;
mod failure;
mod worker;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use manifix_protocol::Request;
use yew::{AttrValue, Callback};

use self::connection::Connection;
pub(crate) use self::failure::Failure;
use crate::state::Action;

/// How many waiting requests are weighed against each other at a time.
const MAX_BATCH: usize = 256;

/// Dropping it ends the worker.
pub(crate) struct Checker(UnboundedSender<Request>);

impl Checker {
    pub(crate) fn start(assets: AttrValue, dispatch: Callback<Action>) -> Self {
        let (sender, requests) = unbounded();
        yew::platform::spawn_local(serve(requests, Connection::new(assets), dispatch));
        Self(sender)
    }

    pub(crate) fn submit(&self, request: Request) {
        self.0.unbounded_send(request).expect("`serve` runs for as long as the sender lives");
    }
}

async fn serve(requests: UnboundedReceiver<Request>, mut connection: Connection, dispatch: Callback<Action>) {
    let mut batches = requests.ready_chunks(MAX_BATCH);
    while let Some(batch) = batches.next().await {
        for request in still_wanted(batch) {
            let mut result = connection.ask(&request).await;
            // The fault may have been the worker's and not the text's, so a new one gets a second try.
            if result.as_ref().is_err_and(|failure| failure.is_lost_worker()) {
                result = connection.ask(&request).await;
            }
            dispatch.emit(match result {
                Ok((revision, answer)) => Action::Answered(revision, answer),
                Err(failure) => Action::Failed(request.revision, failure),
            });
        }
    }
}

/// Of the requests that piled up while the worker was busy, one of each task for the latest revision.
fn still_wanted(batch: Vec<Request>) -> Vec<Request> {
    let mut wanted = Vec::<Request>::new();
    for request in batch {
        wanted.retain(|earlier| earlier.revision == request.revision && earlier.task != request.task);
        wanted.push(request);
    }
    wanted
}

#[cfg(test)]
mod tests {
    use manifix_protocol::{Revision, Task};
    use manifix_schema::Version;

    use super::*;

    fn request(edits: u32, task: Task) -> Request {
        Request { revision: Revision { edits, version: Version::NEWEST }, task, text: String::new() }
    }

    #[test]
    fn newer_text_displaces_every_request_for_older_text() {
        let batch = vec![request(1, Task::Check), request(1, Task::Fix), request(2, Task::Check)];
        assert_eq!(still_wanted(batch), [request(2, Task::Check)]);
    }

    #[test]
    fn a_check_does_not_displace_a_fix_of_the_same_text() {
        let batch = vec![request(1, Task::Fix), request(1, Task::Fix), request(1, Task::Check)];
        assert_eq!(still_wanted(batch), [request(1, Task::Fix), request(1, Task::Check)]);
    }
}
