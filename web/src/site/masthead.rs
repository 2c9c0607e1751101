//! The top of the page: the mode, the two menus and the buttons.

use manifix_schema::Version;
use yew::prelude::*;

use super::Playground;
use super::dialogs::SiteDialog;
use super::playground::{Change, Message};
use crate::EXAMPLES;
use crate::components::controls::{Icon, OptionGroup, Picker, TabList, button, icon_button};
use crate::snapshot::Mode;

const MODES: [(Mode, &str); 2] = [(Mode::Manifest, "Check manifests"), (Mode::Crd, "Build a CRD")];

impl Playground {
    pub(super) fn masthead(&self) -> Html {
        let send = &self.send;
        let show = |dialog: SiteDialog| send.reform(move |_| Message::Show(Some(dialog)));
        let versions: Vec<_> = Version::all().rev().collect();
        let on_theme = Callback::from(|_| super::theme::toggle());
        html! {
            <header class="masthead">
                <h1><span class="logo"></span>{ "manifix" }</h1>
                <TabList
                    label="Mode"
                    class="segments"
                    tabs={MODES.map(|(_, title)| AttrValue::Static(title)).to_vec()}
                    chosen={usize::from(self.content.mode == Mode::Crd)}
                    on_choose={self.changing(|index: usize| Change::Mode(MODES[index].0))}
                />
                <div class="pickers">
                    { self.example_picker() }
                    <Picker
                        label="Kubernetes"
                        groups={vec![OptionGroup::without_heading(versions.iter().map(Version::to_string).collect())]}
                        chosen={versions.iter().position(|&version| version == self.content.version())}
                        on_choose={self.changing(move |index: usize| Change::Version(versions[index]))}
                    />
                </div>
                <div class="actions">
                    { button("Reset", self.changing(|_| Change::Reset)) }
                    { button("Share", show(SiteDialog::Share)) }
                    { icon_button(Icon::THEME, "Switch between light and dark", Some(on_theme)) }
                    <a class="tool" href="manual/" target="_blank" aria-label="Manual" title="Manual">
                        { Icon::BOOK.view() }
                    </a>
                    { icon_button(Icon::HELP, "Help", Some(show(SiteDialog::About))) }
                </div>
            </header>
        }
    }

    /// The menu has the examples, then the earlier drafts, and last an entry for deleting drafts.
    fn example_picker(&self) -> Html {
        let mut groups = Vec::new();
        for examples in EXAMPLES.chunk_by(|one, next| one.heading == next.heading) {
            groups.push(OptionGroup {
                heading: Some(examples[0].heading),
                options: examples.iter().map(|example| example.title.to_owned()).collect(),
            });
        }

        let draft_ids: Vec<_> = self.drafts.earlier().map(|draft| draft.id.clone()).collect();
        if !draft_ids.is_empty() {
            groups.push(OptionGroup {
                heading: Some("Your earlier drafts"),
                options: self.drafts.earlier().map(|draft| draft.label()).collect(),
            });
            groups.push(OptionGroup::without_heading(vec!["Delete drafts…".to_owned()]));
        }

        let on_choose = self.send.reform(move |index: usize| {
            if index < EXAMPLES.len() {
                return Message::Change(Change::Example(index));
            }
            match draft_ids.get(index - EXAMPLES.len()) {
                Some(id) => Message::OpenDraft(id.clone()),
                None => Message::Show(Some(SiteDialog::Drafts)),
            }
        });
        html! { <Picker label="Example" {groups} chosen={self.content.tab_set().example()} {on_choose} /> }
    }
}
