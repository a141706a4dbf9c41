-- Loot from a drop table. The content is a record, so its rarity and kind can be plotted, counted and filtered.

-- Each tier is this many times as likely as the one below it.
local luck = 0.3
rf.tunable("luck", 0.05, 0.9)

local level = 10
rf.tunable("level", 1, 60)

local curse_chance = 0.08
rf.tunable("curse_chance", 0, 0.5)

local RARITIES = { "common", "fine", "rare", "epic", "legendary" }
local KINDS = { { "dagger", 0.7 }, { "sword", 1 }, { "axe", 1.25 }, { "bow", 0.9 }, { "staff", 0.6 } }
local AFFIXES = { "keen", "swift", "burning", "frozen", "draining", "lucky" }

function generate()
  local tier = 1
  while tier < #RARITIES and math.random() < luck do
    tier = tier + 1
  end
  local kind, strength = table.unpack(KINDS[math.random(#KINDS)])
  local is_cursed = math.random() < curse_chance
  local damage = (4 + level) * strength * 1.3 ^ tier * (is_cursed and 1.4 or 1) * math.exp(0.15 * rf.random_normal())
  return {
    damage = math.floor(damage),
    gold = math.floor(damage * tier * (is_cursed and 0.3 or 1) * (0.75 + math.random() / 2)),
    rarity = RARITIES[tier],
    kind = kind,
    is_cursed = is_cursed,
    modifiers = table.move(rf.shuffle({ table.unpack(AFFIXES) }), 1, math.random(tier) - 1, 1, {}),
  }
end
