-- Connects a generator in LuaJIT, LÖVE or Lua 5.1 to 5.4 to Rangefinder. It needs nothing else.
--
--   local rf = require("rangefinder")
--
--   local wall_chance = 0.3
--   rf.tunable("wall_chance", 0.0, 0.6)
--   rf.metric("corner_is_wall", function(map) return map:is_solid(1, 1) end)
--
--   function generate(seed)
--     local map = rf.grid(40, 40)
--     for y = 1, 40 do
--       for x = 1, 40 do map:set(x, y, math.random() < wall_chance and rf.WALL or rf.FLOOR) end
--     end
--     return map
--   end
--
--   rf.run()
--
-- Then `rangefinder era mine.lua`, or `rangefinder connect mine.lua --server LINK`. For LÖVE, name the game's folder.
-- Unless Rangefinder started the program, rf.run returns at once and nothing is changed, so the game runs as usual.

-- luacheck: std max, read globals love, ignore 121 122

local rf = { FLOOR = 0, WALL = 1 }

local IS_PIPED = os.getenv("RANGEFINDER_PIPE") ~= nil
local GLYPHS = ".#23456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
local MOST_OUTPUT, MOST_EXAMPLES, MOST_EXAMPLE_BYTES, FIRST_TRIES = 8192, 200, 2 ^ 20, 20
local DEEPEST, MOST_VALUES = 32, 2 ^ 23

local concat, floor, type, unpack = table.concat, math.floor, type, table.unpack or unpack
local clock, time, stdout = os.clock, os.time, io.stdout
local has_ffi, ffi = pcall(require, "ffi")

local declared = { parameters = {}, metrics = {}, tiles = {}, stages = {} }
local measures, visualiser, generator = {}, nil, nil
local is_running = false
local declaring_file -- its function, which is run again for other settings
local settings -- while it is
local sample = { number = 0 }

local function fail(message, ...)
  error(message:format(...), 0)
end

-- Grids ---------------------------------------------------------------------------------------------------------------

-- A cell's glyph, and the glyph's byte where it is one that JSON takes as it is.
local glyph_of, byte_of = { [false] = ".", [true] = "#" }, {}
local tile_of, solid_tiles = {}, { [rf.WALL] = true }

for byte = 32, 126 do
  glyph_of[string.char(byte)] = string.char(byte)
end
for tile = 0, #GLYPHS - 1 do
  glyph_of[tile] = GLYPHS:sub(tile + 1, tile + 1)
  tile_of[glyph_of[tile]] = tile
end
for cell, glyph in pairs(glyph_of) do
  byte_of[cell] = glyph ~= '"' and glyph ~= "\\" and glyph:byte() or nil
end

local function tile_number(glyph)
  if not tile_of[glyph] then
    local tile = #glyph_of + 1
    tile_of[glyph], glyph_of[tile], byte_of[tile] = tile, glyph, byte_of[glyph]
  end
  return tile_of[glyph]
end

local grid_methods = {}
local Grid = {}

-- map[y] is a row of text.
function Grid.__index(grid, key)
  if type(key) ~= "number" then
    return grid_methods[key] or error(("this client's grid has no \"%s\""):format(tostring(key)), 2)
  end
  local row, glyphs = grid.cells[key], {}
  for x = 1, row and grid.width or 0 do
    glyphs[x] = glyph_of[row[x]]
  end
  return row and concat(glyphs)
end

function Grid.__len(grid)
  return grid.height
end

function rf.grid(width, height)
  local cells = {}
  for y = 1, height do
    local row = {}
    for x = 1, width do
      row[x] = rf.FLOOR
    end
    cells[y] = row
  end
  return setmetatable({ width = width, height = height, cells = cells }, Grid)
end

-- Beyond the edge is wall.
function grid_methods:get(x, y)
  local row = self.cells[y]
  return row and row[x] or rf.WALL
end

function grid_methods:is_solid(x, y)
  return solid_tiles[self:get(x, y)] == true
end

function grid_methods:set(x, y, tile)
  local row = self.cells[y]
  if type(tile) == "string" then
    tile = tile_number(tile)
  elseif type(tile) ~= "number" or not glyph_of[tile] then
    error(("there is no tile %s: give a tile's number, or its character"):format(tostring(tile)), 2)
  end
  if row and row[x] then
    row[x] = tile
  end
  return self
end

function grid_methods:fill(left, top, width, height, tile)
  for y = math.max(top, 1), math.min(top + height - 1, self.height) do
    for x = math.max(left, 1), math.min(left + width - 1, self.width) do
      self:set(x, y, tile)
    end
  end
  return self
end

function grid_methods:count(tile)
  local wanted, total = tile_of[tile] or tile, 0
  for _, row in ipairs(self.cells) do
    for x = 1, self.width do
      total = total + (row[x] == wanted and 1 or 0)
    end
  end
  return total
end

function grid_methods:copy()
  local copy = rf.grid(self.width, self.height)
  for y, row in ipairs(self.cells) do
    for x = 1, self.width do
      copy.cells[y][x] = row[x]
    end
  end
  return copy
end

local function first_index(list)
  return rawget(list, 0) == nil and 1 or 0
end

-- Turns cells[x][y] into the rows[y][x] that Rangefinder reads. Either may count from 0.
function rf.from_columns(columns)
  local left = first_index(columns)
  local top, rows = first_index(columns[left]), {}
  for y = top, #columns[left] do
    local row = {}
    for x = left, #columns do
      row[x - left + 1] = columns[x][y]
    end
    rows[y - top + 1] = row
  end
  return rows
end

-- JSON ----------------------------------------------------------------------------------------------------------------

local ESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local Encoded = {} -- the metatable of { text } that is JSON already

local function encoded(text)
  return setmetatable({ text }, Encoded)
end

local function escape(character)
  return ("\\u%04x"):format(math.max(1, character:byte()))
end

-- A byte that is not part of a UTF-8 character would spoil the whole answer.
local function mend(bytes)
  local first, second = bytes:byte(1, 2)
  local length = first < 0xc2 and 0 or first < 0xe0 and 2 or first < 0xf0 and 3 or first < 0xf5 and 4 or 0
  local is_valid = #bytes == length
    and second >= (first == 0xe0 and 0xa0 or first == 0xf0 and 0x90 or 0)
    and second <= (first == 0xed and 0x9f or first == 0xf4 and 0x8f or 0xbf)
  return not is_valid and (bytes:gsub(".", escape))
end

local function quote(text)
  if text:find('[%c"\\\128-\255]') then
    text = text:gsub('[%c"\\]', escape):gsub("[\128-\255][\128-\191]*", mend)
  end
  return '"' .. text .. '"'
end

local function is_list(value)
  return #value > 0 or first_index(value) == 0 or next(value) == nil
end

local function encode_table(value, walk)
  local parts, encode = {}, walk.encode
  if getmetatable(value) == Grid then
    for y = 1, value.height do
      parts[y] = quote(value[y])
    end
  elseif is_list(value) then
    local offset = 1 - first_index(value)
    for place = 1 - offset, #value do
      parts[place + offset] = encode(value[place], walk)
    end
  else
    for key, member in next, value do
      if type(key) == "string" and type(member) ~= "function" then
        parts[#parts + 1] = quote(key) .. ":" .. encode(member, walk)
      end
    end
    local nodes = rawget(value, "nodes")
    if type(nodes) == "table" and rawget(value, "edges") and not rawget(value, "first_index") then
      parts[#parts + 1] = '"first_index":' .. first_index(nodes)
    end
    table.sort(parts)
    return "{" .. concat(parts, ",") .. "}"
  end
  return "[" .. concat(parts, ",") .. "]"
end

local function encode_value(value, walk)
  local kind = type(value)
  if kind == "number" then
    return value - value == 0 and ("%.17g"):format(value) or "null"
  elseif kind == "string" then
    walk.texts[value] = walk.texts[value] or quote(value)
    return walk.texts[value]
  elseif kind ~= "table" then
    return kind == "boolean" and tostring(value) or "null"
  elseif getmetatable(value) == Encoded then
    return value[1]
  elseif walk.open[value] then
    fail("%s is cyclic: a table holds itself. Refer to a part by its number or name", walk.name)
  end
  walk.open[value], walk.depth, walk.values = true, walk.depth + 1, walk.values + 1 + #value
  if walk.depth > DEEPEST or walk.values > MOST_VALUES then
    fail("%s has over %d values, or tables nested over %d deep", walk.name, MOST_VALUES, DEEPEST)
  end
  local text = encode_table(value, walk)
  walk.open[value], walk.depth = nil, walk.depth - 1
  return text
end

local function encode(value, name)
  return encode_value(value, { encode = encode_value, name = name, open = {}, texts = {}, depth = 0, values = 0 })
end

-- A row of cells as text, or nil if one has no plain glyph. This is most of the client's work on a map.
local buffer, buffer_size = {}, 0
local LONGEST_UNPACKED = 4096

local function pack_row(row)
  local first, last = first_index(row), #row
  if has_ffi and last >= buffer_size then
    buffer, buffer_size = ffi.new("uint8_t[?]", last + 1), last + 1
  end
  local bytes, known = buffer, byte_of
  for x = first, last do
    local byte = known[row[x]]
    if not byte then
      return nil
    end
    bytes[x] = byte
  end
  if has_ffi then
    return ffi.string(bytes + first, last - first + 1)
  end
  return last <= LONGEST_UNPACKED and string.char(unpack(bytes, first, last)) or nil
end

-- A grid as rows of text, where its cells allow.
local function encode_grid(content)
  local rows = getmetatable(content) == Grid and content.cells or content
  local first, texts = type(rows) == "table" and first_index(rows), {}
  for y = first or 1, first and #rows or 0 do
    local text = type(rows[y]) == "table" and pack_row(rows[y])
    if not text then
      return encode(content, "the content")
    end
    texts[y - first + 1] = text
  end
  return texts[1] and '["' .. concat(texts, '","') .. '"]' or encode(content, "the content")
end

-- The server escapes only quotes, backslashes and control characters.
local function unescape(letter, digits)
  return letter == "u" and string.char(tonumber(digits, 16)) or (ESCAPES[letter] or letter) .. digits
end

local LITERALS = { ["true"] = true, ["false"] = false }

-- Gives the value that starts at a place, and the place after it.
local function decode(text, place)
  local opening, inside = text:match("^[%s,:]*(.)()", place)
  if opening == '"' then
    local last = text:find('["\\]', inside)
    while text:byte(last) == 92 do
      last = text:find('["\\]', last + 2)
    end
    return text:sub(inside, last - 1):gsub("\\(.)(%x?%x?%x?%x?)", unescape), last + 1
  elseif opening ~= "{" and opening ~= "[" then
    local word, after = text:match("^([^%s,%]}]+)()", inside - 1)
    return tonumber(word) or LITERALS[word], after
  end
  local made, count = {}, 0
  while not text:find("^%s*[%]}]", inside) do
    local key = count + 1
    if opening == "{" then
      key, inside = decode(text, inside)
    end
    made[key], inside = decode(text, inside)
    count = count + 1
  end
  return made, text:match("^%s*.()", inside)
end

-- Pictures ------------------------------------------------------------------------------------------------------------

local Picture = {}
Picture.__index = Picture

-- A colour is "#rrggbb" or 0xTTRRGGBB, where the top byte is transparency.
local function channels_of(colour)
  colour = type(colour) == "string" and tonumber(colour:sub(2), 16) or colour
  return floor(colour / 2 ^ 16) % 256, floor(colour / 2 ^ 8) % 256, floor(colour) % 256, 255 - floor(colour / 2 ^ 24)
end

local BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

local function image_of(width, height, bytes)
  local pixels = bytes:gsub("..?.?", function(group)
    local first, second, third = group:byte(1, 3)
    local bits, digits = first * 65536 + (second or 0) * 256 + (third or 0), ""
    for place = 0, 3 do
      local digit = floor(bits / 64 ^ (3 - place)) % 64 + 1
      digits = digits .. (place > #group and "=" or BASE64:sub(digit, digit))
    end
    return digits
  end)
  return setmetatable({ kind = "image", width = width, height = height, pixels = pixels }, Picture)
end

function rf.image(width, height, colour_at)
  local pixels = {}
  for place = 0, width * height - 1 do
    pixels[place + 1] = string.char(channels_of(colour_at(place % width + 1, floor(place / width) + 1)))
  end
  return image_of(width, height, concat(pixels))
end

local function add_shape(picture, name, colour, ...)
  table.insert(picture.shapes, { name, ("#%02x%02x%02x%02x"):format(channels_of(colour)), ... })
end

function Picture:rectangle(x, y, width, height, colour)
  add_shape(self, "rectangle", colour, x, y, width, height)
end

function Picture:circle(x, y, radius, colour)
  add_shape(self, "circle", colour, x, y, radius)
end

function Picture:line(x1, y1, x2, y2, thickness, colour)
  add_shape(self, "line", colour, x1, y1, x2, y2, thickness)
end

function Picture:polygon(corners, colour)
  add_shape(self, "polygon", colour, unpack(corners))
end

function Picture:text(x, y, size, text, colour)
  add_shape(self, "text", colour, x, y, size, text)
end

function rf.picture(width, height, background)
  local picture = setmetatable({ kind = "shapes", width = width, height = height, shapes = {} }, Picture)
  picture:rectangle(0, 0, width, height, background or 0xffffff)
  return picture
end

local function picture_of(value)
  if getmetatable(value) == Picture then
    return value
  elseif type(value) == "userdata" and love and value:typeOf("ImageData") and value:getFormat() == "rgba8" then
    return image_of(value:getWidth(), value:getHeight(), value:getString())
  elseif type(value) == "table" then
    return { kind = "grid", rows = encoded(encode_grid(value)) }
  end
  return { kind = "text", text = tostring(value) }
end

-- Declarations --------------------------------------------------------------------------------------------------------

local function read_file(path)
  local file = io.open(path, "rb")
  if not file then
    return love and love.filesystem.getInfo(path, "file") and love.filesystem.read(path) or nil
  end
  local text = file:read("*a")
  file:close()
  return text
end

-- Finds "name" or "table.field" as the function at a level of the stack sees it, and gives its value. Sets it too, if
-- the file is being run again.
local function visit_variable(path, level)
  local root, found, value = path:match("^[^.]*"), nil, nil
  for number = 1, math.huge do
    local name, each = debug.getlocal(level + 1, number)
    if not name then
      break
    elseif name == root then
      found, value = number, each
    end
  end
  if found and root == path then
    if settings then
      debug.setlocal(level + 1, found, settings[path])
    end
    return value
  end
  local holder, key
  value = found and { [root] = value } or _G
  for part in path:gmatch("[^.]+") do
    holder, key = type(value) == "table" and value or {}, part
    value = holder[key]
  end
  if settings then
    holder[key] = settings[path]
  end
  return value
end

-- Before Lua 5.3, only the text tells 2.0 from 2.
local function is_written_whole(caller, name, ...)
  for _, number in ipairs({ ... }) do
    if number % 1 ~= 0 or (math.type and math.type(number) == "float") then
      return false
    end
  end
  local line_number, assignment = 0, "%f[%w_]" .. name:match("[^.]*$"):gsub("%W", "%%%0") .. "%s*=%s*%-?%d+%."
  for line in (not math.type and read_file(caller.source:sub(2)) or ""):gmatch("([^\n]*)\n?") do
    line_number = line_number + 1
    line = line:gsub("%-%-.*", "")
    if line:find(assignment) or (line_number == caller.currentline and line:find(",%s*%-?%d+%.")) then
      return false
    end
  end
  return true
end

local function declare_parameter(parameter)
  local CALLER = 3
  local caller, name = debug.getinfo(CALLER, "Slf"), parameter.name
  if not IS_PIPED then
    return
  elseif caller.what ~= "main" or caller.func ~= (declaring_file or caller.func) then
    error("declare parameters at the top level of the file that calls rf.run", CALLER)
  end
  local value = visit_variable(name, CALLER)
  if is_running then
    return
  elseif parameter.choices or type(value) == "boolean" then
    parameter.type = parameter.choices and "choice" or "bool"
  elseif type(value) ~= "number" then
    error(('there is no number or boolean "%s" here; give it its default first'):format(name), CALLER)
  elseif type(parameter.min) ~= "number" or type(parameter.max) ~= "number" then
    error(('"%s" needs its lowest and highest values'):format(name), CALLER)
  else
    parameter.type = is_written_whole(caller, name, value, parameter.min, parameter.max) and "int" or "float"
  end
  declaring_file, parameter.default = caller.func, value
  table.insert(declared.parameters, parameter)
end

local function listed(first, ...)
  return type(first) == "table" and first or { first, ... }
end

function rf.tunable(name, low, high)
  declare_parameter({ name = name, min = low, max = high })
end

function rf.held(name, low, high)
  declare_parameter({ name = name, min = low, max = high, held = true })
end

function rf.choice(name, ...)
  declare_parameter({ name = name, choices = listed(...) })
end

-- A list of fields may stand in place of the name.
function rf.metric(name, measure, help, low, high)
  local fields = type(name) == "table" and name or nil
  name = fields and fields[1] or name
  measures[name] = measure
  if not is_running then
    table.insert(declared.metrics, { name = name, fields = fields, help = help, min = low, max = high })
  end
end

function rf.visualiser(draw)
  visualiser = draw
end

-- Gives the tile's number.
function rf.tile(glyph, name, solid, colour)
  if not is_running then
    colour = colour and ("#%02x%02x%02x"):format(channels_of(colour))
    table.insert(declared.tiles, { glyph = glyph, name = name, solid = solid and true, colour = colour })
  end
  solid_tiles[tile_number(glyph)] = solid and true
  return tile_number(glyph)
end

function rf.content(kind)
  declared.content = kind
end

function rf.require(...)
  declared.requirements = declared.requirements or {}
  for _, condition in ipairs({ ... }) do
    table.insert(declared.requirements, condition)
  end
end

function rf.stages(...)
  declared.stages = listed(...)
end

local STAGE_REACHED = {}

function rf.stage(name, content)
  if name == sample.stage then
    sample.staged = content
    error(STAGE_REACHED)
  end
end

-- Seeds ---------------------------------------------------------------------------------------------------------------

-- By arithmetic, since no bit operation is in every Lua.
local function exclusive_or(one, other)
  local result = 0
  for bit = 31, 0, -1 do
    result = result * 2 + (floor(one / 2 ^ bit) + floor(other / 2 ^ bit)) % 2
  end
  return result
end

local function crc32(text)
  local sum = 0xffffffff
  for place = 1, #text do
    sum = exclusive_or(sum, text:byte(place))
    for _ = 1, 8 do
      sum = sum % 2 == 1 and exclusive_or(floor(sum / 2), 0xedb88320) or floor(sum / 2)
    end
  end
  return 0xffffffff - sum
end

-- Gives a seed as the generator gets it, and its number. An integer that this Lua cannot hold stays as it was typed.
local function read_seed(given)
  if type(given) == "number" then
    return given, given
  end
  local sign, digits = given:match("^(%-?)0*(%d+)$")
  local largest = sign == "-" and "9223372036854775808" or "18446744073709551615"
  if not digits or #digits > #largest or (#digits == #largest and digits > largest) then
    return given, crc32(given)
  elseif not math.type then
    local number = tonumber(given)
    return math.abs(number) < 2 ^ 53 and number or given, number
  end
  local number = 0
  for digit in digits:gmatch(".") do
    number = number * 10 + tonumber(sign .. digit)
  end
  return number, number
end

-- Since Lua 5.2 and LuaJIT 2.1, `pairs` takes string keys in another order in each process, so a seed alone may not
-- settle a level. After this it takes numbers and then strings, each rising, as the built-in Lua does; in the game too.
local plain_pairs = pairs

local function comes_before(one, other)
  return type(one) == type(other) and one < other or type(one) == "number" and type(other) == "string"
end

function rf.sort_pairs()
  pairs = function(subject)
    local keys, others, place = {}, {}, 0
    if (getmetatable(subject) or {}).__pairs then
      return plain_pairs(subject)
    end
    for key in next, subject do
      table.insert((type(key) == "number" or type(key) == "string") and keys or others, key)
    end
    table.sort(keys, comes_before)
    return function()
      local key
      repeat
        place = place + 1
        key = keys[place] or others[place - #keys]
      until key == nil or rawget(subject, key) ~= nil
      return key, rawget(subject, key)
    end
  end
end

local seeders = {}

local function begin_sample(number, knows_seed)
  sample = { number = number, knows_seed = knows_seed, output = "" }
  for _, seed_with in ipairs(seeders) do
    seed_with(number)
  end
end

-- Programs seed from the clock out of habit, so that gives the sample's seed. It does so only once, or a loop that
-- seeds until its level is good would never end.
local function follow_seeding(library, name)
  local seed_with = library[name]
  seeders[#seeders + 1] = seed_with
  library[name] = function(...)
    local given = ...
    if given == nil or (sample.has_read_clock and not sample.knows_seed) then
      if not sample[name] then
        seed_with(sample.number)
      end
    elseif type(given) == "string" then
      seed_with((select(2, read_seed(given))))
    else
      seed_with(...)
    end
    sample[name] = true
  end
end

local function watch_clock(library, name)
  local read = library[name]
  library[name] = function()
    sample.has_read_clock = true
    return read()
  end
end

local function keep_output(text)
  if sample.output and #sample.output < MOST_OUTPUT then
    sample.output = sample.output .. text
  end
end

local function take_over()
  follow_seeding(math, "randomseed")
  watch_clock(os, "clock")
  if love and love.math then
    follow_seeding(love.math, "setRandomSeed")
  end
  if love and love.timer then
    watch_clock(love.timer, "getTime")
  end
  -- The time of day starts at the seed, for those who start random numbers of their own from it.
  os.time = function(date)
    if date then
      return time(date)
    end
    sample.has_read_clock, sample.first_look = true, sample.first_look or clock()
    return sample.number + floor(clock() - sample.first_look)
  end
  local print_plainly, write_plainly = print, io.write
  print = function(...)
    if not is_running then
      return print_plainly(...)
    end
    local parts = {}
    for place = 1, select("#", ...) do
      parts[place] = tostring((select(place, ...)))
    end
    keep_output(concat(parts, "\t") .. "\n")
  end
  io.write = function(...)
    if not is_running or io.output() ~= stdout then
      return write_plainly(...)
    end
    keep_output(concat({ ... }))
    return stdout
  end
  if love then
    -- LÖVE's own would wait at a window that nobody sees.
    rawset(love, "errorhandler", function(problem)
      io.stderr:write(tostring(problem), "\n")
      os.exit(1)
    end)
  end
  package.path = package.path .. ";./?/init.lua"
  begin_sample(0)
end

-- Rows ----------------------------------------------------------------------------------------------------------------

local present_settings = {}

-- The file is run again, so that values derived from a parameter follow it.
local function apply(wanted)
  local differs = false
  for _, parameter in ipairs(declared.parameters) do
    local name = parameter.name
    if parameter.type ~= "bool" and parameter.type ~= "choice" then
      wanted[name] = parameter.type == "int" and floor(wanted[name]) or wanted[name] + 0.0
    end
    differs = differs or wanted[name] ~= present_settings[name]
  end
  if differs then
    settings, present_settings = wanted, {}
    begin_sample(0)
    declaring_file(unpack(arg or {}))
    settings, present_settings = nil, wanted
  end
end

local function explain(problem)
  return (tostring(problem):gsub("^[^:\n]*/([^/:\n]+:%d+:)", "%1"))
end

local function make_content(wanted, stage)
  apply(wanted.settings)
  local make = generator or rawget(_G, "generate")
  local seed, number = read_seed(wanted.seed)
  begin_sample(number, (debug.getinfo(make, "u").nparams or 0) > 0)
  sample.stage = stage
  local has_returned, content = pcall(make, seed)
  sample.stage = nil
  if content == STAGE_REACHED then
    return sample.staged
  elseif not has_returned then
    error(content, 0)
  elseif stage then
    fail('generate ended without reaching the stage "%s"', stage)
  end
  return content == nil and fail("generate returned nothing") or content
end

local function has_text_or_fields(value)
  return type(value) == "string" or type(value) == "table"
end

-- Adds to the members of a row's JSON, and says whether it has fields to learn. `work.content` is nil for an example.
local function fill_row(members, content, work)
  local results, has_fields = {}, type(content) == "table" and getmetatable(content) ~= Grid and not is_list(content)
  if work.content == "grid" then
    members[1] = '"content":' .. encode_grid(content)
  elseif work.content ~= "other" then
    members[1] = '"content":' .. encode(content, "the content")
  end
  for place, metric in ipairs(declared.metrics) do
    local value = measures[metric.name](content)
    has_fields = has_fields or has_text_or_fields(value)
    results[place] = quote(metric.name) .. ":" .. encode(value, "what a metric gave")
  end
  members[#members + 1] = '"metrics":{' .. concat(results, ",") .. "}"
  return has_fields
end

local function draw(content)
  if visualiser then
    return encode(picture_of(visualiser(content)), "the picture")
  end
  local is_plain, text = pcall(encode, content, "the content")
  return encode({ kind = "text", text = is_plain and text:sub(1, MOST_OUTPUT) or tostring(content) })
end

-- Gives the row's JSON, and whether it worked, and whether it has fields.
local function make_row(wanted, work, wants_picture)
  local members, began = {}, clock()
  local has_worked, content = pcall(make_content, wanted, work.stage)
  members[1] = '"seconds":' .. encode(clock() - began, "the time")
  local outcome = content
  if has_worked then
    has_worked, outcome = pcall(fill_row, members, content, work)
  end
  if not has_worked then
    members = { '"error":' .. quote(explain(outcome)) }
  elseif wants_picture and (visualiser or work.content == "other") then
    local is_drawn, picture = pcall(draw, content)
    members[#members + 1] = is_drawn and '"picture":' .. picture or '"picture_error":' .. quote(explain(picture))
  end
  if sample.output ~= "" then
    members[#members + 1] = '"output":' .. quote(sample.output)
  end
  return "{" .. concat(members, ",") .. "}", has_worked, has_worked and outcome
end

-- Lua has no fine clock but the processor's, so the time of day covers a generator that waits.
local function stopwatch()
  local began, began_at = clock(), time()
  return function()
    return math.max(clock() - began, time() - began_at - 1)
  end
end

local function add_code(texts, path, name)
  local text = texts[name] == nil and read_file(path)
  if not text then
    return
  end
  texts[name] = text
  for required in text:gmatch("require%s*%(?%s*[\"']([%w_./-]+)") do
    texts[#texts + 1] = required
  end
end

-- Of the main file, the modules that are loaded, and those that any of them requires by name.
local function take_fingerprint(main)
  local texts, sums = {}, {}
  add_code(texts, main, "")
  for name in pairs(package.loaded) do
    texts[#texts + 1] = tostring(name)
  end
  local templates = (love and love.filesystem.getRequirePath() .. ";" or "") .. package.path .. ";" .. package.cpath
  for _, name in ipairs(texts) do
    for template in templates:gmatch("[^;]+") do
      add_code(texts, template:gsub("%?", (name:gsub("%.", "/"):gsub("%%", "%%%%"))), name)
    end
  end
  for name, text in pairs(texts) do
    if type(name) == "string" then
      local sum = 0
      for place = 1, #text do
        sum = (sum * 257 + text:byte(place)) % 17592186044399
      end
      sums[#sums + 1] = ("%.0f"):format(sum)
    end
  end
  table.sort(sums)
  return (jit and jit.version or _VERSION) .. " " .. concat(sums, " ")
end

-- One row that works; or many, where there are fields and categories to learn. How many follows the clock, so the
-- fingerprint is taken after the first.
local function introduce(main)
  local examples, size, seconds, fingerprint = {}, 0, stopwatch(), nil
  local defaults = {}
  for _, parameter in ipairs(declared.parameters) do
    defaults[parameter.name] = parameter.default
  end
  present_settings = defaults
  for seed = 1, MOST_EXAMPLES do
    local row, has_worked, has_fields =
      make_row({ seed = seed, settings = defaults }, { content = declared.content == "other" and "other" or nil })
    fingerprint = fingerprint or take_fingerprint(main)
    if has_worked then
      examples[#examples + 1], size = encoded(row), size + #row
    end
    local is_enough = #examples == 0 and seed == FIRST_TRIES or has_worked and not has_fields and #examples == 1
    if is_enough or size > MOST_EXAMPLE_BYTES or (seed >= 3 and seconds() > 1) then
      break
    end
  end
  declared.examples = examples
  return { description = declared, fingerprint = fingerprint }
end

local function send(text)
  stdout:write("\nrangefinder:", text, "\n")
  stdout:flush()
end

-- Makes samples until Rangefinder is done, and then ends the program. `make` stands in for a global `generate`.
function rf.run(make)
  generator = make or generator
  if not IS_PIPED or is_running then
    return
  elseif type(generator or rawget(_G, "generate")) ~= "function" then
    error("define the function generate before rf.run, or give rf.run one", 2)
  end
  local caller = debug.getinfo(2, "S")
  if make and declaring_file and caller and caller.what == "Lua" then
    error("a function that is given to rf.run follows the parameters only if rf.run is at the top level", 2)
  end
  is_running = true
  local hello = introduce(love and "main.lua" or arg[0])
  send(encode(hello, "the description"))
  for line in io.stdin:lines() do
    local work, seconds, rows = decode(line, 1), stopwatch(), {}
    for place, wanted in ipairs(work.rows) do
      rows[place] = make_row(wanted, work, place <= work.pictures)
      if seconds() > work.shift then
        break
      end
    end
    local answer = { ticket = work.ticket, seconds = seconds(), fingerprint = hello.fingerprint }
    send(encode(answer):sub(1, -2) .. ',"rows":[' .. concat(rows, ",") .. "]}")
  end
  os.exit(0)
end

if IS_PIPED then
  take_over()
end

return rf
