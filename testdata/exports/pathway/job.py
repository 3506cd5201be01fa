"""The windowing. It knows nothing of where the rows come from."""

import pathway as pw
import sql


class Event(pw.Schema):
    event_time: pw.DateTimeNaive
    city: str
    items: int | None
    it_s_net_x: float


@pw.udf(deterministic=True)
def is_kept(city: str, items: int | None) -> bool:
    return city != "o'b\"\\ {{x}};" and ((items if items is not None else 1) > 0)


def windowed(events: pw.Table) -> pw.Table:
    events = events.filter(is_kept(pw.this["city"], pw.this["items"]))
    return events.windowby(
        pw.this["event_time"],
        window=pw.temporal.sliding(duration=pw.Duration("2min"), hop=pw.Duration("1min")),
        behavior=pw.temporal.common_behavior(delay=pw.Duration("30s"), cutoff=pw.Duration("10s")),
        instance=pw.this["city"],
    ).reduce(
        window_start=pw.this._pw_window_start,
        window_end=pw.this._pw_window_end,
        city=pw.this._pw_instance,
        orders=pw.reducers.count(),
        most=sql.over(pw.this["items"], max),
        net=pw.reducers.sum(pw.this["it_s_net_x"]),
    )
