import { deepEqual, equal, rejects } from "node:assert/strict";
import { test } from "node:test";

import { check, fix } from "manifix";

const CRON_JOB = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: a}\n";
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

test("calls for several versions may overlap", async () => {
  const results = await Promise.all(["1.21", "v1.34.3", "1.21"].map((k8s) => check(CRON_JOB, { k8s })));
  deepEqual(
    results.map((result) => codes(result).includes("deprecated-version")),
    [true, false, true],
  );
});

test("a fix keeps comments and line ends", async () => {
  const text = "apiVersion: v1\r\nkind: Namespace\r\nmetadata:\r\n  nmae: a # 值\r\n";
  const fixed = await fix(text);
  equal(fixed.text, text.replace("nmae", "name"));
  deepEqual(codes(fixed), []);
});

test("bad arguments are named", async () => {
  await rejects(check("", { k8s: "1.2" }), /choose one from 1\.21 to/);
  await rejects(check("", { k8s: 1.3 }), /k8s must be a string/);
  await rejects(fix(undefined), /text must be a string/);
});
