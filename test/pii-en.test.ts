import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { loadModel, restore, selectEntities } from "../shared/index.ts";
import { hiddenSpans } from "../shared/rules/select.ts";
import { exposureOf, scoreRedaction } from "../trainer/evaluation/scoring/redaction.ts";

// These texts are model-written and model-labelled, apart from the grammar that the training data comes from.

/** Each value lies between `‹` and `›`. */
const PERSONAL = [
  "hey its ‹tomasz›, my card got eaten by the atm on king street",
  "Spoke to ‹Bartholomew› re the Q3 numbers, he wants ‹Ingrid› to double check.",
  "‹Priyanka Raghunathan› will be covering for me while I'm in Lisbon.",
  "Can you push my 3pm with ‹Olumide› to Thursday?",
  "‹Sara› - I left the marked-up draft on your chair. ‹Vince› hasn't seen it yet.",
  "Attached is the revised confirm. Let me know if ‹Kowalczyk› signs off.\n\n‹Debra›",
  "Best,\n‹Xiuying Zhao›\nSenior Buyer, Northwind Traders\n‹415 Kearny St, 9th Floor\nSan Francisco, CA 94108›\n‹(415) 555-0188›",
  "FYI - ‹Gerald›, ‹Tana› and I will dial in from Houston.",
  "the landlord mr ‹abernathy› never returned the deposit",
  "pls deliver to ‹flat 3b 27 cranbourne rd leeds ls6 2pq›",
  "We're at ‹1600 Amphitheatre Pkwy› until Friday.",
  "She rents a room at ‹Hauptstraße 14, 79098 Freiburg›.",
  "The package was left at ‹9 Rue des Lilas› by mistake.",
  "I was born on the ‹3rd of March, 1979› and joined on 4 June 2015.",
  "DOB ‹11/23/88›, member since 01/02/2019",
  "Passport ‹X4829173› expires 12 May 2031.",
  "Her licence, number ‹D1234-56789-01234›, was suspended.",
  "The employee's badge ‹EMP-20931› was deactivated.",
  "acct# ‹00448812093› routing ‹021000021›",
  "login: ‹mhughes› pw: ‹Sunflower88›",
  "my password is ‹correcthorse› and it won't take it",
  "Set the root password to ‹g7$Lp0!qZ› before handing over.",
  "You can find me as ‹pixel_witch› on Discord.",
  "The PIN is ‹4821›.",
  "Vehicle ‹7ABC123› was seen leaving the lot.",
  "Dear ‹Ms Achterberg›, your appointment with Dr ‹Nwosu› is confirmed.",
  "Witness ‹JOHN P. HALVORSEN› was duly sworn.",
  "Plaintiff ‹Maribel Ocasio-Reyes›, by her attorney ‹Thaddeus Wolcott›, alleges as follows.",
  "Invoice 20931 for $1,204.50 was paid by ‹Fenwick Adebayo› on 3 March.",
  '{"customer":{"fullName":"‹Ottoline Marsh›","ref":"A-99812","tel":"‹5550142211›"}}',
  "2024-05-01 12:00:03 WARN login failed for ‹jdoe› from ‹10.2.3.4›",
  "‹Hope› said she'd bring the slides, and ‹Chase› will book the room.",
  "Is ‹Deshawn› still the owner of the billing dashboard?",
  "my son ‹kieran› used my card without asking",
  "Tell ‹Bob› that ‹Alice› moved to ‹22 Acacia Avenue›.",
  "Thanks again for your help!\n‹Yusuf›",
  "Got it. ‹Marguerite› and ‹Hamish› are in.",
  "Name ‹Oyelaran›, initial T, room 412.",
  "Please verify taxpayer ‹Lena Fischbach›, tax number ‹93-8127745›.",
  "The parcel for ‹Aiko Mori› goes to ‹88› ‹Wexford Glen›, Port Alina, ‹40213›.",
  "Ticket opened by ‹r.castellanos›; assigned to ‹Wen›.",
  "On Tue, Mar 5, 2024 at 9:14 AM ‹Noor Siddiqui› <‹noor@example.org›> wrote:",
  "‹Kim›'s out sick so ‹Raj› is on call.",
  "Congratulations to ‹Folake›, ‹Dmitry› and ‹Jo› on the launch!",
  "Reset link sent. Use code ‹448291› within 10 minutes.",
  "The patient, ‹Wilhelmina Oduya› (MRN ‹7781204›), reports dizziness.",
];

const HARMLESS = [
  "I'd like to dispute a charge from Starbucks on 14 March.",
  "Why was my top up by Apple Pay reverted?",
  "What's the exchange rate for GBP to AUD?",
  "my pin is blocked how do i unblock it",
  "Do you accept Mastercard in Portugal?",
  "I need a refund for order 88213-A.",
  "How long does a SEPA transfer take? What about SWIFT?",
  "Upgrade to v2.14.1 fixed the OOM in Kafka Connect.",
  "The Dyson V11 arrived with a cracked bin.",
  'const userName = profile.name ?? "guest";',
  "Meeting moved to 10:30 on 5/14 in Conference Room B.",
  "Tracking says 1Z999AA10123456784 is in Memphis.",
  "My password doesn't work and my username is wrong.",
  "Help! Card stolen.",
  "Where's my card? It's been 2 weeks.",
  "Thanks,\nThe Billing Team",
  "Will you mark this as resolved?",
  "There's a 1 euro fee on my statement, why?",
  "Revenue grew 12% to 4,500,000 in FY2023.",
  "Can I get a virtual card instead",
  "Is there an age limit? My daughter is 15.",
  "ATM gave me 20 instead of 100",
  "Explain the passcode reset",
  "Commit 9fceb02 broke the Jenkins build.",
];

const bytes = await readFile(new URL("../models/pii-en.onnx", import.meta.url));
const model = await loadModel(bytes);

const examples = PERSONAL.map((marked) => ({
  text: marked.replace(/[‹›]/g, ""),
  spans: Array.from(marked.matchAll(/‹([^›]*)›/g), ({ 1: value, index }, i) => ({
    start: index - 2 * i,
    end: index - 2 * i + value.length,
    label: "X",
  })),
}));
const texts = examples.map(({ text }) => text);

test("the file is small, and brings its recognisers", async () => {
  expect(bytes.length).toBeLessThan(7_600_000);
  expect(model.labels.toSorted().join(" ")).toBe("ADDRESS CARD DOB EMAIL IBAN ID IP PER PHONE SECRET USERNAME");
  const { entities } = await model.predict("see https://example.org/?to=anna%40example.org");
  expect(entities).toMatchObject([{ label: "EMAIL", text: "anna%40example.org" }]);
});

test("it leaks few values, and hides little else", async () => {
  const hidden = await hiddenSpans(model, texts);
  const { visible, otherHidden } = scoreRedaction(examples.map((example, i) => exposureOf(example, hidden[i])));
  expect(visible).toBeLessThan(0.05);
  expect(otherHidden).toBeLessThan(0.03);
});

test("it leaves harmless texts alone", async () => {
  const results = await selectEntities(model, HARMLESS, { redact: true });
  expect(results.filter(({ redacted }, i) => redacted !== HARMLESS[i]).length).toBeLessThanOrEqual(1);
});

test("a conversation is restored exactly, and none of its values goes out", async () => {
  const results = await selectEntities(model, texts, { redact: true, placeholders: "numbered" });
  const [{ mapping }] = results;
  expect(results.map(({ redacted }) => restore(redacted, mapping))).toEqual(texts);
  const sent = results.map(({ redacted }) => redacted).join("\n");
  expect(Object.values(mapping).filter((value) => value.length > 4 && sent.includes(value))).toEqual([]);
});

test("it gives the manual's examples their labels", async () => {
  const manual = ["I'm Anna Berg, call +44 20 7946 0958 about order 48213377.", model.about.sample];
  expect((await selectEntities(model, manual, { redact: true })).map(({ redacted }) => redacted)).toEqual([
    "I'm [PER], call [PHONE] about order 48213377.",
    "Hi, I'm [PER]. Send it to [ADDRESS], or call [PHONE]. My order is 48213377.",
  ]);
});
