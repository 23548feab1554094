// BERT-base NER in transformers.js.

import { type Driver, nodeDriver } from "../driver.ts";
import { given } from "../setup.ts";
import { news } from "../texts.ts";

/** BERT would need a minute for all of the sentences, so it gets one in this many. */
const SAMPLE = 24;

/** A process that is ready to be timed, with its sentences for each round. */
export async function warmBert(): Promise<Driver & { readonly rounds: string[][] }> {
  const { warm, rounds } = await news();
  const driver = nodeDriver("bert", given("transformersJs"), given("bert"));
  await driver.ask("each", warm.slice(0, 20));
  return { ...driver, rounds: rounds.map((texts) => texts.filter((_, i) => i % SAMPLE === 0)) };
}
