import { getCountries, getExampleNumber } from "libphonenumber-js";
import examples from "libphonenumber-js/mobile/examples";
import { expect, test } from "vitest";
import { withRules } from "../rules/index.ts";
import { recognisers as library } from "./index.ts";
import { RECOGNISER_NAMES } from "./names.ts";
import { SPECIMEN } from "./specimen.ts";

const GENERAL = RECOGNISER_NAMES.filter((name) => !/^[a-z]{2}_/.test(name));

function found(name, text) {
  const matches = [];
  library.recognisers[name](text, (start, end, score) => matches.push({ text: text.slice(start, end), score }));
  return matches;
}

// Each text has what must be found between `‹` and `›`. Keys are built in parts, so that no scanner takes them for real.
const RANDOM = "a1B2c3D4e5F6g7H8i9J0";
const CASES = {
  email: [
    "Write to ‹anna.berg+x@mail.example.co.uk›.",
    "<‹o'neil@example.org›>, '‹renée@exämple.de›'",
    "mailto:‹a@example.org›?subject=Hi ...‹b@example.org›",
    "?to=‹anna%40example.org› or ‹anna [at] example [dot] org› or ‹anna at example dot org›",
    "logo@2x.png, hono@4.1.0, git@github.com:a/b.git, @anna, meet at example.org",
  ],
  phone: [
    "‹+44 (0)20 7946 0958›, ‹+12025550143› and ‹0049 30 901820›",
    "‹(202) 555-0143 ext. 12›, ‹202.555.0143›, (‹1-202-555-0143›)",
    "‹020 7946 0958›, ‹06 12 34 56 78›, ‹030/12345678›",
    'Call me on ‹5550143›. {"phoneNumber": ‹2025550143›}',
    "‹202-555-0143› ‹202-555-0144›; room 12 ‹202-555-0143›; ‹+47 22 12 34 56› 2 times",
    "Order 202-555-0143, 2025550143, 1 234 567 890, $1.234.567, +3.14159265, call on 2024-03-05",
    "05.03.2024 10:30, 192.168.100.200, 978-0-306-40615-7, 1700000000, 536-22-1847",
  ],
  card: [
    "‹4111 1111 1111 1111› 12 25, ‹5555-5555-5555-4444›, ‹378282246310005›, ‹3782 822463 10005›",
    "My card is ‹4111 1111 1111 1112›",
    "4111111111111112, order 4111111111111111, 1700000000004, 0.4111111111111111",
  ],
  iban: [
    "‹GB82 WEST 1234 5698 7654 32› from ‹de89370400440532013000› and ‹NO93 8601 1117 947› too",
    "With a slip: ‹DE89370400440532013001›",
    "DE893704004405320130001, XX82WEST12345698765432, at 10 we meet at the old north gate",
  ],
  ip: [
    "from ‹203.0.113.7›:8080, ‹10.0.0.1›. [‹2001:db8::8a2e:370:7334›] ‹fe80::1› ‹::ffff:192.0.2.1›",
    "127.0.0.1 0.0.0.0 255.255.255.0 256.1.1.1 1.2.3.4.5 version 1.2.3.4 Chrome/120.0.0.0",
    "12:30:45 a[1::2] std::vector 2024:10:11 ::1 dead::beef",
  ],
  mac: ["MAC:‹00:1b:44:11:3a:b7› ‹00-1B-44-11-3A-B7›", "24-03-05-10-30-00 00:1b:44:11:3a:b7:11:22"],
  secret: [
    `‹sk-${RANDOM}›, ‹ghp_${RANDOM}›. ‹eyJ${RANDOM}.eyJ${RANDOM}.${RANDOM}›`,
    `‹-----BEGIN RSA ${"PRIVATE"} KEY-----\n${RANDOM}\nAb==\n-----END RSA PRIVATE KEY-----› Thanks`,
    `{"password": "‹hunter›", "apiKey":'‹abc def›'} DB_PASS=‹hunter› ?token=‹a1b2c3›&page=2`,
    `Password: ‹hunter2›. Authorization: Bearer ‹${RANDOM}›; postgres://anna:‹p@ss›@db/x`,
    'sk-learn-compatible-models password = read_key() token: string "password": "********" PASSWORD=$SECRET',
    `Cookie: PHPSESSID=‹${RANDOM}›; a=b https://hooks.slack.com/services/‹T0/B0/${RANDOM}›. ?sv=1&sig=‹${RANDOM}%3D›&b=1`,
    "<dbPassword>‹hunter›</dbPassword><token>$TOKEN</token>",
    "PWD=/home/anna ?key=name-of-the-sort-column session_id=12",
    "My password: forgotten. The bearer responsibility, basic understanding, compass: 1234",
  ],
  profile: [
    "https://www.linkedin.com/in/‹anna-berg-12›/ x.com/‹anna_b›. /home/‹anna›/a C:\\Users\\‹a.berg›\\b",
    "github.com/‹annab›, https://example.org/reset?user=‹anna.b›&lastName=‹van+Berg›&name=‹Anna%20Berg›",
    "github.com/nodejs/node github.com/pricing ?user=me&filename=a&name=report",
    "postgres://‹aberg›:p@ss@db/x mysql://root:pw@db http://example.org:8080/@a",
    "netflix.com/title facebook.com/login /home/ubuntu example.org/home/about",
  ],
  wallet: [`‹0x${"a1".repeat(20)}› ‹1BoatSLRHtKNngkdXEeobR76b53LETtpyT›`, "3a1b2c3d4e5f6a7b8c9d1e2f3a4b5c6d"],
  court_case: [
    "‹1:23-cv-04567-ABC›, No. ‹2021-CR-001234›, ‹CV-2019-0042›; Docket No. ‹22-1187›, docket #‹A-1234-21›.",
    "Case No. ‹19-12345›, Case Number: ‹2020-L-001234›, in case ‹21STCV04417›, Index No. ‹651234/2020›",
    'Claim No. ‹QB-2019-004417›, Cause No. ‹D-1-GN-21-004417›, {"case_number": "‹CASE-2022-88120›"}',
    "Case number: 5001842, case CS-0048221, in case 10-15 fail, case 2024-03-05, claim 2020-1234",
    "Case 48213, the docket for 2024, INV-2023-1234, 20 cm 300",
  ],
  national_id: [
    "‹536-22-1847›, ‹912-70-1234›, ‹AB 12 34 56 C›, ‹12345678Z›, ‹390.533.447-05›, ‹131052-308T›, ‹RCCMNL83S18D969H›",
    "SSN ‹536221847›; ssn: ‹000-12-3456›; NHS number ‹943 476 5919›; PESEL ‹44051401359›",
    "536221847, 44051401359, 000-12-3456, 12345678A, order 536-22-1847, 1-536-22-1847",
  ],
};

test.each(Object.entries(CASES).flatMap(([name, texts]) => texts.map((text) => [name, text])))(
  "%s: %j",
  (name, marked) => {
    const expected = Array.from(marked.matchAll(/‹([^›]*)›/g), ([, value]) => value);
    expect(found(name, marked.replace(/[‹›]/g, "")).map(({ text }) => text)).toEqual(expected);
  },
);

test("a phone number of every country is found, with its calling code or after a cue", () => {
  for (const example of getCountries().flatMap((country) => getExampleNumber(country, examples) ?? [])) {
    const [international, national] = [example.formatInternational(), example.formatNational()];
    expect(found("phone", `Try ${international} today`)).toEqual([{ text: international, score: 1 }]);
    if (example.nationalNumber.length >= 7)
      expect(found("phone", `Mobile: ${national}.`)).toMatchObject([{ text: national }]);
  }
});

test("a checksum that holds scores more than one that fails", () => {
  const scores = found("card", "card 4111 1111 1111 1111, card 4111 1111 1111 1112").map(({ score }) => score);
  expect(scores).toEqual([1, 0.6]);
});

test("the specimen has something for each general recogniser", () => {
  expect(GENERAL.filter((name) => found(name, SPECIMEN).length === 0)).toEqual([]);
});

const tagger = { task: "ner", labels: [], predictMany: async (inputs) => inputs.map(() => ({ entities: [] })) };

test.each([
  [{ label: "MAIL", recogniser: "email" }, "<b>anna&#64;example.org</b>", ["anna&#64;example.org"]],
  [{ label: "TEL", recogniser: "phone" }, "＋４７ 22\u00a012‑34‑56", ["＋４７ 22\u00a012‑34‑56"]],
  [{ label: "SSN", recogniser: "us_ssn" }, "536-22-1847 12345678Z", ["536-22-1847"]],
  [{ label: "MEMBER", regex: "M-\\d{4}", checksum: "luhn" }, "M-1230 M-1231", ["M-1230"]],
  [{ label: "PESEL", regex: "\\d{11}", checksum: "pl_pesel" }, "44051401359 44051401358", ["44051401359"]],
])("the rule %j", async (rule, text, expected) => {
  const { entities } = await (await withRules(tagger, JSON.stringify(rule))).predict(text);
  expect(entities).toMatchObject(expected.map((value) => ({ text: value, label: rule.label })));
});

test.each([
  [{ label: "X", recogniser: "mail" }, /rules:1: "recogniser" must be one of: email, phone/],
  [{ label: "X", regex: "a", checksum: "crc" }, /"checksum" must be one of: luhn/],
  [{ label: "X", recogniser: "email", checksum: "luhn" }, /tests the matches of a "regex"/],
  [{ label: "X", recogniser: "email", regex: "a" }, /one of "phrases"/],
])("the rule %j is refused", async (rule, message) => {
  await expect(withRules(tagger, JSON.stringify(rule))).rejects.toThrow(message);
});

// In quadratic time, any of these would take hours.
test.each(["1", "@", "a@b-", "a.", "GB82", "password:", "sk-", "aaaa:", "://a:", "-----BEGIN "])(
  "1 MB of %j has no match",
  (unit) => {
    const text = unit.repeat(1e6 / unit.length);
    expect(GENERAL.flatMap((name) => found(name, text))).toEqual([]);
  },
);
