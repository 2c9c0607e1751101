//! The worker's end of `manifix_protocol`.

mod assist;
#[cfg(feature = "full")]
mod generate;
mod rules;

use std::rc::Rc;

use manifix_engine::{Content, Descriptions, Engine, FixOptions, Fixed};
use manifix_protocol::{Answer, Findings, Message, Repair, Reply, Role, RuleText, Setting, Task};
use wasm_bindgen::prelude::*;

/// For the playground's worker. Not part of the JavaScript API.
#[wasm_bindgen(skip_typescript)]
#[derive(Default)]
pub struct WorkerSession {
    /// One for each pack.
    engines: Vec<Rc<Engine>>,
    descriptions: Option<Descriptions>,
    rules: Vec<RuleText>,
    /// The last setting, and the engine that knows its CRDs.
    current: Option<(Setting, Rc<Engine>)>,
    #[cfg(feature = "full")]
    generated: generate::LastCrds,
}

/// A text, and all that an answer about it draws on.
#[derive(Clone, Copy)]
struct Question<'a> {
    text: &'a str,
    setting: &'a Setting,
    engine: &'a Engine,
    session: &'a WorkerSession,
}

#[wasm_bindgen]
impl WorkerSession {
    #[wasm_bindgen(constructor, skip_typescript)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a `Message` and gives its `Reply`, both as JSON.
    #[wasm_bindgen(skip_typescript)]
    pub fn handle(&mut self, message: &str, attachment: &[u8]) -> String {
        let reply = self.reply(
            serde_json::from_str(message).expect("the page speaks the protocol"),
            attachment,
        );
        serde_json::to_string(&reply.unwrap_or(Reply::Damaged)).expect("a reply is plain data")
    }
}

impl WorkerSession {
    /// `None` if the attachment is damaged.
    fn reply(&mut self, message: Message, attachment: &[u8]) -> Option<Reply> {
        match message {
            Message::Pack => self.engines.push(Rc::new(Engine::new(attachment).ok()?)),
            Message::Descriptions => self.descriptions = Some(Descriptions::from_table(attachment).ok()?),
            Message::Rules => self.rules = serde_json::from_str(str::from_utf8(attachment).ok()?).ok()?,
            Message::Setting(setting) => {
                let engine = self
                    .engines
                    .iter()
                    .find(|it| it.version() == setting.version)
                    .expect("its pack came");
                let engine = engine.clone();
                #[cfg(feature = "full")]
                let engine = with_crds(engine, &setting);
                #[cfg(feature = "full")]
                self.generated.take();
                self.current = Some((setting, engine));
            }
            Message::Ask(Task::Screen { is_go }) => {
                let (engine, text) = (
                    self.engines.first().expect("a pack comes first"),
                    str::from_utf8(attachment).ok()?,
                );
                let kept = if is_go {
                    manifix_engine::go_without_secrets(text)
                } else {
                    engine.without_secrets(text)
                };
                return Some(Reply::Answered(kept.map_or(Answer::Nothing, Answer::Screened)));
            }
            Message::Ask(task) => {
                let (setting, engine) = self.current.as_ref().expect("a setting comes first");
                let text = str::from_utf8(attachment).ok()?;
                return Some(Reply::Answered(
                    Question {
                        text,
                        setting,
                        engine,
                        session: self,
                    }
                    .answer(task),
                ));
            }
        }
        Some(Reply::Ready)
    }
}

#[cfg(feature = "full")]
fn with_crds(engine: Rc<Engine>, setting: &Setting) -> Rc<Engine> {
    let mut crds = manifix_engine::Crds::default();
    for other in setting.others.iter().filter(|_| setting.role == Role::Manifest) {
        // A CRD that does not parse is reported in its own tab.
        crds.read(&other.text).ok();
    }
    if crds.is_empty() {
        engine
    } else {
        Rc::new(engine.with_crds(&crds))
    }
}

impl Question<'_> {
    fn answer(self, task: Task) -> Answer {
        match (task, self.setting.role) {
            (Task::Rule(code), _) => self.rule(&code),
            (Task::Check, Role::Manifest) => self.check(),
            (Task::Fix(reach), Role::Manifest) => repair(self.engine.fix(self.text, fix_options(reach))),
            (Task::Assist(help), Role::Manifest) => self.assist(help),
            #[cfg(feature = "full")]
            (task, _) => self.generate(task),
            #[cfg(not(feature = "full"))]
            _ => Answer::Nothing,
        }
    }

    /// Nobody has made a mistake by not having typed an object yet.
    fn check(self) -> Answer {
        match self.engine.check_file(self.text, None) {
            checked if checked.content == Content::Nothing => Answer::Nothing,
            checked => Answer::Checked(Findings::new(self.text, checked.diagnostics)),
        }
    }
}

fn fix_options(reach: manifix_protocol::Reach) -> FixOptions {
    FixOptions::default().guess(reach.guess).warnings(reach.warnings)
}

fn repair(fixed: Fixed) -> Answer {
    let errors_left = fixed
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.is_error())
        .count();
    Answer::Fixed(Repair {
        applied: fixed.titles(),
        text: fixed.text,
        errors_left,
    })
}
