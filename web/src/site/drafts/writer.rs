//! Carries out the commands on the stored drafts, one at a time and in order.

use std::collections::VecDeque;

use futures::channel::mpsc::UnboundedReceiver;
use futures::{FutureExt, StreamExt};
use yew::Callback;
use yew::platform::spawn_local;

use super::{DraftEvent, START_ID, SaveError, Saved, store, window_state};
use crate::WorkerClient;
use crate::site::redactor::Redactor;
use crate::snapshot::Snapshot;

pub(super) enum Command {
    Save {
        /// Counts the saves that were requested.
        number: u32,
        target: SaveTarget,
        snapshot: Box<Snapshot>,
    },
    Remove(String),
    List,
}

#[derive(PartialEq)]
pub(super) enum SaveTarget {
    /// The window's own draft, which has this id.
    Draft(String),
    /// Only session storage. The window has changed nothing, so only its own reload needs the snapshot.
    Window,
    /// The draft that the next new window starts from. The snapshot holds no work.
    Start,
}

/// Runs until the sender of `commands` is dropped.
pub(super) async fn run(
    checker: WorkerClient,
    mut commands: UnboundedReceiver<Command>,
    on_event: Callback<DraftEvent>,
) {
    let mut redactor = Redactor::new(checker);
    let mut waiting = VecDeque::new();
    loop {
        if waiting.is_empty() {
            let Some(command) = commands.next().await else { return };
            waiting.push_back(command);
        }
        while let Some(Some(command)) = commands.next().now_or_never() {
            waiting.push_back(command);
        }

        let Some(command) = waiting.pop_front() else { return };
        match command {
            // Typing may be quicker than saving, and then the next save makes this one needless.
            Command::Save { target, .. } if is_save_to(&target, waiting.front()) => {}
            Command::Save {
                number,
                target,
                mut snapshot,
            } => {
                let Ok(had_secret) = redactor.remove_secrets(&mut snapshot).await else {
                    on_event.emit(DraftEvent::Saved(number, Err(SaveError::RedactionFailed)));
                    continue;
                };
                // The next save does not wait for the disk, because the page may close before this one ends.
                let writing = start_writing(target, &snapshot);
                let on_event = on_event.clone();
                spawn_local(async move {
                    let outcome = writing.await.map(|()| Saved { had_secret });
                    on_event.emit(DraftEvent::Saved(number, outcome));
                });
            }
            Command::Remove(id) => store::remove(&id).await,
            Command::List => on_event.emit(DraftEvent::Listed(store::list().await)),
        }
    }
}

fn is_save_to(wanted: &SaveTarget, command: Option<&Command>) -> bool {
    matches!(command, Some(Command::Save { target, .. }) if target == wanted)
}

/// The write starts before the future is awaited. `snapshot` must hold no Secrets.
fn start_writing(target: SaveTarget, snapshot: &Snapshot) -> impl Future<Output = Result<(), SaveError>> + use<> {
    let (own_id, stored_as) = match &target {
        SaveTarget::Draft(id) => (id.as_str(), Some(id.as_str())),
        SaveTarget::Window => ("", None),
        SaveTarget::Start => ("", Some(START_ID)),
    };
    let json = snapshot.to_json();
    window_state::write(own_id, Some(&json));
    let writing = stored_as.map(|id| store::write(id, snapshot.title(), &json));
    async move {
        match writing {
            Some(writing) => writing.await,
            None => Ok(()),
        }
    }
}
