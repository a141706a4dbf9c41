"""Prints how many samples Hypothesis takes to find a fault, or Infinity. A server makes the samples.

Arguments: the server's link, the source, a seed, the most samples, "floats" or "steps", and the condition if any.
"""
import http.client
import itertools
import json
import operator
import os
import sys
from urllib.parse import unquote, urlsplit

from hypothesis import HealthCheck, Phase, given, seed, settings, strategies, target

COMPARISONS = {">=": operator.ge, "<=": operator.le, "=": operator.eq, "!=": operator.ne}
STEPS = 10000

link, source, first_seed, most, reals, *condition = sys.argv[1:]
connection = http.client.HTTPConnection(urlsplit(link).netloc)
made = {}


def call(method, path, body=None):
    headers = {"Authorization": "Bearer " + unquote(link.split("#token=")[1])}
    connection.request(method, "/api/" + path, body and json.dumps(body).encode(), headers)
    response = connection.getresponse()
    answer = json.load(response)
    assert response.status == 200, answer["error"]
    return answer


def strategy_of(parameter):
    low, high = parameter["min"], parameter["max"]
    if parameter["type"] == "float" and reals == "steps":
        return strategies.integers(0, STEPS).map(lambda step: min(high, low + (high - low) * step / STEPS))
    if parameter["type"] == "float":
        return strategies.floats(low, high)
    if parameter["type"] == "int":
        return strategies.integers(low, high)
    return strategies.sampled_from(parameter["choices"] or [False, True])


def generate(chosen, sample_seed):
    job = call("POST", "jobs", {"kind": "generate", "source": source, "set": chosen, "seed": sample_seed})
    while job["state"] in ("queued", "running"):
        job = call("GET", f"jobs/{job['id']}?wait=5")
    assert job["state"] == "done" or source in job["error"], job["error"]
    return job.get("result")


def finish(count):
    """Hypothesis would take SystemExit for a failure, and go on."""
    print(count, flush=True)
    os._exit(0)


def holds(chosen, sample_seed):
    """A sample that Hypothesis asks for again is not counted again."""
    key = json.dumps([chosen, sample_seed])
    if key not in made:
        made[key] = generate(chosen, sample_seed)
    sample = made[key]
    if not sample or sample.get("error"):
        finish(len(made))
    if condition:
        metric, comparison, bound = condition[0].split()
        if not COMPARISONS[comparison](sample["metrics"][metric], float(bound)):
            finish(len(made))
        target(-abs(sample["metrics"][metric] - float(bound)))
    if len(made) >= int(most):
        finish("Infinity")


parameters = {each["name"]: strategy_of(each) for each in call("GET", "sources/" + source)["parameters"]}
hunt = given(strategies.fixed_dictionaries(parameters), strategies.integers(0, 65535))

# It begins to climb only half-way through max_examples, so one long run would slight it. Runs double from its default.
for doublings in itertools.count():
    limits = settings(max_examples=100 << doublings, phases=[Phase.generate, Phase.target], database=None,
                      deadline=None, suppress_health_check=list(HealthCheck))
    seed(100 * int(first_seed) + doublings)(limits(hunt(lambda chosen, sample_seed: holds(chosen, sample_seed))))()
