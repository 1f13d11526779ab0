import json
import subprocess
import sys
from pathlib import Path

from tests.support.program import inherited
from tests.support.sample_data import furnish

# The first two would end the key. The others could be made to call an address that the test did not set up.
LEFT_OUT = r"^/v1/(erase|keys/|admin/(providers/|settings|platforms/))"


def test_schemathesis_finds_no_server_error(closed_site, tmp_path):
    site = closed_site.start(BETHINK_WEB__REQUESTS=100_000, BETHINK_WEB__REPLY_WAIT=1)
    furnish(site, site.world.ada, "quince")
    options = {
        "--header": f"Authorization: Bearer {site.key(site.world.ada)}",
        "--checks": "not_a_server_error,response_schema_conformance",
        "--exclude-path-regex": LEFT_OUT,
        "--phases": "fuzzing",
        "--max-examples": "10",
        "--seed": "1",
        "--generation-database": "none",
        "--report": "har",
        "--report-har-path": tmp_path / "calls.har",
    }
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/openapi.json"]
    command += [word for option in options.items() for word in option]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, env=inherited() | {"NO_PROXY": "*"})
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-2000:]
    calls = json.loads((tmp_path / "calls.har").read_text())["log"]["entries"]
    assert sum(call["response"]["status"] < 300 for call in calls) > 50  # It got past the door.
