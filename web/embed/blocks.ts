// Code blocks, as the common site generators write them.

const LANGUAGE_CLASS = /(?:^|\s)(?:language|lang|highlight)-([\w+-]+)/;

/** The code in `element`, without the buttons and line numbers that a theme adds. */
export function codeIn(element: Element): string {
  // Where lines are numbered in a table, the numbers come first.
  const pre = [...element.querySelectorAll("pre")].at(-1) ?? element;
  const copy = (pre.querySelector("code") ?? pre).cloneNode(true) as Element;
  for (const extra of copy.querySelectorAll("button, .linenos, .ln")) extra.remove();
  for (const lineBreak of copy.querySelectorAll("br")) lineBreak.replaceWith("\n");
  return copy.textContent;
}

/** The language that a block or its wrapper names, if any does. */
export function languageOf(pre: HTMLElement): string | undefined {
  const wrapper = pre.closest<HTMLElement>("[class*='language-'], [class*='highlight-']");
  for (const element of [pre.querySelector("code"), pre, wrapper]) {
    const name = element?.dataset.lang ?? element?.dataset.language ?? element?.className.match(LANGUAGE_CLASS)?.[1];
    if (name) return name.toLowerCase();
  }
  return undefined;
}

/** What a chart's blocks get if they have no `Chart.yaml` of their own. */
const CHART = "apiVersion: v2\nname: chart\nversion: 0.1.0\n";

/** The texts of the blocks in `element` that have a `data-file`, by that name. */
export function filesIn(element: Element): Map<string, string> {
  const files = new Map<string, string>();
  for (const pre of element.querySelectorAll<HTMLElement>("pre[data-file]")) {
    files.set(pre.dataset.file ?? "", codeIn(pre));
  }
  const hasTemplates = [...files.keys()].some((name: string) => name.startsWith("templates/"));
  if (hasTemplates && !files.has("Chart.yaml")) files.set("Chart.yaml", CHART);
  return files;
}
