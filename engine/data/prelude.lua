-- Runs before every script, and gives the globals that the script starts with.

-- Lua orders string keys by a hash that differs from one process to the next, which would make a seed give different
-- samples. So a table is walked in a fixed order: numbers, then strings, each rising, and then any other keys.
local raw_next, sort, move, type = next, table.sort, table.move, type

local function keys_in_order(subject)
  local numbers, strings, others = {}, {}, {}
  for key in raw_next, subject do
    local kind = type(key)
    local list = kind == "number" and numbers or kind == "string" and strings or others
    list[#list + 1] = key
  end
  sort(numbers)
  sort(strings)
  move(strings, 1, #strings, #numbers + 1, numbers)
  return move(others, 1, #others, #numbers + 1, numbers)
end

local function check_table(subject, name)
  if type(subject) ~= "table" then
    error(("bad argument #1 to '%s' (table expected, got %s)"):format(name, type(subject)), 3)
  end
end

local function ordered_pairs(subject)
  local metatable = getmetatable(subject)
  if type(metatable) == "table" and metatable.__pairs then
    return metatable.__pairs(subject)
  end
  check_table(subject, "pairs")
  local keys, place = keys_in_order(subject), 0
  return function()
    local key, value
    repeat
      place = place + 1
      key = keys[place]
      value = rawget(subject, key)
    until key == nil or value ~= nil
    return key, value
  end
end

-- The walks that `next` has under way.
local walks = setmetatable({}, { __mode = "k" })

local function ordered_next(subject, last)
  check_table(subject, "next")
  local walk = walks[subject]
  if last == nil or not walk or walk.keys[walk.place] ~= last then
    walk = { keys = keys_in_order(subject), place = 0 }
    walks[subject] = walk
    while last ~= nil and walk.keys[walk.place] ~= last and walk.place <= #walk.keys do
      walk.place = walk.place + 1
    end
  end
  repeat
    walk.place = walk.place + 1
  until walk.keys[walk.place] == nil or rawget(subject, walk.keys[walk.place]) ~= nil
  local key = walk.keys[walk.place]
  return key, rawget(subject, key)
end

-- In a long list Lua may pick its pivots by the clock, which would shuffle ties. So there they keep their order.
local LONGEST_PLAIN_SORT = 128

local function is_less(one, other)
  return one < other
end

table.sort = function(list, before) -- luacheck: ignore 122
  if type(list) ~= "table" or #list <= LONGEST_PLAIN_SORT or (before == nil and type(list[1]) ~= "table") then
    return sort(list, before)
  end
  before = before or is_less
  local items, order = move(list, 1, #list, 1, {}), {}
  for place = 1, #items do
    order[place] = place
  end
  sort(order, function(one, other)
    if one < other then
      return not before(items[other], items[one])
    end
    return one > other and before(items[one], items[other])
  end)
  for place = 1, #items do
    list[place] = items[order[place]]
  end
end

local globals = {
  pairs = ordered_pairs,
  next = ordered_next,
  os = { time = os.time, clock = os.clock },
}
for name in ([[assert collectgarbage coroutine error getmetatable ipairs math pcall rawequal rawget rawlen rawset
    rf select setmetatable string table tonumber tostring type utf8 xpcall _VERSION]]):gmatch("%S+") do
  globals[name] = _G[name]
end
return globals
