"""Threads under processes that run at once, and processes that are killed."""

import random
import signal
import time
from contextlib import suppress

import pytest

from tests.threads import worker
from tests.threads.asking import LOOP, SUM, ask, on, questions

CHECKPOINTS_A_TURN = len(LOOP) + 2  # the input and the start have one each


@pytest.fixture
def graph(backend):
    with worker.light_graph(backend) as graph:
        yield graph


def test_processes_on_one_thread_of_a_new_home_queue_and_lose_no_turn(backend, graph, threads):
    shares = [[f"What is {process} + {number}?" for number in range(4)] for process in range(3)]
    starting_line = worker.PROCESSES.Barrier(len(shares))
    processes = [worker.start(worker.ask_together, backend, share, starting_line) for share in shares]
    assert [worker.exit_code(process) for process in processes] == [0, 0, 0]

    thread = threads.show("t")
    assert [turn.turn for turn in thread.transcript] == list(range(1, 13))
    assert [[asked for asked in questions(thread) if asked in share] for share in shares] == shares
    assert [step.node for step in threads.replay("t")] == LOOP * 12
    assert [said["question"] for said in graph.get_state(on("t")).values["conversation"]] == questions(thread)[-6:]


def test_a_kill_inside_any_write_keeps_the_finished_turns_and_the_rest_resumes(backend, graph, threads):
    for write in range(1, CHECKPOINTS_A_TURN + 1):
        thread_id = f"t{write}"
        ask(graph, "What is 2 + 3?", thread_id)
        before = threads.show(thread_id).transcript
        assert (
            worker.exit_code(worker.start(worker.die_inside_write, backend, SUM, thread_id, write)) == -signal.SIGKILL
        )

        thread = threads.show(thread_id)
        assert thread.transcript == before
        assert thread.unfinished == (write > 1)  # before the first, not even the question was stored
        done = threads.replay(thread_id)
        if thread.unfinished:
            threads.resume(thread_id)
        else:
            ask(graph, SUM, thread_id)
        assert [turn.result.computed[0].value for turn in threads.show(thread_id).transcript] == [5, 1081]
        steps = threads.replay(thread_id)
        assert steps[: len(done)] == done and [step.node for step in steps] == LOOP * 2
    assert len(threads.memory().episodes) == 2 * CHECKPOINTS_A_TURN


def test_a_kill_at_any_moment_loses_no_turn_that_was_answered(backend, graph, threads):
    moments = random.Random(4)
    for _ in range(4):
        heard, report = worker.PROCESSES.Pipe(duplex=False)
        process = worker.start(worker.ask_until_killed, backend, report)
        report.close()
        answered = heard.recv()
        time.sleep(moments.uniform(0, 0.1))
        process.kill()
        with suppress(EOFError), heard:
            while True:
                answered = heard.recv()
        assert worker.exit_code(process) == -signal.SIGKILL

        turns = [turn.turn for turn in threads.show("t").transcript]
        assert turns == list(range(1, len(turns) + 1)) and len(turns) >= answered
        followed = ask(graph, "Multiply that by 3")  # the dead process's lock is free, and its half turn is dropped
        assert (followed["turn"], followed["computed"][-1]["value"]) == (len(turns) + 1, 15)
