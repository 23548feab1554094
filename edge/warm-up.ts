import type { ServedModel } from "./catalog.ts";

const SENTENCE = "Anna Berg, 31, lives in Oslo.";

/**
 * Runs one model once, so that the first request does not pay to compile the code that all of them share. A Worker's
 * start-up has a second of CPU, and a request on the free plan has 10 ms. The other models still open at first use.
 */
export async function warmUp(models: readonly ServedModel[]): Promise<void> {
  const firstOf = (task: string) => models.find(({ summary }) => summary.engine === "simd" && summary.task === task);
  const model = await (firstOf("ner") ?? firstOf("classify"))?.open();
  await model?.predict(SENTENCE);
}
