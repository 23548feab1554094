import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SpanletError } from "../../../shared/errors.ts";
import { spanletHome } from "../optional.ts";

export const home = spanletHome();

export function run(command: string, parameters: readonly string[], fix: string): void {
  console.error(`> ${command} ${parameters.join(" ")}`);
  // On Windows npm is a batch file, which only a shell can start.
  const { status, error } = spawnSync(command, parameters, {
    cwd: home,
    stdio: [0, 2, 2],
    shell: process.platform === "win32",
  });
  if (status !== 0) throw new SpanletError(`${command} ${error ? "did not start" : "failed"}. ${fix}`);
}

/** Fills a folder of the home, unless an earlier run finished doing so from the same source. */
export function provide(name: string, source: string, fill: (folder: string) => void): string {
  const folder = join(home, name);
  const finished = join(folder, `.from-${source.replace(/\W+/g, "-").slice(-100)}`);
  if (existsSync(finished)) return folder;
  rmSync(folder, { recursive: true, force: true });
  fill(folder);
  writeFileSync(finished, "");
  return folder;
}

export function fromCondaForge(name: string, ...packages: string[]): string {
  return provide(name, packages.join(), (folder) => {
    const conda = ["micromamba", "mamba", "conda"].find((tool) => spawnSync(tool, ["--version"]).status === 0);
    const fix = `${name} comes from conda-forge, through micromamba, mamba or conda: one of them must be on the PATH.`;
    const create = ["create", "--yes", "--quiet", "--prefix", folder, "--override-channels", "-c", "conda-forge"];
    run(conda ?? "micromamba", [...create, ...packages], fix);
  });
}

export function download(url: string): string {
  return provide("libtensorflow", url, (folder) => {
    const archive = join(home, "libtensorflow.tar.gz");
    const patience = ["--retry", "3", "--connect-timeout", "30", "--speed-limit", "1000", "--speed-time", "60"];
    const fix = "Check the network, or name a copy of the archive with --libtensorflow.";
    run("curl", ["--fail", "--location", ...patience, "--output", archive, url], fix);
    mkdirSync(folder);
    run("tar", ["-xzf", archive, "-C", folder], fix);
    rmSync(archive);
  });
}
