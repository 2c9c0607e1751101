//! Texts and helpers that the browser tests share.

use std::cell::RefCell;
use std::rc::Rc;

use manifix_engine::{File, Workspace};
use manifix_protocol::{FileContext, InputType, Problems};
use manifix_schema::Version;
use manifix_web::Report;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::{AppHandle, BaseComponent, Callback, Renderer};

/// The revision of a new editor.
pub(crate) const UNEDITED: u32 = 0;

/// One fault with one sure fix, after characters whose UTF-8 and UTF-16 lengths differ.
pub(crate) const BROKEN: &str = "\
# 日志 🚀
apiVersion: v1
kind: Pod
metadata:
  name: logs
spec:
  containers:
  - name: reader
    image: busybox
  volumes:
  - name: logs
    hostPath:
    path: /var/log
";

pub(crate) fn mended() -> String {
    BROKEN.replace("    path:", "      path:")
}

pub(crate) fn report_on(text: &str) -> Rc<Report> {
    let mut workspace = Workspace::bundled(Version::NEWEST);
    let file = workspace.add(File::new("manifest.yaml", text));
    let context = Rc::new(FileContext::new(Version::NEWEST, InputType::Manifest));
    Rc::new(Report {
        revision: UNEDITED,
        context,
        findings: Problems::new(&workspace, workspace.check(file)),
    })
}

/// A callback, and what it has been called with.
pub(crate) fn recorder<T: 'static>() -> (Callback<T>, Rc<RefCell<Vec<T>>>) {
    let calls = Rc::new(RefCell::new(Vec::new()));
    let record = calls.clone();
    (Callback::from(move |value| record.borrow_mut().push(value)), calls)
}

/// A component in the document, for as long as this lives.
pub(crate) struct Mounted<C: BaseComponent> {
    root: Element,
    _app: AppHandle<C>,
}

impl<C: BaseComponent> Mounted<C> {
    pub(crate) async fn with(props: C::Properties) -> Self {
        let root = gloo::utils::document().create_element("div").unwrap();
        gloo::utils::body().prepend_with_node_1(&root).unwrap();
        let _app = Renderer::<C>::with_root_and_props(root.clone(), props).render();
        // Yew spreads slow work over several tasks, so waiting for the next one is not enough.
        yew::scheduler::flush().await;
        Self { root, _app }
    }

    pub(crate) fn texts(&self, selector: &str) -> Vec<String> {
        let nodes = self.root.query_selector_all(selector).unwrap();
        (0..nodes.length())
            .filter_map(|index| nodes.item(index)?.text_content())
            .collect()
    }

    pub(crate) fn click(&self, selector: &str) {
        let element = self.root.query_selector(selector).unwrap().expect(selector);
        element.unchecked_into::<HtmlElement>().click();
    }
}

impl<C: BaseComponent> Drop for Mounted<C> {
    fn drop(&mut self) {
        self.root.remove();
    }
}
