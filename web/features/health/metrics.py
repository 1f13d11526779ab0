"""The metrics, in Prometheus's format. They are read from the database, so every process gives the same."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import get_args

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily

from core.base.signals import Lane
from core.db.database import Tx
from core.db.runtime import Runtime
from core.features.health import failures, queues, readiness, totals
from core.features.health.totals import BOUNDS, Name, Total
from core.llm.types import Role

CONTENT_TYPE = CONTENT_TYPE_PLAIN_0_0_4


@dataclass(frozen=True)
class _Collected:
    metrics: list[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.metrics


def scrape(runtime: Runtime) -> bytes:
    checks = readiness.check(runtime)
    ready = _gauge("ready", "Whether a part is doing its job", "part", {c.part: c.state == "ok" for c in checks})
    with runtime.database.transaction() as tx:
        metrics = [ready, *_backlog_gauges(tx, runtime), *_counters(totals.read(tx), runtime)]
    return generate_latest(_Collected(metrics))


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    gauge = GaugeMetricFamily(f"bethink_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge


def _backlog_gauges(tx: Tx, runtime: Runtime) -> Iterator[Metric]:
    settings = runtime.settings
    now = runtime.clock.now()
    lanes = queues.waiting_for_worker(tx, now)
    yield _gauge("queue_length", "Due work that no worker has taken", "lane", {q.name: q.waiting for q in lanes})
    yield _gauge("queue_age_seconds", "How long the oldest has waited", "lane", {q.name: q.seconds for q in lanes})
    yield GaugeMetricFamily("bethink_parked_events", "Events that wait for the model", queues.parked(tx))
    unsent = queues.unsent(tx, now)
    zeros = dict.fromkeys(sorted(readiness.platforms_in(settings)), 0)
    waiting = zeros | {queue.name: queue.waiting for queue in unsent}
    ages = zeros | {queue.name: queue.seconds for queue in unsent}
    yield _gauge("unsent_replies", "Replies that wait for a gateway", "platform", waiting)
    yield _gauge("unsent_age_seconds", "How long the oldest has waited", "platform", ages)
    failed = {str(kind): count for kind, count in failures.count(tx, now).items()}
    yield _gauge("failed_work", "What the Health page lists as failed", "kind", failed)


def _counters(counted: list[Total], runtime: Runtime) -> Iterator[Metric]:
    """Yield the counters and histograms. Every series starts at zero, or Prometheus would miss its first increase."""

    def totals_of(name: Name, label: str) -> list[Total]:
        return [total for total in counted if (total.name, total.label) == (name, label)]

    turns = HistogramMetricFamily("bethink_turn_seconds", "From an event's arrival to its answer", labels=["lane"])
    set_aside = CounterMetricFamily("bethink_turns_set_aside", "Turns that were given up", labels=["lane"])
    for lane in get_args(Lane):
        _add_histogram(turns, lane, totals_of("turn_done", lane))
        set_aside.add_metric([lane], sum(total.count for total in totals_of("turn_set_aside", lane)))
    lateness = HistogramMetricFamily(
        "bethink_reminder_lateness_seconds", "From a reminder's time until its platform took it", labels=["platform"]
    )
    rung = {total.label for total in counted if total.name == "reminder_late"}
    for platform in sorted(rung | readiness.platforms_in(runtime.settings)):
        _add_histogram(lateness, platform, totals_of("reminder_late", platform))
    tokens = CounterMetricFamily("bethink_tokens", "Tokens to and from the models", labels=["role", "direction"])
    cached = CounterMetricFamily("bethink_cached_tokens", "Input tokens read from a server's cache", labels=["role"])
    cost = CounterMetricFamily("bethink_cost_dollars", "What model calls with a known price cost", labels=["role"])
    for role in get_args(Role):
        cached.add_metric([role], sum(total.sum for total in totals_of("tokens_cached", role)))
        cost.add_metric([role], sum(total.sum for total in totals_of("cost", role)))
        tokens.add_metric([role, "input"], sum(total.sum for total in totals_of("tokens_in", role)))
        tokens.add_metric([role, "output"], sum(total.sum for total in totals_of("tokens_out", role)))
    yield from (turns, set_aside, lateness, tokens, cached, cost)


def _add_histogram(family: HistogramMetricFamily, label: str, counted: list[Total]) -> None:
    buckets = [
        (str(bound).replace("inf", "+Inf"), sum(total.count for total in counted if total.bound <= bound))
        for bound in BOUNDS
    ]
    family.add_metric([label], buckets, sum(total.sum for total in counted))
