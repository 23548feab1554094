import type { Recogniser } from "./names.ts";
import { SCORES, scan } from "./scan.ts";

const SITES =
  "(?:linkedin\\.com/in/|(?:twitter|x|instagram|facebook|venmo)\\.com/|(?:tiktok|youtube|medium)\\.com/@|reddit\\.com/u(?:ser)?/|(?:t|paypal)\\.me/)";
const HOMES = "(?:/home/|/Users/|:\\\\{1,2}Users\\\\{1,2})";
/** On these sites, a longer path is a project's, whose owner is as often a company. */
const CODE_SITES = "(?:github|gitlab)\\.com/(?=[\\w-]{1,39}/?(?![\\w/-]))";
const PARAMETERS =
  "[?&](?:user(?:_?[nN]ame)?|login|(?:first|last|full|given|family|sur)_?[nN]ame|[fl]name|name(?==[A-Z][a-z]+(?:\\+|%20)[A-Z]))=";
const BEFORE_PASSWORD = "://(?=[\\w%+.-]{1,64}:[^\\s/]{1,128}@)";
const PROFILE = new RegExp(
  `(?:(?<![\\w-])(?:${SITES}|${CODE_SITES})|(?<![\\w.-]{2})${HOMES}|${PARAMETERS}|${BEFORE_PASSWORD})([\\w%+-]{1,64}(?:\\.[\\w-]{1,32}){0,3})`,
  "g",
);

/** Pages of those sites, and accounts that every machine has. */
const IMPERSONAL =
  /^(?:home|search|share|sharer.*|intent|login|help|groups|pages|events|hashtag|explore|features|pricing|settings|true|false|me|watch|reel|(?:photo|profile)\.php|user(?:name)?|admin|root|postgres|ubuntu|node|runner|app|shared|public|default)$/i;

/** The name in a link to a profile, in a URL's query or credentials, or in the path of a home folder. A tagger reads a link as one token. */
export const profile: Recogniser = (text, report) =>
  scan(text, PROFILE, ({ 0: found, 1: name, index }) => {
    const end = index + found.length;
    if (!IMPERSONAL.test(name)) report(end - name.length, end, SCORES.likely);
    return end;
  });
