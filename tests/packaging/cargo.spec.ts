import { execFileSync, spawnSync } from "node:child_process";
import { pathToFileURL } from "node:url";

import { BROKEN, expect, test } from "../journeys/embed-fixtures";
import { inRepository } from "../journeys/server";

test("cargo install --git gives a command with its schemas and descriptions", () => {
  test.setTimeout(0);
  const root = test.info().outputPath("root");
  // A repository of its own, so that it holds the working tree, however that was checked out.
  const repository = test.info().outputPath("manifix.git");
  const settings = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  const git = (...args: string[]): Buffer =>
    execFileSync("git", [...settings, `--git-dir=${repository}`, "--work-tree=.", ...args], { cwd: inRepository("") });
  execFileSync("git", ["init", "--quiet", "--bare", repository]);
  git("add", "--all");
  git("commit", "--quiet", "--message=All");
  // Unoptimised, to be quick. In a lasting build folder, cargo would take an earlier tree's crates for this one's.
  const options = ["--debug", "--locked", "--root", root];
  execFileSync("cargo", ["install", "--git", pathToFileURL(repository).href, "manifix", ...options]);

  const run = (...args: string[]): string =>
    spawnSync(`${root}/bin/manifix`, args, { cwd: root, input: BROKEN, encoding: "utf8" }).stdout;
  expect(run("fix", "--k8s", "1.25", "-")).toContain("image: nginx");
  expect(run("explain", "Pod.spec.containers.image")).toContain("Container image name");
  expect(run("explain", "Issuer.spec.acme")).toContain("privateKeySecretRef");
});
