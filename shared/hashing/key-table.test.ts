import { expect, test } from "vitest";
import { Random } from "../random.ts";
import { KeyTable } from "./key-table.ts";

test.each([0, 1, 2, 5, 1000])(
  "a table of %i keys finds each and no other, even in a buffer that held others",
  (size) => {
    const random = new Random("keys", size);
    const keys = new Uint32Array(size);
    // The keys crowd low, then high, then spread evenly.
    for (const [least, range] of [
      [0, 2 ** 24],
      [2 ** 32 - 2 ** 24, 2 ** 24],
      [0, 2 ** 32],
    ]) {
      const drawn = new Set();
      while (drawn.size < size) drawn.add(least + random.below(range));
      keys.set([...drawn]);
      keys.sort();
      const table = new KeyTable(new Uint8Array(keys.buffer));
      const asked = [0, 2 ** 32 - 1, ...keys, ...keys.map((key) => key + 1)];
      const expected = asked.map((key) => keys.indexOf(key) + 1);
      const rows = new Int32Array(asked.length);
      table.rowsOf(Int32Array.from(asked), asked.length, rows);
      expect([...rows]).toEqual(expected);
      expect(asked.map((key) => table.rowOf(key))).toEqual(expected);
    }
  },
);
