//! The worker's end of `manifix_protocol`: it keeps a workspace in step with the page's tabs, and asks it.

mod assist;
#[cfg(feature = "full")]
mod generate;
mod rules;

use std::sync::Arc;

use manifix_engine::{Descriptions, File, FileId, Files, FixOptions, Language, RuleCode, Workspace};
use manifix_protocol::{Answer, Findings, FixScope, Message, Repair, Reply, Role, RuleText, Setting, Task};
use wasm_bindgen::prelude::*;

/// For the playground's worker. Not part of the JavaScript API.
#[wasm_bindgen(skip_typescript)]
#[derive(Default)]
pub struct WorkerSession {
    /// An empty workspace for each pack that has come.
    empty_workspaces: Vec<Workspace>,
    descriptions: Option<Arc<Descriptions>>,
    rules: Vec<RuleText>,
    open: Option<OpenFile>,
}

/// The file that questions are about, in a workspace with the others of its setting.
struct OpenFile {
    workspace: Workspace,
    id: FileId,
    setting: Setting,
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
        let message = serde_json::from_str(message).expect("the page speaks the protocol");
        let reply = self.reply(message, attachment).unwrap_or(Reply::Damaged);
        serde_json::to_string(&reply).expect("a reply is plain data")
    }
}

impl WorkerSession {
    /// `None` if the attachment is damaged.
    fn reply(&mut self, message: Message, attachment: &[u8]) -> Option<Reply> {
        match message {
            Message::Pack => self.empty_workspaces.push(Workspace::new(attachment).ok()?),
            Message::Descriptions => self.set_descriptions(Descriptions::from_table(attachment).ok()?),
            Message::Rules => self.rules = serde_json::from_str(str::from_utf8(attachment).ok()?).ok()?,
            Message::Setting(setting) => self.open(setting),
            Message::Ask(task) => {
                let text = str::from_utf8(attachment).ok()?;
                return Some(Reply::Answered(self.answer(task, text)));
            }
        }
        Some(Reply::Ready)
    }

    fn set_descriptions(&mut self, descriptions: Descriptions) {
        let descriptions = Arc::new(descriptions);
        if let Some(open) = &mut self.open {
            open.workspace.set_descriptions(descriptions.clone());
        }
        self.descriptions = Some(descriptions);
    }

    fn open(&mut self, mut setting: Setting) {
        let empty = self
            .empty_workspaces
            .iter()
            .find(|workspace| workspace.version() == setting.version);
        let mut workspace = empty.expect("the pack comes before the setting").clone();
        if let Some(descriptions) = &self.descriptions {
            workspace.set_descriptions(descriptions.clone());
        }
        #[cfg(feature = "full")]
        workspace.set_crd_options(generate::crd_options(&setting));

        let language = if setting.role == Role::Go {
            Language::Go
        } else {
            Language::Yaml
        };
        let id = workspace.add(File::new(&setting.name, "").with_language(language));
        // A manifest is checked by itself. Go files and samples make their CRDs together.
        let role_of_others = match setting.role {
            Role::Manifest => manifix_engine::Role::Context,
            Role::Go | Role::Sample => manifix_engine::Role::Input,
        };
        for other in std::mem::take(&mut setting.others) {
            workspace.add(
                File::new(other.name, other.text)
                    .with_language(language)
                    .with_role(role_of_others),
            );
        }
        self.open = Some(OpenFile { workspace, id, setting });
    }

    fn answer(&mut self, task: Task, text: &str) -> Answer {
        if let Task::Screen { is_go } = task {
            let workspace = self.empty_workspaces.first().expect("a pack comes first");
            let language = if is_go { Language::Go } else { Language::Yaml };
            return workspace
                .without_secrets(text, language)
                .map_or(Answer::Nothing, Answer::Screened);
        }

        let open = self.open.as_mut().expect("a setting comes first");
        open.workspace.change(open.id, text.to_owned());
        match (task, open.setting.role) {
            (Task::Rule(code), role) => rules::explain(&self.rules, &code, role),
            (Task::Fix(scope), _) => open.fix(scope),
            (Task::Check, Role::Manifest) => open.check(),
            (Task::Assist(help), Role::Manifest) => open.assist(help),
            #[cfg(feature = "full")]
            (task, _) => open.generate(task),
            #[cfg(not(feature = "full"))]
            _ => Answer::Nothing,
        }
    }
}

impl OpenFile {
    fn text(&self) -> &str {
        self.workspace.text(self.id)
    }

    fn check(&self) -> Answer {
        let diagnostics = self.workspace.check(self.id);
        // Nobody has made a mistake by not having typed an object yet.
        if diagnostics
            .iter()
            .any(|diagnostic| diagnostic.code == RuleCode::NoObject)
        {
            return Answer::Nothing;
        }
        Answer::Checked(Findings::new(&self.workspace, diagnostics))
    }

    /// Works on a copy, because the page only previews the result until the user accepts it.
    fn fix(&self, scope: FixScope) -> Answer {
        let options = FixOptions::default().guess(scope.guess).warnings(scope.warnings);
        let mut workspace = self.workspace.clone();
        let fixed = workspace.fix(&[self.id], options).remove(0);
        Answer::Fixed(Repair {
            text: workspace.text(self.id).to_owned(),
            applied: fixed.titles(),
            errors_left: workspace
                .check(self.id)
                .iter()
                .filter(|diagnostic| diagnostic.is_error())
                .count(),
        })
    }
}
