# One round: a runner makes for one of two goals, and four guards look for him.
# With no HQ, the guards go to the last sighting and then cast about it.
extends Reference

enum Outcome { UNDER_WAY, FOUND, ESCAPED }

const Hq := preload("res://hq.gd")
const Level := preload("res://level.gd")

const GUARDS := 4
const RUNNER_SPEED := 2.5
const GUARD_SPEED := 3.0
const CHASE_SPEED := 4.0
const FOUND_M := 30.0
# He is safe before a guard who only waits at his goal can see him.
const SAFE_M := 150.0
const REPORT_EVERY_S := 5

var seconds := 0
var runner := Level.PRISON
var guards := []

var _level: Level
var _hq: Hq
var _route := []
var _last_seen := Level.PRISON
var _last_seen_s := 0
var _unsent := []
var _random := RandomNumberGenerator.new()


class Guard:
	var name: String
	var at: Vector2
	var target: Vector2
	var hurries := false


func _init(level: Level, hq: Hq, round_seed: int) -> void:
	_level = level
	_hq = hq
	_random.seed = hash(str(round_seed))
	var goal: Vector2 = Level.GOALS.values()[_random.randi_range(0, 1)]
	for share in [0.3, 0.65]:
		var aside := Vector2(0, _random.randf_range(-450, 450))
		_route.append(runner.linear_interpolate(goal, share) + aside)
	_route.append(goal)
	for index in GUARDS:
		var guard := Guard.new()
		guard.name = "guard%d" % index
		guard.at = Vector2(_random.randf_range(-400, 900), _random.randf_range(-900, 900))
		guard.target = guard.at
		guards.append(guard)
	_unsent.append(_begin(round_seed))


# Plays one second.
func step() -> int:
	seconds += 1
	runner = runner.move_toward(_route[0], RUNNER_SPEED)
	if runner == _route[0]:
		_route.pop_front()
	_look("tower", Level.PRISON)
	for guard in guards:
		if _look(guard.name, guard.at):
			guard.at = guard.at.move_toward(runner, CHASE_SPEED)
		else:
			guard.at = guard.at.move_toward(guard.target, CHASE_SPEED if guard.hurries else GUARD_SPEED)
		if guard.at.distance_to(runner) <= FOUND_M:
			return Outcome.FOUND
	if seconds % REPORT_EVERY_S == 0:
		if _hq:
			_ask_hq()
		else:
			_cast_about()
	return Outcome.ESCAPED if runner.distance_to(_route.back()) <= SAFE_M else Outcome.UNDER_WAY


func _begin(round_seed: int) -> Dictionary:
	var objectives := []
	for name in Level.GOALS:
		objectives.append({"name": name, "at": [_point(Level.GOALS[name])]})
	return {
		"type": "begin",
		"map": "level.map",
		"seed": round_seed,
		"objectives": objectives,
		"can": ["move", "pursue"],
		"rules":
		{
			"sight": {"range": Level.SIGHT_M, "woods": {"depth": Level.WOOD_SIGHT_M}},
			"speeds": {"hunting": GUARD_SPEED, "pursuing": CHASE_SPEED},
			"search": {"least_guard": 0},
		},
	}


func _look(who: String, from: Vector2) -> bool:
	var sees := _level.can_see(from, runner)
	if sees and seconds % REPORT_EVERY_S == 0:
		_last_seen = runner
		_last_seen_s = seconds
		_unsent.append({"type": "sighting", "t": seconds, "from": who, "at": _point(runner)})
	return sees


func _ask_hq() -> void:
	for guard in guards:
		var at := _point(guard.at)
		_unsent.append({"type": "status", "t": seconds, "from": guard.name, "at": at, "strength": 1})
	for order in _hq.exchange(_unsent):
		for guard in guards:
			if guard.name == order["to"]:
				guard.target = Vector2(order["at"][0], order["at"][1])
				guard.hurries = order["order"] == "pursue"
	_unsent.clear()


func _cast_about() -> void:
	var reach := RUNNER_SPEED * (seconds - _last_seen_s)
	for guard in guards:
		guard.hurries = _last_seen_s == seconds
		if guard.hurries:
			guard.target = _last_seen
		elif guard.at == guard.target:
			var away := Vector2.RIGHT.rotated(_random.randf() * TAU) * _random.randf() * reach
			guard.target = _last_seen + away


func _point(at: Vector2) -> Array:
	return [at.x, at.y]
