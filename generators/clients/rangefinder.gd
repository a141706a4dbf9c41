@tool
class_name Rangefinder
extends Node
## Connects a generator written in GDScript to Rangefinder. It needs Godot 4.2.
##
## Add this node as a child of the generator's node, and paste the server's link into it. The parent has:
## [codeblock]
## @tool # only to work in the editor, as well as in the running game
## @export_range(0.0, 0.6) var wall_chance := 0.3   # every ranged, bool or enum export is a parameter
## func generate(): ...                             # rows of text, rows of cells, or anything
## func metric_corner_is_wall(level) -> float: ...  # every method named metric_* is a metric
## func visualise(level): ...                       # optional: rows, text, an Image or a Texture2D
## const STAGES = ["rough", "smooth"]               # optional: mark their ends with Rangefinder.stage
## [/codeblock]

const GLYPHS := ".#23456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
const FRAME_MICROSECONDS := 12000
const RETRY_SECONDS := 1.0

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


## Says that a stage has ended. GDScript cannot leave a function from outside it, so the content is copied.
static func stage(stage_name: String, content: Variant) -> void:
	if stage_name == _wanted_stage:
		_staged = content.duplicate(true) if content is Array or content is Dictionary else content


## All state is checked here, once a frame, so a reload of this script or the parent's needs nothing more.
func _process(_delta: float) -> void:
	if _is_asking or _link().is_empty() or Time.get_ticks_msec() < _next_try or not _can_generate():
		return
	if _program.is_empty():
		_scripts = _scripts_under("res://")
		_fingerprint = _take_fingerprint()
		_work = {}
		_ask(HTTPClient.METHOD_PUT, "", {"description": _describe(), "fingerprint": _fingerprint})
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
	_ask(HTTPClient.METHOD_POST, "/work", answer)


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


func _ask(method: HTTPClient.Method, ending: String, body: Dictionary) -> void:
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
		choices[entry.get_slice(":", 0)] = value if variable.type == TYPE_INT else entry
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


func _describe() -> Dictionary:
	var example: Variant = _make_row(1, {}, null, false).get("rows")
	return {
		"content": "other" if example == null else "grid",
		"example": example,
		"parameters": _exports().map(_describe_parameter).filter(func(each: Dictionary) -> bool: return not each.is_empty()),
		"metrics": _metric_names().map(func(each: String) -> Dictionary: return {"name": each.trim_prefix("metric_")}),
		"stages": get_parent().get_script().get_script_constant_map().get("STAGES", []),
	}


## Works for part of a frame, and says whether it is time to answer.
func _make_rows() -> bool:
	var frame_ends := Time.get_ticks_usec() + FRAME_MICROSECONDS
	while _rows.size() < _work.rows.size() and (_rows.is_empty() or _seconds() < _work.shift):
		if Time.get_ticks_usec() > frame_ends:
			return false
		var wanted: Dictionary = _work.rows[_rows.size()]
		_rows.append(_make_row(int(wanted.seed), wanted.settings, _work.stage, _rows.size() < _work.pictures))
	return true


## Every variable of the parent's script is put back afterwards. Only those that differ are set, since a setter may do much.
func _make_row(row_seed: int, settings: Dictionary, wanted_stage: Variant, wants_picture: bool) -> Dictionary:
	var parent := get_parent()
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
	_wanted_stage = wanted_stage
	_staged = null
	var content: Variant = parent.generate()
	var row := _measure(content if wanted_stage == null else _staged, wants_picture)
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


func _measure(content: Variant, wants_picture: bool) -> Dictionary:
	if content == null:
		return {"error": "generate() gave nothing. Godot's debugger has the cause."}
	var row := {"rows": _rows_of(content), "metrics": {}}
	for method: String in _metric_names():
		var value: Variant = get_parent().call(method, content)
		if value is bool or value is int or (value is float and is_finite(value)):
			row.metrics[method.trim_prefix("metric_")] = float(value)
		elif value != null and not value is float:
			return {"error": method + " must return a number."}
	var has_visualiser := get_parent().has_method("visualise")
	if wants_picture and (has_visualiser or row.rows == null):
		row["picture"] = _picture_of(get_parent().visualise(content) if has_visualiser else content)
	return row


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
			if not (is_number or cell is String):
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
