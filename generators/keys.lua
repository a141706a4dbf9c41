-- A dungeon of rooms, locked doors and keys. The content is a graph, and a stray key can make it impossible.

local rooms = 12
rf.tunable("rooms", 4, 40)

-- How often a room hangs off any earlier one, and not off the last.
local branching = 0.45
rf.tunable("branching", 0, 1)

local locks = 2
rf.tunable("locks", 0, 6)

-- Extra ways between rooms, which may lead round a lock.
local loops = 1
rf.tunable("loops", 0, 6)

-- How often a key is put anywhere, and not on the near side of every lock that is still to come.
local stray_keys = 0.1
rf.tunable("stray_keys", 0, 1)

local function empty_room(nodes, last)
  local empty = {}
  for room = 2, last do
    empty[#empty + 1] = nodes[room] == "room" and room or nil
  end
  return #empty > 0 and empty[math.random(#empty)] or nil
end

function generate()
  local nodes, edges = { "start" }, {}
  for room = 2, rooms do
    nodes[room] = room == rooms and "exit" or "room"
    local branches = room < rooms and math.random() < branching
    edges[room - 1] = { from = branches and math.random(room - 1) or room - 1, to = room }
  end
  -- Every room hangs off an earlier one, so those before a lock can be reached without it.
  for lock = 1, math.min(locks, rooms // 2 - 1) do
    local behind = 2 + lock * (rooms - 2) // math.min(locks, rooms // 2 - 1)
    local hiding_place = empty_room(nodes, math.random() < stray_keys and rooms or behind - 1)
    if hiding_place then
      nodes[hiding_place], edges[behind - 1].door = "key", true
    end
  end
  for _ = 1, loops do
    local from = math.random(rooms - 3)
    local to = math.min(from + math.random(2, 3), rooms - 1)
    edges[#edges + 1] = edges[to - 1].from ~= from and { from = from, to = to } or nil
  end
  return { nodes = nodes, edges = edges }
end
