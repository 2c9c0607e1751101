// Extensions that are left out of the first download.
import { Compartment, type Extension } from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";

/** Loads an extension at `moment`. If that fails, the editor works without it, and tries again on the next focus. */
export function lazy(load: () => Promise<{ extension: Extension }>, moment: "when shown" | "when focused"): Extension {
  const slot = new Compartment();
  const install = (view: EditorView): void => {
    load().then(({ extension }) => {
      if (slot.get(view.state) === loader) view.dispatch({ effects: slot.reconfigure(extension) });
    }, console.warn);
  };
  const loader: Extension = ViewPlugin.define(
    (view: EditorView) => {
      if (moment === "when shown" || view.hasFocus) install(view);
      return {};
    },
    {
      eventObservers: {
        focus: (_: Event, view: EditorView) => {
          install(view);
        },
      },
    },
  );
  return slot.of(loader);
}
