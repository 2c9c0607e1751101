use manifix_diagnostic::report::locate;
use manifix_engine::{Engine, FixOptions};
use manifix_protocol::{Answer, Repair, Reply, Request, Task};

/// Answers requests by the pack that was loaded last.
#[derive(Default)]
pub(crate) struct Session {
    engine: Option<Engine>,
}

impl Session {
    pub(crate) fn load(&mut self, pack: &[u8]) -> Reply {
        self.engine = Engine::new(pack).ok();
        if self.engine.is_some() { Reply::Ready } else { Reply::NoPack }
    }

    pub(crate) fn answer(&self, Request { revision, task, text }: &Request) -> Reply {
        let Some(engine) = &self.engine else { return Reply::NoPack };
        let answer = match task {
            Task::Check => Answer::Checked(locate(text, &engine.check(text))),
            Task::Fix => Answer::Fixed(repair(engine, text, FixOptions::default())),
            Task::Guess => Answer::Guessed(repair(engine, text, FixOptions::default().guess(true))),
        };
        Reply::Answered(*revision, answer)
    }
}

fn repair(engine: &Engine, text: &str, options: FixOptions) -> Repair {
    let fixed = engine.fix(text, options);
    let errors_left = fixed.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    Repair { text: fixed.text, applied: fixed.applied, errors_left }
}
