import { InputError } from "../model/input-error.ts";
import { fieldName } from "../model/problems.ts";
import type { Figures } from "../model/settings.ts";
import { suggest } from "../model/spelling.ts";
import { quote } from "../model/text.ts";
import {
  TROOP_CLASSES,
  troopNamed,
  type Troop,
  type TroopClass,
  type TroopDefinition,
  type Troops,
} from "../model/troops.ts";

type Missile = NonNullable<Troop["missile"]>;

/** Metres a second squared, and degrees a second. */
const FOOT = { acceleration: 8, turnRate: 540 };
const HORSE = { acceleration: 5, turnRate: 120 };

/** The share of a blow that the built-in troops with missiles strike. */
const ARCHER_BLOW_SHARE = 0.6;

const BUILT_IN: Record<TroopClass, { mounted: boolean; shoots: boolean }> = {
  infantry: { mounted: false, shoots: false },
  ranged: { mounted: false, shoots: true },
  cavalry: { mounted: true, shoots: false },
  horseArcher: { mounted: true, shoots: true },
};

/** `base`, with each figure that `given` has for it. */
const withFigures = <Base extends object>(base: Base, given: Partial<Base> = {}): Base =>
  Object.fromEntries(
    Object.entries(base).map(([key, value]) => [key, given[key as keyof Base] ?? value]),
  ) as Base;

const usualMissile = ({ combat, missileRange }: Figures): Missile => ({
  damage: combat.shotDamage,
  seconds: combat.shotSeconds,
  range: missileRange,
  accuracy: combat.accuracy,
});

function builtInTroop(figures: Figures, name: TroopClass): Troop {
  const { mounted, shoots } = BUILT_IN[name];
  const { blowDamage, blowSeconds, reach } = figures.combat;
  const onFoot = { radius: figures.footRadius, topSpeed: figures.footSpeed, ...FOOT };
  const riding = { radius: figures.mountRadius, topSpeed: figures.mountSpeed, ...HORSE };
  return {
    name,
    class: name,
    ...(mounted ? riding : onFoot),
    mounted,
    onFoot,
    riding,
    health: 1,
    melee: { damage: blowDamage * (shoots ? ARCHER_BLOW_SHARE : 1), seconds: blowSeconds, reach },
    missile: shoots ? usualMissile(figures) : null,
  };
}

function derive(figures: Figures, like: Troop, name: string, given: TroopDefinition): Troop {
  const { mounted = like.mounted, health = like.health, missile } = given;
  if (given.onFoot && !mounted)
    throw new InputError(`${fieldOf(name, "onFoot")}: is for a troop that rides; add mounted: true`);
  const body = withFigures(mounted ? like.riding : like.onFoot, given);
  return {
    name,
    class: like.class,
    ...body,
    mounted,
    onFoot: mounted ? withFigures(like.onFoot, given.onFoot) : body,
    // A member who is given a mount does not shrink.
    riding: mounted ? body : { ...like.riding, radius: Math.max(like.riding.radius, body.radius) },
    health,
    melee: withFigures(like.melee, given.melee),
    missile:
      missile === undefined
        ? like.missile
        : missile && withFigures(like.missile ?? usualMissile(figures), missile),
  };
}

const fieldOf = (troop: string, field: string): string => fieldName(["registry", "troops", troop, field]);

/** The built-in troops and then the host's. One with a built-in name takes that troop's place, and is like it by default. */
export function troopTable(figures: Figures, given: ReadonlyMap<string, TroopDefinition>): Troops {
  const builtIn = new Map<string, Troop>(TROOP_CLASSES.map((name) => [name, builtInTroop(figures, name)]));
  const names = [...new Set([...builtIn.keys(), ...given.keys()])];
  const resolve = (name: string, derived: string[]): Troop => {
    const definition = given.get(name);
    if (!definition) return troopNamed(builtIn, name);
    const { like = builtIn.has(name) ? name : "infantry" } = definition;
    const fault = (problem: string): InputError => new InputError(`${fieldOf(name, "like")}: ${problem}`);
    const replaced = like === name ? builtIn.get(name) : undefined;
    if (!names.includes(like)) throw fault(`there is no troop ${quote(like)}; ${suggest(like, names)}`);
    if (!replaced && [...derived, name].includes(like))
      throw fault(`${quote(like)} leads back to this troop; name one that does not, such as "infantry"`);
    return derive(figures, replaced ?? resolve(like, [...derived, name]), name, definition);
  };
  return new Map(names.map((name) => [name, resolve(name, [])]));
}
