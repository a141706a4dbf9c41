-- Gives a script `require`, `load` and `io` over its own files. `host` is engine/sources/lua/files.c.
local host, first_globals = ...
local concat, unpack, setupvalue = table.concat, table.unpack, debug.setupvalue
local find, gmatch, gsub, match, sub = string.find, string.gmatch, string.gsub, string.match, string.sub

local NOT_OWN = "a generator can read only its own files, and that is not one"
local LIBRARIES = { "bit", "coroutine", "io", "math", "os", "string", "table", "utf8" }

-- Of the present run of the entry file.
local globals, package, loading

-- Compiled chunks are refused, as they can break out of the interpreter.
local function load_text(chunk, name, _, ...)
  if select("#", ...) > 0 then
    return load(chunk, name, "t", ...)
  end
  return load(chunk, name, "t", globals)
end

local function load_file(path, _, environment)
  local chunk, problem = host.compile(path, true)
  if chunk then
    setupvalue(chunk, 1, environment or globals)
    return chunk
  end
  return nil, problem or ("cannot open %s: it is not among the generator's files"):format(path)
end

local function do_file(path)
  local chunk, problem = load_file(path)
  if not chunk then
    error(problem, 2)
  end
  return chunk()
end

local function find_module(name)
  local tried = {}
  for template in gmatch(package.path, "[^;]+") do
    local path = gsub(template, "%?", { ["?"] = gsub(name, "%.", "/") })
    local chunk, problem = host.compile(path)
    if problem then
      error(problem, 0)
    elseif chunk then
      setupvalue(chunk, 1, globals)
      return chunk, path
    end
    tried[#tried + 1] = path
  end
  local advice = "A script that needs an installed or compiled module can be run with --command"
  error(("cannot require '%s': the generator's files have no %s. %s"):format(name, concat(tried, " or "), advice), 3)
end

local function require(name)
  local loaded = package.loaded
  if loaded[name] then
    return loaded[name]
  end
  for _, library in ipairs(LIBRARIES) do
    if name == library then
      return first_globals[name]
    end
  end
  if loading[name] then
    error(("'%s' requires itself, directly or through other modules"):format(name), 2)
  end
  local chunk, path = package.preload[name], ":preload:"
  if not chunk then
    chunk, path = find_module(name)
  end
  loading[name] = true
  local _ <close> = setmetatable({}, { __close = function() loading[name] = nil end })
  local value = chunk(name, path)
  if value ~= nil then
    loaded[name] = value
  elseif loaded[name] == nil then
    loaded[name] = true
  end
  return loaded[name], path
end

-- A file is a plain table, so that a sample that moves through one is seen to have changed something.
local File = {}
local FILE_METATABLE = { __index = File, __close = function() end }

local function read_one(file, format)
  local text, at = file.text, file.at
  local kind = type(format) == "string" and match(format, "^%*?(.)")
  if kind == "a" then
    file.at = #text + 1
    return sub(text, at)
  elseif kind == "n" then
    local digits, after = match(text, "^%s*([-+]?[%x.xX]*)()", at)
    after = find(digits, "[eE]$") and match(text, "^[-+]%d+()", after) or after
    file.at = after
    return tonumber(sub(text, at, after - 1))
  elseif at > #text then
    return nil
  elseif not kind then
    file.at = math.min(at + format, #text + 1)
    return sub(text, at, file.at - 1)
  end
  local line_end = find(text, "\n", at, true) or #text + 1
  file.at = math.min(line_end + 1, #text + 1)
  return sub(text, at, kind == "L" and line_end or line_end - 1)
end

function File:read(first, ...)
  local values = { first or "l", ... }
  for place, format in ipairs(values) do
    values[place] = read_one(self, format)
    if values[place] == nil then
      return unpack(values, 1, place)
    end
  end
  return unpack(values)
end

function File:lines(...)
  local formats = { ... }
  return function()
    return self:read(unpack(formats))
  end
end

function File:seek(whence, offset)
  self.at = math.max((whence == "set" and 1 or whence == "end" and #self.text + 1 or self.at) + (offset or 0), 1)
  return self.at - 1
end

local function succeed()
  return true
end
File.close, File.setvbuf = succeed, succeed

local function open(path, mode)
  local writes = mode and find(mode, "[wa+]")
  local text = not writes and host.read(path)
  if not text then
    local reason = writes and "a generator cannot write files" or NOT_OWN
    host.refuse("io.open", path, reason)
    return nil, path .. ": " .. reason, 2
  end
  -- As Windows reads a file that was saved there.
  return setmetatable({ text = mode and find(mode, "b") and text or gsub(text, "\r\n", "\n"), at = 1 }, FILE_METATABLE)
end

local function lines(path, ...)
  local file, problem = open(path)
  if not file then
    error(problem, 2)
  end
  return file:lines(...)
end

local function stream(write)
  return {
    write = function(self, ...)
      write(...)
      return self
    end,
    flush = succeed,
    setvbuf = succeed,
    close = succeed,
  }
end

local stdout = stream(host.write)

first_globals.io = {
  open = open,
  lines = lines,
  close = succeed,
  flush = succeed,
  read = function() end,
  stdout = stdout,
  stderr = stream(host.write_error),
  write = function(...)
    host.write(...)
    return stdout
  end,
}
first_globals.os.exit = host.exit
first_globals.os.getenv = function() end
first_globals.print = host.print

-- Called at the start of each run of a file that may use them, so that its modules run again too.
return function(fresh_globals)
  globals, loading = fresh_globals, {}
  package = { loaded = {}, preload = {}, path = "?.lua;?/init.lua", cpath = "", config = "/\n;\n?\n!\n-\n" }
  globals.package, globals.require, globals.dofile = package, require, do_file
  globals.load, globals.loadstring, globals.loadfile = load_text, load_text, load_file
  if globals.love then
    globals.love.filesystem.load = load_file
  end
end
