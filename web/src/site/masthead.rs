use manifix_schema::Version;
use yew::prelude::*;

use super::Playground;
use super::dialogs::SiteDialog;
use super::playground::{Change, Message};
use crate::EXAMPLES;
use crate::components::controls::{Group, Icon, Picker, TabList, button, icon_button};
use crate::snapshot::Mode;

const MODES: [(Mode, &str); 2] = [(Mode::Manifest, "Check manifests"), (Mode::Crd, "Build a CRD")];

impl Playground {
    pub(super) fn masthead(&self) -> Html {
        let send = &self.send;
        let show = |dialog: SiteDialog| send.reform(move |_| Message::Show(Some(dialog)));
        let versions: Vec<_> = Version::all().rev().collect();
        html! {
            <header class="masthead">
                <h1><span class="logo"></span>{ "manifix" }</h1>
                <TabList
                    label="Mode"
                    class="segments"
                    tabs={MODES.map(|(_, title)| AttrValue::Static(title)).to_vec()}
                    chosen={usize::from(self.workspace.mode == Mode::Crd)}
                    on_choose={self.changing(|index: usize| Change::Mode(MODES[index].0))}
                />
                <div class="pickers">
                    { self.example_picker() }
                    <Picker
                        label="Kubernetes"
                        groups={vec![Group("", versions.iter().map(Version::to_string).collect())]}
                        chosen={versions.iter().position(|&version| version == self.workspace.version())}
                        on_choose={self.changing(move |index: usize| Change::Version(versions[index]))}
                    />
                </div>
                <div class="actions">
                    { button("Reset", self.changing(|_| Change::Reset)) }
                    { button("Share", show(SiteDialog::Share)) }
                    { icon_button(Icon::THEME, "Switch between light and dark", Some((|_| super::theme::toggle()).into())) }
                    <a class="tool" href="manual/" target="_blank" aria-label="Manual" title="Manual">{ Icon::BOOK.view() }</a>
                    { icon_button(Icon::HELP, "Help", Some(show(SiteDialog::Help))) }
                </div>
            </header>
        }
    }

    fn example_picker(&self) -> Html {
        let sections = EXAMPLES.chunk_by(|one, next| one.heading == next.heading);
        let mut groups: Vec<_> = sections
            .map(|all| Group(all[0].heading, all.iter().map(|it| it.title.to_owned()).collect()))
            .collect();
        let (ids, labels): (Vec<_>, _) = self
            .drafts
            .earlier()
            .map(|draft| (draft.id.clone(), draft.label()))
            .unzip();
        groups.push(Group("Your earlier drafts", labels));
        groups.push(Group(
            "",
            ids.first().map(|_| "Delete drafts…".to_owned()).into_iter().collect(),
        ));
        let on_choose = self
            .send
            .reform(move |index: usize| match index.checked_sub(EXAMPLES.len()) {
                Some(draft) => ids
                    .get(draft)
                    .cloned()
                    .map_or(Message::Show(Some(SiteDialog::Drafts)), Message::OpenDraft),
                None => Message::Change(Change::Example(index)),
            });
        html! { <Picker label="Example" {groups} chosen={self.workspace.desk().example()} {on_choose} /> }
    }
}
