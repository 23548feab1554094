// What the teachers say of each piece alone. A table starts from that, so a piece that the text lacks still means something.

import { keysOf } from "../../shared/hashing/key-table.ts";
import type { Lexicon } from "../corpus/lexicon.ts";
import type { Transformer } from "../transformers/load.ts";
import { runEach } from "../transformers/words.ts";
import { meanOf, rowsOf, subtract } from "../vectors/pca.ts";
import type { AnswerCache } from "./answers.ts";
import { type Axes, coordinatesOf, fitAxes, halfWhitening } from "./axes.ts";
import { choosePieces, type Pieces, vocabularyOf } from "./pieces.ts";
import { STATES, sentenceVectors } from "./teacher.ts";

/** The most pieces that axes are found from. */
const SAMPLE = 15_000;

/** It changes `rows`. */
function centredAndHalfWhitened(rows: readonly Float32Array[], axes: Axes): Float32Array[] {
  const coordinates = coordinatesOf(rows, axes);
  const factors = halfWhitening(axes, coordinates.width);
  const vectors = rowsOf(coordinates).map((row) => row.map((value, axis) => value * factors[axis]));
  subtract(vectors, meanOf(vectors));
  return vectors;
}

export interface NewPieces extends Pieces {
  /** The sentence teacher's vector of each piece, along the axes of its answers. */
  readonly meanings: readonly Float32Array[];
}

export async function newPieces({ teacher, axes }: AnswerCache, lexicon: Lexicon, most: number): Promise<NewPieces> {
  const chosen = choosePieces(teacher.transformer, lexicon, most);
  const alone = chosen.pieces.map(({ id }) => [id]);
  return { ...chosen, meanings: centredAndHalfWhitened(await sentenceVectors(teacher.transformer, alone), axes) };
}

/** The token teacher's state for each piece, in the case that it lists first. That says more of what kind of name it is. */
export async function pieceStates(teacher: Transformer, { keys, pieces }: Pieces): Promise<Float32Array[]> {
  const own = vocabularyOf(teacher);
  const alone = keysOf(keys).map((key, index) => {
    const id = own.get(key)?.[0].id;
    return { index, pieces: id === undefined ? teacher.encode(pieces[index].text) : [id] };
  });
  const rows: Float32Array[] = [];
  await runEach(teacher, alone, STATES, ({ index }, values, width) => {
    rows[index] = values.slice(teacher.lead * width, (teacher.lead + 1) * width);
  });
  // The keys are hashes, so the first are a random sample.
  return centredAndHalfWhitened(rows, await fitAxes(rows.slice(0, SAMPLE).map((row) => row.slice())));
}

/** The initial values of a table of pieces: the first columns of their vectors, each row times its weight. */
export function pieceTable(
  vectors: readonly Float32Array[],
  width: number,
  weightOf: (piece: number) => number,
): Float32Array {
  const table = new Float32Array((vectors.length + 1) * width);
  vectors.forEach((vector, piece) => {
    const weight = weightOf(piece);
    table.set(
      vector.slice(0, width).map((value) => value * weight),
      (piece + 1) * width,
    );
  });
  return table;
}
