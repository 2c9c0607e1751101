//! The worker's end of `manifix_protocol`. It keeps a workspace in step with the page's tabs or folder, and
//! runs queries on it.

mod assist;
#[cfg(feature = "full")]
mod folder;
#[cfg(feature = "full")]
mod generate;
#[cfg(feature = "full")]
mod output;
#[cfg(feature = "full")]
mod previous;
#[cfg(feature = "full")]
mod projects;
mod rules;

use std::sync::Arc;

use manifix_engine::{
    Descriptions, File, FileDiagnostic, FileId, Files, FixOptions, Role, RuleCode, Version, Workspace,
};
use manifix_protocol::{
    FileContext, FixResult, FixScope, InputType, Need, Problems, Query, QueryResult, Request, Response, RuleText,
};
use wasm_bindgen::prelude::*;

/// For the playground's worker. Not part of the JavaScript API.
#[wasm_bindgen(skip_typescript)]
#[derive(Default)]
pub struct WorkerSession {
    /// An empty workspace for each pack that has been loaded.
    empty_workspaces: Vec<Workspace>,
    descriptions: Option<Arc<Descriptions>>,
    rules: Vec<RuleText>,
    open: Option<OpenFile>,
    /// In place of `open`, while the context is in a folder, a chart or an overlay.
    #[cfg(feature = "full")]
    folder: Option<folder::Folder>,
}

/// The file that queries are about, in a workspace with the other files of its context.
struct OpenFile {
    workspace: Workspace,
    id: FileId,
    context: FileContext,
}

#[wasm_bindgen]
impl WorkerSession {
    #[wasm_bindgen(constructor, skip_typescript)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a `Request` and returns its `Response`, both as JSON.
    #[wasm_bindgen(skip_typescript)]
    pub fn handle(&mut self, request: &str, attachment: &[u8]) -> String {
        let request = manifix_json::from_str(request).expect("the page speaks the protocol");
        let response = self.respond(request, attachment).unwrap_or(Response::Damaged);
        serde_json::to_string(&response).expect("a response is plain data")
    }
}

impl WorkerSession {
    /// Returns `None` if the attachment is damaged.
    fn respond(&mut self, request: Request, attachment: &[u8]) -> Option<Response> {
        match request {
            Request::LoadPack => {
                self.empty_workspaces.push(Workspace::new(attachment).ok()?);
                self.share_catalogue();
            }
            Request::LoadDescriptions => {
                let descriptions = Descriptions::from_table(attachment).ok()?;
                self.set_descriptions(descriptions);
            }
            Request::LoadRules => {
                self.rules = manifix_json::from_slice(attachment).ok()?;
            }
            Request::LoadCatalogueFile(name) => {
                self.empty_workspaces
                    .first_mut()?
                    .add_catalogue_file(&name, attachment)
                    .ok()?;
                self.share_catalogue();
            }
            #[cfg(feature = "full")]
            Request::SetContext(context) if context.is_in_folder => self.open_in_folder(*context),
            #[cfg(feature = "full")]
            Request::SetContext(context) if context.is_project() => {
                self.open = None;
                self.folder = Some(folder::Folder::of_tabs(self.empty_workspace(context.version), *context));
            }
            Request::SetContext(context) => self.open(*context),
            #[cfg(feature = "full")]
            Request::PutFile(name) => self.folder.as_mut()?.put(name, str::from_utf8(attachment).ok()?),
            #[cfg(feature = "full")]
            Request::PutBinaryFile(name) => self.folder.as_mut()?.put_binary(name, attachment),
            #[cfg(not(feature = "full"))]
            Request::PutFile(_) | Request::PutBinaryFile(_) => return None,
            Request::Ask(query) => {
                let text = str::from_utf8(attachment).ok()?;
                return Some(match self.need_for(&query, text) {
                    Some(need) => Response::Needs(need),
                    None => Response::Result(self.run(query, text)),
                });
            }
            Request::AskAnyway(query) => {
                let text = str::from_utf8(attachment).ok()?;
                return Some(Response::Result(self.run(query, text)));
            }
        }
        Some(Response::Ready)
    }

    /// The first of the empty workspaces is given the catalogue's files. This hands them on to all the others.
    fn share_catalogue(&mut self) {
        let Some((first, others)) = self.empty_workspaces.split_first_mut() else {
            return;
        };
        for workspace in others {
            workspace.share_catalogue_of(first);
        }
        if let Some(open) = &mut self.open {
            open.workspace.share_catalogue_of(first);
        }
        #[cfg(feature = "full")]
        if let Some(folder) = &mut self.folder {
            folder.workspace.share_catalogue_of(first);
        }
    }

    /// What is lacking to run `query` on the custom resources in `text`, or in the folder.
    fn need_for(&mut self, query: &Query, text: &str) -> Option<Need> {
        if !query.needs_context() {
            return None;
        }
        #[cfg(feature = "full")]
        if let (None, Some(folder)) = (&self.open, &mut self.folder) {
            folder.update(text);
            return folder.need();
        }
        let open = self.open.as_mut()?;
        let reads_manifest = matches!(query, Query::Check | Query::Fix(_) | Query::Assist(_));
        if !reads_manifest || open.context.input_type != InputType::Manifest {
            return None;
        }
        open.workspace.change(open.id, text.to_owned());
        need_of(&open.workspace, open.id)
    }

    fn set_descriptions(&mut self, descriptions: Descriptions) {
        let descriptions = Arc::new(descriptions);
        if let Some(open) = &mut self.open {
            open.workspace.set_descriptions(descriptions.clone());
        }
        #[cfg(feature = "full")]
        if let Some(folder) = &mut self.folder {
            folder.workspace.set_descriptions(descriptions.clone());
        }
        self.descriptions = Some(descriptions);
    }

    fn empty_workspace(&self, version: Version) -> Workspace {
        let empty = self
            .empty_workspaces
            .iter()
            .find(|workspace| workspace.version() == version);
        let mut workspace = empty.expect("the pack comes before the context").clone();
        if let Some(descriptions) = &self.descriptions {
            workspace.set_descriptions(descriptions.clone());
        }
        workspace
    }

    #[cfg(feature = "full")]
    fn open_in_folder(&mut self, context: FileContext) {
        self.open = None;
        let empty = self.empty_workspace(context.version);
        match &mut self.folder {
            Some(folder) if folder.context.version == context.version => {
                if folder.context.previous != context.previous {
                    let previous = previous::workspace_of(&empty, &context.previous);
                    folder.workspace.set_previous(previous);
                }
                folder.context = context;
            }
            _ => self.folder = Some(folder::Folder::new(empty, context)),
        }
    }

    fn open(&mut self, mut context: FileContext) {
        let mut workspace = self.empty_workspace(context.version);
        #[cfg(feature = "full")]
        workspace.set_crd_options(generate::crd_options(&context));
        #[cfg(feature = "full")]
        workspace.set_previous(previous::workspace_of(&workspace, &context.previous));

        let language = context.input_type.language();
        let id = workspace.add(File::new(&context.name, "").with_language(language));
        // A manifest is checked by itself. Go files and samples make their CRDs together.
        let role_of_others = match context.input_type {
            InputType::Manifest | InputType::Markdown => Role::Context,
            InputType::Go | InputType::Sample => Role::Input,
        };
        for other in std::mem::take(&mut context.others) {
            let file = File::new(other.name, other.text);
            workspace.add(file.with_language(language).with_role(role_of_others));
        }
        self.open = Some(OpenFile { workspace, id, context });
    }

    fn run_without_context(&self, query: Query, text: &str) -> QueryResult {
        let workspace = self.empty_workspaces.first().expect("a pack comes first");
        match query {
            Query::Redact(language) => match workspace.without_secrets(text, language) {
                Some(redacted) => QueryResult::Redacted(redacted),
                None => QueryResult::Nothing,
            },
            #[cfg(feature = "full")]
            Query::RedactProject => projects::redact(workspace, text),
            #[cfg(feature = "full")]
            Query::StartChart => projects::start_chart(text),
            _ => QueryResult::Nothing,
        }
    }

    fn run(&mut self, query: Query, text: &str) -> QueryResult {
        if !query.needs_context() {
            return self.run_without_context(query, text);
        }

        #[cfg(feature = "full")]
        if let (None, Some(folder)) = (&self.open, &mut self.folder) {
            folder.update(text);
            return match query {
                Query::Rule(code) => rules::explain(&self.rules, &code, folder.context.input_type.language()),
                query => folder.run(query, text),
            };
        }

        let open = self.open.as_mut().expect("a context comes first");
        open.workspace.change(open.id, text.to_owned());
        match (query, open.context.input_type) {
            (Query::Rule(code), input_type) => rules::explain(&self.rules, &code, input_type.language()),
            (Query::Fix(scope), _) => open.fix(scope),
            (Query::Check, InputType::Manifest) => open.check(),
            (Query::Assist(assist), InputType::Manifest) => open.assist(assist),
            #[cfg(feature = "full")]
            (query, _) => open.generate(query),
            #[cfg(not(feature = "full"))]
            _ => QueryResult::Nothing,
        }
    }
}

/// What a host has yet to provide before `file` can be checked in full.
pub(crate) fn need_of(workspace: &Workspace, file: FileId) -> Option<Need> {
    if cfg!(not(feature = "full")) && workspace.needs_full_build(workspace.text(file)) {
        return Some(Need::FullBuild);
    }
    let names = workspace.missing_catalogue_files(file);
    (!names.is_empty()).then_some(Need::CatalogueFiles(names))
}

impl OpenFile {
    fn text(&self) -> &str {
        self.workspace.text(self.id)
    }

    fn check(&self) -> QueryResult {
        let diagnostics = self.workspace.check(self.id);
        // A text with no object yet is shown as empty, and not as an error.
        let has_no_object = diagnostics
            .iter()
            .any(|diagnostic| diagnostic.code == RuleCode::NoObject);
        if has_no_object {
            return QueryResult::Nothing;
        }
        QueryResult::Checked(self.findings_of(diagnostics))
    }

    /// Leaves out the fixes that edit another tab, because such a tab is only context here.
    fn findings_of(&self, mut diagnostics: Vec<FileDiagnostic>) -> Problems {
        for diagnostic in &mut diagnostics {
            let fixes = &mut diagnostic.fixes;
            fixes.retain(|fix| fix.edits.iter().all(|edit| edit.span.file == self.id));
        }
        Problems {
            #[cfg(feature = "full")]
            comparison: previous::describe(&self.workspace, &self.context),
            ..Problems::new(&self.workspace, diagnostics)
        }
    }

    /// Works on a copy, because the page only previews the result until the user accepts it.
    fn fix(&self, scope: FixScope) -> QueryResult {
        let mut workspace = self.workspace.clone();
        let fixed = workspace.fix(&[self.id], fix_options(scope)).remove(0);
        let left = workspace.check(self.id);
        let errors = left.iter().filter(|diagnostic| diagnostic.is_error());
        QueryResult::Fixed(FixResult {
            text: workspace.text(self.id).to_owned(),
            applied: fixed.titles(),
            errors_left: errors.count(),
            others: Vec::new(),
        })
    }
}

fn fix_options(scope: FixScope) -> FixOptions {
    FixOptions::default().guess(scope.guess).warnings(scope.warnings)
}
