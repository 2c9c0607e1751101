//! Hover and completion in a file, whether it is a manifest, a template or a chart's values.

use std::borrow::Cow;

use manifix_assist::answer::{Completions, Hover};
use manifix_diagnostic::{FileId, Files};

use crate::Workspace;

impl Workspace {
    /// `offset` counts bytes.
    pub fn hover(&self, file: FileId, offset: usize) -> Option<Hover> {
        #[cfg(feature = "full")]
        match self.hover_in_chart(file, offset) {
            None if !self.is_in_action(file, offset) => {}
            answer => return answer,
        }
        let text = self.text_for_assistant(file);
        self.assist(Some(file), |assistant| assistant.hover(&text, offset))
    }

    pub fn complete(&self, file: FileId, offset: usize) -> Option<Completions> {
        #[cfg(feature = "full")]
        match self.complete_in_chart(file, offset) {
            None if !self.is_in_action(file, offset) => {}
            answer => return answer,
        }
        let text = self.text_for_assistant(file);
        self.assist(Some(file), |assistant| assistant.complete(&text, offset))
    }

    /// The text of `file`, with the actions of a template blanked. Every offset stays what it was.
    pub fn text_for_assistant(&self, file: FileId) -> Cow<'_, str> {
        #[cfg(feature = "full")]
        if let Some(yaml) = self.literal_yaml(file) {
            return Cow::Owned(yaml);
        }
        Cow::Borrowed(self.text(file))
    }
}
