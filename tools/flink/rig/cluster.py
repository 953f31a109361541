"""A Kafka broker and standalone Flink clusters, as processes on 127.0.0.1."""
import json
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any

JAVA = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.net.preferIPv4Stack=true",
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.util", "java.lang", "java.util.concurrent", "java.util.concurrent.atomic"))]
LOOPBACK = dict.fromkeys(["rest.address", "rest.bind-address", "jobmanager.rpc.address", "jobmanager.bind-host", "taskmanager.host", "taskmanager.bind-host"], "127.0.0.1")
# What Flink's start script would work out from taskmanager.memory.process.size.
MEMORY = {"taskmanager.cpu.cores": 2} | {f"taskmanager.memory.{key}": size for key, size in {
    "framework.heap.size": "128mb", "framework.off-heap.size": "128mb", "task.heap.size": "1408mb", "task.off-heap.size": "0b", "network.min": "128mb",
    "network.max": "128mb", "managed.size": "512mb", "jvm-metaspace.size": "256mb", "jvm-overhead.min": "256mb", "jvm-overhead.max": "256mb"}.items()}
# The layout of Flink's own log4j.properties.
LOGGING = """rootLogger = INFO, out
appender.out.name = out
appender.out.type = Console
appender.out.layout.type = PatternLayout
appender.out.layout.pattern = %d{yyyy-MM-dd HH:mm:ss,SSS} %-5p %-60c %x - %m%n
"""
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_for(condition: Callable[[], Any], seconds: int = 120) -> Any:
    """Gives the condition's first true value."""
    for _ in range(seconds * 5):
        try:
            if value := condition():
                return value
        except OSError:
            pass
        time.sleep(0.2)
    raise TimeoutError(condition)


def launch(folder: Path, classpath: str, *args: object) -> subprocess.Popen[bytes]:
    folder.mkdir(exist_ok=True)
    with open(folder / "log", "a") as log:
        return subprocess.Popen([*JAVA, f"-Djava.io.tmpdir={folder}", "-cp", classpath, *map(str, args)], cwd=folder, stdout=log, stderr=log)


def start_broker(folder: Path, classpath: str) -> tuple[subprocess.Popen[bytes], str]:
    """Gives the process and its address."""
    address, controller = f"127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}"
    folder.mkdir()
    (folder / "server.properties").write_text("\n".join(f"{key}={value}" for key, value in {
        "process.roles": "broker,controller", "node.id": 1, "controller.quorum.voters": f"1@{controller}", "controller.listener.names": "CONTROLLER",
        "listeners": f"PLAINTEXT://{address},CONTROLLER://{controller}", "log.dirs": folder / "data", "offsets.topic.replication.factor": 1,
        "offsets.topic.num.partitions": 1, "transaction.state.log.replication.factor": 1, "transaction.state.log.min.isr": 1, "transaction.state.log.num.partitions": 1}.items()))
    launch(folder, classpath, "kafka.tools.StorageTool", "format", "-t", "A" * 21 + "g", "-c", "server.properties").wait()
    return launch(folder, classpath, "-Xmx1g", "kafka.Kafka", "server.properties"), address


class Flink:
    def __init__(self, folder: Path, classpath: str, options: dict[str, Any], managers: int) -> None:
        self.folder, self.classpath = folder, classpath
        self.managers: list[subprocess.Popen[bytes]] = []
        self.config = LOOPBACK | MEMORY | {"rest.port": free_port(), "jobmanager.rpc.port": free_port(), "execution.checkpointing.dir": (folder / "checkpoints").as_uri(),
                                           "web.checkpoints.history": 1000, "web.refresh-interval": 200, "metrics.fetcher.update-interval": 1000} | options
        folder.mkdir()
        (folder / "config.yaml").write_text("".join(f"{key}: {json.dumps(value)}\n" for key, value in self.config.items()))
        (folder / "log4j2.properties").write_text(LOGGING)
        self.leader = self.start("jobmanager", "-Xmx768m", "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint")
        wait_for(lambda: self.get("/config"))
        for _ in range(managers):
            self.add_manager()
        wait_for(lambda: self.get("/overview")["taskmanagers"] == managers)

    def start(self, name: str, *args: object) -> subprocess.Popen[bytes]:
        return launch(self.folder / name, self.classpath, f"-Dlog4j.configurationFile={self.folder}/log4j2.properties", *args, "--configDir", self.folder)

    def add_manager(self) -> None:
        name = f"taskmanager-{len(self.managers)}"
        self.managers.append(self.start(name, "-Xms1536m", "-Xmx1536m", "org.apache.flink.runtime.taskexecutor.TaskManagerRunner", "-D", f"taskmanager.resource-id={name}"))

    def get(self, path: str) -> Any:
        with DIRECT.open(f"http://127.0.0.1:{self.config['rest.port']}{path}", timeout=30) as reply:
            return json.load(reply)

    def stop(self) -> None:
        for process in [*self.managers, self.leader]:
            process.kill()
            process.wait()
