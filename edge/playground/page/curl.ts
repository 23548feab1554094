/** One word of a POSIX shell, whatever it holds. */
const shellWord = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** A terminal may act on these, or show the command in another order than it runs. */
const UNSEEN = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** The command for a request. It names the key as a variable, so that the key is never on screen. */
export function curlFor(url: string, body: object, keyed: boolean): string {
  const lines = [`curl ${"stream" in body ? "-N " : ""}${shellWord(url)}`];
  if (keyed) lines.push('-H "Authorization: Bearer $SPANLET_KEY"');
  lines.push(`-d ${shellWord(JSON.stringify(body).replace(UNSEEN, escaped))}`);
  return lines.join(" \\\n  ");
}
