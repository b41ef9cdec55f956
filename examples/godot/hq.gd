# Talks to `dragnet hq --http`. Copy this file into your own game.
extends Reference

const TRIES := 3
const PATIENCE_MS := 30000

var _client := HTTPClient.new()
var _port: int


func _init(port: int) -> void:
	_port = port


# Sends some lines, and gives HQ's orders. It waits, so a large game should call it from a thread.
func exchange(lines: Array) -> Array:
	var orders := []
	for answer in _post(JSON.print(lines)):
		if answer["type"] == "order":
			orders.append(answer)
		elif answer["type"] == "error":
			push_error("HQ: %s" % answer["detail"])
	return orders


# The same request may safely be sent again, if its answer is lost.
func _post(body: String) -> Array:
	for _try in TRIES:
		var headers := ["Content-Type: application/json"]
		if _connects() and _client.request(HTTPClient.METHOD_POST, "/v1/hq", headers, body) == OK:
			_wait_while(HTTPClient.STATUS_REQUESTING)
			var answers = parse_json(_read_body())
			if answers is Array:
				return answers
		_client.close()
	push_error("HQ does not answer on port %d; start `dragnet hq --http`" % _port)
	return []


func _connects() -> bool:
	var is_connected := _client.get_status() == HTTPClient.STATUS_CONNECTED
	if not is_connected and _client.connect_to_host("127.0.0.1", _port) == OK:
		_wait_while(HTTPClient.STATUS_CONNECTING)
	return _client.get_status() == HTTPClient.STATUS_CONNECTED


func _wait_while(status: int) -> void:
	var deadline := OS.get_ticks_msec() + PATIENCE_MS
	while _client.get_status() == status and OS.get_ticks_msec() < deadline and _client.poll() == OK:
		OS.delay_usec(50)


func _read_body() -> String:
	var bytes := PoolByteArray()
	while _client.get_status() == HTTPClient.STATUS_BODY and _client.poll() == OK:
		bytes.append_array(_client.read_response_body_chunk())
	return bytes.get_string_from_utf8() if bytes.size() > 0 else "null"
