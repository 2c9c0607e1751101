import { type Diagnostic, check, fix, generateCrd } from "manifix";
import "manifix/element";

const text = `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    imgae: nginx
`;

const playground = document.createElement("manifix-playground");
playground.value = text;
document.body.append(playground);

const problem: Diagnostic = (await check(text, { k8s: "1.34" })).diagnostics[0];
const mended = await fix(text, { guess: true });
document.querySelector("output")?.append(`${problem.severity} on line ${problem.line}; ${mended.text.split("\n")[7]}`);

const crd = await generateCrd("type WidgetSpec struct {}");
document.title = /kind: (Widget)$/m.exec(crd.text)?.[1] ?? "No CRD";

// @ts-expect-error -- As a number, 1.30 would be 1.3.
export const mistake = () => check(text, { k8s: 1.3 });
