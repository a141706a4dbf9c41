-- Short melodies by a random walk along a scale. It is not a map: the content is a list of notes.

local scale = "major"
rf.choice("scale", "major", "minor", "pentatonic", "chromatic")

-- The chance of a leap of three to five degrees, in place of a step.
local leap_chance = 0.2
rf.tunable("leap_chance", 0, 1)

-- How strongly the tune is drawn back to its key note.
local gravity = 0.3
rf.tunable("gravity", 0, 1)

-- The chance that a bar repeats the one before.
local repetition = 0.25
rf.tunable("repetition", 0, 0.9)

local bars = 4
rf.held("bars", 2, 32)

local SCALES = {
  major = { 0, 2, 4, 5, 7, 9, 11 },
  minor = { 0, 2, 3, 5, 7, 8, 10 },
  pentatonic = { 0, 2, 4, 7, 9 },
  chromatic = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 },
}
local RHYTHMS = { { 2, 2, 2, 2 }, { 4, 2, 2 }, { 3, 1, 2, 2 }, { 1, 1, 2, 1, 1, 2 }, { 2, 1, 1, 4 } }
local BAR = 8
local tones = SCALES[scale]

local function next_degree(degree)
  local distance = math.random() < leap_chance and math.random(3, 5) or 1
  local chance_of_rising = 0.5 - gravity * degree / #tones
  return degree + (math.random() < chance_of_rising and distance or -distance)
end

-- Each note has its pitch in semitones from the key note, and its start and length in quavers.
function generate()
  local notes, bar, degree = {}, nil, 0
  for number = 1, bars do
    if not bar or math.random() >= repetition then
      bar = {}
      for place, length in ipairs(RHYTHMS[math.random(#RHYTHMS)]) do
        bar[place] = { pitch = 12 * (degree // #tones) + tones[degree % #tones + 1], length = length }
        degree = next_degree(degree)
      end
    end
    local start = (number - 1) * BAR
    for _, note in ipairs(bar) do
      notes[#notes + 1] = { pitch = note.pitch, start = start, length = note.length }
      start = start + note.length
    end
  end
  return notes
end

local function extremes(notes)
  local lowest, highest = 0, 0
  for _, note in ipairs(notes) do
    lowest, highest = math.min(lowest, note.pitch), math.max(highest, note.pitch)
  end
  return lowest, highest
end

rf.metric("mean_interval", function(notes)
  local sum = 0
  for place = 2, #notes do
    sum = sum + math.abs(notes[place].pitch - notes[place - 1].pitch)
  end
  return sum / (#notes - 1)
end, "The mean distance from one note to the next, in semitones.", 0, 12)

rf.metric("variety", function(notes)
  local heard, count = {}, 0
  for _, note in ipairs(notes) do
    count = count + (heard[note.pitch] and 0 or 1)
    heard[note.pitch] = true
  end
  return count / #notes
end, "The number of different pitches, as a share of the number of notes.", 0, 1)

rf.metric("compass", function(notes)
  local lowest, highest = extremes(notes)
  return highest - lowest
end, "The distance from the lowest note to the highest, in semitones.", 0)

-- A piano roll, with the key note's line marked.
rf.visualiser(function(notes)
  local lowest, highest = extremes(notes)
  local height = math.max(26, highest - lowest + 3)
  local top = (highest + lowest + height - 1) / 2
  local roll = rf.picture(bars * BAR, height, 0xf3efe6)
  roll:rectangle(0, top, bars * BAR, 1, 0xe2dbc9)
  for number = 1, bars - 1 do
    roll:line(number * BAR, 0, number * BAR, height, 0.1, 0xcfc7b2)
  end
  for _, note in ipairs(notes) do
    roll:rectangle(note.start + 0.1, top - note.pitch, note.length - 0.2, 1, 0x3b6ea5)
  end
  return roll
end)
