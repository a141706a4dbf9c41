-- The names that code for LuaJIT, Lua 5.1 and LÖVE takes for granted.
local host, globals = ...
local floor, exp, log, tointeger = math.floor, math.exp, math.log, math.tointeger

-- luacheck: push ignore 122 142 143
math.pow = function(base, power) return base ^ power end
math.mod, math.atan2 = math.fmod, math.atan
math.log10 = function(number) return log(number, 10) end
math.ldexp = function(fraction, power) return fraction * 2.0 ^ power end
math.cosh = function(number) return (exp(number) + exp(-number)) / 2 end
math.sinh = function(number) return (exp(number) - exp(-number)) / 2 end
math.tanh = function(number) return 1 - 2 / (exp(2 * number) + 1) end
string.gfind = string.gmatch
table.getn = function(list) return #list end
table.maxn = function(list)
  local largest = 0
  for key in next, list do
    largest = type(key) == "number" and key > largest and key or largest
  end
  return largest
end
-- luacheck: pop
globals.unpack = table.unpack

-- LuaJIT's bits are those of a signed 32-bit number, and a fraction is rounded to even.
local function unsigned(number)
  return (tointeger(number) or tointeger((number % 2 ^ 32 + 2 ^ 52) - 2 ^ 52)) & 0xffffffff
end

local function signed(bits)
  return ((bits & 0xffffffff) ~ 0x80000000) - 0x80000000
end

local function folded(operation)
  local function fold(one, other, ...)
    if other == nil then
      return signed(unsigned(one))
    end
    return fold(operation(unsigned(one), unsigned(other)), ...)
  end
  return fold
end

local function rotate(number, count)
  local bits, by = unsigned(number), unsigned(count) & 31
  return signed(bits << by | bits >> 32 - by)
end

globals.bit = {
  tobit = function(number) return signed(unsigned(number)) end,
  bnot = function(number) return signed(~unsigned(number)) end,
  band = folded(function(one, other) return one & other end),
  bor = folded(function(one, other) return one | other end),
  bxor = folded(function(one, other) return one ~ other end),
  lshift = function(number, count) return signed(unsigned(number) << (unsigned(count) & 31)) end,
  rshift = function(number, count) return signed(unsigned(number) >> (unsigned(count) & 31)) end,
  arshift = function(number, count) return signed(unsigned(number)) // (1 << (unsigned(count) & 31)) end,
  rol = rotate,
  ror = function(number, count) return rotate(number, -count) end,
  bswap = function(number) return (string.unpack(">i4", string.pack("<I4", unsigned(number)))) end,
  tohex = function(number, digits)
    return ((digits or 8) < 0 and "%08X" or "%08x"):format(unsigned(number)):sub(-math.abs(digits or 8))
  end,
}

local function remark_on_streams()
  host.remark("love.math's random numbers and noise are stand-ins here, so a seed makes another level in LÖVE itself. "
    .. "To have the real ones, run it in LÖVE with the Lua client file.")
end

local function scale(unit, low, high)
  remark_on_streams()
  if not low then
    return unit
  elseif not high then
    low, high = 1, low
  end
  return floor(floor(unit * (high - low + 1)) + low)
end

local function normal(random, deviation, mean)
  return (-2 * log(1 - random())) ^ 0.5 * math.cos(2 * math.pi * random()) * (deviation or 1) + (mean or 0)
end

local function random(low, high)
  return scale(math.random(), low, high)
end

-- SplitMix64.
local Generator = {}
Generator.__index = Generator

function Generator:setSeed(low, high)
  self.seed = floor(low) + (floor(high or 0) << 32)
  self.state = self.seed
end

function Generator:getSeed()
  return self.seed & 0xffffffff, self.seed >> 32
end

function Generator:random(low, high)
  self.state = self.state + 0x9e3779b97f4a7c15
  local bits = (self.state ~ self.state >> 30) * 0xbf58476d1ce4e5b9
  bits = (bits ~ bits >> 27) * 0x94d049bb133111eb
  return scale(((bits ~ bits >> 31) >> 11) * 2.0 ^ -53, low, high)
end

function Generator:randomNormal(deviation, mean)
  return normal(function() return self:random() end, deviation, mean)
end

local noise = globals.rf.noise

globals.love = {
  math = {
    random = random,
    randomNormal = function(deviation, mean) return normal(random, deviation, mean) end,
    setRandomSeed = function(...) math.randomseed(...) end,
    newRandomGenerator = function(low, high)
      local made = setmetatable({}, Generator)
      made:setSeed(low or 0, high)
      return made
    end,
    noise = function(x, y, z)
      remark_on_streams()
      return (noise(x + (z or 0) * 17.31, (y or 0.5) + (z or 0) * 43.77) + 1) / 2
    end,
  },
  timer = { getTime = globals.os.clock },
  filesystem = {
    lines = globals.io.lines,
    read = function(path)
      local text = host.read(path)
      return text, text and #text or "Could not open file " .. path
    end,
    getInfo = function(path)
      local text = host.read(path)
      return text and { type = "file", size = #text }
    end,
  },
}
