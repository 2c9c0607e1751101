use manifix_web::components::{Playground, PlaygroundProps};

fn main() {
    let root = gloo::utils::document().get_element_by_id("playground").expect("index.html has the element");
    yew::Renderer::<Playground>::with_root_and_props(root, PlaygroundProps { assets: "./".into() }).render();
}
