import { GENERAL_CHECKSUMS } from "./checksums.ts";
import { courtCase } from "./court-case.ts";
import { email } from "./email.ts";
import type { NationalIdName, Recognisers } from "./names.ts";
import { nationalId } from "./national-id.ts";
import { NATIONAL_IDS } from "./national-ids.ts";
import { ip, mac } from "./network.ts";
import { card, iban, wallet } from "./payments.ts";
import { phone } from "./phone.ts";
import { profile } from "./profile.ts";
import { secret } from "./secret.ts";

const ids = Object.keys(NATIONAL_IDS) as NationalIdName[];

const forEachId = <T>(make: (name: NationalIdName) => T): Record<NationalIdName, T> =>
  Object.fromEntries(ids.map((name) => [name, make(name)])) as Record<NationalIdName, T>;

/** Every recogniser and checksum. This module brings their libraries, so it is imported only for a model that needs it. */
export const recognisers: Recognisers = {
  recognisers: {
    email,
    phone,
    card,
    iban,
    ip,
    mac,
    secret,
    profile,
    wallet,
    court_case: courtCase,
    national_id: nationalId(ids),
    ...forEachId((name) => nationalId([name])),
  },
  checksums: { ...GENERAL_CHECKSUMS, ...forEachId((name) => NATIONAL_IDS[name].isValid) },
};
