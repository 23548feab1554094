import { smallFloats } from "../../kernels/slab.ts";
import { Decoder } from "./decoder.ts";
import { TagSet } from "./tag-set.ts";

/** Decodes only some of a head's labels. A decoder's time grows with its labels, so this is quicker than banning the rest. */
export class NarrowDecoder extends Decoder {
  /** For each of its tags, the head's. */
  private readonly columns: Int32Array;

  constructor(
    private readonly all: TagSet,
    labels: readonly string[],
    transitions?: Float32Array,
  ) {
    const tags = new TagSet(labels);
    const names = all.names();
    const states = tags.names().map((name) => names.indexOf(name));
    const among = (scores: Float32Array): Float32Array =>
      Float32Array.from(states.flatMap((from) => states.map((to) => scores[from * names.length + to])));
    super(tags, transitions && among(transitions));
    this.columns = Int32Array.from(states.slice(0, tags.size));
  }

  /** Its own columns of the head's emissions. */
  narrow(emissions: Float32Array): Float32Array {
    const { columns, all } = this;
    const own = smallFloats((emissions.length / all.size) * columns.length);
    for (let from = 0, at = 0; from < emissions.length; from += all.size) {
      for (let tag = 0; tag < columns.length; tag++) own[at++] = emissions[from + columns[tag]];
    }
    return own;
  }
}
