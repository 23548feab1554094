// Floors for the bundled models, on model-written sentences. They catch a broken file or a change in how text is read.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { distillSchema } from "../trainer/distillation/settings.ts";
import { scoreSpans } from "../trainer/evaluation/scoring/spans.ts";
import { openModel, openModelFile } from "../trainer/loading/open-model.ts";
import { pretrainSchema } from "../trainer/pretraining/settings.ts";
import { readRecipe } from "../trainer/settings/recipe.ts";
import { settingsSchema } from "../trainer/settings/schema.ts";
import { bundledBases, bundledNames } from "../trainer/system/bundled.ts";

/** Entities are marked as `<LABEL words>`. */
function parsed(marked) {
  const spans = [];
  let removed = 0;
  const text = marked.replace(/<(PER|LOC|ORG) ([^>]+)>/g, (all, label, words, at) => {
    spans.push({ start: at - removed, end: at - removed + words.length, label });
    removed += all.length - words.length;
    return words;
  });
  return { text, spans };
}

async function f1Of(name, sentences) {
  const examples = sentences.map(parsed);
  const answers = await (await openModel(name)).predictMany(examples.map(({ text }) => text));
  return scoreSpans(
    examples.map(({ spans }) => spans),
    answers.map(({ entities }) => entities),
  ).f1;
}

const FLOORS = [
  [
    "ner-en",
    "prose",
    0.85,
    [
      "<PER Helena Marsh> joined <ORG Siemens> after six years in <LOC Nairobi>.",
      "The <ORG European Commission> will meet <PER Tomas Lindqvist> in <LOC Brussels> on Friday.",
      "Floods closed two roads between <LOC Leeds> and <LOC Manchester>, the <ORG BBC> reported.",
      "Profits at <ORG Northfield Holdings> fell, said its chairman, <PER Kwame Boateng>.",
      "Nobody knew why the train was late again.",
    ],
  ],
  [
    "ner-en",
    "chat and e-mail",
    0.8,
    [
      "hey its <PER daniel okafor>, just landed in <LOC berlin>",
      "Thanks, I'll ask <PER meera> tomorrow",
      "Dear Ms <PER Whitcombe>,\n\nYour parcel has left <LOC Rotterdam>.\n\nBest regards,\n<PER Oscar Nyberg>",
      "## Notes\n- **<PER Lucia Ferrante>** flies to <LOC Madrid>\n- call <ORG Microsoft> about the licence",
      "my name is <PER sanjay venkataraman> and I need a refund",
      "ok cool, see you at 5 then",
    ],
  ],
  [
    "ner-ru",
    "prose",
    0.85,
    [
      "<PER Ольга Смирнова> перешла в <ORG Газпром> и теперь живёт в <LOC Новосибирске>.",
      "Министр <PER Павел Егоров> прибыл во <LOC Францию> во вторник.",
      "По данным <ORG ООН>, в <LOC Бразилии> стало меньше пожаров.",
      "Вчера мы долго гуляли по городу и очень устали.",
      "<PER Джон Миллер> возглавил компанию «<ORG Нордтех>» в <LOC Лондоне>.",
    ],
  ],
  [
    "ner-multi",
    "ten languages",
    0.8,
    [
      "<PER Katrin Vogel> arbeitet seit Mai bei <ORG Bosch> in <LOC Stuttgart>.",
      "<PER Julien Moreau> a quitté <LOC Lyon> pour rejoindre <ORG Renault>.",
      "<PER Lucía Ortega> viajó a <LOC Sevilla> con una delegación de la <ORG ONU>.",
      "<PER Tiago Ferreira> mudou-se para <LOC Coimbra> no ano passado.",
      "<PER Giulia Conti> è nata a <LOC Bologna> e lavora per la <ORG Fiat>.",
      "<PER Pieter Jansen> verhuisde van <LOC Utrecht> naar <LOC Antwerpen>.",
      "<PER Marek Kowalczyk> mieszka w <LOC Krakowie> od dziesięciu lat.",
      "<PER Ирина Волкова> вернулась из <LOC Италии> в среду.",
      "<PER Андрій Коваленко> приїхав до <LOC Львова> вранці.",
      "<PER Jana Nováková> se narodila v <LOC Praze>.",
    ],
  ],
];

test.each(FLOORS)("%s on %s keeps an F1 of %f", async (name, _, floor, sentences) => {
  expect(await f1Of(name, sentences)).toBeGreaterThanOrEqual(floor);
});

test.each([
  "A parcel arrived for <PER R. Sandoval> this morning.",
  "She introduced <PER Marie-Claire Dubois> to us.",
  "Last week I wrote to _<PER Helen>_ again.",
  "<PER Paul Novak> flew to <LOC Lisbon> 🌞 on Sunday.",
  "They drove from <LOC San\nFrancisco> to a meeting of the <ORG World\nHealth Organization>.",
  '{"note":"Thanks,\\n<PER Gregory Hale> will call."}',
  "Hello, I'm <PER deepa subramanian>, my address is d.sub@example.org",
])("ner-en finds exactly the entities of %j", async (marked) => {
  expect(await f1Of("ner-en", [marked])).toBe(1);
});

test("sentiment-en keeps its accuracy", async () => {
  const texts = {
    positive: [
      "I love this place, the food is wonderful.",
      "Thank you so much, that was a great help!",
      "What a beautiful film.",
    ],
    negative: [
      "This is the worst service I have ever had.",
      "I hate how slow and buggy it is.",
      "Awful hotel, dirty rooms and rude staff.",
    ],
    neutral: [
      "The meeting is in room four.",
      "It is the second door on the left.",
      "They use the same model in the other office.",
    ],
  };
  const model = await openModel("sentiment-en");
  const hits = await Promise.all(
    Object.entries(texts).flatMap(([label, list]) =>
      list.map(async (text) => (await model.predict(text)).label === label),
    ),
  );
  expect(hits.filter(Boolean).length).toBeGreaterThanOrEqual(8);
});

test("lm-en keeps its perplexity, and finds shuffled words far less likely", async () => {
  const model = await openModel("lm-en");
  const lines = ["The city is located in the north of the country.", "He was born in London and died in 1950."];
  const { perplexity } = await model.perplexity(lines);
  expect(perplexity).toBeLessThan(40);
  const reversed = await model.perplexity(lines.map((line) => line.split(" ").reverse().join(" ")));
  expect(reversed.perplexity).toBeGreaterThan(10 * perplexity);
});

describe("recipes", () => {
  const folder = join(import.meta.dirname, "../trainer/recipes");

  /** A recipe's first line names its command, unless that is `train`. */
  async function settingsOf(file) {
    const path = join(folder, file);
    const [, command] = /^# .*?`spanlet (distill|pretrain)/.exec(readFileSync(path, "utf8")) ?? [];
    const schema = { distill: distillSchema, pretrain: pretrainSchema }[command] ?? settingsSchema;
    return schema.parse({ teacher: "t", ...(await readRecipe(path, folder, schema)), out: "model.onnx" });
  }

  test.each(readdirSync(folder))("%s is valid", async (file) => {
    expect((await settingsOf(file)).data.length).toBeGreaterThan(0);
  });

  test.each([...bundledBases(), ...bundledNames()])(
    "%s is within its size, and holds its recipe's credit",
    async (name) => {
      const { bytes, manifest } = await openModelFile(name);
      expect(bytes.length).toBeLessThan(bundledBases().includes(name) ? 12e6 : 8e6);
      expect(manifest.about.licence).toBe("CC-BY-SA-4.0");
      expect(manifest.about.credit).toContain((await settingsOf(`${name}.toml`)).credit);
    },
  );
});
