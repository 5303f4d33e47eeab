// Runs the command in a scratch folder.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "quern-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export function quern(words, input = "") {
  const command = process.env.QUERN ?? join(ROOT, "build/quern");
  return execFileSync(command, [...words, "-q"], {
    input,
    cwd: folder,
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
}
