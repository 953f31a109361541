"""Turns a run's REST replies into the parts of JOB.json.gz."""
import json
import re
import tempfile
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]
OURS = {"web.checkpoints.history", "web.refresh-interval", "metrics.fetcher.update-interval"}


def job_path(replies: Json) -> str:
    return next(path for path in replies if re.fullmatch(r"/jobs/[0-9a-f]{32}", path))


def checkpoint(c: Json, job: Json) -> Json:
    return {"id": c["id"], "status": c["status"].lower(), "trigger_ms": c["trigger_timestamp"] - job["start-time"], "duration_ms": c["end_to_end_duration"],
            "size_bytes": c["state_size"], "persisted_bytes": c["persisted_data"]}


def subtasks(c: Json, job: Json, rest: Json) -> Iterator[Json]:
    for vertex in job["vertices"]:
        for s in rest[f"/jobs/{job['jid']}/checkpoints/details/{c['id']}/subtasks/{vertex['id']}"]["subtasks"]:
            if s["status"] == "completed":
                yield {"vertex": vertex["name"], "index": s["index"], "start_delay_ms": s["start_delay"], "alignment_ms": s["alignment"]["duration"],
                       "sync_ms": s["checkpoint"]["sync"], "async_ms": s["checkpoint"]["async"], "size_bytes": s["state_size"],
                       "persisted_bytes": s["alignment"]["persisted"]}


def outcome(raw: Json) -> Json:
    """What a run did: its checkpoints down to the subtask, and the records a second of each vertex and subtask."""
    rest, job = raw["rest"], job_path(raw["readings"][0])
    first, last = raw["readings"][0][job], raw["readings"][-1][job]
    assert last["state"] == "RUNNING" and not rest[job + "/checkpoints"]["counts"]["restored"]
    seconds = (last["now"] - first["now"]) / 1000
    sources = {n["id"] for n in last["plan"]["nodes"] if not n.get("inputs")}
    rates, shares = {}, {}
    for a, b in zip(first["vertices"], last["vertices"]):
        counter = "write-records" if a["id"] in sources else "read-records"
        rates[a["name"]] = round((b["metrics"][counter] - a["metrics"][counter]) / seconds)
        early, late = (r[f"{job}/vertices/{a['id']}"]["subtasks"] for r in (raw["readings"][0], raw["readings"][-1]))
        shares[a["name"]] = [round((y["metrics"][counter] - x["metrics"][counter]) / seconds) for x, y in zip(early, late)]
    if len(last["vertices"]) == 1:  # no record crosses an edge, so only the source operator counts them
        before, after = (sum(int(m["value"]) for m in r[f"{job}/vertices/{a['id']}/metrics"] if re.fullmatch(r"\d+\.Source.*\.numRecordsOut", m["id"]))
                         for r in (raw["readings"][0], raw["readings"][-1]))
        rates[a["name"]] = round((after - before) / seconds)
        shares = {}

    history = sorted(rest[job + "/checkpoints"]["history"], key=lambda c: c["id"])
    return {"duration_ms": last["now"] - last["start-time"], "throughput": rates, "subtask_throughput": shares,
            "checkpoints": [checkpoint(c, last) | {"subtasks": list(subtasks(c, last, rest))} for c in history]}


def cluster(raw: Json) -> Json:
    """The replies as a default cluster gives them: ten checkpoints of history, and none of the recorder's options or folders."""
    rest = dict(raw["rest"])
    stats = rest[job_path(raw["readings"][0]) + "/checkpoints"]
    stats["history"] = sorted(stats["history"], key=lambda c: -c["id"])[:10]
    kept = {str(c["id"]) for c in stats["history"]}
    rest["/jobmanager/config"] = [o for o in rest["/jobmanager/config"] if o["key"] not in OURS]
    rest = {path: reply for path, reply in rest.items() if not (m := re.search(r"/details/(\d+)", path)) or m[1] in kept}
    scratch, text = tempfile.gettempdir(), json.dumps({"rest": rest, "readings": raw["readings"]})
    return dict(json.loads(text.replace(scratch, "/scratch")))
