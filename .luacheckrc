std = "lua54"
read_globals = { "rf" }
globals = { "generate" }
