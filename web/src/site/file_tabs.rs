//! The row of file tabs, with a badge on each that has a problem.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use manifix_diagnostic::Severity;
use manifix_protocol::{FileContext, InputType, Query, QueryResult};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::tab_set::Tab;
use crate::checker::QueryTarget;
use crate::components::controls::{TabBadge, TabList};
use crate::{Editor, Report, WorkerClient};

#[derive(PartialEq, Properties)]
pub(super) struct FileTabsProps {
    pub(super) tabs: Vec<Tab>,
    pub(super) active: usize,
    pub(super) checker: WorkerClient,
    /// The context of the active tab.
    pub(super) context: Rc<FileContext>,
    /// The latest report on the active tab. For Go, a chart or an overlay, it covers the other files too.
    pub(super) report: Option<Rc<Report>>,
    pub(super) on_choose: Callback<usize>,
    pub(super) on_close: Callback<usize>,
}

/// The result of checking a manifest in the background, and what it was checked with.
struct CheckedTab {
    editor: Rc<Editor>,
    revision: u32,
    context: Rc<FileContext>,
    highest_severity: Option<Severity>,
}

/// Checks the manifests of all tabs, one after another.
struct BackgroundCheck {
    checker: WorkerClient,
    context: Rc<FileContext>,
    results: Rc<RefCell<Vec<CheckedTab>>>,
    is_cancelled: Rc<Cell<bool>>,
    render: UseForceUpdateHandle,
}

impl BackgroundCheck {
    async fn run(self, tabs: Vec<Tab>) {
        for Tab { editor, .. } in tabs {
            let revision = editor.revision();
            if self.is_cancelled.get() || self.has_result(&editor, revision) {
                continue;
            }
            let target = QueryTarget {
                checker: self.checker.clone(),
                editor: editor.clone(),
                revision,
                context: self.context.clone(),
            };
            let highest_severity = match target.run(Query::Check).await {
                Ok(QueryResult::Checked(findings)) => findings.highest_severity(),
                Ok(_) => None,
                Err(_) => return,
            };
            self.record(CheckedTab {
                editor,
                revision,
                context: self.context.clone(),
                highest_severity,
            });
            self.render.force_update();
        }
    }

    fn has_result(&self, editor: &Rc<Editor>, revision: u32) -> bool {
        let results = self.results.borrow();
        results
            .iter()
            .any(|result| result.editor == *editor && result.revision == revision)
    }

    fn record(&self, result: CheckedTab) {
        let mut results = self.results.borrow_mut();
        results.retain(|earlier| earlier.editor != result.editor);
        results.push(result);
    }
}

fn checks_each_by_itself(context: &FileContext) -> bool {
    context.input_type == InputType::Manifest && !context.is_project()
}

/// One context for all tabs, with every CRD among them.
fn shared_context(active: &FileContext, tabs: &[Tab]) -> FileContext {
    let with_crds = tabs.iter().filter(|tab| tab.has_crds());
    FileContext {
        others: with_crds.map(Tab::to_file).collect(),
        previous: active.previous.clone(),
        ..FileContext::new(active.version, InputType::Manifest)
    }
}

#[component]
pub(super) fn FileTabs(props: &FileTabsProps) -> Html {
    let FileTabsProps {
        tabs,
        active,
        checker,
        context,
        report,
        on_choose,
        on_close,
    } = props;
    let results = use_mut_ref(Vec::<CheckedTab>::new);
    let render = use_force_update();

    // The result for a hidden tab changes only with the context: the version, or the CRDs of other tabs.
    use_effect_with((context.clone(), tabs.len()), {
        let results = results.clone();
        let tabs = tabs.clone();
        let checker = checker.clone();
        move |(context, _)| {
            let is_needless = !checks_each_by_itself(context) || tabs.len() == 1;
            let is_cancelled = Rc::new(Cell::new(is_needless));
            let context = Rc::new(shared_context(context, &tabs));
            let is_open = |editor: &Rc<Editor>| tabs.iter().any(|tab| tab.editor == *editor);
            results
                .borrow_mut()
                .retain(|result| result.context == context && is_open(&result.editor));

            let check = BackgroundCheck {
                checker,
                context,
                results,
                is_cancelled: is_cancelled.clone(),
                render,
            };
            spawn_local(check.run(tabs));
            move || is_cancelled.set(true)
        }
    });

    let highest_severity = |tab: &Tab| {
        if let Some(report) = report
            && report.context.name == tab.name.as_str()
        {
            return report.findings.highest_severity();
        }
        if checks_each_by_itself(context) {
            let results = results.borrow();
            let result = results.iter().find(|result| result.editor == tab.editor)?;
            return result.highest_severity;
        }
        let other_files = &report.as_ref()?.findings.other_files;
        let (_, severity) = other_files.iter().find(|(name, _)| *name == tab.name.as_str())?;
        Some(*severity)
    };
    let badge = |tab| {
        // A lone tab has its problems listed beside it.
        if tabs.len() == 1 {
            return None;
        }
        match highest_severity(tab)? {
            Severity::Error => Some(TabBadge {
                class: "error",
                tooltip: "Has errors",
            }),
            Severity::Warning => Some(TabBadge {
                class: "warning",
                tooltip: "Has warnings",
            }),
            Severity::Info => None,
        }
    };
    html! {
        <TabList
            label="Files"
            class="tabs"
            tabs={tabs.iter().map(|tab| tab.name.clone()).collect::<Vec<_>>()}
            badges={tabs.iter().map(badge).collect::<Vec<_>>()}
            chosen={*active}
            {on_choose}
            {on_close}
        />
    }
}
