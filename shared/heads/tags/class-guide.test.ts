import { expect, test } from "vitest";
import { ClassGuide } from "./class-guide.ts";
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
