import type { FeatureModule } from "../../actors/world.ts";
import type { Field } from "../../field/field.ts";
import type { AppliedModifier } from "../../field/units/modifier-table.ts";
import { modifiersOf, refresh } from "../../field/units/modifiers.ts";
import { anchorOf, rowOf } from "../../field/units/unit-table.ts";
import { LIMITS } from "../../model/limits.ts";
import { accept, noSuch, overLimit } from "../../model/result.ts";
import { subjectOf } from "../../model/subject.ts";
import { printable, quote } from "../../model/text.ts";

/** Lets a host or a behaviour change intents for a while. */
export const modifiers: FeatureModule = {
  start({ field, clock, deadlines, ids }) {
    const { byId } = field.modifiers;
    const remove = (applied: AppliedModifier): void => {
      field.modifiers.remove(applied);
      refreshTarget(field, applied);
    };
    const keepDeadline = (applied: AppliedModifier): void => {
      if (applied.until !== null)
        deadlines.set(
          applied.until,
          `modifier ${applied.id}`,
          () => byId.get(applied.id) === applied && remove(applied),
        );
    };
    return {
      handlers: {
        addModifier({ modifier, ...named }) {
          const subject = subjectOf(named);
          if (!subject.ok) return subject;
          const { on, target } = subject;
          const replaced =
            modifier.id === undefined ? undefined : field.modifiers.find(on, target, modifier.id);
          if (!replaced && field.modifiers.on(on, target).length >= LIMITS.modifiers)
            return overLimit(`${on} ${quote(target)} is at the limit of ${LIMITS.modifiers} modifiers`);

          if (replaced) field.modifiers.remove(replaced);
          const wanted = replaced?.id ?? modifier.id;
          const isTaken = (id: string): boolean =>
            byId.has(id) || field.modifiers.find(on, target, id) !== undefined;
          const id = wanted !== undefined && !isTaken(wanted) ? wanted : ids.generate("modifier", isTaken);
          // It changes the intents of that many ticks, and is removed as the next begins.
          const until = modifier.ticks === undefined ? null : clock.ticks + modifier.ticks + 1;
          const applied = { id, on, target, modifier, until } as const;
          field.modifiers.add(applied);
          keepDeadline(applied);
          refreshTarget(field, applied);
          return { ok: true, modifier: id };
        },
        removeModifier({ modifier, ...named }) {
          const subject = (named.squad ?? named.unit) === undefined ? undefined : subjectOf(named);
          if (subject && !subject.ok) return subject;
          const applied = subject
            ? field.modifiers.find(subject.on, subject.target, modifier)
            : byId.get(modifier);
          if (!applied) return noSuch("modifier", modifier);
          remove(applied);
          return accept();
        },
      },
      // The field saves the modifiers themselves.
      saved: { modifiers: { save: () => undefined, restore: () => byId.forEach(keepDeadline) } },
      explain: (unit) => modifiersOf(field, unit).map(explainModifier),
    };
  },
};

function refreshTarget(field: Field, { on, target }: AppliedModifier): void {
  for (const row of on === "squad" ? anchorOf(field, target).rows : [rowOf(field, target)])
    refresh(field, row);
}

function explainModifier({ id, on, modifier, until }: AppliedModifier): string {
  const changes = Object.entries(modifier)
    .filter(([key, value]) => value !== undefined && key !== "id" && key !== "ticks")
    .map(([key, value]) => `${key} ${printable(JSON.stringify(value))}`)
    .sort();
  const ends = until === null ? "" : `, until tick ${until}`;
  return `Modifier: ${quote(modifier.id ?? id)} on the ${on} sets ${changes.join(", ") || "nothing"}${ends}.`;
}
