@tool
class_name Rangefinder
extends Node
## Connects a generator written in GDScript to Rangefinder. It needs Godot 4.2.
##
## Add this node as a child of the generator's node, and paste the server's link into it. The parent has:
## [codeblock]
## @tool # only to work in the editor, as well as in the running game
## @export_range(0.0, 0.6) var wall_chance := 0.3   # every ranged, bool or enum export is a parameter
## func generate(level_seed): ...                   # the argument is optional, and may be an int or a String
## func metric_corner_is_wall(level) -> float: ...  # every method named metric_* is a metric
## func to_content(level): ...                      # optional: what to measure and draw in its place
## func visualise(level): ...                       # optional: rows, text, an Image or a Texture2D
## const STAGES = ["rough", "smooth"]               # optional: mark their ends with Rangefinder.stage
## [/codeblock]
## generate may return rows, a Dictionary of cells by Vector2i, a graph, a record or text; or paint a TileMapLayer or TileMap.

const GLYPHS := ".#23456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
const FRAME_MICROSECONDS := 12000
const RETRY_SECONDS := 1.0
const FIRST_TRIES := 20
const MOST_EXAMPLES := 200
const MOST_EXAMPLE_BYTES := 1 << 20
const DEEPEST := 32
const MOST_VALUES := 1 << 23
const MOST_CELLS := 1 << 24
# An error only ends the function that it is in, so half a level would pass for a whole one. Logger is new in Godot 4.5,
# so this is compiled only where there is one.
const ERROR_LOGGER := """@tool
extends Logger
var first := ""
func _log_error(_function, file, line, code, _rationale, _editor_notify, error_type, _backtraces):
	if error_type == ERROR_TYPE_SCRIPT and first.is_empty():
		first = "%s:%d: %s" % [file.get_file(), line, code]
"""

## Paste the server's link. It is kept on this computer, and not in the scene.
@export var link := ""

static var _wanted_stage: Variant = null
static var _staged: Variant = null

var _request: HTTPRequest
var _program := ""
var _fingerprint := ""
var _scripts: Array[String] = []
var _work := {}
var _rows: Array[Dictionary] = []
var _began := 0
var _is_asking := false
var _next_try := 0
var _last_news := ""
var _saved_tiles := {} # each tile map's cells, as the scene was saved
var _added: Array[Node] = [] # by the present sample
var _problem := "" # why the present value cannot be sent
var _values_left := 0
var _unreadable := ""
var _notes := {}
var _logger: RefCounted


## Says that a stage has ended. GDScript cannot leave a function from outside it, so the content is copied.
static func stage(stage_name: String, content: Variant) -> void:
	if stage_name == _wanted_stage:
		_staged = content.duplicate(true) if content is Array or content is Dictionary else content
		if content is Object and (content.is_class("TileMapLayer") or content.is_class("TileMap")):
			_staged = content.duplicate(0)
			_staged.queue_free()


## A child is ready before its parent, so this is before the game paints its own first level.
func _ready() -> void:
	if not Engine.is_editor_hint():
		for map: Node in _tile_maps_under(owner if owner else get_parent()):
			_saved_tiles[map] = _tiles_of(map)


## All state is checked here, once a frame, so a reload of this script or the parent's needs nothing more.
func _process(_delta: float) -> void:
	if _is_asking or _link().is_empty() or Time.get_ticks_msec() < _next_try or not _can_generate():
		return
	if _program.is_empty():
		_scripts = _scripts_under("res://")
		_fingerprint = _take_fingerprint()
		_work = {}
		_ask("", {"description": _describe(), "fingerprint": _fingerprint})
	elif _work.is_empty():
		_hand_in({})
	elif _make_rows():
		_hand_in({"ticket": int(_work.ticket), "rows": _rows, "seconds": _seconds()})


## After an edit, the rows are dropped and the generator is described again.
func _hand_in(answer: Dictionary) -> void:
	if _fingerprint != _take_fingerprint():
		_program = ""
		return
	answer["program"] = _program
	_ask("/work", answer)


## Leaving the tree, as when the editor shows another scene, ends a request with no signal.
func _exit_tree() -> void:
	_is_asking = false
	_work = {}


## In the editor, a script without @tool seems to have its methods, but they cannot be called.
func _can_generate() -> bool:
	return get_parent().has_method("generate") and (not Engine.is_editor_hint() or get_parent().get_script().is_tool())


func _say(news: String) -> void:
	if news != _last_news:
		print(news)
	_last_news = news


func _link() -> String:
	# A link holds a token, and scenes are committed and shipped.
	var path := "user://rangefinder_%s.txt" % String(get_parent().name).validate_filename()
	if "#token=" in link:
		FileAccess.open(path, FileAccess.WRITE).store_string(link)
		link = ""
	if OS.has_environment("RANGEFINDER_LINK"):
		return OS.get_environment("RANGEFINDER_LINK").strip_edges()
	if link.is_empty() and FileAccess.file_exists(path):
		return FileAccess.get_file_as_string(path).strip_edges()
	return link.strip_edges()


func _seconds() -> float:
	return (Time.get_ticks_usec() - _began) / 1e6


func _ask(ending: String, body: Dictionary) -> void:
	var method := HTTPClient.METHOD_PUT if ending.is_empty() else HTTPClient.METHOD_POST
	if not is_instance_valid(_request):
		_request = HTTPRequest.new()
		_request.timeout = 60
		_request.request_completed.connect(_on_answer)
		add_child(_request, false, INTERNAL_MODE_BACK)
	var address := _link().get_slice("#", 0).trim_suffix("/") + "/api/programs/" + String(get_parent().name).uri_encode()
	var token := OS.get_environment("RANGEFINDER_TOKEN")
	if "#token=" in _link():
		token = _link().get_slice("#token=", 1).uri_decode()
	var text := JSON.stringify(body, "", true, true)
	_is_asking = _request.request(address + ending, ["Authorization: Bearer " + token], method, text) == OK
	if not _is_asking:
		_start_again("Cannot reach Rangefinder. Check the link.")


func _start_again(news: String) -> void:
	_say(news)
	_program = ""
	_next_try = Time.get_ticks_msec() + int(RETRY_SECONDS * 1000)


func _on_answer(result: int, status: int, _headers: PackedStringArray, body: PackedByteArray) -> void:
	_is_asking = false
	_work = {}
	if result != HTTPRequest.RESULT_SUCCESS or status >= 500 or status == 404:
		_start_again("Cannot reach Rangefinder. Still trying.")
		return
	if status != 200:
		_start_again("Rangefinder refused: " + body.get_string_from_utf8())
		return
	_say("Connected. %s is in Rangefinder's library for as long as this runs." % get_parent().name)
	var answer: Dictionary = JSON.parse_string(body.get_string_from_utf8())
	_program = answer.get("program", _program)
	if answer.has("ticket"):
		_work = answer
		_rows = []
		_began = Time.get_ticks_usec()


func _variables() -> Array:
	return get_parent().get_property_list().filter(
		func(each: Dictionary) -> bool: return each.usage & PROPERTY_USAGE_SCRIPT_VARIABLE != 0
	)


func _exports() -> Array:
	return _variables().filter(func(each: Dictionary) -> bool: return each.usage & PROPERTY_USAGE_EDITOR != 0)


func _scripts_under(folder: String) -> Array[String]:
	var found: Array[String] = []
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() in ["gd", "cs"]:
			found.append(folder.path_join(file))
	for inner in DirAccess.get_directories_at(folder):
		if not inner.begins_with("."):
			found.append_array(_scripts_under(folder.path_join(inner)))
	return found


## A script that is loaded may differ from its file.
func _source_of(path: String) -> String:
	return (load(path) as Script).source_code if ResourceLoader.has_cached(path) else FileAccess.get_file_as_string(path)


## Any script can reach any other by its class's name, so the whole project's scripts count.
func _take_fingerprint() -> String:
	var values := _exports().map(func(each: Dictionary) -> String: return str(get_parent().get(each.name)))
	var sources := _scripts.map(func(path: String) -> int: return _source_of(path).hash())
	return (get_parent().get_script().source_code + str(sources) + str(values)).sha256_text()


## An enum's names, each with its value.
func _choices(variable: Dictionary) -> Dictionary:
	var choices := {}
	var value := -1
	for entry: String in variable.hint_string.split(","):
		value = int(entry.get_slice(":", 1)) if ":" in entry else value + 1
		var choice: Variant = entry
		if variable.type == TYPE_INT:
			choice = value
		choices[entry.get_slice(":", 0)] = choice
	return choices


func _describe_parameter(variable: Dictionary) -> Dictionary:
	var value: Variant = get_parent().get(variable.name)
	if variable.type == TYPE_BOOL:
		return {"name": variable.name, "type": "bool", "default": value}
	if variable.hint == PROPERTY_HINT_ENUM:
		var choices := _choices(variable)
		return {"name": variable.name, "type": "choice", "default": choices.find_key(value), "choices": choices.keys()}
	if variable.hint != PROPERTY_HINT_RANGE:
		return {}
	var bounds: PackedStringArray = variable.hint_string.split(",")
	var type := "int" if variable.type == TYPE_INT else "float"
	return {"name": variable.name, "type": type, "default": value, "min": float(bounds[0]), "max": float(bounds[1])}


func _metric_names() -> Array:
	var names := get_parent().get_method_list().map(func(each: Dictionary) -> String: return each.name)
	return names.filter(func(each: String) -> bool: return each.begins_with("metric_"))


func _has_fields(row: Dictionary) -> bool:
	return row.get("content") is Dictionary or row.metrics.values().any(
		func(value: Variant) -> bool: return value is Dictionary or value is String
	)


## One row that works; or many, where there are fields and categories to learn.
func _make_examples() -> Array[Dictionary]:
	var examples: Array[Dictionary] = []
	var ends := Time.get_ticks_msec() + 1000
	var size := 0
	for row_seed in range(1, MOST_EXAMPLES + 1):
		var row := _make_row({"seed": row_seed, "settings": {}}, {}, false)
		if not row.has("error"):
			examples.append(row)
			size += JSON.stringify(row).length()
		var is_enough := row_seed == FIRST_TRIES if examples.is_empty() else not _has_fields(examples[0])
		if is_enough or size > MOST_EXAMPLE_BYTES or (row_seed >= 3 and Time.get_ticks_msec() > ends):
			break
	return examples


func _describe() -> Dictionary:
	_unreadable = ""
	_notes = {}
	var examples := _make_examples()
	var description := {
		"examples": examples,
		"parameters": _exports().map(_describe_parameter).filter(func(each: Dictionary) -> bool: return not each.is_empty()),
		"metrics": _metric_names().map(func(each: String) -> Dictionary: return {"name": each.trim_prefix("metric_")}),
		"stages": get_parent().get_script().get_script_constant_map().get("STAGES", []),
		"requirements": get_parent().get_script().get_script_constant_map().get("REQUIREMENTS", []),
	}
	if not _unreadable.is_empty():
		_notes["There are no stock metrics, since the content is %s." % _unreadable] = true
		description["content"] = "other"
	description["notes"] = _notes.keys()
	return description


## Works for part of a frame, and says whether it is time to answer.
func _make_rows() -> bool:
	var frame_ends := Time.get_ticks_usec() + FRAME_MICROSECONDS
	while _rows.size() < _work.rows.size() and (_rows.is_empty() or _seconds() < _work.shift):
		if Time.get_ticks_usec() > frame_ends:
			return false
		var before := _seconds()
		_rows.append(_make_row(_work.rows[_rows.size()], _work, _rows.size() < _work.pictures))
		_rows[-1]["seconds"] = _seconds() - before
	return true


func _crc32(text: String) -> int:
	var sum := 0xffffffff
	for byte in text.to_utf8_buffer():
		sum ^= byte
		for _bit in 8:
			sum = (sum >> 1) ^ (sum % 2 * 0xedb88320)
	return sum ^ 0xffffffff


func _is_integer(typed: String) -> bool:
	var digits := typed.trim_prefix("-").lstrip("0")
	var largest := "9223372036854775808" if typed.begins_with("-") else "18446744073709551615"
	return typed.is_valid_int() and digits.length() <= largest.length() and digits.lpad(largest.length(), "0") <= largest


## An unsigned number keeps its bits, which String.to_int would not do.
func _number_of(typed: String) -> int:
	if not _is_integer(typed):
		return _crc32(typed)
	var number := 0
	for digit in typed.trim_prefix("-"):
		number = number * 10 + int(digit)
	return -number if typed.begins_with("-") else number


## An argument that has a default is the seed only if its name says so.
func _arguments_for(typed: String) -> Array:
	var method: Dictionary = get_parent().get_method_list().filter(
		func(each: Dictionary) -> bool: return each.name == "generate"
	)[0]
	if method.args.is_empty() or (method.default_args.size() == method.args.size() and not "seed" in method.args[0].name):
		return []
	var type: int = method.args[0].type
	var wants_text := type == TYPE_STRING or type == TYPE_STRING_NAME or (type == TYPE_NIL and not _is_integer(typed))
	return [typed] if wants_text else [_number_of(typed)]


## TileMapLayer is known by name, since Godot 4.2 lacks it.
func _is_tile_map(value: Variant) -> bool:
	return value is Object and is_instance_valid(value) and (value.is_class("TileMapLayer") or value.is_class("TileMap"))


## A TileMap has layers of its own inside it.
func _tile_maps_under(root: Node) -> Array:
	var found: Array = [root] + root.find_children("*", "TileMapLayer", true, false) + root.find_children("*", "TileMap", true, false)
	return found.filter(func(each: Node) -> bool: return _is_tile_map(each) and not each.get_parent().is_class("TileMap"))


## The generator's own, those in its variables, and its siblings in the scene.
func _tile_maps() -> Array:
	var held := _variables().map(func(each: Dictionary) -> Variant: return get_parent().get(each.name))
	var maps := {}
	for map: Variant in _tile_maps_under(owner if owner else get_parent()) + held:
		if _is_tile_map(map):
			maps[map] = true
	return maps.keys()


## The properties that hold a map's cells.
func _tiles_of(map: Object) -> Dictionary:
	if map.is_class("TileMapLayer"):
		return {"tile_map_data": map.get("tile_map_data")}
	var tiles := {"format": map.get("format")}
	for layer: int in map.call("get_layers_count"):
		tiles["layer_%d/tile_data" % layer] = map.get("layer_%d/tile_data" % layer)
	return tiles


func _put_tiles(map: Object, tiles: Dictionary) -> void:
	if _tiles_of(map) != tiles:
		map.call("clear")
		for property: String in tiles:
			map.set(property, tiles[property])


func _first_error() -> String:
	return _logger.get("first") if _logger else ""


func _make_row_or_error(wanted: Dictionary, work: Dictionary, wants_picture: bool, blank: Dictionary) -> Dictionary:
	if not ClassDB.class_exists("Logger"):
		return _make_row_with_settings(wanted, work, wants_picture, blank)
	if _logger == null:
		var script: GDScript = GDScript.new()
		script.source_code = ERROR_LOGGER
		script.reload()
		_logger = script.new()
	_logger.set("first", "")
	OS.call("add_logger", _logger)
	var row := _make_row_with_settings(wanted, work, wants_picture, blank)
	OS.call("remove_logger", _logger)
	if not _first_error().is_empty():
		row["picture_error" if row.has("picture") else "error"] = _first_error()
	return row


func _on_node_added(node: Node) -> void:
	_added.append(node)


## Each sample starts from the scene as it was saved. Afterwards the game's own level is put back, and new nodes go.
func _make_row(wanted: Dictionary, work: Dictionary, wants_picture: bool) -> Dictionary:
	var shown := {}
	var blank := {}
	for map: Object in _tile_maps():
		shown[map] = _tiles_of(map)
		_put_tiles(map, _saved_tiles.get(map, shown[map]))
		blank[map] = _tiles_of(map)
	var existing := get_parent().find_children("*", "", true, false)
	get_tree().node_added.connect(_on_node_added)
	var row := _make_row_or_error(wanted, work, wants_picture, blank)
	get_tree().node_added.disconnect(_on_node_added)
	for map: Variant in shown:
		if is_instance_valid(map):
			_put_tiles(map, shown[map])
	for node: Variant in _added:
		if is_instance_valid(node) and get_parent().is_ancestor_of(node) and not node in existing:
			node.get_parent().remove_child(node)
			node.queue_free()
	_added = []
	return row


## Every variable of the parent's script is put back afterwards. Only those that differ are set, since a setter may do much.
func _make_row_with_settings(wanted: Dictionary, work: Dictionary, wants_picture: bool, blank: Dictionary) -> Dictionary:
	var parent := get_parent()
	var typed: String = wanted.seed if wanted.seed is String else str(int(wanted.seed))
	var row_seed := _number_of(typed)
	var settings: Dictionary = wanted.settings
	var before := {}
	var sources := {}
	seed(row_seed)
	for variable: Dictionary in _variables():
		var value: Variant = parent.get(variable.name)
		before[variable.name] = value
		if value is RandomNumberGenerator:
			sources[value] = [value.seed, value.state]
			value.seed = row_seed
		elif value is Array or value is Dictionary:
			parent.set(variable.name, value.duplicate(true))
		elif settings.has(variable.name):
			var setting: Variant = settings[variable.name]
			# JSON has only floats.
			_put(variable.name, _choices(variable)[setting] if setting is String else type_convert(setting, typeof(value)))
	_wanted_stage = work.get("stage")
	_staged = null
	var level: Variant = parent.callv("generate", _arguments_for(typed))
	var painted := []
	if _wanted_stage != null:
		level = _staged
	elif level == null:
		painted = _tile_maps().filter(func(map: Object) -> bool: return _tiles_of(map) != blank.get(map))
		level = painted[0] if not painted.is_empty() else null
	var row := _measure(level, painted, work.get("content", ""), wants_picture)
	_wanted_stage = null
	for variable_name: String in before:
		_put(variable_name, before[variable_name])
	for source: RandomNumberGenerator in sources:
		source.seed = sources[source][0]
		source.state = sources[source][1]
	randomize()
	return row


func _put(variable_name: String, value: Variant) -> void:
	if not is_same(get_parent().get(variable_name), value):
		get_parent().set(variable_name, value)


## `kind` is the content that the server reads, or empty for an example.
func _measure(level: Variant, painted: Array, kind: String, wants_picture: bool) -> Dictionary:
	if level == null:
		return {"error": "generate() returned nothing and painted no tile map. If it failed, Godot's debugger has the cause."}
	var row := {"metrics": {}}
	var has_visualiser := get_parent().has_method("visualise")
	_problem = ""
	if kind != "other":
		row["content"] = _content_of(level, painted, kind)
	if not _problem.is_empty():
		# That is no fault in an example, if the user's own methods measure or draw it.
		if not kind.is_empty() or (_metric_names().is_empty() and not has_visualiser):
			return {"error": "the content is " + _problem}
		_unreadable = _problem
		row.erase("content")
	for method: String in _metric_names():
		_problem = ""
		_values_left = MOST_VALUES
		row.metrics[method.trim_prefix("metric_")] = _to_json(get_parent().call(method, level), [])
		if not _problem.is_empty():
			return {"error": "what %s gave is %s" % [method, _problem]}
	if wants_picture and (has_visualiser or kind == "other") and _first_error().is_empty():
		row["picture"] = _picture_of(get_parent().call("visualise", level) if has_visualiser else level)
	return row


func _content_of(level: Variant, painted: Array, kind: String) -> Variant:
	var value: Variant = level
	if get_parent().has_method("to_content"):
		value = get_parent().call("to_content", level)
	elif not painted.is_empty():
		value = _cells_of(painted)
	if _is_tile_map(value):
		value = _cells_of([value])
	if value is Dictionary and not value.is_empty() and typeof(value.keys()[0]) in [TYPE_VECTOR2, TYPE_VECTOR2I]:
		return _send_as(_lay_out(value), kind)
	return _send_as(value, kind)


## A grid is quicker to send as rows of text.
func _send_as(value: Variant, kind: String) -> Variant:
	var rows: Variant = _rows_of(value) if kind == "grid" else null
	_values_left = MOST_VALUES
	return _to_json(value, []) if rows == null else rows


## A tile's name is its custom data "name" if it has one. Otherwise collision tells walls from floor, in a set that has any.
func _name_tile(tile_set: TileSet, data: TileData, atlas_place: Vector2i) -> String:
	if data and tile_set.get_custom_data_layer_by_name("name") >= 0 and data.get_custom_data("name"):
		return str(data.get_custom_data("name"))
	if data and tile_set.get_physics_layers_count() > 0:
		_notes["Tiles that have collision were taken for walls (custom data \"name\" or to_content changes this)."] = true
		for layer in tile_set.get_physics_layers_count():
			if data.get_collision_polygons_count(layer) > 0:
				return "#"
		return "."
	if data and data.terrain_set >= 0 and data.terrain >= 0:
		return tile_set.get_terrain_name(data.terrain_set, data.terrain)
	return "%d_%d" % [atlas_place.x, atlas_place.y]


## Later layers cover earlier ones, though plain floor covers nothing: it may be a decoration on a wall.
func _cells_of(maps: Array) -> Dictionary:
	var cells := {}
	for map: Object in maps:
		var layers: Array = [[]]
		if map.is_class("TileMap"):
			layers = range(map.call("get_layers_count")).map(func(layer: int) -> Array: return [layer])
		for layer: Array in layers:
			var names := {}
			for place: Vector2i in map.callv("get_used_cells", layer):
				var source: int = map.callv("get_cell_source_id", layer + [place])
				var atlas_place: Vector2i = map.callv("get_cell_atlas_coords", layer + [place])
				var tile := Vector4i(atlas_place.x, atlas_place.y, source, map.callv("get_cell_alternative_tile", layer + [place]))
				if not names.has(tile):
					var data: TileData = map.callv("get_cell_tile_data", layer + [place]) if map.get("tile_set") else null
					var tile_name := _name_tile(map.get("tile_set"), data, atlas_place)
					var needs_source := source > 0 and tile_name == "%d_%d" % [atlas_place.x, atlas_place.y]
					names[tile] = "%d_%s" % [source, tile_name] if needs_source else tile_name
				if names[tile] != "." or not cells.has(place):
					cells[place] = names[tile]
	if cells.is_empty():
		_problem = "a tile map with no cells"
	return cells


## Rows that just hold the cells. A place that has no cell is a space.
func _lay_out(cells: Dictionary) -> Array:
	var bounds := Rect2i(Vector2i(cells.keys()[0]), Vector2i.ZERO)
	for place: Variant in cells:
		bounds = bounds.expand(Vector2i(place))
	if (bounds.size.x + 1) * (bounds.size.y + 1) > MOST_CELLS:
		_problem = "spread over more than %d cells" % MOST_CELLS
		return []
	var rows := []
	for _y in bounds.size.y + 1:
		var row := []
		row.resize(bounds.size.x + 1)
		row.fill(" ")
		rows.append(row)
	for place: Variant in cells:
		var cell: Variant = cells[place]
		var offset := Vector2i(place) - bounds.position
		rows[offset.y][offset.x] = "%d_%d" % [cell.x, cell.y] if cell is Vector2i else cell
	return rows


## `path` has the values that hold this one. An object is its script's variables.
func _to_json(value: Variant, path: Array) -> Variant:
	var type := typeof(value)
	if type == TYPE_VECTOR2 or type == TYPE_VECTOR2I:
		if not path.is_empty() and path[-1] is Array:
			return [value.x, value.y] # as an edge is
		return {"x": value.x, "y": value.y}
	if type <= TYPE_STRING:
		return null if type == TYPE_FLOAT and not is_finite(value) else value
	if type != TYPE_OBJECT and type < TYPE_DICTIONARY:
		return str(value)
	if type == TYPE_OBJECT and not (is_instance_valid(value) and value.get_script()):
		if path.is_empty():
			_problem = "%s, which to_content could turn into rows" % value
		return null
	if path.any(func(outer: Variant) -> bool: return is_same(outer, value)):
		_problem = "cyclic: it holds itself. Refer to a part by its number or name"
	_values_left -= 1 if type == TYPE_OBJECT else 1 + value.size()
	if _problem.is_empty() and (path.size() == DEEPEST or _values_left < 0):
		_problem = "of over %d values, or nested over %d deep" % [MOST_VALUES, DEEPEST]
	return _members_to_json(value, path + [value]) if _problem.is_empty() else null


func _members_to_json(value: Variant, path: Array) -> Variant:
	if typeof(value) >= TYPE_ARRAY:
		var items := []
		for item: Variant in value:
			items.append(_to_json(item, path))
		return items
	var members := {}
	if value is Dictionary:
		for key: Variant in value:
			members[str(key)] = _to_json(value[key], path)
		return members
	for property: Dictionary in value.get_property_list():
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and not property.name.begins_with("_"):
			members[property.name] = _to_json(value.get(property.name), path)
	return members


func _rows_of(content: Variant) -> Variant:
	if not (content is Array or content is PackedStringArray) or content.is_empty():
		return null
	var rows: Array[String] = []
	for row: Variant in content:
		if not (row is String or typeof(row) >= TYPE_ARRAY):
			return null
		var text := ""
		for cell: Variant in row:
			var is_number: bool = cell is bool or (cell is int and cell >= 0 and cell < GLYPHS.length())
			if not (is_number or (cell is String and cell.length() == 1)):
				return null
			text += GLYPHS[int(cell)] if is_number else cell
		if not rows.is_empty() and text.length() != rows[0].length():
			return null
		rows.append(text)
	return rows


func _picture_of(value: Variant) -> Dictionary:
	if value is Texture2D or value is Image:
		var image: Image = value.get_image() if value is Texture2D else value.duplicate()
		if image.is_compressed():
			image.decompress()
		image.clear_mipmaps()
		image.convert(Image.FORMAT_RGBA8)
		var pixels := Marshalls.raw_to_base64(image.get_data())
		return {"kind": "image", "width": image.get_width(), "height": image.get_height(), "pixels": pixels}
	var rows: Variant = _rows_of(value)
	return {"kind": "text", "text": str(value)} if rows == null else {"kind": "grid", "rows": rows}
