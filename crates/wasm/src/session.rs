//! The worker's end of `manifix_protocol`.

use std::collections::BTreeMap;

use manifix_engine::{Engine, FixOptions, Version};
use manifix_protocol::{Answer, Findings, Message, Repair, Reply, RuleText, Task};
use wasm_bindgen::prelude::*;

/// For the playground's worker. Not part of the JavaScript API.
#[wasm_bindgen(skip_typescript)]
#[derive(Default)]
pub struct WorkerSession {
    packs: BTreeMap<Version, Vec<u8>>,
    engine: Option<Engine>,
}

#[wasm_bindgen]
impl WorkerSession {
    #[wasm_bindgen(constructor, skip_typescript)]
    pub fn new() -> Self {
        console_error_panic_hook::set_once();
        Self::default()
    }

    /// Takes a `Message` and gives its `Reply`, both as JSON.
    #[wasm_bindgen(skip_typescript)]
    pub fn handle(&mut self, message: &str, attachment: Vec<u8>) -> String {
        let reply = self.reply(serde_json::from_str(message).expect("the page speaks the protocol"), attachment);
        serde_json::to_string(&reply).expect("a reply is plain data")
    }
}

impl WorkerSession {
    fn reply(&mut self, message: Message, attachment: Vec<u8>) -> Reply {
        match message {
            Message::Pack(version) => {
                self.packs.insert(version, attachment);
                Reply::Ready
            }
            Message::Setting(setting) => {
                self.engine = Engine::new(&self.packs[&setting.version]).ok();
                if self.engine.is_some() { Reply::Ready } else { Reply::Damaged }
            }
            Message::Ask(task) => Reply::Answered(answer(
                self.engine.as_ref().expect("a setting comes first"),
                task,
                &String::from_utf8_lossy(&attachment),
            )),
        }
    }
}

fn answer(engine: &Engine, task: Task, text: &str) -> Answer {
    match task {
        Task::Check => Answer::Checked(Findings::new(text, engine.check(text))),
        Task::Fix { guess } => {
            let fixed = engine.fix(text, FixOptions::default().guess(guess));
            let errors_left = fixed.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
            Answer::Fixed(Repair { text: fixed.text, applied: fixed.applied, errors_left })
        }
        Task::Rule(code) => manifix_engine::rules().find(|rule| rule.code == code).map_or(Answer::Nothing, |rule| {
            Answer::Rule(RuleText {
                explanation: rule.explanation.into(),
                bad: rule.bad.into(),
                good: rule.good.into(),
            })
        }),
    }
}
