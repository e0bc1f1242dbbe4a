import * as z from "zod";
import { hostData } from "./data.ts";
import { troopName } from "./troops.ts";
import { fields, name, point, speed, tags } from "./values.ts";

export const memberSchema = fields({
  id: name.optional().describe("Generated if left out."),
  at: point.optional().describe("Where it appears. Default: on its slot."),
  role: name.optional().describe('Default "soldier", or the leader\'s role for the first of a new squad.'),
  tags: tags.optional().describe("Labels for slots and queries."),
  troop: troopName.optional().describe("Default: its role's in the definition, or else its squad's."),
  topSpeed: speed.optional().describe("Metres a second."),
  mounted: z.boolean().optional().describe("Default: whether its troop rides."),
  peer: name.optional().describe("In open mode: the peer whose own unit this is."),
  data: hostData.optional().describe("The host's own, shown as the view's `data`."),
});

/** A soldier to be added to a squad. */
export type MemberSpec = z.input<typeof memberSchema>;

/** A soldier as its squad knows it. */
export type Member = {
  id: string;
  role: string;
  /** Index into the sub-formation's slots. */
  slot: number | null;
  /** A companion who is about to leave the field, and holds no slot. */
  stayBack?: boolean;
};

/** The roles that Musterline gives out by itself. */
export const ROLES = { soldier: "soldier", leader: "leader", sergeant: "sergeant" } as const;

/** A member with another slot. Written out, since a spread makes a larger object, and there may be 200,000. */
export const withSlot = ({ id, role, stayBack }: Omit<Member, "slot">, slot: number | null): Member =>
  stayBack ? { id, role, slot, stayBack } : { id, role, slot };
