# The level, read from the same file that `dragnet map import --metres` reads.
# Points are x and z, so the file's Y, which is north, changes its sign.
extends Reference

const SIZE_M := 2400.0
const PRISON := Vector2(-900, 0)
const GOALS := {"radio": Vector2(900, -700), "boat": Vector2(900, 700)}
# How far off a man is seen, in the open and in a wood.
const SIGHT_M := 70.0
const WOOD_SIGHT_M := 30.0

var woods := []
var roads := []


func _init() -> void:
	var file := File.new()
	if file.open("res://level.geojson", File.READ) != OK:
		push_error("level.geojson cannot be opened")
	for feature in parse_json(file.get_as_text())["features"]:
		var coordinates: Array = feature["geometry"]["coordinates"]
		if feature["properties"].has("highway"):
			roads.append(_points(coordinates))
		elif feature["properties"].get("natural") == "wood":
			woods.append(_points(coordinates[0].slice(1, coordinates[0].size() - 1)))


func can_see(from: Vector2, to: Vector2) -> bool:
	var away := from.distance_to(to)
	if away > SIGHT_M:
		return false
	for wood in woods:
		if Geometry.is_point_in_polygon(from, wood) or Geometry.is_point_in_polygon(to, wood):
			return away <= WOOD_SIGHT_M
	return true


func _points(positions: Array) -> PoolVector2Array:
	var points := PoolVector2Array()
	for position in positions:
		points.append(Vector2(position[0], -position[1]))
	return points
