-- Caves. Change anything, and save to see the plot.

-- A variable with rf.tunable gets a slider.
local wall_chance = 0.45
rf.tunable("wall_chance", 0.2, 0.6)

local steps = 5
rf.tunable("steps", 0, 8)

-- It may also return rows of text, such as { "#.#", "..." }.
function generate()
  local map = rf.grid(40, 40):scatter(wall_chance)
  for _ = 1, steps do
    map:step(3, 5)
  end
  return map
end

-- A grid has density, openness and more for free. Add metrics of your own like this:
--
-- rf.metric("middle_is_open", function(map) return not map:is_solid(20, 20) end)
