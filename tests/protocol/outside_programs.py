"""Checks the HQ protocol with programs that share no code with it. `.ci/examples` runs this."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from jsonschema import Draft202012Validator

DRAGNET = os.environ["DRAGNET"]


class OutsidePrograms(unittest.TestCase):
    def test_real_lines_fit_the_schema_and_bad_ones_do_not(self):
        schema = json.loads(Path("docs/hq.schema.json").read_text())
        Draft202012Validator.check_schema(schema)
        message, answer = (
            Draft202012Validator({"$defs": schema["$defs"], "$ref": f"#/$defs/{name}"})
            for name in ("Message", "Answer")
        )
        for scenario in ("convoy-supply", "night-dog"):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "told")
                subprocess.check_output([DRAGNET, "run", scenario, "--hq-input", path])
                told = path.read_text() + '{"type": "view"}\n'
            answered = subprocess.check_output([DRAGNET, "hq"], input=told, text=True)
            self.assertIn('"order"', answered)
            for validator, text in ((message, told), (answer, answered)):
                for line in text.splitlines():
                    validator.validate(json.loads(line))
        self.assertFalse(message.is_valid({"type": "time", "t": 1, "from": "red"}))
        self.assertFalse(message.is_valid({"type": "status", "t": 1, "from": "red"}))

    def test_in_godot_hq_finds_the_runner_more_often_than_guards_on_their_own(self):
        played = subprocess.run(
            ["examples/godot/play", "--seeds=50"],
            env=os.environ | {"GODOT": "godot3-server"},
            capture_output=True,
            text=True,
            timeout=900,
            check=True,
        )
        self.assertNotIn("HQ", played.stderr)
        score = json.loads(next(it for it in played.stdout.splitlines() if it.startswith("{")))
        print(score)
        self.assertGreaterEqual(score["hq"], score["last_sighting"] + 10)


unittest.main()
