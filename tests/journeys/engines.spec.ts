// The page swaps its small engine for the full one at any time, so both must say the same of a catalogue's resource.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";

import { expect, test } from "@playwright/test";

import { inRepository } from "./server";

interface Session {
  handle(request: string, attachment: Uint8Array): string;
}

interface Build {
  default(options: { module_or_path: Uint8Array }): Promise<unknown>;
  WorkerSession: new () => Session;
}

/** Gives the JSON of the result of a query on a text. */
type Ask = (query: unknown, text: string) => string;

const VERSION = "1.34";

const CERTIFICATE = `apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: shop
spec:
  secretName: shop-tls
  dnsNames:
  - shop.example.com
  privateKey:
    algorithm: ECDSA
    size: 256
  issuerRef:
    name: public
`;

const ROUTE = `apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: shop
spec:
  parentRefs:
  - name: edge
  rules:
  - matches:
    - path:
        type: PathPrefix
        value: /shop
    backendRefs:
    - name: shop
      port: 8080
`;

const MONITOR = `apiVersion: v1
kind: Service
metadata:
  name: shop
  labels: {app: shop}
spec:
  ports:
  - {name: metrics, port: 9102}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: shop
spec:
  selector:
    matchLabels: {app: shop}
  endpoints:
  - port: metrics
    interval: 30s
`;

function asset(name: string): string {
  const dist = inRepository("dist");
  return join(dist, readdirSync(dist).find((folder: string) => folder.startsWith("assets-")) ?? "", name);
}

/** Plays the page's part of crates/protocol. A call for the full engine fails. */
async function start(stem: string): Promise<Ask> {
  const build = (await import(pathToFileURL(asset(`${stem}.js`)).href)) as Build;
  await build.default({ module_or_path: readFileSync(asset(`${stem}_bg.wasm`)) });
  const session = new build.WorkerSession();
  const send = (request: unknown, attachment: Uint8Array = new Uint8Array()): string =>
    session.handle(JSON.stringify(request), attachment);
  send("LoadPack", readFileSync(asset(`packs/${VERSION}.json`)));
  const context = { version: VERSION, input_type: "Manifest", name: "a.yaml", others: [], previous: "" };
  send({ SetContext: { ...context, options: {}, render: {}, is_in_folder: false } });

  return function ask(query: unknown, text: string): string {
    const response = send({ Ask: query }, Buffer.from(text));
    const { Needs: need } = JSON.parse(response) as { Needs?: { CatalogueFiles: string[] } };
    if (!need) return response;
    for (const name of need.CatalogueFiles) {
      const bytes = inflateSync(readFileSync(asset(`catalogue/${name}`)));
      expect(send({ LoadCatalogueFile: name }, bytes)).toBe('"Ready"');
    }
    return ask(query, text);
  };
}

/** The text with one line outdented, indented, lost, or with two letters of its key or its value swapped. */
function damaged(text: string): string[] {
  const lines = text.split("\n");
  const damages = [
    (line: string): string => line.replace(/^ {2}/, ""),
    (line: string): string => `  ${line}`,
    (): string => "",
    (line: string): string => line.replace(/(\w)(\w)(\w:)/, "$2$1$3"),
    (line: string): string => line.replace(/(: \w)(\w)(\w)/, "$1$3$2"),
  ];
  return damages.flatMap((damage) => lines.map((line: string, at: number) => lines.with(at, damage(line)).join("\n")));
}

test("both engines give the same problems, fixes and help for resources of the catalogue", async () => {
  const [small, full] = [await start("worker"), await start("worker-full")];
  const answers: string[] = [];
  const compare = (query: unknown, text: string): void => {
    const answer = small(query, text);
    expect(answer, text).toBe(full(query, text));
    answers.push(answer);
  };
  for (const original of [CERTIFICATE, ROUTE, MONITOR]) {
    for (const text of new Set(damaged(original))) {
      compare("Check", text);
      compare({ Fix: { guess: true, warnings: true } }, text);
    }
    for (const { index } of original.matchAll(/\w:/g)) {
      compare({ Assist: { Hover: index } }, original);
      compare({ Assist: { Complete: { at: index, explicit: true } } }, original);
    }
  }
  // They might otherwise agree only in knowing nothing.
  for (const words of ["to `secretName`", "built-in catalogue of", "Requested DNS subject", "secretTemplate"]) {
    expect(
      answers.some((answer: string) => answer.includes(words)),
      words,
    ).toBe(true);
  }
});
