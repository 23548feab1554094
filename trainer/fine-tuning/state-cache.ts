import { closeSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { writing } from "../system/files.ts";
import { removeTemporary, temporaryIn } from "../system/temporary-files.ts";

/** Rows of floats on disk, by key. The file has no name while it is open, so no way of ending leaves it behind. */
export class StateCache {
  private readonly offsets = new Map<string, number>();
  private readonly descriptor: number;
  private size = 0;

  constructor(private readonly folder: string) {
    this.descriptor = writing(folder, () => {
      mkdirSync(folder, { recursive: true });
      const path = temporaryIn(folder);
      const descriptor = openSync(path, "ax+", 0o600);
      removeTemporary(path);
      return descriptor;
    });
  }

  has(key: string): boolean {
    return this.offsets.has(key);
  }

  add(key: string, values: Float32Array): void {
    writing(this.folder, () => writeFileSync(this.descriptor, values));
    this.offsets.set(key, this.size);
    this.size += values.byteLength;
  }

  /** Fills `into`, which is as long as what was added. */
  read(key: string, into: Float32Array): void {
    const offset = this.offsets.get(key);
    if (offset === undefined || readSync(this.descriptor, into, 0, into.byteLength, offset) < into.byteLength)
      throw new Error("A sequence's states were read before they were cached.");
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
