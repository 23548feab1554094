/**
 * A text that takes the tokenizer and every recogniser down their usual paths, for a worker to run at start-up. Each of
 * its characters fits in a byte. Nothing in it is real. It must stay under 2 kB, since a longer request reserves memory,
 * which takes a timer.
 */
export const SPECIMEN: string = [
  "Dear Anna Berg, we sent order 48213377 to 12 Elm Road, York YO1 7HH on 2024-03-05. Anna was born on 4 May 1984.",
  "Write to anna.berg@example.org, or call +44 20 7946 0958, (202) 555-0143 ext. 12 or 020 7946 0958. Phone: 5550143.",
  "Card 4111 1111 1111 1111, IBAN GB82 WEST 1234 5698 7654 32, SSN 536-22-1847, NI number AB 12 34 56 C, id 536221847.",
  "Logins by anna_b84 came from 203.0.113.7 and 2001:db8::8a2e:370:7334 (00:1b:44:11:3a:b7), with version 1.2.3.4.",
  '{"password": "Tr0ub4dor", "note": "<b>Ren\\u00e9e</b> &amp; **Berg** \\u2192 &euro;5 &#127881;\\n", "pin": 4821}',
  "It's £5.20 (© § °) at https://www.linkedin.com/in/anna-berg or 0x52908400098527886E0F7030069857D2E4169EE7, isn't it?",
  "Case 1:23-cv-04567.",
  "API_KEY=sk-Specimen0Specimen0Specimen0, token: 4f9a2c7e1b, Authorization: Bearer 4f9a2c7e1b4f9a2c7e1b",
  // The commonest words of messages, which are then in the cache of tokens. They also make the text span two windows.
  "Hi, Hello, Thanks! I am sorry that you have not had a reply from us yet. We are looking into this for you, and will",
  "get back as soon as we can. If there is any other way in which I could help, please do let me know. My account has",
  "been closed, but the money's still with your bank, so I would like to ask when they might send it. What should I do",
  "now? She said he didn't want their new address, because it might be wrong. Is this number the one that our team",
  "needs? The email about her payment says no more than that. How much time does a refund take after the date of",
  "delivery? You may also use the app or go through these steps again: first check the name, then try to make a change.",
  "I think those were all the details I have, and I don't see why some of them only work out before each day is over.",
  "This is just what his customer service told me last week, too. Thank you very much. Best regards, From: To: Subject:",
].join("\n");
