import multiprocessing

from kombu import Connection

MESSAGES = 400


def connect(folder):
    options = dict.fromkeys(("data_folder_in", "data_folder_out", "control_folder"), str(folder))
    return Connection(transport="carmel_site.transport:Transport", transport_options=options)


def send(folder):
    with connect(folder) as connection, connection.SimpleQueue("jobs") as queue:
        for number in range(MESSAGES):
            queue.put([number, "padding" * 20_000])


def test_a_worker_never_picks_up_half_a_message(tmp_path):
    sender, numbers = multiprocessing.get_context("spawn").Process(target=send, args=[tmp_path]), []
    with connect(tmp_path) as connection, connection.SimpleQueue("jobs", no_ack=True) as queue:
        sender.start()
        while sender.is_alive() or queue.qsize():
            if message := queue.queue.get(no_ack=True):
                numbers.append(message.payload[0])
    assert sorted(numbers) == list(range(MESSAGES))
