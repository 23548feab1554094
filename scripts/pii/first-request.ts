// The CPU that a new isolate of the deployed worker spends on redacting a message of 2,000 characters.
//
//   npx tsx scripts/pii/first-request.ts

import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { median } from "d3-array";
import { build, launch } from "../../test/bench/workerd.ts";
import { packageRoot } from "../../trainer/system/package-root.ts";

const ISOLATES = 7;

/** It shares no value with the text that a worker warms up on. */
const MESSAGE = `From: Ottoline Marsh <o.marsh@example.com>
Sent: Tuesday, 14 May 2024 09:12
Subject: Re: Order 77120934 never arrived

Hello Kwabena,

Thanks for getting back to me so quickly. I checked with my neighbour, Mrs Szabo, and she didn’t take the parcel in
either. The tracking page still says that it was left in a safe place on Friday afternoon, but the photograph shows a
green door, and ours is black. Could the driver have gone to the wrong street? We moved in February, so I wonder whether
your system still has the old address. The new one is Flat 4, 118 Lansdowne Crescent, Bristol BS6 5QT.

I paid £184.99 with my Visa, 4012 8888 8888 1881, and the money has left my account. If you cannot send a replacement
before the end of the month, please refund it to NL91 ABNA 0417 1643 00 instead, as that card expires soon. You asked
for my date of birth to confirm who I am: it is 23/08/1979, and my customer number is CU-5520981.

While I have you, the app has been logging me out since version 5.12.0. My user name is omarsh79, and the temporary
password that your colleague Ingrid gave me, Lantern!482, stopped working after a day. This is what the screen showed:

2024-05-13T18:44:02Z WARN session refused for omarsh79 from 198.51.100.23 (code 4012, retry in 30s)

I have already reinstalled it twice and cleared the cache, which made no difference. My husband, Tariq, has the same
phone and no such trouble, so I doubt that it is the device. It would be easier to talk this through than to keep writing,
so do ring me on 07700 900461 any weekday after three, or try Tariq on +44 7700 900812 if I don't pick up.

I am sorry to be a nuisance, but the parcel is a present for my daughter's graduation, and we are running out of time.
If it helps, I would be happy to collect it from a depot or from one of your shops, provided that it is not too far away.

With many thanks and best wishes,

Ottoline Marsh
Practice Manager, Harbourside Veterinary Clinic`.padEnd(2000, " .");

const REQUESTS = {
  "/v1/models/pii-en": { text: MESSAGE, redact: true, placeholders: "numbered" },
  "/presidio/pii-en/analyze": { text: MESSAGE, language: "en" },
};

const packed = await build({ models: join(packageRoot(), "models"), env: { SPANLET_MODELS: "pii-en" } });
for (const [path, body] of Object.entries(REQUESTS)) {
  const [first, second]: number[][] = [[], []];
  for (let i = 0; i < ISOLATES; i++) {
    await using worker = await launch(packed);
    // A new isolate is not asked while it is still starting.
    await setTimeout(20);
    for (const times of [first, second]) times.push(await worker.cpuOf(() => worker.post(path, JSON.stringify(body))));
  }
  const [cold, slowest, warm] = [median(first), Math.max(...first), median(second)].map((time) => time?.toFixed(1));
  console.log(`${path}, ${MESSAGE.length} characters: ${cold} ms at first (at most ${slowest}), then ${warm} ms`);
}
