//! The row of files, with a mark on each that has a problem.

use std::cell::Cell;
use std::rc::Rc;

use manifix_diagnostic::Severity;
use manifix_filetype::CRD_KIND;
use manifix_protocol::{Answer, Role, Setting, Task};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::desk::Tab;
use crate::checker::Subject;
use crate::components::controls::TabList;
use crate::{Checker, Editor, Report};

#[derive(PartialEq, Properties)]
pub(super) struct FileTabsProps {
    pub(super) tabs: Vec<Tab>,
    pub(super) active: usize,
    pub(super) checker: Checker,
    /// Of the active tab.
    pub(super) setting: Rc<Setting>,
    /// The latest on the active tab. For Go, it speaks of the other files too.
    pub(super) report: Option<Rc<Report>>,
    pub(super) on_choose: Callback<usize>,
    pub(super) on_close: Callback<usize>,
}

/// The gravest problem of a manifest, and what it was found with.
struct Surveyed {
    editor: Rc<Editor>,
    edits: u32,
    setting: Rc<Setting>,
    gravest: Option<Severity>,
}

#[component]
pub(super) fn FileTabs(props: &FileTabsProps) -> Html {
    let FileTabsProps {
        tabs,
        active,
        checker,
        setting,
        report,
        on_choose,
        on_close,
    } = props;
    let (surveyed, render) = (use_mut_ref(Vec::<Surveyed>::new), use_force_update());

    // A tab that is not shown changes only with the setting: the version, or the CRDs of other tabs.
    let (known, all, checker) = (surveyed.clone(), tabs.clone(), checker.clone());
    use_effect_with((setting.clone(), tabs.len()), move |(setting, _)| {
        let is_outdated = Rc::new(Cell::new(setting.role != Role::Manifest || all.len() == 1));
        let crds = all.iter().filter(|tab| tab.editor.js_text().includes(CRD_KIND, 0));
        let others = crds.map(Tab::to_file).collect();
        let setting = Rc::new(Setting {
            others,
            ..Setting::new(setting.version, Role::Manifest)
        });
        known
            .borrow_mut()
            .retain(|it| it.setting == setting && all.iter().any(|tab| tab.editor == it.editor));
        let stop = is_outdated.clone();
        spawn_local(async move {
            for Tab { editor, .. } in all {
                let edits = editor.edits();
                if is_outdated.get() || known.borrow().iter().any(|it| it.editor == editor && it.edits == edits) {
                    continue;
                }
                let subject = Subject {
                    checker: checker.clone(),
                    editor: editor.clone(),
                    edits,
                    setting: setting.clone(),
                };
                let gravest = match subject.answer(Task::Check).await {
                    Ok(Answer::Checked(findings)) => findings.gravest(),
                    Ok(_) => None,
                    Err(_) => return,
                };
                known.borrow_mut().retain(|it| it.editor != editor);
                known.borrow_mut().push(Surveyed {
                    editor,
                    edits,
                    setting: setting.clone(),
                    gravest,
                });
                render.force_update();
            }
        });
        move || stop.set(true)
    });

    let gravest = |tab: &Tab| {
        let findings = report.as_ref().map(|report| (&report.setting.name, &report.findings));
        match findings {
            Some((name, findings)) if *name == tab.name.as_str() => findings.gravest(),
            _ if setting.role == Role::Manifest => surveyed.borrow().iter().find(|it| it.editor == tab.editor)?.gravest,
            _ => findings?
                .1
                .elsewhere
                .iter()
                .find(|(name, _)| *name == tab.name.as_str())
                .map(|&(_, gravest)| gravest),
        }
    };
    let mark = |tab| match gravest(tab) {
        // A lone tab has its problems beside it.
        Some(Severity::Error) if tabs.len() > 1 => Some(("error", "Has errors")),
        Some(Severity::Warning) if tabs.len() > 1 => Some(("warning", "Has warnings")),
        _ => None,
    };
    html! {
        <TabList
            label="Files"
            class="tabs"
            tabs={tabs.iter().map(|tab| tab.name.clone()).collect::<Vec<_>>()}
            marks={tabs.iter().map(mark).collect::<Vec<_>>()}
            chosen={*active}
            {on_choose}
            {on_close}
        />
    }
}
