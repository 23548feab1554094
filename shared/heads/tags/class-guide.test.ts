import { expect, test } from "vitest";
import { Random } from "../../random.ts";
import { ClassGuide } from "./class-guide.ts";
import { Decoder } from "./decoder.ts";
import { TagSet } from "./tag-set.ts";

test("relative to O, each tag gains twice the log of its label's mean weight under the classes", () => {
  const tags = new TagSet(["city", "date", "song"]);
  const guide = new ClassGuide(
    tags,
    ["weather", "music"],
    [
      { name: "music", labels: ["song", "date"], novelty: 0.1 },
      { name: "weather", labels: ["city", "date"], novelty: 0.01 },
    ],
  );
  const emissions = new Float32Array(2 * tags.size);
  guide.inform(emissions, Float32Array.of(0.75, 0.25));
  const weights = { city: 0.75 + 0.25 * 0.1, date: 1, song: 0.75 * 0.01 + 0.25 };
  const row = Array.from({ length: tags.size }, (_, tag) =>
    expect.closeTo(tag === tags.outside ? 0 : 2 * Math.log(weights[tags.labelOf(tag)]), 5),
  );
  expect([...emissions].map((value) => value - emissions[tags.outside])).toEqual([...row, ...row]);
});

test("a certain class's own decoder answers as the full one does with the other labels banned", () => {
  const tags = new TagSet(["city", "date", "song"]);
  const random = new Random("narrow");
  const draw = (length) => Float32Array.from({ length }, () => 4 * random.float());
  const [transitions, emissions] = [draw((tags.size + 1) ** 2), draw(12 * tags.size)];
  const usages = [{ name: "music", labels: ["song", "city"], novelty: 0.001 }];
  const guide = new ClassGuide(tags, ["weather", "music"], usages, transitions);
  expect(guide.decoderFor(Float32Array.of(0.1, 0.9), 12)).toBeUndefined();
  expect(guide.decoderFor(Float32Array.of(1, 0), 12)).toBeUndefined();

  const isBanned = (tag) => tag < tags.outside && tags.labelOf(tag) === "date";
  const banned = emissions.map((score, at) => (isBanned(at % tags.size) ? Number.NEGATIVE_INFINITY : score));
  const expected = new Decoder(tags, transitions).decode(banned);
  const narrow = guide.decoderFor(Float32Array.of(0, 1), 12);
  expect(expected.length).toBeGreaterThan(1);
  expect(narrow.decode(narrow.narrow(emissions))).toEqual(
    expected.map((span) => ({ ...span, score: expect.closeTo(span.score, 4) })),
  );
});
