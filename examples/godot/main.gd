# Shows hunt after hunt.
# With `--seeds=N` it plays N rounds with HQ and N without, and prints the score.
extends Node2D

const Hq := preload("res://hq.gd")
const Hunt := preload("res://hunt.gd")
const Level := preload("res://level.gd")

var _level := Level.new()
var _hq := Hq.new(_argument("port", 7780))
var _seed := _argument("first", 1)
var _hunt := Hunt.new(_level, _hq, _seed)


func _ready() -> void:
	var count := _argument("seeds", 0)
	if count > 0:
		var score := {"seeds": count, "hq": _score(_hq, count), "last_sighting": _score(null, count)}
		print(JSON.print(score))
		set_physics_process(false)
		get_tree().quit()


# A second of the hunt passes in each frame.
func _physics_process(_delta: float) -> void:
	if _hunt.step() != Hunt.Outcome.UNDER_WAY:
		_seed += 1
		_hunt = Hunt.new(_level, _hq, _seed)
	update()


func _draw() -> void:
	var window := get_viewport_rect().size
	draw_set_transform(window / 2, 0, Vector2.ONE * window.y / Level.SIZE_M)
	for wood in _level.woods:
		draw_colored_polygon(wood, Color.darkgreen)
	for road in _level.roads:
		draw_polyline(road, Color.tan, 8)
	for goal in Level.GOALS.values():
		draw_circle(goal, Hunt.SAFE_M, Color(0, 1, 1, 0.2))
	for guard in _hunt.guards:
		draw_line(guard.at, guard.target, Color.pink)
		draw_circle(guard.at, 14, Color.skyblue)
	draw_circle(_hunt.runner, 14, Color.orange)


func _score(hq: Hq, count: int) -> int:
	var found := 0
	for round_seed in range(_seed, _seed + count):
		var hunt := Hunt.new(_level, hq, round_seed)
		var outcome: int = Hunt.Outcome.UNDER_WAY
		while outcome == Hunt.Outcome.UNDER_WAY:
			outcome = hunt.step()
		found += int(outcome == Hunt.Outcome.FOUND)
	return found


func _argument(name: String, usual: int) -> int:
	for word in OS.get_cmdline_args():
		if word.begins_with("--%s=" % name):
			return int(word.split("=")[1])
	return usual
