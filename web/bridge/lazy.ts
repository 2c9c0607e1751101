import { Compartment, type Extension } from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";

/** An extension that is left out of the first download. An editor that cannot get it works on without. */
export function lazy(load: () => Promise<{ extension: Extension }>, moment: "when shown" | "when focused"): Extension {
  const slot = new Compartment();
  const fill = (view: EditorView): void => {
    load().then(({ extension }) => {
      if (slot.get(view.state) === loader) view.dispatch({ effects: slot.reconfigure(extension) });
    }, console.warn);
  };
  const loader: Extension = ViewPlugin.define(
    (view: EditorView) => {
      if (moment === "when shown" || view.hasFocus) fill(view);
      return {};
    },
    {
      eventObservers: {
        focus: (_: Event, view: EditorView) => {
          fill(view);
        },
      },
    },
  );
  return slot.of(loader);
}
