"""Calls Dash callbacks over HTTP as a browser does, through Flask's test client or a requests session."""

import json
import time


class Caller:
    def __init__(self, http, url=""):
        self.http, self.url = http, url
        self._callbacks = None

    def get(self, path, **options):
        return self.http.get(self.url + path, **options)

    def post(self, path, **options):
        return self.http.post(self.url + path, **options)

    def callbacks(self):
        if self._callbacks is None:
            listed = json.loads(self.get("/_dash-dependencies").text)
            self._callbacks = [callback for callback in listed if not callback.get("clientside_function")]
        return self._callbacks

    def fire(self, trigger, values, output=""):
        """The callback that listens to `trigger`. Dependencies are named as `<id or type>.<property>`."""
        (callback,) = (
            callback
            for callback in self.callbacks()
            if trigger in map(key, callback["inputs"]) and output in callback["output"]
        )
        return self.send(callback, lambda dependency: values.get(key(dependency)), trigger)

    def send(self, callback, value_of, trigger):
        def filled(dependencies):
            return [_concrete(dependency, value=value_of(dependency)) for dependency in dependencies]

        output = callback["output"]
        named = [] if callback.get("no_output") else output.strip(".").split("...")
        outputs = [
            _concrete(dict(zip(("id", "property"), name.rsplit(".", 1), strict=True))) for name in named
        ]
        changed = next(dependency for dependency in callback["inputs"] if key(dependency) == trigger)
        body = {
            "output": output,
            "outputs": outputs if output.startswith("..") or not outputs else outputs[0],
            "inputs": filled(callback["inputs"]),
            "state": filled(callback["state"]),
            "changedPropIds": [_prop_id(changed)],
        }
        return self.post("/_dash-update-component", json=body)

    def page(self, path, **query):
        return self.fire("route.data", {"route.data": {"path": path, "query": query}})

    def upload(self, name, content, project_id=""):
        path = f"/upload/{project_id}" if project_id else "/upload"
        return self.http.put(f"{self.url}{path}?name={name}", data=content)

    def run_to_the_end(self, project_id, choices, seconds=180):
        """Press "Find segments", launch the job and follow it as the panel does. Returns how it ended."""
        address = {"path": f"/p/{project_id}/build", "query": {}}
        values = {"build-start.n_clicks": 1, "build-form.data": choices, "address.data": address}
        panel = answer(self.fire("build-start.n_clicks", values))["build-status"]["children"]
        job = {"job-job.data": panel["props"]["children"][0]["props"]["data"]}
        launched = self.fire("job-job.data", job)
        assert "cacheKey" in launched.text, launched.text
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            for name, props in answer(self.fire("job-tick.data", job)).items():
                if "job-done" in name:
                    return props["data"]
            time.sleep(0.02)
        raise TimeoutError("the job never ended")


def answer(response):
    """The outputs of a callback that went well."""
    assert response.status_code == 200, response.text
    assert not complaint(response), complaint(response)
    return json.loads(response.text)["response"]


def complaint(response):
    """The error that a callback showed instead."""
    side = json.loads(response.text).get("sideUpdate", {}) if response.status_code == 200 else {}
    message = side.get("toast", {}).get("message", {})
    return message["text"] if message.get("tone") == "error" else None


def key(dependency):
    name = dependency["id"]
    if name.startswith("{"):
        pattern = json.loads(name)
        name = pattern.get("type", name)
    return f"{name}.{dependency['property']}"


def _concrete(dependency, **extra):
    """With a value in the place of each wildcard."""
    name = dependency["id"]
    pattern = json.loads(name) if name.startswith("{") else None
    if pattern:
        name = {part: "one" if isinstance(value, list) else value for part, value in pattern.items()}
    concrete = {"id": name, "property": dependency["property"], **extra}
    return [concrete] if pattern and ["ALL"] in pattern.values() else concrete


def _prop_id(dependency):
    concrete = _concrete(dependency)
    name = (concrete[0] if isinstance(concrete, list) else concrete)["id"]
    text = name if isinstance(name, str) else json.dumps(name, separators=(",", ":"), sort_keys=True)
    return f"{text}.{dependency['property']}"
