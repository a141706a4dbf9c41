-- Metrics to add to any source, level files included.

rf.metric("ground_share", function(map)
  local solid = 0
  for x = 1, map.width do
    solid = solid + (map:is_solid(x, map.height) and 1 or 0)
  end
  return solid / map.width
end, "The share of the bottom row that is solid.", 0, 1)
