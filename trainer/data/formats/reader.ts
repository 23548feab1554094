import type { Example } from "../example.ts";
import type { DataOptions } from "../options.ts";
import type { Problems } from "../problems.ts";
import type { TextFile } from "../text.ts";

/** What a reader works with, besides its file. */
export interface Reading {
  readonly options: DataOptions;
  readonly problems: Problems;
  /** The files that hold this one's labels, in the order that its format lists them. */
  readonly companions: readonly (TextFile | undefined)[];
  /** Tells the user of a choice that was made for them, such as which column holds the label. */
  explain(choice: string): void;
}

/** Yields examples as the file has them: spans may still overlap, and texts be blank. `tidy` sees to that. */
export type Reader = (file: TextFile, reading: Reading) => Iterable<Example>;
