"""A spout and a bolt that speak Storm's multilang protocol, as streamparse's do."""
import json
import os
import sys


def read():
    lines = []
    for line in sys.stdin:
        if line == "end\n":
            return json.loads("".join(lines))
        lines.append(line)
    sys.exit(0)


def send(message):
    print(json.dumps(message), "end", sep="\n", flush=True)


setup = read()
open(os.path.join(setup["pidDir"], str(os.getpid())), "w").close()
send({"pid": os.getpid()})
words = ["one", "two", "three"]
while True:
    message = read()
    if setup["context"]["componentid"] == "words":
        if message["command"] == "next" and words:
            word = words.pop()
            send({"command": "emit", "id": word, "tuple": [word], "need_task_ids": False})
        send({"command": "sync"})
    elif message["stream"] == "__heartbeat":
        send({"command": "sync"})
    elif message["tuple"] == ["two"]:
        send({"command": "error", "msg": "two is refused"})
        send({"command": "fail", "id": message["id"]})
    else:
        send({"command": "ack", "id": message["id"]})
