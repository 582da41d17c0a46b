"""What /metrics shows. No label takes its value from a caller's text."""

import functools
from collections.abc import Callable, Iterator, Sequence

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    Info,
    Metric,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from blindhand.engine.call import ENGINE_VERSION
from blindhand.server.admission import Lane
from blindhand.server.supervisor import LOSSES, Supervisor

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)


class _Processes(Collector):
    """The usual `process_` metrics, with the workers' CPU time and memory counted in."""

    def __init__(self, supervisor: Supervisor) -> None:
        self._supervisor = supervisor
        self._own = ProcessCollector(registry=None)

    def collect(self) -> Iterator[Metric]:
        supervisor = self._supervisor
        theirs = {
            "process_cpu_seconds": supervisor.cpu_seconds(),
            "process_resident_memory_bytes": supervisor.private_bytes(),
        }
        for metric in self._own.collect():
            more = theirs.get(metric.name, 0)
            metric.samples = [each._replace(value=each.value + more) for each in metric.samples]
            yield metric
        yield GaugeMetricFamily("blindhand_worker_processes", "Started.", len(supervisor.workers))
        lost = CounterMetricFamily("blindhand_lost_workers", "Dead or killed.", labels=["reason"])
        for reason in LOSSES:
            lost.add_metric([reason], supervisor.losses[reason])
        yield lost


class Metrics:
    def __init__(
        self, lanes: Sequence[Lane], supervisor: Supervisor, dropped_log_lines: Callable[[], float]
    ) -> None:
        self._registry = registry = CollectorRegistry()
        registry.register(_Processes(supervisor))
        Info("blindhand", "The version.", registry=registry).info({"version": ENGINE_VERSION})

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"blindhand_{name}", meaning, labels, registry=registry)

        def gauge(name: str, meaning: str, *labels: str) -> Gauge:
            return Gauge(f"blindhand_{name}", meaning, labels, registry=registry)

        seconds = Histogram(
            "blindhand_request_seconds",
            "Time from a call's arrival to its end.",
            ["method"],
            registry=registry,
            buckets=_SECONDS,
        )
        self._seconds = functools.cache(seconds.labels)
        requests = counter("requests", "Calls ended.", "method", "transport", "code")
        self._requests = functools.cache(requests.labels)
        self._searches = functools.cache(counter("searches", "Searches.", "stop_reason").labels)
        self._playouts = counter("playouts", "Games played out.")

        for name, meaning, attribute in (
            ("workers", "Workers.", "workers"),
            ("busy_workers", "Workers in use.", "busy"),
            ("queued_requests", "Calls waiting for a worker.", "waiting"),
        ):
            by_lane = gauge(name, meaning, "lane")
            for lane in lanes:
                by_lane.labels(lane.name).set_function(functools.partial(getattr, lane, attribute))
        dropped = gauge("dropped_log_lines", "Lines lost because nothing read the log.")
        dropped.set_function(dropped_log_lines)

    def count_call(self, method: str, transport: str, code: str, seconds: float) -> None:
        self._requests(method, transport, code).inc()
        self._seconds(method).observe(seconds)

    def count_search(self, stop_reason: str, playouts: int) -> None:
        self._searches(stop_reason).inc()
        self._playouts.inc(playouts)

    def render(self) -> bytes:
        return generate_latest(self._registry)
